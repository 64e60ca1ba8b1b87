package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/publish"
	"rehang/cmd/rehang/internal/guard"
)

type releaseFlags struct {
	publish.Options
	dryRun bool
}

func newRelease() *cobra.Command {
	var f releaseFlags
	cmd := &cobra.Command{
		Use:     "release DIR",
		GroupID: groupProject,
		Short:   "Write the gold as a Universal Dependencies repository",
		Long: `Write the gold into DIR as UD's train, dev and test files, with a README, and list
what still stands in the way of a release. The exit status is 1 if anything does.

The split follows UD's rules of size, and keeps documents whole. A sentence stays in
the part in which it was first released, or whose file it was imported from, even if
it is split, joined or renamed. The README is kept, and a data file that has been
changed by hand is not replaced until the project has that change.`,
		Example: `  rehang release UD_English-Sample
  rehang release --dry-run --name en_sample out`,
		Args: cobra.ExactArgs(1),
		RunE: onProject(f.run),
	}
	cmd.Flags().StringVar(&f.Name, "name", "", "the `NAME` with which the files begin, such as en_sample (default: from DIR and the language)")
	cmd.Flags().BoolVarP(&f.dryRun, "dry-run", "n", false, "write nothing, and fix no sentence's part")
	cmd.Flags().BoolVar(&f.Resplit, "resplit", false, "forget the parts of earlier releases: only for a treebank that has never been published")
	return cmd
}

func (f *releaseFlags) run(cmd *cobra.Command, p *campaign.Project, args []string) error {
	r, err := publish.Prepare(cmd.Context(), p, args[0], f.Options)
	if err != nil {
		return err
	}
	for _, file := range r.Files { // a refusal must not leave parts of two releases
		if err := guard.CheckRelease(cmd.Context(), p, file.Path, file.Sentences, r.Wrote); err != nil {
			return err
		}
	}
	if !f.dryRun {
		if err := writeRelease(cmd, p, r, args[0]); err != nil {
			return err
		}
	}
	return writeOutput(cmd, "", func(w io.Writer) error {
		r.Report(w, f.dryRun)
		if len(r.Obstacles) > 0 {
			return errReported
		}
		return nil
	})
}

func writeRelease(cmd *cobra.Command, p *campaign.Project, r *publish.Release, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := r.Record(); err != nil {
		return err
	}
	for _, file := range r.Files {
		if err := guard.WriteRelease(cmd.Context(), p, file.Path, file.Sentences, r.Wrote); err != nil {
			return err
		}
	}
	for _, paper := range r.Papers {
		err := guard.Write(cmd.Context(), paper.Path, func(w io.Writer) error {
			_, err := io.WriteString(w, paper.Text)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
