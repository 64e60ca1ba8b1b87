// Package treebank has the words that the store, the workflow, the editor and
// the corpus jobs share: a sentence's identity and state, its revisions and
// notes, and the task of working on it. It holds no logic of theirs.
package treebank

import (
	"errors"

	"rehang/conllu"
)

// An ID is a sentence's identity in its corpus. It is never 0, and never reused.
type ID uint64

// Errors that callers act on.
var (
	// ErrDone means that no unfinished sentence is left.
	ErrDone = errors.New("nothing is left to do")
	// ErrConflict means that the sentence changed elsewhere since it was opened.
	ErrConflict = errors.New("the sentence was changed elsewhere")
	// ErrBusy means that nothing was done, and that trying again may work.
	ErrBusy = errors.New("the project is busy: another rehang is holding it (is one suspended?)")
)

// A Version marks a moment in the life of a corpus.
type Version uint64

// A State says how far the person has come with a sentence.
type State uint8

// The states of a sentence.
const (
	Untouched State = iota
	Draft
	Finished
)

// A Hold says why finished work that nobody disputes is not in the gold.
type Hold uint8

// The holds. Their numbers are stored.
const (
	NotHeld       Hold = iota
	NeedsApproval      // the project asks that of its one annotator's work
	BreaksRule         // no adjudicator has accepted the fault
	SentBack           // it waits for its annotator again
)

// An Entry is a sentence in a queue.
type Entry struct {
	ID      ID
	State   State
	Flagged bool
}

// A Tree is a sentence as search, precedents and the sentence list see it: the
// gold if the person may see it, else their own work, else what they would
// start from.
type Tree struct {
	ID       ID
	Sentence *conllu.Sentence // nil if the sentence is no longer there
	Gold     bool             // it may serve as a precedent
	Checked  bool             // a person has finished it as it is
	// Edition, unless it is 0, tells this tree from every other that the sentence has had, for anyone.
	Edition Version
}

// A Hit is a word to look at, and why.
type Hit struct {
	ID     ID
	Word   int // 0 for the whole sentence
	Reason string

	// Fix, if set, makes the change that Proposal describes. It is given a copy of
	// the sentence as it then stands, and must refuse one that it no longer fits.
	Fix      func(*conllu.Sentence) error
	Proposal string
	// Suspect means that the hit can be dismissed for good, with a Dismiss note.
	Suspect bool
	// Doubted is that note's Label. By default it is the word's.
	Doubted string
}
