package editor

import (
	"cmp"
	"errors"
	"slices"
)

// A Walk is a list of hits, and the place in it.
type Walk struct {
	Title string
	Hits  []Hit
	At    int

	route  bool // it takes the place of the queue: finishing and turning follow it too
	byWord bool // settling a difference goes on to the next hit
	back   Hit  // where the person was when it began
}

// CanReturn reports whether EndWalk has anywhere to go back to.
func (w *Walk) CanReturn() bool { return w.back.ID != 0 }

// beyond returns the nearest hit in the given direction that is not in sentence id, or -1.
func (w *Walk) beyond(id ID, by int) int {
	for at := w.At; at >= 0 && at < len(w.Hits); at += by {
		if w.Hits[at].ID != id && (at != w.At || by > 0) {
			return at
		}
	}
	return -1
}

// Walk returns the hits being visited, and the present one if its sentence is open.
func (s *Session) Walk() (Walk, *Hit) {
	if w := s.walk; s.Sheet != nil && w.At < len(w.Hits) && w.Hits[w.At].ID == s.Sheet.Task.ID {
		return w, &w.Hits[w.At]
	}
	return s.walk, nil
}

// StartWalk begins to visit hits, at the given one.
func (s *Session) StartWalk(title string, hits []Hit, at int) {
	back := s.walk.back
	if back.ID == 0 {
		back = Hit{ID: s.Sheet.Task.ID, Word: s.Sheet.Cursor.Word}
	}
	if s.walk.route && s.aside.Hits == nil {
		s.aside = s.walk
	}
	s.walk = Walk{Title: title, Hits: hits, back: back}
	s.visit(at)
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
	if hit := s.walk.Hits[at]; s.Sheet != nil && s.Sheet.Task.ID == hit.ID && len(then) == 0 {
		s.Sheet.GoWord(hit.Word)
	} else {
		s.open(hit.ID, hit.Word, then...)
	}
}

// Fix makes the change that the present hit proposes, and goes to the next hit.
// A sentence that was finished, or gold, stays so.
func (s *Session) Fix() error {
	_, hit := s.Walk()
	if hit == nil || hit.Fix == nil {
		return errors.New("no fix is proposed here")
	}
	sh := s.Sheet
	before, after := sh.Sentence(), sh.Sentence().Clone()
	if err := hit.Fix(after); err != nil {
		return err
	}
	if err := after.CheckTree(); err != nil && before.CheckTree() == nil {
		return err
	}
	st, action := step{sentence: after, finished: sh.Finished(), summary: cmp.Or(hit.Proposal, "fixed")}, Edit
	if gold := sh.Task.Gold; s.Role == Adjudicating && gold != nil && gold.String() == before.String() {
		st.finished = true
	}
	if st.finished {
		action = Finish
	}
	sh.push(st)
	sh.alternatives = nil
	s.changed(action, st.summary, before)
	s.passHit(func() { s.finished = sh.Task.ID })
	return nil
}

// Dismiss leaves the word of the present hit as it is, for good if it was a suspect, and goes to the next hit.
func (s *Session) Dismiss() error {
	_, hit := s.Walk()
	if hit == nil || !hit.Suspect && hit.Fix == nil {
		return errors.New("there is nothing to dismiss here")
	}
	if t := s.Sheet.Sentence(); hit.Suspect && hit.Word > 0 && hit.Word <= len(t.Words) {
		w := t.Word(hit.Word)
		s.Note(Note{Kind: Dismiss, Word: hit.Word, Text: hit.Reason, Label: w.Deprel, Form: w.Form})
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
