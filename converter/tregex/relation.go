package tregex

import "rehang/converter/penn"

// A relation lists the nodes B that stand in it to a node A: first gives one,
// and next gives the one after b, until nil.
type relation struct {
	first func(m *Matcher, a *penn.Node) *penn.Node
	next  func(m *Matcher, a, b *penn.Node) *penn.Node // nil if there is at most one
	reach reach

	oneSource bool      // no B is related to two As
	neighbour neighbour // where the first B is, if it is next to A
}

// A neighbour is a node whose label [Matcher.First] looks at before it tries any pattern.
type neighbour uint8

const (
	elsewhere neighbour = iota
	itself
	above
	onLeft
	onRight
	below // the first child
	neighbours
)

func (r relation) at(n neighbour) relation {
	r.neighbour = n
	return r
}

// A reach says how many nodes a relation can lead to.
type reach uint8

const (
	near reach = iota // one, or a phrase's children
	far               // a good part of the tree
)

func (r reach) cost() int { return [...]int{near: 1, far: 4}[r] }

type step = func(m *Matcher, n *penn.Node) *penn.Node

func self(_ *Matcher, n *penn.Node) *penn.Node        { return n }
func parent(_ *Matcher, n *penn.Node) *penn.Node      { return n.Parent }
func firstChild(_ *Matcher, n *penn.Node) *penn.Node  { return n.First }
func lastChild(_ *Matcher, n *penn.Node) *penn.Node   { return n.Last }
func rightSister(_ *Matcher, n *penn.Node) *penn.Node { return n.Next }
func leftSister(_ *Matcher, n *penn.Node) *penn.Node  { return n.Prev }
func after(_ *Matcher, n *penn.Node) *penn.Node       { return n.After(nil) }
func before(_ *Matcher, n *penn.Node) *penn.Node      { return n.Before(nil) }

func onlyChild(_ *Matcher, n *penn.Node) *penn.Node {
	if n.First != n.Last {
		return nil
	}
	return n.First
}

func headChild(m *Matcher, n *penn.Node) *penn.Node {
	if n.First == n.Last {
		return n.First
	}
	return m.heads(n)
}

// nthChild counts from 1, or from -1 at the end.
func nthChild(i int) step {
	return func(_ *Matcher, n *penn.Node) *penn.Node {
		c := n.First
		if i < 0 {
			c = n.Last
		}
		for k := i; k > 1 && c != nil; k-- {
			c = c.Next
		}
		for k := i; k < -1 && c != nil; k++ {
			c = c.Prev
		}
		return c
	}
}

// nthLeaf counts like nthChild.
func nthLeaf(i int) step {
	return func(_ *Matcher, n *penn.Node) *penn.Node {
		leaf := firstLeaf(n.First)
		if i < 0 {
			leaf = lastLeaf(n.Last)
		}
		for k := i; k > 1 && leaf != nil; k-- {
			leaf = firstLeaf(leaf.After(n))
		}
		for k := i; k < -1 && leaf != nil; k++ {
			leaf = lastLeaf(leaf.Before(n))
		}
		return leaf
	}
}

func firstLeaf(n *penn.Node) *penn.Node {
	for n != nil && n.First != nil {
		n = n.First
	}
	return n
}

func lastLeaf(n *penn.Node) *penn.Node {
	for n != nil && n.Last != nil {
		n = n.Last
	}
	return n
}

// up is the inverse of a step down to a child.
func up(down step) step {
	return func(m *Matcher, n *penn.Node) *penn.Node {
		if n.Parent == nil || down(m, n.Parent) != n {
			return nil
		}
		return n.Parent
	}
}

// preorder returns the node after b in a walk of top's subtree.
func preorder(_ *Matcher, top, b *penn.Node) *penn.Node {
	if b.First != nil {
		return b.First
	}
	return b.After(top)
}

func once(s step) relation     { return relation{first: s, oneSource: true} }
func toParent(s step) relation { return relation{first: s, neighbour: above} }

// chain takes one step, then any number of another.
func chain(first, then step, r reach) relation {
	return relation{first: first, next: func(m *Matcher, _, b *penn.Node) *penn.Node { return then(m, b) }, reach: r}
}

func repeated(s step, r reach) relation { return chain(s, s, r) }

func children() relation {
	return relation{first: firstChild, next: func(_ *Matcher, _, b *penn.Node) *penn.Node { return b.Next }, oneSource: true}
}

func sisters() relation {
	skip := func(a, b *penn.Node) *penn.Node {
		if b == a {
			return b.Next
		}
		return b
	}
	return relation{
		first: func(_ *Matcher, a *penn.Node) *penn.Node {
			if a.Parent == nil {
				return nil
			}
			return skip(a, a.Parent.First)
		},
		next:  func(_ *Matcher, a, b *penn.Node) *penn.Node { return skip(a, b.Next) },
		reach: far, // each sister leads back to all the others
	}
}

func leaves() relation {
	return relation{first: nthLeaf(1), next: func(_ *Matcher, a, b *penn.Node) *penn.Node { return firstLeaf(b.After(a)) }, reach: far}
}

func following() relation {
	return relation{first: after, next: func(m *Matcher, _, b *penn.Node) *penn.Node { return preorder(m, nil, b) }, reach: far}
}

func preceding() relation {
	return relation{first: before, reach: far, next: func(_ *Matcher, _, b *penn.Node) *penn.Node {
		if b.Last != nil {
			return b.Last
		}
		return b.Before(nil)
	}}
}

func selfOrChildren() relation {
	return relation{first: self, next: func(_ *Matcher, a, b *penn.Node) *penn.Node {
		if a == b {
			return a.First
		}
		return b.Next
	}}
}

func anywhere() relation {
	r := following()
	r.first = func(m *Matcher, _ *penn.Node) *penn.Node { return m.tree.Root }
	return r
}

// relationNamed returns the relation that takes no argument and is written so.
func relationNamed(symbol string) (relation, bool) {
	var r relation
	switch symbol {
	case "==":
		r = once(self)
	case "<=":
		r = selfOrChildren()
	case "<":
		r = children()
	case ">":
		r = toParent(parent)
	case "<<":
		r = relation{first: firstChild, next: preorder, reach: far}
	case ">>":
		r = repeated(parent, far)
	case "<<<":
		r = leaves()
	case "$":
		r = sisters()
	case "$+", "$.":
		r = once(rightSister).at(onRight)
	case "$-", "$,":
		r = once(leftSister).at(onLeft)
	case "$++", "$..":
		r = repeated(rightSister, near).at(onRight)
	case "$--", "$,,":
		r = repeated(leftSister, near).at(onLeft)
	case ".":
		r = chain(after, firstChild, near)
	case ",":
		r = chain(before, lastChild, near)
	case "..":
		r = following()
	case ",,":
		r = preceding()
	default:
		return throughChild(symbol)
	}
	return r, true
}

// throughChild returns the relations that are one of < > << >> and a mark for a particular child.
func throughChild(symbol string) (relation, bool) {
	var down step
	last := len(symbol) - 1
	switch symbol[last] {
	case ',':
		down = firstChild
	case '-', '`':
		down = lastChild
	case ':':
		down = onlyChild
	case '#':
		down = headChild
	default:
		return relation{}, false
	}
	switch symbol[:last] {
	case "<":
		if symbol == "<," || symbol == "<:" {
			return once(down).at(below), true
		}
		return once(down), true
	case ">":
		return toParent(up(down)), true
	case "<<":
		return repeated(down, near), true
	case ">>":
		return repeated(up(down), near), true
	}
	return relation{}, false
}

// through returns the relation written with a direction, + and a pattern for the nodes on the way.
func (p *Pattern) through(direction byte, via *node) relation {
	switch direction {
	case '<':
		return relation{first: firstChild, reach: far, next: func(m *Matcher, a, b *penn.Node) *penn.Node {
			if b.First != nil && m.holds(via, b) {
				return b.First
			}
			return b.After(a)
		}}
	case '>':
		return chain(parent, func(m *Matcher, b *penn.Node) *penn.Node {
			if !m.holds(via, b) {
				return nil
			}
			return b.Parent
		}, far)
	case '.':
		return p.adjacent(after, firstChild, via)
	}
	// Not the mirror image of .+: the counts of Stanford's Tregex show that it
	// goes down the first children of the phrase before, and patterns should
	// mean the same here as there.
	return p.adjacent(before, firstChild, via)
}

// adjacent is .+ or ,+. Many chains can lead to one gap between words, so each
// gap is visited once: that is what keeps the time from being exponential.
func (p *Pattern) adjacent(across, down step, via *node) relation {
	id := p.lists
	p.lists++
	visit := func(m *Matcher, from *penn.Node) {
		l := &m.lists[id]
		if top := across(m, from); top != nil && l.seen[top.ID()] != l.search {
			l.seen[top.ID()] = l.search
			for n := top; n != nil; n = down(m, n) {
				l.pending = append(l.pending, n)
			}
		}
	}
	pop := func(m *Matcher) (n *penn.Node) {
		if l := &m.lists[id]; len(l.pending) > 0 {
			n, l.pending = l.pending[len(l.pending)-1], l.pending[:len(l.pending)-1]
		}
		return n
	}
	return relation{
		reach: far,
		first: func(m *Matcher, a *penn.Node) *penn.Node {
			l := &m.lists[id]
			l.pending, l.seen, l.search = l.pending[:0], grown(l.seen, m.tree.Size()), l.search+1
			visit(m, a)
			return pop(m)
		},
		next: func(m *Matcher, _, b *penn.Node) *penn.Node {
			if m.holds(via, b) {
				visit(m, b)
			}
			return pop(m)
		},
	}
}

// A worklist is the state of one search by adjacent.
type worklist struct {
	pending []*penn.Node
	seen    []uint64 // by node: the last search that reached it
	search  uint64
}
