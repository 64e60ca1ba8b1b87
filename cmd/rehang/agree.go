package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"rehang/agreement"
	"rehang/campaign"
	"rehang/campaign/reports"
	"rehang/cmd/rehang/internal/console"
	"rehang/corpus/scores"
)

type agreeFlags struct {
	scores.Agree
	project reports.AgreeOptions
	meta    metadataFlags
	report  reportFlags
}

func newAgree() *cobra.Command {
	var f agreeFlags
	cmd := &cobra.Command{
		Use:     "agree [FILE FILE...]",
		GroupID: groupFiles,
		Short:   "Measure agreement between annotators",
		Long: `Measure agreement between annotators: attachment scores, tags, lemmas, features,
kappa and tree alpha, with intervals, and what they confuse most.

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
	cmd.Flags().StringSliceVar(&f.By, "by", nil, "break down by `KEY`: label, pair, or any metadata such as genre")
	cmd.Flags().StringArrayVar(&f.Confusions, "confusion", nil, "list the sentences in which two labels, tags, features or lemmas were confused: `A/B`, or A for all of its confusions")
	cmd.Flags().StringVar(&f.Gold, "gold", "", "also score each annotator against `FILE`")
	cmd.Flags().StringVar(&f.Start, "start", "", "measure anchoring to the trees in `FILE`, which all annotators began from")
	cmd.Flags().Uint64Var(&f.Seed, "seed", 1, "seed `N` for the bootstrap")
	cmd.Flags().BoolVar(&f.project.Current, "current", false, "in a project, take each person's latest finished revision")
	asFlag(cmd, &f.project.Viewer, viewerUsage)
	selectionFlags(cmd, &f.project.Selection)
	f.meta.add(cmd)
	f.report.add(cmd)
	return cmd
}

func (f *agreeFlags) run(cmd *cobra.Command, paths []string) error {
	f.Page = f.report.path != ""
	r, err := console.Abandonable(cmd, func() (*agreement.Report, error) {
		items, err := f.read(cmd, paths)
		if err != nil {
			return nil, err
		}
		return f.Run(cmd.Context(), items)
	})
	switch {
	case err != nil:
		return err
	case r.Sentences > 0 || len(r.Gold) > 0:
		return f.report.print(cmd, f.Report(r), r)
	case len(paths) > 0:
		return errors.New("no sentence has a tree in two of the files; check that they are annotations of the same text and, if its forms are masked, that they have the same sent_ids")
	}
	return errors.New("no sentence that you may see has been finished by two people yet; " +
		"'rehang status' shows what is left, and 'rehang assign --double' gives sentences to two")
}

func (f *agreeFlags) read(cmd *cobra.Command, paths []string) (scores.Items, error) {
	switch {
	case len(paths) == 1:
		return nil, console.Usagef("it takes two or more files, one for each annotator, or none in a project")
	case len(paths) > 1:
		meta, err := f.meta.source()
		if err = cmp.Or(err, onlyInProject(cmd, "current", "as", "batch", "where"), checkStdin(append([]string{f.Gold, f.Start}, paths...))); err != nil {
			return nil, err
		}
		return f.ReadFiles(paths, meta)
	case len(f.meta.sheets)+len(f.meta.patterns) > 0:
		return nil, console.Usagef("--meta and --pattern are for files; a project is broken down by its comments")
	}
	p, err := campaign.Open(".")
	if err != nil {
		return nil, err
	}
	f.project.By = f.Keys()
	return reports.Items(cmd.Context(), p, f.project)
}
