package match

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Edited returns, for each incoming sentence, the index of the same sentence
// among ours, or -1. A sent_id counts only where the text is largely the same,
// since ids collide between corpora.
func Edited(incoming, ours []Key) []int {
	partner := Exact(incoming, ours)
	// Unrelated corpora both have a "Thanks", and that is no match.
	related := 2*countMatched(partner) >= min(len(incoming), len(ours))
	taken := make([]bool, len(ours))
	for i, j := range partner {
		if j < 0 {
			continue
		}
		if id := incoming[i].ID; related || id != "" && id == ours[j].ID {
			taken[j] = true
		} else {
			partner[i] = -1
		}
	}
	free := NewNamesakes(ours, func(j int) bool { return !taken[j] })
	for i, k := range incoming {
		if partner[i] < 0 {
			partner[i] = free.Take(k)
		}
	}
	return partner
}

func countMatched(partner []int) (n int) {
	for _, j := range partner {
		if j >= 0 {
			n++
		}
	}
	return n
}

// Namesakes finds sentences by their sent_id.
type Namesakes struct {
	keys []Key
	byID map[string][]int
}

// NewNamesakes indexes those of the keys that are free.
func NewNamesakes(keys []Key, free func(int) bool) Namesakes {
	n := Namesakes{keys, map[string][]int{}}
	for j, k := range keys {
		if k.ID != "" && free(j) {
			n.byID[k.ID] = append(n.byID[k.ID], j)
		}
	}
	return n
}

// mostNamesakes is how many sentences of one sent_id are tried. More means that
// the ids say nothing, and trying them all would take quadratic time.
const mostNamesakes = 50

// Take returns a sentence with k's id and largely its text, which is then no
// longer free, or -1.
func (n Namesakes) Take(k Key) int {
	free := n.byID[k.ID]
	at := n.find(k)
	if at < 0 {
		return -1
	}
	j := free[at]
	n.byID[k.ID] = slices.Delete(free, at, at+1)
	return j
}

// find returns the place of k's namesake among those of its id, or -1.
func (n Namesakes) find(k Key) int {
	free := n.byID[k.ID]
	return slices.IndexFunc(free[:min(len(free), mostNamesakes)], func(j int) bool { return LargelySame(k.Tokens, n.keys[j].Tokens) })
}

// LargelySame reports whether two texts without spaces share 70% of their runs
// of three letters (Dice's coefficient). Mending a word or two keeps sentences
// well above that, and unrelated ones are far below.
func LargelySame(a, b string) bool {
	if a == b {
		return true
	}
	x, y := trigrams(a), trigrams(b)
	unused := map[[3]rune]int{}
	for _, t := range x {
		unused[t]++
	}
	shared := 0
	for _, t := range y {
		if unused[t] > 0 {
			unused[t]--
			shared++
		}
	}
	return 2*float64(shared) >= 0.7*float64(len(x)+len(y))
}

func trigrams(text string) [][3]rune {
	var all [][3]rune
	var last [3]rune
	for _, r := range strings.ToLower(text) {
		last = [3]rune{last[1], last[2], r}
		all = append(all, last)
	}
	return all
}

// AboutAsLong reports whether two texts' lengths differ by no more than a fifth,
// or than a short word.
func AboutAsLong(a, b string) bool {
	x, y := utf8.RuneCountInString(a), utf8.RuneCountInString(b)
	return max(x, y)-min(x, y) <= max(3, max(x, y)/5)
}
