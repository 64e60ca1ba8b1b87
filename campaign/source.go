package campaign

import (
	"cmp"
	"context"

	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/store"
	"rehang/treebank"
)

// Source returns every sentence as name may see it.
func (p *Project) Source(name string) treebank.Source { return source{p, layers.Viewer{Name: name}} }

type source struct {
	p      *Project
	viewer layers.Viewer
}

func (src source) Walk(ctx context.Context, visit treebank.Visitor) error {
	snap, err := src.p.Store.Snapshot()
	if err != nil {
		return err
	}
	return MapTrees(ctx, src.p, src.viewer, snap.Sentences, func(t treebank.Tree) (func() error, error) {
		return visit.Visit(treebank.Place{SentID: cmp.Or(t.Sentence.ID(), layers.NumberOf(t.ID)), ID: t.ID, Gold: t.Gold}, t.Sentence)
	}, func(then func() error) error {
		if then == nil {
			return nil
		}
		return then()
	})
}

// MapTrees calls work, on all cores, with the sentences as v may see them, and use
// with the results in order. A sentence is valid only during the call.
func MapTrees[T any](ctx context.Context, p *Project, v layers.Viewer, sentences store.Sentences, work func(treebank.Tree) (T, error), use func(T) error) error {
	type seen struct {
		treebank.Tree
		content       store.Content
		retired, bare bool
	}
	rules := p.Rules()
	return stream.Peeked(ctx, p.Store, sentences, func(r *store.Record) seen {
		t := seen{Tree: treebank.Tree{ID: r.ID, Edition: v.Edition(&r.Sentence)}, retired: r.Retired}
		if !r.Retired {
			own := r.Layer(v.Name)
			t.content, t.bare, t.Gold = v.Visible(r).Content(), v.SeesBare(r), v.SeesGold(&r.Sentence)
			t.Checked = t.Gold || own.Finished != 0 && own.Latest == own.Finished
		}
		return t
	}, func(t seen) (none T, _ error) {
		if t.retired {
			return work(t.Tree)
		}
		tree, done, err := t.content.Skim()
		if err != nil {
			return none, err
		}
		defer done()
		if t.Sentence = tree; t.bare {
			rules.Strip(tree)
		}
		return work(t.Tree)
	}, use)
}
