package editor

import (
	"errors"
	"slices"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/corpus/scheme"
)

// Note adds to the open sentence's thread.
func (s *Session) Note(n Note) {
	sh := s.Sheet
	n.Author, n.Time = s.Name, time.Now()
	sh.Notes = append(sh.Notes, n)
	if n.Kind == Ruling {
		s.Rulings = append(s.Rulings, n)
	}
	s.updateEntry()
	s.worker.add(job{note: &n, before: sh.Sentence(), run: func() error {
		err := s.corpus.Note(sh.Task.ID, n)
		if err == nil || errors.Is(err, ErrBusy) {
			return err
		}
		s.post(func() { // it was refused, and would be again
			sh.Notes = slices.DeleteFunc(sh.Notes, func(other Note) bool { return other == n })
			s.Rulings = slices.DeleteFunc(s.Rulings, func(other Note) bool { return other == n })
			s.Fail(err)
		})
		return nil
	}})
}

// Flags returns the notes of a thread that no later one has closed.
func Flags(notes []Note) []Note {
	var open []Note
	for _, n := range notes {
		switch n.Kind {
		case Flag:
			open = append(open, n)
		case Resolve, Ruling:
			open = nil
		case Withdraw:
			open = slices.DeleteFunc(open, func(flag Note) bool { return flag.Author == n.Author })
		case Dismiss:
		}
	}
	return open
}

// Flagged reports whether the sentence has an open thread.
func (sh *Sheet) Flagged() bool { return len(Flags(sh.Notes)) > 0 }

// Guidelines returns what the scheme says of a label, and of the constructions
// that the word under the cursor seems to be in, and the rulings on that label or word.
func (s *Session) Guidelines(label string) (guidelines []scheme.Label, rulings []Note) {
	sh := s.Sheet
	if g, ok := s.Scheme.Guideline(label); ok {
		guidelines = append(guidelines, g)
	}
	if sh.Word() > 0 {
		guidelines = append(guidelines, s.Scheme.ConstructionsAt(sh.Sentence(), sh.Word())...)
	}
	for _, r := range s.Rulings {
		onLabel := r.Label != "" && (r.Label == label || r.Label == conllu.Universal(label))
		if strings.EqualFold(r.Form, sh.Node().Form) || onLabel && r.Form == "" {
			rulings = append(rulings, r)
		}
	}
	return guidelines, rulings
}
