package converter

import (
	"iter"
	"strings"

	"rehang/converter/penn"
)

// A word is a node of the dependency tree while the stages work on it.
type word struct {
	id         int // from 1; 0 is the root, and -1 a gap
	form       string
	lower      string // the form in lower case, with plain apostrophes
	xpos       string // as it came
	tag        string // as the stages take it
	lists      lists
	head       *word
	label      string
	rule       *rule      // what made the arc
	phrase     *penn.Node // the largest phrase that it heads; nil with no Penn tree
	first      *word      // its dependents, in order
	next       *word
	firm       bool // the learned stage must leave the arc alone
	guessed    bool // SD did not say enough to be sure of the UD arc
	spaceAfter bool
	*spelling
	keys
}

// A sentence is always a tree: each of its edits keeps it one.
type sentence struct {
	words    []word // words[0] is the root
	gaps     []gap
	handmade bool    // its Penn tree has function tags or empty elements
	reaches  []reach // for attachPunctuation
	scratch  []*word
}

// all yields the words in order, without the root.
func (s *sentence) all() iter.Seq[*word] {
	return func(yield func(*word) bool) {
		for i := 1; i < len(s.words); i++ {
			if !yield(&s.words[i]) {
				return
			}
		}
	}
}

// nobody stands for a word that is not there, so that its fields can be tested. It is never changed.
var nobody = &word{id: -1, spelling: noSpelling}

var noSpelling = new(spelling)

// at returns the word that lies offset places from w, or nobody.
func (s *sentence) at(w *word, offset int) *word {
	if i := w.id + offset; i > 0 && i < len(s.words) {
		return &s.words[i]
	}
	return nobody
}

// link fills in the lists of dependents from the heads.
func (s *sentence) link() {
	for i := len(s.words) - 1; i > 0; i-- {
		w := &s.words[i]
		w.next, w.head.first = w.head.first, w
	}
}

// deps yields the dependents of w in order. The loop may move the one that it is given.
func (w *word) deps() iter.Seq[*word] {
	return func(yield func(*word) bool) {
		for d := w.first; d != nil; {
			next := d.next
			if !yield(d) {
				return
			}
			d = next
		}
	}
}

// dep returns the first dependent of w with the label, or nil.
func (w *word) dep(label string) *word {
	d := w.first
	for d != nil && d.label != label {
		d = d.next
	}
	return d
}

func (w *word) has(label string) bool { return w.dep(label) != nil }

// subject returns the first subject of w of any kind, in either scheme, or nil.
func (w *word) subject() *word {
	d := w.first
	for d != nil && !d.isSubject() {
		d = d.next
	}
	return d
}

func (w *word) isSubject() bool { return isSubjectLabel(w.label) }

func (w *word) in(l lists) bool { return w.lists&l != 0 }

func (w *word) isVerb() bool       { return strings.HasPrefix(w.tag, "VB") || w.tag == "MD" }
func (w *word) isNoun() bool       { return strings.HasPrefix(w.tag, "NN") }
func (w *word) isCommonNoun() bool { return w.tag == "NN" || w.tag == "NNS" }
func (w *word) isName() bool       { return strings.HasPrefix(w.tag, "NNP") }
func (w *word) isAdjective() bool  { return strings.HasPrefix(w.tag, "JJ") }
func (w *word) isAdverb() bool     { return strings.HasPrefix(w.tag, "RB") || w.tag == "WRB" }
func (w *word) isWh() bool         { return strings.HasPrefix(w.tag, "W") }

func (w *word) isFinite() bool {
	return w.tag == "VBZ" || w.tag == "VBP" || w.tag == "VBD" || w.tag == "MD"
}

func (w *word) isClause() bool { return w.isVerb() || w.has("cop") || w.subject() != nil }

// dominates reports whether d is w or lies under it.
func (w *word) dominates(d *word) bool {
	for d != nil && d != w {
		d = d.head
	}
	return d != nil
}

// leftmost returns the first word of the subtree of w.
func (w *word) leftmost() *word {
	for w.first != nil && w.first.id < w.id {
		w = w.first
	}
	return w
}

// rightmost returns the last word of the subtree of w.
func (w *word) rightmost() *word {
	for {
		last := w.first
		for last != nil && last.next != nil {
			last = last.next
		}
		if last == nil || last.id < w.id {
			return w
		}
		w = last
	}
}

// moveTo gives w a new head, which must not lie under it.
func (w *word) moveTo(head *word) {
	place := &w.head.first
	for *place != w {
		place = &(*place).next
	}
	*place = w.next
	for place = &head.first; *place != nil && (*place).id < w.id; {
		place = &(*place).next
	}
	w.head, w.next, *place = head, *place, w
}

// attach is moveTo with a new label, and the rule that is responsible.
func (w *word) attach(head *word, label string, r *rule) {
	w.moveTo(head)
	w.label, w.rule = label, r
}

// promote puts w in the place of old, an ancestor, and makes old its dependent.
// The other dependents of old follow, except those for which stays is true.
func (w *word) promote(old *word, label string, r *rule, stays func(*word) bool) {
	w.attach(old.head, old.label, old.rule)
	w.firm, old.firm = old.firm, w.firm
	w.guessed, old.guessed = old.guessed, false
	w.phrase, old.phrase = old.phrase, w.phrase
	old.attach(w, label, r)
	// Both lists of dependents are in order, so one pass merges them.
	for from, to := &old.first, &w.first; *from != nil; {
		d := *from
		if stays != nil && stays(d) {
			from = &d.next
			continue
		}
		for *to != nil && (*to).id < d.id {
			to = &(*to).next
		}
		*from = d.next
		d.head, d.next, *to = w, *to, d
	}
}

// category returns the category of n, or "" for nil.
func category(n *penn.Node) string {
	if n == nil {
		return ""
	}
	return penn.Category(n.Label)
}

// tagged reports whether n has a function tag, which is given with its hyphen.
func tagged(n *penn.Node, function string) bool {
	return n != nil && len(n.Label) > len(function) && strings.Contains(n.Label, function)
}

// lowered returns a word as the rules see it.
func lowered(form string) string {
	for i := range len(form) {
		if c := form[i]; c >= 0x80 || 'A' <= c && c <= 'Z' {
			return strings.ReplaceAll(strings.ToLower(form), "’", "'")
		}
	}
	return form
}

func isPunctuation(tag string) bool {
	switch tag {
	case ",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP", `"`, "-LSB-", "-RSB-", "-LCB-", "-RCB-":
		return true
	}
	return false
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
