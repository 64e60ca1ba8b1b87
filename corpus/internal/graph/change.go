package graph

import (
	"slices"

	"rehang/conllu"
)

// A change is one entry of the journal: what a node, an edge or a comment was before.
type change struct {
	kind  changeKind
	index int // of the node or the edge
	word  conllu.Word
	node  node
	edge  Edge
}

type changeKind uint8

const (
	nodeAdded changeKind = iota
	nodeChanged
	nodeMoved
	edgeAdded
	edgeChanged
	metaChanged
)

// A Mark is a moment in the life of a graph.
type Mark int

// Mark returns the present moment.
func (g *Graph) Mark() Mark { return Mark(len(g.journal)) }

// Revert takes back all that was done after a mark.
func (g *Graph) Revert(to Mark) {
	for i := len(g.journal) - 1; i >= int(to); i-- {
		switch c := &g.journal[i]; c.kind {
		case nodeAdded:
			g.words, g.nodes, g.firstIn, g.firstOut = g.words[:c.index-1], g.nodes[:c.index], g.firstIn[:c.index], g.firstOut[:c.index]
		case nodeChanged:
			g.words[c.index-1], g.nodes[c.index] = c.word, c.node
		case nodeMoved:
			g.move(c.index, c.node.place)
		case edgeAdded:
			g.edges, g.nextIn, g.nextOut = g.edges[:c.index], g.nextIn[:c.index], g.nextOut[:c.index]
		case edgeChanged:
			g.setEdge(c.index, c.edge)
		case metaChanged:
			g.meta = g.meta[:len(g.meta)-1]
		}
	}
	g.journal = g.journal[:to]
}

// AddNode adds an unordered node with no features, and returns it.
func (g *Graph) AddNode() int {
	g.own()
	g.words, g.nodes = append(g.words, conllu.Word{Head: conllu.NoHead}), append(g.nodes, node{place: Unordered})
	g.copied, g.firstIn, g.firstOut = g.words, append(g.firstIn, 0), append(g.firstOut, 0)
	g.journal = append(g.journal, change{kind: nodeAdded, index: g.Last()})
	return g.Last()
}

// edit returns a node other than the anchor, to be changed.
func (g *Graph) edit(n int) (*conllu.Word, *node) {
	g.own()
	g.journal = append(g.journal, change{kind: nodeChanged, index: n, word: g.words[n-1], node: g.nodes[n]})
	return &g.words[n-1], &g.nodes[n]
}

// Move takes a node out of the order, and puts it in a place of what is left.
func (g *Graph) Move(n, place int) {
	g.own()
	g.journal = append(g.journal, change{kind: nodeMoved, index: n, node: g.nodes[n]})
	g.move(n, place)
}

func (g *Graph) move(n, place int) {
	from := len(g.order) // the first place whose node changes
	if old := g.nodes[n].place; old >= 0 {
		g.order, from = slices.Delete(g.order, old, old+1), old
	}
	if place >= 0 {
		g.order, from = slices.Insert(g.order, place, int32(n)), min(from, place)
	}
	g.nodes[n].place = place
	for at := from; at < len(g.order); at++ {
		g.nodes[g.order[at]].place = at
		g.Effort++
	}
}

// DeleteNode deletes a node other than the anchor, and its edges.
func (g *Graph) DeleteNode(n int) {
	g.Move(n, Deleted)
	for e := g.FirstIn(n); e > 0; e = g.FirstIn(n) {
		g.DeleteEdge(e)
	}
	for e := g.FirstOut(n); e > 0; e = g.FirstOut(n) {
		g.DeleteEdge(e)
	}
}

// AddEdge adds an edge, and returns it. See [Graph.Settle] for one that is there already.
func (g *Graph) AddEdge(head, dep int, label string) int {
	g.own()
	e := len(g.edges)
	g.edges, g.nextIn, g.nextOut = append(g.edges, Edge{head, dep, label, true}), append(g.nextIn, 0), append(g.nextOut, 0)
	g.journal = append(g.journal, change{kind: edgeAdded, index: e})
	g.SetEdge(e, Edge{head, dep, label, false})
	return e
}

// DeleteEdge deletes an edge. Its ends and label can still be read.
func (g *Graph) DeleteEdge(e int) {
	edge := g.Edge(e)
	edge.Gone = true
	g.SetEdge(e, edge)
}

// SetEdge changes an edge.
func (g *Graph) SetEdge(e int, to Edge) {
	if g.Edge(e) != to {
		g.own()
		g.journal = append(g.journal, change{kind: edgeChanged, index: e, edge: g.edges[e]})
		g.setEdge(e, to)
	}
}

func (g *Graph) setEdge(e int, to Edge) {
	old := g.edges[e]
	if old.Head == to.Head && old.Dep == to.Dep && old.Gone == to.Gone {
		g.edges[e].Label = to.Label
		return
	}
	if !old.Gone {
		*g.link(&g.firstIn[old.Dep], g.nextIn, e) = g.nextIn[e]
		*g.link(&g.firstOut[old.Head], g.nextOut, e) = g.nextOut[e]
	}
	g.edges[e] = to
	if !to.Gone {
		in, out := g.link(&g.firstIn[to.Dep], g.nextIn, e), g.link(&g.firstOut[to.Head], g.nextOut, e)
		g.nextIn[e], g.nextOut[e], *in, *out = *in, *out, int32(e), int32(e)
	}
}

// link returns the link of a list that leads to edge e, or would. Lists are sorted
// by dependent and then by edge, so that Revert restores them exactly.
func (g *Graph) link(at *int32, next []int32, e int) *int32 {
	for dep := g.edges[e].Dep; *at != 0; at = &next[*at] {
		g.Effort++
		if other := g.edges[*at].Dep; other > dep || other == dep && int(*at) >= e {
			break
		}
	}
	return at
}

// FindEdge returns the first edge that is like the given one, or 0.
func (g *Graph) FindEdge(like Edge) int {
	e := g.FirstIn(like.Dep)
	for ; e > 0 && g.Edge(e) != like; e = g.NextIn(e) {
		g.Effort++
	}
	return e
}

// SetMeta changes a comment, or deletes it given "".
func (g *Graph) SetMeta(key, value string) {
	if old, _ := g.Meta(key); old != value || value == "" && g.hasMeta(key) {
		g.own()
		g.Effort += len(g.meta)
		g.meta, g.journal = append(g.meta, comment{key, value}), append(g.journal, change{kind: metaChanged})
	}
}

func (g *Graph) hasMeta(key string) bool {
	_, ok := g.Meta(key)
	return ok
}

// Settle ends the commands that were run since a mark. It makes one of edges that
// have become alike, and reports whether the graph is another than at the mark.
func (g *Graph) Settle(since Mark) (changed bool) {
	for i := int(since); i < len(g.journal); i++ {
		if c := &g.journal[i]; c.kind == edgeChanged && g.hasTwin(c.index) {
			g.DeleteEdge(c.index)
		}
	}
	recent := g.journal[since:]
	for i := range recent {
		c := &recent[i]
		g.Effort += len(recent)
		if !slices.ContainsFunc(recent[:i], func(d change) bool { return d.kind == c.kind && d.index == c.index }) && g.lasts(c, recent) {
			return true
		}
	}
	return false
}

func (g *Graph) hasTwin(e int) bool {
	for other := g.FirstIn(g.edges[e].Dep); other > 0; other = g.NextIn(other) {
		g.Effort++
		if other != e && g.edges[other] == g.edges[e] {
			return true
		}
	}
	return false
}

// lasts reports whether the first of some changes to a node or an edge still makes a difference.
func (g *Graph) lasts(c *change, recent []change) bool {
	switch c.kind {
	case nodeChanged:
		return !sameColumns(&c.word, g.Word(c.index)) || c.node != g.nodes[c.index]
	case nodeMoved:
		return c.node.place != g.nodes[c.index].place
	case edgeChanged: // an edge that is deleted and added again is the same
		now := g.edges[c.index]
		lost := !c.edge.Gone && g.FindEdge(c.edge) == 0
		return lost || !now.Gone && !slices.ContainsFunc(recent, func(d change) bool { return d.kind == edgeChanged && d.edge == now })
	case edgeAdded:
		return false
	}
	return true
}

// sameColumns compares all that a node's features come from.
func sameColumns(a, b *conllu.Word) bool {
	return a.Form == b.Form && a.Lemma == b.Lemma && a.UPOS == b.UPOS && a.XPOS == b.XPOS && a.Feats == b.Feats && a.Misc == b.Misc
}

// AnyTouched reports whether test holds for a node that has changed since a mark,
// or whose incoming edges have.
func (g *Graph) AnyTouched(since Mark, test func(*Graph, int) bool) bool {
	for i := int(since); i < len(g.journal); i++ {
		c := &g.journal[i]
		n := c.index
		if c.kind == edgeAdded || c.kind == edgeChanged {
			n = g.edges[n].Dep
		}
		g.Effort++
		if n > 0 && test(g, n) {
			return true
		}
	}
	return false
}

// Reattached returns the nodes that have got a new or changed edge since a mark.
func (g *Graph) Reattached(since Mark) (nodes []int) {
	for _, c := range g.journal[since:] {
		if c.kind == edgeChanged && !g.edges[c.index].Gone {
			nodes = append(nodes, g.edges[c.index].Dep)
		}
	}
	return nodes
}
