package tui

import (
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"rehang/editor"
	"rehang/internal/draw"
)

// The styles use the terminal's own colours, and none carries a meaning that
// a sign or an attribute does not carry too.
var (
	normal  = lipgloss.NewStyle()
	faint   = normal.Faint(true)
	bold    = normal.Bold(true)
	accent  = bold.Foreground(lipgloss.Blue) // keys and titles
	good    = normal.Foreground(lipgloss.Green)
	noted   = normal.Foreground(lipgloss.Magenta)
	alarm   = bold.Foreground(lipgloss.Red)
	current = bold.Reverse(true)
	badge   = accent.Reverse(true).Padding(0, 1)
	card    = normal.Border(lipgloss.RoundedBorder()).BorderForeground(accent.GetForeground()).Padding(0, 1)
)

// The same styles, and a few more, for the cells of the grid.
var (
	plainStyle  = onGrid(normal)
	faintStyle  = onGrid(faint)
	boldStyle   = onGrid(bold)
	keyStyle    = onGrid(accent)
	goodStyle   = onGrid(good)
	noteStyle   = onGrid(noted)
	errorStyle  = onGrid(alarm)
	cursorStyle = onGrid(current)
	labelStyle  = onGrid(normal.Foreground(lipgloss.Cyan))
	headStyle   = onGrid(good.Bold(true).Underline(true))
	hintStyle   = onGrid(current.Foreground(lipgloss.Magenta))
	treePen     = draw.Pen{Plain: faintStyle, Lit: onGrid(good.Bold(true))}
)

// onGrid returns a style's colour and attributes as a cell has them.
func onGrid(s lipgloss.Style) (cell draw.Style) {
	if c, ok := s.GetForeground().(ansi.BasicColor); ok {
		cell.Fg = draw.Palette(uint8(c))
	}
	for attr, set := range map[draw.Attr]bool{draw.Bold: s.GetBold(), draw.Faint: s.GetFaint(), draw.Underline: s.GetUnderline(), draw.Reverse: s.GetReverse()} {
		if set {
			cell.Attr |= attr
		}
	}
	return cell
}

// A theme is what is known of the terminal's colours.
type theme struct {
	known  bool // it has told its background
	light  bool
	shades bool // it has 256 colours
}

// shade sets a row off from the others, if that is known to be safe.
func (t theme) shade(row draw.Grid) {
	if t.known && t.shades && t.light {
		row.Shade(draw.Palette(254))
	} else if t.known && t.shades {
		row.Shade(draw.Palette(236))
	}
}

// marks are the looks of the marks, by kind.
var marks = [...]struct {
	sign, counted, means string
	style                lipgloss.Style
}{
	editor.Unmarked:  {" ", "", "", normal},
	editor.Unsure:    {"?", "doubtful", "in doubt", normal.Foreground(lipgloss.Yellow)},
	editor.Suggested: {"*", "", "another is now likelier", noted.Bold(true)},
	editor.Broken:    {"!", "invalid", "breaks a rule", alarm},
	editor.Differs:   {"≠", "differ", "the versions differ", noted.Bold(true)},
}

var markCells = func() (cells [len(marks)]draw.Style) {
	for kind, m := range marks {
		cells[kind] = onGrid(m.style)
	}
	return cells
}()

func (t theme) markStyle(kind editor.MarkKind) lipgloss.Style {
	if kind == editor.Unsure && t.light {
		return noted // yellow is lost on white
	}
	return marks[kind].style
}

// mark is markStyle for the grid.
func (t theme) mark(kind editor.MarkKind) draw.Style {
	if kind == editor.Unsure && t.light {
		return noteStyle
	}
	return markCells[kind]
}
