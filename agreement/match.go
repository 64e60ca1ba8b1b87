package agreement

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"rehang/conllu"
)

// Match pairs the sentences of two versions of a corpus. For each sentence of
// a it returns the index of its partner in b, or -1.
//
// Partners have the same characters, spaces aside, though they may divide them
// into other words. They are found by sent_id where the two number their
// sentences alike, and otherwise by their order.
func Match(a, b []*conllu.Sentence) []int { return MatchKeys(keysOf(a), keysOf(b)) }

// A Key is all that [Match] looks at in a sentence.
type Key struct {
	ID     string // the sent_id
	Words  string // the characters of its words, without spaces
	Tokens string // and of its tokens
}

// KeyOf returns the key of s, which shares no memory with it.
func KeyOf(s *conllu.Sentence) Key {
	k := Key{ID: strings.Clone(s.ID()), Words: spelling(s)}
	k.Tokens = k.Words
	if len(s.Tokens) > 0 {
		if tokens := surface(s); tokens != k.Words {
			k.Tokens = tokens
		}
	}
	return k
}

func keysOf(sentences []*conllu.Sentence) []Key {
	keys := make([]Key, len(sentences))
	for i, s := range sentences {
		keys[i] = KeyOf(s)
	}
	return keys
}

// MatchKeys is [Match] for corpora that are too large to hold.
func MatchKeys(a, b []Key) []int {
	m := matching{a: a, b: b, byID: numberedAlike(a, b), partner: slices.Repeat([]int{-1}, len(a)), taken: make([]bool, len(b))}
	m.pair(func(k Key) string { return k.Words })
	m.pair(func(k Key) string { return k.Tokens })
	return m.partner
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
		if text(m.a[i]) != text(m.b[i]) || !m.join(i, i) {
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
		if !m.taken[j] {
			k := part(key)
			places[k] = append(places[k], j)
		}
	}
	candidates := make([][]int, len(m.a))
	for i, key := range m.a {
		if m.partner[i] < 0 {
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

// numberedAlike reports whether a sent_id means the same sentence in a and b.
// It does not if most shared ids name other text, or if one names two sentences
// that both versions have: one side was then renumbered.
func numberedAlike(a, b []Key) bool {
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
		case len(theirs) == 0:
		case slices.Contains(theirs, k.Words):
			same++
		case inB()[k.Words] && inA()[theirs[0]]:
			return false
		default:
			other++
		}
	}
	return same > other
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

// spelling returns the characters of the words of s, without spaces.
func spelling(s *conllu.Sentence) string {
	text := make([]byte, 0, 512)
	for i := range s.Words {
		text = append(text, letters(s.Words[i].Form)...)
	}
	return string(text)
}

// surface returns the characters of the tokens of s, without spaces.
func surface(s *conllu.Sentence) string {
	text := make([]byte, 0, 512)
	for _, token := range s.Surface() {
		text = append(text, letters(token.Form)...)
	}
	return string(text)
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
