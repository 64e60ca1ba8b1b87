package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"rehang/cmd/rehang/internal/console"
	"rehang/corpus/study"
	"rehang/internal/files"
	"rehang/treebank"
)

type profileFlags struct {
	by     string
	values []string
	from   files.Format
	src    source
	meta   metadataFlags
	report reportFlags
}

func newProfile() *cobra.Command {
	var f profileFlags
	cmd := &cobra.Command{
		Use:     "profile [A [B]]",
		GroupID: groupFiles,
		Short:   "Contrast corpora by tag, relation and constituent",
		Long: `Give the size of each corpus and the frequency of every tag, relation and, for
Penn trees, constituent, with the largest contrasts first. Each file or folder is
a corpus; --by divides one into slices. With no file, it profiles the project's gold.`,
		Example: `  rehang profile web.conllu news.conllu
  rehang profile corpus.conllu --by genre --values email,weblog -o profile`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, paths []string) error {
			profiles, err := console.Abandonable(cmd, func() ([]*study.Profile, error) { return f.profiles(cmd, paths) })
			if err != nil {
				return err
			}
			r := study.Contrast(profiles...)
			return f.report.print(cmd, r.Report(), r)
		},
	}
	cmd.Flags().StringVar(&f.by, "by", "", "contrast the slices that have each value of a metadata `KEY`")
	cmd.Flags().StringSliceVar(&f.values, "values", nil, "the `SLICES` to contrast (default all)")
	cmd.Flags().Var(&f.from, "from", "read the files as conllu or penn, whatever their names")
	f.src.layerFlags(cmd)
	f.meta.add(cmd)
	f.report.add(cmd)
	return cmd
}

func (f *profileFlags) profiles(cmd *cobra.Command, paths []string) ([]*study.Profile, error) {
	switch {
	case f.by == "" && len(f.values) > 0:
		return nil, console.Usagef("--values needs --by")
	case f.from.IsText():
		return nil, console.Usagef("plain text has nothing to count; parse it first")
	case f.by != "" && (len(paths) > 1 || f.from == files.Penn || len(paths) == 1 && files.FormatOf(paths[0]) == files.Penn):
		return nil, console.Usagef("--by divides one CoNLL-U file or folder")
	case f.by != "" || len(paths) == 0:
		meta, err := f.meta.source()
		if err = cmp.Or(err, f.src.open(cmd, paths)); err != nil {
			return nil, err
		}
		corpus := treebank.All(cmd.Context(), f.src.whole)
		if f.by != "" {
			return study.Slices(corpus, meta, f.by, f.values)
		}
		p := &study.Profile{Name: f.src.layer}
		return []*study.Profile{p}, p.AddAll(corpus)
	}
	if err := cmp.Or(checkStdin(paths), onlyInProject(cmd, "layer", "batch", "where")); err != nil {
		return nil, err
	}
	var profiles []*study.Profile
	var g errgroup.Group
	for i, name := range files.ShortNames(paths) {
		p := &study.Profile{Name: name}
		profiles = append(profiles, p)
		g.Go(func() error { return p.AddFiles(paths[i], f.from) })
	}
	return profiles, g.Wait()
}
