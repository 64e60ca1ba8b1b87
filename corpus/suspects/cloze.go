package suspects

import (
	"math"
	"slices"
)

// A cloze model sees a whole annotated tree but for one cell, and predicts that.
// It is log-linear, with hashed features. A question is put to it by [cloze.begin],
// and then by appending features and options: the annotated one first.
type cloze struct {
	// A feature's weights for the classes lie side by side from its hash on.
	weights   []weight
	precedent weight // of the same words having that option elsewhere

	features []key
	options  []option
	scores   []float64
}

// An option is one answer to a question.
type option struct {
	class     int     // a label, a tag or a feature's value
	from, to  int     // its features
	precedent float32 // see [precedent]
	standsFor float32 // if it was drawn from many, the logarithm of how many
}

// precedent returns the value of the feature for an option that is seen so often elsewhere.
func precedent(count int) float32 {
	return logarithms[min(max(count, 0), len(logarithms)-1)]
}

var logarithms = func() (table [1024]float32) {
	for n := range table {
		table[n] = float32(math.Log(float64(1 + n)))
	}
	return table
}()

// A weight is learned by AdaGrad.
type weight struct{ value, squares float32 }

func (w *weight) step(gradient float32) {
	w.squares += gradient * gradient
	w.value -= learningRate * gradient / float32(math.Sqrt(float64(w.squares+1)))
}

// A higher rate fits the annotation better, errors and all.
const (
	learningRate = 0.1
	weightBits   = 19
)

func newCloze(classes int) *cloze { return &cloze{weights: make([]weight, 1<<weightBits+classes)} }

func (m *cloze) begin() { m.features, m.options = m.features[:0], m.options[:0] }

// solve returns the log probability of each option. The result is valid until the next call.
func (m *cloze) solve() []float64 {
	m.scores = m.scores[:0]
	top := math.Inf(-1)
	for _, o := range m.options {
		sum, weights := o.standsFor+o.precedent*m.precedent.value, m.weights[o.class:]
		for _, f := range m.features[o.from:o.to] {
			sum += weights[f>>(64-weightBits)].value
		}
		if m.scores = append(m.scores, float64(sum)); float64(sum) > top {
			top = float64(sum)
		}
	}
	total := 0.0
	for _, s := range m.scores {
		if s == top {
			total++
		} else if s > top+negligible {
			total += math.Exp(s - top)
		}
	}
	top += math.Log(total)
	for i := range m.scores {
		m.scores[i] -= top
	}
	return m.scores
}

// negligible is the log probability below which lie most options. To skip them halves the time.
const negligible = -6.2

// learn takes the first option for the right one.
func (m *cloze) learn() {
	var precedent float32
	for i, score := range m.solve() {
		if i > 0 && score < negligible {
			continue
		}
		o, gradient := m.options[i], float32(math.Exp(score))
		if i == 0 {
			if gradient--; gradient > -0.002 {
				return
			}
		}
		precedent += gradient * o.precedent
		for _, f := range m.features[o.from:o.to] {
			m.weights[o.class+int(f>>(64-weightBits))].step(gradient)
		}
	}
	m.precedent.step(precedent)
}

// judge returns the surprise of the first option, in nats, and which of the others
// is likeliest. With no other, that is the first.
func (m *cloze) judge() (surprise float64, rival int) {
	scores := m.solve()
	if len(scores) > 1 {
		rival = 1 + slices.Index(scores[1:], slices.Max(scores[1:]))
	}
	return -scores[0], rival
}
