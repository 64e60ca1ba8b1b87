package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	tea "charm.land/bubbletea/v2"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/internal/sample"
	"rehang/internal/testenv"
	"rehang/parser"
	"rehang/treebank"
)

// sampleModel is a model that knows the sample by heart.
var sampleModel = sync.OnceValue(func() *parser.Model {
	corpora := []parser.Corpus{{Sentences: sample.Gold()}}
	return must(parser.Train(context.Background(), corpora, parser.Options{Preset: parser.Quick}))
})

func withModel() editor.Options {
	return editor.Options{Model: func() (*parser.Model, string, error) { return sampleModel(), "parser v1", nil }}
}

func TestFirstScreenShowsTreeKeysAndGuideline(t *testing.T) {
	d := editText(t, soup+cats, editor.Options{})
	d.sees("soup · 1 of 2 · counts", "saved", "Thanks Maria , the soup was good", "Thanks NOUN discourse", "discourse:",
		"1-9 pick h head l label tab doubt enter accept u undo f flag ? help")
	d.fileIs(soup + cats)
}

func TestHeadByNumberLetterAndArrows(t *testing.T) {
	d := editText(t, soup, editor.Options{})
	d.keys("jh7<enter>")
	d.arcs("Maria/7/compound")
	d.keys("h<up><up><enter>")
	d.arcs("Maria/5/")
	d.keys("h")
	d.keys(d.asking.mode.(*pointer).letter(conllu.NodeID{Word: 1}) + "<enter>") // this Enter only confirms
	d.fileIs(soup)
	d.lacks("finished")
	d.keys("h99<enter>")
	d.sees("99 cannot be chosen")
	d.keys("<esc>")
	d.fileIs(soup)
}

func TestLabelsOfEachScheme(t *testing.T) {
	for name, labels := range map[string][]string{
		"ud":   {"vocative", "discourse", "list", "goeswith", "obl", "obl:tmod"},
		"sd":   {"vocative", "discourse", "list", "goeswith", "nn", "nsubj"},
		"open": {"SUBJ", "comp", "det"},
	} {
		d := editText(t, soup, editor.Options{Scheme: must(scheme.Load(name))})
		d.keys("j")
		for _, label := range labels {
			if label == "comp" { // an open scheme offers "compound" first, and the new label after it
				d.keys("lcompound<enter>lcomp<down><enter>")
			} else {
				d.keys("l" + label + "<enter>")
			}
			d.fileIs(strings.Replace(soup, "compound", label, 1))
		}
	}
}

func TestPartOfALabelWillDoAndAWrongOneIsRefused(t *testing.T) {
	d := editText(t, soup, editor.Options{})
	d.keys("jlvoc<enter>")
	d.arcs("Maria/1/vocative")
	d.keys("lzzz<enter>")
	d.sees(`nothing like "zzz"`)
	d.arcs("Maria/1/vocative")
}

func TestAttachingBelowADependentSwapsThem(t *testing.T) {
	d := editText(t, soup, editor.Options{})
	d.keys("h2<enter>")
	d.arcs("Maria/7/discourse")
	d.sees(`To keep a tree, "Maria" is now discourse of good.`)
	d.keys("u")
	d.fileIs(soup)
}

func TestAlternativesKeepTheirNumbers(t *testing.T) {
	d := editText(t, soup+cats+dogs, withModel())
	d.keys(">j")
	before := d.Buffer.Alternatives()
	if len(before) != 9 {
		t.Fatalf("%d alternatives", len(before))
	}
	for i, key := range "312" {
		d.keys(string(key))
		if w, want := d.Buffer.Node(), before[key-'1']; w.Head != want.Head || w.Deprel != want.Deprel {
			t.Fatalf("pick %d gave %d %s, want %v", i, w.Head, w.Deprel, want)
		}
	}
	d.keys("uuu")
	d.fileIs(soup + cats + dogs)
}

func TestTabVisitsWhatTheModelDisputes(t *testing.T) {
	s := sample.Gold()[0]
	last := len(s.Words)
	s.SetArc(last, s.Word(last).Head, "iobj")
	d := editText(t, s.String(), withModel())
	d.keys("<shift+tab>")
	if d.Buffer.Word() != last {
		t.Fatalf("the cursor is on word %d:\n%s", d.Buffer.Word(), d.screen())
	}
	d.keys("1")
	d.fileIs(sample.Gold()[0].String())
}

func TestACorrectionMarksOtherWordsAndChangesNone(t *testing.T) {
	for _, s := range sample.Gold()[:8] {
		d := editText(t, s.String(), withModel())
		for head := 3; head <= len(s.Words); head++ {
			d.keys(fmt.Sprintf("<home>jh%d<enter>", head))
			corrected, marks := d.Buffer.Sentence(), d.Buffer.Marks
			at := slices.IndexFunc(marks, func(m editor.Mark) bool { return m.Kind == editor.Suggested })
			if at < 0 || corrected.Words[at].Head != s.Words[at].Head {
				d.keys("u")
				continue
			}
			d.keys(fmt.Sprintf("g%d<enter>", at+1))
			d.sees("* After your correction")
			d.keys("a")
			for i, w := range d.Buffer.Sentence().Words {
				if was := corrected.Words[i]; marks[i].Kind < editor.Suggested && (w.Head != was.Head || w.Deprel != was.Deprel) {
					t.Errorf("word %d was changed unasked", i+1)
				}
			}
			return
		}
	}
	t.Error("no correction marked an untouched word")
}

// An altered corpus changes each task that it opens.
type altered struct {
	editor.Corpus
	alter func(*treebank.Task)
}

func (c altered) Open(id treebank.ID) (*treebank.Task, error) {
	task, err := c.Corpus.Open(id)
	if err == nil {
		c.alter(task)
	}
	return task, err
}

func editAltered(t *testing.T, text string, opts editor.Options, alter func(*treebank.Task)) *driver {
	d := &driver{TB: t, path: filepath.Join(t.TempDir(), "a.conllu")}
	d.write(text)
	d.openFile(opts, func(c editor.Corpus) editor.Corpus { return altered{c, alter} })
	d.settle()
	return d
}

func TestNoHintsWhereTheyWouldTell(t *testing.T) {
	d := editAltered(t, sample.Second()[0].String()+cats, withModel(), func(task *treebank.Task) { task.Blind = true })
	d.sees("· counts")
	d.keys("<right>")
	d.sees("· parser v1")

	d = editAltered(t, tree("new", "Cats chase mice")+cats, withModel(), func(task *treebank.Task) { task.Scratch = true })
	d.sees("no hints")
	d.lacks("nsubj", "%")
	d.keys("1a")
	d.arcs("Cats// chase// mice//")
}

func TestPennTreeAndRules(t *testing.T) {
	d := editAltered(t, cats, editor.Options{}, func(task *treebank.Task) {
		task.Penn, task.Rules = "(S\n  (NP (NNS Cats))\n  (VP (VBP chase) (NP (NNS mice))))", []string{"subject", "top", "object"}
	})
	d.sees("RULE subject")
	d.keys("B")
	d.sees("(NP (NNS Cats))", "3 mice obj of 2 chase rule object")
}

func TestTreeBuiltFromNothing(t *testing.T) {
	d := editText(t, tree("new", "Cats chase mice"), editor.Options{})
	d.keys("j<enter>")
	d.sees("Not a tree yet")
	d.keys("h2<enter>lnsubj<enter>j0jh2<enter>lobj<enter><enter>")
	d.arcs("Cats/2/nsubj chase/0/root mice/2/obj")
	d.sees("finished", "All done")
}

func TestCountsRankAlternativesAndFillATreelessSentence(t *testing.T) {
	d := editText(t, tree("new", "Cats chase the mice")+cats+dogs, editor.Options{})
	d.keys("1")
	d.arcs("Cats/2/nsubj")
	d.keys("a")
	d.arcs("Cats/2/nsubj chase/0/root the/4/det mice/2/obj")
}

func TestFinishAsksOnceAboutAnError(t *testing.T) {
	d := editText(t, cats+dogs, editor.Options{})
	d.keys("lpunct<enter>j")
	d.sees("1 invalid")
	d.keys("<enter>")
	d.sees("Finish anyway?", "cats ·")
	d.keys("<enter>")
	d.sees("dogs ·")
}

func TestUndoReopensAndSurvivesARestart(t *testing.T) {
	d := editText(t, soup+cats, editor.Options{})
	d.keys("jlvocative<enter>h7<enter><enter>")
	d.sees("cats ·")
	d.keys("u")
	d.sees("soup ·", "Reopened")
	d.lacks("finished")
	d.keys("u")
	d.restart()
	d.arcs("Maria/1/vocative")
	d.keys("<ctrl+r>")
	d.arcs("Maria/7/")
	d.keys("uu")
	d.fileIs(soup + cats)
	d.keys("<enter>")
	d.restart()
	d.sees("cats ·")
}

func TestTypingAheadIsTheSameAsTypingSlowly(t *testing.T) {
	const keys = "j1<enter><enter>jjh1<enter>lnmod<enter><right><tab>2u<ctrl+r><left>/dogs<enter>0pVERB<enter>"
	slow := editText(t, soup+cats+dogs, editor.Options{})
	slow.keys(keys)

	fast := &driver{TB: t, path: slow.path + "2", state: t.TempDir()}
	fast.write(soup + cats + dogs)
	fast.openFile(editor.Options{}, func(c editor.Corpus) editor.Corpus { return c })
	fast.typeAhead(keys + "<ctrl+c>")
	fast.quitAndClose()
	fast.fileIs(slow.file())
	if slow.file() == soup+cats+dogs {
		t.Fatal("the keys changed nothing")
	}
}

func TestQuittingStraightAfterASplitKeepsIt(t *testing.T) {
	d := editText(t, cats, editor.Options{})
	d.typeAhead("jjSq")
	d.quitAndClose()
	if !strings.Contains(d.file(), "catsb") {
		t.Errorf("the file is\n%s", d.file())
	}
}

func TestAltKeysEditWordsOrDoNothing(t *testing.T) {
	for keys, lemma := range map[string]string{
		"go to<alt><bs>view": "go view",
		"किताबें पढ़ना <alt><bs>x":               "किताबें x",
		"a-b c<alt>b<alt>b<alt>dX<alt>f<alt>fY":  "a-X cY",
		"see<alt>D<alt>j<alt><enter><alt><tab>n": "seen",
	} {
		d := editText(t, cats, editor.Options{})
		d.keys("<alt>D<alt>j<alt><enter>h<alt>f<esc>e" + keys + "<enter>")
		d.fileIs(strings.Replace(cats, "Cats\t_", "Cats\t"+lemma, 1))
		d.lacks("finished")
	}
}

func TestWordEditsGiveTheStatedFiles(t *testing.T) {
	for name, keys := range map[string]string{
		"edit-head-with-deps": "jjjjjh4<enter>lobl<enter>",
		"edit-split-word":     "s3e<ctrl+u>the<enter>pDET<enter>ldet<enter>",
	} {
		read := func(ext string) string { return string(must(os.ReadFile(testenv.Input(name + ext)))) }
		d := editText(t, read(".conllu"), editor.Options{})
		d.keys(keys)
		d.fileIs(read(".after-edit.conllu"))
		d.keys("uuuu")
		d.fileIs(read(".conllu"))
	}
}

func TestEnhancedArcsThatAnEditMayAffectAreMarked(t *testing.T) {
	s := must(conllu.Parse(tree("s", "Cats/NOUN/2/nsubj eat/VERB/0/root and/CCONJ/4/cc sleep/VERB/2/conj")))
	if err := s.AddArc(conllu.Arc{Dependent: conllu.NodeID{Word: 1}, Head: conllu.NodeID{Word: 4}, Label: "nsubj"}); err != nil {
		t.Fatal(err)
	}
	d := editText(t, s.String(), editor.Options{})
	d.keys("<end>lparataxis<enter><tab>")
	d.sees("Its enhanced arc")
	d.keys("u<home>")
	d.lacks("Its enhanced arc")
}

func TestEveryPartOfASentenceCanBeEditedAndUndone(t *testing.T) {
	for keys, want := range map[string]string{
		"w<bs><enter>":                 "# text = Cat chase mice",
		"xNNS<enter>":                  "NOUN\tNNS",
		"FNumber=Plur|Case=Nom<enter>": "Case=Nom|Number=Plur",
		"mNote=x<enter>":               "Note=x",
		"#3genre = fable<enter>":       "# genre = fable\n",
		"jG":                           "1\tgoeswith",
		"J":                            "1\tCats chase",
		"ioften<enter>":                "2\toften",
		"i<tab>Big<enter>":             "# text = Big Cats",
		"jji<tab><tab>chase<enter>":    "3.1\tchase",
		"i<tab><tab>e<enter>kg1.1<enter>xV<enter>": "1.1\te\t_\t_\tV",
		"jjD":                               "# text = Cats chase\n",
		"t1":                                "1-2\tCatschase",
		"t1t2<ctrl+u>Catsch<enter>":         "1-2\tCatsch\t",
		"_":                                 "# text = Catschase mice",
		"jjE1" + "1<enter>nmod:of<enter>":   "1:nmod:of|2:obj",
		"jjS":                               "# sent_id = catsb\n# text = mice",
		"M":                                 "# text = Cats chase mice Dogs chase the mice",
		"lobj<enter>H<down><enter>jj0<esc>": "mice\t_\tNOUN\t_\t_\t0",
	} {
		d := editText(t, cats+dogs, editor.Options{})
		d.keys(keys)
		edited := d.file()
		if !strings.Contains(edited, want) {
			t.Fatalf("%s gave\n%s\nwant %q in it\n%s", keys, edited, want, d.screen())
		}
		d.restart()
		d.keys("uuu")
		d.fileIs(cats + dogs)
		d.restart()
		d.keys("<ctrl+r><ctrl+r><ctrl+r>")
		d.fileIs(edited)
	}
}

func TestFeaturesAreCompletedFromTheCorpus(t *testing.T) {
	known := strings.Replace(dogs, "NOUN\t_\t_", "NOUN\t_\tGender=Masc|Number=Plur", 1)
	d := editText(t, cats+known, editor.Options{})
	d.keys("Fnu<tab>|G<tab><enter>")
	if got := d.Buffer.Node().Feats; got != "Gender=Masc|Number=Plur" {
		t.Errorf("the features are %q", got)
	}
}

func TestSearchWalksMatchesAndComesBack(t *testing.T) {
	d := editText(t, soup+cats+dogs, editor.Options{})
	d.keys("jj/deprel=obj head.form=chase")
	d.sees("2 found", "Dogs chase the mice")
	d.keys("<enter>")
	d.sees("cats ·", "1 of 2: deprel=obj", "▸3")
	d.keys("n")
	d.sees("dogs ·", "▸4")
	d.keys("<esc>")
	d.sees("soup ·", "▸3")
	d.keys("/pattern { X [")
	d.sees("expected a feature")
	d.keys("<ctrl+u>the mi")
	d.sees("1 found")
}

func TestPrecedentsAreOneKeyAway(t *testing.T) {
	d := editText(t, cats+soup+dogs, editor.Options{})
	d.keys("jj")
	d.sees("Elsewhere: obj 1", "under chase: obj 1")
	d.keys("P<enter>")
	d.sees("dogs ·")
}

func TestSentenceListFiltersAndGoesToAnID(t *testing.T) {
	d := editText(t, soup+cats+dogs, editor.Options{})
	d.keys("<enter>fodd<enter>o")
	d.sees("3 found", "✓ soup")
	d.keys("is:flagged")
	d.sees("1 found", "⚑ cats")
	d.keys("<ctrl+u>dogs<enter>")
	d.sees("dogs · 3 of 3")
}

func TestFlagsStayOutOfTheFileAndCanBeResolved(t *testing.T) {
	d := editText(t, soup, editor.Options{})
	d.keys("jfvocative or not?<enter>")
	d.restart()
	d.sees("flagged", "ann on 2 Maria: vocative")
	d.fileIs(soup)
	d.keys("ryes<enter>")
	d.lacks("flagged")
	d.keys("K")
	d.sees("Resolved by ann: yes")
}

func TestHitsAreFixedOrDismissedWithOneKey(t *testing.T) {
	fix := func(s *conllu.Sentence) error { _, err := s.Relabel(2, "vocative"); return err }
	refuse := func(*conllu.Sentence) error { return errors.New("it no longer fits") }
	d := editText(t, soup+cats+dogs, editor.Options{Title: "suspects", Hits: []treebank.Hit{
		{ID: 3, Word: 4, Reason: "Rare object", Fix: refuse, Suspect: true},
		{ID: 1, Word: 2, Reason: "A name after thanks", Fix: fix, Proposal: "make it vocative"},
	}})
	d.sees("dogs ·", "1 of 2: suspects", "Rare object")
	d.keys("y")
	d.sees("no longer fits")
	d.keys("d")
	d.sees("soup ·", "y make it vocative")
	d.keys("y")
	d.sees("All done")
	d.fileIs(strings.Replace(soup, "compound", "vocative", 1) + cats + dogs)
	if notes := must(d.corpus.Open(3)).Notes; len(notes) != 1 || notes[0].Kind != treebank.Dismiss || notes[0].Form != "mice" {
		t.Errorf("the notes are %v", notes)
	}
}

func TestMouse(t *testing.T) {
	d := editText(t, soup, editor.Options{})
	clickOn := func(text string) {
		for y, row := range strings.Split(d.screen(), "\n")[2:] {
			if before, _, found := strings.Cut(row, text); found {
				d.Update(tea.MouseClickMsg{X: len([]rune(before)), Y: y + 2, Button: tea.MouseLeft})
				d.settle()
				return
			}
		}
		t.Fatalf("no %q to click on", text)
	}
	clickOn("PROPN")
	clickOn("PROPN")
	clickOn("ADJ")
	d.arcs("Maria/7/")
	d.Update(tea.MouseWheelMsg{Button: tea.MouseWheelDown})
	d.sees("▸3")
}
