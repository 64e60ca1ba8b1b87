package network

import (
	"math"

	"github.com/tphakala/simd/f32"

	"rehang/parser/internal/mat"
)

// tagWeight is the weight of each tag and hint in the loss, beside 1 for head and label.
const tagWeight = 0.35

// gradients holds what the backward pass adds to a batch. The gradient of a
// layer's gates takes the place of the gates.
type gradients struct {
	features, dFeatures mat.Matrix // of the arc to each word's right head
	dLabels             mat.Matrix
	dQuery, dProjection mat.Matrix
	dInputs             []mat.Matrix
}

func (g *gradients) resize(b *batch) {
	rows := len(b.words)
	g.features.Resize(rows, 2*b.Label)
	g.dFeatures.Resize(rows, 2*b.Label)
	g.dLabels.Resize(rows, mat.Pad(b.Deprels))
	g.dQuery.Resize(rows, b.query.Cols)
	g.dProjection.Resize(rows, b.projection.Cols)
	for l := range g.dInputs {
		g.dInputs[l].Resize(rows, b.width(l))
	}
}

// A learner is a shard that also runs backwards.
type learner struct {
	shard
	*gradients
	maps        []*linear
	featsWeight float32
	loss        float64 // summed over words
	temp        []float32
}

// back sets the shard's rows of dSrc to the gradient of a map's input.
func (s *learner) back(index int, dSrc, dDst mat.Matrix) {
	mat.Mul(s.own(dSrc), mat.Matrix{}, s.own(dDst), &s.maps[index].backward)
}

// backward follows forward, and leaves the gradient of every linear map's
// output and of the embeddings. scale is the weight of one word in the loss.
func (s *learner) backward(scale float32) {
	s.loss = 0
	s.own(s.dProjection).Clear()
	s.tagLoss(scale)
	s.labelLoss(scale)
	s.headLoss(scale)

	s.back(s.projectionMap(), s.dInputs[s.Layers], s.dProjection)
	for l := s.Layers; l >= 0; l-- {
		in, dIn := &s.inputs[l], s.dInputs[l]
		if l < s.Layers {
			s.unrecur(l, 0)
			s.unrecur(l, 1)
			s.back(inputMap(l), dIn, s.layers[l].gates)
		}
		for row := s.first; row < s.end; row++ {
			d := dIn.Row(row)
			f32.Mul(d, d, s.noise.mask(l, row, len(d)))
			if 0 < l && l < s.Layers {
				f32.AddScaled(d, 1./outputGain, s.dInputs[l+1].Row(row))
			}
			mat.NormalizeBackward(d, in.clean.Row(row), in.stretch[row])
		}
	}
}

// crossEntropy replaces scores by the gradient of the loss on the right answer.
func (s *learner) crossEntropy(scores []float32, answer int16, weight, scale float32) {
	if answer == None {
		clear(scores)
		return
	}
	mat.Softmax(scores, 1)
	s.loss -= float64(weight) * math.Log(float64(scores[answer]))
	scores[answer]--
	f32.Scale(scores, scores, weight*scale)
}

func (s *learner) tagLoss(scale float32) {
	learn := func(row int, part func(mat.Matrix, int) mat.Matrix, answers []int16) {
		for set, answer := range answers {
			if d := part(s.dProjection, set).Row(row); len(d) > 0 {
				copy(d, part(s.projection, set).Row(row))
				s.crossEntropy(d, answer, tagWeight, scale)
			}
		}
	}
	for row := s.first; row < s.end; row++ {
		learn(row, s.tagPart, s.words[row].Tags[:])
		learn(row, s.hintPart, s.words[row].Hints[:])
		if s.words[row].Feats != nil {
			s.featsLoss(row, scale)
		}
	}
}

// featsLoss is the cross-entropy of each feature, among its values and none.
func (s *learner) featsLoss(row int, scale float32) {
	const limit = 20 // keeps the sums finite, and denormal numbers out
	scores, d := s.featsPart(s.projection).Row(row), s.featsPart(s.dProjection).Row(row)
	f32.Clamp(d, scores, -limit, limit)
	f32.ExpInPlace(d)
	first, odds := 0, 1.
	for _, end := range s.Feats {
		total := float32(1)
		for _, v := range d[first:end] {
			total += v
		}
		for i, share := first, s.featsWeight*scale/total; i < end; i++ {
			d[i] *= share
		}
		first, odds = end, odds*float64(total)
	}
	loss := math.Log(odds)
	for _, value := range s.words[row].Feats {
		d[value] -= s.featsWeight * scale
		loss -= float64(scores[value])
	}
	s.loss += float64(s.featsWeight) * loss
}

// eachLabelled calls visit with the rows of every arc whose label is known.
func (s *learner) eachLabelled(visit func(word, head int)) {
	for i, start := range s.starts[:len(s.starts)-1] {
		for row := start; row < s.starts[i+1]; row++ {
			if w := s.words[row]; w.Deprel != None {
				visit(row, start+int(w.Head))
			}
		}
	}
}

func (s *learner) labelLoss(scale float32) {
	n := s.Label
	s.own(s.features).Clear()
	s.eachLabelled(func(word, head int) { s.labelFeatures(s.features.Row(word), word, head) })
	s.linear(s.labelMap(), s.dLabels, s.features)
	for row := s.first; row < s.end; row++ {
		d := s.dLabels.Row(row)
		s.crossEntropy(d[:s.Deprels], s.words[row].Deprel, 1, scale)
		clear(d[s.Deprels:])
	}
	s.back(s.labelMap(), s.dFeatures, s.dLabels)

	plain, dPlain := s.labelPart(s.projection), s.labelPart(s.dProjection)
	s.temp = append(s.temp[:0], make([]float32, 2*n)...)
	t, slopes := s.temp[:n], s.temp[n:]
	s.eachLabelled(func(word, head int) {
		d := s.dFeatures.Row(word)
		f32.Add(t, plain.Row(word)[:n], plain.Row(head)[n:])
		mat.Slopes(slopes, t, 1, 0)
		dSum, dProduct := d[:n], d[n:]
		side := func(dSide, squashed, other []float32) {
			f32.MulAdd(dSide, dSum, slopes)
			f32.Mul(t, squashed, squashed)
			f32.SubFromScalar(t, t, 1)
			f32.Mul(t, t, other)
			f32.MulAdd(dSide, dProduct, t)
		}
		below, above := s.squashed.Row(word)[:n], s.squashed.Row(head)[n:]
		side(dPlain.Row(word)[:n], below, above)
		side(dPlain.Row(head)[n:], above, below)
	})
}

func (s *learner) headLoss(scale float32) {
	arc, dArc := s.arcPart(s.projection), s.arcPart(s.dProjection)
	for i, start := range s.starts[:len(s.starts)-1] {
		dScores, dQuery := s.headScores(i), s.sentence(s.dQuery, i)
		for word := range dScores.Rows {
			d, byDistance := dScores.Row(word), dQuery.Row(word)[s.Arc:]
			s.crossEntropy(d, s.words[start+word].Head, 1, scale)
			clear(byDistance)
			for head, v := range d {
				byDistance[distance(word, head)] += v
			}
		}
		s.panels.Pack(s.sentence(half(arc, 1), i))
		mat.Mul(dQuery.Columns(0, s.Arc), mat.Matrix{}, dScores, &s.panels)
		mat.MulTransposed(s.sentence(half(dArc, 1), i), dScores, s.sentence(s.query, i).Columns(0, s.Arc), &s.panels)
	}
	s.back(s.bilinearMap(), half(dArc, 0), s.dQuery)
	for row := s.first; row < s.end; row++ {
		f32.Mul(dArc.Row(row), dArc.Row(row), s.slopes.Row(row))
	}
}

// unrecur runs recur backwards. state, cell and recurrent now hold gradients.
func (s *learner) unrecur(l, direction int) {
	layer := &s.layers[l]
	gates, cells, dOut := half(layer.gates, direction), half(layer.cells, direction), half(s.dInputs[l+1], direction)
	s.state.Clear()
	s.cell.Clear()
	for step := s.length(0) - 1; step >= 0; step-- {
		n := s.running(step)
		for i := range n {
			row, dState, before := s.rowAt(i, direction, step), s.state.Row(i), s.noise.zeros
			if step > 0 {
				before = cells.Row(s.rowAt(i, direction, step-1))
			}
			f32.Add(dState, dState, dOut.Row(row))
			mat.CellBackward(gates.Row(row), before, cells.Row(row), dState, s.cell.Row(i))
			copy(s.recurrent.Row(i), gates.Row(row))
		}
		if step > 0 {
			mat.Mul(s.state.Slice(0, n), mat.Matrix{}, s.recurrent.Slice(0, n), &s.maps[recurrentMap(l, direction)].backward)
		}
	}
}

// flow returns the input of a linear map and the gradient of its output.
func (g *gradients) flow(b *batch, index int) (in, dOut mat.Matrix) {
	switch l := index / 3; index {
	case b.projectionMap():
		return b.inputs[b.Layers].noisy, g.dProjection
	case b.bilinearMap():
		return half(b.arcPart(b.projection), 0), g.dQuery
	case b.labelMap():
		return g.features, g.dLabels
	case b.vectorMap():
		return b.vectors, g.dInputs[0]
	case inputMap(l):
		return b.inputs[l].noisy, b.layers[l].gates
	default:
		direction := index - recurrentMap(l, 0)
		return half(b.layers[l].before, direction), half(b.layers[l].gates, direction)
	}
}
