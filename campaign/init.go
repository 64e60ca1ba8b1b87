package campaign

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rehang/campaign/layers"
	"rehang/corpus/scheme"
	"rehang/internal/files"
	"rehang/store"
)

// Init makes a project in dir, creating dir if need be. A rehang.toml that is
// there already, as in a fresh clone, is kept.
func Init(dir, schemeName, language string) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, storeFile)
	if _, err := os.Stat(path); err == nil {
		return nil, fmt.Errorf("%s is a project already", dir)
	}
	labels, err := scheme.Load(schemeName)
	if err != nil {
		return nil, err
	}
	if !scheme.IsBuiltIn(schemeName) {
		schemeName = relative(dir, schemeName)
	}
	for _, sub := range []string{modelsDir, backupsDir, store.LockDir} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o777); err != nil {
			return nil, err
		}
	}
	if _, err := os.Stat(filepath.Join(dir, settingsFile)); errors.Is(err, fs.ErrNotExist) {
		if err := writeText(filepath.Join(dir, settingsFile), newSettings(schemeName, labels.Base, language)); err != nil {
			return nil, err
		}
	}
	if err := ignoreInGit(dir, storeFile, modelsDir+"/", backupsDir+"/", store.LockDir+"/"); err != nil {
		return nil, err
	}
	db, err := store.Create(path, layers.Index)
	if err != nil {
		return nil, err
	}
	if err := db.Update(func(tx *store.Tx) error { tx.SetMark(identityMark, rand.Text()[:8]); return nil }); err != nil {
		return nil, err
	}
	if err := shareWithGroup(dir, storeFile, modelsDir, backupsDir, store.LockDir); err != nil {
		return nil, err
	}
	return Open(dir)
}

// ignoreInGit adds what does not belong in git to the folder's .gitignore.
func ignoreInGit(dir string, lines ...string) error {
	path := filepath.Join(dir, ".gitignore")
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text := string(old)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	for _, line := range lines {
		if !slices.Contains(strings.Fields(text), line) {
			text += line + "\n"
		}
	}
	return writeText(path, text)
}

// shareWithGroup lets dir's group write the named things in it, if the group
// may write dir itself. Whatever each member's umask, they can then all work.
func shareWithGroup(dir string, names ...string) error {
	const groupWrite = 0o020
	if info, err := os.Stat(dir); err != nil || info.Mode()&groupWrite == 0 {
		return err
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if mode := info.Mode() | info.Mode()&0o700>>3; mode != info.Mode() {
			if err := os.Chmod(path, mode); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeText(path, text string) error {
	return files.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
