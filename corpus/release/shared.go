package release

import (
	"hash/maphash"
	"iter"
	"strings"
	"unicode"

	"rehang/conllu"
	"rehang/internal/match"
)

// Text counts as shared if it is a whole sentence of leastSentence words, or a run
// of leastRun in any sentence. Less than that recurs by chance: "Thank you very much".
const (
	leastSentence = 5
	leastRun      = 12
)

var seed = maphash.MakeSeed()

// sharable yields a hash of each thing in a sentence that should be in one part only:
// its text and its runs of words, less capitals and punctuation, and what it translates.
func sharable(s *conllu.Sentence) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if id, ok := s.Meta("parallel_id"); ok && strings.Contains(id, "/") {
			names := strings.SplitN(id, "/", 3)
			if !yield(maphash.Comparable(seed, [2]string(names))) {
				return
			}
		}
		if match.Masked(s) {
			return
		}
		var text []byte
		starts := make([]int, 0, len(s.Words)+1)
		for _, token := range s.Surface() {
			if strings.ContainsFunc(token.Form, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number) }) {
				starts, text = append(starts, len(text)), append(text, match.Fold(match.Letters(token.Form))...)
			}
		}
		more := len(starts) < leastSentence || yield(maphash.Bytes(seed, text))
		starts = append(starts, len(text))
		for i := leastRun; more && i < len(starts); i++ {
			more = yield(maphash.Bytes(seed, text[starts[i-leastRun]:starts[i]]))
		}
	}
}

// An Overlap is a sentence of dev or test that shares text with one of an earlier part.
type Overlap struct{ Sentence, With Sentence }

// Overlaps returns those among the gold of a corpus, one for each such sentence.
func Overlaps(corpus []Sentence) (overlaps []Overlap) {
	first := map[uint64]int{}
	for _, part := range Parts {
		for i, s := range corpus {
			if !s.Gold || s.Part != part {
				continue
			}
			found := false
			for key := range sharable(s.Sentence) {
				if other, seen := first[key]; !seen {
					first[key] = i
				} else if corpus[other].Part != part && !found {
					overlaps, found = append(overlaps, Overlap{s, corpus[other]}), true
				}
			}
		}
	}
	return overlaps
}
