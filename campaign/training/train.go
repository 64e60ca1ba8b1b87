package training

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"rehang/campaign"
	"rehang/campaign/standard"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/parser"
	"rehang/treebank"
)

var (
	// ErrRunning means that the project's one trainer is at work already.
	ErrRunning = errors.New("the project's parser is being trained already, perhaps by an open editor")
	// ErrNoTest means that nothing was trained, as it could not have been shown to be better.
	ErrNoTest = errors.New("the model in use stays: to show that another is better takes 10 sentences of gold, of which 5 are held out and new to it. " +
		"Finish more sentences, or train and adopt a model untested with 'rehang train --adopt'")
)

// Options say how to train the project's parser.
type Options struct {
	Preset    parser.Preset
	Seed      uint64
	Start     *parser.Model // to go on from, in place of the usual one
	StartName string        // for the record
	Fresh     bool          // start from the encoder's starter, or else from nothing
	Adopt     bool          // adopt the new model whatever the evidence

	Progress func(stage string, share float64)
}

// A Result is the record of a training, and what was kept out of it.
type Result struct {
	*campaign.Training
	Withheld
	Lack error // why it had to do without the project's encoder
}

// A session is one training.
type session struct {
	Options
	p       *campaign.Project
	earlier []*campaign.Training
	inUse   *Choice
	rival   *parser.Model   // the model in use, as it was tested; nil if there is none
	encoder *parser.Encoder // nil if there is none, or it is missing

	corpora []parser.Corpus // the gold first
	barred  []*conllu.Sentence
	gold    campaign.Tally

	standard *standard.Standard // that the gold is in
	labels   []string           // see [campaign.Training]
}

// Train learns a model from the gold and the treebanks that the settings mix in.
// It is adopted if there is no model in use, or if it is better than that one on
// held-out gold that neither has seen. Either way the training is recorded. One
// that is interrupted records nothing.
func Train(ctx context.Context, p *campaign.Project, opts Options) (*Result, error) {
	unlock, err := p.LockTraining()
	if errors.Is(err, treebank.ErrBusy) {
		return nil, ErrRunning
	} else if err != nil {
		return nil, err
	}
	defer unlock()

	s, r := &session{Options: opts, p: p}, &Result{Training: &campaign.Training{Scheme: p.Settings.Scheme}}
	s.encoder, r.Lack = Encoder(p)
	if err := s.read(ctx); err != nil {
		return nil, err
	}
	r.Standard, r.Labels = s.standard.Now(), s.labels
	r.Gold, r.Standby = s.gold, r.Lack != nil && s.inUse.PassedOver != ""
	err = s.run(ctx, r)
	switch {
	case errors.Is(err, parser.ErrNoTrees) && r.Masked > 0:
		return nil, errors.New(`there is nothing to learn from: the gold's word forms are masked ("_")`)
	case errors.Is(err, parser.ErrNoTrees):
		return nil, errNoGold
	case err != nil:
		return nil, err
	}
	return r, nil
}

var errNoGold = errors.New("there is no gold to learn from yet: finish some sentences, or use 'rehang import --gold'")

// read gathers the sentences, and the model to beat.
func (s *session) read(ctx context.Context) error {
	gold, err := s.readGold(ctx)
	if err != nil {
		return err
	}
	if s.corpora, s.barred, err = readOthers(s.p); err != nil {
		return err
	}
	if err := s.rewriteMixed(ctx); err != nil {
		return err
	}
	if len(gold)+len(s.corpora) == 0 {
		return errNoGold
	}
	s.gold, s.corpora = tally(gold), slices.Insert(s.corpora, 0, parser.Corpus{Sentences: gold})
	for i, c := range s.corpora {
		s.corpora[i].Sentences = slices.DeleteFunc(c.Sentences, func(s *conllu.Sentence) bool { return parser.CheckLength(s) != nil })
	}
	if s.earlier, err = s.p.Trainings(); err != nil {
		return err
	}
	if s.inUse, err = Choose(ctx, s.p); err != nil {
		return err
	}
	if s.rival, err = s.inUse.Model(); err != nil && !s.Fresh {
		return err
	}
	if t := s.inUse.Training; s.rival != nil && t != nil && t.AllGold {
		// Without its trial, the model can still be tested on newer gold.
		if trial, err := parser.Load(trialPath(s.p, t)); err == nil {
			s.rival, err = ready(s.p, trial)
			return err
		}
	}
	return nil
}

// Gold is scarce below so many words: all of it is learned from in the end, which takes a second training.
const scarceGold = 10_000

func (s *session) run(ctx context.Context, r *Result) error {
	recipes, err := s.recipes(ctx)
	if err != nil {
		return err
	}
	all := slices.Clone(s.corpora)
	r.Withheld = Withhold(all, s.barred)
	test, rest := s.divide(all, recipes)
	contested := s.rival != nil && !s.Adopt
	if contested && len(test) == 0 {
		return ErrNoTest
	}
	if len(test) == 0 {
		recipes = []recipe{likeliest(recipes, sentencesOf(all))}
	}
	if err := s.encode(ctx, &recipes[0], slices.Concat(test, sentencesOf(all))); err != nil {
		return err
	}
	best, err := s.tryAll(ctx, recipes, rest, test, r.Training)
	if err != nil {
		return err
	}
	if r.Adopted, err = s.judge(ctx, best, test, r.Training); err != nil {
		return err
	}
	r.Adopted = r.Adopted || !contested
	model := best.model
	r.AllGold = r.Adopted && len(test) > 0 && s.gold.Words < scarceGold && tally(sentencesOf(all)).Words < smallGold
	if r.AllGold {
		if model, err = s.learn(ctx, "training on all the gold", best.recipe, all, nil); err != nil {
			return err
		}
	}
	return s.record(r.Training, model, best.model)
}

// divide returns gold that is new to every model in the contest, and what is left to
// learn from. If that makes no fair test, there is none, and everything is left.
func (s *session) divide(all []parser.Corpus, recipes []recipe) (test []*conllu.Sentence, rest []parser.Corpus) {
	models := []*parser.Model{s.rival}
	for _, r := range recipes {
		models = append(models, r.start)
	}
	gold, share := s.corpora[0].Sentences, s.p.Settings.Train.HeldOut
	held := holdOut(gold, share)
	if share > 0 {
		test = enlarge(Unseen(held, models...), Unseen(gold, models...), len(gold))
	}
	rest = slices.Clone(all)
	Withhold(rest, slices.Concat(held, test))
	if len(test) < leastTest || len(sentencesOf(rest)) == 0 {
		return nil, all
	}
	return test, rest
}

// encode gives a recipe with an encoder, and the model in use, the vectors of the
// sentences. Only those that no earlier training had are computed.
func (s *session) encode(ctx context.Context, r *recipe, sentences []*conllu.Sentence) (err error) {
	if r.encoder == nil {
		if s.p.EncoderName() == "" {
			_ = os.Remove(vectorsPath(s.p)) // mostly there is none
		}
		return nil
	}
	_ = os.MkdirAll(s.p.ModelsDir(), 0o777) // saving the model tells why not
	r.encoder, err = r.encoder.Remember(ctx, sentences, parser.MemoryOptions{File: vectorsPath(s.p), Progress: s.stage("encoding")})
	if err == nil && s.rival != nil && restsOn(s.rival, r.encoder) {
		s.rival, err = s.rival.WithEncoder(r.encoder)
	}
	return err
}

func (s *session) stage(name string) func(share float64) {
	return func(share float64) {
		if s.Progress != nil {
			s.Progress(name, share)
		}
	}
}

func (s *session) learn(ctx context.Context, stage string, r recipe, corpora []parser.Corpus, dev []*conllu.Sentence) (*parser.Model, error) {
	reach := s.stage(stage)
	return parser.Train(ctx, corpora, parser.Options{
		Preset: r.preset, Seed: s.Seed, Start: r.start, Encoder: r.encoder, Dev: dev,
		Progress: func(done, total int) { reach(float64(done) / float64(total)) },
	})
}

// A trial is a model that was kept from the test, and how it did there.
type trial struct {
	recipe
	model *parser.Model
	marks *marks
}

func (s *session) try(ctx context.Context, r recipe, corpora []parser.Corpus, test []*conllu.Sentence) (t trial, err error) {
	t.recipe = r
	stage := "training"
	if r.encoder == nil && s.encoder != nil {
		stage = "trying with no encoder"
	}
	if t.model, err = s.learn(ctx, stage, r, corpora, test); err == nil {
		t.marks, err = examine(ctx, t.model, s.p.Scheme, s.standard.ParsesOf(&campaign.Training{Standard: s.standard.Now(), Labels: s.labels}), test)
	}
	return t, err
}

// A second recipe gets a quick training first, and no more if that makes hopeless
// times the errors of the first. A longer one saves far less than that, at many times the cost.
const hopeless = 1.25

// tryAll returns the trial of the recipe that makes the fewest errors, and puts the scores on record.
func (s *session) tryAll(ctx context.Context, recipes []recipe, corpora []parser.Corpus, test []*conllu.Sentence, t *campaign.Training) (best trial, err error) {
	trials := make([]trial, len(recipes))
	for i, r := range recipes {
		if i > 0 && r.preset != parser.Quick {
			glance := r
			glance.preset = parser.Quick
			if trials[i], err = s.try(ctx, glance, corpora, test); err != nil {
				return best, err
			}
			if trials[i].marks.errorRate() > hopeless*trials[0].marks.errorRate() {
				continue
			}
		}
		if trials[i], err = s.try(ctx, r, corpora, test); err != nil {
			return best, err
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(a.marks.errorRate(), b.marks.errorRate()) })
	best = trials[0]
	t.Recipe, t.HeldOut = best.Recipe, tally(test)
	t.UAS, t.LAS, t.Errors = best.marks.UAS.F1(), best.marks.LAS.F1(), best.marks.errorRate()
	if len(trials) > 1 {
		other := trials[1]
		t.Other = &campaign.RunnerUp{
			Encoder: other.Encoder, Preset: other.preset.String(), LAS: other.marks.LAS.F1(), Errors: other.marks.errorRate(),
			ClearlyWorse: best.marks.gainOver(other.marks).Clear(),
		}
	}
	return best, nil
}

// judge reports whether a trial is better than the model in use, whose scores it puts on record.
func (s *session) judge(ctx context.Context, best trial, test []*conllu.Sentence, t *campaign.Training) (bool, error) {
	if s.rival == nil || len(test) == 0 {
		return false, nil
	}
	old, err := examine(ctx, s.rival, s.p.Scheme, s.standard.ParsesOf(s.inUse.Training), test)
	if err != nil {
		return false, err
	}
	t.Against, t.ErrorsAgainst = old.LAS.F1(), old.errorRate()
	if last := s.inUse.Training; last != nil && outdated(last, s.standard) { // its hints in the editor pass through no rewrite
		return best.marks.matches(ctx, old)
	}
	// The recipe that won before is expected to do better with a quarter more gold.
	last := s.inUse.Training
	expected := last != nil && last.Afresh && last.Recipe == best.Recipe && 4*s.gold.Words >= 5*last.Gold.Words
	return best.marks.beats(ctx, old, expected)
}

func sentencesOf(corpora []parser.Corpus) (all []*conllu.Sentence) {
	for _, c := range corpora {
		all = append(all, c.Sentences...)
	}
	return all
}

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

// keptModels is how many adopted models keep their files, beside any that may yet be used.
const keptModels = 3

// record stores a training. The model's file is whole before the project names it.
func (s *session) record(t *campaign.Training, model, trial *parser.Model) (err error) {
	t.Number, t.Time = len(s.earlier)+1, time.Now()
	if t.Adopted {
		err = cmp.Or(os.MkdirAll(s.p.ModelsDir(), 0o777), model.Save(modelPath(s.p, t)))
	}
	if err == nil && t.AllGold {
		err = trial.Save(trialPath(s.p, t))
	}
	if err == nil {
		err = s.p.AddTraining(t)
	}
	if err != nil {
		s.discard(t) // nothing names them
		return err
	}
	all, _ := adopted(s.p, append(s.earlier, t)) // at worst some old files stay until next time
	preferred, plain := newest(all)
	for i, old := range all {
		switch {
		case old == preferred || old == plain:
		case i < len(all)-keptModels:
			s.discard(old)
		default:
			_ = os.Remove(trialPath(s.p, old)) // it will not be tested again
		}
	}
	return nil
}

// discard removes a training's files, if it has any left.
func (s *session) discard(t *campaign.Training) {
	_, _ = os.Remove(modelPath(s.p, t)), os.Remove(trialPath(s.p, t))
}
