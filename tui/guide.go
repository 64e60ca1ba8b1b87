package tui

import (
	"strings"

	"rehang/tui/widget"
)

// drawGuide draws the guide's tip on the open sentence, if there is one, and returns its height.
// That is the same for every text that fits, so the tree stays where it is.
func (e *Editor) drawGuide(p pane) int {
	const usual = 3
	if e.session.Guide == nil {
		return 0
	}
	tip := e.session.Guide(e.session.Buffer)
	var lines []line
	for text := range strings.Lines(tip.Text) {
		lines = append(lines, e.tipLines(text, p.W-1)...)
	}
	high := 0
	if lines != nil {
		high = min(max(len(lines), usual), p.H/3)
	}
	p.sub(0, 0, p.W, high).lines(lines)
	p.Sub(0, high, p.W, 1).Fill("─", widget.FaintCell)
	p.spans(2, high, append(e.tipLines(tip.Title, p.W)[0].spans, span{" ", widget.PlainCell})...)
	return high + 1
}

// tipLines sets a line of a tip. A word in braces stands out, and if it names a command it is that one's key.
func (e *Editor) tipLines(text string, width int) []line {
	var words []span
	for word := range strings.FieldsSeq(text) {
		name, rest, lit := strings.Cut(strings.TrimPrefix(word, "{"), "}")
		switch {
		case !lit:
			words = append(words, span{word, widget.PlainCell})
		case e.keys.Named(name) != nil:
			words = append(words, span{e.keys.Key(name) + rest, widget.AccentCell})
		default:
			words = append(words, span{name + rest, widget.AccentCell})
		}
	}
	return flow(e.window, width, nil, words...)
}
