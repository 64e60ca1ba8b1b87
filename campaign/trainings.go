package campaign

import (
	"context"

	"rehang/campaign/internal/stream"
	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/store"
)

// A Training is the record of one training of the project's parser.
type Training = store.Model

// A Recipe is how a model was made.
type Recipe = store.Recipe

// A RunnerUp is a model that was tried in the same training, and did worse.
type RunnerUp = store.RunnerUp

// A Tally counts sentences and their words.
type Tally = store.Tally

// Trainings returns every training, oldest first.
func (p *Project) Trainings() ([]*Training, error) { return store.Get(p.Store, (*store.Tx).Models) }

// AddTraining records a training.
func (p *Project) AddTraining(t *Training) error {
	return p.Store.Update(func(tx *store.Tx) error { return tx.PutModel(t) })
}

// LockTraining makes the caller the project's one trainer, or returns treebank.ErrBusy.
func (p *Project) LockTraining() (unlock func(), err error) { return p.Store.TryLock("train") }

// ModelsDir returns the folder for what the project has learned.
func (p *Project) ModelsDir() string { return p.Path(modelsDir) }

// Gold returns all the gold, in corpus order.
func (p *Project) Gold(ctx context.Context) ([]*conllu.Sentence, error) {
	snap, err := p.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	decided := snap.Sentences.Where(func(s *store.Sentence) bool { return len(s.Gold) > 0 })
	return stream.GatherChosen(ctx, p.Store, decided, layers.GoldOf, (*store.Record).TreeOf)
}

// Sample returns the proposals for up to n sentences from all over the project.
func (p *Project) Sample(ctx context.Context, n int) ([]*conllu.Sentence, error) {
	ids, err := p.Listed(store.All)
	if err != nil {
		return nil, err
	}
	var some []store.ID
	for i := 0; i < len(ids); i += len(ids)/n + 1 {
		some = append(some, ids[i])
	}
	sample, err := p.Store.Sentences(some)
	if err != nil {
		return nil, err
	}
	return p.proposals(ctx, sample)
}
