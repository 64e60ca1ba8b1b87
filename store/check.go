package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"rehang/internal/parallel"
)

// Check verifies the whole store: every page and checksum, every revision's
// tree, every pointer, and the derived buckets. It also calls verify, on all
// cores, with each sentence that is not retired. Writers wait only while the
// file is read through once.
func (db *DB) Check(ctx context.Context, verify func(*Record) error) error {
	s, err := Get(db, (*Tx).survey)
	if err != nil {
		return err
	}
	var derived derivation
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallel.Cores())
	for part := range slices.Chunk(s.sentences, chunk/4) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			records, err := db.loadWhole(part)
			if err != nil {
				return err
			}
			derived.add(db, records)
			return db.checkRecords(records, s.committed, verify)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	switch {
	case derived.sum != s.derived:
		return db.damaged("its queues do not match its sentences")
	case !maps.Equal(derived.counts, s.counts):
		return db.damaged("its counts do not match its sentences")
	}
	return nil
}

// A survey is what can change in the store, as it was at one version. The rest
// is immutable, and can be read at leisure.
type survey struct {
	version   Seq
	marks     map[string]string
	sentences []stored
	steps     []*Step      // those that were committed
	committed map[int]bool // their numbers, and 0
	models    []*Model
	counts    map[Counter]Tally
	derived   uint64 // the sum of the checksums of the lists
}

// A stored is a record that has not been decoded.
type stored struct{ key, value string }

// survey verifies every page on its way.
func (tx *Tx) survey() (s *survey, err error) {
	s = &survey{marks: map[string]string{}, committed: map[int]bool{0: true}}
	if s.version, err = tx.Version(); err != nil {
		return nil, err
	}
	err = tx.file.walk(func(b bucket, key, value []byte) error {
		switch b {
		case metaBucket:
			s.marks[string(key)] = string(unseal(value))
		case sentenceBucket:
			s.sentences = append(s.sentences, stored{string(key), string(unseal(value))})
		case listBucket:
			s.derived += uint64(sealOf(value))
		}
		// A number that is yet to be taken would be written over.
		if (b == logBucket || b == noteBucket || b == changeBucket) && Seq(lastNumber(key)) > s.version {
			return tx.db.damaged("number %d in %s is past the end of its sequence", lastNumber(key), bucketNames[b])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if s.steps, err = tx.Steps(); err != nil {
		return nil, err
	}
	for _, step := range s.steps {
		s.committed[step.Number] = true
	}
	if s.models, err = tx.Models(); err != nil {
		return nil, err
	}
	s.counts, err = tx.Counts()
	return s, err
}

// loadWhole returns records that have their whole history.
func (db *DB) loadWhole(part []stored) ([]*Record, error) {
	sentences := make(Sentences, len(part))
	var scratch Sentence
	for i, s := range part {
		var err error
		if sentences[i], err = db.pack(ID(lastNumber(s.key)), s.value, &scratch); err != nil {
			return nil, err
		}
	}
	return db.Read(sentences, func(_ int, r *Record) { r.FillHistory() })
}

func (db *DB) checkRecords(records []*Record, committed map[int]bool, verify func(*Record) error) error {
	for _, r := range records {
		err := checkHistory(r, committed)
		if err == nil && !r.Retired {
			err = verify(r)
		}
		if err != nil {
			return db.damaged("%v", err)
		}
	}
	return nil
}

// checkHistory verifies a record that has its whole history.
func checkHistory(r *Record, committed map[int]bool) error {
	known := map[Seq]bool{0: true}
	readable := map[[2]string]bool{} // finishing and undoing repeat a tree
	for _, seq := range r.History {
		rev := r.Revision(seq)
		if rev == nil || r.err != nil {
			return fmt.Errorf("revision %d cannot be read", seq)
		}
		if rev.Sentence != r.ID || !known[rev.Parent] || known[rev.Seq] || !committed[rev.Step] {
			return fmt.Errorf("revision %d is out of place in the history of sentence %d", rev.Seq, r.ID)
		}
		if content := [2]string{rev.Columns, rev.Text}; !readable[content] {
			if _, err := rev.Tree(); err != nil {
				return fmt.Errorf("revision %d cannot be read: %w", rev.Seq, err)
			}
			readable[content] = true
		}
		known[rev.Seq] = true
	}
	for seq := range r.pointers() {
		if !known[*seq] {
			return fmt.Errorf("sentence %d points to revision %d, which is not in its history", r.ID, *seq)
		}
	}
	return nil
}

// A derivation is what the derived buckets should hold, in the terms of a survey.
type derivation struct {
	mu     sync.Mutex
	sum    uint64
	counts tallies
}

func (d *derivation) add(db *DB, records []*Record) {
	fresh := db.newTx(nil)
	for _, r := range records {
		fresh.index(&r.Sentence)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for b, pending := range fresh.pending {
		for key, value := range pending {
			d.sum += uint64(checksum(bucket(b), readOnly(key), value))
		}
	}
	d.counts.add(fresh.tallies)
}
