package standard

import (
	"slices"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/store"
	"rehang/treebank"
)

// This file compares converted trees with gold, which may be in a later standard.

// Original returns the revision that rewrites have made rev of. The transaction that
// read r must be open.
func (s *Standard) Original(r *store.Record, rev *store.Revision) *store.Revision {
	for rev.Parent != 0 && (rev.Kind == treebank.Rewritten || slices.ContainsFunc(s.all, func(rw *Rewrite) bool { return rw.Step == rev.Step })) {
		rev = r.Revision(rev.Parent)
	}
	return rev
}

// HasOneOff reports whether a rewrite that does not last has had a part in rev. r has its whole history.
func (s *Standard) HasOneOff(r *store.Record, rev *store.Revision) bool {
	for original := s.Original(r, rev); rev != original; rev = r.Revision(rev.Parent) {
		if !slices.ContainsFunc(s.all, func(rw *Rewrite) bool { return rw.Step == rev.Step && rw.Lasts }) {
			return true
		}
	}
	return false
}

// AsIfThen gives a fresh conversion of a sentence the history of an earlier one. That
// was stored as original at some moment, and has been rewritten to start since.
func (s *Standard) AsIfThen(fresh, original *conllu.Sentence, moment store.Seq, start *conllu.Sentence) error {
	if len(s.all) == 0 && original == start {
		return nil
	}
	var passed Passage
	for _, rw := range s.all {
		if rw.Lasts || rw.Grammar != nil && rw.after < moment && moment < rw.until {
			passed = append(passed, rw)
		}
	}
	fresh.Comments = slices.Clone(original.Comments)
	if _, err := passed.Apply(fresh); err != nil {
		return err
	}
	// One-offs cannot be run again. Where the converter does as it did, so would they.
	then, err := s.Since(moment).Pass(original)
	if err != nil || len(then.Words) != len(fresh.Words) || len(start.Words) != len(fresh.Words) {
		return err
	}
	for i, w := range start.Words {
		if sameArc(&fresh.Words[i], &then.Words[i]) {
			fresh.Words[i].Head, fresh.Words[i].Deprel = w.Head, w.Deprel
		}
	}
	return nil
}

func sameArc(a, b *conllu.Word) bool { return a.Head == b.Head && a.Deprel == b.Deprel }

// Preimage returns a tree that the passage makes into the gold, punctuation aside, or
// nil if it finds none. Rules cannot be run backwards, so it takes the nearest of some
// guesses, and changes one arc at a time for as long as that brings it nearer.
// labels are those that it may use beside the gold's own.
func (p Passage) Preimage(gold *conllu.Sentence, labels []scheme.Label, guesses ...*conllu.Sentence) *conllu.Sentence {
	s := &search{passage: p, gold: gold}
	for _, guess := range guesses {
		if len(guess.Words) == len(gold.Words) {
			s.try(guess)
		}
	}
	if s.best == nil {
		return nil
	}
	wholesale := s.best.Clone()
	for _, id := range s.wrong {
		wholesale.SetArc(id, gold.Word(id).Head, gold.Word(id).Deprel)
	}
	s.try(wholesale)
	for range 2 { // mending one word may open the way for an earlier one
		for _, id := range s.wrong {
			if slices.Contains(s.wrong, id) {
				s.mend(id, labels)
			}
		}
	}
	if len(s.wrong) > 0 {
		return nil
	}
	return s.best
}

// A search is the state of one Preimage.
type search struct {
	passage    Passage
	gold, best *conllu.Sentence
	wrong      []int // the words that best does not bring out right
}

// try takes a tree if it is better than the best so far.
func (s *search) try(tree *conllu.Sentence) bool {
	if s.best != nil && len(s.wrong) == 0 || tree.CheckTree() != nil {
		return false
	}
	image, err := s.passage.Pass(tree)
	if err != nil || len(image.Words) != len(s.gold.Words) {
		return false
	}
	var wrong []int
	for i := range image.Words {
		if w := &s.gold.Words[i]; w.Deprel != "punct" && !sameArc(w, &image.Words[i]) {
			wrong = append(wrong, i+1)
		}
	}
	better := s.best == nil || len(wrong) < len(s.wrong)
	if better {
		s.best, s.wrong = tree, wrong
	}
	return better
}

// mend looks for one change that brings a word out right. Rules that turn an arc
// round put the word's head in its place, or its head's head in that of its head.
func (s *search) mend(id int, labels []scheme.Label) {
	now, want := s.best.Word(id), s.gold.Word(id)
	move := func(word, head int, label string) bool {
		if word == 0 || word == head || (head == 0) != (label == "root") || s.best.Word(word).Head == head && s.best.Word(word).Deprel == label {
			return false
		}
		tree := s.best.Clone()
		tree.SetArc(word, head, label)
		return s.try(tree)
	}
	heads := []int{want.Head, now.Head}
	if want.Head > 0 {
		heads = append(heads, s.best.Word(want.Head).Head)
	}
	heads = slices.Compact(heads)
	for _, head := range heads {
		if move(id, head, want.Deprel) || move(id, head, now.Deprel) || now.Head > 0 && move(now.Head, head, s.best.Word(now.Head).Deprel) {
			return
		}
	}
	for _, head := range heads[:min(2, len(heads))] {
		if slices.ContainsFunc(labels, func(l scheme.Label) bool { return move(id, head, l.Name) }) {
			return
		}
	}
}
