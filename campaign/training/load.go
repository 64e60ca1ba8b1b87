package training

import (
	"fmt"
	"path/filepath"
	"sync"

	"rehang/campaign"
	"rehang/parser"
)

// A memo keeps the last thing that was loaded without error.
type memo[K comparable, V any] struct {
	mu    sync.Mutex
	key   K
	value *V
}

func (m *memo[K, V]) get(key K, load func() (*V, error)) (*V, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.value == nil || m.key != key {
		value, err := load()
		if err != nil {
			return nil, err
		}
		m.key, m.value = key, value
	}
	return m.value, nil
}

// shared is what all the editors of a server use, and ask for every few seconds.
type shared struct {
	encoder        memo[string, parser.Encoder]
	plain, encoded memo[string, parser.Model] // by file
	running        memo[pairing, parser.Model]
}

var loaded = new(shared)

type pairing struct {
	model   *parser.Model
	encoder *parser.Encoder
}

// Encoder opens the encoder that the settings name, or returns nil if they name
// none. It never fetches one.
func Encoder(p *campaign.Project) (*parser.Encoder, error) {
	name := p.EncoderName()
	if name == "" {
		return nil, nil
	}
	return loaded.encoder.get(name, func() (*parser.Encoder, error) { return parser.OpenEncoder(name) })
}

// ready returns a model with its encoder open. The settings say where that is
// now, if they name the same weights: a project may have been moved.
func ready(p *campaign.Project, model *parser.Model) (*parser.Model, error) {
	if model.EncoderName() == "" {
		return model, nil
	}
	if encoder, _ := Encoder(p); encoder != nil && restsOn(model, encoder) {
		return loaded.running.get(pairing{model, encoder}, func() (*parser.Model, error) { return model.WithEncoder(encoder) })
	}
	if _, err := model.Encoder(); err != nil {
		return nil, err
	}
	return model, nil
}

// load reads the model that a training adopted.
func load(p *campaign.Project, t *campaign.Training) (*parser.Model, error) {
	memo, path := &loaded.plain, modelPath(p, t)
	if t.Encoder != "" {
		memo = &loaded.encoded
	}
	model, err := memo.get(path, func() (*parser.Model, error) { return parser.Load(path) })
	if err != nil {
		return nil, fmt.Errorf("%w; 'rehang train --fresh' makes a new one", err)
	}
	return model, nil
}

func modelPath(p *campaign.Project, t *campaign.Training) string { return pathOf(p, t, "") }

// trialPath is that of the model that was tested, where another then learned from all the gold.
func trialPath(p *campaign.Project, t *campaign.Training) string { return pathOf(p, t, "-trial") }

// pathOf has the time in it, as numbers are used again after a restore.
func pathOf(p *campaign.Project, t *campaign.Training, suffix string) string {
	return filepath.Join(p.ModelsDir(), fmt.Sprintf("v%d-%s%s.model", t.Number, t.Time.UTC().Format("20060102-150405"), suffix))
}

// vectorsPath is where the encoder's vectors for the gold are kept between trainings.
func vectorsPath(p *campaign.Project) string { return filepath.Join(p.ModelsDir(), "vectors.cache") }
