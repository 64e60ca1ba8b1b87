package scheme

import (
	"iter"
	"slices"

	"rehang/conllu"
)

// A tree indexes the basic arcs of a sentence. Its slices are indexed by word
// ID, with 0 for the root, and are reused from one sentence to the next.
type tree struct {
	first, next []int    // a word's first dependent, and its next sibling; 0 for none
	relation    []string // a word's label without subtypes
	enter, exit []int    // a word's span in a walk from the root; 0 if the walk misses it
}

func (t *tree) index(s *conllu.Sentence, relationOf func(label string) string) {
	n := len(s.Words) + 1
	for _, column := range []*[]int{&t.first, &t.next, &t.enter, &t.exit} {
		*column = slices.Grow((*column)[:0], n)[:n]
		clear(*column)
	}
	t.relation = slices.Grow(t.relation[:0], n)[:n]
	t.relation[0] = ""
	for id := n - 1; id > 0; id-- {
		w := s.Word(id)
		t.relation[id] = relationOf(w.Deprel)
		if w.Head != conllu.NoHead {
			t.next[id], t.first[w.Head] = t.first[w.Head], id
		}
	}
	t.walk(0, 1)
}

func (t *tree) walk(id, clock int) int {
	t.enter[id] = clock
	for child := range t.dependents(id) {
		clock = t.walk(child, clock+1)
	}
	t.exit[id] = clock
	return clock
}

func (t *tree) dependents(id int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for child := t.first[id]; child != 0 && yield(child); {
			child = t.next[child]
		}
	}
}

// labelled returns the dependents of a word that have the given relation.
func (t *tree) labelled(id int, relation string) []int {
	var ids []int
	for child := range t.dependents(id) {
		if t.relation[child] == relation {
			ids = append(ids, child)
		}
	}
	return ids
}

// isPredicate reports whether a word has a subject or a copula.
func (t *tree) isPredicate(id int) bool {
	for child := range t.dependents(id) {
		if relation := t.relation[child]; relation == "cop" || relation == "nsubj" || relation == "csubj" {
			return true
		}
	}
	return false
}

// dominates reports whether id is top or below it.
func (t *tree) dominates(top, id int) bool {
	return t.enter[top] <= t.enter[id] && t.enter[id] <= t.exit[top]
}

// heads reports whether the heads make a tree, and each way in which they do not.
func (c *checker) heads() bool {
	c.tree.index(c.s, c.scheme.Relation)
	root, attached, ok := 0, true, true
	for i := range c.s.Words {
		switch id, head := i+1, c.s.Words[i].Head; {
		case head == conllu.NoHead:
			c.at(id, "invalid-head", "it has no head")
			attached = false
		case head == id:
			c.at(id, "head-self-loop", "it is its own head")
			attached = false
		case head == 0 && root != 0:
			c.at(id, "multiple-roots", "%s is already the root, and there can be only one", c.name(root))
			ok = false
		case head == 0:
			root = id
		}
	}
	if !c.editing && (!attached || !ok) {
		return false
	}
	for id := 1; id <= len(c.s.Words); id++ {
		if c.tree.enter[id] == 0 && c.s.Word(id).Head != id && c.s.Dominates(id, id) {
			c.at(id, "non-tree", "it is in a cycle: its heads lead back to it, never to the root")
			return false
		}
	}
	return attached && ok
}
