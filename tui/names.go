package tui

import (
	"fmt"
	"slices"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/table"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"rehang/corpus/study"
	"rehang/internal/draw"
	"rehang/tui/widget"
)

// Names is the screen on which a person labels the authors that name lists do not.
// Each decision is saved as it is made.
type Names struct {
	window    widget.Window
	keys      widget.Keymap[func(*Names)]
	help      *widget.Pager
	table     table.Model
	authors   []*study.Author
	decisions *study.Decisions
	err       error // of the last save
	unknown   error // what is to be said of the last key
	leaving   bool
}

func namesKeys() widget.Keymap[func(*Names)] {
	decide := func(label string) func(*Names) { return func(n *Names) { n.decide(label) } }
	return widget.Keymap[func(*Names)]{{Title: "Labelling authors", Commands: []*widget.Command[func(*Names)]{
		widget.Bind("female", "f", "female", "Label the author F", decide(study.Female)),
		widget.Bind("male", "m", "male", "Label the author M", decide(study.Male)),
		widget.Bind("other", "x", "other", "Label the author X", decide("X")),
		widget.Bind("aside", "n", "set aside", "Leave the author out of the study", decide(study.SetAside)),
		widget.Bind("clear", "backspace", "clear", "Take the decision back", decide("")),
		widget.Bind("down", "down j", "", "Next author", func(n *Names) { n.table.MoveDown(1) }),
		widget.Bind("up", "up k", "", "Previous author", func(n *Names) { n.table.MoveUp(1) }),
		widget.Bind("help", "?", "help", "Help", func(n *Names) { n.help = n.help.WithHelp(n.newHelp()) }),
		widget.Bind("quit", "q esc ctrl+c", "quit", "Quit; every decision is already saved", func(n *Names) { n.leaving = true }),
	}}}
}

// The table's first columns. One for each name list follows.
const (
	cursorColumn = iota
	labelColumn
)

// NewNames opens on the first author who has no decision.
func NewNames(r *study.AuthorResult, decisions *study.Decisions) *Names {
	n := &Names{window: widget.NewWindow(), keys: namesKeys(), decisions: decisions}
	columns := []table.Column{{Width: 1}, {Title: "Label", Width: 5}, {Title: "Author"}, {Title: "Texts"}}
	for _, list := range r.Lists {
		columns = append(columns, table.Column{Title: draw.Visible(list)})
	}
	var rows []table.Row
	for _, a := range r.Authors {
		if !a.Open() {
			continue
		}
		row := table.Row{"", draw.Visible(decisions.Get(a.Field)), draw.Visible(a.Field), fmt.Sprintf("%5d", a.Documents)}
		for k := range r.Lists {
			row = append(row, a.Evidence(k))
		}
		for i, cell := range row {
			const widest = 32
			columns[i].Width = min(max(columns[i].Width, lipgloss.Width(columns[i].Title), lipgloss.Width(cell)), widest)
		}
		n.authors, rows = append(n.authors, a), append(rows, row)
	}
	cell := widget.Normal.Padding(0, 1)
	n.table = table.New(table.WithColumns(columns), table.WithRows(rows), table.WithStyles(table.Styles{Header: cell.Faint(true), Cell: cell, Selected: widget.Accent}))
	first := slices.IndexFunc(rows, func(row table.Row) bool { return row[labelColumn] == "" })
	if first < 0 {
		first = len(rows) - 1
	}
	n.table.SetCursor(first)
	n.layOut()
	return n
}

// Init implements tea.Model.
func (*Names) Init() tea.Cmd { return nil }

// Pending implements [Screen]. A decision is saved before Update returns.
func (*Names) Pending() bool { return false }

// Close implements [Screen]. Nothing is left to save.
func (n *Names) Close() error { return n.err }

// Farewell implements [Screen].
func (*Names) Farewell() string { return "" }

// Update implements tea.Model.
func (n *Names) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	n.window.Update(msg)
	if pressed, ok := msg.(tea.KeyPressMsg); ok {
		c := n.keys.Lookup(pressed)
		n.unknown = nil
		switch {
		case n.help != nil && !widget.OvertakesPage(pressed):
			n.help = n.help.Press(n.window, pressed)
		case c != nil:
			c.Action(n)
		default:
			n.unknown = widget.Unknown(pressed)
		}
	}
	n.layOut()
	if n.leaving {
		return n, done
	}
	return n, nil
}

func (n *Names) decide(label string) {
	if len(n.authors) == 0 {
		return
	}
	n.err = n.decisions.Set(n.authors[n.table.Cursor()].Field, label)
	if n.err != nil {
		return
	}
	n.table.SelectedRow()[labelColumn] = label
	if label != "" {
		n.table.MoveDown(1)
	}
}

func (n *Names) layOut() {
	for i, row := range n.table.Rows() {
		row[cursorColumn] = ""
		if i == n.table.Cursor() {
			row[cursorColumn] = "▸"
		}
	}
	n.table.SetWidth(n.window.Width)
	n.table.SetHeight(max(n.window.Height-5, 2))
	n.table.SetCursor(n.table.Cursor())
}

func (n *Names) hints() []key.Binding {
	return slices.Concat(n.keys.Hints("female", "male", "other", "aside", "clear"), []key.Binding{n.keys.Hint("move", "up", "down")}, n.keys.Hints("quit", "help"))
}

func (n *Names) newHelp() *widget.Pager {
	return widget.NewHelp(n.hints(), []widget.Sign{{Symbol: "▸", Means: "the author at hand"}, {Symbol: "F", Means: "women with that name, in a list"}, {Symbol: "M", Means: "men with it"}}, nil, n.keys.Lists()...)
}

// View implements tea.Model.
func (n *Names) View() tea.View {
	w, settled := n.window, 0
	for _, row := range n.table.Rows() {
		if row[labelColumn] != "" {
			settled++
		}
	}
	header := w.Header(widget.Badge.Render("Authors that the name lists leave open"),
		widget.Bar(widget.Share(settled, len(n.authors)), widget.BarWidth)+fmt.Sprintf(" %d of %d settled", settled, len(n.authors)))
	if n.help != nil {
		return n.help.View(w, header)
	}
	status := "Label only those whose gender you know from more than a name."
	if n.err != nil {
		status = widget.Alarm.Render("Not saved: " + draw.Visible(n.err.Error()))
	} else if n.unknown != nil {
		status = widget.Alarm.Render(draw.Visible(widget.Capitalize(n.unknown.Error())))
	}
	rule := w.Rule("─", "", "", "─")
	view := w.View(header, rule, n.table.View(), rule, w.Fit(" "+status, w.Width), w.Footer(n.hints()))
	view.MouseMode = tea.MouseModeNone
	return view
}
