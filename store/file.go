package store

import (
	"cmp"
	"errors"
	"fmt"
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
)

// A file is the store, open and locked for one bbolt transaction.
type file struct {
	db     *DB
	handle *os.File
	bolt   *bolt.DB
	tx     *bolt.Tx

	// What is known of the last commit's pages.
	header
	pageSize uint64
	mapped   []byte // bbolt's mapping of them, which lasts until the next commit
	free     freelist
	verified map[pageKey]page
	trees    [buckets]*tree
}

// begin opens the file, waiting for others until a deadline. Always close it.
func (db *DB) begin(writable bool, deadline time.Time) (*file, error) {
	f := &file{db: db, verified: map[pageKey]page{}}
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
	f.pageSize, f.mapped = uint64(mapping.PageSize), unsafe.Slice(*(**byte)(unsafe.Pointer(&mapping.Data)), f.tx.Size())
	for id := range uint64(2) {
		p := page(f.mapped[id*f.pageSize:])
		h, ok := readHeader(p)
		if ok && h.commit >= f.commit {
			f.header = h
		}
		if (!ok || p.id() != id) && !f.db.salvaging { // bbolt would go back a commit, and say nothing
			return fmt.Errorf("%s: %w: one of its two headers has changed, so the last save may be lost; 'rehang restore %s' keeps all the rest",
				f.db.name, ErrDamaged, f.db.path)
		}
	}
	p, err := f.page(f.freelist, f.view)
	if err != nil {
		return err
	}
	free, ok := readFreelist(p, f.pageSize)
	if f.free = free; !ok {
		return f.badPage(f.freelist)
	}
	return nil
}

// verifyFreelist reads the whole list, as bbolt will write over what it names.
func (f *file) verifyFreelist() error {
	last := uint64(1)
	for i := range f.free.len() {
		id := f.free.at(i)
		if id <= last || id >= f.pages {
			return f.badPage(f.freelist)
		}
		last = id
	}
	return nil
}

// A source returns n pages of the file.
type source func(id, n uint64) (page, error)

// view is the source that copies nothing.
func (f *file) view(id, n uint64) (page, error) {
	return f.mapped[id*f.pageSize : (id+n)*f.pageSize], nil
}

// page returns a page that is in use, with its overflow.
func (f *file) page(id uint64, read source) (page, error) {
	if id < 2 || id >= f.pages || f.free.has(id) {
		return nil, f.badPage(id)
	}
	p, err := read(id, 1)
	switch {
	case err != nil || p.id() != id || p.span() > f.pages-id:
		return nil, cmp.Or(err, f.badPage(id))
	case p.span() > 1:
		return read(id, p.span())
	}
	return p, nil
}

func (f *file) badPage(id uint64) error {
	return f.db.damaged("page %d is not as it was written", id)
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
	return call()
}
