package main

import (
	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/login"
	"rehang/corpus/scores"
)

func newFeedback() *cobra.Command {
	var name, rules string
	var out reportFlags
	cmd := &cobra.Command{
		Use:     "feedback",
		GroupID: groupProject,
		Short:   "Show what annotators corrected in the converter's trees",
		Long: `Compare the converter's trees with the gold that people made of them, by rule and
by label, and count how many of those errors the project's present rules would fix
and how many right arcs they would break. Punctuation does not count, and nor does
what a rewrite of the project changed.`,
		Example: "  rehang feedback\n  rehang feedback --rules draft.rules",
		Args:    cobra.NoArgs,
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, _ []string) error {
			f, err := p.Feedback(cmd.Context(), name, rules)
			if err != nil {
				return err
			}
			return out.print(cmd, scores.Feedback(f), f)
		}),
	}
	cmd.Flags().StringVar(&rules, "rules", "", "try the rules in the file or folder at `PATH` in place of the project's")
	asFlag(cmd, &name, viewerUsage)
	out.add(cmd)
	return cmd
}

func newReconvert() *cobra.Command {
	return &cobra.Command{
		Use:     "reconvert",
		GroupID: groupProject,
		Short:   "Convert the untouched Penn trees again, with the present rules",
		Example: "  rehang reconvert",
		Args:    cobra.NoArgs,
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, _ []string) error {
			done, err := p.Reconvert(cmd.Context(), login.Name())
			if err != nil {
				return err
			}
			console.Say(cmd, "Converter %s changed %s.", done.Version, sentences(done.Sentences))
			if done.Through != "" {
				console.Say(cmd, "Its trees passed through %s.", done.Through)
			}
			if done.OneOffs > 0 {
				console.Say(cmd, "That took back one-off rewrites in %s; 'rehang undo' restores them.", sentences(done.OneOffs))
			}
			return nil
		}),
	}
}

func newRelearn() *cobra.Command {
	return &cobra.Command{
		Use:     "relearn",
		GroupID: groupProject,
		Short:   "Learn the converter's xcomp verbs and corrector from the gold",
		Long: `Learn the converter's xcomp verbs and its corrector from the project's gold, going
on from the built-in ones. Later imports and 'rehang reconvert' use the result.
From then on 'rehang feedback' flatters the converter on the gold that it learned from.`,
		Example: "  rehang relearn && rehang reconvert",
		Args:    cobra.NoArgs,
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, _ []string) error {
			learned, leftOut, err := p.Relearn(cmd.Context())
			if err != nil {
				return err
			}
			if leftOut > 0 {
				console.Say(cmd, "Left out %s, for which no tree was found that the project's rewrites make into the gold.", sentences(leftOut))
			}
			console.Say(cmd, "Learned from %s. Next: rehang reconvert", sentences(learned.Sentences()))
			return nil
		}),
	}
}
