package training

import (
	"context"
	"errors"

	"rehang/campaign"
	"rehang/parser"
)

// Retrain trains as the settings say, and if the new model is adopted refreshes
// the untouched sentences.
func Retrain(ctx context.Context, p *campaign.Project) error {
	r, err := Train(ctx, p, Options{Options: parser.Options{Preset: p.Settings.Train.Preset}})
	if err != nil || !r.Adopted {
		return err
	}
	_, err = Parse(ctx, p, campaign.ProposeOptions{Author: campaign.ParserSource})
	return err
}

// Watch looks after the project while people work, until ctx ends: it makes the
// day's backup, and retrains as the gold grows. Any number of processes may watch
// a project. It tells failed of each error, one at a time.
func Watch(ctx context.Context, p *campaign.Project, failed func(error)) {
	p.Watch(ctx, failed, retrainWhenDue(p))
}

// retrainWhenDue returns a job that retrains once the gold has grown both since
// it last looked and, by as much as the settings ask, since the last training.
func retrainWhenDue(p *campaign.Project) campaign.Job {
	seen, untested := -1, 0 // sentences of gold
	return func(ctx context.Context) error {
		status, err := p.Status()
		if err != nil {
			return err
		}
		since, every := untested, p.Settings.Train.Every
		if n := len(status.Models); n > 0 && status.Models[n-1].Scheme == p.Settings.Scheme {
			since = max(since, status.Models[n-1].Gold.Sentences)
		}
		grown := seen >= 0 && status.Gold > seen
		seen = status.Gold
		if !grown || every == 0 || status.Gold < since+every {
			return nil
		}
		err = RetrainInChild(ctx, p)
		if errors.Is(err, ErrNoTest) {
			untested = status.Gold
		} else if !errors.Is(err, ErrRunning) {
			return err
		}
		return nil
	}
}
