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
	Queue() ([]treebank.Entry, error)
	// Next returns the first sentence to be done after the given one (0 for the
	// start), wrapping around, or ErrDone. It does not return after itself.
	Next(after treebank.ID) (treebank.ID, error)
	// Open returns a sentence to work on. It saves nothing. Later saves of the
	// sentence are checked against what it returned.
	Open(treebank.ID) (*treebank.Task, error)
	// Peek returns a sentence as Open would, for showing only.
	Peek(treebank.ID) (*conllu.Sentence, error)
	// Save records a change, and returns once it is on disk.
	Save(treebank.Change) error
	// History returns every revision of a sentence, in all layers, oldest first.
	History(treebank.ID) ([]treebank.Revision, error)
	// Note adds to a sentence's thread.
	Note(treebank.ID, treebank.Note) error

	// Split ends a sentence before the given word, and returns the first part.
	Split(id treebank.ID, before int) (treebank.ID, error)
	// Join joins a sentence with the one after it, and returns the whole.
	Join(treebank.ID) (treebank.ID, error)
	// Unsegment undoes the Split or Join that made a sentence, and returns the
	// first of those that come back.
	Unsegment(treebank.ID) (treebank.ID, error)

	// Trees is an [advice.Trees].
	Trees(ctx context.Context, since treebank.Version, cached func(treebank.ID, treebank.Version) bool, visit func(treebank.Tree)) (treebank.Version, error)
}
