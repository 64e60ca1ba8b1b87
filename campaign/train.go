package campaign

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"slices"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/parser"
	"rehang/store"
	"rehang/treebank"
)

// ErrTraining means that the project's one trainer is at work already.
var ErrTraining = errors.New("the project's parser is being trained already, perhaps by an open editor")

// TrainOptions says how to train the project's parser.
type TrainOptions struct {
	parser.Options      // Dev is the held-out gold; Start is by default the model in use
	Fresh          bool // start from nothing
}

// Train learns a model from the gold and the treebanks that the settings mix
// in. A stable share of the gold is held out, and the new model is adopted only
// if it scores no worse there than the one in use. Either way the training is
// recorded. One that is interrupted leaves nothing behind.
func (p *Project) Train(ctx context.Context, opts TrainOptions) (*store.Model, error) {
	unlock, err := p.db.TryLock("train")
	if errors.Is(err, treebank.ErrBusy) {
		return nil, ErrTraining
	} else if err != nil {
		return nil, err
	}
	defer unlock()

	training := &store.Model{Scheme: p.Settings.Scheme, Preset: opts.Preset.String()}
	corpora, heldOut, err := p.lessons(ctx, training)
	if err != nil {
		return nil, err
	}
	old, version, err := p.Model(ctx)
	if err != nil && !opts.Fresh {
		return nil, err
	}
	if opts.Start == nil && !opts.Fresh {
		opts.Start, training.Start = old, version
	}
	// What either model has been trained on cannot judge it.
	opts.Dev = slices.DeleteFunc(heldOut, func(s *conllu.Sentence) bool {
		return old != nil && old.Saw(s) || opts.Start != nil && opts.Start.Saw(s)
	})
	model, err := parser.Train(ctx, corpora, opts.Options)
	if errors.Is(err, parser.ErrNoTrees) {
		return nil, errors.New("there is no gold to learn from yet: finish some sentences, or use 'rehang import --gold'")
	} else if err != nil {
		return nil, err
	}
	if err := judge(ctx, training, model, old, opts.Dev); err != nil {
		return nil, err
	}
	return training, p.record(training, model)
}

// lessons returns what to learn from, and the gold that is held out.
func (p *Project) lessons(ctx context.Context, training *store.Model) (corpora []parser.Corpus, heldOut []*conllu.Sentence, err error) {
	export, err := p.Export(ctx, goldLayer, Selection{})
	if err != nil {
		return nil, nil, err
	}
	all, err := export.Trees(ctx)
	if err != nil {
		return nil, nil, err
	}
	barred, err := p.neverTrainedOn()
	if err != nil {
		return nil, nil, err
	}
	training.Gold = tally(all)
	for _, s := range all {
		if parser.CheckLength(s) == nil && fingerprint(s)%100 < uint64(p.Settings.Train.HeldOut) {
			heldOut = append(heldOut, s)
		}
	}
	if len(heldOut) == len(all) {
		heldOut = nil
	}
	for _, s := range heldOut {
		barred[fingerprint(s)] = true
	}
	corpora = []parser.Corpus{{Sentences: all}}
	for _, entry := range p.Settings.Train.Mix {
		path, weight, err := files.Weighted(p.path(entry))
		if err != nil {
			return nil, nil, fmt.Errorf("%s: mix: %w", settingsFile, err)
		}
		sentences, err := files.ReadSentences(path)
		if err != nil {
			return nil, nil, err
		}
		corpora = append(corpora, parser.Corpus{Sentences: sentences, Weight: weight})
	}
	for i, c := range corpora {
		corpora[i].Sentences = slices.DeleteFunc(c.Sentences, func(s *conllu.Sentence) bool {
			return barred[fingerprint(s)] || parser.CheckLength(s) != nil
		})
	}
	return corpora, heldOut, nil
}

// neverTrainedOn returns the fingerprints of the sentences in the files that
// the settings bar. They are barred wherever else they turn up.
func (p *Project) neverTrainedOn() (map[uint64]bool, error) {
	barred := map[uint64]bool{}
	for _, name := range p.Settings.Train.Never {
		sentences, err := files.ReadSentences(p.path(name))
		if err != nil {
			return nil, err
		}
		for _, s := range sentences {
			barred[fingerprint(s)] = true
		}
	}
	return barred, nil
}

// fingerprint hashes a sentence's characters, so that it stays on the same side
// of the held-out line however it is annotated, and so do its duplicates.
func fingerprint(s *conllu.Sentence) uint64 {
	h := fnv.New64a()
	for _, token := range s.Surface() {
		_, _ = io.WriteString(h, token.Form) // a hash never fails
	}
	return h.Sum64() >> 8 // FNV's low bits are its weakest
}

func tally(sentences []*conllu.Sentence) store.Tally {
	t := store.Tally{Sentences: len(sentences)}
	for _, s := range sentences {
		t.Words += len(s.Words)
	}
	return t
}

// judge scores a new model, and decides whether it is to replace the old one.
func judge(ctx context.Context, training *store.Model, model, old *parser.Model, heldOut []*conllu.Sentence) error {
	if training.HeldOut, training.Adopted = tally(heldOut), true; len(heldOut) == 0 {
		return nil
	}
	score, err := model.Score(ctx, heldOut)
	if training.UAS, training.LAS = score.UAS.F1(), score.LAS.F1(); err != nil || old == nil {
		return err
	}
	score, err = old.Score(ctx, heldOut)
	training.Against = score.LAS.F1()
	training.Adopted = training.LAS >= training.Against
	return err
}

// keptModels is how many adopted models keep their files.
const keptModels = 3

// record stores a training. The model's file is whole before the store names it.
func (p *Project) record(training *store.Model, model *parser.Model) error {
	earlier, err := store.Get(p.db, (*store.Tx).Models)
	if err != nil {
		return err
	}
	training.Number, training.Time = len(earlier)+1, p.now()
	if training.Adopted {
		if err := os.MkdirAll(p.path(modelsDir), 0o777); err != nil {
			return err
		}
		if err := model.Save(p.path(modelFile(training))); err != nil {
			return err
		}
	}
	if err := p.db.Update(func(tx *store.Tx) error { return tx.PutModel(training) }); err != nil {
		_ = os.Remove(p.path(modelFile(training))) // nothing names it
		return err
	}
	adopted := slices.DeleteFunc(append(earlier, training), func(m *store.Model) bool { return !m.Adopted || m.Scheme != training.Scheme })
	for _, m := range adopted[:max(0, len(adopted)-keptModels)] {
		_ = os.Remove(p.path(modelFile(m))) // most are gone already
	}
	return nil
}
