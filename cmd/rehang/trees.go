package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/internal/files"
	"rehang/internal/stream"
)

// A treeSource is the files that a command was given or, with none, the project.
type treeSource struct {
	paths   []string
	project *campaign.Project
	viewer  string
	gold    bool
	edit    bool
	bar     *progress // nil where results or questions would run into it
}

func (src *treeSource) flags(cmd *cobra.Command) {
	asFlag(cmd, &src.viewer, viewerUsage)
	cmd.Flags().BoolVar(&src.gold, "gold", false, "in a project, only the gold")
	cmd.Flags().BoolVarP(&src.edit, "edit", "e", false, "go through the results in the editor")
	cmd.MarkFlagsMutuallyExclusive("edit", "json")
}

func (src *treeSource) open(cmd *cobra.Command, args []string) (err error) {
	if len(args) == 0 {
		src.project, err = campaign.Open(".")
		return err
	}
	if err := cmp.Or(onlyInProject(cmd, "gold", "as"), checkStdin(args)); err != nil {
		return err
	}
	src.paths, err = files.Expand(args, files.CoNLLU)
	return err
}

// eachInProject visits the project's sentences as the viewer may see them.
func (src *treeSource) eachInProject(ctx context.Context, visit func(editor.Tree) error) error {
	return src.project.Trees(ctx, src.viewer, func(t editor.Tree) error {
		if t.Sentence == nil || src.gold && !t.Gold {
			return nil
		}
		return visit(t)
	})
}

// visit opens the editor on hits. With --gold, what is corrected becomes the gold.
func (src *treeSource) visit(cmd *cobra.Command, sc *scheme.Scheme, title string, hits []editor.Hit) error {
	opts := editor.Options{Name: src.viewer, Scheme: sc, Title: title, Hits: hits}
	if src.project == nil {
		return editFiles(cmd, src.paths, "", opts)
	}
	if src.gold {
		opts.Role = editor.Adjudicating
	}
	return editProject(cmd, src.project, opts)
}

// showProgress shows, now and then, how many sentences are done; 0 ends the showing.
func (src *treeSource) showProgress(done int) {
	switch {
	case src.bar == nil:
	case done == 0:
		src.bar.clear()
	case done%4096 == 0:
		src.bar.update(-1, sentences(done))
	}
}

// A location is where a sentence is.
type location struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	SentID string `json:"sent_id,omitempty"` // in a project, "#" and its number if it has none

	id editor.ID // in a project
}

func (l location) String() string {
	if l.File == "" {
		return "sentence " + l.SentID
	}
	return l.File + ":" + strconv.Itoa(l.Line)
}

// label is the file and line, the sent_id, or both.
func (l location) label() string {
	if l.File == "" {
		return l.SentID
	}
	return strings.TrimSpace(l.String() + " " + l.SentID)
}

func locate(t editor.Tree) location {
	if id := t.Sentence.ID(); id != "" {
		return location{SentID: id, id: t.ID}
	}
	return location{SentID: fmt.Sprintf("#%d", t.ID), id: t.ID}
}

// mapTrees is [stream.Map] over a source. It adds the place to work's errors.
func mapTrees[T any](ctx context.Context, src *treeSource, work func(location, *conllu.Sentence) (T, bool, error), collect func(T) error) error {
	var done atomic.Int64
	defer src.showProgress(0)
	located := func(at location, s *conllu.Sentence) (T, bool, error) {
		src.showProgress(int(done.Add(1)))
		result, keep, err := work(at, s)
		if err != nil {
			err = fmt.Errorf("%v: %w", at, err)
		}
		return result, keep, err
	}
	if src.project == nil {
		return stream.Map(ctx, src.paths, func(file string, s *conllu.Sentence) (T, bool, error) {
			return located(location{File: file, Line: s.Line, SentID: s.ID()}, s)
		}, collect)
	}
	return campaign.MapTrees(ctx, src.project, src.viewer, func(t editor.Tree) (*T, error) {
		if src.gold && !t.Gold {
			return nil, nil
		}
		result, keep, err := located(locate(t), t.Sentence)
		if !keep {
			return nil, err
		}
		return &result, err
	}, func(result *T) error {
		if result == nil {
			return nil
		}
		return collect(*result)
	})
}
