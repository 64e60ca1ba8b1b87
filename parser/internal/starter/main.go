// Starter trains the built-in multilingual model, on the treebanks in the data's
// multi folder and a part of the English Web Treebank.
//
//	go run ./parser/internal/starter -o parser/multilingual/starter.model DATA-FOLDER
package main

import (
	"context"
	"flag"
	"log"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/parser"
)

const (
	// englishShare of EWT's sentences are about as many as another language has.
	englishShare = 8
	// leastTreebanks must use a feature's value for it to be learned.
	leastTreebanks = 4
)

// calibrating are the languages that stand in for unseen ones. They have no close
// relative among the rest, and the encoder does not know Maltese.
var calibrating = []string{"el_", "id_", "ka_", "mt_"}

func main() {
	log.SetFlags(0)
	output := flag.String("o", "starter.model", "write the model to `file`")
	vectors := flag.String("vectors", "", "keep the encoder's vectors in `file`, for another run")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: starter [-o FILE] [-vectors FILE] DATA-FOLDER")
	}
	if err := train(context.Background(), flag.Arg(0), *output, *vectors); err != nil {
		log.Fatal(err)
	}
}

func train(ctx context.Context, data, output, vectors string) error {
	corpora, err := read(data)
	if err != nil {
		return err
	}
	keepUniversal(corpora)
	var all []*conllu.Sentence
	for _, corpus := range corpora {
		all = append(all, corpus.Sentences...)
	}
	encoder, err := parser.OpenEncoder(parser.MultilingualEncoder)
	if err != nil {
		return err
	}
	log.Printf("encoding %d sentences of %d treebanks", len(all), len(corpora))
	if encoder, err = encoder.Remember(ctx, all, parser.MemoryOptions{File: vectors}); err != nil {
		return err
	}
	said := -1
	model, err := parser.Train(ctx, corpora, parser.Options{Encoder: encoder, Starter: true, Progress: func(done, total int) {
		if tenths := 10 * done / total; tenths > said {
			log.Printf("training: %d%%", 10*tenths)
			said = tenths
		}
	}})
	if err != nil {
		return err
	}
	return model.Save(output)
}

func read(data string) (corpora []parser.Corpus, _ error) {
	english, err := files.ReadSentences(filepath.Join(data, "ewt", "train.conllu"))
	if err != nil {
		return nil, err
	}
	var part parser.Corpus
	for run := range slices.Chunk(english, englishShare) {
		part.Sentences = append(part.Sentences, run[0])
	}
	corpora = append(corpora, part)
	paths, err := filepath.Glob(filepath.Join(data, "multi", "*.conllu*"))
	last := func(path string) int { return slices.Index(calibrating, filepath.Base(path)[:3]) }
	slices.SortStableFunc(paths, func(a, b string) int { return last(a) - last(b) })
	for _, path := range paths {
		if strings.HasPrefix(filepath.Base(path), "cop_") {
			continue // the encoder has no pieces for Coptic's letters
		}
		sentences, err := files.ReadSentences(path)
		if err != nil {
			return nil, err
		}
		corpora = append(corpora, parser.Corpus{Sentences: sentences})
	}
	return corpora, err
}

// keepUniversal drops what is one language's own: XPOS, the subtypes of labels,
// and rare features.
func keepUniversal(corpora []parser.Corpus) {
	users := map[string]int{}
	for _, corpus := range corpora {
		used := map[string]bool{}
		eachWord(corpus, func(w *conllu.Word) {
			for value := range strings.SplitSeq(w.Feats, "|") {
				used[value] = true
			}
		})
		for value := range maps.Keys(used) {
			users[value]++
		}
	}
	for _, corpus := range corpora {
		eachWord(corpus, func(w *conllu.Word) {
			values := slices.DeleteFunc(strings.Split(w.Feats, "|"), func(value string) bool { return users[value] < leastTreebanks })
			w.XPOS, w.Deprel, w.Feats = "", conllu.Universal(w.Deprel), strings.Join(values, "|")
		})
	}
}

func eachWord(corpus parser.Corpus, visit func(*conllu.Word)) {
	for _, s := range corpus.Sentences {
		for i := range s.Words {
			visit(&s.Words[i])
		}
	}
}
