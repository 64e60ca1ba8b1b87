package agreement

import (
	"cmp"
	"slices"
	"strings"

	"rehang/conllu"
)

// A Label is the agreement on one relation: of all the times that someone gave
// it, in how many did the other of the pair agree?
type Label struct {
	Label string  `json:"label"`
	Uses  int     `json:"uses"` // by either of a pair, over all pairs
	LA    float64 `json:"la"`
	LAS   float64 `json:"las_full"`
}

// A Confusion is two labels, or two values of another column, that annotators gave to the same words.
type Confusion struct {
	Labels [2]string `json:"labels"` // sorted
	Count  int       `json:"count"`
	Places []Place   `json:"places"` // one for each word and pair of annotators
}

// A Place is a word with the two readings of a confusion, in the order of its labels.
type Place struct {
	Item     int        `json:"-"` // counting from 0
	ID       string     `json:"sent_id"`
	Readings [2]Reading `json:"readings"`
}

// A Reading is a word in one person's annotation.
type Reading struct {
	Annotator string `json:"annotator"`
	Word      int    `json:"word"` // its ID
	Head      int    `json:"head"`
	forms     string // each followed by a tab
}

// Forms returns the words of the sentence, as this person divided it.
func (r Reading) Forms() []string { return strings.Split(strings.TrimSuffix(r.forms, "\t"), "\t") }

func (v *version) reading(index int) Reading {
	if v.forms == "" {
		forms := make([]byte, 0, 512)
		for i := range v.Sentence.Words {
			forms = append(append(forms, v.Sentence.Words[i].Form...), '\t')
		}
		v.forms = string(forms)
	}
	return Reading{v.Annotator, index + 1, v.Sentence.Words[index].Head, v.forms}
}

// AgainstGold is one annotator's score on the sentences that have gold.
type AgainstGold struct {
	Annotator string `json:"annotator"`
	Sentences int    `json:"sentences"`
	Words     int    `json:"words"`
	Attachment
	Morphology
}

// Anchoring shows how much agreement is owed to a shared starting tree: two
// people who both accept it agree completely.
type Anchoring struct {
	// Words counts, over all pairs, the words for which both had a starting tree;
	// Changed, those that either one changed. The scores are on the changed words.
	Words   int `json:"words"`
	Changed int `json:"changed"`
	Attachment
	Rates []ChangeRate `json:"rates"`
}

// A ChangeRate is how much of the trees from one source an annotator changed.
// A word counts if it got another head or label, or is itself new.
type ChangeRate struct {
	Annotator string  `json:"annotator"`
	Source    string  `json:"source"`
	Words     int     `json:"words"`
	Changed   int     `json:"changed"`
	Percent   float64 `json:"percent"`
	// Retagged counts the words that got another lemma, UPOS or features.
	Retagged int `json:"retagged"`
}

// details gathers what a report says beside its figures.
type details struct {
	byLabel   []labelTally // by number
	confused  struct{ labels, lemmas, tags, feats confusions }
	features  map[string]*featureTally
	gold      map[string]*goldTally
	rates     map[[2]string]*ChangeRate
	anchored  int
	onChanged Tally
}

type goldTally struct {
	sentenceTally
	morph morphTally
}

// A labelTally counts both sides' uses of a label, and those that the other side shared.
type labelTally struct{ uses, la, las int }

func newDetails() details {
	d := details{features: map[string]*featureTally{}, gold: map[string]*goldTally{}, rates: map[[2]string]*ChangeRate{}}
	d.confused.labels, d.confused.lemmas, d.confused.tags, d.confused.feats = confusions{}, confusions{}, confusions{}, confusions{}
	return d
}

// addWord records a word of an item, which is x in a and y in b.
func (m *measurement) addWord(item *Item, a, b *version, x, y *node) {
	i, j := y.other, x.other
	labels, sameHead := [2]int32{a.labels[i], b.labels[j]}, m.same(x.head, y.head)
	for len(m.byLabel) < len(m.labels.names) {
		m.byLabel = append(m.byLabel, labelTally{})
	}
	m.byLabel[labels[0]].uses++
	m.byLabel[labels[1]].uses++
	if a.changed != nil && b.changed != nil {
		m.anchored++
		if a.changed[i] || b.changed[j] {
			m.onChanged.expect(1, 1)
			m.onChanged.judge(x, y, sameHead)
		}
	}
	if labels[0] == labels[1] {
		use := &m.byLabel[labels[0]]
		use.la += 2
		if sameHead {
			use.las += 2
		}
		return
	}
	m.confused.labels.add([2]string{x.Deprel, y.Deprel}, m.place(item, a, b, x, y))
}

func (m *measurement) place(item *Item, a, b *version, x, y *node) Place {
	return Place{m.items, item.ID, [2]Reading{a.reading(y.other), b.reading(x.other)}}
}

// confusions are the places at which each two values of a column were confused.
type confusions map[[2]string]*Confusion

// add records a place, whose readings have the values in that order.
func (cs confusions) add(values [2]string, at Place) {
	if values[1] < values[0] {
		slices.Reverse(values[:])
		slices.Reverse(at.Readings[:])
	}
	c := cs[values]
	if c == nil {
		c = &Confusion{Labels: [2]string{strings.Clone(values[0]), strings.Clone(values[1])}}
		cs[c.Labels] = c
	}
	if len(c.Places) == cap(c.Places) {
		c.Places = slices.Grow(c.Places, len(c.Places)) // append alone would copy a long list five times over
	}
	c.Count, c.Places = c.Count+1, append(c.Places, at)
}

func (cs confusions) report() []Confusion {
	all := make([]Confusion, 0, len(cs))
	for _, c := range cs {
		all = append(all, *c)
	}
	slices.SortFunc(all, func(a, b Confusion) int { return cmp.Or(b.Count-a.Count, slices.Compare(a.Labels[:], b.Labels[:])) })
	return all
}

func (m *measurement) addGold(a Annotation, gold *conllu.Sentence) {
	if gold != nil && gold.HasHeads() && m.alignPair(gold, a.Sentence) {
		t := entry(m.gold, a.Annotator)
		t.sentences++
		t.Merge(m.tally())
		for x, y := range m.pairs() {
			t.morph.judge(x.Word, y.Word)
		}
	}
}

// addChanges returns, for each word of a, whether it differs from the starting tree.
func (m *measurement) addChanges(a Annotation) []bool {
	if a.Start == nil || !a.Start.HasHeads() || !m.alignPair(a.Start, a.Sentence) {
		return nil
	}
	changed := slices.Repeat([]bool{true}, len(a.Sentence.Words))
	rate := entry(m.rates, [2]string{a.Annotator, a.Source})
	rate.Words += len(changed)
	rate.Changed += len(changed)
	for start, now := range m.pairs() {
		if start.Deprel == now.Deprel && m.same(start.head, now.head) {
			changed[start.other] = false
			rate.Changed--
		}
		if start.Lemma != now.Lemma || start.UPOS != now.UPOS || !sameFeats(start.Feats, now.Feats) {
			rate.Retagged++
		}
	}
	return changed
}

func (d *details) labelReport(names []string) []Label {
	labels := make([]Label, 0, len(d.byLabel))
	for id, t := range d.byLabel {
		if t.uses > 0 {
			labels = append(labels, Label{names[id], t.uses, percent(t.la, t.uses), percent(t.las, t.uses)})
		}
	}
	slices.SortFunc(labels, func(a, b Label) int { return cmp.Or(b.Uses-a.Uses, cmp.Compare(a.Label, b.Label)) })
	return labels
}

func (d *details) goldReport() (scores []AgainstGold) {
	for name, t := range d.gold {
		scores = append(scores, AgainstGold{name, t.sentences, t.Words(), t.Attachment(), t.morph.morphology(float64(t.LA.Gold+t.LA.System) / 2)})
	}
	slices.SortFunc(scores, func(a, b AgainstGold) int { return cmp.Compare(a.Annotator, b.Annotator) })
	return scores
}

func (d *details) anchoringReport() *Anchoring {
	if len(d.rates) == 0 {
		return nil
	}
	a := &Anchoring{Words: d.anchored, Changed: d.onChanged.Words(), Attachment: d.onChanged.Attachment()}
	for key, r := range d.rates {
		a.Rates = append(a.Rates, ChangeRate{key[0], key[1], r.Words, r.Changed, percent(r.Changed, r.Words), r.Retagged})
	}
	slices.SortFunc(a.Rates, func(p, q ChangeRate) int {
		return cmp.Or(cmp.Compare(p.Annotator, q.Annotator), cmp.Compare(p.Source, q.Source))
	})
	return a
}
