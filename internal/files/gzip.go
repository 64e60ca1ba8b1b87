package files

import (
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
	in, out int64
}

func unzip(f *os.File) (z *unzipper, err error) {
	z = &unzipper{file: f}
	z.text, err = gzip.NewReader(countingReader{f, &z.in})
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the file is empty")
	case errors.Is(err, gzip.ErrHeader):
		return nil, errors.New("not a gzip file; if a browser has unpacked it, take .gz off its name")
	case err != nil:
		return nil, unzipError(err)
	}
	return z, nil
}

func (z *unzipper) Read(p []byte) (int, error) {
	n, err := z.text.Read(p)
	if z.out += int64(n); z.out > max(harmlessSize, maxExpansion*z.in) {
		return 0, fmt.Errorf("the file expands more than %d times; if it really is a treebank, decompress it first", maxExpansion)
	}
	if err == nil || errors.Is(err, io.EOF) {
		return n, err
	}
	return n, unzipError(err)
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

type countingReader struct {
	io.Reader
	count *int64
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	*c.count += int64(n)
	return n, err
}

func zipped(fill func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		z := gzip.NewWriter(w)
		if err := fill(z); err != nil {
			return err
		}
		return z.Close()
	}
}
