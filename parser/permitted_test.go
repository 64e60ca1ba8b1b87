package parser_test

import (
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/internal/sample"
	"rehang/internal/testenv"
	"rehang/parser"
)

func TestOnlyWhatALanguagePermitsIsPredicted(t *testing.T) {
	for _, language := range []string{"en", "fi"} {
		sc := must(scheme.Load(scheme.UD)).In(language, testenv.UDData())
		barred := func(opts parser.ParseOptions) (faults []scheme.Fault) {
			var bare []*conllu.Sentence
			for _, s := range sample.Gold() {
				var forms []string
				for _, w := range s.Words {
					forms = append(forms, w.Form)
				}
				bare = append(bare, words(forms...))
			}
			for _, s := range parsed(t, must(parser.English()), bare, opts) {
				if err := s.CheckTree(); err != nil {
					t.Fatal(err)
				}
				faults = append(faults, slices.DeleteFunc(sc.Check(s), func(f scheme.Fault) bool { return f.Level < 4 })...)
			}
			return faults
		}
		if free := barred(parser.ParseOptions{}); len(free) < 50 {
			t.Errorf("%s: with no rules there are only %d faults", language, len(free))
		}
		for _, fill := range []bool{false, true} {
			if faults := barred(parser.ParseOptions{Rules: sc, Fill: fill}); len(faults) > 0 {
				t.Errorf("%s: %v", language, faults)
			}
		}
	}
}

func TestWhatIsNotPermittedGivesWayToWhatIsNearest(t *testing.T) {
	sc := must(scheme.Load(scheme.UD)).In("en", testenv.UDData())
	s := words(strings.Fields("Her dogs were washed .")...)
	s.Words[4].Feats = "Odd=Yes"
	got := parsed(t, must(parser.English()), []*conllu.Sentence{s}, parser.ParseOptions{Rules: sc, Fill: true})[0]
	var cells []string
	for _, w := range got.Words {
		cells = append(cells, w.Deprel+"/"+w.Feats)
	}
	if want := "nmod/ nsubj/Number=Plur aux/ root/Tense=Past punct/Odd=Yes"; strings.Join(cells, " ") != want || got.Words[2].Lemma != "be" {
		t.Errorf("got\n%v", got)
	}
}
