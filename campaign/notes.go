package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"rehang/editor"
	"rehang/store"
)

// Note implements [editor.Corpus].
func (s *Session) Note(id editor.ID, n editor.Note) error {
	note := store.Note{
		Author: s.viewer.name, Time: s.p.now(), Kind: uint8(n.Kind), Word: n.Word, Text: n.Text, Label: n.Label, Form: n.Form,
	}
	adjudicating := s.layer == goldLayer
	if n.Kind == editor.Ruling && !adjudicating {
		return errors.New("rulings are made in adjudication")
	}
	return forEditor(s.p.db.Update(func(tx *store.Tx) error {
		r, err := s.record(tx, id)
		if err != nil {
			return err
		}
		if err := addNote(tx, r, note, adjudicating); err != nil {
			return err
		}
		if err := s.p.save(tx, r); err != nil || n.Kind != editor.Ruling {
			return err
		}
		tx.SetMark(rulingMark, fmt.Sprint(r.Version))
		return nil
	}))
}

// rulingMark changes with each ruling, so that open editors know to read them again.
const rulingMark = "ruling"

// rulings are those that a person may see, as of some value of rulingMark.
type rulings struct {
	mark  string
	notes []editor.Note
}

// currentRulings returns the project's rulings, reading them only after a new one.
func (s *Session) currentRulings(tx *store.Tx) ([]editor.Note, error) {
	mark, err := tx.Mark(rulingMark)
	if known := s.rulings.Load(); err == nil && known != nil && known.mark == mark {
		return known.notes, nil
	}
	all, readErr := remarks(tx, s.viewer.name, editor.Ruling)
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
func addNote(tx *store.Tx, r *store.Record, n store.Note, everyones bool) error {
	switch editor.NoteKind(n.Kind) {
	case editor.Flag:
		if !slices.Contains(r.Flags, n.Author) {
			r.Flags = append(r.Flags, n.Author)
		}
	case editor.Resolve, editor.Ruling, editor.Withdraw:
		r.Flags = slices.DeleteFunc(r.Flags, func(name string) bool { return everyones || name == n.Author })
	}
	n.Sentence = r.ID
	return tx.AddNote(n)
}

// reopenThread flags a sentence again if the decision that is being undone
// resolved its flags.
func (s *Session) reopenThread(tx *store.Tx, r *store.Record, decision *store.Revision) error {
	notes, err := tx.Notes(r.ID)
	if err != nil || len(notes) == 0 || !notes[len(notes)-1].Time.Equal(decision.Time) {
		return err
	}
	again := store.Note{Author: s.viewer.name, Time: s.p.now(), Kind: uint8(editor.Flag), Text: "the decision was undone"}
	return addNote(tx, r, again, false)
}

// flagged reports whether a sentence has a flag that v may know of.
func (v viewer) flagged(s *store.Sentence) bool {
	return slices.Contains(s.Flags, v.name) || len(s.Flags) > 0 && !v.hidden(s)
}

// notes returns the notes on a sentence that v may see.
func (v viewer) notes(tx *store.Tx, r *store.Record) ([]editor.Note, error) {
	all, err := tx.Notes(r.ID)
	hidden := v.hidden(&r.Sentence)
	var seen []editor.Note
	for _, n := range all {
		if !hidden || n.Author == v.name {
			seen = append(seen, forThread(n))
		}
	}
	for _, word := range r.Guessed {
		if !hidden {
			seen = append(seen, editor.Note{Kind: editor.Flag, Word: word, Author: "rewrite", Text: "the change of scheme had to guess this arc"})
		}
	}
	return seen, err
}

func forThread(n store.Note) editor.Note {
	return editor.Note{
		Kind: editor.NoteKind(n.Kind), Word: n.Word, Text: n.Text, Label: n.Label, Form: n.Form, Author: n.Author, Time: n.Time,
	}
}

// A Remark is a note with its sentence.
type Remark struct {
	ID     editor.ID
	SentID string
	editor.Note
}

// Remarks returns the notes of one kind that name may see, in no special order.
func (p *Project) Remarks(name string, kind editor.NoteKind) ([]Remark, error) {
	return store.Get(p.db, func(tx *store.Tx) ([]Remark, error) { return remarks(tx, name, kind) })
}

func remarks(tx *store.Tx, name string, kind editor.NoteKind) (found []Remark, _ error) {
	notes, err := tx.Notes(0)
	if err != nil {
		return nil, err
	}
	for _, n := range notes {
		if editor.NoteKind(n.Kind) != kind {
			continue
		}
		s, err := tx.Sentence(n.Sentence)
		if err != nil {
			return nil, err
		}
		if !s.Retired && (n.Author == name || !blind(s, name)) {
			found = append(found, Remark{editor.ID(s.ID), s.SentID, forThread(n)})
		}
	}
	return found, nil
}
