package tui

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/editor"
	"rehang/treebank"
)

// A faulty corpus fails to save while it has an error to give.
type faulty struct {
	editor.Corpus
	err atomic.Pointer[error]
}

func (f *faulty) Save(c treebank.Change) error {
	if err := f.err.Load(); err != nil {
		return *err
	}
	return f.Corpus.Save(c)
}

func editFaulty(t *testing.T, err error) (*driver, *faulty) {
	d, f := editText(t, soup+cats, editor.Options{}), new(faulty)
	d.quitAndClose()
	f.err.Store(&err)
	d.openFile(editor.Options{}, func(c editor.Corpus) editor.Corpus { f.Corpus = c; return f })
	d.settle()
	return d, f
}

var vocative = strings.Replace(soup, "compound", "vocative", 1)

func TestABusyProjectLosesNeitherEditsNorKeys(t *testing.T) {
	d, f := editFaulty(t, treebank.ErrBusy)
	d.keys("jlvocative<enter>")
	d.sees("NOT SAVED", "the project is busy")
	d.lacks(" saved")
	d.keys("<enter>jjlobl<enter>")
	d.fileIs(soup + cats)
	f.err.Store(nil)
	d.until(func() bool { unsaved, _ := d.Saver.Unsaved(); return len(d.held) == 0 && !unsaved })
	d.sees("saved")
	d.fileIs(vocative + strings.Replace(cats, "obj", "obl", 1))
}

func rescued(t *testing.T, err error) string {
	t.Helper()
	if err == nil {
		t.Fatal("no error names a file")
	}
	path, _, _ := strings.Cut(err.Error(), ": ")
	return string(must(os.ReadFile(path)))
}

func TestEditsThatCannotBeSavedAreKeptInAFile(t *testing.T) {
	d, _ := editFaulty(t, errors.New("disk full"))
	d.keys("jlvocative<enter>")
	d.sees("disk full")
	if got := rescued(t, d.Session.Close(0)); got != vocative {
		t.Errorf("the file has\n%s", got)
	}

	d, _ = editFaulty(t, errors.New("disk full"))
	d.keys("jlvocative<enter><ctrl+t>")
	if got := rescued(t, errors.New(d.Message.Text)); got != vocative {
		t.Errorf("the file has\n%s", got)
	}
	d.keys("<right>")
	d.sees("cats ·")
}

func TestConflictWithAChangeToTheFile(t *testing.T) {
	theirs := strings.Replace(soup, "AUX", "VERB", 1)
	for key, want := range map[string]string{"<ctrl+o>": strings.Replace(theirs, "compound", "vocative", 1), "<ctrl+t>": theirs} {
		d := editText(t, soup+cats, editor.Options{})
		d.keys("jlvocative")
		d.write(theirs + cats)
		d.keys("<enter>")
		d.sees("Conflict", "NOT SAVED")
		d.fileIs(theirs + cats)
		d.keys(key)
		d.fileIs(want + cats)
		d.sees("was VERB", "saved")
	}
}

func TestAChangeToTheFileIsShown(t *testing.T) {
	d := editText(t, soup, editor.Options{})
	d.write(vocative + cats)
	d.until(func() bool { return d.shows("changed elsewhere") })
	d.arcs("Maria/1/vocative")
	d.keys("<right>")
	d.sees("cats · 2 of 2")
}

func TestQuittingInConflictOverwritesNothingAndKeepsTheEdit(t *testing.T) {
	d := editText(t, soup, editor.Options{})
	d.keys("jlvocative")
	d.write(soup[:len(soup)-1] + "8\t!\t_\t_\t_\t_\t7\tpunct\t_\t_\n\n")
	d.keys("<enter>q")
	if got := rescued(t, d.Editor.Close()); got != vocative || !strings.Contains(d.file(), "8\t!") {
		t.Errorf("kept\n%s\nand the file is\n%s", got, d.file())
	}
}

func TestRunEndsOnQuitOrWithItsContextAndSaves(t *testing.T) {
	for _, hangUp := range []bool{false, true} {
		d := editText(t, soup, editor.Options{})
		d.quitAndClose()
		d.openFile(editor.Options{}, func(c editor.Corpus) editor.Corpus { return c })
		ctx, cancel := context.WithCancel(t.Context())
		keyboard, typist := io.Pipe()
		go func() { _, _ = io.WriteString(typist, "jlvocative\rq") }()
		err := Run(ctx, d.Editor, tea.WithInput(keyboard), tea.WithOutput(io.Discard), tea.WithWindowSize(80, 24),
			tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg {
				if key, ok := msg.(tea.KeyPressMsg); ok && key.Text == "q" && hangUp {
					cancel()
					return nil
				}
				return msg
			}))
		cancel()
		if (err != nil) != hangUp || hangUp && !errors.Is(err, context.Canceled) {
			t.Errorf("Run returned %v", err)
		}
		d.fileIs(vocative)
	}
}

func TestAQuitTypedBeforeTheSentenceOpensEndsTheProgram(t *testing.T) {
	d := editText(t, soup, editor.Options{})
	d.quitAndClose()
	d.openFile(editor.Options{}, func(c editor.Corpus) editor.Corpus { return c })
	d.typeAhead("jq")
	d.until(func() bool { return d.leaving })
	if _, cmd := d.top.Update(DoneMsg{}); cmd == nil || cmd() != (tea.QuitMsg{}) {
		t.Error("it goes on")
	}
}

// A slow corpus saves when it is told to.
type slow struct {
	editor.Corpus
	proceed chan struct{}
}

func (s slow) Save(c treebank.Change) error {
	<-s.proceed
	return s.Corpus.Save(c)
}

func TestAFrameWaitsForItsSaveButNotForLong(t *testing.T) {
	d, proceed := editText(t, soup, editor.Options{}), make(chan struct{})
	d.quitAndClose()
	d.openFile(editor.Options{}, func(c editor.Corpus) editor.Corpus { return slow{c, proceed} })
	d.settle()
	o := &outermost{Screen: d.Editor}
	shows := func(msg tea.Msg, texts ...string) {
		t.Helper()
		o.Update(msg)
		for _, text := range texts {
			if frame := ansi.Strip(o.View().Content); !strings.Contains(frame, text) {
				t.Errorf("no %q in\n%s", text, frame)
			}
		}
	}
	shows(decodeKeys("j")[0], "▸2")
	shows(decodeKeys("G")[0], "compound", "saved")
	proceed <- struct{}{}
	d.settle()
	shows(nil, "goeswith", "saved")

	shows(decodeKeys("u")[0], "goeswith")
	shows(holdOverMsg(o.holds-1), "goeswith")
	shows(holdOverMsg(o.holds), "compound", "···")
	close(proceed)
}

func TestAClashOfEditsIsADispute(t *testing.T) {
	theirs := "# note = theirs\n" + replace(soup, "compound", "appos", "AUX", "VERB")
	for key, label := range map[string]string{"1": "vocative", "2": "appos"} {
		d := editText(t, soup, editor.Options{})
		d.keys("jlvocative")
		d.write(theirs)
		d.keys("<enter><ctrl+o>")
		d.sees("Both changed 1 cell", "≠ DEPREL of 2 Maria", "1• yours vocative", "2 theirs appos")
		d.keys("<enter>")
		d.sees("Differences still open")
		d.keys(key)
		d.lacks("≠")
		d.fileIs(replace(theirs, "appos", label))
	}
}

func TestAnEditIsMergedWithASplitElsewhere(t *testing.T) {
	theirs := must(conllu.Parse(soup))
	if err := theirs.SplitWord(1, 3); err != nil {
		t.Fatal(err)
	}
	d := editText(t, soup, editor.Options{})
	d.keys("<end>ewell")
	d.write(theirs.String())
	d.keys("<enter><ctrl+o>")
	d.fileIs(replace(theirs.String(), "good\t_", "good\twell"))
}

func TestQuitOvertakesKeysThatWaitForAStuckSave(t *testing.T) {
	d, _ := editFaulty(t, treebank.ErrBusy)
	d.keys("jlvocative<enter><enter>jequick")
	if d.leaving {
		t.Fatal("a letter of a lemma quit")
	}
	d.keys("<enter>l1q")
	if !d.leaving {
		t.Fatalf("q did nothing:\n%s", d.screen())
	}
	if got := rescued(t, d.Session.Close(0)); got != vocative || !strings.Contains(d.Farewell(), "the 10 keys") {
		t.Errorf("kept\n%s\nand said %q", got, d.Farewell())
	}
}

func TestUnsavedWorkIsOfferedToItsAuthorAlone(t *testing.T) {
	d, _ := editFaulty(t, errors.New("disk full"))
	d.keys("jlvocative<enter>fsure?<enter><enter>")
	kept, _, _ := strings.Cut(d.Session.Close(0).Error(), ": ")
	d.quitAndClose()
	changed := dogs + replace(soup, "AUX", "VERB") + cats
	d.write(changed)

	d.openFile(editor.Options{Name: "bob"}, nil)
	d.lacks("could not be saved")
	d.restart()
	d.sees("your work on 1 sentence could not be saved")
	d.restart()
	d.keys("r")
	d.sees("no open flag", "could not be saved")
	d.keys("<ctrl+o>")
	d.sees("Your work on 1 sentence is back", "soup ·", "flagged · finished")
	d.fileIs(replace(changed, "compound", "vocative"))
	d.restart()
	d.lacks("could not be saved")
	if _, err := os.Stat(kept); err == nil {
		t.Errorf("%s is still there", kept)
	}
}

func TestAddingALabelStopsNobodyAndAConversionLosesNothing(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, cats)
	d.sit(p, editor.Options{Name: "bob", At: must(p.Find("cats"))[0]})
	own := filepath.Join(p.Dir, "own.toml")
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write(own, `extends = "ud"`)
	write(filepath.Join(p.Dir, "rehang.toml"), `scheme = "own.toml"`)
	later := must(campaign.Open(p.Dir))
	d.keys("ecat<enter>")
	d.sees("saved")
	write(own, "extends = \"ud\"\n# changed\n")
	if !later.Outdated() {
		t.Error("a server would go on with the old labels")
	}

	must(later.Rewrite(t.Context(), campaign.Rewrite{Name: "to-sd", Scheme: "sd", Apply: func(s *conllu.Sentence) ([]int, error) {
		s.SetArc(3, 2, "dobj")
		return nil, nil
	}}))
	d.keys("jjemouse<enter>")
	d.sees("NOT SAVED", "scheme is now sd")
	rescued(t, d.Session.Close(0))
	d.sit(must(campaign.Open(p.Dir)), editor.Options{Name: "bob", At: must(p.Find("cats"))[0]})
	d.keys("<ctrl+o>")
	if w := d.Buffer.Sentence().Word(3); w.Lemma != "mouse" || w.Deprel != "dobj" {
		t.Errorf("the word is %+v", w)
	}
}

func TestQuittingTellsOfDrafts(t *testing.T) {
	for keys, said := range map[string]string{"": "", "ecat<enter>u": "", "ecat<enter><right>edog<enter><enter>": "1 sentence in draft (cats)"} {
		d, p := adjudicate(t, editor.Options{}, cats+dogs, cats+dogs)
		d.sit(p, editor.Options{Name: "lead", Role: editor.Adjudicating, Hits: []treebank.Hit{{ID: must(p.Find("cats"))[0]}, {ID: must(p.Find("dogs"))[0]}}})
		d.keys(keys)
		if got := d.Farewell(); !strings.Contains(got, said) || said == "" && got != "" {
			t.Errorf("after %q it says %q\n%s", keys, got, d.screen())
		}
	}
}

// lateCorpus gains its last sentence after its queue is first read, and before its trees are.
type lateCorpus struct {
	editor.Corpus
	listed chan struct{}
	once   sync.Once
}

func (c *lateCorpus) Queue() ([]treebank.Entry, error) {
	all, err := c.Corpus.Queue()
	c.once.Do(func() {
		all = all[:len(all)-1]
		close(c.listed)
	})
	return all, err
}

func (c *lateCorpus) Trees(ctx context.Context, since treebank.Version, cached func(treebank.ID, treebank.Version) bool, visit func(treebank.Tree)) (treebank.Version, error) {
	<-c.listed
	return c.Corpus.Trees(ctx, since, cached, visit)
}

func TestASentenceThatComesWhileTheEditorOpensJoinsItsQueue(t *testing.T) {
	d := &driver{TB: t, path: filepath.Join(t.TempDir(), "a.conllu"), state: t.TempDir()}
	d.write(cats + replace(cats, "sent_id = cats", "sent_id = more"))
	d.openFile(editor.Options{}, func(c editor.Corpus) editor.Corpus { return &lateCorpus{Corpus: c, listed: make(chan struct{})} })
	d.settle()
	d.sees("1 of 2")
}
