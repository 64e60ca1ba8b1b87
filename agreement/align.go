package agreement

import (
	"iter"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/internal/match"
)

// Values of node.head and node.other that are not indexes.
const (
	root = -1
	none = -2
)

// A span is a range of characters in a passage.
type span struct{ start, end int }

// A node is a word in its passage.
type node struct {
	*conllu.Word
	in       *conllu.Sentence
	span          // of its token
	multi    bool // its token has several words
	sentence int  // index in the passage
	first    int  // index of its sentence's first word
	head     int  // index, root or none
	other    int  // index of the same word on the other side, or none
}

// A side is one version of a passage, with its sentences run together.
type side struct {
	nodes             []node
	tokens, sentences []span
}

// An alignment says which words of two versions of a passage are the same.
// Its memory is reused from one passage to the next.
type alignment struct{ a, b side }

// lay sets out the sentences along their characters or, with byWord, along a
// line on which each word takes one place.
func (d *side) lay(sentences []*conllu.Sentence, byWord bool) {
	d.nodes, d.tokens, d.sentences = d.nodes[:0], d.tokens[:0], d.sentences[:0]
	at := 0
	for n, s := range sentences {
		first, start := len(d.nodes), at
		for id, token := range s.Surface() {
			words := s.Words[id.Word-1 : max(id.Word, id.Last)]
			width := len(words)
			if !byWord {
				width = len(match.Letters(token.Form))
			}
			place := span{at, at + width}
			d.tokens, at = append(d.tokens, place), place.end
			for i := range words {
				w := &words[i]
				d.nodes = append(d.nodes, node{w, s, place, id.Last > 0, n, first, index(first, w.Head), none})
			}
		}
		d.sentences = append(d.sentences, span{start, at})
	}
}

// index turns a word ID into an index, in a sentence that starts at first.
func index(first, id int) int {
	switch {
	case id < 0:
		return none
	case id == 0:
		return root
	}
	return first + id - 1
}

// alignPair aligns two versions of a sentence, and reports whether they have
// the same characters. If they do not, the alignment means nothing.
func (l *alignment) alignPair(a, b *conllu.Sentence) bool {
	if !a.SameWords(b) && (match.Masked(a) || match.Spelling(a) != match.Spelling(b) && match.Surface(a) != match.Surface(b)) {
		return false
	}
	l.align([]*conllu.Sentence{a}, []*conllu.Sentence{b})
	return true
}

// align matches words as the CoNLL 2018 shared task does (Zeman et al. 2018):
// those that cover the same characters and, within multiword tokens, those in
// the longest common subsequence of forms.
func (l *alignment) align(a, b []*conllu.Sentence) {
	single := len(a) == 1 && len(b) == 1
	if single && a[0].SameWords(b[0]) {
		l.a.lay(a, true)
		l.b.lay(b, true)
		for i := range l.a.nodes {
			l.link(i, i)
		}
		return
	}
	if single && match.Surface(a[0]) != match.Surface(b[0]) {
		// Only their words agree: one side lacks a multiword token.
		a, b = []*conllu.Sentence{{Words: a[0].Words}}, []*conllu.Sentence{{Words: b[0].Words}}
	}
	l.a.lay(a, false)
	l.b.lay(b, false)
	for i, j := 0, 0; i < len(l.a.nodes) && j < len(l.b.nodes); {
		switch x, y := &l.a.nodes[i], &l.b.nodes[j]; {
		case x.multi || y.multi:
			i, j = l.alignMultiword(i, j)
		case x.span == y.span:
			l.link(i, j)
			i, j = i+1, j+1
		case x.start <= y.start:
			i++
		default:
			j++
		}
	}
}

func (l *alignment) link(i, j int) { l.a.nodes[i].other, l.b.nodes[j].other = j, i }

// alignMultiword aligns the stretch that begins with a multiword token at i or
// j and takes in every such token that overlaps it. It returns where that ends.
func (l *alignment) alignMultiword(i, j int) (int, int) {
	a, b := l.a.nodes, l.b.nodes
	end := a[i].end
	switch {
	case !a[i].multi:
		end = b[j].end
		if a[i].start < b[j].start {
			i++
		}
	case !b[j].multi && b[j].start < a[i].start:
		j++
	}
	inside := func(nodes []node, k int) bool {
		return k < len(nodes) && (nodes[k].end <= end || nodes[k].multi && nodes[k].start < end)
	}
	i0, j0 := i, j
	for inside(a, i) || inside(b, j) {
		var n *node
		if i < len(a) && (j == len(b) || a[i].start <= b[j].start) {
			n, i = &a[i], i+1
		} else {
			n, j = &b[j], j+1
		}
		if n.multi {
			end = max(end, n.end)
		}
	}
	l.alignForms(i0, i, j0, j)
	return i, j
}

// alignForms links a longest common subsequence of the forms in two ranges.
// It breaks ties as the UD scorer does, towards the earliest words.
func (l *alignment) alignForms(i0, i1, j0, j1 int) {
	same := func(i, j int) bool {
		return strings.EqualFold(match.Letters(l.a.nodes[i0+i].Form), match.Letters(l.b.nodes[j0+j].Form))
	}
	n, m := i1-i0, j1-j0
	if n*m > 1<<24 {
		return // no real token has thousands of words, and the table would fill memory
	}
	table := make([]int32, (n+1)*(m+1))
	longest := slices.Collect(slices.Chunk(table, m+1)) // of the words from i and j on
	for i := n - 1; i >= 0; i-- {
		for j := m - 1; j >= 0; j-- {
			if same(i, j) {
				longest[i][j] = longest[i+1][j+1] + 1
			} else {
				longest[i][j] = max(longest[i+1][j], longest[i][j+1])
			}
		}
	}
	for i, j := 0, 0; i < n && j < m; {
		switch {
		case same(i, j):
			l.link(i0+i, j0+j)
			i, j = i+1, j+1
		case longest[i][j] == longest[i+1][j]:
			i++
		default:
			j++
		}
	}
}

// same reports whether i on side a and j on side b, each an index, root or
// none, are one and the same head.
func (l *alignment) same(i, j int) bool {
	if i < 0 || j < 0 {
		return i == root && j == root
	}
	return i < len(l.a.nodes) && l.a.nodes[i].other == j
}

// pairs yields the words that both sides have.
func (l *alignment) pairs() iter.Seq2[*node, *node] {
	return func(yield func(a, b *node) bool) {
		for i := range l.a.nodes {
			if a := &l.a.nodes[i]; a.other != none && !yield(a, &l.b.nodes[a.other]) {
				return
			}
		}
	}
}

// tally scores side b against side a.
func (l *alignment) tally() (t Tally) {
	t.expect(len(l.a.nodes), len(l.b.nodes))
	for a, b := range l.pairs() {
		t.judge(a, b, l.same(a.head, b.head))
	}
	return t
}
