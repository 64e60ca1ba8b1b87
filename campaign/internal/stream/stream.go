// Package stream goes through a store's sentences on all cores, in order and in bounded memory.
package stream

import (
	"cmp"
	"context"
	"slices"

	"rehang/conllu"
	"rehang/internal/parallel"
	"rehang/store"
)

// RunLength is how many sentences one core reads at a time: a few milliseconds
// of work, on a megabyte or two.
const RunLength = 256

// Records calls work, on all cores, with each sentence's record, and use with the
// results in order.
func Records[T any](ctx context.Context, db *store.DB, sentences store.Sentences, work func(*store.Record) T, use func(T) error) error {
	fill := func(r *store.Record) *store.Revision { r.Fill(); return nil }
	return Chosen(ctx, db, sentences, fill, func(r *store.Record, _ *store.Revision) (T, error) { return work(r), nil }, use)
}

// Chosen is stream for work that needs one revision of each sentence. Only
// what choose looks at is read. It runs inside a transaction, and must be quick.
func Chosen[T any](ctx context.Context, db *store.DB, sentences store.Sentences, choose func(*store.Record) *store.Revision,
	work func(*store.Record, *store.Revision) (T, error), use func(T) error,
) error {
	return inRuns(ctx, sentences, RunLength, func(run store.Sentences) (func(int) (T, error), error) {
		chosen := make([]*store.Revision, len(run))
		records, err := db.Read(run, func(i int, r *store.Record) { chosen[i] = choose(r) })
		return func(i int) (T, error) {
			result, err := work(records[i], chosen[i])
			return result, cmp.Or(records[i].Err(), err)
		}, err
	}, use)
}

// Peeked is Chosen for work that needs only what pick takes from a record, as in
// [store.DB.Peek]. It is the quickest way through a corpus.
func Peeked[P, T any](ctx context.Context, db *store.DB, sentences store.Sentences, pick func(*store.Record) P,
	work func(P) (T, error), use func(T) error,
) error {
	// Little is kept of each, so longer runs can save on opening the store.
	return inRuns(ctx, sentences, 3*RunLength, func(run store.Sentences) (func(int) (T, error), error) {
		picked := make([]P, len(run))
		err := db.Peek(run, func(i int, r *store.Record) { picked[i] = pick(r) })
		return func(i int) (T, error) { return work(picked[i]) }, err
	}, use)
}

// inRuns has read take each run from the store, and give the work on its ith sentence.
func inRuns[T any](ctx context.Context, sentences store.Sentences, length int,
	read func(store.Sentences) (func(i int) (T, error), error), use func(T) error,
) error {
	type batch struct {
		results []T
		err     error // what comes after them
	}
	return parallel.Ordered(ctx, slices.Chunk(sentences, length), func(run store.Sentences) (batch, error) {
		work, err := read(run)
		results := make([]T, 0, len(run))
		for i := 0; i < len(run) && err == nil; i++ {
			var result T
			if result, err = work(i); err == nil {
				results = append(results, result)
			}
		}
		return batch{results, err}, nil
	}, func(b batch) error {
		for _, result := range b.results {
			if err := use(result); err != nil {
				return err
			}
		}
		return b.err
	})
}

// TreeOf is work for streamChosen that only parses.
func TreeOf(r *store.Record, rev *store.Revision) (*conllu.Sentence, error) {
	return r.TreeOf(rev), nil
}

// Gather returns what pick makes of each sentence's record, in order.
func Gather[T any](ctx context.Context, db *store.DB, sentences store.Sentences, pick func(*store.Record) T) ([]T, error) {
	all := make([]T, 0, len(sentences))
	err := Records(ctx, db, sentences, pick, AppendTo(&all))
	return all, err
}

// GatherChosen is gather for one revision of each sentence, as in streamChosen.
func GatherChosen[T any](ctx context.Context, db *store.DB, sentences store.Sentences, choose func(*store.Record) *store.Revision,
	pick func(*store.Record, *store.Revision) T,
) ([]T, error) {
	all := make([]T, 0, len(sentences))
	work := func(r *store.Record, rev *store.Revision) (T, error) { return pick(r, rev), nil }
	err := Chosen(ctx, db, sentences, choose, work, AppendTo(&all))
	return all, err
}

// AppendTo returns a use that collects the results.
func AppendTo[T any](all *[]T) func(T) error {
	return func(v T) error { *all = append(*all, v); return nil }
}
