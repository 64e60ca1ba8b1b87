package tui

import (
	"strconv"

	tea "charm.land/bubbletea/v2"

	"rehang/editor"
)

// A picker is the mode that asks for a line of text, a choice from a list, or both.
type picker struct {
	prompt string
	input
	// accept is given the selected row, or -1. If it fails, the picker stays.
	accept func(row int) error

	// The list, if there is one. refresh is called whenever the text changes.
	refresh func()
	size    func() int
	row     func(i int) line
	at, top int

	numbered bool                        // while nothing is typed, a digit chooses a row
	wide     bool                        // the list covers the tree
	complete func(i int) string          // if set, selecting a row puts this in the text
	search   *editor.Search              // what fills the list, if it fills slowly
	detail   func(row, width int) []line // what stands under the list
	preview  func(row int) view          // what the tree shows meanwhile

	// Tab goes through the variants of the question, if it has any.
	variants []string
	variant  int
}

// ask makes p the editor's mode.
func (e *Editor) ask(p *picker) error {
	e.mode = p
	p.changed()
	return nil
}

func (p *picker) rows() int {
	if p.size == nil {
		return 0
	}
	return p.size()
}

func (p *picker) changed() {
	if p.at, p.top = 0, 0; p.complete != nil {
		p.at = -1
	}
	if p.refresh != nil {
		p.refresh()
	}
}

func (p *picker) paste(text string) {
	p.insert(text)
	p.changed()
}

// ready holds the keys that use the list until a search has filled it.
func (p *picker) ready(key tea.KeyPressMsg) bool {
	return !p.search.Running() || key.Text != "" || key.Code == tea.KeyBackspace || key.Code == tea.KeyEscape
}

func (p *picker) press(e *Editor, key tea.KeyPressMsg) error {
	digit, _ := strconv.Atoi(key.Text)
	switch name := key.String(); {
	case name == "esc":
		e.mode = nil
	case name == "enter":
		return p.choose(e, p.at)
	case p.numbered && p.text() == "" && digit > 0 && digit <= p.rows():
		return p.choose(e, digit-1)
	case name == "tab" && len(p.variants) > 0:
		p.variant = (p.variant + 1) % len(p.variants)
	case name == "down" || name == "tab" || name == "ctrl+n":
		p.move(1)
	case name == "up" || name == "shift+tab" || name == "ctrl+p":
		p.move(-1)
	case name == "pgdown":
		p.move(10)
	case name == "pgup":
		p.move(-10)
	default:
		before := p.text()
		if p.input.press(key); p.text() != before {
			p.changed()
		}
	}
	return nil
}

func (p *picker) move(by int) {
	if p.rows() == 0 {
		return
	}
	if p.at = min(max(p.at+by, 0), p.rows()-1); p.complete != nil {
		p.input = input{before: p.complete(p.at)}
	}
}

func (p *picker) choose(e *Editor, row int) error {
	if row >= p.rows() {
		row = -1
	}
	e.mode = nil
	err := p.accept(row)
	if err != nil && e.mode == nil {
		e.mode = p
	}
	return err
}

// lines returns the part of the list that fits in the given height.
func (p *picker) lines(e *Editor, height int) []line {
	p.top = scroll(p.top, max(p.at, 0), height, p.rows(), 2)
	var lines []line
	for i := p.top; i < min(p.rows(), p.top+height); i++ {
		lead := []span{{"  ", plainStyle}}
		if i == p.at {
			lead[0] = span{"▸ ", boldStyle}
		}
		if p.numbered && p.text() == "" && i < 9 {
			lead = append(lead, span{strconv.Itoa(i+1) + " ", keyStyle})
		} else if p.numbered {
			lead = append(lead, span{"  ", plainStyle})
		}
		lines = append(lines, line{append(lead, p.row(i).spans...), i == p.at, func() error {
			if p.complete != nil {
				p.input = input{before: p.complete(i)}
			}
			return p.choose(e, i)
		}})
	}
	return lines
}

func (p *picker) title() string {
	if len(p.variants) > 0 {
		return p.prompt + " " + p.variants[p.variant]
	}
	return p.prompt
}

func (p *picker) footer() []hint {
	hints := []hint{{"enter", "accept"}}
	if p.numbered && p.text() == "" {
		hints = append(hints, hint{"1-9", "pick"})
	}
	switch {
	case len(p.variants) > 1:
		hints = append(hints, hint{"tab", p.variants[(p.variant+1)%len(p.variants)]})
	case p.complete != nil:
		hints = append(hints, hint{"tab", "complete"}, hint{"ctrl+u", "clear"})
	case p.rows() > 1:
		hints = append(hints, hint{"↑↓", "choose"})
	}
	return append(hints, hint{"esc", "cancel"})
}
