package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"rehang/store"
	"rehang/treebank"
)

// Note implements the editor's Corpus.
func (s *Session) Note(id treebank.ID, n treebank.Note) error {
	n.Author, n.Time = s.viewer.name, s.p.now()
	adjudicating := s.layer == goldLayer
	if n.Kind == treebank.Ruling && !adjudicating {
		return errors.New("rulings are made in adjudication")
	}
	return s.p.db.Update(func(tx *store.Tx) error {
		r, err := s.record(tx, id)
		if err != nil {
			return err
		}
		if err := addNote(tx, r, n, adjudicating); err != nil {
			return err
		}
		if err := s.p.save(tx, r); err != nil || n.Kind != treebank.Ruling {
			return err
		}
		tx.SetMark(rulingMark, fmt.Sprint(r.Version))
		return nil
	})
}

// rulingMark changes with each ruling, so that open editors know to read them again.
const rulingMark = "ruling"

// rulings are those that a person may see, as of some value of rulingMark.
type rulings struct {
	mark  string
	notes []treebank.Note
}

// currentRulings returns the project's rulings, reading them only after a new one.
func (s *Session) currentRulings(tx *store.Tx) ([]treebank.Note, error) {
	mark, err := tx.Mark(rulingMark)
	if known := s.rulings.Load(); err == nil && known != nil && known.mark == mark {
		return known.notes, nil
	}
	all, readErr := remarks(tx, s.viewer.name, treebank.Ruling)
	if err := cmp.Or(err, readErr); err != nil {
		return nil, err
	}
	now := &rulings{mark: mark}
	for _, r := range all {
		now.notes = append(now.notes, r.Note)
	}
	s.rulings.Store(now)
	return now.notes, nil
}

// addNote adds a note to a sentence, and opens or closes flags as it says: its
// author's, or everyone's.
func addNote(tx *store.Tx, r *store.Record, n treebank.Note, everyones bool) error {
	switch n.Kind {
	case treebank.Flag:
		if !slices.Contains(r.Flags, n.Author) {
			r.Flags = append(r.Flags, n.Author)
		}
	case treebank.Resolve, treebank.Ruling, treebank.Withdraw:
		r.Flags = slices.DeleteFunc(r.Flags, func(name string) bool { return everyones || name == n.Author })
	}
	return tx.AddNote(r.ID, n)
}

// reopenThread flags a sentence again if the decision that is being undone
// resolved its flags.
func (s *Session) reopenThread(tx *store.Tx, r *store.Record, decision *store.Revision) error {
	notes, err := tx.Notes(r.ID)
	if err != nil || len(notes) == 0 || !notes[len(notes)-1].Time.Equal(decision.Time) {
		return err
	}
	again := treebank.Note{Author: s.viewer.name, Time: s.p.now(), Kind: treebank.Flag, Text: "the decision was undone"}
	return addNote(tx, r, again, false)
}

// flagged reports whether a sentence has a flag that v may know of.
func (v viewer) flagged(s *store.Sentence) bool {
	return slices.Contains(s.Flags, v.name) || len(s.Flags) > 0 && !v.hidden(s)
}

// notes returns the notes on a sentence that v may see.
func (v viewer) notes(tx *store.Tx, r *store.Record) ([]treebank.Note, error) {
	all, err := tx.Notes(r.ID)
	hidden := v.hidden(&r.Sentence)
	var seen []treebank.Note
	for _, n := range all {
		if !hidden || n.Author == v.name {
			seen = append(seen, n.Note)
		}
	}
	for _, word := range r.Guessed {
		if !hidden {
			seen = append(seen, treebank.Note{Kind: treebank.Flag, Word: word, Author: "rewrite", Text: "the change of scheme had to guess this arc"})
		}
	}
	return seen, err
}

// A Remark is a note with its sentence.
type Remark struct {
	ID     treebank.ID
	SentID string
	treebank.Note
}

// Remarks returns the notes of one kind that name may see, in no special order.
func (p *Project) Remarks(name string, kind treebank.NoteKind) ([]Remark, error) {
	return store.Get(p.db, func(tx *store.Tx) ([]Remark, error) { return remarks(tx, name, kind) })
}

func remarks(tx *store.Tx, name string, kind treebank.NoteKind) (found []Remark, _ error) {
	notes, err := tx.Notes(0)
	if err != nil {
		return nil, err
	}
	for _, n := range notes {
		if n.Kind != kind {
			continue
		}
		s, err := tx.Sentence(n.Sentence)
		if err != nil {
			return nil, err
		}
		if !s.Retired && (n.Author == name || !blind(s, name)) {
			found = append(found, Remark{s.ID, s.SentID, n.Note})
		}
	}
	return found, nil
}
