// Package mst finds the best dependency tree for a matrix of arc scores.
package mst

import (
	"slices"

	"rehang/parser/internal/mat"
)

// rootPenalty outweighs any difference in score. Every tree has an arc from
// the root, so charging for each leaves the best tree that has only one
// (Stanojević and Cohen 2021).
const rootPenalty = 1e9

// A Decoder holds scratch memory. Its zero value is ready to use.
//
// It contracts cycles as Chu, Liu and Edmonds do, in Tarjan's order: it follows
// best arcs from head to head until it reaches the root, or comes round again
// and merges the cycle into a new node. That takes O(n²) time.
type Decoder struct {
	n      int
	scores []float64 // by slot and then head: the best arc from that word into the slot's node
	into   []uint16  // the word within the node at which that arc ends
	nodes  []node    // the root, the words, then the cycles
	top    []int     // by word: the outermost node that holds it
	path   []int
}

type node struct {
	slot       int // its row of scores
	cycle      int // the node that it was merged into; 0 if none
	word, head int // the best arc into it
	score      float64
	state      state
}

type state uint8

const (
	unseen state = iota
	onPath
	rooted
)

// Decode appends to heads the head of each word in the best tree with one root,
// after a 0 for the root itself. scores is indexed by word and then head; row 0
// and the diagonal are ignored, and the rest must be within ±1e7. There may be
// up to 65,535 words.
func (d *Decoder) Decode(heads []int, scores mat.Matrix) []int {
	d.load(scores)
	for word := 1; word < d.n; word++ {
		d.path = d.path[:0]
		for v := d.top[word]; d.nodes[v].state != rooted; v = d.top[d.nodes[v].head] {
			if d.nodes[v].state == onPath {
				v = d.contract(v)
			}
			d.choose(v)
		}
		for _, v := range d.path {
			d.nodes[v].state = rooted
		}
	}

	// The arc into a cycle replaces the arcs into the nodes within it that hold
	// its word. Outer nodes were made later, so they come first here.
	first := len(heads)
	heads = append(heads, make([]int, d.n)...)
	for v := len(d.nodes) - 1; v > 0; v-- {
		arc := d.nodes[v]
		if arc.word == 0 {
			continue
		}
		heads[first+arc.word] = arc.head
		for inner := arc.word; inner != v; inner = d.nodes[inner].cycle {
			d.nodes[inner].word = 0
		}
	}
	return heads
}

func (d *Decoder) load(scores mat.Matrix) {
	n := scores.Rows
	d.n, d.scores, d.into = n, slices.Grow(d.scores[:0], n*n), slices.Grow(d.into[:0], n*n)
	d.nodes, d.top = d.nodes[:0], d.top[:0]
	for word := range n {
		for _, score := range scores.Row(word) {
			d.scores, d.into = append(d.scores, float64(score)), append(d.into, uint16(word))
		}
		d.scores[word*n] -= rootPenalty
		d.nodes, d.top = append(d.nodes, node{slot: word}), append(d.top, word)
	}
	d.nodes[0].state = rooted
}

// choose puts v on the path and finds the best arc into it from outside.
func (d *Decoder) choose(v int) {
	u := &d.nodes[v]
	row := d.scores[u.slot*d.n:][:d.n]
	u.head, u.score = 0, row[0]
	for head, score := range row {
		if score > u.score && d.top[head] != v {
			u.head, u.score = head, score
		}
	}
	u.word, u.state = int(d.into[u.slot*d.n+u.head]), onPath
	d.path = append(d.path, v)
}

// contract merges the end of the path, from v on, into a new node that takes
// over v's slot.
func (d *Decoder) contract(v int) int {
	cycle, slot := len(d.nodes), d.nodes[v].slot
	row, into := d.scores[slot*d.n:][:d.n], d.into[slot*d.n:][:d.n]
	for head := range row {
		row[head] -= d.nodes[v].score
	}
	for {
		member := d.path[len(d.path)-1]
		d.path = d.path[:len(d.path)-1]
		u := &d.nodes[member]
		u.cycle = cycle
		if member == v {
			break
		}
		for head, score := range d.scores[u.slot*d.n:][:d.n] {
			score -= u.score
			if score > row[head] {
				row[head], into[head] = score, d.into[u.slot*d.n+head]
			}
		}
	}
	for word, top := range d.top {
		if d.nodes[top].cycle == cycle {
			d.top[word] = cycle
		}
	}
	d.nodes = append(d.nodes, node{slot: slot})
	return cycle
}
