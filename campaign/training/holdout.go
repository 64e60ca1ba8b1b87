package training

import (
	"cmp"
	"hash/fnv"
	"io"
	"slices"

	"rehang/conllu"
	"rehang/internal/match"
	"rehang/parser"
)

// Withheld counts the sentences that were kept out of a training.
type Withheld struct {
	Masked int // their forms are not given
	Copies int // of the sentences that the model is tested on, or that are barred
}

// Withhold removes from the corpora the masked sentences, from which nothing can
// be learned, and every copy of a barred one.
func Withhold(corpora []parser.Corpus, barred []*conllu.Sentence) (w Withheld) {
	set := match.NewSet(barred)
	for i := range corpora {
		corpora[i].Sentences = slices.DeleteFunc(slices.Clone(corpora[i].Sentences), func(s *conllu.Sentence) bool {
			switch {
			case match.Masked(s):
				w.Masked++
			case set.Has(s):
				w.Copies++
			default:
				return false
			}
			return true
		})
	}
	return w
}

// Unseen returns the sentences that can test the models: those that have a tree
// and their forms, and that none was trained on. A model may be nil.
func Unseen(sentences []*conllu.Sentence, models ...*parser.Model) []*conllu.Sentence {
	return slices.DeleteFunc(slices.Clone(sentences), func(s *conllu.Sentence) bool {
		saw := func(m *parser.Model) bool { return m != nil && m.Saw(s) }
		return !s.HasHeads() || match.Masked(s) || parser.CheckLength(s) != nil || slices.ContainsFunc(models, saw)
	})
}

// Models are compared on no fewer than leastTest sentences. Where the share that is
// held out has fewer than fairTest, more of the gold makes them up.
const (
	leastTest = 5
	fairTest  = 40
)

// holdOut returns so many percent of the gold, the same sentences every time.
func holdOut(gold []*conllu.Sentence, percent int) []*conllu.Sentence {
	held := slices.DeleteFunc(slices.Clone(gold), func(s *conllu.Sentence) bool { return lot(s) >= percent })
	if len(held) == len(gold) {
		return nil
	}
	return held
}

// enlarge makes up a test that is too small from the unseen gold, which includes it:
// to a quarter of all the gold, or for the least test a half. It takes the lowest
// lots, so that the next test is much the same and the next trial has the rest.
func enlarge(test, unseen []*conllu.Sentence, gold int) []*conllu.Sentence {
	want := min(max(leastTest, min(fairTest, gold/4)), len(unseen))
	if len(test) >= want || gold < 2*leastTest {
		return test
	}
	return slices.SortedStableFunc(slices.Values(unseen), func(a, b *conllu.Sentence) int { return cmp.Compare(lot(a), lot(b)) })[:want]
}

// lot hashes a sentence's characters to a number below 100, so that it stays on
// the same side of the held-out line however it is annotated.
func lot(s *conllu.Sentence) int {
	h := fnv.New64a()
	for _, token := range s.Surface() {
		_, _ = io.WriteString(h, token.Form) // a hash never fails
	}
	return int(h.Sum64() >> 8 % 100) // FNV's low bits are its weakest
}
