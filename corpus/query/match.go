package query

import (
	"errors"

	"rehang/corpus/internal/graph"
)

// maxEffort bounds the words tried in matching one sentence, at about a fifth
// of a second. Three free nodes in a sentence of 200 words stay under it.
const maxEffort = 10_000_000

// ErrTooCostly is the error for a pattern that would take too long on a sentence.
var ErrTooCostly = errors.New("the pattern has too many ways of matching this sentence; tie its nodes together with edges or features")

// A way says where the candidates for a node are. Later ways give fewer.
type way int

const (
	toAny way = iota
	toDependents
	toHeads
	toNext
	toPrevious
	between // binds only an edge, from a node that is bound to another
)

func (w way) isEdge() bool { return w == toDependents || w == toHeads || w == between }

// A plan binds the nodes and edges of one item by backtracking.
type plan struct {
	tests  []func(*Matcher) bool // those that need nothing new
	steps  []step
	wanted bool // of a filter: whether it must match, or must not
}

// A step binds one node, or one edge and the node at its other end.
type step struct {
	link
	distinct []int  // the nodes that it must differ from
	screen   Screen // or nil
	tests    []func(*Matcher) bool
}

// A Matcher is a matching in progress: what each node and edge of a pattern
// stands for in a graph.
type Matcher struct {
	Graph        *graph.Graph
	Nodes, Edges [maxNodes]int

	limit int // on the graph's effort
}

func (m *Matcher) place(node int) int { return m.Graph.Place(m.Nodes[node]) }

// Run calls found with each match bound in m, until it returns false. Found may
// change the graph if it takes the change back, or returns false. The only error
// is [ErrTooCostly].
func (p *Pattern) Run(m *Matcher, found func() bool) error {
	m.limit = m.Graph.Effort + maxEffort
	p.plan.run(m, func() bool {
		for i := range p.filters {
			if f := &p.filters[i]; f.exists(m) != f.wanted || m.Graph.Effort > m.limit {
				return true
			}
		}
		before := m.Graph.Effort
		more := found()
		m.limit += m.Graph.Effort - before
		return more
	})
	if m.Graph.Effort > m.limit {
		return ErrTooCostly
	}
	return nil
}

func (m *Matcher) passes(tests []func(*Matcher) bool) bool {
	for _, test := range tests {
		if !test(m) {
			return false
		}
	}
	return true
}

// run calls found for each way of binding the plan's nodes, and reports
// whether it got through them all.
func (p *plan) run(m *Matcher, found func() bool) bool {
	return !m.passes(p.tests) || m.bind(p.steps, found)
}

func (p *plan) exists(m *Matcher) bool { return !p.run(m, func() bool { return false }) }

func (m *Matcher) bind(steps []step, found func() bool) bool {
	if len(steps) == 0 {
		return found()
	}
	g, step := m.Graph, &steps[0]
	g.Effort++
	if g.Effort > m.limit {
		return false
	}
	switch from := m.Nodes[step.from]; step.way {
	case toAny:
		g.Effort += g.Last()
		for n := range g.Last() + 1 {
			if (step.screen == nil || step.screen(g, n)) && g.Place(n) != graph.Deleted && !m.try(n, steps, found) {
				return false
			}
		}
	case toDependents:
		for e := g.FirstOut(from); e > 0; e = g.NextOut(e) {
			g.Effort++
			if m.Edges[step.edge] = e; !m.try(g.Edge(e).Dep, steps, found) {
				return false
			}
		}
	case toHeads, between:
		for e := g.FirstIn(from); e > 0; e = g.NextIn(e) {
			g.Effort++
			head := g.Edge(e).Head
			if m.Edges[step.edge] = e; (step.way == toHeads || head == m.Nodes[step.to]) && !m.try(head, steps, found) {
				return false
			}
		}
	case toNext:
		return m.try(g.Beside(from, 1), steps, found)
	case toPrevious:
		return m.try(g.Beside(from, -1), steps, found)
	}
	return true
}

// try goes on from the first step with its node bound to n, if it can be.
func (m *Matcher) try(n int, steps []step, found func() bool) bool {
	step := &steps[0]
	for _, node := range step.distinct {
		if m.Nodes[node] == n {
			return true
		}
	}
	m.Nodes[step.to] = n
	return n < 0 || !m.passes(step.tests) || m.bind(steps[1:], found)
}
