// Package plain is an [editor.Corpus] of CoNLL files, with no project.
//
// A file is kept as the text that it had, cut into sentences, so that an edit
// changes only its own lines: line ends, blank lines and the encoding stay.
// Files are replaced atomically. Each has a journal, outside its folder, that
// holds what CoNLL-U cannot: history for undo, what is finished, and flags.
// An edit to a small file is in the file when Save returns. An edit to a large
// one is then in the journal, and reaches the file at the next pause, at Close
// or, after a crash, at the next Open.
//
// Large files are read in the background. A sentence can be opened as soon as
// the reading has reached it, and saves wait until it has found no fault.
package plain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"rehang/conllu"
	"rehang/treebank"
)

// A Corpus is some files. Close it when done.
type Corpus struct {
	author string

	writer    sync.Mutex // see lockForWriting
	mu        sync.Mutex
	files     []*file
	sentences []*sentence // by ID, from 1; those that have gone too
	version   treebank.Version
	warnings  []string
	later     *time.Timer // of the next flush

	loading  bool
	progress sync.Cond // of the loading
	size     int       // bytes read so far
	large    bool      // there are too many for Open to wait
	ready    int       // sentences read so far, with their histories
	fault    error     // what stopped it
}

// Warnings returns all that the person should have been told so far.
func (c *Corpus) Warnings() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.warnings)
}

func (c *Corpus) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

// Find returns the first sentence with the given sent_id.
func (c *Corpus) Find(id string) (treebank.ID, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for s := range c.all {
		if sentID(s.text()) == id {
			return s.id, nil
		}
	}
	return 0, cmp.Or(c.fault, fmt.Errorf("no sentence has the sent_id %q", id))
}

// Sample returns up to n sentences, drawn evenly from the first 10n.
func (c *Corpus) Sample(n int) []*conllu.Sentence {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = c.await(10 * n) // a fault is for the other methods to tell
	first := c.sentences[:min(10*n, len(c.sentences))]
	var sample []*conllu.Sentence
	for i := 0; i < len(first); i += (len(first) + n - 1) / n {
		if s, err := first[i].parse(); err == nil {
			sample = append(sample, s)
		}
	}
	return sample
}

// all yields the sentences in order, each as soon as it is ready, or those before a fault.
func (c *Corpus) all(yield func(*sentence) bool) {
	n := 0
	for _, f := range c.files {
		for i := 0; c.await(n+1) == nil && i < len(f.sentences); i++ {
			n++
			if !yield(f.sentences[i]) {
				return
			}
		}
	}
}

// get returns a sentence as its file now has it, once so many sentences are ready.
func (c *Corpus) get(id treebank.ID, ready int) (*sentence, error) {
	if err := c.await(ready); err != nil {
		return nil, err
	}
	if id == 0 || int(id) > len(c.sentences) {
		return nil, errors.New("there is no such sentence")
	}
	s := c.sentences[id-1]
	if err := c.refresh(s.file); err != nil {
		return nil, err
	}
	if s.gone {
		return nil, fmt.Errorf("this sentence is no longer in %s", s.file.path)
	}
	return s, nil
}

// current returns the last revision of s, if that is how the file has it.
func (s *sentence) current() *record {
	if s.life == nil || s.life.text() != s.text() {
		return nil
	}
	return &s.life.revisions[len(s.life.revisions)-1]
}

func (s *sentence) entry() treebank.Entry {
	e := treebank.Entry{ID: s.id, Flagged: s.life != nil && len(treebank.Flags(s.life.notes)) > 0}
	if s.life == nil || len(s.life.notes) == 0 {
		e.Flagged = strings.Contains(s.text(), treebank.FlagKey) && comment(s.text(), treebank.FlagKey) != treebank.Withdrawn
	}
	switch r := s.current(); {
	case r == nil || r.Action == treebank.Bulk:
		e.State = treebank.StateNamed(comment(s.text(), treebank.StateKey))
	case r.Finished:
		e.State = treebank.Finished
	default:
		e.State = treebank.Draft
	}
	return e
}

// Queue implements [editor.Corpus].
func (c *Corpus) Queue() ([]treebank.Entry, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var queue []treebank.Entry
	for s := range c.all {
		queue = append(queue, s.entry())
	}
	return queue, c.fault
}

// Next implements [editor.Corpus].
func (c *Corpus) Next(after treebank.ID) (treebank.ID, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var first treebank.ID // of those before it
	passed := after == 0
	for s := range c.all {
		switch {
		case s.id == after:
			passed = true
		case !passed && first != 0 || s.entry().State == treebank.Finished:
		case passed:
			return s.id, nil
		default:
			first = s.id
		}
	}
	if first == 0 {
		return 0, cmp.Or(c.fault, treebank.ErrDone)
	}
	return first, c.fault
}

// Open implements [editor.Corpus].
func (c *Corpus) Open(id treebank.ID) (*treebank.Task, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s, err := c.get(id, int(id)+1) // and its neighbour
	if err != nil {
		return nil, err
	}
	t := &treebank.Task{ID: id, State: s.entry().State, File: s.file.path, Source: filepath.Base(s.file.path)}
	if t.Sentence, err = s.parse(); err != nil {
		return nil, err
	}
	s.opened, t.Start = s.text(), t.Sentence
	if s.life != nil {
		t.Notes = slices.Clone(s.life.notes)
	}
	if len(t.Notes) == 0 {
		t.Notes = treebank.NotesOf(t.Sentence)
		for i := range t.Notes {
			t.Notes[i].Author = c.author
		}
	}
	if s.current() != nil {
		history, err := s.history()
		if err != nil {
			return nil, err
		}
		t.Start, t.Own, t.Undone = history[0].Sentence, history, s.life.undone
		for i, r := range history {
			if r.Action == treebank.Bulk {
				t.Start, t.Own, t.Segment = r.Sentence, history[i+1:], s.life.revisions[i].Segment != nil
			}
		}
	}
	all := s.file.sentences
	at := slices.Index(all, s)
	if at > 0 && !beginsDocument(all[at]) {
		t.Before = all[at-1].id
	}
	if at+1 < len(all) && !beginsDocument(all[at+1]) {
		t.After = all[at+1].id
	}
	return t, nil
}

func beginsDocument(s *sentence) bool {
	parsed, err := s.parse()
	if err != nil {
		return true
	}
	_, begins := parsed.NewDoc()
	return begins
}

// Peek implements [editor.Corpus].
func (c *Corpus) Peek(id treebank.ID) (*conllu.Sentence, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s, err := c.get(id, int(id))
	if err != nil {
		return nil, err
	}
	return s.parse()
}

// History implements [editor.Corpus].
func (c *Corpus) History(id treebank.ID) ([]treebank.Revision, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s, err := c.get(id, int(id))
	if err != nil {
		return nil, err
	}
	history, err := s.history()
	if err != nil || s.current() != nil {
		return history, err
	}
	now, err := s.parse()
	return append(history, treebank.Revision{Layer: "file", Time: s.file.seen.ModTime(), Sentence: now, Action: treebank.Bulk, Summary: foundSummary}), err
}

const foundSummary = "as the file had it"

func (s *sentence) history() ([]treebank.Revision, error) {
	if s.life == nil {
		return nil, nil
	}
	var history []treebank.Revision
	for _, r := range s.life.revisions {
		parsed, err := block{r.Text, s.columns}.parse()
		if err != nil {
			return nil, err
		}
		layer := r.Author
		if layer == "" {
			layer = "file"
		}
		kind, word := r.kind()
		history = append(history, treebank.Revision{
			Layer: layer, Author: r.Author, Time: r.Time, Sentence: parsed, Action: r.Action, Kind: kind, Word: word, Finished: r.Finished, Summary: r.Summary,
		})
	}
	return history, nil
}

// Trees implements [editor.Corpus]. Every sentence of a file is a precedent.
func (c *Corpus) Trees(ctx context.Context, since treebank.Version, _ func(treebank.ID, treebank.Version) bool, visit func(treebank.Tree)) (treebank.Version, error) {
	changed, version, err := c.changes(since)
	for i := 0; i < len(changed) && err == nil; i++ {
		s := changed[i]
		t := treebank.Tree{ID: s.id, Gold: true, Checked: s.finished}
		err = ctx.Err()
		if s.raw != "" && err == nil {
			t.Sentence, err = s.parse()
		}
		if err == nil {
			visit(t)
		}
	}
	return version, err
}

// A change is the present text of a sentence, which is empty if it has gone.
type change struct {
	id treebank.ID
	block
	finished bool
}

func (c *Corpus) changes(since treebank.Version) (changes []change, now treebank.Version, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.await(everything); err != nil {
		return nil, since, err
	}
	for _, f := range c.files {
		_ = c.refresh(f) // it may be half written; if it stays so, the next save says why
	}
	from := slices.Values(c.sentences)
	switch since {
	case c.version:
		return nil, since, nil
	case 0:
		from = c.all
	}
	for s := range from {
		if s.changed > since && s.gone {
			changes = append(changes, change{id: s.id})
		} else if s.changed > since {
			changes = append(changes, change{s.id, s.block, s.entry().State == treebank.Finished})
		}
	}
	return changes, c.version, nil
}
