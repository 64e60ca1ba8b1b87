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
	"rehang/parser/internal/lemma"
	"rehang/parser/internal/network"
	"rehang/parser/internal/segment"
)

// ErrNoTrees is Train's error when no word has a head.
var ErrNoTrees = errors.New("there is nothing to learn from: no word has a head")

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
	// Seed fixes the model, on one kind of processor and with any number of workers.
	Seed uint64
	// Workers limits the goroutines that compute. 0 means GOMAXPROCS.
	Workers int
	// Progress, if set, is called after each step with the words seen and to be
	// seen in all.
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
	m := &Model{
		classes:   learnClasses(corpora, &start.classes),
		lemmas:    lemma.Learn(sentences, start.lemmas),
		segmenter: segment.Learn(sentences, start.segmenter, rand.New(rand.NewPCG(opts.Seed, 1))),
		seen:      slices.Clone(start.seen),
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

	var views map[string]*network.Form
	m.lexicon, views = start.lexicon.extend(counts)
	t := &training{Options: opts, model: m, rng: rand.New(rand.NewPCG(opts.Seed, 0))}
	for _, corpus := range corpora {
		feats := hasFeats(corpus.Sentences)
		for _, s := range corpus.Sentences {
			encoded := m.classes.encode(s, feats, func(form string) *network.Form { return views[form] })
			if slices.ContainsFunc(encoded, hasAnswer) {
				t.examples = append(t.examples, example{Sentence: encoded, source: s, weight: cmp.Or(corpus.Weight, 1)})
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

func (t *training) run(ctx context.Context) error {
	m, recipe, words := t.model, &recipes[t.Preset], t.balance()
	plan, size := recipe.scheduleFor(words), recipe.size
	m.sharpness = usualSharpness(words)
	if t.Start != nil {
		plan, size, m.sharpness = plan.continued(t.novelty()), t.Start.net.Shape.Size, t.Start.sharpness
	}
	shape := m.classes.shape(size, m.lexicon)
	shape.Hints = plan.hints
	addHints(t.examples, plan.hints)
	trainer := network.NewTrainer(shape, plan.dropout, t.rng, workersOr(t.Workers))
	if t.Start != nil {
		trainer.Inherit(t.Start.net, t.inheritance())
	}

	// Sentences that are held back join in for the last fifth of the passes.
	passes := int(plan.passes)
	dev, calibrated, discount := slices.DeleteFunc(slices.Clone(t.Dev), m.Saw), passes, float32(1)
	if !slices.ContainsFunc(dev, hasHead) {
		dev, calibrated, discount = t.holdBack(), passes-passes/5, heldBackDiscount
	}
	total, phrases := int(words)*passes, findPhrases(t.examples)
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
			if loss := trainer.Step(batch, plan.rateAt((done(seen)+done(seen+n))/2)); math.IsNaN(loss) {
				return errors.New("the training went astray: try another seed")
			}
			if seen += n; t.Progress != nil {
				t.Progress(int(done(seen)*float64(total)), total)
			}
		}
		if pass+1 == calibrated || pass+1 == passes {
			m.net = trainer.Freeze()
		}
		if pass+1 == calibrated {
			m.calibrate(dev, discount)
		}
	}
	return nil
}

// novelty compares the examples with what Start has learned from, by their number.
// In another scheme or language, all is new.
func (t *training) novelty() float64 {
	sentences := make([]*conllu.Sentence, len(t.examples))
	for i, x := range t.examples {
		sentences[i] = x.source
	}
	const sameLanguage = 0.6 // of the words are known
	if slices.Contains(t.Start.classes.deprels.in(&t.model.classes.deprels), network.None) || t.Start.Coverage(sentences) < sameLanguage {
		return 1
	}
	return float64(len(sentences)) / float64(len(t.model.seen))
}

// inheritance says where the model's classes are in the network that it starts from.
func (t *training) inheritance() network.Inheritance {
	classes, old := &t.model.classes, &t.Start.classes
	h := network.Inheritance{Deprels: classes.deprels.in(&old.deprels)}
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
