// Package stream works through CoNLL files on all cores, in order and in
// bounded memory.
package stream

import (
	"context"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/parallel"
)

// partSize is a few milliseconds of work: enough to hide the handing over, and
// small enough to stay in a core's cache.
const partSize = 256 << 10

// Parts calls work, on all cores, with a reader for each part of the file, and
// collect with the results, one at a time and in order. It stops at collect's
// first error.
func Parts[T any](ctx context.Context, path string, work func(*conllu.Reader) T, collect func(T) error) error {
	f, err := files.Open(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // only read
	parts := parallel.Ahead(ctx, conllu.NewReader(f, files.Name(path)).Parts(partSize))
	return parallel.Ordered(ctx, parts, func(r *conllu.Reader) (T, error) { return work(r), nil }, collect)
}

// Map calls work, on all cores, with each sentence of the files, and collect
// with each result that work wants kept, one at a time and in order. The
// sentence is valid only during the call: work must clone it to keep it. Map
// stops at a sentence that cannot be read, and at the first error of either.
func Map[T any](ctx context.Context, paths []string, work func(file string, s *conllu.Sentence) (result T, keep bool, err error), collect func(T) error) error {
	type batch struct {
		results []T
		err     error
	}
	run := func(r *conllu.Reader) (b batch) {
		r.ReuseSentence = true
		for s, err := range r.All() {
			var result T
			var keep bool
			if err == nil {
				result, keep, err = work(r.Name(), s)
			}
			if b.err = err; err != nil {
				break
			}
			if keep {
				b.results = append(b.results, result)
			}
		}
		return b
	}
	for _, path := range paths {
		err := Parts(ctx, path, run, func(b batch) error {
			for _, result := range b.results {
				if err := collect(result); err != nil {
					return err
				}
			}
			return b.err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
