package agreement

import (
	"context"
	"math/rand/v2"
	"slices"
)

// MaxAlphaWords is the longest sentence that counts in alpha. The tree edit
// distance can take time in the fourth power of the length.
const MaxAlphaWords = 400

// An effort limits the pairs of trees that are measured for alpha's expected
// disagreement: all of them up to exact, and past that a sample.
type effort struct{ exact, sample int }

// wholeEffort is exact up to 1,000 trees. On the English Web Treebank its sample
// errs by under 0.5%, which moves an alpha of 0.98 by 0.0001 at most.
var wholeEffort = effort{exact: 1000 * 999 / 2, sample: 40_000}

// noEffort leaves out alpha, and the intervals with it.
var noEffort effort

// partEffort shares the effort of the whole among the parts of a breakdown.
func partEffort(parts int) effort {
	const least = 1000
	return effort{max(wholeEffort.exact/parts, least), max(wholeEffort.sample/parts, least)}
}

// expectedDisagreement returns the mean squared distance between distinct trees.
func expectedDisagreement(ctx context.Context, trees []*tree, effort effort) (mean float64, sampled bool) {
	n := len(trees)
	pairs := n * (n - 1) / 2
	switch {
	case pairs == 0:
		return 0, false
	case pairs > effort.exact:
		return sampleDisagreement(ctx, trees, effort.sample), true
	}
	// Annotators mostly agree, so many trees come twice: measure those once.
	trees = slices.SortedFunc(slices.Values(trees), (*tree).compare)
	var distinct []*tree
	var copies []int
	for i, t := range trees {
		if i == 0 || !t.equal(trees[i-1]) {
			distinct, copies = append(distinct, t), append(copies, 0)
		}
		copies[len(copies)-1]++
	}
	sums := make([]int, len(distinct))
	onAllCores(ctx, len(distinct), func(r *ruler, i int) {
		for j, other := range distinct[:i] {
			d := r.distance(distinct[i], other)
			sums[i] += copies[i] * copies[j] * d * d
		}
	})
	return float64(sum(sums)) / float64(pairs), false
}

// sampleDisagreement is a ratio estimate. The distance between unrelated trees
// follows the size of the larger, whose mean square is known exactly, so the
// sample has only to find the factor between the two.
func sampleDisagreement(ctx context.Context, trees []*tree, sample int) float64 {
	n := len(trees)
	distances, sizes := make([]int, sample), make([]int, sample)
	onAllCores(ctx, sample, func(r *ruler, k int) {
		rng := rand.New(rand.NewPCG(2014, uint64(k)))
		i := rng.IntN(n)
		a, b := trees[i], trees[(i+1+rng.IntN(n-1))%n]
		d, size := r.distance(a, b), max(len(a.label), len(b.label))
		distances[k], sizes[k] = d*d, size*size
	})
	var ofSize [MaxAlphaWords + 2]int
	for _, t := range trees {
		ofSize[len(t.label)]++
	}
	allSizes, smaller := 0, 0
	for size, k := range ofSize {
		allSizes += (k*smaller + k*(k-1)/2) * size * size
		smaller += k
	}
	return float64(sum(distances)) / float64(sum(sizes)) * float64(allSizes) / float64(n*(n-1)/2)
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

// compare orders trees by size, and otherwise so that equal ones are together.
func (t *tree) compare(u *tree) int {
	if d := len(t.label) - len(u.label); d != 0 {
		return d
	}
	if d := slices.Compare(t.label, u.label); d != 0 {
		return d
	}
	return slices.Compare(t.leftmost, u.leftmost)
}

func (t *tree) equal(u *tree) bool { return t.compare(u) == 0 }
