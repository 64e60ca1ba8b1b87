// Package training keeps a project's parser in step with its gold.
//
// [Train] learns a model, tests it on gold that neither it nor the model in use
// has seen, and adopts it only if it is better there. [Model] returns the model
// in use, and [Parse] refreshes the untouched sentences with it. [Watch] does
// all this while people work, in a child process.
//
// The project records each training; the adopted models are files in its folder.
package training

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/parser"
)

// sampleSize is how many sentences tell a text's language.
const sampleSize = 200

// A Sampler returns up to n sentences of a text.
type Sampler = func(n int) ([]*conllu.Sentence, error)

// Model returns the model in use and its version: the project's own, or else
// the built-in one if it suits the project's scheme and text, or nil.
func Model(ctx context.Context, p *campaign.Project) (*parser.Model, string, error) {
	return ModelFor(p, func(n int) ([]*conllu.Sentence, error) { return p.Sample(ctx, n) })
}

// ModelFor is [Model] for any text, which it samples only if it must.
func ModelFor(p *campaign.Project, sample Sampler) (*parser.Model, string, error) {
	if model, version, err := OwnModel(p); model != nil || err != nil {
		return model, version, err
	}
	language, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(p.Settings.Language, "_", "-")), "-")
	if p.Scheme.Base != scheme.UD || !slices.Contains([]string{"", "en", "eng", "english"}, language) {
		return nil, "", nil
	}
	english := parser.English
	if language == "" {
		english = func() (*parser.Model, error) { return EnglishFor(sample) }
	}
	model, err := english()
	if model == nil {
		return nil, "", err
	}
	return model, campaign.BuiltIn, nil
}

// EnglishFor returns the built-in model if it knows most of the words of a
// text, and otherwise nil.
func EnglishFor(sample Sampler) (*parser.Model, error) {
	const most = 0.6
	sentences, err := sample(sampleSize)
	if err != nil {
		return nil, err
	}
	model, err := parser.English()
	if err != nil || model.Coverage(sentences) < most {
		return nil, err
	}
	return model, nil
}

// Follow returns [Model] for an editor, which asks every few seconds: it samples
// the text again only when that has grown. It is not for concurrent use.
func Follow(p *campaign.Project) func() (*parser.Model, string, error) {
	var sample []*conllu.Sentence
	words := 0
	return func() (*parser.Model, string, error) {
		return ModelFor(p, func(n int) ([]*conllu.Sentence, error) {
			status, err := p.Status()
			if err != nil || status.Words == words {
				return sample, err
			}
			if sample, err = p.Sample(context.Background(), n); err == nil {
				words = status.Words
			}
			return sample, err
		})
	}
}

// loaded is the model last read, which all the editors of a server share.
var loaded struct {
	sync.Mutex
	path  string
	model *parser.Model
}

// OwnModel returns the model that the project last adopted under its present
// scheme, and its version, or nil.
func OwnModel(p *campaign.Project) (*parser.Model, string, error) {
	trainings, err := p.Trainings()
	inUse := adopted(p, trainings)
	if err != nil || len(inUse) == 0 {
		return nil, "", err
	}
	last := inUse[len(inUse)-1]
	loaded.Lock()
	defer loaded.Unlock()
	if path := modelPath(p, last); loaded.path != path {
		model, err := parser.Load(path)
		if err != nil {
			return nil, "", fmt.Errorf("%w; 'rehang train --fresh' makes a new one", err)
		}
		loaded.path, loaded.model = path, model
	}
	return loaded.model, fmt.Sprint("v", last.Number), nil
}

// adopted returns those of the trainings that were adopted under the present scheme.
func adopted(p *campaign.Project, trainings []*campaign.Training) []*campaign.Training {
	return slices.DeleteFunc(slices.Clone(trainings), func(t *campaign.Training) bool { return !t.Adopted || t.Scheme != p.Settings.Scheme })
}

// modelPath has the time in it, as numbers are used again after a restore.
func modelPath(p *campaign.Project, t *campaign.Training) string {
	return filepath.Join(p.ModelsDir(), fmt.Sprintf("v%d-%s.model", t.Number, t.Time.UTC().Format("20060102-150405")))
}
