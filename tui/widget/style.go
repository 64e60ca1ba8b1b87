package widget

import (
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"rehang/internal/draw"
)

// The styles use the terminal's own colours, and none carries a meaning that
// a sign or an attribute does not carry too.
var (
	Normal  = lipgloss.NewStyle()
	Faint   = Normal.Faint(true)
	Bold    = Normal.Bold(true)
	Accent  = Bold.Foreground(lipgloss.Blue) // keys and titles
	Good    = Normal.Foreground(lipgloss.Green)
	Noted   = Normal.Foreground(lipgloss.Magenta)
	Alarm   = Bold.Foreground(lipgloss.Red)
	Current = Bold.Reverse(true)
	Badge   = Accent.Reverse(true).Padding(0, 1)
	card    = Normal.Border(lipgloss.RoundedBorder()).BorderForeground(Accent.GetForeground()).Padding(0, 1)
)

// The same styles, and one for labels, for the cells of the grid.
var (
	PlainCell   = OnGrid(Normal)
	FaintCell   = OnGrid(Faint)
	BoldCell    = OnGrid(Bold)
	AccentCell  = OnGrid(Accent)
	GoodCell    = OnGrid(Good)
	NotedCell   = OnGrid(Noted)
	AlarmCell   = OnGrid(Alarm)
	CurrentCell = OnGrid(Current)
	LabelCell   = OnGrid(Normal.Foreground(lipgloss.Cyan))
)

// OnGrid returns a style's colour and attributes as a cell has them.
func OnGrid(s lipgloss.Style) (cell draw.Style) {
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

// A Theme is what is known of the terminal's colours.
type Theme struct {
	known  bool // it has told its background
	Light  bool
	shades bool // it has 256 colours
}

// Shade sets a row off from the others, if that is known to be safe.
func (t Theme) Shade(row draw.Grid) {
	if t.known && t.shades && t.Light {
		row.Shade(draw.Palette(254))
	} else if t.known && t.shades {
		row.Shade(draw.Palette(236))
	}
}
