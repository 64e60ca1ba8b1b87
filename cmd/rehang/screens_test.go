package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rehang/internal/testenv/terminal"
)

// A workplace is a folder in which tests run the program.
type workplace struct {
	tb      testing.TB
	dir     string
	program string
}

const twoSentences = `# sent_id = s1
1	Thanks	_	NOUN	_	_	0	root	_	_
2	Maria	_	PROPN	_	_	1	compound	_	_

# sent_id = s2
1	Owls	_	NOUN	_	_	2	nsubj	_	_
2	hoot	_	VERB	_	_	0	root	_	_

`

// newTeam returns a project in which ann and bob each have both sentences.
func newTeam(t *testing.T) workplace {
	w := workplace{t, t.TempDir(), "rehang"} // TestMain has put it on the path
	if err := os.WriteFile(filepath.Join(w.dir, "text.conllu"), []byte(twoSentences), 0o666); err != nil {
		t.Fatal(err)
	}
	w.run("init --language xx")
	w.run("import text.conllu")
	w.run("assign ann bob --double 100")
	return w
}

func (w workplace) command(line string) *exec.Cmd {
	cmd := exec.Command(w.program, strings.Fields(line)...)
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "USER=lead", "XDG_CONFIG_HOME="+w.dir, "XDG_STATE_HOME="+w.dir)
	return cmd
}

func (w workplace) run(line string) string {
	w.tb.Helper()
	var messages strings.Builder
	cmd := w.command(line)
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil {
		w.tb.Fatalf("rehang %s: %v\n%s", line, err, &messages)
	}
	return string(out)
}

func (w workplace) prints(line, pattern string) {
	w.tb.Helper()
	if out := w.run(line); !regexp.MustCompile(pattern).MatchString(out) {
		w.tb.Errorf("rehang %s: no %q in:\n%s", line, pattern, out)
	}
}

func (w workplace) open(line string) *terminal.Terminal { return terminal.Start(w.tb, w.command(line)) }

func TestTwoAnnotatorsAndAnAdjudicator(t *testing.T) {
	t.Parallel()
	w := newTeam(t)
	ann, bob := w.open("annotate --as ann"), w.open("annotate --as bob")
	ann.Sees("s1 · 1 of 2")
	bob.Sees("s1 · 1 of 2")
	ann.Type("jlvocative" + terminal.Enter + terminal.Enter + terminal.Enter + "q")
	ann.Ends()

	bob.Type("H") // the history, which must not have ann's work
	if screen := bob.Sees("auto"); strings.Contains(screen, "ann") {
		t.Errorf("bob sees:\n%s", screen)
	}
	bob.Type("\x1b")
	bob.Sees("? help")
	bob.Type("jldiscourse" + terminal.Enter + terminal.Enter + terminal.Enter + "q")
	bob.Ends()
	w.prints("status --json", `"gold": 1,(?s:.*)"disputed": 1,`)
	w.prints("agree --json", `"la": 75\b`)

	lead := w.open("")
	lead.Sees("1 disputed", "discourse/vocative")
	lead.Type("d")
	lead.Sees("adjudicating", "ann", "bob")
	lead.Type("1" + terminal.Enter + "q")
	lead.Sees("Adjudicate            0 sentences", "gold: 2 of 2")
	lead.Type("q")
	lead.Ends()
	w.prints("export gold", `Maria\t_\tPROPN\t_\t_\t1\tvocative`)

	review := w.open("review --as bob")
	review.Sees("bob reviewing", "discourse", "vocative")
}

func TestTheDemoTeachesAKeyASentenceAndThenAdjudication(t *testing.T) {
	t.Parallel()
	w := workplace{t, t.TempDir(), "rehang"}
	demo := w.open("demo sample")
	const right = "The tree is now right"
	for _, step := range []struct{ sees, keys string }{
		{"? is a doubt", terminal.Enter},
		{"Press 1.", "2"}, {"Press u to undo", "u"}, {"Press 1.", "1"}, {right, terminal.Enter},
		{"Lesson 3", "\t"}, {"Press 1.", "1"}, {right, terminal.Enter},
		{"Lesson 4", "\t"}, {"Press h,", "h"}, {"[f] bike", "f"}, {right, terminal.Enter}, {"Press it again", terminal.Enter},
		{"Lesson 5", "\t"}, {"Press l, type obj", "lobj" + terminal.Enter}, {right, terminal.Enter},
		{"On your own", "q"},
		{"differ on 2 sentences", terminal.Enter},
		{"1 of 2 · sample-lead", "2"}, {"make it gold", terminal.Enter},
		{"2 of 2 · sample-lead", "2"}, {"make it gold", terminal.Enter},
		{"is now gold", "q"},
	} {
		if screen := demo.Sees(step.sees); strings.Contains(screen, "Lesson") {
			demo.Sees("%") // the hints
		}
		demo.Type(step.keys)
	}
	demo.Sees("Your work is saved")
	w.prints("-C sample status --json", `"gold": 5,(?s:.*)"disputed": 0,`)
}

func TestTheDashboardTrainsInAProcessOfItsOwn(t *testing.T) {
	t.Parallel()
	w := newTeam(t)
	lead := w.open("")
	lead.Sees("Train")
	lead.Type("t")
	lead.Sees("There is no gold to learn from")
	w.run("import --gold text.conllu")
	lead.Type("t")
	lead.Sees("v1", "from 4 words")
}
