package rewrite

import (
	"cmp"
	"context"
	"errors"
	"io"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/treebank"
)

// A Pass makes one change throughout some files.
type Pass struct {
	// Change alters a sentence in place, on all cores. What must be done in corpus
	// order it returns as a function, which reports whether that altered it further.
	Change func(treebank.Place, *conllu.Sentence) (then func() (changed bool, err error), err error)
	// Progress, if set, is given the number of each sentence.
	Progress func(sentences int)

	Total, Changed int // sentences so far
}

// run calls use, in order, with each sentence as the change leaves it. Its
// earlier state is there only if it is asked for, and differs.
func (p *Pass) run(ctx context.Context, src treebank.Source, keepBefore bool, use func(at treebank.Place, before, after *conllu.Sentence) error) error {
	return src.Walk(ctx, func(at treebank.Place, s *conllu.Sentence) (func() error, error) {
		var before *conllu.Sentence
		if keepBefore {
			before = s.Clone()
		}
		after := s.Clone()
		then, err := p.Change(at, after)
		changed := !Same(s, after)
		return func() error {
			further, err := then()
			if err != nil {
				return err
			}
			p.Total++
			if p.Progress != nil {
				p.Progress(p.Total)
			}
			if !changed && !further {
				return use(at, nil, after)
			}
			p.Changed++
			return use(at, before, after)
		}, err
	})
}

// Preview calls show with each sentence that would change.
func (p *Pass) Preview(ctx context.Context, src treebank.Source, show func(at treebank.Place, before, after *conllu.Sentence) error) error {
	return p.run(ctx, src, true, func(at treebank.Place, before, after *conllu.Sentence) error {
		if before == nil {
			return nil
		}
		return show(at, before, after)
	})
}

// Write writes every sentence, changed or not.
func (p *Pass) Write(ctx context.Context, src treebank.Source, w io.Writer) error {
	out := conllu.NewWriter(w)
	err := p.run(ctx, src, false, func(_ treebank.Place, _, after *conllu.Sentence) error { return out.Write(after) })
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
