package editor

import (
	"errors"
	"slices"

	"rehang/conllu"
)

// opened is a sentence fetched for the screen.
type opened struct {
	task          *Task
	before, after *conllu.Sentence
}

// fetch, on the worker, opens a sentence and looks at its neighbours.
func (s *Session) fetch(id ID) (*opened, error) {
	task, err := s.corpus.Open(id)
	if err != nil {
		return nil, err
	}
	peek := func(id ID) *conllu.Sentence {
		if id == 0 {
			return nil
		}
		neighbour, _ := s.corpus.Peek(id) // context is not worth an error
		return neighbour
	}
	return &opened{task, peek(task.Before), peek(task.After)}, nil
}

// show makes a sheet of o, with the cursor on a word, or for 0 on the first one or the first difference.
func (s *Session) show(o *opened, word int) {
	start, versions := s.compare(o.task)
	sh := newSheet(o.task, start)
	if s.Role == Adjudicating && sh.Finished() && o.task.State != Finished {
		sh.reset(step{sentence: sh.Sentence()}) // a stale decision settles nothing
	}
	sh.Before, sh.After, sh.Versions = o.before, o.after, versions
	s.Sheet, s.finished = sh, 0
	if o.task.Rulings != nil {
		s.Rulings = slices.Clone(o.task.Rulings)
	}
	sh.GoWord(word)
	s.advise()
	if first := slices.IndexFunc(sh.Marks, func(m Mark) bool { return m.Kind == Differs }); word == 0 && first >= 0 {
		sh.GoWord(first + 1)
	}
	if s.queue != nil && s.position() < 0 {
		s.loadQueue()
	}
}

// Open opens a sentence at a word.
func (s *Session) Open(id ID, word int) { s.open(id, word) }

func (s *Session) open(id ID, word int, then ...func()) {
	s.openFound(func() (ID, error) { return id, nil }, word, then...)
}

// openFound opens the sentence that find, on the worker, returns. If there is none it says so.
func (s *Session) openFound(find func() (ID, error), word int, then ...func()) {
	var id ID // find may have changed the corpus, and is not repeated if only the opening fails
	s.await(func() (func(), error) {
		var o *opened
		var err error
		if id == 0 {
			id, err = find()
		}
		if err == nil {
			o, err = s.fetch(id)
		}
		if err != nil && !errors.Is(err, ErrDone) {
			return nil, err
		}
		return func() {
			if o != nil {
				s.show(o, word)
			} else if s.Sheet != nil {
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
	switch s.walk = (Walk{Title: s.Title, Hits: s.Hits, route: len(s.Hits) > 0}); {
	case s.At != 0:
		s.walk.At = max(0, slices.IndexFunc(s.Hits, func(h Hit) bool { return h.ID == s.At }))
		s.open(s.At, s.Word)
	case s.walk.route:
		s.visit(0)
	default:
		s.openFound(func() (ID, error) {
			id, err := s.corpus.Next(0)
			if errors.Is(err, ErrDone) && s.Role != Adjudicating {
				if queue, _ := s.corpus.Queue(); len(queue) > 0 {
					s.post(func() { s.Say("All done: every sentence is finished.") })
					return queue[0].ID, nil
				}
			}
			return id, err
		}, 0)
	}
}

// onward opens the sentence that comes after a finished one.
func (s *Session) onward(then ...func()) {
	id := s.Sheet.Task.ID
	if !s.walk.route {
		s.openFound(func() (ID, error) { return s.corpus.Next(id) }, 0, then...)
		return
	}
	if at := s.walk.beyond(id, 1); at >= 0 {
		s.visit(at, then...)
		return
	}
	s.openFound(func() (ID, error) { return 0, ErrDone }, 0, then...)
}

// Turn opens the next sentence (by is 1) or the one before (-1): in the list
// being worked through, else in the queue, else in the text.
func (s *Session) Turn(by int) error {
	task := s.Sheet.Task
	if s.walk.route {
		at := s.walk.beyond(task.ID, by)
		if at < 0 {
			return errEnd(by)
		}
		s.visit(at)
		return nil
	}
	if at := s.position(); at >= 0 && at+by >= 0 && at+by < len(s.queue) {
		s.open(s.queue[at+by].ID, 0)
		return nil
	}
	s.openFound(func() (ID, error) {
		queue, err := s.corpus.Queue()
		if err != nil {
			return 0, err
		}
		at := slices.IndexFunc(queue, func(e Entry) bool { return e.ID == task.ID })
		switch {
		case at >= 0 && at+by >= 0 && at+by < len(queue):
			return queue[at+by].ID, nil
		case at < 0 && by < 0 && task.Before != 0:
			return task.Before, nil
		case at < 0 && by > 0 && task.After != 0:
			return task.After, nil
		case by > 0: // more work may have come, or be there for the taking
			if id, err := s.corpus.Next(task.ID); err == nil && !slices.ContainsFunc(queue, func(e Entry) bool { return e.ID == id }) {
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

func (s *Session) loadQueue() {
	s.inOrder(func() func() {
		queue, err := s.corpus.Queue()
		if err != nil {
			return nil // Turn asks again, and reports it
		}
		return func() {
			s.queue = append([]Entry{}, queue...)
			if s.Sheet != nil && len(s.Sheet.done) > 1 {
				s.updateEntry()
			}
		}
	})
}

// position returns the index of the open sentence in the queue, or -1.
func (s *Session) position() int {
	return slices.IndexFunc(s.queue, func(e Entry) bool { return e.ID == s.Sheet.Task.ID })
}

// Position returns the open sentence's number in the queue, 0 if it is not there, and the queue's length.
func (s *Session) Position() (n, of int) { return s.position() + 1, len(s.queue) }

func (s *Session) updateEntry() {
	if at := s.position(); at >= 0 {
		s.queue[at].State, s.queue[at].Flagged = s.Sheet.State(), s.Sheet.Flagged()
	}
}

// SplitSentence ends the sentence before the word under the cursor.
func (s *Session) SplitSentence() error {
	id, before := s.Sheet.Task.ID, s.Sheet.Word()
	if before == 1 {
		return errors.New("put the cursor on the word that is to begin the new sentence")
	}
	s.segment(func() (ID, error) { return s.corpus.Split(id, before) }, func() { s.Say("Split. The rest is now the next sentence.") })
	return nil
}

// JoinSentence joins the sentence with the one after it.
func (s *Session) JoinSentence() error {
	id := s.Sheet.Task.ID
	s.segment(func() (ID, error) { return s.corpus.Join(id) }, func() { s.Say("Joined with the next sentence.") })
	return nil
}

// unsegment takes back the split or join that made the sentence.
func (s *Session) unsegment() {
	id, words := s.Sheet.Task.ID, len(s.Sheet.Sentence().Words)
	s.segment(func() (ID, error) { return s.corpus.Unsegment(id) }, func() {
		if len(s.Sheet.Sentence().Words) > words {
			s.Say("Undid the split.")
		} else {
			s.Say("Undid the join.")
		}
	})
}

func (s *Session) segment(do func() (ID, error), then func()) {
	s.queue = nil
	s.openFound(do, 0, then, func() { signal(s.reindex) })
	s.loadQueue()
}
