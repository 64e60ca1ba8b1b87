package campaign

import (
	"rehang/campaign/layers"
	"rehang/store"
	"rehang/treebank"
)

// A Remark is a note with its sentence.
type Remark struct {
	ID     treebank.ID
	SentID string
	treebank.Note
}

// Remarks returns the notes of one kind that name may see, in no special order.
func (p *Project) Remarks(name string, kind treebank.NoteKind) ([]Remark, error) {
	return store.Get(p.Store, func(tx *store.Tx) ([]Remark, error) { return RemarksIn(tx, name, kind) })
}

// RemarksIn is [Project.Remarks] within a transaction.
func RemarksIn(tx *store.Tx, name string, kind treebank.NoteKind) (found []Remark, _ error) {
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
		if !s.Retired && (n.Author == name || !layers.Blind(s, name)) {
			found = append(found, Remark{s.ID, s.SentID, n.Note})
		}
	}
	return found, nil
}
