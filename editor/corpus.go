package editor

import (
	"context"

	"rehang/conllu"
	"rehang/treebank"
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

// The words of package treebank.
type (
	ID       = treebank.ID
	Version  = treebank.Version
	State    = treebank.State
	Entry    = treebank.Entry
	Tree     = treebank.Tree
	Task     = treebank.Task
	Undone   = treebank.Undone
	Action   = treebank.Action
	Change   = treebank.Change
	Revision = treebank.Revision
	NoteKind = treebank.NoteKind
	Note     = treebank.Note
	Reading  = treebank.Annotation
	Hit      = treebank.Hit
)

// The words of package treebank.
const (
	Untouched = treebank.Untouched
	Draft     = treebank.Draft
	Finished  = treebank.Finished
	Edit      = treebank.Edit
	Undo      = treebank.Undo
	Redo      = treebank.Redo
	Finish    = treebank.Finish
	Bulk      = treebank.Bulk
	Flag      = treebank.Flag
	Resolve   = treebank.Resolve
	Ruling    = treebank.Ruling
	Dismiss   = treebank.Dismiss
	Withdraw  = treebank.Withdraw
)

// The words of package treebank.
var (
	ErrDone     = treebank.ErrDone
	ErrConflict = treebank.ErrConflict
	ErrBusy     = treebank.ErrBusy
)
