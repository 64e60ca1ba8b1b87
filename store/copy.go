package store

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Copy writes a consistent copy of the store, unless a page of it is damaged.
// Writers wait meanwhile, so w must be a file on a local disk.
func (db *DB) Copy(w io.Writer) error {
	if err := db.View((*Tx).verifyPages); err != nil {
		return err
	}
	return db.View(func(tx *Tx) error {
		out := bufio.NewWriterSize(w, 256<<10)
		_, err := tx.file.tx.WriteTo(out)
		return cmp.Or(out.Flush(), err) // Flush has a failed write in its own words
	})
}

func (tx *Tx) verifyPages() error {
	return tx.file.walk(func(bucket, []byte, []byte) error { return nil })
}

// Backup is Copy by way of a temporary file, so that nobody waits for w.
func (db *DB) Backup(w io.Writer) error {
	const what = "copy it to the temporary folder (TMPDIR names another)"
	spool, err := os.CreateTemp("", "rehang-backup-")
	if err != nil {
		return db.cannot(what, err)
	}
	if os.Remove(spool.Name()) != nil { // then even a kill leaves nothing, except on Windows
		defer os.Remove(spool.Name()) //nolint:errcheck // a temporary file
	}
	defer spool.Close() //nolint:errcheck // likewise
	if err := db.Copy(spool); err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == spool.Name() {
			return db.cannot(what, err)
		}
		return err
	}
	if _, err := spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err = io.Copy(w, spool)
	return err
}

// A Replacement is a verified store that is ready to take the place of another.
// Always Close it.
type Replacement struct {
	*DB
	target string
	unlock func()
}

// Prepare makes a replacement for the store at path, which need not be sound or
// even there, from what Copy, Backup or Dump wrote. Messages call src name.
func Prepare(ctx context.Context, path string, index Indexer, src io.Reader, name string) (*Replacement, error) {
	// The name is always the same, so that what a crash leaves is used again.
	r := &Replacement{DB: newDB(path+".new", index), target: path}
	r.name, r.salvaging = path, true
	var err error
	if r.unlock, err = r.lock("restore", time.Now().Add(r.Patience)); err != nil {
		return nil, err
	}
	if err := r.fill(ctx, bufio.NewReader(src), name); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Replacement) fill(ctx context.Context, src *bufio.Reader, name string) error {
	out, err := r.emptyFile()
	if err != nil {
		return r.cannot("save", err)
	}
	defer out.Close() //nolint:errcheck // the commits that follow make it durable
	r.name = name
	if start, _ := src.Peek(1); string(start) != "\x00" { // as page 0 begins, and no text does
		if err := r.load(ctx, src); err != nil {
			return err
		}
		return r.Check(ctx, func(*Record) error { return nil }) // a dump may have been edited
	}
	if _, err = io.Copy(out, src); err != nil {
		return r.cannot("copy it into the project", err)
	}
	if err := r.View(func(tx *Tx) error { return cmp.Or(tx.checkFormat(), tx.verifyPages()) }); err != nil {
		return err
	}
	// Two commits write both headers anew, which mends a damaged one.
	nothing := func(*Tx) error { return nil }
	return cmp.Or(ctx.Err(), r.Update(nothing), r.Update(nothing))
}

// emptyFile makes the replacement's file, open to the same people as the store.
func (r *Replacement) emptyFile() (*os.File, error) {
	if err := os.Remove(r.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	old, err := os.Stat(r.target)
	if err != nil {
		return os.Create(r.path)
	}
	out, err := os.OpenFile(r.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = out.Chmod(old.Mode().Perm() | 0o600) // not every file system has permissions
	}
	return out, err
}

// Succeed has the replacement go on from the last number that the store has taken, if
// that can be read. Files that are out name sentences and revisions by those numbers.
func (r *Replacement) Succeed() error {
	old := newDB(r.target, r.index)
	old.Patience = time.Second
	last, _ := Get(old, (*Tx).Version) // it may be missing, or damaged
	return r.Update(func(tx *Tx) error {
		own, err := tx.Version()
		if err == nil && last > own {
			_, err = tx.take(int(last - own))
		}
		return err
	})
}

// Install puts the replacement in its place. The file that was there gets the
// name aside, and whoever has it open gets ErrReplaced.
func (r *Replacement) Install(aside string) error {
	leave, err := r.passTurnstile(time.Now().Add(r.Patience))
	if err != nil {
		return err
	}
	defer leave()
	return r.install(aside)
}

// install is Install for a caller that holds the turnstile.
func (r *Replacement) install(aside string) error {
	// With a link, there is no moment at which a crash would leave no store.
	if os.Link(r.target, aside) != nil {
		if err := os.Rename(r.target, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := os.Rename(r.path, r.target); err != nil {
		return err
	}
	for _, path := range []string{aside, r.target} {
		if dir, err := os.Open(filepath.Dir(path)); err == nil {
			_, _ = dir.Sync(), dir.Close() // not every system can sync a folder
		}
	}
	return nil
}

// Close discards the replacement, unless it was installed.
func (r *Replacement) Close() {
	_ = os.Remove(r.path) // if it stays, the next one replaces it
	r.unlock()
}
