package serve

import (
	"cmp"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/ssh"

	"rehang/tui"
)

// The largest window that is drawn. A client can claim any size.
const maxWidth, maxHeight = 1000, 300

func sizeOf(w ssh.Window) tea.WindowSizeMsg {
	return tea.WindowSizeMsg{Width: min(cmp.Or(w.Width, 80), maxWidth), Height: min(cmp.Or(w.Height, 24), maxHeight)}
}

// resizing is a screen that is told when the remote window changes.
type resizing struct {
	tui.Screen
	windows <-chan ssh.Window
}

type (
	windowMsg ssh.Window
	closedMsg struct{} // the line has dropped
)

func (r *resizing) Init() tea.Cmd { return tea.Batch(r.Screen.Init(), r.listen) }

func (r *resizing) listen() tea.Msg {
	if w, open := <-r.windows; open {
		return windowMsg(w)
	}
	return closedMsg{}
}

func (r *resizing) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case windowMsg:
		return r, tea.Sequence(func() tea.Msg { return sizeOf(ssh.Window(msg)) }, r.listen)
	case closedMsg:
		// Keys that arrived just before the line dropped are still on their way here.
		return r, tea.Tick(250*time.Millisecond, func(time.Time) tea.Msg { return tea.Quit() })
	}
	_, cmd := r.Screen.Update(msg)
	return r, cmd
}
