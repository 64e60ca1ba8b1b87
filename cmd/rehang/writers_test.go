package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rehang/internal/testenv/terminal"
	"rehang/store"
)

// A writer is a command that changes the project or a file, and so one that
// the tests of faults stop half way.
type writer struct {
	name, line string
	plain      bool // it needs no project
	alone      bool // its result depends on what others do meanwhile
}

var writers = []writer{
	{name: "import", line: "import more.conllu"},
	{name: "import-as", line: "import --as bob text.conllu"},
	{name: "assign", line: "assign bob eve"},
	{name: "rewrite", line: "rewrite --yes subjects.grs"},
	{name: "undo", line: "undo"},
	{name: "train", line: "train --fresh --preset quick"},
	{name: "train-file", line: "train --preset quick -o old.model gold.conllu", plain: true},
	{name: "export", line: "export auto -o old.conllu"},
	{name: "write-back", line: "export gold --write-back text.conllu"},
	{name: "rewrite-file", line: "rewrite --in-place subjects.grs more.conllu", plain: true},
	{name: "invite", line: "invite eve eve.pub"},
	{name: "backup", line: "backup old.db", alone: true},
	{name: "restore", line: "restore earlier.db", alone: true},
}

// typist is who edits while something goes wrong, always in the first sentence.
const typist = "typist"

// A site is a project with history, and the files that the writers need.
type site struct{ workplace }

func newSite(t *testing.T) site {
	s := site{workplace{t, t.TempDir(), "rehang"}}
	owls := func(prefix, deprel string, n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "# sent_id = %s%d\n1\t%[1]s%[2]d\t_\tNOUN\t_\t_\t2\t%[3]s\t_\t_\n2\thoot\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n", prefix, i, deprel)
		}
		return text.String()
	}
	const many = 1100 // more than a step takes at a time
	for name, content := range map[string]string{
		"text.conllu":  twoSentences + owls("owl", "nsubj", many),
		"more.conllu":  owls("owlet", "nsubj", many),
		"gold.conllu":  owls("owl", "vocative", 6),
		"plain.conllu": twoSentences,
		"subjects.grs": "rule r { pattern { e: H -[nsubj]-> D } commands { e.label = csubj } }",
		"eve.pub":      "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA sample",
		"old.model":    "good", "old.conllu": "good", "old.db": `{"marks":{"is":"an earlier backup"}}`,
	} {
		s.must(os.WriteFile(s.path(name), []byte(content), 0o666))
	}
	for _, line := range []string{
		"init --scheme open --language xx", "import text.conllu", "backup earlier.db",
		"import --as " + typist + " plain.conllu", "import --gold gold.conllu",
	} {
		s.run(line)
	}
	return s
}

func (s site) path(name string) string { return filepath.Join(s.dir, name) }

func (s site) read(name string) string {
	s.tb.Helper()
	data, err := os.ReadFile(s.path(name))
	s.must(err)
	return string(data)
}

func (s site) copy(t *testing.T) site {
	c := site{workplace{t, t.TempDir(), s.program}}
	c.must(os.CopyFS(c.dir, os.DirFS(s.dir)))
	return c
}

// A state has a digest of each of the user's files, and under the store's name
// one of what the project holds, apart from times and the typist's sentence.
type state map[string]string

// state also makes sure that the project opens and passes its check.
func (s site) state() state {
	s.tb.Helper()
	s.run("check")
	digest := func(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }
	all := state{"rehang.db": digest(s.contents())}
	entries, err := os.ReadDir(s.dir)
	s.must(err)
	for _, e := range entries {
		if name := e.Name(); e.Type().IsRegular() && name != "rehang.db" && !temporary(name) {
			all[name] = digest(s.read(name))
		}
	}
	return all
}

type dumpLine struct {
	Revision        *store.Revision
	Sentence, Prior *store.Sentence
	Note            *store.Note
	Step            *store.Step
	Model           *store.Model
}

func (s site) contents() string {
	var all strings.Builder
	texts := map[store.Seq]string{}
	for text := range strings.Lines(s.run("backup --text -")) {
		var line dumpLine
		s.must(json.Unmarshal([]byte(text), &line))
		switch sentence := line.Sentence; {
		case line.Revision != nil:
			texts[line.Revision.Seq] = line.Revision.Text
		case line.Step != nil:
			fmt.Fprintln(&all, line.Step.Name)
		case line.Model != nil:
			fmt.Fprintln(&all, "model", line.Model.Number)
		case sentence != nil && sentence.SentID != "s1":
			fmt.Fprintln(&all, sentence.Retired, sentence.Assigned, len(sentence.Gold), texts[sentence.Imported])
			for _, l := range sentence.Layers {
				fmt.Fprintln(&all, l.Name, texts[l.Latest], texts[l.Finished])
			}
		}
	}
	return all.String()
}

var temporary = regexp.MustCompile(`\.tmp$|\.new$|spool`).MatchString

// litter returns the temporary files in the site that take up room.
func (s site) litter() (names []string) {
	s.must(fs.WalkDir(os.DirFS(s.dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if info, err := os.Stat(s.path(path)); err == nil && info.Size() > 0 && temporary(path) {
			names = append(names, path)
		}
		return err
	}))
	return names
}

// An outcome is a site before and after a writer has run undisturbed.
type outcome struct{ before, after state }

// outcome is for a site in which a writer has just run.
func (s site) outcome(before state) outcome {
	o := outcome{before, s.state()}
	if maps.Equal(o.before, o.after) {
		s.tb.Fatal("the command has changed nothing")
	}
	return o
}

// whole fails unless each thing in the site is as it was before or as it would
// be after. It returns the names of those that have changed, and whether that is all.
func (o outcome) whole(s site) (changed []string, done bool) {
	s.tb.Helper()
	now := s.state()
	for _, name := range slices.Sorted(maps.Keys(o.after)) {
		if now[name] == o.before[name] {
			continue
		}
		changed = append(changed, name)
		if now[name] != o.after[name] {
			s.tb.Fatalf("%s is neither as it was nor as it should become", name)
		}
	}
	return changed, maps.Equal(now, o.after)
}

// An editing is one of the ways to open the editor on the first sentence.
type editing struct {
	name, line string
	stored     func(site) string // every edit that is kept, or at least the last
}

var editings = []editing{
	{"annotate", "annotate s1 --as " + typist, func(s site) string { return s.run("backup --text -") }},
	{"edit", "edit --scheme open plain.conllu", func(s site) string { return s.read("plain.conllu") }},
}

// setLemma gives the word under the cursor the lemma "n" and a number.
func setLemma(screen *terminal.Terminal, n int) {
	screen.Type(fmt.Sprintf("e\x15n%d%s", n, terminal.Enter))
}

func awaitSaved(screen *terminal.Terminal, n int) {
	awaitWords(screen, fmt.Sprintf(` saved.*LEMMA n%d\b`, n))
}

// awaitWords waits for a pattern on the screen, however its words are spaced and wrapped.
func awaitWords(screen *terminal.Terminal, pattern string) string {
	wanted := regexp.MustCompile(pattern)
	return screen.Await(func(text string) bool { return wanted.MatchString(strings.Join(strings.Fields(text), " ")) })
}

// hasLemma reports whether CoNLL-U, or a dump, has what setLemma typed.
func hasLemma(text string, n int) bool {
	return strings.Contains(text, fmt.Sprintf("\tn%d\t", n)) || strings.Contains(text, fmt.Sprintf(`\tn%d\t`, n))
}

// readers are commands that read the project, between them all of it.
var readers = []string{
	"status", "log", "log owl1", "export latest", "export gold", "export " + typist, "search deprel=nsubj",
	"validate --level 1", "check", "backup -", "backup --text -",
}

// A result is what came of a command.
type result struct {
	line, output, messages string
	status                 int
}

func try(cmd *exec.Cmd) result {
	var output, messages strings.Builder
	cmd.Stderr = &messages
	if cmd.Stdout == nil {
		cmd.Stdout = &output
	}
	_ = cmd.Run() // the status tells, and is -1 if it did not run or was killed
	return result{strings.Join(cmd.Args, " "), output.String(), messages.String(), cmd.ProcessState.ExitCode()}
}

// failsWith checks for a failure that is told once, with no name of a temporary file.
func (r result) failsWith(tb testing.TB, pattern string) {
	tb.Helper()
	if told := regexp.MustCompile(pattern).FindAllString(r.messages, -1); r.status != exitFailure || len(told) != 1 ||
		strings.Contains(r.messages, ".tmp") || strings.Contains(r.messages, ".new") {
		tb.Errorf("%s: status %d and %q, want %q", r.line, r.status, r.messages, pattern)
	}
}
