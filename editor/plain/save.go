package plain

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/treebank"
)

const (
	// smallFile is the size up to which writing a file costs less than a frame.
	smallFile = 2 << 20
	// A larger one waits for a pause in the edits: so long, and a second more
	// for each pauseBytes, as writing it slows the journal's disk.
	pause      = 400 * time.Millisecond
	pauseBytes = 32 << 20
)

// Save implements [editor.Corpus].
func (c *Corpus) Save(change treebank.Change) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	s, err := c.get(change.ID, everything)
	if err != nil {
		return err
	}
	if s.opened != s.text() {
		return treebank.ErrConflict
	}
	r := record{Author: c.author, Action: change.Action, Kind: &change.Kind, Word: change.Word, Finished: change.Finished, Summary: change.Summary}
	return c.save(s, stamped(change, s.text()), r)
}

// save gives a sentence a new tree, and adds r to its journal.
func (c *Corpus) save(s *sentence, tree *conllu.Sentence, r record) (err error) {
	f, was := s.file, s.block
	next := s.with(tree, f.eol)
	if _, err := next.parse(); err != nil {
		return fmt.Errorf("the edit could not be read back: %w", err)
	}
	later := next != was
	// A small file is written first: should that fail, nothing has happened, and Save can be tried again.
	if later && !f.writing && (f.journal == nil || f.seen.Size() <= smallFile) {
		s.block = next
		err = f.store()
		s.block = was
		if err != nil {
			return err
		}
		s.stored, later = next.text(), false
	}
	if err := f.log(s, next.text(), r); err != nil {
		return err
	}
	c.version++
	s.block, s.opened, s.changed = next, next.text(), c.version
	if later {
		f.unwritten[s] = true
	}
	if len(f.unwritten) == 0 {
		return f.journal.markWritten()
	}
	c.flushAfter(pause + time.Duration(f.seen.Size())*(time.Second/pauseBytes))
	return nil
}

// stamped returns the changed sentence. If it is offline work it gets its state, and
// the flags that its text has now.
func stamped(c treebank.Change, now string) *conllu.Sentence {
	if _, ok := c.Sentence.Meta(treebank.StateKey); !ok {
		return c.Sentence
	}
	s, state := c.Sentence.Clone(), treebank.Draft
	if c.Finished {
		state = treebank.Finished
	}
	treebank.SetState(s, state)
	s.DeleteMeta(treebank.FlagKey)
	for line := range strings.Lines(now) {
		if key, _ := conllu.SplitComment(line); key == treebank.FlagKey {
			s.Comments = append(s.Comments, strings.TrimRight(line, "\r\n"))
		}
	}
	return s
}

// Note implements [editor.Corpus]. Notes stay out of the file, but for the flags of
// offline work, which must go back with it.
func (c *Corpus) Note(id treebank.ID, note treebank.Note) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	s, err := c.get(id, everything)
	if err != nil {
		return err
	}
	note.Author, note.Time = c.author, time.Now()
	if err := s.file.log(s, "", record{Note: &note}); err != nil || comment(s.text(), treebank.StateKey) == "" {
		return err
	}
	tree, err := s.parse()
	if err != nil {
		return err
	}
	treebank.AddNote(tree, note)
	stale := s.opened != s.text()
	err = c.save(s, tree, record{Author: c.author, Action: treebank.Bulk, Summary: "noted in the file"})
	if stale {
		s.opened = "" // the next save is still in conflict
	}
	return err
}

// log adds a record to the life of s. If it is a revision, text is the new text. It
// first records the text that s has now, if the journal does not end with that.
func (f *file) log(s *sentence, text string, r record) error {
	l := s.life
	if l == nil {
		l = &life{key: len(f.lives) + 1, owner: s}
	}
	var records []record
	add := func(r record, old, text string) {
		r.Key, r.Place, r.Time = l.key, slices.Index(f.sentences, s), time.Now()
		if r.isRevision() {
			r.setText(old, text)
		}
		records = append(records, r)
	}
	if l.text() != s.text() && r.Segment == nil {
		add(record{Action: treebank.Bulk, Summary: foundSummary}, l.text(), s.text())
	}
	if r.Segment != nil {
		add(r, "", text)
	} else {
		add(r, s.text(), text)
	}
	if err := f.journal.append(records...); err != nil {
		return err
	}
	if s.life == nil {
		s.life, f.lives = l, append(f.lives, l)
	}
	for _, r := range records {
		l.take(r)
	}
	return nil
}

func (c *Corpus) flushAfter(wait time.Duration) {
	if c.later != nil {
		c.later.Stop()
	}
	c.later = time.AfterFunc(wait, func() {
		defer c.lockForWriting()()
		for _, f := range c.files {
			_ = c.flush(f) // the journal has the edits, and Close reports what still fails
		}
	})
}

// lockForWriting takes the lock once no flush is under way, and keeps others from beginning.
func (c *Corpus) lockForWriting() (unlock func()) {
	c.writer.Lock()
	c.mu.Lock()
	return func() {
		c.mu.Unlock()
		c.writer.Unlock()
	}
}

// flush writes the file, if it lacks any edit. It gives up the lock meanwhile, so that work goes on.
func (c *Corpus) flush(f *file) error {
	if len(f.unwritten) == 0 {
		return nil
	}
	if err := c.refresh(f); err != nil {
		return err
	}
	w := f.prepare()
	f.writing = true
	c.mu.Unlock()
	err := w.write()
	c.mu.Lock()
	f.writing = false
	if err != nil {
		return err
	}
	f.wrote(w)
	if len(f.unwritten) > 0 {
		return nil
	}
	return f.journal.markWritten()
}

// store writes the file as it now stands.
func (f *file) store() error {
	w := f.prepare()
	if err := w.write(); err != nil {
		return err
	}
	f.wrote(w)
	return nil
}

// A writing is a file's text at one moment, on its way to the disk.
type writing struct {
	layout
	path   string
	blocks []string
	edits  map[*sentence]string // what it has of the unwritten sentences
	seen   os.FileInfo          // the file that it replaces, and then the new one
}

func (f *file) prepare() *writing {
	w := &writing{f.layout, f.path, make([]string, len(f.sentences)), make(map[*sentence]string), f.seen}
	for i, s := range f.sentences {
		w.blocks[i] = s.raw
	}
	for s := range f.unwritten {
		w.edits[s] = s.text()
	}
	return w
}

// write replaces the file atomically, unless another program has written it meanwhile.
func (w *writing) write() error {
	err := files.Write(w.path, func(out io.Writer) error {
		if err := w.spell(out, w.blocks); err != nil {
			return err
		}
		if changed, err := changedSince(w.path, w.seen); changed || err != nil {
			return cmp.Or(err, fmt.Errorf("%s was changed while it was being written", w.path))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if now, err := os.Stat(w.path); err == nil { // else the next refresh reads it again
		w.seen = now
	}
	return nil
}

func (f *file) wrote(w *writing) {
	f.seen = w.seen
	for s, text := range w.edits {
		s.stored = text
		if s.text() == text {
			delete(f.unwritten, s)
		}
	}
}

// Close writes any edits that the files still lack, and compacts the journals.
// After a fault in the reading it writes nothing.
func (c *Corpus) Close() error {
	fault := c.Wait()
	defer c.lockForWriting()()
	var errs []error
	for _, f := range c.files {
		if fault == nil {
			errs = append(errs, c.finish(f))
		}
		errs = append(errs, f.journal.close())
	}
	c.files = nil
	return errors.Join(errs...)
}

func (c *Corpus) finish(f *file) error {
	if err := c.flush(f); err != nil {
		return fmt.Errorf("%w; the edits are kept, and will be put in when it is next edited", err)
	}
	if err := f.journal.replace(f.compacted(time.Now())); err != nil {
		c.warn("%s: its journal could not be compacted: %v", f.path, err)
	}
	return nil
}
