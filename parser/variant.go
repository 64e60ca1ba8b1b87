package parser

import (
	"errors"
	"slices"

	"rehang/parser/internal/hash"
	"rehang/parser/internal/lemma"
	"rehang/parser/internal/segment"
)

// A variant is a model that has gone on from another, its base, to a new scheme and has kept all
// that the base knows of words: its lexicon, embeddings, lemmas and tokeniser. Those are most of
// a model's size, so a built-in variant is stored without them.

// Without returns what m, which was trained with [Options.KeepWords], does not share with its base.
// That can be saved, but parses badly until [Model.With] has put the rest back.
func (m *Model) Without(base *Model) *Model {
	own := *m
	own.net, own.lexicon, own.lemmas, own.segmenter = m.net.WithoutWords(), lexicon{}, lemma.Forms(), new(segment.Segmenter)
	own.seen = slices.DeleteFunc(slices.Clone(m.seen), func(key hash.Key) bool {
		_, shared := slices.BinarySearch(base.seen, key)
		return shared
	})
	return &own
}

// With is the reverse of [Model.Without].
func (m *Model) With(base *Model) (*Model, error) {
	net, ok := m.net.WithWordsOf(base.net)
	if !ok {
		return nil, errors.New("this variant was made from another model: train it again")
	}
	whole := *m
	whole.net, whole.lexicon, whole.lemmas, whole.segmenter = net, base.lexicon, base.lemmas, base.segmenter
	whole.seen = slices.Concat(base.seen, m.seen)
	slices.Sort(whole.seen)
	return &whole, nil
}
