package agreement

import (
	"testing"

	"rehang/conllu"
)

func TestSUDsLabelsAreComparedByWhatMatters(t *testing.T) {
	sentence := func(label, beside string) *conllu.Sentence {
		return &conllu.Sentence{Words: []conllu.Word{{Form: "a", Deprel: "root"}, {Form: "b", Head: 1, Deprel: label}, {Form: "c", Head: 1, Deprel: beside}}}
	}
	for _, c := range []struct {
		a, b, beside string
		same         bool
	}{
		{"comp:obj", "comp:obl", "det", false},
		{"comp", "comp:obj", "det", false},
		{"comp:obj$utter@lvc", "comp:obj", "det", true},
		{"comp:aux/m", "comp:aux@tense", "det", true},
		{"mod@relcl", "mod:periph", "det", true},
		{"subj@pass", "subj", "det", true},
		{"conj:coord", "conj:appos", "subj", false},
		{"conj:coord@emb", "conj:coord", "subj", true},
		{"conj:coord", "conj:appos", "nsubj", true}, // as the UD scorer has it
		{"@SUBJ", "@OBJ", "det", false},
		{"hd/su", "hd/obj1", "det", false},
	} {
		gold, system := sentence(c.a, c.beside), sentence(c.b, c.beside)
		var tally Tally
		tally.Add(gold, system)
		e := Evaluate([]*conllu.Sentence{gold}, []*conllu.Sentence{system}, Options{})
		if e.Tally != tally || (tally.LAS.Correct == 3) != c.same || tally.LASFull.Correct != 2 {
			t.Errorf("%v: LAS has %d and %d of 3", c, tally.LAS.Correct, e.LAS.Correct)
		}
	}
	gold := []*conllu.Sentence{sentence("comp:obj", "subj")}
	if e := Evaluate(gold, []*conllu.Sentence{sentence("comp:obl", "subj@pass")}, Options{}); e.CLAS.Gold != 3 || e.CLAS.Correct != 2 {
		t.Errorf("CLAS is %+v", e.CLAS)
	}
}
