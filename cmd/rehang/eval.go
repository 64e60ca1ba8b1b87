package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/corpus/rewrite"
	"rehang/corpus/scores"
	"rehang/internal/files"
	"rehang/internal/report"
)

type evalFlags struct {
	scores.Eval
	normalize string
	meta      metadataFlags
	report    reportFlags
}

func newEval() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:     "eval GOLD SYSTEM...",
		GroupID: groupFiles,
		Short:   "Score trees against gold",
		Long: `Score trees against gold, with every figure of the official UD scorer.

Words and sentences that differ are aligned by their characters. Sentences whose
text is not on the other side are left out and listed. Masked sentences, whose
forms are "_", are paired by sent_id or by place. Several systems are shown side
by side, and each is tested against the first by a paired bootstrap.

What the gold does not have, such as UPOS, is left out. Where it marks only some
arcs, their recall is scored, by "# construction" if the sentences have that.`,
		Example: `  rehang eval dev.conllu parsed.conllu
  rehang eval --by relation --by genre -o results dev.conllu old.conllu new.conllu`,
		Args: cobra.MinimumNArgs(2),
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.NoPunct, "no-punct", false, "leave out the words that gold labels punct")
	cmd.Flags().BoolVar(&f.NoSubtypes, "no-subtypes", false, "leave out subtypes in the tables by relation and label")
	cmd.Flags().StringSliceVar(&f.By, "by", nil, "break down by `KEY`: relation, label (whatever the head), upos, length (of the sentence), arc (its length), or any metadata")
	cmd.Flags().StringVar(&f.normalize, "normalize", "", "first rewrite both sides by `RULES`: a file of Grew rules, or a built-in name")
	cmd.Flags().Uint64Var(&f.Seed, "seed", 1, "seed `N` for the bootstrap")
	f.meta.add(cmd)
	f.report.add(cmd)
	return cmd
}

func (f *evalFlags) run(cmd *cobra.Command, paths []string) (err error) {
	f.Metadata, err = f.meta.source()
	if err = cmp.Or(err, checkStdin(paths)); err != nil {
		return err
	}
	if f.normalize != "" {
		if f.Rules, err = rewrite.Load(f.normalize); err != nil {
			return err
		}
	}
	f.Page = f.report.path != ""
	results, err := console.Abandonable(cmd, func() ([]*scores.Result, error) { return f.Run(cmd.Context(), paths[0], paths[1:]) })
	if err != nil {
		return err
	}
	for _, r := range results {
		for _, warning := range r.Warnings {
			console.Say(cmd, "%s", report.Safe(warning))
		}
	}
	page := f.Report(files.Name(paths[0]), results)
	if len(results) == 1 {
		return f.report.print(cmd, page, results[0])
	}
	return f.report.print(cmd, page, map[string]any{"systems": results})
}
