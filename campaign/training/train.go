package training

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"rehang/agreement"
	"rehang/campaign"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/parser"
	"rehang/treebank"
)

var (
	// ErrRunning means that the project's one trainer is at work already.
	ErrRunning = errors.New("the project's parser is being trained already, perhaps by an open editor")
	// ErrNoTest means that nothing was trained, as it could not have been shown to be better.
	ErrNoTest = errors.New("the model in use stays: too little of the held-out gold is new to it to show that another is better. " +
		"Finish more sentences, or train and adopt a model untested with 'rehang train --adopt'")
)

// Options say how to train the project's parser.
type Options struct {
	parser.Options      // Dev is the held-out gold; Start is by default the model in use
	Fresh          bool // start from nothing
	Adopt          bool // adopt the new model whatever the evidence
}

// A Result is the record of a training, and what was kept out of it.
type Result struct {
	*campaign.Training
	Withheld
}

// Train learns a model from the gold and the treebanks that the settings mix in.
// It is adopted if there is no model in use, or if it is better than that one on
// held-out gold that neither has seen. Either way the training is recorded. One
// that is interrupted leaves nothing behind.
func Train(ctx context.Context, p *campaign.Project, opts Options) (*Result, error) {
	unlock, err := p.LockTraining()
	if errors.Is(err, treebank.ErrBusy) {
		return nil, ErrRunning
	} else if err != nil {
		return nil, err
	}
	defer unlock()

	gold, err := p.Gold(ctx)
	if err != nil {
		return nil, err
	}
	corpora, barred, err := readOthers(p)
	if err != nil {
		return nil, err
	}
	if len(gold)+len(corpora) == 0 {
		return nil, errNoGold
	}
	old, version, err := Model(ctx, p)
	if err != nil && !opts.Fresh {
		return nil, err
	}
	r := &Result{Training: &campaign.Training{Scheme: p.Settings.Scheme, Preset: opts.Preset.String(), Gold: tally(gold)}}
	if opts.Start == nil && !opts.Fresh {
		opts.Start, r.Start = old, version
	}
	share := p.Settings.Train.HeldOut
	held := holdOut(gold, share)
	opts.Dev = Unseen(held, old, opts.Start)
	contested := old != nil && !opts.Adopt
	if contested && share > 0 {
		opts.Dev = enlarge(opts.Dev, Unseen(gold, old, opts.Start))
	}
	if contested && len(opts.Dev) < leastTest {
		return nil, ErrNoTest
	}

	corpora = slices.Insert(corpora, 0, parser.Corpus{Sentences: gold})
	for i, c := range corpora {
		corpora[i].Sentences = slices.DeleteFunc(c.Sentences, func(s *conllu.Sentence) bool { return parser.CheckLength(s) != nil })
	}
	r.Withheld = Withhold(corpora, slices.Concat(barred, held, opts.Dev))
	model, err := parser.Train(ctx, corpora, opts.Options)
	switch {
	case errors.Is(err, parser.ErrNoTrees) && r.Masked > 0:
		return nil, errors.New(`there is nothing to learn from: the gold's word forms are masked ("_")`)
	case errors.Is(err, parser.ErrNoTrees):
		return nil, errNoGold
	case err != nil:
		return nil, err
	}
	better, err := judge(ctx, r.Training, model, old, opts.Dev)
	if err != nil {
		return nil, err
	}
	r.Adopted = better || !contested
	return r, record(p, r.Training, model)
}

var errNoGold = errors.New("there is no gold to learn from yet: finish some sentences, or use 'rehang import --gold'")

// readOthers reads the treebanks that the settings mix in, and those that they bar.
func readOthers(p *campaign.Project) (mixed []parser.Corpus, barred []*conllu.Sentence, err error) {
	for _, entry := range p.Settings.Train.Mix {
		path, weight, err := files.Weighted(p.Path(entry))
		if err != nil {
			return nil, nil, fmt.Errorf("rehang.toml: mix: %w", err)
		}
		sentences, err := files.ReadSentences(path)
		if err != nil {
			return nil, nil, err
		}
		mixed = append(mixed, parser.Corpus{Sentences: sentences, Weight: weight})
	}
	for _, name := range p.Settings.Train.Never {
		sentences, err := files.ReadSentences(p.Path(name))
		if err != nil {
			return nil, nil, err
		}
		barred = append(barred, sentences...)
	}
	return mixed, barred, nil
}

func tally(sentences []*conllu.Sentence) campaign.Tally {
	t := campaign.Tally{Sentences: len(sentences)}
	for _, s := range sentences {
		t.Words += len(s.Words)
	}
	return t
}

// judge puts a new model's scores on record, and reports whether it is better than the old one.
func judge(ctx context.Context, t *campaign.Training, model, old *parser.Model, test []*conllu.Sentence) (better bool, err error) {
	t.HeldOut = tally(test)
	now, err := evaluate(ctx, model, test)
	if err != nil {
		return false, err
	}
	t.UAS, t.LAS = now.UAS.F1(), now.LAS.F1()
	if old == nil || len(test) == 0 {
		return false, nil
	}
	before, err := evaluate(ctx, old, test)
	if err != nil {
		return false, err
	}
	t.Against = before.LAS.F1()
	contrast, err := agreement.Compare(ctx, before, now, 1)
	return convincing(contrast.LAS), err
}

// convincing reports whether a gain holds in nine of ten resamples of the test.
// To ask for more would keep an old model for long where gold is scarce. A real
// gain that is missed is not lost, as the next training has that gold too.
func convincing(gain agreement.Difference) bool { return gain.Points > 0 && gain.P/2 <= 0.1 }

func evaluate(ctx context.Context, model *parser.Model, gold []*conllu.Sentence) (*agreement.Evaluation, error) {
	parsed := make([]*conllu.Sentence, len(gold))
	for i, s := range gold {
		parsed[i] = s.Clone()
	}
	if err := model.Parse(ctx, parsed, parser.ParseOptions{}); err != nil {
		return nil, err
	}
	return agreement.Evaluate(gold, parsed, agreement.Options{}), nil
}

// keptModels is how many adopted models keep their files.
const keptModels = 3

// record stores a training. The model's file is whole before the project names it.
func record(p *campaign.Project, t *campaign.Training, model *parser.Model) error {
	earlier, err := p.Trainings()
	if err != nil {
		return err
	}
	t.Number, t.Time = len(earlier)+1, time.Now()
	if t.Adopted {
		if err := os.MkdirAll(p.ModelsDir(), 0o777); err != nil {
			return err
		}
		if err := model.Save(modelPath(p, t)); err != nil {
			return err
		}
	}
	if err := p.AddTraining(t); err != nil {
		_ = os.Remove(modelPath(p, t)) // nothing names it
		return err
	}
	all := adopted(p, append(earlier, t))
	for _, old := range all[:max(0, len(all)-keptModels)] {
		_ = os.Remove(modelPath(p, old)) // most are gone already
	}
	return nil
}
