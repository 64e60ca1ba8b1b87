package match

import (
	"iter"
	"slices"
	"sync"
)

// Exact returns, for each sentence of a, the index of its partner in b, or -1.
//
// Partners have the same characters, spaces aside, though they may divide them
// into other words. They are found by sent_id where the two number their
// sentences alike, and otherwise by their order.
func Exact(a, b []Key) []int {
	alike, renumbered := numbering(a, b)
	m := matching{a: a, b: b, byID: alike, partner: slices.Repeat([]int{-1}, len(a)), taken: make([]bool, len(b))}
	m.pair(func(k Key) string { return k.Words })
	m.pair(func(k Key) string { return k.Tokens })
	if slices.ContainsFunc(a, func(k Key) bool { return k.Masked }) {
		m.byID = !renumbered && m.pairMaskedByID()
		m.pairMaskedByPlace()
	}
	return m.partner
}

// By is [Exact] for things that are known by other keys, which are tried in turn.
// An empty key matches nothing.
func By[T any](a, b []T, keys ...func(T) string) []int {
	m := matching{a: make([]Key, len(a)), b: make([]Key, len(b)), partner: slices.Repeat([]int{-1}, len(a)), taken: make([]bool, len(b))}
	for _, key := range keys {
		fill := func(into []Key, things []T) {
			for i, thing := range things {
				text := key(thing)
				into[i] = Key{Words: text, Masked: text == ""}
			}
		}
		fill(m.a, a)
		fill(m.b, b)
		m.pair(func(k Key) string { return k.Words })
	}
	return m.partner
}

// Following gives each sentence that has no partner the one, of n, that follows
// the partner of the sentence before it, if that is free and fits.
func Following(partner []int, n int, fits func(i, j int) bool) {
	taken := make([]bool, n)
	for _, j := range partner {
		if j >= 0 {
			taken[j] = true
		}
	}
	next := 0 // or -1 after a sentence with no partner
	for i := range partner {
		if partner[i] < 0 && next >= 0 && next < n && !taken[next] && fits(i, next) {
			partner[i], taken[next] = next, true
		}
		next = -1
		if partner[i] >= 0 {
			next = partner[i] + 1
		}
	}
}

type matching struct {
	a, b    []Key
	byID    bool
	partner []int  // for each of a
	taken   []bool // for each of b
}

// pair joins the free sentences whose texts are equal.
func (m *matching) pair(text func(Key) string) {
	// A common start needs no search, however often its sentences repeat.
	for i := range min(len(m.a), len(m.b)) {
		if m.a[i].Masked || text(m.a[i]) != text(m.b[i]) || !m.join(i, i) {
			break
		}
	}
	if m.byID {
		// "Thanks" in one email is not "Thanks" in another. Sentences that have
		// no id on one side get a second chance below.
		m.pairInOrder(func(k Key) [2]string { return [2]string{k.ID, text(k)} })
	}
	m.pairInOrder(func(k Key) [2]string { return [2]string{"", text(k)} })
}

// pairInOrder joins as many free sentences as it can without changing their
// order, and then those that were moved.
func (m *matching) pairInOrder(part func(Key) [2]string) {
	if !slices.Contains(m.partner, -1) || !slices.Contains(m.taken, false) {
		return
	}
	places := make(map[[2]string][]int)
	for j, key := range m.b {
		if !m.taken[j] && !key.Masked {
			k := part(key)
			places[k] = append(places[k], j)
		}
	}
	candidates := make([][]int, len(m.a))
	for i, key := range m.a {
		if m.partner[i] < 0 && !key.Masked {
			candidates[i] = places[part(key)]
		}
	}
	for i, j := range commonSubsequence(candidates) {
		m.join(i, j)
	}
	for i, js := range candidates {
		for _, j := range js {
			if m.partner[i] >= 0 || m.join(i, j) {
				break
			}
		}
	}
}

func (m *matching) join(i, j int) bool {
	if m.partner[i] >= 0 || m.taken[j] {
		return false
	}
	if x, y := m.a[i].ID, m.b[j].ID; m.byID && x != y && x != "" && y != "" {
		return false
	}
	m.partner[i], m.taken[j] = j, true
	return true
}

// numbering reports whether the texts show that a sent_id means the same sentence
// in a and b, or that one side was renumbered: most shared ids then name other
// text, or one names two sentences that both versions have.
func numbering(a, b []Key) (alike, renumbered bool) {
	named := make(map[string][]string, len(b))
	for _, k := range b {
		if k.ID != "" {
			named[k.ID] = append(named[k.ID], k.Words)
		}
	}
	inA, inB := texts(a), texts(b)
	same, other := 0, 0
	for _, k := range a {
		switch theirs := named[k.ID]; {
		case len(theirs) == 0 || k.Masked:
		case slices.Contains(theirs, k.Words):
			same++
		case inB()[k.Words] && inA()[theirs[0]]:
			return false, true
		default:
			other++
		}
	}
	return same > other, other > same
}

// texts returns the set of the keys' words, which is made when it is first needed.
func texts(keys []Key) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := make(map[string]bool, len(keys))
		for _, k := range keys {
			set[k.Words] = true
		}
		return set
	})
}

// commonSubsequence returns a longest list of pairs (i, j) that rises in both,
// with j taken from candidates[i], which must be sorted. This is Hunt and
// Szymanski's algorithm (1977), O(log n) for each candidate.
func commonSubsequence(candidates [][]int) iter.Seq2[int, int] {
	type link struct {
		i, j int
		prev *link
	}
	var ends []int // ends[k] is the least j that ends a subsequence of k+1 pairs
	links := []*link{nil}
	for i, js := range candidates {
		// Of the candidates past every end, only the first is of use.
		if len(ends) > 0 {
			n, _ := slices.BinarySearch(js, ends[len(ends)-1]+1)
			js = js[:min(n+1, len(js))]
		}
		for _, j := range slices.Backward(js) {
			k, found := slices.BinarySearch(ends, j)
			if k == len(ends) {
				ends, links = append(ends, 0), append(links, nil)
			}
			if !found {
				ends[k], links[k+1] = j, &link{i, j, links[k]}
			}
		}
	}
	return func(yield func(i, j int) bool) {
		for l := links[len(links)-1]; l != nil; l = l.prev {
			if !yield(l.i, l.j) {
				return
			}
		}
	}
}
