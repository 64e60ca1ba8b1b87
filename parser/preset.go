package parser

import (
	"fmt"
	"math"

	"rehang/parser/internal/network"
)

// A Preset trades the time that training takes against accuracy.
type Preset int

// The presets. Each suits its number of passes, its batches and its dropout to
// the size of the corpus.
const (
	Standard Preset = iota
	Quick
	Best
)

// ParsePreset returns the preset named "quick", "standard" or "best".
func ParsePreset(name string) (Preset, error) {
	for p, r := range recipes {
		if r.name == name {
			return Preset(p), nil
		}
	}
	return 0, fmt.Errorf("there is no preset %q: choose quick, standard or best", name)
}

func (p Preset) valid() bool { return 0 <= p && int(p) < len(recipes) }

func (p Preset) String() string {
	if !p.valid() {
		return fmt.Sprintf("Preset(%d)", int(p))
	}
	return recipes[p].name
}

// MarshalText returns the preset's name.
func (p Preset) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a preset's name.
func (p *Preset) UnmarshalText(name []byte) (err error) {
	*p, err = ParsePreset(string(name))
	return err
}

// A schedule says how to train on one corpus.
type schedule struct {
	passes  float64 // rounded once it is fitted to a corpus
	batch   float64 // in words
	rate    float64 // at its peak
	dropout network.Dropout
	grafted float32 // the share of the sentences that are given a phrase of another
	hints   int     // classes of each hint
	feats   float32 // the weight of each morphological feature in the loss
}

// The sizes of corpus, in words, for which the schedules were tuned.
const (
	smallCorpus = 10_000
	largeCorpus = 200_000
)

type recipe struct {
	name         string
	size         network.Size
	small, large schedule
}

// For the same arithmetic, a deeper network does better than a wider one, and
// hiding words better than hiding units.
var recipes = [...]recipe{
	Quick: {
		"quick", network.Size{Layers: 3, Hidden: 64, Embed: 64, Arc: 64, Label: 64},
		schedule{16.5, 200, 7e-3, network.Dropout{Form: .35, Feature: .3, Outer: .17, Inner: .05}, .6, 48, .4},
		schedule{4.45, 600, 6e-3, network.Dropout{Form: .3, Feature: .2, Outer: .04, Inner: .01}, 0, 48, .3},
	},
	Standard: {
		"standard", network.Size{Layers: 4, Hidden: 96, Embed: 96, Arc: 96, Label: 96},
		schedule{60, 300, 5e-3, network.Dropout{Form: .5, Feature: .45, Input: .05, Outer: .33, Inner: .15}, .9, 112, .4},
		schedule{22, 800, 5e-3, network.Dropout{Form: .4, Feature: .35, Input: .02, Outer: .2, Inner: .08}, .6, 112, .3},
	},
	Best: {
		"best", network.Size{Layers: 5, Hidden: 96, Embed: 96, Arc: 96, Label: 96},
		schedule{160, 300, 4e-3, network.Dropout{Form: .55, Feature: .5, Input: .06, Outer: .36, Inner: .18}, .9, 128, .4},
		schedule{100, 1000, 4.5e-3, network.Dropout{Form: .48, Feature: .45, Input: .04, Outer: .27, Inner: .12}, .9, 128, .3},
	},
}

// encoderRecipes are for a network that reads an encoder's vectors.
var encoderRecipes = [...]recipe{
	Quick: {
		"quick", network.Size{Layers: 2, Hidden: 96, Embed: 96, Arc: 96, Label: 96},
		schedule{14, 200, 3e-3, network.Dropout{Form: .4, Feature: .35, Outer: .2, Inner: .1, VectorUnit: .25}, .5, 48, .4},
		schedule{4, 600, 3e-3, network.Dropout{Form: .3, Feature: .2, Outer: .1, Inner: .05, VectorUnit: .1}, .2, 48, .2},
	},
	Standard: {
		"standard", network.Size{Layers: 2, Hidden: 160, Embed: 160, Arc: 160, Label: 128},
		schedule{40, 300, 2e-3, network.Dropout{Form: .5, Feature: .45, Outer: .33, Inner: .2, VectorUnit: .3}, .8, 112, .4},
		schedule{27, 800, 2.2e-3, network.Dropout{Form: .4, Feature: .35, Outer: .3, Inner: .17, VectorUnit: .25}, .7, 112, .2},
	},
	Best: {
		"best", network.Size{Layers: 3, Hidden: 160, Embed: 160, Arc: 160, Label: 128},
		schedule{80, 300, 2e-3, network.Dropout{Form: .5, Feature: .45, Outer: .36, Inner: .2, VectorUnit: .3}, .8, 128, .4},
		schedule{50, 1000, 2e-3, network.Dropout{Form: .45, Feature: .4, Outer: .33, Inner: .2, VectorUnit: .25}, .8, 128, .2},
	},
}

// fromStarter are for going on from a starter, whose size stays. They are gentle,
// as a few sentences cannot teach again what is forgotten.
var fromStarter = [...]recipe{
	Quick: {
		small: schedule{6, 250, 1e-3, network.Dropout{Form: .3, Feature: .2, Outer: .15, Inner: .1, VectorUnit: .2}, .3, 0, .6},
		large: schedule{2, 600, 1e-3, network.Dropout{Form: .3, Feature: .2, Outer: .1, Inner: .05, VectorUnit: .1}, .2, 0, .3},
	},
	Standard: {
		small: schedule{17, 250, 8e-4, network.Dropout{Form: .3, Feature: .2, Outer: .3, Inner: .2, VectorUnit: .35}, .6, 0, .6},
		large: schedule{12, 800, 1.5e-3, network.Dropout{Form: .4, Feature: .3, Outer: .25, Inner: .15, VectorUnit: .25}, .6, 0, .3},
	},
	Best: {
		small: schedule{36, 250, 6e-4, network.Dropout{Form: .4, Feature: .3, Outer: .36, Inner: .25, VectorUnit: .45}, .9, 0, .6},
		large: schedule{36, 1000, 1.5e-3, network.Dropout{Form: .45, Feature: .4, Outer: .33, Inner: .2, VectorUnit: .25}, .8, 0, .3},
	},
}

// scheduleFor draws a line through the two tuned schedules, against the logarithm
// of the corpus's size, and follows it a limited way beyond them.
func (r *recipe) scheduleFor(words float64) schedule {
	return r.small.towards(r.large, math.Log(words/smallCorpus)/math.Log(largeCorpus/smallCorpus))
}

// towards returns s at 0 and l at 1.
func (s schedule) towards(l schedule, at float64) schedule {
	geometric := func(small, large, least, most float64) float64 {
		return small * math.Pow(large/small, min(max(at, least), most))
	}
	linear := func(small, large float32) float32 {
		return max(small+(large-small)*float32(min(max(at, 0), 1.5)), 0)
	}
	return schedule{
		passes: max(math.Round(geometric(s.passes, l.passes, -0.75, 2)), 1),
		batch:  geometric(s.batch, l.batch, -1, 1.5),
		rate:   geometric(s.rate, l.rate, 0, 1),
		dropout: network.Dropout{
			Form:    linear(s.dropout.Form, l.dropout.Form),
			Feature: linear(s.dropout.Feature, l.dropout.Feature),
			Input:   linear(s.dropout.Input, l.dropout.Input),
			Outer:   linear(s.dropout.Outer, l.dropout.Outer),
			Inner:   linear(s.dropout.Inner, l.dropout.Inner),

			Vector:     linear(s.dropout.Vector, l.dropout.Vector),
			VectorUnit: linear(s.dropout.VectorUnit, l.dropout.VectorUnit),
		},
		grafted: linear(s.grafted, l.grafted),
		hints:   l.hints,
		feats:   max(linear(s.feats, l.feats), min(s.feats, l.feats)),
	}
}

// continued returns the schedule for a network that has been trained before. The
// less that is new, from 0 to 1, the gentler it is, so that less is forgotten.
func (s schedule) continued(novelty float64) schedule {
	s.passes, s.rate = math.Ceil(s.passes/2), s.rate*min(math.Sqrt(novelty)/2, 1./3)
	s.hints = 0 // their weights were not kept, and random ones would shake the rest
	return s
}

// forStarter returns the schedule for many languages at once. More passes would
// fit those better, but not the next one.
func (s schedule) forStarter() schedule {
	s.passes, s.grafted, s.feats = math.Ceil(s.passes*0.4), 0.3, 0.4
	s.dropout.VectorUnit, s.dropout.Outer = 0.4, 0.2
	return s
}

// estranged returns a schedule from a starter as a language needs it, by how strange
// that is to the encoder, from 0 to 1. Vectors that say little are only learned by
// heart, so they are mostly hidden, and the network learns as boldly as a new one.
func (s schedule) estranged(strangeness float64) schedule {
	if strangeness == 0 {
		return s
	}
	bold := s
	bold.passes, bold.rate, bold.grafted, bold.hints = 2.4*s.passes, 3e-3, .9, 64
	bold.dropout.Form, bold.dropout.Feature, bold.dropout.Vector, bold.dropout.VectorUnit = .45, .35, .7, .5
	return s.towards(bold, strangeness)
}

// rateAt returns the learning rate once a share of training is done: it rises
// over the first 3%, and falls to nothing over the last 70%.
func (s schedule) rateAt(done float64) float64 {
	return s.rate * max(min(done/0.03, 1, (1-done)/0.7), 0)
}
