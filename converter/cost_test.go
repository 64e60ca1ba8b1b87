package converter_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

var (
	hugeShape = flag.Int("shape", -1, "for TestHugeTrees: convert only the tree of this index")
	hugeSize  = flag.Int("size", 0, "and with its part repeated so many times")
)

// A shape is a part that is repeated side by side or, if it leaves brackets open, nested.
type shape string

var hugeShapes = []shape{
	"(NN a)", "(, ,)", "(NP (NNP A)) (CC and)", "(S (NP (PRP I)) (VP (VBD ran))) (, ,)", "(GW a)", "(NP-1 (NN a)) (NP (-NONE- *RNR*-1))",
	"(NP (NN a) (PP (IN of) ", "(S (NP (PRP I)) (VP (VBD said) ", "(NP (NP (NN a)) (SBAR (WHNP (WP who)) ",
}

func (s shape) open() int { return strings.Count(string(s), "(") - strings.Count(string(s), ")") }

func (s shape) tree(n int) string {
	if s.open() == 0 {
		return "(NP " + strings.Repeat(string(s), n) + ")"
	}
	return strings.Repeat(string(s), n) + "(NN b)" + strings.Repeat(")", n*s.open())
}

// TestHugeTrees fails if any statement is run a number of times that grows with
// the square of a tree's width, or faster than the square of its depth: each word
// may walk up to the root, and the reader bounds that. The counts are those of Go's
// coverage tool, in a copy of this test, so they are the same on any machine.
func TestHugeTrees(t *testing.T) {
	if *hugeShape >= 0 {
		checkAnyShape(t, parse(t, hugeShapes[*hugeShape].tree(*hugeSize)))
		return
	}
	if testing.Short() {
		t.Skip("it builds the package again")
	}
	program := filepath.Join(t.TempDir(), "counting.exe")
	run(t, "go", "test", "-c", "-o", program, "-covermode=count", "-coverpkg=rehang/converter/...,rehang/conllu,slices")
	for i, s := range hugeShapes {
		// Twice the size is twice the work if that is linear, four times if it is
		// quadratic, and eight if it is cubic.
		n, most := 3000, 3
		if s.open() > 0 {
			n, most = 490, 6
		}
		half, whole := countRuns(t, program, i, n/2), countRuns(t, program, i, n)
		for block, runs := range whole {
			if runs > most*half[block] && runs > 10*n {
				t.Errorf("%s: %s runs %d times for %d of them, and %d times for %d", s, block, half[block], n/2, runs, n)
			}
		}
	}
}

// countRuns returns how often each block of statements is run to convert a tree.
func countRuns(t *testing.T, program string, shape, size int) map[string]int {
	path := filepath.Join(t.TempDir(), "counts")
	run(t, program, "-test.run=^TestHugeTrees$", "-test.coverprofile="+path, fmt.Sprint("-shape=", shape), fmt.Sprint("-size=", size))
	profile, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	counts, total := map[string]int{}, 0
	for line := range strings.Lines(string(profile)) {
		if fields := strings.Fields(line); len(fields) == 3 { // the block, its statements and its count
			n, _ := strconv.Atoi(fields[2])
			counts[fields[0]], total = n, total+n
		}
	}
	if total < size {
		t.Fatalf("only %d blocks were counted", total)
	}
	return counts
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
}
