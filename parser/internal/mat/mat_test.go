package mat

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"
)

// eachSet runs a test with each kernel set that this processor has.
func eachSet(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	defer func(set kernelSet) { active = set }(active)
	for _, active = range available {
		t.Run(active.name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

// random fills the gaps between rows too, so that a stray read or write shows.
func random(rng *rand.Rand, rows, cols int) Matrix {
	m := New(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(rng.NormFloat64())
	}
	return m
}

func transpose(m Matrix) Matrix {
	t := New(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			t.Row(j)[i] = v
		}
	}
	return t
}

// plainMul adds a·b to c.
func plainMul(c, a, b Matrix) {
	for i := range c.Rows {
		for k, v := range a.Row(i) {
			for j, w := range b.Row(k) {
				c.Row(i)[j] += v * w
			}
		}
	}
}

func near(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Fatalf("%s: element %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

// shapes reach every kernel, and more than one block of columns and of depth.
func shapes(depths ...int) (all [][3]int) {
	for rows := 1; rows <= 2*tileRows+1; rows++ {
		for _, cols := range []int{16, 48, 64, 144} {
			all = append(all, [3]int{rows, depths[(rows+cols/Lane)%len(depths)], cols})
		}
	}
	return append(all, [3]int{7, 32, blockCols + 80}, [3]int{3, 2*blockDepth + 32, 208})
}

func TestMulMatchesPlainLoops(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, s := range shapes(1, 5, 64) {
			a, b, c := random(rng, s[0], s[1]), random(rng, s[1], s[2]), random(rng, s[0], s[2])
			var p Panels
			want := c.Clone()
			plainMul(want, a, b)
			p.Pack(b)
			Mul(c, c, a, &p)
			near(t, fmt.Sprint("adding to c ", s), c.Data, want.Data, 1e-3)

			bias := random(rng, 1, s[2]).Row(0)
			for i := range want.Rows {
				copy(want.Row(i), bias)
			}
			plainMul(want, a, b)
			p.PackTransposed(transpose(b))
			Mul(c, Repeat(bias, c.Rows), a, &p)
			near(t, fmt.Sprint("with a bias ", s), c.Data, want.Data, 1e-3)

			want.Clear()
			plainMul(want, a, b)
			MulTransposed(c, transpose(a), b, &p)
			near(t, fmt.Sprint("transposed ", s), c.Data, want.Data, 1e-3)
		}
	})
}

func TestCuttingAProductChangesNoBit(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		a, whole, parts := random(rng, 23, 64), New(23, 80), New(23, 80)
		var p Panels
		p.Pack(random(rng, 64, 80))
		Mul(whole, Matrix{}, a, &p)
		for i := range a.Rows {
			Mul(parts.Slice(i, 1), Matrix{}, a.Slice(i, 1), &p)
		}
		near(t, "row by row", parts.Data, whole.Data, 0)
	})
}

// rounded returns the values that MulBytes takes a's to be.
func rounded(a Matrix) Matrix {
	a, row := a.Clone(), make([]byte, rowHeader+a.Cols)
	for i := range a.Rows {
		roundPortable(row, a.Row(i))
		for k, q := range row[rowHeader:] {
			a.Row(i)[k] = getFloat(row) * (float32(q) - zeroPoint)
		}
	}
	return a
}

func checkMulBytes(t *testing.T, c, a, b Matrix) {
	t.Helper()
	q, expanded, want := Quantize(b), b.Clone(), c.Clone()
	q.Expand(expanded)
	near(t, "rounded weights", expanded.Data, b.Data, 0.05)
	near(t, "rounded activations", rounded(a).Data, a.Data, 0.05)
	plainMul(want, rounded(a), expanded)
	MulBytes(c, c, a, q, new(Rounded))
	near(t, fmt.Sprint(a.Rows, a.Cols, b.Cols), c.Data, want.Data, 2e-3)
}

func TestMulBytesMatchesPlainLoops(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, s := range shapes(32, 96) {
			checkMulBytes(t, random(rng, s[0], s[2]), random(rng, s[0], s[1]), random(rng, s[1], s[2]))
		}
	})
}

func TestMulBytesCannotOverflow(t *testing.T) {
	eachSet(t, func(t *testing.T, _ *rand.Rand) {
		for _, signs := range [][2]float32{{1, 1}, {1, -1}, {-1, 1}, {0, 1}, {1, 0}} {
			a, b := Repeat(slices.Repeat(signs[:1], 64), 1), New(64, 16)
			for i := range b.Data {
				b.Data[i] = signs[1]
			}
			checkMulBytes(t, New(1, 16), a, b)
		}
	})
}

func TestVectorSurvivesEightBits(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		m := random(rng, 2, 48)
		want := slices.Clone(m.Row(0))
		for i, v := range m.Row(1) {
			want[i] += 0.5 * v
		}
		AddVector(m.Row(0), 0.5, QuantizeVector(nil, m.Row(1)))
		near(t, "sum", m.Row(0), want, 0.01)
	})
}

func TestFusedLoopsMatchTheirTwins(t *testing.T) {
	const n = 48
	step := &AdamStep{Beta1: 0.9, Beta2: 0.98, Rate: 0.1, Keep: 0.99, Epsilon: 1e-3}
	loops := map[string]func(set kernelSet, m Matrix) (scratch []int){
		"cellForward": func(set kernelSet, m Matrix) []int {
			m.Row(0)[0], m.Row(0)[2*n] = 500, -500
			set.cellForward(m.Row(0), m.Row(1), m.Row(2)[:n], m.Row(3)[:n], m.Row(4)[:n])
			return nil
		},
		"cellBackward": func(set kernelSet, m Matrix) []int {
			for i, v := range m.Row(0) {
				m.Row(0)[i] = float32(math.Tanh(float64(v)))
			}
			set.cellBackward(m.Row(0), m.Row(1)[:n], m.Row(2)[:n], m.Row(3)[:n], m.Row(4)[:n])
			return []int{2}
		},
		"gelu": func(set kernelSet, m Matrix) []int {
			m.Row(0)[0], m.Row(0)[1] = 500, -500
			set.gelu(m.Row(0))
			m.Row(0)[0], m.Row(0)[1] = m.Row(0)[0]/500, m.Row(0)[1]/500
			return nil
		},
		"adam": func(set kernelSet, m Matrix) []int {
			for i, v := range m.Row(3) {
				m.Row(3)[i] = v * v
			}
			set.adam(m.Row(0), m.Row(1), m.Row(2), m.Row(3), step)
			return nil
		},
	}
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for name, loop := range loops {
			got := random(rng, 5, Gates*n)
			want := got.Clone()
			loop(available[0], want)
			for _, i := range loop(active, got) {
				copy(got.Row(i), want.Row(i))
			}
			near(t, name, got.Data, want.Data, 1e-3)
		}
	})
}

func TestSpreadKeepsProducts(t *testing.T) {
	m := random(rand.New(rand.NewPCG(1, 2)), 4, 3*Group)
	m.Row(0)[7] = 100
	want := f32.DotProduct(m.Row(0), m.Row(1))
	a, b := Spread(m.Row(0), m.Row(2)), Spread(m.Row(1), m.Row(3))
	near(t, "product", []float32{f32.DotProduct(a, b) / Group}, []float32{want}, 1e-3)
	if share := f32.MaxAbs(a) * f32.MaxAbs(a) / f32.SumOfSquares(a); share > 2./Group {
		t.Errorf("one value still has %.2f of the energy", share)
	}
}

func TestSoftmax(t *testing.T) {
	scores := []float32{1000, 1000 + float32(math.Log(9)), float32(math.Inf(-1))}
	Softmax(scores, 0.5)
	near(t, "probabilities", scores, []float32{0.25, 0.75, 0}, 1e-4)
}

func BenchmarkMul(b *testing.B) {
	const rows, depth, cols = 510, 384, 768
	rng := rand.New(rand.NewPCG(1, 2))
	x, w, y := random(rng, rows, depth), random(rng, depth, cols), random(rng, rows, cols)
	var packed, scratch Panels
	packed.Pack(w)
	quantized, dw, buffer := Quantize(w), New(depth, cols), Rounded{}
	defer func(set kernelSet) { active = set }(active)
	for _, active = range available {
		run := func(name string, product func()) {
			b.Run(active.name+"/"+name, func(b *testing.B) {
				for b.Loop() {
					product()
				}
				b.ReportMetric(rows*depth*cols*float64(b.N)/b.Elapsed().Seconds()/1e9, "GMAC/s")
			})
		}
		run("float32", func() { Mul(y, Matrix{}, x, &packed) })
		run("transposed", func() { MulTransposed(dw, x, y, &scratch) })
		run("bytes", func() { MulBytes(y, Matrix{}, x, quantized, &buffer) })
		run("rounded", func() { MulRounded(y, Matrix{}, &buffer, quantized) }) // the kernel alone
	}
}
