package pages

import (
	"cmp"
	"errors"
	"fmt"
)

// Damage says what in a file is not as it was written.
type Damage string

func (d Damage) Error() string { return string(d) }

func damage(format string, args ...any) error { return Damage(fmt.Sprintf(format, args...)) }

func badPage(id uint64) error { return damage("page %d is not as it was written", id) }

// ErrHeader means that one of the file's two headers is damaged. bbolt would go
// back a commit, and say nothing.
var ErrHeader = errors.New("one of its two headers has changed")

// A Layout is what a file should hold: buckets, with none inside them.
type Layout struct {
	Buckets []string
	Sealed  func(bucket int, key, value []byte) bool // whether a record has its checksum
}

// A File is the pages of a file's last commit. Its methods read mapped memory,
// which faults if the disk fails, and may panic on a page that is cut short.
type File struct {
	header
	layout   *Layout
	pageSize uint64
	mapped   []byte
	free     freelist
	verified map[pageKey]page
}

// Open finds the last commit in bbolt's mapping of a file, and its list of free
// pages. In salvage, one sound header is enough.
func Open(layout *Layout, mapped []byte, pageSize int, salvage bool) (*File, error) {
	f := &File{layout: layout, pageSize: uint64(pageSize), mapped: mapped, verified: map[pageKey]page{}}
	for id := range uint64(2) {
		p := page(mapped[id*f.pageSize:])
		h, ok := readHeader(p)
		if ok && h.commit >= f.commit {
			f.header = h
		}
		if (!ok || p.id() != id) && !salvage {
			return nil, ErrHeader
		}
	}
	p, err := f.page(f.freelist, f.view)
	if err != nil {
		return nil, err
	}
	free, ok := readFreelist(p, f.pageSize)
	if !ok {
		return nil, badPage(f.freelist)
	}
	f.free = free
	return f, nil
}

// VerifyFreelist reads the whole list, as bbolt will write over what it names.
func (f *File) VerifyFreelist() error {
	last := uint64(1)
	for i := range f.free.len() {
		id := f.free.at(i)
		if id <= last || id >= f.count {
			return badPage(f.freelist)
		}
		last = id
	}
	return nil
}

// A source returns n pages of the file.
type source func(id, n uint64) (page, error)

// view is the source that copies nothing.
func (f *File) view(id, n uint64) (page, error) {
	return f.mapped[id*f.pageSize : (id+n)*f.pageSize], nil
}

// page returns a page that is in use, with its overflow.
func (f *File) page(id uint64, read source) (page, error) {
	if id < 2 || id >= f.count || f.free.has(id) {
		return nil, badPage(id)
	}
	p, err := read(id, 1)
	switch {
	case err != nil || p.id() != id || p.span() > f.count-id:
		return nil, cmp.Or(err, badPage(id))
	case p.span() > 1:
		return read(id, p.span())
	}
	return p, nil
}
