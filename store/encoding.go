package store

import (
	"encoding/binary"
	"hash/crc32"
	"sync"
	"unsafe"

	"github.com/klauspost/compress/snappy"

	"rehang/internal/codec"
)

// encode returns a record's bytes, with room for its checksum.
func encode(v codec.Coder) []byte { return codec.Encode(v, crc32.Size) }

var blocks = sync.Pool{New: func() any { return new([]byte) }}

// packed codes text as a Snappy block, which about halves a sentence.
func packed(c *codec.Codec, v *string) {
	if !c.Reading() {
		block := blocks.Get().(*[]byte)
		defer blocks.Put(block)
		*block = snappy.Encode((*block)[:cap(*block)], readOnly(*v))
		codec.Bytes(c, block)
		return
	}
	var block []byte
	codec.Bytes(c, &block)
	size, err := snappy.DecodedLen(block)
	c.Require(err == nil && size <= maxLine)
	if c.Err != nil {
		return
	}
	plain, err := snappy.Decode(nil, block)
	c.Require(err == nil)
	*v = unsafe.String(unsafe.SliceData(plain), len(plain))
}

// readOnly returns the bytes of s without copying them.
func readOnly(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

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
