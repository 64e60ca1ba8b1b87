package advice

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/parser"
)

// This file keeps what is offered to what the scheme and its language permit.

// permittedAs returns a label or, if that is not permitted, the nearest broader one that is, or "".
func (s Subject) permittedAs(label string) string {
	for label != "" && !s.Scheme.PermitsLabel(label) {
		label = s.Scheme.Broader(label)
	}
	return label
}

// permittedReadings gives each reading its permitted label, and joins those that then are one.
func (s Subject) permittedReadings(readings []parser.Reading) []parser.Reading {
	kept := readings[:0]
	for _, r := range readings {
		label := s.permittedAs(r.Deprel)
		if at := slices.IndexFunc(kept, func(k parser.Reading) bool { return k.Head == r.Head && k.Deprel == label }); at >= 0 {
			kept[at].Prob += r.Prob
		} else if label != "" {
			kept = append(kept, parser.Reading{Head: r.Head, Deprel: label, Prob: r.Prob})
		}
	}
	slices.SortStableFunc(kept, func(a, b parser.Reading) int { return cmp.Compare(b.Prob, a.Prob) })
	return kept
}

// permittedLabels is permittedReadings for the labels of one arc.
func (s Subject) permittedLabels(labels []parser.Choice) []parser.Choice {
	kept := labels[:0]
	for _, c := range labels {
		c.Name = s.permittedAs(c.Name)
		if at := slices.IndexFunc(kept, func(k parser.Choice) bool { return k.Name == c.Name }); at >= 0 {
			kept[at].Prob += c.Prob
		} else if c.Name != "" {
			kept = append(kept, c)
		}
	}
	slices.SortStableFunc(kept, func(a, b parser.Choice) int { return cmp.Compare(b.Prob, a.Prob) })
	return kept
}

// permittedFeats returns those of the features that a word may have with a tag.
func (s Subject) permittedFeats(word int, upos, feats string) string {
	return s.Scheme.PermittedFeats(&conllu.Word{UPOS: upos, Feats: feats, Misc: s.Sentence.Word(word).Misc})
}

// trim takes from each bundle the features that a word may not have.
func (s Subject) trim(word int, probs map[bundle]float64) {
	var barred []bundle
	for b := range probs {
		if s.permittedFeats(word, b.upos, b.feats) != b.feats {
			barred = append(barred, b)
		}
	}
	for _, b := range barred {
		probs[bundle{b.upos, s.permittedFeats(word, b.upos, b.feats)}] += probs[b]
		delete(probs, b)
	}
}

// listedLemmas returns the only lemmas that a word may have with a tag and a label, or nil if any will do.
func (s Subject) listedLemmas(word int, upos, label string) []string {
	if !s.annotates(conllu.Lemma) {
		return nil
	}
	return s.Scheme.PermittedLemmas(&conllu.Word{UPOS: upos, Deprel: label, Misc: s.Sentence.Word(word).Misc})
}

// keepListed leaves only listed lemmas, if there is a list. Those that nobody thought of get a little of the rest.
func keepListed(probs map[string]float64, listed []string) {
	const share = 0.1
	if listed == nil {
		return
	}
	maps.DeleteFunc(probs, func(lemma string, _ float64) bool { return !slices.Contains(listed, lemma) })
	if len(probs) == 0 {
		for _, lemma := range listed {
			probs[lemma] = share / float64(len(listed))
		}
	}
}

// permits reports whether a word may have a tagging.
func (s Subject) permits(word int, t parser.Tagging) bool {
	listed := s.listedLemmas(word, t.UPOS, "")
	return (listed == nil || t.Lemma == "" || slices.Contains(listed, t.Lemma)) &&
		(!s.annotates(conllu.Feats) || s.permittedFeats(word, t.UPOS, t.Feats) == t.Feats)
}

// Completions is [Index.Completions], less what the node may not have, and then what else its language lists.
func (s Subject) Completions(node *conllu.Word, column conllu.Column) []string {
	values := s.Index.Completions(node, column)
	var listed []string
	switch column {
	case conllu.Feats:
		listed = s.Scheme.ListedFeatures(node)
		values = slices.DeleteFunc(values, func(feats string) bool {
			return s.Scheme.PermittedFeats(&conllu.Word{UPOS: node.UPOS, Feats: feats, Misc: node.Misc}) != feats
		})
	case conllu.Lemma:
		listed = slices.Clone(s.Scheme.PermittedLemmas(node))
		values = slices.DeleteFunc(values, func(lemma string) bool { return listed != nil && !slices.Contains(listed, lemma) })
	}
	return append(values, slices.DeleteFunc(listed, func(value string) bool { return slices.Contains(values, value) })...)
}

// Novelties returns the warnings about features that only this sentence has. There are none until the index is filled.
func (s Subject) Novelties() []scheme.Fault {
	if s.Lexicon == nil {
		return nil
	}
	return s.Scheme.Novelties(s.Sentence, s.featsElsewhere())
}

// featsElsewhere yields the FEATS of the index's other sentences.
func (s Subject) featsElsewhere() iter.Seq[string] {
	return func(yield func(string) bool) {
		x := s.Index
		x.mu.RLock()
		defer x.mu.RUnlock()
		uses, only := map[symbol]int32{}, map[string]int{} // only counts the lexemes that no other sentence has
		if e := x.entry(s.ID); e != nil {
			for _, w := range e.words {
				uses[w.lexeme]++
				if uses[w.lexeme] == x.tokens[w.lexeme] {
					only[x.lexemes[w.lexeme].feats]++
				}
			}
		}
		for feats, lexemes := range x.feats {
			if lexemes > only[feats] && !yield(feats) {
				return
			}
		}
	}
}
