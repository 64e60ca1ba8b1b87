package tui

import (
	"charm.land/lipgloss/v2"

	"rehang/editor"
	"rehang/internal/draw"
	"rehang/tui/widget"
)

// The looks of a tree, on the grid.
var (
	headStyle = widget.OnGrid(widget.Good.Bold(true).Underline(true))
	hintStyle = widget.OnGrid(widget.Current.Foreground(lipgloss.Magenta))
	treePen   = draw.Pen{Plain: widget.FaintCell, Lit: widget.OnGrid(widget.Good.Bold(true))}
)

// marks are the looks of the marks, by kind.
var marks = [...]struct {
	sign, counted, means string
	style                lipgloss.Style
}{
	editor.Unmarked:  {" ", "", "", widget.Normal},
	editor.Unsure:    {"?", "doubtful", "in doubt", widget.Normal.Foreground(lipgloss.Yellow)},
	editor.Suggested: {"*", "", "another is now likelier", widget.Noted.Bold(true)},
	editor.Broken:    {"!", "invalid", "breaks a rule", widget.Alarm},
	editor.Differs:   {"≠", "differ", "the versions differ", widget.Noted.Bold(true)},
}

var markCells = func() (cells [len(marks)]draw.Style) {
	for kind, m := range marks {
		cells[kind] = widget.OnGrid(m.style)
	}
	return cells
}()

func markStyle(t widget.Theme, kind editor.MarkKind) lipgloss.Style {
	if kind == editor.Unsure && t.Light {
		return widget.Noted // yellow is lost on white
	}
	return marks[kind].style
}

// markCell is markStyle for the grid.
func markCell(t widget.Theme, kind editor.MarkKind) draw.Style {
	if kind == editor.Unsure && t.Light {
		return widget.NotedCell
	}
	return markCells[kind]
}
