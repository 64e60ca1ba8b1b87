package network

import (
	"math"

	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/f32"

	"rehang/parser/internal/mat"
)

const (
	// featureWeight brings a sum of features to about the size of one embedding.
	featureWeight = 1. / 3
	// outputGain does the same for an LSTM's output beside its normalised input.
	outputGain = 3
	// leak is the slope of the head projections below zero.
	leak = 0.1
)

// weights are what the forward pass asks of a Trainer or a Network.
type weights interface {
	// embed adds weight times a row of the embedding table to dst.
	embed(dst []float32, weight float32, row int32)
	// apply sets dst to a linear map of src.
	apply(index int, dst, src mat.Matrix, scratch *mat.Rounded)
}

// A batch holds the activations of sentences that are run together.
type batch struct {
	*Shape
	weights weights
	noise   *noise // nil unless training

	words  []Word // by row
	starts []int  // the root's row for each sentence, longest first; then len(words)

	vectors    mat.Matrix // standardised, and after dropout
	inputs     []input    // of each layer, then the last one's output
	layers     []layer
	projection mat.Matrix // its arc part is rectified
	slopes     mat.Matrix // by which it was rectified
	query      mat.Matrix // the bilinear map of the dependents' projection
	squashed   mat.Matrix // tanh of the projection's label part
}

// An input is a normalised matrix on its way into a linear map.
type input struct {
	clean, noisy mat.Matrix // before and after dropout
	stretch      []float32  // by row, from normalising
}

// A layer holds the activations of a bidirectional LSTM. In each matrix the
// left half is the forward direction's.
type layer struct {
	gates mat.Matrix
	// The cell's state, and the output of the step before. Only training keeps them.
	cells, before mat.Matrix
}

// load lays out sentences, the longest first, and sizes the matrices for them.
func (b *batch) load(sentences []Sentence) {
	b.words, b.starts = b.words[:0], b.starts[:0]
	for _, s := range sentences {
		b.starts = append(b.starts, len(b.words))
		b.words = append(b.words, rootWord)
		b.words = append(b.words, s...)
	}
	rows := len(b.words)
	b.starts = append(b.starts, rows)

	if b.inputs == nil {
		b.inputs, b.layers = make([]input, b.Layers+1), make([]layer, b.Layers)
	}
	for l := range b.inputs {
		in := &b.inputs[l]
		if b.noise == nil && l > 2 {
			*in = b.inputs[l-2] // only training looks back further than a layer
			continue
		}
		in.clean.Resize(rows, b.width(l))
		in.stretch = append(in.stretch[:0], make([]float32, rows)...)
		if b.noise != nil {
			in.noisy.Resize(rows, b.width(l))
		} else {
			in.noisy = in.clean
		}
	}
	for l := range b.layers {
		layer := &b.layers[l]
		if b.noise == nil && l > 0 {
			*layer = b.layers[0]
			continue
		}
		layer.gates.Resize(rows, 2*mat.Gates*b.Hidden)
		if b.noise != nil {
			layer.cells.Resize(rows, 2*b.Hidden)
			layer.before.Resize(rows, 2*b.Hidden)
		}
	}
	if b.hasVectors() {
		b.vectors.Resize(rows, len(b.Scale))
	}
	b.projection.Resize(rows, b.projectionWidth())
	b.slopes.Resize(rows, 2*b.Arc)
	b.query.Resize(rows, b.Arc+distances)
	b.squashed.Resize(rows, 2*b.Label)
}

// A shard is the run of a batch's sentences that one goroutine works on, with
// that goroutine's scratch memory.
type shard struct {
	*batch
	starts     []int // a slice of the batch's
	first, end int   // rows

	state, cell, recurrent mat.Matrix // a row for each sentence
	scores                 mat.Matrix
	panels                 mat.Panels
	bytes                  mat.Rounded
}

// take gives the shard the sentences from first up to end.
func (s *shard) take(b *batch, first, end int) {
	s.batch, s.starts = b, b.starts[first:end+1]
	s.first, s.end = b.starts[first], b.starts[end]
	s.state.Resize(end-first, b.Hidden)
	s.cell.Resize(end-first, b.Hidden)
	s.recurrent.Resize(end-first, mat.Gates*b.Hidden)
}

// own returns the shard's rows of one of the batch's matrices.
func (s *shard) own(m mat.Matrix) mat.Matrix { return m.Slice(s.first, s.end-s.first) }

// length returns the number of rows of the shard's i-th sentence.
func (s *shard) length(i int) int { return s.starts[i+1] - s.starts[i] }

// sentence returns the rows of the shard's i-th sentence.
func (s *shard) sentence(m mat.Matrix, i int) mat.Matrix { return m.Slice(s.starts[i], s.length(i)) }

// running returns the number of sentences that have more rows than step.
func (s *shard) running(step int) int {
	n := len(s.starts) - 1
	for s.length(n-1) <= step {
		n--
	}
	return n
}

// rowAt returns the row of sentence i that an LSTM reads at the given step.
func (s *shard) rowAt(i, direction, step int) int {
	if direction == 0 {
		return s.starts[i] + step
	}
	return s.starts[i+1] - 1 - step
}

// half returns one direction's columns of m.
func half(m mat.Matrix, direction int) mat.Matrix {
	return m.Columns(direction*m.Cols/2, m.Cols/2)
}

// linear applies a map to the shard's rows.
func (s *shard) linear(index int, dst, src mat.Matrix) {
	s.weights.apply(index, s.own(dst), s.own(src), &s.bytes)
}

// forward computes all the batch's matrices for the shard's rows.
func (s *shard) forward() {
	if s.hasVectors() {
		s.mapVectors()
	} else {
		s.own(s.inputs[0].clean).Clear()
	}
	for row := s.first; row < s.end; row++ {
		s.embed(row)
	}
	for l := range s.layers {
		s.linear(inputMap(l), s.layers[l].gates, s.inputs[l].noisy)
		s.recur(l, 0)
		s.recur(l, 1)
		for row := s.first; row < s.end; row++ {
			if l > 0 { // scaling the sum changes nothing once it is normalised
				f32.AddScaled(s.inputs[l+1].clean.Row(row), 1./outputGain, s.inputs[l].clean.Row(row))
			}
			s.normalize(l+1, row)
		}
	}
	s.linear(s.projectionMap(), s.projection, s.inputs[s.Layers].noisy)
	for row := s.first; row < s.end; row++ {
		s.activate(row)
	}
	s.linear(s.bilinearMap(), s.query, half(s.arcPart(s.projection), 0))
}

// mapVectors begins the first layer's input with what the encoder says.
func (s *shard) mapVectors() {
	for row := s.first; row < s.end; row++ {
		x, vector := s.vectors.Row(row), s.words[row].Vector
		if vector == nil {
			clear(x)
			continue
		}
		f16.ToFloat32Slice(x, vector)
		clear(x[len(vector):])
		f32.FMA(x, x, s.Scale, s.Shift)
		if s.noise != nil {
			f32.Mul(x, x, s.noise.vectorMask(row, len(x)))
		}
	}
	s.linear(s.vectorMap(), s.inputs[0].clean, s.vectors)
}

// embed adds a word's embeddings to the first layer's input, and finishes it.
func (s *shard) embed(row int) {
	x, form := s.inputs[0].clean.Row(row), s.words[row].Form
	s.weights.embed(x[:s.Embed], 1, form.Row)
	for _, feature := range form.Features {
		if feature != None {
			s.weights.embed(x[s.Embed:], featureWeight, feature)
		}
	}
	s.normalize(0, row)
}

// normalize finishes a row of a layer's input.
func (s *shard) normalize(l, row int) {
	in := &s.inputs[l]
	x := in.clean.Row(row)
	in.stretch[row] = mat.Normalize(x)
	if s.noise != nil {
		f32.Mul(in.noisy.Row(row), x, s.noise.mask(l, row, len(x)))
	}
}

// recur runs one direction of a layer over all the shard's sentences in step,
// and leaves its output in the next layer's input.
func (s *shard) recur(l, direction int) {
	layer := &s.layers[l]
	gates, out := half(layer.gates, direction), half(s.inputs[l+1].clean, direction)
	s.state.Clear()
	s.cell.Clear()
	for step := range s.length(0) {
		n := s.running(step)
		s.weights.apply(recurrentMap(l, direction), s.recurrent.Slice(0, n), s.state.Slice(0, n), &s.bytes)
		for i := range n {
			row, state, cell := s.rowAt(i, direction, step), s.state.Row(i), s.cell.Row(i)
			if s.noise != nil {
				copy(half(layer.before, direction).Row(row), state)
			}
			mat.CellForward(gates.Row(row), s.recurrent.Row(i), cell, cell, state)
			copy(out.Row(row), state)
			if s.noise != nil {
				copy(half(layer.cells, direction).Row(row), cell)
			}
		}
	}
}

// activate applies the non-linearities that follow the projection.
func (s *shard) activate(row int) {
	arc, slopes := s.arcPart(s.projection).Row(row), s.slopes.Row(row)
	scale := float32(3 / math.Sqrt(float64(s.Arc))) // of the score, which the head's side bears
	mat.Slopes(slopes[:s.Arc], arc[:s.Arc], 1, leak)
	mat.Slopes(slopes[s.Arc:], arc[s.Arc:], scale, leak*scale)
	f32.Mul(arc, arc, slopes)
	f32.Tanh(s.squashed.Row(row), s.labelPart(s.projection).Row(row))
}

// headScores returns the scores of sentence i, by word and then head, both from
// the root. They last until the next call. No word can be its own head.
func (s *shard) headScores(i int) mat.Matrix {
	n, query := s.length(i), s.sentence(s.query, i)
	s.panels.PackTransposed(s.sentence(half(s.arcPart(s.projection), 1), i))
	s.scores.Resize(n, mat.Pad(n))
	mat.Mul(s.scores, mat.Matrix{}, query.Columns(0, s.Arc), &s.panels)
	scores := s.scores.Columns(0, n)
	for word := 1; word < n; word++ {
		row, byDistance := scores.Row(word), query.Row(word)[s.Arc:]
		for head := range row {
			row[head] += byDistance[distance(word, head)]
		}
		row[word] = float32(math.Inf(-1))
	}
	return scores
}

// labelFeatures writes what the labeller sees of the arc between two rows:
// relu(word + head) ‖ tanh(word) × tanh(head).
func (b *batch) labelFeatures(dst []float32, word, head int) {
	n, plain := b.Label, b.labelPart(b.projection)
	f32.Add(dst[:n], plain.Row(word)[:n], plain.Row(head)[n:])
	f32.ReLUInPlace(dst[:n])
	f32.Mul(dst[n:], b.squashed.Row(word)[:n], b.squashed.Row(head)[n:])
}
