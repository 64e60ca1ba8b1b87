package sitting

import (
	"fmt"
	"slices"

	"rehang/campaign/layers"
	"rehang/store"
	"rehang/treebank"
)

// Save implements the editor's Corpus.
func (s *Sitting) Save(c treebank.Change) error {
	rev := layers.NewRevision(c.Sentence, s.viewer.Name, c.Action, c.Summary)
	rev.Finished, rev.Kind, rev.Word = c.Finished, c.Kind, c.Word
	if _, err := rev.Tree(); err != nil {
		return fmt.Errorf("not saved, as it could not be read back: %w", err)
	}
	if err := c.Sentence.CheckTree(); c.Finished && err != nil {
		return fmt.Errorf("only a tree can be finished: %w", err)
	}
	s.mu.Lock()
	opened, wasOpened := s.opened[c.ID]
	noted := len(s.seen)
	s.mu.Unlock()

	var r *store.Record
	rules := s.rules()
	err := s.p.Store.Update(func(tx *store.Tx) (err error) {
		if err := s.noteSeen(tx); err != nil {
			return err
		}
		if r, err = s.record(tx, c.ID); err != nil {
			return err
		}
		if !wasOpened {
			opened = s.basis(r)
		}
		if err := s.checkBasis(r, opened, c.Finished); err != nil {
			return err
		}
		opened.unseen = opened.unseen && c.Action == treebank.Undo || c.Finished && !r.Layer(s.layer).Seen
		if err := s.write(tx, r, opened, rev); err != nil {
			return err
		}
		if err := rules.Save(tx, r); err != nil {
			return err
		}
		return s.refile(tx, r, rev)
	})
	if err != nil {
		return err
	}
	// The readings stay those that were on the screen.
	opened.start, opened.latest = r.Layer(s.layer).Start, r.Layer(s.layer).Latest
	s.mu.Lock()
	s.opened[r.ID], s.seen = opened, s.seen[min(noted, len(s.seen)):]
	s.mu.Unlock()
	return nil
}

// checkBasis returns ErrConflict if what the person was looking at has changed.
// A fresher parse is no conflict: their work goes on from the one they had.
func (s *Sitting) checkBasis(r *store.Record, opened basis, finishing bool) error {
	now := s.basis(r)
	start := r.Revision(now.start)
	rewritten := now.latest == 0 && now.start != opened.start && start.Step != 0 && start.Kind != treebank.Parsed
	if now.latest != opened.latest || rewritten || finishing && !slices.Equal(now.votes, opened.votes) {
		return treebank.ErrConflict
	}
	return nil
}

// write adds rev to the session's layer.
func (s *Sitting) write(tx *store.Tx, r *store.Record, opened basis, rev *store.Revision) error {
	own := r.Layer(s.layer)
	undo := rev.Action == treebank.Undo
	if own.Latest == 0 {
		own.Start = opened.start
	}
	if undo && layers.StateOf(own) == treebank.Finished {
		// Finishing is undone: the revision that stood before stands again.
		finish := r.Revision(own.Finished)
		if own.Blind == own.Finished && (opened.unseen || !own.Seen) {
			own.Blind, own.Seen = finish.Replaces, false
		}
		if own.Returned != 0 && own.Returned == finish.Replaces {
			layers.Withdraw(r, s.layer)
		}
		own.Finished = finish.Replaces
		if s.layer == layers.Gold {
			unsettle(r, finish)
			if err := s.reopenThread(tx, r, finish); err != nil {
				return err
			}
		}
	}
	r.SetLayer(own)
	standing := r.Revision(own.Finished)
	if s.layer == layers.Gold {
		rev.Over = s.p.Rules().DraftOver(r, rev.Action, opened.votes)
		layers.Witness(&r.Sentence, s.viewer.Name)
	}
	layers.Advance(r, s.layer, opened.start, rev)
	switch {
	case undo && rev.Finished && standing != nil:
		rev.Replaces, rev.Stood = standing.Replaces, standing.Stood // the same finish again, not a further one
	case rev.Finished && s.layer == layers.Gold && len(r.Flags) > 0:
		return addNote(tx, r, treebank.Note{Kind: treebank.Resolve, Author: rev.Author, Time: rev.Time, Text: rev.Summary}, true)
	}
	return nil
}

// unsettle takes back what a decision settled, and brings back the gold that stood before it.
func unsettle(r *store.Record, decision *store.Revision) {
	for i, l := range r.Layers {
		r.Layers[i].Settled = layers.MadeOver(r, r.Revision(decision.Replaces), l.Name)
	}
	r.Gold = nil
	if decision.Stood != 0 {
		r.Gold = []store.Seq{decision.Stood}
	}
}
