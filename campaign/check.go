package campaign

import "context"

// Check verifies the store, that each sentence's gold follows from its layers
// and is a tree.
func (p *Project) Check(ctx context.Context) error {
	return p.Store.Check(ctx, p.Rules().Check)
}
