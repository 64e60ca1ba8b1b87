// Package sitting is a project as one person works on it in the editor: their
// queue, what they are shown of a sentence, and their saves, notes, splits and joins.
package sitting

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/campaign/rulings"
	"rehang/conllu"
	"rehang/converter/penn"
	"rehang/corpus/scheme"
	"rehang/store"
	"rehang/treebank"
)

// A Sitting is one person's sitting at the editor: the project as an
// editor's Corpus. An annotator writes to their own layer, and an adjudicator
// to the gold. Close it when done.
type Sitting struct {
	p      *campaign.Project
	viewer layers.Viewer
	layer  string

	rulings rulings.Cache

	mu     sync.Mutex
	opened map[treebank.ID]basis
	seen   []treebank.ID // where they have been shown others' work, which the store does not know yet
	ruled  []int         // the rulings that they have made
	claim  claim
}

// A basis is what a sentence stood on when the person last opened or saved it.
type basis struct {
	start, latest store.Seq
	votes         []store.Seq
	unseen        bool // they have just finished it blind, and have not looked since
}

// Begin begins a sitting. Check a name that a person typed with Admit first.
func Begin(p *campaign.Project, name string, role campaign.Role) *Sitting {
	s := &Sitting{p: p, viewer: layers.Viewer{Name: name, Annotating: role == campaign.Annotator}, layer: name, opened: map[treebank.ID]basis{}}
	if role == campaign.Adjudicator {
		s.layer = layers.Gold
	}
	return s
}

// Close gives up the sentence that the person has open.
func (s *Sitting) Close() {
	if len(s.sightings()) > 0 {
		noted := make(chan struct{})
		go func() {
			defer close(noted)
			_ = s.p.Store.Update(s.noteSeen) // a store that cannot be written takes no annotation of theirs either
		}()
		select {
		case <-noted:
		case <-time.After(time.Second): // nobody is kept from leaving by a store that is held
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.claim.release()
}

// rules returns those of the settings as they are now, so that a sitting that was
// begun earlier makes no gold that should wait. It must not be called in a transaction.
func (s *Sitting) rules() layers.Rules {
	p, _ := s.p.Current() // while the settings are spoilt, the last sound ones hold
	return p.Rules()
}

// Scheme returns the scheme as it is now, with any labels that were added since the sitting began.
// If the trees have been put into another, the sitting cannot go on, and keeps its own.
func (s *Sitting) Scheme() *scheme.Scheme {
	p, _ := s.p.Current() // while the settings are spoilt, the last sound ones hold
	if p != s.p && p.Settings.Scheme != s.p.Settings.Scheme && s.p.Store.View(s.p.CheckScheme) != nil {
		return s.p.Scheme
	}
	return p.Scheme
}

var errGone = errors.New("this sentence has been split, joined or withdrawn by someone else")

// record returns a sentence that the person may work on.
func (s *Sitting) record(tx *store.Tx, id treebank.ID) (*store.Record, error) {
	if err := s.p.CheckScheme(tx); err != nil {
		return nil, err
	}
	r, err := tx.Record(id)
	switch {
	case err != nil:
		return nil, err
	case r.Retired:
		return nil, errGone
	case s.layer == layers.Gold && layers.Blind(&r.Sentence, s.viewer.Name):
		return nil, fmt.Errorf("%s is an annotator of this sentence, and cannot adjudicate it until all have finished", s.viewer.Name)
	}
	return r, nil
}

func (s *Sitting) basis(r *store.Record) basis {
	b := basis{start: s.viewer.Start(r), latest: r.Layer(s.layer).Latest}
	if s.layer == layers.Gold {
		b.start = layers.Start(r, layers.Gold)
		for _, l := range layers.Votes(&r.Sentence) {
			b.votes = append(b.votes, l.Finished)
		}
	}
	return b
}

// Open implements the editor's Corpus.
func (s *Sitting) Open(id treebank.ID) (*treebank.Task, error) {
	var r *store.Record
	task, err := store.Get(s.p.Store, func(tx *store.Tx) (task *treebank.Task, err error) {
		if r, err = s.record(tx, id); err != nil {
			return nil, err
		}
		return s.task(tx, r)
	})
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.basis(r)
	shown := showsOthers(task, s.viewer.Name)
	b.unseen = s.opened[r.ID].unseen && !shown
	if shown {
		s.sight(&r.Sentence)
	}
	s.opened[r.ID] = b
	s.take(r.ID)
	return task, r.Err()
}

func (s *Sitting) task(tx *store.Tx, r *store.Record) (*treebank.Task, error) {
	own, start := r.Layer(s.layer), r.Revision(s.basis(r).start)
	t := &treebank.Task{
		ID:     r.ID,
		State:  layers.StateOf(own),
		Source: layers.DescribeSource(start),
		Blind:  s.viewer.Hidden(&r.Sentence),
	}
	if r.File != "" {
		t.File = s.p.Path(r.File)
	}
	if rev := layers.GoldOf(r); rev != nil && !t.Blind {
		t.Gold = r.TreeOf(rev)
	}
	if s.layer == layers.Gold {
		s.p.Rules().LayOut(t, r)
	} else {
		t.Start, t.Sentence, t.Scratch = s.p.Rules().StartTree(r, s.viewer), s.p.Rules().OwnTree(r, s.viewer), layers.FromScratch(r, s.layer)
		if layers.Returned(own) {
			t.Held = treebank.SentBack
		}
	}
	if !t.Scratch {
		explain(t, start)
	}
	for rev := r.Revision(own.Latest); rev != nil; rev = r.Revision(rev.Parent) {
		t.Own = append(t.Own, forHistory(r, rev))
		if rev.Action == treebank.Bulk {
			break
		}
	}
	slices.Reverse(t.Own)
	var err error
	if t.Segment, err = s.segmented(r); err != nil {
		return nil, err
	}
	if t.Undone, err = s.undone(tx, r.ID); err != nil {
		return nil, err
	}
	if t.Notes, err = s.viewer.Notes(tx, r); err != nil {
		return nil, err
	}
	if t.Rulings, err = s.currentRulings(tx); err != nil {
		return nil, err
	}
	if t.Before, err = neighbour(r, tx.Before); err != nil {
		return nil, err
	}
	t.After, err = neighbour(r, tx.After)
	return t, err
}

func neighbour(r *store.Record, find func(*store.Sentence) (*store.Sentence, error)) (treebank.ID, error) {
	other, err := find(&r.Sentence)
	if err != nil || other == nil || other.File != r.File || other.Doc != r.Doc {
		return 0, err
	}
	return other.ID, nil
}

func forHistory(r *store.Record, rev *store.Revision) treebank.Revision {
	return treebank.Revision{
		Layer: rev.Layer, Author: rev.Author, Time: rev.Time, Sentence: r.TreeOf(rev),
		Action: rev.Action, Kind: rev.Kind, Word: rev.Word, Finished: rev.Finished, Summary: layers.SummaryOf(rev),
	}
}

// Peek implements the editor's Corpus.
func (s *Sitting) Peek(id treebank.ID) (*conllu.Sentence, error) {
	r, err := store.Get(s.p.Store, func(tx *store.Tx) (*store.Record, error) { return tx.Record(id) })
	if err != nil {
		return nil, err
	}
	tree := s.p.Rules().AsSeen(r, s.viewer, r.TreeOf(s.viewer.Visible(r)))
	if layers.Begun(&r.Sentence) && !s.viewer.Hidden(&r.Sentence) {
		s.mu.Lock()
		s.sight(&r.Sentence)
		s.mu.Unlock()
	}
	return tree, r.Err()
}

// History implements the editor's Corpus.
func (s *Sitting) History(id treebank.ID) ([]treebank.Revision, error) {
	s.mu.Lock()
	if b, ok := s.opened[id]; ok {
		b.unseen = false
		s.opened[id] = b
	}
	s.mu.Unlock()
	history, err := store.Get(s.p.Store, func(tx *store.Tx) (history []treebank.Revision, _ error) {
		r, err := tx.Record(id)
		if err != nil {
			return nil, err
		}
		for _, rev := range s.viewer.History(r) {
			history = append(history, forHistory(r, rev))
		}
		return history, r.Err()
	})
	return history, err
}

// showsOthers reports whether a task puts a tree or a note that is not name's before them.
func showsOthers(t *treebank.Task, name string) bool {
	return len(t.Annotations) > 0 || t.Gold != nil && (t.State == treebank.Untouched || !t.Gold.Equal(t.Sentence)) ||
		slices.ContainsFunc(t.Notes, func(n treebank.Note) bool { return n.Author != name })
}

// sight notes that the person has been shown others' work on a sentence. Opening
// one must not wait for the disk, so the store is told with the next save. The
// caller holds s.mu.
func (s *Sitting) sight(sentence *store.Sentence) {
	if name := s.viewer.Name; sentence.Layer(name).Latest == 0 && !slices.Contains(sentence.Witnesses, name) && !slices.Contains(s.seen, sentence.ID) {
		s.seen = append(s.seen, sentence.ID)
	}
}

func (s *Sitting) sightings() []treebank.ID {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}

// noteSeen makes the person a witness wherever they have been shown others' work.
func (s *Sitting) noteSeen(tx *store.Tx) error {
	for _, id := range s.sightings() {
		r, err := tx.Record(id)
		if err != nil {
			return err
		}
		if layers.Witness(&r.Sentence, s.viewer.Name) {
			if err := tx.Save(r); err != nil {
				return err
			}
		}
	}
	return nil
}

// explain adds to a task the Penn trees that its start came from.
func explain(t *treebank.Task, start *store.Revision) {
	for text := range strings.Lines(start.Penn) {
		if tree, err := penn.Parse(text); err == nil {
			t.Penn += tree.Indented(76) + "\n"
		}
	}
	t.Penn = strings.TrimRight(t.Penn, "\n")
	if len(start.Rules) == len(t.Start.Words) {
		t.Rules = start.Rules
	}
}
