package rewrite

import (
	"slices"

	"rehang/conllu"
	"rehang/converter"
	"rehang/corpus/scheme"
)

// mendPunctuation reattaches the marks of a UD tree that break a rule or, if
// all is set, every mark. A word that hangs from a mark moves up.
func mendPunctuation(s *conllu.Sentence, all bool) {
	var faulty []int
	if !all {
		faulty = scheme.MisplacedPunctuation(s)
	}
	underMark := func(w conllu.Word) bool { return w.Head > 0 && isMark(s, w.Head) && w.Deprel != "punct" }
	if !all && faulty == nil && !slices.ContainsFunc(s.Words, underMark) {
		return
	}
	heads, err := converter.PunctuationHeads(s)
	if err != nil { // not a tree
		return
	}
	// First only what must move; if those marks then cross others, all of them.
	for _, everything := range []bool{all, true} {
		for i := range s.Words {
			if w := &s.Words[i]; everything || slices.Contains(faulty, i+1) || w.Head > 0 && isMark(s, w.Head) {
				s.SetArc(i+1, heads[i], w.Deprel)
			}
		}
		if scheme.MisplacedPunctuation(s) == nil {
			return
		}
	}
	// Among crossing arcs the usual rule cannot place every mark.
	for _, id := range scheme.MisplacedPunctuation(s) {
		if head := scheme.NearestHead(s, id); head != 0 {
			s.SetArc(id, head, s.Word(id).Deprel)
		}
	}
}

func isMark(s *conllu.Sentence, id int) bool { return conllu.Universal(s.Word(id).Deprel) == "punct" }
