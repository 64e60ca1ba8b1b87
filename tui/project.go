package tui

import (
	"context"
	"errors"
	"sync"

	"rehang/campaign"
	"rehang/campaign/inbox"
	"rehang/campaign/sitting"
	"rehang/campaign/training"
	"rehang/editor"
	"rehang/editor/advice"
	"rehang/editor/sound"
	"rehang/treebank"
	"rehang/tui/widget"
)

// Screens opens the screens of a project, under its settings as they then are. Its
// editors share one copy of the trees, and one model.
type Screens struct {
	Project *campaign.Project
	// Player is that of the person at this machine. A server has none.
	Player func() (sound.Player, error)
	// Keys, if set, puts that person's bindings over the project's.
	Keys func(map[string][]string) (map[string][]string, error)
	// Remote says that people come from elsewhere, and may name no file of this machine.
	Remote bool

	mu     sync.Mutex
	cached *campaign.Project // whose trees the cache has
	cache  *advice.Cache
}

// current returns the project, as it last was if its settings are spoilt, and the cache of its trees.
func (s *Screens) current() (*campaign.Project, *advice.Cache) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p, _ := s.Project.Current(); p != s.cached {
		s.cached, s.cache = p, new(advice.Cache)
	}
	return s.cached, s.cache
}

// Editor returns the editor. opts says who works, in what role and where; the project says the rest.
func (s *Screens) Editor(opts editor.Options) (_ *Editor, err error) {
	p, cache := s.current()
	role := campaign.Annotator
	if opts.Role == editor.Adjudicating {
		role = campaign.Adjudicator
	}
	opts.Scheme, opts.Columns, opts.Keys, opts.RescueDir = p.Scheme, p.Settings.Columns, p.Settings.Keys, p.Dir
	opts.Show, opts.Player, opts.SoundDir = p.Settings.Show, s.Player, p.Dir
	opts.Cache, opts.Model, opts.Inbox = cache, training.Follow(p), inbox.New(p, opts.Name)
	if s.Keys != nil {
		if opts.Keys, err = s.Keys(opts.Keys); err != nil {
			return nil, err
		}
	}
	sitting := sitting.Begin(p, opts.Name, role)
	opts.LatestScheme = sitting.Scheme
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
