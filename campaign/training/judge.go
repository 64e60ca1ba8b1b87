package training

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"rehang/agreement"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/parser"
)

// marks are how a model did on a test.
type marks struct {
	*agreement.Evaluation
	errors []int // in each sentence: what an annotator would have to correct
}

// examine tests a model on everything that it predicts and the gold has. Its parses
// are taken as they would be proposed, in the present standard.
func examine(ctx context.Context, model *parser.Model, rules parser.Rules, parses standard.Parses, gold []*conllu.Sentence) (*marks, error) {
	parsed := make([]*conllu.Sentence, len(gold))
	for i, s := range gold {
		parsed[i] = s.Clone()
	}
	if err := model.Parse(ctx, parsed, parser.ParseOptions{Rules: rules}); err != nil {
		return nil, err
	}
	for _, s := range parsed {
		if err := parses.Revise(s, func(int, conllu.Column) bool { return true }); err != nil {
			return nil, err
		}
	}
	m := mark(gold, parsed)
	for i, s := range gold {
		m.errors[i] += miscut(model, s)
	}
	return m, nil
}

// mark counts the wrong cells, in the columns that the gold has.
func mark(gold, parsed []*conllu.Sentence) *marks {
	m := &marks{agreement.Evaluate(gold, parsed, agreement.Options{}), make([]int, len(gold))}
	for _, c := range []conllu.Column{conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats, conllu.Head, conllu.Deprel} {
		for i, s := range gold {
			// A word may have no features, but a sentence with none was not given any.
			if !slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.Get(c) != "" }) {
				continue
			}
			for j := range s.Words {
				if s.Words[j].Get(c) != parsed[i].Words[j].Get(c) {
					m.errors[i]++
				}
			}
		}
	}
	return m
}

// miscut returns how many of a sentence's words a model fails to find in its text.
func miscut(model *parser.Model, gold *conllu.Sentence) int {
	lacking := map[string]int{}
	for i := range gold.Words {
		lacking[gold.Words[i].Form]++
	}
	missed := len(gold.Words)
	for s, err := range parser.ReadText(strings.NewReader(gold.Spell()), "", parser.TextOptions{Model: model, Lines: true}) {
		for i := 0; err == nil && i < len(s.Words); i++ {
			if form := s.Words[i].Form; lacking[form] > 0 {
				lacking[form]--
				missed--
			}
		}
	}
	return missed
}

// errorRate returns the errors in a hundred words.
func (m *marks) errorRate() float64 {
	sum := 0
	for _, n := range m.errors {
		sum += n
	}
	return 100 * float64(sum) / float64(max(m.Words(), 1))
}

// gainOver returns how many errors fewer m has than other, by a paired bootstrap over the sentences.
func (m *marks) gainOver(other *marks) agreement.Difference {
	rng, draws := rand.New(rand.NewPCG(1, 0)), make([]float64, agreement.Resamples)
	for k := range draws {
		for range m.errors {
			i := rng.IntN(len(m.errors))
			draws[k] += 100 * float64(other.errors[i]-m.errors[i]) / float64(m.Words())
		}
	}
	return agreement.NewDifference(other.errorRate()-m.errorRate(), draws)
}

// convincing reports whether a gain holds in nine of ten resamples of the test.
// To ask for more would keep an old model for long where gold is scarce. A real
// gain that is missed is not lost, as the next training has that gold too.
func convincing(gain agreement.Difference) bool { return gain.Points > 0 && gain.P/2 <= 0.1 }

// beats reports whether a model should replace an old one. Where a gain is expected,
// the test has only to bear it out. Better tags never make up for clearly worse trees.
func (m *marks) beats(ctx context.Context, old *marks, expected bool) (bool, error) {
	gain := m.gainOver(old)
	trees, err := agreement.Compare(ctx, old.Evaluation, m.Evaluation, 1)
	return (convincing(gain) || expected && gain.Points > 0) && trees.LAS.High >= 0, err
}

// matches reports whether a model's trees are not clearly worse than an old one's.
func (m *marks) matches(ctx context.Context, old *marks) (bool, error) {
	trees, err := agreement.Compare(ctx, old.Evaluation, m.Evaluation, 1)
	return trees.LAS.High >= 0, err
}
