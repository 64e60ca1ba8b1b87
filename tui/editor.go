// Package tui is rehang's screens, as Bubble Tea models. They change no global
// state and touch no terminal themselves, so one process can serve many.
//
// They are built from the parts in package [widget]: each has one [widget.Keymap],
// and lays itself out in a [widget.Window].
//
// The [Editor] is a thin layer over [editor.Session]. It dispatches keys and lays
// out its parts: the [treeView], the [panel] beside it, and its [questions].
package tui

import (
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"rehang/editor"
	"rehang/internal/report"
	"rehang/tui/widget"
)

// An Editor is the screen for annotating, adjudicating and reviewing.
// When the person leaves it sends a [DoneMsg]; its owner must then call Close.
type Editor struct {
	session *editor.Session
	release func() // gives up what the corpus holds, once the session has ended
	keys    widget.Keymap[action]

	held    []tea.Msg // input that waits, in order, for the session to be ready for it
	refused bool      // the last key did nothing for want of hints
	leaving bool

	window      widget.Window
	activity    widget.Activity
	tree        treeView
	asking      questions
	page        *widget.Pager // covers all else, if it is set
	flipContext bool          // the neighbours are shown if there is little room, and not if there is much
	body        pane          // as last drawn, with the zones that answer a click
}

// A wakeMsg says that an editor's session has news: a save, a sentence, an analysis.
type wakeMsg struct{ editor *Editor }

// NewEditor starts a session on the corpus. Its only error is a fault in opts.Keys.
func NewEditor(corpus editor.Corpus, opts editor.Options) (*Editor, error) {
	e := &Editor{release: func() {}, keys: editorKeys(), window: widget.NewWindow(), activity: widget.NewActivity()}
	if err := e.keys.Rebind(opts.Keys); err != nil {
		return nil, err
	}
	e.session = editor.Start(corpus, opts)
	e.asking = questions{session: e.session, window: &e.window}
	e.tree = treeView{session: e.session, window: &e.window, click: e.asking.clickOn}
	return e, nil
}

// Init implements tea.Model.
func (e *Editor) Init() tea.Cmd { return tea.Batch(e.listen, tea.RequestBackgroundColor) }

func (e *Editor) listen() tea.Msg {
	select {
	case <-e.session.Wake():
		return wakeMsg{e}
	case <-e.session.Done():
		return nil
	}
}

// Update implements tea.Model.
func (e *Editor) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	s, left := e.session, e.leaving
	e.window.Update(msg)
	switch msg := msg.(type) {
	case wakeMsg:
		if msg.editor == e {
			s.Asking = e.asking.mode != nil || e.page != nil
			s.Sync()
			cmd = e.listen
		}
	case tea.KeyPressMsg:
		s.Searcher.MakeWay()
		e.hold(msg)
	case tea.MouseWheelMsg, tea.PasteMsg:
		e.held = append(e.held, msg)
	case tea.MouseClickMsg:
		if len(e.held) == 0 && !s.Saver.Waiting() { // or it was aimed at a screen that is about to go
			e.held = append(e.held, msg)
		}
	}
	e.handleHeld()
	switch {
	case left: // any command in answer to DoneMsg would keep the program going
		return e, nil
	case e.leaving:
		return e, done
	}
	return e, tea.Batch(cmd, e.activity.Update(msg, s.Buffer != nil && s.Buffer.Hints.Awaits != editor.Nothing))
}

// Pending implements [Screen].
func (e *Editor) Pending() bool {
	unsaved, _ := e.session.Saver.Unsaved()
	return unsaved || len(e.held) > 0 || e.session.Saver.Waiting()
}

// unblock runs one command if a save is held up, and the other if unsaved work is on offer.
func (e *Editor) unblock(heldUp, onOffer func()) error {
	switch _, err := e.session.Saver.Unsaved(); {
	case errors.Is(err, editor.ErrSlow):
	case err != nil:
		e.asking.mode, e.page = nil, nil // the buffer may be replaced
		heldUp()
	case e.session.Rescued() > 0 && e.asking.mode == nil && e.page == nil:
		onOffer()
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
	defer e.release()
	for e.session.Await(editor.Patience, func() bool { return len(e.held) > 0 }) {
		e.handleHeld()
	}
	return e.session.Close(editor.Patience)
}

// Farewell implements [Screen]. It tells of drafts, and of keys that were never carried out.
func (e *Editor) Farewell() string {
	const mostNamed = 5
	var said []string
	if n, ids := e.session.Drafts(); n > 0 {
		text := "You leave " + report.Count(n, "sentence") + " in draft"
		if len(ids) > 0 {
			text += " (" + strings.Join(ids[:min(len(ids), mostNamed)], ", ") + strings.Repeat(", …", min(n-min(len(ids), mostNamed), 1)) + ")"
		}
		said = append(said, fmt.Sprintf("%s. A draft is saved, but reaches the gold only once it is finished with %s.", text, e.keys.Key("finish")))
	}
	if len(e.held) > 0 {
		said = append(said, "Nothing came of the "+report.Count(len(e.held), "key")+" that you typed while the save was held up.")
	}
	return strings.Join(said, " ")
}
