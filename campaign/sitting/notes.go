package sitting

import (
	"errors"
	"slices"
	"time"

	"rehang/campaign/layers"
	"rehang/store"
	"rehang/treebank"
)

// Note implements the editor's Corpus.
func (s *Sitting) Note(id treebank.ID, n treebank.Note) error {
	n.Author, n.Time = s.viewer.Name, time.Now()
	adjudicating := s.layer == layers.Gold
	if n.Kind == treebank.Rule && !adjudicating {
		return errors.New("rulings are made in adjudication")
	}
	if n.Kind == treebank.SendBack && !adjudicating {
		return errors.New("only an adjudicator sends work back")
	}
	rules := s.rules()
	return s.p.Store.Update(func(tx *store.Tx) error {
		r, err := s.record(tx, id)
		if err != nil {
			return err
		}
		if err := addNote(tx, r, n, adjudicating); err != nil {
			return err
		}
		if err := rules.Save(tx, r); err != nil || n.Kind != treebank.Rule {
			return err
		}
		return s.rule(tx, r, n)
	})
}

// addNote adds a note to a sentence, and opens or closes flags as it says: its
// author's or, if they are adjudicating, everyone's.
func addNote(tx *store.Tx, r *store.Record, n treebank.Note, adjudicating bool) error {
	n.Answers = adjudicating && n.Kind != treebank.Dismiss && n.Kind != treebank.SendBack &&
		slices.ContainsFunc(r.Flags, func(name string) bool { return name != n.Author })
	switch n.Kind {
	case treebank.SendBack:
		if err := layers.SendBack(r, n.To, n.Author); err != nil {
			return err
		}
		r.Flags = slices.DeleteFunc(r.Flags, func(name string) bool { return name == n.To || name == n.Author })
	case treebank.Flag:
		if !slices.Contains(r.Flags, n.Author) {
			r.Flags = append(r.Flags, n.Author)
		}
	case treebank.Resolve, treebank.Rule, treebank.Withdraw:
		r.Flags = slices.DeleteFunc(r.Flags, func(name string) bool { return adjudicating || name == n.Author })
	}
	return tx.AddNote(r.ID, n)
}

// reopenThread flags a sentence again if the decision that is being undone
// resolved its flags.
func (s *Sitting) reopenThread(tx *store.Tx, r *store.Record, decision *store.Revision) error {
	notes, err := tx.Notes(r.ID)
	if err != nil || len(notes) == 0 || !notes[len(notes)-1].Time.Equal(decision.Time) {
		return err
	}
	again := treebank.Note{Author: s.viewer.Name, Time: time.Now(), Kind: treebank.Flag, Text: "the decision was undone"}
	return addNote(tx, r, again, false)
}
