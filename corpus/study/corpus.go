package study

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"sync"

	"rehang/conllu"
	"rehang/converter"
	"rehang/converter/penn"
	"rehang/internal/files"
	"rehang/treebank"
)

// ReadCorpus reads files and folders of CoNLL-U and of Penn trees, which it converts to
// UD, a document to a file. Unless from is set, a file's name tells which it is.
// warn is told what the converter has to say.
func ReadCorpus(ctx context.Context, paths []string, from files.Format, warn func(string)) (corpus []*conllu.Sentence, err error) {
	empty := fmt.Errorf("%s: there are no sentences in it", files.Name(paths[0]))
	if paths, err = files.Expand(paths, files.CoNLLU, files.Penn); err != nil {
		return nil, err
	}
	newConverter := sync.OnceValues(func() (*converter.Converter, error) { return converter.New(converter.Options{Scheme: converter.UD}) })
	var prefixes converter.Prefixes
	read := func(path string) ([]*conllu.Sentence, error) {
		if cmp.Or(from, files.FormatOf(path)) != files.Penn {
			return treebank.Collect(ctx, treebank.Stream(files.Sentences(path)))
		}
		c, err := newConverter()
		if err != nil {
			return nil, err
		}
		return convert(ctx, c, path, prefixes.For(path), warn)
	}
	excerpt := treebank.Reopen(func(s *conllu.Sentence) error { corpus = append(corpus, s); return nil })
	for _, path := range paths {
		sentences, err := read(path)
		for i := 0; i < len(sentences) && err == nil; i++ {
			err = excerpt.Keep(path, sentences[i], sentences[i])
		}
		if err != nil {
			return nil, err
		}
	}
	if len(corpus) == 0 {
		return nil, empty
	}
	return corpus, nil
}

func convert(ctx context.Context, c *converter.Converter, path, prefix string, warn func(string)) ([]*conllu.Sentence, error) {
	in, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	var text bytes.Buffer
	counts, err := c.Stream(ctx, penn.NewReader(in, files.Name(path)), &text, prefix)
	if err != nil {
		return nil, err
	}
	if warning := counts.Warning(); warning != "" {
		warn(files.Name(path) + ": " + warning)
	}
	return conllu.ReadAll(&text, files.Name(path))
}
