package transformer

import (
	"fmt"
	"math"

	"github.com/tphakala/simd/f32"

	"rehang/parser/internal/mat"
	"rehang/parser/internal/pieces"
)

// A pass holds the activations of some windows, a row for each piece.
type pass struct {
	*Model
	ids    []pieces.ID
	starts []int // of each window; then len(ids)
	// prepare is shown each linear map's input before the map is used.
	prepare func(*linear, mat.Matrix)

	states, embedded, projected mat.Matrix
	attended, inner, scores     mat.Matrix
	rounded                     mat.Rounded
	panels                      mat.Panels
	rows                        mat.Matrix // two, of scratch
}

// run computes the layers in turn, and calls visit with the output of each. Layer
// 0 is the embeddings.
func (p *pass) run(visit func(layer int, states mat.Matrix)) error {
	if err := p.embed(); err != nil {
		return err
	}
	visit(0, p.states.Columns(0, p.Hidden))
	for i, l := range p.layers {
		p.apply(l.attend, &p.projected, p.states)
		p.attend()
		p.addTo(l.merge, p.attended)
		p.normalize(p.states, l.attendNorm)
		p.apply(l.widen, &p.inner, p.states)
		p.activate(p.inner)
		p.addTo(l.narrow, p.inner)
		p.normalize(p.states, l.outNorm)
		visit(i+1, p.states.Columns(0, p.Hidden))
	}
	return nil
}

func (p *pass) embed() error {
	p.embedded.Resize(len(p.ids), padded(p.Embed))
	p.embedded.Clear()
	for w, start := range p.starts[:len(p.starts)-1] {
		for i, id := range p.ids[start:p.starts[w+1]] {
			row := p.embedded.Row(start + i)[:p.Embed]
			if err := p.weights.read(row, p.table, int(id)*p.Embed); err != nil {
				return fmt.Errorf("reading the encoder's weights: %w", err)
			}
			f32.Add(row, row, p.positions.Row(p.firstPosition()+i))
		}
	}
	p.normalize(p.embedded, p.embedNorm)
	if p.projection != nil {
		p.apply(p.projection, &p.states, p.embedded)
	} else {
		p.states, p.embedded = p.embedded, p.states
	}
	return nil
}

// apply sets dst to a linear map of src.
func (p *pass) apply(l *linear, dst *mat.Matrix, src mat.Matrix) {
	p.prepare(l, src)
	dst.Resize(src.Rows, l.out)
	p.multiply(l, *dst, mat.Repeat(l.Bias, src.Rows), src)
}

// addTo is apply for a residual link: it adds to the states.
func (p *pass) addTo(l *linear, src mat.Matrix) {
	p.prepare(l, src)
	for i := range src.Rows {
		f32.Add(p.states.Row(i), p.states.Row(i), l.Bias)
	}
	p.multiply(l, p.states, p.states, src)
}

func (p *pass) multiply(l *linear, dst, add, src mat.Matrix) {
	if l.exact != nil {
		mat.Mul(dst, add, src, l.exact)
		return
	}
	p.rounded.Resize(src.Rows, src.Cols)
	p.rows.Resize(2, src.Cols)
	for i := range src.Rows {
		f32.FMA(p.rows.Row(0), src.Row(i), l.Scale, l.Shift)
		p.rounded.Set(i, mat.Spread(p.rows.Row(0), p.rows.Row(1)))
	}
	mat.MulRounded(dst, add, &p.rounded, l.bytes)
}

func (p *pass) activate(m mat.Matrix) {
	for i := range m.Rows {
		if p.Activation == "relu" {
			f32.ReLUInPlace(m.Row(i))
		} else {
			mat.GELU(m.Row(i))
		}
	}
}

func (p *pass) normalize(m mat.Matrix, n norm) {
	for i := range m.Rows {
		row := m.Row(i)[:len(n.gain)]
		mat.NormalizeWith(row, p.Epsilon)
		f32.FMA(row, row, n.gain, n.bias)
	}
}

// attend lets each piece look at the others of its window.
func (p *pass) attend() {
	width, third := p.headWidth(), p.projected.Cols/3
	sharpness := float32(1 / math.Sqrt(float64(p.Hidden/p.Heads)))
	p.attended.Resize(len(p.ids), third)
	p.attended.Columns(p.Heads*width, third-p.Heads*width).Clear()
	for w, start := range p.starts[:len(p.starts)-1] {
		n := p.starts[w+1] - start
		p.scores.Resize(n, mat.Pad(n))
		projected, shares := p.projected.Slice(start, n), p.scores.Columns(0, n)
		for at := 0; at < p.Heads*width; at += width {
			queries, keys, values := projected.Columns(at, width), projected.Columns(third+at, width), projected.Columns(2*third+at, width)
			p.panels.PackTransposed(keys)
			mat.Mul(p.scores, mat.Matrix{}, queries, &p.panels)
			mat.SoftmaxRows(shares, sharpness)
			p.panels.Pack(values)
			mat.Mul(p.attended.Slice(start, n).Columns(at, width), mat.Matrix{}, shares, &p.panels)
		}
	}
}
