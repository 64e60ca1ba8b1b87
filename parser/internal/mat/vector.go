package mat

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"
)

// Gates is the number of values that drive one unit of an LSTM. For n units
// they lie in runs of n: forget, output, candidate. The input gate is one minus
// the forget gate (Greff et al. 2017), which saves a quarter of the arithmetic.
const Gates = 3

// CellForward takes one step of an LSTM whose size is a multiple of Lane. gates
// holds the input's share of the gates and recurrent the last output's; before
// is the last cell state. It writes the new state and output, and leaves the
// activated gates in gates.
func CellForward(gates, recurrent, before, cell, out []float32) {
	n := len(out)
	active.cellForward(gates[:Gates*n], recurrent[:Gates*n], before[:n], cell[:n], out)
}

// CellBackward undoes CellForward. Given the gradients of the step's output
// and cell state, it replaces gates by their gradient and dCell by the gradient
// of before. It may overwrite cell.
func CellBackward(gates, before, cell, dOut, dCell []float32) {
	n := len(dCell)
	active.cellBackward(gates[:Gates*n], before[:n], cell[:n], dOut[:n], dCell)
}

func cellForwardPortable(gates, recurrent, before, cell, out []float32) {
	n := len(out)
	forget, output, candidate := gates[:n], gates[n:2*n], gates[2*n:]
	f32.Add(gates, gates, recurrent)
	f32.SigmoidInPlace(gates[:2*n])
	f32.TanhInPlace(candidate)
	f32.Sub(cell, before, candidate)
	f32.FMA(cell, cell, forget, candidate)
	f32.Tanh(out, cell)
	f32.Mul(out, out, output)
}

func cellBackwardPortable(gates, before, cell, dOut, dCell []float32) {
	n := len(dCell)
	f32.TanhInPlace(cell)
	for j, squashed := range cell {
		forget, output, candidate := gates[j], gates[n+j], gates[2*n+j]
		d := dCell[j] + dOut[j]*output*(1-squashed*squashed)
		gates[j] = d * (before[j] - candidate) * forget * (1 - forget)
		gates[n+j] = dOut[j] * squashed * output * (1 - output)
		gates[2*n+j] = d * (1 - forget) * (1 - candidate*candidate)
		dCell[j] = d * forget
	}
}

// An AdamStep holds the constants of one step of AdamW (Loshchilov and Hutter
// 2019). The kernels know the order of the fields.
type AdamStep struct {
	Beta1, Beta2 float32 // the share of each running average that is kept
	Rate         float32 // with the corrections for bias folded in
	Keep         float32 // the share of a weight that decay leaves
	Epsilon      float32
}

// Apply updates weights and the running mean and mean square of their gradient.
// Their length is a multiple of Lane.
func (s *AdamStep) Apply(weights, gradient, mean, square []float32) {
	n := len(weights)
	active.adam(weights, gradient[:n], mean[:n], square[:n], s)
}

func adamPortable(weights, gradient, mean, square []float32, s *AdamStep) {
	for i, g := range gradient {
		m, v := g+s.Beta1*(mean[i]-g), g*g+s.Beta2*(square[i]-g*g)
		mean[i], square[i] = m, v
		weights[i] = s.Keep*weights[i] - s.Rate*m/(float32(math.Sqrt(float64(v)))+s.Epsilon)
	}
}

// Softmax turns scores into probabilities, after multiplying them by sharpness.
func Softmax(scores []float32, sharpness float32) {
	// The floor keeps denormal numbers, which are slow, out of the gradients.
	const floor = -30
	f32.Affine(scores, scores, sharpness, -sharpness*f32.Max(scores))
	f32.Clamp(scores, scores, floor, 0)
	f32.ExpInPlace(scores)
	f32.Scale(scores, scores, 1/f32.Sum(scores))
}

// SoftmaxRows is Softmax for each row.
func SoftmaxRows(m Matrix, sharpness float32) {
	for i := range m.Rows {
		Softmax(m.Row(i), sharpness)
	}
}

// GELU multiplies each value by the normal distribution function of it, to within
// 1e-3 (Hendrycks and Gimpel 2016). The length of x is a multiple of Lane.
func GELU(x []float32) { active.gelu(x) }

func geluPortable(x []float32) {
	const slope, curve = 0.79788456, 0.044715
	var scratch [256]float32
	for part := range slices.Chunk(x, len(scratch)) {
		t := scratch[:len(part)]
		f32.Mul(t, part, part)
		f32.Affine(t, t, 2*slope*curve, 2*slope)
		f32.Mul(t, t, part)
		f32.SigmoidInPlace(t)
		f32.Mul(part, part, t)
	}
}

// Normalize gives x a mean of 0 and a variance of 1, and returns the factor by
// which it stretched x (layer normalisation; Ba, Kiros and Hinton 2016).
func Normalize(x []float32) float32 { return NormalizeWith(x, 1e-6) }

// NormalizeWith is Normalize with a given addition to the variance.
func NormalizeWith(x []float32, epsilon float64) float32 {
	n := float32(len(x))
	mean := f32.Sum(x) / n
	variance := max(f32.SumOfSquares(x)/n-mean*mean, 0)
	stretch := float32(1 / math.Sqrt(float64(variance)+epsilon))
	f32.Affine(x, x, stretch, -mean*stretch)
	return stretch
}

// NormalizeBackward turns d, the gradient of Normalize's result y, into the
// gradient of its argument.
func NormalizeBackward(d, y []float32, stretch float32) {
	n := float32(len(d))
	along := f32.DotProduct(d, y) / n
	f32.Affine(d, d, stretch, -stretch*f32.Sum(d)/n)
	f32.AddScaled(d, -stretch*along, y)
}

// Slopes sets dst to above where x is positive and to below where it is
// negative. A rectifier multiplies by these, on the way forward and back.
func Slopes(dst, x []float32, above, below float32) {
	for len(x) > 0 {
		n := min(len(x), len(zeros))
		f32.AddScalar(dst[:n], zeros[:n], (above-below)/2)
		f32.CopySign(dst[:n], dst[:n], x[:n])
		f32.AddScalar(dst[:n], dst[:n], (above+below)/2)
		dst, x = dst[n:], x[n:]
	}
}

// Moments returns the mean and the standard deviation of each column.
func Moments(m Matrix) (mean, deviation []float32) {
	mean, deviation = make([]float32, m.Cols), make([]float32, m.Cols)
	for i := range m.Rows {
		f32.AddScaled(mean, 1/float32(m.Rows), m.Row(i))
	}
	centred := make([]float32, m.Cols)
	for i := range m.Rows {
		f32.Sub(centred, m.Row(i), mean)
		f32.MulAdd(deviation, centred, centred)
	}
	f32.Scale(deviation, deviation, 1/float32(max(m.Rows, 1)))
	f32.Sqrt(deviation, deviation)
	return mean, deviation
}
