package main

import (
	"io"

	"github.com/spf13/cobra"

	"rehang/internal/campaign"
)

func newBackup() *cobra.Command {
	var asText bool
	cmd := &cobra.Command{
		Use:     "backup FILE",
		GroupID: groupProject,
		Short:   "Write a consistent copy of the store",
		Long: `Write a consistent, verified copy of the store, with the whole history, while
people go on working. 'rehang restore' reads it. Settings and models are not in it.`,
		Example: "  rehang backup /mnt/safe/treebank.db.gz\n  rehang backup --text history.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, args []string) error {
			if err := campaign.CheckTarget(args[0]); err != nil {
				return err
			}
			write := p.Backup
			if asText {
				write = p.Dump
			}
			return writeOutput(cmd, args[0], func(w io.Writer) error { return write(cmd.Context(), w) })
		}),
	}
	cmd.Flags().BoolVar(&asText, "text", false, "write plain text (JSON Lines), which needs no rehang to read")
	return cmd
}
