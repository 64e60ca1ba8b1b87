package query

import (
	"slices"
	"strings"

	"rehang/conllu"
)

// A screen is a quick test that every word which can be a node passes. Most
// words fail it, at a fraction of the cost of the node's full tests. A node
// that can be the anchor has none.
type screen func(*conllu.Word) bool

// screenFeature returns a screen for a test of a feature, or nil.
func screenFeature(feature string, t test) screen {
	values := t.literals()
	if slices.Contains(values, "_") || slices.Contains(values, anchorForm) {
		return nil
	}
	if column, ok := columns[feature]; ok {
		if values == nil {
			return nil
		}
		starts := startsOf(values)
		return func(w *conllu.Word) bool { return starts.begins(w.Get(column), values) }
	}
	if t.op != "=" || slices.Contains([]string{"__id__", "textform", "wordform"}, feature) {
		return nil
	}
	name := attributeOf(feature).name
	if len(values) == 1 {
		name += "=" + values[0]
	}
	return func(w *conllu.Word) bool {
		return len(w.Feats) >= len(name) && strings.Contains(w.Feats, name) || len(w.Misc) >= len(name) && strings.Contains(w.Misc, name)
	}
}

// screenLabel returns a screen for the dependent of an edge, or nil.
func screenLabel(label labelTest) screen {
	for _, t := range label {
		if values := t.literals(); values != nil && (t.part == wholeLabel || t.part == 0) {
			starts := startsOf(values)
			return func(w *conllu.Word) bool { return starts.begins(w.Deprel, values) }
		}
	}
	return nil
}

// screens returns those of the pattern's own nodes.
func (p *Pattern) screens() []screen {
	var all []screen
	for _, step := range p.plan.steps {
		if step.screen != nil {
			all = append(all, step.screen)
		}
	}
	return all
}

func (s screen) passesAny(words []conllu.Word) bool {
	for i := range words {
		if s(&words[i]) {
			return true
		}
	}
	return false
}

// A startSet has a bit for the first two bytes of each of some values. Other
// text seldom has one of those bits, and asking takes no unpredictable branch.
type startSet uint64

func startsOf(values []string) (set startSet) {
	for _, value := range values {
		set |= startOf(value)
		if len(value) < 2 { // a label may go on from it in any way
			return ^startSet(0)
		}
	}
	return set
}

func startOf(text string) startSet {
	if len(text) < 2 {
		return 1
	}
	return 1 << ((text[0]*11 + text[1]) % 64)
}

// begins reports whether text begins with one of the values that the set was made of.
func (set startSet) begins(text string, values []string) bool {
	return set&startOf(text) != 0 && slices.ContainsFunc(values, func(value string) bool { return strings.HasPrefix(text, value) })
}
