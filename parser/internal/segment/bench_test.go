package segment_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/testenv"
	"rehang/parser"
	"rehang/parser/internal/segment"
)

// A language has sentences that may be learned from, and others to be scored on.
type language struct {
	code         string
	gold, scored []*conllu.Sentence
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// multi returns the languages that are built in. The last quarter of each was not learned from.
func multi(b *testing.B) (all []language) {
	for _, path := range must(filepath.Glob(testenv.Shared(b, "data/multi") + "/*.conllu.gz")) {
		code, _, _ := strings.Cut(filepath.Base(path), "_")
		s := must(files.ReadSentences(path))
		all = append(all, language{code, s[:len(s)*3/4], s[len(s)*3/4:]})
	}
	return all
}

// others returns languages of which nothing built in has seen a word.
func others(b *testing.B) (all []language) {
	read := func(name string) []*conllu.Sentence {
		return must(files.ReadSentences(testenv.Shared(b, "data/"+name)))
	}
	for _, name := range []string{"cy_ccg", "hy_armtdp", "sme_giella"} {
		all = append(all, language{name, read("new/" + name + "-pool.conllu.gz"), read("new/" + name + "-check.conllu.gz")})
	}
	for _, name := range []string{"la_circse", "ug_udt"} {
		all = append(all, language{name, read("ud/" + name + "-train.conllu"), read("ud/" + name + "-dev.conllu")})
	}
	return all
}

// BenchmarkLanguages reports the mean errors (100 less F1) in words and sentences from raw text
// whose language is not told, with no model and with one of 100 sentences. With -v it lists each language.
func BenchmarkLanguages(b *testing.B) {
	for name, languages := range map[string]func(*testing.B) []language{"built-in": multi, "others": others} {
		b.Run(name, func(b *testing.B) {
			var t tally
			for _, l := range languages(b) {
				t.score(l)
			}
			t.report(b)
		})
	}
	// What is built in is learned again, without each sixth of the languages in turn.
	b.Run("left-out", func(b *testing.B) {
		const folds = 6
		var t tally
		all := multi(b)
		for fold := range folds {
			treebanks := map[string][]*conllu.Sentence{}
			for i, l := range all {
				if i%folds != fold {
					treebanks[l.code] = l.gold
				}
			}
			segment.UseBuiltIn(b, must(segment.Build(treebanks)))
			for i := fold; i < len(all); i += folds {
				t.score(all[i])
			}
		}
		t.report(b)
	})
}

// A tally sums errors by the name of the measure.
type tally struct {
	errors    map[string]float64
	languages float64
}

func (t *tally) score(l language) {
	if t.languages++; t.errors == nil {
		t.errors = map[string]float64{}
	}
	line := fmt.Sprintf("%-10s", l.code)
	for i, m := range []*parser.Model{nil, new(parser.Model).WithTokeniser(l.gold[:100])} {
		gold := []string{"none", "100"}[i]
		words, sentences := scoreCuts(l.scored, m, rawText(l.scored, false))
		_, spaced := scoreCuts(l.scored, m, rawText(l.scored, true))
		t.errors[gold+"/words"] += 100 - words
		t.errors[gold+"/sentences"] += 100 - sentences
		t.errors[gold+"/sentences-run-on"] += 100 - spaced
		line += fmt.Sprintf("  %s: %5.1f %5.1f %5.1f", gold, words, sentences, spaced)
	}
	if testing.Verbose() {
		fmt.Println(line)
	}
}

func (t *tally) report(b *testing.B) {
	for name, sum := range t.errors {
		b.ReportMetric(sum/t.languages, name)
	}
}

// rawText returns the text of gold, in its paragraphs and with the spaces that it records
// between sentences; or, to run on, with one space after every sentence and no paragraphs.
func rawText(gold []*conllu.Sentence, runOn bool) string {
	var text strings.Builder
	for _, s := range gold {
		if !runOn && slices.ContainsFunc(s.Comments, func(c string) bool { return strings.HasPrefix(c, "# new") }) {
			text.WriteString("\n\n")
		}
		text.WriteString(s.Text())
		if runOn || s.Words[len(s.Words)-1].SpaceAfter() {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// scoreCuts returns the F1 of words and of sentences. What the scorer cannot align counts as wrong.
func scoreCuts(gold []*conllu.Sentence, m *parser.Model, text string) (words, sentences float64) {
	var system []*conllu.Sentence
	for s, err := range parser.ReadText(strings.NewReader(text), "", parser.TextOptions{Model: m}) {
		system = append(system, must(s, err))
	}
	e, all := agreement.Evaluate(gold, system, agreement.Options{}), 0
	for _, s := range slices.Concat(gold, system) {
		all += len(s.Words)
	}
	return 200 * float64(e.Segments.Correct) / float64(all), 200 * float64(e.Sentences.Correct) / float64(len(gold)+len(system))
}
