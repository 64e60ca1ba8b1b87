package parser

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"rehang/conllu"
	"rehang/parser/internal/mat"
	"rehang/parser/internal/network"
)

// sharpness holds the factors, the inverses of temperatures, that turn the
// network's overconfident scores into honest probabilities (Guo et al. 2017).
type sharpness struct{ head, label, tag float32 }

// usualSharpness returns about what a network needs that has learned from so many
// words: a power law through English, Uyghur and Latin, from 400 words to 200,000.
func usualSharpness(words float64) sharpness {
	size := min(max(words, 200), largeCorpus) / smallCorpus
	other := float32(0.58 * math.Pow(size, 0.08))
	return sharpness{float32(0.38 * math.Pow(size, 0.18)), other, other}
}

// towards returns s at 0 and other at 1.
func (s sharpness) towards(other sharpness, at float64) sharpness {
	between := func(a, b float32) float32 { return a + (b-a)*float32(at) }
	return sharpness{between(s.head, other.head), between(s.label, other.label), between(s.tag, other.tag)}
}

// heldBackDiscount allows for two things that flatter a fit to held-back sentences:
// the network grows bolder in the passes that follow, and it has seen their neighbours.
const heldBackDiscount = 0.88

// calibrationWords is as much gold as three numbers need.
const calibrationWords = 30_000

// guesses are decisions of one kind whose right answers are known.
type guesses struct {
	scores [][]float32
	right  int // how often the best score was the right answer's
}

// add records a decision if its answer is known, and reports whether it was right.
func (g *guesses) add(scores []float32, answer int16) bool {
	if answer == network.None {
		return false
	}
	g.scores = append(g.scores, slices.Clone(scores))
	if best(scores) != int(answer) {
		return false
	}
	g.right++
	return true
}

// calibrate fits the model's sharpness to gold that it was not trained on,
// multiplying what the gold asks for by discount.
func (m *Model) calibrate(gold []*conllu.Sentence, encoder *Encoder, discount float32) error {
	var heads, labels, tags guesses
	w := m.newWorker(encoder)
	for _, s := range gold {
		if len(heads.scores) > calibrationWords {
			break
		}
		encoded := m.classes.encode(s, false, w.view)
		if err := w.read(s); err != nil {
			return err
		}
		headScores, tagScores := w.pass.Heads(0), w.pass.Tags(0, uposSet)
		for i, word := range encoded {
			tags.add(tagScores.Row(i+1), word.Tags[uposSet])
			// A label's probability is multiplied by its head's, so it is judged
			// only where that is right.
			if heads.add(headScores.Row(i+1), word.Head) {
				arc := network.Arc{Word: i + 1, Head: int(word.Head)}
				labels.add(m.labelScores(&w.labeller, w.pass, 0, arc).Row(0), word.Deprel)
			}
		}
	}
	fit := func(g guesses, prior float32) float32 { return discount * g.fit(prior/discount) }
	m.sharpness = sharpness{fit(heads, m.sharpness.head), fit(labels, m.sharpness.label), fit(tags, m.sharpness.tag)}
	return nil
}

// fit returns the sharpness at which the model expects to be right as often as it
// was. A few guesses move it only a little from prior.
func (g *guesses) fit(prior float32) float32 {
	const priorWeight = 150 // as much as some 300 guesses
	var p []float32
	low, high := float32(0.05), float32(2)
	for range 10 {
		mid := (low + high) / 2
		excess := priorWeight*float64(mid-prior) - float64(g.right)
		for _, scores := range g.scores {
			p = append(p[:0], scores...)
			mat.Softmax(p, mid)
			excess += float64(f32.Max(p))
		}
		if excess > 0 {
			high = mid
		} else {
			low = mid
		}
	}
	return (low + high) / 2
}
