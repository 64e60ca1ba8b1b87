package editor

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"rehang/conllu"
	"rehang/treebank"
)

// How long the worker waits before it tries a failed save again.
const (
	retryBusy   = 50 * time.Millisecond
	retryFailed = time.Second
	// slowAfter is when it tells the person that a job has had no answer.
	slowAfter = 1500 * time.Millisecond
)

// ErrSlow means that the corpus has not yet answered, and is taking long.
var ErrSlow = errors.New("the disk is slow, or another program is holding the work")

// A job is one use of the corpus.
type job struct {
	run func() error
	// A job with a change is a save: it is tried until it succeeds, and the
	// jobs behind it wait. before is the sentence that the change replaces.
	change *treebank.Change
	note   *treebank.Note // the same for a note, on the sentence before
	id     treebank.ID    // of the sentence, for both
	before *conllu.Sentence
}

// A worker does a session's jobs in order, off the screen's goroutine,
// so that no sentence is read before the edits made so far are saved.
type worker struct {
	notify func() // called after every change of state

	mu      sync.Mutex
	jobs    []job                              // the first is in hand
	err     error                              // why the first could not be done
	since   time.Time                          // when it came in hand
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
			slow := time.AfterFunc(slowAfter, w.notify)
			err := j.run()
			slow.Stop()
			w.finish(err)
			switch {
			case err == nil:
				continue
			case errors.Is(err, treebank.ErrBusy):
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
		w.since = time.Now()
	}
	if len(w.jobs) == 0 || errors.Is(w.err, treebank.ErrConflict) {
		return job{}, false
	}
	return w.jobs[0], true
}

func (w *worker) finish(err error) {
	w.mu.Lock()
	w.err = err
	if err == nil {
		w.jobs, w.since = slices.Delete(w.jobs, 0, 1), time.Now()
	}
	w.mu.Unlock()
	w.notify()
}

func (w *worker) add(j job) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.jobs) == 0 {
		w.since = time.Now()
	}
	w.jobs = append(w.jobs, j)
	signal(w.changed)
}

// state returns the jobs not yet done, and what holds them up.
func (w *worker) state() ([]job, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var err error
	if w.replace == nil {
		err = w.err
	}
	if err == nil && len(w.jobs) > 0 && time.Since(w.since) >= slowAfter {
		err = ErrSlow
	}
	return slices.Clone(w.jobs), err
}

// inHand returns for how long the first job has been.
func (w *worker) inHand() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.since)
}

// resolve has the waiting saves of the sentence that holds the queue up, if any
// still does, replaced by one job. It reports false if nothing is held up.
func (w *worker) resolve(replace func(saves []job, cause error) job) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil || w.replace != nil {
		return false
	}
	w.replace, w.since = replace, time.Now()
	signal(w.changed)
	return true
}
