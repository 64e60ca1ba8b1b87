// Stanford trains the variant for Stanford Dependencies of a built-in English model.
//
//	go run ./parser/internal/stanford -o parser/english/ewt-sd.variant DATA-FOLDER
//	go run ./parser/internal/stanford -large -o parser/english/large-sd.variant DATA-FOLDER
//
// The folder is as converter/internal/relearn wants it, and only documents of GUM
// whose licence allows any use are learned from.
package main

import (
	"context"
	"flag"
	"log"
	"path/filepath"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/converter"
	"rehang/converter/gum"
	"rehang/internal/files"
	"rehang/parser"
)

func main() {
	log.SetFlags(0)
	output := flag.String("o", "sd.variant", "write the variant to `file`")
	large := flag.Bool("large", false, "go on from english-large")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: stanford [-large] [-o FILE] DATA-FOLDER")
	}
	load := parser.English
	if *large {
		load = parser.EnglishLarge
	}
	if err := train(context.Background(), load, flag.Arg(0), *output); err != nil {
		log.Fatal(err)
	}
}

func train(ctx context.Context, load func() (*parser.Model, error), data, output string) error {
	base, err := load()
	if err != nil {
		return err
	}
	c, err := converter.New(converter.Options{Scheme: converter.SD})
	if err != nil {
		return err
	}
	gold, err := goldTrees(c, data)
	if err != nil {
		return err
	}
	converted, err := convertedTrees(c, data, gold)
	if err != nil {
		return err
	}
	tagged, err := webTags(data)
	if err != nil {
		return err
	}
	log.Printf("%d gold trees, %d converted ones and %d tagged sentences", len(gold), len(converted), len(tagged))
	corpora := []parser.Corpus{{Sentences: gold}, {Sentences: converted, Weight: 0.5}, {Sentences: tagged, Weight: 0.5}}
	model, err := parser.Train(ctx, corpora, parser.Options{Start: base, KeepWords: true, Preset: parser.Standard})
	if err != nil {
		return err
	}
	return model.Without(base).Save(output)
}

// goldTrees returns GUM's trees in SD. They have no UPOS or features, and hang all
// punctuation on the root, so those come from the converter.
func goldTrees(c *converter.Converter, data string) (trees []*conllu.Sentence, _ error) {
	examples, err := gum.Free(data, converter.SD)
	if err != nil {
		return nil, err
	}
	for _, e := range examples {
		result, err := c.Convert(e.Tree)
		if err != nil {
			return nil, err
		}
		s := result.Sentence
		if len(s.Words) != len(e.Gold.Words) {
			continue
		}
		for i, gold := range e.Gold.Words {
			if w := &s.Words[i]; gold.Deprel != "punct" || w.Deprel != "punct" {
				w.Head, w.Deprel = gold.Head, gold.Deprel
			}
		}
		if s.CheckTree() == nil {
			s.Comments, trees = e.Gold.Comments, append(trees, s)
		}
	}
	return trees, nil
}

// convertedTrees returns conversions of what a later GUM has and the gold lacks: new genres, and
// words that are cut at their hyphens, as the tokeniser cuts them. Of the old genres it takes
// only documents that the gold has, since any other may be in the old release's test set.
func convertedTrees(c *converter.Converter, data string, gold []*conllu.Sentence) (trees []*conllu.Sentence, _ error) {
	documents, genres := map[string]bool{}, map[string]bool{}
	for _, s := range gold {
		documents[gum.Document(s)], genres[genre(s)] = true, true
	}
	genres["fiction"], genres["whow"] = true, true // the gold has them too, but not for any use
	examples, err := gum.Free(data, converter.UD)
	if err != nil {
		return nil, err
	}
	for _, e := range examples {
		hyphenated := slices.ContainsFunc(e.Gold.Words, func(w conllu.Word) bool { return w.XPOS == "HYPH" })
		if genres[genre(e.Gold)] && (!hyphenated || !documents[gum.Document(e.Gold)]) {
			continue
		}
		result, err := c.Convert(e.Tree)
		if err != nil {
			return nil, err
		}
		trees = append(trees, result.Sentence)
	}
	return trees, nil
}

func genre(s *conllu.Sentence) string {
	genre, _, _ := strings.Cut(strings.TrimPrefix(s.ID(), "GUM_"), "_")
	return genre
}

// webTags returns a part of EWT with only its UPOS and XPOS, so that the tagger does not forget the web's text.
func webTags(data string) (tagged []*conllu.Sentence, _ error) {
	const share = 10
	web, err := files.ReadSentences(filepath.Join(data, "ewt", "train.conllu"))
	for run := range slices.Chunk(web, share) {
		s := new(conllu.Sentence)
		for _, w := range run[0].Words {
			s.Words = append(s.Words, conllu.Word{Form: w.Form, UPOS: w.UPOS, XPOS: w.XPOS, Head: conllu.NoHead})
		}
		tagged = append(tagged, s)
	}
	return tagged, err
}
