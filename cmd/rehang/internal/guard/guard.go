// Package guard writes the files that a user names, and refuses where that would cost data.
package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/conllu"
	"rehang/internal/files"
)

// Write is how every command writes a file that the user named. It is the one
// guard against a slip that would cost data. Under any spelling or link, it refuses
//
//   - a project's own files, and a backup, unless it is writing one;
//   - the command's input, unless that is CoNLL-U and keeps all its sentences;
//   - a file that a project has imported or sent out, unless nothing in it is lost.
func Write(ctx context.Context, path string, fill func(io.Writer) error) error {
	check, err := checkFor(ctx, path)
	if err != nil {
		return err
	}
	return files.WriteChecked(path, fill, check)
}

// Try finds out whether Write would refuse, and leaves the file as it is.
func Try(ctx context.Context, path string, fill func(io.Writer) error) error {
	check, err := checkFor(ctx, path)
	if err != nil {
		return err
	}
	abandon := errors.New("only trying")
	err = files.WriteChecked(path, fill, func(written io.Reader) error { return cmp.Or(check(written), abandon) })
	if errors.Is(err, abandon) {
		return nil
	}
	return err
}

// WriteBackup is Write for a backup, which replaces nothing but a backup.
func WriteBackup(path string, fill func(io.Writer) error) error {
	if err := campaign.CheckTarget(path); err != nil {
		return err
	}
	if HoldsData(path) && !campaign.IsBackup(path) {
		return fmt.Errorf("%s: this is not a backup, and would be lost; name another file", path)
	}
	return files.Write(path, fill)
}

// HoldsData reports whether path is a regular file with something in it.
func HoldsData(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// checkFor returns the check on what is written to a file. That comes last, when it is
// known what the command has read.
func checkFor(ctx context.Context, path string) (check func(written io.Reader) error, _ error) {
	if err := campaign.CheckTarget(path); err != nil {
		return nil, err
	}
	if !HoldsData(path) {
		return func(io.Reader) error { return nil }, nil
	}
	if campaign.IsBackup(path) {
		return nil, fmt.Errorf("%s: this is a backup; name another file", path)
	}
	owners, err := ownersOf(path)
	return func(written io.Reader) error {
		if len(owners) == 0 && !files.IsInput(path) {
			return nil
		}
		return checkReplacement(ctx, path, owners, written)
	}, err
}

// ownersOf returns the projects, of the current folder and of the file's, that have
// imported a file or may have sent it out for offline work.
func ownersOf(path string) (owners []*campaign.Project, _ error) {
	dirs := []string{".", filepath.Dir(path)}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		dirs = append(dirs, filepath.Dir(resolved))
	}
	var seen []string
	for _, dir := range dirs {
		dir, err := campaign.Find(dir)
		if err != nil || slices.Contains(seen, dir) {
			continue
		}
		seen = append(seen, dir)
		p, err := campaign.Open(dir)
		if err != nil {
			return nil, fmt.Errorf("%s: cannot tell whether it may be replaced: %w", path, err)
		}
		if owns, err := exchange.Protects(p, path); err != nil {
			return nil, err
		} else if owns {
			owners = append(owners, p)
		}
	}
	return owners, nil
}

func checkReplacement(ctx context.Context, path string, owners []*campaign.Project, written io.Reader) error {
	what, isInput := "was imported", files.IsInput(path)
	if isInput {
		what = "is being read"
	}
	old, oldErr := files.Peek(path, func(r io.Reader) ([]*conllu.Sentence, error) { return conllu.ReadAll(r, path) })
	replacement, err := conllu.ReadAll(written, path)
	switch {
	case oldErr != nil || len(old) == 0:
		return fmt.Errorf("%s: this %s, and is not CoNLL-U; name another file", path, what)
	case err != nil:
		return fmt.Errorf("%s: this %s, and would be replaced by something that is not CoNLL-U; name another file", path, what)
	case isInput && len(replacement) < len(old):
		return fmt.Errorf("%s: this %s, and would lose sentences; name another file", path, what)
	case isInput && len(replacement) == len(old):
		return nil // it is being edited in place
	}
	for _, p := range owners {
		if err := exchange.CheckReplacement(ctx, p, path, old, replacement); err != nil {
			return err
		}
	}
	return nil
}
