package training

import (
	"context"
	"slices"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/parser"
)

// A recipe is a way to make a model of the gold.
type recipe struct {
	campaign.Recipe
	preset  parser.Preset
	start   *parser.Model
	encoder *parser.Encoder
}

// Below smallGold words, it is better to start afresh each time than to go on from
// the last model, which has learned its few sentences by heart.
const smallGold = 50_000

// recipes returns what to try, the likelier to win first.
func (s *session) recipes(ctx context.Context) ([]recipe, error) {
	first, err := s.recipeWith(ctx, s.encoder)
	if err != nil {
		return nil, err
	}
	if s.Start != nil {
		first.Afresh = first.Afresh && first.Start == s.StartName
		first.start, first.Start = s.Start, s.StartName
	}
	if s.encoder == nil || s.Start != nil || s.Adopt || s.encoderHasProved() {
		return []recipe{first}, nil
	}
	second, err := s.recipeWith(ctx, nil)
	return []recipe{first, second}, err
}

// likeliest returns the recipe to take where there is no test: the first, unless its encoder cannot read the gold.
func likeliest(recipes []recipe, gold []*conllu.Sentence) recipe {
	if e := recipes[0].encoder; e != nil && !reads(e, gold) {
		return recipes[len(recipes)-1]
	}
	return recipes[0]
}

// recipeWith returns the usual recipe for an encoder, or for none.
func (s *session) recipeWith(ctx context.Context, encoder *parser.Encoder) (r recipe, err error) {
	r.encoder, r.preset, r.Preset = encoder, s.Preset, s.Preset.String()
	if encoder != nil {
		r.Encoder = s.p.Settings.Train.Encoder
	}
	// A model that was not made afresh may know what no built-in one does.
	last := s.inUse.Training
	if last != nil && !s.Fresh && restsOn(s.rival, encoder) && (!last.Afresh || s.gold.Words >= smallGold) {
		r.start, r.Start = s.rival, s.inUse.Version
		return r, nil
	}
	var base *BuiltIn
	if encoder != nil {
		base = starterFor(s.p)
	} else if english, err := inEnglish(s.p, sampler(ctx, s.p)); err != nil || english && s.Fresh {
		return r, err
	} else if english {
		base = EnglishIn(s.p.Scheme) // in any other scheme too, it knows the words and their phrases
	}
	r.Afresh = true
	if base != nil {
		r.Start = base.Version
		r.start, err = base.Load()
	}
	return r, err
}

// encoderHasProved reports whether a model with no encoder need not be tried. It is
// tried until it clearly loses, and again whenever the gold has grown fourfold.
func (s *session) encoderHasProved() bool {
	setting := s.p.Settings.Train.Encoder
	if b := starterFor(s.p); b != nil && b.Encoder == parser.EnglishEncoder && IsEnglish(s.p.Settings.Language) {
		return true
	}
	for _, t := range slices.Backward(s.earlier) {
		if t.Scheme == s.p.Settings.Scheme && t.Other != nil && encoderTried(t) == setting {
			return t.Encoder != "" && t.Other.ClearlyWorse && s.gold.Words < 4*t.Gold.Words
		}
	}
	return false
}

// encoderTried returns the encoder that a training had, whether or not that won.
func encoderTried(t *campaign.Training) string {
	if t.Encoder == "" && t.Other != nil {
		return t.Other.Encoder
	}
	return t.Encoder
}
