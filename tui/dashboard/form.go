package dashboard

import (
	"context"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"rehang/campaign"
	"rehang/internal/draw"
	"rehang/tui/widget"
)

// A form asks what a job needs. Its last row is the button that starts it.
type form struct {
	title, about string
	fields       []*field
	button       string
	notes        []string // shown under it, such as the steps that can be undone
	// job is given the fields as they are, and may refuse them.
	job func() (job, error)
	at  int // the field with the cursor, or the button
}

// A job changes the project, off the screen's goroutine. The project is opened for it alone.
type job func(context.Context, *campaign.Project) (outcome, error)

// An outcome is what a job has done or, if it has a sequel, proposes.
type outcome struct {
	said   string
	lines  []string // what the sequel would do
	sequel job      // waits for a yes
}

// A field is a line of text or, if it has choices, one of those.
type field struct {
	label, hint string
	input       widget.Input
	choices     []string
	choice      int
	lines       bool // pasted text keeps its line breaks and tabs
}

// A field is a single row, in which signs stand for line breaks, and for the tabs of a lexicon.
var (
	toSigns   = strings.NewReplacer("\r\n", "↵", "\r", "↵", "\n", "↵", "\t", "⇥", "\uFEFF", "")
	fromSigns = strings.NewReplacer("↵", "\n", "⇥", "\t")
)

func (f *field) text() string { return strings.TrimSpace(fromSigns.Replace(f.input.Text())) }

type formAction = func(*form) (submit bool)

var formKeys = func() widget.Keymap[formAction] {
	move := func(by int) formAction {
		return func(f *form) bool { f.at = min(max(f.at+by, 0), len(f.fields)); return false }
	}
	turn := func(by int) formAction {
		return func(f *form) bool {
			c := f.fields[f.at]
			c.choice = (c.choice + by + len(c.choices)) % len(c.choices)
			return false
		}
	}
	return widget.Keymap[formAction]{{Title: "Filling in a form", Commands: []*widget.Command[formAction]{
		widget.Bind("enter", "enter ctrl+j", "next", "Next field; on the button, go ahead", func(f *form) bool { return f.at == len(f.fields) || move(1)(f) }),
		widget.Bind("down", "down tab", "", "Next field", move(1)),
		widget.Bind("up", "up shift+tab", "", "Previous field", move(-1)),
		widget.Bind("next-choice", "right space", "", "In a field with choices, the next", turn(1)),
		widget.Bind("previous-choice", "left", "", "The one before", turn(-1)),
		widget.Bind[formAction]("cancel", "esc", "cancel", "Leave the form, and change nothing", nil),
	}}}
}()

// typing returns the field that takes text, or nil.
func (f *form) typing() *field {
	if f.at == len(f.fields) || f.fields[f.at].choices != nil {
		return nil
	}
	return f.fields[f.at]
}

// press handles a key, and reports whether it has submitted the form, or cancelled it.
func (f *form) press(pressed tea.KeyPressMsg) (submit, cancel bool, err error) {
	switch c := formKeys.Lookup(pressed); {
	case c != nil && c.Action == nil:
		return false, true, nil
	case c != nil && (!strings.HasSuffix(c.Name, "-choice") || f.at < len(f.fields) && f.typing() == nil):
		return c.Action(f), false, nil
	case f.typing() != nil:
		return false, false, f.typing().input.Press(pressed)
	}
	return false, false, widget.Unknown(pressed)
}

func (f *form) paste(text string) {
	if in := f.typing(); in != nil && in.lines {
		in.input.Insert(toSigns.Replace(text))
	} else if in != nil {
		in.input.Insert(strings.TrimSpace(text))
	}
}

func (f *form) hints() []key.Binding {
	hints := []key.Binding{formKeys.Hint("move", "up", "down"), formKeys.Hint("next", "enter")}
	if f.at == len(f.fields) {
		hints[1] = formKeys.Hint(strings.ToLower(f.button), "enter")
	} else if f.typing() == nil {
		hints = append(hints, formKeys.Hint("choose", "previous-choice", "next-choice"))
	}
	return append(hints, formKeys.Hints("cancel")...)
}

// draw sets the form on a grid, and returns the caret's place there, or nil.
func (f *form) draw(g draw.Grid, face draw.Typeface) (caret *tea.Cursor) {
	const margin = 3
	wide := 0
	for _, c := range f.fields {
		wide = max(wide, len(c.label)+2)
	}
	about := append(face.Wrap(f.about, g.W-margin-1), "")
	if len(about)+len(f.fields)+4 > g.H {
		about = nil
	}
	y := min(0, g.H-len(about)-f.at-2) // a window that is too low shows the cursor's row
	say := func(lines []string, style draw.Style) {
		for _, text := range lines {
			g.Fit(margin, y, g.W-margin-1, text, style)
			y++
		}
	}
	say(about, widget.PlainCell)
	for i, c := range f.fields {
		x := margin + wide
		g.Text(margin, y, c.label, widget.AccentCell)
		if c.choices != nil {
			g.Fit(x, y, g.W-x-1, "‹ "+c.choices[c.choice]+" ›", widget.PlainCell)
		} else if y >= 0 && y < g.H {
			if column := c.input.Draw(g.Sub(x, y, g.W-x-1, 1)); i == f.at {
				caret = tea.NewCursor(x+column, y)
			}
		}
		if i == f.at {
			g.Text(1, y, "▸", widget.BoldCell)
		}
		y++
	}
	y++
	button, hint := widget.AccentCell, ""
	if f.at == len(f.fields) {
		button = widget.CurrentCell
		g.Text(1, y, "▸", widget.BoldCell)
	} else {
		hint = f.fields[f.at].hint
	}
	say([]string{"[ " + f.button + " ]"}, button)
	say(slices.Concat([]string{""}, face.Wrap(hint, g.W-margin-1)), widget.FaintCell)
	say(slices.Concat([]string{""}, f.notes), widget.PlainCell)
	return caret
}
