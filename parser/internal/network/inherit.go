package network

import (
	"bytes"
	"slices"

	"rehang/parser/internal/mat"
)

// An Inheritance says where a new network's classes were in an old one:
// an index, or None.
type Inheritance struct {
	Tags    [TagSets][]int
	Feats   []int
	Deprels []int
	Forms   []int32 // the rows that are for forms
}

// Inherit takes the weights of a network of the same Size, whose embeddings
// become the first rows of the table. A new form begins as the unknown
// one and a new feature as absent; a new class, or map of vectors, keeps its
// random start.
func (t *Trainer) Inherit(old *Network, h Inheritance) {
	clear(t.table.values)
	for row := range int32(old.Shape.Rows) {
		old.embed(t.table.row(row), 1, row)
	}
	for _, row := range h.Forms {
		if int(row) >= old.Shape.Rows {
			copy(t.table.row(row), t.table.row(UnknownRow))
		}
	}
	for index, m := range t.maps[:min(len(t.maps), len(old.maps))] {
		from := old.expand(index)
		move := func(first, oldFirst int, classes []int) {
			for i := range from.Rows {
				for class, oldClass := range classes {
					if oldClass != None {
						m.weights.Row(i)[first+class] = from.Row(i)[oldFirst+oldClass]
					}
				}
			}
		}
		shared := m.out
		switch index {
		case t.shape.labelMap():
			shared = 0
			move(0, 0, h.Deprels)
		case t.shape.projectionMap():
			shared = t.shape.tagColumn(0)
			for set, classes := range h.Tags {
				move(t.shape.tagColumn(set), old.Shape.tagColumn(set), classes)
			}
			move(t.shape.tagColumn(TagSets), old.Shape.tagColumn(TagSets), h.Feats)
		}
		for i := range from.Rows {
			copy(m.weights.Row(i)[:shared], from.Row(i))
		}
		m.pack(0, m.out)
	}
}

// KeepEmbeddings makes the trainer leave the embeddings as they are in old, which it has inherited.
func (t *Trainer) KeepEmbeddings(old *Network) { t.kept = old.table }

// WithoutWords returns n with only the reserved rows of its embeddings.
func (n *Network) WithoutWords() *Network {
	return n.withTable(ReservedRows, n.table[:ReservedRows*mat.VectorSize(n.Shape.Embed)])
}

// WithWordsOf returns n with the embeddings of base, if those begin with its own.
func (n *Network) WithWordsOf(base *Network) (*Network, bool) {
	if n.Shape.Size != base.Shape.Size || !bytes.HasPrefix(base.table, n.table) {
		return nil, false
	}
	return n.withTable(base.Shape.Rows, base.table), true
}

func (n *Network) withTable(rows int, table []byte) *Network {
	shape := n.Shape
	shape.Rows = rows
	return newNetwork(shape, slices.Concat(n.Data[:len(n.Data)-len(n.table)], table))
}
