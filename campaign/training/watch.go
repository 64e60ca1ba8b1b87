package training

import (
	"context"
	"errors"
	"slices"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/campaign/standard"
	"rehang/store"
)

// Retrain trains as the settings say, and if the new model is adopted refreshes
// the untouched sentences.
func Retrain(ctx context.Context, p *campaign.Project) error {
	r, err := Train(ctx, p, Options{Preset: p.Settings.Train.Preset})
	if err != nil || !r.Adopted {
		return err
	}
	_, err = Parse(ctx, p, campaign.ProposeOptions{Author: layers.ParserSource})
	return err
}

// Watch looks after the project while people work, until ctx ends: it makes the
// day's backup, and retrains as the gold grows. Any number of processes may watch
// a project. It tells failed of each error, one at a time.
func Watch(ctx context.Context, p *campaign.Project, failed func(error)) {
	p.Watch(ctx, failed, retrainWhenDue)
}

// Due returns the sentences of gold at which the project will retrain, or 0 for never.
// Trainings count only under the present scheme, standard and encoder.
func Due(p *campaign.Project, trainings []*campaign.Training) int {
	if behind(p, trainings) {
		trainings = nil
	}
	tried := ""
	if encoder, _ := Encoder(p); encoder != nil {
		tried = p.Settings.Train.Encoder
	}
	for _, t := range slices.Backward(trainings) {
		if t.Scheme == p.Settings.Scheme && encoderTried(t) == tried {
			return dueAfter(t.Gold.Sentences, p.Settings.Train.Every)
		}
	}
	return dueAfter(0, p.Settings.Train.Every)
}

// dueAfter follows 10, 15, 23, 35 and so on, until the steps are as long as every.
// Half as much gold again gains about the same at any size.
func dueAfter(gold, every int) int {
	if every == 0 {
		return 0
	}
	return min(max(2*leastTest, gold+(gold+1)/2), gold+every)
}

// retrainWhenDue returns a job that retrains when it is due, if the gold has grown
// since it last looked, or the standard has changed since the last training.
func retrainWhenDue(p *campaign.Project) campaign.Job {
	seen, untested := -1, 0 // sentences of gold
	edition := ""           // of the standard
	return func(ctx context.Context) error {
		status, err := p.Status()
		if err != nil {
			return err
		}
		now, err := store.Get(p.Store, standard.Edition)
		if err != nil {
			return err
		}
		grown, every := seen >= 0 && status.Gold > seen || now != edition && behind(p, status.Models), p.Settings.Train.Every
		seen, edition = status.Gold, now
		if !grown || every == 0 || status.Gold < max(Due(p, status.Models), dueAfter(untested, every)) {
			return nil
		}
		switch err := RetrainInChild(ctx, p); {
		case errors.Is(err, ErrNoTest):
			untested = status.Gold
		case errors.Is(err, ErrRunning):
			edition = "" // that training may have begun before the change
		default:
			return err
		}
		return nil
	}
}
