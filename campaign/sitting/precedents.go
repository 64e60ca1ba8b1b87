package sitting

import (
	"context"
	"slices"

	"rehang/campaign"
	"rehang/campaign/internal/stream"
	"rehang/store"
	"rehang/treebank"
)

// Trees implements the editor's Corpus.
func (s *Sitting) Trees(ctx context.Context, since treebank.Version, shelved func(treebank.ID, treebank.Version) bool, visit func(treebank.Tree)) (treebank.Version, error) {
	snap, err := changesSince(s.p, store.Seq(since))
	if err != nil {
		return since, err
	}
	wanted := snap.Sentences.Where(func(sentence *store.Sentence) bool {
		return !shelved(sentence.ID, s.viewer.Edition(sentence))
	})
	// One run at a time takes one core, and copies no tree: with more garbage, the
	// collector would have every core so often that keys would wait for one.
	lend := func(t treebank.Tree) (struct{}, error) { visit(t); return struct{}{}, nil } //nolint:unparam // it is done on the spot, and has no result
	for run := range slices.Chunk(wanted, stream.RunLength) {
		if err := campaign.MapTrees(ctx, s.p, s.viewer, run, lend, func(struct{}) error { return nil }); err != nil {
			return since, err
		}
	}
	return treebank.Version(snap.Version), nil
}

// changesSince returns the sentences that have been saved since a version,
// retired ones too, or for 0 those of the corpus.
func changesSince(p *campaign.Project, since store.Seq) (*store.Snapshot, error) {
	if since == 0 {
		return p.Store.Snapshot()
	}
	snap, err := p.Store.Since(since)
	if err == nil {
		snap.Sentences = slices.Concat(snap.Sentences, snap.Retired)
	}
	return snap, err
}
