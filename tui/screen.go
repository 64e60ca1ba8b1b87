package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/draw"
)

// The sizes at which the layout changes.
const (
	minWidth, minHeight = 30, 8
	sideBySide          = 70  // columns, for the panel to stand beside the tree
	spacious            = 120 // columns, for those that are not annotated to be shown
	roomy               = 32  // rows, for the neighbouring sentences to be shown unasked
)

// View implements tea.Model.
func (e *Editor) View() tea.View {
	e.zones = nil
	screen := pane{Grid: draw.NewGrid(e.width, e.height, e.face)}
	var v tea.View
	if e.width < minWidth || e.height < minHeight {
		screen.Fit(0, 0, e.width, "The window is too small.", plainStyle)
	} else {
		v.Cursor = e.draw(screen)
	}
	v.Content, v.AltScreen, v.MouseMode = screen.Styled(), true, tea.MouseModeCellMotion
	return v
}

// draw draws the screen, and returns the caret if something is being typed.
func (e *Editor) draw(screen pane) *tea.Cursor {
	e.drawHeader(screen.sub(1, 0, screen.W-2, 1))
	status := e.status(screen.W - 2)
	status = status[:min(len(status), 3)]
	bottom := screen.H - 1 // the first row under the body
	var caret *tea.Cursor
	switch m := e.mode.(type) {
	case *picker:
		bottom--
		caret = drawPrompt(screen.sub(1, bottom, screen.W-2, 1), m.title(), &m.input)
	case *pointer:
		bottom--
		caret = drawPrompt(screen.sub(1, bottom, screen.W-2, 1), m.prompt, &input{before: m.number})
	default:
		if len(status) == 0 {
			bottom-- // so that a message does not move the tree
		}
	}
	bottom -= len(status)
	e.drawLines(screen.sub(1, bottom, screen.W-2, len(status)), status)
	e.drawFooter(screen.sub(1, screen.H-1, screen.W-2, 1))

	body := screen.sub(0, 1, screen.W, bottom-1)
	p, picking := e.mode.(*picker)
	switch page, paging := e.mode.(*pager); {
	case paging:
		page.draw(e, body)
	case picking && p.wide:
		body.Sub(0, 0, body.W, 1).Fill("─", faintStyle)
		body.Text(2, 0, searchState(p), faintStyle)
		e.drawLines(body.sub(1, 1, body.W-2, body.H-1), p.lines(e, body.H-1))
	case e.Sheet != nil:
		e.drawSheet(body)
	case !e.Waiting():
		body.Text(1, 1, "No sentence is waiting for you.", plainStyle)
	}
	return caret
}

func searchState(p *picker) string {
	switch r := p.search; {
	case r.Running():
		return fmt.Sprintf(" %d so far ", p.rows())
	case r != nil && r.Err != nil:
		return " " + strings.SplitN(r.Err.Error(), "\n", 2)[0] + " "
	}
	return fmt.Sprintf(" %d found ", p.rows())
}

func drawPrompt(row pane, prompt string, in *input) *tea.Cursor {
	x := row.Text(row.Fit(0, 0, row.W*2/3, prompt, boldStyle), 0, ": ", boldStyle)
	return tea.NewCursor(row.x+x+in.draw(row.Sub(x, 0, row.W-x, 1)), row.y)
}

// status returns what is to be said under the tree: that a save is held up, or else the message.
func (e *Editor) status(width int) []line {
	switch _, err := e.Unsaved(); {
	case errors.Is(err, editor.ErrConflict):
		return e.wrap(width, span{}, fmt.Sprintf("Conflict: %v. %s reapplies your edits; %s takes their version.",
			err, e.keys.key("reapply"), e.keys.key("yield")), errorStyle)
	case errors.Is(err, editor.ErrBusy):
		return e.wrap(width, span{}, fmt.Sprintf("Waiting: %v. Your edits are kept, and tried again.", err), errorStyle)
	case err != nil:
		return e.wrap(width, span{}, fmt.Sprintf("Still trying to save (%s puts the edits aside): %v", e.keys.key("yield"), err), errorStyle)
	case e.Message.Error:
		return e.wrap(width, span{}, capitalize(e.Message.Text), errorStyle)
	}
	return e.wrap(width, span{}, e.Message.Text, plainStyle)
}

func capitalize(s string) string {
	if first, _, _ := strings.Cut(s, " "); s == "" || s[0] >= 0x80 || strings.ContainsAny(first, "./") {
		return s // it begins with a file's name or a word of the corpus
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

func (e *Editor) drawHeader(row pane) {
	dot := span{" · ", faintStyle}
	right := e.standing()
	x := row.W
	for i, s := range slices.Backward(right) {
		if x = row.Right(x, 0, s.text, s.style); i > 0 {
			x = row.Right(x, 0, dot.text, dot.style)
		}
	}
	sh := e.Sheet
	if sh == nil {
		row.Text(0, 0, e.Name, boldStyle)
		return
	}
	var facts []string
	if n, of := e.Position(); n > 0 {
		facts = append(facts, fmt.Sprintf("%d of %d", n, of))
	}
	if !e.Files {
		facts = append(facts, e.Name+[...]string{editor.Adjudicating: " adjudicating", editor.Reviewing: " reviewing"}[e.Role])
	}
	facts = append(facts, e.ModelName())
	id := sh.Sentence().ID()
	row = row.sub(0, 0, x-2, 1)
	rest := dot.text + strings.Join(facts, dot.text)
	if id == "" {
		rest = rest[len(dot.text):]
	}
	const leastID = 14
	row.spans(0, 0, span{e.tail(id, max(row.W-row.Width(rest), leastID)), boldStyle}, span{rest, faintStyle})
}

// standing returns what the right of the header says of the sentence and its saving.
func (e *Editor) standing() []span {
	var spans []span
	if sh := e.Sheet; sh != nil {
		differ, invalid := sh.Count(editor.Differs), sh.Count(editor.Broken)
		switch doubtful := sh.Count(editor.Unsure); {
		case differ > 0:
			spans = append(spans, span{fmt.Sprintf("%d differ", differ), e.theme.mark(editor.Differs)})
		case invalid > 0:
			spans = append(spans, span{fmt.Sprintf("%d invalid", invalid), errorStyle})
		case doubtful > 0:
			spans = append(spans, span{fmt.Sprintf("%d doubtful", doubtful), e.theme.mark(editor.Unsure)})
		}
		if sh.Flagged() {
			spans = append(spans, span{"flagged", noteStyle})
		}
		if sh.Finished() {
			spans = append(spans, span{"finished", goodStyle})
		}
	}
	switch unsaved, err := e.Unsaved(); {
	case unsaved && err != nil:
		return append(spans, span{"NOT SAVED", errorStyle})
	case e.Pending():
		return append(spans, span{"  ···", faintStyle})
	}
	return append(spans, span{"saved", faintStyle})
}

// A hint is a key in the footer.
type hint struct{ key, does string }

func (e *Editor) hints() []hint {
	if e.mode != nil {
		return e.mode.footer()
	}
	var hints []hint
	add := func(name, does string) {
		if key := e.keys.key(name); key != "" && !slices.Contains(hints, hint{key, does}) {
			hints = append(hints, hint{key, does})
		}
	}
	if sh := e.Sheet; sh != nil {
		walk, hit := e.Walk()
		if hit != nil && hit.Fix != nil {
			add("fix", "fix")
		}
		if hit != nil && (hit.Fix != nil || hit.Suspect) {
			add("dismiss", "dismiss")
		}
		if len(walk.Hits) > 0 {
			add("next-hit", "next match")
		}
		if walk.CanReturn() {
			add("cancel", "back")
		}
		if sh.Count(editor.Suggested) > sh.Count(editor.Broken) || sh.Sentence().Root() == 0 && !sh.Task.Scratch {
			add("suggestions", "take all")
		}
		if sh.Finished() {
			add("quit", "quit")
		}
		add(pickCommand, "pick")
		add("head", "head")
		add("label", "label")
		add("next-doubt", [...]string{editor.Annotating: "doubt", editor.Adjudicating: "next", editor.Reviewing: "next"}[e.Role])
		add("finish", [...]string{editor.Annotating: "accept", editor.Adjudicating: "decide", editor.Reviewing: "go on"}[e.Role])
		for _, h := range []hint{{"undo", "undo"}, {"flag", "flag"}, {"jump", "go to"}, {"upos", "tag"}, {"precedents", "precedents"},
			{"search", "search"}, {"list", "sentences"}, {"view", "view"}, {"history", "history"}} {
			add(h.key, h.does)
		}
	}
	add("quit", "quit")
	add("help", "help")
	return hints
}

// drawFooter draws the hints that fit, and always the last.
func (e *Editor) drawFooter(row pane) {
	hints := e.hints()
	width := func(h hint) int { return row.Width(h.key+h.does) + 3 }
	x := 0
	for i, h := range hints {
		if last := hints[len(hints)-1]; i == len(hints)-1 || x+width(h)+width(last)-2 <= row.W {
			x = row.spans(x, 0, span{h.key, keyStyle}, span{" " + h.does, faintStyle}) + 2
		} else if i < len(hints)-1 {
			row.spans(x, 0, span{last.key, keyStyle}, span{" " + last.does, faintStyle})
			return
		}
	}
}

// drawSheet lays out the sentence, its tree and the panel.
func (e *Editor) drawSheet(body pane) {
	sh, v := e.Sheet, e.view()
	context := (e.height >= roomy) != e.flipContext
	y := 0
	neighbour := func(s *conllu.Sentence, before bool) {
		if s == nil || !context {
			return
		}
		lines := e.wrap(body.W-2, span{}, s.Text(), faintStyle)
		if n := min(len(lines), 2); before {
			lines = lines[len(lines)-n:]
		} else {
			lines = lines[:n]
		}
		e.drawLines(body.sub(1, y, body.W-2, len(lines)), lines)
		y += len(lines)
	}
	neighbour(sh.Before, true)
	words, lines := e.drawSentence(body.sub(1, y, body.W-2, max(e.height/8, 1)), v)
	defer e.drawLetters(body.sub(0, y, body.W, lines), v, words) // once it is known what the tree shows
	y += lines
	neighbour(sh.After, false)
	body.Sub(0, y, body.W, 1).Fill("─", faintStyle)
	rule := y
	if walk, hit := e.Walk(); hit != nil {
		body.Fit(2, y, body.W/2, fmt.Sprintf(" %d of %d: %s ", walk.At+1, len(walk.Hits), cmp.Or(walk.Title, "matches")), noteStyle)
	}
	y++

	rest := body.sub(0, y, body.W, body.H-y)
	if e.arcs || body.W < sideBySide {
		high := max(rest.H*3/5, rest.H-12)
		if e.arcs {
			high = e.drawArcs(rest.sub(1, 0, rest.W-2, high), v)
		} else {
			e.drawRows(rest.sub(0, 0, rest.W, high), v)
		}
		rest.Sub(0, high, rest.W, 1).Fill("─", faintStyle)
		e.drawPanel(rest.sub(1, high+1, rest.W-2, rest.H-high-1))
		return
	}
	const leastPanel, usualPanel, mostPanel = 27, 34, 66
	split := rest.W - min(max(rest.W*2/5+2, usualPanel), mostPanel)
	split = min(max(split, e.rowsWidth(v)), rest.W-leastPanel) // a deep tree pushes the panel aside
	e.drawRows(rest.sub(0, 0, split, rest.H), v)
	rest.Sub(split, 0, 1, rest.H).Fill("│", faintStyle)
	body.Text(split, rule, "┬", faintStyle)
	e.drawPanel(rest.sub(split+2, 0, rest.W-split-2, rest.H))
}
