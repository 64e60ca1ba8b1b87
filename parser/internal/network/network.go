package network

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"rehang/parser/internal/mat"
)

// A Network is a trained network. It is immutable.
type Network struct {
	Shape Shape
	// Data is all the weights, in a form that is used as it stands: each linear
	// map as mat.Bytes and a float32 bias, then each embedding as a mat vector.
	Data []byte

	maps   []mat.Bytes
	biases [][]float32
	table  []byte
}

// DataSize returns the length of the Data of a network of this shape.
func (s *Shape) DataSize() int {
	size := s.Rows * mat.VectorSize(s.Embed)
	for _, d := range s.maps() {
		size += mat.BytesSize(d.in, d.out) + 4*d.out
	}
	return size
}

// New returns the network that has the given Shape and Data. It keeps data.
func New(shape Shape, data []byte) (*Network, error) {
	const most = 1 << 12 // of anything but embeddings; far more than could be trained
	ok := 0 < shape.Layers && shape.Layers <= most && 0 < shape.Deprels && shape.Deprels <= most &&
		ReservedRows <= shape.Rows && shape.Rows <= len(data)
	for _, width := range []int{shape.Hidden, shape.Embed, shape.Arc, shape.Label} {
		ok = ok && 0 < width && width <= most && width%mat.Group == 0
	}
	for _, classes := range shape.Tags {
		ok = ok && 0 <= classes && classes <= most
	}
	ok = ok && shape.values() <= most && len(shape.Scale) == len(shape.Shift) && len(shape.Scale)%mat.Group == 0
	if !ok || len(data) != shape.DataSize() {
		return nil, errors.New("the weights do not fit the shape of the network")
	}
	return newNetwork(shape, data), nil
}

func newNetwork(shape Shape, data []byte) *Network {
	n := &Network{Shape: shape, Data: data}
	for _, d := range shape.maps() {
		size, bias := mat.BytesSize(d.in, d.out), make([]float32, d.out)
		for j := range bias {
			bias[j] = math.Float32frombits(binary.LittleEndian.Uint32(data[size+4*j:]))
		}
		n.maps, n.biases = append(n.maps, mat.Bytes{Rows: d.in, Cols: d.out, Data: data[:size]}), append(n.biases, bias)
		data = data[size+4*d.out:]
	}
	n.table = data
	return n
}

func appendFloats(data []byte, values []float32) []byte {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
	}
	return data
}

// expand returns a linear map's weights as a Trainer holds them.
func (n *Network) expand(index int) mat.Matrix {
	q := n.maps[index]
	m := mat.New(q.Rows+1, q.Cols)
	q.Expand(m)
	copy(m.Row(q.Rows), n.biases[index])
	return m
}

func (n *Network) embed(dst []float32, weight float32, row int32) {
	mat.AddVector(dst, weight, n.table[int(row)*mat.VectorSize(len(dst)):])
}

func (n *Network) apply(index int, dst, src mat.Matrix, scratch *mat.Rounded) {
	mat.MulBytes(dst, mat.Repeat(n.biases[index], dst.Rows), src, n.maps[index], scratch)
}

// A Pass runs a Network over one batch after another, reusing its memory. A
// sentence's scores do not depend on the rest of its batch. Sentences are named
// by their place in the batch, and words by their ID.
type Pass struct {
	batch batch
	shard shard
}

// NewPass returns a Pass that has yet to be run.
func (n *Network) NewPass() *Pass { return &Pass{batch: batch{Shape: &n.Shape, weights: n}} }

// Run reads a batch of sentences, the longest first.
func (p *Pass) Run(sentences []Sentence) {
	p.batch.load(sentences)
	p.shard.take(&p.batch, 0, len(sentences))
	p.shard.forward()
}

// Heads returns a sentence's scores by word and then head. Row 0 means nothing.
// The caller may change them; they last until the next call.
func (p *Pass) Heads(sentence int) mat.Matrix { return p.shard.headScores(sentence) }

// Tags returns a sentence's scores by word and then class, in one tag set.
func (p *Pass) Tags(sentence, set int) mat.Matrix {
	return p.shard.sentence(p.batch.tagPart(p.batch.projection, set), sentence)
}

// Feats returns a sentence's scores by word and then value of a feature.
func (p *Pass) Feats(sentence int) mat.Matrix {
	return p.shard.sentence(p.batch.featsPart(p.batch.projection), sentence)
}

// An Arc joins a word to a head.
type Arc struct{ Word, Head int }

// A Labeller is the scratch memory for scoring labels. With one each, several
// goroutines may score the arcs of one Pass.
type Labeller struct {
	features, scores mat.Matrix
	bytes            mat.Rounded
}

// Labels returns the scores by arc and then label. They last until the next call.
func (l *Labeller) Labels(p *Pass, sentence int, arcs []Arc) mat.Matrix {
	b, start := &p.batch, p.batch.starts[sentence]
	l.features.Resize(len(arcs), 2*b.Label)
	l.scores.Resize(len(arcs), mat.Pad(b.Deprels))
	for i, arc := range arcs {
		b.labelFeatures(l.features.Row(i), start+arc.Word, start+arc.Head)
	}
	b.weights.apply(b.labelMap(), l.scores, l.features, &l.bytes)
	return l.scores.Columns(0, b.Deprels)
}

// Batches sorts items, the longest first, and cuts them into runs of about the
// given number of words. Items of one length keep their order.
func Batches[T any](items []T, length func(T) int, words int) [][]T {
	slices.SortStableFunc(items, func(a, b T) int { return length(b) - length(a) })
	var batches [][]T
	first, sum := 0, 0
	for i, item := range items {
		sum += length(item)
		if sum >= words || i == len(items)-1 {
			batches, first, sum = append(batches, items[first:i+1]), i+1, 0
		}
	}
	return batches
}
