package release

import (
	"cmp"
	"hash/fnv"
	"io"
	"slices"

	"rehang/conllu"
	"rehang/corpus/metadata"
	"rehang/internal/match"
)

// A liberty is how far a split may go to meet the rules of size. Each includes those before.
type liberty int

const (
	linked   liberty = iota // documents that share text stay together
	whole                   // each document stays whole
	cutting                 // a new document may be cut
	detached                // so may what is new in a released one
)

// Split gives a part to each gold sentence that has none, and changes no other. A sentence
// joins the rest of its document. New documents fill test and dev to the sizes that UD
// advises, with each genre in proportion, and the others go to train. Only if the rules of
// size cannot be met otherwise is a document cut; Split returns the ids of those.
func Split(corpus []Sentence) (cut []string) {
	docs := documentsOf(corpus)
	var best *splitting
	for l := linked; l <= detached && (best == nil || len(best.sizes.Faults()) > 0); l++ {
		if s := split(corpus, docs, l); best == nil || len(s.sizes.Faults()) < len(best.sizes.Faults()) {
			best = s
		}
	}
	for _, d := range docs {
		var before, after []Part
		for i := d.Start; i < d.End; i++ {
			if corpus[i].Part != "" {
				before = append(before, corpus[i].Part)
			} else if corpus[i].Gold {
				corpus[i].Part = best.parts[i]
				after = append(after, best.parts[i])
			}
		}
		if d.real && distinct(append(after, before...)) > max(distinct(before), 1) {
			cut = append(cut, cmp.Or(d.ID, corpus[d.Start].ID()))
		}
	}
	return cut
}

func distinct(parts []Part) int { return len(slices.Compact(slices.Sorted(slices.Values(parts)))) }

type document struct {
	metadata.Document
	genre string
	real  bool // it is no mere run of sentences that are in no document
}

// run is how many sentences that are in no document stay together, so that most keep their context.
const run = 20

func documentsOf(corpus []Sentence) (docs []document) {
	all := make([]*conllu.Sentence, len(corpus))
	for i, s := range corpus {
		all[i] = s.Sentence
	}
	genres, _ := metadata.Supplement{}.Optional(all, metadata.Genre) // only a sheet makes it fail
	for start, end := 0, 0; start < len(corpus); start = end {
		for end < len(corpus) && corpus[end].File == corpus[start].File {
			end++
		}
		for _, d := range metadata.Documents(all[start:end]) {
			d.Start, d.End = start+d.Start, start+d.End
			_, declared := all[d.Start].NewDoc()
			next := document{d, genres[d.Start], declared || d.End-d.Start > 1}
			if n := len(docs) - 1; d.Start > start && !next.real && !docs[n].real && docs[n].genre == next.genre && d.End-docs[n].Start <= run {
				docs[n].End = d.End
			} else {
				docs = append(docs, next)
			}
		}
	}
	return docs
}

// A unit is new sentences that go to one part.
type unit struct {
	sentences []int
	words     int
	genre     string
	lot       uint64 // from its text, so that the same gold is always split the same way
}

// A splitting is one attempt at a split.
type splitting struct {
	corpus []Sentence
	parts  []Part
	sizes  Sizes // those under "" are yet to be placed
	free   []*unit
}

func split(corpus []Sentence, docs []document, l liberty) *splitting {
	s := &splitting{corpus: corpus, parts: make([]Part, len(corpus)), sizes: Sizes{}}
	planned := 0
	for i, sentence := range corpus {
		s.parts[i], planned = sentence.Part, planned+len(sentence.Words)
		if sentence.Gold {
			s.sizes[sentence.Part] += len(sentence.Words)
		}
	}
	for _, d := range docs {
		if u := s.unitOf(d, l); len(u.sentences) > 0 {
			s.free = append(s.free, u)
		}
	}
	if l == linked {
		s.link()
	}
	s.interleave()
	for _, part := range []Part{Test, Dev} {
		s.fill(part, s.sizes.wants(part, planned), l >= cutting)
	}
	for _, u := range s.free {
		s.place(Train, u.sentences...)
	}
	return s
}

func (s *splitting) place(part Part, sentences ...int) {
	for _, i := range sentences {
		s.parts[i] = part
		s.sizes[""] -= len(s.corpus[i].Words)
		s.sizes[part] += len(s.corpus[i].Words)
	}
}

// unitOf returns the new sentences of a document, unless they follow their released neighbours.
func (s *splitting) unitOf(d document, l liberty) *unit {
	u, beside := &unit{genre: d.genre}, Part("")
	if at := slices.IndexFunc(s.parts[d.Start:d.End], func(p Part) bool { return p != "" }); at >= 0 {
		beside = s.parts[d.Start+at]
	}
	for i := d.Start; i < d.End; i++ {
		beside = cmp.Or(s.corpus[i].Part, beside)
		switch {
		case !s.corpus[i].Gold || s.corpus[i].Part != "":
		case beside != "" && d.real && l < detached:
			s.place(beside, i)
		default:
			u.sentences, u.words = append(u.sentences, i), u.words+len(s.corpus[i].Words)
		}
	}
	h := fnv.New64a()
	_, _ = io.WriteString(h, match.Surface(s.corpus[d.Start].Sentence)) // a hash never fails
	u.lot = h.Sum64()
	return u
}

// link joins the units that share text, and places those that share it with a part.
func (s *splitting) link() {
	leaders := make([]int, len(s.free)) // a forest, with a tree for each group
	leader := func(i int) int {
		for leaders[i] != i {
			leaders[i], i = leaders[leaders[i]], leaders[i]
		}
		return i
	}
	first := map[uint64]int{}
	for i, u := range s.free {
		leaders[i] = i
		for _, sentence := range u.sentences {
			for key := range sharable(s.corpus[sentence].Sentence) {
				if other, seen := first[key]; seen {
					a, b := leader(i), leader(other)
					leaders[max(a, b)] = min(a, b)
				} else {
					first[key] = i
				}
			}
		}
	}
	bound := map[int]Part{}
	for i, part := range s.parts {
		if part == "" || len(first) == 0 {
			continue
		}
		for key := range sharable(s.corpus[i].Sentence) {
			if u, seen := first[key]; seen {
				bound[leader(u)] = cmp.Or(bound[leader(u)], part)
			}
		}
	}
	var groups []*unit
	for i, u := range s.free {
		switch group := s.free[leader(i)]; {
		case bound[leader(i)] != "":
			s.place(bound[leader(i)], u.sentences...)
		case group == u:
			groups = append(groups, u)
		default:
			group.sentences, group.words = append(group.sentences, u.sentences...), group.words+u.words
		}
	}
	s.free = groups
}

// interleave orders the free units so that any first few have each genre in proportion.
func (s *splitting) interleave() {
	slices.SortStableFunc(s.free, func(a, b *unit) int { return cmp.Compare(a.lot, b.lot) })
	totals, before, place := map[string]int{}, map[string]int{}, map[*unit]float64{}
	for _, u := range s.free {
		totals[u.genre] += u.words
	}
	for _, u := range s.free {
		place[u] = float64(2*before[u.genre]+u.words) / float64(totals[u.genre])
		before[u.genre] += u.words
	}
	slices.SortStableFunc(s.free, func(a, b *unit) int { return cmp.Compare(place[a], place[b]) })
}

// fill gives a part free units until it has the words that it wants, and as few more as can be.
func (s *splitting) fill(part Part, want int, mayCut bool) {
	s.free = slices.DeleteFunc(s.free, func(u *unit) bool {
		fits := s.sizes[part]+u.words <= want
		if fits {
			s.place(part, u.sentences...)
		}
		return fits
	})
	if s.sizes[part] >= want || len(s.free) == 0 {
		return
	}
	u := slices.MinFunc(s.free, func(a, b *unit) int { return a.words - b.words })
	for len(u.sentences) > 0 && (!mayCut || s.sizes[part] < want) {
		last := u.sentences[len(u.sentences)-1]
		s.place(part, last)
		u.sentences, u.words = u.sentences[:len(u.sentences)-1], u.words-len(s.corpus[last].Words)
	}
	s.free = slices.DeleteFunc(s.free, func(u *unit) bool { return len(u.sentences) == 0 })
}
