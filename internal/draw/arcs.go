package draw

// Arcs is the classic layout of a tree, with the arcs over the sentence.
// The caller draws the words, from row Height downwards.
type Arcs struct {
	X      []int // the first column of each node
	Width  int
	Height int

	nodes []Node
	bars  [][2]int // for each head, the lane of its arcs to earlier nodes and to later ones
}

// Each node has three legs: arcs to the left leave from its first column,
// the arrow arrives at its second, and arcs to the right leave from its third.
const legs = 3

// NewArcs lays nodes out, each over a column of the given width.
// Multiword tokens take no room. If rtl is set the first node is on the right.
func NewArcs(nodes []Node, widths []int, rtl bool) *Arcs {
	a := &Arcs{X: make([]int, len(nodes)), nodes: nodes, bars: make([][2]int, len(nodes))}
	reach := make([][2]int, len(nodes)) // each head's first and last dependent
	for i := range nodes {
		reach[i] = [2]int{i, i}
		if rtl {
			i = len(nodes) - 1 - i
		}
		a.X[i] = a.Width
		if !nodes[i].IsToken() {
			a.Width += max(widths[i], legs) + 1
		}
	}
	for i, n := range nodes {
		if n.Head >= 0 {
			reach[n.Head] = [2]int{min(reach[n.Head][0], i), max(reach[n.Head][1], i)}
		}
	}
	var spans []span
	for head, ends := range reach {
		for _, dep := range ends {
			if dep != head {
				spans = append(spans, span{head: head, dep: dep})
			}
		}
	}
	a.Height = nest(spans, len(nodes)) + 1
	for _, s := range spans {
		*a.bar(s.head, s.dep) = s.lane
	}
	return a
}

func (a *Arcs) bar(head, dep int) *int {
	if dep < head {
		return &a.bars[head][0]
	}
	return &a.bars[head][1]
}

// Draw draws the arcs from column from onwards, against the bottom of g.
// It lights the arc into node lit, if there is one.
func (a *Arcs) Draw(g Grid, from, lit int, pen Pen) {
	// The last row is 0, and lanes lie at negative rows.
	s := newSketch(g, -from, g.H-1)
	for i, n := range a.nodes {
		x, on := a.X[i]+1, i == lit
		switch {
		case n.Head == Root:
			s.mark(x, 0, up, "●", on)
		case n.Head >= 0:
			leg, y := a.X[n.Head], -*a.bar(n.Head, i)
			if leg < x {
				leg += legs - 1
			}
			s.upright(leg, 0, y, on)
			s.across(leg, x, y, on)
			s.upright(x, y, 0, on)
			s.mark(x, 0, up, "▼", on)
		}
	}
	s.ink(pen)
}
