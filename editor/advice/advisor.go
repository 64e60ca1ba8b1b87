// Package advice works out what the editor shows beside a tree: each word's
// alternatives, which words are in doubt, and the precedents in the corpus.
//
// An [Index] holds the trees that one person may see, and answers from counts.
// A [Lexicon] draws lemmas, features and splits from it, and from a sitting's [Memory].
// An [Analyzer] has a model look at sentences in the background. An [Advisor]
// joins what they know with the cells that the person has settled.
package advice

import (
	"cmp"
	"math"
	"slices"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/parser"
	"rehang/treebank"
)

// An oracle gives probabilities for the readings of one sentence's words.
// It is a model's analysis or, failing that, counts from the corpus.
type oracle interface {
	HeadProb(word, head int) float64
	Labels(word, head int) []parser.Choice
	Readings(word, n int) []parser.Reading
	UPOS(word int) []parser.Choice
}

// candidates is how many of a word's readings are weighed against the tree.
const candidates = 32

// A Subject is a sentence as it stands, and where to look for advice on it.
type Subject struct {
	ID       treebank.ID
	Sentence *conllu.Sentence
	Settled  parser.Settled  // the cells that the person has set or confirmed; nil for none
	Renewed  []int           // the words that an edit has made or respelled
	Loose    []int           // those, their dependents, and the words that an edit moved to keep a tree
	Judged   bool            // people have finished it, so only its loose words are for a model to move
	Former   []*Analysis     // the model's, of the words as they were before edits
	Columns  []conllu.Column // those annotated
	Scheme   *scheme.Scheme
	Index    *Index
	Lexicon  *Lexicon // nil until the index is filled
}

// An Advisor answers for one state of one sentence. It is not safe for concurrent use.
type Advisor struct {
	Subject
	oracle   oracle    // nil if it has no hints
	analysis *Analysis // the oracle, if that is a model's
	readings [][]parser.Reading
	tree     *conllu.Sentence // see decoded
}

// FromModel returns an advisor that goes by a model's analysis of the same words.
func FromModel(s Subject, analysis *Analysis) *Advisor {
	return &Advisor{s, analysis, analysis, make([][]parser.Reading, len(s.Sentence.Words)), nil}
}

// FromCounts returns an advisor that goes by the other trees in the index.
func FromCounts(s Subject) *Advisor {
	return &Advisor{s, s.Index.counts(s.ID, s.Sentence), nil, make([][]parser.Reading, len(s.Sentence.Words)), nil}
}

// WithoutHints returns an advisor that lists the choices and prefers none.
func WithoutHints(s Subject) *Advisor { return &Advisor{Subject: s} }

// HasModel reports whether the advice is a model's.
func (a *Advisor) HasModel() bool { return a.analysis != nil }

// alone returns the likeliest readings of a word, taken by itself, that the scheme allows.
func (a *Advisor) alone(word int) []parser.Reading {
	if a.oracle == nil {
		return nil
	}
	if a.readings[word-1] == nil {
		a.readings[word-1] = a.permittedReadings(a.oracle.Readings(word, candidates))
	}
	return a.readings[word-1]
}

// Ranked returns a word's readings, weighed by how they fit the settled arcs, the likeliest first.
func (a *Advisor) Ranked(word int) []parser.Reading {
	ranked := slices.Clone(a.alone(word))
	rest, total := 1.0, 0.0
	for i, r := range ranked {
		ranked[i].Prob *= a.fit(word, r.Head, r.Deprel) * a.retagged(word, r.Deprel)
		rest, total = rest-r.Prob, total+ranked[i].Prob
	}
	for i := range ranked {
		ranked[i].Prob /= total + max(rest, 0)
	}
	slices.SortStableFunc(ranked, func(a, b parser.Reading) int { return cmp.Compare(b.Prob, a.Prob) })
	return ranked
}

// fit weighs a reading against the settled arcs.
func (a *Advisor) fit(word, head int, label string) float64 {
	const ruledOut = 1e-3 // and not 0, as a settled arc may be a slip
	if !a.possible(word, head) {
		return ruledOut
	}
	return a.fitByHand(word, head, label)
}

// retagged returns how much likelier the corpus finds a label with the tag that the person has given a word than with the model's.
func (a *Advisor) retagged(word int, label string) float64 {
	if !a.HasModel() || !a.Given(word, conllu.UPOS) || a.Sentence.Word(word).UPOS == a.analysis.parsed.Word(word).UPOS {
		return 1
	}
	a.Index.mu.RLock()
	defer a.Index.mu.RUnlock()
	return a.Index.labelShare(a.Sentence.Word(word).UPOS, label) / a.Index.labelShare(a.analysis.parsed.Word(word).UPOS, label)
}

func probAmong(readings []parser.Reading, head int, label string) float64 {
	for _, r := range readings {
		if r.Head == head && r.Deprel == label {
			return r.Prob
		}
	}
	return 0
}

// Prob returns the model's probability for a word's present reading, or 0 if
// there is no model: counts give too many right readings a low one.
func (a *Advisor) Prob(word int) float64 {
	w := a.Sentence.Word(word)
	if w.Head == conllu.NoHead || !a.HasModel() {
		return 0
	}
	return a.told(word, probAmong(a.Ranked(word), w.Head, w.Deprel))
}

// told returns a probability about a word as a person is told it: 0 if nothing
// is known of the word, and otherwise never that.
func (a *Advisor) told(word int, prob float64) float64 {
	const someEvidence = 0.01
	if readings := a.alone(word); len(readings) == 0 || readings[0].Prob <= someEvidence {
		return 0
	}
	if !a.HasModel() {
		prob *= a.Index.reliance()
	}
	return max(a.modest(prob), math.SmallestNonzeroFloat64)
}

// modest holds a model's probability to what its sentences could show, by Laplace's rule of succession: 0.91 for nine.
func (a *Advisor) modest(prob float64) float64 {
	if !a.HasModel() || a.analysis.starter {
		return prob
	}
	n := float64(a.analysis.model.Sentences())
	return min(prob, (n+1)/(n+2))
}

// Alternatives returns the given readings of a word with their probabilities,
// and then the likeliest others but the present one.
func (a *Advisor) Alternatives(word int, first ...parser.Reading) []parser.Reading {
	ranked, w := a.Ranked(word), a.Sentence.Word(word)
	list := slices.Clone(first)
	for i, r := range list {
		list[i].Prob = probAmong(ranked, r.Head, r.Deprel)
	}
	if a.HasModel() { // what is suggested comes first
		next := a.decoded().Word(word)
		ranked = slices.Insert(ranked, 0, parser.Reading{Head: next.Head, Deprel: next.Deprel, Prob: probAmong(ranked, next.Head, next.Deprel)})
	}
	for _, r := range ranked {
		same := func(other parser.Reading) bool { return other.Head == r.Head && other.Deprel == r.Deprel }
		if !same(parser.Reading{Head: w.Head, Deprel: w.Deprel}) && !slices.ContainsFunc(list, same) {
			list = append(list, r)
		}
	}
	for i, r := range list {
		list[i].Prob = a.told(word, r.Prob)
	}
	return list
}

// Describe puts an arc of s in words: "nsubj of good".
func Describe(s *conllu.Sentence, head int, label string) string {
	switch head {
	case conllu.NoHead:
		return "unattached"
	case 0:
		return cmp.Or(label, "root")
	}
	return cmp.Or(label, "dependent") + " of " + s.Word(head).Form
}
