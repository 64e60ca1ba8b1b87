package main

import (
	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/login"
	"rehang/internal/report"
)

// onProject makes the RunE of a command that needs the project of the current folder.
func onProject(run func(cmd *cobra.Command, p *campaign.Project, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		p, err := campaign.Open(".")
		if err != nil {
			return err
		}
		sayIfUpgraded(cmd, p)
		return run(cmd, p, args)
	}
}

func sayIfUpgraded(cmd *cobra.Command, p *campaign.Project) {
	if p.Upgraded != "" {
		console.Say(cmd, "The project has been brought to the present format; its old store is %s. 'rehang status' counts any disputes that came to light.", p.Upgraded)
	}
}

// asFlag adds --as NAME to cmd.
func asFlag(cmd *cobra.Command, name *string, usage string) {
	*name = login.Name()
	cmd.Flags().StringVar(name, "as", *name, usage)
	cmd.Flags().Lookup("as").DefValue = "" // help and man pages are the same for everyone
}

const viewerUsage = "show only what `NAME` may see, if that is not your login name"

// newFlag adds --new to cmd.
func newFlag(cmd *cobra.Command, isNew *bool) {
	cmd.Flags().BoolVar(isNew, "new", false, "the name is a new person's, though it is close to a known one")
}

// selectionFlags adds --batch and --where to cmd.
func selectionFlags(cmd *cobra.Command, sel *campaign.Selection) {
	cmd.Flags().StringVar(&sel.Batch, "batch", "", "only the sentences of the batch `NAME`")
	whereFlag(cmd, &sel.Where)
}

func whereFlag(cmd *cobra.Command, conditions *[]string) {
	cmd.Flags().StringArrayVar(conditions, "where", nil, "only the sentences whose metadata has `KEY=VALUE[,VALUE...]`, such as genre=email")
}

func sentences(n int) string { return report.Count(n, "sentence") }

// guardProject checks the flags that any command could harm a project with: an
// -o that names its own files, and a mistyped --as, which would lift blindness.
func guardProject(cmd *cobra.Command) error {
	flags := cmd.Flags()
	if flags.Changed("output") {
		if err := campaign.CheckTarget(flags.Lookup("output").Value.String()); err != nil {
			return err
		}
	}
	if !flags.Changed("as") || flags.Lookup("new") != nil { // those with --new admit the name themselves
		return nil
	}
	p, err := campaign.Open(".")
	if err != nil {
		return nil //nolint:nilerr // the command reports it, if it needs a project
	}
	sayIfUpgraded(cmd, p)
	return p.CheckSpelling(flags.Lookup("as").Value.String())
}
