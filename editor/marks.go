package editor

import (
	"fmt"
	"slices"

	"rehang/conllu"
	"rehang/corpus/scheme"
)

// A MarkKind is a reason to look at a word. Later ones are graver.
type MarkKind uint8

// The kinds of mark.
const (
	Unmarked  MarkKind = iota
	Unsure             // the model doubts its reading, or an edit moved it
	Suggested          // a correction has made another reading likelier
	Broken             // it breaks a rule, or is not in the tree
	Differs            // the annotators differ on it, and it is not yet settled
)

// A Mark draws the eye to a word.
type Mark struct {
	Kind   MarkKind
	Reason string
}

const (
	// sure is the probability under which a reading is marked. A higher one
	// makes Tab stop at more right words, a lower one pass more wrong ones.
	sure = 0.8
	// sureTag is the same for a tag, which is marked only if another is likelier.
	sureTag = 0.4
)

// mark works out the sheet's faults and marks.
func (s *Session) mark() {
	sh := s.Sheet
	t := sh.Sentence()
	sh.settle()
	for i := range sh.Versions {
		sh.Versions[i].alignTo(t)
	}
	sh.Faults, sh.Marks = s.Scheme.Check(t), make([]Mark, len(t.Words))
	raise := func(word int, m Mark) {
		if at := &sh.Marks[max(word, 1)-1]; m.Kind > at.Kind {
			*at = m
		}
	}
	for _, f := range sh.Faults {
		if f.Severity == scheme.Error {
			raise(f.Word, Mark{Broken, f.Message})
		}
	}
	for i, w := range t.Words {
		if w.Head == conllu.NoHead {
			raise(i+1, Mark{Broken, "It has no head yet."})
		} else if !sh.Finished() && !s.Agreed(i+1) {
			raise(i+1, s.doubt(i+1))
		}
	}
	for _, f := range sh.Faults {
		raise(f.Word, Mark{Unsure, f.Message})
	}
	for _, st := range sh.done {
		for _, arc := range st.review {
			if word := max(arc.Dependent.Word, 1); t.Node(arc.Dependent) != nil && slices.Contains(t.ArcsTo(arc.Dependent), arc) && sh.settled[word-1] != settledAll {
				raise(word, Mark{Unsure, fmt.Sprintf("Its enhanced arc %s may no longer hold.", arc)})
			}
		}
	}
	s.markDifferences(raise)
}

// doubt returns the mark that the model or the counts give a word that has a head.
func (s *Session) doubt(word int) Mark {
	sh := s.Sheet
	t := sh.Sentence()
	w, settled := t.Word(word), sh.settled[word-1]
	switch {
	case settled.has(conllu.Head) || sh.oracle == nil:
	case settled&displaced != 0 && sh.analysis == nil:
		return Mark{Unsure, "An edit moved it."}
	case sh.analysis == nil:
		if s.index.unheardOf(t, word) {
			return Mark{Unsure, "No other tree has this label between these tags."}
		}
	default:
		if m := s.doubtArc(word); m.Kind != Unmarked {
			return m
		}
	}
	if sh.analysis != nil && w.UPOS != "" && !settled.has(conllu.UPOS) && slices.Contains(s.Columns, conllu.UPOS) {
		if tags := sh.analysis.UPOS(word); len(tags) > 0 && tags[0].Name != w.UPOS && probOf(tags, w.UPOS) < sureTag {
			return Mark{Unsure, fmt.Sprintf("The parser would tag it %s.", tags[0].Name)}
		}
	}
	return Mark{}
}

func (s *Session) doubtArc(word int) Mark {
	t := s.Sheet.Sentence()
	w, ranked := t.Word(word), s.rank(word)
	if len(ranked) == 0 {
		return Mark{}
	}
	best, prob := ranked[0], readingProb(ranked, w)
	alone := s.readings(word)[0]
	moved := best.Head != alone.Head || best.Deprel != alone.Deprel || s.Sheet.settled[word-1]&displaced != 0
	switch {
	case prob >= sure:
		return Mark{}
	case prob < best.Prob && moved:
		return Mark{Suggested, "After your correction, " + Describe(t, best.Head, best.Deprel) + " is likelier."}
	case prob < best.Prob && best.Prob > 0.5:
		return Mark{Unsure, "The parser prefers " + Describe(t, best.Head, best.Deprel) + "."}
	}
	return Mark{Kind: Unsure}
}
