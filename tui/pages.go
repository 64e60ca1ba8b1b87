package tui

import (
	"errors"
	"fmt"
	"strings"

	"rehang/corpus/scheme"
	"rehang/tui/widget"
)

func (p *panel) guidelinesPage() (*widget.Pager, error) {
	return newPage(p.window, "Guidelines", func(width int) []line {
		var lines []line
		for _, r := range p.session.Rulings.All {
			lines = append(append(lines, p.rulingLines(width, r.Ruling)...), line{})
		}
		for _, list := range [][]scheme.Label{p.session.Scheme.Labels(), p.session.Scheme.Constructions()} {
			for _, l := range list {
				lines = append(append(lines, p.guidelineLines(width, l)...), line{})
			}
		}
		return lines
	}), nil
}

func (p *panel) wordPage() (*widget.Pager, error) {
	return newPage(p.window, p.session.Buffer.Node().Form, func(width int) []line { return stack(p.aboutWord(width), 0) }), nil
}

func (p *panel) pennPage() (*widget.Pager, error) {
	task := p.session.Buffer.Task
	if task.Penn == "" {
		return nil, errors.New("this sentence was not converted from a Penn tree")
	}
	var lines []line
	for text := range strings.Lines(task.Penn) {
		lines = append(lines, newLine(span{strings.TrimRight(text, "\n"), widget.PlainCell}))
	}
	lines = append(lines, line{})
	for i, rule := range task.Rules[:min(len(task.Rules), len(task.Start.Words))] {
		w := task.Start.Words[i]
		spans := append([]span{{fmt.Sprintf("%3d ", i+1), widget.FaintCell}, {w.Form + "  ", widget.BoldCell}}, arcSpans(task.Start, w.Head, w.Deprel)...)
		lines = append(lines, newLine(append(spans, span{"  rule ", widget.FaintCell}, span{rule, widget.PlainCell})...))
	}
	return newPage(p.window, "Penn tree, and the rule behind each converted arc", func(int) []line { return lines }), nil
}
