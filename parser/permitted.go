package parser

import (
	"slices"

	"rehang/conllu"
)

// permitsAll reports whether the rules permit every label, feature and lemma of s.
func permitsAll(rules Rules, s *conllu.Sentence) bool {
	for i := range s.Words {
		if w := &s.Words[i]; !rules.PermitsLabel(w.Deprel) || rules.PermittedFeats(w) != w.Feats || !permitsLemma(rules, w) {
			return false
		}
	}
	return true
}

func permitsLemma(rules Rules, w *conllu.Word) bool {
	lemmas := rules.PermittedLemmas(w)
	return lemmas == nil || w.Lemma == "" || slices.Contains(lemmas, w.Lemma)
}

// conform replaces what the rules do not permit in a word's unsettled cells. It changes no other word.
func (c completion) conform(word int) {
	w := c.s.Word(word)
	if w.Head != conllu.NoHead && !c.settled(word, conllu.Deprel) && !c.rules.PermitsLabel(w.Deprel) {
		if labels := c.permittedLabels(word); len(labels) > 0 {
			c.s.SetArc(word, w.Head, labels[0].Name)
		}
	}
	if !permitsLemma(c.rules, w) {
		c.conformLemma(word)
	}
	if kept := c.rules.PermittedFeats(w); kept != w.Feats && !c.settled(word, conllu.Feats) {
		w.Feats = c.refill(word, kept)
	}
}

// permittedLabels returns those of a word's arc, the likeliest first. A subtype that is not permitted counts for its relation.
func (c completion) permittedLabels(word int) []Choice {
	var names []string
	var probs []float32
	for _, label := range c.Labels(word, c.s.Word(word).Head) {
		if !c.rules.PermitsLabel(label.Name) {
			label.Name = conllu.Universal(label.Name)
		}
		if at := slices.Index(names, label.Name); at >= 0 {
			probs[at] += float32(label.Prob)
		} else if c.rules.PermitsLabel(label.Name) {
			names, probs = append(names, label.Name), append(probs, float32(label.Prob))
		}
	}
	return ranked(names, probs)
}

// refill returns the features that a word keeps, with the likeliest permitted value of each that it has lost.
func (c completion) refill(word int, kept string) string {
	const leastProb = 0.001
	w := c.s.Word(word)
	next, rival := conllu.Word{Feats: kept}, *w
	for _, feats := range c.Feats(word, w.UPOS) {
		if feats.Prob < leastProb {
			break
		}
		rival.Feats = feats.Name
		for name, value := range conllu.Pairs(c.rules.PermittedFeats(&rival)) {
			if w.Feat(name) != "" && next.Feat(name) == "" {
				_ = next.SetFeat(name, value) // one that cannot be written is dropped
			}
		}
	}
	return next.Feats
}

// unforeseenLemma is the odds that a word's lemma is none that the model thinks of, as is common among
// auxiliaries, whose forms are irregular. It was chosen on models of Welsh, Armenian and Finnish.
const unforeseenLemma = 0.1

// conformLemma mends an auxiliary or copula whose lemma is not listed, in the likeliest way: with
// a lemma that is listed, or none if there is no telling which; with another tag; or with another label.
func (c completion) conformLemma(word int) {
	w := c.s.Word(word)
	before, best, top := *w, *w, 0.0
	// weigh takes note of the word as it now is, and puts it back.
	weigh := func(odds float64) {
		if odds > top && permitsLemma(c.rules, w) {
			best, top = *w, odds
		}
		*w = before
	}
	if listed := c.rules.PermittedLemmas(w); !c.settled(word, conllu.Lemma) {
		rivals := c.model.Lemmas(w)
		for _, lemma := range rivals {
			if lemma.Name != "" {
				w.Lemma = lemma.Name
				weigh(max(lemma.Prob/rivals[0].Prob, unforeseenLemma))
			}
		}
		w.Lemma = ""
		if len(listed) == 1 {
			w.Lemma = listed[0]
		}
		switch {
		case len(listed) == 0: // the language has no such word
			weigh(leastOdds * leastOdds)
		case c.model.IsStarter(): // its lemmas are mere guesses
			weigh(1)
		default:
			weigh(unforeseenLemma)
		}
	}
	// Each list has what the model chose first, and so the odds are against that.
	var labels, tags []Choice
	if !c.settled(word, conllu.Deprel) && w.Head != conllu.NoHead {
		labels = c.permittedLabels(word)
	}
	if !c.settled(word, conllu.UPOS) {
		tags = c.UPOS(word)
	}
	const rivals = 3
	for _, tag := range append([]Choice{{}}, tags[:min(len(tags), rivals)]...) {
		for _, label := range append([]Choice{{}}, labels[:min(len(labels), rivals)]...) {
			odds := 1.0
			if tag.Name != "" {
				c.tag(word, tag.Name)
				odds *= tag.Prob / tags[0].Prob
			}
			if label.Name != "" {
				c.s.SetArc(word, w.Head, label.Name)
				odds *= label.Prob / labels[0].Prob
			}
			weigh(odds)
		}
	}
	*w = best
}
