package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/editor/advice"
	"rehang/parser"
)

// An Analysis is a lemma, UPOS and features for the word under the cursor, or a way to split it, that one key takes.
type Analysis struct {
	parser.Tagging
	Split *advice.Split
}

// MaxAnalyses is the number of keys that take one.
const MaxAnalyses = 6

// Analyses returns the other analyses of the word under the cursor: the splits that
// the corpus knows and, if lemmas or features are annotated, the likeliest taggings.
// Taking one leaves the list as it is. There are none while annotators differ on the word.
func (b *Buffer) Analyses() []Analysis {
	word := b.Word()
	if word == 0 || b.Marks[word-1].Kind == Differs {
		return nil
	}
	if b.analyses != nil {
		return b.analyses
	}
	var known, guessed []Analysis
	for _, split := range b.Hints.Splits(word) {
		if split.Guessed {
			guessed = append(guessed, Analysis{Split: &split})
		} else {
			known = append(known, Analysis{Split: &split})
		}
	}
	if b.Hints.HasMorphology() {
		_, taggings := b.Hints.Taggings(word)
		for _, t := range taggings {
			known = append(known, Analysis{Tagging: t})
		}
	}
	b.analyses = slices.Concat(known[:min(len(known), MaxAnalyses-len(guessed))], guessed)
	return b.analyses
}

// TakeAnalysis gives the word under the cursor the nth of its Analyses, counting from 1.
func (b *Buffer) TakeAnalysis(n int) error {
	analyses := b.Analyses()
	switch {
	case n > len(analyses) && b.Hints.Awaits != Nothing:
		return ErrNoHints
	case n > len(analyses):
		return fmt.Errorf("this word has no analysis %d", n)
	case analyses[n-1].Split != nil:
		return b.split(*analyses[n-1].Split)
	}
	a := analyses[n-1]
	err := b.Edit(strings.Join(strings.Fields(a.Lemma+" "+a.UPOS+" "+a.Feats), " "), func(t *conllu.Sentence) error {
		w := t.Word(b.Word())
		w.Lemma, w.UPOS, w.Feats = a.Lemma, a.UPOS, a.Feats
		return nil
	})
	b.analyses = analyses
	return err
}

// split divides the word under the cursor, and gives the parts their annotated tags and the arcs between them.
func (b *Buffer) split(split advice.Split) error {
	first, token := b.Word(), b.Node().Form
	last, forms := first+len(split.Words)-1, make([]string, len(split.Words))
	for i, w := range split.Words {
		forms[i] = w.Form
	}
	return b.Edit("split as "+split.String(), func(t *conllu.Sentence) error {
		row := conllu.RowID{NodeID: b.Cursor}
		if err := cmp.Or(t.Set(row, conllu.Form, strings.Join(forms, "")), respell(t, first, first, forms)); err != nil {
			return err
		}
		if row.Last = last; split.Multiword {
			if err := cmp.Or(t.MakeToken(first, last), t.Set(row, conllu.Form, token)); err != nil {
				return err
			}
		}
		for i, part := range split.Words {
			for _, c := range []conllu.Column{conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats} {
				if slices.Contains(b.opts.Columns, c) {
					t.Word(first+i).Copy(c, &part)
				}
			}
			if part.Head == conllu.NoHead || part.Deprel == "" {
				continue
			}
			if _, err := t.Attach(first+i, first+part.Head-1, part.Deprel); err != nil {
				return err
			}
		}
		return nil
	})
}

// Retag gives the node under the cursor a UPOS. If features are annotated, a word gets those that go with it.
func (b *Buffer) Retag(upos string) error {
	if b.Word() == 0 || upos == b.Node().UPOS || upos == "_" || !slices.Contains(b.opts.Columns, conllu.Feats) {
		return b.Set(conllu.UPOS, upos)
	}
	row, feats := conllu.RowID{NodeID: b.Cursor}, b.Hints.FeatsWith(b.Word(), upos)
	return b.Edit("UPOS "+upos, func(t *conllu.Sentence) error {
		return cmp.Or(t.Set(row, conllu.UPOS, upos), t.Set(row, conllu.Feats, feats))
	})
}

// ToggleFeature gives the word under the cursor a Name=Value item, or removes it if the word has it.
func (b *Buffer) ToggleFeature(item string) error {
	name, value, _ := strings.Cut(item, "=")
	if b.Node().Feat(name) == value {
		value, item = "", "no "+name
	}
	return b.Edit(item, func(t *conllu.Sentence) error { return t.Node(b.Cursor).SetFeat(name, value) })
}

// Lemmas returns the lemma to start typing from for the node under the cursor, and others that are likely.
func (b *Buffer) Lemmas() (start string, others []string) {
	w := b.Node()
	lemmas := []string{w.Lemma}
	if b.Word() > 0 {
		for _, c := range b.Hints.Lemmas(b.Word()) {
			lemmas = append(lemmas, c.Name)
		}
	}
	// The form is among those that a digit takes, unless only listed lemmas will do.
	if len(b.opts.Scheme.PermittedLemmas(w)) == 0 || len(lemmas) == 1 {
		lemmas = slices.Insert(lemmas, min(len(lemmas), MaxAlternatives), w.Form)
	}
	for _, lemma := range lemmas {
		if lemma != "" && !slices.Contains(others, lemma) {
			others = append(others, lemma)
		}
	}
	return others[0], others[1:]
}
