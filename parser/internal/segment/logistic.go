package segment

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"rehang/internal/codec"
)

// weights are a logistic classifier's, one signed byte for each hash of a
// feature. Their number is a power of two, or 0.
type weights []byte

// weightStep is the value of 1 in a weight.
const weightStep = 1. / 32

func (w *weights) code(c *codec.Codec) {
	codec.Bytes(c, (*[]byte)(w))
	c.Require(len(*w)&(len(*w)-1) == 0)
}

// score returns the log odds of a yes.
func (w weights) score(features []uint32) float32 {
	if len(w) == 0 {
		return 0
	}
	sum, mask := 0, uint32(len(w)-1)
	for _, f := range features {
		sum += int(int8(w[f&mask]))
	}
	return float32(sum) * weightStep
}

// logistic turns log odds into a probability.
func logistic(odds float32) float32 { return float32(1 / (1 + math.Exp(float64(-odds)))) }

// lessons are the gaps that one classifier learns from.
type lessons []lesson

type lesson struct {
	features []uint32
	general  int // how many of them, at the end
	prior    float32
	answer   bool
}

func (l *lessons) add(g gap, answer bool) {
	*l = append(*l, lesson{slices.Clone(g.features), len(g.general), g.prior, answer})
}

// learn runs AdaGrad from the weights in start. Each time it hides some of a
// gap's features, so that the sparse ones do not leave the general ones untaught.
func (l lessons) learn(start weights, rng *rand.Rand) weights {
	if len(l) == 0 {
		return start
	}
	return l.learnInto(max(len(start), 1<<min(max(bits.Len(uint(len(l)*12)), 12), 19)), start, rng)
}

// learnInto is learn with a table of the given size. In a larger one, a hash finds the same old weight again.
func (l lessons) learnInto(size int, start weights, rng *rand.Rand) weights {
	const passes, rate = 8, 0.1
	type weight struct{ value, squares float32 }
	table := make([]weight, size)
	for i := range table {
		table[i].squares = 0.1
		if len(start) > 0 && start[i%len(start)] != 0 {
			table[i] = weight{float32(int8(start[i%len(start)])) * weightStep, 4}
		}
	}
	mask := uint32(len(table) - 1)
	for range passes {
		for _, i := range rng.Perm(len(l)) {
			features, shown := l[i].features, rng.Uint64()|rng.Uint64()
			var sum float32
			for k, f := range features {
				sum += table[f&mask].value * float32(shown>>(k%64)&1)
			}
			const shownShare = 0.75
			miss := logistic(l[i].prior + sum/shownShare)
			if l[i].answer {
				miss--
			}
			if miss*miss < 1e-5 {
				continue
			}
			for k, f := range features {
				if w := &table[f&mask]; shown>>(k%64)&1 != 0 {
					w.squares += miss * miss
					w.value -= rate * miss / float32(math.Sqrt(float64(w.squares)))
				}
			}
		}
	}
	learned := make(weights, len(table))
	for i, w := range table {
		learned[i] = byte(int8(min(max(math.Round(float64(w.value/weightStep)), -127), 127)))
	}
	return learned
}
