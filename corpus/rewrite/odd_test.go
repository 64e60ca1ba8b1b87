package rewrite

import (
	"math/rand/v2"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/corpus/scheme"
)

// Annotators make trees that no converter would, and relearning tries such trees on purpose.
func TestNoTreeOfSDLabelsMakesTheConversionFail(t *testing.T) {
	rules, err := Load("sd-to-ud")
	if err != nil {
		t.Fatal(err)
	}
	sd, _ := scheme.Load(scheme.SD)
	words := strings.Fields("eating/VBG eaten/VBN is/VBZ be/VB of/IN to/TO owls/NNS that/WDT what/WP not/RB 's/POS big/JJ and/CC ,/, 2/CD can/MD it/PRP")
	rng := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		s := &conllu.Sentence{Words: make([]conllu.Word, 1+rng.IntN(6))}
		order := rng.Perm(len(s.Words))
		for k, i := range order {
			w := &s.Words[i]
			w.Form, w.XPOS, _ = strings.Cut(words[rng.IntN(len(words))], "/")
			if w.Deprel = sd.Labels()[rng.IntN(len(sd.Labels()))].Name; k > 0 {
				w.Head = order[rng.IntN(k)] + 1
			}
		}
		before := s.String()
		if _, err := rules.Apply(s); err != nil {
			t.Fatalf("%v:\n%s", err, before)
		}
	}
}
