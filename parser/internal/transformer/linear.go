package transformer

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"rehang/internal/parallel"
	"rehang/parser/internal/mat"
	"rehang/parser/internal/pieces"
)

// A linear map is held in eight bits or, for comparison, in float32.
//
// A few channels of its input hold huge values, which would leave the others no
// precision. So each channel is centred, and shares its scale with its weights
// (Xiao et al. 2023); then a Hadamard transform spreads it over many (Ashkboos et
// al. 2024). Neither step changes the product.
type linear struct {
	in, out int // padded
	fit
	bytes mat.Bytes
	exact *mat.Panels
	// transposed reads the weights, with a row for each output.
	transposed func() (mat.Matrix, error)
}

// A fit is the float32 part of a linear map.
type fit struct {
	Scale, Shift []float32 // of the input
	Bias         []float32
}

// convert gives the linear maps their weights. It runs the encoder over random
// pieces, which show the same huge channels as text in any language, and fits each
// map to its input as the run reaches it.
func (m *Model) convert(exact bool) error {
	const windows, length = 12, 24
	var err error
	p := pass{Model: m, starts: []int{0}, prepare: func(l *linear, input mat.Matrix) {
		weights, failure := l.transposed()
		if total := float64(f32.Sum(weights.Data)); math.IsNaN(total) || math.IsInf(total, 0) {
			failure = errWeights
		}
		if err = cmp.Or(err, failure); err != nil {
			weights = mat.New(l.out, l.in) // for the run to reach its end
		}
		if exact {
			l.exact = new(mat.Panels)
			l.exact.PackTransposed(weights)
		} else {
			l.quantize(weights, input)
		}
	}}
	rng := rand.New(rand.NewPCG(1, 1))
	for range windows {
		p.ids = append(p.ids, m.tokenizer.Open)
		for range min(length, m.window()) {
			// Most vocabularies have the commonest pieces first.
			p.ids = append(p.ids, pieces.ID(math.Pow(float64(m.tokenizer.Size()), 0.15+0.85*rng.Float64())))
		}
		p.ids = append(p.ids, m.tokenizer.Close)
		p.starts = append(p.starts, len(p.ids))
	}
	failure := p.run(func(int, mat.Matrix) {})
	return cmp.Or(err, failure)
}

// quantize fits the map to a sample of its input. It overwrites weights.
func (l *linear) quantize(weights, sample mat.Matrix) {
	mean, spread := mat.Moments(sample)
	_, pull := mat.Moments(weights)
	// A channel that is quiet in the sample may not be in text.
	f32.AddScalar(spread, spread, f32.Mean(spread)/4+1e-6)
	f32.AddScalar(pull, pull, f32.Mean(pull)/16+1e-6)
	l.Scale, l.Shift = make([]float32, l.in), make([]float32, l.in)
	unscale := make([]float32, l.in)
	for k := range l.in {
		l.Scale[k] = float32(math.Sqrt(float64(pull[k] / spread[k])))
		l.Shift[k], unscale[k] = -mean[k]*l.Scale[k], 1/l.Scale[k]/mat.Group
	}
	size := mat.BytesSize(l.in, mat.Lane)
	l.bytes = mat.Bytes{Rows: l.in, Cols: l.out, Data: make([]byte, l.out/mat.Lane*size)}
	parallel.For(l.out/mat.Lane, parallel.Cores(), func(_, panel int) {
		rows, scratch := weights.Slice(panel*mat.Lane, mat.Lane), make([]float32, l.in)
		for i := range rows.Rows {
			row := rows.Row(i)
			l.Bias[panel*mat.Lane+i] += f32.DotProduct(row, mean)
			f32.Mul(row, row, unscale)
			copy(row, mat.Spread(row, scratch))
		}
		copy(l.bytes.Data[panel*size:], mat.QuantizeTransposed(rows).Data)
	})
}
