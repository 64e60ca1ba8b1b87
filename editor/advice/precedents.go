package advice

import (
	"cmp"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/treebank"
)

// Precedents say how the gold treats a word, outside the open sentence.
type Precedents struct {
	Word []Tally // the labels of its form, the commonest first
	Pair []Tally // those under the form of its present head
	Some bool    // there are more than were counted
}

// mostPrecedents is how many are counted, the last in the corpus first: a millisecond or two
// of work. Only the commonest few words of a very large corpus have more.
const mostPrecedents = 4000

// A Tally is how often a label is found.
type Tally struct {
	Label string
	Count int
}

// A Usage is how the gold treats one form. It outlasts edits, which change only
// which of its arcs are pairs.
type Usage struct {
	Form  string
	index *Index
	arcs  map[precedent]int
	total map[symbol]int // by label
	some  bool
}

// A precedent is the arc of one use of a form: its label, and its head's folded form or 0.
type precedent struct{ label, head symbol }

// Usage counts the gold uses of a form outside one sentence.
func (x *Index) Usage(form string, except treebank.ID) *Usage {
	x.mu.RLock()
	defer x.mu.RUnlock()
	u := &Usage{Form: form, index: x, arcs: make(map[precedent]int), total: make(map[symbol]int)}
	u.some = x.eachPrecedent(form, except, func(_ *entry, _ int, p precedent) { u.arcs[p]++ })
	for p, n := range u.arcs {
		u.total[p.label] += n
	}
	return u
}

// Under returns the precedents of the form where its head has the given form, or "" for none.
func (u *Usage) Under(headForm string) Precedents {
	x := u.index
	x.mu.RLock()
	defer x.mu.RUnlock()
	pairs := make(map[symbol]int)
	if head := x.symbols[strings.ToLower(headForm)]; head != 0 {
		for label := range u.total {
			pairs[label] = u.arcs[precedent{label, head}]
		}
	}
	return Precedents{x.tallies(u.total), x.tallies(pairs), u.some}
}

// PrecedentHits returns the gold words behind a form's [Precedents], the pairs first, each with its label as its reason.
func (x *Index) PrecedentHits(form, headForm string, except treebank.ID) []treebank.Hit {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var pairs, others []treebank.Hit
	head := x.symbols[strings.ToLower(headForm)]
	x.eachPrecedent(form, except, func(e *entry, i int, p precedent) {
		if hit := (treebank.Hit{ID: e.id, Word: i + 1, Reason: x.strings[p.label]}); head != 0 && p.head == head {
			pairs = append(pairs, hit)
		} else {
			others = append(others, hit)
		}
	})
	return append(pairs, others...)
}

// eachPrecedent reports whether it stopped at mostPrecedents. The caller holds the lock.
func (x *Index) eachPrecedent(form string, except treebank.ID, visit func(e *entry, i int, p precedent)) (stopped bool) {
	n := 0
	x.eachUse(form, except, func(e *entry, i int) bool {
		if w := e.words[i]; e.gold && w.deprel != 0 {
			p := precedent{label: w.deprel}
			if w.head > 0 {
				p.head = x.lexemes[e.words[w.head-1].lexeme].folded
			}
			visit(e, i, p)
			n++
		}
		return n < mostPrecedents
	})
	return n == mostPrecedents
}

func (v *vocabulary) tallies(counts map[symbol]int) []Tally {
	var tallies []Tally
	for label, n := range counts {
		if n > 0 {
			tallies = append(tallies, Tally{v.strings[label], n})
		}
	}
	slices.SortFunc(tallies, func(a, b Tally) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Label, b.Label)) })
	return tallies
}

// Completions returns values for a column of a word: those that the corpus gives
// the same form, then those that it gives words with the same tag. In FEATS and MISC
// the latter are single Name=Value items. It looks at the whole vocabulary, and for
// MISC, which is no part of that, at the newest sentences.
func (x *Index) Completions(w *conllu.Word, column conllu.Column) []string {
	x.mu.RLock()
	defer x.mu.RUnlock()
	folded := x.symbols[strings.ToLower(w.Form)]
	sameForm, sameTag := make(map[string]float64), make(map[string]float64)
	note := func(l *lexemeInfo, value string) {
		if l.folded == folded {
			sameForm[value]++
		}
		if column != conllu.Lemma && (l.upos == w.UPOS || w.UPOS == "" || column == conllu.UPOS || column == conllu.Misc) {
			sameTag[value]++
		}
	}
	if column == conllu.Misc {
		for _, e := range x.entries[max(0, len(x.entries)-5000):] {
			for i := 0; e != nil && i < len(e.words); i++ {
				if p := e.words[i]; p.misc != 0 {
					note(&x.lexemes[p.lexeme], x.word(p, e).Misc)
				}
			}
		}
	} else {
		for i, n := range x.tokens {
			if l := &x.lexemes[i]; n > 0 {
				note(l, (&conllu.Word{Lemma: l.lemma, UPOS: l.upos, XPOS: l.xpos, Feats: l.feats}).Get(column))
			}
		}
	}
	if column == conllu.Feats || column == conllu.Misc {
		items := make(map[string]float64)
		for value, n := range sameTag {
			for item := range strings.SplitSeq(value, "|") {
				items[item] += n
			}
		}
		sameTag = items
	}
	var values []string
	for _, c := range byProb(sameForm) {
		values = append(values, c.Name)
		delete(sameTag, c.Name)
	}
	for _, c := range byProb(sameTag) {
		values = append(values, c.Name)
	}
	return slices.DeleteFunc(values, func(v string) bool { return v == "" })
}
