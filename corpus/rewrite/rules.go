// Package rewrite changes a corpus in bulk: with a file of Grew rules, with a
// built-in conversion, or by repairing what is mechanical.
package rewrite

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"rehang/conllu"
	"rehang/converter"
	"rehang/corpus/grew"
	"rehang/corpus/scheme"
)

var (
	//go:embed sd-2014.grs
	sd2014 string
	//go:embed ud1-to-ud2.grs
	ud1ToUD2 string
)

// Rules is a way of rewriting sentences. It is safe for concurrent use.
type Rules struct {
	Grammar // what they were made from

	grew   *grew.Rules
	finish func(*conllu.Sentence) (guessed []int, err error) // runs on trees, after the Grew rules
}

// compile makes the rules, with read to give the text of each file.
func (g Grammar) compile(read func(name string) (string, error)) (*Rules, error) {
	r, text := &Rules{Grammar: g}, ""
	switch g.Name {
	case "sd-2014":
		r.From, text = scheme.SD, sd2014
	case "ud1-to-ud2":
		r.From, text = scheme.UD, ud1ToUD2
		r.finish = func(s *conllu.Sentence) ([]int, error) {
			mendGoeswith(s)
			mendPunctuation(s, true)
			return nil, nil
		}
	case "sd-to-ud":
		r.From, r.To, text, r.finish = scheme.SD, scheme.UD, sd2014, toUD
	default:
		var err error
		if text, err = read(g.Name); err != nil {
			return nil, err
		}
	}
	opts := grew.Options{Read: read, Strategy: g.Strategy, Feats: g.Feats}
	if g.Scheme != "" {
		if !scheme.IsBuiltIn(g.Scheme) {
			return nil, fmt.Errorf("%s is not a built-in scheme", g.Scheme)
		}
		sc, err := scheme.Load(g.Scheme)
		if err != nil {
			return nil, err
		}
		opts.Parts = sc.GrewParts()
	}
	var err error
	r.grew, err = grew.Parse(g.Name, text, opts)
	return r, err
}

// Notes returns remarks on what the rules were allowed, but may not mean what was meant.
func (r *Rules) Notes() []string { return r.grew.Notes }

// Selective reports whether matches can be accepted one by one. A conversion
// cannot be, since it would leave two schemes in one tree.
func (r *Rules) Selective() bool { return r.finish == nil && r.To == "" }

// Rewrite changes s in place, and leaves a tree a tree. If accept is not nil, it
// decides on each match. After an error s may be half rewritten.
func (r *Rules) Rewrite(s *conllu.Sentence, accept func(grew.Change) bool) (outcome grew.Outcome, err error) {
	if outcome, err = r.grew.Apply(s, accept); err != nil || r.finish == nil {
		return outcome, err
	}
	if fault := s.CheckTree(); fault != nil {
		if slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.Deprel != "" }) {
			outcome.Skipped = append(outcome.Skipped, fmt.Errorf("%s needs a whole tree, but %w", r.Name, fault))
		}
		return outcome, nil
	}
	guessed, err := r.finish(s)
	outcome.Guessed = slices.Compact(slices.Sorted(slices.Values(append(outcome.Guessed, guessed...))))
	return outcome, err
}

// toUD refuses a tree that is not in SD, which the converter would garble.
func toUD(s *conllu.Sentence) (guessed []int, err error) {
	sd, err := scheme.Load(scheme.SD)
	if err != nil {
		return nil, err
	}
	ud, err := scheme.Load(scheme.UD)
	if err != nil {
		return nil, err
	}
	var strange []int
	for i, w := range s.Words {
		switch {
		case sd.Allows(w.Deprel):
		case ud.Allows(w.Deprel):
			return nil, fmt.Errorf("word %d %.40q has the label %s, which is UD's; is this converted already?", i+1, w.Form, w.Deprel)
		default:
			strange = append(strange, i+1)
		}
	}
	guessed, err = converter.ToUD(s)
	mendGoeswith(s)
	mendPunctuation(s, false)
	return append(guessed, strange...), err
}

// Apply is [Rules.Rewrite] with every match accepted. It returns the words
// whose arcs it had to guess.
func (r *Rules) Apply(s *conllu.Sentence) (guessed []int, err error) {
	outcome, err := r.Rewrite(s, nil)
	return outcome.Guessed, err
}

// Choices remembers which matches a person accepted in one annotation of each
// sentence, so that the same can be applied to all its annotations. The zero
// value has none. It is safe for concurrent use.
type Choices struct{ accepted sync.Map }

// Accept notes a match as accepted.
func (c *Choices) Accept(change grew.Change) { c.accepted.Store(choiceKey(change), true) }

// Accepted reports whether the same rule was accepted on the same words.
func (c *Choices) Accepted(change grew.Change) bool {
	_, ok := c.accepted.Load(choiceKey(change))
	return ok
}

// choiceKey places words by the characters before them, since annotators may
// have divided the rest of a sentence differently.
func choiceKey(change grew.Change) string {
	s := change.Before
	var letters strings.Builder
	starts := []int{-1}
	for _, w := range s.Words {
		starts = append(starts, letters.Len())
		letters.WriteString(strings.ReplaceAll(w.Form, " ", ""))
	}
	key := fmt.Sprintln(change.Rule, s.ID(), &letters)
	for _, id := range change.Match {
		key += fmt.Sprintln(starts[id])
	}
	return key
}
