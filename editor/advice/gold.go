package advice

import (
	"context"

	"rehang/conllu"
	"rehang/treebank"
)

// SearchGold is like [Index.Search], for the words that find returns of each gold
// tree. The hits that it returns have the given reason.
func (x *Index) SearchGold(ctx context.Context, find func(*conllu.Sentence) []int, reason string, report func([]treebank.Hit)) ([]treebank.Hit, error) {
	hits, err := x.scan(ctx, report, func(t *snapshot) (finder, error) {
		return func(e *entry, scratch *conllu.Sentence) []int {
			if !e.gold {
				return nil
			}
			t.unpack(e, scratch)
			return find(scratch)
		}, nil
	})
	given := make([]treebank.Hit, len(hits)) // those that were reported are shared
	for i, hit := range hits {
		given[i] = treebank.Hit{ID: hit.ID, Word: hit.Word, Reason: reason}
	}
	return given, err
}
