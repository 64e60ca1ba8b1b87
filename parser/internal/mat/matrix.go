// Package mat is the parser's arithmetic: matrix products in float32 for
// training and in eight bits for parsing, and the few element-wise loops that
// are worth fusing.
//
// Each routine has a portable twin, and kernels for AVX2, AVX-512 and NEON that
// the program in gen writes. Two rules hold throughout:
//
//   - The width of a product's result is a multiple of [Lane].
//   - A row of a result depends only on that row of the left operand, and sums
//     are always taken in the same order. Cutting a product up by rows or by
//     columns, among any number of goroutines, therefore changes no bit of it.
package mat

import (
	"slices"
	"unsafe"
)

//go:generate go run -C gen . ..

// Lane is the number of float32 values in a cache line, and so in a panel.
const Lane = 16

// Pad rounds n up to a multiple of Lane.
func Pad(n int) int { return (n + Lane - 1) / Lane * Lane }

// A Matrix is a row-major view of float32 values. Copies and slices of it share
// their data.
type Matrix struct {
	Rows, Cols int
	Stride     int // from one row to the next; 0 repeats a single row
	Data       []float32
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix {
	var m Matrix
	m.Resize(rows, cols)
	return m
}

// Resize gives m a new shape and undefined contents, reusing its memory if that
// is large enough.
func (m *Matrix) Resize(rows, cols int) {
	// Rows an odd number of cache lines apart never compete for a cache set.
	stride := Pad(cols) | Lane
	*m = Matrix{rows, cols, stride, resize(m.Data, rows*stride)}
}

// resize returns a slice of n undefined values, in s's memory if it has room.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, max(n, cap(s)*5/4))
	}
	return s[:n]
}

// Repeat returns a matrix in which every row is the given one.
func Repeat(row []float32, rows int) Matrix { return Matrix{rows, len(row), 0, row} }

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Slice returns n rows, starting at the given one.
func (m Matrix) Slice(first, n int) Matrix {
	return Matrix{n, m.Cols, m.Stride, m.Data[first*m.Stride:]}
}

// Columns returns n columns, starting at the given one.
func (m Matrix) Columns(first, n int) Matrix { return Matrix{m.Rows, n, m.Stride, m.Data[first:]} }

// Clone returns a copy of m that shares nothing with it.
func (m Matrix) Clone() Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

// Clear sets every element to zero.
func (m Matrix) Clear() {
	for i := range m.Rows {
		clear(m.Row(i))
	}
}

// mustHold panics unless m's data covers the given shape, since kernels check
// no bounds.
func (m Matrix) mustHold(rows, cols int) {
	if m.Rows != rows || m.Cols != cols || rows > 0 && len(m.Data) < (rows-1)*m.Stride+cols {
		panic("mat: shapes do not match")
	}
}

// AsBytes returns the memory of some numbers. Every processor that rehang is built
// for is little-endian.
func AsBytes[T ~float32 | ~uint16](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(T(0))))
}
