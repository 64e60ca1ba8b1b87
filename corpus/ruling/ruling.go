// Package ruling finds the words that a ruling covers, and those that contradict it.
package ruling

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/query"
	"rehang/corpus/scheme"
	"rehang/treebank"
)

// A Matcher is a ruling with its requests compiled. It is safe for concurrent use.
type Matcher struct {
	treebank.Ruling
	pattern, against *query.Pattern
	node             int // of pattern
}

// Compile compiles a ruling's requests.
func Compile(r treebank.Ruling) (m *Matcher, err error) {
	m = &Matcher{Ruling: r}
	if r.Against != "" {
		if m.against, err = query.Compile(r.Against); err != nil {
			return nil, fmt.Errorf("the request for what contradicts it: %w", err)
		}
	}
	if r.Pattern == "" {
		return m, nil
	}
	if m.pattern, err = query.Compile(r.Pattern); err != nil {
		return nil, fmt.Errorf("its pattern: %w", err)
	}
	nodes := m.pattern.Nodes()
	if len(nodes) == 0 {
		return nil, errors.New("its pattern has no node, and so matches no word")
	}
	if m.node = slices.Index(nodes, cmp.Or(r.Node, nodes[0])); m.node < 0 {
		return nil, fmt.Errorf("its pattern has no node %s, only %s", r.Node, strings.Join(nodes, ", "))
	}
	return m, nil
}

// Settle checks a ruling that is about to be kept. If its pattern has several nodes
// and it does not say which is the word, that is the one which the word of its example matches.
func Settle(r *treebank.Ruling) error {
	if strings.TrimSpace(r.Text) == "" {
		return errors.New("a ruling needs its words")
	}
	if r.Pattern == "" {
		r.Node = ""
	}
	m, err := Compile(*r)
	if err != nil || r.Node != "" || !strings.Contains(r.Pattern, "{") || len(m.pattern.Nodes()) == 1 {
		return err
	}
	nodes := m.pattern.Nodes()
	if r.Example != nil && r.Word > 0 {
		for match := range m.pattern.Matches(r.Example) {
			if i := slices.Index(match, r.Word); i >= 0 {
				r.Node = nodes[i]
				return nil
			}
		}
	}
	if r.Label != "" || r.Form != "" {
		return fmt.Errorf("say which node of the pattern is the word that it rules on: %s", strings.Join(nodes, " or "))
	}
	return nil
}

// CheckLabel refuses to have a ruling filed under a label that a scheme lacks.
func CheckLabel(label string, sc *scheme.Scheme) error {
	if label != "" && !sc.Allows(label) {
		return fmt.Errorf("%.60q is not a label of the project's scheme", label)
	}
	return nil
}

// Revise is [Settle] for a ruling that has been changed. A new pattern has its own word.
func Revise(before treebank.Ruling, r *treebank.Ruling, sc *scheme.Scheme) error {
	if r.Withdrawn && !before.Withdrawn {
		return nil
	}
	if err := CheckLabel(r.Label, sc); err != nil && (r.Label != before.Label || r.Review != "") {
		return err
	}
	if r.Pattern == before.Pattern || r.Node != before.Node {
		return Settle(r)
	}
	r.Node = ""
	err := Settle(r)
	if err != nil && before.Node != "" {
		if r.Node = before.Node; Settle(r) == nil {
			return nil
		}
	}
	return err
}

// Covered returns the words of s that the ruling is about, in order.
func (m *Matcher) Covered(s *conllu.Sentence) (words []int) {
	if m.pattern != nil {
		words = wordsAt(m.pattern, m.node, s)
	} else {
		for i := range s.Words {
			if m.Form != "" || m.Names(s.Words[i].Deprel) {
				words = append(words, i+1)
			}
		}
	}
	return slices.DeleteFunc(words, func(word int) bool { return m.Form != "" && !strings.EqualFold(m.Form, s.Word(word).Form) })
}

// Names reports whether a label is the ruling's, or a subtype of it.
func (m *Matcher) Names(label string) bool {
	return m.Label != "" && (m.Label == label || strings.HasPrefix(label, m.Label+":"))
}

// Bears reports whether someone who is about to give a word a label should see the ruling.
func (m *Matcher) Bears(s *conllu.Sentence, word int, label string) bool {
	switch {
	case word > 0 && slices.Contains(m.forbidden(s), word):
		return true
	case m.Form == "" && m.pattern == nil:
		return m.Names(label)
	}
	return slices.Contains(m.Covered(s), word)
}

// MissesExample reports whether a ruling is about some words, and the one that prompted it is not among them.
func MissesExample(r treebank.Ruling) bool {
	m, err := Compile(r)
	if err != nil || r.Example == nil || r.Form+r.Pattern == "" {
		return false
	}
	covered := m.Covered(r.Example)
	return len(covered) == 0 || r.Word > 0 && !slices.Contains(covered, r.Word)
}

// Checkable reports whether anything could contradict a ruling.
func Checkable(r treebank.Ruling) bool {
	return r.Against != "" || r.Label != "" && r.Form+r.Pattern != ""
}

// Objection is what is said of a word that contradicts a ruling.
func Objection(r treebank.Ruling) string {
	return fmt.Sprintf("against ruling %d: %s", r.Number, r.Text)
}

// Contradictions returns the words of s that it covers and that have another
// label, and those at which its Against matches, in order.
func (m *Matcher) Contradictions(s *conllu.Sentence) []int {
	words := m.forbidden(s)
	if m.Label != "" && m.Form+m.Pattern != "" {
		words = append(words, slices.DeleteFunc(m.Covered(s), func(word int) bool { return m.Names(s.Word(word).Deprel) })...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// forbidden returns the words at which Against matches: at the node that is named as
// the pattern's word is, or else at its first.
func (m *Matcher) forbidden(s *conllu.Sentence) []int {
	if m.against == nil {
		return nil
	}
	return wordsAt(m.against, max(0, slices.Index(m.against.Nodes(), m.Node)), s)
}

// wordsAt returns the words that one node matches. A request with no node stands for the first word.
func wordsAt(p *query.Pattern, node int, s *conllu.Sentence) (words []int) {
	for match := range p.Matches(s) {
		word := 1
		if node < len(match) {
			word = match[node]
		}
		if word == 0 { // the anchor stands for the root
			word = 1 + slices.IndexFunc(s.Words, func(w conllu.Word) bool { return w.Head == 0 })
		}
		if word > 0 && word <= len(s.Words) {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
