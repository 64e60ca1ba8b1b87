package conllu

import (
	"slices"
	"strings"
	"unicode"
)

// A span is the words with indexes from start up to end.
type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

// A hunk is a place where two versions of a sentence do not go word for word:
// a split, a join, an insertion or a deletion.
type hunk struct{ old, now span }

// maxAligned bounds the table of [aligner.anchor], in entries. Past it, all that
// lies between the first difference and the last is taken as one.
const maxAligned = 1 << 20

// An aligner compares two lists of forms, white space aside.
type aligner struct {
	old, now []string
	hunks    []hunk
}

// align returns the hunks between two lists of words, in order. All other words
// pair off: by the characters that they cover or, if retyped, by position.
func align(old, now []Word) []hunk {
	if slices.EqualFunc(old, now, func(a, b Word) bool { return a.Form == b.Form }) {
		return nil
	}
	a := aligner{old: bareForms(old), now: bareForms(now)}
	a.anchor(a.trim(hunk{span{0, len(old)}, span{0, len(now)}}))
	slices.SortFunc(a.hunks, func(x, y hunk) int { return x.old.start + x.now.start - y.old.start - y.now.start })
	return a.hunks
}

// Counterparts gives, by ID, the ID in other of each word of s that has a single
// counterpart there, and 0 for one that was split, joined or deleted.
func (s *Sentence) Counterparts(other *Sentence) []int {
	ids, old, now := make([]int, len(s.Words)+1), 0, 0
	for _, h := range append(align(s.Words, other.Words), hunk{old: span{len(s.Words), len(s.Words)}}) {
		for ; old < h.old.start; old, now = old+1, now+1 {
			ids[old+1] = now + 1
		}
		old, now = h.old.end, h.now.end
	}
	return ids
}

func bareForms(words []Word) []string {
	forms := make([]string, len(words))
	for i := range words {
		if forms[i] = words[i].Form; strings.ContainsFunc(forms[i], unicode.IsSpace) {
			forms[i] = string(squeeze(forms[i]))
		}
	}
	return forms
}

// trim aligns both ends of h as far as their characters agree, and returns the rest.
func (a *aligner) trim(h hunk) hunk {
	for {
		m, n := sameLetters(a.old[h.old.start:h.old.end], a.now[h.now.start:h.now.end], false)
		if m == 0 {
			break
		}
		a.note(hunk{span{h.old.start, h.old.start + m}, span{h.now.start, h.now.start + n}}, m+n > 2)
		h.old.start, h.now.start = h.old.start+m, h.now.start+n
	}
	for {
		m, n := sameLetters(a.old[h.old.start:h.old.end], a.now[h.now.start:h.now.end], true)
		if m == 0 {
			return h
		}
		a.note(hunk{span{h.old.end - m, h.old.end}, span{h.now.end - n, h.now.end}}, m+n > 2)
		h.old.end, h.now.end = h.old.end-m, h.now.end-n
	}
}

func (a *aligner) note(h hunk, differs bool) {
	if differs {
		a.hunks = append(a.hunks, h)
	}
}

// sameLetters returns the fewest forms at the start, or the end, of a and of b
// that spell the same, or zeros.
func sameLetters(a, b []string, backwards bool) (m, n int) {
	form := func(forms []string, i int) string { return forms[i] }
	cut := strings.CutPrefix
	if backwards {
		form, cut = func(forms []string, i int) string { return forms[len(forms)-1-i] }, strings.CutSuffix
	}
	var x, y string // the letters of each that the other has yet to match
	for {
		if x == "" && m < len(a) {
			x, m = form(a, m), m+1
		}
		if y == "" && n < len(b) {
			y, n = form(b, n), n+1
		}
		if x == "" || y == "" {
			return 0, 0
		} else if x == y {
			return m, n
		}
		if rest, ok := cut(x, y); ok {
			x, y = rest, ""
		} else if rest, ok := cut(y, x); ok {
			x, y = "", rest
		} else {
			return 0, 0
		}
	}
}

// anchor aligns h on a longest common subsequence of its forms, unless position
// does as well, and then what lies between those.
func (a *aligner) anchor(h hunk) {
	old, now := a.old[h.old.start:h.old.end], a.now[h.now.start:h.now.end]
	width := len(now) + 1
	if len(old)*len(now) == 0 || len(old)*width > maxAligned {
		a.note(h, len(old) != len(now))
		return
	}
	common := make([]int32, (len(old)+1)*width) // of old[i:] and now[j:], at i*width+j
	inPlace := int32(0)
	for i := len(old) - 1; i >= 0; i-- {
		for j := len(now) - 1; j >= 0; j-- {
			at := i*width + j
			common[at] = max(common[at+1], common[at+width])
			if old[i] == now[j] {
				common[at] = common[at+width+1] + 1
			}
		}
		if len(old) == len(now) && old[i] == now[i] {
			inPlace++
		}
	}
	byPosition := len(old) == len(now) && inPlace == common[0]
	gap := hunk{span{h.old.start, 0}, span{h.now.start, 0}}
	closeGap := func(i, j int) {
		gap.old.end, gap.now.end = h.old.start+i, h.now.start+j
		rest := a.trim(gap)
		a.note(rest, rest.old.len() != rest.now.len())
		gap.old.start, gap.now.start = gap.old.end+1, gap.now.end+1
	}
	for i, j := 0, 0; i < len(old) && j < len(now); {
		switch at := i*width + j; {
		case old[i] == now[j]:
			closeGap(i, j)
			i, j = i+1, j+1
		case byPosition:
			i, j = i+1, j+1
		case common[at+width] >= common[at+1]:
			i++
		default:
			j++
		}
	}
	closeGap(len(old), len(now))
}
