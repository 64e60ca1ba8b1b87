// Package gum reads the pairs of Penn trees and dependencies from the GUM corpus
// that built-in data and models are learned from.
package gum

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rehang/conllu"
	"rehang/converter"
	"rehang/converter/penn"
	"rehang/internal/files"
)

var freeLicences = map[string]bool{"CC-BY-2.5": true, "CC-BY-4.0": true, "CC-BY-SA-3.0": true}

// Free returns the training sentences in a scheme whose licence allows any use. The
// folder holds gum-documents.tsv, and train.ptb and train.conllu in gum-sd or gum-ud.
func Free(folder string, scheme converter.Scheme) ([]converter.Example, error) {
	set := "gum-" + string(scheme)
	free, err := freeDocuments(filepath.Join(folder, "gum-documents.tsv"), set)
	if err != nil {
		return nil, err
	}
	return readExamples(filepath.Join(folder, set, "train"), free)
}

// Document returns the name of the document that a sentence is from.
func Document(s *conllu.Sentence) string {
	document, _, _ := strings.Cut(s.ID(), "-")
	return document
}

// freeDocuments returns the training documents of a set that may be put to any use.
func freeDocuments(path, set string) (map[string]bool, error) {
	table, err := os.ReadFile(path)
	free := map[string]bool{}
	for line := range strings.Lines(string(table)) {
		// set, document, genre, split, tokens, licence
		if f := strings.Fields(line); len(f) == 6 && f[0] == set && f[3] == "train" && freeLicences[f[5]] {
			free[f[1]] = true
		}
	}
	return free, err
}

func readExamples(stem string, documents map[string]bool) ([]converter.Example, error) {
	text, err := os.ReadFile(stem + ".ptb")
	if err != nil {
		return nil, err
	}
	trees, err := penn.ReadAll(bytes.NewReader(text), stem+".ptb")
	if err != nil {
		return nil, err
	}
	gold, err := files.ReadSentences(stem + ".conllu")
	if err != nil {
		return nil, err
	}
	if len(trees) != len(gold) {
		return nil, fmt.Errorf("%s: %d Penn trees but %d sentences", stem, len(trees), len(gold))
	}
	var examples []converter.Example
	for i, s := range gold {
		if documents[Document(s)] {
			examples = append(examples, converter.Example{Tree: trees[i], Gold: s})
		}
	}
	return examples, nil
}
