package parser

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"rehang/conllu"
	"rehang/internal/sample"
	"rehang/parser/internal/network"
)

// sampleExamples encodes the sample so that each word's form has a row of its own.
func sampleExamples() (examples []example) {
	gold := sample.Gold()
	c := learnClasses([]Corpus{{Sentences: gold}}, new(classes), false)
	var rows int32
	for _, s := range gold {
		view := func(string) *network.Form { rows++; return &network.Form{Row: rows} }
		examples = append(examples, example{Sentence: c.encode(s, true, view), source: s, weight: 1})
	}
	return examples
}

func TestGraftChangesOnlyTheArcIntoThePhrase(t *testing.T) {
	examples := sampleExamples()
	examples[0].held = true
	headOf := func(s network.Sentence, w network.Word) *network.Form {
		if w.Head == 0 {
			return nil
		}
		return s[w.Head-1].Form
	}
	heads, owners := map[*network.Form]*network.Form{}, map[*network.Form]int{}
	for i, x := range examples {
		for _, w := range x.Sentence {
			heads[w.Form], owners[w.Form] = headOf(x.Sentence, w), i
		}
	}
	phrases, rng, mixed := findPhrases(examples), rand.New(rand.NewPCG(1, 2)), 0
	for range 2000 {
		stock := 1 + rng.IntN(len(examples)-1)
		s, tree, changed, sources := phrases.graft(rng, stock), new(conllu.Sentence), 0, map[int]bool{}
		for _, w := range s {
			tree.Words, sources[owners[w.Form]] = append(tree.Words, conllu.Word{Head: int(w.Head), Deprel: "dep"}), true
			if headOf(s, w) != heads[w.Form] {
				changed++
			}
		}
		if err := tree.CheckTree(); err != nil || changed > 1 || sources[0] {
			t.Fatalf("%v, with %d arcs changed, from the sentences %v", err, changed, slices.Sorted(maps.Keys(sources)))
		}
		mixed += len(sources) - 1
	}
	if mixed < 500 {
		t.Errorf("only %d of 2,000 sentences took a phrase from another", mixed)
	}
}

func TestHintsSayOnlyWhatIsAnnotated(t *testing.T) {
	examples := sampleExamples()
	partial := examples[0].Sentence
	partial[0].Head, partial[0].Deprel = network.None, network.None
	addHints(examples, 1000)
	for i, w := range partial {
		if role, valency := w.Hints[0], w.Hints[1]; (role == network.None) != (i == 0) || valency != network.None {
			t.Errorf("word %d of a sentence whose first is unattached has the hints %v", i+1, w.Hints)
		}
	}
	// Having no dependents is the commonest valency.
	for id, w := range examples[1].Sentence {
		leaf := !slices.ContainsFunc(examples[1].Sentence, func(d network.Word) bool { return int(d.Head) == id+1 })
		if leaf != (w.Hints[1] == 0) {
			t.Errorf("word %d has the valency %d", id+1, w.Hints[1])
		}
	}
}
