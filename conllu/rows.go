package conllu

import (
	"iter"
	"strconv"
)

// A RowID is the ID column of a line: a word's, an empty node's, or, when Last
// is set, the range of a multiword token.
type RowID struct {
	NodeID
	Last int
}

// IsWord reports whether the row is a syntactic word.
func (id RowID) IsWord() bool { return id.Empty == 0 && id.Last == 0 }

// String returns the ID as a file has it: "7", "7-8" or "7.1".
func (id RowID) String() string { return string(id.appendTo(nil)) }

func (id RowID) appendTo(buf []byte) []byte {
	buf = strconv.AppendInt(buf, int64(id.Word), 10)
	switch {
	case id.Last > 0:
		buf = strconv.AppendInt(append(buf, '-'), int64(id.Last), 10)
	case id.Empty > 0:
		buf = strconv.AppendInt(append(buf, '.'), int64(id.Empty), 10)
	}
	return buf
}

// Rows yields the words, multiword tokens and empty nodes in file order.
func (s *Sentence) Rows() iter.Seq2[RowID, *Word] {
	return func(yield func(RowID, *Word) bool) {
		tokens, empty := s.Tokens, s.Empty
		for id := 0; id <= len(s.Words); id++ {
			word := RowID{NodeID: NodeID{Word: id}}
			if len(tokens) > 0 && tokens[0].First == id {
				if !yield(RowID{word.NodeID, tokens[0].Last}, &tokens[0].Word) {
					return
				}
				tokens = tokens[1:]
			}
			if id > 0 && !yield(word, s.Word(id)) {
				return
			}
			for ; len(empty) > 0 && empty[0].ID.Word == id; empty = empty[1:] {
				if !yield(RowID{NodeID: empty[0].ID}, &empty[0].Word) {
					return
				}
			}
		}
	}
}

// Surface yields the tokens of the text: the multiword tokens, and the words
// that are in none.
func (s *Sentence) Surface() iter.Seq2[RowID, *Word] {
	return func(yield func(RowID, *Word) bool) {
		covered := 0
		for id, w := range s.Rows() {
			if id.Empty > 0 || id.Word <= covered {
				continue
			}
			covered = id.Last
			if !yield(id, w) {
				return
			}
		}
	}
}

// LineOf returns the line on which a word or empty node was read, or the
// sentence's first line if it has no such node.
func (s *Sentence) LineOf(node NodeID) int {
	line := s.Line + len(s.Comments)
	for id := range s.Rows() {
		if id == (RowID{NodeID: node}) {
			return line
		}
		line++
	}
	return s.Line
}
