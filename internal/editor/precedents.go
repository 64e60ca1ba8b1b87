package editor

import (
	"cmp"
	"slices"
	"strings"

	"rehang/conllu"
)

// Precedents say how the gold treats a word, outside the open sentence.
type Precedents struct {
	Word []Tally // the labels of its form, the commonest first
	Pair []Tally // those under the form of its present head
	Some bool    // there are more than were counted
}

// mostPrecedents is how many are counted, the last in the corpus first: a millisecond or two
// of work. Only the commonest few words of a very large corpus have more.
const mostPrecedents = 12_000

// A Tally is how often a label is found.
type Tally struct {
	Label string
	Count int
}

// Precedents returns those of the word under the cursor.
func (s *Session) Precedents() Precedents {
	sh := s.Sheet
	if !s.indexed || sh.Task.Scratch {
		return Precedents{}
	}
	if sh.precedents == nil {
		word, pair := make(map[symbol]int), make(map[symbol]int)
		some := s.eachPrecedent(func(_ *entry, _ int, label symbol, paired bool) {
			if word[label]++; paired {
				pair[label]++
			}
		})
		sh.precedents = &Precedents{s.index.tallies(word), s.index.tallies(pair), some}
	}
	return *sh.precedents
}

// PrecedentHits returns the gold words behind Precedents, the pairs first, each with its label as its reason.
func (s *Session) PrecedentHits() []Hit {
	var pairs, others []Hit
	if !s.Sheet.Task.Scratch {
		s.eachPrecedent(func(e *entry, i int, label symbol, paired bool) {
			if hit := (Hit{ID: e.id, Word: i + 1, Reason: s.index.strings[label]}); paired {
				pairs = append(pairs, hit)
			} else {
				others = append(others, hit)
			}
		})
	}
	return append(pairs, others...)
}

// eachPrecedent reports whether it stopped at mostPrecedents.
func (s *Session) eachPrecedent(visit func(e *entry, i int, label symbol, paired bool)) (stopped bool) {
	x, sh := s.index, s.Sheet
	x.mu.RLock()
	defer x.mu.RUnlock()
	var head symbol
	if h := sh.Node().Head; h > 0 {
		head = x.symbols[strings.ToLower(sh.Sentence().Word(h).Form)]
	}
	n := 0
	x.eachUse(sh.Node().Form, sh.Task.ID, func(e *entry, i int) bool {
		if w := e.words[i]; e.gold && w.deprel != 0 {
			visit(e, i, w.deprel, head != 0 && w.head > 0 && x.lexemes[e.words[w.head-1].lexeme].folded == head)
			n++
		}
		return n < mostPrecedents
	})
	return n == mostPrecedents
}

func (x *index) tallies(counts map[symbol]int) []Tally {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var tallies []Tally
	for label, n := range counts {
		tallies = append(tallies, Tally{x.strings[label], n})
	}
	slices.SortFunc(tallies, func(a, b Tally) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Label, b.Label)) })
	return tallies
}

// completions is Session.Completions. It looks at the whole vocabulary,
// and for MISC, which is no part of that, at the newest sentences.
func (x *index) completions(w *conllu.Word, column conllu.Column) []string {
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
