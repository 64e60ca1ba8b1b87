package campaign

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
)

// byGenre returns the documents genre by genre, shuffled within each.
func byGenre(docs []*document, rng *rand.Rand) [][]*document {
	groups := map[string][]*document{}
	for _, d := range docs {
		groups[d.genre] = append(groups[d.genre], d)
	}
	var all [][]*document
	for _, genre := range slices.Sorted(maps.Keys(groups)) {
		group := groups[genre]
		rng.Shuffle(len(group), func(i, j int) { group[i], group[j] = group[j], group[i] })
		all = append(all, group)
	}
	return all
}

func wordsIn(docs []*document) (words int) {
	for _, d := range docs {
		words += d.words
	}
	return words
}

// draw picks documents with about the given share of the words, and about
// that share of each genre's. It returns them, and the rest.
func draw(docs []*document, share float64, rng *rand.Rand) (drawn, rest []*document) {
	if share >= 1 {
		return docs, nil
	}
	owed := 0.0 // what one genre draws too much or too little, the next makes up for
	for _, group := range byGenre(docs, rng) {
		owed += share * float64(wordsIn(group))
		var passed []*document
		for _, d := range group {
			if float64(d.words) <= owed {
				drawn, owed = append(drawn, d), owed-float64(d.words)
			} else {
				passed = append(passed, d)
			}
		}
		// One more may come nearer than none.
		slices.SortStableFunc(passed, func(a, b *document) int { return a.words - b.words })
		if len(passed) > 0 && float64(passed[0].words) < 2*owed {
			drawn, owed, passed = append(drawn, passed[0]), owed-float64(passed[0].words), passed[1:]
		}
		rest = append(rest, passed...)
	}
	if len(drawn) == 0 && share > 0 && len(rest) > 0 {
		slices.SortStableFunc(rest, func(a, b *document) int { return a.words - b.words })
		return rest[:1], rest[1:]
	}
	return drawn, rest
}

// largestFirst orders documents so that dealing each to whoever has least
// evens out every genre in turn, and leaves the smallest for the end.
func largestFirst(docs []*document, rng *rand.Rand) []*document {
	groups := byGenre(docs, rng)
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b *document) int { return b.words - a.words })
	}
	slices.SortStableFunc(groups, func(a, b []*document) int { return b[0].words - a[0].words })
	return slices.Concat(groups...)
}

// A dealer chooses who gets each document, evening out each person's load and
// the words that each pair shares.
type dealer struct {
	names  []string
	load   map[string]int
	shared map[[2]string]int
}

func pair(a, b string) [2]string { return [2]string{min(a, b), max(a, b)} }

// deal returns up to n people to join those who already have a document.
func (d *dealer) deal(words int, have []string, n int) []string {
	type candidate struct {
		name string
		cost int // their load, and what they share with the team so far
	}
	var free []candidate
	for _, name := range d.names {
		if !slices.Contains(have, name) {
			c := candidate{name, d.load[name]}
			for _, other := range have {
				c.cost += d.shared[pair(name, other)]
			}
			free = append(free, c)
		}
	}
	team := slices.Clone(have)
	for range min(n, len(free)) {
		next := slices.MinFunc(free, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) }).name
		free = slices.DeleteFunc(free, func(c candidate) bool { return c.name == next })
		for i, c := range free {
			free[i].cost += d.shared[pair(c.name, next)]
		}
		d.load[next] += words
		for _, other := range team {
			d.shared[pair(next, other)] += words
		}
		team = append(team, next)
	}
	return team[len(have):]
}

// runSize returns how many sentences make a run, if each of some people or parts
// is to get about ten.
func runSize(sentences, among int) int { return min(max(sentences/(10*among), 1), 25) }

// inRuns regroups lone sentences into runs of a given size and, if all is set,
// those of documents too.
func inRuns(docs []*document, size int, all bool) []*document {
	var runs []*document
	var open *document
	for _, d := range docs {
		if len(d.sentences) > 1 && !all {
			runs, open = append(runs, d), nil
			continue
		}
		for _, s := range d.sentences {
			if open == nil || len(open.sentences) == size {
				open = &document{genre: d.genre}
				runs = append(runs, open)
			}
			open.add(s)
		}
	}
	return runs
}
