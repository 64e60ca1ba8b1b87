package editor

import (
	"context"
	"errors"
	"time"

	"rehang/conllu"
)

// An ID is a sentence's identity in its Corpus. It is never 0.
type ID uint64

// Errors that the editor acts on.
var (
	// ErrDone means that no unfinished sentence is left.
	ErrDone = errors.New("nothing is left to do")
	// ErrConflict means that the sentence changed elsewhere since it was opened.
	ErrConflict = errors.New("the sentence was changed elsewhere")
	// ErrBusy means that nothing was done, and that trying again may work.
	ErrBusy = errors.New("the project is busy")
)

// A Corpus is the sentences that one person is working on: their layer of a
// project, a project's gold, or plain files. It shows only what that person may
// see. Methods may block, and are safe for concurrent use. The sentences that
// cross this interface are never changed afterwards by either side.
type Corpus interface {
	// Queue lists the person's sentences in working order. Other sentences,
	// found through Trees, can be opened too.
	Queue() ([]Entry, error)
	// Next returns the first sentence to be done after the given one (0 for the
	// start), wrapping around, or ErrDone. It does not return after itself.
	Next(after ID) (ID, error)
	// Open returns a sentence to work on. It saves nothing. Later saves of the
	// sentence are checked against what it returned.
	Open(ID) (*Task, error)
	// Peek returns a sentence as Open would, for showing only.
	Peek(ID) (*conllu.Sentence, error)
	// Save records a change, and returns once it is on disk.
	Save(Change) error
	// History returns every revision of a sentence, in all layers, oldest first.
	History(ID) ([]Revision, error)
	// Note adds to a sentence's thread.
	Note(ID, Note) error

	// Split ends a sentence before the given word, and returns the first part.
	Split(id ID, before int) (ID, error)
	// Join joins a sentence with the one after it, and returns the whole.
	Join(ID) (ID, error)
	// Unsegment undoes the Split or Join that made a sentence, and returns the
	// first of those that come back.
	Unsegment(ID) (ID, error)

	// Trees calls visit with each sentence that has changed since the given
	// version: with all of them, in corpus order, for version 0. It returns the
	// present version, and is cheap when nothing has changed. It may first ask
	// shelved about each sentence and its Edition, and leave out those that it has.
	Trees(ctx context.Context, since Version, shelved func(ID, Version) bool, visit func(Tree)) (Version, error)
}

// A Version marks a moment in the life of a Corpus.
type Version uint64

// A State says how far the person has come with a sentence.
type State uint8

// The states of a sentence.
const (
	Untouched State = iota
	Draft
	Finished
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
	// Edition, unless it is 0, tells this tree from every other that the sentence has had, for anyone.
	Edition Version
}

// A Task is a sentence with all that the screen shows beside it.
type Task struct {
	ID       ID
	Sentence *conllu.Sentence // where the work stands
	State    State
	Before   ID // the neighbours in the text, 0 at a document's edge
	After    ID

	Start   *conllu.Sentence // what the person started from
	Source  string           // where Start came from: "parser v7", a file's name
	Own     []Revision       // the person's revisions since Start, oldest first: undo is rebuilt from them
	Segment bool             // Start was made by a Split or Join, which Unsegment undoes
	Undone  *Undone          // the last Split or Join of it that the person took back, if any

	Blind   bool // others' work on it is hidden; a model that was trained on it must give no hints
	Scratch bool // it is to be built from nothing: no hints at all

	Readings []Reading        // in adjudication, the finished annotations, by name
	Gold     *conllu.Sentence // the gold, if there is any and the person may see it
	Notes    []Note
	Rulings  []Note // the whole project's, if it has any: they replace [Options.Rulings]

	Penn  string   // the tree that it was converted from, indented
	Rules []string // Rules[i] names the converter's rule behind the arc of word i+1 of Start
}

// An Undone is a Split or Join that was taken back, which Redo can repeat.
type Undone struct {
	Before int // the argument of the Split; 0 for a Join
	Time   time.Time
}

// A Reading is one annotator's finished tree.
type Reading struct {
	Name     string
	Sentence *conllu.Sentence
}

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

// A Change is a new state of a sentence. A finished revision stands until a
// later one is finished, or until it is itself undone.
type Change struct {
	ID       ID
	Sentence *conllu.Sentence
	Action   Action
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
	Finished bool
	Summary  string
}

// A NoteKind says what a note does to its sentence's thread.
type NoteKind uint8

// The kinds of note. Their numbers are stored.
const (
	Flag     NoteKind = iota // opens the thread, or adds to it
	Resolve                  // closes it
	Ruling                   // closes it, and is kept as a guideline for Label, Form or both
	Dismiss                  // says that a suspected error at Word is none; the thread stays as it is
	Withdraw                 // takes back its author's flags, and leaves any others
)

// A Note is a remark on a sentence or one of its words. The Corpus fills in
// Author and Time.
type Note struct {
	Kind   NoteKind
	Word   int // 0 for the whole sentence
	Text   string
	Label  string
	Form   string
	Author string
	Time   time.Time
}
