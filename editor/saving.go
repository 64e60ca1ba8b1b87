package editor

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"rehang/conllu"
	"rehang/internal/files"
)

// Patience is how long closing waits for a save that keeps failing.
const Patience = 5 * time.Second

// save queues the sheet's present state.
func (s *Session) save(action Action, summary string, before *conllu.Sentence) {
	sh := s.Sheet
	c := Change{ID: sh.Task.ID, Sentence: sh.Sentence(), Action: action, Finished: sh.Finished(), Summary: summary}
	s.worker.add(job{change: &c, before: before, run: func() error { return s.corpus.Save(c) }})
	s.updateEntry()
}

// Unsaved reports whether an edit or note is not yet on disk, and what, if anything, holds it up.
// After ErrConflict nothing is saved or opened until Reapply or Yield is called.
func (s *Session) Unsaved() (bool, error) {
	jobs, err := s.worker.state()
	return slices.ContainsFunc(jobs, func(j job) bool { return j.change != nil || j.note != nil }), err
}

// Reapply ends a conflict by making the waiting edits again, on the sentence as it now is.
func (s *Session) Reapply() {
	if _, err := s.worker.state(); !errors.Is(err, ErrConflict) {
		return
	}
	s.resolve(func(saves []job, _ error) job {
		c, base := *saves[len(saves)-1].change, saves[0].before
		c.Finished = c.Finished && s.Role != Adjudicating // there may be a reading that they have not seen
		if c.Action, c.Summary = Edit, "reapplied after a change elsewhere"; c.Finished {
			c.Action = Finish
		}
		return job{change: &c, before: base, run: func() error {
			task, err := s.corpus.Open(c.ID)
			if err != nil {
				return err
			}
			again := c
			again.Sentence = rebase(base, c.Sentence, task.Sentence)
			if err = s.corpus.Save(again); err != nil {
				return err
			}
			return s.reopen(c.ID, "Your edits are saved on top of the other change.")
		}}
	})
}

// Yield gives up the edits that cannot be saved, so that work can go on.
// Unless they lost to a change made elsewhere, they are kept in a file.
func (s *Session) Yield() {
	s.resolve(func(saves []job, cause error) job {
		message := "The other change stands."
		if !errors.Is(cause, ErrConflict) {
			message = s.rescue(saves, cause).Error()
		}
		return job{run: func() error { return s.reopen(saves[0].change.ID, message) }}
	})
}

// resolve replaces the saves that are held up, and keeps keys waiting until it is done.
func (s *Session) resolve(replace func(saves []job, cause error) job) {
	release := sync.OnceFunc(func() { s.post(func() { s.opening-- }) })
	held := s.worker.resolve(func(saves []job, cause error) job {
		j := job{run: func() error { return nil }}
		if len(saves) > 0 {
			j = replace(saves, cause)
		}
		run := j.run
		j.run = func() error { defer release(); return run() }
		return j
	})
	if held {
		s.opening++
	}
}

// reopen, on the worker, shows a sentence afresh if it is the open one.
func (s *Session) reopen(id ID, message string) error {
	o, err := s.fetch(id)
	if errors.Is(err, ErrBusy) {
		return err
	}
	s.post(func() { // a sentence that has gone stays on the screen as it was
		if sh := s.Sheet; o != nil && sh.Task.ID == id {
			s.show(o, sh.Cursor.Word)
		}
		s.Say("%s", message)
	})
	return nil
}

// rebase returns theirs with the columns in which mine differs from base.
// Where the two cannot be combined in one tree it returns mine.
func rebase(base, mine, theirs *conllu.Sentence) *conllu.Sentence {
	if theirs == nil || !sameRows(base, mine) || !sameRows(base, theirs) {
		return mine
	}
	both := theirs.Clone()
	for id, w := range both.Rows() {
		was, now := base.Row(id), mine.Row(id)
		for c := conllu.Form; c <= conllu.Misc; c++ {
			if was.Get(c) != now.Get(c) {
				w.Copy(c, now)
			}
		}
		if !slices.Equal(was.Extra, now.Extra) {
			w.Extra = now.Extra
		}
	}
	if !slices.Equal(base.Comments, mine.Comments) {
		both.Comments = mine.Comments
	}
	if both.CheckTree() != nil && mine.CheckTree() == nil {
		return mine
	}
	return both
}

func sameRows(a, b *conllu.Sentence) bool {
	return a.SameWords(b) &&
		slices.EqualFunc(a.Tokens, b.Tokens, func(x, y conllu.Multiword) bool { return x.First == y.First && x.Last == y.Last }) &&
		slices.EqualFunc(a.Empty, b.Empty, func(x, y conllu.EmptyNode) bool { return x.ID == y.ID })
}

// Close waits for the saves and ends the session. What cannot be saved by the
// deadline, or is in conflict, goes to a file in RescueDir, which the error names.
func (s *Session) Close(deadline time.Time) error {
	if s.closed {
		return nil
	}
	s.closed = true
	working := func() bool {
		jobs, _ := s.worker.state()
		return len(jobs) > 0 || s.Waiting()
	}
	for s.Await(deadline, working) {
		continue
	}
	s.cancel()
	<-s.worker.stopped
	jobs, cause := s.worker.state()
	return s.rescue(jobs, cause)
}

// Await waits for news from the background and takes it in, provided that
// needed is true. It returns false if it is not, or if no news will come: there
// is a conflict, or a job is still failing at the deadline.
func (s *Session) Await(deadline time.Time, needed func() bool) bool {
	if _, err := s.worker.state(); !needed() || errors.Is(err, ErrConflict) || err != nil && time.Now().After(deadline) {
		return false
	}
	select {
	case <-s.wake:
	case <-time.After(retryBusy): // the screen may have taken the signal
	}
	s.Sync()
	return true
}

// rescue writes the last state of each sentence with jobs left undone to a file.
func (s *Session) rescue(jobs []job, cause error) error {
	var sentences []*conllu.Sentence
	place := make(map[ID]int)
	for _, j := range jobs {
		if c := j.change; c != nil {
			if _, ok := place[c.ID]; !ok {
				place[c.ID], sentences = len(sentences), append(sentences, nil)
			}
			sentences[place[c.ID]] = c.Sentence
		} else if j.note != nil {
			noted := j.before.Clone()
			noted.SetMeta("unsaved_note", j.note.Text)
			sentences = append(sentences, noted)
		}
	}
	if len(sentences) == 0 {
		return nil
	}
	name := "unsaved-" + time.Now().Format("20060102-150405.000000") + ".conllu"
	home, _ := os.UserHomeDir()
	var failure error
	for _, dir := range []string{cmp.Or(s.RescueDir, "."), cmp.Or(home, os.TempDir()), os.TempDir()} { // one may be on a disk with room
		path := filepath.Join(dir, name)
		err := files.WriteMode(path, 0o600, func(w io.Writer) error { return conllu.WriteAll(w, sentences) })
		if err == nil {
			return fmt.Errorf("%s: this file holds the edits that could not be saved: %w", path, cause)
		}
		failure = cmp.Or(failure, err)
	}
	var text strings.Builder
	_ = conllu.WriteAll(&text, sentences) // to memory
	return fmt.Errorf("some edits could not be saved (%w), nor kept in a file (%w); here they are, with two spaces for each tab:\n\n%s",
		cause, failure, strings.ReplaceAll(text.String(), "\t", "  "))
}
