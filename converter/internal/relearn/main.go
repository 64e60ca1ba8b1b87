// Relearn rebuilds the converter's built-in learned data. Run it from
// the root of the repository after changing the rules or the features:
//
//	go run ./converter/internal/relearn ../shared/data
//
// The folder holds gum-documents.tsv, and train.ptb and train.conllu in each of
// gum-sd and gum-ud; only documents whose licence allows any use are learned
// from. The word lists also draw on ewt/train.conllu.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"rehang/converter"
	"rehang/converter/gum"
	"rehang/internal/files"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./converter/internal/relearn DATA-FOLDER")
	}
	var g errgroup.Group
	for _, scheme := range []converter.Scheme{converter.SD, converter.UD} {
		g.Go(func() error { return relearn(os.Args[1], scheme) })
	}
	if err := g.Wait(); err != nil {
		log.Fatal(err)
	}
}

func relearn(data string, scheme converter.Scheme) error {
	examples, err := gum.Free(data, scheme)
	if err != nil {
		return err
	}
	web, err := files.ReadSentences(filepath.Join(data, "ewt", "train.conllu"))
	if err != nil {
		return err
	}
	for _, s := range web {
		examples = append(examples, converter.Example{Gold: s})
	}
	learned, err := converter.Learn(context.Background(), converter.Options{Scheme: scheme, RulesOnly: true}, examples)
	if err != nil {
		return err
	}
	log.Printf("%s: learned from %d sentences", scheme, learned.Sentences())
	return learned.Save(filepath.Join("converter", "learned", string(scheme)+".learned"))
}
