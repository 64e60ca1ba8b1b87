package treebank

import (
	"context"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/parallel"
)

// A Source is the sentences that a job works on: some [Files], a project as one
// person may see it, or a [Stream].
type Source interface {
	// Walk visits every sentence, on all cores and in bounded memory. It stops at
	// the first error in corpus order, and adds the place to a visitor's own.
	Walk(context.Context, Visitor) error
}

// A Visitor is called with many sentences at once. A sentence is valid only
// during the call: clone it to keep it. Whatever must be done one at a time, in
// corpus order, it returns as a function, which may be nil.
type Visitor func(Place, *conllu.Sentence) (then func() error, err error)

// Visit calls v, and adds the place to its error.
func (v Visitor) Visit(at Place, s *conllu.Sentence) (then func() error, err error) {
	if then, err = v(at, s); err != nil {
		return nil, fmt.Errorf("%v: %w", at, err)
	}
	return then, nil
}

// A Place says where a sentence is: at a line of a file, or under an ID in a project.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	SentID string `json:"sent_id,omitempty"` // in a project, "#" and its ID if it has none
	ID     ID     `json:"-"`
	Gold   bool   `json:"-"` // in a project, the tree is gold
}

func (p Place) String() string {
	if p.File == "" {
		return "sentence " + p.SentID
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Label is the file and line, the sent_id, or both.
func (p Place) Label() string {
	if p.File == "" {
		return p.SentID
	}
	return strings.TrimSpace(p.String() + " " + p.SentID)
}

// Each calls use with every sentence of src, one at a time and in order. The
// sentences are its to keep.
func Each(ctx context.Context, src Source, use func(Place, *conllu.Sentence) error) error {
	return src.Walk(ctx, func(at Place, s *conllu.Sentence) (func() error, error) {
		kept := s.Clone()
		return func() error { return use(at, kept) }, nil
	})
}

// All yields the sentences of src in order, as [Each] does, and keeps the documents
// of each file apart. An error comes last.
func All(ctx context.Context, src Source) iter.Seq2[*conllu.Sentence, error] {
	if stream, ok := src.(Stream); ok {
		return iter.Seq2[*conllu.Sentence, error](stream)
	}
	return parallel.Seq(func(use func(*conllu.Sentence) error) error {
		excerpt := Reopen(use)
		return Each(ctx, src, func(at Place, s *conllu.Sentence) error { return excerpt.Keep(at.File, s, s) })
	})
}

// Collect returns all the sentences of src.
func Collect(ctx context.Context, src Source) (all []*conllu.Sentence, err error) {
	for s, err := range All(ctx, src) {
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

// Files is a Source of CoNLL files and folders, among which "-" is standard input.
type Files []string

// Walk implements [Source].
func (f Files) Walk(ctx context.Context, visit Visitor) error {
	paths, err := files.Expand(f, files.CoNLLU)
	for i := 0; i < len(paths) && err == nil; i++ {
		err = files.InParts(ctx, paths[i], func(r *conllu.Reader) func() error {
			r.ReuseSentence = true
			var steps []func() error
			for s, err := range r.All() {
				var then func() error
				if err == nil {
					then, err = visit.Visit(Place{File: r.Name(), Line: s.Line, SentID: s.ID()}, s)
				}
				if err != nil {
					return inOrder(steps, err)
				} else if then != nil {
					steps = append(steps, then)
				}
			}
			return inOrder(steps, nil)
		})
	}
	return err
}

// inOrder returns a function that takes the steps, and then fails with last, if that is set.
func inOrder(steps []func() error, last error) func() error {
	return func() error {
		for _, step := range steps {
			if err := step(); err != nil {
				return err
			}
		}
		return last
	}
}

// A Stream is a Source of sentences that come one at a time, and are the taker's to keep.
type Stream iter.Seq2[*conllu.Sentence, error]

// Walk implements [Source], on one core.
func (stream Stream) Walk(_ context.Context, visit Visitor) error {
	for s, err := range stream {
		var then func() error
		if err == nil {
			then, err = visit.Visit(Place{SentID: s.ID()}, s)
		}
		if then != nil {
			err = then()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Read returns the sentences of a file or folder. An empty one is an error.
func Read(path string) Stream {
	return func(yield func(*conllu.Sentence, error) bool) {
		paths, err := files.Expand([]string{path}, files.CoNLLU)
		if err == nil {
			err = fmt.Errorf("%s: there are no sentences in it", files.Name(path))
		}
		excerpt := Reopen(func(*conllu.Sentence) error { return nil })
		for _, p := range paths {
			for s, readErr := range files.Sentences(p) {
				err = nil
				if readErr == nil {
					readErr = excerpt.Keep(p, s, s) // with nothing left out, none waits
				}
				if !yield(s, readErr) || readErr != nil {
					return
				}
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}
