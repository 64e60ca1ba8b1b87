package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/draw"
	"rehang/tui/widget"
)

// unlikely is the probability under which an alternative is dimmed.
const unlikely = 0.005

// alternatives returns the word's present reading, and those that the digits take.
func (p *panel) alternatives(width int) (heading []line, choices [][]line) {
	b := p.session.Buffer
	s, w, word := b.Sentence(), b.Node(), b.Word()
	if word == 0 {
		return []line{newLine(span{w.Form, widget.BoldCell}, span{"  an empty node", widget.FaintCell})}, nil
	}
	present := newLine(span{w.Form + " ", widget.BoldCell})
	if prob := b.Hints.Prob(word); prob > 0 {
		present.spans = append(present.spans, span{strings.TrimSpace(percent(prob)) + " ", markCell(p.window.Theme, b.Marks[word-1].Kind)})
	}
	present.spans = append(present.spans, arcSpans(s, w.Head, w.Deprel)...)
	heading = []line{present}
	differing := b.Comparison.Differing(word)
	if len(differing) > 0 && differing[0] != conllu.ID {
		heading = append(heading, wrap(p.window, width, span{marks[editor.Differs].sign, markCell(p.window.Theme, editor.Differs)}, strings.Trim(fmt.Sprint(differing), "[]"), widget.FaintCell)...)
	}
	keys, alternatives, names := p.keys.Named(pickCommand).Keys(), b.Alternatives(), 0
	for _, a := range alternatives {
		if a.From != nil {
			names = max(names, min(p.window.Face.Width(p.session.Buffer.Comparison.Alias(a.From.Name)), max(width-30, 5))+1)
		}
	}
	for i, a := range alternatives[:min(len(alternatives), len(keys))] {
		taken := a.From == nil && a.Head == w.Head && a.Deprel == w.Deprel || a.From != nil && len(p.session.Buffer.Comparison.Differences(a.From, word)) == 0
		spans := append(choiceLead(keys[i], taken), span{percent(a.Prob) + " ", widget.FaintCell})
		if a.From != nil && !inArc(differing) {
			spans[len(spans)-1].text = " " // the probability is the arc's, and would seem to be the value's
		}
		if a.From != nil {
			name := ansi.TruncateWc(p.session.Buffer.Comparison.Alias(a.From.Name), names-1, "…")
			spans = append(spans, span{name + strings.Repeat(" ", max(names-p.window.Face.Width(name), 1)), widget.BoldCell})
			choices = append(choices, p.version(width, spans, a))
			continue
		}
		spans = append(spans, arcSpans(s, a.Head, a.Deprel)...)
		for j := 1; j < len(spans) && a.Prob < unlikely; j++ {
			spans[j].style.Attr |= draw.Faint
		}
		choices = append(choices, []line{newLine(spans...)})
	}
	return heading, choices
}

// choiceLead returns the key of a choice, with a dot if the sentence has it now.
func choiceLead(key string, taken bool) []span {
	if taken {
		return []span{{key, widget.AccentCell}, {"•", widget.GoodCell}}
	}
	return []span{{key, widget.AccentCell}, {" ", widget.PlainCell}}
}

// version returns an annotator's reading after its lead. Values that would be cut off go on lines of their own.
func (p *panel) version(width int, lead []span, a editor.Alternative) []line {
	b := p.session.Buffer
	values, words := versionValues(b.Comparison, a.From, b.Word())
	var arc []span
	if !words {
		arc = arcSpans(b.Sentence(), a.Head, a.Deprel)
	}
	switch {
	case values == "":
		return []line{newLine(append(lead, arc...)...)}
	case spansWidth(p.window, lead)+p.window.Face.Width(values+a.Deprel) < width:
		return []line{newLine(slices.Concat(lead, []span{{values + " ", widget.NotedCell}}, arc)...)}
	}
	return append([]line{newLine(append(lead, arc...)...)}, p.indented(width, values)...)
}

func (p *panel) indented(width int, value string) []line {
	const indent = "   "
	lines := wrap(p.window, width-len(indent), span{}, value, widget.NotedCell)
	for i, l := range lines {
		lines[i].spans = append([]span{{indent, widget.PlainCell}}, l.spans...)
	}
	return lines
}

// dispute returns the name of a disputed cell, and its values.
func (p *panel) dispute(width int, d *editor.Dispute) (heading []line, choices [][]line) {
	heading = wrap(p.window, width, span{marks[editor.Differs].sign, markCell(p.window.Theme, editor.Differs)}, d.Title, widget.BoldCell)
	keys, texts := p.keys.Named(pickCommand).Keys(), make([]string, len(d.Values))
	for i, v := range d.Values {
		texts[i] = v.Text
	}
	for i, text := range whereTheyDiffer(texts)[:min(len(texts), len(keys))] {
		lead := append(choiceLead(keys[i], d.Values[i].Present), span{" " + d.Values[i].Name + " ", widget.BoldCell})
		text = cmp.Or(text, "(none)")
		if spansWidth(p.window, lead)+p.window.Face.Width(text) <= width {
			choices = append(choices, []line{newLine(append(lead, span{text, widget.NotedCell})...)})
		} else {
			choices = append(choices, append([]line{newLine(lead...)}, p.indented(width, text)...))
		}
	}
	return heading, choices
}

// whereTheyDiffer shortens texts, such as translations, by the words that all begin or end with, but for a few.
func whereTheyDiffer(texts []string) []string {
	const context = 3
	var all [][]string
	for _, text := range texts {
		if text != "" {
			all = append(all, strings.Split(text, " "))
		}
	}
	shared := func(at func(words []string, n int) string) (n int) {
		for len(all) > 1 && !slices.ContainsFunc(all, func(words []string) bool { return n >= len(words) || at(words, n) != at(all[0], n) }) {
			n++
		}
		return max(n-context, 0)
	}
	first := shared(func(words []string, n int) string { return words[n] })
	last := shared(func(words []string, n int) string { return words[len(words)-1-n] })
	short := slices.Clone(texts)
	for i, text := range texts {
		words := strings.Split(text, " ")
		if text != "" && !slices.ContainsFunc(all, func(words []string) bool { return first+last >= len(words) }) {
			short[i] = strings.Repeat("… ", min(first, 1)) + strings.Join(words[first:len(words)-last], " ") + strings.Repeat(" …", min(last, 1))
		}
	}
	return short
}

// versionValues returns what an annotation has at a word in the differing columns
// other than the arc, and whether it is the words themselves that differ.
func versionValues(c *editor.Comparison, v *editor.Compared, word int) (text string, words bool) {
	if !slices.Contains(c.Differing(word), conllu.ID) {
		return strings.Join(c.Values(v, word), " "), false
	}
	forms, _ := v.Words(word)
	return cmp.Or(strings.Join(forms, " │ "), "(no word)"), true
}

func inArc(differing []conllu.Column) bool {
	return slices.Contains(differing, conllu.Head) || slices.Contains(differing, conllu.Deprel)
}

// versionText is an annotator's reading in short, for a column beside the tree. The
// arc is written as in DEPS, and left out if only other columns differ.
func versionText(c *editor.Comparison, v *editor.Compared, word int) string {
	text, words := versionValues(c, v, word)
	if w, _ := v.Word(word); !words && inArc(c.Differing(word)) {
		text = w.Get(conllu.Head) + ":" + w.Deprel + " " + text
	}
	return strings.TrimSpace(text)
}
