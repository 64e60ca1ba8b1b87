package draw

import (
	"fmt"

	"rehang/conllu"
)

// The styles of a tree that is printed rather than edited.
var (
	faint   = Style{Attr: Faint}
	label   = Style{Fg: Cyan}
	textPen = Pen{Plain: faint}
)

// PrintOptions say how Print draws.
type PrintOptions struct {
	Typeface
	Arcs   bool // over the sentence, instead of one word a row
	Colour bool
	Show   []string // each [Attribute] that has a column, or a line under the words
}

// Print returns a tree as text, under its sent_id and its sentence, and over a blank line.
func Print(s *conllu.Sentence, opts PrintOptions) []byte {
	var out []byte
	if id := s.ID(); id != "" {
		out = fmt.Appendf(out, "# sent_id = %s\n", Visible(id))
	}
	out = fmt.Appendf(out, "# text = %s\n", Visible(s.Text()))
	return append(opts.grid(s).render(out, opts.Colour), "\n\n"...)
}

// Lines is [Print] for the tree alone.
func Lines(s *conllu.Sentence, opts PrintOptions) string {
	return string(opts.grid(s).render(nil, opts.Colour))
}

func (opts PrintOptions) grid(s *conllu.Sentence) Grid {
	if opts.Arcs {
		return textArcs(s, opts.Typeface, opts.Show)
	}
	return textRows(s, opts.Typeface, opts.Show)
}

// textRows draws s with one word a row, on a grid just large enough.
func textRows(s *conllu.Sentence, face Typeface, show []string) Grid {
	nodes := Nodes(s)
	var ids, forms, tags, labels int
	for _, n := range nodes {
		ids, forms = max(ids, len(n.ID.String())), max(forms, face.Width(n.Word.Form))
		tags, labels = max(tags, face.Width(Tag(n.Word))), max(labels, face.Width(n.Word.Deprel))
	}
	forms, tags, labels = min(forms, maxColumn), min(tags, maxColumn), min(labels, maxColumn)
	rows := NewRows(nodes)
	lines := rows.Width(maxColumn)
	form := ids + 1 + lines + 1
	starts := []int{form + forms + 2 + tags + 2 + labels + 2} // of the shown columns, and of one more
	for i, name := range show {
		widest := 0
		for _, n := range nodes {
			widest = max(widest, min(face.Width(Attribute(n.Word, name)), maxColumn))
		}
		starts = append(starts, starts[i]+widest+2)
	}
	g := NewGrid(starts[len(show)]-2, len(nodes), face)
	rows.Draw(g.Sub(ids+1, 0, lines, g.H), 0, Loose, textPen)
	for y, n := range nodes {
		g.Right(ids, y, n.ID.String(), faint)
		g.Fit(form, y, forms, n.Word.Form, Style{})
		g.Fit(form+forms+2, y, tags, Tag(n.Word), faint)
		g.Fit(form+forms+2+tags+2, y, labels, n.Word.Deprel, label)
		for i, name := range show {
			g.Fit(starts[i], y, starts[i+1]-starts[i]-2, Attribute(n.Word, name), Style{})
		}
	}
	return g
}

// These keep a sentence of thousands of words, or with an enormous one, from
// taking the square of its size in cells. Real ones stay far under them.
const (
	maxColumn   = 500     // the width of a word, or of the lines beside the words
	maxArcCells = 1 << 20 // the highest arcs are cut off
)

// textArcs draws s with its arcs over the words, on a grid just large enough.
func textArcs(s *conllu.Sentence, face Typeface, show []string) Grid {
	nodes := Nodes(s)
	widths := Widths(nodes, face, maxColumn)
	for i, n := range nodes {
		for _, name := range show {
			widths[i] = max(widths[i], min(face.Width(Attribute(n.Word, name)), maxColumn))
		}
	}
	arcs := NewArcs(nodes, widths, face.Reorder && RightToLeft(s.Text()))
	high := min(arcs.Height, maxArcCells/arcs.Width+1)
	g := NewGrid(arcs.Width, high+3+len(show), face)
	arcs.Draw(g.Sub(0, 0, g.W, high), 0, Loose, textPen)
	for i, n := range nodes {
		if !n.IsToken() {
			g.Fit(arcs.X[i], high, widths[i], n.Word.Form, Style{})
			g.Fit(arcs.X[i], high+1, widths[i], Tag(n.Word), faint)
			g.Fit(arcs.X[i], high+2, widths[i], n.Word.Deprel, label)
			for line, name := range show {
				g.Fit(arcs.X[i], high+3+line, widths[i], Attribute(n.Word, name), Style{})
			}
		}
	}
	return g
}

// Widths returns the width of a column that holds each node's form, tag and label, up to most.
func Widths(nodes []Node, face Typeface, most int) []int {
	widths := make([]int, len(nodes))
	for i, n := range nodes {
		widths[i] = min(max(face.Width(n.Word.Form), face.Width(Tag(n.Word)), face.Width(n.Word.Deprel)), most)
	}
	return widths
}
