package store

import (
	"cmp"
	"slices"
	"time"

	"rehang/internal/codec"
	"rehang/internal/parallel"
)

// A Staging is a step too large for one transaction. One is under way at a
// time. Always Close it.
//
// Revisions, and the sentences as they were, are stored as they come, where
// nothing points to them. The new sentences and their places in the derived
// buckets wait in memory, encoded, so that the commit has only to write them.
type Staging struct {
	db        *DB
	step      *Step
	unlock    func()
	committed bool

	unused  Run // of the numbers that it has taken
	taken   int
	waiting batch
}

// A batch is writes in any order, to different keys.
type batch struct {
	writes [buckets][]put
	tallies
}

func (b *batch) put(to bucket, key string, value []byte) {
	b.writes[to] = append(b.writes[to], put{key, value})
}

// take moves the counts and the writes to some buckets from another batch.
func (b *batch) take(from *batch, some ...bucket) {
	for _, to := range some {
		b.writes[to], from.writes[to] = append(b.writes[to], from.writes[to]...), nil
	}
	b.add(from.tallies)
	from.tallies = nil
}

func (b *batch) sort() {
	parallel.For(int(buckets), parallel.Cores(), func(_, to int) { sortWrites(b.writes[to]) })
}

// Begin starts a large step, and sweeps away any that crashed.
func (db *DB) Begin(step *Step) (*Staging, error) {
	unlock, err := db.lock("step", time.Now().Add(db.Patience))
	if err != nil {
		return nil, err
	}
	if err := db.sweep(); err != nil {
		unlock()
		return nil, err
	}
	return &Staging{db: db, step: step, unlock: unlock}, nil
}

// Stage plans to save records, each at most once a step, and numbers them.
// Nobody sees them yet. A thousand or so at a time keep nobody waiting.
func (st *Staging) Stage(records []*Record) error {
	if len(records) == 0 {
		return nil
	}
	offsets := make([]int, len(records)+1)
	for i, r := range records {
		if r.err != nil {
			return r.err
		}
		offsets[i+1] = offsets[i] + r.numbers()
	}
	first, err := st.take(offsets[len(records)])
	if err != nil {
		return err
	}
	const run = 128 // records to a task
	parts := make([]batch, (len(records)+run-1)/run)
	parallel.For(len(parts), parallel.Cores(), func(_, task int) {
		var old Sentence
		for i := task * run; i < min((task+1)*run, len(records)); i++ {
			if r := records[i]; r.Version == 0 {
				old = Sentence{}
			} else {
				r.was.unpack(&old)
			}
			st.db.write(&parts[task], records[i], &old, first+Seq(offsets[i]), st.step.Number)
		}
	})
	var now batch
	for i := range parts {
		st.waiting.take(&parts[i], sentenceBucket, listBucket)
		now.take(&parts[i], logBucket, undoBucket)
	}
	now.sort()
	return st.db.Update(func(tx *Tx) error { tx.sorted = now.writes; return nil })
}

// take returns the first of n sequence numbers. It takes ever more at a time
// from the store, as that costs a commit.
func (st *Staging) take(n int) (Seq, error) {
	if st.taken == 0 || st.unused.First+Seq(n)-1 > st.unused.Last {
		more := max(n, st.taken)
		err := st.db.Update(func(tx *Tx) error {
			first, err := tx.take(more)
			if err != nil {
				return err
			}
			st.unused, st.taken = Run{first, first + Seq(more) - 1}, st.taken+more
			st.step.Staging, st.step.Staged = true, append(st.step.Staged, st.unused)
			return putJSON(tx, stepBucket, &st.step.Number, st.step)
		})
		if err != nil {
			return 0, err
		}
	}
	st.unused.First += Seq(n)
	return st.unused.First - Seq(n), nil
}

// Commit makes the step visible. The records were read no earlier than a
// version. What was staged for those that have been saved since is dropped, and
// finish, which is given them all, may save them anew as part of the step.
func (st *Staging) Commit(version Seq, finish func(tx *Tx, changed []ID) error) error {
	st.waiting.sort()
	err := st.db.Update(func(tx *Tx) error {
		return tx.InStep(st.step, func() error {
			changed, err := tx.Changed(version)
			if err != nil {
				return err
			}
			if err := st.drop(tx, changed); err != nil {
				return err
			}
			for _, w := range st.waiting.writes[sentenceBucket] {
				tx.saved = append(tx.saved, ID(lastNumber(w.key)))
			}
			tx.add(st.waiting.tallies)
			tx.sorted, st.waiting = st.waiting.writes, batch{}
			return finish(tx, changed)
		})
	})
	st.committed = err == nil
	return err
}

// drop takes sentences, which are in order of ID, out of the plan.
func (st *Staging) drop(tx *Tx, ids []ID) error {
	if len(ids) == 0 {
		return nil
	}
	isDropped := func(w put) bool { // the keys of both buckets end in an ID
		_, found := slices.BinarySearch(ids, ID(lastNumber(w.key)))
		return found
	}
	var back batch
	for _, w := range st.waiting.writes[sentenceBucket] {
		if !isDropped(w) {
			continue
		}
		var planned, old Sentence
		undoKey := key(st.step.Number) + w.key
		if err := tx.load(undoBucket, undoKey, &old); err != nil {
			return err
		}
		codec.Decode(string(w.value), &planned)
		st.db.reindex(&back, &planned, &old)
		tx.delete(undoBucket, undoKey)
	}
	st.waiting.take(&back)
	for _, b := range []bucket{sentenceBucket, listBucket} {
		st.waiting.writes[b] = slices.DeleteFunc(st.waiting.writes[b], isDropped)
	}
	return nil
}

// Close ends the staging, and sweeps it away if it was not committed. If that
// fails, the next staging does it.
func (st *Staging) Close() {
	if !st.committed {
		_ = st.db.sweep()
	}
	st.unlock()
}

// sweep deletes unfinished steps. The caller holds the step lock.
func (db *DB) sweep() error {
	steps, err := Get(db, (*Tx).allSteps)
	for _, step := range steps {
		if !step.Staging {
			continue
		}
		for _, run := range step.Staged {
			err = cmp.Or(err, db.erase(logBucket, key(run.First), key(run.Last+1)))
		}
		if err = cmp.Or(err, db.erase(undoBucket, key(step.Number), key(step.Number+1))); err == nil {
			err = db.Update(func(tx *Tx) error { tx.delete(stepBucket, key(step.Number)); return nil })
		}
	}
	return err
}

// erase deletes the keys from start up to end, a few thousand to a commit.
func (db *DB) erase(b bucket, start, end string) (err error) {
	const most = 4 * chunk
	for n := most; n == most && err == nil; {
		err = db.Update(func(tx *Tx) error {
			n = 0
			return tx.scan(b, span{start: start}, func(key, _ string) (bool, error) {
				if key < end {
					tx.delete(b, key)
					n++
				}
				return key < end && n < most, nil
			})
		})
	}
	return err
}
