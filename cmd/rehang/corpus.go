package main

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/report"
)

type sentenceSeq = iter.Seq2[*conllu.Sentence, error]

// streamCorpus yields the sentences of a file or folder. An empty one is an error.
func streamCorpus(path string) sentenceSeq {
	return func(yield func(*conllu.Sentence, error) bool) {
		paths, err := files.Expand([]string{path}, files.CoNLLU)
		if err == nil {
			err = fmt.Errorf("%s: there are no sentences in it", files.Name(path))
		}
		for _, p := range paths {
			for s, readErr := range files.Sentences(p) {
				if err = nil; !yield(s, readErr) || readErr != nil {
					return
				}
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// readCorpora reads each file or folder as a corpus of its own, all at once.
func readCorpora(paths ...string) ([][]*conllu.Sentence, error) {
	if err := checkStdin(paths); err != nil {
		return nil, err
	}
	// All that is read stays in use, so collecting meanwhile would free nothing.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	corpora, errs := make([][]*conllu.Sentence, len(paths)), make([]error, len(paths))
	var wg sync.WaitGroup
	for i, path := range paths {
		wg.Go(func() { corpora[i], errs[i] = collect(streamCorpus(path)) })
	}
	wg.Wait()
	return corpora, cmp.Or(errs...)
}

func collect(input sentenceSeq) (corpus []*conllu.Sentence, _ error) {
	for s, err := range input {
		if err != nil {
			return nil, err
		}
		corpus = append(corpus, s)
	}
	return corpus, nil
}

// projectFlags say what a command reads of the project when it is given no file.
type projectFlags struct {
	campaign.Selection
	layer string
}

func (f *projectFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.layer, "layer", "gold", "in a project, the `LAYER` to read: gold, auto, latest or an annotator's name")
	selectionFlags(cmd, &f.Selection)
}

// read returns the corpus at the only path or, with none, the project's.
func (f *projectFlags) read(cmd *cobra.Command, paths []string) ([]*conllu.Sentence, error) {
	return collect(f.stream(cmd, paths))
}

// stream is read, one sentence at a time.
func (f *projectFlags) stream(cmd *cobra.Command, paths []string) sentenceSeq {
	sentences, err := f.open(cmd, paths)
	if err != nil {
		return func(yield func(*conllu.Sentence, error) bool) { yield(nil, err) }
	}
	return sentences
}

func (f *projectFlags) open(cmd *cobra.Command, paths []string) (sentenceSeq, error) {
	if len(paths) > 0 {
		return streamCorpus(paths[0]), onlyInProject(cmd, "layer", "batch", "where")
	}
	p, err := campaign.Open(".")
	if err != nil {
		return nil, err
	}
	export, err := p.Export(cmd.Context(), f.layer, f.Selection)
	if err != nil {
		return nil, err
	}
	if export.Sentences == 0 {
		return nil, fmt.Errorf("the layer %s has no sentences; choose another with --layer", f.layer)
	}
	return export.All(cmd.Context()), nil
}

// onlyInProject refuses flags that mean nothing for files.
func onlyInProject(cmd *cobra.Command, flags ...string) error {
	if i := slices.IndexFunc(flags, cmd.Flags().Changed); i >= 0 {
		return usagef("--%s is for a project, not for files", flags[i])
	}
	return nil
}

func checkStdin(paths []string) error {
	if i := slices.Index(paths, files.Stdin); i >= 0 && slices.Contains(paths[i+1:], files.Stdin) {
		return usagef("standard input can be only one of the files")
	}
	return nil
}

// shortNames returns a distinct name for each path, as short as can be.
func shortNames(paths []string) []string {
	bare := func(path string) string {
		name := strings.TrimSuffix(filepath.Base(files.Name(path)), ".gz")
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	inFolder := func(path string) string { return filepath.Join(filepath.Base(filepath.Dir(path)), bare(path)) }
	names := make([]string, len(paths))
	for _, name := range []func(string) string{bare, inFolder, files.Name} {
		for i, path := range paths {
			names[i] = name(path)
		}
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) && !slices.Contains(names, "") {
			return names
		}
	}
	for i := range names {
		names[i] += fmt.Sprintf(" (%d)", i+1)
	}
	return names
}

// some lists the first few of ids, for a message.
func some(ids []string) string {
	const few = 3
	if len(ids) <= few {
		return strings.Join(ids, ", ")
	}
	return strings.Join(ids[:few], ", ") + " and " + report.Int(len(ids)-few) + " more"
}
