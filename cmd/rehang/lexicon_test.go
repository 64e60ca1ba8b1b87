package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// dogs returns six sentences, of which the last three have a wrong lemma.
func dogs() string {
	var text strings.Builder
	for i := range 6 {
		fmt.Fprintf(&text, "# sent_id = s%d\n1\tkoirat\t%s\tNOUN\t_\tCase=Nom\t2\tnsubj\t_\t_\n", i, []string{"koira", "koiro"}[i/3])
		fmt.Fprintf(&text, "2\tverbi%d\tverbi\tVERB\t_\t_\t0\troot\t_\t_\n\n", i)
	}
	return text.String()
}

func TestLexiconCorrectsAllOrChosenUsesWithOneUndo(t *testing.T) {
	t.Parallel()
	text := strings.ReplaceAll(dogs(), "\n", "\r\n")
	for _, file := range []string{"text.conllu", ""} {
		w := workplace{t, t.TempDir(), "rehang"}
		path := filepath.Join(w.dir, "text.conllu")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if file == "" {
			w.run("init --language fi")
			w.run("import --gold text.conllu")
		}
		screen := w.open("lexicon --conflicts " + file)
		screen.Sees("doubtful entries", "koirat also has the lemma koiro (3)")
		screen.Type("j1")
		screen.Sees("Corrected koirat: lemma koiro → koira, in 3 sentences", "There are none")
		w.prints("lexicon "+file, "^koirat\tkoira\tNOUN\tCase=Nom\t6\t\n")
		screen.Type("u")
		screen.Sees("Took back")
		w.prints("lexicon --conflicts "+file, "^koirat\tkoira\tNOUN\tCase=Nom\t3\t.*\nkoirat\tkoiro\tNOUN\tCase=Nom\t3\t.*\n$")

		screen.Type("\rj pnoon\r")
		screen.Sees("Tag for the 1 chosen:", "is not a tag")
		screen.Type("\x15propn\r")
		screen.Sees("tag NOUN → PROPN, in 1 sentence")
		w.prints("search upos=PROPN "+file, `^[^\n]*s4[^\n]*\n$`)

		screen.Type("\r\r") // its sentences, and those in the editor
		screen.Sees("verbi3", "root", "1 of 2")
		screen.Type("q")
		screen.Sees("doubtful entries")
		screen.Type("uq")
		screen.Ends()
		if now, err := os.ReadFile(path); err != nil || string(now) != text {
			t.Errorf("after the undos the file is %q, %v", now, err)
		}
		w.prints("search --count upos=PROPN "+file, `^0\n$`)
	}
}

func TestABlindAnnotatorCorrectsOnlyTheirOwnWork(t *testing.T) {
	t.Parallel()
	w := workplace{t, t.TempDir(), "rehang"}
	for name, text := range map[string]string{"text.conllu": dogs(), "bob.conllu": dogs() + "\n"} {
		if err := os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range []string{"init --language fi", "import text.conllu", "assign ann bob --everyone", "import --as bob bob.conllu"} {
		w.run(line)
	}
	screen := w.open("lexicon --conflicts --as ann")
	screen.Sees("doubtful entries")
	screen.Type("j1")
	screen.Sees("in 3 sentences")
	w.prints("lexicon --as ann", "^koirat\tkoira\tNOUN\tCase=Nom\t6\t\n")
	w.prints("export bob", "koiro")
	w.prints("export auto", "koiro")
	if log := w.run("log --as bob"); strings.Contains(log, "koira") {
		t.Errorf("bob can read of it:\n%s", log)
	}
	screen.Type("uq")
	screen.Ends()
	w.prints("lexicon --as ann", "koiro")
	w.run("check")
}

func TestTheLexiconHasOnesOwnKeysInAnyLayout(t *testing.T) {
	t.Parallel()
	w := workplace{t, t.TempDir(), "rehang"}
	if err := os.WriteFile(filepath.Join(w.dir, "text.conllu"), []byte(dogs()), 0o666); err != nil {
		t.Fatal(err)
	}
	w.run("init --language fi")
	w.run("import --gold text.conllu")
	path := filepath.Join(w.dir, "rehang.toml")
	settings, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, append(settings, "\n[keys]\npick = ['a', 's']\nundo = ['U']\nhead = ['j']\n"...), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	screen := w.open("lexicon --conflicts")
	screen.Sees("U undo")
	screen.Type("1")
	screen.Sees("The key 1 does nothing here")
	screen.Type("оф")
	screen.Sees("lemma koiro → koira", "U takes it back")
	screen.Type("сззкщзт\r")
	screen.Sees("tag NOUN → PROPN")
	screen.Type("й")
	screen.Ends()
}
