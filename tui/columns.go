package tui

import (
	"slices"

	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/draw"
	"rehang/tui/widget"
)

// A column is one of those to the right of the words.
type column struct {
	title string
	cell  func(draw.Node) span
	width int                  // at most
	short func(draw.Node) span // if set, what it shows when it is squeezed
}

// annotated returns how many columns the rows must have beside the form, the tag and the label.
func (t *treeView) annotated() int {
	n := len(t.session.Show)
	for _, c := range otherFields {
		if slices.Contains(t.session.Columns, c) {
			n++
		}
	}
	return n
}

var otherFields = []conllu.Column{conllu.Lemma, conllu.XPOS, conllu.Feats, conllu.Deps, conllu.Misc}

// longestWord returns the width at which a form or lemma is cut off. A wide window has room for compounds.
func (t *treeView) longestWord() int { return min(max(t.window.Width/4, 24), 32) }

// field returns a column of the file. If it is annotated, it shows where a word has nothing, and where it is in doubt.
func (t *treeView) field(v view, c conllu.Column, width int, text func(*conllu.Word) string) column {
	annotated := slices.Contains(t.session.Columns, c)
	return column{title: c.String(), width: width, cell: func(n draw.Node) span {
		if !annotated || !n.ID.IsWord() {
			return span{text(n.Word), widget.FaintCell}
		}
		if v.own && t.session.Buffer.MarkAt(n.ID.Word, c) != editor.Unmarked {
			return span{orBlank(text(n.Word)), markCell(t.window.Theme, t.session.Buffer.MarkAt(n.ID.Word, c))}
		}
		return span{orBlank(text(n.Word)), widget.FaintCell}
	}}
}

// columns returns the tag and the label, the columns that are annotated or asked for, and those that are shown if there is room.
func (t *treeView) columns(v view) (always, wanted, others []column) {
	always = []column{t.field(v, conllu.UPOS, 8, draw.Tag), {title: "DEPREL", width: 18, cell: func(n draw.Node) span {
		kind := v.mark(n)
		if v.own && n.ID.IsWord() {
			kind = t.session.Buffer.MarkAt(n.ID.Word, conllu.Deprel)
		}
		switch {
		case !n.ID.IsWord():
			return span{n.Word.Deps, widget.FaintCell}
		case kind != editor.Unmarked:
			return span{orBlank(n.Word.Deprel), markCell(t.window.Theme, kind)}
		}
		return span{orBlank(n.Word.Deprel), widget.LabelCell}
	}}}
	for _, name := range t.session.Show {
		wanted = append(wanted, column{title: name, width: 24, cell: func(n draw.Node) span { return span{draw.Attribute(n.Word, name), widget.PlainCell} }})
	}
	for _, c := range otherFields {
		col := t.field(v, c, t.longestWord(), func(w *conllu.Word) string { return w.Get(c) })
		if c == conllu.Feats {
			col.width, col.short = 60, t.field(v, c, 0, func(w *conllu.Word) string { return brief(w.Feats) }).cell
		}
		if slices.Contains(t.session.Columns, c) {
			wanted = append(wanted, col)
		} else if t.window.Width >= spacious {
			others = append(others, col)
		}
	}
	return always, wanted, others
}

// readings returns a column for each annotation that is being compared, where they differ.
func (t *treeView) readings(v view) (columns []column) {
	for i := 0; v.own && i < len(t.session.Buffer.Comparison.Versions); i++ {
		version := &t.session.Buffer.Comparison.Versions[i]
		columns = append(columns, column{title: t.session.Buffer.Comparison.Alias(version.Name), width: 24, cell: func(n draw.Node) span {
			if !n.ID.IsWord() || t.session.Buffer.Comparison.Agreed(n.ID.Word) {
				return span{}
			}
			style := markCell(t.window.Theme, editor.Differs)
			if len(t.session.Buffer.Comparison.Differences(version, n.ID.Word)) == 0 {
				style = widget.GoodCell
			}
			return span{versionText(t.session.Buffer.Comparison, version, n.ID.Word), style}
		}})
	}
	for i := range columns {
		t.fit(&columns[i], v.nodes)
	}
	return slices.DeleteFunc(columns, func(c column) bool { return c.width == 0 })
}

// fit cuts a column's width to that of its title or its widest cell, or to 0 if all cells are empty.
func (t *treeView) fit(c *column, nodes []draw.Node) int {
	widest := 0
	for _, n := range nodes {
		widest = max(widest, t.window.Face.Width(c.cell(n).text))
	}
	if widest > c.width && c.short != nil {
		c.cell, c.short = c.short, nil
		return t.fit(c, nodes)
	}
	if widest > 0 {
		widest = max(widest, t.window.Face.Width(c.title))
	}
	c.width = min(c.width, widest)
	return c.width
}

// The widths under which forms, lines and other columns are not squeezed.
const leastForm, leastLines, leastWanted, leastReading, leastOther = 10, 7, 7, 6, 14

// share divides room between the tree's lines and the columns after them, each
// of which has a gap before it. When it is short the other columns go first,
// then the ends of the wanted ones and of long forms, and then the lines are drawn closer.
func (t *treeView) share(v view, rows *draw.Rows, room, gap int) (lines int, columns []column) {
	form := column{title: "FORM", width: t.longestWord(), cell: func(n draw.Node) span { return span{n.Word.Form, t.formStyle(v, n)} }}
	columns, wanted, others := t.columns(v)
	for i := range columns {
		room -= t.fit(&columns[i], v.nodes) + gap
	}
	reserved := len(wanted) * (leastWanted + gap)
	lines = rows.Width(max(room-reserved-min(t.fit(&form, v.nodes), leastForm), leastLines))
	form.width = min(form.width, max(room-lines-reserved*3/2, leastForm))
	room -= lines + form.width
	columns = append([]column{form}, columns...)
	add := func(c column, most int) {
		c.width = max(min(c.width, most), 0)
		t.fit(&c, v.nodes)
		columns, room = append(columns, c), room-c.width-gap
	}
	head := t.field(v, conllu.Head, 6, func(w *conllu.Word) string { return w.Get(conllu.Head) })
	if t.fit(&head, v.nodes)+gap <= room-reserved*3/2 {
		add(head, room)
	}
	// The readings are shown all or none: one alone would look like the answer.
	readings := t.readings(v)
	if room-reserved < len(readings)*(leastReading+gap) {
		readings = nil
	}
	wanted = append(readings, wanted...)
	for i, c := range wanted {
		add(c, room/(len(wanted)-i)-gap)
	}
	for _, c := range others {
		if t.fit(&c, v.nodes) > 0 && min(c.width, leastOther)+gap <= room {
			add(c, room-gap)
		}
	}
	return lines, columns
}

// rowsWidth returns about the width at which drawRows need not close its lines up.
func (t *treeView) rowsWidth(v view) int {
	columns, wanted, _ := t.columns(v)
	columns = append(columns, column{width: leastForm, cell: func(n draw.Node) span { return span{text: n.Word.Form} }})
	width := idWidth(v) + 5 + draw.NewRows(v.nodes).Width(t.window.Width) + len(wanted)*(leastOther+leastWanted)
	for i := range columns {
		width += t.fit(&columns[i], v.nodes) + 1
	}
	return width
}
