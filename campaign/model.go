package campaign

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/parser"
	"rehang/store"
	"rehang/treebank"
)

// What an auto revision's Source is when it does not name a file.
const (
	parserSource    = "parser"
	converterSource = "converter"
)

// BuiltIn is the version of the built-in English model.
const BuiltIn = "built-in English"

func describeSource(rev *store.Revision) string {
	switch {
	case rev.Layer != autoLayer && rev.Layer != fileLayer:
		return goldLayer
	case rev.Version == BuiltIn:
		return BuiltIn + " " + parserSource
	}
	return strings.TrimSpace(rev.Source + " " + rev.Version)
}

// A loadedModel is the project's own model, as last read from its file.
type loadedModel struct {
	file  string
	model *parser.Model
}

// modelFile has the time in it, as numbers are used again after a restore.
func modelFile(m *store.Model) string {
	return fmt.Sprintf("%s/v%d-%s.model", modelsDir, m.Number, m.Time.UTC().Format("20060102-150405"))
}

// trainingInUse returns the last training that was adopted under the present scheme, or nil.
func (p *Project) trainingInUse(trainings []*store.Model) *store.Model {
	for _, m := range slices.Backward(trainings) {
		if m.Adopted && m.Scheme == p.Settings.Scheme {
			return m
		}
	}
	return nil
}

// OwnModel returns the model that the project last adopted and its version, or
// nil. It reads the file only when that has changed.
func (p *Project) OwnModel() (model *parser.Model, version string, err error) {
	trainings, err := store.Get(p.db, (*store.Tx).Models)
	if err != nil {
		return nil, "", err
	}
	training := p.trainingInUse(trainings)
	if training == nil {
		return nil, "", nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if file := modelFile(training); p.model.file != file {
		if model, err = parser.Load(p.path(file)); err != nil {
			return nil, "", fmt.Errorf("%w; 'rehang train --fresh' makes a new one", err)
		}
		p.model = loadedModel{file, model}
	}
	return p.model.model, fmt.Sprint("v", training.Number), nil
}

// Model returns the model in use and its version: the project's own, or else
// the built-in one if it suits the project's scheme and text, or nil.
func (p *Project) Model(ctx context.Context) (*parser.Model, string, error) {
	return p.modelFor(func() (*parser.Model, error) {
		// Every editor asks every few seconds, so the text is looked at only when it has grown.
		total, err := store.Get(p.db, func(tx *store.Tx) (store.Tally, error) { return tx.Count(store.Total) })
		if known := p.english.Load(); err != nil || known != nil && known.of == total {
			return cmp.Or(known, new(verdictOnText)).model, err
		}
		sample, err := p.someText(ctx)
		if err != nil {
			return nil, err
		}
		english, err := editor.EnglishFor(sample)
		if err == nil {
			p.english.Store(&verdictOnText{total, english})
		}
		return english, err
	})
}

// A verdictOnText is the built-in model if it suits the project's text, or nil.
type verdictOnText struct {
	of    store.Tally
	model *parser.Model
}

// modelFor is Model for any text. With no language set, it asks byText for the
// built-in model.
func (p *Project) modelFor(byText func() (*parser.Model, error)) (*parser.Model, string, error) {
	if model, version, err := p.OwnModel(); model != nil || err != nil {
		return model, version, err
	}
	language, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(p.Settings.Language, "_", "-")), "-")
	if p.Scheme.Base != scheme.UD || !slices.Contains([]string{"", "en", "eng", "english"}, language) {
		return nil, "", nil
	}
	if language != "" {
		byText = parser.English
	}
	english, err := byText()
	if english == nil {
		return nil, "", err
	}
	return english, BuiltIn, nil
}

// sampleSize is how many sentences tell a text's language.
const sampleSize = 200

// someText returns a sample from all over the project.
func (p *Project) someText(ctx context.Context) ([]*conllu.Sentence, error) {
	ids, err := p.listed(store.All)
	if err != nil {
		return nil, err
	}
	var some []treebank.ID
	for i := 0; i < len(ids); i += len(ids)/sampleSize + 1 {
		some = append(some, ids[i])
	}
	sample, err := p.db.Sentences(some)
	if err != nil {
		return nil, err
	}
	return p.proposals(ctx, sample)
}
