package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/bits"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
	"unsafe"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"rehang/store/internal/pages"
)

// A file is the store, open and locked for one bbolt transaction.
type file struct {
	db     *DB
	handle *os.File
	bolt   *bolt.DB
	tx     *bolt.Tx

	mapped []byte // bbolt's mapping of the last commit, which lasts until the next
	pages  *pages.File
	trees  [buckets]*tree
}

// begin opens the file, waiting for others until a deadline. Always close it.
func (db *DB) begin(writable bool, deadline time.Time) (*file, error) {
	f := &file{db: db}
	err := retry(deadline, func() error { return db.guard(func() error { return f.open(writable) }) })
	if err != nil {
		return nil, err
	}
	err = db.guard(func() (err error) {
		if f.tx, err = f.bolt.Begin(writable); err != nil {
			return err
		}
		return f.readHeaders()
	})
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

// close rolls the transaction back, unless it was committed.
func (f *file) close() {
	if f.tx != nil {
		_ = f.db.guard(f.tx.Rollback) // fails only after a commit
	}
	_ = f.db.guard(f.bolt.Close) // what was committed is on disk already
	*f = file{}                  // records outlive it, and its pages are no longer mapped
}

// open opens the file with bbolt, or returns ErrBusy at once.
func (f *file) open(writable bool) (err error) {
	var refusal error
	options := &bolt.Options{
		Timeout:      time.Nanosecond,
		ReadOnly:     !writable,
		NoStatistics: true,
		OpenFile: func(_ string, flag int, _ os.FileMode) (*os.File, error) {
			f.handle, refusal = f.db.openFile(flag)
			return f.handle, refusal
		},
	}
	// With room to grow, bbolt need not copy a large transaction's pages each
	// time it remaps. Windows would grow the file itself to that size.
	if writable && runtime.GOOS != "windows" && bits.UintSize == 64 {
		options.InitialMmapSize = 256 << 20
	}
	f.bolt, err = bolt.Open(f.db.path, 0, options)
	_, system := errors.AsType[syscall.Errno](err)
	switch {
	case refusal != nil:
		return refusal
	case errors.Is(err, bolterrors.ErrTimeout):
		return ErrBusy
	case system:
		return f.db.cannot("open it", err)
	case err != nil:
		return f.db.damaged("its headers cannot be read")
	}
	f.bolt.AllocSize = 1 << 20
	return nil
}

// openFile refuses a missing or emptied file, which bbolt would start afresh,
// hiding the loss.
func (db *DB) openFile(flag int) (*os.File, error) {
	switch info, err := os.Stat(db.path); {
	case err != nil:
		return nil, db.cannot("open it", err)
	case info.Size() == 0:
		return nil, db.damaged("it is empty")
	case db.isOther(info):
		return nil, fmt.Errorf("%s: %w", db.name, ErrReplaced)
	}
	handle, err := os.OpenFile(db.path, flag&^os.O_CREATE, 0)
	if err != nil && flag&os.O_RDWR != 0 {
		return nil, db.cannot("save", err)
	} else if err != nil {
		return nil, db.cannot("open it", err)
	}
	return handle, nil
}

func (db *DB) isOther(info fs.FileInfo) bool {
	return db.identity != nil && !os.SameFile(info, db.identity)
}

// readHeaders finds the last commit and its list of free pages.
func (f *file) readHeaders() error {
	info, err := f.handle.Stat()
	if err != nil {
		return f.db.cannot("open it", err)
	}
	if info.Size() < f.tx.Size() {
		return f.db.damaged("it is cut off at %d of %d bytes", info.Size(), f.tx.Size())
	}
	mapping := f.bolt.Info()
	f.mapped = unsafe.Slice(*(**byte)(unsafe.Pointer(&mapping.Data)), f.tx.Size())
	f.pages, err = pages.Open(layout, f.mapped, mapping.PageSize, f.db.salvaging)
	if errors.Is(err, pages.ErrHeader) {
		return fmt.Errorf("%s: %w: %w, so the last save may be lost; 'rehang restore %s' keeps all the rest", f.db.name, ErrDamaged, err, f.db.path)
	}
	return err
}

var layout = &pages.Layout{
	Buckets: bucketNames[:],
	Sealed:  func(b int, key, value []byte) bool { return sealed(bucket(b), key, value) },
}

// walk verifies every page. It calls visit with every record, which has its
// checksum and lasts for that call.
func (f *file) walk(visit func(b bucket, key, value []byte) error) error {
	err := f.db.guard(func() error {
		return f.pages.Walk(f.handle, func(b int, key, value []byte) error { return visit(bucket(b), key, value) })
	})
	if _, unread := errors.AsType[*fs.PathError](err); unread || errors.Is(err, io.EOF) {
		return f.db.cannot("read it", err)
	}
	return err
}

// guard reads the mapped file, which faults if the disk fails or the file is
// cut short meanwhile, or calls into bbolt, which panics on what it cannot read.
func (db *DB) guard(call func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = db.damaged("its pages cannot be read")
		}
	}()
	err = call()
	if damage, ok := errors.AsType[pages.Damage](err); ok {
		return db.damaged("%v", damage)
	}
	return err
}
