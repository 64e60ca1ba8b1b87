// Package codec writes and reads the records of a store and the values in a model
// file. One function describes a value to a Codec, and so serves for both.
// Numbers are varints; text and lists have a length.
package codec

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"
	"time"
	"unsafe"
)

// ErrMalformed is the error for data that no Codec wrote.
var ErrMalformed = errors.New("its contents are malformed")

// A Codec writes the values that it is shown or, if it is a reader, sets them.
// Its zero value is a writer.
type Codec struct {
	Data    []byte // what has been written, or is left to read
	Err     error  // once it is set, a reader yields zeros
	reading bool
	shared  bool // Data never changes, so strings that are read can be parts of it
}

// NewReader returns a Codec that reads data.
func NewReader(data []byte) *Codec { return &Codec{Data: data, reading: true} }

// A Coder describes itself to a Codec.
type Coder interface{ Code(*Codec) }

var writers = sync.Pool{New: func() any { return new(Codec) }}

// Encode returns the bytes of v, with room for so many more.
func Encode(v Coder, spare int) []byte {
	c := writers.Get().(*Codec)
	defer writers.Put(c)
	c.Data = c.Data[:0]
	v.Code(c)
	return append(make([]byte, 0, len(c.Data)+spare), c.Data...)
}

// Decode reads v, and reports whether data was just that. The strings of v share
// the memory of data, so v must use [Bytes] for nothing that it changes.
func Decode(data string, v Coder) bool {
	c := Codec{Data: unsafe.Slice(unsafe.StringData(data), len(data)), reading: true, shared: true}
	v.Code(&c)
	return c.Err == nil && len(c.Data) == 0
}

// More reports whether a value goes on to fields that a later format added at its
// end. They are written only if they are set.
func (c *Codec) More(set bool) bool {
	if c.reading {
		return len(c.Data) > 0
	}
	return set
}

// Reading reports whether c is a reader.
func (c *Codec) Reading() bool { return c.reading }

// Require fails a reader unless ok.
func (c *Codec) Require(ok bool) {
	if !ok && c.reading {
		c.Data, c.Err = nil, ErrMalformed
	}
}

// Number codes an integer that is not negative.
func Number[T ~int | ~uint8 | ~uint32 | ~uint64](c *Codec, v *T) {
	if !c.reading {
		c.Data = binary.AppendUvarint(c.Data, uint64(*v))
		return
	}
	if len(c.Data) > 0 && c.Data[0] < 0x80 { // as most are
		*v, c.Data = T(c.Data[0]), c.Data[1:]
		return
	}
	u, n := binary.Uvarint(c.Data)
	c.Data, *v = c.Data[max(n, 0):], T(u)
	if n <= 0 || *v < 0 {
		*v = 0
		c.Require(false)
	}
}

// Bool codes a truth value.
func Bool(c *Codec, v *bool) {
	n := 0
	if *v {
		n = 1
	}
	Number(c, &n)
	if c.reading {
		*v = n != 0
	}
}

// Float codes a number.
func Float(c *Codec, v *float32) {
	bits := math.Float32bits(*v)
	Number(c, &bits)
	if c.reading {
		*v = math.Float32frombits(bits)
	}
}

// length codes the length of a list whose items take at least a byte each.
func length(c *Codec, n int) int {
	Number(c, &n)
	if c.reading && n > len(c.Data) {
		c.Require(false)
		return 0
	}
	return n
}

// Bytes codes a slice. What a reader yields is a part of its data.
func Bytes(c *Codec, v *[]byte) {
	if n := length(c, len(*v)); c.reading {
		*v, c.Data = c.Data[:n:n], c.Data[n:]
	} else {
		c.Data = append(c.Data, *v...)
	}
}

// String codes a string.
func String[T ~string](c *Codec, v *T) {
	n := length(c, len(*v))
	switch {
	case !c.reading:
		c.Data = append(c.Data, *v...)
	case c.shared && n > 0:
		*v, c.Data = T(unsafe.String(&c.Data[0], n)), c.Data[n:]
	default:
		*v, c.Data = T(c.Data[:n]), c.Data[n:]
	}
}

// Time codes a moment, to the millisecond.
func Time(c *Codec, v *time.Time) {
	millis := uint64(v.UnixMilli())
	Number(c, &millis)
	if c.reading {
		*v = time.UnixMilli(int64(millis))
	}
}

// List codes a slice, with item for each element. A reader uses the memory of
// what was there, so item must set all of one.
func List[T any](c *Codec, v *[]T, item func(*Codec, *T)) {
	if n := length(c, len(*v)); c.reading {
		*v = slices.Grow((*v)[:0], n)[:n]
	}
	for i := range *v {
		item(c, &(*v)[i])
	}
}

// Map codes a map from hashes, in their order, with item for each value.
func Map[T any](c *Codec, v *map[uint32]T, item func(*Codec, *T)) {
	keys := slices.Sorted(maps.Keys(*v))
	n := length(c, len(keys))
	if c.reading {
		*v, keys = make(map[uint32]T, n), make([]uint32, n)
	}
	var (
		last        uint32
		value, zero T
	)
	for _, key := range keys {
		gap := key - last
		Number(c, &gap)
		last += gap
		value = zero // or a list would be read into the one before
		if !c.reading {
			value = (*v)[last]
		}
		item(c, &value)
		if c.reading {
			(*v)[last] = value
		}
	}
}
