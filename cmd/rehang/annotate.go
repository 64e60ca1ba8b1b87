package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/reports"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/screens"
	"rehang/editor"
)

func newAnnotate() *cobra.Command {
	return newEditorCommand(new(editor.Options), &cobra.Command{
		Use:   "annotate [SENT_ID]",
		Short: "Correct trees in the editor",
		Long: `Open the editor at your first unfinished sentence or, if you have no assignment,
at the next one that nobody has begun or has open. Every edit is saved at once.
Press ? there for the keys.`,
		Example: "  rehang annotate\n  rehang annotate --as ann reviews-0412-0003",
	})
}

func newAdjudicate() *cobra.Command {
	opts := &editor.Options{Role: editor.Adjudicating}
	cmd := newEditorCommand(opts, &cobra.Command{
		Use:   "adjudicate [SENT_ID]",
		Short: "Decide disputed and flagged sentences, and approve work",
		Long: `Walk the sentences that are disputed or flagged, break a rule or wait for approval.
What the annotators agree on is merged, their readings are the numbered
alternatives, and Enter records the gold; b sends the sentence back. With a
SENT_ID, open that sentence, whatever its state.`,
		Example: "  rehang adjudicate --as lead --hide-names",
	})
	cmd.Flags().BoolVar(&opts.HideNames, "hide-names", false, "do not show whose reading is whose")
	return cmd
}

func newReview() *cobra.Command {
	return newEditorCommand(&editor.Options{Role: editor.Reviewing, Title: "differences from the gold"}, &cobra.Command{
		Use:     "review [SENT_ID]",
		Short:   "See where your finished work differs from the gold",
		Example: "  rehang review --as ann",
	})
}

// newEditorCommand completes a command that opens the editor on the project.
func newEditorCommand(opts *editor.Options, cmd *cobra.Command) *cobra.Command {
	var isNew bool
	cmd.GroupID, cmd.Args = groupProject, cobra.MaximumNArgs(1)
	cmd.RunE = onProject(func(cmd *cobra.Command, p *campaign.Project, args []string) error {
		if err := p.Admit(opts.Name, isNew); err != nil {
			return err
		}
		if nothing, err := findStart(cmd.Context(), p, args, opts); err != nil {
			return err
		} else if nothing != "" {
			console.Say(cmd, "%s", nothing)
			return nil
		}
		return screens.EditProject(cmd, p, *opts)
	})
	asFlag(cmd, &opts.Name, "work as `NAME`, if that is not your login name")
	newFlag(cmd, &isNew)
	return cmd
}

// findStart tells opts where to begin or, if there is nothing to do, says so.
func findStart(ctx context.Context, p *campaign.Project, args []string, opts *editor.Options) (nothing string, err error) {
	switch {
	case len(args) > 0:
		ids, err := p.Find(args[0])
		if err == nil {
			opts.At = ids[0]
		} else if people, _ := p.People(); slices.Contains(people, args[0]) {
			err = fmt.Errorf("%w; to work under that name, write --as %s", err, args[0])
		}
		return "", err
	case opts.Role == editor.Reviewing:
		opts.Hits, err = reports.Missed(ctx, p, opts.Name)
		if len(opts.Hits) == 0 {
			return fmt.Sprintf("None of %s's finished work differs from gold that they may see.", opts.Name), err
		}
	case opts.Role == editor.Adjudicating:
		if status, err := p.Status(); err != nil || status.Review == 0 {
			return "No sentence is disputed or flagged. With a SENT_ID, this opens any other.", err
		}
	}
	return "", err
}

// runDashboard is rehang with no command. Outside a project it gives help.
func runDashboard(cmd *cobra.Command, name string) error {
	p, err := campaign.Open(".")
	if errors.Is(err, campaign.ErrNoProject) || !console.IsTerminal(os.Stdout) {
		return cmd.Help()
	} else if err != nil {
		return err
	}
	return screens.Dashboard(cmd, p, name)
}
