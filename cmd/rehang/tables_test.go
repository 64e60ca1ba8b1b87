package main

import (
	"encoding/csv"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTablesInAPipeAreReadBackAsTSV(t *testing.T) {
	t.Parallel()
	w := workplace{t, t.TempDir(), "rehang"}
	const sentence = "# sent_id = \"s\n1\t\"\t\"\tPUNCT\t\"\t_\t2\tpunct\t_\t_\n2\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n3\t=6\"\t_\tNUM\tCD\t_\t2\tobj\t_\t_\n\n"
	writeFile(t, filepath.Join(w.dir, "a.conllu"), []byte(strings.Repeat(sentence, 3)))
	writeFile(t, filepath.Join(w.dir, "a.ptb"), []byte(strings.Repeat(`(S (SYM ") (VB Go))`+"\n", 3)))
	for _, c := range []struct {
		line string
		rows int
		cell string
	}{
		{"search upos=VERB a.conllu", 3, `'=6"`},
		{"search upos=PUNCT a.conllu", 3, `"`},
		{"search --by form upos=PUNCT|NUM a.conllu", 3, `"`},
		{"lexicon a.conllu", 3, `'=6"`},
		{"tregex --words S a.ptb", 3, `" Go`},
		{"tregex SYM a.ptb", 3, `(SYM ")`},
	} {
		out, err := w.command(c.line).Output()
		if err != nil {
			t.Fatal(c.line, err)
		}
		r := csv.NewReader(strings.NewReader(string(out)))
		r.Comma = '\t'
		rows, err := r.ReadAll()
		if err != nil || len(rows) != c.rows || !slices.Contains(slices.Concat(rows...), c.cell) {
			t.Errorf("%s: read %q, %v; want %d rows, and the cell %s", c.line, rows, err, c.rows, c.cell)
		}
	}
	if out := w.run("profile a.conllu"); !strings.Contains(out, "\n \" ") {
		t.Errorf("an aligned table's row opens a quoted cell:\n%s", out)
	}
}
