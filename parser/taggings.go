package parser

import (
	"cmp"
	"slices"

	"rehang/conllu"
	"rehang/parser/internal/mat"
)

// A Tagging is a word's lemma, UPOS and FEATS, with the probability of the three together.
type Tagging struct {
	Lemma, UPOS, Feats string
	Prob               float64
}

// Taggings returns a word's n likeliest taggings, the likeliest first. If upos is
// given, they are those that have it, and their probabilities take it for granted.
func (a *Analysis) Taggings(word int, upos string, n int) []Tagging {
	tags := []Choice{{upos, 1}}
	if upos == "" {
		tags = a.UPOS(word)
	}
	w := conllu.Word{Form: a.forms[word-1]}
	if names := a.model.classes.tags[xposSet].names; len(names) > 0 {
		w.XPOS = names[best(a.pass.Tags(a.sentence, xposSet).Row(word))]
	}
	var all []Tagging
	// beats reports whether a probability is among the n highest so far.
	beats := func(p float64) bool { return n > 0 && (len(all) < n || p > all[n-1].Prob) }
	for _, tag := range tags {
		if !beats(tag.Prob) {
			break
		}
		for _, feats := range a.Feats(word, tag.Name) {
			if !beats(tag.Prob * feats.Prob) {
				break
			}
			w.UPOS, w.Feats = tag.Name, feats.Name
			for _, lemma := range a.model.Lemmas(&w) {
				all = append(all, Tagging{lemma.Name, tag.Name, feats.Name, tag.Prob * feats.Prob * lemma.Prob})
			}
			slices.SortStableFunc(all, func(x, y Tagging) int { return cmp.Compare(y.Prob, x.Prob) })
		}
	}
	return all[:min(len(all), n)]
}

// Feats returns the FEATS that word may have with a UPOS, the likeliest first. ""
// stands for none, and is the only choice of a model that learned none.
func (a *Analysis) Feats(word int, upos string) []Choice {
	names, scores := a.model.classes.tags[featsSet].names, slices.Clone(a.pass.Tags(a.sentence, featsSet).Row(word))
	sharpness := a.model.sharpness.tag
	if len(names) == 0 {
		sharpness *= 0.8 // features that go together are counted more than once
		names, scores = a.model.classes.feats.rivals(upos, a.pass.Feats(a.sentence).Row(word))
	}
	mat.Softmax(scores, sharpness)
	return ranked(names, scores)
}

// Lemmas returns the lemmas that a word may have with its form and tags, the
// likeliest first. "" is the only choice of a model that learned none.
func (m *Model) Lemmas(w *conllu.Word) []Choice { return ranked(m.lemmas.Rivals(w)) }
