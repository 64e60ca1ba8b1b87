package parallel

import (
	"runtime"
	"testing"
)

func TestScreensGiveTheSpareThreadsBack(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	check := func(threads int) {
		t.Helper()
		if runtime.GOMAXPROCS(0) != threads || Cores() != 7 {
			t.Errorf("%d threads on %d cores, want %d on 7", runtime.GOMAXPROCS(0), Cores(), threads)
		}
	}
	first, second := SpareForScreen(), SpareForScreen()
	check(7 + spared)
	first()
	first()
	check(7 + spared)
	second()
	check(7)
}
