package transformer

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/tphakala/simd/f16"

	"rehang/parser/internal/mat"
)

// A tensor is an entry in the header of a safetensors file.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"` // from the file's start, once the header is read
}

// tensors is a safetensors file. Rows are read as they are needed, so the table
// of pieces, which is most of the file, takes no memory.
type tensors struct {
	file   io.ReaderAt
	byName map[string]tensor
}

var errWeights = errors.New(WeightsFile + " is damaged or cut short")

func readTensors(file io.ReaderAt, size int64) (*tensors, error) {
	const longestHeader = 100 << 20
	var length [8]byte
	_, err := file.ReadAt(length[:], 0)
	n := int64(binary.LittleEndian.Uint64(length[:]))
	if err != nil || n < 0 || n > min(size-8, longestHeader) {
		return nil, errWeights
	}
	var header map[string]tensor
	if json.NewDecoder(io.NewSectionReader(file, 8, n)).Decode(&header) != nil {
		return nil, errWeights
	}
	t := &tensors{file, map[string]tensor{}}
	oldNames := strings.NewReplacer(".gamma", ".weight", ".beta", ".bias")
	for name, entry := range header {
		if entry.Offsets[0] < 0 || entry.Offsets[1] > size-8-n {
			return nil, errWeights
		}
		// A model that was saved with a head has its family before each name.
		if family, rest, _ := strings.Cut(name, "."); slices.Contains(families, family) {
			name = rest
		}
		entry.Offsets = [2]int64{entry.Offsets[0] + 8 + n, entry.Offsets[1] + 8 + n}
		t.byName[oldNames.Replace(name)] = entry
	}
	return t, nil
}

// find returns a tensor of at least so many rows, each of cols numbers.
func (t *tensors) find(name string, rows, cols int) (tensor, error) {
	entry, ok := t.byName[name]
	shape := append([]int{1}, entry.Shape...)
	switch {
	case !ok:
		return entry, fmt.Errorf("%s lacks %s", WeightsFile, name)
	case entry.size() == 0:
		return entry, fmt.Errorf("%s holds %s numbers, and rehang reads F32, F16 and BF16", WeightsFile, entry.Type)
	case len(shape) < 2 || shape[len(shape)-1] != cols || shape[len(shape)-2] < rows:
		return entry, fmt.Errorf("%s has the shape %v, which does not fit %s and the tokeniser", name, entry.Shape, ConfigFile)
	case entry.Offsets[1]-entry.Offsets[0] < int64(rows)*int64(cols*entry.size()):
		return entry, errWeights
	}
	return entry, nil
}

// size returns the bytes in a number, or 0 for a type that cannot be read.
func (e tensor) size() int {
	switch e.Type {
	case "F32":
		return 4
	case "F16", "BF16":
		return 2
	}
	return 0
}

// read fills dst from the given number of a tensor on.
func (t *tensors) read(dst []float32, e tensor, first int) error {
	offset := e.Offsets[0] + int64(first)*int64(e.size())
	if e.Type == "F32" {
		_, err := t.file.ReadAt(mat.AsBytes(dst), offset)
		return err
	}
	halves := make([]f16.Float16, len(dst))
	_, err := t.file.ReadAt(mat.AsBytes(halves), offset)
	if e.Type == "F16" {
		f16.ToFloat32Slice(dst, halves)
		return err
	}
	for i, half := range halves {
		dst[i] = math.Float32frombits(uint32(half) << 16)
	}
	return err
}

// matrix returns the first rows of a tensor.
func (t *tensors) matrix(name string, rows, cols int) (mat.Matrix, error) {
	entry, err := t.find(name, rows, cols)
	if err != nil {
		return mat.Matrix{}, err
	}
	m := mat.Matrix{Rows: rows, Cols: cols, Stride: cols, Data: make([]float32, rows*cols)}
	return m, t.read(m.Data, entry, 0)
}
