package rewrite

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"rehang/conllu"
	"rehang/corpus/internal/graph"
	"rehang/internal/files"
	"rehang/treebank"
)

// A Pass makes one change throughout some files.
type Pass struct {
	// Change alters a sentence in place, on all cores. What must be done in corpus
	// order it returns as a function, which reports whether that altered it further.
	Change func(treebank.Place, *conllu.Sentence) (then func() (changed bool, err error), err error)
	// AtOnce promises that those functions do not use the sentence, which then need not wait for them.
	AtOnce bool
	// Progress, if set, is given the number of each sentence.
	Progress func(sentences int)

	Total, Changed int // sentences so far
}

// change calls use, in its turn, with a sentence as the change leaves it, and whether that differs.
func (p *Pass) change(at treebank.Place, s *conllu.Sentence, use func(after *conllu.Sentence, changed bool) error) (func() error, error) {
	after := s.Clone()
	then, err := p.Change(at, after)
	return p.inTurn(then, !Same(s, after), func(changed bool) error { return use(after, changed) }), err
}

// inTurn returns what is left to do for a sentence, in corpus order.
func (p *Pass) inTurn(then func() (bool, error), changed bool, use func(changed bool) error) func() error {
	return func() error {
		further, err := then()
		if err != nil {
			return err
		}
		p.Total++
		if p.Progress != nil {
			p.Progress(p.Total)
		}
		if changed || further {
			p.Changed++
		}
		return use(changed || further)
	}
}

// Preview calls show with each sentence that would change.
func (p *Pass) Preview(ctx context.Context, src treebank.Source, show func(at treebank.Place, before, after *conllu.Sentence) error) error {
	return src.Walk(ctx, func(at treebank.Place, s *conllu.Sentence) (func() error, error) {
		before := s.Clone()
		return p.change(at, s, func(after *conllu.Sentence, changed bool) error {
			if !changed {
				return nil
			}
			return show(at, before, after)
		})
	})
}

// A scratch is the memory in which one core changes a sentence and writes it out.
type scratch struct {
	conllu.Sentence
	text []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Write writes every sentence, changed or not.
func (p *Pass) Write(ctx context.Context, src treebank.Source, w io.Writer) error {
	out := conllu.NewWriter(w)
	err := src.Walk(ctx, func(at treebank.Place, s *conllu.Sentence) (func() error, error) {
		if !p.AtOnce || s.Columns != nil {
			return p.change(at, s, func(after *conllu.Sentence, _ bool) error { return out.Write(after) })
		}
		after := scratches.Get().(*scratch)
		defer scratches.Put(after)
		graph.Copy(&after.Sentence, s)
		then, err := p.Change(at, &after.Sentence)
		after.text = after.AppendTo(after.text[:0])
		text := string(after.text)
		return p.inTurn(then, !Same(s, &after.Sentence), func(bool) error { return out.WriteText(text) }), err
	})
	return cmp.Or(err, out.Flush())
}

// InPlace replaces, atomically, each file in which a sentence changes. With tidy
// it replaces the others too, which mends their line ends and blank lines.
func (p *Pass) InPlace(ctx context.Context, paths []string, tidy bool) error {
	unchanged := errors.New("nothing to write")
	for _, path := range paths {
		before := p.Changed
		err := files.Write(path, func(w io.Writer) error {
			if err := p.Write(ctx, treebank.Files{path}, w); err != nil || p.Changed > before || tidy {
				return err
			}
			return unchanged
		})
		if err != nil && !errors.Is(err, unchanged) {
			return err
		}
	}
	return nil
}
