package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"rehang/internal/campaign"
)

func newRestore() *cobra.Command {
	return &cobra.Command{
		Use:     "restore [FILE]",
		GroupID: groupProject,
		Short:   "Put a backup in the place of the store",
		Long: `Verify a backup and put it in the place of the store, which is kept in backups/.
With no FILE, list the automatic backups: one is made each day that people work,
and before each step that changes their work.`,
		Example: "  rehang restore\n  rehang restore /mnt/safe/treebank.db.gz",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := campaign.Find(".")
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return listBackups(cmd, dir)
			}
			aside, err := campaign.Restore(cmd.Context(), dir, args[0])
			if err == nil {
				say(cmd, "Restored %s.", args[0])
			}
			if aside != "" {
				say(cmd, "The store that was there is now %s.", aside)
			}
			return err
		},
	}
}

func listBackups(cmd *cobra.Command, dir string) error {
	backups := campaign.Backups(dir)
	if len(backups) == 0 {
		return errors.New("there are no automatic backups yet; name a file that 'rehang backup' wrote")
	}
	for _, path := range backups {
		fmt.Fprintln(cmd.OutOrStdout(), path)
	}
	return nil
}
