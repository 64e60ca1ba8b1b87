package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/login"
)

func newUndo() *cobra.Command {
	return &cobra.Command{
		Use:     "undo [STEP]",
		GroupID: groupProject,
		Short:   "Take back an import, assignment, parse or rewrite",
		Long: `Take back the last step, or the one with that number in 'rehang log'. Sentences
that were edited since are left alone, and listed. Nothing leaves the history.`,
		Example: "  rehang undo\n  rehang undo 7",
		Args:    cobra.MaximumNArgs(1),
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, args []string) (err error) {
			step := 0
			if len(args) > 0 {
				if step, err = strconv.Atoi(args[0]); err != nil || step < 1 {
					return console.Usagef("%q is not the number of a step", args[0])
				}
			}
			done, err := p.Undo(cmd.Context(), step, login.Name())
			if err != nil {
				return err
			}
			console.Say(cmd, "Undid step %d, %s, in %s.", done.Step.Number, done.Step.Name, sentences(done.Sentences))
			for _, line := range done.Caveats() {
				console.Say(cmd, "%s", line)
			}
			if len(done.LeftAlone) > 0 {
				console.Say(cmd, "Left alone, having been edited since: %s.", sentences(len(done.LeftAlone)))
			}
			for _, name := range done.LeftAlone {
				console.Say(cmd, "  %s", name)
			}
			return nil
		}),
	}
}
