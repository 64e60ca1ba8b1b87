package parser_test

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
)

// The comments at which raw text gets a blank line.
const paragraphs, documents, nowhere = "# new", "# newdoc", "\n"

// rawText returns the text of gold, with a blank line at the given comments.
func rawText(gold []*conllu.Sentence, breaks string) string {
	var text strings.Builder
	for _, s := range gold {
		if slices.ContainsFunc(s.Comments, func(c string) bool { return strings.HasPrefix(c, breaks) }) {
			text.WriteString("\n\n")
		}
		text.WriteString(s.Text())
		if s.Words[len(s.Words)-1].SpaceAfter() {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// A language has sentences to learn a tokeniser from, and others to score it on.
type language struct {
	code, group  string
	gold, scored []*conllu.Sentence
}

// languages returns those of multi that the built-in tokeniser has seen, to be
// scored on the last quarter, which it has not; those that were kept from it; and others.
func languages(tb testing.TB) (all []language) {
	const gold = 100
	for _, path := range must(filepath.Glob(testenv.Shared(tb, "data/multi") + "/*.conllu.gz")) {
		code, _, _ := strings.Cut(filepath.Base(path), "_")
		s := must(files.ReadSentences(path))
		if slices.Contains([]string{"da", "ga", "ky", "lt", "ro", "sd"}, code) {
			all = append(all, language{code, "unseen", s[:gold], s[gold:]})
		} else {
			all = append(all, language{code, "seen", s[:gold], s[len(s)*3/4:]})
		}
	}
	for _, name := range []string{"new/cy_ccg", "new/hy_armtdp", "new/sme_giella"} {
		all = append(all, language{name[4:strings.Index(name, "_")], "other", shared(tb, name+"-pool")[:gold], shared(tb, name+"-check")})
	}
	for _, name := range []string{"ud/la_circse", "ud/ug_udt"} {
		all = append(all, language{name[3:5], "other", shared(tb, name+"-train")[:gold], shared(tb, name+"-dev")})
	}
	return all
}

// BenchmarkLanguages reports the mean errors (100 less F1) in words and sentences from
// raw text, with no model and with one of 100 sentences. With -v it lists each language.
func BenchmarkLanguages(b *testing.B) {
	all := languages(b)
	for _, layout := range [][2]string{{"paragraphs", paragraphs}, {"unbroken", nowhere}} {
		for _, gold := range []string{"none", "100"} {
			b.Run(layout[0]+"/"+gold, func(b *testing.B) {
				for b.Loop() {
					reportErrors(b, all, layout[1], gold != "none")
				}
			})
		}
	}
}

func reportErrors(b *testing.B, all []language, breaks string, learn bool) {
	type sums struct{ languages, words, sentences float64 }
	groups := map[string]sums{}
	for _, l := range all {
		var opts parser.TextOptions
		if learn {
			opts.Model = parser.Tokeniser(l.gold)
		}
		words, sentences := scoreCuts(l.scored, must(readText(rawText(l.scored, breaks), opts)))
		if testing.Verbose() {
			fmt.Printf("%-6s %-3s words %5.1f sentences %5.1f\n", l.group, l.code, words, sentences)
		}
		for _, name := range []string{l.group, "multi"} {
			if g := groups[name]; name != "multi" || l.group != "other" {
				groups[name] = sums{g.languages + 1, g.words + 100 - words, g.sentences + 100 - sentences}
			}
		}
	}
	for name, g := range groups {
		b.ReportMetric(g.words/g.languages, name+"-words")
		b.ReportMetric(g.sentences/g.languages, name+"-sentences")
	}
}

// scoreCuts returns the F1 of words and of sentences. What the scorer cannot align counts as wrong.
func scoreCuts(gold, system []*conllu.Sentence) (words, sentences float64) {
	e := agreement.Evaluate(gold, system, agreement.Options{})
	count := func(all []*conllu.Sentence) (n int) {
		for _, s := range all {
			n += len(s.Words)
		}
		return n
	}
	return 200 * float64(e.Segments.Correct) / float64(count(gold)+count(system)), 200 * float64(e.Sentences.Correct) / float64(len(gold)+len(system))
}

// BenchmarkReadText times the cutting of text alone.
func BenchmarkReadText(b *testing.B) {
	run := func(name string, m *parser.Model, texts ...string) {
		b.Run(name, func(b *testing.B) {
			testenv.InG(b, func() {
				for _, text := range texts {
					for _, err := range parser.ReadText(strings.NewReader(text), "", parser.TextOptions{Model: m}) {
						must(0, err)
					}
				}
			})
		})
	}
	run("english", must(parser.English()), rawText(shared(b, "ewt/train"), paragraphs))
	var texts []string
	for _, l := range languages(b) {
		texts = append(texts, rawText(l.scored, paragraphs))
	}
	run("none", nil, texts...)
	latin := shared(b, "ud/la_circse-train")
	run("latin100", parser.Tokeniser(latin[:100]), strings.Repeat(rawText(latin, paragraphs), 8))
}
