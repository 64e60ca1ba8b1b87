package suspects

import (
	"errors"
	"slices"
	"strings"

	"rehang/conllu"
)

// IsArc reports whether it is the word's head or label that is suspected.
func (s Suspect) IsArc() bool { return s.Column == conllu.Head || s.Column == conllu.Deprel }

// Suggested returns the columns of the suggestion.
func (s Suspect) Suggested() *conllu.Word {
	return &conllu.Word{Lemma: s.Lemma, UPOS: s.UPOS, Feats: s.Feats, Head: s.Head, Deprel: s.Deprel}
}

// Doubted returns what is suspected of the word, as a [Dismissal] has it: the label
// for an arc, and otherwise the cell, such as "UPOS NOUN".
func (s Suspect) Doubted(w *conllu.Word) string {
	if s.IsArc() {
		return w.Deprel
	}
	return s.Column.String() + " " + w.Get(s.Column)
}

// Change returns the suspected lemma, tag or feature of the word, and the suggested one, in words.
func (s Suspect) Change(w *conllu.Word) (now, better string) {
	if s.Column != conllu.Feats {
		name := map[conllu.Column]string{conllu.Lemma: "lemma "}[s.Column]
		return name + w.Get(s.Column), name + s.Suggested().Get(s.Column)
	}
	for name := range conllu.Pairs(strings.Trim(w.Feats+"|"+s.Feats, "|")) {
		pair := func(w *conllu.Word) string {
			if value := w.Feat(name); value != "" {
				return name + "=" + value
			}
			return "no " + name
		}
		if now, better = pair(w), pair(s.Suggested()); now != better {
			break
		}
	}
	return now, better
}

// Fix returns a function that makes the suggested change to a later state of the
// examined sentence, unless its words or what is suspected have changed.
func (s Suspect) Fix(examined *conllu.Sentence) func(*conllu.Sentence) error {
	return func(now *conllu.Sentence) error {
		was := examined.Word(s.Word)
		if !now.SameWords(examined) || s.Doubted(now.Word(s.Word)) != s.Doubted(was) || s.IsArc() && now.Word(s.Word).Head != was.Head {
			return errors.New("this has been changed since it was suspected")
		}
		if !s.IsArc() {
			return now.Set(conllu.RowID{NodeID: conllu.NodeID{Word: s.Word}}, s.Column, s.Suggested().Get(s.Column))
		}
		_, err := now.Attach(s.Word, s.Head, s.Deprel)
		return err
	}
}

// A Dismissal says that a person found a suspect to be right. It holds for as
// long as that word has that form, and what was doubted.
type Dismissal struct {
	Sentence, Word int
	Form, Doubted  string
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
		return dismissed[Dismissal{s.Sentence, s.Word, w.Form, s.Doubted(w)}]
	})
}
