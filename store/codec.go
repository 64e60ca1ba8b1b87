package store

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/klauspost/compress/snappy"
)

// A codec either writes fields or reads them, so that one method describes a
// record's layout for both. Numbers are varints; text and lists have a length.
type codec struct {
	reading bool
	out     []byte
	scratch []byte
	in      string // what is left to read; strings that are read share it
	bad     bool
}

type coder interface{ code(*codec) }

var encoders = sync.Pool{New: func() any { return new(codec) }}

// encode returns a record's bytes, with room for its checksum.
func encode(v coder) []byte {
	c := encoders.Get().(*codec)
	defer encoders.Put(c)
	c.out = c.out[:0]
	v.code(c)
	return append(make([]byte, 0, len(c.out)+crc32.Size), c.out...)
}

func decode(data string, v coder) bool {
	c := codec{reading: true, in: data}
	v.code(&c)
	return !c.bad && c.in == ""
}

func number[T ~int | ~int64 | ~uint8 | ~uint64](c *codec, v *T) {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, uint64(*v))
		return
	}
	n, size := binary.Uvarint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen64)]))
	if size <= 0 {
		c.bad = true
		return
	}
	*v, c.in = T(n), c.in[size:]
}

// more reports whether a record goes on to the fields that format 2 added at its
// end. They are written only if they are set.
func (c *codec) more(set bool) bool {
	if c.reading {
		return c.in != ""
	}
	return set
}

// length codes the length of something that takes at least a byte an item.
func (c *codec) length(n int) int {
	number(c, &n)
	if c.reading && (c.bad || n < 0 || n > len(c.in)) {
		c.bad = true
		return 0
	}
	return n
}

func text[T ~string](c *codec, v *T) {
	if n := c.length(len(*v)); c.reading {
		*v, c.in = T(c.in[:n]), c.in[n:]
	} else {
		c.out = append(c.out, *v...)
	}
}

// packed codes text as a Snappy block, which about halves a sentence.
func packed(c *codec, v *string) {
	if !c.reading {
		c.scratch = snappy.Encode(c.scratch[:cap(c.scratch)], readOnly(*v))
		c.length(len(c.scratch))
		c.out = append(c.out, c.scratch...)
		return
	}
	var block string
	text(c, &block)
	plain, err := snappy.Decode(nil, readOnly(block))
	*v, c.bad = unsafe.String(unsafe.SliceData(plain), len(plain)), c.bad || err != nil
}

// readOnly returns the bytes of s without copying them.
func readOnly(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func flag(c *codec, v *bool) {
	var n uint8
	if *v {
		n = 1
	}
	if number(c, &n); c.reading {
		*v = n != 0
	}
}

func instant(c *codec, v *time.Time) {
	millis := v.UnixMilli()
	if number(c, &millis); c.reading {
		*v = time.UnixMilli(millis)
	}
}

func list[T any](c *codec, v *[]T, item func(*codec, *T)) {
	if n := c.length(len(*v)); c.reading {
		*v = slices.Grow((*v)[:0], n)[:n] // in the memory of what was there
	}
	for i := range *v {
		item(c, &(*v)[i])
	}
}

// key joins numbers into a key that sorts as they do.
func key[T ~uint64 | ~int](numbers ...T) string {
	buf := make([]byte, 0, 16)
	for _, n := range numbers {
		buf = binary.BigEndian.AppendUint64(buf, uint64(n))
	}
	return string(buf)
}

// lastNumber returns the number that a key ends in.
func lastNumber[K string | []byte](key K) uint64 {
	return binary.BigEndian.Uint64([]byte(key[len(key)-8:]))
}

// checksum covers a record's place too, so that it is sound nowhere else.
func checksum(b bucket, key, value []byte) uint32 {
	table := crc32.MakeTable(crc32.Castagnoli) // made once, on first use
	return crc32.Update(crc32.Update(uint32(b), table, key), table, value)
}

// seal appends its checksum to a value.
func seal(b bucket, key, value []byte) []byte {
	return binary.BigEndian.AppendUint32(value, checksum(b, key, value))
}

// sealed reports whether a value ends in its checksum.
func sealed(b bucket, key, value []byte) bool {
	return len(value) >= crc32.Size && sealOf(value) == checksum(b, key, unseal(value))
}

func sealOf(value []byte) uint32 { return binary.BigEndian.Uint32(value[len(value)-crc32.Size:]) }

// unseal returns a value without its checksum, or nil for nil.
func unseal(value []byte) []byte { return value[:max(0, len(value)-crc32.Size)] }
