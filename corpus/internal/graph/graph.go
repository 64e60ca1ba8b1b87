// Package graph is a sentence as Grew sees it: nodes with features, most of them
// in order, and any labelled edges between them.
//
// Node 0 is the anchor above the root. The words follow under their IDs, then the
// empty nodes, then whatever rules add. A node keeps its number whatever happens
// to the others. The basic edge of word n is edge n, and 0 is no edge.
//
// A graph begins as a plain view, which reads the sentence itself and costs nothing
// to make. Its first change gives it a copy, and a journal by which changes are
// taken back (change.go). The sentence changes only when the graph is stored (store.go).
package graph

import (
	"slices"

	"rehang/conllu"
)

// The places of nodes that are not in the order.
const (
	Unordered = -1
	Deleted   = -2
)

// A Graph is a sentence being matched or rewritten. The zero value is ready for [Graph.Load].
type Graph struct {
	// Effort counts the steps taken in the graph, by its methods and by its users.
	Effort int

	s     *conllu.Sentence
	words []conllu.Word // of the nodes from 1; their heads and labels are those of s

	// These two are empty until needed, in a plain view.
	firstOut, nextOut []int32 // by node, and by edge; in the order of the dependents

	owned           bool // whether all that follows is in use
	copied          []conllu.Word
	nodes           []node
	order           []int32 // the node in each place
	edges           []Edge
	firstIn, nextIn []int32
	meta            []comment // the changes to comments, in order
	journal         []change
	loadedNodes     int
	enhanced        bool // whether DEPS and the empty nodes were loaded
}

// A node is what a graph knows of a node beyond its columns.
type node struct {
	place              int
	textform, wordform string // if a rule has set them
}

// An Edge leads from a head to a dependent.
type Edge struct {
	Head, Dep int
	Label     string
	Gone      bool
}

type comment struct{ key, value string }

// Load makes g the graph of s, which must not change while it is in use. The
// enhanced edges and the empty nodes are there only if they are asked for.
func (g *Graph) Load(s *conllu.Sentence, enhanced bool) {
	g.s, g.words, g.owned, g.enhanced, g.Effort = s, s.Words, false, false, 0
	g.firstOut, g.meta, g.journal = g.firstOut[:0], g.meta[:0], g.journal[:0]
	if enhanced && (len(s.Empty) > 0 || s.HasEnhanced()) {
		g.own()
		g.loadEnhanced()
	}
}

// Sentence returns the sentence that was loaded.
func (g *Graph) Sentence() *conllu.Sentence { return g.s }

// own turns a plain view into a graph that can change.
func (g *Graph) own() {
	if g.owned {
		return
	}
	g.FirstOut(0)
	n := len(g.words) + 1
	g.copied = append(g.copied[:0], g.words...)
	g.nodes, g.order, g.edges = resize(g.nodes, n), resize(g.order, n), resize(g.edges, n)
	g.firstIn, g.nextIn = resize(g.firstIn, n), resize(g.nextIn, n)
	for i := 1; i < n; i++ {
		g.nodes[i].place, g.order[i], g.edges[i], g.firstIn[i] = i, int32(i), g.Edge(i), int32(g.FirstIn(i))
	}
	g.words, g.owned, g.loadedNodes = g.copied, true, n
}

// resize returns n zero values, in the memory of old if they fit.
func resize[T any](old []T, n int) []T { return append(old[:0], make([]T, n)...) }

func (g *Graph) loadEnhanced() {
	for i, e := range g.s.Empty {
		n := g.AddNode()
		g.words[n-1] = e.Word
		g.Move(n, min(e.ID.Word, len(g.s.Words))+i+1)
	}
	for id := range g.s.Nodes() {
		for _, arc := range g.s.ArcsTo(id) {
			if head := g.nodeOf(arc.Head); head >= 0 {
				g.AddEdge(head, g.nodeOf(id), enhancedMark+arc.Label)
			}
		}
	}
	g.enhanced, g.loadedNodes, g.journal, g.Effort = true, len(g.nodes), g.journal[:0], 0
}

// nodeOf returns the node of a row of the sentence, or -1.
func (g *Graph) nodeOf(id conllu.NodeID) int {
	if id.Empty == 0 && id.Word <= len(g.s.Words) {
		return id.Word
	}
	if i, found := slices.BinarySearchFunc(g.s.Empty, id, func(e conllu.EmptyNode, id conllu.NodeID) int { return e.ID.Compare(id) }); found {
		return len(g.s.Words) + 1 + i
	}
	return -1
}

// IDOf returns the ID of the row of s that a node was loaded from.
func IDOf(s *conllu.Sentence, n int) conllu.NodeID {
	if n > len(s.Words) {
		return s.Empty[n-len(s.Words)-1].ID
	}
	return conllu.NodeID{Word: n}
}

// Plain reports whether the graph is just the words of its sentence and their basic edges.
func (g *Graph) Plain() bool { return !g.owned }

// Last returns the highest number of a node.
func (g *Graph) Last() int { return len(g.words) }

// Word returns the columns of a node other than the anchor. They are not to be
// changed, and the edges, not Head and Deprel, say where it is attached.
func (g *Graph) Word(n int) *conllu.Word { return &g.words[n-1] }

// Place returns a node's place in the order, from 0, or Unordered or Deleted.
func (g *Graph) Place(n int) int {
	if g.owned {
		return g.nodes[n].place
	}
	return n
}

// Beside returns the node that is some places after n, or before it if they are
// negative, or -1.
func (g *Graph) Beside(n, places int) int {
	at := g.Place(n)
	switch to := at + places; {
	case at < 0 || to < 0:
	case g.owned && to < len(g.order):
		return int(g.order[to])
	case !g.owned && to <= len(g.words):
		return to
	}
	return -1
}

// Edge returns an edge by its number.
func (g *Graph) Edge(e int) Edge {
	if g.owned {
		return g.edges[e]
	}
	w := &g.words[e-1]
	return Edge{w.Head, e, w.Deprel, w.Head == conllu.NoHead}
}

// FirstIn returns the first edge that leads to a node, or 0.
func (g *Graph) FirstIn(n int) int {
	if g.owned {
		return int(g.firstIn[n])
	}
	if n == 0 || g.words[n-1].Head == conllu.NoHead {
		return 0
	}
	return n
}

// NextIn returns the next edge with the same dependent, or 0.
func (g *Graph) NextIn(e int) int {
	if g.owned {
		return int(g.nextIn[e])
	}
	return 0
}

// FirstOut returns the first edge that leaves a node, or 0.
func (g *Graph) FirstOut(n int) int {
	if len(g.firstOut) == 0 {
		g.linkWords()
	}
	return int(g.firstOut[n])
}

// NextOut returns the next edge with the same head, or 0.
func (g *Graph) NextOut(e int) int { return int(g.nextOut[e]) }

func (g *Graph) linkWords() {
	n := len(g.words) + 1
	g.firstOut, g.nextOut = resize(g.firstOut, n), slices.Grow(g.nextOut[:0], n)[:n]
	for dep := n - 1; dep > 0; dep-- {
		if head := g.words[dep-1].Head; head != conllu.NoHead {
			g.nextOut[dep], g.firstOut[head] = g.firstOut[head], int32(dep)
		}
	}
}

// BasicIn returns the first edge to a node that is not enhanced, or 0.
func (g *Graph) BasicIn(n int) int {
	e := g.FirstIn(n)
	for e > 0 && IsEnhanced(g.Edge(e).Label) {
		e = g.NextIn(e)
	}
	return e
}

// Meta returns the value of a comment.
func (g *Graph) Meta(key string) (value string, ok bool) {
	for _, c := range slices.Backward(g.meta) {
		if c.key == key {
			return c.value, c.value != ""
		}
	}
	return g.s.Meta(key)
}
