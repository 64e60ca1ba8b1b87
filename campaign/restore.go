package campaign

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"rehang/campaign/layers"
	"rehang/internal/files"
	"rehang/store"
)

// A Restoration says what Restore did beside its job.
type Restoration struct {
	Aside    string // where the store that was there is now, if there was one
	Settings string // where the backup's settings are, if they differ from the project's
}

// Restore puts a backup or a dump in the place of the store of the project in
// dir, which need not be sound. With no project there, it makes one.
func Restore(ctx context.Context, dir, backup string) (Restoration, error) {
	var done Restoration
	src, err := files.Open(backup)
	if err != nil {
		return done, err
	}
	defer src.Close() //nolint:errcheck // only read
	replacement, err := store.Prepare(ctx, filepath.Join(dir, storeFile), layers.Index, src, files.Name(backup))
	if err != nil {
		return done, err
	}
	defer replacement.Close()
	var settings string
	err = replacement.Update(func(tx *store.Tx) (err error) {
		tx.SetMark(pendingMark, "yes") // the backup may be of another scheme than the settings name
		settings, err = tx.Mark(settingsMark)
		return err
	})
	if err = cmp.Or(err, replacement.Succeed()); err != nil {
		return done, err
	}
	if err := os.MkdirAll(filepath.Join(dir, backupsDir), 0o777); err != nil {
		return done, err
	}
	now := time.Now().UTC().Format(timeLayout)
	aside := filepath.Join(dir, backupsDir, "replaced-"+now+".db")
	if done.Settings, err = restoreSettings(dir, settings, filepath.Join(dir, backupsDir, "settings-"+now+".toml")); err != nil {
		return done, err
	}
	if err := replacement.Install(aside); err != nil {
		return done, err
	}
	if _, err := os.Stat(aside); err != nil { // there was none, to take permissions from
		return done, errors.Join(ignoreInGit(dir), shareWithGroup(dir, storeFile, backupsDir, store.LockDir))
	}
	done.Aside = aside
	return done, nil
}

// restoreSettings gives a project with no settings those of a backup. Its own
// always stand, as they say who may come in: if the backup's differ, it writes
// those to another file, and returns its name.
func restoreSettings(dir, settings, other string) (string, error) {
	path := filepath.Join(dir, settingsFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", writeText(path, settings) // even empty, it marks the project
	}
	if own, _ := files.ReadText(path); settings == "" || settings == own {
		return "", nil
	}
	return other, writeText(other, settings)
}

// Restored reports whether a backup has replaced the store since the project
// was opened. It is then of no more use, and must be opened again.
func (p *Project) Restored() bool { return p.Store.Replaced() }
