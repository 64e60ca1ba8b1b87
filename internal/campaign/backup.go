package campaign

import (
	"context"
	"errors"
	"io"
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
	backupLayout = "rehang-20060102-150405.000.db"
	keptLatest   = 3 // the latest are kept,
	keptDays     = 7 // and the first of each of the latest days that have any
)

// CheckTarget refuses to have output written over a project's own files.
func CheckTarget(path string) error {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		name := strings.ToLower(filepath.Base(resolved))
		if _, err := os.Stat(filepath.Join(filepath.Dir(resolved), settingsFile)); err == nil && (name == storeFile || name == settingsFile) {
			return errors.New(path + " is part of the project itself; name another file")
		}
	}
	return nil
}

// Backup verifies the store and writes a consistent copy of it, while people go on working.
func (p *Project) Backup(ctx context.Context, w io.Writer) error {
	if err := p.db.Check(ctx, p.checkVerdict); err != nil {
		return err
	}
	return p.db.Backup(w)
}

// Dump writes the project's whole history as JSON Lines, which Restore reads.
func (p *Project) Dump(ctx context.Context, w io.Writer) error { return p.db.Dump(ctx, w) }

// Restored reports whether a backup has replaced the store since the project
// was opened. It is then of no more use, and must be opened again.
func (p *Project) Restored() bool { return p.db.Replaced() }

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

// rotateBackups makes an automatic backup, and deletes those no longer kept.
func (p *Project) rotateBackups() error {
	if err := os.MkdirAll(p.path(backupsDir), 0o777); err != nil {
		return err
	}
	path := filepath.Join(p.path(backupsDir), p.now().UTC().Format(backupLayout))
	if err := files.Write(path, p.db.Copy); err != nil {
		return err
	}
	// Whoever may not read the store may not read its copies.
	if info, err := os.Stat(p.path(storeFile)); err == nil {
		if err := os.Chmod(path, info.Mode().Perm()); err != nil {
			return err
		}
	}
	all := Backups(p.Dir)
	daily := slices.CompactFunc(slices.Clone(all), func(a, b string) bool {
		return backupTime(a).Truncate(24 * time.Hour).Equal(backupTime(b).Truncate(24 * time.Hour))
	})
	var errs []error
	for _, old := range all[:max(0, len(all)-keptLatest)] {
		if !slices.Contains(daily[max(0, len(daily)-keptDays):], old) {
			errs = append(errs, os.Remove(old))
		}
	}
	return errors.Join(errs...)
}

// backUpDaily makes an automatic backup, unless there is one from the last day.
func (p *Project) backUpDaily() error {
	if all := Backups(p.Dir); len(all) > 0 && p.now().Sub(backupTime(all[len(all)-1])) < 24*time.Hour {
		return nil
	}
	unlock, err := p.db.TryLock("backup")
	if err != nil {
		return err
	}
	defer unlock()
	return p.rotateBackups()
}

// Restore puts a backup or a dump in the place of the store of the project in
// dir, which need not be sound. It returns where the old store is now.
func Restore(ctx context.Context, dir, backup string) (aside string, err error) {
	src, err := files.Open(backup)
	if err != nil {
		return "", err
	}
	defer src.Close() //nolint:errcheck // only read
	replacement, err := store.Prepare(ctx, filepath.Join(dir, storeFile), index, src, files.Name(backup))
	if err != nil {
		return "", err
	}
	defer replacement.Close()
	// The backup may be of another scheme than the settings name.
	if err := replacement.Update(func(tx *store.Tx) error { tx.SetMark(pendingMark, "yes"); return nil }); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Join(dir, backupsDir), 0o777); err != nil {
		return "", err
	}
	aside = filepath.Join(dir, backupsDir, strings.Replace(time.Now().UTC().Format(backupLayout), "rehang", "replaced", 1))
	if err := replacement.Install(aside); err != nil {
		return "", err
	}
	if _, err := os.Stat(aside); err != nil { // there was none, to take permissions from
		return "", shareWithGroup(dir, storeFile)
	}
	return aside, nil
}
