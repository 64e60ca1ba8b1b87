package store

import (
	"cmp"
	"fmt"
	"sync"

	"rehang/conllu"
	"rehang/internal/codec"
)

// Peek is [DB.Read] for records that are needed only while look runs. One record and a
// few revisions serve for all, which spares the collector. Their strings last.
func (db *DB) Peek(sentences Sentences, look func(i int, r *Record)) error {
	r := &Record{peeked: new(spares)}
	return db.inTurns(len(sentences), func(tx *Tx, i int) error {
		r.was, r.tx, r.fetched, r.peeked.used = sentences[i], tx, nil, 0
		r.was.unpack(&r.Sentence)
		look(i, r)
		return r.err
	})
}

// spares are the revisions that [DB.Peek] uses again and again.
type spares struct {
	all  []*Revision
	used int
	from codec.Codec // kept here to spare an allocation
}

// peek decodes a revision straight from its page, and copies only what it keeps.
func (r *Record) peek(seq Seq) *Revision {
	s := r.peeked
	for _, rev := range s.all[:s.used] {
		if rev.Seq == seq {
			return rev
		}
	}
	if s.used == len(s.all) {
		s.all = append(s.all, new(Revision))
	}
	rev := s.all[s.used]
	*rev, s.used = Revision{Seq: seq}, s.used+1
	var found, sound bool
	r.err = cmp.Or(r.err, r.tx.in(logBucket, func(t *tree) error {
		value, err := t.get(readOnly(key(seq)))
		c := &s.from
		*c = *codec.NewReader(value)
		rev.Code(c)
		found, sound = value != nil, c.Err == nil && len(c.Data) == 0
		return err
	}))
	if !found {
		r.fail(seq, "is missing")
	} else if !sound || !r.unpatch(rev) {
		r.fail(seq, "cannot be read")
	}
	return rev
}

// A Content is the tree of a revision, not yet parsed.
type Content struct {
	seq           Seq
	columns, text string
}

// Content returns the revision's tree, which outlasts [DB.Peek].
func (r *Revision) Content() Content { return Content{r.Seq, r.Columns, r.Text} }

var scratchTrees = sync.Pool{New: func() any { return new(conllu.Sentence) }}

// Skim parses a tree that is needed only until done is called. Its memory is then
// used again, but its strings last.
func (c Content) Skim() (tree *conllu.Sentence, done func(), err error) {
	tree = scratchTrees.Get().(*conllu.Sentence)
	layout, err := layoutOf(c.columns)
	if err = cmp.Or(err, layout.ParseInto(tree, c.text)); err != nil {
		return new(conllu.Sentence), func() {}, unreadable(c.seq, err)
	}
	return tree, func() { scratchTrees.Put(tree) }, nil
}

func unreadable(seq Seq, err error) error {
	return fmt.Errorf("%w: revision %d cannot be read: %w", ErrDamaged, seq, err)
}
