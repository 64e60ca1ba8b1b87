package tui

import (
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"rehang/corpus/scheme"
)

// A pager is the mode that shows a page of text.
type pager struct {
	title   string
	content func(width int) []line
	top     int
}

func (p *pager) press(e *Editor, key tea.KeyPressMsg) error {
	switch key.String() {
	case "down", "j":
		p.top++
	case "up", "k":
		p.top--
	case "pgdown", "space":
		p.top += e.height - 4
	case "pgup":
		p.top -= e.height - 4
	case "home":
		p.top = 0
	case "end":
		p.top = len(p.content(e.width))
	default:
		e.mode = nil
	}
	return nil
}

func (p *pager) footer() []hint {
	return []hint{{"↑↓ space", "scroll"}, {"esc", "close"}}
}

func (p *pager) draw(e *Editor, body pane) {
	lines := p.content(body.W - 2)
	p.top = max(min(p.top, len(lines)-body.H+1), 0)
	body.Fit(1, 0, body.W*2/3, p.title, boldStyle)
	if rest := len(lines) - p.top - body.H + 1; rest > 0 {
		body.Right(body.W-1, 0, fmt.Sprintf("%d more lines ↓", rest), faintStyle)
	}
	e.drawLines(body.sub(1, 1, body.W-2, body.H-1), lines[p.top:])
}

// legend explains the signs beside the words.
const legend = "? doubtful   * likelier otherwise after your correction   ! breaks a rule   ≠ the annotators differ   ⚑ flagged"

func (e *Editor) showHelp() error {
	e.mode = &pager{title: "Help: keys", content: func(width int) []line {
		const keysWide, nameWide = 11, 16
		var lines []line
		// Correcting comes first, so that the first screenful has what is needed most.
		for _, s := range append([]section{e.keys.sections[1], e.keys.sections[0]}, e.keys.sections[2:]...) {
			lines = append(lines, newLine(span{s.title, labelStyle}))
			for _, c := range s.commands {
				keys, room := strings.Join(c.bound(), " "), width-keysWide-1
				if width >= 110 {
					room -= nameWide
				}
				for i, text := range e.face.Wrap(c.help, max(room, 10)) {
					l := newLine(span{fmt.Sprintf(" %-*s", keysWide, keys), keyStyle}, span{text, plainStyle})
					if keys = ""; i == 0 && width >= 110 {
						l.spans = append(l.spans, span{strings.Repeat(" ", max(min(room, 90)-e.face.Width(text), 0)+1) + c.name, faintStyle})
					}
					lines = append(lines, l)
				}
			}
		}
		return append(append(lines, line{}), e.wrap(width, span{}, legend, faintStyle)...)
	}}
	return nil
}

func (e *Editor) showGuidelines() error {
	e.mode = &pager{title: "Guidelines", content: func(width int) []line {
		var lines []line
		for _, r := range e.Rulings {
			lines = append(append(lines, e.rulingLines(width, r)...), line{})
		}
		for _, list := range [][]scheme.Label{e.Scheme.Labels(), e.Scheme.Constructions()} {
			for _, l := range list {
				lines = append(append(lines, e.guidelineLines(width, l)...), line{})
			}
		}
		return lines
	}}
	return nil
}

func (e *Editor) showWord() error {
	e.mode = &pager{title: e.Sheet.Node().Form, content: func(width int) []line {
		return stack(e.aboutWord(width), 0)
	}}
	return nil
}

func (e *Editor) showPenn() error {
	task := e.Sheet.Task
	if task.Penn == "" {
		return errors.New("this sentence was not converted from a Penn tree")
	}
	var lines []line
	for text := range strings.Lines(task.Penn) {
		lines = append(lines, newLine(span{strings.TrimRight(text, "\n"), plainStyle}))
	}
	lines = append(lines, line{})
	for i, rule := range task.Rules[:min(len(task.Rules), len(task.Start.Words))] {
		w := task.Start.Words[i]
		spans := append([]span{{fmt.Sprintf("%3d ", i+1), faintStyle}, {w.Form + "  ", boldStyle}}, arcSpans(task.Start, w.Head, w.Deprel)...)
		lines = append(lines, newLine(append(spans, span{"  rule ", faintStyle}, span{rule, plainStyle})...))
	}
	e.mode = &pager{title: "Penn tree, and the rule behind each converted arc", content: func(int) []line { return lines }}
	return nil
}
