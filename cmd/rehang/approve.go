package main

import (
	"errors"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
)

func newApprove() *cobra.Command {
	var name string
	var sel campaign.Selection
	cmd := &cobra.Command{
		Use:     "approve [NAME...]",
		GroupID: groupProject,
		Short:   "Make gold of the work that waits for approval",
		Long: `Approve, as one step, all the work of these annotators, or of everyone, that waits
for it under the setting "approval". Whatever is flagged or breaks a rule is left
for 'rehang adjudicate', which also goes through the rest one sentence at a time.`,
		Example: "  rehang approve ann\n  rehang approve --batch pilot",
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, names []string) error {
			step, err := p.Approve(cmd.Context(), name, names, sel)
			if errors.Is(err, campaign.ErrNothingToApprove) {
				console.Say(cmd, "No such work waits only for approval.")
				return nil
			} else if err != nil {
				return err
			}
			console.Say(cmd, "Approved %s, as step %d; 'rehang undo' takes it back.", sentences(step.Sentences), step.Number)
			return nil
		}),
	}
	asFlag(cmd, &name, "act as `NAME`, if that is not your login name")
	selectionFlags(cmd, &sel)
	return cmd
}

// sayHeld tells of finished work that the gold lacks until an adjudicator has seen it.
func sayHeld(cmd *cobra.Command, p *campaign.Project) {
	s, err := p.Status()
	if err != nil {
		return // the command itself has succeeded
	}
	if s.Broken > 0 {
		console.Say(cmd, "Finished, but held for breaking a rule: %s. Next: rehang adjudicate", sentences(s.Broken))
	}
	if s.Unapproved > 0 {
		console.Say(cmd, "Finished, but waiting for approval: %s. Next: rehang adjudicate, or rehang approve", sentences(s.Unapproved))
	}
}
