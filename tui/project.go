package tui

import (
	"context"
	"errors"

	"rehang/campaign"
	"rehang/campaign/sitting"
	"rehang/campaign/training"
	"rehang/editor"
	"rehang/editor/advice"
	"rehang/editor/sound"
	"rehang/treebank"
	"rehang/tui/widget"
)

// Screens opens the screens of a project. Its editors share one copy of the trees, and one model.
type Screens struct {
	Project *campaign.Project
	// Player is that of the person at this machine. A server has none.
	Player func() (sound.Player, error)
	cache  advice.Cache
}

// Editor returns the editor. opts says who works, in what role and where; the project says the rest.
func (s *Screens) Editor(opts editor.Options) (*Editor, error) {
	p, role := s.Project, campaign.Annotator
	if opts.Role == editor.Adjudicating {
		role = campaign.Adjudicator
	}
	opts.Scheme, opts.Columns, opts.Keys, opts.RescueDir = p.Scheme, p.Settings.Columns, p.Settings.Keys, p.Dir
	opts.Show, opts.Player, opts.SoundDir = p.Settings.Show, s.Player, p.Dir
	opts.Cache, opts.Model = &s.cache, training.Follow(p)
	sitting := sitting.Begin(p, opts.Name, role)
	e, err := NewEditor(sitting, opts)
	if err == nil {
		e.release = sitting.Close
	}
	return e, err
}

// SetWindow tells an editor that opens over another screen what is known of the terminal.
func (e *Editor) SetWindow(w widget.Window) { e.window = w }

// Run is [Run], while the project is backed up and its parser retrained in the
// background. What went wrong there is reported once the screen is gone.
func (s *Screens) Run(ctx context.Context, screen Screen) error {
	watching, stop := context.WithCancel(ctx)
	watched := make(chan error, 1)
	go func() {
		var failures error
		training.Watch(watching, s.Project, func(err error) { failures = errors.Join(failures, err) })
		watched <- failures
	}()
	err := Run(ctx, screen)
	stop()
	if errors.Is(err, editor.ErrSlow) || errors.Is(err, treebank.ErrBusy) {
		return err // the background is waiting for the same store
	}
	return errors.Join(<-watched, err)
}
