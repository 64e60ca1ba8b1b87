package query

import (
	"cmp"
	"slices"
	"strings"
)

// schedule orders the nodes and edges that are not yet bound: first an edge between
// two bound nodes, then a node that a link leads to, and among equals the one that
// fewest words can be. Each constraint is tested as soon as all that it needs is
// bound, the most selective first.
func (c *compiler) schedule(bound slots) plan {
	waiting := slices.Clone(c.constraints)
	slices.SortStableFunc(waiting, func(a, b constraint) int { return b.weight - a.weight })
	ready := func() (tests []func(*Matcher) bool) {
		waiting = slices.DeleteFunc(waiting, func(k constraint) bool {
			if bound.has(k.needs) {
				tests = append(tests, k.holds)
			}
			return bound.has(k.needs)
		})
		return tests
	}
	p := plan{tests: ready()}
	for candidates := c.candidates(bound); candidates != nil; candidates = c.candidates(bound) {
		next := step{link: slices.MaxFunc(candidates, func(a, b link) int {
			return cmp.Or(cmp.Compare(a.way, b.way), cmp.Compare(c.weights[a.to], c.weights[b.to]))
		})}
		for node, name := range c.nodes {
			if next.way != between && bound.has(nodeSlots(node)) && !strings.HasSuffix(name, "$") && !strings.HasSuffix(c.nodes[next.to], "$") {
				next.distinct = append(next.distinct, node)
			}
		}
		bound = bound.and(nodeSlots(next.to))
		if next.way.isEdge() {
			bound = bound.and(edgeSlot(next.edge))
		} else if screens := c.screens[next.to]; screens != nil {
			next.screen = screens[0]
		}
		next.tests = ready()
		p.steps = append(p.steps, next)
	}
	return p
}

// candidates returns the links that would bind something new.
func (c *compiler) candidates(bound slots) (links []link) {
	for node := range c.nodes {
		if !bound.has(nodeSlots(node)) {
			links = append(links, link{to: node, way: toAny})
		}
	}
	for _, l := range c.links {
		switch {
		case !bound.has(nodeSlots(l.from)):
		case !bound.has(nodeSlots(l.to)):
			links = append(links, l)
		case l.way == toHeads && !bound.has(edgeSlot(l.edge)):
			links = append(links, link{l.from, l.to, between, l.edge})
		}
	}
	return links
}
