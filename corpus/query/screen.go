package query

import (
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/internal/graph"
)

// A Screen is a quick test that every node of a graph which can be some node of a
// pattern passes. Most fail it, at a fraction of the cost of the full tests. It looks
// only at the node's features and the labels of its incoming edges.
type Screen func(g *graph.Graph, n int) bool

// screenFeature returns a screen for a test of a feature, or nil.
func screenFeature(feature string, t test) Screen {
	values := t.literals()
	if t.op != "=" || slices.Contains(values, "_") || slices.Contains(values, graph.AnchorForm) {
		return nil
	}
	if a, ok := graph.AttributeOf(feature); ok {
		item := a.Name
		if len(values) == 1 {
			item += "=" + values[0]
		}
		return func(g *graph.Graph, n int) bool {
			if n == 0 {
				return false
			}
			w := g.Word(n)
			return len(w.Feats) >= len(item) && strings.Contains(w.Feats, item) || len(w.Misc) >= len(item) && strings.Contains(w.Misc, item)
		}
	}
	column, ok := graph.Columns[feature]
	if !ok || values == nil {
		return nil
	}
	starts := startsOf(values)
	return func(g *graph.Graph, n int) bool {
		if n == 0 {
			return false
		}
		value := g.Word(n).Get(column)
		return starts.mayHave(value) && slices.Contains(values, value) || column == conllu.Deprel && !g.Plain()
	}
}

// screenLabel returns the test that a node has an incoming edge which is accepted.
func screenLabel(tests []featureTest, accepts func(label string) bool) Screen {
	starts := ^startSet(0)
	for _, t := range tests {
		if values := t.literals(); values != nil && t.feature.Text == graph.Whole {
			starts = startsOf(values)
		} else if values != nil && t.feature.Text == "1" {
			starts = startsOf(graph.MayBegin(values))
		}
	}
	return func(g *graph.Graph, n int) bool {
		for e := g.FirstIn(n); e > 0; e = g.NextIn(e) {
			if label := g.Edge(e).Label; starts.mayHave(label) && accepts(label) {
				return true
			}
		}
		return false
	}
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

// mayHave is false only if text begins with none of the values that the set was made of.
func (set startSet) mayHave(text string) bool { return set&startOf(text) != 0 }
