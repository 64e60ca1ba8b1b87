package advice

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/parser"
)

// A word's taggings mix the model's with the corpus's, which knows what has been
// finished since the model was trained. Tags come first, and then lemmas given the
// tags. The shares were set by hand, and have not been tuned.
const (
	endingShare = 0.3 // of the tags and lemmas, beside a model
	stemShare   = 0.5 // of the lemmas, for a stem that matches well
	classShare  = 0.5 // of the lemmas, for those that a closed class has
	knownLemma  = 4   // how much likelier a guess is if the corpus has that lemma
	mostBundles = 16
)

// A question is all that a word's taggings depend on. What is not known is empty.
type question struct {
	analysis           *Analysis
	word               int
	form               string
	lemma, upos, label string
}

// A bundle is a UPOS and FEATS.
type bundle struct{ upos, feats string }

func sortTaggings(taggings []parser.Tagging) {
	slices.SortFunc(taggings, func(a, b parser.Tagging) int {
		if a.Prob != b.Prob {
			return cmp.Compare(b.Prob, a.Prob)
		}
		return cmp.Or(cmp.Compare(a.UPOS, b.UPOS), cmp.Compare(a.Feats, b.Feats), cmp.Compare(a.Lemma, b.Lemma))
	})
}

// blend gives other a share of the probability in into, or all if that has none.
func blend[K comparable](into, other map[K]float64, share float64) {
	total := 0.0
	for _, weight := range other {
		total += weight
	}
	if total == 0 {
		return
	}
	if len(into) == 0 {
		share = max(share, 0.5) // the rest is for what nothing knows
	}
	for key := range into {
		into[key] *= 1 - share
	}
	for key, weight := range other {
		into[key] += share * weight / total
	}
}

// breadth returns how far, up to 1, analogies in the corpus count beside a model. A few finished
// sentences say little against one that has learned from thousands. The caller holds the index's lock.
func (a *Advisor) breadth() float64 {
	const ample = 500 // lexemes
	if !a.HasModel() || a.analysis.starter {
		return 1
	}
	return min(float64(a.Index.trusted)/float64(min(a.analysis.model.Sentences()+1, ample)), 1)
}

// ask returns the question about a word, given what the person has set.
func (a *Advisor) ask(word int) question {
	w := a.Sentence.Word(word)
	q := question{analysis: a.analysis, word: word, form: w.Form}
	if a.Given(word, conllu.Lemma) || !a.annotates(conllu.Lemma) {
		q.lemma = w.Lemma
	}
	if a.Given(word, conllu.UPOS) || !a.annotates(conllu.UPOS) || a.incomplete(word) {
		q.upos = w.UPOS
	}
	if a.Given(word, conllu.Deprel) {
		q.label = w.Deprel
	}
	return q
}

func (s Subject) annotates(c conllu.Column) bool { return slices.Contains(s.Columns, c) }

// HasMorphology reports whether lemmas or features are annotated.
func (s Subject) HasMorphology() bool { return s.annotates(conllu.Lemma) || s.annotates(conllu.Feats) }

// incomplete reports whether a word has yet to get a value in an annotated column.
func (s Subject) incomplete(word int) bool {
	w := s.Sentence.Word(word)
	return w.UPOS == "" && s.annotates(conllu.UPOS) || w.Lemma == "" && s.annotates(conllu.Lemma) ||
		s.annotates(conllu.Feats) && !slices.ContainsFunc(s.Sentence.Words, func(w conllu.Word) bool { return w.Feats != "" })
}

// bundles returns the likeliest tags and features, with no lemmas. The caller holds the index's lock.
func (a *Advisor) bundles(q question, ev *evidence) (ranked []parser.Tagging) {
	probs, ofTag := make(map[bundle]float64), make(map[string]float64)
	switch {
	case a.HasModel() && q.upos != "":
		for _, c := range a.analysis.Feats(q.word, q.upos) {
			probs[bundle{q.upos, c.Name}] = c.Prob
		}
	case a.HasModel():
		for _, t := range a.analysis.taggings[q.word-1] {
			probs[bundle{t.UPOS, t.Feats}] += t.Prob
			ofTag[t.UPOS] += t.Prob
		}
	}
	endings, uses, seen, n := make(map[bundle]float64), make(map[bundle]float64), make(map[bundle]float64), 0.0
	for _, t := range ev.endings {
		if q.upos == "" || t.UPOS == q.upos {
			endings[bundle{t.UPOS, t.Feats}] += t.Prob * (ofTag[t.UPOS] + 0.1)
		}
	}
	for _, t := range ev.uses {
		if b := (bundle{t.UPOS, t.Feats}); q.upos == "" || t.UPOS == q.upos {
			uses[b] += math.Sqrt(t.Prob) * (probs[b] + 0.05) // the model knows the context
			n += t.Prob
		}
	}
	for feats, types := range a.Index.bundles[q.upos] {
		if types > 0 && q.upos != "" {
			seen[bundle{q.upos, feats}] = float64(types)
		}
	}
	blend(probs, seen, 0.03)
	if a.HasModel() {
		blend(probs, endings, endingShare*a.breadth())
	} else {
		blend(probs, endings, 0.8)
		n = max(n, 0.5) // even an unchecked use says more than an ending
	}
	blend(probs, uses, n/(n+0.25))
	a.trim(q.word, probs)

	fits, before, after := make(map[string]float64), 0.0, 0.0
	for b, prob := range probs {
		if fits[b.upos] == 0 {
			fits[b.upos] = a.tagFit(q, ev, b.upos)
		}
		before, after = before+prob, after+prob*fits[b.upos]
		ranked = append(ranked, parser.Tagging{UPOS: b.upos, Feats: b.feats, Prob: prob * fits[b.upos]})
	}
	for i := range ranked {
		ranked[i].Prob *= before / cmp.Or(after, 1)
	}
	sortTaggings(ranked)
	return ranked
}

// tagFit weighs a UPOS by the word's label, if that is given, and by the known stems.
func (a *Advisor) tagFit(q question, ev *evidence, upos string) float64 {
	fit := 1.0
	if q.label != "" {
		fit = a.Index.labelShare(upos, q.label)
	}
	if at := slices.IndexFunc(ev.stems, func(t parser.Tagging) bool { return t.UPOS == upos }); at >= 0 {
		fit *= 1 + 4*ev.stems[at].Prob
	}
	return fit
}

// lemmas returns the likely lemmas of a word with some tags. The caller holds the index's lock.
func (a *Advisor) lemmas(q question, ev *evidence, tags parser.Tagging) map[string]float64 {
	x, probs, share := a.Index, make(map[string]float64), endingShare*a.breadth()
	if a.HasModel() {
		for _, c := range a.analysis.lemmas(q.word, tags) {
			probs[c.Name] = c.Prob
		}
		delete(probs, "")
	}
	if len(probs) == 0 || a.analysis.starter {
		share = 0.8
	}
	if len(probs) == 0 && tags.UPOS == "PROPN" {
		probs[q.form] = 0.5
	} else if len(probs) == 0 {
		probs[strings.ToLower(q.form)] = 0.5
	}
	endings, stems, uses, stem, n := make(map[string]float64), make(map[string]float64), make(map[string]float64), 0.0, 0.0
	for _, t := range ev.endings {
		if t.Lemma == "" || t.UPOS != tags.UPOS {
			continue
		}
		if t.Feats != tags.Feats {
			t.Prob /= 10
		}
		if x.isLemma(t.Lemma) {
			t.Prob *= knownLemma
		}
		endings[t.Lemma] += t.Prob
	}
	for _, t := range ev.stems {
		if t.UPOS == tags.UPOS {
			stems[t.Lemma], stem = t.Prob, max(stem, t.Prob)
		}
	}
	for _, t := range ev.uses {
		if t.UPOS != tags.UPOS {
			t.Prob /= 20
		} else if t.Feats != tags.Feats {
			t.Prob /= 2
		}
		if t.Lemma != "" {
			uses[t.Lemma], n = uses[t.Lemma]+t.Prob, n+t.Prob
		}
	}
	blend(probs, endings, share)
	if joint := x.joint(); joint != "" && n < 1 {
		for _, c := range byProb(probs) {
			if c.Prob < 0.05 || x.isLemma(c.Name) || len(c.Name) > 4*longestWord {
				continue
			}
			if ways := x.compounds(c.Name, joint); len(ways) > 0 && ways[0].Prob > 0.25 {
				moved := c.Prob * ways[0].Prob / (ways[0].Prob + 0.6)
				probs[c.Name], probs[ways[0].Name] = probs[c.Name]-moved, probs[ways[0].Name]+moved
			}
		}
	}
	blend(probs, x.inClass(tags.UPOS, q.form), classShare*a.breadth())
	blend(probs, stems, stemShare*stem)
	blend(probs, uses, n/(n+0.05))
	return probs
}

// taggings returns the answer to a question, the likeliest first. It must not be changed.
func (a *Advisor) taggings(q question) []parser.Tagging {
	if a.oracle == nil || a.Lexicon == nil && !a.HasModel() {
		return nil
	}
	if a.Lexicon != nil && a.Lexicon.ranked[q] != nil {
		return a.Lexicon.ranked[q]
	}
	ev, ranked := a.Lexicon.evidence(q.form), []parser.Tagging{}
	a.Index.mu.RLock()
	defer a.Index.mu.RUnlock()
	bundles, before, after := a.bundles(q, ev), 0.0, 0.0
	for i, t := range bundles[:min(len(bundles), mostBundles)] {
		if i > 0 && t.Prob < 0.001 {
			break
		}
		lemmas, listed := a.lemmas(q, ev, t), a.listedLemmas(q.word, t.UPOS, q.label)
		keepListed(lemmas, listed)
		if q.lemma != "" && listed != nil && !slices.Contains(listed, q.lemma) {
			continue
		}
		if q.lemma != "" {
			lemmas = map[string]float64{q.lemma: lemmas[q.lemma] + 0.1}
			before, after = before+t.Prob, after+t.Prob*lemmas[q.lemma]
		}
		for lemma, prob := range lemmas {
			ranked = append(ranked, parser.Tagging{Lemma: lemma, UPOS: t.UPOS, Feats: t.Feats, Prob: t.Prob * prob})
		}
	}
	for i := 0; i < len(ranked) && after > 0; i++ {
		ranked[i].Prob *= before / after
	}
	sortTaggings(ranked)
	if a.Lexicon != nil {
		a.Lexicon.ranked[q] = ranked
	}
	return ranked
}

// likelyTaggings returns a word's taggings, with its own values in the columns that are not annotated.
func (a *Advisor) likelyTaggings(word int) (list []parser.Tagging) {
	const most = 48
	ranked := a.taggings(a.ask(word))
	tags, whole := a.Scheme.Tags(), a.annotates(conllu.Lemma) && a.annotates(conllu.UPOS) && a.annotates(conllu.Feats) && !a.broken(word)
	for _, t := range ranked[:min(len(ranked), most)] {
		switch {
		case tags != nil && !slices.Contains(tags, t.UPOS):
		case whole:
			list = append(list, t)
		default:
			list = gather(list, a.inColumns(word, t))
		}
	}
	if !whole {
		sortTaggings(list)
	}
	return list
}

// inColumns returns a tagging as a word would take it.
func (a *Advisor) inColumns(word int, t parser.Tagging) parser.Tagging {
	w := a.Sentence.Word(word)
	if !a.annotates(conllu.Lemma) {
		t.Lemma = w.Lemma
	}
	if !a.annotates(conllu.UPOS) {
		t.UPOS = w.UPOS
	}
	if !a.annotates(conllu.Feats) {
		t.Feats = w.Feats
	} else if a.broken(word) {
		t.Feats = conllu.SortFeats(strings.TrimPrefix(t.Feats+"|Typo=Yes", "|"))
	}
	return t
}

// broken reports whether a word is the first part of one that a stray space has split.
func (s Subject) broken(word int) bool {
	words := s.Sentence.Words
	return word < len(words) && words[word].Head == word && words[word].Deprel == "goeswith"
}

// Taggings returns a word's tagging with its probability, and the likeliest others.
// The first of those is what the person last finished for the form.
func (a *Advisor) Taggings(word int) (present parser.Tagging, others []parser.Tagging) {
	w := a.Sentence.Word(word)
	present, others = taggingOf(w), a.likelyTaggings(word)
	for i, t := range others {
		others[i].Prob = a.modest(t.Prob)
	}
	pull := func(t parser.Tagging) parser.Tagging {
		t.Prob = 0
		if at := slices.IndexFunc(others, func(other parser.Tagging) bool { return alike(t, other) }); at >= 0 {
			t = others[at]
			others = slices.Delete(others, at, at+1)
		}
		return t
	}
	present = pull(present)
	if latest, q := a.Lexicon.evidence(w.Form).latest, a.ask(word); latest != nil && a.oracle != nil {
		t := a.inColumns(word, *latest)
		if !alike(t, present) && a.permits(word, t) && cmp.Or(q.upos, t.UPOS) == t.UPOS && cmp.Or(q.lemma, t.Lemma) == t.Lemma {
			t = pull(t)
			others = slices.Insert(others, 0, t)
		}
	}
	return present, others
}

// Lemmas returns the lemmas that a word may have, the likeliest first: with the tags that it has, if those are settled.
func (a *Advisor) Lemmas(word int) []parser.Choice {
	q, probs := a.ask(word), make(map[string]float64)
	q.lemma = ""
	for _, t := range a.taggings(q) {
		if a.Given(word, conllu.Feats) && t.Feats != a.Sentence.Word(word).Feats {
			t.Prob /= 20
		}
		probs[t.Lemma] += t.Prob
	}
	if tags := taggingOf(a.Sentence.Word(word)); a.oracle != nil && a.Given(word, conllu.Feats) { // the model may not have thought of those
		ev := a.Lexicon.evidence(q.form)
		a.Index.mu.RLock()
		defer a.Index.mu.RUnlock()
		tags.Prob = 1
		blend(probs, a.lemmas(q, ev, tags), 0.5)
	}
	w := a.Sentence.Word(word)
	listed := a.listedLemmas(word, w.UPOS, w.Deprel)
	keepListed(probs, listed)
	return withRest(byProb(probs), listed)
}

// Bundles returns the FEATS that a word may have with a UPOS, the likeliest first.
func (a *Advisor) Bundles(word int, upos string) []parser.Choice {
	if a.oracle == nil || upos == "" {
		return nil
	}
	q, probs := a.ask(word), make(map[string]float64)
	q.upos = upos
	for _, t := range a.taggings(q) {
		probs[t.Feats] += t.Prob / 2
	}
	ev := a.Lexicon.evidence(q.form)
	a.Index.mu.RLock()
	defer a.Index.mu.RUnlock()
	for _, t := range a.bundles(q, ev) {
		probs[t.Feats] += t.Prob / 2
	}
	return byProb(probs)
}

// Items returns the Name=Value items of a FEATS column.
func Items(feats string) []string {
	return strings.FieldsFunc(feats, func(r rune) bool { return r == '|' })
}

// Features returns the Name=Value items that go with a UPOS, or with any for "": those
// of the corpus, the commonest first, then those of this sentence and of the model, and
// then the rest that the language lists. None is barred, unless the word has it now.
func (a *Advisor) Features(word int, upos string) []string {
	const leastProb = 0.002
	counts, probs := make(map[string]float64), make(map[string]float64)
	a.Index.mu.RLock()
	for tag, bundles := range a.Index.bundles {
		for feats, types := range bundles {
			for i, items := 0, Items(feats); i < len(items) && types > 0 && (tag == upos || upos == ""); i++ {
				counts[items[i]] += float64(types)
			}
		}
	}
	a.Index.mu.RUnlock()
	for _, w := range a.Sentence.Words {
		for i, items := 0, Items(w.Feats); i < len(items) && (w.UPOS == upos || upos == ""); i++ {
			probs[items[i]]++
		}
	}
	for _, c := range a.Bundles(word, upos) {
		for _, item := range Items(c.Name) {
			probs[item] += c.Prob
		}
	}
	maps.DeleteFunc(probs, func(item string, prob float64) bool { return prob < leastProb || counts[item] > 0 })
	w := *a.Sentence.Word(word)
	w.UPOS = cmp.Or(upos, w.UPOS)
	var items []string
	for _, c := range withRest(append(byProb(counts), byProb(probs)...), a.Scheme.ListedFeatures(&w)) {
		if a.permittedFeats(word, w.UPOS, c.Name) != "" || slices.Contains(Items(w.Feats), c.Name) {
			items = append(items, c.Name)
		}
	}
	return items
}

// FeatsWith returns the FEATS that a word gets with a new UPOS: the likeliest. Values
// that were not the model's own guess stay, as far as they go with the tag.
func (a *Advisor) FeatsWith(word int, upos string) string {
	w, bundles := a.Sentence.Word(word), a.Bundles(word, upos)
	if len(bundles) == 0 {
		return a.permittedFeats(word, upos, w.Feats)
	}
	next := conllu.Word{Feats: bundles[0].Name}
	if !slices.ContainsFunc(a.Lexicon.evidence(w.Form).uses, func(t parser.Tagging) bool { return t.UPOS == upos }) {
		next.Feats = a.Index.firstUsual(upos, bundles)
	}
	if old := a.Bundles(word, w.UPOS); a.HasModel() && (a.isModels(word) || len(old) > 0 && old[0].Name == w.Feats) && !a.Given(word, conllu.Feats) {
		return next.Feats
	}
	fitting := a.Features(word, upos)
	for name, value := range conllu.Pairs(w.Feats) {
		goesWithAny := slices.Contains([]string{"Abbr", "ExtPos", "Foreign", "Style", "Typo"}, name)
		fits := goesWithAny || slices.ContainsFunc(fitting, func(item string) bool { return strings.HasPrefix(item, name+"=") })
		if fits && a.permittedFeats(word, upos, name+"="+value) != "" {
			_ = next.SetFeat(name, value) // one that cannot be written is dropped
		}
	}
	return next.Feats
}

// firstUsual returns the first bundle whose feature names the corpus has together with a UPOS, or else
// the first. A model that expected a noun gives a verb only Case and Number.
func (x *Index) firstUsual(upos string, bundles []parser.Choice) string {
	names := func(feats string) (all string) {
		for name := range conllu.Pairs(feats) {
			all += name + "|"
		}
		return all
	}
	x.mu.RLock()
	defer x.mu.RUnlock()
	types, total := make(map[string]float64), 0.0
	for feats, n := range x.bundles[upos] {
		types[names(feats)] += float64(n)
		total += float64(n)
	}
	const leastShare, leastTypes = 0.03, 20
	usual := func(c parser.Choice) bool { return total >= leastTypes && types[names(c.Name)] >= leastShare*total }
	return bundles[max(0, slices.IndexFunc(bundles, usual))].Name
}

// isModels reports whether a word has the tagging that the model gives it, or gave it before the words were edited.
func (a *Advisor) isModels(word int) bool {
	w := a.Sentence.Word(word)
	same := func(guess conllu.Word) bool {
		return guess.Form == w.Form && alike(a.inColumns(word, taggingOf(&guess)), taggingOf(w))
	}
	return a.HasModel() && (alike(a.inColumns(word, taggingOf(a.analysis.parsed.Word(word))), taggingOf(w)) ||
		slices.ContainsFunc(a.Former, func(f *Analysis) bool { return slices.ContainsFunc(f.parsed.Words, same) }))
}
