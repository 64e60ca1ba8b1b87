// Package tui is rehang's screens, as Bubble Tea models. They hold no global
// state and touch no terminal themselves, so one process can serve many.
//
// The [Editor] is a thin layer over [editor.Session]. One table (keys.go) says
// what each key does, and feeds the footer, the help and docs/keys.md. While a
// question is being asked, a [mode] has the keys instead. Everything is drawn
// on a [draw.Grid], which keeps the corpus from reaching the terminal raw.
package tui

import (
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"rehang/editor"
	"rehang/internal/draw"
)

// An Editor is the screen for annotating, adjudicating and reviewing.
// When the person leaves it sends a [DoneMsg]; its owner must then call Close.
type Editor struct {
	*editor.Session
	keys keymap
	mode mode // nil when the keys are those of the table

	held    []tea.Msg // input that waits, in order, for the session to be ready for it
	hinted  bool      // the last key was a hint letter
	leaving bool

	width, height int
	face          draw.Typeface
	theme         theme
	arcs          bool   // the arcs are over the sentence
	flipContext   bool   // the neighbours are shown if there is little room, and not if there is much
	top, left     int    // how far the tree is scrolled
	shown         [2]int // the first and last word that the tree has on the screen
	zones         []zone
}

// A mode is a question that the editor is asking.
type mode interface {
	// press handles a key. The mode ends itself by clearing e.mode.
	press(e *Editor, key tea.KeyPressMsg) error
	// footer returns the keys that it understands.
	footer() []hint
}

// DoneMsg says that the person has left a screen.
type DoneMsg struct{}

// A wakeMsg says that an editor's session has news.
type wakeMsg struct{ editor *Editor }

// NewEditor starts a session on the corpus. Its only error is a fault in opts.Keys.
func NewEditor(corpus editor.Corpus, opts editor.Options) (*Editor, error) {
	keys, err := newKeymap(opts.Keys)
	if err != nil {
		return nil, err
	}
	return &Editor{Session: editor.Start(corpus, opts), keys: keys, width: 80, height: 24}, nil
}

// Init implements tea.Model.
func (e *Editor) Init() tea.Cmd { return tea.Batch(e.listen, tea.RequestBackgroundColor) }

func (e *Editor) listen() tea.Msg {
	select {
	case <-e.Wake():
		return wakeMsg{e}
	case <-e.Done():
		return nil
	}
}

// Update implements tea.Model. A screen that embeds the editor passes on every
// message, and at the start the last window size, colour profile and mode report.
func (e *Editor) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	left := e.leaving
	switch msg := msg.(type) {
	case wakeMsg:
		if msg.editor == e {
			e.Asking = e.mode != nil
			e.Sync()
			cmd = e.listen
		}
	case tea.KeyPressMsg:
		e.hold(msg)
	case tea.PasteMsg, tea.MouseWheelMsg:
		e.held = append(e.held, msg)
	case tea.MouseClickMsg:
		if len(e.held) == 0 && !e.Waiting() { // or it was aimed at a screen that is about to go
			e.held = append(e.held, msg)
		}
	case tea.WindowSizeMsg:
		e.width, e.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		e.theme.known, e.theme.light = true, !msg.IsDark()
	case tea.ColorProfileMsg:
		e.theme.shades = msg.Profile >= colorprofile.ANSI256
	case tea.ModeReportMsg:
		// The renderer changes its measure on this answer, so the grid must too.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			e.face.Method = ansi.GraphemeWidth
		}
	}
	e.release()
	if e.leaving && !left {
		return e, func() tea.Msg { return DoneMsg{} }
	}
	return e, cmd
}

// Pending implements [Screen].
func (e *Editor) Pending() bool {
	unsaved, _ := e.Unsaved()
	return unsaved || len(e.held) > 0 || e.Waiting()
}

// hold queues a key, unless it is one of those that must work while others wait.
func (e *Editor) hold(key tea.KeyPressMsg) {
	switch c, _ := e.keys.lookup(key); {
	case c != nil && c.needs&urgent != 0:
		e.Fail(c.run(e))
	case c == nil && key.Mod&tea.ModAlt != 0:
		// Esc and a key typed close together arrive as one.
		if key.Mod &^= tea.ModAlt; key.Mod == 0 && key.Code > ' ' && key.Code < 0x7f {
			key.Text = string(key.Code)
		} else if key.Mod == tea.ModShift && key.ShiftedCode != 0 {
			key.Text = string(key.ShiftedCode)
		}
		e.held = append(e.held, tea.KeyPressMsg{Code: tea.KeyEscape}, key)
	case key.String() == "ctrl+j":
		// So Enter arrives if it is typed before the terminal is in raw mode.
		e.held = append(e.held, tea.KeyPressMsg{Code: tea.KeyEnter})
	default:
		e.held = append(e.held, key)
	}
}

// release handles the held input for as long as the session is ready for it.
func (e *Editor) release() {
	for len(e.held) > 0 && e.ready(e.held[0]) {
		msg := e.held[0]
		e.held = slices.Delete(e.held, 0, 1)
		e.Message = editor.Message{}
		switch msg := msg.(type) {
		case tea.KeyPressMsg:
			e.Fail(e.press(msg))
		case tea.PasteMsg:
			if p, ok := e.mode.(*picker); ok {
				p.paste(msg.Content)
			}
		case tea.MouseClickMsg:
			e.Fail(e.click(msg.Mouse()))
		case tea.MouseWheelMsg:
			e.Fail(e.wheel(msg.Mouse()))
		}
	}
}

// ready reports whether input would now do what it would after any wait.
func (e *Editor) ready(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	c, _ := e.keys.lookup(key)
	switch p, picking := e.mode.(*picker); {
	case e.Waiting():
		return isKey && e.mode == nil && c != nil && c.name == "quit"
	case !isKey:
		return true
	case picking:
		return p.ready(key)
	case e.mode != nil || e.Sheet == nil:
		return true
	}
	return c == nil || (c.needs&advice == 0 || e.Advised()) && (c.needs&index == 0 || e.Indexed())
}

func (e *Editor) press(key tea.KeyPressMsg) error {
	hinted := e.hinted
	e.hinted = false
	if e.mode != nil {
		return e.mode.press(e, key)
	}
	c, n := e.keys.lookup(key)
	switch {
	case c == nil || hinted && key.Code == tea.KeyEnter:
		return nil
	case e.Sheet == nil && c.needs&anywhere == 0:
		return errors.New("no sentence is open")
	case c.needs&word != 0 && e.Sheet.Word() == 0:
		return errors.New("an empty node has only enhanced arcs and its own columns")
	case c.name == pickCommand:
		return e.Take(n + 1)
	}
	return c.run(e)
}

// unblock runs a command that may replace the sheet, and so ends any question about it.
func (e *Editor) unblock(command func()) error {
	if _, err := e.Unsaved(); err != nil {
		e.mode = nil
		command()
	}
	return nil
}

func (e *Editor) quit() error {
	e.leaving, e.held = true, nil
	return nil
}

// Close does what was typed ahead, waits for the saves, and ends the session.
// Its error says where any edits that could not be saved have been put.
func (e *Editor) Close() error {
	deadline := time.Now().Add(editor.Patience)
	for e.Await(deadline, func() bool { return len(e.held) > 0 }) {
		e.release()
	}
	return e.Session.Close(deadline)
}

// A zone is a part of the screen that answers a click.
type zone struct {
	x, y, w int
	click   func() error
}

func (e *Editor) click(m tea.Mouse) error {
	for _, z := range slices.Backward(e.zones) {
		if m.Button == tea.MouseLeft && m.Y == z.y && m.X >= z.x && m.X < z.x+z.w {
			return z.click()
		}
	}
	return nil
}

func (e *Editor) wheel(m tea.Mouse) error {
	by, key := 1, tea.KeyDown
	if m.Button == tea.MouseWheelUp || m.Button == tea.MouseWheelLeft {
		by, key = -1, tea.KeyUp
	}
	if e.mode != nil {
		return e.mode.press(e, tea.KeyPressMsg{Code: key})
	}
	if e.Sheet != nil {
		e.Sheet.Move(by)
	}
	return nil
}
