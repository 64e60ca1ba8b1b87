package main

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/internal/report"
	"rehang/parser"
)

// On fewer words than fairTest, a score may be out by five points or more.
const fairTest = 300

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
		return usagef("-o and --dev go with files to train on; a project keeps its own models and held-out gold")
	}
	p, err := campaign.Open(".")
	if err != nil {
		return err
	}
	opts := training.Options{Options: parser.Options{Preset: p.Settings.Train.Preset, Seed: flags.seed}, Fresh: flags.fresh, Adopt: flags.adopt}
	if cmd.Flags().Changed("preset") {
		opts.Preset = flags.preset
	}
	if flags.start != "" {
		if opts.Start, err = loadModel(flags.start); err != nil {
			return err
		}
	}
	bar, began := newProgress("training"), time.Now()
	opts.Progress = func(done, total int) { bar.update(float64(done)/float64(total), "") }
	m, err := training.Train(cmd.Context(), p, opts)
	bar.clear()
	if errors.Is(err, training.ErrNoTest) {
		say(cmd, "Nothing was trained, and %v.", err)
		return nil
	} else if err != nil {
		return err
	}
	sayMasked(cmd, m.Masked)
	from := ""
	if m.Start != "" {
		from = ", starting from the " + m.Start + " model"
	}
	say(cmd, "Trained model v%d on %s of gold in %v%s.", m.Number, sentences(m.Gold.Sentences), time.Since(began).Round(100*time.Millisecond), from)
	switch held := report.Count(m.HeldOut.Words, "word"); {
	case m.HeldOut.Words == 0:
		say(cmd, "No gold is held out, so the model is untested.")
	case m.HeldOut.Words < fairTest:
		say(cmd, "On %s held out, too few to go by: UAS %.0f, LAS %.0f.", held, m.UAS, m.LAS)
	default:
		say(cmd, "On %s held out: UAS %.2f, LAS %.2f.", held, m.UAS, m.LAS)
	}
	switch {
	case !m.Adopted && m.LAS > m.Against:
		say(cmd, "The model in use scores LAS %.2f there, and stays: so small a gain may be chance.", m.Against)
	case !m.Adopted:
		say(cmd, "The model in use scores LAS %.2f there, and stays.", m.Against)
	case m.Against > 0:
		say(cmd, "It replaces a model that scores LAS %.2f there, and is now in use. Next: rehang parse", m.Against)
	default:
		say(cmd, "It is now in use. Next: rehang parse")
	}
	return nil
}

// parseProject is parse with no file.
func parseProject(cmd *cobra.Command, flags parseFlags) error {
	if flags.output != "" {
		return usagef("-o goes with files to parse; 'rehang export auto' writes a project's parses")
	}
	p, err := campaign.Open(".")
	if err != nil {
		return err
	}
	opts := campaign.ProposeOptions{Author: loginName(), Replace: flags.replace}
	if flags.model != "" {
		if opts.Model, err = loadModel(flags.model); err != nil {
			return err
		}
		opts.Version = filepath.Base(flags.model)
	}
	bar := newProgress("parsing")
	opts.Progress = func(done, total int) { bar.update(float64(done)/float64(total), "") }
	done, err := training.Parse(cmd.Context(), p, opts)
	bar.clear()
	if err != nil {
		return err
	}
	say(cmd, "Parsed %s with the %s model.", sentences(done.Sentences), report.Safe(done.Version))
	if done.Current > 0 {
		say(cmd, "Left %s that it has parsed already.", sentences(done.Current))
	}
	if done.Begun > 0 {
		say(cmd, "Left %s that someone has begun or finished.", sentences(done.Begun))
	}
	if done.Imported > 0 {
		say(cmd, "Left %s with trees from elsewhere; --replace takes those too.", sentences(done.Imported))
	}
	if done.TooLong > 0 {
		say(cmd, "Left %s of more than %s words.", sentences(done.TooLong), report.Int(parser.MaxWords))
	}
	return nil
}

// projectModel returns the own model of the project that the current folder is
// in, or nil if there is none.
func projectModel() (*parser.Model, error) {
	p, err := campaign.Open(".")
	if errors.Is(err, campaign.ErrNoProject) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	model, _, err := training.OwnModel(p)
	return model, err
}
