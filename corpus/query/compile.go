package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rehang/conllu"
	"rehang/corpus/internal/graph"
)

// maxNodes bounds the nodes of a pattern and one of its filters together, and the edges too.
const maxNodes = 64

// A scope gives numbers to the nodes and edges of a pattern, or of a filter and its pattern.
type scope struct {
	nodes []string
	edges []patternEdge
	uses  []lexiconUse
}

type patternEdge struct {
	name      string // "" for most
	head, dep int
}

func (sc scope) clone() scope {
	return scope{slices.Clone(sc.nodes), slices.Clone(sc.edges), slices.Clone(sc.uses)}
}

func (sc *scope) edgeIndex(name string) int {
	return slices.IndexFunc(sc.edges, func(e patternEdge) bool { return e.name == name && name != "" })
}

// A slots is a set of nodes and edges, by their numbers in a scope.
type slots struct{ nodes, edges uint64 }

func nodeSlots(nodes ...int) (s slots) {
	for _, n := range nodes {
		s.nodes |= 1 << n
	}
	return s
}

func edgeSlot(e int) slots { return slots{edges: 1 << e} }

func (s slots) and(t slots) slots { return slots{s.nodes | t.nodes, s.edges | t.edges} }

func (s slots) has(t slots) bool { return s.and(t) == s }

// A constraint is a clause, or a part of one, ready to test.
type constraint struct {
	needs  slots // what must be bound first
	holds  func(*Matcher) bool
	weight int // the higher, the fewer words it is expected to let through
}

// A link is a way from one node to the few that can be another.
type link struct {
	from, to int
	way      way
	edge     int // that it goes along, if it does
}

// A compiler turns the clauses of one item into a plan.
type compiler struct {
	*parser
	scope
	constraints []constraint
	links       []link
	screens     [maxNodes][]Screen // by node
	weights     [maxNodes]int      // of what is asked of each node alone
}

func (p *parser) compile(r request) *Pattern {
	c := &compiler{parser: p}
	pattern := &Pattern{plan: c.item(r.pattern), labels: p.labels}
	pattern.scope, pattern.screens = c.scope, slices.Concat(c.screens[:]...)
	for _, f := range r.filters {
		pattern.filters = append(pattern.filters, p.filterPlan(pattern.scope, f))
	}
	pattern.metaKeys, pattern.enhanced = p.metaKeys, p.enhanced
	return pattern
}

func (p *parser) filterPlan(outer scope, f filter) plan {
	c := &compiler{parser: p, scope: outer.clone()}
	compiled := c.item(f.clauses)
	compiled.wanted = f.wanted
	return compiled
}

func (c *compiler) item(clauses []clause) plan {
	bound, uses := slots{1<<len(c.nodes) - 1, 1<<len(c.edges) - 1}, len(c.uses)
	edge := len(c.edges)
	c.declare(clauses)
	for _, cl := range clauses {
		switch cl := cl.(type) {
		case nodeClause:
			c.nodeConstraint(cl)
		case edgeClause:
			if cl.head.Text == "*" || cl.dep.Text == "*" {
				c.looseEdgeConstraint(cl)
			} else {
				c.edgeConstraint(cl, edge)
				edge++
			}
		case relationClause:
			c.relationConstraint(cl)
		case testClause:
			c.testConstraint(cl)
		case comparisonClause:
			c.comparisonConstraint(cl)
		case shapeClause:
			c.add(0, slots{}, func(m *Matcher) bool { return cl.holds(m.Graph) == cl.wanted })
		}
	}
	c.entryConstraints(uses)
	return c.schedule(bound)
}

// declare numbers the nodes and edges, since clauses may come in any order.
func (c *compiler) declare(clauses []clause) {
	isEdge := map[string]bool{}
	for _, cl := range clauses {
		if cl, ok := cl.(edgeClause); ok {
			isEdge[cl.edge.Text] = true
		}
	}
	for _, cl := range clauses {
		switch cl := cl.(type) {
		case nodeClause:
			c.declareNode(cl.node)
		case edgeClause:
			if head, dep := c.declareNode(cl.head), c.declareNode(cl.dep); head >= 0 && dep >= 0 {
				c.declareEdge(name{Text: cl.edge.Text, Pos: cl.head.Pos}, head, dep)
			}
		case relationClause:
			for _, n := range []name{cl.left, cl.right} {
				if !isEdge[n.Text] && c.edgeIndex(n.Text) < 0 {
					c.declareNode(n)
				}
			}
		}
	}
}

func (c *compiler) declareNode(n name) int {
	if i := slices.Index(c.nodes, n.Text); i >= 0 || n.Text == "*" {
		return i
	}
	c.claim(n, len(c.nodes), "nodes")
	c.nodes = append(c.nodes, n.Text)
	return len(c.nodes) - 1
}

func (c *compiler) declareEdge(n name, head, dep int) int {
	c.claim(n, len(c.edges), "edges")
	c.edges = append(c.edges, patternEdge{n.Text, head, dep})
	return len(c.edges) - 1
}

// claim refuses a name that is in use, or one too many of its kind.
func (c *compiler) claim(n name, count int, kind string) {
	if c.edgeIndex(n.Text) >= 0 || slices.Contains(c.nodes, n.Text) || n.Text == metaOwner {
		c.FailAt(n.Pos, "the name %s is taken", n.Text)
	}
	if count == maxNodes {
		c.FailAt(n.Pos, "a request may have at most %d %s", maxNodes, kind)
	}
}

func (c *compiler) node(n name) int {
	i := slices.Index(c.nodes, n.Text)
	if i < 0 {
		c.FailAt(n.Pos, "%s is not a node of the pattern", n.Text)
	}
	return i
}

func (c *compiler) add(weight int, needs slots, holds func(*Matcher) bool) {
	c.constraints = append(c.constraints, constraint{needs, holds, weight})
}

func (c *compiler) screen(node, weight int, s Screen) {
	c.weights[node] += weight
	if s != nil {
		c.screens[node] = append(c.screens[node], s)
	}
}

// weightOf guesses how selective a test of a feature is.
func weightOf(feature string, t test) int {
	column, ok := graph.Columns[feature]
	values := t.literals()
	if !ok || values == nil || slices.Contains(values, graph.AnchorForm) || slices.Contains(values, "_") {
		return 1
	}
	if column == conllu.Form || column == conllu.Lemma {
		return 8
	}
	return 3
}

// A nodeTest is a featureTest of a node, compiled.
type nodeTest struct {
	get graph.Getter
	test
	otherwise *nodeTest
}

func (c *compiler) compileTest(t featureTest) nodeTest {
	c.noteEnhanced(t.feature.Text, t.test)
	compiled := nodeTest{get: c.testedFeature(t), test: t.test}
	if t.otherwise != nil {
		other := c.compileTest(*t.otherwise)
		compiled.otherwise = &other
	}
	return compiled
}

func (t *nodeTest) holds(g *graph.Graph, n int) bool {
	value := t.get(g, n)
	if value == "" && t.otherwise != nil {
		return t.otherwise.holds(g, n)
	}
	g.Effort += t.values.cost(value)
	return t.accepts(value)
}

func (c *compiler) nodeConstraint(cl nodeClause) {
	node, weight := c.node(cl.node), 1
	alternatives := make([][]nodeTest, len(cl.alternatives))
	for i, tests := range cl.alternatives {
		for _, t := range tests {
			switch {
			case t.against != nil && len(alternatives) > 1:
				c.Unsupported(t.feature.Pos, "lexicons and comparisons within [...]|[...]; write a rule for each")
			case t.against != nil:
				c.comparisonConstraint(t.of(cl.node).(comparisonClause))
				continue
			case len(alternatives) == 1 && t.otherwise == nil:
				weight += weightOf(t.feature.Text, t.test)
				c.screen(node, 0, screenFeature(t.feature.Text, t.test))
			}
			alternatives[i] = append(alternatives[i], c.compileTest(t))
		}
	}
	c.screen(node, weight, nil)
	c.add(weight, nodeSlots(node), func(m *Matcher) bool {
	alternatives:
		for _, tests := range alternatives {
			for j := range tests {
				if !tests[j].holds(m.Graph, m.Nodes[node]) {
					continue alternatives
				}
			}
			return true
		}
		return false
	})
}

// labelTest compiles tests of a label, which have values of their own.
func (c *compiler) labelTest(tests []featureTest) func(label string) bool {
	getters := make([]func(string) string, len(tests))
	for i, t := range tests {
		if t.against != nil || isDistance(t.feature.Text) {
			c.FailAt(t.feature.Pos, "name the edge, as in e: X -> Y, and test e.%s in a clause of its own", t.feature.Text)
		}
		getters[i] = c.labels.Getter(t.feature.Text)
	}
	if len(tests) == 1 && tests[0].feature.Text == graph.Whole {
		return tests[0].accepts
	}
	return func(label string) bool {
		for i := range tests {
			if !tests[i].accepts(getters[i](label)) {
				return false
			}
		}
		return true
	}
}

func labelWeight(tests []featureTest) int {
	if len(tests) == 1 && tests[0].feature.Text == graph.Whole {
		return 1 + weightOf("deprel", tests[0].test)
	}
	return 1 + 2*len(tests)
}

func (c *compiler) edgeConstraint(cl edgeClause, e int) {
	var tests []featureTest
	for _, t := range cl.label {
		if t.against == nil {
			tests = append(tests, t)
			continue
		}
		get := c.edgeValue(e, t.feature)
		c.compare(get, *t.against, t.op)
	}
	head, dep := c.edges[e].head, c.edges[e].dep
	c.links = append(c.links, link{dep, head, toHeads, e}, link{head, dep, toDependents, e})
	c.screen(dep, labelWeight(tests), nil)
	if accepts := c.labelTest(tests); tests != nil {
		c.screen(dep, 0, screenLabel(tests, accepts))
		c.add(9, edgeSlot(e), func(m *Matcher) bool { return accepts(m.Graph.Edge(m.Edges[e]).Label) })
	}
}

// looseEdgeConstraint is for an edge with "*" at one end, which is not bound.
func (c *compiler) looseEdgeConstraint(cl edgeClause) {
	accepts := c.labelTest(cl.label)
	if cl.head.Text == "*" {
		dep, has := c.node(cl.dep), screenLabel(cl.label, accepts)
		c.screen(dep, labelWeight(cl.label), has)
		c.add(labelWeight(cl.label), nodeSlots(dep), func(m *Matcher) bool { return has(m.Graph, m.Nodes[dep]) })
		return
	}
	head := c.node(cl.head)
	c.add(0, nodeSlots(head), func(m *Matcher) bool {
		g := m.Graph
		for e := g.FirstOut(m.Nodes[head]); e > 0; e = g.NextOut(e) {
			g.Effort++
			if accepts(g.Edge(e).Label) {
				return true
			}
		}
		return false
	})
}

func (c *compiler) relationConstraint(cl relationClause) {
	if cl.op == ">" || cl.op == ">>" {
		cl = relationClause{cl.right, cl.left, strings.ReplaceAll(cl.op, ">", "<")}
	}
	if c.edgeIndex(cl.left.Text) >= 0 || c.edgeIndex(cl.right.Text) >= 0 {
		c.spanConstraint(cl)
		return
	}
	a, b := c.node(cl.left), c.node(cl.right)
	switch nodes := nodeSlots(a, b); cl.op {
	case "<":
		c.add(9, nodes, func(m *Matcher) bool { return m.Graph.Beside(m.Nodes[a], 1) == m.Nodes[b] })
		c.links = append(c.links, link{from: a, to: b, way: toNext}, link{from: b, to: a, way: toPrevious})
	case "<<":
		c.add(9, nodes, func(m *Matcher) bool { return 0 <= m.place(a) && m.place(a) < m.place(b) })
	case "->>":
		c.add(0, nodes, func(m *Matcher) bool { return m.Graph.Effort <= m.limit && m.Graph.Dominates(m.Nodes[a], m.Nodes[b]) })
	default:
		c.FailAt(cl.left.Pos, "%s compares two edges, but %s and %s are nodes", cl.op, cl.left.Text, cl.right.Text)
	}
}

// spanConstraint places an edge, or a node, with respect to an edge.
func (c *compiler) spanConstraint(cl relationClause) {
	left, right := c.edgeIndex(cl.left.Text), c.edgeIndex(cl.right.Text)
	var holds func(a, b graph.Span) bool
	var inner patternEdge
	switch {
	case right < 0:
	case left < 0 && cl.op == "<<":
		inner.head, inner.dep = c.node(cl.left), c.node(cl.left)
		holds = func(a, b graph.Span) bool { return b.From < a.From && a.To < b.To }
	case left >= 0:
		inner = c.edges[left]
		holds = map[string]func(a, b graph.Span) bool{
			"><": graph.Span.Crosses,
			"<<": func(a, b graph.Span) bool { return b.From <= a.From && a.To <= b.To },
			"<>": func(a, b graph.Span) bool { return a.To <= b.From || b.To <= a.From },
		}[cl.op]
	}
	if holds == nil {
		c.FailAt(cl.left.Pos, "with edges, write e1 >< e2, e1 << e2, e1 <> e2 or X << e")
	}
	outer := c.edges[right]
	c.add(0, nodeSlots(inner.head, inner.dep, outer.head, outer.dep), func(m *Matcher) bool {
		a, b := m.Graph.Span(m.Nodes[inner.head], m.Nodes[inner.dep]), m.Graph.Span(m.Nodes[outer.head], m.Nodes[outer.dep])
		return a.From >= 0 && b.From >= 0 && holds(a, b)
	})
}

func (c *compiler) testConstraint(cl testClause) {
	if c.isLexicon(cl.term) {
		c.uses = append(c.uses, lexiconUse{field: c.field(cl.term), test: &cl.test})
		return
	}
	c.noteEnhanced(cl.term.Feature.Text, cl.test)
	value := c.value(cl.term)
	c.add(2, value.needs, func(m *Matcher) bool {
		text := value.get(m)
		m.Graph.Effort += cl.test.values.cost(text)
		return m.Graph.Effort <= m.limit && cl.test.accepts(text)
	})
}

func (c *compiler) comparisonConstraint(cl comparisonClause) {
	if c.isLexicon(cl.left) && (cl.op == "=" || cl.op == "<>") {
		cl.left, cl.right = cl.right, cl.left
	}
	c.compare(c.value(cl.left), cl.right, cl.op)
}

func (c *compiler) compare(left value, with Term, op string) {
	if c.isLexicon(with) {
		c.lexiconConstraint(left, with, op)
		return
	}
	right := c.value(with)
	c.add(0, left.needs.and(right.needs), func(m *Matcher) bool {
		a, b := left.get(m), right.get(m)
		if op == "=" || op == "<>" {
			return a != "" && b != "" && (a == b) == (op == "=")
		}
		if !isNumber(a) || !isNumber(b) {
			return false
		}
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		return strings.Contains(op, []string{"<", "=", ">"}[1+cmp.Compare(x, y)])
	})
}

func isNumber(text string) bool {
	digits := strings.Replace(strings.TrimPrefix(text, "-"), ".", "", 1)
	return digits != "" && strings.Trim(digits, "0123456789") == ""
}
