package study

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"rehang/conllu"
)

// A text is a sentence in a study of groups.
type text struct {
	*conllu.Sentence
	source        *conllu.Sentence // as the corpus has it
	authorName    string
	author, group int
	doc           int
	length        int // in words, perhaps without punctuation
}

func sentencesOf(texts []*text) []*conllu.Sentence {
	sentences := make([]*conllu.Sentence, len(texts))
	for i, t := range texts {
		sentences[i] = t.Sentence
	}
	return sentences
}

// balance keeps the smallest group whole and takes from each other group one
// sentence of about the same length for each of its sentences. It drops, and
// counts, those for which some group has no match.
func balance(groups [][]*text, longest bool) (balanced [][]*text, dropped int) {
	smallest := 0
	pools := make([]*pool, len(groups))
	for g, texts := range groups {
		pools[g] = newPool(texts)
		if len(texts) < len(groups[smallest]) {
			smallest = g
		}
	}
	byLength := slices.SortedStableFunc(slices.Values(groups[smallest]), func(a, b *text) int { return b.length - a.length })
	balanced = make([][]*text, len(groups))
	lengths := make([]int, len(groups))
	for _, t := range byLength {
		for g, p := range pools {
			lengths[g] = t.length
			if g != smallest {
				lengths[g] = p.choose(t.length, longest)
			}
		}
		if slices.Contains(lengths, -1) {
			dropped++
			continue
		}
		for g, p := range pools {
			match := t
			if g != smallest {
				match = p.take(lengths[g], t.length)
			}
			balanced[g] = append(balanced[g], match)
		}
	}
	return balanced, dropped
}

// A pool is the unused sentences of a group.
type pool struct {
	byLength [][]*text // each in corpus order
	surplus  int       // the words taken, less those that they were matched to
}

func newPool(texts []*text) *pool {
	p := new(pool)
	for _, t := range texts {
		for len(p.byLength) <= t.length {
			p.byLength = append(p.byLength, nil)
		}
		p.byLength[t.length] = append(p.byLength[t.length], t)
	}
	return p
}

// choose returns the length of the match for a sentence of length f, or -1: the
// nearest or the longest within a quarter of f, or else the longest from 5 to 30.
func (p *pool) choose(f int, longest bool) int {
	has := func(n int) bool { return n < len(p.byLength) && len(p.byLength[n]) > 0 }
	best := -1
	for n := f + f/4; n >= f-f/4; n-- {
		// Of two that are as near, take the one that evens out the totals.
		if has(n) && (best < 0 || !longest && cmp.Or(abs(n-f)-abs(best-f), -p.surplus) < 0) {
			best = n
		}
	}
	for n := 30; n >= 5 && best < 0; n-- {
		if has(n) {
			best = n
		}
	}
	return best
}

func (p *pool) take(n, f int) *text {
	t := p.byLength[n][0]
	p.byLength[n] = p.byLength[n][1:]
	p.surplus += n - f
	return t
}

func abs(n int) int { return max(n, -n) }

// A split is one division of the authors into those tested on and those trained
// on. Its sets are indexed by group, and the generic set comes last.
type split struct {
	tests [][]*text // the generic one is the first part of each of the others
	folds []fold
}

// A fold is the training sets that leave out one part of the training authors,
// and that part of each.
type fold struct{ train, dev [][]*text }

// testShare is the share of each group's sentences that is tested on.
const testShare = 0.1

// inTest is the part of the test authors; the others' is their fold.
const inTest = -1

// newSplit returns nil if the authors cannot fill every set.
func newSplit(groups [][]*text, folds int, rng *rand.Rand) *split {
	part := make(map[int]int) // by author, who may write in several groups
	for _, texts := range groups {
		assignAuthors(texts, part, folds, rng)
	}
	sets := func(keep func(part int) bool) [][]*text {
		sets := make([][]*text, len(groups))
		for g, texts := range groups {
			sets[g] = slices.DeleteFunc(slices.Clone(texts), func(t *text) bool { return !keep(part[t.author]) })
		}
		return equalise(sets, rng)
	}
	s := &split{tests: sets(func(p int) bool { return p == inTest })}
	for k := range folds {
		held := func(p int) bool { return p == k && folds > 1 }
		f := fold{train: sets(func(p int) bool { return p != inTest && !held(p) }), dev: sets(held)}
		if len(f.train[0]) == 0 || len(s.tests[0]) == 0 {
			return nil
		}
		s.folds = append(s.folds, f)
	}
	return s
}

// assignAuthors gives a part to each author of texts who has none, so that the
// test part and the folds come near to their shares of the sentences.
func assignAuthors(texts []*text, part map[int]int, folds int, rng *rand.Rand) {
	wrote := make(map[int]int)
	var free []int
	tested, sizes := 0, make([]int, folds)
	for _, t := range texts {
		switch p, assigned := part[t.author]; {
		case !assigned && wrote[t.author] == 0:
			free = append(free, t.author)
		case assigned && p == inTest:
			tested++
		case assigned:
			sizes[p]++
		}
		wrote[t.author]++
	}
	shuffle(free, rng)

	target := testShare * float64(len(texts))
	var rest []int
	for i, author := range free {
		nearer := float64(tested)+float64(wrote[author])/2 < target
		if spare := len(rest)+len(free)-i > folds; nearer && spare {
			part[author], tested = inTest, tested+wrote[author]
		} else {
			rest = append(rest, author)
		}
	}
	if tested == 0 && len(rest) > 1 { // each wrote far more than the share
		part[rest[0]], rest = inTest, rest[1:]
	}
	slices.SortStableFunc(rest, func(a, b int) int { return wrote[b] - wrote[a] })
	for _, author := range rest {
		k := slices.Index(sizes, slices.Min(sizes))
		part[author], sizes[k] = k, sizes[k]+wrote[author]
	}
}

// equalise trims the sets at random to one size, and adds a generic set of that
// size with an equal share of each.
func equalise(sets [][]*text, rng *rand.Rand) [][]*text {
	size := len(sets[0])
	for _, set := range sets {
		size = min(size, len(set))
	}
	share := size / len(sets)
	var generic []*text
	for g, set := range sets {
		shuffle(set, rng)
		sets[g], generic = set[:share*len(sets)], append(generic, set[:share]...)
	}
	return append(sets, generic)
}

func shuffle[T any](values []T, rng *rand.Rand) {
	rng.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
}
