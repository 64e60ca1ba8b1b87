package converter

import (
	"cmp"
	"slices"
	"strings"

	"rehang/converter/penn"
	"rehang/converter/tregex"
)

// A job is the memory for converting one tree after another.
//
// The stages work on a copy of the Penn tree. In the copy, words are in lower
// case and each has a tag of its own, labels have their function tags but no
// indices, and the only empty elements are gaps (see gaps.go). Phrases may be
// moved, so the order of the leaves need not be that of the words.
type job struct {
	*Converter
	sentence
	tree    penn.Tree
	notes   []note // by node
	matcher *tregex.Matcher

	spellings map[string]*spelling // by the text of a leaf
	corrector corrector
	enhancer  enhancer

	traces                           []trace
	indexed                          []*penn.Node // the phrases that a trace can point to
	repairs                          []repair
	hasTraces, hasSplits, hasRepairs bool
	counts                           Counts // of this tree
}

// A note is what is known about a node of the copy.
type note struct {
	index int        // its coindex in the source
	head  *penn.Node // the head child of a phrase
	word  *word      // the word of a tag; later, the head word of a phrase
	firm  bool       // head was chosen by a firm rule
}

// A trace is an empty element with an index, and the phrase that held it.
type trace struct {
	kind  string // *T*, *ICH*, *RNR*, *EXP* or *
	index int
	site  *penn.Node
}

// maxChildren keeps the cost of the patterns that look at sisters in bounds.
// A longer phrase is cut into nested ones.
const maxChildren = 128

func (j *job) note(n *penn.Node) *note { return &j.notes[n.ID()] }

func (j *job) newNode(label string) *penn.Node {
	j.notes = append(j.notes, note{})
	return j.tree.NewNode(label)
}

func (j *job) wrap(label string, first, last *penn.Node) *penn.Node {
	j.notes = append(j.notes, note{})
	return j.tree.Wrap(label, first, last)
}

// wordOf returns the word of a tag, or nobody.
func (j *job) wordOf(n *penn.Node) *word {
	if n == nil || j.note(n).word == nil {
		return nobody
	}
	return j.note(n).word
}

// read copies the tree, and reports whether it has any words.
func (j *job) read(t *penn.Tree) bool {
	j.tree.Reset()
	j.notes, j.traces, j.indexed, j.gaps = j.notes[:0], j.traces[:0], j.indexed[:0], j.gaps[:0]
	j.handmade, j.hasTraces, j.hasSplits, j.hasRepairs = false, false, false, false
	j.repairs, j.counts = j.repairs[:0], Counts{}
	if cap(j.words) <= t.Size() {
		j.words = slices.Grow(j.words[:0], 1+4*countLeaves(t.Root)) // pointers to words must hold; the surplus spares most trees the count
	}
	j.words = append(j.words[:0], word{spelling: noSpelling})

	j.tree.Root = j.newNode("ROOT")
	if top := j.unwrapped(t.Root); !top.IsLeaf() {
		j.copy(top, j.tree.Root)
	}
	j.counts.Words = len(j.words) - 1
	j.counts.Sentences = min(j.counts.Words, 1)
	j.counts.Empty = 1 - j.counts.Sentences
	return j.counts.Words > 0
}

// unwrapped returns the phrase inside the outer brackets, or those if they hold several.
func (j *job) unwrapped(n *penn.Node) *penn.Node {
	for isWrapper(n) {
		var only *penn.Node
		markup := 0
		for c := n.First; c != nil; c = c.Next {
			switch {
			case c.IsMarkup():
				markup++
			case only != nil || c.IsLeaf():
				return n
			default:
				only = c
			}
		}
		if only == nil {
			return n
		}
		n, j.counts.Markup = only, j.counts.Markup+markup
	}
	return n
}

func countLeaves(root *penn.Node) (count int) {
	for n := range root.All() {
		if n.IsLeaf() {
			count++
		}
	}
	return count
}

func isWrapper(n *penn.Node) bool {
	switch n.Label {
	case "", "ROOT", "TOP", "S1", "VROOT":
		return true
	}
	return false
}

// copy appends a copy of n, which is not a leaf, to parent. Phrases with no
// words stay for now, so that traces have their places.
func (j *job) copy(n, parent *penn.Node) {
	label, index := n.Label, 0
	if len(penn.Category(label)) < len(label) {
		label, index, _ = penn.Index(label)
		j.handmade = true
	}
	switch {
	case n.IsMarkup():
		j.counts.Markup++
		return
	case n.Label == "TYPO" && !n.First.IsLeaf() && parent != j.tree.Root: // Switchboard's bracket around a misspelling
		defer func() { parent.Last.Unwrap() }()
	case n.Label == penn.EmptyTag:
		j.handmade, j.hasTraces = true, true
		for c := n.First; c != nil; c = c.Next {
			if !c.IsLeaf() {
				j.copy(c, parent) // words are never lost, wherever they are
				continue
			}
			// Some treebanks put the index on the phrase: (NP-1 (-NONE- *T*)).
			kind, index, _ := penn.Index(c.Label)
			if index = cmp.Or(index, j.note(parent).index); index > 0 {
				j.traces = append(j.traces, trace{kind, index, parent})
			}
		}
		return
	case n.IsTag() && !penn.IsPhrase(label):
		parent.Append(j.newWord(n.First.Label, n.Label))
		return
	case isWrapper(n):
		label = "FRAG"
	}
	phrase := j.newNode(label)
	parent.Append(phrase)
	j.note(phrase).index, j.hasRepairs = index, j.hasRepairs || category(phrase) == "EDITED"
	if index > 0 {
		j.indexed = append(j.indexed, phrase)
	}
	tag, size := "", 0 // for words that lack one of their own
	if !penn.IsPhrase(label) && !isWrapper(n) && n.First.IsLeaf() {
		tag, phrase.Label = n.Label, "X"
	}
	for c := n.First; c != nil; c = c.Next {
		if c.IsLeaf() {
			phrase.Append(j.newWord(c.Label, tag))
		} else {
			j.copy(c, phrase)
		}
		size++
	}
	for size > maxChildren {
		size = j.divide(phrase)
	}
}

// divide groups the children of a very long phrase, and returns how many it then has.
func (j *job) divide(phrase *penn.Node) (size int) {
	for first := phrase.First; first != nil; size++ {
		last := first
		for i := 1; i < maxChildren/2 && last.Next != nil; i++ {
			last = last.Next
		}
		first = j.wrap(category(phrase), first, last).Next
	}
	return size
}

// newWord adds a word to the sentence, and returns its tag node.
func (j *job) newWord(text, tag string) *penn.Node {
	j.words = append(j.words, word{})
	w := &j.words[len(j.words)-1]
	w.spell(j.spellingOf(text))
	w.id, w.form, w.xpos, w.tag = len(j.words)-1, w.whole, tag, plainTag(tag, w.lower)
	if (tag == "" || !penn.IsPennTag(w.tag)) && !j.rules.tags[w.tag] {
		j.counts.addUnknown(cmp.Or(tag, "no tag"), 1)
	}
	w.phrase = j.newTag(w.tag, w)
	if tag == "HVS" { // the rules would take "'s" for "is"
		w.phrase.First.Label, w.lists = "has", j.rules.lists["has"]
	}
	if w.cut {
		w.phrase.Label += "-CUT"
	}
	j.hasSplits = j.hasSplits || w.tag == "GW"
	return w.phrase
}

// maxSpellings bounds a job's memory of forms.
const maxSpellings = 30_000

func (j *job) spellingOf(text string) *spelling {
	s := j.spellings[text]
	if s == nil {
		if len(j.spellings) >= maxSpellings {
			clear(j.spellings)
		}
		text = strings.Clone(text)                                              // it is part of a large buffer
		s = j.rules.spell(penn.Unescape(cmp.Or(strings.TrimSpace(text), text))) // some treebanks have stray no-break spaces
		j.spellings[text] = s
	}
	return s
}

// plainTag returns the Penn tag that stands for the tag of a word, or else its category. That is
// never empty, and is the first of an annotator's guesses such as JJ|VBN. Switchboard marks
// a misspelt word with ^, and has BES and HVS for "'s"; Charniak's parser has AUX.
func plainTag(tag, word string) string {
	if penn.IsPennTag(tag) {
		return tag
	}
	switch tag = penn.Category(strings.TrimPrefix(tag, "^")); tag {
	case "":
		return "XX"
	case "BES", "HVS":
		return "VBZ"
	case "AUXG":
		return "VBG"
	case "AUX":
		return auxiliaryTag(word)
	}
	return tag
}

func auxiliaryTag(word string) string {
	switch word {
	case "is", "'s", "has", "does", "needs":
		return "VBZ"
	case "was", "were", "had", "did", "'d":
		return "VBD"
	case "been", "done":
		return "VBN"
	case "be":
		return "VB"
	case "am", "'m", "are", "'re", "'ve", "have", "do", "need":
		return "VBP"
	}
	return "AUX"
}

func (j *job) newTag(tag string, w *word) *penn.Node {
	n := j.newNode(tag)
	n.Append(j.newNode(w.lower))
	j.note(n).word = w
	return n
}

// prune removes the phrases under n that have no words.
func (j *job) prune(n *penn.Node) {
	for c := n.First; c != nil; {
		next := c.Next
		if j.note(c).word == nil {
			j.prune(c)
			if c.First == nil {
				c.Detach()
			}
		}
		c = next
	}
}
