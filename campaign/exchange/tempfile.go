package exchange

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"unsafe"
)

// A tempFile holds texts that a step will need again, so that
// they need not stay in memory. It is on the project's disk: the system's
// temporary folder may be in memory too.
type tempFile struct {
	file *os.File
	size int64
}

// An extent is where a text is in a tempFile.
type extent struct {
	at   int64
	size int
}

func newTempFile(dir string) (*tempFile, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, tempError(dir, err)
	}
	file, err := os.CreateTemp(dir, "texts-")
	if err != nil {
		return nil, tempError(dir, err)
	}
	_ = os.Remove(file.Name()) // so that a crash leaves nothing; Windows lets only close do it
	return &tempFile{file: file}, nil
}

func tempError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: cannot keep a temporary file: %w", path, err)
}

func (t *tempFile) close() {
	_ = t.file.Close() // nothing in it is wanted any more
	_ = os.Remove(t.file.Name())
}

// put adds text at the end.
func (t *tempFile) put(text []byte) (extent, error) {
	place := extent{t.size, len(text)}
	if _, err := t.file.Write(text); err != nil {
		return place, tempError(t.file.Name(), err)
	}
	t.size += int64(len(text))
	return place, nil
}

// get returns a text. It is safe for concurrent use.
func (t *tempFile) get(place extent) (string, error) {
	text := make([]byte, place.size)
	if _, err := t.file.ReadAt(text, place.at); err != nil {
		return "", tempError(t.file.Name(), err)
	}
	return unsafe.String(unsafe.SliceData(text), len(text)), nil // nothing else has it
}
