package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/converter"
	"rehang/internal/report"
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
and how many right arcs they would break. Punctuation does not count.`,
		Example: "  rehang feedback\n  rehang feedback --rules draft.rules",
		Args:    cobra.NoArgs,
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, _ []string) error {
			f, err := p.Feedback(cmd.Context(), name, rules)
			if err != nil {
				return err
			}
			r := &report.Report{Title: "What annotators corrected in the converter's trees"}
			r.Say("In %s, people corrected %s of %s.", sentences(f.Sentences), report.Int(f.Total.Corrected), report.Count(f.Total.Arcs, "arc"))
			if f.Skipped > 0 {
				r.Say("Left out, as their words were edited: %s.", sentences(f.Skipped))
			}
			r.Say("These rules fix %s of those, and break %s. The share of dep goes from %.2f%% to %.2f%%.",
				report.Int(f.Total.Fixed), report.Count(f.Total.Broken, "right arc"), f.DepBefore, f.DepNow)
			r.Table(feedbackTable("Rule", f.ByRule))
			r.Table(feedbackTable("Label", f.ByLabel))
			return out.print(cmd, r, f)
		}),
	}
	cmd.Flags().StringVar(&rules, "rules", "", "try the rules in the file or folder at `PATH` in place of the project's")
	asFlag(cmd, &name, viewerUsage)
	out.add(cmd)
	return cmd
}

func feedbackTable(by string, rows []converter.Row) *report.Table {
	t := report.NewTable("By "+strings.ToLower(by), by, "Arcs", "Corrected", "Fixed", "Broken", "Commonest correction", "As in")
	t.Brief = 15
	for _, row := range rows {
		var commonest, example string
		if len(row.Changes) > 0 {
			c := row.Changes[0]
			commonest = c.From + " → " + c.To
			if c.From == c.To {
				commonest = "another head"
			} else if c.OtherHead {
				commonest += ", another head"
			}
			example = fmt.Sprintf("%s %q", c.SentID, c.Form)
		}
		if row.Corrected+row.Broken > 0 {
			t.Add(row.Name, row.Arcs, row.Corrected, row.Fixed, row.Broken, commonest, example)
		}
	}
	return t
}

func newReconvert() *cobra.Command {
	return &cobra.Command{
		Use:     "reconvert",
		GroupID: groupProject,
		Short:   "Convert the untouched Penn trees again, with the present rules",
		Example: "  rehang reconvert",
		Args:    cobra.NoArgs,
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, _ []string) error {
			changed, version, err := p.Reconvert(cmd.Context(), loginName())
			if err == nil {
				say(cmd, "Converter %s changed %s.", version, sentences(changed))
			}
			return err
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
			learned, err := p.Relearn(cmd.Context())
			if err == nil {
				say(cmd, "Learned from %s. Next: rehang reconvert", sentences(learned.Sentences()))
			}
			return err
		}),
	}
}
