package store

import (
	"strconv"

	"rehang/internal/codec"
	"rehang/treebank"
)

// A Note is a remark on a sentence or one of its words. It never changes.
type Note struct {
	Sentence ID
	treebank.Note
}

// Code implements [codec.Coder].
func (n *Note) Code(c *codec.Codec) {
	codec.Number(c, &n.Sentence)
	codec.String(c, &n.Author)
	codec.Time(c, &n.Time)
	codec.Number(c, &n.Kind)
	codec.Number(c, &n.Word)
	codec.String(c, &n.Text)
	codec.String(c, &n.Label)
	codec.String(c, &n.Form)
	if c.More(n.To != "" || n.Answers) {
		codec.String(c, &n.To)
		codec.Bool(c, &n.Answers)
	}
}

// NoteMark names the mark that changes with every note.
const NoteMark = "last note"

// AddNote adds a note to its sentence.
func (tx *Tx) AddNote(id ID, n treebank.Note) error {
	seq, err := tx.take(1)
	tx.put(noteBucket, key(Seq(id), seq), encode(&Note{id, n}))
	tx.SetMark(NoteMark, strconv.FormatUint(uint64(seq), 10))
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
		if !codec.Decode(value, &n) {
			return false, tx.garbled(noteBucket, k)
		}
		notes = append(notes, n)
		return true, nil
	})
	return notes, err
}
