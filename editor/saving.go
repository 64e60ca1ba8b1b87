package editor

import (
	"context"
	"errors"
	"slices"
	"sync"

	"rehang/conllu"
	"rehang/treebank"
)

// A Saver uses the corpus for a session, one job at a time, so that no
// sentence is read before the edits made so far are saved.
type Saver struct {
	corpus  Corpus
	worker  *worker
	mail    *mailbox
	fail    func(error)
	waiting int // jobs that will change the buffer
}

func startSaver(ctx context.Context, corpus Corpus, mail *mailbox, fail func(error)) *Saver {
	return &Saver{corpus: corpus, worker: startWorker(ctx, func() { signal(mail.wake) }), mail: mail, fail: fail}
}

// Waiting reports whether the buffer is about to change. Keys must be held until it has.
func (v *Saver) Waiting() bool { return v.waiting > 0 }

// Unsaved reports whether an edit or note is not yet on disk, and what, if anything, holds it up.
// After ErrConflict nothing is saved or opened until [Session.Reapply] or [Session.Yield] is called.
func (v *Saver) Unsaved() (bool, error) {
	jobs, err := v.worker.state()
	return slices.ContainsFunc(jobs, func(j job) bool { return j.change != nil || j.note != nil }), err
}

func (v *Saver) save(c treebank.Change, before *conllu.Sentence) {
	v.worker.add(job{id: c.ID, change: &c, before: before, run: func() error { return v.corpus.Save(c) }})
}

// note saves a note on a sentence. If the corpus refuses it, as it would again, refused is called.
func (v *Saver) note(id treebank.ID, on *conllu.Sentence, n treebank.Note, refused func()) {
	v.worker.add(job{id: id, note: &n, before: on, run: func() error {
		err := v.corpus.Note(id, n)
		if err == nil || errors.Is(err, treebank.ErrBusy) {
			return err
		}
		v.mail.post(func() {
			refused()
			v.fail(err)
		})
		return nil
	}})
}

// afterwards starts work on a goroutine of its own, once the jobs so far are done.
func (v *Saver) afterwards(work func()) {
	v.worker.add(job{run: func() error {
		go work()
		return nil
	}})
}

// await runs work whose result later keys depend on, and then that result on the
// screen's goroutine. It tries again while the corpus is busy, and reports any other error.
func (v *Saver) await(work func() (then func(), err error)) {
	v.waiting++
	v.worker.add(job{run: func() error {
		then, err := work()
		if errors.Is(err, treebank.ErrBusy) {
			return err
		}
		v.mail.post(func() {
			v.waiting--
			if err != nil {
				v.fail(err)
			} else {
				then()
			}
		})
		return nil
	}})
}

// resolve replaces the saves that are held up, and keeps keys waiting until it is done.
func (v *Saver) resolve(replace func(saves []job, cause error) job) {
	release := sync.OnceFunc(func() { v.mail.post(func() { v.waiting-- }) })
	held := v.worker.resolve(func(saves []job, cause error) job {
		j := job{run: func() error { return nil }}
		if len(saves) > 0 {
			j = replace(saves, cause)
		}
		run := j.run
		j.run = func() error { defer release(); return run() }
		return j
	})
	if held {
		v.waiting++
	}
}
