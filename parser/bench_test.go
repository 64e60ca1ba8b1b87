package parser_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/testenv"
	"rehang/parser"
)

func shared(tb testing.TB, name string) []*conllu.Sentence {
	if strings.HasPrefix(name, "new/") {
		return must(files.ReadSentences(testenv.Shared(tb, "data/"+name+".conllu.gz")))
	}
	return must(files.ReadSentences(testenv.Shared(tb, "data/"+name+".conllu")))
}

// fetched returns a real encoder, or skips.
func fetched(tb testing.TB, name string) *parser.Encoder {
	if testing.Short() {
		tb.Skip("runs a real encoder")
	}
	encoder, err := parser.OpenEncoder(name)
	if err != nil {
		tb.Skip(err)
	}
	return encoder
}

// A treebank names training and development files, and how many sentences of the
// first to use; 0 for all.
type treebank struct {
	name, train, dev string
	sentences        int
}

var treebanks = []treebank{
	{"ewt", "ewt/train", "ewt/dev", 0},
	{"ewt500", "ewt/train", "ewt/dev", 500},
	{"ewt20", "ewt/train", "ewt/dev", 20},
	{"uyghur", "ud/ug_udt-train", "ud/ug_udt-dev", 0},
	{"latin", "ud/la_circse-train", "ud/la_circse-dev", 0},
}

func (t treebank) read(tb testing.TB) (train, dev []*conllu.Sentence) {
	train = shared(tb, t.train)
	return train[:cmp.Or(t.sentences, len(train))], shared(tb, t.dev)
}

// BenchmarkTrain never shows the model the sentences that it is judged on.
// Choose its cases, as in -bench Train/quick: all of them take an hour.
func BenchmarkTrain(b *testing.B) {
	for _, preset := range []parser.Preset{parser.Quick, parser.Standard, parser.Best} {
		for _, t := range treebanks {
			b.Run(fmt.Sprint(preset, "/", t.name), func(b *testing.B) {
				train, dev := t.read(b)
				var m *parser.Model
				testenv.InG(b, func() {
					m = must(parser.Train(b.Context(), []parser.Corpus{{Sentences: train}}, parser.Options{Preset: preset}))
				})
				judge(b, m, dev).report(b)
			})
		}
	}
}

// BenchmarkStart goes on from the built-in model, in its scheme and in another.
func BenchmarkStart(b *testing.B) {
	for _, t := range []treebank{{"gum-ud", "gum-ud/train", "gum-ud/dev", 200}, {"gum-sd", "gum-sd/train", "gum-sd/dev", 200}} {
		b.Run(t.name, func(b *testing.B) {
			train, dev := t.read(b)
			start, m := must(parser.English()), new(parser.Model)
			testenv.InG(b, func() {
				m = must(parser.Train(b.Context(), []parser.Corpus{{Sentences: train}}, parser.Options{Preset: parser.Quick, Start: start}))
			})
			judge(b, m, dev).report(b)
			b.ReportMetric(must(start.Score(b.Context(), dev)).LAS.F1(), "LAS-before")
		})
	}
}

// BenchmarkNewLanguage goes on from the starter, with the first sentences of a
// language that it has not seen. The time includes encoding those.
func BenchmarkNewLanguage(b *testing.B) {
	for _, t := range []treebank{
		{"welsh", "new/cy_ccg-pool", "new/cy_ccg-check", 400},
		{"armenian", "new/hy_armtdp-pool", "new/hy_armtdp-check", 400},
		{"sami", "new/sme_giella-pool", "new/sme_giella-check", 400},
		treebanks[3], treebanks[4],
	} {
		b.Run(t.name, func(b *testing.B) {
			train, dev := t.read(b)
			encoder := must(fetched(b, parser.MultilingualEncoder).Remember(b.Context(), dev, parser.MemoryOptions{}))
			starter := must(must(parser.Multilingual()).WithEncoder(encoder))
			for _, n := range []int{0, 20, 100, len(train)} {
				b.Run(strconv.Itoa(n), func(b *testing.B) {
					m := starter
					testenv.InG(b, func() {
						if n > 0 {
							m = must(parser.Train(b.Context(), []parser.Corpus{{Sentences: train[:n]}}, parser.Options{Start: starter}))
						}
					})
					judge(b, m, dev).report(b)
				})
			}
		})
	}
}

// BenchmarkEnglishLarge judges the built-in model, and the same network on the
// encoder in float32.
func BenchmarkEnglishLarge(b *testing.B) {
	dev, encoder := shared(b, "ewt/dev"), fetched(b, parser.EnglishEncoder)
	for name, e := range map[string]*parser.Encoder{"words": encoder, "float32": must(encoder.Exact())} {
		b.Run(name, func(b *testing.B) {
			testenv.InG(b, func() { e = must(e.Remember(b.Context(), dev, parser.MemoryOptions{})) })
			judge(b, must(must(parser.EnglishLarge()).WithEncoder(e)), dev).report(b)
		})
	}
	b.Run("paragraphs", func(b *testing.B) {
		var e *agreement.Evaluation
		testenv.InG(b, func() { e = fromRawText(b, must(parser.EnglishLarge()), dev, paragraphs) })
		b.ReportMetric(e.LAS.F1(), "LAS")
	})
}

// A judgement holds a model's figures on gold, in percent.
type judgement struct {
	upos, las float64
	// whole is the share of the words whose lemma, UPOS and features are all right.
	whole float64
	// calibration is the mean gap between confidence and accuracy, of head and
	// label together, in 15 bins of equal count.
	calibration float64
	// doubted is the share of the errors that are in the least confident fifth.
	doubted float64
}

func judge(tb testing.TB, m *parser.Model, gold []*conllu.Sentence) judgement {
	type guess struct{ confidence, wrong float64 }
	var guesses []guess
	for _, s := range gold {
		for i, r := range must(m.Analyze(s)).Tree(nil) {
			g := guess{r.Prob, 1}
			if w := s.Words[i]; r.Head == w.Head && r.Deprel == w.Deprel {
				g.wrong = 0
			}
			guesses = append(guesses, g)
		}
	}
	slices.SortFunc(guesses, func(a, b guess) int { return cmp.Compare(a.confidence, b.confidence) })
	const bins = 15
	var gaps [bins]float64
	var wrong, doubted, gap float64
	for i, g := range guesses {
		gaps[i*bins/len(guesses)] += g.confidence - (1 - g.wrong)
		wrong += g.wrong
		if i < len(guesses)/5 {
			doubted = wrong
		}
	}
	for _, g := range gaps {
		gap += math.Abs(g)
	}
	var score agreement.Tally
	whole := 0.
	for _, s := range gold {
		parsed := s.Clone()
		must(0, m.Parse(tb.Context(), []*conllu.Sentence{parsed}, parser.ParseOptions{}))
		score.Add(s, parsed)
		for i, w := range parsed.Words {
			if g := s.Words[i]; w.Lemma == g.Lemma && w.UPOS == g.UPOS && w.Feats == g.Feats {
				whole++
			}
		}
	}
	return judgement{score.UPOS.F1(), score.LAS.F1(), 100 * whole / float64(len(guesses)), 100 * gap / float64(len(guesses)), 100 * doubted / wrong}
}

func (j judgement) report(b *testing.B) {
	b.ReportMetric(j.upos, "UPOS")
	b.ReportMetric(j.las, "LAS")
	b.ReportMetric(j.whole, "%whole-words")
	b.ReportMetric(j.calibration, "%miscalibrated")
	b.ReportMetric(j.doubted, "%errors-doubted")
}

// fromRawText scores a model on the text of gold, broken into paragraphs or documents.
func fromRawText(tb testing.TB, m *parser.Model, gold []*conllu.Sentence, breaks string) *agreement.Evaluation {
	system := must(readText(rawText(gold, breaks), parser.TextOptions{Model: m}))
	if err := m.Parse(tb.Context(), system, parser.ParseOptions{}); err != nil {
		tb.Fatal(err)
	}
	return agreement.Evaluate(gold, system, agreement.Options{})
}

func BenchmarkEnglish(b *testing.B) {
	dev, m := shared(b, "ewt/dev"), must(parser.English())
	b.Run("words", func(b *testing.B) {
		testenv.InG(b, func() { must(m.Score(b.Context(), dev)) })
		judge(b, m, dev).report(b)
	})
	for name, breaks := range map[string]string{"paragraphs": paragraphs, "documents": documents} {
		b.Run(name, func(b *testing.B) {
			var e *agreement.Evaluation
			testenv.InG(b, func() { e = fromRawText(b, m, dev, breaks) })
			b.ReportMetric(e.LAS.F1(), "LAS")
			b.ReportMetric(e.Segments.F1(), "words-F1")
			b.ReportMetric(e.Sentences.F1(), "sentences-F1")
		})
	}
	b.Run("analyze", func(b *testing.B) { // what the editor asks of a sentence of 25 words
		s := dev[slices.IndexFunc(dev, func(s *conllu.Sentence) bool { return len(s.Words) == 25 })]
		for b.Loop() {
			a := must(m.Analyze(s))
			a.Tree(map[int]int{1: 0})
			a.Readings(3, 9)
		}
	})
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			must(parser.Load("english/ewt.model"))
		}
	})
}

// BenchmarkOrder simulates annotating EWT. After 2,500 words at random, each
// round doubles the gold, with sentences taken at random or in the order of the
// last model's uncertainty. Figures are means over the seeds.
func BenchmarkOrder(b *testing.B) {
	train, dev := treebanks[0].read(b)
	const seeds, rounds = 2, 5
	for _, order := range []string{"random", "uncertain"} {
		b.Run(order, func(b *testing.B) {
			for b.Loop() {
				var las [rounds]float64
				for seed := range uint64(seeds) {
					pool := slices.Clone(train)
					rand.New(rand.NewPCG(seed, 0)).Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
					done, words := 0, 0
					for round := range rounds {
						for ; words < 2500<<round; done++ {
							words += len(pool[done].Words)
						}
						m := must(parser.Train(b.Context(), []parser.Corpus{{Sentences: pool[:done]}}, parser.Options{Preset: parser.Quick, Seed: seed}))
						las[round] += must(m.Score(b.Context(), dev)).LAS.F1() / seeds
						if order == "uncertain" && round < rounds-1 {
							sortByUncertainty(m, pool[done:])
						}
					}
				}
				for round, score := range las {
					b.ReportMetric(score, fmt.Sprintf("LAS@%05d", 2500<<round))
				}
			}
		})
	}
}

func sortByUncertainty(m *parser.Model, sentences []*conllu.Sentence) {
	uncertainty := map[*conllu.Sentence]float64{}
	for _, s := range sentences {
		uncertainty[s] = must(m.Analyze(s)).Uncertainty()
	}
	slices.SortStableFunc(sentences, func(a, b *conllu.Sentence) int { return cmp.Compare(uncertainty[b], uncertainty[a]) })
}
