package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rehang/corpus/internal/graph"
)

// oldNames gives the features that Grew has renamed.
var oldNames = map[string]string{"phon": "form", "cat": "upos", "pos": "xpos", "position": "__id__"}

func (p *parser) nodeFeature(feature name) graph.Getter {
	_, isAttribute := graph.AttributeOf(feature.Text)
	switch now := oldNames[feature.Text]; {
	case now != "" && p.rule == nil:
		p.Unsupported(feature.Pos, "old feature "+feature.Text+"; write "+now+", or "+graph.MiscPrefix+feature.Text+" for an attribute")
	case now != "": // published grammars still have some, and Grew takes them so
		p.rule.Notes = append(p.rule.Notes, p.ErrorAt(feature.Pos, "%s is read as a feature like any other, and no longer as %s", feature.Text, now))
	case isAttribute && strings.HasPrefix(feature.Text, "__") && strings.HasSuffix(feature.Text, "__"):
		p.Unsupported(feature.Pos, "feature "+feature.Text)
	}
	return graph.GetterOf(feature.Text)
}

// testedFeature is nodeFeature, except that a test for "_" finds the words
// whose column is unset.
func (p *parser) testedFeature(t featureTest) graph.Getter {
	get := p.nodeFeature(t.feature)
	if _, isColumn := graph.Columns[t.feature.Text]; !isColumn || !slices.Contains(t.values.literals, "_") {
		return get
	}
	return func(g *graph.Graph, n int) string {
		if n == 0 {
			return get(g, n)
		}
		return cmp.Or(get(g, n), "_")
	}
}

// firstFeature returns the getter of the first of some features that a node has.
func (p *parser) firstFeature(feature name, fallbacks []name) graph.Getter {
	get := p.nodeFeature(feature)
	if fallbacks == nil {
		return get
	}
	getters := []graph.Getter{get}
	for _, other := range fallbacks {
		getters = append(getters, p.nodeFeature(other))
	}
	return func(g *graph.Graph, n int) string {
		for _, get := range getters {
			if value := get(g, n); value != "" {
				return value
			}
		}
		return ""
	}
}

// A value is a compiled term. Get returns "" where it has none.
type value struct {
	needs slots
	get   func(*Matcher) string
}

func (c *compiler) value(t Term) value {
	switch e := c.edgeIndex(t.Owner.Text); {
	case t.Owner.Text == "":
		return value{get: func(*Matcher) string { return t.Feature.Text }}
	case t.second.Text != "":
		return distance(t.Feature.Text, c.node(t.Owner), c.node(t.second))
	case t.Owner.Text == metaOwner:
		c.metaKeys = append(c.metaKeys, t.Feature.Text)
		return value{get: func(m *Matcher) string { return metaValue(m.Graph, t.Feature.Text) }}
	case e < 0:
		node, get := c.node(t.Owner), c.firstFeature(t.Feature, t.fallbacks)
		return value{nodeSlots(node), func(m *Matcher) string { return get(m.Graph, m.Nodes[node]) }}
	case t.fallbacks != nil:
		c.Unsupported(t.Feature.Pos, "f/g for an edge")
	}
	return c.edgeValue(c.edgeIndex(t.Owner.Text), t.Feature)
}

func (c *compiler) edgeValue(e int, feature name) value {
	if isDistance(feature.Text) {
		return distance(feature.Text, c.edges[e].head, c.edges[e].dep)
	}
	if feature.Text == "__id__" {
		return value{edgeSlot(e), func(m *Matcher) string { return strconv.Itoa(m.Edges[e]) }}
	}
	get := c.labels.Getter(feature.Text)
	return value{edgeSlot(e), func(m *Matcher) string { return get(m.Graph.Edge(m.Edges[e]).Label) }}
}

// distance is the "delta" from one node to another, or its size, the "length".
func distance(kind string, from, to int) value {
	return value{nodeSlots(from, to), func(m *Matcher) string {
		a, b := m.place(from), m.place(to)
		switch {
		case a < 0 || b < 0:
			return ""
		case kind == "length":
			return strconv.Itoa(max(a-b, b-a))
		}
		return strconv.Itoa(b - a)
	}}
}

// metaValue returns a comment's value. A comment with none, such as "# newpar",
// is there all the same, so it gives "_".
func metaValue(g *graph.Graph, key string) string {
	value, ok := g.Meta(key)
	if ok {
		return cmp.Or(value, "_")
	}
	value, _ = g.Meta(Inherited + key)
	return value
}

// Inherited marks the key of a comment that a sentence has from its document. It
// serves where the sentence has none of its own.
const Inherited = "inherited::"
