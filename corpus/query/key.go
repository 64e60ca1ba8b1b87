package query

import (
	"cmp"
	"slices"
	"strings"

	"rehang/conllu"
)

// The values that Grew gives a key where there is no feature, and no edge.
const (
	Undefined = "__undefined__"
	NoEdge    = "__none__"
)

// A Key sorts the matches of a pattern into groups.
type Key func(*conllu.Sentence, Match) string

// Key compiles one of Grew's clustering keys:
//
//	X.lemma  X.ExtPos/upos  e.label  e.length  delta(X,Y)  meta.speaker
//	X#Y#Z      the order of the nodes
//	X -> Y     the label between them, and X <-> Y in either direction
//	{ X << Y } whether these clauses hold too
//
// or a path of the shorthand, such as head.upos, which starts at the first node.
func (p *Pattern) Key(text string) (Key, error) {
	get, err := parse("", text, func(r *parser) func(*state) string {
		get := (&compiler{parser: r, scope: p.scope}).key()
		p.metaKeys = append(p.metaKeys, r.metaKeys...)
		return get
	})
	if err != nil {
		return nil, err
	}
	return func(s *conllu.Sentence, m Match) string {
		st := newState(s)
		defer st.release()
		copy(st.ids[:], m)
		return cmp.Or(get(st), Undefined)
	}, nil
}

func (c *compiler) key() func(*state) string {
	if c.sees("{") {
		whether := c.filterPlan(c.scope, filter{true, c.block(c.clause)})
		return func(st *state) string {
			if whether.exists(st) {
				return "Yes"
			}
			return "No"
		}
	}
	first := c.name("a key such as X.lemma")
	if arrow := c.eatAny("->", "<->"); arrow != "" {
		return edgeKey(c.node(first), c.node(c.name("a node")), arrow == "<->")
	}
	switch {
	case c.sees("#"):
		return c.orderKey(first)
	case c.sees("(") || c.edgeIndex(first.text) >= 0:
		return c.value(c.term(first)).get
	}
	c.pos = first.pos
	get := c.pathKey()
	if c.sees("[") {
		c.unsupported(c.pos, "grouping by intervals")
	}
	return get
}

// pathKey reads a node's name, moves from it, and features to try in turn.
func (c *compiler) pathKey() func(*state) string {
	text := c.word("a key", "$'.:")
	path := strings.Split(text.text, ".")
	if key, ok := metaPath(path); ok {
		c.metaKeys = append(c.metaKeys, key)
		return func(st *state) string { return metaValue(st.s, key) }
	}
	node := slices.Index(c.nodes, path[0])
	named := node >= 0
	switch {
	case len(c.nodes) == 0:
		c.failAt(text.pos, "the pattern has no node, so only meta.KEY can group its matches")
	case named && len(path) == 1:
		c.failAt(text.pos, "say which feature of the node, such as %s.lemma", path[0])
	case named:
		path = path[1:]
	default:
		node = 0
	}
	var route []string
	for len(path) > 0 && path[0] != "child" && slices.Contains(moves, path[0]) {
		route, path = append(route, path[0]), path[1:]
	}
	feature := name{strings.Join(path, "."), text.pos}
	if !named || len(path) != 1 {
		feature = c.shorthandFeature(path, text.pos)
	}
	getters := []getter{c.nodeFeature(feature)}
	for c.eat("/") {
		getters = append(getters, c.nodeFeature(c.featureName()))
	}
	return func(st *state) string {
		id, ok := st.follow(st.ids[node], route)
		for _, get := range getters {
			if ok && get(st.s, id) != "" {
				return get(st.s, id)
			}
		}
		return ""
	}
}

// follow returns the node that the moves lead to from node id, if any.
func (st *state) follow(id int, route []string) (int, bool) {
	for _, move := range route {
		switch move {
		case "head":
			id = st.head(id)
		case "next":
			id++
		default:
			id--
		}
		if id < 0 || id > len(st.s.Words) {
			return 0, false
		}
	}
	return id, true
}

func (c *compiler) orderKey(first name) func(*state) string {
	nodes, names := []int{c.node(first)}, c.nodes
	for c.eat("#") {
		nodes = append(nodes, c.node(c.name("a node")))
	}
	return func(st *state) string {
		var order []string
		for _, node := range slices.SortedFunc(slices.Values(nodes), func(a, b int) int { return st.ids[a] - st.ids[b] }) {
			order = append(order, names[node])
		}
		return strings.Join(order, " << ")
	}
}

func edgeKey(a, b int, eitherWay bool) func(*state) string {
	return func(st *state) string {
		switch x, y := st.ids[a], st.ids[b]; {
		case st.head(y) == x:
			return st.s.Word(y).Deprel
		case eitherWay && st.head(x) == y:
			return "-" + st.s.Word(x).Deprel
		}
		return NoEdge
	}
}
