package tui

import (
	"slices"
	"strconv"

	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/draw"
	"rehang/treebank"
	"rehang/tui/widget"
)

// A treeView draws the open sentence, as running text and as a tree, and knows how far that is scrolled.
type treeView struct {
	session *editor.Session
	window  *widget.Window
	click   func(conllu.NodeID) error

	arcs      bool // they are over the sentence
	top, left int
	shown     [2]int // the first and last word that the tree has on the screen
}

// A view is the tree to draw: the buffer's, or one that a mode is previewing.
type view struct {
	sentence *conllu.Sentence
	nodes    []draw.Node
	marks    []editor.Mark
	cursor   conllu.NodeID
	focus    conllu.NodeID // the node to keep on the screen
	pointer  *pointer      // set while words have hint letters
	own      bool          // its words are those of the buffer
}

// previewOf shows s in the buffer's place, marked where it differs.
func previewOf(s *conllu.Sentence, b *editor.Buffer) view {
	v := view{sentence: s, marks: make([]editor.Mark, len(s.Words))}
	now := b.Sentence().Words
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

// bracketed writes a hint letter so that it cannot be taken for a mark, or for part of a word.
func bracketed(letter string) span {
	if letter == "" {
		return span{"   ", widget.PlainCell}
	}
	return span{"[" + letter + "]", hintStyle}
}

// formStyle lights the word under the cursor, and its head or the word being pointed at.
func (t *treeView) formStyle(v view, n draw.Node) draw.Style {
	var head conllu.NodeID
	if w := v.sentence.Node(v.cursor); v.pointer != nil {
		head = v.pointer.at
	} else if w != nil {
		head.Word = w.Head
	}
	switch {
	case n.IsToken():
		return widget.FaintCell
	case n.ID.NodeID == v.cursor:
		return widget.CurrentCell
	case n.ID.NodeID == head:
		return headStyle
	case !n.ID.IsWord():
		return widget.FaintCell.With(draw.Italic)
	}
	return markCell(t.window.Theme, v.mark(n))
}

func (t *treeView) clickable(p pane, x, y, w int, n draw.Node) {
	if !n.IsToken() {
		p.onClick(max(x, 0), y, w, func() error { return t.click(n.ID.NodeID) })
	}
}

// A placed node is one in the running text.
type placed struct {
	draw.Node
	lead    span // its hint letter, if it has that here
	elided  bool // the lead stands for it, and for some that follow
	x, y, w int
}

// setSentence sets words on lines of a width, and returns how many lines they take.
func (t *treeView) setSentence(words []placed, width int) (lines int) {
	x, y := 0, 0
	for i := range words {
		w := &words[i]
		if w.w = t.window.Face.Width(w.lead.text); !w.elided {
			w.w = min(w.w+t.window.Face.Width(w.Word.Form), width)
		}
		if x > 0 && x+w.w > width {
			x, y = 0, y+1
		}
		w.x, w.y, x = x, y, x+w.w+1
	}
	return y + 1
}

func (v view) words() (words []placed) {
	for _, n := range v.nodes {
		if n.ID.IsWord() {
			words = append(words, placed{Node: n})
		}
	}
	return words
}

// drawSentence draws the words as running text, or the lines of it around the cursor if they
// do not all fit. Those that the tree does not show have their hint letters here, and if
// that leaves too little room the others make way. So the tree must have been drawn.
func (t *treeView) drawSentence(p pane, v view) {
	words, first, last := v.words(), max(t.shown[0], 1), min(t.shown[1], len(v.sentence.Words))
	for i, w := range words {
		if letter := v.letter(w.Node); letter != "" && (i+1 < first || i+1 > last) {
			words[i].lead = bracketed(letter)
		}
	}
	lines := t.setSentence(words, p.W)
	if v.pointer != nil && lines > p.H && first <= last {
		words = slices.Replace(words, first-1, last, placed{Node: words[first-1].Node, lead: span{"…", widget.FaintCell}, elided: true})
		lines = t.setSentence(words, p.W)
	}
	focus := 0
	for _, w := range words {
		if w.ID.Word <= v.focus.Word {
			focus = w.y
		}
	}
	top := max(min(focus-p.H/2, lines-p.H), 0)
	rtl := t.window.Face.Reorder && draw.RightToLeft(v.sentence.Text())
	for _, w := range words {
		w.y -= top
		if w.y < 0 || w.y >= p.H {
			continue
		}
		if rtl {
			w.x = p.W - w.x - w.w
		}
		x := p.Text(w.x, w.y, w.lead.text, w.lead.style)
		if !w.elided {
			p.Fit(x, w.y, w.x+w.w-x, w.Word.Form, t.formStyle(v, w.Node))
			t.clickable(p, w.x, w.y, w.w, w.Node)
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
func (t *treeView) drawRows(p pane, v view) {
	ids := idWidth(v)
	left := ids + 3 // the cursor, the ID and the mark
	gap := 1 + min(p.W/(70+10*t.annotated()), 1)
	rows := draw.NewRows(v.nodes)
	lines, columns := t.share(v, rows, p.W-left-3, gap)
	letters := left + 1 + lines + 1 // a hint letter comes where the eye is, and its word makes way
	words := letters
	if v.pointer != nil {
		words += len("[f] ")
	}
	if x := words; p.H > 1 {
		for _, c := range columns {
			p.Fit(x, 0, c.width, c.title, widget.FaintCell.With(draw.Underline))
			x += c.width + gap
		}
		p = p.sub(0, 1, p.W, p.H-1)
	}

	t.top = widget.Scroll(t.top, max(v.index(v.focus), 0), p.H, len(v.nodes), p.H/3)
	visible := v.nodes[t.top:min(len(v.nodes), t.top+p.H)]
	if len(visible) == 0 {
		return
	}
	t.shown = [2]int{visible[0].ID.Word, visible[len(visible)-1].ID.Word}
	rows.Draw(p.Sub(left+1, 0, lines, p.H), t.top, v.index(v.cursor), treePen)
	for y, n := range visible {
		t.drawGutter(p, y, ids, v, n)
		p.spans(letters, y, bracketed(v.letter(n)))
		x := words
		for _, c := range columns {
			s := c.cell(n)
			p.Fit(x, y, c.width, s.text, s.style)
			x += c.width + gap
		}
		t.clickable(p, 0, y, p.W, n)
		if n.ID == (conllu.RowID{NodeID: v.cursor}) {
			t.window.Theme.Shade(p.Sub(0, y, p.W, 1))
		}
	}
	if t.top > 0 {
		p.Text(0, 0, "↑", widget.FaintCell)
	}
	if t.top+p.H < len(v.nodes) {
		p.Text(0, p.H-1, "↓", widget.FaintCell)
	}
}

func (t *treeView) drawGutter(p pane, y, ids int, v view, n draw.Node) {
	if n.IsToken() {
		return
	}
	if n.ID.NodeID == v.cursor {
		p.Text(0, y, "▸", widget.BoldCell)
	}
	p.Right(1+ids, y, n.ID.String(), widget.FaintCell)
	s := t.sign(v, n)
	p.Text(2+ids, y, s.text, s.style)
}

// sign returns what stands beside a node: its mark or its flag.
func (t *treeView) sign(v view, n draw.Node) span {
	flagged := func(note treebank.Note) bool { return n.ID.IsWord() && note.Word == n.ID.Word }
	switch kind := v.mark(n); {
	case kind < editor.Broken && v.own && slices.ContainsFunc(treebank.Flags(t.session.Buffer.Notes), flagged):
		return span{"⚑", widget.NotedCell}
	default:
		return span{marks[kind].sign, markCell(t.window.Theme, kind)}
	}
}

// drawArcs draws the tree with its arcs over the words, and returns its height.
func (t *treeView) drawArcs(p pane, v view) int {
	columns, wanted, _ := t.columns(v)
	columns = append(columns, wanted...)
	under := len(columns) + 2 // with the form and the number
	widths := draw.Widths(v.nodes, t.window.Face, p.W/2)
	for i, n := range v.nodes {
		widths[i] = max(widths[i], len(n.ID.String())+2)
		for j := range wanted {
			c := &columns[2+j]
			if c.short != nil {
				c.cell = c.short
			}
			widths[i] = max(widths[i], min(t.window.Face.Width(c.cell(n).text), leastOther+leastForm))
		}
	}
	arcs := draw.NewArcs(v.nodes, widths, t.window.Face.Reorder && draw.RightToLeft(v.sentence.Text()))
	y := max(min(arcs.Height, p.H-under), 0)
	focus := max(v.index(v.focus), 0)
	t.left = widget.Scroll(t.left, arcs.X[focus]+widths[focus]/2, p.W, arcs.Width, p.W/3)
	arcs.Draw(p.Sub(0, 0, p.W, y), t.left, v.index(v.cursor), treePen)
	t.shown = [2]int{len(v.nodes), 0}
	for i, n := range v.nodes {
		x := arcs.X[i] - t.left
		if n.IsToken() || x+widths[i] <= 0 || x >= p.W {
			continue
		}
		t.shown = [2]int{min(t.shown[0], n.ID.Word), n.ID.Word}
		cells := []span{{n.Word.Form, t.formStyle(v, n)}}
		for _, c := range columns {
			cells = append(cells, c.cell(n))
		}
		if v.pointer != nil { // in the place of the tag, under the word
			cells[1] = bracketed(v.letter(n))
		}
		for row, s := range cells {
			p.Fit(x, y+row, widths[i], s.text, s.style)
			t.clickable(p, x, y+row, widths[i], n)
		}
		p.spans(x, y+under-1, span{n.ID.String() + " ", widget.FaintCell}, t.sign(v, n))
	}
	return min(y+under, p.H)
}
