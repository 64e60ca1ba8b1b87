package plain

import (
	"fmt"
	"slices"

	"rehang/conllu"
	"rehang/treebank"
)

// Rewrite changes the sentences at some places, and returns how many of them that
// altered. Each file is written once, and what was finished stays so. If one
// cannot be written, those before it are put back.
func (c *Corpus) Rewrite(places []treebank.Place, summary string, change func(*conllu.Sentence)) (int, error) {
	ids, err := c.Locate(places)
	if err != nil {
		return 0, err
	}
	slices.Sort(ids)
	defer c.lockForWriting()()
	others := map[*sentence]block{}
	var touched []*file
	for _, id := range slices.Compact(ids) {
		s, err := c.get(id, everything)
		if err != nil {
			return 0, err
		}
		tree, err := s.parse()
		if err != nil {
			return 0, err
		}
		change(tree)
		next := s.with(tree, s.file.eol)
		if _, err := next.parse(); err != nil {
			return 0, fmt.Errorf("the edit could not be read back: %w", err)
		}
		if next != s.block {
			others[s], touched = next, append(touched, s.file)
		}
	}
	swap := func() {
		for s, other := range others {
			s.block, others[s] = other, s.block
		}
	}
	touched = slices.Compact(touched)
	swap()
	for i, f := range touched {
		if err := f.store(); err != nil {
			swap()
			for _, written := range touched[:i] {
				if err := written.store(); err != nil {
					c.warn("%s keeps the change: %v", written.path, err)
				}
			}
			return 0, err
		}
	}
	swap()
	c.version++
	for s, next := range others {
		if r := s.current(); r != nil && r.Action != treebank.Bulk {
			if err := s.file.log(s, next.text(), record{Author: c.author, Finished: r.Finished, Summary: summary}); err != nil {
				c.warn("%s: the change is in the file, but not in its history: %v", s.file.path, err)
			}
		}
		s.block, s.stored, s.changed = next, next.text(), c.version
	}
	for _, f := range touched {
		if len(f.unwritten) == 0 {
			_ = f.journal.markWritten() // or else the next Open finds the edits in place
		}
	}
	return len(others), nil
}
