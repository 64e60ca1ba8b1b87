package campaign

import (
	"context"
	"slices"

	"rehang/store"
	"rehang/treebank"
)

// Trees implements the editor's Corpus.
func (s *Session) Trees(ctx context.Context, since treebank.Version, shelved func(treebank.ID, treebank.Version) bool, visit func(treebank.Tree)) (treebank.Version, error) {
	snap, err := s.p.changesSince(store.Seq(since))
	if err != nil {
		return since, err
	}
	wanted := snap.Sentences.Where(func(sentence *store.Sentence) bool {
		return !shelved(sentence.ID, s.viewer.edition(sentence))
	})
	// One run at a time takes one core, and copies no tree: with more garbage, the
	// collector would have every core so often that keys would wait for one.
	lend := func(t treebank.Tree) (none struct{}, _ error) { visit(t); return none, nil }
	for run := range slices.Chunk(wanted, runLength) {
		if err := mapTrees(ctx, s.p, s.viewer, run, lend, func(struct{}) error { return nil }); err != nil {
			return since, err
		}
	}
	return treebank.Version(snap.Version), nil
}

// changesSince returns the sentences that have been saved since a version,
// retired ones too, or for 0 those of the corpus.
func (p *Project) changesSince(since store.Seq) (*store.Snapshot, error) {
	if since == 0 {
		return p.db.Snapshot()
	}
	snap, err := p.db.Since(since)
	if err == nil {
		snap.Sentences = slices.Concat(snap.Sentences, snap.Retired)
	}
	return snap, err
}

// edition returns the [treebank.Tree.Edition] of what is visible to v. That is
// the sentence's version if v sees what an annotator with no part in it does:
// the gold, or if there is none the proposal.
func (v viewer) edition(s *store.Sentence) treebank.Version {
	common := !v.hidden(s)
	if len(s.Gold) == 0 {
		own := s.Layer(v.name)
		assignment, _ := s.Assignment(v.name)
		common = own.Start == 0 && own.Latest == 0 && !assignment.Scratch && (v.hidden(s) || !begun(s))
	}
	if !common || s.Retired {
		return 0
	}
	return treebank.Version(s.Version)
}
