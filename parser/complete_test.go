package parser_test

import (
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/internal/sample"
	"rehang/parser"
)

func TestFillPredictsOnlyWhatIsUnset(t *testing.T) {
	for _, gold := range sample.Gold() {
		s := gold.Clone()
		for i := range s.Words {
			switch w := &s.Words[i]; i % 4 {
			case 0:
				w.Lemma, w.UPOS = "", ""
			case 1:
				w.Head = conllu.NoHead
			case 2:
				w.Deprel = ""
			case 3:
				w.Lemma, w.UPOS, w.Deprel = "odd", "X", "odd"
			}
		}
		before := s.Clone()
		for i, w := range parsed(t, must(parser.English()), []*conllu.Sentence{s}, parser.ParseOptions{Fill: true})[0].Words {
			was := before.Words[i]
			for _, cell := range [][2]string{{was.Lemma, w.Lemma}, {was.UPOS, w.UPOS}, {was.Deprel, w.Deprel}} {
				if cell[1] == "" || cell[0] != "" && cell[0] != cell[1] || was.Head != conllu.NoHead && was.Head != w.Head {
					t.Fatalf("word %d of\n%vbecame\n%v", i+1, before, s)
				}
			}
		}
	}
}

func TestFillGivesNoTagsOfAnotherPartOfSpeech(t *testing.T) {
	s := &conllu.Sentence{Words: []conllu.Word{
		{Form: "The", UPOS: "NOUN", Head: conllu.NoHead}, {Form: "dogs", UPOS: "NOUN", Head: conllu.NoHead}, {Form: "bark", Head: conllu.NoHead},
	}}
	words := parsed(t, must(parser.English()), []*conllu.Sentence{s}, parser.ParseOptions{Fill: true})[0].Words
	if got := [4]string{words[0].XPOS, words[0].Feats, words[1].XPOS, words[1].Feats}; got != [4]string{"", "", "NNS", "Number=Plur"} {
		t.Errorf("got %q", got)
	}
}

func TestASettledLabelChoosesItsHead(t *testing.T) {
	for label, head := range map[string]int{"obl": 3, "nmod": 5} {
		s := unseen()
		s.Words[7].Deprel = label
		must(must(parser.English()).Analyze(s)).Complete(s, parser.Given(s), nil)
		if w := s.Words[7]; w.Head != head || w.Deprel != label {
			t.Errorf("as %s, the telescope should hang from word %d:\n%v", label, head, s)
		}
	}
}

func TestRulesAreKeptAroundWhatIsSettled(t *testing.T) {
	ud, s := must(scheme.Load(scheme.UD)), words(strings.Fields("She gave the otter a fish .")...)
	s.Words[3].Head, s.Words[3].Deprel = 2, "obj"
	a, settled := must(must(parser.English()).Analyze(s)), parser.Given(s)
	a.Complete(s, settled, nil)
	if len(ud.Breaches(s)) == 0 {
		t.Fatalf("with no rules there should be two objects:\n%v", s)
	}
	a.Complete(s, settled, ud)
	if w := s.Words[3]; len(ud.Breaches(s)) > 0 || s.CheckTree() != nil || w.Head != 2 || w.Deprel != "obj" {
		t.Errorf("got\n%v", s)
	}
}

func TestParseKeepsTheRules(t *testing.T) {
	ud, dev := must(scheme.Load(scheme.UD)), shared(t, "ewt/dev")[:500]
	broken := func(opts parser.ParseOptions) int {
		all := parsed(t, must(parser.English()), dev, opts)
		return len(slices.DeleteFunc(slices.Clone(all), func(s *conllu.Sentence) bool { return ud.Breaches(s) == nil }))
	}
	if without, with := broken(parser.ParseOptions{}), broken(parser.ParseOptions{Rules: ud}); without < 20 || with > 0 {
		t.Errorf("%d trees break a rule, and %d with no rules", with, without)
	}
}

func TestTaggingsAreRankedAndFollowATag(t *testing.T) {
	s := parsed(t, small(), []*conllu.Sentence{unseen()}, parser.ParseOptions{})[0]
	a := must(small().Analyze(s))
	for i, w := range s.Words {
		sum, last := 0., 1.
		all := a.Taggings(i+1, w.UPOS, 6)
		for _, tagging := range all {
			if tagging.Prob > last || tagging.UPOS != w.UPOS {
				t.Errorf("%s: %v", w.Form, all)
			}
			sum, last = sum+tagging.Prob, tagging.Prob
		}
		if sum > 1.001 || a.Feats(i+1, w.UPOS)[0].Name != w.Feats || small().Lemmas(&w)[0].Name != w.Lemma {
			t.Errorf("%v has the taggings %v", w, all)
		}
		if feats := a.Taggings(i+1, "PUNCT", 1)[0].Feats; feats != "" {
			t.Errorf("%s as punctuation has %s", w.Form, feats)
		}
	}
}
