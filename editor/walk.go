package editor

import (
	"cmp"
	"errors"
	"slices"

	"rehang/treebank"
)

// A Walk is a list of hits, and the place in it.
type Walk struct {
	Title string
	Hits  []treebank.Hit
	At    int

	route  bool         // it takes the place of the queue: finishing and turning follow it too
	byWord bool         // settling a difference goes on to the next hit
	back   treebank.Hit // where the person was when it began
}

// CanReturn reports whether EndWalk has anywhere to go back to.
func (w *Walk) CanReturn() bool { return w.back.ID != 0 }

// beyond returns the nearest hit in the given direction that is not in sentence id, or -1.
func (w *Walk) beyond(id treebank.ID, by int) int {
	for at := w.At; at >= 0 && at < len(w.Hits); at += by {
		if w.Hits[at].ID != id && (at != w.At || by > 0) {
			return at
		}
	}
	return -1
}

// sentencesAfter returns up to n of the next sentences with hits, other than id.
func (w *Walk) sentencesAfter(id treebank.ID, n int) (ids []treebank.ID) {
	for at := w.At; at < len(w.Hits) && len(ids) < n; at++ {
		if next := w.Hits[at].ID; next != id && !slices.Contains(ids, next) {
			ids = append(ids, next)
		}
	}
	return ids
}

// Walk returns the hits being visited, and the present one if its sentence is open.
func (s *Session) Walk() (Walk, *treebank.Hit) {
	if w := s.walk; s.Buffer != nil && w.At < len(w.Hits) && w.Hits[w.At].ID == s.Buffer.Task.ID {
		return w, &w.Hits[w.At]
	}
	return s.walk, nil
}

// StartWalk begins to visit hits, at the given one.
func (s *Session) StartWalk(title string, hits []treebank.Hit, at int) { s.startWalk(title, hits, at) }

func (s *Session) startWalk(title string, hits []treebank.Hit, at int, then ...func()) {
	back := s.walk.back
	if back.ID == 0 && s.Buffer != nil {
		back = treebank.Hit{ID: s.Buffer.Task.ID, Word: s.Buffer.Cursor.Word}
	}
	if s.walk.route && s.aside.Hits == nil {
		s.aside = s.walk
	}
	s.walk = Walk{Title: title, Hits: hits, back: back}
	s.visit(at, then...)
}

// EndWalk returns to where the person was when they began a walk, if they did.
func (s *Session) EndWalk() {
	if back := s.walk.back; back.ID != 0 {
		s.walk, s.aside = s.aside, Walk{}
		s.open(back.ID, back.Word)
	}
}

// Step visits the next hit (by is 1) or the one before (-1), wrapping around.
func (s *Session) Step(by int) error {
	n := len(s.walk.Hits)
	if n == 0 {
		return errors.New("there are no matches to visit; search first")
	}
	s.visit((s.walk.At + by + n) % n)
	return nil
}

func (s *Session) visit(at int, then ...func()) {
	s.walk.At = at
	if hit := s.walk.Hits[at]; s.Buffer != nil && s.Buffer.Task.ID == hit.ID && len(then) == 0 {
		s.Buffer.GoWord(hit.Word)
	} else {
		s.open(hit.ID, hit.Word, then...)
	}
}

// Take gives the word under the cursor its nth alternative, or its disputed cell its nth
// value, counting from 1. If that settles a difference, the cursor goes on to the next:
// along the list being worked through, unless the sentence can now be decided.
// Otherwise it may go on to the likeliest error.
func (s *Session) Take(n int) error {
	b := s.Buffer
	differed, steps := b.Marks[b.Word()-1].Kind == Differs, len(b.history.done)
	if err := b.take(n); err != nil {
		return err
	}
	if len(b.history.done) > steps && b.history.present().kind == treebank.Divided {
		b.GoWord(len(b.Marks)) // what waited for the words begins at the top
	} else if !differed || b.Marks[b.Word()-1].Kind == Differs {
		if len(b.history.done) > steps && s.goesOn() {
			s.goOn()
		}
		return nil
	}
	switch {
	case b.Count(Differs) == 0:
		if s.Message.Text == "" && s.Role == Adjudicating {
			s.Say("No difference is open: finish the sentence to record the decision.")
		}
	case s.walk.route && s.walk.byWord && s.walk.At+1 < len(s.walk.Hits):
		s.visit(s.walk.At + 1)
	default:
		b.NextMark(1)
	}
	return nil
}

// Fix makes the change that the present hit proposes, and goes to the next hit.
// A sentence that was finished, or gold, stays so.
func (s *Session) Fix() error {
	_, hit := s.Walk()
	if hit == nil || hit.Fix == nil {
		return errors.New("no fix is proposed here")
	}
	b := s.Buffer
	before, after := b.Sentence(), b.Sentence().Clone()
	if err := hit.Fix(after); err != nil {
		return err
	}
	if err := after.CheckTree(); err != nil && before.CheckTree() == nil {
		return err
	}
	st := step{sentence: after, finished: b.Finished(), summary: cmp.Or(hit.Proposal, "fixed")}
	if gold := b.Task.Gold; s.Role == Adjudicating && gold != nil && gold.Equal(before) {
		st.finished = true
	}
	b.alternatives = nil
	b.push(st)
	s.passHit(func() { s.finished = b.Task.ID })
	return nil
}

// Dismiss leaves the word of the present hit as it is, for good if it was a suspect, and goes to the next hit.
func (s *Session) Dismiss() error {
	_, hit := s.Walk()
	if hit == nil || !hit.Suspect && hit.Fix == nil {
		return errors.New("there is nothing to dismiss here")
	}
	if t := s.Buffer.Sentence(); hit.Suspect && hit.Word > 0 && hit.Word <= len(t.Words) {
		w := t.Word(hit.Word)
		s.Note(treebank.Note{Kind: treebank.Dismiss, Word: hit.Word, Text: hit.Reason, Label: cmp.Or(hit.Doubted, w.Deprel), Form: w.Form})
	}
	s.passHit()
	return nil
}

// passHit takes the present hit off the list, and visits the one after it.
func (s *Session) passHit(then ...func()) {
	w := &s.walk
	w.Hits = slices.Delete(slices.Clone(w.Hits), w.At, w.At+1)
	if len(w.Hits) == 0 {
		s.Say("All done: that was the last one.")
		return
	}
	s.visit(w.At%len(w.Hits), then...)
}
