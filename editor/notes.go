package editor

import (
	"slices"
	"time"

	"rehang/treebank"
)

// Note adds to the open sentence's thread.
func (s *Session) Note(n treebank.Note) {
	b := s.Buffer
	n.Author, n.Time = s.Name, time.Now()
	b.Notes = append(b.Notes, n)
	s.Queue.set(b.entry())
	s.Saver.note(b.Task.ID, b.Sentence(), n, func() {
		b.Notes = slices.DeleteFunc(b.Notes, func(other treebank.Note) bool { return other == n })
	})
	if n.Kind == treebank.Rule {
		s.Fail(s.Rulings.Refresh(func() {}))
	}
}
