// Tokenisers learns the built-in tokenisers, which cut text where there is no model. With
// -english it instead gives the built-in English models new tokenisers, and leaves the rest of them.
//
//	go run ./parser/internal/tokenisers DATA-FOLDER
//	go run ./parser/internal/tokenisers -english DATA-FOLDER
package main

import (
	"flag"
	"io"
	"log"
	"path/filepath"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/parser"
	"rehang/parser/internal/segment"
)

func main() {
	log.SetFlags(0)
	english := flag.Bool("english", false, "renew the English models' tokenisers")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: tokenisers [-english] DATA-FOLDER")
	}
	ewt, err := files.ReadSentences(filepath.Join(flag.Arg(0), "ewt", "train.conllu"))
	if err == nil && *english {
		err = renewEnglish(ewt)
	} else if err == nil {
		err = build(flag.Arg(0), ewt)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// build learns from the first three quarters of each treebank, and leaves the last to be scored on.
func build(data string, ewt []*conllu.Sentence) error {
	paths, err := filepath.Glob(filepath.Join(data, "multi", "*.conllu*"))
	if err != nil {
		return err
	}
	treebanks := map[string][]*conllu.Sentence{}
	for run := range slices.Chunk(ewt, 200) { // about as much as another language has, from every genre
		treebanks["en"] = append(treebanks["en"], run[:len(run)/8]...)
	}
	for _, path := range paths {
		code, _, _ := strings.Cut(filepath.Base(path), "_")
		sentences, err := files.ReadSentences(path)
		if err != nil {
			return err
		}
		treebanks[code] = sentences[:len(sentences)*3/4]
	}
	built, err := segment.Build(treebanks)
	if err != nil {
		return err
	}
	return files.Write("parser/internal/segment/builtin/segmenters", func(w io.Writer) error {
		_, err := w.Write(built)
		return err
	})
}

func renewEnglish(ewt []*conllu.Sentence) error {
	for _, path := range []string{"parser/english/ewt.model", "parser/english/large.model"} {
		m, err := parser.Load(path)
		if err != nil {
			return err
		}
		if err := m.WithTokeniser(ewt).Save(path); err != nil {
			return err
		}
	}
	return nil
}
