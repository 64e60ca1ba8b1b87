package tui

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"rehang/internal/parallel"
	"rehang/tui/widget"
)

// A Screen is a model that sends [DoneMsg] when the person leaves it, and must then be closed.
type Screen interface {
	tea.Model
	// Pending reports whether the last key has yet to have its whole effect.
	Pending() bool
	Close() error
	// Farewell returns what the person should be told once it is closed, or "".
	Farewell() string
}

// DoneMsg says that the person has left a screen.
type DoneMsg struct{}

func done() tea.Msg { return DoneMsg{} }

// Run shows a screen until the person leaves it, the terminal goes away or ctx
// ends, and closes it in every case. The options may give it another terminal.
func Run(ctx context.Context, screen Screen, options ...tea.ProgramOption) error {
	restore := parallel.SpareForScreen()
	defer restore()
	options = append([]tea.ProgramOption{
		tea.WithContext(ctx),
		tea.WithFPS(120), // the most that it allows
		tea.WithoutSignalHandler(),
	}, options...)
	_, err := tea.NewProgram(&outermost{Screen: screen}, options...).Run()
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if closeErr := screen.Close(); closeErr != nil {
		return closeErr // it says where the work is, which matters more
	}
	if errors.Is(err, tea.ErrInterrupted) {
		return context.Canceled
	}
	return err
}

// outermost ends the program when its screen is done. A screen that embeds
// another is given that one's DoneMsg first, and answers it by going on. It gives
// each key its place on the keyboard, so that every screen works in every layout.
//
// It also makes one frame of a key and its save. Bubble Tea draws at once
// unless it has drawn in the last 8 ms, so a frame for the key alone would make
// the one that says "saved" wait, and the header flicker.
type outermost struct {
	Screen
	keyboard widget.Keyboard
	frame    tea.View
	holding  bool // the frame stays as it is
	holds    int  // so far
}

// maxHold is how long a frame waits for a save. With the drawing, a key
// then shows within 12 ms however slow the disk.
const maxHold = 10 * time.Millisecond

// A holdOverMsg ends the hold with that number.
type holdOverMsg int

func (o *outermost) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if pressed, ok := msg.(tea.KeyPressMsg); ok {
		if widget.IsModifier(pressed) {
			return o, nil
		}
		msg = o.keyboard.Place(pressed, o.frame.Cursor != nil)
	}
	wasPending := o.Pending()
	_, cmd := o.Screen.Update(msg)
	switch msg := msg.(type) {
	case DoneMsg:
		if cmd == nil {
			return o, tea.Quit
		}
	case tea.KeyPressMsg, tea.MouseClickMsg:
		if !wasPending && o.Pending() {
			o.holding = true
			o.holds++
			over := holdOverMsg(o.holds)
			cmd = tea.Batch(cmd, tea.Tick(maxHold, func(time.Time) tea.Msg { return over }))
		}
	case holdOverMsg:
		o.holding = o.holding && int(msg) != o.holds
	}
	o.holding = o.holding && o.Pending()
	return o, cmd
}

func (o *outermost) View() tea.View {
	// The precedents are counted as a screen draws, which is best done while the disk is busy.
	if frame := o.Screen.View(); !o.holding {
		o.frame = frame
	}
	o.frame.KeyboardEnhancements = o.keyboard.Enhancements()
	return o.frame
}
