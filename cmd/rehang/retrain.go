package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/conllu"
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
	opts := training.Options{Preset: p.Settings.Train.Preset, Seed: flags.seed, Fresh: flags.fresh, Adopt: flags.adopt}
	if cmd.Flags().Changed("preset") {
		opts.Preset = flags.preset
	}
	if opts.Start, err = takeEncoder(cmd, p, flags); err != nil {
		return err
	}
	if opts.Start != nil {
		opts.StartName = versionOf(flags.start)
	}
	bars, began := new(stagedProgress), time.Now()
	opts.Progress = func(stage string, share float64) { bars.update(stage, share, "") }
	r, err := training.Train(cmd.Context(), p, opts)
	bars.clear()
	if errors.Is(err, training.ErrNoTest) {
		say(cmd, "Nothing was trained, and %v.", err)
		return nil
	} else if err != nil {
		return err
	}
	sayMasked(cmd, r.Masked)
	if r.Lack != nil {
		say(cmd, "Went on with no encoder, as %v.", r.Lack)
	}
	reportTraining(cmd, r.Training, time.Since(began))
	return nil
}

// takeEncoder makes the encoder that the flags name or bring the project's, and
// returns the model that they start from, if any.
func takeEncoder(cmd *cobra.Command, p *campaign.Project, flags trainFlags) (*parser.Model, error) {
	start, encoder, err := flags.obtain(cmd)
	if err != nil {
		return nil, err
	}
	if encoder == nil && flags.encoder == "" {
		return start, offerProjectEncoder(cmd, p)
	}
	before, name := p.Settings.Train.Encoder, flags.encoder
	if name == "" {
		name = encoder.Name()
		if own, _ := training.Encoder(p); own != nil && own.Digest() == encoder.Digest() {
			return start, nil
		}
	}
	if err := p.SetEncoder(name); err != nil {
		return nil, err
	}
	if now := p.Settings.Train.Encoder; now != before {
		say(cmd, "The project's encoder is now %s (train.encoder in rehang.toml).", cmp.Or(now, campaign.NoEncoder))
	}
	return start, nil
}

func reportTraining(cmd *cobra.Command, t *campaign.Training, took time.Duration) {
	how := ""
	if t.Encoder != "" {
		how = ", with the encoder " + t.Encoder
	}
	if t.Start != "" {
		how += ", starting from the " + t.Start + " model"
	}
	say(cmd, "Trained model v%d on %s of gold in %v%s.", t.Number, sentences(t.Gold.Sentences), took.Round(100*time.Millisecond), how)
	scores := func(las, errors float64) string {
		if t.HeldOut.Words < fairTest {
			return fmt.Sprintf("LAS %.0f and %.0f errors in 100 words", las, errors)
		}
		return fmt.Sprintf("LAS %.2f and %.1f errors in 100 words", las, errors)
	}
	switch held := report.Count(t.HeldOut.Words, "word"); {
	case t.HeldOut.Words == 0:
		say(cmd, "No gold is held out, so the model is untested.")
	case t.HeldOut.Words < fairTest:
		say(cmd, "On %s held out, too few to go by: UAS %.0f, %s.", held, t.UAS, scores(t.LAS, t.Errors))
	default:
		say(cmd, "On %s held out: UAS %.2f, %s.", held, t.UAS, scores(t.LAS, t.Errors))
	}
	if other := t.Other; other != nil && other.Encoder == "" {
		say(cmd, "A %s model with no encoder did no better there: %s.", other.Preset, scores(other.LAS, other.Errors))
	} else if other != nil {
		say(cmd, "It has no encoder, as a model with %s did worse there: %s.", other.Encoder, scores(other.LAS, other.Errors))
	}
	old, use := scores(t.Against, t.ErrorsAgainst), "is now in use"
	if t.Standby {
		use += " wherever the encoder is missing"
	}
	if t.AllGold {
		use = "has now learned from the held-out gold too, and " + use
	}
	switch {
	case !t.Adopted && t.Errors < t.ErrorsAgainst && t.LAS >= t.Against:
		say(cmd, "The model in use scores %s there, and stays: so small a gain may be chance.", old)
	case !t.Adopted:
		say(cmd, "The model in use scores %s there, and stays.", old)
	case t.Against+t.ErrorsAgainst > 0:
		say(cmd, "It replaces a model that scores %s there.", old)
		fallthrough
	default:
		say(cmd, "It %s. Next: rehang parse", use)
	}
}

// A stagedProgress shows a bar for each stage of a job in turn. It is not for concurrent use.
type stagedProgress struct{ bar *progress }

func (s *stagedProgress) update(stage string, share float64, detail string) {
	if s.bar == nil || s.bar.label != stage {
		s.clear()
		s.bar = newProgress(stage)
	}
	s.bar.update(share, detail)
}

func (s *stagedProgress) clear() {
	if s.bar != nil {
		s.bar.clear()
	}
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
		opts.Version = versionOf(flags.model)
		opts.Model, err = obtainModel(cmd, flags.model, flags.encoder)
	} else {
		_, err = chooseInProject(cmd, p, flags.encoder)
	}
	if err != nil {
		return err
	}
	bar := newProgress("parsing")
	opts.Progress = func(done, total int) { bar.update(float64(done)/float64(total), "") }
	if flags.fill {
		return fillProject(cmd, p, opts, bar)
	}
	done, err := training.Parse(cmd.Context(), p, opts)
	bar.clear()
	if err != nil {
		return err
	}
	say(cmd, "Parsed %s with the %s model.", sentences(done.Sentences), report.Safe(done.Version))
	if done.Recut > 0 {
		say(cmd, "It cut the plain text of %s otherwise than before.", sentences(done.Recut))
	}
	if done.Current > 0 {
		say(cmd, "Left %s that it has parsed already.", sentences(done.Current))
	}
	if done.Spared > 0 {
		say(cmd, "Left %s that the better model has parsed.", sentences(done.Spared))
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

// fillProject is parse --fill with no file.
func fillProject(cmd *cobra.Command, p *campaign.Project, opts campaign.ProposeOptions, bar *progress) error {
	done, err := training.Fill(cmd.Context(), p, opts)
	bar.clear()
	if err != nil {
		return err
	}
	say(cmd, "Filled in %s with the %s model.", sentences(done.Proposals+done.Gold), report.Safe(done.Version))
	if done.Gold > 0 {
		say(cmd, "The gold of %s stays as it is until the new values are checked: 'rehang adjudicate' goes through them.", sentences(done.Gold))
	}
	if done.Busy > 0 {
		say(cmd, "Left %s that people are still at work on.", sentences(done.Busy))
	}
	if !slices.Contains(p.Settings.Columns, conllu.Lemma) || !slices.Contains(p.Settings.Columns, conllu.Feats) {
		say(cmd, `Only annotated columns are filled: for lemmas and features, add "lemma" and "feats" to columns in rehang.toml.`)
	}
	return nil
}
