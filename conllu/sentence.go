// Package conllu holds dependency-annotated sentences: reading them from
// CoNLL-U, CoNLL-U Plus and CoNLL-X, editing them, and writing them back.
//
// A sentence that is read and not edited is written back byte for byte. Words,
// multiword tokens and empty nodes are kept apart, so that a word's ID is its
// index plus one. An unset column ("_" in a file) is the empty string.
//
// A sentence need not be a tree: heads may be unset, and there may be several
// roots or a cycle. [Sentence.CheckTree] tells. Every head that is set is 0 or
// the ID of a word.
//
// A [Reader] gives sentences or, for what can be read more than one way,
// [Problems] with their lines. The edits, such as [Sentence.Attach],
// [Sentence.Set], [Sentence.SplitWord] and [Join], check first and then change:
// after an error the sentence is as it was, and a tree stays a tree. A sentence
// may be read by several goroutines at once, but not while one edits it. What is
// attached to the words, such as mentions and times, follows: see [Sentence.TakeCaveats].
//
// Wherever work meets other work, [Merge] combines it, a [Cell] at a time.
package conllu

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// NoHead is the Head of a word that is not attached.
const NoHead = -1

// A Sentence is one block of a CoNLL-U file.
type Sentence struct {
	Comments []string    // whole lines, each with its '#'
	Words    []Word      // Words[i] has ID i+1
	Tokens   []Multiword // in order, never overlapping
	Empty    []EmptyNode // in order
	Columns  *Columns    // nil for the ten standard columns
	Line     int         // the line of its file on which it begins; 0 if not read

	caveats []string // see [Sentence.TakeCaveats]
}

// A Word is a syntactic word: the columns of one line, less the ID.
type Word struct {
	Form   string // never unset: "_" is an underscore
	Lemma  string
	UPOS   string
	XPOS   string
	Feats  string
	Head   int // 0 for the root, or NoHead
	Deprel string
	Deps   string
	Misc   string
	Extra  []string // the values of [Columns.Extra]; missing ones are unset
}

// A Multiword is a token that spans the words First to Last, such as "don't".
type Multiword struct {
	First, Last int
	Word
}

// An EmptyNode is a node of the enhanced graph that is not a word.
type EmptyNode struct {
	ID NodeID
	Word
}

// A NodeID names the root (the zero value), a word, or an empty node: 8.10 is
// the tenth empty node after word 8.
type NodeID struct{ Word, Empty int }

// ParseNodeID reads an ID such as "0", "8" or "8.10".
func ParseNodeID(text string) (NodeID, bool) {
	major, minor, dotted := strings.Cut(text, ".")
	word, ok := number(major)
	if !dotted {
		return NodeID{Word: word}, ok
	}
	empty, emptyOK := number(minor)
	return NodeID{word, empty}, ok && emptyOK && empty > 0
}

// String returns the ID as [ParseNodeID] reads it.
func (id NodeID) String() string {
	if id.Empty == 0 {
		return strconv.Itoa(id.Word)
	}
	return strconv.Itoa(id.Word) + "." + strconv.Itoa(id.Empty)
}

// Compare orders IDs as they stand in a file.
func (id NodeID) Compare(other NodeID) int {
	return cmp.Or(cmp.Compare(id.Word, other.Word), cmp.Compare(id.Empty, other.Empty))
}

// number reads a decimal with no sign and no leading zero, the only spelling
// that is written back unchanged.
func number(text string) (n int, ok bool) {
	if text == "" || len(text) > 9 || text[0] == '0' && len(text) > 1 {
		return 0, false
	}
	for _, c := range []byte(text) {
		if c < '0' || c > '9' {
			return 0, false
		}
		n = n*10 + int(c-'0')
	}
	return n, true
}

// Universal returns a label without its subtypes: "obl" for "obl:agent". After
// a relation in small letters SUD's additions are cut too, as in "mod@relcl", "mod$cond" and "mod/m".
func Universal(deprel string) string {
	i := 0
	for i < len(deprel) && 'a' <= deprel[i] && deprel[i] <= 'z' {
		i++
	}
	if rest := deprel[i:]; rest == "" || i > 0 && (rest[0] == '@' || rest[0] == '$' || rest == "/m") {
		return deprel[:i]
	}
	universal, _, _ := strings.Cut(deprel, ":")
	return universal
}

// Word returns the word with the given ID, counting from 1. It panics if there
// is none, where [Sentence.Node] returns nil.
func (s *Sentence) Word(id int) *Word { return &s.Words[id-1] }

// Clone returns a copy that can be edited without changing s.
func (s *Sentence) Clone() *Sentence {
	c := *s
	c.Comments = slices.Clone(s.Comments)
	c.Words = slices.Clone(s.Words)
	c.Tokens = slices.Clone(s.Tokens)
	c.Empty = slices.Clone(s.Empty)
	if s.Columns != nil {
		for _, w := range c.Rows() {
			w.Extra = slices.Clone(w.Extra)
		}
	}
	return &c
}

// SameWords reports whether s and other have the same word forms.
func (s *Sentence) SameWords(other *Sentence) bool {
	return slices.EqualFunc(s.Words, other.Words, func(a, b Word) bool { return a.Form == b.Form })
}

// SpaceAfter reports whether a space follows the word or token in the text.
func (w *Word) SpaceAfter() bool {
	for item := range strings.SplitSeq(w.Misc, "|") {
		if item == "SpaceAfter=No" {
			return false
		}
	}
	return true
}

// Text returns the "# text" comment or, without one, [Sentence.Spell].
func (s *Sentence) Text() string {
	if text, ok := s.Meta("text"); ok {
		return text
	}
	return s.Spell()
}

// Spell returns the text that the tokens and their SpaceAfter marks give.
func (s *Sentence) Spell() string {
	var text strings.Builder
	space := false
	for _, token := range s.Surface() {
		if space {
			text.WriteByte(' ')
		}
		text.WriteString(token.Form)
		space = token.SpaceAfter()
	}
	return text.String()
}
