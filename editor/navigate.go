package editor

import (
	"errors"
	"slices"
	"time"

	"rehang/conllu"
	"rehang/internal/report"
	"rehang/treebank"
)

// opened is a sentence fetched for the screen.
type opened struct {
	task          *treebank.Task
	before, after *conllu.Sentence
}

// fetch, on the worker, opens a sentence and looks at its neighbours.
func (s *Session) fetch(id treebank.ID) (*opened, error) {
	task, err := s.corpus.Open(id)
	if err != nil {
		return nil, err
	}
	peek := func(id treebank.ID) *conllu.Sentence {
		if id == 0 {
			return nil
		}
		neighbour, _ := s.corpus.Peek(id) // context is not worth an error
		return neighbour
	}
	return &opened{task, peek(task.Before), peek(task.After)}, nil
}

// show makes the buffer of o, with the cursor on a word, or for 0 on the first one or the first difference.
func (s *Session) show(o *opened, word int) {
	b := newBuffer(o.task, word, &s.Options, host{s.save, s.hinter.forTask(o.task), s.Say}, s.clashes[o.task.ID])
	b.Before, b.After = o.before, o.after
	s.Buffer, s.finished = b, 0
	s.Rulings.set(o.task.Rulings)
	if n, _ := s.Queue.Find(o.task.ID); n == 0 && !s.Queue.pending {
		s.loadQueue()
	}
	time.AfterFunc(oneFrame, func() { s.mail.post(b.markTags) })
	s.lookAhead()
}

// Open opens a sentence at a word.
func (s *Session) Open(id treebank.ID, word int) { s.open(id, word) }

func (s *Session) open(id treebank.ID, word int, then ...func()) {
	s.openFound(func() (treebank.ID, error) { return id, nil }, word, then...)
}

// openFound opens the sentence that find, on the worker, returns. If there is none it says so.
func (s *Session) openFound(find func() (treebank.ID, error), word int, then ...func()) {
	var id treebank.ID // find may have changed the corpus, and is not repeated if only the opening fails
	s.Saver.await(func() (func(), error) {
		var o *opened
		var err error
		if id == 0 {
			id, err = find()
		}
		if err == nil {
			o, err = s.fetch(id)
		}
		if err != nil && !errors.Is(err, treebank.ErrDone) {
			return nil, err
		}
		return func() {
			if o != nil {
				s.show(o, word)
			} else if s.Buffer != nil {
				s.Say("All done: no other sentence is waiting.")
			}
			for _, f := range then {
				f()
			}
		}, nil
	})
}

// begin opens the first sentence. If all are finished, that is the first in the queue.
func (s *Session) begin() {
	s.walk = Walk{Title: s.Title, Hits: s.Hits, route: len(s.Hits) > 0}
	switch {
	case s.At != 0:
		s.walk.At = max(0, slices.IndexFunc(s.Hits, func(h treebank.Hit) bool { return h.ID == s.At }))
		s.open(s.At, s.Word)
	case s.walk.route:
		s.visit(0)
	default:
		s.openFound(func() (treebank.ID, error) {
			id, err := s.corpus.Next(0)
			if errors.Is(err, treebank.ErrDone) && s.Role != Adjudicating {
				if queue, _ := s.corpus.Queue(); len(queue) > 0 {
					s.mail.post(func() { s.Say("All done: every sentence is finished.") })
					return queue[0].ID, nil
				}
			}
			return id, err
		}, 0)
	}
}

// Finish records the sentence as checked, or as decided, and opens the next. It goes
// instead to whatever stands in the way, and says what that is.
func (s *Session) Finish() error {
	b := s.Buffer
	already := b.Finished()
	if err := b.finish(); err != nil {
		return err
	}
	if already {
		s.onward()
		return nil
	}
	s.onward(func() {
		s.finished = b.Task.ID
		if untagged := len(b.untagged()); untagged > 0 && !s.Files && s.Message.Text == "" {
			s.Say("Finished, with %s untagged. Undo reopens it.", report.Count(untagged, "word"))
		}
	})
	return nil
}

// onward opens the sentence that comes after a finished one.
func (s *Session) onward(then ...func()) {
	id := s.Buffer.Task.ID
	if !s.walk.route {
		s.openFound(func() (treebank.ID, error) { return s.corpus.Next(id) }, 0, then...)
		return
	}
	if at := s.walk.beyond(id, 1); at >= 0 {
		s.visit(at, then...)
		return
	}
	s.openFound(func() (treebank.ID, error) { return 0, treebank.ErrDone }, 0, then...)
}

// Turn opens the next sentence (by is 1) or the one before (-1): in the list
// being worked through, else in the queue, else in the text.
func (s *Session) Turn(by int) error {
	task := s.Buffer.Task
	if s.walk.route {
		at := s.walk.beyond(task.ID, by)
		if at < 0 {
			return errEnd(by)
		}
		s.visit(at)
		return nil
	}
	if n, _ := s.Queue.Find(task.ID); n > 0 && n+by > 0 && n+by <= s.Queue.Len() {
		s.open(s.Queue.entries[n+by-1].ID, 0)
		return nil
	}
	s.openFound(func() (treebank.ID, error) {
		queue, err := s.corpus.Queue()
		if err != nil {
			return 0, err
		}
		at := slices.IndexFunc(queue, func(e treebank.Entry) bool { return e.ID == task.ID })
		switch {
		case at >= 0 && at+by >= 0 && at+by < len(queue):
			return queue[at+by].ID, nil
		case at < 0 && by < 0 && task.Before != 0:
			return task.Before, nil
		case at < 0 && by > 0 && task.After != 0:
			return task.After, nil
		case by > 0: // more work may have come, or be there for the taking
			if id, err := s.corpus.Next(task.ID); err == nil && !slices.ContainsFunc(queue, func(e treebank.Entry) bool { return e.ID == id }) {
				return id, nil
			}
		}
		return 0, errEnd(by)
	}, 0)
	return nil
}

func errEnd(by int) error {
	if by < 0 {
		return errors.New("this is the first sentence")
	}
	return errors.New("this is the last sentence")
}

// SplitSentence ends the sentence before the word under the cursor.
func (s *Session) SplitSentence() error {
	id, before := s.Buffer.Task.ID, s.Buffer.Word()
	if before == 1 {
		return errors.New("put the cursor on the word that is to begin the new sentence")
	}
	message := "Split. The rest is now the next sentence."
	if first, second, err := conllu.Split(s.Buffer.Sentence(), before-1); err == nil {
		message = withCaveats(message, append(first.TakeCaveats(), second.TakeCaveats()...))
	}
	s.segment(func() (treebank.ID, error) { return s.corpus.Split(id, before) }, func() { s.Say("%s", message) })
	return nil
}

// JoinSentence joins the sentence with the one after it.
func (s *Session) JoinSentence() error {
	id, message := s.Buffer.Task.ID, "Joined with the next sentence."
	if next := s.Buffer.After; next != nil {
		if whole, err := conllu.Join(s.Buffer.Sentence(), next); err == nil {
			message = withCaveats(message, whole.TakeCaveats())
		}
	}
	s.segment(func() (treebank.ID, error) { return s.corpus.Join(id) }, func() { s.Say("%s", message) })
	return nil
}

// unsegment takes back the split or join that made the sentence.
func (s *Session) unsegment() {
	id, words := s.Buffer.Task.ID, len(s.Buffer.Sentence().Words)
	s.segment(func() (treebank.ID, error) { return s.corpus.Unsegment(id) }, func() {
		if len(s.Buffer.Sentence().Words) > words {
			s.Say("Undid the split.")
		} else {
			s.Say("Undid the join.")
		}
	})
}

func (s *Session) segment(do func() (treebank.ID, error), then func()) {
	old := s.Buffer.Task.ID
	s.Queue.entries, s.Queue.places = nil, nil
	s.openFound(do, 0, then, func() {
		signal(s.reindex)
		_, draft := s.drafts[old]
		delete(s.drafts, old)
		s.noteDraft(treebank.Change{ID: s.Buffer.Task.ID, Sentence: s.Buffer.Sentence()}, draft)
	})
	s.loadQueue()
}
