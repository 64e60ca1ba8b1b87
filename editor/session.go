// Package editor is the tree editor without its screen: the cursor, edits and
// their undo, alternatives and doubts, adjudication, precedents and search,
// over a [Corpus] that a project and plain files both provide.
//
// A [Session] belongs to one goroutine, the screen's, and its methods never
// wait. Three others work behind it: one saves and opens sentences strictly in
// order, one keeps an in-memory index of the corpus, and one loads the model.
// They hand their results back through [Session.Wake] and [Session.Sync].
package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"rehang/conllu"
	"rehang/parser"
)

// A Session is one person's time in the editor.
type Session struct {
	Options
	Sheet   *Sheet  // the open sentence; nil until there is one
	Message Message // what the last command, or the background, has to say
	Asking  bool    // the screen is asking a question about the sheet, which must then stay as it is

	corpus Corpus
	worker *worker
	index  *index
	ctx    context.Context
	cancel context.CancelFunc
	closed bool

	reindex chan struct{} // asks for the index to be brought up to date at once
	wake    chan struct{}
	mu      sync.Mutex
	inbox   []func() // results from the background, for Sync

	model      *parser.Model
	modelName  string
	modelKnown bool // it has been loaded, or there is none
	indexed    bool

	queue    []Entry
	walk     Walk
	aside    Walk // the list that a search has interrupted
	opening  int  // jobs that will change the sheet
	finished ID   // the sentence that an undo would now reopen
	search   *Search
}

// A Message is a line for the person.
type Message struct {
	Text  string
	Error bool
}

// Start begins a session and the opening of its first sentence. Close it when done.
func Start(corpus Corpus, opts Options) *Session {
	if len(opts.Columns) == 0 {
		opts.Columns = []conllu.Column{conllu.UPOS, conllu.Head, conllu.Deprel}
	}
	opts.Rulings = slices.Clone(opts.Rulings)
	s := &Session{Options: opts, corpus: corpus, index: newIndex(opts.Shelf), modelKnown: opts.Model == nil}
	s.wake, s.reindex = make(chan struct{}, 1), make(chan struct{}, 1)
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.worker = startWorker(s.ctx, func() { signal(s.wake) })
	s.begin()
	// The rest starts once the first sentence is open, so as not to slow it.
	s.inOrder(func() func() {
		go s.poll(s.indexer(), s.reindex)
		if opts.Model != nil {
			go s.poll(s.modelLoader(), nil)
		}
		return nil
	})
	s.loadQueue()
	return s
}

// Wake is signalled when the background has something for Sync.
func (s *Session) Wake() <-chan struct{} { return s.wake }

// Done is closed when the session is.
func (s *Session) Done() <-chan struct{} { return s.ctx.Done() }

// Sync takes in what the background has done.
func (s *Session) Sync() {
	s.mu.Lock()
	inbox := s.inbox
	s.inbox = nil
	s.mu.Unlock()
	for _, apply := range inbox {
		apply()
	}
}

// post has the screen's goroutine run apply.
func (s *Session) post(apply func()) {
	s.mu.Lock()
	s.inbox = append(s.inbox, apply)
	s.mu.Unlock()
	signal(s.wake)
}

// inOrder runs work after the saves made so far, and then its result, if any, on the screen's goroutine.
func (s *Session) inOrder(work func() (then func())) {
	s.worker.add(job{run: func() error {
		if then := work(); then != nil {
			s.post(then)
		}
		return nil
	}})
}

// await is like inOrder, for work whose result later keys depend on.
// It tries again while the corpus is busy, and reports any other error.
func (s *Session) await(work func() (then func(), err error)) {
	s.opening++
	s.worker.add(job{run: func() error {
		then, err := work()
		if errors.Is(err, ErrBusy) {
			return err
		}
		s.post(func() {
			if s.opening--; err != nil {
				s.Fail(err)
			} else {
				then()
			}
		})
		return nil
	}})
}

// Waiting reports whether the sheet is about to change. Keys must be held until it has.
func (s *Session) Waiting() bool { return s.opening > 0 }

// Advised reports whether alternatives and doubts are known: from the model if
// there is one, else from the index. Keys that use them must be held until then.
func (s *Session) Advised() bool {
	return s.modelKnown && (s.indexed || s.Sheet != nil && s.Sheet.analysis != nil)
}

// Indexed reports whether precedents, completions and search are available.
func (s *Session) Indexed() bool { return s.indexed }

// Idle reports whether nothing that has been asked for is still under way.
func (s *Session) Idle() bool {
	jobs, err := s.worker.state()
	s.mu.Lock()
	defer s.mu.Unlock()
	return (err != nil || len(jobs) == 0) && len(s.inbox) == 0 && s.modelKnown && s.indexed && !s.search.Running()
}

// ModelName names the source of the alternatives.
func (s *Session) ModelName() string {
	switch {
	case !s.Advised():
		return "loading"
	case s.Sheet != nil && s.Sheet.Task.Scratch:
		return "no hints"
	case s.Sheet != nil && s.Sheet.analysis == nil:
		return "counts"
	}
	return s.modelName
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
