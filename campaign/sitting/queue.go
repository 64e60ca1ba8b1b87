package sitting

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"rehang/campaign"
	"rehang/campaign/layers"
	"rehang/store"
	"rehang/treebank"
)

// A claim tells other editors that a sentence is open, so that two people with
// no assignments do not begin the same one. It is a file lock: it saves nothing,
// and a crash releases it.
type claim struct {
	id     treebank.ID
	unlock func()
}

func (c *claim) release() {
	if c.unlock != nil {
		c.unlock()
	}
	*c = claim{}
}

// take claims a sentence in place of the last one, and reports whether nobody
// else has it open. The caller holds s.mu.
func (s *Sitting) take(id treebank.ID) bool {
	if s.claim.id == id {
		return true
	}
	name := campaign.ClaimName(id)
	unlock, err := s.p.Store.TryLock(name)
	if err != nil {
		return !errors.Is(err, treebank.ErrBusy)
	}
	s.claim.release()
	s.claim = claim{id, func() {
		_ = os.Remove(s.p.Path(filepath.Join(store.LockDir, name))) // a file left behind claims nothing
		unlock()
	}}
	return true
}

// hasAssignments reports whether name was ever given work.
func hasAssignments(tx *store.Tx, name string) (bool, error) {
	counts, err := tx.Counts()
	for c := range counts {
		if c.What == layers.CountAssigned && c.Person == name {
			return true, err
		}
	}
	return false, err
}

// Queue implements the editor's Corpus.
func (s *Sitting) Queue() ([]treebank.Entry, error) {
	list := s.workQueue
	if s.layer == layers.Gold {
		list = s.reviewQueue
	}
	queue, err := list()
	return queue, err
}

// workQueue lists an annotator's assignments or, with none, the whole corpus.
func (s *Sitting) workQueue() ([]treebank.Entry, error) {
	assigned, err := store.Get(s.p.Store, func(tx *store.Tx) (bool, error) { return hasAssignments(tx, s.layer) })
	if err != nil {
		return nil, err
	}
	entries, err := s.p.Store.List(layers.WorkList(s.layer))
	if err == nil && !assigned {
		marks := make(map[treebank.ID]uint8, len(entries))
		for _, e := range entries {
			marks[e.ID] = e.Mark
		}
		entries, err = s.p.Store.List(store.All)
		for i, e := range entries {
			entries[i].Mark = marks[e.ID]
		}
	}
	return forQueue(entries), err
}

func forQueue(entries []store.Entry) []treebank.Entry {
	queue := make([]treebank.Entry, len(entries))
	for i, e := range entries {
		queue[i] = treebank.Entry{ID: e.ID, State: treebank.State(e.Mark &^ layers.FlaggedBit), Flagged: e.Mark&layers.FlaggedBit != 0}
	}
	return queue
}

// reviewQueue lists what waits for an adjudicator, and what they decided in this
// sitting, so that they can go back to it.
func (s *Sitting) reviewQueue() ([]treebank.Entry, error) {
	entries, err := s.p.Store.List(layers.ReviewList)
	if err != nil {
		return nil, err
	}
	// The list says all that is needed, except of what they have opened or annotate.
	own, err := s.p.Listed(layers.WorkList(s.viewer.Name))
	if err != nil {
		return nil, err
	}
	slices.Sort(own)
	ids := s.decided()
	entries = slices.DeleteFunc(entries, func(e store.Entry) bool {
		_, isOwn := slices.BinarySearch(own, e.ID)
		if isOwn {
			ids[e.ID] = true
		}
		return ids[e.ID]
	})
	sentences, err := s.p.Store.Sentences(slices.Sorted(maps.Keys(ids)))
	if err != nil {
		return nil, err
	}
	for _, sentence := range sentences.All() {
		if !sentence.Retired && !layers.Blind(sentence, s.viewer.Name) {
			entries = append(entries, store.Entry{ID: sentence.ID, Mark: layers.ReviewMark(sentence), Place: sentence.Place()})
		}
	}
	slices.SortFunc(entries, func(a, b store.Entry) int { return cmp.Compare(a.Place, b.Place) })
	return forQueue(entries), nil
}

// decided returns the sentences of this sitting that an adjudicator has worked on.
func (s *Sitting) decided() map[treebank.ID]bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	ids := map[treebank.ID]bool{}
	for id, b := range s.opened {
		if b.latest != 0 {
			ids[id] = true
		}
	}
	return ids
}

// Next implements the editor's Corpus.
func (s *Sitting) Next(after treebank.ID) (treebank.ID, error) {
	next, err := store.Get(s.p.Store, func(tx *store.Tx) (treebank.ID, error) { return s.next(tx, after) })
	if err == nil && next == 0 {
		err = treebank.ErrDone
	}
	return next, err
}

func (s *Sitting) next(tx *store.Tx, after treebank.ID) (treebank.ID, error) {
	var from *store.Sentence
	var err error
	if after != 0 {
		if from, err = tx.Sentence(after); err != nil {
			return 0, err
		}
	}
	unclaimed := func(id treebank.ID) bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.take(id)
	}
	if s.layer == layers.Gold {
		return s.pick(tx, layers.ReviewList, from, func(id treebank.ID) bool {
			sentence, err := tx.Sentence(id)
			return err != nil || !layers.Blind(sentence, s.viewer.Name) && unclaimed(id) // Open reports the error
		})
	}
	own, err := s.pick(tx, layers.TodoList(s.layer), from, func(treebank.ID) bool { return true })
	if err != nil {
		return 0, err
	}
	// With no assignment, one's own drafts come first on arriving, and then last.
	if assigned, err := hasAssignments(tx, s.layer); err != nil || assigned || own != 0 && after == 0 {
		return own, err
	}
	if free, err := s.pick(tx, layers.FreeList, from, unclaimed); err != nil || free != 0 {
		return free, err
	}
	return own, nil
}

// pick returns the first sentence of a list, other than from, that is acceptable:
// in a project that asks for it the most uncertain, or else the first after from,
// wrapping around. It returns 0 if there is none.
func (s *Sitting) pick(tx *store.Tx, list string, from *store.Sentence, acceptable func(treebank.ID) bool) (treebank.ID, error) {
	var found treebank.ID
	try := func(e store.Entry) bool {
		if (from == nil || e.ID != from.ID) && acceptable(e.ID) {
			found = e.ID
		}
		return found == 0
	}
	if s.p.Settings.Order == campaign.UncertainOrder {
		for doubt := math.MaxUint8; doubt > 0; doubt-- {
			if err := tx.List(layers.DoubtList(list, doubt), nil, try); err != nil || found != 0 {
				return found, err
			}
		}
	}
	if err := tx.List(list, from, try); err != nil || found != 0 || from == nil {
		return found, err
	}
	err := tx.List(list, nil, try)
	return found, err
}
