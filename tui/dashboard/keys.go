package dashboard

import (
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"rehang/campaign"
	"rehang/editor"
	"rehang/tui"
	"rehang/tui/widget"
)

type action = func(*Dashboard) tea.Cmd

// Keys returns an adjudicator's tables of keys, as the manual lists them.
func Keys() [][]widget.KeyList {
	return [][]widget.KeyList{dashboardKeys(campaign.Adjudicator).Lists(), formKeys.Lists(), proposalKeys.Lists()}
}

func dashboardKeys(role campaign.Role) widget.Keymap[action] {
	move := func(by int) action { return func(d *Dashboard) tea.Cmd { d.move(by); return nil } }
	row := func(name, key, brief, help string) *widget.Command[action] {
		return widget.Bind(name, key, brief, help, func(d *Dashboard) tea.Cmd { return d.openRow(name) })
	}
	rows := []*widget.Command[action]{
		row("annotate", "a", "annotate", "Correct the sentences that wait for you"),
		row("review", "r", "review your differences", "See where your finished work differs from the gold"),
		row("inbox", "i @", "inbox", "Read the answers to your flags, why work was sent back, and new rulings"),
	}
	var lead widget.Keymap[action]
	if role == campaign.Adjudicator {
		rows = append(rows,
			row("adjudicate", "d", "decide disputes", "Go through all that waits for an adjudicator"),
			row("flags", "f", "answer flags", "Go through the open threads"),
			row("approve", "p", "approve", "Go through the work that waits for approval"),
			row("train", "t", "train the parser", "Train the parser on the gold, in the background"))
		lead = widget.Keymap[action]{{Title: "Running the project from the dashboard", Commands: []*widget.Command[action]{
			row("assign", "s", "assign", "Share out work"),
			row("reassign", "m", "reassign", "Move someone's unfinished work to others"),
			row("approve-all", "P", "", "Approve all of someone's work that waits for it"),
			row("approval", "o", "", "Say whose work needs approval"),
			row("rewrite", "w", "rewrite", "Change every tree by Grew rules, after a preview"),
			row("undo", "u", "undo", "Take back a rewrite, or another step"),
			row("invite", "n", "invite", "Let someone new come in over SSH"),
		}}}
	}
	return append(widget.Keymap[action]{{Title: "The dashboard", Commands: slices.Concat([]*widget.Command[action]{
		widget.Bind("down", "down j tab", "", "Next row", move(1)),
		widget.Bind("up", "up k shift+tab", "", "Previous row", move(-1)),
		widget.Bind("open", "enter ctrl+j", "open", "Open the row: its sentences in the editor, or its form", func(d *Dashboard) tea.Cmd { return d.move(0).open() }),
	}, rows, []*widget.Command[action]{
		widget.Bind("back", "esc", "", "Leave the inbox, or stop what is under way", func(d *Dashboard) tea.Cmd { d.reading = nil; return nil }),
		widget.Bind("help", "?", "help", "Help", func(d *Dashboard) tea.Cmd { d.help = d.help.WithHelp(d.newHelp()); return nil }),
		widget.Bind("quit", "q ctrl+c", "quit", "Quit", func(*Dashboard) tea.Cmd { return done }),
	})}}, lead...)
}

func done() tea.Msg { return tui.DoneMsg{} }

func (d *Dashboard) press(pressed tea.KeyPressMsg) tea.Cmd {
	c := d.keys.Lookup(pressed)
	d.message = editor.Message{}
	switch {
	case c != nil && c.Name == "quit" && pressed.Mod.Contains(tea.ModCtrl):
		return done
	case d.stopJob != nil:
		if c != nil && c.Name == "back" {
			d.stopJob()
		}
	case d.proposal != nil:
		return d.pressOnProposal(pressed)
	case d.form != nil:
		return d.pressInForm(pressed)
	case d.help != nil && !widget.OvertakesPage(pressed):
		d.help = d.help.Press(d.window, pressed)
	case c != nil:
		return c.Action(d)
	default:
		d.fail(widget.Unknown(pressed))
	}
	return nil
}

// move moves the cursor among the rows that open something, and returns the one that it is then on.
func (d *Dashboard) move(by int) entry {
	entries := slices.DeleteFunc(d.entries(), func(e entry) bool { return e.open == nil })
	at := max(0, slices.IndexFunc(entries, func(e entry) bool { return e.key() == d.cursor }))
	to := entries[min(max(at+by, 0), len(entries)-1)]
	d.cursor = to.key()
	return to
}

// openRow opens the row that has a command of its own. A form may start from the row that the cursor was on.
func (d *Dashboard) openRow(command string) tea.Cmd {
	d.reading = nil
	entries := d.entries()
	row := entries[slices.IndexFunc(entries, func(e entry) bool { return e.command == command })]
	cmd := row.open()
	if d.form == nil && !d.message.Error {
		d.cursor = row.key()
	}
	return cmd
}

// hints returns the keys for the footer.
func (d *Dashboard) hints() []key.Binding {
	hints := []key.Binding{d.keys.Hint("move", "up", "down"), d.keys.Named("open").Binding}
	switch {
	case d.stopJob != nil:
		return []key.Binding{d.keys.Hint("stop", "back")}
	case d.form != nil:
		return d.form.hints()
	case d.reading != nil:
		return append(hints, d.keys.Hint("back", "back"))
	}
	hints = append(hints, d.keys.Hints("quit")...)
	if d.role == campaign.Adjudicator {
		hints = append(hints, d.keys.Hints("assign", "rewrite", "undo", "invite", "reassign")...)
	}
	return append(hints, d.keys.Hints("help")...)
}
