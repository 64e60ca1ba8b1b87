package campaign

import (
	"cmp"
	"context"
	"slices"

	"rehang/conllu"
	"rehang/internal/parallel"
	"rehang/store"
)

// runLength is how many sentences one core reads at a time: a few milliseconds
// of work, on a megabyte or two.
const runLength = 256

// stream calls work, on all cores, with each sentence's record, and use with the
// results in order.
func stream[T any](ctx context.Context, p *Project, sentences store.Sentences, work func(*store.Record) T, use func(T) error) error {
	fill := func(r *store.Record) *store.Revision { r.Fill(); return nil }
	return streamChosen(ctx, p, sentences, fill, func(r *store.Record, _ *store.Revision) (T, error) { return work(r), nil }, use)
}

// streamChosen is stream for work that needs one revision of each sentence. Only
// what choose looks at is read. It runs inside a transaction, and must be quick.
func streamChosen[T any](ctx context.Context, p *Project, sentences store.Sentences, choose func(*store.Record) *store.Revision,
	work func(*store.Record, *store.Revision) (T, error), use func(T) error,
) error {
	type batch struct {
		results []T
		err     error // what comes after them
	}
	return parallel.Ordered(ctx, slices.Chunk(sentences, runLength), func(run store.Sentences) (batch, error) {
		chosen := make([]*store.Revision, len(run))
		records, err := p.db.Read(run, func(i int, r *store.Record) { chosen[i] = choose(r) })
		results := make([]T, 0, len(run))
		for i := 0; i < len(run) && err == nil; i++ {
			result, failure := work(records[i], chosen[i])
			if err = cmp.Or(records[i].Err(), failure); err == nil {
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

// treeOf is work for streamChosen that only parses.
func treeOf(r *store.Record, rev *store.Revision) (*conllu.Sentence, error) {
	return r.TreeOf(rev), nil
}

// gather returns what pick makes of each sentence's record, in order.
func gather[T any](ctx context.Context, p *Project, sentences store.Sentences, pick func(*store.Record) T) ([]T, error) {
	all := make([]T, 0, len(sentences))
	err := stream(ctx, p, sentences, pick, appendTo(&all))
	return all, err
}

// gatherChosen is gather for one revision of each sentence, as in streamChosen.
func gatherChosen[T any](ctx context.Context, p *Project, sentences store.Sentences, choose func(*store.Record) *store.Revision,
	pick func(*store.Record, *store.Revision) T,
) ([]T, error) {
	all := make([]T, 0, len(sentences))
	work := func(r *store.Record, rev *store.Revision) (T, error) { return pick(r, rev), nil }
	err := streamChosen(ctx, p, sentences, choose, work, appendTo(&all))
	return all, err
}

func appendTo[T any](all *[]T) func(T) error {
	return func(v T) error { *all = append(*all, v); return nil }
}
