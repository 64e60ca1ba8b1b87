package parser

import (
	"cmp"
	"slices"
	"sort"

	"rehang/conllu"
	"rehang/parser/internal/mat"
	"rehang/parser/internal/mst"
	"rehang/parser/internal/network"
)

// An Analysis is what a model thinks of one sentence's words. It is immutable and
// safe for concurrent use. Its methods panic on an ID that the sentence lacks.
type Analysis struct {
	model    *Model
	forms    []string
	pass     *network.Pass
	sentence int        // in the pass
	heads    mat.Matrix // probabilities, by word and then head
	scores   mat.Matrix // the same arcs, as the decoder weighs them
}

// A Choice is a label or tag, with its probability.
type Choice struct {
	Name string
	Prob float64
}

// A Reading is a head and label for a word, with the probability of the two together.
type Reading struct {
	Head   int
	Deprel string
	Prob   float64
}

// Analyze scores s from its word forms alone. With an encoder that takes tens of
// milliseconds, and can fail as [Model.Encoder] can. Its only other error is a *TooLongError.
func (m *Model) Analyze(s *conllu.Sentence) (*Analysis, error) {
	if err := CheckLength(s); err != nil {
		return nil, err
	}
	encoder, err := m.Encoder()
	if err != nil {
		return nil, err
	}
	w := m.newWorker(encoder)
	if err := w.read(s); err != nil {
		return nil, err
	}
	return w.analysis(s, 0), nil
}

// analysis returns that of one of the sentences just read. It lasts until the worker goes on.
func (w *worker) analysis(s *conllu.Sentence, sentence int) *Analysis {
	scores := w.pass.Heads(sentence)
	a := &Analysis{model: w.Model, forms: formsOf(s), pass: w.pass, sentence: sentence, heads: scores.Clone()}
	a.scores = w.favourClearLabels(scores, sentence)
	for word := 1; word < a.heads.Rows; word++ {
		mat.Softmax(a.heads.Row(word), w.sharpness.head)
		a.heads.Row(word)[word] = 0
	}
	return a
}

func formsOf(s *conllu.Sentence) []string {
	forms := make([]string, len(s.Words))
	for i := range s.Words {
		forms[i] = s.Words[i].Form
	}
	return forms
}

// HeadProb returns the probability that word depends on head.
func (a *Analysis) HeadProb(word, head int) float64 { return float64(a.heads.Row(word)[head]) }

// Prob returns the probability that word depends on head with the given label.
func (a *Analysis) Prob(word, head int, deprel string) float64 {
	class := a.model.classes.deprels.number(deprel)
	if class == network.None {
		return 0
	}
	return a.HeadProb(word, head) * float64(a.labels(network.Arc{Word: word, Head: head}).Row(0)[class])
}

// labels returns a row of probabilities for each arc; 0 where a label is ruled out.
func (a *Analysis) labels(arcs ...network.Arc) mat.Matrix {
	p := a.model.labelScores(new(network.Labeller), a.pass, a.sentence, arcs...)
	for i, arc := range arcs {
		mat.Softmax(p.Row(i), a.model.sharpness.label)
		a.model.classes.forbid(p.Row(i), arc.Head, 0)
		for _, m := range a.model.merged {
			row := p.Row(i)
			row[m[0]], row[m[1]] = 0, row[m[0]]+row[m[1]]
		}
	}
	return p
}

// Labels returns the labels that word may have if it depends on head, the
// likeliest first.
func (a *Analysis) Labels(word, head int) []Choice {
	return ranked(a.model.classes.deprels.names, a.labels(network.Arc{Word: word, Head: head}).Row(0))
}

// UPOS returns the tags that word may have, the likeliest first; none if the
// model learned none.
func (a *Analysis) UPOS(word int) []Choice {
	p := slices.Clone(a.pass.Tags(a.sentence, uposSet).Row(word))
	mat.Softmax(p, a.model.sharpness.tag)
	return ranked(a.model.classes.tags[uposSet].names, p)
}

func ranked(names []string, probs []float32) []Choice {
	var choices []Choice
	for i, p := range probs {
		if p > 0 {
			choices = append(choices, Choice{names[i], float64(p)})
		}
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(b.Prob, a.Prob) })
	return choices
}

// Readings returns a word's n likeliest readings, the likeliest first. Each is
// judged by itself, and may not fit the rest of the tree.
func (a *Analysis) Readings(word, n int) []Reading { return a.readings(word, n, 0) }

// readings leaves out those that are no likelier than floor.
func (a *Analysis) readings(word, n int, floor float64) []Reading {
	arcs := slices.DeleteFunc(a.arcsTo(word), func(arc network.Arc) bool { return a.HeadProb(word, arc.Head) <= floor })
	slices.SortStableFunc(arcs, func(x, y network.Arc) int { return cmp.Compare(a.HeadProb(word, y.Head), a.HeadProb(word, x.Head)) })
	var readings []Reading
	for _, arc := range arcs {
		// least is what a reading must exceed to be among the n.
		least := func() float64 {
			if n > 0 && len(readings) == n {
				return readings[n-1].Prob
			}
			return floor
		}
		headProb := a.HeadProb(word, arc.Head)
		if n <= 0 || headProb <= least() {
			break
		}
		for class, p := range a.labels(arc).Row(0) {
			if r := (Reading{arc.Head, a.model.classes.deprels.names[class], headProb * float64(p)}); r.Prob > least() {
				at := sort.Search(len(readings), func(i int) bool { return readings[i].Prob < r.Prob })
				readings = slices.Insert(readings, at, r)[:min(len(readings)+1, n)]
			}
		}
	}
	return readings
}

// Tree returns the best tree that keeps the heads in fixed, which maps words to
// heads and may be nil. Word i is at i-1. If no tree has all the fixed heads, it
// keeps as many as it can.
func (a *Analysis) Tree(fixed map[int]int) []Reading { return a.tree(a.scores.Clone(), fixed) }

// tree overwrites scores.
func (a *Analysis) tree(scores mat.Matrix, fixed map[int]int) []Reading {
	const bonus = 1e6 // more than any choice of other arcs could make up for
	for word, head := range fixed {
		scores.Row(word)[head] += bonus
	}
	arcs := arcsOf(nil, new(mst.Decoder).Decode(nil, scores))
	labels, tree := a.labels(arcs...), make([]Reading, len(arcs))
	for i, arc := range arcs {
		class := best(labels.Row(i))
		tree[i] = Reading{arc.Head, a.model.classes.deprels.names[class], a.HeadProb(arc.Word, arc.Head) * float64(labels.Row(i)[class])}
	}
	return tree
}

// Uncertainty returns the share of the words whose head or label the model
// expects to have got wrong, from 0 to 1.
func (a *Analysis) Uncertainty() float64 {
	tree, wrong := a.Tree(nil), 0.
	for _, r := range tree {
		wrong += 1 - r.Prob
	}
	return max(wrong, 0) / float64(max(len(tree), 1))
}
