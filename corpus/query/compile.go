package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rehang/conllu"
)

// maxNodes bounds the nodes of a pattern and one of its filters together.
const maxNodes = 64

// A scope gives numbers to the names of a pattern, or of a filter and its pattern.
type scope struct {
	nodes []string
	edges []namedEdge
}

type namedEdge struct {
	name      string
	head, dep int
}

func (sc *scope) edgeIndex(name string) int {
	return slices.IndexFunc(sc.edges, func(e namedEdge) bool { return e.name == name })
}

// A constraint is a clause, or a part of one, ready to test.
type constraint struct {
	nodes  []int // those that must be bound first
	holds  func(*state) bool
	weight int // the higher, the fewer words it is expected to let through
}

// A link is a way from one node to the few words that can be another.
type link struct {
	from, to int
	way      way
}

// A compiler turns the clauses of one item into a plan.
type compiler struct {
	*parser
	scope
	constraints []constraint
	links       []link
	screens     [maxNodes]screen // by node
}

func (p *parser) compile(r request) *Pattern {
	c := &compiler{parser: p}
	pattern := &Pattern{plan: c.item(r.pattern), scope: c.scope}
	for _, f := range r.filters {
		pattern.filters = append(pattern.filters, p.filterPlan(pattern.scope, f))
	}
	pattern.metaKeys = p.metaKeys
	return pattern
}

func (p *parser) filterPlan(outer scope, f filter) plan {
	c := &compiler{parser: p, scope: scope{slices.Clone(outer.nodes), slices.Clone(outer.edges)}}
	compiled := c.item(f.clauses)
	compiled.wanted = f.wanted
	return compiled
}

func (c *compiler) item(clauses []clause) plan {
	bound := len(c.nodes)
	c.declare(clauses)
	for _, cl := range clauses {
		switch cl := cl.(type) {
		case nodeClause:
			c.nodeConstraint(cl)
		case edgeClause:
			c.edgeConstraint(cl)
		case relationClause:
			c.relationConstraint(cl)
		case testClause:
			value := c.value(cl.term)
			c.add(2, value.nodes, func(st *state) bool { return cl.test.accepts(value.get(st)) })
		case comparisonClause:
			c.comparisonConstraint(cl)
		case shapeClause:
			c.add(0, nil, func(st *state) bool { return cl.holds(st.s) == cl.wanted })
		}
	}
	return c.schedule(bound)
}

// declare numbers the nodes and edges, since clauses may come in any order.
func (c *compiler) declare(clauses []clause) {
	isEdge := map[string]bool{}
	for _, cl := range clauses {
		if cl, ok := cl.(edgeClause); ok {
			isEdge[cl.edge.text] = true
		}
	}
	for _, cl := range clauses {
		switch cl := cl.(type) {
		case nodeClause:
			c.declareNode(cl.node)
		case edgeClause:
			head, dep := c.declareNode(cl.head), c.declareNode(cl.dep)
			if cl.edge.text != "" {
				c.declareEdge(cl.edge, head, dep)
			}
		case relationClause:
			for _, n := range []name{cl.left, cl.right} {
				if !isEdge[n.text] && c.edgeIndex(n.text) < 0 {
					c.declareNode(n)
				}
			}
		}
	}
}

func (c *compiler) declareNode(n name) int {
	if i := slices.Index(c.nodes, n.text); i >= 0 || n.text == "*" {
		return i
	}
	if c.edgeIndex(n.text) >= 0 || n.text == metaOwner {
		c.failAt(n.pos, "the name %s is taken", n.text)
	}
	if len(c.nodes) == maxNodes {
		c.failAt(n.pos, "a request may have at most %d nodes", maxNodes)
	}
	c.nodes = append(c.nodes, n.text)
	return len(c.nodes) - 1
}

func (c *compiler) declareEdge(n name, head, dep int) {
	if c.edgeIndex(n.text) >= 0 || slices.Contains(c.nodes, n.text) || n.text == metaOwner {
		c.failAt(n.pos, "the name %s is taken", n.text)
	}
	c.edges = append(c.edges, namedEdge{n.text, head, dep})
}

func (c *compiler) node(n name) int {
	i := slices.Index(c.nodes, n.text)
	if i < 0 {
		c.failAt(n.pos, "%s is not a node of the pattern (and Grew's lexicons are not supported); put a plain value in quotes", n.text)
	}
	return i
}

func (c *compiler) add(weight int, nodes []int, holds func(*state) bool) {
	c.constraints = append(c.constraints, constraint{nodes, holds, weight})
}

func (c *compiler) screen(node int, s screen) {
	if c.screens[node] == nil {
		c.screens[node] = s
	}
}

// weightOf guesses how selective a test of a feature is.
func weightOf(feature string, t test) int {
	column, ok := columns[feature]
	values := t.literals()
	if !ok || values == nil || slices.Contains(values, anchorForm) || slices.Contains(values, "_") {
		return 1
	}
	if column == conllu.Form || column == conllu.Lemma {
		return 8
	}
	return 3
}

func (c *compiler) nodeConstraint(cl nodeClause) {
	node, weight := c.node(cl.node), 1
	getters := make([][]getter, len(cl.alternatives))
	for i, tests := range cl.alternatives {
		for _, t := range tests {
			getters[i] = append(getters[i], c.testedFeature(t))
			if len(cl.alternatives) == 1 {
				weight += weightOf(t.feature.text, t.test)
				c.screen(node, screenFeature(t.feature.text, t.test))
			}
		}
	}
	c.add(weight, []int{node}, func(st *state) bool {
	alternatives:
		for i, tests := range cl.alternatives {
			for j := range tests {
				if !tests[j].accepts(getters[i][j](st.s, st.ids[node])) {
					continue alternatives
				}
			}
			return true
		}
		return false
	})
}

func (c *compiler) edgeConstraint(cl edgeClause) {
	weight := 2 * len(cl.label)
	if len(cl.label) == 1 && cl.label[0].part == wholeLabel {
		weight = weightOf("deprel", cl.label[0].test)
	}
	if cl.dep.text == "*" {
		head := c.node(cl.head)
		c.add(0, []int{head}, func(st *state) bool {
			for id := st.firstDependent(st.ids[head]); id > 0; id = int(st.next[id]) {
				st.effort++
				if cl.label.accepts(st.s.Word(id).Deprel) {
					return true
				}
			}
			return false
		})
		return
	}
	// A word has one edge coming in, so the label is a test of the dependent alone.
	dep := c.node(cl.dep)
	c.screen(dep, screenLabel(cl.label))
	c.add(1+weight, []int{dep}, func(st *state) bool {
		id := st.ids[dep]
		return st.head(id) != conllu.NoHead && cl.label.accepts(st.s.Word(id).Deprel)
	})
	if cl.head.text != "*" {
		head := c.node(cl.head)
		c.add(9, []int{head, dep}, func(st *state) bool { return st.head(st.ids[dep]) == st.ids[head] })
		c.links = append(c.links, link{dep, head, toHead}, link{head, dep, toDependents})
	}
}

func (c *compiler) relationConstraint(cl relationClause) {
	if cl.op == ">" || cl.op == ">>" {
		cl = relationClause{cl.right, cl.left, strings.ReplaceAll(cl.op, ">", "<")}
	}
	if c.edgeIndex(cl.left.text) >= 0 || c.edgeIndex(cl.right.text) >= 0 {
		c.spanConstraint(cl)
		return
	}
	a, b := c.node(cl.left), c.node(cl.right)
	switch nodes := []int{a, b}; cl.op {
	case "<":
		c.add(9, nodes, func(st *state) bool { return st.ids[a]+1 == st.ids[b] })
		c.links = append(c.links, link{a, b, toNext}, link{b, a, toPrevious})
	case "<<":
		c.add(9, nodes, func(st *state) bool { return st.ids[a] < st.ids[b] })
	case "->>":
		c.add(0, nodes, func(st *state) bool { return st.dominates(st.ids[a], st.ids[b]) })
	default:
		c.failAt(cl.left.pos, "%s compares two edges, but %s and %s are nodes", cl.op, cl.left.text, cl.right.text)
	}
}

// spanConstraint places an edge, or a node, with respect to an edge.
func (c *compiler) spanConstraint(cl relationClause) {
	left, right := c.edgeIndex(cl.left.text), c.edgeIndex(cl.right.text)
	var holds func(a, b span) bool
	var inner namedEdge
	switch {
	case right < 0:
	case left < 0 && cl.op == "<<":
		inner.head, inner.dep = c.node(cl.left), c.node(cl.left)
		holds = func(a, b span) bool { return b.from < a.from && a.to < b.to }
	case left >= 0:
		inner = c.edges[left]
		holds = map[string]func(a, b span) bool{
			"><": span.crosses,
			"<<": func(a, b span) bool { return b.from <= a.from && a.to <= b.to },
			"<>": func(a, b span) bool { return a.to <= b.from || b.to <= a.from },
		}[cl.op]
	}
	if holds == nil {
		c.failAt(cl.left.pos, "with edges, write e1 >< e2, e1 << e2, e1 <> e2 or X << e")
	}
	outer := c.edges[right]
	c.add(0, []int{inner.head, inner.dep, outer.head, outer.dep}, func(st *state) bool {
		return holds(spanOf(st.ids[inner.head], st.ids[inner.dep]), spanOf(st.ids[outer.head], st.ids[outer.dep]))
	})
}

func (c *compiler) comparisonConstraint(cl comparisonClause) {
	left, right := c.value(cl.left), c.value(cl.right)
	c.add(0, slices.Concat(left.nodes, right.nodes), func(st *state) bool {
		a, b := left.get(st), right.get(st)
		if cl.op == "=" || cl.op == "<>" {
			return a != "" && b != "" && (a == b) == (cl.op == "=")
		}
		if !isNumber(a) || !isNumber(b) {
			return false
		}
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		return strings.Contains(cl.op, []string{"<", "=", ">"}[1+cmp.Compare(x, y)])
	})
}

func isNumber(text string) bool {
	digits := strings.Replace(strings.TrimPrefix(text, "-"), ".", "", 1)
	return digits != "" && strings.Trim(digits, "0123456789") == ""
}

// A value is a compiled term. Get returns "" where it has none.
type value struct {
	nodes []int
	get   func(*state) string
}

func (c *compiler) value(t term) value {
	switch i := c.edgeIndex(t.owner.text); {
	case t.owner.text == "":
		return value{get: func(*state) string { return t.feature.text }}
	case t.second.text != "":
		return distance(t.feature.text, c.node(t.owner), c.node(t.second))
	case t.owner.text == metaOwner:
		c.metaKeys = append(c.metaKeys, t.feature.text)
		return value{get: func(st *state) string { return metaValue(st.s, t.feature.text) }}
	case i < 0:
		node, get := c.node(t.owner), c.nodeFeature(t.feature)
		return value{[]int{node}, func(st *state) string { return get(st.s, st.ids[node]) }}
	case t.feature.text == "length" || t.feature.text == "delta":
		return distance(t.feature.text, c.edges[i].head, c.edges[i].dep)
	default:
		dep, part := c.edges[i].dep, c.labelPart(t.feature)
		return value{[]int{dep}, func(st *state) string {
			if st.ids[dep] == 0 {
				return ""
			}
			return partOf(st.s.Word(st.ids[dep]).Deprel, part)
		}}
	}
}

// distance is the "delta" from one node to another, or its size, the "length".
func distance(kind string, from, to int) value {
	return value{[]int{from, to}, func(st *state) string {
		delta := st.ids[to] - st.ids[from]
		if kind == "length" {
			delta = max(delta, -delta)
		}
		return strconv.Itoa(delta)
	}}
}

// schedule orders the nodes from bound on: first one that a link leads to, and
// among equals the one that fewest words can be. Each constraint is tested as
// soon as its nodes are bound, the most selective first.
func (c *compiler) schedule(bound int) plan {
	var order []int
	for node := range bound {
		order = append(order, node)
	}
	waiting := slices.Clone(c.constraints)
	slices.SortStableFunc(waiting, func(a, b constraint) int { return b.weight - a.weight })
	ready := func() (tests []func(*state) bool) {
		waiting = slices.DeleteFunc(waiting, func(k constraint) bool {
			if slices.ContainsFunc(k.nodes, func(node int) bool { return !slices.Contains(order, node) }) {
				return false
			}
			tests = append(tests, k.holds)
			return true
		})
		return tests
	}
	p := plan{tests: ready()}
	for len(order) < len(c.nodes) {
		next := step{link: c.nextLink(order)}
		for _, node := range order {
			if !strings.HasSuffix(c.nodes[node], "$") && !strings.HasSuffix(c.nodes[next.to], "$") {
				next.distinct = append(next.distinct, node)
			}
		}
		order = append(order, next.to)
		next.screen, next.tests = c.screens[next.to], ready()
		p.steps = append(p.steps, next)
	}
	return p
}

func (c *compiler) nextLink(bound []int) link {
	var candidates []link
	for node := range c.nodes {
		candidates = append(candidates, link{to: node, way: toAny})
	}
	for _, l := range c.links {
		if slices.Contains(bound, l.from) {
			candidates = append(candidates, l)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(l link) bool { return slices.Contains(bound, l.to) })
	weight := make([]int, len(c.nodes))
	for _, k := range c.constraints {
		if len(k.nodes) == 1 {
			weight[k.nodes[0]] += k.weight
		}
	}
	return slices.MaxFunc(candidates, func(a, b link) int {
		return cmp.Or(cmp.Compare(a.way, b.way), cmp.Compare(weight[a.to], weight[b.to]))
	})
}
