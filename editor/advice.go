package editor

import (
	"cmp"
	"math"
	"slices"

	"rehang/conllu"
	"rehang/parser"
)

// An oracle gives probabilities for the readings of one sentence's words.
// It is a model's analysis or, failing that, counts from the corpus.
type oracle interface {
	HeadProb(word, head int) float64
	Labels(word, head int) []parser.Choice
	Readings(word, n int) []parser.Reading
	UPOS(word int) []parser.Choice
}

// An Alternative is a reading of the word under the cursor that one key takes.
type Alternative struct {
	parser.Reading
	From *Compared // the annotation that has it; nil for the model's
}

const (
	// MaxAlternatives is the number of digit keys.
	MaxAlternatives = 9
	// candidates is how many of a word's readings are weighed against the tree.
	candidates = 32
)

// advise brings the sheet's oracle and marks up to date.
func (s *Session) advise() {
	sh := s.Sheet
	if sh == nil {
		return
	}
	t := sh.Sentence()
	if s.modelKnown && (sh.analysed == nil || !sh.analysed.SameWords(t)) {
		sh.analysed, sh.analysis, sh.readings = t, nil, nil
		if m := s.model; m != nil && !sh.Task.Scratch && (!sh.Task.Blind || !m.Saw(sh.done[0].sentence) && !m.Saw(t)) {
			sh.analysis, _ = m.Analyze(t) // too long a sentence gets counts
		}
	}
	hadOracle := sh.oracle != nil
	switch sh.oracle = nil; {
	case sh.analysis != nil:
		sh.oracle = sh.analysis
	case s.Advised() && !sh.Task.Scratch:
		sh.oracle, sh.readings = s.index.counts(sh.Task.ID, t), nil
	}
	if sh.readings == nil {
		sh.readings = make([][]parser.Reading, len(t.Words))
	}
	if !hadOracle {
		sh.alternatives = nil
	}
	s.mark()
}

// readings returns the oracle's likeliest readings of a word that the scheme allows.
func (s *Session) readings(word int) []parser.Reading {
	sh := s.Sheet
	if sh.oracle != nil && sh.readings[word-1] == nil {
		sh.readings[word-1] = slices.DeleteFunc(sh.oracle.Readings(word, candidates),
			func(r parser.Reading) bool { return !s.Scheme.Allows(r.Deprel) })
	}
	return sh.readings[word-1]
}

// rank returns a word's readings, weighed by how they fit the arcs that the
// person has settled, the likeliest first.
func (s *Session) rank(word int) []parser.Reading {
	ranked := slices.Clone(s.readings(word))
	rest, total := 1.0, 0.0
	for i, r := range ranked {
		ranked[i].Prob *= s.Sheet.fit(word, r.Head, r.Deprel)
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

func (sh *Sheet) fit(word, head int, label string) float64 {
	t, weight := sh.Sentence(), 1.0
	crosses := false
	for _, other := range sh.fixed {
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

func readingProb(readings []parser.Reading, w *conllu.Word) float64 {
	for _, r := range readings {
		if r.Head == w.Head && r.Deprel == w.Deprel {
			return r.Prob
		}
	}
	return 0
}

// Prob returns the model's probability for the present reading of the word under
// the cursor, or 0 if there is no model: counts give too many right readings a low one.
func (s *Session) Prob() float64 {
	sh := s.Sheet
	if sh.Word() == 0 || sh.Node().Head == conllu.NoHead || sh.analysis == nil {
		return 0
	}
	return s.told(readingProb(s.rank(sh.Word()), sh.Node()))
}

// told returns a probability about the word under the cursor as a person is told
// it: 0 if nothing is known of the word, and otherwise never that.
func (s *Session) told(prob float64) float64 {
	const someEvidence = 0.01
	if word := s.Sheet.Word(); word == 0 || len(s.readings(word)) == 0 || s.readings(word)[0].Prob <= someEvidence {
		return 0
	}
	return max(prob, math.SmallestNonzeroFloat64)
}

// Alternatives returns the other readings of the word under the cursor: the
// annotators' if they differ on it, then the likeliest. They stay as they are
// until the cursor moves.
func (s *Session) Alternatives() []Alternative {
	sh := s.Sheet
	if sh.alternatives != nil || sh.Word() == 0 {
		return sh.alternatives
	}
	list := s.versionsOf(sh.Word())
	listed := func(r parser.Reading) bool {
		return slices.ContainsFunc(list, func(a Alternative) bool { return a.Head == r.Head && a.Deprel == r.Deprel })
	}
	ranked := s.rank(sh.Word())
	for i, a := range list {
		list[i].Prob = readingProb(ranked, &conllu.Word{Head: a.Head, Deprel: a.Deprel})
	}
	for _, r := range ranked {
		if w := sh.Node(); (r.Head != w.Head || r.Deprel != w.Deprel) && !listed(r) {
			list = append(list, Alternative{Reading: r})
		}
	}
	for i, a := range list {
		list[i].Prob = s.told(a.Prob)
	}
	sh.alternatives = list[:min(len(list), MaxAlternatives)]
	return sh.alternatives
}
