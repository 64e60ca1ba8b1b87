package tui

import (
	"context"
	"errors"
	"sync"

	tea "charm.land/bubbletea/v2"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/editor"
)

// A projectEditor is an Editor with the sitting that it is for.
type projectEditor struct {
	*Editor
	sitting *campaign.Session
}

// OpenEditor returns the editor on a project. opts says who works, in what role
// and where; the project says the rest.
func OpenEditor(p *campaign.Project, opts editor.Options) (Screen, error) {
	sitting, opts, err := p.Desk(opts)
	if err != nil {
		return nil, err
	}
	opts.Model = training.Follow(p)
	e, err := NewEditor(sitting, opts)
	if err != nil {
		return nil, err
	}
	return projectEditor{e, sitting}, nil
}

func (e projectEditor) Close() error {
	defer e.sitting.Close()
	return e.Editor.Close()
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
