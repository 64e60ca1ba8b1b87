package tui

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/editor"
	"rehang/treebank"
)

func TestOnlyTheFeaturesThatDifferAreShown(t *testing.T) {
	const shared = "Animacy=Anim|Definite=Ind|Degree=Pos|Gender=Masc|Number=Plur|"
	with := func(feats string) *conllu.Sentence {
		return must(conllu.Parse(strings.Replace(cats, "NOUN\t_\t_", "NOUN\t_\t"+shared+feats, 1)))
	}
	opts := editor.Options{Role: editor.Adjudicating, Columns: []conllu.Column{conllu.Feats, conllu.Head, conllu.Deprel}}
	d := editAltered(t, cats, opts, func(task *treebank.Task) {
		task.Sentence = nil
		task.Annotations = []treebank.Annotation{{Name: "ann", Sentence: with("Person[psor]=1|Typo=Yes")}, {Name: "bob", Sentence: with("Person[psor]=3")}}
	})
	d.sees("≠ FEATS", "Person[psor]=1 Typo=Yes", "Person[psor]=3 no Typo")
	d.keys("2")
	d.fileIs(with("Person[psor]=3").String())
}

// finish has someone change the first sentence with keys, and finish it.
func (d *driver) finish(p *campaign.Project, name, keys string) {
	d.sit(p, editor.Options{Name: name, At: must(p.Find("cats"))[0]})
	d.keys(keys + "<enter>")
}

func TestADisputeInAnyCellIsDecidedByItself(t *testing.T) {
	const long = "note = one two three four five six seven eight nine ten eleven twelve thirteen "
	d, p := adjudicate(t, editor.Options{}, cats)
	d.finish(p, "bob", "#3"+long+"bob<enter>FCase=Nom|Number=Plur<enter>ecat<enter>jjmGloss=mouse<enter>")
	d.finish(p, "ann", "#3"+long+"ann<enter>FCase=Acc<enter>eCat<enter>jechase<enter>")
	d.sit(p, editor.Options{Name: "lead", Role: editor.Adjudicating})
	takes := func(value string) {
		d.Helper()
		d.keys(strconv.Itoa(1 + slices.IndexFunc(d.Buffer.Dispute().Values, func(v editor.Value) bool { return strings.HasSuffix(v.Text, value) })))
	}
	d.sees("≠ comment note", "… eleven twelve thirteen ann", "thirteen bob")
	takes("ann")
	d.sees("≠ LEMMA of 1 Cats", "ann Cat", "bob cat")
	takes("cat")
	d.keys("<enter>")
	d.sees("Differences still open", "≠ FEATS Case of 1 Cats", "ann Case=Acc", "bob Case=Nom")
	takes("Acc")
	d.keys("u")
	d.sees("≠ FEATS Case")
	takes("Acc")
	d.keys("<enter>")
	want := replace(cats, "1\tCats\t_\tNOUN\t_\t_", "# "+long+"ann\n1\tCats\tcat\tNOUN\t_\tCase=Acc|Number=Plur", "chase\t_", "chase\tchase", "obj\t_\t_", "obj\t_\tGloss=mouse")
	if got := goldOf(t, p); got != want {
		t.Errorf("the gold is\n%s\nwant\n%s", got, want)
	}
}

func TestADecidedSentenceIsAskedOnlyWhatIsNew(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, cats, replace(cats, "\tobj", "\tobl"))
	d.keys("2ecat<enter><enter>")
	d.finish(p, "ann", "jjerodent<enter>")
	d.sit(p, editor.Options{Name: "lead", Role: editor.Adjudicating})
	d.sees("1 differ", "≠ LEMMA of 3 mice", "ann rodent", "gold cat")
	d.keys("1<enter>")
	if got, want := goldOf(t, p), replace(cats, "\tobj", "\tobl", "mice\t_", "mice\trodent"); got != want {
		t.Errorf("the gold is\n%s", got)
	}
}

func TestADraftSettlesNothingThatCameInLater(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, cats, replace(cats, "\tobj", "\tobl"))
	d.keys("1")
	d.finish(p, "bob", "jjliobj<enter>")
	d.sit(p, editor.Options{Name: "lead", Role: editor.Adjudicating})
	d.sees("1 differ", "bob iobj")
}

func TestTakingOnesWordsKeepsTheOthersLemma(t *testing.T) {
	d, p := adjudicate(t, editor.Options{}, cats, tree("cats", "C/DET/2/det ats/NOUN/3/nsubj chase/VERB/0/root mice/NOUN/3/obj"))
	d.finish(p, "ann", "jjemouse<enter>")
	d.sit(p, editor.Options{Name: "lead", Role: editor.Adjudicating})
	d.keys("2")
	if s := d.Buffer.Sentence(); len(s.Words) != 4 || s.Word(4).Lemma != "mouse" {
		t.Errorf("the sentence is\n%s\n%s", s, d.screen())
	}
}
