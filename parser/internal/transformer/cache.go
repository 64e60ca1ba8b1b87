package transformer

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"rehang/internal/files"
	"rehang/parser/internal/mat"
	"rehang/parser/internal/pieces"
)

// converted opens a file of converted weights. The eight-bit weights follow, and then
// the CRC-32 of it all. Such a file only saves time, so one that is missing,
// damaged or cannot be written is no error.
type converted struct {
	Digest string
	Spec   *pieces.Spec
	Fits   []fit // by linear map
}

// Version changes with the meaning of a converted file, and with the vectors that a model gives.
const Version = 1

// stamp returns a name that changes whenever a file of the model does.
func stamp(dir string, opts Options) string {
	abs, _ := filepath.Abs(dir)
	stamp := fmt.Appendln(nil, Version, abs, opts.Layers, opts.Exact)
	for _, layout := range append([][]string{{ConfigFile, WeightsFile, pieces.Settings}}, pieces.Layouts...) {
		for _, name := range layout {
			if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
				stamp = fmt.Appendln(stamp, name, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return fmt.Sprintf("%.12x", sha256.Sum256(stamp))
}

// readConverted gives the maps their weights from a file, if it is whole.
func readConverted(path string, maps []*linear) (*converted, bool) {
	data, _ := os.ReadFile(path)
	end := len(data) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, false
	}
	c, rest := new(converted), bytes.NewBuffer(data[:end])
	if gob.NewDecoder(rest).Decode(c) != nil || c.Spec == nil || len(c.Fits) != len(maps) {
		return nil, false
	}
	for i, l := range maps {
		l.fit, l.bytes = c.Fits[i], mat.Bytes{Rows: l.in, Cols: l.out, Data: rest.Next(mat.BytesSize(l.in, l.out))}
	}
	return c, true
}

func (c *converted) save(path string, maps []*linear) {
	if path == "" || os.MkdirAll(filepath.Dir(path), 0o777) != nil {
		return
	}
	for _, l := range maps {
		c.Fits = append(c.Fits, l.fit)
	}
	_ = files.Write(path, func(file io.Writer) error {
		sum := crc32.NewIEEE()
		w := io.MultiWriter(file, sum)
		if err := gob.NewEncoder(w).Encode(c); err != nil {
			return err
		}
		for _, l := range maps {
			if _, err := w.Write(l.bytes.Data); err != nil {
				return err
			}
		}
		return binary.Write(file, binary.LittleEndian, sum.Sum32())
	})
}
