// Package advice works out what the editor shows beside a tree: each word's
// alternatives, which words are in doubt, and the precedents in the corpus.
//
// An [Index] holds the trees that one person may see, and answers from counts.
// An [Analyzer] has a model look at sentences in the background. An [Advisor]
// joins what either knows with the arcs that the person has settled.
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
	Settled  []int // the words whose arcs the person has set or confirmed
	Scheme   *scheme.Scheme
	Index    *Index
}

// An Advisor answers for one state of one sentence. It is not safe for concurrent use.
type Advisor struct {
	Subject
	oracle   oracle    // nil if it has no hints
	analysis *Analysis // the oracle, if that is a model's
	readings [][]parser.Reading
}

// FromModel returns an advisor that goes by a model's analysis of the same words.
func FromModel(s Subject, analysis *Analysis) *Advisor {
	return &Advisor{s, analysis, analysis, make([][]parser.Reading, len(s.Sentence.Words))}
}

// FromCounts returns an advisor that goes by the other trees in the index.
func FromCounts(s Subject) *Advisor {
	return &Advisor{s, s.Index.counts(s.ID, s.Sentence), nil, make([][]parser.Reading, len(s.Sentence.Words))}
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
		a.readings[word-1] = slices.DeleteFunc(a.oracle.Readings(word, candidates),
			func(r parser.Reading) bool { return !a.Scheme.Allows(r.Deprel) })
	}
	return a.readings[word-1]
}

// Ranked returns a word's readings, weighed by how they fit the settled arcs, the likeliest first.
func (a *Advisor) Ranked(word int) []parser.Reading {
	ranked := slices.Clone(a.alone(word))
	rest, total := 1.0, 0.0
	for i, r := range ranked {
		ranked[i].Prob *= a.fit(word, r.Head, r.Deprel)
		rest, total = rest-r.Prob, total+ranked[i].Prob
	}
	for i := range ranked {
		ranked[i].Prob /= total + max(rest, 0)
	}
	slices.SortStableFunc(ranked, func(a, b parser.Reading) int { return cmp.Compare(b.Prob, a.Prob) })
	return ranked
}

// The weights of a reading that goes against a settled arc. The model judges
// each word by itself, so these are how a correction informs the others.
const (
	fitCycle    = 0.02 // it closes a cycle, or makes a second root
	fitCrossing = 0.1
	fitTwice    = 0.1 // it gives a head a second subject or object
	fitLeaf     = 0.1 // it hangs from a function word
)

func (s Subject) fit(word, head int, label string) float64 {
	t, weight := s.Sentence, 1.0
	crosses := false
	for _, other := range s.Settled {
		switch w := t.Word(other); {
		case other == word:
		case w.Head == 0 && head == 0, other == head && w.Head == word:
			weight *= fitCycle
		case other == head && isLeaf(w.Deprel) && !isGlue(label):
			weight *= fitLeaf
		case w.Head == head && isCore(label) && conllu.Universal(w.Deprel) == conllu.Universal(label):
			weight *= fitTwice
		default:
			crosses = crosses || cross(word, head, other, w.Head)
		}
	}
	if crosses {
		weight *= fitCrossing
	}
	return weight
}

func cross(a, b, c, d int) bool {
	a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
	return a < c && c < b && b < d || c < a && a < d && d < b
}

// These know the labels of UD and SD, and say no to any other.
func isCore(label string) bool {
	return slices.Contains([]string{"nsubj", "nsubjpass", "obj", "dobj", "iobj", "pobj", "cop"}, conllu.Universal(label))
}

func isLeaf(label string) bool {
	return slices.Contains([]string{"case", "mark", "cc", "aux", "auxpass", "cop", "det", "punct", "flat", "fixed", "goeswith"}, conllu.Universal(label))
}

func isGlue(label string) bool { return label == "fixed" || label == "mwe" || label == "goeswith" }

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
	return max(prob, math.SmallestNonzeroFloat64)
}

// Alternatives returns the given readings of a word with their probabilities,
// and then the likeliest others but the present one.
func (a *Advisor) Alternatives(word int, first ...parser.Reading) []parser.Reading {
	ranked, w := a.Ranked(word), a.Sentence.Word(word)
	list := slices.Clone(first)
	for i, r := range list {
		list[i].Prob = probAmong(ranked, r.Head, r.Deprel)
	}
	for _, r := range ranked {
		same := func(other parser.Reading) bool { return other.Head == r.Head && other.Deprel == r.Deprel }
		if !same(parser.Reading{Head: w.Head, Deprel: w.Deprel}) && !slices.ContainsFunc(first, same) {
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
