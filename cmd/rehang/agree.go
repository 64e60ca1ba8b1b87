package main

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"rehang/agreement"
	"rehang/campaign"
	"rehang/conllu"
	"rehang/corpus/metadata"
	"rehang/internal/files"
)

type itemSeq = iter.Seq2[agreement.Item, error]

type agreeFlags struct {
	project     campaign.AgreeOptions
	gold, start string
	by          []string
	confusion   []string
	seed        uint64
	meta        metadataFlags
	report      reportFlags
}

func newAgree() *cobra.Command {
	var f agreeFlags
	cmd := &cobra.Command{
		Use:     "agree [FILE FILE...]",
		GroupID: groupFiles,
		Short:   "Measure agreement between annotators",
		Long: `Measure agreement between annotators: attachment scores, kappa and tree alpha,
with intervals, and the labels that they confuse most.

Each file or folder is one annotator's work. Sentences are paired by sent_id, or
by their words and order.

With no file, it compares the project's annotators, also by batch, genre and week.
It takes each person's last revision finished while blind, so that fixes made
after seeing another's tree do not raise the figures.`,
		Example: `  rehang agree
  rehang agree ann.conllu bob.conllu
  rehang agree --by genre --gold gold.conllu -o agreement.html ann.conllu bob.conllu
  rehang agree --confusion conj/parataxis ann.conllu bob.conllu`,
		RunE: f.run,
	}
	cmd.Flags().StringSliceVar(&f.by, "by", nil, "break down by `KEY`: label, pair, or any metadata such as genre")
	cmd.Flags().StringArrayVar(&f.confusion, "confusion", nil, "list the sentences in which two labels were confused: `A/B`, or A for all of its confusions")
	cmd.Flags().StringVar(&f.gold, "gold", "", "also score each annotator against `FILE`")
	cmd.Flags().StringVar(&f.start, "start", "", "measure anchoring to the trees in `FILE`, which all annotators began from")
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "seed `N` for the bootstrap")
	cmd.Flags().BoolVar(&f.project.Current, "current", false, "in a project, take each person's latest finished revision")
	asFlag(cmd, &f.project.Viewer, viewerUsage)
	selectionFlags(cmd, &f.project.Selection)
	f.meta.add(cmd)
	f.report.add(cmd)
	return cmd
}

func (f *agreeFlags) run(cmd *cobra.Command, paths []string) error {
	items, err := abandonable(cmd, func() (itemSeq, error) { return f.read(cmd, paths) })
	if err != nil {
		return err
	}
	r, err := agreement.Measure(cmd.Context(), items, agreement.MeasureOptions{Seed: f.seed})
	switch {
	case err != nil:
		return err
	case r.Sentences > 0 || len(r.Gold) > 0:
		return f.report.print(cmd, f.tables(r), r)
	case len(paths) > 0:
		return errors.New("no sentence has a tree in two of the files; check that they are annotations of the same text")
	}
	return errors.New("no sentence that you may see has been finished by two people yet; " +
		"'rehang status' shows what is left, and 'rehang assign --double' gives sentences to two")
}

func (f *agreeFlags) read(cmd *cobra.Command, paths []string) (items itemSeq, err error) {
	if len(paths) == 0 {
		items, err = f.readProject(cmd)
	} else {
		items, err = f.readFiles(cmd, paths)
	}
	if err == nil {
		items, err = withFile(items, f.gold, agreement.WithGold)
	}
	if err != nil {
		return nil, err
	}
	return withFile(items, f.start, agreement.WithStart)
}

// keys returns the breakdowns that are metadata.
func (f *agreeFlags) keys() []string {
	return slices.DeleteFunc(slices.Clone(f.by), func(key string) bool {
		return key == byLabel || key == byPair || key == agreement.StartKey
	})
}

func (f *agreeFlags) readProject(cmd *cobra.Command) (itemSeq, error) {
	if len(f.meta.sheets)+len(f.meta.patterns) > 0 {
		return nil, usagef("--meta and --pattern are for files; a project is broken down by its comments")
	}
	p, err := campaign.Open(".")
	if err != nil {
		return nil, err
	}
	f.project.By = f.keys()
	return p.Items(cmd.Context(), f.project)
}

func (f *agreeFlags) readFiles(cmd *cobra.Command, paths []string) (itemSeq, error) {
	if len(paths) == 1 {
		return nil, usagef("it takes two or more files, one for each annotator, or none in a project")
	}
	src, err := f.meta.source()
	if err = cmp.Or(err, onlyInProject(cmd, "current", "as", "batch", "where"), checkStdin(append([]string{f.gold, f.start}, paths...))); err != nil {
		return nil, err
	}
	keys := f.keys()
	corpora, comments, errs := make([]*agreement.Corpus, len(paths)), make([][]*conllu.Sentence, len(paths)), make([]error, len(paths))
	var wg sync.WaitGroup
	for i, name := range shortNames(paths) {
		wg.Go(func() { corpora[i], comments[i], errs[i] = readVersion(name, paths[i], len(keys) > 0) })
	}
	wg.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	for _, key := range keys {
		for i, c := range corpora {
			var values []string
			if values, errs[i] = src.Values(comments[i], key); errs[i] == nil {
				c.Groups[key] = values
			}
		}
		if !slices.Contains(errs, nil) { // one file that has the key is enough
			return nil, errs[0]
		}
	}
	return agreement.Items(corpora...), nil
}

// readVersion reads a file or folder and, if asked, its sentences' comments.
func readVersion(name, path string, withComments bool) (c *agreement.Corpus, comments []*conllu.Sentence, _ error) {
	c = agreement.NewCorpus(name)
	for s, err := range streamCorpus(path) {
		if err != nil {
			return nil, nil, err
		}
		if c.Add(s); withComments {
			comments = append(comments, metadata.CommentsOf(s))
		}
	}
	return c, comments, nil
}

// withFile joins the sentences of an optional file to the items.
func withFile(items itemSeq, path string, join func(itemSeq, *agreement.Corpus) (itemSeq, error)) (itemSeq, error) {
	if path == "" {
		return items, nil
	}
	c, _, err := readVersion(files.Name(path), path, false)
	if err != nil {
		return nil, err
	}
	return join(items, c)
}
