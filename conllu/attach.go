package conllu

import (
	"cmp"
	"fmt"
	"slices"
)

// The labels that edits give to the arcs they have to make. Stanford and
// Universal Dependencies share them all.
const (
	labelRoot      = "root"
	labelDep       = "dep"
	labelParataxis = "parataxis"
	labelGoeswith  = "goeswith"
)

// An Effect is what an edit did, or left in doubt, beyond what was asked.
type Effect struct {
	Moved  []int // other words that got a new head, in order
	Review []Arc // enhanced arcs that were left alone but may no longer hold
}

// Attach makes head the head of word dep, with the given label; head 0 makes
// it the root. It returns an error and changes nothing if there is no such
// word, the two are the same, or the label cannot be written.
//
// A tree stays a tree, so other words may have to move:
//
//   - If head is below dep, it takes dep's old place, head and label.
//   - If dep becomes the root, the old root goes below it, with dep's old label.
//
// What is not a tree never gets worse: dep leaves any cycle that it was on,
// and a new root gathers all the others.
//
// In DEPS, the arc that repeats a moved word's basic arc follows it.
func (s *Sentence) Attach(dep, head int, deprel string) (Effect, error) {
	if err := s.checkWord(dep); err != nil {
		return Effect{}, err
	}
	if head != 0 {
		if err := s.checkWord(head); err != nil {
			return Effect{}, err
		}
	}
	if head == dep {
		return Effect{}, fmt.Errorf("word %d cannot be its own head", dep)
	}
	deprel, err := cleanValue(Deprel, deprel)
	if err != nil {
		return Effect{}, err
	}
	return s.apply(dep, s.planAttach(move{dep, head, deprel})), nil
}

// Relabel changes the label of a word and leaves its head alone. DEPS follows
// as in [Sentence.Attach].
func (s *Sentence) Relabel(id int, deprel string) (Effect, error) {
	if err := s.checkWord(id); err != nil {
		return Effect{}, err
	}
	deprel, err := cleanValue(Deprel, deprel)
	if err != nil {
		return Effect{}, err
	}
	return s.apply(id, []move{{id, s.Words[id-1].Head, deprel}}), nil
}

// A move is the new basic arc of one word.
type move struct {
	dep, head int
	deprel    string
}

// planAttach returns m and the moves that must go with it.
func (s *Sentence) planAttach(m move) []move {
	moves := []move{m}
	old := s.Words[m.dep-1]
	switch {
	case m.head == 0:
		label := old.Deprel
		if old.Head == 0 || label == "" {
			label = labelDep
		}
		for i, w := range s.Words {
			if w.Head == 0 && i+1 != m.dep {
				moves = append(moves, move{i + 1, m.dep, label})
			}
		}
	case !s.Dominates(m.dep, m.head):
	case !s.Dominates(m.dep, m.dep):
		moves = append(moves, move{m.head, old.Head, old.Deprel})
	case s.Root() == 0: // dep was on a cycle, so its old place is no place to take
		moves = append(moves, move{m.head, 0, labelRoot})
	default:
		moves = append(moves, move{m.head, s.Root(), cmp.Or(s.Words[m.head-1].Deprel, labelDep)})
	}
	return moves
}

// apply makes the moves, of which the one for word asked is no side effect.
func (s *Sentence) apply(asked int, moves []move) Effect {
	moves = slices.DeleteFunc(moves, func(m move) bool {
		w := &s.Words[m.dep-1]
		return w.Head == m.head && w.Deprel == m.deprel
	})
	var effect Effect
	doubted := s.doubtedArcs(moves)
	s.keepConnected(func() {
		for _, m := range moves {
			s.SetArc(m.dep, m.head, m.deprel)
			if m.dep != asked {
				effect.Moved = append(effect.Moved, m.dep)
			}
		}
	})
	for _, arc := range doubted {
		if slices.Contains(s.ArcsTo(arc.Dependent), arc) {
			effect.Review = append(effect.Review, arc)
		}
	}
	return effect
}

// SetArc gives word dep a head and a label, and lets its DEPS follow, with no
// check at all. It is for programs that make several changes and call
// [Sentence.CheckTree] after the last; for one change use [Sentence.Attach].
func (s *Sentence) SetArc(dep, head int, deprel string) {
	w := &s.Words[dep-1]
	if w.Head == head && w.Deprel == deprel {
		return
	}
	if w.Deps != "" || (w.Head == NoHead || w.Deprel == "") && s.HasEnhanced() {
		w.follow(move{dep, head, deprel})
	}
	w.Head, w.Deprel = head, deprel
}

// Root returns the ID of the first word whose head is 0, or 0 if none is.
func (s *Sentence) Root() int {
	for i := range s.Words {
		if s.Words[i].Head == 0 {
			return i + 1
		}
	}
	return 0
}

// Dominates reports whether following heads up from word id leads to word top.
// A word dominates itself only on a cycle.
func (s *Sentence) Dominates(top, id int) bool {
	for range s.Words {
		if !s.hasWord(id) {
			return false
		}
		if id = s.Words[id-1].Head; id == top {
			return true
		}
	}
	return false
}

// depth counts the words from id up to the root, and stops counting on a cycle.
func (s *Sentence) depth(id int) int {
	n := 0
	for ; s.hasWord(id) && n <= len(s.Words); n++ {
		id = s.Words[id-1].Head
	}
	return n
}

// likeliestHead picks, of one or more words, the one to stand for them all:
// the first with the most words below it, and punctuation only as a last resort.
func (s *Sentence) likeliestHead(ids []int) int {
	weight := func(id int) int {
		n := 0
		if !isPunctuation(s.Words[id-1].Form) {
			n = len(s.Words)
		}
		for i := range s.Words {
			if s.Dominates(id, i+1) {
				n++
			}
		}
		return n
	}
	return slices.MaxFunc(ids, func(a, b int) int { return cmp.Compare(weight(a), weight(b)) })
}

func (s *Sentence) dependents(head int) []int {
	var ids []int
	for i := range s.Words {
		if s.Words[i].Head == head && i+1 != head {
			ids = append(ids, i+1)
		}
	}
	return ids
}

func (s *Sentence) hasWord(id int) bool { return 1 <= id && id <= len(s.Words) }

func (s *Sentence) checkWord(id int) error {
	if !s.hasWord(id) {
		return fmt.Errorf("there is no word %d: the sentence has %d", id, len(s.Words))
	}
	return nil
}
