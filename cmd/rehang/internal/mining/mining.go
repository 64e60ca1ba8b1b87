// Package mining ties the search for suspects to a corpus: it reads the sentences with
// their dismissals, and makes hits for the editor and reports of what is found.
package mining

import (
	"context"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/login"
	"rehang/conllu"
	"rehang/corpus/suspects"
	"rehang/editor/advice"
	"rehang/editor/plain"
	"rehang/internal/files"
	"rehang/treebank"
)

// An Input is the sentences to examine, and where each is from.
type Input struct {
	Sentences []*conllu.Sentence
	Dismissed suspects.Dismissals
	places    []treebank.Place
}

// Notes are the notes on sentences, by file and line or by ID.
type Notes map[treebank.Place][]treebank.Note

// ProjectNotes returns the dismissals in a project that viewer may see.
func ProjectNotes(p *campaign.Project, viewer string) (Notes, error) {
	notes := Notes{}
	remarks, err := p.Remarks(viewer, treebank.Dismiss)
	for _, r := range remarks {
		at := treebank.Place{ID: r.ID}
		notes[at] = append(notes[at], r.Note)
	}
	return notes, err
}

// FileNotes returns the notes in the files' journals.
func FileNotes(paths []string) (Notes, error) {
	notes := Notes{}
	for _, path := range paths {
		if path == files.Stdin {
			continue
		}
		byLine, err := plain.Notes(path, login.StateDir())
		if err != nil {
			return nil, err
		}
		for line, its := range byLine {
			notes[treebank.Place{File: path, Line: line}] = its
		}
	}
	return notes, nil
}

// Read collects the sentences of src, and what their notes have dismissed.
func Read(ctx context.Context, src treebank.Source, notes Notes) (in Input, err error) {
	err = treebank.Each(ctx, src, func(at treebank.Place, s *conllu.Sentence) error {
		for _, n := range notes[treebank.Place{File: at.File, Line: at.Line, ID: at.ID}] {
			if n.Kind == treebank.Dismiss {
				in.Dismissed = append(in.Dismissed, suspects.Dismissal{Sentence: len(in.Sentences), Word: n.Word, Form: n.Form, Doubted: n.Label})
			}
		}
		in.Sentences, in.places = append(in.Sentences, s), append(in.places, at)
		return nil
	})
	return in, err
}

// Hits returns the suspects as the editor visits them, and the place of each.
func (in Input) Hits(found []suspects.Suspect) ([]treebank.Hit, []treebank.Place) {
	hits, places := make([]treebank.Hit, len(found)), make([]treebank.Place, len(found))
	for i, s := range found {
		sentence := in.Sentences[s.Sentence]
		_, better := describe(sentence, s)
		places[i], hits[i] = in.places[s.Sentence], treebank.Hit{
			Word: s.Word, Reason: s.Reason, Suspect: true, Doubted: s.Doubted(sentence.Word(s.Word)), Fix: s.Fix(sentence), Proposal: better,
		}
	}
	return hits, places
}

// describe returns what a word has, and what is suggested, in words.
func describe(sentence *conllu.Sentence, s suspects.Suspect) (now, better string) {
	w := sentence.Word(s.Word)
	if !s.IsArc() {
		return s.Change(w)
	}
	return advice.Describe(sentence, w.Head, w.Deprel), advice.Describe(sentence, s.Head, s.Deprel)
}
