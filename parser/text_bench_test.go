package parser_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/testenv"
	"rehang/parser"
)

// The comments at which raw text gets a blank line.
const paragraphs, documents = "# new", "# newdoc"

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
	var spaced, dense []string // the second have words that no space or mark parts
	for _, path := range must(filepath.Glob(testenv.Shared(b, "data/multi") + "/*.conllu.gz")) {
		text := rawText(must(files.ReadSentences(path)), paragraphs)
		if code, _, _ := strings.Cut(filepath.Base(path), "_"); slices.Contains([]string{"ar", "cop", "he", "ja", "th", "zh"}, code) {
			dense = append(dense, text)
		} else {
			spaced = append(spaced, text)
		}
	}
	run("none-spaced", nil, spaced...)
	run("none-dense", nil, dense...)
	latin := shared(b, "ud/la_circse-train")
	run("latin100", new(parser.Model).WithTokeniser(latin[:100]), strings.Repeat(rawText(latin, paragraphs), 8))
}
