package lexicon

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/grew"
	"rehang/corpus/query"
	"rehang/corpus/rewrite"
	"rehang/corpus/scheme"
	"rehang/treebank"
)

// A Use is one occurrence of a word.
type Use struct {
	At       treebank.Place
	Sentence *conllu.Sentence
	ID       int
}

// Uses returns the occurrences of a word, in corpus order.
func Uses(ctx context.Context, src treebank.Source, w Word) (uses []Use, err error) {
	err = src.Walk(ctx, func(at treebank.Place, s *conllu.Sentence) (func() error, error) {
		var found []Use
		for i := range s.Words {
			if wordOf(&s.Words[i]) != w {
				continue
			}
			if found == nil {
				s = s.Clone()
			}
			found = append(found, Use{at, s, i + 1})
		}
		if found == nil {
			return nil, nil
		}
		return func() error { uses = append(uses, found...); return nil }, nil
	})
	return uses, err
}

// With returns a with the text that a person typed for its lemma, UPOS or FEATS,
// unless that is not allowed there.
func (a Analysis) With(column conllu.Column, text string, sc *scheme.Scheme) (Analysis, error) {
	s := &conllu.Sentence{Words: []conllu.Word{{Lemma: a.Lemma, UPOS: a.UPOS, Feats: a.Feats}}}
	text = strings.TrimSpace(text)
	switch tags := sc.Tags(); {
	case text == "" || text == "_":
		text = ""
	case column == conllu.UPOS && tags != nil:
		i := slices.IndexFunc(tags, func(tag string) bool { return strings.EqualFold(tag, text) })
		if i < 0 {
			return a, fmt.Errorf("%q is not a tag of %s: %s", text, sc.Name, strings.Join(tags, " "))
		}
		text = tags[i]
	case column == conllu.Feats:
		text = conllu.SortFeats(strings.Join(strings.Fields(strings.ReplaceAll(text, "|", " ")), "|"))
		last := ""
		for name, value := range conllu.Pairs(text) {
			if name == "" || value == "" || name == last {
				return a, fmt.Errorf("%q: write each feature once, as Name=Value", name)
			}
			last = name
		}
	}
	if err := s.Set(conllu.RowID{NodeID: conllu.NodeID{Word: 1}}, column, text); err != nil {
		return a, err
	}
	// A new tag is taken, though features that do not suit it are yet to be changed.
	w := s.Word(1)
	if kept := sc.PermittedFeats(w); column == conllu.Feats && kept != w.Feats {
		barred := slices.DeleteFunc(strings.Split(w.Feats, "|"), func(item string) bool { return slices.Contains(strings.Split(kept, "|"), item) })
		return a, fmt.Errorf("this language does not permit %s with %s", strings.Join(barred, " or "), w.UPOS)
	}
	if listed := sc.PermittedLemmas(w); column == conllu.Lemma && listed != nil && text != "" && !slices.Contains(listed, text) {
		return a, fmt.Errorf("%q is not one of this language's auxiliaries", text)
	}
	return AnalysisOf(w), nil
}

// A Correction gives some uses of a word another analysis.
type Correction struct {
	Word Word
	To   Analysis
	Uses []Use

	chosen *rewrite.Choices
}

// Correct returns the correction of some uses of a word.
func Correct(w Word, to Analysis, uses []Use) Correction {
	c := Correction{w, to, uses, new(rewrite.Choices)}
	for _, u := range uses {
		c.chosen.Accept(grew.Change{Before: u.Sentence, Match: query.Match{u.ID}})
	}
	return c
}

// Inverse returns the correction that takes c back.
func (c Correction) Inverse() Correction {
	c.Word.Analysis, c.To = c.To, c.Word.Analysis
	return c
}

// Places returns where each use is.
func Places(uses []Use) []treebank.Place {
	places := make([]treebank.Place, len(uses))
	for i, u := range uses {
		places[i] = u.At
	}
	return places
}

// Apply corrects any annotation of one of the uses' sentences, where that has the
// same analysis of the same word. It is safe for concurrent use.
func (c Correction) Apply(s *conllu.Sentence) {
	for i := range s.Words {
		if w := &s.Words[i]; wordOf(w) == c.Word && c.chosen.Accepted(grew.Change{Before: s, Match: query.Match{i + 1}}) {
			w.Lemma, w.UPOS, w.Feats = c.To.Lemma, c.To.UPOS, c.To.Feats
		}
	}
}

// String says what changes: "koirat: lemma koiro → koira".
func (c Correction) String() string {
	var changes []string
	from, to := c.Word.Cells(), c.To.Cells()
	for i, name := range [...]string{"lemma", "tag", "features"} {
		if from[i] != to[i] {
			changes = append(changes, name+" "+from[i]+" → "+to[i])
		}
	}
	return c.Word.Form + ": " + strings.Join(changes, ", ")
}
