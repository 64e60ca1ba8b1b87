package rewrite

import (
	"context"
	"slices"
	"sync/atomic"

	"rehang/conllu"
	"rehang/treebank"
)

// Unplaced names the features that the rules set, and that would go to MISC only
// because nothing says that they belong in FEATS.
func (r *Rules) Unplaced() []string { return r.grew.Unplaced }

// For returns the rules as they apply to a corpus. A feature that they set goes to
// FEATS if the corpus has it there, or if it is among the language's features and
// the corpus does not have it in MISC. It reads src only if there is such a doubt.
func (r *Rules) For(ctx context.Context, src treebank.Source, features []string) (*Rules, error) {
	names := r.Unplaced()
	if len(names) == 0 {
		return r, nil
	}
	inFeats, inMisc := make([]atomic.Bool, len(names)), make([]atomic.Bool, len(names))
	err := src.Walk(ctx, func(_ treebank.Place, s *conllu.Sentence) (func() error, error) {
		for i, name := range names {
			for j := 0; j < len(s.Words) && !inFeats[i].Load(); j++ {
				if w := &s.Words[j]; w.Feat(name) != "" {
					inFeats[i].Store(true)
				} else if !inMisc[i].Load() && w.MiscValue(name) != "" {
					inMisc[i].Store(true)
				}
			}
		}
		return nil, nil
	})
	if err != nil {
		return nil, err
	}
	g := r.Grammar
	g.Feats = slices.Clone(g.Feats)
	for i, name := range names {
		if inFeats[i].Load() || !inMisc[i].Load() && slices.Contains(features, name) {
			g.Feats = append(g.Feats, name)
		}
	}
	if len(g.Feats) == len(r.Feats) {
		return r, nil
	}
	return g.Compile()
}
