package tui

import (
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"rehang/editor"
	"rehang/tui/widget"
)

// This file takes the editor's input to its actions. Input is held, in order, while
// a sentence is being opened, so that typing ahead does what typing slowly would.

// hold queues a key, unless it is one of those that must work while others wait.
func (e *Editor) hold(pressed tea.KeyPressMsg) {
	switch c := e.keys.Lookup(pressed); {
	case c != nil && c.Action.needs&urgent != 0:
		e.session.Fail(c.Action.run(e))
	case pressed.String() == "ctrl+j": // so Enter arrives if it is typed before the terminal is in raw mode
		e.held = append(e.held, tea.KeyPressMsg{Code: tea.KeyEnter})
	case pressed.String() == "alt+esc": // two at once
		e.held = append(e.held, tea.KeyPressMsg{Code: tea.KeyEscape})
	default:
		e.held = append(e.held, pressed)
	}
}

// handleHeld handles the held input for as long as the session is ready for it.
func (e *Editor) handleHeld() {
	for len(e.held) > 0 && e.ready(e.held[0]) {
		msg := e.held[0]
		e.held = slices.Delete(e.held, 0, 1)
		e.session.Message = editor.Message{}
		err := e.handle(msg)
		e.session.Fail(err)
		e.refused = errors.Is(err, editor.ErrNoHints)
		if at := e.heldQuit(); e.refused && at >= 0 { // what was typed after it counted on it
			e.held = e.held[at:]
		} else if e.refused {
			e.held = nil
		}
	}
	if _, stuck := e.session.Saver.Unsaved(); stuck != nil {
		if at := e.heldQuit(); at >= 0 {
			e.leaving, e.held = true, e.held[:at]
		}
	}
}

// heldQuit returns the place among the held keys of one that quits, and is not a letter of some answer, or -1.
func (e *Editor) heldQuit() int {
	_, typing := e.asking.mode.(*picker)
	begun := typing && e.asking.mode.takesText()
	for i, msg := range e.held {
		pressed, isKey := msg.(tea.KeyPressMsg)
		switch c := e.keys.Lookup(pressed); {
		case !isKey:
		case typing:
			picks := !begun && pressed.Code >= '1' && pressed.Code <= '9'
			typing, begun = !picks && pressed.Code != tea.KeyEnter && pressed.Code != tea.KeyEscape, true
		case c != nil && c.Name == "quit":
			return i
		case c != nil:
			typing, begun = c.Action.needs&typed != 0, false
		}
	}
	return -1
}

// ready reports whether input would now do what it would after any wait. Nothing waits for a model.
func (e *Editor) ready(msg tea.Msg) bool {
	s := e.session
	pressed, isKey := msg.(tea.KeyPressMsg)
	c := e.keys.Lookup(pressed)
	switch p, picking := e.asking.mode.(*picker); {
	case e.page != nil:
		return true
	case s.Saver.Waiting():
		return isKey && e.asking.mode == nil && c != nil && c.Name == "quit"
	case !isKey:
		return true
	case picking:
		return p.ready(pressed)
	case e.asking.mode != nil || s.Buffer == nil || c == nil:
		return true
	}
	return (c.Action.needs&hinted == 0 || s.Buffer.Hints.Awaits != editor.TheIndex) && (c.Action.needs&index == 0 || s.Searcher.Indexed())
}

func (e *Editor) handle(msg tea.Msg) error {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return e.press(msg)
	case tea.PasteMsg:
		if p, ok := e.asking.mode.(*picker); ok && e.page == nil {
			p.paste(msg.Content)
		}
	case tea.MouseClickMsg:
		if e.page == nil && msg.Button == tea.MouseLeft {
			return e.body.click(msg.X, msg.Y)
		}
	case tea.MouseWheelMsg:
		switch arrow := widget.WheelKey(msg.Mouse()); {
		case e.asking.mode != nil || e.page != nil:
			return e.press(arrow)
		case e.session.Buffer != nil:
			return e.keys.Named(arrow.String()).Action.run(e)
		}
	}
	return nil
}

func (e *Editor) press(pressed tea.KeyPressMsg) error {
	if table, open := e.asking.mode.(*featureTable); open && e.page == nil && table.yields(pressed) {
		e.asking.mode = nil
	}
	if p, picking := e.asking.mode.(*picker); picking && e.page == nil {
		pressed = p.reads(pressed)
	}
	b, mode, lettered := e.session.Buffer, e.asking.mode, e.asking.lettered
	e.asking.lettered = false
	switch c := e.keys.Lookup(pressed); {
	case c != nil && c.Name == "help" && (e.page != nil || mode == nil || !mode.takesText() && widget.OvertakesPage(pressed)):
		return e.showHelp()
	case e.page != nil:
		e.page = e.page.Press(e.window, pressed)
		return nil
	case mode != nil:
		return mode.press(&e.asking, pressed)
	case c == nil:
		return widget.Unknown(pressed)
	case lettered && pressed.Code == tea.KeyEnter:
		e.session.Say("That answer needed no Enter. Press it again to finish the sentence.")
		return nil
	case e.refused && c.Name == "finish":
		return errors.New("the key before did nothing, as the parser's hints had not arrived. Finish anyway? Then press the same key again")
	case b == nil && c.Action.needs&anywhere == 0:
		return errors.New("no sentence is open")
	case c.Action.needs&word != 0 && b.Word() == 0:
		return errors.New("an empty node has only enhanced arcs and its own columns")
	case c.Name == pickCommand:
		return e.session.Take(c.Index(pressed) + 1)
	case c.Name == analysisCommand:
		return b.TakeAnalysis(c.Index(pressed) + 1)
	default:
		return c.Action.run(e)
	}
}
