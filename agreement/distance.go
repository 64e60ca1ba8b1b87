package agreement

import (
	"slices"
	"strings"

	"rehang/conllu"
)

// A tree is a dependency tree as alpha sees it: each node carries only its
// relation, children are in word order, and an unlabelled root is above all.
// Nodes are numbered in postorder, so the subtree of i is leftmost[i]..i.
type tree struct {
	label    []int32
	leftmost []int32
	// The keyroots of Zhang and Shasha: the root and each node with a left
	// sibling. Most are leaves, whose distances need no table.
	leaves, branches []int32
}

// labelSet numbers labels from 1, in the order first seen.
type labelSet struct {
	index map[string]int32
	names []string
}

func newLabelSet() *labelSet { return &labelSet{map[string]int32{}, []string{""}} }

func (l *labelSet) id(label string) int32 {
	id, ok := l.index[label]
	if !ok {
		id, label = int32(len(l.names)), strings.Clone(label)
		l.index[label], l.names = id, append(l.names, label)
	}
	return id
}

// newTree builds the tree of s. A word with no head, and one word of each
// cycle, hang from the root.
func newTree(s *conllu.Sentence, labels *labelSet) *tree {
	n := len(s.Words)
	heads := acyclicHeads(s)
	links := make([]int32, 2*(n+1))
	child, sibling := links[:n+1], links[n+1:] // the first and the next; 0 for none
	for id := int32(n); id > 0; id-- {
		sibling[id], child[heads[id]] = child[heads[id]], id
	}
	leaves, branches := make([]int32, 0, 64), make([]int32, 0, 64)
	nodes := make([]int32, 2*(n+1))
	t := &tree{label: nodes[: 0 : n+1], leftmost: nodes[n+1 : n+1]}
	var visit func(id int32, keyroot bool)
	visit = func(id int32, keyroot bool) {
		first := int32(len(t.label))
		for c := child[id]; c != 0; c = sibling[c] {
			visit(c, c != child[id])
		}
		at, label := int32(len(t.label)), int32(0)
		if id > 0 {
			label = labels.id(s.Words[id-1].Deprel)
		}
		t.label, t.leftmost = append(t.label, label), append(t.leftmost, first)
		switch {
		case keyroot && at == first:
			leaves = append(leaves, at)
		case keyroot:
			branches = append(branches, at)
		}
	}
	visit(0, true)
	keyroots := slices.Concat(leaves, branches)
	t.leaves, t.branches = keyroots[:len(leaves)], keyroots[len(leaves):]
	return t
}

// acyclicHeads returns the head of each word, indexed by ID.
func acyclicHeads(s *conllu.Sentence) []int32 {
	n := len(s.Words)
	both := make([]int32, 2*(n+1))
	heads, reachedFrom := both[:n+1], both[n+1:]
	for i := range s.Words {
		if h := s.Words[i].Head; 0 < h && h <= n {
			heads[i+1] = int32(h)
		}
	}
	for start := int32(1); start <= int32(n); start++ {
		id := start
		for id != 0 && reachedFrom[id] == 0 {
			reachedFrom[id], id = start, heads[id]
		}
		if id != 0 && reachedFrom[id] == start {
			heads[id] = 0
		}
	}
	return heads
}

// TreeDistance returns the fewest insertions, deletions and relabellings that
// turn the tree of a into that of b, where each node carries only its relation.
func TreeDistance(a, b *conllu.Sentence) int {
	labels := newLabelSet()
	return new(ruler).distance(newTree(a, labels), newTree(b, labels))
}

// A ruler measures tree edit distances, reusing its tables.
type ruler struct {
	trees   []int32 // [len(a)][len(b)]: between subtrees
	forests []int32 // between the prefixes of two subtrees
}

// distance is the algorithm of Zhang and Shasha (1989) with unit costs. It
// takes O(nm) times the depths of the two trees, and O(nm) memory.
func (r *ruler) distance(a, b *tree) int {
	n, m := len(a.label), len(b.label)
	if size := (n + 1) * (m + 1); len(r.trees) < size {
		r.trees, r.forests = make([]int32, size), make([]int32, size)
	}
	for _, i := range a.leaves {
		b.distancesFromLeaf(a.label[i], r.trees[int(i)*m:], 1)
	}
	for _, j := range b.leaves {
		a.distancesFromLeaf(b.label[j], r.trees[j:], m)
	}
	for _, i := range a.branches {
		for _, j := range b.branches {
			r.subtrees(a, b, i, j)
		}
	}
	return int(r.trees[n*m-1])
}

// distancesFromLeaf writes, at every stride of out, the distance from a single
// node to each subtree of t: all its nodes but one that has the same label.
func (t *tree) distancesFromLeaf(label int32, out []int32, stride int) {
	last := int32(-1)
	for j, first := range t.leftmost {
		if t.label[j] == label {
			last = int32(j)
		}
		d := int32(j) - first
		if last < first {
			d++
		}
		out[j*stride] = d
	}
}

// subtrees fills in the distances between the nodes on the leftmost paths of
// keyroots i and j.
func (r *ruler) subtrees(a, b *tree, i, j int32) {
	firstA, firstB := a.leftmost[i], b.leftmost[j]
	leftmostB := b.leftmost[firstB : j+1]
	width := len(leftmostB) + 1
	above := r.forests[:width]
	for y := range above {
		above[y] = int32(y)
	}
	for x := firstA; x <= i; x++ {
		row := r.forests[int(x-firstA+1)*width:][:width]
		before := r.forests[int(a.leftmost[x]-firstA)*width:][:width] // the forest left of x's subtree
		trees := r.trees[int(x)*len(b.label)+int(firstB):][:len(leftmostB)]
		up, out := above[1:][:len(leftmostB)], row[1:][:len(leftmostB)]
		d := above[0] + 1
		row[0] = d
		if a.leftmost[x] != firstA {
			for y, first := range leftmostB {
				d = min(d+1, min(up[y]+1, before[first-firstB]+trees[y]))
				out[y] = d
			}
			above = row
			continue
		}
		for y, first := range leftmostB {
			if first == firstB {
				relabel := above[y]
				if a.label[x] != b.label[int(firstB)+y] {
					relabel++
				}
				d = min(d+1, up[y]+1, relabel)
				trees[y] = d
			} else {
				d = min(d+1, up[y]+1, first-firstB+trees[y])
			}
			out[y] = d
		}
		above = row
	}
}
