package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"

	"rehang/treebank"
)

// Format is the number of the layout that this package writes.
const Format = 2

// Errors that callers branch on.
var (
	// ErrBusy means that another process held the file for too long. Nothing was done.
	ErrBusy = treebank.ErrBusy
	// ErrDamaged means that the file is not as it was written.
	ErrDamaged = errors.New("the store is damaged")
	// ErrReplaced means that another file has taken the place of the one that was opened.
	ErrReplaced = errors.New("a backup has been put in its place; quit, and start again")
	// ErrNotFound means that there is no such sentence or step.
	ErrNotFound = errors.New("not found")
)

// A DB is the path to a store; it holds nothing open, and needs no closing.
// It is safe for concurrent use.
type DB struct {
	// Patience is how long a transaction waits for others before ErrBusy.
	Patience time.Duration

	path      string
	name      string      // what messages call it
	identity  fs.FileInfo // of the file that was opened
	format    int         // that it was in then
	salvaging bool        // one sound header is enough
	index     Indexer

	file   sync.RWMutex  // spares goroutines from polling each other's file locks
	writer chan struct{} // held by the goroutine that is committing
	mu     sync.Mutex
	queue  []*update // waiting for the next commit
}

type update struct {
	run  func(*Tx) error
	done chan error
}

func newDB(path string, index Indexer) *DB {
	return &DB{Patience: 10 * time.Second, path: path, name: path, index: index, writer: make(chan struct{}, 1)}
}

// Create makes an empty store, under a temporary name until it is whole. It
// fails if there is a file at path.
func Create(path string, index Indexer) (*DB, error) {
	if _, err := os.Lstat(path); err == nil {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	temp := path + ".new"
	defer os.Remove(temp) //nolint:errcheck // gone already, unless there is a better error to give
	db := newDB(temp, index)
	db.name = path
	if err := db.create(); err != nil {
		return nil, err
	}
	if err := os.Rename(temp, path); err != nil {
		return nil, db.cannot("save", err)
	}
	return Open(path, index)
}

// create makes the file an empty store. It keeps the permissions of one that is there.
func (db *DB) create() error {
	b, err := bolt.Open(db.path, 0o666, &bolt.Options{OpenFile: func(path string, flag int, mode os.FileMode) (*os.File, error) {
		return os.OpenFile(path, flag|os.O_TRUNC, mode)
	}})
	if err != nil {
		return db.cannot("save", err)
	}
	err = b.Update(func(tx *bolt.Tx) error {
		for _, name := range bucketNames {
			if _, err := tx.CreateBucket([]byte(name)); err != nil {
				return err
			}
		}
		return nil
	})
	if err := cmp.Or(err, b.Close()); err != nil {
		return db.cannot("save", err)
	}
	return db.Update(func(tx *Tx) error {
		tx.SetMark(formatMark, strconv.Itoa(Format))
		tx.SetMark(sequenceMark, "0")
		return nil
	})
}

// Open returns the store at path, and refuses one of a newer format. One of an
// older format is only to be read, copied, or given to [DB.Upgrade].
func Open(path string, index Indexer) (*DB, error) {
	db := newDB(path, index)
	var identity fs.FileInfo
	err := db.View(func(tx *Tx) (err error) {
		if identity, err = tx.file.handle.Stat(); err != nil {
			return db.cannot("open it", err)
		}
		db.format, err = tx.format()
		return err
	})
	db.identity = identity
	return db, err
}

// Format returns the number of the layout that the store had when it was opened.
func (db *DB) Format() int { return db.format }

// Replaced reports whether every transaction now fails with ErrReplaced.
func (db *DB) Replaced() bool {
	info, err := os.Stat(db.path)
	return err == nil && db.isOther(info)
}

func (tx *Tx) checkFormat() error {
	_, err := tx.format()
	return err
}

func (tx *Tx) format() (int, error) {
	mark, err := tx.Mark(formatMark)
	if err != nil {
		return 0, err
	}
	format, err := strconv.Atoi(mark)
	switch {
	case err != nil || format < 1:
		return 0, tx.db.damaged("it has no format number")
	case format > Format:
		return 0, fmt.Errorf("%s: a newer rehang wrote this (format %d; this one reads up to %d); please upgrade", tx.db.name, format, Format)
	}
	return format, nil
}

// View runs a transaction that only reads.
func (db *DB) View(read func(*Tx) error) error {
	db.file.RLock()
	defer db.file.RUnlock()
	return db.transact(false, func(f *file) error { return read(db.newTx(f)) })
}

// Get returns what a transaction that only reads finds.
func Get[T any](db *DB, read func(*Tx) (T, error)) (v T, err error) {
	err = db.View(func(tx *Tx) error {
		v, err = read(tx)
		return err
	})
	return v, err
}

// Update runs a transaction, and returns once it is on disk. If write fails,
// nothing that it did is kept. It may be run on another caller's goroutine.
func (db *DB) Update(write func(*Tx) error) error {
	u := &update{write, make(chan error, 1)}
	db.mu.Lock()
	db.queue = append(db.queue, u)
	db.mu.Unlock()
	select {
	case err := <-u.done:
		return err
	case db.writer <- struct{}{}:
		db.commitQueue()
		<-db.writer
		return <-u.done
	}
}

// commitQueue commits every waiting update together, with one wait for the disk.
func (db *DB) commitQueue() {
	db.file.Lock()
	defer db.file.Unlock()
	db.mu.Lock()
	updates := db.queue
	db.queue = nil
	db.mu.Unlock()
	if len(updates) == 0 {
		return
	}
	errs := make([]error, len(updates))
	err := db.transact(true, func(f *file) error {
		changed := false
		for i, u := range updates {
			tx := db.newTx(f)
			if errs[i] = u.run(tx); errs[i] != nil {
				continue
			}
			if err := tx.flush(); err != nil {
				return err
			}
			changed = true
		}
		if !changed {
			return nil
		}
		return db.guard(func() error {
			if err := f.tx.Commit(); err != nil {
				return db.cannot("save", err)
			}
			return nil
		})
	})
	for i, u := range updates {
		if errs[i] == nil {
			errs[i] = err
		}
		u.done <- errs[i]
	}
}

// transact opens the file for the length of one bbolt transaction, which is
// rolled back unless run commits it.
func (db *DB) transact(writable bool, run func(*file) error) error {
	transacting.RLock()
	defer transacting.RUnlock()
	deadline := time.Now().Add(db.Patience)
	leave, err := db.passTurnstile(deadline)
	if err != nil {
		return err
	}
	defer leave()
	f, err := db.begin(false, deadline)
	if err == nil && writable {
		// bbolt reads the free list as it opens to write, and if that panics it never unlocks the file.
		err = db.guard(f.pages.VerifyFreelist)
		f.close()
		if err == nil {
			f, err = db.begin(true, deadline)
		}
	}
	if err != nil {
		return err
	}
	defer f.close()
	if !writable {
		leave()
	}
	return run(f)
}

func (db *DB) damaged(format string, args ...any) error {
	advice := "'rehang restore' puts a backup in its place"
	if db.salvaging {
		advice = "try another backup"
	}
	return fmt.Errorf("%s: %w: %s; %s", db.name, ErrDamaged, fmt.Sprintf(format, args...), advice)
}

// cannot reports a failure of the system, without the name of the call that met it.
func (db *DB) cannot(what string, err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	} else if _, cause, ok := strings.Cut(err.Error(), db.path+": "); ok { // bbolt keeps only the text of some
		err = errors.New(cause)
	}
	return fmt.Errorf("%s: cannot %s: %w", db.name, what, err)
}
