package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"rehang/editor"
	"rehang/internal/draw"
	"rehang/tui/widget"
)

// A picker is the mode that asks for a line of text, a choice from a list, or both.
type picker struct {
	prompt string
	input  widget.Input
	// accept is given the selected row, or -1. If it fails, the picker stays.
	accept func(row int) error

	// The list, if there is one. refresh is called whenever the text changes.
	refresh func()
	size    func() int
	row     func(i int) line
	at, top int

	numbered bool                        // while nothing is typed, a digit chooses a row
	digits   bool                        // a digit chooses a row although there is text, until a key edits that
	latin    bool                        // every answer is in Latin letters, so keys go by their places
	wide     bool                        // the list covers the tree
	complete func(i int) string          // if set, selecting a row puts this in the text
	search   *editor.Search              // what fills the list, if it fills slowly
	detail   func(row, width int) []line // what stands under the list
	preview  func(row int) view          // what the tree shows meanwhile

	// Tab goes through the variants of the question, if it has any.
	variants []string
	variant  int
}

// ask makes p the question.
func (q *questions) ask(p *picker) error {
	q.mode = p
	p.changed()
	return nil
}

func (p *picker) text() string { return p.input.Text() }

func (p *picker) rows() int {
	if p.size == nil {
		return 0
	}
	return p.size()
}

func (p *picker) changed() {
	p.at, p.top = 0, 0
	if p.complete != nil {
		p.at = -1
	}
	if p.refresh != nil {
		p.refresh()
	}
}

func (p *picker) paste(text string) {
	p.input.Insert(text)
	p.changed()
}

// ready holds the keys that use the list until a search has filled it.
func (p *picker) ready(key tea.KeyPressMsg) bool {
	return !p.search.Running() || key.Text != "" || key.Code == tea.KeyBackspace || key.Code == tea.KeyEscape
}

type pickerAction = func(*picker, *questions) error

var pickerKeys = func() widget.Keymap[pickerAction] {
	move := func(by int) pickerAction { return func(p *picker, _ *questions) error { p.move(by); return nil } }
	return widget.Keymap[pickerAction]{{Title: "Answering a question", Commands: []*widget.Command[pickerAction]{
		widget.Bind("accept", "enter", "accept", "Accept", func(p *picker, q *questions) error { return p.choose(q, p.at) }),
		widget.Bind("cancel", "esc", "cancel", "Cancel", func(_ *picker, q *questions) error { q.mode = nil; return nil }),
		widget.Bind[pickerAction]("pick", "1 2 3 4 5 6 7 8 9", "pick", "Take that row of a numbered list, before anything is typed", nil),
		widget.Bind("down", "down ctrl+n", "", "Next row", move(1)),
		widget.Bind("up", "up shift+tab ctrl+p", "", "Previous row", move(-1)),
		widget.Bind("page-down", "pgdown", "", "Ten rows on", move(10)),
		widget.Bind("page-up", "pgup", "", "Ten rows back", move(-10)),
		widget.Bind("other", "tab", "complete", "Complete the text, or change the question", func(p *picker, _ *questions) error {
			p.variant = (p.variant + 1) % max(len(p.variants), 1)
			p.move(1)
			return nil
		}),
	}}}
}()

// reads returns a key as the question takes it. In free text a letter is itself, even if it has a digit's place.
func (p *picker) reads(pressed tea.KeyPressMsg) tea.KeyPressMsg {
	switch {
	case p.latin && pressed.Text != "?" && pressed.Text != ":": // labels have the colon, which every layout can type
		return widget.Latin(pressed)
	case pressed.Text != "" && !strings.ContainsFunc(pressed.Text, unicode.IsDigit):
		pressed.BaseCode = 0
	}
	return pressed
}

func (p *picker) press(q *questions, pressed tea.KeyPressMsg) error {
	switch c := pickerKeys.Lookup(pressed); {
	case c != nil && c.Action != nil:
		return c.Action(p, q)
	case c != nil && !p.takesText() && c.Index(pressed) < p.rows():
		return p.pick(q, c.Index(pressed))
	}
	before := p.text()
	if err := p.input.Press(pressed); err != nil {
		return err
	}
	p.digits = false
	if p.text() != before {
		p.changed()
	}
	return nil
}

// takesText is false while a digit chooses a row.
func (p *picker) takesText() bool { return !p.digits && (!p.numbered || p.text() != "") }

func (p *picker) move(by int) {
	if p.rows() == 0 {
		return
	}
	if by == -1 && p.at == 0 && p.numbered { // a suffix is at the far end of the ways to split a word
		by = p.rows()
	}
	p.at = min(max(p.at+by, 0), p.rows()-1)
	if p.complete != nil {
		p.input, p.digits = widget.Input{Before: p.complete(p.at)}, false
	}
}

// pick chooses a row that need not be the selected one.
func (p *picker) pick(q *questions, row int) error {
	if p.complete != nil {
		p.input, q.lettered = widget.Input{Before: p.complete(row)}, true // an Enter from habit must not finish the sentence
	}
	return p.choose(q, row)
}

func (p *picker) choose(q *questions, row int) error {
	if row >= p.rows() {
		row = -1
	}
	q.mode = nil
	err := p.accept(row)
	if err != nil && q.mode == nil {
		q.mode = p
	}
	return err
}

// lines returns the part of the list that fits in the given height.
func (p *picker) lines(q *questions, height int) []line {
	p.top = widget.Scroll(p.top, max(p.at, 0), height, p.rows(), 2)
	var lines []line
	for i := p.top; i < min(p.rows(), p.top+height); i++ {
		lead := []span{{"  ", widget.PlainCell}}
		if i == p.at {
			lead[0] = span{"▸ ", widget.BoldCell}
		}
		if !p.takesText() && i < 9 {
			lead = append(lead, span{strconv.Itoa(i+1) + " ", widget.AccentCell})
		} else if p.numbered || p.digits {
			lead = append(lead, span{"  ", widget.PlainCell})
		}
		lines = append(lines, line{spans: append(lead, p.row(i).spans...), selected: i == p.at, click: func() error { return p.pick(q, i) }})
	}
	return lines
}

func (p *picker) title() string {
	if len(p.variants) > 0 {
		return p.prompt + " " + p.variants[p.variant]
	}
	return p.prompt
}

func (p *picker) hints() []key.Binding {
	hints := pickerKeys.Hints("accept")
	if !p.takesText() {
		hints = append(hints, pickerKeys.Hints("pick")...)
	}
	switch {
	case len(p.variants) > 1:
		hints = append(hints, pickerKeys.Hint(draw.Visible(p.variants[(p.variant+1)%len(p.variants)]), "other"))
	case p.complete != nil:
		hints = slices.Concat(hints, pickerKeys.Hints("other"), widget.InputKeys.Hints("clear"))
	case p.rows() > 1:
		hints = append(hints, pickerKeys.Hint("choose", "up", "down"))
	}
	return append(hints, pickerKeys.Hints("cancel")...)
}

// state says how the search that fills the list is going.
func (p *picker) state() string {
	switch r := p.search; {
	case r.Running():
		return fmt.Sprintf(" %d so far ", p.rows())
	case r != nil && r.Err != nil:
		return " " + strings.SplitN(r.Err.Error(), "\n", 2)[0] + " "
	}
	return fmt.Sprintf(" %d found ", p.rows())
}
