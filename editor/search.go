package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"rehang/corpus/scheme"
	"rehang/editor/advice"
	"rehang/treebank"
)

// A Searcher keeps a session's index, and looks things up in it in the background.
type Searcher struct {
	Index *advice.Index

	ctx     context.Context
	mail    *mailbox
	indexed bool
	last    *Search
	lastKey atomic.Pointer[time.Time]
}

// A Search is the matches of a query, as far as they have been found. It fills as [Session.Sync] is called.
type Search struct {
	Hits []treebank.Hit
	Err  error // why the text is no query

	stop context.CancelFunc // nil once it has ended
}

// Running reports whether more hits may come.
func (r *Search) Running() bool { return r != nil && r.stop != nil }

// Indexed reports whether the index has had every sentence.
func (f *Searcher) Indexed() bool { return f.indexed }

// MakeWay has the filling of the index stand still for long enough that a key is
// saved and drawn: they would share a core, the store's lock and the collector.
func (f *Searcher) MakeWay() { f.lastKey.Store(new(time.Now())) }

func (f *Searcher) giveWay() {
	const forKey = 20 * time.Millisecond
	if at := f.lastKey.Swap(nil); at != nil {
		time.Sleep(forKey - time.Since(*at))
	}
}

// Search stops any earlier search, and starts [advice.Index.Search].
func (f *Searcher) Search(text string) *Search {
	return f.start(func(ctx context.Context, report func([]treebank.Hit)) ([]treebank.Hit, error) {
		return f.Index.Search(ctx, text, report)
	})
}

// List is Search for [advice.Index.List].
func (f *Searcher) List(text string, queue *Queue) *Search {
	entries := slices.Clone(queue.entries)
	return f.start(func(ctx context.Context, report func([]treebank.Hit)) ([]treebank.Hit, error) {
		return f.Index.List(ctx, text, entries, report)
	})
}

func (f *Searcher) start(find func(context.Context, func([]treebank.Hit)) ([]treebank.Hit, error)) *Search {
	if f.last.Running() {
		f.last.stop()
	}
	ctx, stop := context.WithCancel(f.ctx)
	r := &Search{stop: stop}
	f.last = r
	go func() {
		defer stop()
		hits, err := find(ctx, func(sofar []treebank.Hit) { f.mail.post(func() { r.Hits = sofar }) })
		f.mail.post(func() { r.Hits, r.Err, r.stop = hits, err, nil })
	}()
	return r
}

// followCorpus, in the background, fills the index and keeps it up to date.
func (s *Session) followCorpus() {
	var version treebank.Version
	warned, rules := 0, s.Scheme
	for first := true; ; first = false {
		changed := make(map[treebank.ID]bool)
		now, err := s.Searcher.Index.Update(s.ctx, s.corpus.Trees, version, func(id treebank.ID) {
			s.Searcher.giveWay()
			if !first {
				changed[id] = true
			}
		})
		switch {
		case err == nil:
			version = now
		case !errors.Is(err, treebank.ErrBusy):
			s.mail.post(func() { s.Fail(err) })
		}
		if s.Warnings != nil {
			if all := s.Warnings(); len(all) > warned {
				warned = len(all)
				s.mail.post(func() { s.Fail(errors.New(all[len(all)-1])) })
			}
		}
		s.checkInbox()
		if first {
			rescued := s.findRescued()
			s.mail.post(func() { s.rescued = rescued })
		}
		was := rules
		if s.LatestScheme != nil {
			rules = s.LatestScheme()
		}
		if first || rules != was {
			s.prepare(rules)
		}
		if first || len(changed) > 0 {
			s.mail.post(func() { s.tookIn(changed) })
		}
		select {
		case <-time.After(pollEvery):
		case <-s.reindex:
		case <-s.ctx.Done():
			return
		}
	}
}

// prepare, in the background, reads what a scheme needs, and then has the session go by it.
func (s *Session) prepare(rules *scheme.Scheme) {
	_, err := rules.Level()
	s.mail.post(func() {
		if err != nil {
			s.Fail(fmt.Errorf("going on without levels 4 and 5: %w", err))
		}
		if rules == s.Scheme {
			return
		}
		s.Scheme, s.hinter.rules = rules, rules
		if s.Buffer != nil {
			s.Buffer.mark()
		}
	})
}

// tookIn follows an update of the index.
func (s *Session) tookIn(changed map[treebank.ID]bool) {
	first := !s.Searcher.indexed
	s.Searcher.indexed = true
	if first { // what has changed since the queue was read is no news to the index
		s.loadQueue()
	}
	b := s.Buffer
	if b == nil {
		return
	}
	if len(changed) > 1 || !changed[b.Task.ID] {
		b.usage = nil
	}
	for id := range changed {
		if n, _ := s.Queue.Find(id); n > 0 && !s.Searcher.Index.Has(id) { // it was cut anew or withdrawn elsewhere
			s.loadQueue()
			break
		}
	}
	switch {
	case first:
		b.mark()
		s.lookAhead()
	case changed[b.Task.ID]:
		s.follow(b)
	}
}

// follow shows the open sentence afresh if it has been changed elsewhere.
// If the person is busy with it, that is left for the next save to find.
func (s *Session) follow(b *Buffer) {
	theirs := s.Searcher.Index.Peek(b.Task.ID)
	if unsaved, _ := s.Saver.Unsaved(); unsaved || s.Asking || s.Saver.Waiting() || theirs != nil && theirs.Equal(b.Sentence()) {
		return
	}
	s.Saver.await(func() (func(), error) {
		o, err := s.fetch(b.Task.ID)
		return func() {
			was, now := *b.Sentence(), *o.task.Sentence
			if !now.Equal(&was) {
				s.show(o, b.Cursor.Word)
			}
			was.Comments, now.Comments = nil, nil
			if !now.Equal(&was) {
				s.Say("This sentence was changed elsewhere, and is shown as it now is.")
			}
		}, err
	})
}
