package editor

import (
	"errors"
	"slices"

	"rehang/treebank"
)

// History fetches the revisions of the open sentence, newest first, and hands them to show.
func (s *Session) History(show func([]treebank.Revision)) {
	b := s.Buffer
	s.Saver.await(func() (func(), error) {
		revisions, err := s.corpus.History(b.Task.ID)
		return func() {
			revisions = slices.Clone(revisions)
			slices.Reverse(revisions)
			for i, r := range revisions {
				revisions[i].Author, revisions[i].Layer = b.Comparison.Alias(r.Author), b.Comparison.Alias(r.Layer)
			}
			show(revisions)
		}, err
	})
}

// Undo takes back the last step. Straight after finishing it reopens that
// sentence, and with no step left it takes back a split or join of sentences.
func (s *Session) Undo() error {
	b := s.Buffer
	switch {
	case s.finished != 0:
		s.open(s.finished, 0, func() {
			if s.Buffer.Finished() && len(s.Buffer.history.done) > 1 {
				s.Fail(s.Undo())
			}
			s.Say("Reopened.")
		})
	case len(b.history.done) > 1:
		b.travel(treebank.Undo)
	case b.Task.Segment:
		s.unsegment()
	default:
		return errors.New("nothing to undo in this sentence")
	}
	return nil
}

// Redo repeats what Undo took back.
func (s *Session) Redo() error {
	b := s.Buffer
	switch {
	case len(b.history.undone) > 0:
		b.travel(treebank.Redo)
		return nil
	case b.history.resegment == nil:
		return errors.New("nothing to redo in this sentence")
	case b.history.resegment.Before == 0:
		return s.JoinSentence()
	}
	b.GoWord(b.history.resegment.Before)
	return s.SplitSentence()
}
