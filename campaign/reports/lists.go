// Package reports reads a project for those who run it: agreement, the log, the
// pace of work, and lists of sentences. It shows nobody what they must be blind to.
package reports

import (
	"context"
	"slices"

	"rehang/campaign"
	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/store"
	"rehang/treebank"
)

func hitsAt(p *campaign.Project, name string, keep func(*store.Sentence) bool) ([]treebank.Hit, error) {
	sentences, err := p.Sighted(name, keep)
	hits := make([]treebank.Hit, len(sentences))
	for i, s := range sentences {
		hits[i].ID = s.ID
	}
	return hits, err
}

// FinishedBy returns the sentences that an annotator has finished, as name may see them.
func FinishedBy(p *campaign.Project, name, annotator string) ([]treebank.Hit, error) {
	return hitsAt(p, name, func(s *store.Sentence) bool { return s.Layer(annotator).Finished != 0 })
}

// InBatch returns the sentences of a batch that anyone has begun, as name may see them.
func InBatch(p *campaign.Project, name, batch string) ([]treebank.Hit, error) {
	return hitsAt(p, name, func(s *store.Sentence) bool { return layers.InBatch(s, batch) && layers.Begun(s) })
}

// Flagged returns the sentences with an open thread, as name may see them.
func Flagged(p *campaign.Project, name string) ([]treebank.Hit, error) {
	return hitsAt(p, name, func(s *store.Sentence) bool { return len(s.Flags) > 0 })
}

// Missed returns the sentences in which name's finished work differs from the
// gold, each at the first word that does.
func Missed(ctx context.Context, p *campaign.Project, name string) ([]treebank.Hit, error) {
	sentences, err := p.Sighted(name, func(s *store.Sentence) bool {
		own := s.Layer(name).Finished
		return own != 0 && len(s.Gold) > 0 && !slices.Contains(s.Gold, own)
	})
	if err != nil {
		return nil, err
	}
	hits, err := stream.Gather(ctx, p.Store, sentences, func(r *store.Record) treebank.Hit {
		own, right := r.Tree(r.Layer(name).Finished), r.TreeOf(layers.GoldOf(r))
		word, differ := p.Rules().FirstDifference(own, right)
		if !differ {
			return treebank.Hit{}
		}
		return treebank.Hit{ID: r.ID, Word: word, Reason: "differs from the gold"}
	})
	return slices.DeleteFunc(hits, func(h treebank.Hit) bool { return h.ID == 0 }), err
}

// Unapproved returns the sentences that wait only for approval, as name may see them.
func Unapproved(p *campaign.Project, name string) ([]treebank.Hit, error) {
	return hitsAt(p, name, layers.Approvable)
}
