package exchange

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"

	"rehang/campaign/layers"
	"rehang/converter"
	"rehang/converter/penn"
)

// A conversion counts what is made of a file's Penn trees, on several cores.
type conversion struct {
	sync.Mutex
	converter.Counts
}

func (c *conversion) add(counts converter.Counts) {
	c.Lock()
	defer c.Unlock()
	c.Add(counts)
}

// readPenn converts the trees of a file, which is one document.
func (r *reader) readPenn(f *file, src io.Reader, prefix string, made *conversion) (iter.Seq[part], error) {
	c, err := r.converter()
	if err != nil {
		return nil, err
	}
	f.template.Source, f.template.Version = layers.ConverterSource, c.Version()
	type tree struct {
		*penn.Tree
		opens bool // no tree before it has words
	}
	trees := func(yield func(tree, error) bool) {
		in := penn.NewReader(src, f.name)
		for opens := true; ; {
			t, err := in.Read()
			if errors.Is(err, io.EOF) {
				made.add(converter.Counts{Alternatives: in.Alternatives()})
				return
			}
			next := opens && err == nil && len(t.Root.Words()) == 0
			if !yield(tree{t, opens}, err) {
				return
			}
			opens = next
		}
	}
	return inParts(trees, func(t tree) (readTree, error) {
		result, err := c.Convert(t.Tree)
		made.add(result.Counts)
		if errors.Is(err, converter.ErrNoWords) {
			return readTree{}, nil
		} else if err != nil {
			return readTree{}, fmt.Errorf("%s:%d: %w", f.name, t.Line, err)
		}
		s := result.Sentence
		s.Comments = slices.Insert(s.Comments, 0, fmt.Sprint("# sent_id = ", prefix, t.Number))
		if t.opens {
			s.Comments = slices.Insert(s.Comments, 0, converter.NewDoc(prefix))
		}
		return readTree{s, t.String(), result.Rules}, nil
	}), nil
}
