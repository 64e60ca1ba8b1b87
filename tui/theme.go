package tui

import (
	"rehang/editor"
	"rehang/internal/draw"
)

// The styles use the terminal's own colours, and none carries a meaning that
// a sign or an attribute does not carry too.
var (
	plainStyle  = draw.Style{}
	faintStyle  = draw.Style{Attr: draw.Faint}
	boldStyle   = draw.Style{Attr: draw.Bold}
	labelStyle  = draw.Style{Fg: draw.Cyan}
	keyStyle    = draw.Style{Fg: draw.Blue, Attr: draw.Bold}
	cursorStyle = draw.Style{Attr: draw.Bold | draw.Reverse}
	headStyle   = draw.Style{Fg: draw.Green, Attr: draw.Bold | draw.Underline}
	hintStyle   = draw.Style{Fg: draw.Magenta, Attr: draw.Bold | draw.Reverse}
	errorStyle  = draw.Style{Fg: draw.Red, Attr: draw.Bold}
	goodStyle   = draw.Style{Fg: draw.Green}
	noteStyle   = draw.Style{Fg: draw.Magenta}
	treePen     = draw.Pen{Plain: faintStyle, Lit: draw.Style{Fg: draw.Green, Attr: draw.Bold}}
)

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

// signs are those of the marks, by kind.
var signs = [...]string{editor.Unmarked: " ", editor.Unsure: "?", editor.Suggested: "*", editor.Broken: "!", editor.Differs: "≠"}

func (t theme) mark(kind editor.MarkKind) draw.Style {
	switch {
	case kind == editor.Unmarked:
		return plainStyle
	case kind == editor.Broken:
		return errorStyle
	case kind == editor.Unsure && !t.light:
		return draw.Style{Fg: draw.Yellow}
	case kind == editor.Unsure:
		return draw.Style{Fg: draw.Magenta} // yellow is lost on white
	}
	return draw.Style{Fg: draw.Magenta, Attr: draw.Bold}
}

// A span is text in one style.
type span struct {
	text  string
	style draw.Style
}

// A line is a row of a panel, a list or a page.
type line struct {
	spans    []span
	selected bool
	click    func() error
}

func newLine(spans ...span) line { return line{spans: spans} }

// A pane is a part of the screen, and where it lies.
type pane struct {
	draw.Grid
	x, y int
}

func (p pane) sub(x, y, w, h int) pane { return pane{p.Sub(x, y, w, h), p.x + x, p.y + y} }

// spans draws spans from (x, y), cut off at the edge, and returns the column after them.
func (p pane) spans(x, y int, spans ...span) int {
	for _, s := range spans {
		x = p.Fit(x, y, p.W-x, s.text, s.style)
	}
	return x
}

// drawLines draws as many lines as fit.
func (e *Editor) drawLines(p pane, lines []line) {
	for y, l := range lines[:min(len(lines), p.H)] {
		p.spans(0, y, l.spans...)
		if l.selected {
			e.theme.shade(p.Sub(0, y, p.W, 1))
		}
		if l.click != nil {
			e.zones = append(e.zones, zone{p.x, p.y + y, p.W, l.click})
		}
	}
}

// wrap breaks a paragraph into lines. The first begins with lead, if that is not empty.
func (e *Editor) wrap(width int, lead span, text string, style draw.Style) []line {
	var lines []line
	for i, s := range e.face.Wrap(lead.text+" "+text, max(width, 1)) {
		if n := len(lead.text); i == 0 && n > 0 && len(s) >= n && s[:n] == lead.text {
			lines = append(lines, newLine(lead, span{s[n:], style}))
		} else {
			lines = append(lines, newLine(span{s, style}))
		}
	}
	return lines
}

// scroll returns the first of size positions to show, out of total, so that at
// is among them with a margin. It moves from first no further than it must.
func scroll(first, at, size, total, margin int) int {
	margin = min(margin, (size-1)/2)
	first = min(max(first, at+margin-size+1), at-margin)
	return max(min(first, total-size), 0)
}
