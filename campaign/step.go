package campaign

import (
	"context"
	"slices"

	"rehang/campaign/layers"
	"rehang/internal/parallel"
	"rehang/store"
	"rehang/treebank"
)

// A changer changes records in memory and returns those to be saved. It is
// called one batch at a time, and again for a sentence that someone saved meanwhile.
type changer func([]*store.Record) ([]*store.Record, error)

// batchSize is how many sentences are changed and staged together: enough to
// outweigh a wait for the disk, and few enough that saves hardly wait for them.
const batchSize = 1024

// A stepPlan is a step being planned. Nobody sees any of it until it is committed,
// and nobody waits for the planning.
type stepPlan struct {
	*store.Snapshot
	p       *Project
	staging *store.Staging
	redo    map[treebank.ID]changer
	marks   map[string]string
	// atCommit, if set, has the last word. It is given the sentences saved since the snapshot.
	atCommit func(tx *store.Tx, since []store.ID) error
	planned  int  // sentences
	risky    bool // it changes sentences that people have worked on, so a backup comes first
}

// inStep commits what plan does as one step, unless it does nothing.
func (p *Project) inStep(ctx context.Context, step *store.Step, plan func(*stepPlan) error) error {
	step.Time = p.now()
	staging, err := p.Store.Begin(step)
	if err != nil {
		return err
	}
	defer staging.Close()
	b := &stepPlan{p: p, staging: staging, redo: map[treebank.ID]changer{}, marks: map[string]string{}}
	if b.Snapshot, err = p.Store.Snapshot(); err != nil {
		return err
	}
	if err := plan(b); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil || b.planned+len(step.Files)+len(step.Work)+len(b.marks)+step.Undoes == 0 {
		return err
	}
	if b.risky {
		if err := p.rotateBackups(); err != nil {
			return err
		}
	}
	b.Sentences, b.Retired = nil, nil // the commit has a use for the memory
	return staging.Commit(b.Version, b.finish)
}

// rules returns those under which the step's sentences are settled.
func (b *stepPlan) rules() layers.Rules {
	if b.marks[schemeMark] != "" { // the present scheme is no judge of trees in the next
		return b.p.Rules().KeepingHolds()
	}
	return b.p.Rules()
}

// change plans a change to sentences of the snapshot, each at most once a step.
func (b *stepPlan) change(ctx context.Context, sentences store.Sentences, change changer) error {
	return b.changeWith(ctx, sentences, (*store.Record).Fill, change)
}

// changeWith is change for a changer that needs the revisions that fill fetches.
func (b *stepPlan) changeWith(ctx context.Context, sentences store.Sentences, fill func(*store.Record), change changer) error {
	for _, s := range sentences {
		b.redo[s.ID] = change
	}
	return parallel.Ordered(ctx, slices.Chunk(sentences, batchSize), func(batch store.Sentences) ([]*store.Record, error) {
		return b.p.Store.Read(batch, func(_ int, r *store.Record) { fill(r) })
	}, func(records []*store.Record) error {
		changed, err := change(records)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(records, func(r *store.Record) bool { return r.Err() != nil }); i >= 0 {
			return records[i].Err()
		}
		return b.stage(ctx, changed)
	})
}

// stage plans to save a batch of records.
func (b *stepPlan) stage(ctx context.Context, records []*store.Record) error {
	if err := parallel.Each(ctx, records, func(_ int, r *store.Record) error { b.rules().Settle(r); return nil }); err != nil {
		return err
	}
	b.risky = b.risky || slices.ContainsFunc(records, func(r *store.Record) bool { return r.Version != 0 && layers.Begun(&r.Sentence) })
	b.planned += len(records)
	return b.staging.Stage(records)
}

// finish plans again for the few sentences that were saved since the snapshot.
func (b *stepPlan) finish(tx *store.Tx, since []treebank.ID) error {
	for _, id := range since {
		if change := b.redo[id]; change != nil {
			if err := b.changeNow(tx, id, change); err != nil {
				return err
			}
		}
	}
	for name, value := range b.marks {
		tx.SetMark(name, value)
	}
	b.redo = nil
	if b.atCommit != nil {
		return b.atCommit(tx, since)
	}
	return nil
}

func (b *stepPlan) changeNow(tx *store.Tx, id treebank.ID, change changer) error {
	r, err := tx.Record(id)
	if err != nil || r.Retired {
		return err
	}
	if changed, err := change([]*store.Record{r}); err != nil || len(changed) == 0 {
		return err
	}
	return b.rules().Save(tx, r)
}

// each makes a changer, working on all cores, of a function that changes one
// record and says whether it did.
func each(ctx context.Context, change func(*store.Record) (bool, error)) changer {
	return func(records []*store.Record) ([]*store.Record, error) {
		changed := make([]*store.Record, len(records))
		err := parallel.Each(ctx, records, func(i int, r *store.Record) error {
			ok, err := change(r)
			if ok {
				changed[i] = r
			}
			return err
		})
		return slices.DeleteFunc(changed, func(r *store.Record) bool { return r == nil }), err
	}
}
