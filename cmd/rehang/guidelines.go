package main

import (
	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/guidelines"
	"rehang/cmd/rehang/internal/console"
	"rehang/internal/report"
)

func newGuidelines() *cobra.Command {
	var name, output, format string
	var examples int
	cmd := &cobra.Command{
		Use:     "guidelines",
		GroupID: groupProject,
		Short:   "Write the annotation manual: the scheme and the rulings, with examples from the gold",
		Long: `Write the project's annotation manual: each label with its guideline, its rulings and
trees drawn from the gold, and then the constructions, tags, rules and changes of
standard. It is Markdown, or one HTML page if the file's name ends in .html.

The manual is for handing round, so it has no tree or ruling from a sentence on which
any annotator is still blind.`,
		Example: "  rehang guidelines -o guidelines.html\n  rehang guidelines --examples 1 -o GUIDELINES.md",
		Args:    cobra.NoArgs,
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, _ []string) error {
			if format != "" && format != "markdown" && format != "html" {
				return console.Usagef("--to is markdown or html, not %q", format)
			} else if examples < 0 || examples > 20 {
				return console.Usagef("--examples is from 0 to 20, not %d", examples)
			}
			m, err := guidelines.Book{Project: p, Name: name}.Manual(cmd.Context(), examples)
			if err != nil {
				return err
			}
			write := m.WriteMarkdown
			if format == "html" || format == "" && report.IsPage(output) {
				write = m.WriteHTML
			}
			if m.Withheld > 0 {
				console.Say(cmd, "Left out %s, prompted by sentences on which someone is still blind.", report.Count(m.Withheld, "ruling"))
			}
			return writeOutput(cmd, output, write)
		}),
	}
	cmd.Flags().StringVar(&format, "to", "", "write `FORMAT`, markdown or html, whatever the file's name")
	cmd.Flags().IntVar(&examples, "examples", 2, "draw up to `N` trees for each label and ruling")
	outputFlag(cmd, &output)
	asFlag(cmd, &name, viewerUsage)
	return cmd
}
