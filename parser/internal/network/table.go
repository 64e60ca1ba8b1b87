package network

import (
	"math"
	"math/rand/v2"

	"github.com/tphakala/simd/f32"
)

// A table holds the embeddings. A step touches only the rows that it used, yet
// moves them as AdamW over the whole table would:
//
//   - Decay shrinks all rows alike, so it is kept as one factor.
//   - A row's mean square catches up on the steps that it missed.
//   - A gradient acts at once, not over the steps that momentum would take.
type table struct {
	width  int
	values []float32
	scale  float64 // what decay has left of the values
	states []rowState
}

type rowState struct {
	square float32 // running mean square of the row's gradient
	step   int32   // when it was last used
}

func newTable(shape Shape, rng *rand.Rand) table {
	t := table{shape.Embed, make([]float32, shape.Rows*shape.Embed), 1, make([]rowState, shape.Rows)}
	for i := range t.values {
		t.values[i] = float32(0.02 * rng.NormFloat64())
	}
	return t
}

func (t *table) row(i int32) []float32 { return t.values[int(i)*t.width:][:t.width] }

func (t *table) update(row int32, gradient []float32, step int, rate float64) {
	state := &t.states[row]
	square := float64(state.square)*math.Exp(math.Log(beta2)*float64(step-int(state.step))) +
		(1-beta2)*float64(f32.SumOfSquares(gradient))/float64(t.width)
	*state = rowState{float32(square), int32(step)}
	f32.AddScaled(t.row(row), float32(-rate/(t.scale*(math.Sqrt(square)+epsilon))), gradient)
}
