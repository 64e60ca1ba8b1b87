package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/campaign/reports"
	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/files"
	"rehang/internal/testenv"
	"rehang/treebank"
)

// adjudicate opens a project in which ann, bob and cy, in turn, have finished the given texts.
func adjudicate(t *testing.T, opts editor.Options, texts ...string) (*driver, *campaign.Project) {
	p := must(campaign.Init(t.TempDir(), "ud", "xx"))
	p.Settings.Columns = editor.ColumnsOf(nil) // lemmas and features are then disputed cell by cell
	load := func(name, text string) {
		path := filepath.Join(t.TempDir(), "in.conllu")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		must(exchange.Import(t.Context(), p, []string{path}, exchange.Options{As: name, From: files.CoNLLU}))
	}
	load("", texts[0])
	if len(texts) > 1 { // or the first would be gold before the second came
		must(p.Assign(t.Context(), campaign.AssignOptions{Names: []string{"ann", "bob"}, Double: 100}))
	}
	for i, text := range texts {
		load([]string{"ann", "bob", "cy"}[i], text)
	}
	d := &driver{TB: t}
	opts.Name, opts.Role = "lead", editor.Adjudicating
	d.sit(p, opts)
	return d, p
}

func (d *driver) sit(p *campaign.Project, opts editor.Options) {
	if d.Editor != nil {
		d.release()
	}
	d.take(must((&Screens{Project: p}).Editor(opts)))
	d.settle()
}

func goldOf(t *testing.T, p *campaign.Project) (text string) {
	err := treebank.Each(t.Context(), p.Source("lead"), func(at treebank.Place, s *conllu.Sentence) error {
		if at.Gold {
			text += s.String()
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func replace(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func TestAdjudicationWalksTheDifferencesAndRecordsGold(t *testing.T) {
	bob := replace(soup, "1\tcompound", "7\tvocative", "AUX", "VERB", "7\tnsubj", "7\tobj")
	d, p := adjudicate(t, editor.Options{}, soup+cats, bob+replace(cats, "obj", "obl"))
	d.sees("3 differ", "▸2", "ann compound of 1 Thanks", "bob vocative of 7 good")
	d.keys("2")
	d.sees("▸5", "2 differ")
	d.keys("<enter>")
	d.sees("Differences still open: 2")
	d.keys("1")
	d.sees("▸6", "ann AUX cop", "bob VERB cop")
	d.keys("1Wsee the guidelines<enter><enter>")
	d.sees("cats ·")
	if got, want := goldOf(t, p), replace(soup, "1\tcompound", "7\tvocative"); got != want {
		t.Fatalf("the gold is\n%s", got)
	}
	d.keys("<left>H")
	d.sees("see the guidelines")
}

func TestADecisionIsUndoneAndADraftOutlastsARestart(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, soup, replace(soup, "compound", "vocative", "nsubj", "obj"))
	d.keys("12<enter>u")
	if gold := goldOf(t, p); gold != "" {
		t.Fatalf("the gold is still\n%s", gold)
	}
	d.keys("u")
	d.sit(p, editor.Options{Name: "lead", Role: editor.Adjudicating})
	d.sees("1 differ", "▸5")
	d.keys("lcsubj<enter><enter><enter>")
	if got := goldOf(t, p); got != replace(soup, "nsubj", "csubj") {
		t.Fatalf("the gold is\n%s", got)
	}
}

func TestAMixOfReadingsIsAlwaysATree(t *testing.T) {
	ann := tree("s", "New/PROPN/2/compound York/PROPN/3/compound City/PROPN/0/root")
	bob := tree("s", "New/PROPN/0/root York/PROPN/1/flat City/PROPN/1/flat")
	for _, keys := range []string{"111", "112", "121", "122", "211", "212", "221", "222"} {
		d, _ := adjudicate(t, editor.Options{}, ann, bob)
		for _, key := range keys {
			d.keys(string(key))
			if err := d.Buffer.Sentence().CheckTree(); err != nil {
				t.Fatalf("%s: %v", keys, err)
			}
		}
		if keys == "222" {
			d.arcs("New/0/root York/1/flat City/1/flat")
		}
	}
}

func TestThreeAnnotatorsSideBySideWithHiddenNames(t *testing.T) {
	d, _ := adjudicate(t, editor.Options{HideNames: true}, cats, replace(cats, "obj", "obl"), replace(cats, "obj", "iobj"))
	d.resize(140, 30)
	d.sees("HEAD A B C", "2:obl", "2:iobj")
	d.keys("H")
	d.lacks("ann", "bob", "cy")
	d.keys("<esc>A")
	d.sees("HEAD ann bob cy")
	d.keys("3")
	d.arcs("mice/2/iobj")
}

func TestTheWordsAreSettledFirst(t *testing.T) {
	ann := tree("s", "Icecream/NOUN/2/nsubj melts/VERB/0/root every/DET/4/det day/NOUN/2/obl")
	bob := tree("s", "Ice/NOUN/2/compound cream/NOUN/3/nsubj melts/VERB/0/root everyday/ADV/3/advmod")
	for keys, want := range map[string]string{
		"11":  "Icecream/2/nsubj melts/0/root every/4/det day/2/obl",
		"22":  "Ice/2/compound cream/3/nsubj melts/0/root everyday/3/advmod",
		"212": "Ice/2/compound cream/3/nsubj melts/0/root every/5/det day/3/obl",
		"122": "Icecream/2/nsubj melts/0/root everyday/2/advmod",
	} {
		d, _ := adjudicate(t, editor.Options{}, ann, bob)
		d.sees("The words themselves differ", "bob Ice │ cream")
		d.keys(keys)
		d.arcs(want)
		d.lacks("differ ·")
	}
}

// TestAnyDisputeEndsInATree takes readings at random from annotators who made random edits.
func TestAnyDisputeEndsInATree(t *testing.T) {
	testenv.Check(t, func(r *rapid.T) {
		var readings []treebank.Annotation
		for _, name := range []string{"ann", "bob", "cy"} {
			s := must(conllu.Parse(soup))
			for _, edit := range rapid.SliceOfN(rapid.IntRange(0, 7), 0, 4).Draw(r, name) {
				id := rapid.IntRange(1, len(s.Words)).Draw(r, "word")
				switch edit { // an edit that is refused changes nothing
				case 0:
					_ = s.SplitWord(id, 1)
				case 1:
					_ = s.JoinWords(id)
				case 2:
					_ = s.InsertWord(id, "the")
				case 3:
					_ = s.DeleteWord(id)
				default:
					_, _ = s.Attach(id, rapid.IntRange(0, len(s.Words)).Draw(r, "head"), "dep")
				}
			}
			readings = append(readings, treebank.Annotation{Name: name, Sentence: s})
		}
		d := editAltered(t, soup, editor.Options{Role: editor.Adjudicating}, func(task *treebank.Task) { task.Sentence, task.Annotations = nil, readings })
		d.keys(strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"1", "2", "3", "u", "<tab>"}), 0, 8).Draw(r, "keys"), ""))
		for tries := 0; d.Buffer.Count(editor.Differs) > 0; tries++ {
			if d.Buffer.Marks[d.Buffer.Word()-1].Kind != editor.Differs {
				d.keys("<tab>")
			}
			d.keys("2")
			if d.Message.Error {
				d.keys(" ")
			}
			if tries > 40 {
				r.Fatalf("the differences never end:\n%s", d.screen())
			}
		}
		if err := d.Buffer.Sentence().CheckTree(); err != nil {
			r.Fatal(err)
		}
		d.quitAndClose()
	})
}

func TestOneKindOfConfusionAtATime(t *testing.T) {
	d, _ := adjudicate(t, editor.Options{}, cats+dogs, replace(cats+dogs, "nsubj", "vocative", "\tobj", "\tobl"))
	d.keys("c")
	d.sees("2 nsubj / vocative", "2 obj / obl")
	d.keys("obl<enter>")
	d.sees("cats ·", "▸3")
	d.keys("2")
	d.sees("dogs ·", "▸4", "2 of 2:")
}

func TestARulingIsShownBesideItsLabel(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, cats+dogs, replace(cats+dogs, "\tobj", "\tobl"))
	d.keys("r<tab>Prey is an object.<enter>")
	d.sit(p, editor.Options{Name: "ann"})
	d.resize(160, 40)
	d.keys("odogs<enter><end>")
	d.sees("Ruling on obj: Prey is an object.")
}

func TestUncheckedTreesGiveCountsButNoPrecedents(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, cats+dogs, replace(cats+dogs, "\tobj", "\tobl"))
	d.sit(p, editor.Options{Name: "dan"})
	d.keys("ocats<enter>h3<enter>jk")
	d.sees("nsubj of 2 chase")
	d.keys("j")
	d.lacks("In gold")
}

func TestReviewShowsTheGoldBesideOnesOwn(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, cats, replace(cats, "obj", "obl"))
	d.keys("1<enter>")
	d.sit(p, editor.Options{Name: "bob", Role: editor.Reviewing, Hits: must(reports.Missed(t.Context(), p, "bob"))})
	d.sees("bob reviewing", "1 differ", "gold obj of 2 chase")
}

func TestAnUndoneSplitOrJoinIsRedoneAfterARestart(t *testing.T) {
	for keys, want := range map[string]string{"jS": "Cats/0/root", "jjS<right>": "Cats/2/nsubj chase/0/root", "M": "mice/2/obj Dogs/"} {
		d, p := adjudicate(t, editor.Options{}, cats+dogs, replace(cats+dogs, "\tobj", "\tobl"))
		d.sit(p, editor.Options{Name: "dan", At: d.Buffer.Task.ID})
		d.keys(keys)
		d.keys("u")
		d.sit(p, editor.Options{Name: "dan", At: d.Buffer.Task.ID})
		d.arcs("Cats/2/nsubj chase/0/root mice/2/obj")
		d.keys("<ctrl+r>")
		d.arcs(want)
		if n := len(d.Buffer.Sentence().Words); n == 3 {
			t.Errorf("%s: nothing was redone", keys)
		}
		d.keys("ulobj<enter><ctrl+r>")
		d.sees("Nothing to redo")
	}
}

func TestAWithdrawnFlagLeavesAnothersForTheAdjudicator(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, cats, replace(cats, "obj", "obl"))
	id := d.Buffer.Task.ID
	for _, name := range []string{"bob", "ann"} {
		d.sit(p, editor.Options{Name: name, At: id})
		d.keys("f" + name + " wonders<enter>")
	}
	d.keys("r<enter>r")
	d.sees("The flag is not yours")
	d.sit(p, editor.Options{Name: "lead", Role: editor.Adjudicating})
	d.sees("flagged", "bob wonders")
	d.lacks("ann wonders")
}

func TestAnAdjudicatorIsShownARewriteOfTheOpenSentence(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, soup, vocative)
	must(p.Rewrite(t.Context(), campaign.Rewrite{Name: "tags", Author: "lead", Apply: func(s *conllu.Sentence) ([]int, error) {
		s.Word(1).UPOS = "INTJ"
		return nil, nil
	}}))
	d.until(func() bool { return d.shows("changed elsewhere") })
	d.sees("INTJ", "1 differ")
	d.keys("2<enter>")
	if got := goldOf(t, p); !strings.Contains(got, "INTJ") || !strings.Contains(got, "vocative") {
		t.Errorf("the gold is\n%s", got)
	}
}
