package conllu

import (
	"cmp"
	"fmt"
	"strings"
)

// A Cell is the least part of a sentence that can change: one column of a row,
// one attribute of its FEATS, DEPS or MISC, or one comment.
type Cell struct {
	Row    RowID  // zero for a comment
	Column Column // ID stands for the row itself, or for how the text is divided into words there
	Name   string // the attribute, the head in DEPS, the [Extra] column, or the comment's key
}

// IsComment reports whether the cell is in no row.
func (c Cell) IsComment() bool { return c.Row == RowID{} }

// Label names the cell within its row: "LEMMA", "FEATS Case" or "comment note".
func (c Cell) Label() string {
	switch {
	case c.IsComment():
		return strings.TrimSpace(fmt.Sprintf("comment %.40s", c.Name))
	case c.Column == Extra:
		return c.Name
	case c.Column != ID:
		return strings.TrimSpace(c.Column.String() + " " + c.Name)
	case c.Row.Last > 0:
		return "multiword token"
	case c.Row.Empty > 0:
		return "empty node"
	}
	return "words"
}

// Compare orders cells as they stand in a file.
func (c Cell) Compare(other Cell) int {
	return cmp.Or(c.Row.Compare(other.Row.NodeID), cmp.Compare(other.Row.Last, c.Row.Last),
		cmp.Compare(c.Column, other.Column), strings.Compare(c.Name, other.Name))
}

// A Cause is why two values of a cell could not be merged.
type Cause uint8

// The causes of a conflict.
const (
	BothChanged Cause = iota // each side gave the cell another value
	NotAgreed                // one side changed what the other was asked to check, and left
	Recut                    // one side split, joined or deleted a word that the other changed
	NotATree                 // the arcs of the two sides do not make a tree together
	Resegmented              // the sides differ over where a sentence ends, or over an arc across that place
	NotWhole                 // the brackets or numbers of the two sides do not make whole spans together
)

// A Conflict is a cell in which a merge kept our value, and left out theirs.
// IDs, in the values too, are those of the merged sentence. An attribute or a
// comment is given whole, such as "Case=Nom", and "" means that there is none.
type Conflict struct {
	Cell
	Sentence           int    // the index among the results of [MergeRuns]
	Form               string // of the row
	Base, Ours, Theirs string
	Cause              Cause
}

// Place names the cell in its sentence: `word 3 "dogs": FEATS Number`.
func (c Conflict) Place() string {
	switch {
	case c.Cause == Resegmented:
		return "the division into sentences"
	case c.IsComment():
		return c.Label()
	}
	return fmt.Sprintf("word %v %.40q: %s", c.Row, c.Form, c.Label())
}

// String gives the place and both values, ours first.
func (c Conflict) String() string {
	text := fmt.Sprintf("%s: %q or %q", c.Place(), cmp.Or(c.Ours, "_"), cmp.Or(c.Theirs, "_"))
	switch c.Cause {
	case NotATree:
		text += ", which would not leave a tree"
	case NotWhole:
		text += ", which would break a span"
	}
	return text
}
