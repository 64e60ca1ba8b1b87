package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"rehang/internal/testenv/terminal"
)

// TestEditLosesNothingShownAsSaved stops the editor while it is saving a stream
// of edits, on a file that is written at once and on one that is written later.
func TestEditLosesNothingShownAsSaved(t *testing.T) {
	t.Parallel()
	lemma := regexp.MustCompile(`\tThanks\tn(\d+)\t`)
	for _, rest := range []string{"", "# " + strings.Repeat("x", 3<<20) + "\n1\tx\t_\t_\t_\t_\t0\troot\t_\t_\n\n"} {
		w := workplace{t, t.TempDir(), "rehang"}
		path := filepath.Join(w.dir, "a.conllu")
		if err := os.WriteFile(path, []byte(twoSentences+rest), 0o666); err != nil {
			t.Fatal(err)
		}
		for round, signal := range []os.Signal{os.Kill, syscall.SIGHUP, os.Kill} {
			cmd := w.command("edit --scheme open a.conllu")
			screen, shown := terminal.Start(t, cmd), 100*(round+1)
			set := func(n int) { screen.Type(fmt.Sprintf("e\x15n%d%s", n, terminal.Enter)) }
			screen.Sees("Maria")
			set(shown)
			screen.Await(regexp.MustCompile(fmt.Sprintf(`(?s) saved.*LEMMA n%d`, shown)).MatchString)
			for n := range 20 {
				set(shown + 1 + n)
			}
			if err := cmd.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			screen.Ends()

			again := w.open("edit --scheme open a.conllu")
			again.Sees("Maria")
			again.Type("q")
			again.Ends()
			data, err := os.ReadFile(path)
			found := lemma.FindSubmatch(data)
			if err != nil || found == nil {
				t.Fatalf("%v: the edit is gone (%v)", signal, err)
			}
			if n, _ := strconv.Atoi(string(found[1])); n < shown || lemma.ReplaceAllString(string(data), "\tThanks\t_\t") != twoSentences+rest {
				t.Fatalf("%v: the lemma is n%d after n%d was saved, or another line has changed", signal, n, shown)
			}
		}
	}
}

func TestEditEndsAtAFaultLateInALargeFile(t *testing.T) {
	t.Parallel()
	w := workplace{t, t.TempDir(), "rehang"}
	text := strings.Repeat(twoSentences, 100_000) + "1\tstray\n"
	w.must(os.WriteFile(filepath.Join(w.dir, "a.conllu"), []byte(text), 0o666))
	cmd := w.command("edit a.conllu")
	screen := terminal.Start(t, cmd)
	screen.Sees(fmt.Sprintf("a.conllu:%d: ", strings.Count(text, "\n")))
	screen.Ends()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitFailure {
		t.Errorf("it ended with %v", err)
	}
}
