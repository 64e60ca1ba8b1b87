// Package editor is the tree editor without its screen, over a [Corpus] that a
// project and plain files both provide.
//
// A [Session] goes from sentence to sentence. The open one is a [Buffer], with its
// cursor, edits and undo, its [Hints], and its [Comparison] with other versions.
// The [Saver] saves and opens sentences strictly in order, and the [Searcher] keeps
// an index of the corpus in memory.
//
// All of these belong to one goroutine, the screen's, and but for Await and Close
// no method waits. Saving, indexing, loading the model and analysing sentences go on
// behind them, and hand their results back through [Session.Wake] and [Session.Sync].
package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"rehang/conllu"
	"rehang/editor/advice"
	"rehang/treebank"
)

// A Session is one person's time in the editor. It goes from sentence to
// sentence, and joins the parts that do the rest.
type Session struct {
	Options
	Buffer   *Buffer // the open sentence; nil until there is one
	Queue    Queue
	Saver    *Saver
	Searcher *Searcher
	Rulings  Rulebook // the whole project's, shown as guidelines beside their label or word
	Letters  Letters
	Message  Message // what the last command, or the background, has to say
	Asking   bool    // the screen is asking a question about the buffer, which must then stay as it is
	Stay     bool    // the cursor stays on a word after a pick

	corpus   Corpus
	ctx      context.Context
	cancel   context.CancelFunc
	readers  sync.WaitGroup // of the corpus, in the background
	closed   bool
	mail     *mailbox
	hinter   hinter
	playback playback
	reindex  chan struct{} // asks for the index to be brought up to date at once

	walk     Walk
	aside    Walk                   // the list that a search has interrupted
	finished treebank.ID            // the sentence that an undo would now reopen
	drafts   map[treebank.ID]string // those edited and left unfinished, with their sent_ids
	clashes  map[treebank.ID]*clash
	rescued  []rescue // from earlier sittings, on offer
}

// A Message is a line for the person.
type Message struct {
	Text  string
	Error bool
}

// oneFrame is time enough for the screen to be drawn.
const oneFrame = 15 * time.Millisecond

// Start begins a session and the opening of its first sentence. Close it when done.
func Start(corpus Corpus, opts Options) *Session {
	if len(opts.Columns) == 0 {
		opts.Columns = ColumnsOf(nil)
	}
	s := &Session{
		Options: opts, corpus: corpus, mail: newMailbox(), reindex: make(chan struct{}, 1),
		playback: playback{func() {}, make(map[string]bool)},
		drafts:   make(map[treebank.ID]string), clashes: make(map[treebank.ID]*clash),
	}
	s.Rulings.session = s
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.Saver = startSaver(s.ctx, corpus, s.mail, s.Fail)
	s.Searcher = &Searcher{Index: advice.NewIndex(opts.Cache), ctx: s.ctx, mail: s.mail}
	s.hinter = hinter{search: s.Searcher, rules: opts.Scheme, mail: s.mail, changed: s.advise, fail: s.Fail, loading: opts.Model != nil}
	s.begin()
	// The rest starts once the first sentence is open and has had time to be drawn.
	s.readers.Add(1)
	s.Saver.afterwards(func() {
		defer s.readers.Done()
		time.Sleep(oneFrame)
		if opts.Model != nil {
			s.readers.Go(func() { s.hinter.follow(s.ctx, opts.Model) })
		}
		s.followCorpus()
	})
	s.loadQueue()
	return s
}

// Wake is signalled when the background has something for Sync.
func (s *Session) Wake() <-chan struct{} { return s.mail.wake }

// Done is closed when the session is.
func (s *Session) Done() <-chan struct{} { return s.ctx.Done() }

// Quiet returns a channel that is closed once a closed session no longer reads its
// corpus. Close does not wait for that, as a model may be loading.
func (s *Session) Quiet() <-chan struct{} {
	quiet := make(chan struct{})
	go func() {
		s.readers.Wait()
		<-s.Saver.worker.stopped
		close(quiet)
	}()
	return quiet
}

// Sync takes in what the background has done.
func (s *Session) Sync() { s.mail.deliver() }

// Idle reports whether nothing that has been asked for is still under way.
func (s *Session) Idle() bool {
	jobs, err := s.Saver.worker.state()
	analyzing := s.hinter.analyzer != nil && s.hinter.analyzer.Busy()
	return (err != nil || len(jobs) == 0 && !s.Queue.pending) && s.mail.empty() &&
		(s.Buffer == nil || !s.Buffer.tagsDue) && !s.hinter.loading && !analyzing && s.Searcher.Indexed() && !s.Searcher.last.Running()
}

// Say sets the message.
func (s *Session) Say(format string, args ...any) {
	s.Message = Message{Text: fmt.Sprintf(format, args...)}
}

// Fail sets the message to an error, if there is one.
func (s *Session) Fail(err error) {
	if err != nil {
		s.Message = Message{Text: err.Error(), Error: true}
	}
}

// save queues a change of the buffer.
func (s *Session) save(c treebank.Change, before *conllu.Sentence) {
	b := s.Buffer
	s.Saver.save(c, before)
	s.Queue.set(b.entry())
	s.finished = 0
	undone := b.history.undone
	reopened := len(undone) > 0 && undone[len(undone)-1].finished
	s.noteDraft(c, len(b.history.done) > 1 || reopened)
	if c.Finished {
		delete(s.clashes, c.ID)
		s.hinter.memory.Learn(c.ID, c.Sentence)
		s.Saver.afterwards(func() { signal(s.reindex) })
	} else {
		s.hinter.memory.Forget(c.ID)
	}
	if !advice.SameReading(before, c.Sentence) {
		s.lookAhead()
	}
}

// noteDraft keeps track of the work that will not count until it is finished. In a
// plain file every edit counts at once, unless the file is to go back to a project.
func (s *Session) noteDraft(c treebank.Change, edited bool) {
	_, offline := c.Sentence.Meta(treebank.StateKey)
	if edited && !c.Finished && (offline || !s.Files) {
		s.drafts[c.ID] = c.Sentence.ID()
	} else {
		delete(s.drafts, c.ID)
	}
}

// Drafts returns how many sentences the person has edited and not finished, in this
// sitting or in an annotator's queue, and the sent_ids of those that have one.
func (s *Session) Drafts() (n int, sentIDs []string) {
	drafts := maps.Clone(s.drafts)
	for _, e := range s.Queue.entries {
		if _, touched := s.Queue.touched[e.ID]; e.State == treebank.Draft && !touched && !s.Files && s.Role != Adjudicating {
			drafts[e.ID] = cmp.Or(s.Searcher.Index.Peek(e.ID), new(conllu.Sentence)).ID()
		}
	}
	for _, id := range slices.Sorted(maps.Keys(drafts)) {
		if drafts[id] != "" {
			sentIDs = append(sentIDs, drafts[id])
		}
	}
	return len(drafts), sentIDs
}

// Await waits for news from the background and takes it in, provided that needed is true.
// It returns false if it is not, or if no news will come: there is a conflict, or a
// job has been failing for as long as patience, or has had no answer for [Patience].
func (s *Session) Await(patience time.Duration, needed func() bool) bool {
	_, err := s.Saver.worker.state()
	if errors.Is(err, ErrSlow) {
		patience = Patience
	}
	reading := errors.Is(err, ErrSlow) && s.Files // a large file, which cannot be closed sooner
	if !needed() || errors.Is(err, treebank.ErrConflict) || err != nil && !reading && s.Saver.worker.inHand() >= patience {
		return false
	}
	select {
	case <-s.mail.wake:
	case <-time.After(retryBusy): // the screen may have taken the signal
	}
	s.Sync()
	return true
}

// Patience is how long closing lets one save fail or hang.
const Patience = 5 * time.Second

// Close waits for the saves, as Await does, and ends the session. What cannot be saved
// goes to a file, which the error names, and is offered to its author's next session.
func (s *Session) Close(patience time.Duration) error {
	if s.closed {
		return nil
	}
	s.closed = true
	working := func() bool {
		jobs, _ := s.Saver.worker.state()
		return len(jobs) > 0 || s.Saver.Waiting()
	}
	for s.Await(patience, working) {
		continue
	}
	s.cancel()
	select {
	case <-s.Saver.worker.stopped:
	case <-time.After(retryBusy): // it hangs; should it yet save, putting the edits back will change nothing
	}
	jobs, cause := s.Saver.worker.state()
	return s.rescuer().keep(jobs, cmp.Or(cause, ErrSlow))
}
