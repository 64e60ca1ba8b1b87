package treebank

import (
	"fmt"
	"strings"
	"time"

	"rehang/conllu"
)

// An Action says what a revision did, so that undo can be rebuilt from history.
type Action uint8

// The actions. Their numbers are stored.
const (
	Edit   Action = iota // any change, a restored revision too
	Undo                 // takes back the last Edit, Finish or Redo
	Redo                 // repeats what the last Undo took back
	Finish               // "checked and found right"; in adjudication, the decision
	Bulk                 // an import or a rewrite, which undo does not cross
)

// A Kind says what sort of change a revision was. Programs go by it; the
// summary is only for people.
type Kind uint8

// The kinds. Their numbers are stored.
const (
	Ordinary    Kind = iota // an edit, a finish or the undoing of one
	Decided                 // every column of Word was settled, whether or not it changed
	Divided                 // it was settled how the text is divided into words at Word
	Suggested               // the model's suggestions were taken, and are still open to doubt
	Parsed                  // a model proposed the tree
	Imported                // it came from a file
	WrittenBack             // it went to a file
	Rewritten               // a change to all layers at once passed over it
	Resegmented             // it is a part of a split, or the whole of a join
	Merged                  // it is gold that was put together from several people's work
	Returned                // an adjudicator sent the work back
)

// KindOfRelease1 returns the kind and word of a revision in a store or journal
// of format 1, which has them only in its summary. That wording is frozen here.
func KindOfRelease1(summary string) (kind Kind, word int) {
	switch summary {
	case "parsed":
		return Parsed, 0
	case "took the suggestions":
		return Suggested, 0
	}
	if rest, ok := strings.CutPrefix(summary, "decided word "); ok {
		kind, summary = Decided, "word "+rest
	} else if rest, ok := strings.CutPrefix(summary, "divided word "); ok {
		kind, summary = Divided, "word "+rest
	}
	if !strings.HasPrefix(summary, "word ") {
		return Ordinary, 0
	}
	if _, err := fmt.Sscanf(summary, "word %d", &word); err != nil || word < 1 {
		return Ordinary, 0
	}
	return kind, word
}

// A Change is a new state of a sentence. A finished revision stands until a
// later one is finished, or until it is itself undone.
type Change struct {
	ID       ID
	Sentence *conllu.Sentence
	Action   Action
	Kind     Kind
	Word     int    // that the edit was asked of, or 0
	Finished bool   // true for Finish, and for an Undo or Redo that leads to a finished state
	Summary  string // what was done, in words; for a decision, its reason
}

// A Revision is a saved Change.
type Revision struct {
	Layer    string // "auto", "gold" or an annotator's name
	Author   string
	Time     time.Time
	Sentence *conllu.Sentence
	Action   Action
	Kind     Kind
	Word     int // that the edit was asked of, or 0
	Finished bool
	Summary  string
}
