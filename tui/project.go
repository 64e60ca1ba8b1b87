package tui

import (
	"context"
	"errors"
	"sync"

	tea "charm.land/bubbletea/v2"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/editor"
	"rehang/editor/advice"
)

// Screens opens the screens of a project. Its editors share one copy of the trees, and one model.
type Screens struct {
	Project *campaign.Project
	cache   advice.Cache
}

// Editor returns the editor. opts says who works, in what role and where; the project says the rest.
func (s *Screens) Editor(opts editor.Options) (*Editor, error) {
	p, role := s.Project, campaign.Annotator
	if opts.Role == editor.Adjudicating {
		role = campaign.Adjudicator
	}
	opts.Scheme, opts.Columns, opts.Keys, opts.RescueDir = p.Scheme, p.Settings.Columns, p.Settings.Keys, p.Dir
	opts.Cache, opts.Model = &s.cache, training.Follow(p)
	sitting := p.Session(opts.Name, role)
	e, err := NewEditor(sitting, opts)
	if err == nil {
		e.release = sitting.Close
	}
	return e, err
}

// RunTending is Run, while the project is backed up and its parser retrained
// in the background. What went wrong there is reported once the screen is gone.
func RunTending(ctx context.Context, p *campaign.Project, screen Screen, options ...tea.ProgramOption) error {
	tending, stop := context.WithCancel(ctx)
	var failures []error
	var wg sync.WaitGroup
	wg.Go(func() { training.Watch(tending, p, func(err error) { failures = append(failures, err) }) })
	err := Run(ctx, screen, options...)
	stop()
	wg.Wait()
	return errors.Join(append(failures, err)...)
}
