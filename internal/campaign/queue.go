package campaign

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"rehang/internal/editor"
	"rehang/store"
)

// A claim tells other editors that a sentence is open, so that two people with
// no assignments do not begin the same one. It is a file lock: it saves nothing,
// and a crash releases it.
type claim struct {
	id     store.ID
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
func (s *Session) take(id store.ID) bool {
	if s.claim.id == id {
		return true
	}
	name := "open-" + strconv.FormatUint(uint64(id), 10)
	unlock, err := s.p.db.TryLock(name)
	if err != nil {
		return !errors.Is(err, store.ErrBusy)
	}
	s.claim.release()
	s.claim = claim{id, func() {
		_ = os.Remove(s.p.path(filepath.Join(store.LockDir, name))) // a file left behind claims nothing
		unlock()
	}}
	return true
}

// hasAssignments reports whether name was ever given work.
func hasAssignments(tx *store.Tx, name string) (bool, error) {
	counts, err := tx.Counts()
	for c := range counts {
		if c.What == countAssigned && c.Person == name {
			return true, err
		}
	}
	return false, err
}

// Queue implements [editor.Corpus].
func (s *Session) Queue() ([]editor.Entry, error) {
	if s.layer == goldLayer {
		queue, err := s.reviewQueue()
		return queue, forEditor(err)
	}
	queue, err := store.Get(s.p.db, s.workQueue)
	return queue, forEditor(err)
}

// listed returns the sentences on a list, in corpus order.
func (p *Project) listed(list string) ([]store.ID, error) {
	return store.Get(p.db, func(tx *store.Tx) (ids []store.ID, err error) {
		err = tx.List(list, nil, func(e store.Entry) bool { ids = append(ids, e.ID); return true })
		return ids, err
	})
}

// workQueue lists an annotator's assignments or, with none, the whole corpus.
func (s *Session) workQueue(tx *store.Tx) (work []editor.Entry, err error) {
	err = tx.List(workList(s.layer), nil, func(e store.Entry) bool {
		work = append(work, editor.Entry{ID: editor.ID(e.ID), State: editor.State(e.Mark &^ flaggedBit), Flagged: e.Mark&flaggedBit != 0})
		return true
	})
	if err != nil {
		return nil, err
	}
	if assigned, err := hasAssignments(tx, s.layer); err != nil || assigned {
		return work, err
	}
	var all []editor.Entry
	err = tx.List(store.All, nil, func(e store.Entry) bool {
		entry := editor.Entry{ID: editor.ID(e.ID)}
		if len(work) > 0 && work[0].ID == entry.ID {
			entry, work = work[0], work[1:]
		}
		all = append(all, entry)
		return true
	})
	return all, err
}

// reviewQueue lists what waits for an adjudicator, and what they decided in this
// sitting, so that they can go back to it.
func (s *Session) reviewQueue() ([]editor.Entry, error) {
	ids, err := s.p.listed(reviewList)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	for id, b := range s.opened {
		if b.latest != 0 {
			ids = append(ids, id)
		}
	}
	s.mu.Unlock()
	slices.Sort(ids)
	sentences, err := s.p.db.Sentences(slices.Compact(ids))
	if err != nil {
		return nil, err
	}
	sentences = sentences.Where(func(sentence *store.Sentence) bool { return !sentence.Retired && !blind(sentence, s.viewer.name) })
	sentences.Sort()
	queue := make([]editor.Entry, len(sentences))
	for i, sentence := range sentences.All() {
		queue[i] = editor.Entry{ID: editor.ID(sentence.ID), State: stateOf(sentence.Layer(goldLayer)), Flagged: len(sentence.Flags) > 0}
		if queue[i].State == editor.Finished && needsReview(sentence) {
			queue[i].State = editor.Draft
		}
	}
	return queue, nil
}

// Next implements [editor.Corpus].
func (s *Session) Next(after editor.ID) (editor.ID, error) {
	next, err := store.Get(s.p.db, func(tx *store.Tx) (store.ID, error) { return s.next(tx, store.ID(after)) })
	if err == nil && next == 0 {
		err = editor.ErrDone
	}
	return editor.ID(next), forEditor(err)
}

func (s *Session) next(tx *store.Tx, after store.ID) (store.ID, error) {
	var from *store.Sentence
	var err error
	if after != 0 {
		if from, err = tx.Sentence(after); err != nil {
			return 0, err
		}
	}
	unclaimed := func(id store.ID) bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.take(id)
	}
	if s.layer == goldLayer {
		return s.pick(tx, reviewList, from, func(id store.ID) bool {
			sentence, err := tx.Sentence(id)
			return err != nil || !blind(sentence, s.viewer.name) && unclaimed(id) // Open reports the error
		})
	}
	own, err := s.pick(tx, todoList(s.layer), from, func(store.ID) bool { return true })
	if err != nil {
		return 0, err
	}
	// With no assignment, one's own drafts come first on arriving, and then last.
	if assigned, err := hasAssignments(tx, s.layer); err != nil || assigned || own != 0 && after == 0 {
		return own, err
	}
	if free, err := s.pick(tx, freeList, from, unclaimed); err != nil || free != 0 {
		return free, err
	}
	return own, nil
}

// pick returns the first sentence of a list, other than from, that is acceptable:
// the first after from, wrapping around, or in a project that asks for it the
// most uncertain. It returns 0 if there is none.
func (s *Session) pick(tx *store.Tx, list string, from *store.Sentence, acceptable func(store.ID) bool) (store.ID, error) {
	var found store.ID
	var all []store.Entry
	try := func(e store.Entry) bool {
		if (from == nil || e.ID != from.ID) && acceptable(e.ID) {
			found = e.ID
		}
		return found == 0
	}
	if s.p.Settings.Order == uncertainOrder {
		err := tx.List(list, nil, func(e store.Entry) bool { all = append(all, e); return true })
		slices.SortStableFunc(all, func(a, b store.Entry) int { return int(b.Mark) - int(a.Mark) })
		for i := 0; i < len(all) && found == 0; i++ {
			try(all[i])
		}
		return found, err
	}
	if err := tx.List(list, from, try); err != nil || found != 0 || from == nil {
		return found, err
	}
	err := tx.List(list, nil, try)
	return found, err
}
