package layers

import (
	"slices"

	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

// SameWord returns the word of one version of a sentence that is a given word of another, or 0.
func SameWord(old *conllu.Sentence, word int, now *conllu.Sentence) int {
	if word < 1 || word > len(old.Words) {
		return 0
	}
	form := old.Word(word).Form
	was, is := wordsWith(old, form), wordsWith(now, form)
	switch {
	case len(was) == len(is):
		return is[slices.Index(was, word)]
	case len(old.Words) == len(now.Words):
		return word
	case len(is) == 0:
		return 0
	}
	away := func(id int) int { return max(id-word, word-id) }
	return slices.MinFunc(is, func(a, b int) int { return away(a) - away(b) })
}

func wordsWith(s *conllu.Sentence, form string) (ids []int) {
	for i := range s.Words {
		if s.Words[i].Form == form {
			ids = append(ids, i+1)
		}
	}
	return ids
}

// Placed returns a note with its word numbered as in a later revision, in which words may have been
// added or deleted. If the word is gone, the note is on the sentence. The transaction that read r must be open.
func Placed(r *store.Record, n treebank.Note, now *store.Revision) treebank.Note {
	if n.Word == 0 {
		return n
	}
	var then *store.Revision // what its author had before them
	for _, seq := range slices.Backward(r.History) {
		rev := r.Revision(seq)
		if rev.Time.After(n.Time) {
			continue
		}
		if rev.Layer == n.Author {
			then = rev
			break
		}
		if then == nil && (rev.Layer == Gold || rev.Layer == Auto) {
			then = rev
		}
	}
	if then != nil && then.Seq != now.Seq {
		n.Word = SameWord(r.TreeOf(then), n.Word, r.TreeOf(now))
	}
	return n
}
