package store

import "rehang/treebank"

// A Note is a remark on a sentence or one of its words. It never changes.
type Note struct {
	Sentence ID
	treebank.Note
}

func (n *Note) code(c *codec) {
	number(c, &n.Sentence)
	text(c, &n.Author)
	instant(c, &n.Time)
	number(c, &n.Kind)
	number(c, &n.Word)
	text(c, &n.Text)
	text(c, &n.Label)
	text(c, &n.Form)
}

// AddNote adds a note to its sentence.
func (tx *Tx) AddNote(id ID, n treebank.Note) error {
	seq, err := tx.take(1)
	tx.put(noteBucket, key(Seq(id), seq), encode(&Note{id, n}))
	return err
}

// Notes returns the notes on a sentence, oldest first, or for 0 all notes.
func (tx *Tx) Notes(id ID) ([]Note, error) {
	var over span
	if id != 0 {
		over.prefix = key(id)
	}
	var notes []Note
	err := tx.scan(noteBucket, over, func(k, value string) (bool, error) {
		var n Note
		if !decode(value, &n) {
			return false, tx.garbled(noteBucket, k)
		}
		notes = append(notes, n)
		return true, nil
	})
	return notes, err
}
