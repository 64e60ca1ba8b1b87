package parallel

import (
	"runtime"
	"sync"
)

// spared is how many goroutines more may run while a screen is open.
const spared = 2

var screens struct {
	sync.Mutex
	open int
}

// Cores returns how many goroutines should compute at once.
func Cores() int {
	screens.Lock()
	defer screens.Unlock()
	return runtime.GOMAXPROCS(0) - min(screens.open, 1)*spared
}

// SpareForScreen lets Go run two goroutines more than [Cores], until every caller
// has called its restore. A key passes through several, one of which waits for the
// keyboard and one for the disk. With background work on the other cores, each would
// wait up to 10 ms for Go's scheduler; the system's lets a thread that has slept go first.
func SpareForScreen() (restore func()) {
	screens.Lock()
	defer screens.Unlock()
	screens.open++
	if screens.open == 1 {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spared)
	}
	return sync.OnceFunc(func() {
		screens.Lock()
		defer screens.Unlock()
		screens.open--
		if screens.open > 0 {
			return
		}
		before := runtime.GOMAXPROCS(0) - spared
		runtime.SetDefaultGOMAXPROCS() // which follows the machine's limits again
		if runtime.GOMAXPROCS(0) != before {
			runtime.GOMAXPROCS(before)
		}
	})
}
