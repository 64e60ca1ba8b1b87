package study

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func fuzzFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "a.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func FuzzReadNames(f *testing.F) {
	f.Add("Name;Female;Male\nJane;1,200;3\n")
	f.Add("Jane,F,7065\nJohn,M,9655\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := fuzzFile(t, text)
		list, err := ReadNames("a", path)
		if err != nil {
			if !strings.HasPrefix(err.Error(), path+":") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		for name, c := range list.counts {
			if share := c.Ambiguity(); !(share >= 0 && share <= 0.5) {
				t.Errorf("%q has the counts %v", name, c)
			}
		}
	})
}

// FuzzDecisions adds to any sheet that is accepted, which must lose no decision.
func FuzzDecisions(f *testing.F) {
	f.Add("Settled in May\nauthor,label,why\n\"Doe, Jane\",F,asked\nStaff,none\n")
	f.Add("label\tauthor\nM\tJohn Doe\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := fuzzFile(t, text)
		before, err := OpenDecisions(path, false)
		if err != nil {
			return
		}
		if err := before.Set("Jane Sample", Female); err != nil {
			t.Fatal(err)
		}
		after, err := OpenDecisions(path, false)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range before.rows {
			if author := before.sheet.Rows[row].Cell(before.author); after.Get(author) != before.Get(author) {
				t.Errorf("%q had the label %q, and has %q", author, before.Get(author), after.Get(author))
			}
		}
	})
}
