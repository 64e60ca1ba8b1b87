package campaign

import (
	"context"
	"fmt"
	"slices"

	"rehang/store"
)

// Check verifies the store, that each sentence's gold follows from its layers
// and is a tree.
func (p *Project) Check(ctx context.Context) error {
	return p.db.Check(ctx, p.checkVerdict)
}

func (p *Project) checkVerdict(r *store.Record) error {
	stored, disputed := r.Gold, r.Disputed
	if p.settle(r); !slices.Equal(stored, r.Gold) || disputed != r.Disputed {
		return fmt.Errorf("the gold of sentence %s does not follow from its layers", nameOf(&r.Sentence))
	}
	if rev := gold(r); rev != nil {
		if err := r.TreeOf(rev).CheckTree(); err != nil {
			return fmt.Errorf("the gold of sentence %s is not a tree: %w", nameOf(&r.Sentence), err)
		}
	}
	return nil
}
