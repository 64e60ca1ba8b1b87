package editor

import (
	"slices"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/treebank"
)

// Note adds to the open sentence's thread.
func (s *Session) Note(n treebank.Note) {
	b := s.Buffer
	n.Author, n.Time = s.Name, time.Now()
	b.Notes = append(b.Notes, n)
	if n.Kind == treebank.Ruling {
		s.Rulings = append(s.Rulings, n)
	}
	s.Queue.set(b.entry())
	s.Saver.note(b.Task.ID, b.Sentence(), n, func() {
		b.Notes = slices.DeleteFunc(b.Notes, func(other treebank.Note) bool { return other == n })
		s.Rulings = slices.DeleteFunc(s.Rulings, func(other treebank.Note) bool { return other == n })
	})
}

// Guidelines returns what the scheme says of a label, and of the constructions
// that the word under the cursor seems to be in, and the rulings on that label or word.
func (s *Session) Guidelines(label string) (guidelines []scheme.Label, rulings []treebank.Note) {
	b := s.Buffer
	if g, ok := s.Scheme.Guideline(label); ok {
		guidelines = append(guidelines, g)
	}
	if b.Word() > 0 {
		guidelines = append(guidelines, s.Scheme.ConstructionsAt(b.Sentence(), b.Word())...)
	}
	for _, r := range s.Rulings {
		onLabel := r.Label != "" && (r.Label == label || r.Label == conllu.Universal(label))
		if strings.EqualFold(r.Form, b.Node().Form) || onLabel && r.Form == "" {
			rulings = append(rulings, r)
		}
	}
	return guidelines, rulings
}
