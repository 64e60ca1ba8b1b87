package mat

import (
	"encoding/binary"
	"math"

	"github.com/tphakala/simd/f32"
)

// An eight-bit product multiplies activations in 1..127, which stand for -63..63
// times a scale for each row, by signed weights with a scale for each column.
// The sums are exact, so all kernels agree.
//
// AVX2 has no instruction that sums bytes into 32 bits, and widening costs as
// much as multiplying. Its kernel therefore sums a Group in 16 bits first, half
// of it in each of two lanes, and Quantize scales the weights so that this
// cannot overflow.
const (
	// Group divides the depth of every eight-bit product.
	Group = 32

	zeroPoint = 64
	// laneLimit bounds the sum of the weights of one sign in a 16-bit lane.
	laneLimit = math.MaxInt16 / 127

	// A row of activations opens with its scale.
	rowHeader = 4
	// A panel opens with Lane int32 values that cancel the zero point, and Lane
	// scales. Then come four rows of each column in turn, the next four, and so on.
	panelHeader = 2 * 4 * Lane
)

// Bytes is the right operand of an eight-bit product. Data is the same on
// every machine, so it may be stored.
type Bytes struct {
	Rows, Cols int
	Data       []byte
}

// BytesSize returns the length of Data in Bytes of the given shape.
func BytesSize(rows, cols int) int { return cols / Lane * (panelHeader + Lane*rows) }

// panel returns the panel that holds column j.
func (b Bytes) panel(j int) []byte { return b.Data[BytesSize(b.Rows, j):] }

// weightAt returns the place in its panel of the weight in row k and column j.
func weightAt(k, j int) int { return panelHeader + k/4*4*Lane + j%Lane*4 + k%4 }

// Quantize rounds m to eight bits. Its height is a multiple of Group and its
// width of Lane.
func Quantize(m Matrix) Bytes {
	column := make([]float32, m.Rows)
	return quantize(m.Rows, m.Cols, func(j int) []float32 {
		for k := range column {
			column[k] = m.Data[k*m.Stride+j]
		}
		return column
	})
}

// QuantizeTransposed is Quantize for the transpose of m.
func QuantizeTransposed(m Matrix) Bytes { return quantize(m.Cols, m.Rows, m.Row) }

func quantize(rows, cols int, columnAt func(j int) []float32) Bytes {
	b := Bytes{rows, cols, make([]byte, BytesSize(rows, cols))}
	for j := range cols {
		column := columnAt(j)
		scale, panel, sum := columnScale(column), b.panel(j), 0
		for k, v := range column {
			q := int(math.RoundToEven(float64(v / scale)))
			panel[weightAt(k, j)] = byte(q)
			sum += q
		}
		binary.LittleEndian.PutUint32(panel[4*(j%Lane):], uint32(-zeroPoint*sum))
		putFloat(panel[4*(Lane+j%Lane):], scale)
	}
	return b
}

// columnScale returns the finest step at which a column's weights fit a byte
// and their sums fit a lane.
func columnScale(column []float32) float32 {
	scale := max(f32.MaxAbs(column)/math.MaxInt8, tiny)
	for ; len(column) > 0; column = column[Group:] {
		var above, below [2]float32
		for k, v := range column[:Group] {
			above[k/2%2] += max(v, 0)
			below[k/2%2] -= min(v, 0)
		}
		const rounding = Group / 2 / 2 // each weight of a lane may gain a half
		scale = max(scale, max(above[0], above[1], below[0], below[1])/(laneLimit-rounding))
	}
	return scale
}

// Expand writes the values that b stands for into m.
func (b Bytes) Expand(m Matrix) {
	for j := range b.Cols {
		panel := b.panel(j)
		scale := getFloat(panel[4*(Lane+j%Lane):])
		for k := range b.Rows {
			m.Data[k*m.Stride+j] = scale * float32(int8(panel[weightAt(k, j)]))
		}
	}
}

// Rounded is the left operand of an eight-bit product.
type Rounded struct {
	rows, cols int
	data       []byte
}

// Resize gives r a new shape and undefined contents. cols is a multiple of Group.
func (r *Rounded) Resize(rows, cols int) {
	*r = Rounded{rows, cols, resize(r.data, rows*(rowHeader+cols))}
}

// Set rounds row i to seven bits.
func (r *Rounded) Set(i int, row []float32) {
	stride := rowHeader + r.cols
	active.round(r.data[i*stride:][:stride], row[:r.cols])
}

// MulRounded sets c to add + a·b.
func MulRounded(c, add Matrix, a *Rounded, b Bytes) {
	c.mustHold(a.rows, b.Cols)
	if a.cols != b.Rows || b.Rows%Group != 0 || len(b.Data) != BytesSize(b.Rows, b.Cols) {
		panic("mat: malformed Bytes")
	}
	active.bytes.run(c, add, tile[byte, byte]{
		a: a.data, aRow: rowHeader + a.cols,
		b: b.Data, bPanel: BytesSize(b.Rows, Lane), depth: b.Rows,
	}, 1)
}

// MulBytes sets c to add + a·b, rounding a on the way.
func MulBytes(c, add, a Matrix, b Bytes, scratch *Rounded) {
	scratch.Resize(a.Rows, a.Cols)
	for i := range a.Rows {
		scratch.Set(i, a.Row(i))
	}
	MulRounded(c, add, scratch, b)
}

// Spread returns the Hadamard transform of row, taken across its Group equal
// parts, in the memory of row or of scratch. Both are overwritten. The product of
// two spread vectors is Group times that of the plain ones.
func Spread(row, scratch []float32) []float32 {
	src, dst := row, scratch[:len(row)]
	for half := len(row) / 2; half >= len(row)/Group; half /= 2 {
		for i := 0; i < len(row); i += 2 * half {
			f32.AddSub(dst[i:i+half], dst[i+half:], src[i:], src[i+half:])
		}
		src, dst = dst, src
	}
	return src
}

// tiny keeps the scale of a row of zeros from being zero.
const tiny = 1e-12

// roundPortable writes a row of activations: its scale, then its values.
func roundPortable(dst []byte, row []float32) {
	scale := max(f32.MaxAbs(row), tiny) / (zeroPoint - 1)
	putFloat(dst, scale)
	dst, inverse := dst[rowHeader:][:len(row)], 1/scale
	for i, v := range row {
		const shift = 3 << 22 // adding it leaves the nearest integer in the low bits
		dst[i] = byte(math.Float32bits(float32(v*inverse) + (shift + zeroPoint)))
	}
}

// mulBytesPortable is the twin of the eight-bit kernels.
func mulBytesPortable(rows int, t tile[byte, byte]) {
	for s := range t.strips {
		panel := t.b[s*t.bPanel:]
		for i := range rows {
			row := t.a[i*t.aRow:]
			var sums [Lane]int32
			for k := 0; k < t.depth; k += 4 {
				a, b := row[rowHeader+k:][:4], (*[4 * Lane]byte)(panel[weightAt(k, 0):])
				a0, a1, a2, a3 := int32(a[0]), int32(a[1]), int32(a[2]), int32(a[3])
				for j := range sums {
					sums[j] += a0*int32(int8(b[4*j])) + a1*int32(int8(b[4*j+1])) + a2*int32(int8(b[4*j+2])) + a3*int32(int8(b[4*j+3]))
				}
			}
			c, add := t.c[i*t.cRow/4+s*Lane:], t.add[i*t.addRow/4+s*Lane:]
			for j, sum := range sums {
				sum += int32(binary.LittleEndian.Uint32(panel[4*j:]))
				c[j] = add[j] + float32(sum)*getFloat(panel[4*(Lane+j):])*getFloat(row)
			}
		}
	}
}

// VectorSize returns the number of bytes that QuantizeVector makes of n values.
func VectorSize(n int) int { return rowHeader + n }

// QuantizeVector appends v to dst as a scale and a signed byte for each value.
func QuantizeVector(dst []byte, v []float32) []byte {
	scale := max(f32.MaxAbs(v), tiny) / math.MaxInt8
	dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(scale))
	for _, x := range v {
		dst = append(dst, byte(int8(math.Round(float64(x/scale)))))
	}
	return dst
}

// AddVector adds weight times a vector from QuantizeVector to dst, whose length
// is a multiple of Lane.
func AddVector(dst []float32, weight float32, vector []byte) {
	active.addBytes(dst, weight*getFloat(vector), vector[rowHeader:][:len(dst)])
}

func addBytesPortable(dst []float32, weight float32, values []byte) {
	for i, v := range values {
		dst[i] += weight * float32(int8(v))
	}
}

func getFloat(b []byte) float32    { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }
func putFloat(b []byte, v float32) { binary.LittleEndian.PutUint32(b, math.Float32bits(v)) }
