package main

import (
	"github.com/spf13/cobra"

	"rehang/campaign"
)

func newInit() *cobra.Command {
	var scheme, language string
	cmd := &cobra.Command{
		Use:     "init [DIR]",
		GroupID: groupProject,
		Short:   "Make a project",
		Long: `Make a project in DIR, which is created if need be, or in the current folder.

A project is rehang.toml, which is fit for git, and a store, models and backups,
which are not. Keep it on a local disk: network and synced folders do not lock
files reliably.`,
		Example: `  rehang init web-reviews --language en
  rehang init --scheme open`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := campaign.Init(append(args, ".")[0], scheme, language)
			if err == nil {
				say(cmd, "Made a project in %s, with the scheme %s. Next: rehang import FILE", p.Dir, p.Settings.Scheme)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&scheme, "scheme", "ud", "the labels: `SCHEME` is ud, sd, open (those in the data) or a file")
	cmd.Flags().StringVar(&language, "language", "", "the text's language `CODE`; the built-in model serves only en")
	return cmd
}
