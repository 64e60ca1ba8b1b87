package files

import (
	"context"

	"rehang/conllu"
	"rehang/internal/parallel"
)

// partSize is a few milliseconds of work: enough to hide the handing over, and
// small enough to stay in a core's cache.
const partSize = 256 << 10

// InParts calls work, on all cores, with a reader for each part of a CoNLL file,
// and then the functions that it returns, one at a time and in order, until one fails.
func InParts(ctx context.Context, path string, work func(*conllu.Reader) (then func() error)) error {
	f, err := Open(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // only read
	parts := parallel.Ahead(ctx, conllu.NewReader(f, Name(path)).Parts(partSize))
	return parallel.Ordered(ctx, parts, func(r *conllu.Reader) (func() error, error) { return work(r), nil },
		func(then func() error) error { return then() })
}
