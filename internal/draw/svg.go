package draw

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"rehang/conllu"
)

// Measures of an SVG figure, in pixels. No font is at hand to measure text,
// so a column of it is taken to be as wide as in a monospaced one.
const (
	svgMargin    = 16
	svgLane      = 24
	svgWordCol   = 9 // at 15 px
	svgLabelCol  = 7 // at 11 px
	svgWordsHigh = 42
	svgNoteHigh  = 14
	svgCorner    = 6
)

// A Picture is one tree of an [Image].
type Picture struct {
	body          []byte
	width, height int
}

// SVG draws a tree, with a line under the words for each [Attribute] to show.
func SVG(s *conllu.Sentence, show ...string) Picture {
	var body bytes.Buffer
	f := newFigure(s, show)
	x, width := f.centres(RightToLeft(s.Text()))
	height := f.svg(&body, x) + svgMargin
	return Picture{body.Bytes(), max(width, 2*svgMargin+svgLabelCol*Typeface{}.Width(f.caption)), height}
}

// InlineSVG draws a tree as an element for a page, with no caption, and with the arc to
// one word, unless that is 0, in colour.
func InlineSVG(s *conllu.Sentence, word int, show ...string) string {
	var body bytes.Buffer
	f := newFigure(s, show)
	f.caption, f.lit = "", conllu.NodeID{Word: word}
	x, width := f.centres(RightToLeft(s.Text()))
	const top = 12 // the room for a caption
	height := f.svg(&body, x) - top
	return fmt.Sprintf(`<svg role="img" width="%d" height="%d" viewBox="0 %d %[1]d %[2]d" font-size="11" text-anchor="middle">`+"\n%[4]s</svg>", width, height, top, body.Bytes())
}

// colour returns that of the basic arc into a node.
func (f figure) colour(node int) string {
	if f.nodes[node].ID.NodeID == f.lit {
		return "#c2410c"
	}
	return "#444"
}

// An Image is an SVG file of pictures, each under the last. Its size comes first
// in the file, so they wait until it is known, compressed to about a tenth.
type Image struct {
	packed        bytes.Buffer
	packer        *flate.Writer
	width, height int
}

// NewImage returns an image with no picture.
func NewImage() *Image {
	m := &Image{width: 2 * svgMargin, height: svgMargin}
	m.packer, _ = flate.NewWriter(&m.packed, flate.BestSpeed) // only a wrong level fails
	return m
}

// Add adds a picture.
func (m *Image) Add(p Picture) error {
	_, err := fmt.Fprintf(m.packer, "<g transform=\"translate(0 %d)\">\n%s</g>\n", m.height, p.body)
	m.width, m.height = max(m.width, p.width), m.height+p.height
	return err
}

// Finish writes the image.
func (m *Image) Finish(w io.Writer) error {
	if err := m.packer.Close(); err != nil {
		return err
	}
	head := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="11" text-anchor="middle">
<rect width="100%%" height="100%%" fill="white"/>
`, m.width, m.height)
	_, err := io.Copy(w, io.MultiReader(strings.NewReader(head), flate.NewReader(&m.packed), strings.NewReader("</svg>\n")))
	return err
}

// centres places the words so that each label fits on its arc, and returns the figure's width too.
func (f figure) centres(rtl bool) (x []int, width int) {
	arcsEnding := make([][]span, len(f.nodes))
	for _, s := range slices.Concat(f.over, f.under) {
		_, hi := s.ends()
		arcsEnding[hi] = append(arcsEnding[hi], s)
	}
	var face Typeface
	x, width = make([]int, len(f.nodes)), svgMargin
	for i, n := range f.nodes {
		wide := max(svgWordCol*face.Width(n.Word.Form), 2*svgLabelCol)
		for _, note := range f.notes(n) {
			wide = max(wide, svgLabelCol*face.Width(note))
		}
		half := wide/2 + svgCorner
		x[i] = width + half
		for _, s := range arcsEnding[i] {
			lo, _ := s.ends()
			x[i] = max(x[i], x[lo]+svgLabelCol*face.Width(s.label)+3*svgCorner)
		}
		width = x[i] + half
	}
	width += svgMargin
	if rtl {
		for i := range x {
			x[i] = width - x[i]
		}
	}
	return x, width
}

// svg draws the figure and returns its height.
func (f figure) svg(b *bytes.Buffer, x []int) int {
	svgText(b, svgMargin, 8, ` text-anchor="start" fill="#777"`, f.caption)
	over := 28 + (f.lanesOver+1)*svgLane
	under := over + svgWordsHigh + len(f.shown)*svgNoteHigh
	for i, n := range f.nodes {
		look := ` font-size="15"`
		if !n.ID.IsWord() {
			look += ` font-style="italic" fill="#777"`
		}
		svgText(b, x[i], over+18, look, n.Word.Form)
		for line, note := range f.notes(n) {
			svgText(b, x[i], over+34+line*svgNoteHigh, ` fill="#777"`, note)
		}
	}
	for _, i := range f.roots {
		y := over - (f.lanesOver+1)*svgLane
		svgArrow(b, fmt.Sprintf("M%d %dV%d", x[i], y, over), x[i], over, -1, f.colour(i))
		svgText(b, x[i], y-4, ` fill="`+f.colour(i)+`"`, f.nodes[i].Word.Deprel)
	}
	for _, s := range f.over {
		svgArc(b, s, x, over, -1, f.colour(s.dep))
	}
	for _, s := range f.under {
		svgArc(b, s, x, under, 1, "#1c64b4")
	}
	return under + f.lanesUnder*svgLane
}

// svgArc draws an arc that leaves row base upwards (away is -1) or downwards (1).
func svgArc(b *bytes.Buffer, s span, x []int, base, away int, colour string) {
	from, to := x[s.head], x[s.dep]
	dx, dy := svgCorner, away*svgCorner
	if to < from {
		dx = -dx
	}
	from += dx // clear of the arrow that arrives at the head
	y := base + away*s.lane*svgLane
	path := fmt.Sprintf("M%d %dV%dq0 %d %d %[4]dH%[6]dq%[5]d 0 %[5]d %[7]dV%[2]d", from, base, y-dy, dy, dx, to-dx, -dy)
	svgArrow(b, path, to, base, away, colour)
	svgText(b, (from+to)/2, y-4, ` fill="`+colour+`"`, s.label)
}

func svgArrow(b *bytes.Buffer, path string, x, y, away int, colour string) {
	fmt.Fprintf(b, `<path d="%s" fill="none" stroke="%s"/><path d="M%d %dl-3 %dh6z" fill="%[2]s"/>`+"\n", path, colour, x, y, 7*away)
}

func svgText(b *bytes.Buffer, x, y int, attributes, text string) {
	if text != "" {
		fmt.Fprintf(b, `<text x="%d" y="%d"%s>%s</text>`+"\n", x, y, attributes, html.EscapeString(Visible(text)))
	}
}
