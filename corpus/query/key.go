package query

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"rehang/corpus/internal/graph"
)

// The values that Grew gives a key where there is no feature, no edge, and several edges.
const (
	Undefined = "__undefined__"
	NoEdge    = "__none__"
	ManyEdges = "__multi__"
)

// A Key sorts the matches of a pattern into groups.
type Key func(*Matcher) string

// Key compiles one of Grew's clustering keys:
//
//	X.lemma  X.ExtPos/upos  e.label  e.length  delta(X,Y)  meta.speaker
//	X.Duration[gap=100, min=0, max=500]  a number's interval
//	X#Y#Z             the order of the nodes
//	X -> Y            the label between them, and X <-> Y in either direction
//	{ X << Y }        whether these clauses hold too
//	(X.upos, e.label) several keys at once
//
// or a path of the shorthand, such as head.upos, which starts at the first node.
// Call it before the pattern is used.
func (p *Pattern) Key(text string) (Key, error) {
	return parse(text, p.labels, func(r *parser) Key {
		key := (&compiler{parser: r, scope: p.scope}).key()
		p.metaKeys, p.enhanced = append(p.metaKeys, r.metaKeys...), p.enhanced || r.enhanced
		return key
	})
}

func (c *compiler) key() Key {
	defer c.Nest()()
	if c.Eat("(") {
		return c.tupleKey()
	}
	get := c.plainKey()
	if c.Eat("[") {
		get = c.intervalKey(get)
	}
	return func(m *Matcher) string { return cmp.Or(get(m), Undefined) }
}

func (c *compiler) tupleKey() Key {
	var keys []Key
	c.List(")", func() { keys = append(keys, c.key()) })
	return func(m *Matcher) string {
		values := make([]string, len(keys))
		for i, key := range keys {
			values[i] = key(m)
		}
		return "(" + strings.Join(values, ", ") + ")"
	}
}

func (c *compiler) plainKey() Key {
	if c.Sees("{") {
		whether := c.filterPlan(c.scope, filter{true, c.block(c.clause)})
		return func(m *Matcher) string {
			alone := *m // with a limit of its own
			if alone.limit = m.Graph.Effort + maxEffort; whether.exists(&alone) {
				return "Yes"
			}
			return "No"
		}
	}
	first := c.Name("a key such as X.lemma")
	if arrow := c.EatAny("->", "<->"); arrow != "" {
		return edgeKey(c.node(first), c.node(c.Name("a node")), arrow == "<->")
	}
	switch {
	case c.Sees("#"):
		return c.orderKey(first)
	case c.Sees("(") || c.edgeIndex(first.Text) >= 0:
		return c.value(c.term(first)).get
	}
	c.Pos = first.Pos
	return c.pathKey()
}

// intervalKey reads what follows "[", and groups the numbers that get gives.
func (c *compiler) intervalKey(get Key) Key {
	start := c.Pos
	bounds := map[string]float64{"gap": 0, "min": math.Inf(-1), "max": math.Inf(1)}
	c.List("]", func() {
		bound := c.Word("gap, min or max", "")
		c.Want("=")
		number := c.Word("a number", ".").Text
		if _, known := bounds[bound.Text]; !known || !isNumber(number) {
			c.FailAt(bound.Pos, "write intervals as in [gap=100] or [gap=100, min=0, max=500]")
		}
		bounds[bound.Text], _ = strconv.ParseFloat(number, 64)
	})
	gap, low, high := bounds["gap"], bounds["min"], bounds["max"]
	if gap <= 0 {
		c.FailAt(start, "intervals need a gap above 0")
	}
	origin := low
	if math.IsInf(low, 0) {
		origin = 0
	}
	show := func(x float64) string { return strconv.FormatFloat(x, 'g', 12, 64) }
	return func(m *Matcher) string {
		text := get(m)
		switch x, _ := strconv.ParseFloat(text, 64); {
		case !isNumber(text):
			return ""
		case x < low:
			return "]-∞, " + show(low) + "["
		case x >= high:
			return "[" + show(high) + ", +∞["
		default:
			from := origin + gap*math.Floor((x-origin)/gap+1e-9) // or 0.3 would fall below 3 times 0.1
			return "[" + show(from) + ", " + show(min(from+gap, high)) + "["
		}
	}
}

// pathKey reads a node's name, moves from it, and features to try in turn.
func (c *compiler) pathKey() Key {
	text := c.Word("a key", "$'.:")
	path := strings.Split(text.Text, ".")
	if key, ok := metaPath(path); ok {
		c.metaKeys = append(c.metaKeys, key)
		return func(m *Matcher) string { return metaValue(m.Graph, key) }
	}
	node := slices.Index(c.nodes, path[0])
	named := node >= 0
	switch {
	case len(c.nodes) == 0:
		c.FailAt(text.Pos, "the pattern has no node, so only meta.KEY can group its matches")
	case named && len(path) == 1:
		c.FailAt(text.Pos, "say which feature of the node, such as %s.lemma", path[0])
	case named:
		path = path[1:]
	default:
		node = 0
	}
	var route []string
	for len(path) > 0 && path[0] != "child" && slices.Contains(moves, path[0]) {
		route, path = append(route, path[0]), path[1:]
	}
	feature := name{Text: strings.Join(path, "."), Pos: text.Pos}
	if !named || len(path) != 1 {
		feature = c.shorthandFeature(path, text.Pos)
	}
	var fallbacks []name
	for c.Eat("/") {
		fallbacks = append(fallbacks, c.featureName())
	}
	get := c.firstFeature(feature, fallbacks)
	return func(m *Matcher) string {
		if n := follow(m.Graph, m.Nodes[node], route); n >= 0 {
			return get(m.Graph, n)
		}
		return ""
	}
}

// follow returns the node that the moves lead to from node n, or -1.
func follow(g *graph.Graph, n int, route []string) int {
	for i := 0; i < len(route) && n >= 0; i++ {
		switch e := g.BasicIn(n); {
		case route[i] == "next":
			n = g.Beside(n, 1)
		case route[i] == "prev":
			n = g.Beside(n, -1)
		case e == 0:
			return -1
		default:
			n = g.Edge(e).Head
		}
	}
	return n
}

func (c *compiler) orderKey(first name) Key {
	nodes, names := []int{c.node(first)}, c.nodes
	for c.Eat("#") {
		nodes = append(nodes, c.node(c.Name("a node")))
	}
	return func(m *Matcher) string {
		var order []string
		for _, node := range slices.SortedFunc(slices.Values(nodes), func(a, b int) int { return m.place(a) - m.place(b) }) {
			order = append(order, names[node])
		}
		return strings.Join(order, " << ")
	}
}

func edgeKey(a, b int, eitherWay bool) Key {
	return func(m *Matcher) string {
		var labels []string
		collect := func(head, dep int, sign string) {
			for e := m.Graph.FirstIn(dep); e > 0; e = m.Graph.NextIn(e) {
				if edge := m.Graph.Edge(e); edge.Head == head {
					labels = append(labels, sign+edge.Label)
				}
			}
		}
		collect(m.Nodes[a], m.Nodes[b], "")
		if eitherWay {
			collect(m.Nodes[b], m.Nodes[a], "-")
		}
		switch len(labels) {
		case 0:
			return NoEdge
		case 1:
			return labels[0]
		}
		return ManyEdges
	}
}
