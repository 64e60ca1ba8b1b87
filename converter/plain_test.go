package converter_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/converter"
)

// sentence reads words written as form/tag/head/label.
func sentence(tb testing.TB, text string) *conllu.Sentence {
	s := new(conllu.Sentence)
	for field := range strings.FieldsSeq(text) {
		var w conllu.Word
		if _, err := fmt.Sscan(strings.ReplaceAll(field, "/", " "), &w.Form, &w.XPOS, &w.Head, &w.Deprel); err != nil {
			tb.Fatal(err)
		}
		s.Words = append(s.Words, w)
	}
	return s
}

func TestToUD(t *testing.T) {
	for sd, want := range map[string]string{
		"Jo/NNP/2/nsubj is/VBZ/0/root in/IN/2/prep Rome/NNP/3/pobj":                          "nsubj(Rome,Jo) cop(Rome,is) case(Rome,in) root(Rome)",
		"figs/NNS/0/root ,/,/1/punct and/CC/1/cc plums/NNS/1/conj":                           "root(figs) punct(plums,,) cc(plums,and) conj(figs,plums)",
		"left/VBD/0/root because/IN/3/mwe of/IN/1/prep rain/NN/3/pobj":                       "root(left) case(rain,because) fixed(because,of) obl(left,rain)",
		"Dr./NNP/3/nn Ada/NNP/3/nn Byron/NNP/0/root":                                         "nmod:desc(Ada,Dr.) root(Ada) flat(Ada,Byron)",
		"make/VB/0/root it/PRP/3/nsubj easy/JJ/1/xcomp":                                      "root(make) obj(make,it) xcomp(make,easy)",
		"rea/GW/2/goeswith lly/RB/0/root":                                                    "root(rea) goeswith(rea,lly)",
		"paid/VBD/0/root for/IN/1/prep what/WP/5/dobj we/PRP/5/nsubj ate/VBD/2/pcomp":        "root(paid) case(what,for) obl(paid,what) nsubj(ate,we) acl:relcl(what,ate)",
		"hired/VBN/0/root by/IN/1/prep us/PRP/2/pobj after/IN/1/prep graduating/VBG/4/pcomp": "root(hired) case(us,by) obl:agent(hired,us) mark(graduating,after) advcl(hired,graduating)",
	} {
		s := sentence(t, sd)
		if _, err := converter.ToUD(s); err != nil || strings.Join(basicArcs(s), " ") != want {
			t.Errorf("%s: got %v, %v", sd, basicArcs(s), err)
		}
	}
	cycle := sentence(t, "a/DT/2/det b/NN/1/nn")
	if _, err := converter.ToUD(cycle); err == nil || cycle.Word(2).Deprel != "nn" {
		t.Errorf("a cycle gives %v and\n%s", err, cycle)
	}
}

func TestToUDKeepsACorrectedTag(t *testing.T) {
	for given, want := range map[string]string{"": "NOUN", "NN": "NOUN", "NOUN": "NOUN", "PROPN": "PROPN"} {
		s := sentence(t, "leeds/NN/2/nsubj won/VBD/0/root")
		s.Word(1).UPOS = given
		if _, err := converter.ToUD(s); err != nil || s.Word(1).UPOS != want {
			t.Errorf("%q became %q (%v), want %q", given, s.Word(1).UPOS, err, want)
		}
	}
}

func TestPunctuationHeads(t *testing.T) {
	s := sentence(t, `Ja/_/4/discourse ,/_/4/punct sie/_/4/nsubj sagte/_/0/root „/_/4/punct komm/_/4/ccomp (/_/4/punct bald/_/6/advmod )/_/4/punct !/_/4/punct “/_/4/punct ./_/4/punct`)
	got, err := converter.PunctuationHeads(s)
	if want := []int{4, 1, 4, 0, 6, 4, 8, 6, 8, 6, 6, 4}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

// With -v this prints the scores.
func TestToUDOnGUM(t *testing.T) {
	_, sd := gum(t, converter.SD, "dev")
	_, ud := gum(t, converter.UD, "dev")
	var gold, system []*conllu.Sentence
	var sure, guesses agreement.Count
	for i, partner := range agreement.Match(sd, ud) {
		if partner < 0 || !sd[i].SameWords(ud[partner]) {
			continue
		}
		guessed, err := converter.ToUD(sd[i])
		if err != nil {
			t.Fatal(err)
		}
		gold, system = append(gold, ud[partner]), append(system, sd[i])
		for k, w := range sd[i].Words {
			count, want := &sure, ud[partner].Words[k]
			if slices.Contains(guessed, k+1) {
				count = &guesses
			}
			count.System++
			if w.Head == want.Head && conllu.Universal(w.Deprel) == conllu.Universal(want.Deprel) {
				count.Correct++
			}
		}
	}
	las := agreement.Evaluate(gold, system, agreement.Options{NoPunct: true}).LAS.F1()
	t.Logf("%d sentences: LAS %.2f; %d guessed arcs, %.0f%% right; the others %.0f%%", len(gold), las, guesses.System, guesses.Precision(), sure.Precision())
	if las < 93.5 || guesses.Precision() > sure.Precision() {
		t.Error("want LAS 93.5, and guesses that are the less reliable")
	}
}
