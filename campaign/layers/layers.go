// Package layers has the rules for one sentence of a project. They work on a
// [store.Record] in memory; the caller reads it and saves it.
//
// A sentence has layers: auto (imported, converted or parsed), one for each
// annotator, gold (decisions), and file (what changed in a file under someone's
// work). gold.go derives the gold from them, by way of the merge in combine.go.
// hold.go keeps back the work that must wait for an adjudicator, or was sent back.
// sight.go says what each person may see, and index.go in which queues and counts
// the sentence stands. follow.go and recut.go bring in a source's changes, deliver.go
// takes in people's work from files, and writeback.go says what may go back to them.
package layers

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/store"
	"rehang/treebank"
)

// Rules are the rules under one project's settings.
type Rules struct {
	Columns  []conllu.Column // those that annotators are asked to check
	Scheme   *scheme.Scheme  // whose rules new gold must keep
	Approval Approval
}

// checked returns the columns in which leaving a value is a judgement: the words, and those that are annotated.
func (rules Rules) checked() []conllu.Column {
	return append([]conllu.Column{conllu.Form}, rules.Columns...)
}

// NewRevision returns a revision that is in no layer yet.
func NewRevision(tree *conllu.Sentence, author string, action treebank.Action, summary string) *store.Revision {
	rev := &store.Revision{Author: author, Time: time.Now(), Action: action, Summary: summary}
	rev.SetTree(tree)
	return rev
}

// Advance makes rev the latest revision of a layer, which if it is new begins
// from start.
func Advance(r *store.Record, layer string, start store.Seq, rev *store.Revision) {
	l := r.Layer(layer)
	if l.Latest == 0 && start != 0 {
		l.Start, l.Seen = start, r.Revision(start).Layer != Auto
	}
	if l.Latest == 0 && slices.Contains(r.Witnesses, layer) {
		l.Seen = true
	}
	rev.Layer, rev.Parent, rev.Start = layer, l.Latest, l.Start
	l.Latest = r.Append(rev)
	if rev.Finished {
		rev.Replaces, l.Finished = l.Finished, l.Latest
		if IsPerson(layer) && !l.Seen {
			l.Blind = l.Latest
		}
	}
	r.SetLayer(l)
	if rev.Finished && layer == Gold {
		// A decision settles the annotations that it was made over, and nobody need do them again.
		rev.Over = nil
		for i, l := range r.Layers {
			Recall(r, l.Name)
			r.Layers[i].Settled = l.Finished
			if l.Finished != 0 && l.Name != Gold {
				rev.Over = append(rev.Over, l.Finished)
			}
		}
		if len(r.Gold) > 0 {
			rev.Stood = r.Gold[0]
		}
		r.Gold, r.Guessed = []store.Seq{l.Latest}, nil
	}
}

// Propose makes rev, whose tree is given too, the auto layer's latest revision.
func Propose(r *store.Record, rev *store.Revision, tree *conllu.Sentence) {
	Advance(r, Auto, 0, rev)
	r.SentID, r.Words = tree.ID(), len(tree.Words)
}

// inUse returns the revisions that a sentence's layers and its gold point to, oldest first.
func inUse(r *store.Record) []store.Seq {
	seqs := slices.Clone(r.Gold)
	for _, l := range r.Layers {
		seqs = append(seqs, l.Start, l.Latest, l.Finished, l.Blind, l.Settled)
	}
	slices.Sort(seqs)
	return slices.DeleteFunc(slices.Compact(seqs), func(seq store.Seq) bool { return seq == 0 })
}

// Carry passes every revision in use through change, in all layers at once, so
// that states and decisions stand as they did. change returns nil to leave a
// tree as it is. carry reports whether anything changed.
func (rules Rules) Carry(r *store.Record, author, summary string, change func(*store.Revision) (*conllu.Sentence, error)) (bool, error) {
	moved := map[store.Seq]store.Seq{}
	for _, seq := range inUse(r) {
		old := r.Revision(seq)
		tree, err := change(old)
		if err != nil {
			return false, err
		}
		if tree == nil {
			continue
		}
		rev := NewRevision(tree, author, treebank.Bulk, summary)
		if rev.Text == old.Text {
			continue
		}
		rev.Layer, rev.Parent, rev.Start, rev.Finished = old.Layer, seq, old.Start, old.Finished
		rev.Kind, rev.Source, rev.Version, rev.Penn = treebank.Rewritten, old.Source, old.Version, old.Penn
		for _, over := range old.Over {
			rev.Over = append(rev.Over, cmp.Or(moved[over], over))
		}
		moved[seq] = r.Append(rev)
	}
	for i := range r.Layers {
		for _, pointer := range r.Layers[i].Pointers() {
			*pointer = cmp.Or(moved[*pointer], *pointer)
		}
		r.Layers[i].Returned = cmp.Or(moved[r.Layers[i].Returned], r.Layers[i].Returned)
	}
	r.Gold = slices.Clone(r.Gold)
	for i, seq := range r.Gold {
		r.Gold[i] = cmp.Or(moved[seq], seq)
	}
	return len(moved) > 0, nil
}

// SummaryOf says what a revision did or, of a proposal, where it came from.
func SummaryOf(rev *store.Revision) string {
	if (rev.Layer == Auto || rev.Layer == File) && (rev.Summary == "" || rev.Kind == treebank.Parsed) {
		return "from " + DescribeSource(rev)
	}
	return rev.Summary
}

// The layers that are not a person's.
const (
	Auto = "auto"
	Gold = "gold"
	File = "file" // the source file's tree, where it changed under someone's work
)

// IsPerson reports whether a layer is an annotator's.
func IsPerson(layer string) bool {
	return layer != Auto && layer != Gold && layer != File
}

// Save saves a sentence with its new verdict.
func (rules Rules) Save(tx *store.Tx, r *store.Record) error {
	rules.Settle(r)
	return tx.Save(r)
}

// What an auto revision's Source is when it does not name a file.
const (
	ParserSource    = "parser"
	ConverterSource = "converter"
)

// BuiltIn is the version of the built-in English model.
const BuiltIn = "built-in English"

// DescribeSource says where a tree that work begins from came from.
func DescribeSource(rev *store.Revision) string {
	switch {
	case rev.Layer != Auto && rev.Layer != File:
		return Gold
	case rev.Source == ParserSource && strings.HasPrefix(rev.Version, "built-in "):
		return rev.Version + " " + ParserSource
	}
	return strings.TrimSpace(rev.Source + " " + rev.Version)
}

// InBatch reports whether a sentence was given to anyone in a batch.
func InBatch(s *store.Sentence, batch string) bool {
	return slices.ContainsFunc(s.Assigned, func(a store.Assignment) bool { return a.Batch == batch })
}

// NameOf returns what people call a sentence: its sent_id, or else its number.
func NameOf(s *store.Sentence) string {
	if s.SentID != "" {
		return s.SentID
	}
	return NumberOf(s.ID)
}

// NumberOf returns what people call a sentence that has no sent_id.
func NumberOf(id treebank.ID) string { return "#" + strconv.FormatUint(uint64(id), 10) }
