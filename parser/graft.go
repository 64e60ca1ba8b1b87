package parser

import (
	"math/rand/v2"
	"slices"

	"rehang/parser/internal/network"
)

// A phrasebook makes new sentences to learn from, by putting a phrase of one in
// the place of a like phrase of another (Shi, Livescu and Gimpel 2021). The
// network then cannot learn an attachment from the rest of a sentence by heart.
type phrasebook struct {
	examples []example
	own      [][]phrase // by example
	alike    map[slot][]phrase
}

// A phrase is a subtree of several words, with no gap.
type phrase struct {
	example          int
	first, top, last int // IDs
}

// A slot is what phrases must share to stand in for each other.
type slot struct {
	weight           float64 // a light corpus must not be seen more by way of a heavy one
	deprel, headUPOS int16
	upos, xpos       int16
	beforeHead       bool
}

func (b *phrasebook) slotOf(p phrase) slot {
	x := &b.examples[p.example]
	top := x.Sentence[p.top-1]
	return slot{x.weight, top.Deprel, x.Sentence[top.Head-1].Tags[uposSet], top.Tags[uposSet], top.Tags[xposSet], p.top < int(top.Head)}
}

// findPhrases looks in the examples that are whole trees and are not held back.
func findPhrases(examples []example) *phrasebook {
	b := &phrasebook{examples, make([][]phrase, len(examples)), map[slot][]phrase{}}
	for i, x := range examples {
		if x.held || x.source.CheckTree() != nil {
			continue
		}
		subtrees, sizes := make([]phrase, 1+len(x.Sentence)), make([]int, 1+len(x.Sentence))
		for id := 1; id <= len(x.Sentence); id++ {
			for top := id; x.Sentence[top-1].Head != 0; top = int(x.Sentence[top-1].Head) {
				sizes[top]++
				if sizes[top] == 1 {
					subtrees[top] = phrase{example: i, first: id, top: top}
				}
				subtrees[top].last = id
			}
		}
		for top, p := range subtrees {
			if sizes[top] > 1 && sizes[top] == p.last-p.first+1 {
				slot := b.slotOf(p)
				b.own[i], b.alike[slot] = append(b.own[i], p), append(b.alike[slot], p)
			}
		}
	}
	return b
}

// graft returns an example with one of its phrases replaced, if it has any.
func (b *phrasebook) graft(rng *rand.Rand, example int) network.Sentence {
	stock, own := b.examples[example].Sentence, b.own[example]
	if len(own) == 0 {
		return stock
	}
	old := own[rng.IntN(len(own))]
	alike := b.alike[b.slotOf(old)]
	scion := alike[rng.IntN(len(alike))]

	s := slices.Concat(stock[:old.first-1], b.examples[scion.example].Sentence[scion.first-1:scion.last], stock[old.last:])
	growth, moved := len(s)-len(stock), old.first-scion.first
	s[scion.top+moved-1].Head = stock[old.top-1].Head
	for i := range s {
		switch id := i + 1; {
		case old.first <= id && id <= old.last+growth && id != scion.top+moved:
			s[i].Head += int16(moved)
		case int(s[i].Head) > old.last:
			s[i].Head += int16(growth)
		}
	}
	return s
}
