package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTextIsCutAgainAroundAnOpenEditor(t *testing.T) {
	t.Parallel()
	w := workplace{t, t.TempDir(), "rehang"}
	const gold = "# text = Ana viene ,\n1\tAna\t_\tPROPN\t_\t_\t2\tnsubj\t_\t_\n2\tviene\t_\tVERB\t_\t_\t0\troot\t_\t_\n3\t,\t_\tPUNCT\t_\t_\t2\tpunct\t_\t_\n\n"
	for name, text := range map[string]string{
		"gold.conllu": strings.Repeat(gold+strings.ReplaceAll(gold, "Ana", "Eva"), 6),
		"s.txt":       "Ana viene , Ana viene ,\n\nEva viene , Ana viene ,\n",
	} {
		if err := os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range []string{"train --preset quick gold.conllu -o es.model", "init --language lad", "import s.txt"} {
		w.run(line)
	}
	screen := w.open("annotate --as ann")
	screen.Sees("s-1 · 1 of 2")
	w.run("parse --model es.model")
	screen.Sees("s-1 · 1 of 3", "Ana viene , Ana viene ,")
	screen.Type("\x1b[C")
	screen.Sees("s-2 · 2 of 3")
	screen.Type("q")
	screen.Ends()
}
