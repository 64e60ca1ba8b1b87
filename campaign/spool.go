package campaign

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"unsafe"

	"rehang/store"
)

// A spool is a temporary file for texts that a step will need again, so that
// they need not stay in memory. It is on the project's disk: the system's
// temporary folder may be in memory too.
type spool struct {
	file *os.File
	size int64
}

// A spooled is where a text is in a spool.
type spooled struct {
	at   int64
	size int
}

func (p *Project) newSpool() (*spool, error) {
	dir := p.path(store.LockDir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, spoolError(dir, err)
	}
	file, err := os.CreateTemp(dir, "spool-")
	if err != nil {
		return nil, spoolError(dir, err)
	}
	_ = os.Remove(file.Name()) // so that a crash leaves nothing; Windows lets only close do it
	return &spool{file: file}, nil
}

func spoolError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: cannot keep a temporary file: %w", path, err)
}

func (s *spool) close() {
	_ = s.file.Close() // nothing in it is wanted any more
	_ = os.Remove(s.file.Name())
}

// put adds text at the end.
func (s *spool) put(text []byte) (spooled, error) {
	place := spooled{s.size, len(text)}
	if _, err := s.file.Write(text); err != nil {
		return place, spoolError(s.file.Name(), err)
	}
	s.size += int64(len(text))
	return place, nil
}

// get returns a text. It is safe for concurrent use.
func (s *spool) get(place spooled) (string, error) {
	text := make([]byte, place.size)
	if _, err := s.file.ReadAt(text, place.at); err != nil {
		return "", spoolError(s.file.Name(), err)
	}
	return unsafe.String(unsafe.SliceData(text), len(text)), nil // nothing else has it
}
