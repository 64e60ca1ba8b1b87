package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"rehang/internal/codec"
)

type bucket int

const (
	metaBucket bucket = iota
	logBucket
	sentenceBucket
	noteBucket
	stepBucket
	undoBucket
	modelBucket
	changeBucket
	listBucket
	countBucket
	buckets
)

var bucketNames = [buckets]string{
	"meta", "log", "sentences", "notes", "steps", "undo", "models", "changes", "lists", "counts",
}

// A Tx is a transaction. Its writes wait in memory until its function returns,
// so that one that fails spoils no other in the same commit, and so that they
// reach bbolt in key order (25 times faster in bulk). Lookups by ID see those
// writes; scans, lists and counts do not.
type Tx struct {
	db      *DB
	file    *file
	pending [buckets]map[string][]byte // nil deletes
	sorted  [buckets][]put             // a staged step's, which lookups do not see
	tallies                            // to be added to the counts
	saved   saving
	last    Seq  // the last sequence number taken, or 0 until it is read
	taken   bool // it has taken some
	step    int  // the step that saves belong to, if any
}

func (db *DB) newTx(f *file) *Tx { return &Tx{db: db, file: f} }

// over reports whether the transaction has ended.
func (tx *Tx) over() bool { return tx.file.tx == nil }

// in calls use with a bucket, under guard.
func (tx *Tx) in(b bucket, use func(*tree) error) error {
	return tx.db.guard(func() error {
		t, err := tx.file.tree(b)
		if err != nil {
			return err
		}
		return use(t)
	})
}

// get returns a copy of a value, and whether there is one.
func (tx *Tx) get(b bucket, key string) (value string, found bool, err error) {
	if v, ok := tx.pending[b][key]; ok {
		return string(v), v != nil, nil
	}
	err = tx.in(b, func(t *tree) error {
		v, err := t.get(readOnly(key))
		value, found = string(v), v != nil
		return err
	})
	return value, found, err
}

func (tx *Tx) garbled(b bucket, key string) error {
	return tx.db.damaged("record %.24x in %s has changed since it was written", key, bucketNames[b])
}

// load reads a record into v, or returns ErrNotFound.
func (tx *Tx) load(b bucket, key string, v codec.Coder) error {
	switch value, found, err := tx.get(b, key); {
	case err != nil:
		return err
	case !found:
		return ErrNotFound
	case !codec.Decode(value, v):
		return tx.garbled(b, key)
	}
	return nil
}

func (tx *Tx) put(b bucket, key string, value []byte) {
	if tx.pending[b] == nil {
		tx.pending[b] = make(map[string][]byte)
	}
	tx.pending[b][key] = value
}

func (tx *Tx) delete(b bucket, key string) { tx.put(b, key, nil) }

// A span is the keys with a prefix, from a given one onwards or, backwards,
// those before it. With no start it is all of them.
type span struct {
	prefix, start string
	backwards     bool
}

// scan calls visit with each record of a span, until it returns false.
func (tx *Tx) scan(b bucket, over span, visit func(key, value string) (bool, error)) error {
	c := cursor{over: over}
	for {
		var key, value string
		err := tx.in(b, func(t *tree) error {
			k, v, err := c.next(t)
			key, value = string(k), string(v)
			return err
		})
		if err != nil || key == "" {
			return err
		}
		if more, err := visit(key, value); err != nil || !more {
			return err
		}
	}
}

// Version returns the last sequence number taken. It grows with every change.
func (tx *Tx) Version() (Seq, error) {
	if tx.last != 0 {
		return tx.last, nil
	}
	mark, err := tx.Mark(sequenceMark)
	if err != nil {
		return 0, err
	}
	n, err := strconv.ParseUint(mark, 10, 62) // clear of provisional numbers
	if err != nil {
		return 0, tx.garbled(metaBucket, sequenceMark)
	}
	tx.last = Seq(n)
	return tx.last, nil
}

// take takes n sequence numbers and returns the first.
func (tx *Tx) take(n int) (Seq, error) {
	last, err := tx.Version()
	if err == nil {
		tx.last, tx.taken = last+Seq(n), true
	}
	return last + 1, err
}

// flush hands the transaction's writes to bbolt.
func (tx *Tx) flush() error {
	if err := cmp.Or(tx.flushCounts(), tx.noteSaves()); err != nil {
		return err
	}
	if tx.taken {
		tx.SetMark(sequenceMark, strconv.FormatUint(uint64(tx.last), 10))
	}
	for b := range buckets {
		writes := make([]put, 0, len(tx.pending[b]))
		for key, value := range tx.pending[b] {
			writes = append(writes, put{key, value})
		}
		sortWrites(writes)
		if err := cmp.Or(tx.apply(b, tx.sorted[b]), tx.apply(b, writes)); err != nil {
			return err
		}
		tx.pending[b], tx.sorted[b] = nil, nil // a record that outlives the transaction must not hold them
	}
	return nil
}

// A put gives a key a value or, for nil, deletes it.
type put struct {
	key   string
	value []byte
}

func sortWrites(writes []put) {
	slices.SortFunc(writes, func(a, b put) int { return cmp.Compare(a.key, b.key) })
}

func (tx *Tx) apply(b bucket, writes []put) error {
	if len(writes) == 0 {
		return nil
	}
	return tx.in(b, func(t *tree) error {
		// Half-full pages suit only inserts in the middle; sentences get room to grow.
		t.bolt.FillPercent = 1
		switch b {
		case sentenceBucket, listBucket, noteBucket:
			t.bolt.FillPercent = 0.8
		}
		for _, w := range writes {
			if err := t.set(readOnly(w.key), w.value); err != nil {
				return err
			}
		}
		return nil
	})
}

// The store's own marks.
const (
	formatMark   = "format"
	sequenceMark = "sequence" // bbolt's own counters have no checksum
)

// Mark returns a small value that was set with SetMark, or "".
func (tx *Tx) Mark(name string) (string, error) {
	value, _, err := tx.get(metaBucket, name)
	return value, err
}

// SetMark keeps a small value under a name.
func (tx *Tx) SetMark(name, value string) { tx.put(metaBucket, name, append([]byte{}, value...)) }

// Records that are few are stored as JSON, under consecutive numbers from 1.

func allJSON[T any](tx *Tx, b bucket) ([]*T, error) {
	var all []*T
	err := tx.scan(b, span{}, func(key, value string) (bool, error) {
		v := new(T)
		if json.Unmarshal([]byte(value), v) != nil {
			return false, tx.garbled(b, key)
		}
		all = append(all, v)
		return true, nil
	})
	return all, err
}

// putJSON stores v under *n, which it first sets to the next number if it is 0.
func putJSON(tx *Tx, b bucket, n *int, v any) error {
	if *n == 0 {
		*n = 1
		err := tx.scan(b, span{backwards: true}, func(key, _ string) (bool, error) {
			*n += int(lastNumber(key))
			return false, nil
		})
		if err != nil {
			return err
		}
	}
	value, err := json.Marshal(v)
	tx.put(b, key(*n), value)
	return err
}
