package graph

import (
	"cmp"
	"math/bits"
	"slices"
)

// Shapes are Grew's tests of a whole graph, by their names after "is_". Under the
// anchor, several roots are still one tree.
var Shapes = map[string]func(*Graph) bool{
	"cyclic":     (*Graph).isCyclic,
	"forest":     func(g *Graph) bool { _, joins := g.sources(); return joins == 0 && !g.isCyclic() },
	"tree":       func(g *Graph) bool { roots, joins := g.sources(); return roots == 1 && joins == 0 && !g.isCyclic() },
	"projective": (*Graph).isProjective,
}

// sources counts the nodes with no incoming edge, and those with several.
func (g *Graph) sources() (roots, joins int) {
	g.Effort += g.Last()
	for n := range g.Last() + 1 {
		switch e := g.FirstIn(n); {
		case g.Place(n) == Deleted:
		case e == 0:
			roots++
		case g.NextIn(e) != 0:
			joins++
		}
	}
	return roots, joins
}

// isCyclic takes away nodes with no incoming edge until none is left, or a cycle.
func (g *Graph) isCyclic() bool {
	incoming := make([]int32, g.Last()+1)
	free := make([]int, 0, len(incoming))
	for n := range incoming {
		for e := g.FirstIn(n); e > 0; e = g.NextIn(e) {
			incoming[n]++
			g.Effort++
		}
		if incoming[n] == 0 {
			free = append(free, n)
		}
	}
	for i := 0; i < len(free); i++ {
		for e := g.FirstOut(free[i]); e > 0; e = g.NextOut(e) {
			dep := g.Edge(e).Dep
			incoming[dep]--
			if incoming[dep] == 0 {
				free = append(free, dep)
			}
		}
	}
	return len(free) < len(incoming)
}

func (g *Graph) isProjective() bool {
	spans := make([]Span, 0, 64)
	for n := range g.Last() + 1 {
		for e := g.FirstIn(n); e > 0; e = g.NextIn(e) {
			if span := g.Span(g.Edge(e).Head, n); span.From >= 0 {
				spans = append(spans, span)
			}
		}
	}
	g.Effort += len(spans) * bits.Len(uint(len(spans))) / 4
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Or(a.From-b.From, b.To-a.To) })
	open := spans[:0] // those around the one in hand, the innermost last
	for _, span := range spans {
		for len(open) > 0 && open[len(open)-1].To <= span.From {
			open = open[:len(open)-1]
		}
		if len(open) > 0 && open[len(open)-1].Crosses(span) {
			return false
		}
		open = append(open, span)
	}
	return true
}

// A Span is the places of two nodes, in order. From is negative if one is unordered.
type Span struct{ From, To int }

// Span returns the span of two nodes.
func (g *Graph) Span(a, b int) Span {
	a, b = g.Place(a), g.Place(b)
	return Span{min(a, b), max(a, b)}
}

// Crosses reports whether just one end of each span is inside the other.
func (a Span) Crosses(b Span) bool {
	return a.From < b.From && b.From < a.To && a.To < b.To || b.From < a.From && a.From < b.To && b.To < a.To
}

// Dominates reports whether a path of edges leads from top to n.
func (g *Graph) Dominates(top, n int) bool {
	for steps := g.Last() + 1; steps > 0; steps-- {
		g.Effort++
		e := g.FirstIn(n)
		if e == 0 {
			return false
		}
		if g.NextIn(e) != 0 {
			return g.dominatesByAnyWay(top, n)
		}
		if n = g.Edge(e).Head; n == top {
			return true
		}
	}
	return false
}

func (g *Graph) dominatesByAnyWay(top, n int) bool {
	seen := make([]bool, g.Last()+1)
	g.Effort += len(seen)
	for above := []int{n}; len(above) > 0; above = above[1:] {
		for e := g.FirstIn(above[0]); e > 0; e = g.NextIn(e) {
			g.Effort++
			if head := g.Edge(e).Head; !seen[head] {
				seen[head], above = true, append(above, head)
			}
		}
	}
	return seen[top]
}
