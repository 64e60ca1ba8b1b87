package plain

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/testenv"
	"rehang/treebank"
)

const (
	owls  = "# sent_id = 1\n1\tOwls\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\thoot\t_\t_\t_\t_\t0\troot\t_\t_\n\n"
	frogs = "# sent_id = 2\n1\tFrogs\t_\t_\t_\t_\t2\tcsubj\t_\t_\n2\tcroak\t_\t_\t_\t_\t0\troot\t_\t_\n\n"
)

// padding makes a file large enough for its edits to go to the journal first.
var padding = "# " + strings.Repeat("x", smallFile) + "\n1\tx\t_\t_\t_\t_\t0\troot\t_\t_\n\n"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type fixture struct {
	*testing.T
	*Corpus
	path, state string
}

func open(t *testing.T, text string) *fixture {
	f := &fixture{T: t, path: filepath.Join(t.TempDir(), "a.conllu"), state: t.TempDir()}
	f.write(text)
	f.open()
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(text string) { f.check(os.WriteFile(f.path, []byte(text), 0o644)) }

func (f *fixture) open() {
	c := must(Open([]string{f.path}, f.state, "ann"))
	f.Corpus = c
	f.Cleanup(func() { _ = c.Close() })
	f.check(c.Wait())
}

// crash drops the corpus as a killed process would.
func (f *fixture) crash() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.check(f.files[0].journal.close())
	f.files = nil
}

func (f *fixture) relabel(id treebank.ID, label string) error {
	s := must(f.Open(id)).Sentence.Clone()
	s.Words[0].Deprel = label
	return f.Save(treebank.Change{ID: id, Sentence: s})
}

func (f *fixture) fileIs(want string) {
	f.Helper()
	if got := string(must(os.ReadFile(f.path))); got != want {
		f.Fatalf("the file is\n%.400q\nwant\n%.400q", got, want)
	}
}

func TestAnEditChangesOnlyItsLine(t *testing.T) {
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string { return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(s))) }
	}
	for name, saved := range map[string]func(string) string{
		"plain":           func(s string) string { return s },
		"BOM and CRLF":    func(s string) string { return "\ufeff" + crlf(s) },
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"mixed line ends": func(s string) string { return strings.Replace(s, "\n2\t", "\r\n2\t", 1) },
		"no last newline": func(s string) string { return strings.TrimRight(s, "\n") },
		"surplus blanks":  func(s string) string { return "\n" + strings.ReplaceAll(s, "\n\n", "\n \t\n\n\n") },
		"a preamble":      func(s string) string { return "# licence\n\n" + s },
		"joined files":    func(s string) string { return strings.Replace(s, "# sent_id = 2", "\ufeff# sent_id = 2", 1) },
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, saved(owls+frogs))
			f.check(f.relabel(1, "obj"))
			f.check(f.relabel(2, "obl"))
			f.fileIs(saved(strings.NewReplacer("nsubj", "obj", "csubj", "obl").Replace(owls + frogs)))
		})
	}
}

func TestAwkwardInputsComeBackFromAnEditAndItsUndo(t *testing.T) {
	for _, path := range must(filepath.Glob(testenv.Input("*.conll*"))) {
		text := string(must(os.ReadFile(path)))
		if _, refused := files.ReadSentences(path); refused != nil {
			if _, err := Open([]string{path}, "", ""); err == nil || err.Error() != refused.Error() {
				t.Errorf("%s: %v, want %v", path, err, refused)
			}
			continue
		}
		f := open(t, text)
		for _, e := range must(f.Queue()) {
			was := must(f.Open(e.ID)).Sentence
			f.check(f.relabel(e.ID, "changed"))
			f.check(f.Save(treebank.Change{ID: e.ID, Sentence: was, Action: treebank.Undo}))
		}
		f.fileIs(text)
	}
}

func TestACrashLosesNoEditThatWasSaved(t *testing.T) {
	f := open(t, owls+owls+padding)
	f.check(f.relabel(2, "obj"))
	f.check(f.relabel(2, "obl"))
	f.crash()
	journal := must(journalPath(f.state, f.path))
	f.check(os.WriteFile(journal, append(must(os.ReadFile(journal)), `{"Key":1,"Te`...), 0o600))
	f.open()
	f.fileIs(owls + strings.Replace(owls, "nsubj", "obl", 1) + padding)
	if own := must(f.Open(2)).Own; len(own) != 2 {
		t.Errorf("%d revisions to undo", len(own))
	}
}

func TestAnOldJournalNeverChangesAFile(t *testing.T) {
	for _, rest := range []string{frogs, padding} {
		f := open(t, owls+rest)
		f.check(f.relabel(1, "obj"))
		f.check(f.Close())
		f.write(owls + rest) // as git checkout would
		f.open()
		f.check(f.Close())
		f.fileIs(owls + rest)
	}
}

func TestChangesMadeElsewhereAreKept(t *testing.T) {
	bees := strings.NewReplacer("= 1", "= 0", "Owls", "Bees").Replace(owls)
	for _, rest := range []string{"", padding} {
		f := open(t, owls+frogs+rest)
		mine := must(f.Open(2)).Sentence
		f.check(f.relabel(1, "obj"))
		toads := strings.Replace(frogs, "Frogs", "Toads", 1)
		f.write(bees + strings.Replace(string(must(os.ReadFile(f.path))), frogs, toads, 1))
		if err := f.Save(treebank.Change{ID: 2, Sentence: mine}); !errors.Is(err, treebank.ErrConflict) {
			t.Fatalf("saving over their change: %v", err)
		}
		f.check(f.Close())
		f.fileIs(bees + strings.Replace(owls, "nsubj", "obj", 1) + toads + rest)
	}
}

func TestAFileThatIsDamagedElsewhereIsNotWritten(t *testing.T) {
	f := open(t, owls)
	mine := must(f.Open(1)).Sentence
	f.write("<<<<<<< HEAD\n" + owls)
	if err := f.Save(treebank.Change{ID: 1, Sentence: mine}); err == nil || !strings.Contains(err.Error(), "a.conllu:1:") {
		t.Errorf("got %v", err)
	}
	f.fileIs("<<<<<<< HEAD\n" + owls)
}

func TestOneEditorAtATime(t *testing.T) {
	f := open(t, owls)
	if _, err := Open([]string{f.path}, f.state, "bob"); !errors.Is(err, errInUse) {
		t.Errorf("got %v", err)
	}
}

func TestTheStateCommentOfExportedWorkIsFollowed(t *testing.T) {
	stamp := func(state, s string) string { return "# rehang_state = " + state + "\n" + s }
	f := open(t, stamp("finished", owls)+stamp("untouched", frogs))
	id := must(f.Next(0))
	f.finish(id)
	f.fileIs(stamp("finished", owls) + stamp("finished", frogs))
}

func TestNotesAreListedByPlace(t *testing.T) {
	f := open(t, owls+frogs)
	f.check(f.Note(2, treebank.Note{Kind: treebank.Dismiss, Word: 1}))
	f.check(f.Close())
	f.write(frogs + owls)
	if notes := must(Notes(f.path, f.state)); len(notes) != 1 || len(notes[1]) != 1 {
		t.Errorf("got %v", notes)
	}
}

// large is a file that Open does not wait for the end of.
var large = padding + strings.Repeat(frogs, 20_000)

func TestAFaultLateInALargeFileStopsEverySave(t *testing.T) {
	f := open(t, owls+large)
	f.check(f.relabel(1, "obj"))
	f.crash()
	damaged := owls + large + "1\tstray\n"
	f.write(damaged)
	c, err := Open([]string{f.path}, f.state, "ann")
	if err == nil { // unless the reading was quicker than this
		err = c.Save(treebank.Change{ID: 1, Sentence: must(conllu.Parse(frogs))})
		f.check(c.Close())
	}
	if want := fmt.Sprintf("a.conllu:%d:", strings.Count(damaged, "\n")); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
	f.fileIs(damaged)

	f.write(owls + large)
	f.open()
	f.fileIs(strings.Replace(owls, "nsubj", "obj", 1) + large)
}

func TestASentenceOpensWhileTheRestIsUnread(t *testing.T) {
	f := open(t, owls+frogs+owls+frogs)
	f.finish(1)
	f.check(f.Close())
	c := newCorpus([]string{f.path, "the reading never gets here"}, "ann")
	f.check(c.openFile(c.files[0], f.state))
	defer c.files[0].journal.close() //nolint:errcheck // nothing was written
	if task := must(c.Open(must(c.Next(0)))); task.ID != 2 || task.After != 3 || must(c.Find("1")) != 1 {
		t.Errorf("it opened %+v", task)
	}
}

func (f *fixture) finish(id treebank.ID) {
	f.check(f.Save(treebank.Change{ID: id, Sentence: must(f.Open(id)).Sentence, Action: treebank.Finish, Finished: true}))
}

func (f *fixture) statesAre(want ...treebank.State) {
	f.Helper()
	var got []treebank.State
	for _, e := range must(f.Queue()) {
		got = append(got, e.State)
	}
	if !slices.Equal(got, want) {
		f.Fatalf("the states are %v, want %v", got, want)
	}
}

func TestAHistoryFollowsItsSentenceToTheNearestTwin(t *testing.T) {
	f := open(t, owls+frogs+frogs+owls)
	f.finish(4)
	f.check(f.Close())
	f.write(owls + frogs + frogs + frogs + owls)
	f.open()
	f.statesAre(0, 0, 0, 0, treebank.Finished)
}

func TestEditsMadeDuringAFlushAreNotLost(t *testing.T) {
	f := open(t, owls+frogs+large)
	f.check(f.relabel(1, "obj"))
	unlock := f.lockForWriting()
	w := f.files[0].prepare()
	f.mu.Unlock()
	f.check(f.relabel(1, "nsubj"))
	f.check(f.relabel(2, "obl"))
	f.check(w.write())
	f.mu.Lock()
	f.files[0].wrote(w)
	unlock()
	f.check(f.Close())
	f.fileIs(owls + strings.Replace(frogs, "csubj", "obl", 1) + large)
}

// closeAfter closes the corpus as if so much time had passed.
func (f *fixture) closeAfter(d time.Duration) {
	f.check(f.files[0].journal.replace(f.files[0].compacted(time.Now().Add(d))))
	f.crash()
}

func TestCompactionKeepsRecentHistoryAndEveryStateAndFlag(t *testing.T) {
	f := open(t, owls+frogs)
	for range 20 {
		f.check(errors.Join(f.relabel(1, "obj"), f.relabel(1, "obl")))
	}
	f.finish(1)
	f.check(f.relabel(2, "obj"))
	f.check(f.Note(2, treebank.Note{Text: "hard"}))
	f.check(f.Close())
	f.open()
	if own := must(f.Open(1)).Own; len(own) != 41 {
		t.Errorf("%d revisions to undo", len(own))
	}
	f.closeAfter(2 * retention)
	if size := must(os.Stat(must(journalPath(f.state, f.path)))).Size(); size > 1000 {
		t.Errorf("the journal has %d bytes", size)
	}
	f.open()
	f.statesAre(treebank.Finished, treebank.Draft)
	if notes := must(f.Open(2)).Notes; len(notes) != 1 || notes[0].Text != "hard" {
		t.Errorf("the notes are %v", notes)
	}
}

func TestASentenceThatLeavesTheFileIsRememberedForAWhile(t *testing.T) {
	for away, want := range map[time.Duration]treebank.State{retention / 2: treebank.Finished, 2 * retention: treebank.Untouched} {
		f := open(t, owls)
		f.finish(1)
		f.check(f.Close())
		f.write(frogs)
		for _, d := range []time.Duration{3 * retention, 3*retention + away} {
			f.open()
			f.closeAfter(d)
		}
		f.write(owls)
		f.open()
		f.statesAre(want)
	}
}

func FuzzBlocksSpellTheFile(f *testing.F) {
	f.Add("\n" + owls + " \r\n" + frogs[:len(frogs)-2])
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "a.conllu")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		var blocks []block
		l, err := read(path, func(more []block) { blocks = append(blocks, more...) })
		if err != nil || l.encoding != nil {
			return
		}
		var whole string
		for _, b := range blocks {
			s := must(b.parse())
			if again := must(b.with(s, l.eol).parse()); again.String() != s.String() {
				t.Errorf("%q came back as %q", s, again)
			}
			whole += b.raw
		}
		if whole+l.tail != text {
			t.Errorf("got %q", whole+l.tail)
		}
	})
}

func FuzzReplay(f *testing.F) {
	f.Add([]byte(`{"Key":1,"Text":"a\nb"}` + "\n" + `{"Key":1,"Keep":2,"Text":"c"}` + "\n" + `{"Written":true}` + "\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		lives, size := replay(data)
		if size > 0 && !bytes.HasSuffix(data[:size], []byte("\n")) {
			t.Errorf("it stopped inside a line, at %d", size)
		}
		for _, l := range lives {
			if l.written < 1 || l.written > len(l.revisions) {
				t.Errorf("%d of %d revisions are written", l.written, len(l.revisions))
			}
		}
	})
}

func TestAJournalOfRelease1KeepsWhatItsEditsSettled(t *testing.T) {
	data, err := os.ReadFile("testdata/release1.journal")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	lives, _ := replay(append(data, `{"Key":1,"Text":"x","Kind":0,"Summary":"decided word 2, says a proposal"}`+"\n"...))
	for _, r := range lives[0].revisions {
		got = append(got, fmt.Sprint(r.kind()))
	}
	if want := []string{"0 0", "0 1", fmt.Sprint(treebank.Decided, 2), "0 0"}; !slices.Equal(got, want) {
		t.Errorf("the kinds and words are %q, want %q", got, want)
	}
}
