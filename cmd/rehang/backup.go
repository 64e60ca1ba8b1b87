package main

import (
	"io"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/guard"
	"rehang/internal/files"
)

func newBackup() *cobra.Command {
	var asText bool
	cmd := &cobra.Command{
		Use:     "backup FILE",
		GroupID: groupProject,
		Short:   "Write a consistent copy of the store",
		Long: `Write a consistent, verified copy of the store, with the whole history and the
settings, while people go on working. 'rehang restore' reads it. Models, which can
be trained again, and your own scheme and rule files are not in it.`,
		Example: "  rehang backup /mnt/safe/treebank.db.gz\n  rehang backup --text history.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, args []string) error {
			write := p.Backup
			if asText {
				write = p.Dump
			}
			status, err := p.Status()
			if err != nil {
				return err
			}
			fill := func(w io.Writer) error { return write(cmd.Context(), w) }
			if args[0] == files.Stdin || args[0] == "" {
				err = writeOutput(cmd, "", fill)
			} else {
				err = guard.WriteBackup(args[0], fill)
			}
			if err != nil {
				return err
			}
			console.Say(cmd, "Backed up %s with their history, and the settings. Models are not in a backup.", sentences(status.Sentences))
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asText, "text", false, "write plain text (JSON Lines), which needs no rehang to read")
	return cmd
}
