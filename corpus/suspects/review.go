package suspects

import (
	"errors"
	"slices"

	"rehang/conllu"
)

// Fix returns a function that makes the suggested change to a later state of the
// examined sentence, unless its words or that word's reading have changed.
func (s Suspect) Fix(examined *conllu.Sentence) func(*conllu.Sentence) error {
	return func(now *conllu.Sentence) error {
		was := examined.Word(s.Word)
		if !now.SameWords(examined) || now.Word(s.Word).Head != was.Head || now.Word(s.Word).Deprel != was.Deprel {
			return errors.New("this has been changed since it was suspected")
		}
		_, err := now.Attach(s.Word, s.Head, s.Deprel)
		return err
	}
}

// A Dismissal says that a person found a suspect to be right. It holds for as
// long as that word has that form and label.
type Dismissal struct {
	Sentence, Word int
	Form, Deprel   string
}

// Dismissals are those of one corpus.
type Dismissals []Dismissal

// Filter returns the suspects that have not been dismissed.
func (ds Dismissals) Filter(found []Suspect, corpus []*conllu.Sentence) []Suspect {
	dismissed := make(map[Dismissal]bool, len(ds))
	for _, d := range ds {
		dismissed[d] = true
	}
	return slices.DeleteFunc(slices.Clone(found), func(s Suspect) bool {
		w := corpus[s.Sentence].Word(s.Word)
		return dismissed[Dismissal{s.Sentence, s.Word, w.Form, w.Deprel}]
	})
}
