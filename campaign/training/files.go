package training

import (
	"fmt"
	"iter"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/internal/files"
	"rehang/parser"
)

// ReadFile reads a CoNLL file or folder whose sentences the parser can take.
func ReadFile(path string) (sentences []*conllu.Sentence, err error) {
	paths, err := files.Expand([]string{path}, files.CoNLLU)
	if err != nil {
		return nil, err
	}
	for s, err := range Parsable(paths, files.Sentences) {
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, s)
	}
	return sentences, nil
}

// Parsable yields the sentences that read finds in each file, up to an error or
// one that is too long for the parser.
func Parsable(paths []string, read func(path string) iter.Seq2[*conllu.Sentence, error]) iter.Seq2[*conllu.Sentence, error] {
	return func(yield func(*conllu.Sentence, error) bool) {
		for _, path := range paths {
			for s, err := range read(path) {
				if err == nil {
					if err = parser.CheckLength(s); err != nil {
						err = fmt.Errorf("%s:%d: %w", files.Name(path), s.Line, err)
					}
				}
				if !yield(s, err) || err != nil {
					return
				}
			}
		}
	}
}

// TextSentences yields the sentences of a plain text file.
func TextSentences(path string, opts parser.TextOptions) iter.Seq2[*conllu.Sentence, error] {
	return func(yield func(*conllu.Sentence, error) bool) {
		f, err := files.Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer f.Close() //nolint:errcheck // it was only read
		parser.ReadText(f, files.Name(path), opts)(yield)
	}
}

// RulesOf returns the rules that a model keeps on files.
func RulesOf(model *parser.Model) parser.Rules {
	if sc := scheme.Fitting(model.Labels(), model.Tags()); sc != nil {
		return sc
	}
	return nil
}
