package campaign

import (
	"context"

	"rehang/internal/editor"
	"rehang/store"
)

// Trees calls visit with every sentence as name may see it, in corpus order.
func (p *Project) Trees(ctx context.Context, name string, visit func(editor.Tree) error) error {
	return MapTrees(ctx, p, name, func(t editor.Tree) (editor.Tree, error) { return t, nil }, visit)
}

// MapTrees calls work, on all cores, with every sentence as name may see it, and
// use with the results in corpus order.
func MapTrees[T any](ctx context.Context, p *Project, name string, work func(editor.Tree) (T, error), use func(T) error) error {
	snap, err := p.db.Snapshot()
	if err != nil {
		return err
	}
	return mapTrees(ctx, p, viewer{name: name}, snap.Sentences, work, use)
}

func mapTrees[T any](ctx context.Context, p *Project, v viewer, sentences store.Sentences, work func(editor.Tree) (T, error), use func(T) error) error {
	return streamChosen(ctx, p, sentences, v.visible, func(r *store.Record, rev *store.Revision) (T, error) {
		t := editor.Tree{ID: editor.ID(r.ID), Edition: v.edition(&r.Sentence)}
		if !r.Retired {
			t.Sentence, t.Gold = p.asSeen(r, v, rev), v.seesGold(&r.Sentence)
		}
		return work(t)
	}, use)
}
