package agreement

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/tphakala/simd/f64"

	"rehang/internal/parallel"
)

// Resamples is the number of draws behind each interval and test.
const Resamples = 1000

// A sample is units, such as sentences, whose statistics follow from sums.
type sample struct {
	units, sums int
	// terms calls add with what a unit adds to each sum that it has a part in.
	terms func(unit int, add func(sum int, value float64))
}

// total returns the sums with each unit counted once.
func (s sample) total() []float64 {
	sums := make([]float64, s.sums)
	add := func(sum int, value float64) { sums[sum] += value }
	for unit := range s.units {
		s.terms(unit, add)
	}
	return sums
}

// lanes is how many draws share one pass over the units, as a vector.
const lanes = 64

// bootstrap draws as many units as there are, with replacement, Resamples times,
// and returns the sums of each draw. They do not depend on the number of cores.
func (s sample) bootstrap(ctx context.Context, seed uint64) [][]float64 {
	draws := slices.Collect(slices.Chunk(make([]float64, Resamples*s.sums), s.sums))
	onAllCores(ctx, (Resamples+lanes-1)/lanes, func(scratch *[]uint8, pass int) {
		// times is [lanes][units]. The chance that a unit is drawn 256 times is nil.
		*scratch = append((*scratch)[:0], make([]uint8, lanes*s.units)...)
		times := *scratch
		for lane := range lanes {
			rng, row := rand.NewPCG(seed, uint64(pass*lanes+lane)), times[lane*s.units:][:s.units]
			for range row {
				unit, _ := bits.Mul64(rng.Uint64(), uint64(len(row)))
				row[unit]++
			}
		}
		sums := make([][lanes]float64, s.sums)
		var weights [lanes]float64
		add := func(sum int, value float64) { f64.AddScaled(sums[sum][:], value, weights[:]) }
		for unit := range s.units {
			for lane := range weights {
				weights[lane] = float64(times[lane*s.units+unit])
			}
			s.terms(unit, add)
		}
		for lane, draw := range draws[pass*lanes : min((pass+1)*lanes, Resamples)] {
			for k := range draw {
				draw[k] = sums[k][lane]
			}
		}
	})
	return draws
}

// Interval returns the range of the middle 95% of the draws, leaving out any
// that are NaN. If all are, so is the interval.
func Interval(draws []float64) (low, high float64) {
	sorted := slices.DeleteFunc(slices.Clone(draws), math.IsNaN)
	if len(sorted) == 0 {
		return math.NaN(), math.NaN()
	}
	slices.Sort(sorted)
	tail := len(sorted) / 40
	return sorted[tail], sorted[len(sorted)-1-tail]
}

// A Difference is how far one score lies above another, in points.
type Difference struct {
	Points float64 `json:"points"`
	Low    float64 `json:"low"` // the 95% interval
	High   float64 `json:"high"`
	P      float64 `json:"p"` // two-sided: the chance of so large a difference if there were none
}

// NewDifference summarises an observed difference and its bootstrap draws.
func NewDifference(observed float64, draws []float64) Difference {
	d := Difference{Points: observed}
	d.Low, d.High = Interval(draws)
	below, above := 1, 1
	for _, x := range draws {
		if !(x > 0) {
			below++
		}
		if !(x < 0) {
			above++
		}
	}
	d.P = min(1, 2*float64(min(below, above))/float64(len(draws)+1))
	return d
}

// Clear reports whether the interval leaves out zero. If it does not, the
// difference may be noise.
func (d Difference) Clear() bool { return d.Low > 0 || d.High < 0 }

// Verdict says in words whether the difference is clear.
func (d Difference) Verdict() string {
	switch {
	case d.Low > 0:
		return "better"
	case d.High < 0:
		return "worse"
	}
	return "may be noise"
}

// A Contrast is how far one system scores above another.
type Contrast struct {
	Sentences int        `json:"sentences"` // those scored for both
	UPOS      Difference `json:"upos"`
	UAS       Difference `json:"uas"`
	LAS       Difference `json:"las"`
}

// Compare tests whether system differs from baseline, by a paired bootstrap
// over the gold sentences. Both must have been evaluated against the same gold.
func Compare(ctx context.Context, baseline, system *Evaluation, seed uint64) (Contrast, error) {
	var both []int
	for i, t := range baseline.BySentence {
		if t.Words() > 0 && system.BySentence[i].Words() > 0 {
			both = append(both, i)
		}
	}
	// Each side's sums are its correct words by three measures, and then its words and gold's.
	const words, perSide = 3, 4
	s := sample{len(both), 2 * perSide, func(unit int, add func(int, float64)) {
		for side, e := range [...]*Evaluation{baseline, system} {
			t := &e.BySentence[both[unit]]
			for k, n := range [perSide]int{t.UPOS.Correct, t.UAS.Correct, t.LAS.Correct, t.LAS.Gold + t.LAS.System} {
				add(side*perSide+k, float64(n))
			}
		}
	}}
	observed, draws := s.total(), s.bootstrap(ctx, seed)
	c := Contrast{Sentences: len(both)}
	gains := make([]float64, len(draws))
	for k, d := range []*Difference{&c.UPOS, &c.UAS, &c.LAS} {
		gain := func(sums []float64) float64 {
			return percent(2*sums[perSide+k], sums[perSide+words]) - percent(2*sums[k], sums[words])
		}
		for i, sums := range draws {
			gains[i] = gain(sums)
		}
		*d = NewDifference(gain(observed), gains)
	}
	return c, ctx.Err()
}

// onAllCores calls job for 0..n-1 on all cores, until ctx is done. Each core has
// scratch memory of its own.
func onAllCores[S any](ctx context.Context, n int, job func(scratch *S, i int)) {
	scratch := make([]*S, parallel.Cores())
	for worker := range scratch {
		scratch[worker] = new(S)
	}
	parallel.For(n, len(scratch), func(worker, i int) {
		if ctx.Err() == nil {
			job(scratch[worker], i)
		}
	})
}
