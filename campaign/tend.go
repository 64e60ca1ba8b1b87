package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"rehang/parser"
	"rehang/store"
	"rehang/treebank"
)

// Tend looks after the project while people work, until ctx ends. Once they
// have changed anything it makes the day's backup, and as the gold grows it
// retrains the parser and refreshes the untouched sentences. Any number of
// processes may tend a project. It tells failed of each error.
func (p *Project) Tend(ctx context.Context, failed func(error)) {
	for t := p.newTending(); ctx.Err() == nil; {
		if err := t.look(ctx); err != nil {
			failed(fmt.Errorf("in the background: %w", err))
		}
		select {
		case <-ctx.Done():
		case <-time.After(5 * time.Second):
		}
	}
}

// A tending is the state of one Tend.
type tending struct {
	*Project
	before  *vitals
	changed time.Time       // when it first saw a change that it has not backed up
	failed  map[string]bool // the jobs that are left alone, so that each error is told once
}

func (p *Project) newTending() *tending { return &tending{Project: p, failed: map[string]bool{}} }

// look does what has become due since it last looked.
func (t *tending) look(ctx context.Context) error {
	try := func(job string, due bool, do func() error) error {
		if !due || t.failed[job] {
			return nil
		}
		err := do()
		if passing := errors.Is(err, context.Canceled) || errors.Is(err, treebank.ErrBusy) || errors.Is(err, ErrTraining); passing {
			return nil
		}
		t.failed[job] = err != nil
		return err
	}
	now, err := store.Get(t.db, t.vitals)
	if err != nil {
		return try("look", true, func() error { return err })
	}
	before, every := cmp.Or(t.before, &now), t.Settings.Train.Every
	if t.before = &now; now.version != before.version && t.changed.IsZero() {
		t.changed = t.now()
	}
	// A backup holds saves up for a moment, so it waits for a pause in the work, but not for ever.
	backUp := !t.changed.IsZero() && (now.version == before.version || t.now().Sub(t.changed) > 10*time.Minute)
	if backUp {
		t.changed = time.Time{}
	}
	return errors.Join(
		try("back up", backUp, t.backUpDaily),
		try("retrain", every > 0 && now.gold > before.gold && now.gold >= now.trainedOn+every, func() error { return t.RetrainAside(ctx) }),
	)
}

type vitals struct {
	version   store.Seq
	gold      int
	trainedOn int // the gold that there was at the last training
}

func (p *Project) vitals(tx *store.Tx) (v vitals, err error) {
	gold, goldErr := tx.Count(store.Counter{What: countGold})
	trainings, modelsErr := tx.Models()
	if n := len(trainings); n > 0 && trainings[n-1].Scheme == p.Settings.Scheme {
		v.trainedOn = trainings[n-1].Gold.Sentences
	}
	v.gold = gold.Sentences
	v.version, err = tx.Version()
	return v, errors.Join(err, goldErr, modelsErr)
}

// Retrain trains as the settings say, and if the new model is adopted
// refreshes the untouched sentences.
func (p *Project) Retrain(ctx context.Context) error {
	training, err := p.Train(ctx, TrainOptions{Options: parser.Options{Preset: p.Settings.Train.Preset}})
	if err != nil || !training.Adopted {
		return err
	}
	_, err = p.Parse(ctx, ParseOptions{Author: parserSource})
	return err
}
