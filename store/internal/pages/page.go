// Package pages verifies the pages of a bbolt file before bbolt reads them.
//
// bbolt trusts its pages. One changed bit can send it round a loop until memory
// runs out, hide records, or bring back an old version of a page, checksums and
// all. These are the parts of
// its layout (version 2) that this takes; numbers are in the machine's order.
//
//	page      id:8 kind:2 count:2 overflow:4, then count elements, then their bytes
//	branch    element: at:4 keySize:4 child:8; its key is the child's first
//	leaf      element: isBucket:4 at:4 keySize:4 valueSize:4
//	freelist  count page ids, ascending; if count is 0xFFFF the first is the count
//	header    magic:4 version:4 pageSize:4 _:4 root:8 _:8 freelist:8 pages:8 commit:8 FNV-1a:8
//	bucket    value: root:8 _:8, then for root 0 a whole leaf
package pages

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"
	"sort"
)

const (
	pageHead    = 16
	elementSize = 16
	headerSize  = 64
	bucketHead  = 16

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10
)

func u16(b []byte) int    { return int(binary.NativeEndian.Uint16(b)) }
func u32(b []byte) uint64 { return uint64(binary.NativeEndian.Uint32(b)) }
func u64(b []byte) uint64 { return binary.NativeEndian.Uint64(b) }

// A page is one of bbolt's, with those that it overflows into.
type page []byte

func (p page) id() uint64   { return u64(p) }
func (p page) kind() int    { return u16(p[8:]) }
func (p page) count() int   { return u16(p[10:]) }
func (p page) span() uint64 { return 1 + u32(p[12:]) }

// element returns where in the page a key begins, its value begins, and that ends.
func (p page) element(i int) (start, middle, end uint64) {
	at := uint64(pageHead + i*elementSize)
	e := p[at:][:elementSize]
	if p.kind() == branchPage {
		start = at + u32(e)
		return start, start + u32(e[4:]), start + u32(e[4:])
	}
	start = at + u32(e[4:])
	return start, start + u32(e[8:]), start + u32(e[8:]) + u32(e[12:])
}

func (p page) key(i int) []byte {
	start, middle, _ := p.element(i)
	return p[start:middle]
}

func (p page) value(i int) []byte {
	_, middle, end := p.element(i)
	return p[middle:end]
}

func (p page) child(i int) uint64 { return u64(p[pageHead+i*elementSize+8:]) }

// search returns the last element whose key is at most key, or else the first.
func (p page) search(key []byte) int {
	return max(0, sort.Search(p.count(), func(i int) bool { return bytes.Compare(p.key(i), key) > 0 })-1)
}

// sound reports whether p is a branch or a leaf of bucket b as bbolt writes
// them: elements end to end, keys ascending, no page more than they need, and
// every record with its checksum.
func (l *Layout) sound(p page, b int, pageSize uint64) bool {
	if len(p) < pageHead || p.kind() != leafPage && p.kind() != branchPage {
		return false
	}
	used, size := uint64(pageHead+p.count()*elementSize), uint64(len(p))
	if used > size || p.count() == 0 && size > used { // an empty bucket has no page of its own
		return false
	}
	var last []byte
	for i := range p.count() {
		start, middle, end := p.element(i)
		if start != used || end > size || bytes.Compare(last, p[start:middle]) >= 0 {
			return false
		}
		used, last = end, p[start:middle]
		if p.kind() == leafPage && !l.soundRecord(b, u32(p[pageHead+i*elementSize:]), last, p[middle:end]) {
			return false
		}
	}
	return size-used <= pageSize
}

func (l *Layout) soundRecord(b int, isBucket uint64, key, value []byte) bool {
	if b == directory {
		return isBucket == 1 && len(value) >= bucketHead && (u64(value) == 0) == (len(value) > bucketHead)
	}
	return isBucket == 0 && l.Sealed(b, key, value)
}

// A header is what one of the file's first two pages says of a commit.
type header struct{ root, freelist, count, commit uint64 }

func readHeader(p page) (h header, ok bool) {
	fields := p[pageHead:][:headerSize]
	sum := fnv.New64a()
	_, _ = sum.Write(fields[:headerSize-8]) // a hash never fails
	h = header{u64(fields[16:]), u64(fields[32:]), u64(fields[40:]), u64(fields[48:])}
	return h, sum.Sum64() == u64(fields[headerSize-8:])
}

// A freelist is the ids of the pages that are not in use.
type freelist []byte

func readFreelist(p page, pageSize uint64) (free freelist, ok bool) {
	n, ids := uint64(p.count()), p[pageHead:]
	if n == 0xFFFF {
		n, ids = u64(ids), ids[8:]
	}
	// It was given its room while its own pages were still on it.
	if p.kind() != freelistPage || n > uint64(len(ids)/8) || uint64(len(ids))-8*n > pageSize+8*p.span() {
		return nil, false
	}
	return freelist(ids[:8*n]), true
}

func (f freelist) len() int        { return len(f) / 8 }
func (f freelist) at(i int) uint64 { return u64(f[8*i:]) }

func (f freelist) has(id uint64) bool {
	i := sort.Search(f.len(), func(i int) bool { return f.at(i) >= id })
	return i < f.len() && f.at(i) == id
}
