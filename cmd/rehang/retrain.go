package main

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/login"
	"rehang/cmd/rehang/internal/models"
	"rehang/cmd/rehang/internal/progress"
	"rehang/conllu"
	"rehang/internal/report"
	"rehang/parser"
)

const retrainCommand = "retrain-as-child"

// newRetrain returns the hidden command through which the screens retrain.
func newRetrain() *cobra.Command {
	return &cobra.Command{
		Use: retrainCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, _ []string) error {
			return training.RunAsChild(cmd.Context(), p, os.Stdin, cmd.OutOrStdout())
		}),
	}
}

// trainProject is train with no file.
func trainProject(cmd *cobra.Command, flags trainFlags) error {
	if flags.output != "" || flags.dev != "" {
		return console.Usagef("-o and --dev go with files to train on; a project keeps its own models and held-out gold")
	}
	p, err := campaign.Open(".")
	if err != nil {
		return err
	}
	opts := training.Options{Preset: p.Settings.Train.Preset, Seed: flags.seed, Fresh: flags.fresh, Adopt: flags.adopt}
	if cmd.Flags().Changed("preset") {
		opts.Preset = flags.preset
	}
	if opts.Start, err = models.TakeEncoder(cmd, p, flags.start, flags.encoder); err != nil {
		return err
	}
	if opts.Start != nil {
		opts.StartName = models.Version(flags.start)
	}
	bars, began := new(progress.Stages), time.Now()
	opts.Progress = func(stage string, share float64) { bars.Update(stage, share, "") }
	r, err := training.Train(cmd.Context(), p, opts)
	bars.Clear()
	if errors.Is(err, training.ErrNoTest) {
		console.Say(cmd, "Nothing was trained, and %v.", err)
		return nil
	} else if err != nil {
		return err
	}
	sayMasked(cmd, r.Masked)
	if r.Lack != nil {
		console.Say(cmd, "Went on with no encoder, as %v.", r.Lack)
	}
	console.Say(cmd, "%s", training.Describe(r.Training, time.Since(began)))
	return nil
}

// parseProject is parse with no file.
func parseProject(cmd *cobra.Command, flags parseFlags) error {
	if flags.output != "" {
		return console.Usagef("-o goes with files to parse; 'rehang export auto' writes a project's parses")
	}
	p, err := campaign.Open(".")
	if err != nil {
		return err
	}
	opts := campaign.ProposeOptions{Author: login.Name(), Replace: flags.replace}
	if flags.model != "" {
		opts.Version = models.Version(flags.model)
		opts.Model, err = models.Obtain(cmd, flags.model, flags.encoder)
	} else {
		_, err = models.ChooseInProject(cmd, p, flags.encoder)
	}
	if err != nil {
		return err
	}
	bar := progress.New("parsing")
	opts.Progress = func(done, total int) { bar.Update(float64(done)/float64(total), "") }
	if flags.fill {
		return fillProject(cmd, p, opts, bar)
	}
	done, err := training.Parse(cmd.Context(), p, opts)
	bar.Clear()
	if err != nil {
		return err
	}
	console.Say(cmd, "Parsed %s with the %s model.", sentences(done.Sentences), report.Safe(done.Version))
	if done.Recut > 0 {
		console.Say(cmd, "It cut the plain text of %s otherwise than before.", sentences(done.Recut))
	}
	if done.Current > 0 {
		console.Say(cmd, "Left %s that it has parsed already.", sentences(done.Current))
	}
	if done.Spared > 0 {
		console.Say(cmd, "Left %s that the better model has parsed.", sentences(done.Spared))
	}
	if done.Begun > 0 {
		console.Say(cmd, "Left %s that someone has begun or finished.", sentences(done.Begun))
	}
	if done.Imported > 0 {
		console.Say(cmd, "Left %s with trees from elsewhere; --replace takes those too.", sentences(done.Imported))
	}
	if done.TooLong > 0 {
		console.Say(cmd, "Left %s of more than %s words.", sentences(done.TooLong), report.Int(parser.MaxWords))
	}
	return nil
}

// fillProject is parse --fill with no file.
func fillProject(cmd *cobra.Command, p *campaign.Project, opts campaign.ProposeOptions, bar *progress.Bar) error {
	done, err := training.Fill(cmd.Context(), p, opts)
	bar.Clear()
	if err != nil {
		return err
	}
	console.Say(cmd, "Filled in %s with the %s model.", sentences(done.Proposals+done.Gold), report.Safe(done.Version))
	if done.Gold > 0 {
		console.Say(cmd, "The gold of %s stays as it is until the new values are checked: 'rehang adjudicate' goes through them.", sentences(done.Gold))
	}
	if done.Busy > 0 {
		console.Say(cmd, "Left %s that people are still at work on.", sentences(done.Busy))
	}
	if !slices.Contains(p.Settings.Columns, conllu.Lemma) || !slices.Contains(p.Settings.Columns, conllu.Feats) {
		console.Say(cmd, `Only annotated columns are filled: for lemmas and features, add "lemma" and "feats" to columns in rehang.toml.`)
	}
	return nil
}
