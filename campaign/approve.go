package campaign

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rehang/campaign/layers"
	"rehang/store"
	"rehang/treebank"
)

// ErrNothingToApprove means that Approve has found none.
var ErrNothingToApprove = errors.New("no such work waits only for approval; what is flagged or breaks a rule is decided in adjudication")

// Approve makes gold, as one step, of the work that waits only for approval: that of
// some people or, given none, everyone's. It leaves whatever is flagged, or breaks a rule.
func (p *Project) Approve(ctx context.Context, author string, names []string, sel Selection) (*store.Step, error) {
	for _, name := range names {
		if err := p.CheckAnnotator(name); err != nil {
			return nil, err
		}
	}
	chosen := func(s *store.Sentence) bool {
		return layers.Approvable(s) && !layers.Blind(s, author) &&
			(len(names) == 0 || slices.ContainsFunc(layers.Votes(s), func(l store.Layer) bool { return slices.Contains(names, l.Name) }))
	}
	step := &store.Step{Name: strings.Join(append([]string{"approve"}, names...), " "), Author: author}
	return step, p.inStep(ctx, step, func(b *stepPlan) error {
		picked, err := p.Select(ctx, b.Sentences, sel)
		if err != nil {
			return err
		}
		if picked = picked.Where(chosen); len(picked) == 0 {
			return ErrNothingToApprove
		}
		return b.change(ctx, picked, each(ctx, func(r *store.Record) (bool, error) {
			return r.Version <= b.Version && p.Rules().Approve(r), nil // work that comes in meanwhile was not meant
		}))
	})
}

// followHolds looks again at the work that is held, if the settings or the scheme
// are not those under which it was held.
func (p *Project) followHolds() error {
	want := fmt.Sprintf("%x", sha256.Sum256([]byte(p.settingsRead+p.schemeRead)))
	if have, err := p.mark(holdsMark); err != nil || have == want {
		return err
	}
	ids, err := p.Listed(layers.ReviewList)
	if err != nil {
		return err
	}
	waiting, err := p.Store.Sentences(ids)
	if err != nil {
		return err
	}
	var held []treebank.ID
	for _, s := range waiting.All() {
		if s.Held != treebank.NotHeld {
			held = append(held, s.ID)
		}
	}
	err = p.settleAgain(held, holdsMark, want)
	if len(held) == 0 {
		return nil // with nothing to release, a project that may only be read still opens
	}
	return err
}
