package store

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// LockDir is the folder beside the store that holds its lock files. They are
// empty, and the system releases their locks when a process ends.
const LockDir = ".rehang"

// transacting is held, to read, by each transaction of this process.
var transacting sync.RWMutex

// Pause waits for this process's transactions to end, and holds up new ones
// until resume is called. Meanwhile it can be suspended at no cost to others.
func Pause() (resume func()) {
	transacting.Lock()
	return transacting.Unlock
}

// TryLock takes the lock of that name, or returns ErrBusy at once if a process
// or goroutine has it.
func (db *DB) TryLock(name string) (unlock func(), err error) {
	dir := filepath.Join(filepath.Dir(db.path), LockDir)
	lock := flock.New(filepath.Join(dir, name), flock.SetPermissions(0o666))
	ok, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o777); err == nil {
			ok, err = lock.TryLock()
		}
	}
	switch {
	case err != nil:
		return nil, db.cannot("take its lock in "+LockDir, err)
	case !ok:
		return nil, ErrBusy
	}
	return func() { _ = lock.Close() }, nil // closing the file releases it, whatever else fails
}

// Lock is TryLock for a lock that is held only for a moment: it waits a few seconds.
func (db *DB) Lock(name string) (unlock func(), err error) {
	return db.lock(name, time.Now().Add(5*time.Second))
}

// lock is TryLock, but waits until a deadline.
func (db *DB) lock(name string, deadline time.Time) (unlock func(), err error) {
	err = retry(deadline, func() error { unlock, err = db.TryLock(name); return err })
	return unlock, err
}

// retry calls try until it is not busy. Short random waits serve many writers
// far better than bbolt's own 50 ms. After a second, the holder is in a long
// commit or suspended, and there is no hurry.
func retry(deadline time.Time, try func() error) error {
	for start := time.Now(); ; {
		if err := try(); !errors.Is(err, ErrBusy) || time.Now().After(deadline) {
			return err
		}
		pause := 500*time.Microsecond + rand.N(1500*time.Microsecond)
		if time.Since(start) > time.Second {
			pause *= 10
		}
		time.Sleep(pause)
	}
}

// passTurnstile waits for the turnstile. leave may be called more than once.
func (db *DB) passTurnstile(deadline time.Time) (leave func(), err error) {
	leave, err = db.lock("turnstile", deadline)
	if err != nil && !errors.Is(err, ErrBusy) {
		// As in a read-only folder. The turnstile is only for fairness: bbolt's lock keeps the file safe.
		return func() {}, nil
	}
	return leave, err
}
