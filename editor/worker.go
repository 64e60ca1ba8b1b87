package editor

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"rehang/conllu"
)

// How long the worker waits before it tries a failed save again.
const (
	retryBusy   = 50 * time.Millisecond
	retryFailed = time.Second
)

// A job is one use of the corpus.
type job struct {
	run func() error
	// A job with a change is a save: it is tried until it succeeds, and the
	// jobs behind it wait. before is the sentence that the change replaces.
	change *Change
	note   *Note // the same for a note, on the sentence before
	before *conllu.Sentence
}

// A worker does a session's jobs in order, off the screen's goroutine,
// so that no sentence is read before the edits made so far are saved.
type worker struct {
	notify func() // called after every change of state

	mu      sync.Mutex
	jobs    []job                              // the first is in hand
	err     error                              // why the first could not be done
	replace func(saves []job, cause error) job // see resolve
	changed chan struct{}
	stopped chan struct{}
}

func startWorker(ctx context.Context, notify func()) *worker {
	w := &worker{notify: notify, changed: make(chan struct{}, 1), stopped: make(chan struct{})}
	go w.loop(ctx)
	return w
}

func (w *worker) loop(ctx context.Context) {
	defer close(w.stopped)
	for ctx.Err() == nil {
		var retry <-chan time.Time
		if j, ok := w.next(); ok {
			err := j.run()
			w.finish(err)
			switch {
			case err == nil:
				continue
			case errors.Is(err, ErrBusy):
				retry = time.After(retryBusy)
			default:
				retry = time.After(retryFailed)
			}
		}
		select {
		case <-w.changed:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

// next returns the job to do, unless there is none or a conflict awaits a person.
func (w *worker) next() (job, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.replace != nil {
		var saves, rest []job
		for _, j := range w.jobs {
			if first := w.jobs[0].change; w.err != nil && first != nil && j.change != nil && j.change.ID == first.ID {
				saves = append(saves, j)
			} else {
				rest = append(rest, j)
			}
		}
		w.jobs, w.err, w.replace = append([]job{w.replace(saves, w.err)}, rest...), nil, nil
	}
	if len(w.jobs) == 0 || errors.Is(w.err, ErrConflict) {
		return job{}, false
	}
	return w.jobs[0], true
}

func (w *worker) finish(err error) {
	w.mu.Lock()
	if w.err = err; err == nil {
		w.jobs = slices.Delete(w.jobs, 0, 1)
	}
	w.mu.Unlock()
	w.notify()
}

func (w *worker) add(j job) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.jobs = append(w.jobs, j)
	signal(w.changed)
}

// state returns the jobs not yet done, and what holds them up.
func (w *worker) state() ([]job, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.replace != nil {
		return slices.Clone(w.jobs), nil
	}
	return slices.Clone(w.jobs), w.err
}

// resolve has the waiting saves of the sentence that holds the queue up, if any
// still does, replaced by one job. It reports false if nothing is held up.
func (w *worker) resolve(replace func(saves []job, cause error) job) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil || w.replace != nil {
		return false
	}
	w.replace = replace
	signal(w.changed)
	return true
}

// signal wakes the reader of c, which has a buffer of one, without waiting for it.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
