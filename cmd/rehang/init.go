package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/models"
	"rehang/corpus/scheme"
	"rehang/parser"
)

type initFlags struct{ scheme, language, encoder, udData string }

func newInit() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use:     "init [DIR]",
		GroupID: groupProject,
		Short:   "Make a project",
		Long: `Make a project in DIR, which is created if need be, or in the current folder.

A pretrained encoder makes the parser far better. With multilingual (1.1 GB) or
english (0.5 GB), a project in Universal Dependencies has lemmas, tags, features
and trees from its first import. --encoder downloads it, once for this machine;
without that flag, on a terminal, you are asked.

A project is rehang.toml, which is fit for git, and a store, models and backups,
which are not. Keep it on a local disk: network and synced folders do not lock
files reliably.`,
		Example: `  rehang init web-reviews --language en
  rehang init welsh --language cy --encoder multilingual
  rehang init naija --scheme sud --language pcm
  rehang init --scheme open`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, append(args, ".")[0]) },
	}
	cmd.Flags().StringVar(&f.scheme, "scheme", scheme.UD, "the labels: `SCHEME` is ud, sud, sd, open (those in the data) or a file")
	cmd.Flags().StringVar(&f.language, "language", "", "the text's language `CODE`; the built-in English model serves only en")
	cmd.Flags().StringVar(&f.udData, "ud-data", "", "check the language's features and labels by UD's inventories in `DIR`")
	cmd.Flags().StringVar(&f.encoder, "encoder", "", "the parser's pretrained encoder: `NAME` is "+encoderNames)
	return cmd
}

func (f *initFlags) run(cmd *cobra.Command, dir string) error {
	if f.encoder != "" && f.encoder != campaign.NoEncoder { // a folder that will not do is a mistake to mend first
		if _, err := parser.OpenEncoder(f.encoder); err != nil && !errors.As(err, new(*parser.NotFetchedError)) {
			return err
		}
	}
	found, _ := campaign.Find(dir) // a clone has settings and no store
	p, err := campaign.Init(dir, f.scheme, f.language)
	if err != nil {
		return err
	}
	if f.udData != "" {
		if err := p.SetUDData(f.udData); err != nil {
			return fmt.Errorf("the project is made, but %w", err)
		}
	}
	if err := models.SetUpEncoder(cmd, p, f.encoder, filepath.Clean(found) == p.Dir); err != nil {
		return fmt.Errorf("the project is made, but %w", err)
	}
	with := ""
	if name := p.Settings.Train.Encoder; name != "" {
		with = " and the encoder " + name
	}
	console.Say(cmd, "Made a project in %s, with the scheme %s%s. Next: rehang import FILE", p.Dir, p.Settings.Scheme, with)
	sayLists(cmd, p.Scheme)
	if _, lack := training.Encoder(p); lack != nil {
		console.Say(cmd, "You can import and annotate, but %v.", lack)
	}
	return nil
}
