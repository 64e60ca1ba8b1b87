package tui

import (
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/draw"
	"rehang/tui/widget"
)

// questions are what the editor asks before it acts: a head, a label, a search.
type questions struct {
	session *editor.Session
	window  *widget.Window

	mode     mode // the one being asked, or nil
	lettered bool // the last was answered with a hint letter, or a digit where text is typed
}

// A mode is a question, which has the keys until it is answered.
type mode interface {
	// press handles a key. The mode ends itself by clearing q.mode.
	press(q *questions, pressed tea.KeyPressMsg) error
	// hints returns its keys for the footer.
	hints() []key.Binding
	// takesText reports whether any character would be part of the answer.
	takesText() bool
}

func (q *questions) panel() *panel { return &panel{session: q.session, window: *q.window} }

// drawPrompt draws the question in a row, and returns the caret.
func (q *questions) drawPrompt(row pane) *tea.Cursor {
	var prompt string
	var in widget.Input
	switch m := q.mode.(type) {
	case *picker:
		prompt, in = m.title(), m.input
	case *featureTable:
		prompt, in = "Features of "+m.buffer.Node().Form+" "+m.buffer.Node().UPOS, widget.Input{Before: brief(m.buffer.Node().Feats)}
	case *pointer:
		prompt, in = m.prompt, widget.Input{Before: m.number}
	}
	x := row.Text(row.Fit(0, 0, row.W*2/3, prompt, widget.AccentCell), 0, ": ", widget.AccentCell)
	return tea.NewCursor(row.x+x+in.Draw(row.Sub(x, 0, row.W-x, 1)), row.y)
}

// list returns the choices for the panel, or nil if the question has none.
func (q *questions) list(width, height int) []line {
	switch m := q.mode.(type) {
	case *featureTable:
		return m.lines(*q.window, width, height)
	case *pointer:
		if m.heads != nil {
			return m.lines(q, height)
		}
	case *picker:
		if m.rows() == 0 {
			break
		}
		var detail []line
		if m.detail != nil && m.at >= 0 {
			detail = m.detail(m.at, width)
		}
		return stack([][]line{m.lines(q, max(min(height-len(detail)-1, height*2/3), min(height, 9))), detail}, height)
	}
	return nil
}

// view returns the tree to draw while the question is asked.
func (q *questions) view() view {
	b := q.session.Buffer
	v := view{sentence: b.Sentence(), marks: b.Marks, cursor: b.Cursor, focus: b.Cursor, own: true}
	switch m := q.mode.(type) {
	case *pointer:
		v.pointer = m
		if head := m.at.Word; m.heads != nil && m.at != b.Cursor && head != b.Node().Head {
			v.sentence = v.sentence.Clone()
			_, _ = v.sentence.Attach(b.Word(), head, q.session.Buffer.LabelWith(head)) // if it cannot be done, the tree shows no change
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

// clickOn chooses a node for the pointer, or moves the cursor to it.
// A click on the word under the cursor asks for its head.
func (q *questions) clickOn(id conllu.NodeID) error {
	b := q.session.Buffer
	if _, open := q.mode.(*featureTable); open {
		q.mode = nil
	}
	switch p, pointing := q.mode.(*pointer); {
	case pointing && slices.Contains(p.targets, id):
		return p.choose(q, id)
	case pointing:
		q.mode = nil
	case q.mode != nil:
	case id == b.Cursor && b.Word() > 0:
		return q.askHead()
	default:
		b.Go(id)
	}
	return nil
}
