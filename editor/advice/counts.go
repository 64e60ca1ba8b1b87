package advice

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/parser"
	"rehang/treebank"
)

// A shape is an arc without its words.
type shape struct {
	tag, headTag, deprel symbol
	side                 side
}

// A side says where a word's head is.
type side uint32

const (
	headNone side = iota // it is the root
	headBefore
	headAfter
)

func sideOf(word, head int) side {
	switch {
	case head == 0:
		return headNone
	case head < word:
		return headBefore
	}
	return headAfter
}

type shapeCount struct {
	shape
	total  int
	length [lengths]int // by lengthOf
	rank   [ranks]int   // by how many words with the head's tag lie between
}

const (
	lengths = 7
	ranks   = 3
	// reach bounds the search for words between, which keeps long sentences linear.
	reach = 40
)

// lengthOf sorts arcs by length: 1, 2, 3-4, 5-8 and so on.
func lengthOf(word, head int) int { return min(bits.Len(uint(max(word-head, head-word)-1)), lengths-1) }

func rankOf(tags []symbol, word, head int) int {
	if head == 0 {
		word, head = 0, word // a root counts the words like it that come before
	}
	n := 0
	for i := min(word, head) + 1; i < min(max(word, head), min(word, head)+reach) && n < ranks-1; i++ {
		if tags[i] == tags[head] {
			n++
		}
	}
	return n
}

// goldWeight is how many unchecked trees a gold one counts for.
const goldWeight = 4

func (e *entry) weight() int {
	if e.gold {
		return goldWeight
	}
	return 1
}

// countShapes adds the arcs of e to a table, and calls added for each shape that is new there.
func (x *Index) countShapes(shapes map[shape]*shapeCount, e *entry, by int, added func(*shapeCount)) {
	tags := make([]symbol, len(e.words)+1)
	for i, w := range e.words {
		tags[i+1] = x.lexemes[w.lexeme].tag
	}
	for i, w := range e.words {
		word, head := i+1, int(w.head)
		if head == conllu.NoHead || head == word || w.deprel == 0 {
			continue
		}
		sh := shape{tags[word], tags[head], w.deprel, sideOf(word, head)}
		c := shapes[sh]
		if c == nil {
			c = &shapeCount{shape: sh}
			shapes[sh] = c
			added(c)
		}
		c.total += by
		c.length[lengthOf(word, head)] += by
		c.rank[rankOf(tags, word, head)] += by
	}
}

// labels returns the labels in use.
func (x *Index) labels() []string {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var names []string
	for sh, c := range x.shapes {
		if c.total > 0 {
			names = append(names, x.strings[sh.deprel])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// unheardOf reports whether a word's arc has a shape that the corpus, though it
// has many words with that tag, has no more than once in gold: perhaps here.
func (x *Index) unheardOf(s *conllu.Sentence, word int) bool {
	const many = 1000 * goldWeight
	x.mu.RLock()
	defer x.mu.RUnlock()
	w := s.Word(word)
	sh := shape{tag: x.symbols[tagOf(w)], deprel: x.symbols[w.Deprel], side: sideOf(word, w.Head)}
	if w.Head > 0 {
		sh.headTag = x.symbols[tagOf(s.Word(w.Head))]
	}
	if c := x.shapes[sh]; sh.tag == 0 || c != nil && c.total > goldWeight {
		return false
	}
	return x.tagTotal(sh.tag) >= many
}

// reliance returns how far a probability from counts is to be believed: 0.5 for some hundred gold words.
func (x *Index) reliance() float64 {
	const half = 100 * goldWeight
	x.mu.RLock()
	defer x.mu.RUnlock()
	return float64(x.arcs) / float64(x.arcs+half)
}

func (x *Index) tagTotal(tag symbol) int {
	total := 0
	for _, c := range x.byTag[tag] {
		total += c.total
	}
	return total
}

// counted is the oracle that serves when there is no model. A reading's weight
// is how often the corpus gives this form (or, behind it, this tag) such an arc,
// times how often such arcs are this long and pass over this many like heads.
type counted struct {
	x        *Index
	id       treebank.ID
	sentence *conllu.Sentence
	tags     []symbol              // by word ID, guessed where the sentence has none
	self     map[shape]*shapeCount // what the sentence itself has put in the index, which is no evidence
	readings [][]parser.Reading    // by word ID; worked out when first asked for
}

const (
	// recent is how many uses of a form are counted: enough for a steady estimate.
	recent = 400
	// unseen is the weight of a head that nothing speaks for, and unknown that of
	// all that the counts miss, so that such heads never seem likely.
	unseen, unknown = 1e-7, 1e-4
)

func (x *Index) counts(id treebank.ID, s *conllu.Sentence) *counted {
	return &counted{x: x, id: id, sentence: s, readings: make([][]parser.Reading, len(s.Words)+1)}
}

// UPOS returns the tags that the corpus gives the word's form.
func (c *counted) UPOS(word int) []parser.Choice {
	c.x.mu.RLock()
	defer c.x.mu.RUnlock()
	return c.tagsOf(word, func(l *lexemeInfo) string { return l.upos })
}

func (c *counted) tagsOf(word int, tag func(*lexemeInfo) string) []parser.Choice {
	counts, n := make(map[string]float64), 0.0
	c.x.eachUse(c.sentence.Word(word).Form, c.id, func(e *entry, i int) bool {
		if name := tag(&c.x.lexemes[e.words[i].lexeme]); name != "" {
			counts[name]++
		}
		n++
		return n < recent
	})
	for name := range counts {
		counts[name] /= n + 1 // the next use may be of another kind
	}
	return byProb(counts)
}

// guessTags gives an untagged word its form's commonest tag, or else the corpus's.
func (c *counted) guessTags() {
	x := c.x
	var commonest symbol
	for tag := range x.byTag {
		if cmp.Or(x.tagTotal(tag)-x.tagTotal(commonest), int(commonest)-int(tag)) > 0 {
			commonest = tag
		}
	}
	c.tags = make([]symbol, len(c.sentence.Words)+1)
	for i := range c.sentence.Words {
		c.tags[i+1] = x.symbols[tagOf(&c.sentence.Words[i])]
		if len(x.byTag[c.tags[i+1]]) > 0 {
			continue
		}
		c.tags[i+1] = commonest
		if tags := c.tagsOf(i+1, func(l *lexemeInfo) string { return x.strings[l.tag] }); len(tags) > 0 {
			c.tags[i+1] = x.symbols[tags[0].Name]
		}
	}
}

// all returns every reading of a word that has any weight, the likeliest first.
func (c *counted) all(word int) []parser.Reading {
	if c.readings[word] == nil {
		c.x.mu.RLock()
		defer c.x.mu.RUnlock()
		if c.tags == nil {
			c.guessTags()
			c.self = make(map[shape]*shapeCount)
			if e := c.x.entry(c.id); e != nil {
				c.x.countShapes(c.self, e, e.weight(), func(*shapeCount) {})
			}
		}
		readings, total := c.weigh(word), unknown
		for _, r := range readings {
			total += r.Prob
		}
		for i := range readings {
			readings[i].Prob /= total
		}
		slices.SortStableFunc(readings, func(a, b parser.Reading) int { return cmp.Compare(b.Prob, a.Prob) })
		c.readings[word] = readings
	}
	return c.readings[word]
}

func (c *counted) weigh(word int) []parser.Reading {
	const tagWeight = 4 * goldWeight // the tag's distribution counts as so many uses of the form
	x, tag := c.x, c.tags[word]
	rootWeight := 0.25 // about what its length costs any other arc
	if root := c.sentence.Root(); root != 0 && root != word {
		rootWeight /= 5
	}
	type pair struct{ head, deprel symbol }
	own, pairs, uses := make(map[shape]float64), make(map[pair]float64), 0
	x.eachUse(c.sentence.Word(word).Form, c.id, func(e *entry, i int) bool {
		if w := e.words[i]; w.head >= 0 && x.lexemes[w.lexeme].tag == tag {
			uses++
			var head lexemeInfo
			if w.head > 0 {
				head = x.lexemes[e.words[w.head-1].lexeme]
			}
			own[shape{tag, head.tag, w.deprel, sideOf(i+1, int(w.head))}] += float64(e.weight())
			pairs[pair{head.folded, w.deprel}]++
		}
		return uses < recent
	})
	var none shapeCount
	all, readings := float64(x.tagTotal(tag)), []parser.Reading{}
	for head := range c.tags {
		if head == word {
			continue
		}
		folded, side, found := symbol(0), sideOf(word, head), false
		if head > 0 {
			folded = x.symbols[strings.ToLower(c.sentence.Word(head).Form)]
		}
		length, rank := lengthOf(word, head), rankOf(c.tags, word, head)
		for _, sc := range x.byTag[tag] {
			if sc.headTag != c.tags[head] || sc.side != side {
				continue
			}
			self := cmp.Or(c.self[sc.shape], &none)
			n := float64(sc.total - self.total)
			if n <= 0 {
				continue
			}
			share := func(count, own, of int) float64 { return (float64(max(count-own, 0)) + 0.1) / (n + 0.1*float64(of)) }
			p := (own[sc.shape] + tagWeight*n/all) * share(sc.rank[rank], self.rank[rank], ranks)
			if head > 0 {
				p *= share(sc.length[length], self.length[length], lengths) / float64(max(length, 1))
			}
			if folded != 0 {
				p *= 1 + min(pairs[pair{folded, sc.deprel}], 3)
			} else if head == 0 {
				p *= rootWeight
			}
			readings, found = append(readings, parser.Reading{Head: head, Deprel: x.strings[sc.deprel], Prob: p}), true
		}
		if !found {
			readings = append(readings, parser.Reading{Head: head, Deprel: c.fallback(word, head), Prob: unseen / float64(1+max(word-head, head-word))})
		}
	}
	return readings
}

// fallback returns a label for an arc between tags that the corpus never joins:
// the commonest for a root, and otherwise the word's own or its tag's commonest.
func (c *counted) fallback(word, head int) string {
	x := c.x
	if w := c.sentence.Word(word); head > 0 && w.Head > 0 && w.Deprel != "" {
		return w.Deprel
	}
	best, shapes := &shapeCount{}, x.byTag[c.tags[word]]
	if head == 0 {
		shapes = nil
		for _, byTag := range x.byTag {
			shapes = append(shapes, byTag...)
		}
	}
	for _, sc := range shapes {
		if (sc.side == headNone) == (head == 0) && sc.total > best.total {
			best = sc
		}
	}
	if head == 0 {
		return cmp.Or(x.strings[best.deprel], "root")
	}
	return cmp.Or(x.strings[best.deprel], "dep")
}

func (c *counted) Readings(word, n int) []parser.Reading {
	all := c.all(word)
	return slices.Clone(all[:min(n, len(all))])
}

func (c *counted) HeadProb(word, head int) float64 {
	total := 0.0
	for _, r := range c.all(word) {
		if r.Head == head {
			total += r.Prob
		}
	}
	return total
}

func (c *counted) Labels(word, head int) []parser.Choice {
	var labels []parser.Choice
	total := c.HeadProb(word, head)
	for _, r := range c.all(word) {
		if r.Head == head {
			labels = append(labels, parser.Choice{Name: r.Deprel, Prob: r.Prob / total})
		}
	}
	return labels
}
