package plain

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"rehang/internal/report"
	"rehang/treebank"
)

// Open begins to read the files, whose journals are in stateDir; with "" there
// are none. It returns once they are read or, if they are large, their start is.
// A fault that comes to light after that is the error of [Corpus.Wait], and of
// the methods of [editor.Corpus].
func Open(paths []string, stateDir, author string) (*Corpus, error) {
	c := newCorpus(paths, author)
	go func() {
		var err error
		for i := 0; i < len(c.files) && err == nil; i++ {
			err = c.openFile(c.files[i], stateDir)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.loading, c.fault = false, err
		c.progress.Broadcast()
	}()
	c.mu.Lock()
	for c.loading && !c.large {
		c.progress.Wait()
	}
	fault := c.fault
	c.mu.Unlock()
	if fault != nil {
		return nil, errors.Join(fault, c.Close())
	}
	return c, nil
}

func newCorpus(paths []string, author string) *Corpus {
	c := &Corpus{author: author, loading: true, version: 1}
	c.progress.L = &c.mu
	for _, path := range paths {
		c.files = append(c.files, &file{path: path, unwritten: make(map[*sentence]bool)})
	}
	return c
}

// Wait returns once the files are read, with the fault that stopped that, if any.
func (c *Corpus) Wait() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.await(everything)
}

// everything is what to await before any change: a file that is only partly read must never be written.
const everything = math.MaxInt

// await waits until the first n sentences are ready, or there will be no more. The caller holds the lock.
func (c *Corpus) await(n int) error {
	for c.loading && c.ready < n {
		c.progress.Wait()
	}
	return c.fault
}

// openFile reads a file, and takes up the histories of its sentences and any edits that a crash kept from it.
func (c *Corpus) openFile(f *file, stateDir string) (err error) {
	if f.seen, err = stat(f.path); err != nil {
		return err
	}
	if f.seen.Mode().Perm()&0o222 == 0 {
		return fmt.Errorf("%s: the file is read-only; edit a copy, or use rehang view", f.path)
	}
	var journalErr error
	if stateDir != "" {
		if f.journal, f.lives, journalErr = openJournal(stateDir, f.path); errors.Is(journalErr, errInUse) {
			return fmt.Errorf("%s: %w", f.path, journalErr)
		}
	}
	lost, err := c.gather(f)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if journalErr != nil {
		c.warn("%s: undo and flags will not outlast this sitting: %v", f.path, journalErr)
	}
	for _, l := range lost {
		c.warn("%s: a sentence was changed elsewhere before an edit to it reached the file; the edit was:\n%s", f.path, l.text())
	}
	if n := len(f.unwritten); n > 0 {
		c.warn("%s: recovered the edits of %s, which a crash had kept from the file", f.path, report.Count(n, "sentence"))
		return c.flush(f)
	}
	return f.journal.markWritten()
}

// stat is called before a file is read, so that no later change is missed.
func stat(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: only a regular file can be edited", path)
	}
	return info, nil
}

// gather reads the sentences of a file, and gives each life to the one that has
// its text. It returns those left over whose last edits never reached the file.
//
// The newest lives choose first, and take the nearest sentence. Unless that is in
// their own place only the whole file shows it, so no later one is ready until then.
func (c *Corpus) gather(f *file) (lost []*life, err error) {
	free := make(map[string][]*life) // by each text that they may have left in the file, the newest first
	for _, l := range slices.Backward(f.lives) {
		for _, text := range l.textsInFile() {
			free[text] = append(free[text], l)
		}
	}
	doubtful := make(map[string][]int) // the places of such sentences
	line := 1
	layout, err := read(f.path, func(blocks []block) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, b := range blocks {
			s, place := c.newSentence(f, b), len(f.sentences)
			f.sentences, c.size = append(f.sentences, s), c.size+len(b.raw)
			s.line, line = line+strings.Count(b.lead(), "\n"), line+strings.Count(b.raw, "\n")
			lives := free[s.stored]
			if i := slices.IndexFunc(lives, func(l *life) bool { return l.owner == nil }); i >= 0 && lives[i].place == place {
				s.take(lives[i])
			} else if i >= 0 {
				doubtful[s.stored] = append(doubtful[s.stored], place)
			}
			if len(doubtful) == 0 {
				c.ready = len(c.sentences)
			}
		}
		c.large = c.size > smallFile || f.seen.Size() > smallFile
		c.progress.Broadcast()
	})
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, l := range slices.Backward(f.lives) {
		if l.owner != nil {
			continue
		}
		if s := f.nearest(l, doubtful); s != nil {
			s.take(l)
		} else if l.text() != l.textsInFile()[0] {
			lost = append(lost, l)
		}
	}
	f.layout, c.ready = layout, len(c.sentences)
	return lost, nil
}

// nearest returns, of the sentences with no life at the given places, the one for l, or nil.
func (f *file) nearest(l *life, places map[string][]int) *sentence {
	var best *sentence
	least := math.MaxInt
	for _, text := range l.textsInFile() {
		for _, i := range places[text] {
			if distance := max(i-l.place, l.place-i); f.sentences[i].life == nil && distance < least {
				best, least = f.sentences[i], distance
			}
		}
	}
	return best
}

// take gives a sentence a life, and the text with which that ends.
func (s *sentence) take(l *life) {
	s.life, l.owner = l, s
	if s.text() != l.text() {
		s.raw, s.file.unwritten[s] = s.lead()+l.text(), true
	}
}

// Notes returns the notes made on a file's sentences, by the line on which each begins. It writes nothing.
func Notes(path, stateDir string) (map[int][]treebank.Note, error) {
	name, err := journalPath(stateDir, path)
	if err != nil || stateDir == "" {
		return nil, err
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, nil //nolint:nilerr // the editor too works without a journal that it cannot read
	}
	c := newCorpus([]string{path}, "")
	f := c.files[0]
	if f.seen, err = stat(path); err != nil {
		return nil, err
	}
	f.lives, _ = replay(data)
	if _, err := c.gather(f); err != nil {
		return nil, err
	}
	notes := make(map[int][]treebank.Note)
	for _, s := range f.sentences {
		if s.life != nil {
			notes[s.line] = s.life.notes
		}
	}
	return notes, nil
}
