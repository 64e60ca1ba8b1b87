package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

var spare atomic.Int32

// Cores returns how many goroutines should compute at once.
func Cores() int { return runtime.GOMAXPROCS(0) - int(spare.Load()) }

// SpareForScreens lets Go run two goroutines more than [Cores], for good. A key
// passes through several, one of which waits for the keyboard and one for the
// disk. With background work on the other cores, each would wait up to 10 ms for
// Go's scheduler; the system's lets a thread that has slept go first.
func SpareForScreens() { spareOnce() }

var spareOnce = sync.OnceFunc(func() {
	const more = 2
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + more)
	spare.Store(more)
})
