package tui

import (
	"cmp"
	"slices"
	"strings"

	"rehang/internal/draw"
	"rehang/tui/widget"
)

// A span is text in one style.
type span struct {
	text  string
	style draw.Style
}

// A line is a row of a panel, a list or a page.
type line struct {
	spans       []span
	selected    bool
	click       func() error
	opensColumn bool // where the panel has several
}

func newLine(spans ...span) line { return line{spans: spans} }

// A pane is a part of the screen, and where it lies.
type pane struct {
	draw.Grid
	x, y  int
	theme widget.Theme
	zones *[]zone
}

// A zone is a part of the screen that answers a click.
type zone struct {
	x, y, w int
	click   func() error
}

// newPane returns a blank pane, whose first row is row y of the screen.
func newPane(w widget.Window, y, width, height int) pane {
	return pane{draw.NewGrid(width, height, w.Face), 0, y, w.Theme, new([]zone)}
}

// reusePane is newPane, in the cells of an old one if it has that size: they are most of a frame's garbage.
func reusePane(w widget.Window, old pane, y, width, height int) pane {
	if old.W != width || old.H != height {
		return newPane(w, y, width, height)
	}
	old.Clear()
	old.Typeface = w.Face
	return pane{old.Grid, 0, y, w.Theme, new([]zone)}
}

// click runs what answers a click at a place on the screen, if anything does.
func (p pane) click(x, y int) error {
	for _, z := range slices.Backward(*cmp.Or(p.zones, new([]zone))) {
		if y == z.y && x >= z.x && x < z.x+z.w {
			return z.click()
		}
	}
	return nil
}

func (p pane) onClick(x, y, w int, click func() error) {
	*p.zones = append(*p.zones, zone{p.x + x, p.y + y, w, click})
}

func (p pane) sub(x, y, w, h int) pane {
	return pane{p.Sub(x, y, w, h), p.x + x, p.y + y, p.theme, p.zones}
}

// spans draws spans from (x, y), cut off at the edge.
func (p pane) spans(x, y int, spans ...span) {
	for _, s := range spans {
		x = p.Fit(x, y, p.W-x, s.text, s.style)
	}
}

// lines draws as many lines as fit.
func (p pane) lines(lines []line) {
	for y, l := range lines[:min(len(lines), p.H)] {
		p.spans(0, y, l.spans...)
		if l.selected {
			p.theme.Shade(p.Sub(0, y, p.W, 1))
		}
		if l.click != nil {
			p.onClick(0, y, p.W, l.click)
		}
	}
}

// wrap breaks a paragraph into lines. The first begins with lead, if that is not empty.
func wrap(w widget.Window, width int, lead span, text string, style draw.Style) []line {
	var lines []line
	for i, s := range w.Face.Wrap(lead.text+" "+text, max(width, 1)) {
		if n := len(lead.text); i == 0 && n > 0 && len(s) >= n && s[:n] == lead.text {
			lines = append(lines, newLine(lead, span{s[n:], style}))
		} else {
			lines = append(lines, newLine(span{s, style}))
		}
	}
	return lines
}

// glue, at the end of a word, keeps it on one line with the next.
const glue = " "

// flow sets words after a lead, with spaces between them, on as many lines as they need.
func flow(w widget.Window, width int, lead []span, words ...span) []line {
	indent := spansWidth(w, lead)
	lines, used, glued := []line{newLine(slices.Clone(lead)...)}, indent, false
	for i, word := range words {
		if word.text == "" {
			continue
		}
		needs := 1 + w.Face.Width(word.text)
		if strings.HasSuffix(word.text, glue) && i+1 < len(words) {
			needs += w.Face.Width(words[i+1].text)
		}
		if !glued && used+needs > width && used > indent {
			lines, used = append(lines, newLine(span{strings.Repeat(" ", indent), widget.PlainCell})), indent
		}
		l := &lines[len(lines)-1]
		if !glued {
			l.spans, used = append(l.spans, span{" ", widget.PlainCell}), used+1
		}
		l.spans, used, glued = append(l.spans, word), used+w.Face.Width(word.text), strings.HasSuffix(word.text, glue)
	}
	return lines
}

// tail cuts an id to a width from the left, since its end is what tells it apart.
func tail(w widget.Window, id string, width int) string {
	if w.Face.Width(id) <= width {
		return id
	}
	runes := []rune(id)
	for runes = runes[max(len(runes)-width, 0):]; len(runes) > 0 && w.Face.Width(string(runes)) >= width; {
		runes = runes[1:]
	}
	return "…" + string(runes)
}

func spansWidth(w widget.Window, spans []span) (width int) {
	for _, s := range spans {
		width += w.Face.Width(s.text)
	}
	return width
}

// newPage returns a pager of lines, which are set on the grid.
func newPage(w widget.Window, title string, content func(width int) []line) *widget.Pager {
	return widget.NewPager(title, func(width int) string {
		lines := content(width)
		p := newPane(w, 0, width, len(lines))
		p.lines(lines)
		return p.Styled()
	})
}
