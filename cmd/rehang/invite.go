package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/invitation"
	"rehang/cmd/rehang/internal/console"
	"rehang/internal/files"
)

func newInvite() *cobra.Command {
	var adjudicator, isNew bool
	cmd := &cobra.Command{
		Use:     "invite NAME KEYFILE",
		GroupID: groupProject,
		Short:   "Let someone come in over SSH",
		Long: `Add a person, with their SSH public key, to rehang.toml. To change or withdraw a
key or a role, edit that file: a running server follows it within seconds.`,
		Example: "  rehang invite ann ann_id_ed25519.pub\n  rehang invite --adjudicator lead ~/.ssh/id_ed25519.pub",
		Args:    cobra.ExactArgs(2),
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, args []string) error {
			name, role := args[0], campaign.Annotator
			if adjudicator {
				role = campaign.Adjudicator
			}
			if err := p.Admit(name, isNew); err != nil {
				return err
			}
			keys, err := files.ReadText(args[1])
			if err != nil {
				return err
			}
			person, err := invitation.NewPerson(p, name, role, keys)
			if err != nil {
				return fmt.Errorf("%s: %w", files.Name(args[1]), err)
			}
			if err := p.AddPerson(name, person); err != nil {
				return err
			}
			console.Say(cmd, "%s can now come in as an %s. Next: rehang serve", name, role)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&adjudicator, "adjudicator", false, "they may also adjudicate, and see the whole dashboard")
	newFlag(cmd, &isNew)
	return cmd
}
