package suspects

import (
	"slices"

	"rehang/conllu"
	"rehang/parser"
)

// A corpus is the trees under examination, and what recurs in them.
type corpus struct {
	trees       []*tree
	labels      []string
	labelIDs    map[string]int
	labelCounts []int
	words       int
	labelsOfTag map[int][]int // less the root's
	// The labels of the arcs between each two word forms, and each two tags.
	wordPairs, tagPairs map[key][]use
	pairFilter          []uint64  // a bit for each of wordPairs, by its hash: most pairs are not there
	kinds               []float32 // see kindCount

	morphology
	lemmas lemmas
}

// A use is how often a label was given in some context, and where first.
type use struct {
	label, count int
	first        *tree
}

func newCorpus(sentences []*conllu.Sentence, folds int) *corpus {
	c := &corpus{labelIDs: map[string]int{}, labelsOfTag: map[int][]int{}, wordPairs: map[key][]use{}, tagPairs: map[key][]use{}}
	c.morphology = newMorphology()
	foldOf := make(map[key]int)
	for i, s := range sentences {
		if len(s.Words) > parser.MaxWords || s.CheckTree() != nil {
			continue
		}
		t := newTree(s, c.labelID)
		// Copies share a fold, so that no model judges a sentence that it has seen.
		fold, copied := foldOf[t.text()]
		if !copied {
			fold = len(foldOf) % folds
			foldOf[t.text()] = fold
		}
		t.index, t.fold = i, fold
		c.add(t)
	}
	c.countValues()
	c.lemmas, c.kinds = newLemmas(c.forms), make([]float32, 1<<kindBits)
	c.pairFilter = make([]uint64, 1<<filterBits/64)
	for pair := range c.wordPairs {
		c.pairFilter[pair>>(64-filterBits)/64] |= 1 << (pair % 64)
	}
	for _, t := range c.trees {
		for word := 1; word <= len(t.Words); word++ {
			n := &t.nodes[word]
			n.uses = c.wordPairs[t.wordPair(word, n.head)]
			*c.kindCount(t, word, n.head)++
		}
	}
	return c
}

const kindBits, filterBits = 14, 21

func (c *corpus) usesOf(wordPair key) []use {
	if c.pairFilter[wordPair>>(64-filterBits)/64]&(1<<(wordPair%64)) == 0 {
		return nil
	}
	return c.wordPairs[wordPair]
}

// kindCount returns how often a word's label has a head with that tag, on that side and about that far.
func (c *corpus) kindCount(t *tree, word, head int) *float32 {
	return &c.kinds[join(t.nodes[head].upos, key(t.nodes[word].label)<<8|distance(word, head)<<2|truth(head < word))>>(64-kindBits)]
}

func (c *corpus) labelID(label string) int {
	id, ok := c.labelIDs[label]
	if !ok {
		id = len(c.labels)
		c.labelIDs[label], c.labels, c.labelCounts = id, append(c.labels, label), append(c.labelCounts, 0)
	}
	return id
}

func (c *corpus) add(t *tree) {
	c.trees, c.words = append(c.trees, t), c.words+len(t.Words)
	count := func(in map[key][]use, context key, label int) {
		k := slices.IndexFunc(in[context], func(u use) bool { return u.label == label })
		if k < 0 {
			k, in[context] = len(in[context]), append(in[context], use{label: label, first: t})
		}
		in[context][k].count++
	}
	for word := 1; word <= len(t.Words); word++ {
		n := &t.nodes[word]
		c.addWord(t, word)
		c.labelCounts[n.label]++
		count(c.wordPairs, t.wordPair(word, n.head), n.label)
		count(c.tagPairs, t.tagPair(word, n.head), n.label)
		if n.head != 0 && !slices.Contains(c.labelsOfTag[n.tag], n.label) {
			c.labelsOfTag[n.tag] = append(c.labelsOfTag[n.tag], n.label)
		}
	}
}

// elsewhere returns the use of r's label, less the word's own if it is annotated so.
func elsewhere(uses []use, r, annotated reading) use {
	for _, u := range uses {
		if u.label == r.label {
			if r == annotated {
				u.count--
			}
			return u
		}
	}
	return use{}
}
