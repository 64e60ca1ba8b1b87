package tui

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/draw"
	"rehang/internal/report"
	"rehang/treebank"
	"rehang/tui/widget"
)

// The sizes at which the layout changes.
const (
	sideBySide = 70  // columns, for the panel to stand beside the tree
	perColumn  = 40  // more, for each such as the lemmas: if those are cut short, each word must be visited to be read
	spacious   = 120 // columns, for those that are not annotated to be shown
	roomy      = 32  // rows, for the neighbouring sentences to be shown unasked
)

var dot = widget.Faint.Render(" · ")

// View implements tea.Model.
func (e *Editor) View() tea.View {
	w := e.window
	switch {
	case w.TooSmall():
		return w.View()
	case e.page != nil:
		return e.page.View(w, e.header())
	}
	e.body = reusePane(w, e.body, 1, w.Width, w.Height-2)
	caret := e.drawBody(e.body)
	v := w.View(e.header(), e.body.Styled(), w.Footer(e.hints()))
	v.Cursor = caret
	return v
}

// drawBody draws all between the header and the footer, and returns the caret if something is being typed.
func (e *Editor) drawBody(body pane) (caret *tea.Cursor) {
	status := e.status(body.W - 2)
	status = status[:min(len(status), widget.MostStatus)]
	bottom := body.H - len(status)
	if e.asking.mode != nil {
		bottom--
		caret = e.asking.drawPrompt(body.sub(1, body.H-1, body.W-2, 1))
	}
	body.sub(1, bottom, body.W-2, len(status)).lines(status)
	ruled := bottom == body.H // a message takes the rule's place, and so does not move the tree
	if ruled {
		bottom--
		body.Sub(0, bottom, body.W, 1).Fill("─", widget.FaintCell)
	}
	above := body.sub(0, 0, body.W, bottom)
	switch p, picking := e.asking.mode.(*picker); {
	case picking && p.wide:
		above.Sub(0, 0, above.W, 1).Fill("─", widget.FaintCell)
		above.Text(2, 0, p.state(), widget.FaintCell)
		above.sub(1, 1, above.W-2, above.H-1).lines(p.lines(&e.asking, above.H-1))
	case e.session.Buffer != nil:
		split := e.drawBuffer(above)
		if split > 0 && ruled {
			body.Text(split, bottom, "┴", widget.FaintCell)
		}
	case !e.session.Saver.Waiting():
		above.Text(1, 1, "No sentence is waiting for you.", widget.PlainCell)
	}
	return caret
}

// drawBuffer lays out the sentence, its tree and the panel. It returns the column of the line between those two, or 0.
func (e *Editor) drawBuffer(body pane) (split int) {
	b, v := e.session.Buffer, e.asking.view()
	context := (e.window.Height >= roomy) != e.flipContext
	y := e.drawGuide(body)
	neighbour := func(s *conllu.Sentence, before bool) {
		if s == nil || !context {
			return
		}
		lines := wrap(e.window, body.W-2, span{}, s.Text(), widget.FaintCell)
		if n := min(len(lines), 2); before {
			lines = lines[len(lines)-n:]
		} else {
			lines = lines[:n]
		}
		body.sub(1, y, body.W-2, len(lines)).lines(lines)
		y += len(lines)
	}
	neighbour(b.Before, true)
	lines := min(e.tree.setSentence(v.words(), body.W-2), max(e.window.Height/8, 1))
	defer e.tree.drawSentence(body.sub(1, y, body.W-2, lines), v) // once it is known what the tree shows
	y += lines
	if _, text := conllu.SplitComment(treebank.Translation(v.sentence)); text != "" {
		high := max(e.window.Height/16, 1)
		lines := wrap(e.window, body.W-2, span{}, text, widget.FaintCell.With(draw.Italic))
		if len(lines) > high { // the last is cut off, and shows it
			lines[high-1].spans = append(lines[high-1].spans, span{" " + lines[high].spans[0].text, widget.FaintCell.With(draw.Italic)})
		}
		body.sub(1, y, body.W-2, high).lines(lines)
		y += min(len(lines), high)
	}
	neighbour(b.After, false)
	body.Sub(0, y, body.W, 1).Fill("─", widget.FaintCell)
	rule := y
	if walk, hit := e.session.Walk(); hit != nil {
		body.Fit(2, y, body.W/2, fmt.Sprintf(" %d of %d: %s ", walk.At+1, len(walk.Hits), cmp.Or(walk.Title, "matches")), widget.NotedCell)
	}
	y++

	rest := body.sub(0, y, body.W, body.H-y)
	if e.tree.arcs || body.W < sideBySide+perColumn*e.tree.annotated() {
		high := max(rest.H*3/5, rest.H-12)
		if table, ok := e.asking.mode.(*featureTable); ok {
			high = min(high, max(rest.H-2-(len(table.lines(e.window, leastWide, 0))+1)/max(rest.W/(leastWide+2), 1), 4))
		}
		if e.tree.arcs {
			high = e.tree.drawArcs(rest.sub(1, 0, rest.W-2, high), v)
		} else {
			e.tree.drawRows(rest.sub(0, 0, rest.W, high), v)
		}
		rest.Sub(0, high, rest.W, 1).Fill("─", widget.FaintCell)
		drawPanel(rest.sub(1, high+1, rest.W-2, rest.H-high-1), e.panelLines)
		return 0
	}
	const leastPanel, usualPanel, mostPanel = 27, 34, 66
	split = rest.W - min(max((rest.W-perColumn/2*e.tree.annotated())*2/5+2, usualPanel), mostPanel)
	least := leastPanel
	if b.Hints.HasMorphology() {
		least = usualPanel + 8 // an analysis is longer than an arc
	}
	split = min(max(split, e.tree.rowsWidth(v)), rest.W-least) // a deep tree pushes the panel aside
	e.tree.drawRows(rest.sub(0, 0, split, rest.H), v)
	rest.Sub(split, 0, 1, rest.H).Fill("│", widget.FaintCell)
	body.Text(split, rule, "┬", widget.FaintCell)
	drawPanel(rest.sub(split+2, 0, rest.W-split-2, rest.H), e.panelLines)
	return split
}

// panelLines returns the choices of the question being asked, or else what is known of the word under the cursor.
func (e *Editor) panelLines(width, height int) []line {
	p := panel{session: e.session, window: e.window, keys: e.keys}
	if e.asking.mode == nil {
		return p.lines(width, height, e.session.Take)
	}
	if list := e.asking.list(width, height); list != nil {
		return list
	}
	return p.lines(width, height, nil)
}

// status returns what is to be said under the tree: that a save is held up, or the message and any offer of unsaved work.
func (e *Editor) status(width int) []line {
	s, reapply, yield := e.session, e.keys.Key("reapply"), e.keys.Key("yield")
	text, style := s.Message.Text, widget.AlarmCell
	_, stuck := s.Saver.Unsaved()
	switch {
	case errors.Is(stuck, treebank.ErrConflict):
		text = fmt.Sprintf("Conflict: %v. %s merges your edits with it; %s takes their version.", stuck, reapply, yield)
	case errors.Is(stuck, treebank.ErrBusy), errors.Is(stuck, editor.ErrSlow):
		text = fmt.Sprintf("Waiting: %v. Your edits are kept, even if you quit.", stuck)
	case stuck != nil:
		text = fmt.Sprintf("Still trying to save (%s puts the edits aside): %v", yield, stuck)
	case s.Message.Error:
		text = widget.Capitalize(text)
	case text == "" && s.Buffer != nil && e.asking.mode == nil:
		text, style = e.reminder(), widget.NotedCell
	default:
		style = widget.PlainCell
	}
	lines := wrap(e.window, width, span{}, text, style)
	if s.Rescued() > 0 && stuck == nil && e.asking.mode == nil {
		lines = append(lines, wrap(e.window, width, span{}, fmt.Sprintf("Last time, your work on %s could not be saved. %s puts it back; %s declines.",
			report.Count(s.Rescued(), "sentence"), reapply, yield), widget.NotedCell)...)
	}
	return lines
}

// header names the sentence, the person and the source of the hints, and says how the sentence stands.
func (e *Editor) header() string {
	w, s, b, standing := e.window, e.session, e.session.Buffer, e.standing()
	if b == nil {
		return w.Header(widget.Badge.Render(draw.Visible(s.Name)), standing)
	}
	var facts []string
	n, _ := s.Queue.Find(b.Task.ID)
	if n > 0 {
		facts = append(facts, fmt.Sprintf("%d of %d", n, s.Queue.Len()))
	}
	if !s.Files {
		facts = append(facts, s.Name+roles[s.Role].doing)
	}
	left := widget.Faint.Render(" " + draw.Visible(strings.Join(append(facts, b.Hints.Source), " · ")))
	if b.Hints.Awaits != editor.Nothing {
		left += " " + e.activity.View()
	}
	const leastID = 14
	room := w.Width - w.Measure(left+standing) - 5
	if id := tail(w, draw.Visible(b.Sentence().ID()), max(room, leastID)); id != "" {
		left, room = widget.Badge.Render(id)+widget.Faint.Render("·")+left, room-w.Measure(id)
	}
	if n > 0 && w.Width >= spacious && room > widget.BarWidth+2 {
		left += "  " + widget.Bar(widget.Share(n, s.Queue.Len()), widget.BarWidth)
	}
	return w.Header(left, standing)
}

// standing returns what the right of the header says of the sentence and its saving.
func (e *Editor) standing() string {
	var parts []string
	if b := e.session.Buffer; b != nil {
		for _, kind := range []editor.MarkKind{editor.Differs, editor.Broken, editor.Unsure} {
			if n := b.Count(kind); n > 0 && parts == nil {
				parts = append(parts, markStyle(e.window.Theme, kind).Render(fmt.Sprint(n, " ", marks[kind].counted)))
			}
		}
		if b.Flagged() {
			parts = append(parts, widget.Noted.Render("flagged"))
		}
		if b.Finished() {
			parts = append(parts, widget.Good.Render("finished"))
		} else if b.Task.Held == treebank.SentBack {
			parts = append(parts, widget.Noted.Render("sent back"))
		}
	}
	if n := e.session.Letters.Unread(); n > 0 {
		parts = append(parts, widget.Noted.Render(fmt.Sprint("✉ ", n)))
	}
	saving := widget.Faint.Render("saved")
	if unsaved, err := e.session.Saver.Unsaved(); unsaved && err != nil {
		saving = widget.Alarm.Render("NOT SAVED")
	} else if e.Pending() {
		saving = widget.Faint.Render("  ···")
	}
	return strings.Join(append(parts, saving), dot)
}
