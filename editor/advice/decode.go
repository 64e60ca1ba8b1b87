package advice

import (
	"slices"

	"rehang/conllu"
)

// Given reports whether the person has set or confirmed a cell.
func (s Subject) Given(word int, column conllu.Column) bool {
	return s.Settled != nil && s.Settled(word, column)
}

// anchored reports whether a word has a head that the person has set or confirmed.
func (s Subject) anchored(word int) bool {
	return s.Given(word, conllu.Head) && s.Sentence.Word(word).Head != conllu.NoHead
}

// loose reports whether a word's arc is nobody's judgement: it has none, or an edit of another word made it.
func (s Subject) loose(word int) bool {
	return !s.anchored(word) && (s.Sentence.Word(word).Head == conllu.NoHead || slices.Contains(s.Loose, word))
}

func sameArc(a, b *conllu.Word) bool { return a.Head == b.Head && a.Deprel == b.Deprel }

// decoded returns the model's best tree around all that the person has set. Only the
// loose words move in it, and those about which that has changed the model's mind:
// the others may have arcs from someone who knew better than the model.
func (a *Advisor) decoded() *conllu.Sentence {
	if a.tree != nil {
		return a.tree
	}
	s, free, touched := a.Sentence, make([]bool, len(a.Sentence.Words)+1), false
	for word := 1; word < len(free); word++ {
		free[word] = !a.anchored(word) && (!a.Judged || a.loose(word))
		touched = touched || a.anchored(word) || a.loose(word) || a.Given(word, conllu.UPOS)
	}
	if a.tree = s; !touched || !slices.Contains(free, true) {
		return s
	}
	a.tree = a.complete(free)
	again := false
	for word := 1; word < len(free); word++ {
		w := a.tree.Word(word)
		moves := !sameArc(w, s.Word(word))
		free[word] = free[word] && (a.loose(word) || moves && !sameArc(w, a.analysis.parsed.Word(word)))
		again = again || moves && !free[word]
	}
	if again {
		a.tree = a.complete(free)
	}
	return a.tree
}

// complete returns a copy of the sentence with the model's arcs for the free words.
func (a *Advisor) complete(free []bool) *conllu.Sentence {
	s := a.Sentence.Clone()
	a.analysis.Complete(s, func(word int, column conllu.Column) bool {
		w := a.Sentence.Word(word)
		switch column {
		case conllu.Head:
			return !free[word]
		case conllu.Deprel:
			return (!free[word] || a.Given(word, column) && w.Head == conllu.NoHead) && w.Deprel != ""
		case conllu.UPOS:
			return w.UPOS != ""
		}
		return true
	}, a.Scheme)
	for word := 1; word <= len(s.Words); word++ {
		if w := s.Word(word); free[word] && !a.Scheme.PermitsLabel(w.Deprel) {
			s.SetArc(word, w.Head, a.BestLabel(word, w.Head))
		}
	}
	return s
}

// possible reports whether a tree with the anchored arcs can give a word a head.
func (s Subject) possible(word, head int) bool {
	t := s.Sentence
	if root := t.Root(); head == 0 {
		return root == 0 || root == word || !s.anchored(root)
	}
	for range t.Words {
		if head == word || head == 0 || !s.anchored(head) {
			break
		}
		head = t.Word(head).Head
	}
	return head != word
}

// Suggest gives s, a copy of the sentence, all that is suggested: one tree, and the taggings of some words.
func (a *Advisor) Suggest(s *conllu.Sentence, retagged []int) {
	if a.HasModel() {
		for i, w := range a.decoded().Words {
			s.SetArc(i+1, w.Head, w.Deprel)
		}
	} else {
		a.attachByCounts(s)
	}
	for _, word := range retagged {
		w := s.Word(word)
		if t, ok := a.suggestedTagging(word); ok && a.HasMorphology() {
			w.Lemma, w.UPOS, w.Feats = t.Lemma, t.UPOS, t.Feats
		} else if tags := a.likelyTags(word); len(tags) > 0 && w.UPOS == "" {
			w.UPOS = tags[0].Name
		}
	}
}
