package parser

import (
	"math/rand/v2"

	"rehang/conllu"
	"rehang/parser/internal/hash"
	"rehang/parser/internal/network"
)

// An example is a sentence as the network learns from it.
type example struct {
	network.Sentence
	source *conllu.Sentence
	corpus int
	weight float64 // the number of times that it is seen in a pass
	owed   float64 // the fraction of a time that is carried to the next pass
	held   bool    // back, for calibration
}

// balance scales the weights, and returns the number of words in a pass. A heavy
// corpus takes a larger share of the pass, and only a light one shortens it.
func (t *training) balance() float64 {
	heaviest := 0.
	for _, x := range t.examples {
		heaviest = max(heaviest, x.weight)
	}
	var words, weighted float64
	for _, x := range t.examples {
		words += float64(len(x.Sentence)) * min(x.weight/min(heaviest, 1), 1)
		weighted += float64(len(x.Sentence)) * (x.weight / heaviest)
	}
	for i := range t.examples {
		x := &t.examples[i]
		x.weight, x.owed = x.weight/heaviest*words/weighted, t.rng.Float64()
	}
	return words
}

// holdBack picks the sentences to calibrate on. Of the words that the network
// meets for the first and only time, they have a twenty-fifth, or 3,000 if less.
func (t *training) holdBack() []*conllu.Sentence {
	if t.Starter {
		return t.holdBackLanguages()
	}
	copies := map[hash.Key]int{}
	for _, x := range t.examples {
		copies[fingerprint(x.source)]++
	}
	var fresh []*example
	words := 0
	for i := range t.examples {
		if x := &t.examples[i]; copies[fingerprint(x.source)] == 1 && (t.Start == nil || !t.Start.Saw(x.source)) {
			fresh, words = append(fresh, x), words+len(x.Sentence)
		}
	}
	shuffle(t.rng, fresh)
	var held []*conllu.Sentence
	room := min(words/25, 3000)
	for _, x := range fresh {
		if len(x.Sentence) <= room {
			x.held, held, room = true, append(held, x.source), room-len(x.Sentence)
		}
	}
	return held
}

// holdBackLanguages is holdBack for a starter, which is for languages that it has
// not seen: it picks the last tenth of the corpora, whole.
func (t *training) holdBackLanguages() (held []*conllu.Sentence) {
	corpora := t.examples[len(t.examples)-1].corpus + 1
	for i := range t.examples {
		if x := &t.examples[i]; x.corpus >= corpora-corpora/10 {
			x.held, held = true, append(held, x.source)
		}
	}
	shuffle(t.rng, held)
	return held
}

// batches returns one pass, as batches of sentences of similar length, and the
// number of its words.
func (t *training) batches(plan schedule, phrases *phrasebook, withHeld bool) (batches [][]network.Sentence, words int) {
	var sentences []network.Sentence
	for i := range t.examples {
		x := &t.examples[i]
		if x.held && !withHeld {
			continue
		}
		for x.owed += x.weight; x.owed >= 1; x.owed-- {
			s := x.Sentence
			if t.rng.Float32() < plan.grafted {
				s = phrases.graft(t.rng, i)
			}
			sentences, words = append(sentences, s), words+len(s)
		}
	}
	shuffle(t.rng, sentences)
	batches = network.Batches(sentences, func(s network.Sentence) int { return len(s) }, int(plan.batch))
	shuffle(t.rng, batches)
	return batches, words
}

func shuffle[T any](rng *rand.Rand, s []T) {
	rng.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}
