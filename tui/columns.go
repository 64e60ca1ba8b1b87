package tui

import (
	"slices"

	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/draw"
)

// A column is one of those to the right of the words.
type column struct {
	title string
	cell  func(draw.Node) span
	width int // at most
}

// columns returns the columns that the rows must have, and those that they have if there is room.
func (t *treeView) columns(v view) (always, others []column) {
	field := func(c conllu.Column, width int) column {
		return column{c.String(), func(n draw.Node) span { return span{n.Word.Get(c), faintStyle} }, width}
	}
	always = []column{
		{"UPOS", func(n draw.Node) span {
			if tag := draw.Tag(n.Word); tag != "" || !n.ID.IsWord() || !slices.Contains(t.session.Columns, conllu.UPOS) {
				return span{tag, faintStyle}
			}
			return span{"_", faintStyle}
		}, 8},
		{"DEPREL", func(n draw.Node) span {
			switch kind := v.mark(n); {
			case !n.ID.IsWord():
				return span{n.Word.Deps, faintStyle}
			case kind != editor.Unmarked:
				return span{orBlank(n.Word.Deprel), t.window.theme.mark(kind)}
			}
			return span{orBlank(n.Word.Deprel), labelStyle}
		}, 18},
	}
	others = []column{{"HEAD", func(n draw.Node) span { return span{n.Word.Get(conllu.Head), faintStyle} }, 6}}
	fields := []conllu.Column{conllu.Lemma, conllu.XPOS, conllu.Feats, conllu.Deps, conllu.Misc}
	for _, annotated := range []bool{true, false} {
		for _, c := range fields {
			width := 18
			if c == conllu.Feats {
				width = 40
			}
			if slices.Contains(t.session.Columns, c) == annotated && (annotated || t.window.width >= spacious) {
				others = append(others, field(c, width))
			}
		}
	}
	return always, others
}

// readings returns a column for each annotation that is being compared, where they differ.
func (t *treeView) readings(v view) (columns []column) {
	for i := 0; v.own && i < len(t.session.Buffer.Comparison.Versions); i++ {
		version := &t.session.Buffer.Comparison.Versions[i]
		columns = append(columns, column{t.session.Buffer.Comparison.Alias(version.Name), func(n draw.Node) span {
			if !n.ID.IsWord() || t.session.Buffer.Comparison.Agreed(n.ID.Word) {
				return span{}
			}
			style := t.window.theme.mark(editor.Differs)
			if len(t.session.Buffer.Comparison.Differences(version, n.ID.Word)) == 0 {
				style = goodStyle
			}
			return span{versionText(t.session.Buffer.Comparison, version, n.ID.Word), style}
		}, 24})
	}
	for i := range columns {
		t.fit(&columns[i], v.nodes, true)
	}
	return slices.DeleteFunc(columns, func(c column) bool { return c.width == 0 })
}

// fit cuts a column's width to that of its widest cell, which is 0 if all are empty.
func (t *treeView) fit(c *column, nodes []draw.Node, titled bool) int {
	widest := 0
	for _, n := range nodes {
		widest = max(widest, t.window.face.Width(c.cell(n).text))
	}
	if titled && widest > 0 {
		widest = max(widest, t.window.face.Width(c.title))
	}
	c.width = min(c.width, widest)
	return c.width
}

// The widths under which forms, lines and other columns are not squeezed.
const leastForm, leastLines, leastReading, leastOther = 10, 7, 6, 14

// share divides room between the tree's lines and the columns after them, each
// of which has a gap before it. When it is short the other columns go first,
// then the ends of long forms, and then the lines are drawn closer.
func (t *treeView) share(v view, rows *draw.Rows, room, gap int, titled bool) (lines int, columns []column) {
	form := column{"", func(n draw.Node) span { return span{n.Word.Form, t.formStyle(v, n)} }, 24}
	columns, others := t.columns(v)
	for i := range columns {
		room -= t.fit(&columns[i], v.nodes, titled) + gap
	}
	lines = rows.Width(max(room-min(t.fit(&form, v.nodes, false), leastForm), leastLines))
	form.width = min(form.width, max(room-lines, leastForm))
	room -= lines + form.width
	columns = append([]column{form}, columns...)
	readings := t.readings(v)
	add := func(c column, most int) {
		c.width = min(c.width, most)
		columns, room = append(columns, c), room-c.width-gap
	}
	for i, c := range others {
		if t.fit(&c, v.nodes, titled) > 0 && min(c.width, leastOther)+gap <= room {
			add(c, room-gap)
		}
		// After the head come the readings, all or none: one alone would look like the answer.
		if i == 0 && room >= len(readings)*(leastReading+gap) {
			for j, reading := range readings {
				add(reading, room/(len(readings)-j)-gap)
			}
		}
	}
	return lines, columns
}

// rowsWidth returns about the width at which drawRows need not close its lines up.
func (t *treeView) rowsWidth(v view) int {
	columns, _ := t.columns(v)
	columns = append(columns, column{"", func(n draw.Node) span { return span{text: n.Word.Form} }, leastForm})
	width := idWidth(v) + 5 + draw.NewRows(v.nodes).Width(t.window.width)
	for i := range columns {
		width += t.fit(&columns[i], v.nodes, false) + 1
	}
	return width
}
