package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// Treebanks shrink 5 to 20 times. What expands far more than that, to a size
// that matters, is refused before it can fill the memory.
const (
	maxExpansion = 200
	harmlessSize = 16 << 20
)

func isGzip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

type unzipper struct {
	file    *os.File
	text    *gzip.Reader
	ahead   bytes.Buffer
	in, out int64
}

var errBomb = fmt.Errorf("the file expands more than %d times; if it really is a treebank, decompress it first", maxExpansion)

func unzip(f *os.File) (z *unzipper, err error) {
	z = &unzipper{file: f}
	z.text, err = gzip.NewReader(readerFunc(z.readFile))
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the file is empty")
	case errors.Is(err, gzip.ErrHeader):
		return nil, errors.New("not a gzip file; if a browser has unpacked it, take .gz off its name")
	case err != nil:
		return nil, unzipError(err)
	}
	// A bomb shows in its first bytes, so no work need be done on it. Any other error comes again.
	for err == nil && z.in <= harmlessSize/maxExpansion {
		_, err = io.CopyN(&z.ahead, readerFunc(z.inflate), 64<<10)
	}
	if errors.Is(err, errBomb) {
		return nil, err
	}
	return z, nil
}

func (z *unzipper) Read(p []byte) (int, error) {
	if z.ahead.Len() > 0 {
		return z.ahead.Read(p)
	}
	return z.inflate(p)
}

func (z *unzipper) inflate(p []byte) (int, error) {
	n, err := z.text.Read(p)
	z.out += int64(n)
	if z.out > max(harmlessSize, maxExpansion*z.in) {
		return 0, errBomb
	}
	if err == nil || errors.Is(err, io.EOF) {
		return n, err
	}
	return n, unzipError(err)
}

func (z *unzipper) readFile(p []byte) (int, error) {
	n, err := z.file.Read(p)
	z.in += int64(n)
	return n, err
}

func unzipError(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the compressed file is cut off")
	}
	return fmt.Errorf("the compressed file is damaged (%w)", err)
}

func (z *unzipper) Close() error { return z.file.Close() }

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }

func zipped(fill func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		z := gzip.NewWriter(w)
		if err := fill(z); err != nil {
			return err
		}
		return z.Close()
	}
}
