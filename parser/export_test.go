package parser

import "rehang/parser/internal/transformer"

// Exact returns the encoder in float32.
func (e *Encoder) Exact() (*Encoder, error) {
	dir, _, err := locate(e.name)
	if err != nil {
		return nil, err
	}
	model, err := transformer.Open(dir, transformer.Options{Layers: e.views[len(e.views)-1].Last, Exact: true})
	return &Encoder{name: e.name, views: e.views, model: model}, err
}
