package draw

import "slices"

// Rows is the layout of a tree with one node a row. The lines stand to the left of the words.
type Rows struct {
	nodes []Node
	lane  []int // of each node's spine, counted from the words outwards; 0 for a leaf
	lanes int
}

// NewRows lays nodes out. A head's spine lies outside those of its dependents.
func NewRows(nodes []Node) *Rows {
	r := &Rows{nodes: nodes, lane: make([]int, len(nodes))}
	dependents := make([][]int, len(nodes))
	for i, n := range nodes {
		if n.Head >= 0 {
			dependents[n.Head] = append(dependents[n.Head], i)
		}
	}
	sky, seen := make(skyline, len(nodes)), make([]bool, len(nodes))
	var place func(int)
	place = func(i int) {
		deps := dependents[i]
		if seen[i] || len(deps) == 0 {
			return
		}
		seen[i] = true
		for _, d := range deps {
			place(d)
		}
		r.lane[i] = sky.stack(min(i, deps[0]), max(i, deps[len(deps)-1]))
	}
	for i := range nodes {
		place(i)
	}
	r.lanes = sky.height()
	return r
}

// Width returns the number of columns that the lines take, given at most limit.
// If that is too few, only the lanes of the rows in view are drawn, and the outer
// ones closer together.
func (r *Rows) Width(limit int) int { return min(2*r.lanes+1, limit) }

// lanesBetween returns the lanes without those that are empty from row top to
// just before bottom. A spine that lies outside those rows has none.
func (r *Rows) lanesBetween(top, bottom int) []int {
	lane := make([]int, len(r.nodes))
	for i, n := range r.nodes {
		if n.Head >= 0 && max(i, n.Head) >= top && min(i, n.Head) < bottom {
			lane[n.Head] = r.lane[n.Head]
		}
	}
	used := slices.Compact(slices.Sorted(slices.Values(append(lane, 0))))
	for i := range lane {
		lane[i], _ = slices.BinarySearch(used, lane[i])
	}
	return lane
}

// Draw draws the lines of the rows from top onwards, against the right edge
// of g. It lights the arc into node lit, if there is one.
func (r *Rows) Draw(g Grid, top, lit int, pen Pen) {
	lane := r.lane
	if g.W < 2*r.lanes+1 {
		lane = r.lanesBetween(top, top+g.H)
	}
	gaps := max(g.W-slices.Max(lane)-2, 0) // how many lanes have room for an arrow after them
	// The last column is 0, and lanes lie at negative columns.
	spine := func(i int) int { return -lane[i] - min(lane[i]-1, gaps) }
	s := newSketch(g, g.W-1, -top)
	for i, n := range r.nodes {
		tip := 0 // an arrow ends at the word, or at the word's own spine
		if lane[i] > 0 {
			tip = spine(i) - 1
		}
		on := i == lit
		if n.Head >= 0 && tip == spine(n.Head) {
			tip++ // with no gap between the spines, the arrow stands on the inner one
		}
		switch {
		case n.Head == Root:
			s.mark(tip, i, right, "●", on)
		case n.Head >= 0:
			x := spine(n.Head)
			s.across(x, 0, n.Head, on)
			s.upright(x, n.Head, i, on)
			if tip > x {
				s.across(x, tip, i, on)
				s.mark(tip, i, left, "►", on)
			} else { // a cycle
				s.across(x, 0, i, on)
			}
		}
	}
	s.ink(pen)
}
