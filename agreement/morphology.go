package agreement

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rehang/conllu"
)

// Morphology is the agreement on lemmas and features.
type Morphology struct {
	Lemma Share `json:"lemma"`
	// Feats counts the words that have all the same features, in any order. Unlike
	// the UD scorer's measure, it includes those that are a language's own.
	Feats Share `json:"feats"`
}

// Given reports whether anyone has a lemma or a feature.
func (m Morphology) Given() bool {
	return !math.IsNaN(float64(m.Lemma)) || !math.IsNaN(float64(m.Feats))
}

// A Share is the percentage of the words that agree in a column. If that is unset
// throughout it is NaN, which is null in JSON.
type Share float64

// MarshalJSON implements json.Marshaler.
func (s Share) MarshalJSON() ([]byte, error) { return Coefficient(s).MarshalJSON() }

func share(agreed, words, set float64) Share {
	if set == 0 {
		return Share(math.NaN())
	}
	return Share(percent(agreed, words))
}

// A Feature is the agreement on one feature: of all the times that someone gave
// it, in how many did the other of the pair give the same value?
type Feature struct {
	Feature string  `json:"feature"`
	Uses    int     `json:"uses"` // by either of a pair, over all pairs
	Same    float64 `json:"same"`
}

type featureTally struct{ uses, same int }

// A morphTally counts the words that agree in each column, and those for which either side has it.
type morphTally struct{ lemma, feats, withLemma, withFeats int32 }

func (t *morphTally) judge(x, y *conllu.Word) {
	count := func(n *int32, holds bool) {
		if holds {
			*n++
		}
	}
	count(&t.lemma, x.Lemma == y.Lemma)
	count(&t.feats, sameFeats(x.Feats, y.Feats))
	count(&t.withLemma, x.Lemma != "" || y.Lemma != "")
	count(&t.withFeats, x.Feats != "" || y.Feats != "")
}

func (t *morphTally) morphology(words float64) Morphology {
	return Morphology{share(float64(t.lemma), words, float64(t.withLemma)), share(float64(t.feats), words, float64(t.withFeats))}
}

func sameFeats(a, b string) bool { return a == b || conllu.SortFeats(a) == conllu.SortFeats(b) }

// addMorphology records the lemma, tag and features of a word, which is x in a and y in b.
func (m *measurement) addMorphology(item *Item, a, b *version, x, y *node) {
	if x.Lemma != y.Lemma {
		m.confused.lemmas.add([2]string{x.Lemma, y.Lemma}, m.place(item, a, b, x, y))
	}
	if x.UPOS != y.UPOS {
		m.confused.tags.add([2]string{x.UPOS, y.UPOS}, m.place(item, a, b, x, y))
	}
	if x.Feats == y.Feats {
		m.addFeatures(x.Feats, 2, 2)
		return
	}
	ours, theirs := conllu.SortFeats(x.Feats), conllu.SortFeats(y.Feats)
	m.addFeatures(ours, 1, 0)
	m.addFeatures(theirs, 1, 0)
	confuse := func(name, v, w string) {
		m.confused.feats.add([2]string{name + "=" + cmp.Or(v, "_"), name + "=" + cmp.Or(w, "_")}, m.place(item, a, b, x, y))
	}
	for name, value := range conllu.Pairs(ours) {
		if other, both := conllu.Lookup(theirs, name); both && other == value {
			m.features[name].same += 2
		} else {
			confuse(name, value, other)
		}
	}
	for name, value := range conllu.Pairs(theirs) {
		if _, both := conllu.Lookup(ours, name); !both {
			confuse(name, "", value)
		}
	}
}

func (d *details) addFeatures(feats string, uses, same int) {
	for name := range conllu.Pairs(feats) {
		t := d.features[name]
		if t == nil {
			t = entry(d.features, strings.Clone(name))
		}
		t.uses, t.same = t.uses+uses, t.same+same
	}
}

func (d *details) featureReport() []Feature {
	features := make([]Feature, 0, len(d.features))
	for name, t := range d.features {
		features = append(features, Feature{name, t.uses, percent(t.same, t.uses)})
	}
	slices.SortFunc(features, func(a, b Feature) int { return cmp.Or(b.Uses-a.Uses, cmp.Compare(a.Feature, b.Feature)) })
	return features
}
