package editor

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"rehang/conllu"
	"rehang/internal/report"
	"rehang/treebank"
)

// An edit is a person's work on one sentence, which could not be saved as it was.
type edit struct {
	id         treebank.ID
	base, mine *conllu.Sentence
	finished   bool
}

// A clash is the cells that an edit and a change made elsewhere both changed, differently.
type clash struct {
	mine, theirs, merged *conllu.Sentence
	conflicts            []conllu.Conflict
}

// Reapply ends a conflict by merging the waiting edits with the sentence as it now is.
func (s *Session) Reapply() {
	if _, err := s.Saver.Unsaved(); !errors.Is(err, treebank.ErrConflict) {
		return
	}
	s.Saver.resolve(func(saves []job, _ error) job {
		last := saves[len(saves)-1].change
		e := edit{last.ID, saves[0].before, last.Sentence, last.Finished}
		return job{id: e.id, change: last, before: e.base, run: func() error {
			clashes, err := s.merge(e, "reapplied after a change elsewhere")
			if err != nil {
				return err
			}
			return s.reopen(e.id, "Your edits are saved on top of the other change."+clashNotice(clashes))
		}}
	})
}

// merge, on the worker, saves an edit merged with the sentence as it now is, and returns
// the number of cells in which they clash. In those the edit's value is saved, in a
// draft, and each is a dispute until the sentence is finished.
func (s *Session) merge(e edit, summary string) (clashes int, err error) {
	task, err := s.corpus.Open(e.id)
	if err != nil {
		return 0, err
	}
	theirs := cmp.Or(task.Sentence, task.Merged, e.base)
	merged, conflicts := conllu.Merge(e.base, e.mine, theirs)
	c := treebank.Change{ID: e.id, Sentence: merged, Action: treebank.Edit, Summary: summary}
	// An adjudicator may not have seen every annotation.
	if e.finished && len(conflicts) == 0 && s.Role != Adjudicating && merged.CheckTree() == nil {
		c.Action, c.Finished = treebank.Finish, true
	}
	if task.State == treebank.Finished && merged.Equal(theirs) && s.Role != Adjudicating {
		return 0, nil
	}
	if err := s.corpus.Save(c); err != nil {
		return 0, err
	}
	s.mail.post(func() {
		s.noteDraft(c, true)
		s.loadQueue()
		if len(conflicts) > 0 {
			s.clashes[e.id] = &clash{e.mine, theirs, merged, conflicts}
		}
	})
	return len(conflicts), nil
}

func clashNotice(clashes int) string {
	if clashes == 0 {
		return ""
	}
	return fmt.Sprintf(" Both changed %s, marked ≠: choose whose value stays.", report.Count(clashes, "cell"))
}

// Yield gives up the edits that cannot be saved, so that work can go on.
// Unless they lost to a change made elsewhere, they are kept in a file.
func (s *Session) Yield() {
	rescuer := s.rescuer()
	s.Saver.resolve(func(saves []job, cause error) job {
		message := sync.OnceValue(func() string {
			if errors.Is(cause, treebank.ErrConflict) {
				return "The other change stands."
			}
			return rescuer.keep(saves, cause).Error()
		})
		s.mail.post(func() { delete(s.drafts, saves[0].id) })
		return job{run: func() error { return s.reopen(saves[0].id, message()) }}
	})
}

// reopen, on the worker, shows a sentence afresh if it is the open one.
func (s *Session) reopen(id treebank.ID, message string) error {
	o, err := s.fetch(id)
	if errors.Is(err, treebank.ErrBusy) {
		return err
	}
	s.mail.post(func() { // a sentence that has gone stays on the screen as it was
		if b := s.Buffer; o != nil && b.Task.ID == id {
			word := b.Cursor.Word
			if s.clashes[id] != nil {
				word = 0
			}
			s.show(o, word)
		}
		s.Say("%s", message)
	})
	return nil
}
