package campaign

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"rehang/store"
	"rehang/treebank"
)

// A Job does whatever has become due since it was last called.
type Job func(context.Context) error

// Watch makes the day's backup once people have changed anything, and calls a job
// every few seconds, until ctx ends. It tells failed of an error, and then leaves
// that job alone. Whenever the settings change, it begins anew under them.
func (p *Project) Watch(ctx context.Context, failed func(error), newJob func(*Project) Job) {
	var watched *Project
	var jobs []Job
	for ctx.Err() == nil {
		if now, _ := p.Current(); now != watched { // the screens tell of spoilt settings
			watched, jobs = now, []Job{now.backUpWhenDue(), newJob(now)}
		}
		jobs = slices.DeleteFunc(jobs, func(job Job) bool {
			err := job(ctx)
			if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, treebank.ErrBusy) {
				return false
			}
			failed(fmt.Errorf("in the background: %w", err))
			return true
		})
		select {
		case <-ctx.Done():
		case <-time.After(5 * time.Second):
		}
	}
}

// backUpWhenDue returns the job of the daily backup. That holds saves up for a
// moment, so it waits for a pause in the work, but not for ever.
func (p *Project) backUpWhenDue() Job {
	var before *store.Seq
	var changed time.Time // when it first saw a change that it has not backed up
	return func(context.Context) error {
		version, err := store.Get(p.Store, (*store.Tx).Version)
		if err != nil {
			return err
		}
		working := before != nil && *before != version
		before = &version
		if working && changed.IsZero() {
			changed = p.now()
		}
		if changed.IsZero() || working && p.now().Sub(changed) < 10*time.Minute {
			return nil
		}
		changed = time.Time{}
		return p.backUpDaily()
	}
}
