package tregex

import (
	"strings"

	"rehang/converter/penn"
)

// A symbol is a label with what is known about it. A corpus has few distinct
// labels, so each description is tried on each just once.
type symbol struct {
	label    string
	leaf     bool
	verdicts []uint8 // two bits a description
	groups   map[*description][]string

	// allows has a bit for each pattern of a list, and each place that a node with
	// this label can have: whether the pattern can match with it there.
	allows [][neighbours]uint64
}

// maxSymbols bounds a Matcher's memory however large the vocabulary.
const maxSymbols = 1 << 14

type symbols struct {
	phrases, leaves map[string]*symbol
	// recent is a shortcut past the map for tags and categories, by a hash of the label.
	recent [512]*symbol
	// nothing stands for a neighbour that is not there.
	nothing symbol
}

func (s *symbols) trim() {
	if s.phrases == nil || len(s.phrases) > maxSymbols {
		*s = symbols{phrases: map[string]*symbol{}, leaves: map[string]*symbol{}}
	}
	if len(s.leaves) > maxSymbols {
		clear(s.leaves)
	}
}

func (m *Matcher) symbol(n *penn.Node) *symbol {
	if s := m.byNode[n.ID()]; s != nil {
		return s
	}
	return m.lookUp(n)
}

func (m *Matcher) lookUp(n *penn.Node) (s *symbol) {
	if n.IsLeaf() {
		s = m.intern(m.symbols.leaves, n)
	} else {
		var hash uint32
		for i := range len(n.Label) {
			hash = (hash + uint32(n.Label[i])) * 0x9E3779B1
		}
		recent := &m.symbols.recent[hash>>23]
		if s = *recent; s == nil || s.label != n.Label {
			s = m.intern(m.symbols.phrases, n)
			*recent = s
		}
	}
	m.byNode[n.ID()] = s
	return s
}

func (m *Matcher) intern(table map[string]*symbol, n *penn.Node) *symbol {
	s := table[n.Label]
	if s == nil {
		s = &symbol{label: strings.Clone(n.Label), leaf: n.IsLeaf(), verdicts: make([]uint8, (len(m.pattern.descriptions)+3)/4)}
		table[s.label] = s
	}
	return s
}

// The bits of a verdict.
const (
	tried = 1 << iota
	fitting
)

func (s *symbol) verdict(d *description) uint8 {
	return s.verdicts[uint(d.id)/4] >> (uint(d.id) % 4 * 2)
}

func (m *Matcher) fits(d *description, s *symbol) bool {
	if verdict := s.verdict(d); verdict&tried != 0 {
		return verdict&fitting != 0
	}
	if m.err != nil {
		return false
	}
	fits, err := d.matches(s.label, s.leaf)
	m.err = err
	if err != nil {
		return false
	}
	verdict := uint8(tried)
	if fits {
		verdict |= fitting
	}
	s.verdicts[d.id/4] |= verdict << (d.id % 4 * 2)
	return fits
}

// allows returns that field of the symbol of n, which may be nil.
func (m *Matcher) allows(n *penn.Node) [][neighbours]uint64 {
	s := &m.symbols.nothing
	if n != nil {
		s = m.symbol(n)
	}
	if s.allows == nil {
		m.fillAllows(s)
	}
	return s.allows
}

func (m *Matcher) fillAllows(s *symbol) {
	there := s != &m.symbols.nothing
	fits := func(p *node) bool {
		if p.label == nil {
			return !p.negated || p.isRoot || p.bound
		}
		return p.isRoot || m.fits(p.label, s) != p.negated
	}
	s.allows = make([][neighbours]uint64, len(m.pattern.roots)/64+1)
	for i, root := range m.pattern.roots {
		for at := itself; at < neighbours; at++ {
			if at == itself && there && fits(root) || at != itself && root.rest.permits(at, there, fits) {
				s.allows[i/64][at] |= 1 << (i % 64)
			}
		}
	}
}
