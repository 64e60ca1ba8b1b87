package campaign

import (
	"cmp"
	"context"

	"rehang/store"
	"rehang/treebank"
)

// Source returns every sentence as name may see it.
func (p *Project) Source(name string) treebank.Source { return source{p, viewer{name: name}} }

type source struct {
	p      *Project
	viewer viewer
}

func (src source) Walk(ctx context.Context, visit treebank.Visitor) error {
	snap, err := src.p.db.Snapshot()
	if err != nil {
		return err
	}
	return mapTrees(ctx, src.p, src.viewer, snap.Sentences, func(t treebank.Tree) (func() error, error) {
		return visit.Visit(treebank.Place{SentID: cmp.Or(t.Sentence.ID(), numberOf(t.ID)), ID: t.ID, Gold: t.Gold}, t.Sentence)
	}, func(then func() error) error {
		if then == nil {
			return nil
		}
		return then()
	})
}

// mapTrees calls work, on all cores, with the sentences as v may see them, and use
// with the results in order. A sentence is valid only during the call.
func mapTrees[T any](ctx context.Context, p *Project, v viewer, sentences store.Sentences, work func(treebank.Tree) (T, error), use func(T) error) error {
	return streamChosen(ctx, p, sentences, v.visible, func(r *store.Record, rev *store.Revision) (T, error) {
		t := treebank.Tree{ID: r.ID, Edition: v.edition(&r.Sentence)}
		if !r.Retired {
			tree, done := r.Skim(rev)
			defer done()
			t.Sentence, t.Gold = p.asSeen(r, v, tree), v.seesGold(&r.Sentence)
		}
		return work(t)
	}, use)
}
