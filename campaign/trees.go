package campaign

import (
	"context"

	"rehang/store"
	"rehang/treebank"
)

// Trees calls visit with every sentence as name may see it, in corpus order.
func (p *Project) Trees(ctx context.Context, name string, visit func(treebank.Tree) error) error {
	return MapTrees(ctx, p, name, keepTree, visit)
}

// MapTrees calls work, on all cores, with every sentence as name may see it, and
// use with the results in corpus order. The sentence is valid only during the
// call: work must clone it to keep it.
func MapTrees[T any](ctx context.Context, p *Project, name string, work func(treebank.Tree) (T, error), use func(T) error) error {
	snap, err := p.db.Snapshot()
	if err != nil {
		return err
	}
	return mapTrees(ctx, p, viewer{name: name}, snap.Sentences, work, use)
}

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

// keepTree is work for mapTrees that passes each tree on.
func keepTree(t treebank.Tree) (treebank.Tree, error) {
	if t.Sentence != nil {
		t.Sentence = t.Sentence.Clone()
	}
	return t, nil
}
