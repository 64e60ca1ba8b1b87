package tregex

import (
	"errors"
	"math"
	"math/bits"

	"rehang/converter/penn"
)

// ErrTooCostly is the error of a match that was given up.
var ErrTooCostly = errors.New("the pattern takes too long on this tree: use nearer relations, refer back to fewer names, or simplify its look-around")

// maxVisits is how many nodes the relations may lead to on one tree: a second or so.
const maxVisits = 1 << 27

// Many is the count that stands for itself and all greater ones.
const Many = math.MaxInt64

// A HeadFinder returns the head child of a phrase that has several children, or nil.
type HeadFinder func(phrase *penn.Node) *penn.Node

// A Matcher matches a Pattern against one tree at a time, and remembers what it
// has worked out. It is not safe for concurrent use.
type Matcher struct {
	pattern *Pattern
	heads   HeadFinder
	tree    *penn.Tree
	err     error
	visits  int

	symbols symbols
	byNode  []*symbol

	memos [][]remembered // by node of the pattern, then of the tree
	epoch uint64         // even; what was remembered in another is stale
	lists []worklist
	bindings
}

type remembered struct {
	epoch uint64 // plus one if ways stops counting at one
	ways  int64
}

// Matcher returns a new Matcher whose head relations follow heads, or
// [CollinsHead] if that is nil.
func (p *Pattern) Matcher(heads HeadFinder) *Matcher {
	if heads == nil {
		heads = CollinsHead
	}
	return &Matcher{pattern: p, heads: heads, memos: make([][]remembered, p.memos), lists: make([]worklist, p.lists)}
}

// Reset turns to a tree. It must be called before matching, and again after
// the tree is changed.
func (m *Matcher) Reset(t *penn.Tree) {
	m.tree, m.err, m.work, m.visits = t, nil, 0, 0
	m.symbols.trim()
	m.byNode = grown(m.byNode[:0], t.Size())
	m.HeadsChanged()
}

// HeadsChanged must be called when the HeadFinder's answers are no longer what they were.
func (m *Matcher) HeadsChanged() {
	m.epoch += 2
	m.solved, m.texts = nil, nil
}

// Err returns [ErrTooCostly] if a match was given up since Reset. The results
// for that tree are then incomplete.
func (m *Matcher) Err() error { return m.err }

// Count returns the number of ways in which the pattern matches at n, up to [Many].
func (m *Matcher) Count(n *penn.Node) (ways int64) {
	for _, root := range m.pattern.roots {
		if !root.bound {
			ways = plus(ways, m.count(root, n, false))
			continue
		}
		for _, w := range m.solve(root, n, slots{}) {
			ways = plus(ways, w.count)
		}
	}
	return ways
}

// First returns the first pattern of a list that matches at n, among those
// with from <= index < to, or -1. Patterns that ask for another label on n, its
// parent, its first child or a sister next to it cost nothing.
func (m *Matcher) First(n *penn.Node, from, to int) int {
	own, parent, left, right := m.allows(n), m.allows(n.Parent), m.allows(n.Prev), m.allows(n.Next)
	var child [][neighbours]uint64
	if n.First == nil || !n.First.IsLeaf() { // there are too many words to keep this for each
		child = m.allows(n.First)
	}
	for word := from / 64; word*64 < to; word++ {
		set := own[word][itself] & parent[word][above] & left[word][onLeft] & right[word][onRight]
		if child != nil {
			set &= child[word][below]
		}
		for ; set != 0; set &= set - 1 {
			switch i := word*64 + bits.TrailingZeros64(set); {
			case i >= to:
				return -1
			case i >= from && m.holds(m.pattern.roots[i], n):
				return i
			}
		}
	}
	return -1
}

func (m *Matcher) holds(p *node, n *penn.Node) bool {
	if p.bound {
		return len(m.solve(p, n, slots{})) > 0
	}
	return m.count(p, n, true) > 0
}

// count returns the ways in which p, which uses no slot, matches at n.
// If one is enough, any number above zero may stand for the rest.
func (m *Matcher) count(p *node, n *penn.Node, enough bool) int64 {
	switch {
	case m.described(p, n) == p.negated:
		return 0
	case p.rest == nil:
		return 1
	case p.memo == none:
		return m.countConstraint(p.rest, n, enough)
	}
	epoch := m.epoch
	if enough {
		epoch++
	}
	m.memos[p.memo] = grown(m.memos[p.memo], len(m.byNode))
	known := &m.memos[p.memo][n.ID()]
	if known.epoch != epoch {
		*known = remembered{epoch, m.countConstraint(p.rest, n, enough)}
	}
	return known.ways
}

func (m *Matcher) countConstraint(c *constraint, a *penn.Node, enough bool) (ways int64) {
	switch c.op {
	case related:
		for b := c.first(m, a); b != nil; b = c.next(m, a, b) {
			if ways = plus(ways, m.count(c.target, b, enough)); c.next == nil || enough && ways > 0 {
				break
			}
			m.visits++
			if m.visits > maxVisits {
				m.err = ErrTooCostly
				break
			}
		}
	case allOf:
		ways = 1
		for _, part := range c.parts {
			if ways = times(ways, m.countConstraint(part, a, enough)); ways == 0 {
				break
			}
		}
	case anyOf:
		for _, part := range c.parts {
			if ways = plus(ways, m.countConstraint(part, a, enough)); enough && ways > 0 {
				break
			}
		}
	case not:
		if m.countConstraint(c.parts[0], a, true) == 0 {
			ways = 1
		}
	case optional:
		ways = 1
	}
	return ways
}

// described reports whether n fits what p says of it, negation aside.
func (m *Matcher) described(p *node, n *penn.Node) bool {
	if p.label == nil {
		return !p.isRoot || n.Parent == nil
	}
	s := m.symbol(n)
	if verdict := s.verdict(p.label); verdict&tried != 0 && !p.isRoot {
		return verdict&fitting != 0 // nearly always, and without a call
	}
	return m.fits(p.label, s) || p.isRoot && n.Parent == nil
}

func plus(a, b int64) int64 {
	if a+b < 0 {
		return Many
	}
	return a + b
}

func times(a, b int64) int64 {
	if high, low := bits.Mul64(uint64(a), uint64(b)); high == 0 && low <= Many {
		return int64(low)
	}
	return Many
}

// grown returns s with at least n elements; the new ones are zero.
func grown[T any](s []T, n int) []T {
	if len(s) >= n {
		return s
	}
	return append(s, make([]T, n-len(s))...)
}
