package tui

import (
	"slices"
	"strconv"

	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/draw"
)

// A view is the tree to draw: the sheet's, or one that a mode is previewing.
type view struct {
	sentence *conllu.Sentence
	nodes    []draw.Node
	marks    []editor.Mark
	cursor   conllu.NodeID
	focus    conllu.NodeID // the node to keep on the screen
	pointer  *pointer      // set while words have hint letters
	own      bool          // its words are those of the sheet
}

func (e *Editor) view() view {
	sh := e.Sheet
	v := view{sentence: sh.Sentence(), marks: sh.Marks, cursor: sh.Cursor, focus: sh.Cursor, own: true}
	switch m := e.mode.(type) {
	case *pointer:
		v.pointer = m
		if head := m.at.Word; m.heads != nil && m.at != sh.Cursor && head != sh.Node().Head {
			v.sentence = v.sentence.Clone()
			_, _ = v.sentence.Attach(sh.Word(), head, e.LabelWith(head)) // if it cannot be done, the tree shows no change
		}
		if m.moved {
			v.focus = m.at
		}
	case *picker:
		if m.preview != nil && m.at < m.rows() {
			v = m.preview(m.at)
		}
	}
	v.nodes = draw.Nodes(v.sentence)
	return v
}

// previewOf shows s in the sheet's place, marked where it differs.
func previewOf(s *conllu.Sentence, sh *editor.Sheet) view {
	v := view{sentence: s, marks: make([]editor.Mark, len(s.Words))}
	now := sh.Sentence().Words
	for i, w := range slices.Backward(s.Words) {
		if i >= len(now) || w.Form != now[i].Form || w.Head != now[i].Head || w.Deprel != now[i].Deprel || w.UPOS != now[i].UPOS {
			v.marks[i].Kind, v.focus = editor.Differs, conllu.NodeID{Word: i + 1}
		}
	}
	return v
}

// index returns the position of a word or empty node among the nodes, or -1.
func (v view) index(id conllu.NodeID) int {
	return slices.IndexFunc(v.nodes, func(n draw.Node) bool { return n.ID == conllu.RowID{NodeID: id} })
}

func (v view) mark(n draw.Node) editor.MarkKind {
	if !n.ID.IsWord() {
		return editor.Unmarked
	}
	return v.marks[n.ID.Word-1].Kind
}

// letter returns a node's hint letter, or "".
func (v view) letter(n draw.Node) string {
	if v.pointer == nil || n.IsToken() {
		return ""
	}
	return v.pointer.letter(n.ID.NodeID)
}

// formStyle lights the word under the cursor, and its head or the word being pointed at.
func (e *Editor) formStyle(v view, n draw.Node) draw.Style {
	var head conllu.NodeID
	if w := v.sentence.Node(v.cursor); v.pointer != nil {
		head = v.pointer.at
	} else if w != nil {
		head.Word = w.Head
	}
	switch {
	case n.IsToken():
		return faintStyle
	case n.ID.NodeID == v.cursor:
		return cursorStyle
	case n.ID.NodeID == head:
		return headStyle
	case !n.ID.IsWord():
		return faintStyle.With(draw.Italic)
	}
	return e.theme.mark(v.mark(n))
}

// clickable lets a click choose a node for the pointer, or move the cursor to it.
// A click on the word under the cursor asks for its head.
func (e *Editor) clickable(p pane, x, y, w int, v view, n draw.Node) {
	if id := n.ID.NodeID; !n.IsToken() && (e.mode == nil || v.pointer != nil) {
		e.zones = append(e.zones, zone{p.x + max(x, 0), p.y + y, w, func() error {
			switch {
			case v.pointer != nil && slices.Contains(v.pointer.targets, id):
				return v.pointer.choose(e, id)
			case v.pointer != nil:
				e.mode = nil
			case id == v.cursor && n.ID.IsWord():
				return e.askHead()
			default:
				e.Sheet.Go(id)
			}
			return nil
		}})
	}
}

// A placed node is one in the running text.
type placed struct {
	draw.Node
	x, y, w int
}

// drawSentence draws the words as running text, or the lines of it around the
// cursor if they do not all fit. It returns those drawn, and the number of lines.
func (e *Editor) drawSentence(p pane, v view) (drawn []placed, lines int) {
	var words []placed
	x, y, focus := 0, 0, 0
	for _, n := range v.nodes {
		if !n.ID.IsWord() {
			continue
		}
		w := min(p.Width(n.Word.Form), p.W)
		if x > 0 && x+w > p.W {
			x, y = 0, y+1
		}
		if n.ID.Word == v.focus.Word {
			focus = y
		}
		words, x = append(words, placed{n, x, y, w}), x+w+1
	}
	top := max(min(focus-p.H/2, y+1-p.H), 0)
	rtl := e.face.Reorder && draw.RightToLeft(v.sentence.Text())
	for _, w := range words {
		if w.y -= top; w.y < 0 || w.y >= p.H {
			continue
		}
		if rtl {
			w.x = p.W - w.x - w.w
		}
		p.Fit(w.x, w.y, w.w, w.Word.Form, e.formStyle(v, w.Node))
		e.clickable(p, w.x, w.y, w.w, v, w.Node)
		drawn = append(drawn, w)
	}
	return drawn, min(y+1, p.H)
}

// drawLetters puts hint letters in the spaces before those words of the running
// text that the tree does not show. The pane begins one column before the text.
func (e *Editor) drawLetters(p pane, v view, words []placed) {
	for _, w := range words {
		if letter := v.letter(w.Node); letter != "" && (w.ID.Word < e.shown[0] || w.ID.Word > e.shown[1]) {
			p.Text(w.x, w.y, letter, hintStyle)
		}
	}
}

func idWidth(v view) int {
	width := len(strconv.Itoa(len(v.sentence.Words)))
	for _, n := range v.sentence.Empty {
		width = max(width, len(n.ID.String()))
	}
	return width
}

// drawRows draws the tree with one word a row.
func (e *Editor) drawRows(p pane, v view) {
	ids := idWidth(v)
	left := ids + 3 // the cursor, the ID, and the mark or hint
	gap, titled := 1+min(p.W/70, 1), p.W >= 90 || len(e.Sheet.Versions) > 0
	rows := draw.NewRows(v.nodes)
	lines, columns := e.share(v, rows, p.W-left-3, gap, titled)
	if x := left + 1 + lines + 1; titled {
		for _, c := range columns {
			p.Fit(x, 0, c.width, c.title, faintStyle.With(draw.Underline))
			x += c.width + gap
		}
		p = p.sub(0, 1, p.W, p.H-1)
	}

	e.top = scroll(e.top, max(v.index(v.focus), 0), p.H, len(v.nodes), p.H/3)
	visible := v.nodes[e.top:min(len(v.nodes), e.top+p.H)]
	if len(visible) == 0 {
		return
	}
	e.shown = [2]int{visible[0].ID.Word, visible[len(visible)-1].ID.Word}
	rows.Draw(p.Sub(left+1, 0, lines, p.H), e.top, v.index(v.cursor), treePen)
	for y, n := range visible {
		e.drawGutter(p, y, ids, v, n)
		x := left + 1 + lines + 1
		for _, c := range columns {
			s := c.cell(n)
			p.Fit(x, y, c.width, s.text, s.style)
			x += c.width + gap
		}
		e.clickable(p, 0, y, p.W, v, n)
		if n.ID == (conllu.RowID{NodeID: v.cursor}) {
			e.theme.shade(p.Sub(0, y, p.W, 1))
		}
	}
	if e.top > 0 {
		p.Text(0, 0, "↑", faintStyle)
	}
	if e.top+p.H < len(v.nodes) {
		p.Text(0, p.H-1, "↓", faintStyle)
	}
}

func (e *Editor) drawGutter(p pane, y, ids int, v view, n draw.Node) {
	if n.IsToken() {
		return
	}
	if n.ID.NodeID == v.cursor {
		p.Text(0, y, "▸", boldStyle)
	}
	p.Right(1+ids, y, n.ID.String(), faintStyle)
	s := e.sign(v, n)
	p.Text(2+ids, y, s.text, s.style)
}

// sign returns what stands beside a node: its hint letter, its mark or its flag.
func (e *Editor) sign(v view, n draw.Node) span {
	flagged := func(note editor.Note) bool { return n.ID.IsWord() && note.Word == n.ID.Word }
	switch kind := v.mark(n); {
	case v.letter(n) != "":
		return span{v.letter(n), hintStyle}
	case kind < editor.Broken && v.own && slices.ContainsFunc(editor.Flags(e.Sheet.Notes), flagged):
		return span{"⚑", noteStyle}
	default:
		return span{signs[kind], e.theme.mark(kind)}
	}
}

// drawArcs draws the tree with its arcs over the words, and returns its height.
func (e *Editor) drawArcs(p pane, v view) int {
	const under = 4 // rows for the form, the tag, the label and the number
	widths := draw.Widths(v.nodes, e.face, p.W/2)
	for i, n := range v.nodes {
		widths[i] = max(widths[i], len(n.ID.String())+2)
	}
	arcs := draw.NewArcs(v.nodes, widths, e.face.Reorder && draw.RightToLeft(v.sentence.Text()))
	y := max(min(arcs.Height, p.H-under), 0)
	focus := max(v.index(v.focus), 0)
	e.left = scroll(e.left, arcs.X[focus]+widths[focus]/2, p.W, arcs.Width, p.W/3)
	arcs.Draw(p.Sub(0, 0, p.W, y), e.left, v.index(v.cursor), treePen)
	columns, _ := e.columns(v)
	e.shown = [2]int{len(v.nodes), 0}
	for i, n := range v.nodes {
		x := arcs.X[i] - e.left
		if n.IsToken() || x+widths[i] <= 0 || x >= p.W {
			continue
		}
		e.shown = [2]int{min(e.shown[0], n.ID.Word), n.ID.Word}
		for row, s := range []span{{n.Word.Form, e.formStyle(v, n)}, columns[0].cell(n), columns[1].cell(n)} {
			p.Fit(x, y+row, widths[i], s.text, s.style)
			e.clickable(p, x, y+row, widths[i], v, n)
		}
		p.spans(x, y+3, span{n.ID.String() + " ", faintStyle}, e.sign(v, n))
	}
	return min(y+under, p.H)
}
