package parser

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tphakala/simd/f32"

	"rehang/conllu"
	"rehang/parser/internal/network"
)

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
	if t.KeepWords {
		trainer.KeepEmbeddings(t.Start.net)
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
	boost := network.Boost{Embeddings: 1, Tags: 1}
	if t.Start != nil && t.Start.IsStarter() {
		strangeness, err := t.strangeness()
		if err != nil {
			return err
		}
		bolder := plan.estranged(strangeness)
		// A new language's words and tags have to catch up with the rest of the network.
		boost = network.Boost{Embeddings: 9, Tags: 6 * plan.rate / bolder.rate}
		plan, m.sharpness = bolder, m.sharpness.towards(usualSharpness(words), strangeness)
	}
	addHints(t.examples, plan.hints)
	trainer := t.newTrainer(plan, size)

	// Sentences that are held back join in for the last fifth of the passes.
	passes := int(plan.passes)
	dev, calibrated, discount := slices.DeleteFunc(slices.Clone(t.Dev), m.Saw), passes, float32(1)
	if !slices.ContainsFunc(dev, hasHead) {
		dev, calibrated, discount = t.holdBack(), passes-passes/5, heldBackDiscount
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

// strangeness says how little the starter makes of the examples' language, from 0 to
// 1, by how sure it is of the heads: 0.75 in Welsh and Armenian, and 0.35 in North
// Sami, which its encoder never saw.
func (t *training) strangeness() (float64, error) {
	const sample, familiar, strange = 100, 0.62, 0.38
	w, sureness, words := t.Start.newWorker(t.Encoder), 0., 0
	for run := range slices.Chunk(t.sentences(), len(t.examples)/sample+1) {
		if err := w.read(run[0]); err != nil {
			return 0, err
		}
		heads := w.analysis(run[0], 0).heads
		for word := 1; word < heads.Rows; word++ {
			sureness, words = sureness+float64(f32.Max(heads.Row(word))), words+1
		}
	}
	return min(max((familiar-sureness/float64(words))/(familiar-strange), 0), 1), nil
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
