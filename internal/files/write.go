package files

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
)

const tempPattern = ".rehang-*.tmp"

// Write gives path the content that fill writes, or leaves it as it was: after
// an error or a crash there is never half a file. It keeps the permissions of
// a file that is there and refuses a read-only one, writes through symbolic
// links, and compresses *.gz.
func Write(path string, fill func(io.Writer) error) error { return WriteMode(path, 0, fill) }

// WriteMode is [Write], but unless perm is 0 the file has just those
// permissions, from its first byte on.
func WriteMode(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	return write(path, perm, fill, nil)
}

// WriteChecked is [Write], but check reads what was written, and may refuse it,
// before it takes the place of a file.
func WriteChecked(path string, fill func(io.Writer) error, check func(written io.Reader) error) error {
	return write(path, 0, fill, check)
}

func write(path string, perm fs.FileMode, fill func(io.Writer) error, check func(io.Reader) error) error {
	if isGzip(path) {
		fill = zipped(fill)
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	switch old, err := os.Stat(target); {
	case err != nil:
	case !old.Mode().IsRegular(): // a pipe or a device, such as /dev/stdout, must not be replaced
		f, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return named(path, err)
		}
		return errors.Join(buffered(f, path, fill), named(path, f.Close()))
	case old.Mode()&0o222 == 0:
		return named(path, errors.New("the file is read-only"))
	case perm == 0:
		perm = old.Mode().Perm()
	}
	dir := filepath.Dir(target)
	sweep(dir)
	temp := filepath.Join(dir, strings.Replace(tempPattern, "*", rand.Text()[:10], 1))
	f, err := os.OpenFile(temp, os.O_RDWR|os.O_CREATE|os.O_EXCL, cmp.Or(perm, 0o666))
	if err != nil {
		return named(path, err)
	}
	defer os.Remove(temp) //nolint:errcheck // gone already, unless there is a better error to give
	defer f.Close()       //nolint:errcheck // likewise
	if err := buffered(f, path, fill); err != nil {
		return err
	}
	if check != nil {
		var written io.Reader = io.NewSectionReader(f, 0, math.MaxInt64)
		if isGzip(path) {
			if written, err = gzip.NewReader(written); err != nil {
				return named(path, err)
			}
		}
		if err := check(written); err != nil {
			return err
		}
	}
	return named(path, replace(f, target, perm))
}

// swept holds the folders that this process has swept. Once is enough, and
// keeps the writing of many files to one folder linear.
var swept sync.Map

// sweep removes from a folder what writes that were killed have left there. A
// day spares a write that is only waiting for a person's answer.
func sweep(dir string) {
	if _, done := swept.LoadOrStore(dir, true); done {
		return
	}
	names, _ := fs.Glob(os.DirFS(dir), tempPattern) // the pattern is well formed
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.Remove(path) // it harms nothing by staying
		}
	}
}

// replace puts the complete file f in the place of target, durably.
func replace(f *os.File, target string, perm fs.FileMode) error {
	if perm != 0 { // the umask may have taken some away
		if err := f.Chmod(perm); err != nil {
			return err
		}
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), target); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(target)); err == nil {
		_, _ = dir.Sync(), dir.Close() // not every system can sync a folder
	}
	return nil
}

func buffered(f *os.File, path string, fill func(io.Writer) error) error {
	out := bufio.NewWriterSize(namedWriter{f, path}, 256<<10)
	if err := fill(out); err != nil {
		return err
	}
	return out.Flush()
}

// A namedWriter reports errors under the name that the user gave, not under
// the temporary one.
type namedWriter struct {
	file *os.File
	path string
}

func (w namedWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	return n, named(w.path, err)
}

func named(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: cannot write: %w", path, cause(err))
}
