package suspects

import (
	"hash/fnv"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/conllu"
)

// A key is a hash of some strings and numbers.
type key uint64

func hash(text string) key {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text)) // a hash does not fail
	return key(h.Sum64())
}

func join(keys ...key) (h key) {
	for _, k := range keys {
		h = (h ^ k) * 0x9e3779b97f4a7c15
		h ^= h >> 29
	}
	return h
}

func truth(b bool) key {
	if b {
		return 1
	}
	return 2
}

// A reading is a head and a label for a word.
type reading struct{ head, label int }

// A tree is an annotated sentence, with the root at 0 and each word at its ID.
type tree struct {
	*conllu.Sentence
	index    int // in the corpus
	fold     int
	nodes    []node
	hasFeats bool // any of its words has some
}

// A node is a word, with its columns hashed.
type node struct {
	reading
	form, lemma, upos, xpos, feats key
	marker                         key // the lemma of its preposition or subordinator
	children                       []int
	first, end                     int // the places of it and its descendants in a walk of the tree

	lemmatised bool // or else its form stands for its lemma
	tag        int  // the number of its UPOS
	tagging    *tagging
	spelling   *form
	uses       []use // of the arc between its form and its head's
}

func newTree(s *conllu.Sentence, label func(string) int) *tree {
	t := &tree{Sentence: s, nodes: make([]node, len(s.Words)+1)}
	t.nodes[0].label = -1
	for i := range s.Words {
		w, n := &s.Words[i], &t.nodes[i+1]
		n.reading = reading{w.Head, label(w.Deprel)}
		n.form, n.upos, n.xpos, n.feats = hash(strings.ToLower(w.Form)), hash(w.UPOS), hash(w.XPOS), hash(w.Feats)
		n.lemma = n.form
		if w.Lemma != "" {
			n.lemma, n.lemmatised = hash(strings.ToLower(w.Lemma)), true
		}
		t.hasFeats = t.hasFeats || w.Feats != ""
		head := &t.nodes[w.Head]
		head.children = append(head.children, i+1)
		if w.Deprel == "case" || w.Deprel == "mark" {
			head.marker = n.lemma
		}
	}
	t.number(0, 0)
	return t
}

// text is the same for sentences with the same words.
func (t *tree) text() (h key) {
	for _, n := range t.nodes {
		h = join(h, n.form)
	}
	return h
}

// suspect returns a suspicion of a word, whose suggestion is yet the word as it is.
func (t *tree) suspect(word int) Suspect {
	w := t.Word(word)
	return Suspect{Sentence: t.index, Word: word, Head: w.Head, Deprel: w.Deprel, Lemma: w.Lemma, UPOS: w.UPOS, Feats: w.Feats}
}

func (t *tree) capital(word int) bool {
	first, _ := utf8.DecodeRuneInString(t.Word(word).Form)
	return unicode.IsUpper(first)
}

// number gives the nodes from id down their places in a walk of the tree, and returns the next.
func (t *tree) number(id, place int) int {
	n := &t.nodes[id]
	n.first, place = place, place+1
	for _, child := range n.children {
		place = t.number(child, place)
	}
	n.end = place
	return place
}

// below reports whether id is top or one of its descendants.
func (t *tree) below(id, top int) bool {
	return t.nodes[top].first <= t.nodes[id].first && t.nodes[id].first < t.nodes[top].end
}

// crosses reports whether an arc from head to word would cross another.
func (t *tree) crosses(word, head int) bool {
	low, high := min(word, head), max(word, head)
	for id := low + 1; id < high; id++ {
		n := &t.nodes[id]
		if last := len(n.children) - 1; n.head < low || n.head > high || last >= 0 && (n.children[0] < low || n.children[last] > high) {
			return true
		}
	}
	return false
}

func distance(word, head int) key { return key(min(bits.Len(uint(max(word-head, head-word)*3/2)), 5)) }

// wordPair identifies two word forms at a distance, or at any distance over three.
func (t *tree) wordPair(word, head int) key {
	return join(t.nodes[word].form, t.nodes[head].form, key(min(max(head-word, -4), 4)))
}

// tagPair identifies two tags in their order.
func (t *tree) tagPair(word, head int) key {
	return join(t.nodes[word].upos, t.nodes[head].upos, truth(head < word))
}

// features appends what the rest of the tree says about hanging word from head.
// None of them looks at the word's own head or label.
func (t *tree) features(out []key, word, head int) []key {
	d, h := &t.nodes[word], &t.nodes[head]
	side := truth(head < word)
	out = append(out,
		join(1, d.upos), join(2, h.upos), join(3, d.upos, h.upos, side), join(4, d.upos, h.upos, side, distance(word, head)),
		join(5, d.lemma, d.upos), join(6, d.lemma, h.upos, side), join(7, h.lemma, side), join(8, h.lemma, d.lemma),
		join(9, d.xpos, h.xpos, side), join(10, d.feats, d.upos), join(11, h.feats, h.upos, side),
		join(12, key(h.label), side), join(13, d.marker, d.upos, h.upos), join(14, d.marker, h.lemma),
		join(15, truth(t.crosses(word, head))), join(16, truth(len(d.children) == 0)),
		join(17, truth(d.upos == h.upos), truth(d.xpos == h.xpos)),
	)
	for _, c := range d.children {
		out = append(out, join(18, key(t.nodes[c].label), truth(c < word)))
	}
	for _, c := range h.children {
		if label := key(t.nodes[c].label); c != word {
			between := min(word, head) < c && c < max(word, head)
			out = append(out, join(19, label, side, truth(c < word), truth(between)), join(20, label, h.upos))
		}
	}
	return out
}
