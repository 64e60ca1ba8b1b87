package campaign

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rehang/internal/files"
	"rehang/store"
)

// Automatic backups are named for their time, in UTC.
const (
	timeLayout   = "20060102-150405.000"
	backupLayout = "rehang-" + timeLayout + ".db"
	keptLatest   = 3 // the latest are kept,
	keptDays     = 7 // and the first of each of the latest days that have any
)

// CheckTarget refuses to have output written over a project's own files.
func CheckTarget(path string) error {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil //nolint:nilerr // there is no such file
	}
	resolved, _ = filepath.Abs(resolved)
	dir, name := filepath.Dir(resolved), strings.ToLower(filepath.Base(resolved))
	own := name == storeFile || name == settingsFile
	if filepath.Base(dir) == store.LockDir {
		dir, own = filepath.Dir(dir), true
	}
	if _, err := os.Stat(filepath.Join(dir, settingsFile)); err == nil && own {
		return errors.New(path + " is part of the project itself; name another file")
	}
	return nil
}

// Backup writes a consistent copy of the store, with the settings and with every
// checksum verified, while people go on working.
func (p *Project) Backup(ctx context.Context, w io.Writer) error {
	if err := cmp.Or(p.keepSettings(), ctx.Err()); err != nil {
		return err
	}
	return p.Store.Backup(w)
}

// Dump writes the project's whole history and its settings as JSON Lines, which
// Restore reads.
func (p *Project) Dump(ctx context.Context, w io.Writer) error {
	if err := p.keepSettings(); err != nil {
		return err
	}
	return p.Store.Dump(ctx, w)
}

// settingsMark has the text of rehang.toml, as of the last backup.
const settingsMark = "settings"

// keepSettings puts the settings in the store, for its copies to have.
func (p *Project) keepSettings() error {
	kept, err := p.mark(settingsMark)
	if err == nil && kept != p.settingsRead {
		// A store that cannot be written, as on a full disk, needs its backup all the more.
		_ = p.Store.Update(func(tx *store.Tx) error { tx.SetMark(settingsMark, p.settingsRead); return nil })
	}
	return err
}

// Backups returns the automatic backups of the project in dir, oldest first.
func Backups(dir string) []string {
	entries, _ := os.ReadDir(filepath.Join(dir, backupsDir)) // no folder, no backups
	var paths []string
	for _, e := range entries {
		if _, err := time.Parse(backupLayout, e.Name()); err == nil {
			paths = append(paths, filepath.Join(dir, backupsDir, e.Name()))
		}
	}
	return paths
}

func backupTime(path string) time.Time {
	t, _ := time.Parse(backupLayout, filepath.Base(path))
	return t
}

func sameDay(a, b time.Time) bool {
	return a.Truncate(24 * time.Hour).Equal(b.Truncate(24 * time.Hour))
}

// rotateBackups makes an automatic backup, and deletes those no longer kept. A
// damaged store fails to make one, and so costs none.
func (p *Project) rotateBackups() error {
	info, err := os.Stat(p.Path(storeFile))
	if err != nil {
		return err
	}
	if err := cmp.Or(p.keepSettings(), os.MkdirAll(p.Path(backupsDir), 0o777)); err != nil {
		return err
	}
	// Whoever may not read the store may not read its copies.
	path := filepath.Join(p.Path(backupsDir), p.now().UTC().Format(backupLayout))
	if err := files.WriteMode(path, info.Mode().Perm(), p.Store.Copy); err != nil {
		return err
	}
	// Those that a wrong clock has put in the future are left out of the count.
	all := slices.DeleteFunc(Backups(p.Dir), func(other string) bool { return other > path })
	daily := slices.CompactFunc(slices.Clone(all), func(a, b string) bool { return sameDay(backupTime(a), backupTime(b)) })
	for _, old := range all[:max(0, len(all)-keptLatest)] {
		if slices.Contains(daily[max(0, len(daily)-keptDays):], old) {
			continue
		}
		if err := os.Remove(old); err != nil && !errors.Is(err, fs.ErrNotExist) { // another process may have been quicker
			return err
		}
	}
	return nil
}

// backUpDaily makes an automatic backup, unless there is one from today.
func (p *Project) backUpDaily() error {
	unlock, err := p.Store.TryLock("backup")
	if err != nil {
		return err
	}
	defer unlock()
	if slices.ContainsFunc(Backups(p.Dir), func(path string) bool { return sameDay(backupTime(path), p.now()) }) {
		return nil
	}
	return p.rotateBackups()
}

// IsBackup reports whether a file is a store, or what Backup or Dump wrote.
func IsBackup(path string) bool {
	is, _ := files.Peek(path, func(r io.Reader) (bool, error) { return store.IsCopy(r), nil })
	return is
}
