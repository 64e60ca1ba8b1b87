package main

import (
	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/login"
	"rehang/internal/report"
)

func newAssign() *cobra.Command {
	var opts campaign.AssignOptions
	var isNew bool
	cmd := &cobra.Command{
		Use:     "assign NAME...",
		GroupID: groupProject,
		Short:   "Share out work among annotators",
		Long: `Share out the unassigned work as a batch: by document, or in runs of sentences
where there are no documents, with even loads by words. Doubled documents cover
the genres evenly, and the pairs rotate. Until all the annotators of a sentence
have finished it, none of them is shown the others' work.`,
		Example: `  rehang assign ann bob --double 100
  rehang assign ann bob cyd --batch pilot --words 5000 --double 20 --scratch 10
  rehang assign cyd --practice --words 300
  rehang assign ann bob --again --double 5
  rehang assign ann cyd --from bob`,
		Args: cobra.MinimumNArgs(1),
		PreRunE: func(*cobra.Command, []string) error {
			switch {
			case !(opts.Double >= 0 && opts.Double <= 100 && opts.Scratch >= 0 && opts.Scratch <= 100):
				return console.Usagef("--double and --scratch take a percentage, from 0 to 100")
			case opts.Ways < 2 || opts.Words < 0:
				return console.Usagef("--ways takes a number from 2 up, and --words one from 1 up")
			}
			return nil
		},
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, names []string) error {
			for _, name := range names {
				if err := p.Admit(name, isNew); err != nil {
					return err
				}
			}
			opts.Author, opts.Names = login.Name(), names
			done, err := p.Assign(cmd.Context(), opts)
			if err != nil {
				return err
			}
			t := report.NewTable("", "Annotator", "Sentences", "Words")
			for _, name := range names {
				t.Add(name, done.Each[name].Sentences, done.Each[name].Words)
			}
			if opts.From != "" {
				console.Say(cmd, "Took over %s from %s.", sentences(done.Total.Sentences), opts.From)
			} else {
				console.Say(cmd, "Assigned %s as %s; %s of them have more than one annotator.",
					sentences(done.Total.Sentences), done.Batch, report.Int(done.Doubled.Sentences))
			}
			return t.WriteText(cmd.OutOrStdout())
		}),
	}
	f := cmd.Flags()
	f.Float64Var(&opts.Double, "double", 0, "have `PERCENT` of the words annotated twice")
	f.IntVar(&opts.Ways, "ways", 2, "with --double: have them annotated `N` times")
	f.BoolVar(&opts.Everyone, "everyone", false, "give all of it to each")
	f.StringVar(&opts.Batch, "batch", "", "call the batch `NAME`")
	f.IntVar(&opts.Words, "words", 0, "give out only about `N` words, drawn evenly from the genres")
	whereFlag(cmd, &opts.Where)
	f.Float64Var(&opts.Scratch, "scratch", 0, "have `PERCENT` of the words start from no tree, to measure anchoring")
	f.BoolVar(&opts.Again, "again", false, "add an annotator to sentences that have one already, as a spot check")
	f.BoolVar(&opts.Practice, "practice", false, "give each of them sentences that have gold, to be scored against it")
	f.StringVar(&opts.From, "from", "", "take over the unfinished work of `NAME`")
	f.Uint64Var(&opts.Seed, "seed", 0, "seed `N` for the random choices")
	newFlag(cmd, &isNew)
	cmd.MarkFlagsMutuallyExclusive("double", "everyone", "practice", "from")
	cmd.MarkFlagsMutuallyExclusive("again", "practice", "from")
	return cmd
}
