// Package testenv gives tests and benchmarks their data and their yardstick.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// root is found before any test can leave its package's folder.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Root returns the root of the repository.
func Root() string { return root }

// Input returns the path of one of the awkward inputs in testdata/inputs.
func Input(name string) string { return filepath.Join(Root(), "testdata", "inputs", name) }

// Shared returns the path of a file in ../shared, such as "data/ewt/dev.conllu".
// Those files are other people's and not in the repository: without them the
// test is skipped.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(Root(), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("needs ../shared/%s", name)
	}
	return path
}

// Yardstick returns G, the CPU time of gzip -6 on EWT train (the least of
// three runs). Figures given in G can be compared between machines.
func Yardstick(tb testing.TB) time.Duration {
	tb.Helper()
	best := time.Hour
	for range 3 {
		gzip := exec.Command("gzip", "-6", "-c", Shared(tb, "data/ewt/train.conllu"))
		if err := gzip.Run(); err != nil {
			tb.Skipf("needs gzip: %v", err)
		}
		best = min(best, gzip.ProcessState.UserTime()+gzip.ProcessState.SystemTime())
	}
	return best
}

// InG runs job as the benchmark's loop, and reports its CPU time in G.
func InG(b *testing.B, job func()) {
	b.Helper()
	g := Yardstick(b)
	start := CPUTime()
	for b.Loop() {
		job()
	}
	b.ReportMetric(float64(CPUTime()-start)/float64(b.N)/float64(g), "G/op")
}
