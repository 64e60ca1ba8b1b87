package guard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/conllu"
	"rehang/internal/files"
)

// CheckRelease finds out whether [WriteRelease] would refuse.
func CheckRelease(ctx context.Context, p *campaign.Project, path string, part []*conllu.Sentence, wrote func(*conllu.Sentence) bool) error {
	if err := campaign.CheckTarget(path); err != nil || !HoldsData(path) {
		return err
	}
	old, err := files.Peek(path, func(r io.Reader) ([]*conllu.Sentence, error) { return conllu.ReadAll(r, path) })
	if err != nil {
		return fmt.Errorf("%w\nThis file would be replaced; mend it, or move it away", err)
	}
	if old = slices.DeleteFunc(old, wrote); len(old) == 0 {
		return nil
	}
	return exchange.CheckCorrections(ctx, p, path, old, part)
}

// WriteRelease is [Write] for one part of a project's release; with no sentences, it removes the file. People
// correct such files by hand, so all that is in one is guarded like an imported file, but for what wrote accepts.
func WriteRelease(ctx context.Context, p *campaign.Project, path string, part []*conllu.Sentence, wrote func(*conllu.Sentence) bool) error {
	check := func(io.Reader) error { return CheckRelease(ctx, p, path, part, wrote) }
	if len(part) > 0 {
		return files.WriteChecked(path, func(w io.Writer) error { return conllu.WriteAll(w, part) }, check)
	}
	if err := check(nil); err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
