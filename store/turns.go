package store

import (
	"iter"
	"time"
)

// Saves wait for readers, so a long reader works in many short transactions.
const (
	turn  = 2 * time.Millisecond // about ten times the cost of opening the file
	chunk = 1024                 // records that can be copied well within a turn
)

// inTurns calls read with each number below n, leaving the store after each turn.
func (db *DB) inTurns(n int, read func(tx *Tx, i int) error) (err error) {
	for i := 0; i < n && err == nil; {
		err = db.View(func(tx *Tx) error {
			tx.file.readAhead()
			for start := time.Now(); i < n; {
				if err := read(tx, i); err != nil {
					return err
				}
				i++
				if time.Since(start) > turn {
					break
				}
			}
			return nil
		})
	}
	return err
}

// chunks yields the records of a span, a chunk at a time and with no lock held.
func (db *DB) chunks(b bucket, over span) iter.Seq2[[]stored, error] {
	return func(yield func([]stored, error) bool) {
		for {
			part, err := db.firstChunk(b, over)
			if !yield(part, err) || err != nil || len(part) < chunk {
				return
			}
			over.start = part[chunk-1].key[len(over.prefix):] + "\x00"
		}
	}
}

func (db *DB) firstChunk(b bucket, over span) ([]stored, error) {
	return Get(db, func(tx *Tx) (part []stored, err error) {
		tx.file.readAhead()
		part = make([]stored, 0, chunk)
		err = tx.scan(b, over, func(key, value string) (bool, error) {
			part = append(part, stored{key, value})
			return len(part) < chunk, nil
		})
		return part, err
	})
}
