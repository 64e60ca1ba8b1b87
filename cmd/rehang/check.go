package main

import (
	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
)

func newCheck() *cobra.Command {
	return &cobra.Command{
		Use:     "check",
		GroupID: groupProject,
		Short:   "Verify the whole store",
		Long: `Verify every checksum, page and revision of the store, that the queues, counts and
gold follow from the revisions, and that the model in use can be read. People can
go on working meanwhile.`,
		Example: "  rehang check",
		Args:    cobra.NoArgs,
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, _ []string) error {
			if err := p.Check(cmd.Context()); err != nil {
				return err
			}
			if err := training.Check(p); err != nil {
				return err
			}
			console.Say(cmd, "The project is sound.")
			return nil
		}),
	}
}
