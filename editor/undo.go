package editor

import (
	"errors"
	"slices"
	"strings"
)

// History fetches the revisions of the open sentence, newest first, and hands them to show.
func (s *Session) History(show func([]Revision)) {
	sh := s.Sheet
	s.await(func() (func(), error) {
		revisions, err := s.corpus.History(sh.Task.ID)
		return func() {
			revisions = slices.Clone(revisions)
			slices.Reverse(revisions)
			for i, r := range revisions {
				revisions[i].Author, revisions[i].Layer = s.Alias(r.Author), s.Alias(r.Layer)
			}
			show(revisions)
		}, err
	})
}

// Restore brings back an earlier revision, as a new one.
func (s *Session) Restore(r Revision) error {
	sh := s.Sheet
	before := sh.Sentence()
	if r.Sentence.String() == before.String() {
		return errors.New("the sentence is already so")
	}
	summary := "restored the revision of " + r.Time.Format("2006-01-02 15:04:05")
	sh.push(step{sentence: r.Sentence, summary: summary})
	sh.alternatives = nil
	s.changed(Edit, summary, before)
	s.Say("Restored. Undo takes it back.")
	return nil
}

// Undo takes back the last step. Straight after finishing it reopens that
// sentence, and with no step left it takes back a split or join of sentences.
func (s *Session) Undo() error {
	sh := s.Sheet
	switch {
	case s.finished != 0:
		s.open(s.finished, 0, func() {
			if s.Sheet.Finished() && len(s.Sheet.done) > 1 {
				s.Fail(s.Undo())
			}
			s.Say("Reopened.")
		})
	case len(sh.done) > 1:
		s.travel(Undo, "undid", &sh.done, &sh.undone)
	case sh.Task.Segment:
		s.unsegment()
	default:
		return errors.New("nothing to undo in this sentence")
	}
	return nil
}

// Redo repeats what Undo took back.
func (s *Session) Redo() error {
	sh := s.Sheet
	switch {
	case len(sh.undone) > 0:
		s.travel(Redo, "redid", &sh.undone, &sh.done)
		return nil
	case sh.resegment == nil:
		return errors.New("nothing to redo in this sentence")
	case sh.resegment.Before == 0:
		return s.JoinSentence()
	}
	sh.GoWord(sh.resegment.Before)
	return s.SplitSentence()
}

func (s *Session) travel(action Action, verb string, from, to *[]step) {
	sh := s.Sheet
	before := sh.Sentence()
	st := shift(from, to)
	if word, _ := st.subject(); word > 0 {
		sh.GoWord(word)
	}
	summary := verb + ": " + st.summary
	s.changed(action, summary, before)
	s.Say("%s", strings.ToUpper(summary[:1])+summary[1:])
}
