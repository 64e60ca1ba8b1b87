package pages

import (
	"bytes"
	"io"
	"slices"
)

// A walk goes through every page of a file. It reads them rather than map them,
// so that they do not count as the process's memory.
type walk struct {
	*File
	src    io.ReaderAt
	visit  func(b int, key, value []byte) error
	seen   []bool
	buffer []byte
}

// Walk verifies every page, read from src, and that each is either free or used
// once. It calls visit with every record, which has its checksum and lasts for that call.
func (f *File) Walk(src io.ReaderAt, visit func(bucket int, key, value []byte) error) error {
	w := &walk{File: f, src: src, visit: visit, seen: make([]bool, f.count)}
	if err := f.VerifyFreelist(); err != nil {
		return err
	}
	for i := range f.free.len() {
		w.seen[f.free.at(i)] = true
	}
	list, err := f.page(f.freelist, f.view)
	if err != nil {
		return err
	}
	if err := w.claim(list); err != nil {
		return err
	}
	top, err := f.node(node{bucket: directory}, f.root, w.verify)
	if err != nil {
		return err
	}
	if err := w.under(top); err != nil {
		return err
	}
	if lost := slices.Index(w.seen[2:], false); lost >= 0 {
		return damage("nothing leads to page %d", 2+lost)
	}
	return nil
}

func (w *walk) read(id, n uint64) (page, error) {
	w.buffer = slices.Grow(w.buffer[:0], int(n*w.pageSize))[:n*w.pageSize]
	if _, err := w.src.ReadAt(w.buffer, int64(id*w.pageSize)); err != nil {
		return nil, err
	}
	return w.buffer, nil
}

func (w *walk) verify(b int, id uint64) (page, error) {
	p, err := w.File.verify(b, id, w.read)
	if err != nil {
		return nil, err
	}
	if b == directory || p.kind() == branchPage { // it is needed after the next read
		p = bytes.Clone(p)
	}
	return p, w.claim(p)
}

func (w *walk) claim(p page) error {
	for id := p.id(); id < p.id()+p.span(); id++ {
		if w.seen[id] {
			return damage("page %d has two uses", id)
		}
		w.seen[id] = true
	}
	return nil
}

func (w *walk) under(n node) error {
	for i := range n.count() {
		if err := w.element(n, i); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) element(n node, i int) (err error) {
	switch {
	case n.kind() == branchPage:
		n, err = w.child(n, i, w.verify)
	case n.bucket != directory:
		return w.visit(n.bucket, n.key(i), n.value(i))
	default:
		b := slices.Index(w.layout.Buckets, string(n.key(i)))
		if b < 0 {
			return badPage(n.id())
		}
		n, err = w.rootOf(b, n.value(i), w.verify)
	}
	if err != nil {
		return err
	}
	return w.under(n)
}
