package screens

import (
	"context"
	"errors"
	"slices"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/login"
	"rehang/conllu"
	"rehang/corpus/lexicon"
	"rehang/editor/plain"
	"rehang/treebank"
	screen "rehang/tui/lexicon"
)

// Rebind gives the lexicon's screen the person's keys, over those of the project if there is one.
func Rebind(s *screen.Screen, p *campaign.Project) error {
	var base map[string][]string
	if p != nil {
		base = p.Settings.Keys
	}
	keys, err := login.Keys(base)
	if err != nil {
		return err
	}
	return s.Rebind(keys)
}

// CorrectProject makes a correction from the lexicon's screen as one step of a project.
func CorrectProject(ctx context.Context, p *campaign.Project, author string, c lexicon.Correction) (screen.Step, error) {
	rw := campaign.Rewrite{Name: "in the lexicon", Author: author, Opinion: true, Only: map[treebank.ID]bool{}}
	rw.Apply = func(s *conllu.Sentence) ([]int, error) { c.Apply(s); return nil, nil }
	for _, u := range c.Uses {
		rw.Only[u.At.ID] = true
	}
	done, err := p.Rewrite(ctx, rw)
	return screen.Step{Sentences: done.Sentences, Undo: func(ctx context.Context) (int, error) {
		undone, err := p.Undo(ctx, done.Step, author)
		if err != nil {
			return 0, err
		}
		return len(undone.LeftAlone), nil
	}}, err
}

// CorrectFiles makes a correction from the lexicon's screen in the files that it names.
func CorrectFiles(_ context.Context, c lexicon.Correction) (screen.Step, error) {
	changed, err := rewriteFiles(c)
	return screen.Step{Sentences: changed, Undo: func(context.Context) (int, error) {
		restored, err := rewriteFiles(c.Inverse())
		return changed - restored, err
	}}, err
}

// rewriteFiles makes a correction as the editor would, changing only its own lines.
func rewriteFiles(c lexicon.Correction) (sentences int, err error) {
	places := lexicon.Places(c.Uses)
	var paths []string
	for _, at := range places {
		paths = append(paths, at.File)
	}
	slices.Sort(paths)
	corpus, err := plain.Open(slices.Compact(paths), login.StateDir(), login.Name())
	if err != nil {
		return 0, err
	}
	sentences, err = corpus.Rewrite(places, c.String(), c.Apply)
	return sentences, errors.Join(err, corpus.Close())
}
