package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
)

func newRestore() *cobra.Command {
	return &cobra.Command{
		Use:     "restore [FILE]",
		GroupID: groupProject,
		Short:   "Put a backup in the place of the store",
		Long: `Verify a backup and put it in the place of the store, which is kept in backups/.
Outside a project, make the current folder one, with the backup's settings.
With no FILE, list the automatic backups: one is made each day that people work,
and before each step that changes their work.`,
		Example: "  rehang restore\n  rehang restore /mnt/safe/treebank.db.gz",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch dir, err := campaign.Find("."); {
			case errors.Is(err, campaign.ErrNoProject) && len(args) > 0:
				return restore(cmd, ".", args[0])
			case err != nil:
				return err
			case len(args) > 0:
				return restore(cmd, dir, args[0])
			default:
				return listBackups(cmd, dir)
			}
		},
	}
}

func restore(cmd *cobra.Command, dir, backup string) error {
	done, err := campaign.Restore(cmd.Context(), dir, backup)
	if err != nil {
		return err
	}
	console.Say(cmd, "Restored %s.", backup)
	if done.Aside != "" {
		console.Say(cmd, "The store that was there is now %s.", done.Aside)
	}
	if done.Settings != "" {
		console.Say(cmd, "The project keeps its settings. The backup's differ, and are in %s.", done.Settings)
	}
	p, err := campaign.Open(dir)
	if err == nil {
		err = training.Check(p)
	}
	if err != nil {
		console.Say(cmd, "%v\n(Models and scheme files are not in a backup.)", err)
	}
	return nil
}

func listBackups(cmd *cobra.Command, dir string) error {
	backups := campaign.Backups(dir)
	if len(backups) == 0 {
		return errors.New("there are no automatic backups yet; name a file that 'rehang backup' wrote")
	}
	if _, err := fmt.Fprintln(cmd.OutOrStdout(), strings.Join(backups, "\n")); err != nil {
		return err
	}
	console.Say(cmd, "These are the automatic backups, named for their time in UTC. To go back to one: rehang restore FILE")
	return nil
}
