package store

import (
	"cmp"
	"iter"
	"time"

	"rehang/conllu"
	"rehang/internal/codec"
	"rehang/internal/patch"
	"rehang/treebank"
)

// A Seq is a number in the store's one sequence. 0 means none.
type Seq uint64

// A Revision is one state of a sentence in one layer. It never changes.
type Revision struct {
	Seq      Seq
	Sentence ID
	Layer    string
	Author   string
	Time     time.Time
	Parent   Seq   // the layer's revision before this one
	Start    Seq   // the revision, in any layer, from which this work began
	Replaces Seq   // for a finished revision, the one that stood before it
	Over     []Seq // in the gold layer, the finished annotations that its author had before them
	Stood    Seq   // for a decision, the gold until then
	Step     int   // the step that made it, or 0

	Finished bool
	Action   treebank.Action
	Kind     treebank.Kind
	Word     int    // that the edit was asked of, or 0
	Summary  string // what was done, in words

	Source  string // for a proposed tree, what proposed it,
	Version string // and which version of that

	Columns string   // the layout of Text if it is CoNLL-U Plus
	Text    string   // the sentence, with its closing blank line
	Penn    string   // the tree that it was converted from
	Rules   []string // the converter's rule behind each arc

	// Standard is set where Text is a file's, and has not passed through the project's
	// rewrites. It is the moment whose standard the file was in.
	Standard Seq `json:",omitempty"`

	// If base is set, Text is stored as a patch on that revision's, which is whole.
	base  Seq
	patch patch.Patch
}

// Moment returns the moment whose standard the revision is in.
func (r *Revision) Moment() Seq { return cmp.Or(r.Standard, r.Seq) }

// SetTree makes s, which is in the present standard, the content of the revision.
func (r *Revision) SetTree(s *conllu.Sentence) {
	r.Text, r.Columns, r.Standard = s.String(), "", 0
	if layout := s.Layout(); layout != nil {
		r.Columns = layout.String()
	}
}

// Tree parses the content of the revision.
func (r *Revision) Tree() (*conllu.Sentence, error) {
	layout, err := layoutOf(r.Columns)
	if err != nil {
		return nil, err
	}
	return layout.Parse(r.Text)
}

func layoutOf(columns string) (*conllu.Columns, error) {
	if columns == "" {
		return nil, nil
	}
	return conllu.ParseColumns(columns)
}

// Code implements [codec.Coder].
func (r *Revision) Code(c *codec.Codec) {
	codec.Number(c, &r.base) // first, for baseOf
	codec.Number(c, &r.Sentence)
	codec.String(c, &r.Layer)
	codec.String(c, &r.Author)
	codec.Time(c, &r.Time)
	codec.Number(c, &r.Parent)
	codec.Number(c, &r.Start)
	codec.Number(c, &r.Replaces)
	codec.Number(c, &r.Step)
	codec.Bool(c, &r.Finished)
	codec.Number(c, &r.Action)
	codec.String(c, &r.Summary)
	codec.String(c, &r.Source)
	codec.String(c, &r.Version)
	codec.String(c, &r.Columns)
	if r.base == 0 {
		packed(c, &r.Text)
	} else {
		r.patch.Code(c)
	}
	codec.String(c, &r.Penn)
	codec.List(c, &r.Rules, codec.String)
	if c.More(r.Kind != treebank.Ordinary || r.Word != 0 || len(r.Over) > 0 || r.Stood != 0 || r.Standard != 0) {
		codec.Number(c, &r.Kind)
		codec.Number(c, &r.Word)
		codec.List(c, &r.Over, codec.Number)
		codec.Number(c, &r.Stood)
		if c.More(r.Standard != 0) {
			codec.Number(c, &r.Standard)
		}
	}
}

// baseOf returns the base of a stored revision, or 0.
func baseOf(value string) (base Seq) {
	codec.Number(codec.NewReader(readOnly(value)), &base)
	return base
}

// Edits yields the revisions that are part of no step, newest first, a chunk at
// a time. They may lack their Text.
func (db *DB) Edits() iter.Seq2[[]*Revision, error] {
	return func(yield func([]*Revision, error) bool) {
		steps, err := Get(db, (*Tx).allSteps)
		for before, more := "", true; more && err == nil; {
			var edits []*Revision
			if edits, before, err = db.editsBefore(before, steps); err == nil {
				more = yield(edits, nil) && before != ""
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// editsBefore reads a chunk of the log backwards from a key. It returns the key
// to go on from, past any staged run that it has come to, or "".
func (db *DB) editsBefore(start string, steps []*Step) (edits []*Revision, next string, err error) {
	part, err := db.firstChunk(logBucket, span{start: start, backwards: true})
	for _, stored := range part {
		r := &Revision{Seq: Seq(lastNumber(stored.key))}
		if first, staged := stagedFrom(steps, r.Seq); staged {
			return edits, key(first), nil
		}
		if !codec.Decode(stored.value, r) {
			return nil, "", db.damaged("revision %d cannot be read", r.Seq)
		}
		next = stored.key
		if r.Step == 0 {
			edits = append(edits, r)
		}
	}
	return edits, next, err
}

// stagedFrom returns where the run of staged numbers that seq is in begins.
func stagedFrom(steps []*Step, seq Seq) (Seq, bool) {
	for _, step := range steps {
		for _, run := range step.Staged {
			if run.First <= seq && seq <= run.Last {
				return run.First, true
			}
		}
	}
	return 0, false
}
