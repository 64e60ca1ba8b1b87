// Package training keeps a project's parser in step with its gold.
//
// [Choose] finds the model in use, and [Parse] refreshes the untouched sentences
// with it. [Train] makes a new one. [Watch] does all this while people work, in a
// child process. [StatusOf] and [Describe] put the outcome in words, and [ReadFile]
// and [Parsable] read files for a parser. Nothing here uses the network.
//
// A training tries one or two recipes (recipe.go): with the project's encoder, and
// without. Their trials are kept from some of the gold, and the better must then
// make fewer errors there than the model in use (judge.go). Scarce gold is too dear
// to leave out, so the winning recipe learns again from all of it. That model is the
// one used; its trial is kept, to stand for it in the next test.
//
// Where the encoder is missing, models with none stand by: they serve there, and
// displace nothing where it is present.
//
// The project records each training; the adopted models are files in its folder.
package training

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/parser"
)

// A Choice is the model that a project uses on this machine, if any.
type Choice struct {
	Version  string             // "" if there is none
	Encoder  string             // "" if it has none
	Training *campaign.Training // that made it, or nil if it is built in

	// PassedOver is the version that would be used but for its encoder, and Lack says what is wrong with that.
	PassedOver string
	Lack       error

	load func() (*parser.Model, error)
}

// Model returns the model, or nil.
func (c *Choice) Model() (*parser.Model, error) {
	if c.load == nil {
		return nil, nil
	}
	return c.load()
}

// Choose returns the model in use: the project's own, or else a built-in one
// that suits its encoder, scheme and text.
func Choose(ctx context.Context, p *campaign.Project) (*Choice, error) {
	return ChooseFor(p, sampler(ctx, p))
}

func sampler(ctx context.Context, p *campaign.Project) Sampler {
	return func(n int) ([]*conllu.Sentence, error) { return p.Sample(ctx, n) }
}

// ChooseFor is [Choose] for any text, which it samples once, and only if it must.
func ChooseFor(p *campaign.Project, sample Sampler) (*Choice, error) {
	trainings, err := p.Trainings()
	if err != nil {
		return nil, err
	}
	if trainings, err = adopted(p, trainings); err != nil {
		return nil, err
	}
	sampled := sync.OnceValues(func() ([]*conllu.Sentence, error) { return sample(sampleSize) })
	c := &chooser{p: p, sample: func(int) ([]*conllu.Sentence, error) { return sampled() }}
	preferred, plain := newest(trainings)
	if preferred != nil {
		c.tryOwn(preferred)
	} else {
		c.tryStarter()
	}
	c.tryOwn(plain)
	if preferred != nil {
		c.tryStarter()
	}
	c.tryBuiltIn(EnglishIn(p.Scheme))
	return &c.Choice, c.err
}

// A chooser takes the first of the models that it is offered that can run.
type chooser struct {
	Choice
	p      *campaign.Project
	sample Sampler
	err    error
}

func (c *chooser) done() bool { return c.Version != "" || c.err != nil }

func (c *chooser) tryOwn(t *campaign.Training) {
	if t != nil && !c.done() {
		c.try(Choice{Version: fmt.Sprint("v", t.Number), Encoder: t.Encoder, Training: t, load: func() (*parser.Model, error) { return load(c.p, t) }})
	}
}

func (c *chooser) tryStarter() {
	if !c.done() {
		c.tryBuiltIn(starterFor(c.p))
	}
}

func (c *chooser) tryBuiltIn(b *BuiltIn) {
	if b == nil || c.done() {
		return
	}
	suits, err := b.suits(c.p, c.sample)
	c.err = err
	if suits && err == nil {
		c.try(Choice{Version: b.Version, Encoder: b.Encoder, load: b.Load})
	}
}

// try reads a model only if it must, to see whether its encoder is there.
func (c *chooser) try(offer Choice) {
	if offer.Encoder != "" {
		model, err := offer.load()
		if err == nil {
			if model, err = ready(c.p, model); err != nil {
				c.PassedOver, c.Lack = cmp.Or(c.PassedOver, offer.Version), cmp.Or(c.Lack, err)
				return
			}
		}
		offer.load = func() (*parser.Model, error) { return model, err }
	}
	offer.PassedOver, offer.Lack = c.PassedOver, c.Lack
	c.Choice = offer
}

// Follow returns the model in use and its version for an editor, which asks every
// few seconds: it samples the text again only when that has grown. To have no model
// for lack of an encoder is an error. It is not for concurrent use.
func Follow(p *campaign.Project) func() (*parser.Model, string, error) {
	var sample []*conllu.Sentence
	var hints relabelled
	words := 0
	resample := func(n int) ([]*conllu.Sentence, error) {
		status, err := p.Status()
		if err != nil || status.Words == words {
			return sample, err
		}
		if sample, err = p.Sample(context.Background(), n); err == nil {
			words = status.Words
		}
		return sample, err
	}
	return func() (*parser.Model, string, error) {
		now, _ := p.Current() // while the settings are spoilt, the last sound ones hold
		c, err := ChooseFor(now, resample)
		if err != nil {
			return nil, "", err
		}
		if c.Version == "" {
			return nil, "", c.Lack
		}
		model, err := c.Model()
		if err == nil {
			model, err = hints.inPresentStandard(p, model, c.Training)
		}
		return model, c.Version, err
	}
}

// Check verifies that the project's own model can be read, if it has one.
func Check(p *campaign.Project) error {
	trainings, err := p.Trainings()
	if err == nil {
		trainings, err = adopted(p, trainings)
	}
	preferred, plain := newest(trainings)
	if t := cmp.Or(preferred, plain); t != nil {
		_, err = load(p, t)
	}
	return err
}

// adopted returns those of the trainings that were adopted under the present scheme, by any of its names.
func adopted(p *campaign.Project, trainings []*campaign.Training) ([]*campaign.Training, error) {
	names, err := p.SchemeNames()
	return slices.DeleteFunc(slices.Clone(trainings), func(t *campaign.Training) bool { return !t.Adopted || !slices.Contains(names, t.Scheme) }), err
}

// newest returns the last of the trainings that is not a standby, and the last with no encoder.
func newest(trainings []*campaign.Training) (preferred, plain *campaign.Training) {
	for _, t := range trainings {
		if !t.Standby {
			preferred = t
		}
		if t.Encoder == "" {
			plain = t
		}
	}
	return preferred, plain
}
