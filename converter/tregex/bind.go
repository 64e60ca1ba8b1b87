package tregex

import "rehang/converter/penn"

// This file matches the parts of a pattern that use names and variables. Where
// the rest of the matcher has a count, these have a count for each distinct
// content of the slots. A slot is emptied after its last use, so that ways
// which differ only there become one.

// slots hold a node's ID or the number of a variable's text, plus one; zero is empty.
type slots [maxSlots]int32

type way struct {
	slots slots
	count int64
}

// maxWork is the number of steps allowed on one tree: a second or so, and some 50 MiB.
const maxWork = 1 << 22

type question struct {
	p     *node
	n     *penn.Node
	slots slots
}

type bindings struct {
	solved map[question][]way
	nodes  []*penn.Node // by ID: those that have been in a slot
	texts  map[string]int32
	work   int
}

// A Match is one choice of the nodes that [Options] said to keep.
type Match struct {
	Named map[string]*penn.Node // without those in a part of the pattern that was not used
	Ways  int64                 // to match with that choice, up to [Many]
}

// Matches returns the distinct choices of kept nodes with which a single pattern matches at n.
func (m *Matcher) Matches(n *penn.Node) []Match {
	var found waySet
	for _, w := range m.solve(m.pattern.roots[0], n, slots{}) {
		var kept slots
		for _, k := range m.pattern.kept {
			kept[k.slot] = w.slots[k.slot]
		}
		found.add(kept, w.count)
	}
	var matches []Match
	for _, w := range found.ways {
		match := Match{Named: map[string]*penn.Node{}, Ways: w.count}
		for _, k := range m.pattern.kept {
			if node := m.nodeIn(w.slots, k.slot); node != nil {
				match.Named[k.name] = node
			}
		}
		matches = append(matches, match)
	}
	return matches
}

func (m *Matcher) nodeIn(s slots, slot int) *penn.Node {
	if s[slot] == 0 {
		return nil
	}
	return m.nodes[s[slot]-1]
}

// solve returns the ways in which p matches at n, given the slots so far.
func (m *Matcher) solve(p *node, n *penn.Node, s slots) []way {
	if !p.bound {
		return only(s, m.count(p, n, false))
	}
	if !m.spend(1) || !m.bind(p, n, &s) {
		return nil
	}
	if p.rest == nil {
		return only(s, 1)
	}
	if p.memo == none {
		return m.solveConstraint(p.rest, n, s)
	}
	q := question{p, n, s}
	ways, known := m.solved[q]
	if !known {
		ways = m.solveConstraint(p.rest, n, s)
		if m.solved == nil {
			m.solved = map[question][]way{}
		}
		m.solved[q] = ways
		m.spend(8) // for the memory
	}
	return ways
}

func (m *Matcher) spend(steps int) bool {
	m.work += steps
	if m.work > maxWork {
		m.err = ErrTooCostly
	}
	return m.err == nil
}

// bind makes p's own tests of n, and updates the slots.
func (m *Matcher) bind(p *node, n *penn.Node, s *slots) bool {
	var fits bool
	switch {
	case p.same != none:
		fits = m.nodeIn(*s, p.same) == n
	case p.like != none:
		other := m.nodeIn(*s, p.like)
		fits = other != nil && other.Label == n.Label
	default:
		fits = m.described(p, n)
	}
	if fits == p.negated || len(p.groups) > 0 && !m.bindVariables(p, n, s) {
		return false
	}
	if p.name != none {
		m.nodes = grown(m.nodes, n.ID()+1)
		m.nodes[n.ID()], s[p.name] = n, int32(n.ID()+1)
	}
	for _, slot := range p.forget {
		s[slot] = 0
	}
	return true
}

func (m *Matcher) bindVariables(p *node, n *penn.Node, s *slots) bool {
	found := m.submatches(p.label, m.symbol(n))
	if found == nil {
		return false
	}
	if m.texts == nil {
		m.texts = map[string]int32{}
	}
	for _, g := range p.groups {
		text := m.texts[found[g.number]]
		if text == 0 {
			text = int32(len(m.texts) + 1)
			m.texts[found[g.number]] = text
		}
		if s[g.slot] != 0 && s[g.slot] != text {
			return false
		}
		s[g.slot] = text
	}
	return true
}

// submatches returns the groups of d's regular expression in a label that fits it.
func (m *Matcher) submatches(d *description, s *symbol) []string {
	if s.groups[d] == nil {
		label := s.label
		if d.basic {
			label = penn.Category(label)
		}
		if s.groups == nil {
			s.groups = map[*description][]string{}
		}
		s.groups[d], m.err = d.regexps[0].find(label)
	}
	return s.groups[d]
}

func (m *Matcher) solveConstraint(c *constraint, a *penn.Node, s slots) []way {
	if !c.bound {
		return only(s, m.countConstraint(c, a, false))
	}
	var found waySet
	gather := func(ways []way, factor int64) {
		for _, w := range ways {
			found.add(w.slots, times(w.count, factor))
		}
		m.spend(4 * len(ways))
	}
	switch c.op {
	case related:
		for b := c.first(m, a); b != nil && m.err == nil; b = c.next(m, a, b) {
			gather(m.solve(c.target, b, s), 1)
			if c.next == nil {
				break
			}
		}
	case allOf:
		found.ways = m.solveConstraint(c.parts[0], a, s)
		for _, part := range c.parts[1:] {
			soFar := found.ways
			found = waySet{}
			for _, w := range soFar {
				gather(m.solveConstraint(part, a, w.slots), w.count)
			}
		}
	case anyOf:
		for _, part := range c.parts {
			gather(m.solveConstraint(part, a, s), 1)
		}
	case not, optional:
		switch ways := m.solveConstraint(c.parts[0], a, s); {
		case len(ways) == 0:
			return only(s, 1)
		case c.op == optional:
			return only(ways[0].slots, 1)
		}
	}
	return found.ways
}

func only(s slots, count int64) []way {
	if count == 0 {
		return nil
	}
	return []way{{s, count}}
}

// A waySet adds up the ways that have the same slots, and keeps their order.
type waySet struct {
	ways  []way
	index map[slots]int
}

func (ws *waySet) add(s slots, count int64) {
	if len(ws.ways) == 1 && ws.ways[0].slots != s {
		ws.index = map[slots]int{ws.ways[0].slots: 0}
	}
	if i, known := ws.index[s]; known || len(ws.ways) == 1 && ws.index == nil {
		ws.ways[i].count = plus(ws.ways[i].count, count)
		return
	}
	if ws.index != nil {
		ws.index[s] = len(ws.ways)
	}
	ws.ways = append(ws.ways, way{s, count})
}
