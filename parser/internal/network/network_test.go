package network

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tphakala/simd/f16"

	"rehang/parser/internal/mat"
)

var testShape = Shape{
	Size: Size{Layers: 3, Hidden: 32, Embed: 32, Arc: 32, Label: 32}, Rows: 40, Tags: [TagSets]int{5, 0, 7}, Deprels: 6, Hints: 9,
	Feats: []int{1, 4, 6}, Scale: slices.Repeat([]float32{0.1}, 32), Shift: slices.Repeat([]float32{0.02}, 32),
}

// randomBatch leaves some answers unknown.
func randomBatch(rng *rand.Rand, lengths ...int) []Sentence {
	class := func(n int) int16 { return int16(rng.IntN(n+1) - 1) }
	var batch []Sentence
	for _, n := range lengths {
		s := make(Sentence, n)
		for i := range s {
			form := &Form{Row: ReservedRows + rng.Int32N(10), Count: 3}
			for k := range form.Features {
				form.Features[k] = 12 + rng.Int32N(28)
			}
			vector := make([]f16.Float16, 20)
			for k := range vector {
				vector[k] = f16.FromFloat32(float32(rng.NormFloat64()))
			}
			feats := [][]int16{nil, {}, {0, 3}, {2, 5}}[rng.IntN(4)]
			s[i] = Word{form, vector, [TagSets]int16{class(5), None, class(7)}, feats, [HintSets]int16{class(9), class(9)}, class(n + 1), class(6)}
			if w := &s[i]; w.Head == None || int(w.Head) == i+1 {
				w.Head, w.Deprel = None, None
			}
		}
		batch = append(batch, s)
	}
	return batch
}

// trained returns a trainer a few steps in, so that no weight is still zero.
func trained(workers int, dropout Dropout) (*Trainer, []Sentence) {
	rng := rand.New(rand.NewPCG(1, 2))
	batch := randomBatch(rng, 19, 7, 7, 2, 1)
	t := NewTrainer(testShape, dropout, 0.5, rng, workers)
	for range 4 {
		t.Step(batch, 3e-3, Boost{1, 1})
	}
	return t, batch
}

var testDropout = Dropout{Outer: 0.2, Inner: 0.1, Form: 0.1, Feature: 0.1, Input: 0.1, Vector: 0.1, VectorUnit: 0.2}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	tr, _ := trained(2, testDropout)
	w := &tr.workers[0]
	// check moves the weights a little either way, along their own gradient plus
	// as much at random, so that an error in any direction shows.
	check := func(name string, index int, weights, gradient [][]float32, refresh func()) {
		var size, count, slope float64
		for _, g := range slices.Concat(gradient...) {
			size, count = size+float64(g*g), count+1
		}
		size = math.Sqrt(size)
		var direction [][]float32
		for _, row := range gradient {
			d := make([]float32, len(row))
			for j, g := range row {
				d[j] = float32(float64(g)/size + tr.rng.NormFloat64()/math.Sqrt(count))
				slope += float64(d[j] * g)
			}
			direction = append(direction, d)
		}
		move := func(by float32) float64 {
			for i, d := range direction {
				for j := range d {
					weights[i][j] += by * d[j]
				}
			}
			refresh()
			return tr.propagate()
		}
		const h = 2e-3
		measured := (move(h) - move(-2*h)) / (2 * h)
		move(h)
		if !(math.Abs(measured-slope) < 0.02*slope) {
			t.Errorf("%s %d: the gradient gives a slope of %.5f, finite differences %.5f", name, index, slope, measured)
		}
	}
	tr.propagate()
	for i := range tr.blocks {
		b := &tr.blocks[i]
		m := tr.maps[b.index]
		tr.blockGradient(w, b)
		var weights, gradient [][]float32
		for row := range m.weights.Rows {
			weights = append(weights, m.weights.Columns(b.first, b.mean.Cols).Row(row))
			gradient = append(gradient, slices.Clone(w.gradient.Row(row)))
		}
		check("map", b.index, weights[:m.in], gradient[:m.in], func() { m.pack(0, m.out) })
		check("bias", b.index, weights[m.in:], gradient[m.in:], func() {})
	}
	for part := range 3 {
		tr.embeddingGradient(w, part, 3)
		var weights, gradient [][]float32
		for slot, row := range w.rows {
			weights, gradient = append(weights, tr.table.row(row)), append(gradient, slices.Clone(w.gradient.Row(slot)))
		}
		check("embeddings", part, weights, gradient, func() {})
	}
}

func TestWorkersDoNotChangeTheWeights(t *testing.T) {
	want, _ := trained(1, testDropout)
	for _, workers := range []int{2, 3, 8} {
		got, _ := trained(workers, testDropout)
		if !slices.Equal(got.table.values, want.table.values) || !bytes.Equal(got.Freeze().Data, want.Freeze().Data) {
			t.Errorf("%d workers give other weights than one", workers)
		}
	}
}

func farthest(a, b mat.Matrix) (most float64) {
	for i := range a.Rows {
		for j, v := range a.Row(i) {
			most = max(most, math.Abs(float64(v-b.Row(i)[j])))
		}
	}
	return most
}

func TestEightBitsStayNearFloat32(t *testing.T) {
	tr, sentences := trained(1, Dropout{})
	exact, rounded := &Pass{batch: batch{Shape: &tr.shape, weights: tr}}, tr.Freeze().NewPass()
	exact.Run(sentences)
	rounded.Run(sentences)
	if d := farthest(rounded.batch.projection, exact.batch.projection); !(0 < d && d < 0.15) {
		t.Errorf("the projections differ by %v", d)
	}
}

func TestInheritMovesClasses(t *testing.T) {
	tr, sentences := trained(1, testDropout)
	old, shape := tr.Freeze(), testShape
	shape.Tags, shape.Deprels = [TagSets]int{2, 3, 2}, 20
	h := Inheritance{Tags: [TagSets][]int{{4, None}, nil, {None, 6}}, Feats: []int{None, 5}, Deprels: []int{None, 3}}
	heir := NewTrainer(shape, testDropout, 0.5, tr.rng, 1)
	heir.Inherit(old, h)
	before, after := old.NewPass(), heir.Freeze().NewPass()
	before.Run(sentences)
	after.Run(sentences)
	arcs := []Arc{{1, 0}, {2, 5}}
	for name, pair := range map[string][2]mat.Matrix{
		"first tag": {before.Tags(0, 0).Columns(4, 1), after.Tags(0, 0).Columns(0, 1)},
		"last tag":  {before.Tags(0, 2).Columns(6, 1), after.Tags(0, 2).Columns(1, 1)},
		"value":     {before.Feats(0).Columns(5, 1), after.Feats(0).Columns(1, 1)},
		"label":     {new(Labeller).Labels(before, 0, arcs).Columns(3, 1), new(Labeller).Labels(after, 0, arcs).Columns(1, 1)},
	} {
		if d := farthest(pair[0], pair[1]); !(d < 0.1) {
			t.Errorf("%s: the scores moved by %v", name, d)
		}
	}
}
