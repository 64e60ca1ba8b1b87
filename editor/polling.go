package editor

import (
	"errors"
	"time"

	"rehang/parser"
)

// pollEvery is how often a session looks for changes made elsewhere.
const pollEvery = 2 * time.Second

// poll calls check now and then, and whenever it is asked to.
func (s *Session) poll(check func(), asked <-chan struct{}) {
	tick := time.NewTicker(pollEvery)
	defer tick.Stop()
	for {
		check()
		select {
		case <-tick.C:
		case <-asked:
		case <-s.ctx.Done():
			return
		}
	}
}

// indexer returns a function that brings the index up to date.
func (s *Session) indexer() func() {
	var version Version
	first, warned := true, 0
	return func() {
		changed := make(map[ID]bool)
		now, err := s.index.update(s.ctx, s.corpus, version, func(id ID) {
			if !first {
				changed[id] = true
			}
		})
		switch {
		case err == nil:
			version = now
		case !errors.Is(err, ErrBusy):
			s.post(func() { s.Fail(err) })
		}
		if s.Warnings != nil {
			if all := s.Warnings(); len(all) > warned {
				warned = len(all)
				s.post(func() { s.Fail(errors.New(all[len(all)-1])) })
			}
		}
		if first || len(changed) > 0 {
			s.post(func() { s.tookIn(changed) })
		}
		first = false
	}
}

// tookIn follows an update of the index.
func (s *Session) tookIn(changed map[ID]bool) {
	first := !s.indexed
	s.indexed = true
	sh := s.Sheet
	if sh == nil {
		return
	}
	if len(changed) > 1 || !changed[sh.Task.ID] {
		sh.usage = nil
	}
	switch {
	case first && sh.analysis == nil:
		s.advise()
	case changed[sh.Task.ID] && s.Role != Adjudicating:
		s.follow(sh)
	}
}

// follow shows the open sentence afresh if it has been changed elsewhere.
// If the person is busy with it, that is left for the next save to find.
func (s *Session) follow(sh *Sheet) {
	theirs := s.Peek(sh.Task.ID)
	if unsaved, _ := s.Unsaved(); unsaved || s.Asking || s.Waiting() || theirs != nil && theirs.String() == sh.Sentence().String() {
		return
	}
	s.await(func() (func(), error) {
		o, err := s.fetch(sh.Task.ID)
		return func() {
			was, now := *sh.Sentence(), *o.task.Sentence
			if now.String() != was.String() {
				s.show(o, sh.Cursor.Word)
			}
			if was.Comments, now.Comments = nil, nil; now.String() != was.String() {
				s.Say("This sentence was changed elsewhere, and is shown as it now is.")
			}
		}, err
	})
}

// modelLoader returns a function that looks for a new model.
// One that replaces another serves from the next sentence on.
func (s *Session) modelLoader() func() {
	var last *parser.Model
	first := true
	return func() {
		model, name, err := s.Model()
		if !first && (err != nil || model == last) {
			return
		}
		first, last = false, model
		s.post(func() {
			s.Fail(err)
			s.model, s.modelName = model, name
			if !s.modelKnown {
				s.modelKnown = true
				s.advise()
			}
		})
	}
}
