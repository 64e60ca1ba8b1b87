package network

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tphakala/simd/f32"

	"rehang/internal/parallel"
	"rehang/parser/internal/mat"
)

// AdamW's constants.
const (
	beta1, beta2 = 0.9, 0.98
	epsilon      = 1e-8
	weightDecay  = 0.1
)

// blockWidth is the number of a map's columns that are updated as one task.
const blockWidth = 128

// A Trainer is a network that can learn.
//
// A step has two phases. First each worker runs some of the batch's sentences
// forward and back; then the workers share out the weights, and find the
// gradient of each over the whole batch. No sum is ever split between workers,
// so their number has no effect on the result.
type Trainer struct {
	shape  Shape
	maps   []*linear
	blocks []block
	table  table
	kept   []byte // the embeddings, if they are not learned
	steps  int

	rng       *rand.Rand
	batch     batch
	gradients gradients
	workers   []worker
}

// A linear map's weights have a row for each input and a last one for the bias.
type linear struct {
	dims
	weights           mat.Matrix
	forward, backward mat.Panels // the weights and their transpose, ready to multiply by
}

// A block is a run of a map's columns, with the optimiser's state for them.
type block struct {
	index, first int
	mean, square mat.Matrix
	norm         float32 // running mean of the gradient's length
}

type worker struct {
	learner
	gradient mat.Matrix // of the block or the embeddings in hand
	slots    map[int32]int
	rows     []int32
}

// NewTrainer returns a network with random weights. featsWeight is the weight of
// each morphological feature in the loss.
func NewTrainer(shape Shape, dropout Dropout, featsWeight float32, rng *rand.Rand, workers int) *Trainer {
	t := &Trainer{shape: shape, rng: rng, table: newTable(shape, rng), workers: make([]worker, workers)}
	for index, d := range shape.maps() {
		m := &linear{dims: d, weights: mat.New(d.in+1, d.out)}
		m.forward.Resize(d.in, d.out)
		m.backward.Resize(d.out, d.in)
		bound := 1 / math.Sqrt(float64(d.in))
		switch {
		case index == shape.bilinearMap():
			bound = 0
		case index < shape.projectionMap():
			bound = 1 / math.Sqrt(float64(shape.Hidden))
		}
		for i := range m.weights.Data {
			m.weights.Data[i] = float32(bound * (2*rng.Float64() - 1))
		}
		if index == shape.projectionMap() {
			const absent = -3 // most words lack most features
			bias := shape.featsPart(m.weights).Row(d.in)
			f32.AddScalar(bias, bias, absent)
		}
		m.pack(0, d.out)
		t.maps = append(t.maps, m)
		for first := 0; first < d.out; first += blockWidth {
			cols := min(blockWidth, d.out-first)
			t.blocks = append(t.blocks, block{index, first, mat.New(d.in+1, cols), mat.New(d.in+1, cols), 0})
		}
	}
	t.batch = batch{Shape: &t.shape, weights: t, noise: newNoise(dropout, &shape)}
	t.gradients.dInputs = make([]mat.Matrix, shape.Layers+1)
	for i := range t.workers {
		t.workers[i] = worker{learner: learner{gradients: &t.gradients, maps: t.maps, featsWeight: featsWeight}, slots: map[int32]int{}}
	}
	return t
}

// pack brings n columns of the weights into the panels.
func (m *linear) pack(first, n int) {
	columns := m.weights.Slice(0, m.in).Columns(first, n)
	m.forward.SetColumns(first, columns)
	m.backward.SetRowsTransposed(first, columns)
}

func (t *Trainer) embed(dst []float32, weight float32, row int32) {
	f32.AddScaled(dst, weight*float32(t.table.scale), t.table.row(row))
}

func (t *Trainer) apply(index int, dst, src mat.Matrix, _ *mat.Rounded) {
	m := t.maps[index]
	mat.Mul(dst, mat.Repeat(m.weights.Row(m.in), dst.Rows), src, &m.forward)
}

// A Boost multiplies the learning rate for the weights that are a language's own.
type Boost struct{ Embeddings, Tags float64 }

// Step learns from a batch of sentences, the longest first, at the given rate.
// It returns their loss beforehand, as a mean over words.
func (t *Trainer) Step(sentences []Sentence, rate float64, boost Boost) float64 {
	t.batch.load(sentences)
	t.batch.noise.draw(t.rng, t.batch.words)
	loss := t.propagate()

	t.steps++
	unbias := math.Sqrt(1 - math.Pow(beta2, float64(t.steps)))
	adam := &mat.AdamStep{
		Beta1: beta1, Beta2: beta2, Epsilon: epsilon,
		Rate: float32(rate * unbias / (1 - math.Pow(beta1, float64(t.steps)))),
		Keep: float32(1 - rate*weightDecay),
	}
	boosted := *adam
	boosted.Rate *= float32(boost.Tags)
	parts := 0 // of the embeddings
	if t.kept == nil {
		parts, t.table.scale = len(t.workers), t.table.scale*float64(adam.Keep)
	}
	parallel.For(parts+len(t.blocks), len(t.workers), func(id, task int) {
		w := &t.workers[id]
		if task < parts {
			t.embeddingGradient(w, task, parts)
			for slot, row := range w.rows {
				t.table.update(row, w.gradient.Row(slot), t.steps, rate*boost.Embeddings*unbias)
			}
			return
		}
		b := &t.blocks[task-parts]
		t.blockGradient(w, b)
		b.clip(w.gradient)
		m := t.maps[b.index]
		weights := m.weights.Columns(b.first, b.mean.Cols)
		tags := weights.Cols // the first column that scores one
		if b.index == t.shape.projectionMap() {
			tags = min(max(t.shape.tagColumn(0)-b.first, 0), tags)
		}
		b.update(weights, w.gradient, adam, 0, tags)
		b.update(weights, w.gradient, &boosted, tags, weights.Cols)
		m.pack(b.first, weights.Cols)
	})
	return loss
}

// update takes a step in the block's columns from first up to end.
func (b *block) update(weights, gradient mat.Matrix, adam *mat.AdamStep, first, end int) {
	for i := 0; i < weights.Rows && first < end; i++ {
		adam.Apply(weights.Row(i)[first:end], gradient.Row(i)[first:], b.mean.Row(i)[first:], b.square.Row(i)[first:])
	}
}

// propagate runs the loaded batch forward and back, and returns its loss.
func (t *Trainer) propagate() float64 {
	b := &t.batch
	t.gradients.resize(b)
	sentences := len(b.starts) - 1
	shards, words := min(len(t.workers), sentences), len(b.words)-sentences
	parallel.For(shards, shards, func(_, i int) {
		w := &t.workers[i]
		w.take(b, i*sentences/shards, (i+1)*sentences/shards)
		w.forward()
		w.backward(1 / float32(words))
	})
	loss := 0.
	for i := range shards {
		loss += t.workers[i].loss
	}
	return loss / float64(words)
}

// blockGradient leaves the gradient of a block in w.gradient.
func (t *Trainer) blockGradient(w *worker, b *block) {
	in, dOut := t.gradients.flow(&t.batch, b.index)
	dOut = dOut.Columns(b.first, b.mean.Cols)
	w.gradient.Resize(in.Cols+1, dOut.Cols)
	mat.MulTransposed(w.gradient.Slice(0, in.Cols), in, dOut, &w.panels)
	bias := w.gradient.Row(in.Cols)
	clear(bias)
	for i := range dOut.Rows {
		f32.Add(bias, bias, dOut.Row(i))
	}
}

// clip shortens a gradient that is longer than the block's recent ones, so that
// one odd batch cannot undo much.
func (b *block) clip(gradient mat.Matrix) {
	var squares float32
	for i := range gradient.Rows {
		squares += f32.SumOfSquares(gradient.Row(i))
	}
	norm := float32(math.Sqrt(float64(squares)))
	if b.norm == 0 {
		b.norm = norm
	}
	if norm > b.norm {
		for i := range gradient.Rows {
			f32.Scale(gradient.Row(i), gradient.Row(i), b.norm/norm)
		}
	}
	b.norm += (min(norm, 3*b.norm) - b.norm) / 20
}

// embeddingGradient lists in w.rows the rows of the table that the batch used
// and that fall to the given part, and leaves their gradients in w.gradient.
func (t *Trainer) embeddingGradient(w *worker, part, parts int) {
	width := t.shape.Embed
	clear(w.slots)
	w.rows = w.rows[:0]
	w.gradient.Resize(len(t.batch.words)*(1+Features), width)
	add := func(row int32, weight float32, d []float32) {
		if row == None || int(row)%parts != part {
			return
		}
		slot, ok := w.slots[row]
		if !ok {
			slot = len(w.rows)
			w.slots[row], w.rows = slot, append(w.rows, row)
			clear(w.gradient.Row(slot))
		}
		f32.AddScaled(w.gradient.Row(slot), weight, d)
	}
	for i, word := range t.batch.words {
		d := t.gradients.dInputs[0].Row(i)
		add(word.Form.Row, 1, d[:width])
		for _, feature := range word.Form.Features {
			add(feature, featureWeight, d[width:])
		}
	}
}

// Freeze returns the network as it stands, less the hints.
func (t *Trainer) Freeze() *Network {
	shape := t.shape
	shape.Hints = 0
	data := make([]byte, 0, shape.DataSize())
	for index, d := range shape.maps() {
		weights := t.maps[index].weights.Columns(0, d.out)
		data = append(data, mat.Quantize(weights.Slice(0, d.in)).Data...)
		data = appendFloats(data, weights.Row(d.in))
	}
	if t.kept != nil {
		return newNetwork(shape, append(data, t.kept...))
	}
	decayed := make([]float32, t.table.width)
	for row := range slices.Chunk(t.table.values, t.table.width) {
		f32.Scale(decayed, row, float32(t.table.scale))
		data = mat.QuantizeVector(data, decayed)
	}
	return newNetwork(shape, data)
}
