package parser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"rehang/conllu"
	"rehang/internal/match"
	"rehang/parser/internal/lemma"
	"rehang/parser/internal/network"
	"rehang/parser/internal/segment"
)

// ErrNoTrees is Train's error when no word has a head.
var ErrNoTrees = errors.New("there is nothing to learn from: no word has a head")

// ErrMasked is Train's error for a sentence whose words are withheld, as some licences ask.
var ErrMasked = errors.New("its words are masked, so there is nothing to learn from: put the text back first")

// A Corpus is sentences to learn from. Whatever they leave unset, be it a whole
// column or one word's head, is not learned.
type Corpus struct {
	Sentences []*conllu.Sentence
	// Weight is how often each sentence is seen beside those of other corpora.
	// 0 means 1.
	Weight float64
}

// Options are the settings for Train. Their zero value is a good choice.
type Options struct {
	Preset Preset
	// Dev is gold that is not learned from, on which the probabilities are
	// calibrated. If it has no sentence that is new to the model, a few of the
	// corpora's are held back for that until the last passes.
	Dev []*conllu.Sentence
	// Start is a model to go on from. The new one has its size, whatever the
	// preset. It keeps Start's tags and labels beside the corpora's, unless those
	// are of another scheme, and predicts only the columns that the corpora have.
	Start *Model
	// Encoder gives the network a pretrained vector for each word. If Start has an
	// encoder, that is the default, and no other will do.
	Encoder *Encoder
	// Starter asks for a model for any language, from an Encoder and a corpus for each
	// of many. It learns no words, lemmas or spelling: see [Model.IsStarter]. With no
	// Dev, it is calibrated on the last tenth of the corpora, before it learns from them.
	Starter bool
	// Seed fixes the model, on one kind of processor and with any number of workers.
	Seed uint64
	// Workers limits the goroutines that compute. 0 means GOMAXPROCS.
	Workers int
	// Progress, if set, is called after each step with the words seen and to be
	// seen in all. A word counts several times when it is encoded.
	Progress func(done, total int)
}

func workersOr(limit int) int {
	if limit > 0 {
		return min(limit, runtime.GOMAXPROCS(0))
	}
	return runtime.GOMAXPROCS(0)
}

// Train learns a model from corpora, which it does not change.
func Train(ctx context.Context, corpora []Corpus, opts Options) (*Model, error) {
	sentences, err := checkTraining(corpora, opts)
	if err != nil {
		return nil, err
	}
	start := cmp.Or(opts.Start, &Model{segmenter: new(segment.Segmenter)})
	if opts.Encoder, err = start.encoderToGoOnWith(opts.Encoder); err != nil {
		return nil, err
	}
	m := &Model{
		classes:   learnClasses(corpora, &start.classes, len(start.classes.tags[featsSet].names) > 0),
		lemmas:    lemma.Forms(),
		segmenter: start.segmenter,
		seen:      slices.Clone(start.seen),
		encoder:   opts.Encoder.link(),
	}
	counts := map[string]int{}
	for _, s := range sentences {
		m.seen = append(m.seen, fingerprint(s))
		for i := range s.Words {
			counts[s.Words[i].Form]++
		}
	}
	slices.Sort(m.seen)
	m.seen = slices.Compact(m.seen)

	view := func(string) *network.Form { return &unknownForm }
	if opts.Starter {
		m.classes.feats.forgetBundles()
	} else {
		var views map[string]*network.Form
		m.lexicon, views = start.lexicon.extend(counts)
		view = func(form string) *network.Form { return views[form] }
		known := start.lemmas
		if start.IsStarter() {
			known = lemma.Table{}
		}
		m.lemmas = lemma.Learn(sentences, known)
		m.segmenter = segment.Learn(sentences, start.segmenter, rand.New(rand.NewPCG(opts.Seed, 1)))
	}
	t := &training{Options: opts, model: m, rng: rand.New(rand.NewPCG(opts.Seed, 0))}
	for c, corpus := range corpora {
		feats := hasFeats(corpus.Sentences)
		for _, s := range corpus.Sentences {
			encoded := m.classes.encode(s, feats, view)
			if slices.ContainsFunc(encoded, hasAnswer) {
				t.examples = append(t.examples, example{Sentence: encoded, source: s, corpus: c, weight: cmp.Or(corpus.Weight, 1)})
			}
		}
	}
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	return m, nil
}

// checkTraining returns all the sentences of corpora, if they can be learned from.
func checkTraining(corpora []Corpus, opts Options) ([]*conllu.Sentence, error) {
	if !opts.Preset.valid() {
		return nil, fmt.Errorf("there is no %v", opts.Preset)
	}
	if opts.Starter && (opts.Encoder == nil || opts.Start != nil) {
		return nil, errors.New("a starter needs an encoder, and goes on from no other model")
	}
	var sentences []*conllu.Sentence
	for _, corpus := range corpora {
		if !(corpus.Weight >= 0) || math.IsInf(corpus.Weight, 0) {
			return nil, fmt.Errorf("a corpus cannot have the weight %v", corpus.Weight)
		}
		sentences = append(sentences, corpus.Sentences...)
	}
	if !slices.ContainsFunc(sentences, hasHead) {
		return nil, ErrNoTrees
	}
	if i := slices.IndexFunc(sentences, match.Masked); i >= 0 {
		return nil, fmt.Errorf("sentence %q: %w", sentences[i].ID(), ErrMasked)
	}
	return sentences, cmp.Or(CheckLength(sentences...), CheckLength(opts.Dev...))
}

func hasHead(s *conllu.Sentence) bool {
	for i := range s.Words {
		if attached(s, i+1) {
			return true
		}
	}
	return false
}

func hasAnswer(w network.Word) bool {
	return w.Head != network.None || slices.Max(w.Tags[:]) != network.None
}

// A training is one run of the network over the examples.
type training struct {
	Options
	model    *Model
	rng      *rand.Rand
	examples []example
}

func (t *training) sentences() []*conllu.Sentence {
	sentences := make([]*conllu.Sentence, len(t.examples))
	for i, x := range t.examples {
		sentences[i] = x.source
	}
	return sentences
}

// plan returns the schedule and the network's size for so many words a pass, and
// sets the sharpness that such a training usually needs.
func (t *training) plan(words float64) (schedule, network.Size) {
	m, r := t.model, &recipes[t.Preset]
	m.sharpness = usualSharpness(words)
	if t.Encoder != nil {
		r = &encoderRecipes[t.Preset]
	}
	switch {
	case t.Starter:
		return r.scheduleFor(words).forStarter(), r.size
	case t.Start == nil:
		return r.scheduleFor(words), r.size
	case t.Start.IsStarter():
		m.sharpness = t.Start.sharpness
		return fromStarter[t.Preset].scheduleFor(words), t.Start.net.Shape.Size
	}
	m.sharpness = t.Start.sharpness
	return r.scheduleFor(words).continued(t.novelty()), t.Start.net.Shape.Size
}

// newTrainer returns the network as it is before the first step.
func (t *training) newTrainer(plan schedule, size network.Size) *network.Trainer {
	shape := t.model.classes.shape(size, t.model.lexicon)
	shape.Hints = plan.hints
	if t.Start != nil && t.Start.encoder != nil {
		shape.Scale, shape.Shift = t.Start.net.Shape.Scale, t.Start.net.Shape.Shift
	} else if t.Encoder != nil {
		shape.Scale, shape.Shift = standardize(t.examples, t.Encoder.width())
	}
	trainer := network.NewTrainer(shape, plan.dropout, plan.feats, t.rng, workersOr(t.Workers))
	if t.Start != nil {
		trainer.Inherit(t.Start.net, t.inheritance())
	}
	return trainer
}

func (t *training) run(ctx context.Context) error {
	m, words := t.model, t.balance()
	plan, size := t.plan(words)
	progress := t.newMeter(words * plan.passes)
	if err := t.encode(ctx, progress); err != nil {
		return err
	}
	addHints(t.examples, plan.hints)
	trainer := t.newTrainer(plan, size)

	// Sentences that are held back join in for the last fifth of the passes.
	passes := int(plan.passes)
	dev, calibrated, discount := slices.DeleteFunc(slices.Clone(t.Dev), m.Saw), passes, float32(1)
	if !slices.ContainsFunc(dev, hasHead) {
		dev, calibrated, discount = t.holdBack(), passes-passes/5, heldBackDiscount
	}
	boost := network.Boost{Embeddings: 1, Tags: 1}
	if t.Start != nil && t.Start.IsStarter() {
		boost = starterBoost
	}
	phrases := findPhrases(t.examples)
	for pass := range passes {
		batches, size := t.batches(plan, phrases, pass >= calibrated)
		seen := 0
		for _, batch := range batches {
			if err := ctx.Err(); err != nil {
				return err
			}
			n := 0
			for _, s := range batch {
				n += len(s)
			}
			done := func(seen int) float64 { return (float64(pass) + float64(seen)/float64(size)) / plan.passes }
			loss := trainer.Step(batch, plan.rateAt((done(seen)+done(seen+n))/2), boost)
			if math.IsNaN(loss) {
				return errors.New("the training went astray: try another seed")
			}
			seen += n
			progress.trained(done(seen))
		}
		if pass+1 == calibrated || pass+1 == passes {
			m.net = trainer.Freeze()
		}
		if pass+1 == calibrated {
			if err := m.calibrate(dev, t.Encoder, discount); err != nil {
				return err
			}
		}
	}
	return nil
}

// novelty compares the examples with what Start has learned from, by their number.
// In another scheme or language, all is new.
func (t *training) novelty() float64 {
	const sameLanguage = 0.6 // of the words are known
	if slices.Contains(t.Start.classes.deprels.in(&t.model.classes.deprels), network.None) || t.Start.Coverage(t.sentences()) < sameLanguage ||
		t.Start.encoder == nil && t.Encoder != nil {
		return 1
	}
	return float64(len(t.examples)) / float64(len(t.model.seen))
}

// inheritance says where the model's classes are in the network that it starts from.
func (t *training) inheritance() network.Inheritance {
	classes, old := &t.model.classes, &t.Start.classes
	h := network.Inheritance{Deprels: classes.deprels.in(&old.deprels), Feats: classes.feats.values.in(&old.feats.values)}
	for set := range h.Tags {
		h.Tags[set] = classes.tags[set].in(&old.tags[set])
	}
	for _, x := range t.examples {
		for _, w := range x.Sentence {
			h.Forms = append(h.Forms, w.Form.Row)
		}
	}
	return h
}

// A meter reports the progress of encoding and of training as one.
type meter struct {
	report             func(done, total int)
	encoding, training float64 // in words seen
}

func (t *training) newMeter(words float64) meter {
	const encodingCost = 5 // passes
	p := meter{report: t.Progress, training: words}
	for _, s := range t.Encoder.lacking(t.sentences()) {
		p.encoding += encodingCost * float64(len(s.Words))
	}
	return p
}

func (p meter) encoded(share float64) { p.reach(share * p.encoding) }
func (p meter) trained(share float64) { p.reach(p.encoding + share*p.training) }

func (p meter) reach(done float64) {
	if p.report != nil {
		p.report(int(done), int(p.encoding+p.training))
	}
}

// encode gives the examples their vectors, once for all passes.
func (t *training) encode(ctx context.Context, progress meter) (err error) {
	if t.Encoder == nil {
		return nil
	}
	sentences := t.sentences()
	if t.Encoder, err = t.Encoder.remember(ctx, sentences, workersOr(t.Workers), progress.encoded); err != nil {
		return err
	}
	encoded := make([]network.Sentence, len(sentences))
	for i, x := range t.examples {
		encoded[i] = x.Sentence
	}
	return t.Encoder.newReader().fill(encoded, sentences)
}
