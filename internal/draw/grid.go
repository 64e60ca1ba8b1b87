package draw

import (
	"slices"
	"strconv"

	"github.com/charmbracelet/x/ansi"
)

// A Color is the terminal's own colour (the zero value) or an entry of its palette.
type Color uint16

// The colours that stay readable on both light and dark palettes.
const (
	Red Color = iota + 2
	Green
	Yellow
	Blue
	Magenta
	Cyan
)

// Palette returns entry n of the terminal's 256 colours.
func Palette(n uint8) Color { return Color(n) + 1 }

// An Attr is a set of text attributes. They survive NO_COLOR.
type Attr uint8

// The attributes.
const (
	Bold Attr = 1 << iota
	Faint
	Italic
	Underline
	Reverse
)

// A Style is the look of a cell.
type Style struct {
	Fg, Bg Color
	Attr   Attr
}

// With returns s with more attributes.
func (s Style) With(a Attr) Style {
	s.Attr |= a
	return s
}

// appendSGR appends the escape sequence that selects s, whatever came before.
func (s Style) appendSGR(b []byte) []byte {
	b = append(b, "\x1b[0"...)
	for i, code := range []byte("12347") {
		if s.Attr&(1<<i) != 0 {
			b = append(b, ';', code)
		}
	}
	return append(s.Bg.appendSGR(s.Fg.appendSGR(b, '3'), '4'), 'm')
}

func (c Color) appendSGR(b []byte, plane byte) []byte {
	if c == 0 {
		return b
	}
	b = append(b, ';', plane)
	if c > 8 {
		b = append(b, "8;5;"...)
	}
	return strconv.AppendInt(b, int64(c-1), 10)
}

type cell struct {
	text  string // a grapheme cluster; empty is a blank
	style Style
	tail  bool // covered by the wide cluster on its left
}

// A Grid is a rectangle of terminal cells. Whatever is drawn outside it is
// dropped, and no text drawn on it reaches the terminal as a control sequence.
// Copies of a Grid, and the grids that Sub returns, share their cells.
type Grid struct {
	Typeface
	W, H   int
	cells  []cell
	stride int
}

// NewGrid returns a blank grid.
func NewGrid(w, h int, face Typeface) Grid {
	w, h = max(w, 0), max(h, 0)
	return Grid{Typeface: face, W: w, H: h, cells: make([]cell, w*h), stride: w}
}

// Sub returns the part of g whose top left corner is (x, y), cut to fit g.
func (g Grid) Sub(x, y, w, h int) Grid {
	w, h = min(w, g.W-x), min(h, g.H-y)
	if x < 0 || y < 0 || w <= 0 || h <= 0 {
		return Grid{Typeface: g.Typeface}
	}
	g.cells, g.W, g.H = g.cells[y*g.stride+x:], w, h
	return g
}

func (g Grid) row(y int) []cell { return g.cells[y*g.stride:][:g.W] }

// set puts one cluster of width w at (x, y), if all of it fits.
func (g Grid) set(x, y int, text string, w int, st Style) {
	if x < 0 || y < 0 || x+w > g.W || y >= g.H {
		return
	}
	row := g.row(y)
	// A wide cluster that is partly overwritten goes altogether.
	for i := x; i > 0 && row[i].tail; i-- {
		row[i-1].text, row[i].tail = "", false
	}
	for i := x + w; i < g.W && row[i].tail; i++ {
		row[i].tail = false
	}
	row[x] = cell{text: text, style: st}
	for i := 1; i < w; i++ {
		row[x+i] = cell{style: st, tail: true}
	}
}

// Text draws s from (x, y) and returns the column after it.
func (g Grid) Text(x, y int, s string, st Style) int {
	for text, w := range g.clusters(s) {
		g.set(x, y, text, w, st)
		x += w
	}
	return x
}

// Fit is like Text, but takes at most w columns, and ends with an ellipsis
// if s needs more or would pass the edge of the grid.
func (g Grid) Fit(x, y, w int, s string, st Style) int {
	w = min(w, g.W-x)
	if g.Width(s) <= w {
		return g.Text(x, y, s, st)
	}
	if w <= 0 {
		return x
	}
	end := x + w - 1
	for text, w := range g.clusters(s) {
		if x+w > end {
			break
		}
		g.set(x, y, text, w, st)
		x += w
	}
	g.set(x, y, "…", 1, st)
	return x + 1
}

// Right draws s so that it ends before column x, and returns its first column.
func (g Grid) Right(x, y int, s string, st Style) int {
	x -= g.Width(s)
	g.Text(x, y, s, st)
	return x
}

// Fill covers the grid with a character that is one column wide.
func (g Grid) Fill(char string, st Style) {
	for y := range g.H {
		for x := range g.W {
			g.set(x, y, char, 1, st)
		}
	}
}

// Clear makes every cell blank.
func (g Grid) Clear() {
	for y := range g.H {
		clear(g.row(y))
	}
}

// Shade gives every cell a background.
func (g Grid) Shade(bg Color) {
	for y := range g.H {
		row := g.row(y)
		for x := range row {
			row[x].style.Bg = bg
		}
	}
}

// String returns the grid's lines as plain text, without trailing blanks.
func (g Grid) String() string { return string(g.render(nil, false)) }

// Styled returns the grid's lines with the escape sequences of their styles.
// Each line begins and ends in the plain style.
func (g Grid) Styled() string { return string(g.render(nil, true)) }

// render appends the grid's lines to out.
func (g Grid) render(out []byte, styled bool) []byte {
	out = slices.Grow(out, 3*g.W*g.H/2)
	for y := range g.H {
		if y > 0 {
			out = append(out, '\n')
		}
		row := g.row(y)
		for len(row) > 0 && row[len(row)-1] == (cell{}) {
			row = row[:len(row)-1]
		}
		var pen Style
		for _, c := range row {
			if c.tail {
				continue
			}
			if styled && c.style != pen {
				pen, out = c.style, c.style.appendSGR(out)
			}
			switch len(c.text) {
			case 0:
				out = append(out, ' ')
			case 1:
				out = append(out, c.text[0])
			default:
				out = append(out, c.text...)
			}
		}
		if pen != (Style{}) {
			out = append(out, ansi.ResetStyle...)
		}
	}
	return out
}
