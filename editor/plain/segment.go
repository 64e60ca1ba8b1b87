package plain

import (
	"errors"
	"slices"
	"time"

	"rehang/conllu"
	"rehang/treebank"
)

// Split implements [editor.Corpus].
func (c *Corpus) Split(id treebank.ID, before int) (treebank.ID, error) {
	return c.resegment(id, 1, "split", func(old []*conllu.Sentence) ([]*conllu.Sentence, error) {
		first, second, err := conllu.Split(old[0], before-1)
		return []*conllu.Sentence{first, second}, err
	})
}

// Join implements [editor.Corpus].
func (c *Corpus) Join(id treebank.ID) (treebank.ID, error) {
	return c.resegment(id, 2, "joined", func(old []*conllu.Sentence) ([]*conllu.Sentence, error) {
		whole, err := conllu.Join(old[0], old[1])
		return []*conllu.Sentence{whole}, err
	})
}

// resegment replaces n sentences, from id on, with those that do makes of them.
func (c *Corpus) resegment(id treebank.ID, n int, summary string, do func([]*conllu.Sentence) ([]*conllu.Sentence, error)) (treebank.ID, error) {
	defer c.lockForWriting()()
	s, err := c.get(id, everything)
	if err != nil {
		return 0, err
	}
	f := s.file
	at := slices.Index(f.sentences, s)
	if at+n > len(f.sentences) {
		return 0, errors.New("no sentence comes after this one in its file")
	}
	var seg segment
	parsed := make([]*conllu.Sentence, n)
	for i, old := range f.sentences[at : at+n] {
		if parsed[i], err = old.parse(); err != nil {
			return 0, err
		}
		seg.Was = append(seg.Was, old.text())
	}
	if parsed, err = do(parsed); err != nil {
		return 0, err
	}
	for _, part := range parsed {
		if _, offline := part.Meta(treebank.StateKey); offline {
			treebank.SetState(part, treebank.Draft)
		}
		seg.Parts = append(seg.Parts, s.with(part, f.eol).text())
	}
	parts, err := c.replace(f, at, n, seg.Parts)
	for i := 0; i < len(parts) && err == nil; i++ {
		r := record{Author: c.author, Action: treebank.Bulk, Summary: summary, Segment: &segment{seg.Was, seg.Parts, i}}
		err = f.log(parts[i], seg.Parts[i], r)
	}
	if err != nil {
		return 0, err
	}
	return parts[0].id, nil
}

// Unsegment implements [editor.Corpus].
func (c *Corpus) Unsegment(id treebank.ID) (treebank.ID, error) {
	defer c.lockForWriting()()
	s, err := c.get(id, everything)
	if err != nil {
		return 0, err
	}
	if s.life == nil || s.life.revisions[0].Segment == nil {
		return 0, errors.New("this sentence was not made by a split or a join")
	}
	f, seg := s.file, s.life.revisions[0].Segment
	at := slices.Index(f.sentences, s) - seg.Part
	intact := func(part *sentence, text string) bool { return part.text() == text }
	if at < 0 || at+len(seg.Parts) > len(f.sentences) || !slices.EqualFunc(f.sentences[at:at+len(seg.Parts)], seg.Parts, intact) {
		return 0, errors.New("the other part has been edited since; undo that first, or merge the two")
	}
	first, err := f.sentences[at].parse()
	if err != nil {
		return 0, err
	}
	back, err := c.replace(f, at, len(seg.Parts), seg.Was)
	if err != nil {
		return 0, err
	}
	for _, s := range back { // their histories come back with them
		for _, l := range slices.Backward(f.lives) {
			if l.text() == s.text() && (l.owner == nil || l.owner.gone) {
				s.take(l)
				break
			}
		}
	}
	undone := &treebank.Undone{Time: time.Now()}
	if len(seg.Parts) > 1 {
		undone.Before = len(first.Words) + 1
	}
	return back[0].id, f.log(back[0], "", record{Undone: undone})
}

// replace puts new sentences in the place of n old ones, in the file on disk too.
func (c *Corpus) replace(f *file, at, n int, texts []string) ([]*sentence, error) {
	c.version++
	old, lead := f.sentences, f.sentences[at].lead()
	var added []*sentence
	for _, text := range texts {
		added, lead = append(added, c.newSentence(f, block{lead + text, old[at].columns})), f.eol+f.eol
	}
	f.sentences = slices.Concat(old[:at], added, old[at+n:])
	gone := old[at : at+n]
	err := f.store()
	if err != nil {
		f.sentences, gone = old, added
	} else {
		err = f.journal.markWritten()
	}
	for _, s := range gone {
		s.gone, s.changed = true, c.version
	}
	return added, err
}
