package suspects

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// A cloze model sees a whole annotated tree but for one word's label, or one
// word's head, and predicts that. It is log-linear, with hashed features.
type cloze struct {
	// options lists the readings that the model chooses among, the annotated first.
	options func(out []reading, t *tree, word int) []reading
	corpus  *corpus

	// A feature's weights for the labels lie side by side from its hash on.
	weights   []weight
	precedent weight // of the same two words having that reading elsewhere

	readings []reading
	scores   []float64
	features []key
	spans    [][2]int  // of features, for each reading
	seen     []float32 // the value of the precedent feature, for each reading
}

// A weight is learned by AdaGrad.
type weight struct{ value, squares float32 }

func (w *weight) step(gradient float32) {
	w.squares += gradient * gradient
	w.value -= learningRate * gradient / float32(math.Sqrt(float64(w.squares+1)))
}

// More passes or a higher rate fit the annotation better, errors and all.
const (
	learningRate = 0.1
	passes       = 3
	weightBits   = 21
)

// headWindow bounds the heads that are weighed, so that time is linear in length.
const headWindow = 30

func newCloze(c *corpus, options func([]reading, *tree, int) []reading) *cloze {
	return &cloze{options: options, corpus: c, weights: make([]weight, 1<<weightBits+len(c.labels))}
}

// labelOptions keeps the head, and tries the labels that the word's tag ever has.
func (c *corpus) labelOptions(out []reading, t *tree, word int) []reading {
	n := &t.nodes[word]
	out = append(out, n.reading)
	for _, label := range c.labelsOfTag[n.upos] {
		if label != n.label && n.head != 0 {
			out = append(out, reading{n.head, label})
		}
	}
	return out
}

// headOptions keeps the label, and tries the heads that leave a tree.
func headOptions(out []reading, t *tree, word int) []reading {
	n := &t.nodes[word]
	out = append(out, n.reading)
	for head := max(word-headWindow, 1); head <= min(word+headWindow, len(t.Words)); head++ {
		if head != n.head && !t.below(head, word) {
			out = append(out, reading{head, n.label})
		}
	}
	return out
}

// score returns the log probability of each reading, among those given. The
// result is valid until the next call.
func (m *cloze) score(t *tree, word int, readings []reading) []float64 {
	m.scores, m.features, m.spans, m.seen = m.scores[:0], m.features[:0], m.spans[:0], m.seen[:0]
	var span [2]int
	var uses []use
	for i, r := range readings {
		if i == 0 || r.head != readings[i-1].head {
			start := len(m.features)
			m.features = t.features(m.features, word, r.head)
			span, uses = [2]int{start, len(m.features)}, m.corpus.wordPairs[t.wordPair(word, r.head)]
		}
		seen := float32(0)
		if n := elsewhere(uses, r, t.nodes[word].reading).count; n > 0 {
			seen = float32(math.Log1p(float64(n)))
		}
		sum := seen * m.precedent.value
		for _, f := range m.features[span[0]:span[1]] {
			sum += m.weight(f, r.label).value
		}
		m.scores, m.spans, m.seen = append(m.scores, float64(sum)), append(m.spans, span), append(m.seen, seen)
	}
	top, total := slices.Max(m.scores), 0.0
	for _, s := range m.scores {
		total += math.Exp(s - top)
	}
	top += math.Log(total)
	for i := range m.scores {
		m.scores[i] -= top
	}
	return m.scores
}

func (m *cloze) weight(feature key, label int) *weight {
	return &m.weights[int(feature>>(64-weightBits))+label]
}

// train learns from the trees, until ctx is done.
func (m *cloze) train(ctx context.Context, trees []*tree, rng *rand.Rand) {
	for range passes {
		for _, i := range rng.Perm(len(trees)) {
			for word := 1; word <= len(trees[i].Words) && ctx.Err() == nil; word++ {
				m.learn(trees[i], word)
			}
		}
	}
}

func (m *cloze) learn(t *tree, word int) {
	const negligible = 0.002 // most readings' gradient; skipping them halves the time
	m.readings = m.options(m.readings[:0], t, word)
	var precedent float32
	for i, score := range m.score(t, word, m.readings) {
		gradient := float32(math.Exp(score))
		if i == 0 {
			gradient--
		}
		if max(gradient, -gradient) < negligible {
			continue
		}
		precedent += gradient * m.seen[i]
		for _, f := range m.features[m.spans[i][0]:m.spans[i][1]] {
			m.weight(f, m.readings[i].label).step(gradient)
		}
	}
	m.precedent.step(precedent)
}

// judge returns the surprise of the annotated reading, in nats, and the likeliest
// of the others. With no other, that is the annotated one.
func (m *cloze) judge(t *tree, word int) (surprise float64, rival reading) {
	m.readings = m.options(m.readings[:0], t, word)
	scores, best := m.score(t, word, m.readings), 0
	if len(scores) > 1 {
		best = 1 + slices.Index(scores[1:], slices.Max(scores[1:]))
	}
	return -scores[0], m.readings[best]
}
