// Package demo sets the sample corpus up as a project, teaches the editor on it, and stands
// in for the people who would work on it. All its trees are model-labelled.
package demo

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"rehang/campaign"
	"rehang/campaign/reports"
	"rehang/campaign/sitting"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/sample"
	"rehang/treebank"
)

// The people of the demo.
const (
	You       = "you"
	Colleague = "sample-colleague"
	Lead      = "sample-lead"
)

// Files that WriteFiles makes.
const (
	TextFile      = "text.conllu"
	ColleagueFile = "colleague.conllu"
	LaterFile     = "later.conllu"
)

// later is how many sentences are kept back for the retrained parser.
const later = 4

// WriteFiles puts the sample's files in dir: the lessons' trees and the other sentences' words,
// for the built-in model to parse; a colleague's finished work on them; and a little more text.
func WriteFiles(dir string) error {
	var text, second []*conllu.Sentence
	right := bySentID(sample.Gold())
	for _, l := range lessons {
		text, second = append(text, l.wrong.in(right[l.sentID])), append(second, l.colleague.in(right[l.sentID]))
		delete(right, l.sentID)
	}
	for _, first := range []*conllu.Sentence{text[0], second[0]} {
		first.Comments = slices.Insert(first.Comments, 0, "# newdoc id = lessons", "# meta::annotation = model-labelled sample")
	}
	for _, theirs := range sample.Second() {
		s := right[theirs.ID()]
		if s == nil {
			continue
		}
		for i := range s.Words {
			w := &s.Words[i]
			w.UPOS, w.Head, w.Deprel = "", conllu.NoHead, ""
		}
		text, second = append(text, s), append(second, theirs)
	}
	n := len(text) - later
	var errs []error
	for name, sentences := range map[string][]*conllu.Sentence{TextFile: text[:n], ColleagueFile: second[:n], LaterFile: text[n:]} {
		errs = append(errs, files.Write(filepath.Join(dir, name), func(w io.Writer) error { return conllu.WriteAll(w, sentences) }))
	}
	return errors.Join(errs...)
}

// Work does what waits for someone, through the calls that the editor makes,
// and always reaches the sample's right tree. It returns how many sentences it
// finished, and how many words it corrected.
func Work(ctx context.Context, p *campaign.Project, name string, role campaign.Role) (sentences, words int, err error) {
	right := bySentID(sample.Gold())
	s := sitting.Begin(p, name, role)
	defer s.Close()
	for id := treebank.ID(0); ctx.Err() == nil; sentences++ {
		if id, err = s.Next(id); errors.Is(err, treebank.ErrDone) {
			return sentences, words, nil
		} else if err != nil {
			return 0, 0, err
		}
		task, err := s.Open(id)
		if err != nil {
			return 0, 0, err
		}
		tree := right[task.Start.ID()]
		tree.Comments = task.Start.Comments
		words += len(reports.Differences(task.Start, tree))
		if err := s.Save(treebank.Change{ID: id, Sentence: tree, Action: treebank.Finish, Finished: true}); err != nil {
			return 0, 0, err
		}
	}
	return 0, 0, ctx.Err()
}
