package advice

import (
	"cmp"
	"slices"

	"rehang/conllu"
	"rehang/parser"
)

// This file has the weights that were set by hand, and makes trees of counts where there is no model.

// The weights of a reading that goes against a settled arc. Counts and models judge each
// word by itself, so these are how a correction reorders the alternatives of the others.
const (
	fitCrossing = 0.1
	fitTwice    = 0.1 // it gives a head a second subject or object
	fitLeaf     = 0.1 // it hangs from a function word
)

func (s Subject) fitByHand(word, head int, label string) float64 {
	t, weight := s.Sentence, 1.0
	crosses := false
	for other := 1; other <= len(t.Words); other++ {
		switch w := t.Word(other); {
		case other == word || !s.anchored(other):
		case other == head && isLeaf(w.Deprel) && !isGlue(label):
			weight *= fitLeaf
		case w.Head == head && isCore(label) && conllu.Universal(w.Deprel) == conllu.Universal(label):
			weight *= fitTwice
		default:
			crosses = crosses || cross(word, head, other, w.Head)
		}
	}
	if crosses {
		weight *= fitCrossing
	}
	return weight
}

func cross(a, b, c, d int) bool {
	a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
	return a < c && c < b && b < d || c < a && a < d && d < b
}

// These know the labels of UD and SD, and say no to any other.
func isCore(label string) bool {
	return slices.Contains([]string{"nsubj", "nsubjpass", "obj", "dobj", "iobj", "pobj", "cop"}, conllu.Universal(label))
}

func isLeaf(label string) bool {
	return slices.Contains([]string{"case", "mark", "cc", "aux", "auxpass", "cop", "det", "punct", "flat", "fixed", "goeswith"}, conllu.Universal(label))
}

func isGlue(label string) bool { return label == "fixed" || label == "mwe" || label == "goeswith" }

// attachByCounts gives each word of s that has no head its likeliest reading that moves no other word.
func (a *Advisor) attachByCounts(s *conllu.Sentence) {
	var words []int
	ranked := make(map[int][]parser.Reading)
	for i, w := range s.Words {
		if w.Head == conllu.NoHead && len(a.alone(i+1)) > 0 {
			words, ranked[i+1] = append(words, i+1), a.Ranked(i+1)
		}
	}
	// The surest go first, and the others fit round them.
	slices.SortStableFunc(words, func(a, b int) int { return cmp.Compare(ranked[b][0].Prob, ranked[a][0].Prob) })
	for _, word := range words {
		if at := slices.IndexFunc(ranked[word], func(r parser.Reading) bool { return fits(s, word, r.Head) }); at >= 0 {
			s.SetArc(word, ranked[word][at].Head, ranked[word][at].Deprel)
		}
	}
}

// fits reports whether word can take the head without moving any other word.
func fits(s *conllu.Sentence, word, head int) bool {
	if head == 0 {
		return s.Root() == 0 || s.Root() == word
	}
	return !s.Dominates(word, head)
}
