package plain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"rehang/conllu"
	"rehang/internal/match"
	"rehang/treebank"
)

// A file is one of those being edited.
type file struct {
	layout
	path      string
	sentences []*sentence
	seen      fs.FileInfo        // the file as it was last read or written
	unwritten map[*sentence]bool // those with edits that only the journal has
	writing   bool               // a flush is under way
	journal   *journal
	lives     []*life // all in the journal, by key
}

// A sentence is a block with its identity and history.
type sentence struct {
	block
	id      treebank.ID
	file    *file
	line    int              // on which it began when the file was opened
	life    *life            // nil until something is done to it
	stored  string           // its text in the file on disk
	opened  string           // its text when Open last returned it, or Save took it
	changed treebank.Version // when it last changed
	gone    bool
}

// changedSince reports whether someone has written a file since it was seen.
func changedSince(path string, seen fs.FileInfo) (bool, error) {
	now, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, fmt.Errorf("%s has been moved or deleted", path)
	} else if err != nil {
		return false, err
	}
	return !os.SameFile(now, seen) || now.Size() != seen.Size() || !now.ModTime().Equal(seen.ModTime()), nil
}

// refresh reads the file again if someone else has written it. Its sentences keep their
// identities as far as they can be told: by their text, by their sent_id, or by following one that has been told.
func (c *Corpus) refresh(f *file) error {
	if c.loading || f.writing {
		return nil
	}
	if changed, err := changedSince(f.path, f.seen); !changed {
		return err
	}
	seen, err := stat(f.path)
	if err != nil {
		return err
	}
	var blocks []block
	layout, err := read(f.path, func(more []block) { blocks = append(blocks, more...) })
	if err != nil {
		return err
	}
	c.version++
	old, matched := f.sentences, identify(f.sentences, blocks)
	f.sentences, f.layout, f.seen = make([]*sentence, len(blocks)), layout, seen
	for _, s := range old {
		s.gone = true
	}
	for i, b := range blocks {
		s := matched[i]
		switch {
		case s == nil:
			s = c.newSentence(f, b)
		case s.stored == b.text(): // any edit that has not reached the file stands
			s.block = block{b.lead() + s.text(), b.columns}
		default:
			if s.text() != s.stored {
				c.warn("%s: a sentence was changed elsewhere before an edit to it reached the file; its history has the edit", f.path)
			}
			s.block, s.changed = b, c.version
		}
		s.gone, s.stored, f.sentences[i] = false, b.text(), s
	}
	for _, s := range old {
		if s.gone {
			s.changed = c.version
		}
		if s.gone && s.text() != s.stored {
			c.warn("%s: a sentence was removed elsewhere before an edit to it reached the file; the edit was:\n%s", f.path, s.text())
		}
		if s.gone || s.text() == s.stored {
			delete(f.unwritten, s)
		}
	}
	return nil
}

// identify returns, for each block, the old sentence that it is, or nil.
func identify(old []*sentence, blocks []block) []*sentence {
	before, now := make([]string, len(old)), make([]string, len(blocks))
	for i, s := range old {
		before[i] = s.stored
	}
	for i, b := range blocks {
		now[i] = b.text()
	}
	partner := match.By(now, before, func(text string) string { return text }, sentID)
	match.Following(partner, len(old), func(i, _ int) bool { return sentID(now[i]) == "" })
	matched := make([]*sentence, len(blocks))
	for i, j := range partner {
		if j >= 0 {
			matched[i] = old[j]
		}
	}
	return matched
}

func sentID(text string) string { return comment(text, "sent_id") }

// comment returns the value of a comment in a block's text, without parsing its rows.
func comment(text, key string) string {
	for line := range strings.Lines(text) {
		if line[0] != '#' {
			break
		}
		if k, value := conllu.SplitComment(strings.TrimRight(line, "\r\n")); k == key {
			return value
		}
	}
	return ""
}

func (c *Corpus) newSentence(f *file, b block) *sentence {
	s := &sentence{block: b, id: treebank.ID(len(c.sentences) + 1), file: f, stored: b.text(), changed: c.version}
	c.sentences = append(c.sentences, s)
	return s
}
