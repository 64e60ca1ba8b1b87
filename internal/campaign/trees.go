package campaign

import (
	"context"
	"slices"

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

// trees visits the wanted sentences that have been saved since a version,
// retired ones too, or for 0 those of the corpus. It returns the version that
// it has come to.
func (p *Project) trees(ctx context.Context, v viewer, since store.Seq, wanted func(*store.Sentence) bool, visit func(editor.Tree) error) (store.Seq, error) {
	var snap *store.Snapshot
	var err error
	if since == 0 {
		snap, err = p.db.Snapshot()
	} else if snap, err = p.db.Since(since); err == nil {
		snap.Sentences = slices.Concat(snap.Sentences, snap.Retired)
	}
	if err == nil {
		err = mapTrees(ctx, p, v, snap.Sentences.Where(wanted), func(t editor.Tree) (editor.Tree, error) { return t, nil }, visit)
	}
	if err != nil {
		return since, err
	}
	return snap.Version, nil
}
