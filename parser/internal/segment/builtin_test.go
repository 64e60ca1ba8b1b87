package segment

import (
	"math/rand/v2"
	"testing"
)

// What is built in goes stale, with no error, if features or hashes change and it is not learned again.
func TestEveryBuiltInLanguageUnpacks(t *testing.T) {
	if len(builtIn().languages) < 30 {
		t.Errorf("there are %d languages", len(builtIn().languages))
	}
	for _, l := range builtIn().languages {
		s := l.unpacked()
		if len(s.lexicon) < 500 || len(s.words) == 0 || len(s.sentences) == 0 {
			t.Errorf("%s has %d words", l.code, len(s.lexicon))
		}
	}
}

func TestATreebanksHabitsComeBeforeTheBuiltInOnes(t *testing.T) {
	const text = "Le chat du voisin va au marché."
	lines := []string{"Le chat est dans la maison|.", "Il ne veut pas sortir avec les enfants|.", "Elle a un chien et une vache pour le lait|."}
	for want, more := range map[string]string{
		"Le chat du voisin va au marché|.":            "Il parle du chien|.",
		"Le chat du=de+le voisin va au=à+le marché|.": "Il parle du=de+le chien|.",
	} {
		s := Learn(treebank(3, append(lines, more)...), new(Segmenter), rand.New(rand.NewPCG(1, 2)))
		if got := notation(split(s, text)); got != want {
			t.Errorf("got %s", got)
		}
	}
}
