package campaign

import (
	"cmp"
	"context"
	"slices"

	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/store"
	"rehang/treebank"
)

// CheckAnnotator refuses a name that is nobody's in the project.
func (p *Project) CheckAnnotator(name string) error { return p.checkKnown(name, "an annotator") }

// WorkOf returns an annotator's finished trees or, if gold is set, the gold of those
// sentences. It leaves out whatever the viewer is blind to.
func (p *Project) WorkOf(annotator, viewer string, gold bool) (treebank.Source, error) {
	return work{p, annotator, viewer, gold}, p.CheckAnnotator(annotator)
}

type work struct {
	p                 *Project
	annotator, viewer string
	gold              bool
}

func (w work) Walk(ctx context.Context, visit treebank.Visitor) error {
	snap, err := w.p.Store.Snapshot()
	if err != nil {
		return err
	}
	sentences := snap.Sentences.Where(func(s *store.Sentence) bool {
		own := w.viewer == w.annotator && !w.gold
		return s.Layer(w.annotator).Finished != 0 && (own || !layers.Blind(s, w.viewer)) && (len(s.Gold) > 0 || !w.gold)
	})
	pick := layers.GoldOf
	if !w.gold {
		pick = func(r *store.Record) *store.Revision { return r.Revision(r.Layer(w.annotator).Finished) }
	}
	return stream.Chosen(ctx, w.p.Store, sentences, pick, func(r *store.Record, rev *store.Revision) (func() error, error) {
		tree, done := r.Skim(rev)
		defer done()
		return visit.Visit(treebank.Place{SentID: cmp.Or(tree.ID(), layers.NumberOf(r.ID)), ID: r.ID, Gold: w.gold}, tree)
	}, func(then func() error) error {
		if then == nil {
			return nil
		}
		return then()
	})
}

// Hide leaves out of the export whatever name is blind to, and returns how many sentences that is.
func (e *Export) Hide(name string) (hidden int) {
	if e.layer != name {
		e.sentences = e.sentences.Where(func(s *store.Sentence) bool { return !layers.Blind(s, name) })
	}
	hidden, e.Sentences = e.Sentences-len(e.sentences), len(e.sentences)
	return hidden
}

// Witness records that name has the export, so that their later work on its sentences
// does not count as blind. It returns how many of those they were blind on until now.
func (e *Export) Witness(name string) (int, error) {
	if e.layer == layers.Auto || e.layer == name {
		return 0, nil
	}
	return e.p.witness(name, e.sentences)
}

// Witness is [Export.Witness] for sentences that name was shown as they may see them.
func (p *Project) Witness(name string, ids []treebank.ID) error {
	sentences, err := p.Store.Sentences(ids)
	if err == nil {
		_, err = p.witness(name, sentences.Where(func(s *store.Sentence) bool { return !layers.Blind(s, name) }))
	}
	return err
}

func (p *Project) witness(name string, shown store.Sentences) (wasBlind int, _ error) {
	news := shown.Where(func(s *store.Sentence) bool {
		blind, news := layers.Blind(s, name), layers.Expose(s, name)
		if blind && news {
			wasBlind++
		}
		return news
	})
	for batch := range slices.Chunk(news, batchSize) {
		err := p.Store.Update(func(tx *store.Tx) error {
			for _, s := range batch {
				r, err := tx.Record(s.ID)
				if err == nil && layers.Expose(&r.Sentence, name) {
					err = tx.Save(r)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return wasBlind, err
		}
	}
	return wasBlind, nil
}
