package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/editor/advice"
	"rehang/treebank"
	"rehang/tui/widget"
)

// A panel says what is known of the word under the cursor, in lines for the grid.
type panel struct {
	session *editor.Session
	window  widget.Window
	keys    widget.Keymap[action]
	full    bool // it is the word's own page, and leaves nothing out
}

// leastWide is the width of a column of the panel, where it has several.
const leastWide = 36

// drawPanel draws the lines that content gives for a size. In a wide pane they run over several columns.
func drawPanel(p pane, content func(width, height int) []line) {
	const gutter = 3
	n := min(max((p.W+gutter)/(leastWide+gutter), 1), 3)
	wide := (p.W+gutter)/n - gutter
	lines := content(wide, p.H*n)
	high := min(p.H, max(editor.MaxAlternatives+1, (len(lines)+n-1)/n+1))
	for i := 0; i < n && len(lines) > 0; i++ {
		if len(lines[0].spans) == 0 {
			lines = lines[1:]
		}
		end := min(len(lines), high)
		if next := slices.IndexFunc(lines[:end], func(l line) bool { return l.opensColumn }); next > 0 && i < n-1 {
			end = next
		}
		p.sub(i*(wide+gutter), 0, wide, high).lines(lines[:end])
		lines = lines[end:]
	}
}

// lines returns the choices that the digits take, and then all else. take, if set, answers a click on a choice.
func (p *panel) lines(width, height int, take func(n int) error) []line {
	heading, choices := p.alternatives(width)
	if d := p.session.Buffer.Dispute(); d != nil {
		heading, choices = p.dispute(width, d)
	}
	analyses := p.analyses(width, take != nil)
	if spare := height - len(analyses) - 4; len(analyses) > 0 { // the least likely arcs make way
		const leastArcs = 4
		choices = choices[:min(len(choices), max(spare, leastArcs))]
		if height/2 < len(choices)+3 && width >= leastWide {
			choices = choices[:min(len(choices), leastArcs+1)]
		}
	}
	for i, choice := range choices {
		for _, l := range choice {
			if take != nil {
				l.click = func() error { return take(i + 1) }
			}
			heading = append(heading, l)
		}
	}
	return stack(slices.Insert(append([][]line{heading}, p.aboutWord(width)...), 2, analyses), height)
}

// stack joins the blocks that are not empty, with blank lines between them if
// they then still fit in height. A height of 0 is no limit.
func stack(blocks [][]line, height int) []line {
	blocks = slices.DeleteFunc(blocks, func(b []line) bool { return len(b) == 0 })
	spare := height - len(slices.Concat(blocks...))
	var lines []line
	for i, b := range blocks {
		if i > 0 && (height == 0 || i <= spare || i == 1 && len(blocks[0]) < height-6) {
			lines = append(lines, line{})
		}
		lines = append(lines, b...)
	}
	return lines
}

// aboutWord returns the blocks that follow the alternatives, the most pressing first.
func (p *panel) aboutWord(width int) [][]line {
	return [][]line{
		append(p.warningLines(width), p.heldLines(width)...), p.noteLines(width), p.precedentLines(width),
		p.labelLines(width, p.session.Buffer.Node().Deprel), p.columnLines(width), p.commentLines(width),
	}
}

func (p *panel) warningLines(width int) []line {
	b := p.session.Buffer
	var lines []line
	if _, hit := p.session.Walk(); hit != nil && (hit.Word == b.Cursor.Word || hit.Word == 0) {
		lines = wrap(p.window, width, span{}, hit.Reason, widget.NotedCell)
		if hit.Fix != nil {
			lines = append(lines, wrap(p.window, width, span{p.keys.Key("fix"), widget.AccentCell}, hit.Proposal, widget.BoldCell)...)
		}
	}
	mark := b.Marks[max(b.Cursor.Word, 1)-1]
	for _, f := range b.Faults {
		if max(f.Word, 1) != max(b.Cursor.Word, 1) {
			continue
		}
		kind := editor.Unsure
		if f.Severity == scheme.Error {
			kind = editor.Broken
		}
		if f.Message == mark.Reason {
			mark.Reason = ""
		}
		lines = append(lines, wrap(p.window, width, span{}, marks[kind].sign+" "+widget.Capitalize(f.Message), markCell(p.window.Theme, kind))...)
	}
	if mark.Reason != "" {
		lines = append(lines, wrap(p.window, width, span{}, marks[mark.Kind].sign+" "+mark.Reason, markCell(p.window.Theme, mark.Kind))...)
	}
	if b.Reason != "" {
		lines = append(lines, wrap(p.window, width, span{"Reason:", widget.FaintCell}, b.Reason, widget.PlainCell)...)
	}
	return lines
}

var noteLeads = map[treebank.NoteKind]string{
	treebank.Flag: "⚑", treebank.Resolve: "Resolved by", treebank.Rule: "Ruled by", treebank.Dismiss: "Dismissed by", treebank.Withdraw: "Withdrawn by",
	treebank.SendBack: "Sent back by",
}

// noteLines returns the sentence's thread: what bears on the work in hand, or all of it on the word's own page.
func (p *panel) noteLines(width int) []line {
	b := p.session.Buffer
	notes := b.Thread()
	if p.full {
		notes = b.Notes
	}
	var lines []line
	for _, n := range notes {
		lead := noteLeads[n.Kind] + " " + p.session.Buffer.Comparison.Alias(n.Author)
		if n.To != "" && n.To != p.session.Name {
			lead += " to " + b.Comparison.Alias(n.To)
		}
		if n.Word > 0 && n.Word <= len(b.Marks) {
			lead += fmt.Sprintf(" on %d %s", n.Word, b.Sentence().Word(n.Word).Form)
		}
		if n.Text != "" {
			lead += ":"
		}
		lines = append(lines, wrap(p.window, width, span{lead, widget.NotedCell}, n.Text, widget.PlainCell)...)
	}
	return lines
}

func (p *panel) precedentLines(width int) []line {
	b, found := p.session.Buffer, p.session.Buffer.Precedents()
	tally := func(lead string, tallies []advice.Tally) line {
		l := newLine(span{lead, widget.FaintCell})
		used := p.window.Face.Width(lead)
		for i, t := range tallies {
			count := " " + strconv.Itoa(t.Count)
			used += 1 + p.window.Face.Width(t.Label) + len(count)
			if used > width && i > 0 {
				break
			}
			style := widget.PlainCell
			if t.Label == b.Node().Deprel {
				style = widget.LabelCell
			}
			l.spans = append(l.spans, span{" " + t.Label, style}, span{count, widget.FaintCell})
		}
		return l
	}
	var lines []line
	switch {
	case len(found.Word) == 0:
	case found.Some:
		lines = append(lines, tally("Latest uses:", found.Word))
	case p.session.Files:
		lines = append(lines, tally("Elsewhere:", found.Word))
	default:
		lines = append(lines, tally("In gold:", found.Word))
	}
	if len(found.Pair) > 0 {
		lines = append(lines, tally("under "+b.Sentence().Word(b.Node().Head).Form+":", found.Pair))
	}
	return lines
}

// labelLines returns the rulings and guidelines that bear on giving the word a label.
func (p *panel) labelLines(width int, label string) []line {
	guidelines, rulings := p.session.Guidelines(label)
	var lines []line
	for _, r := range rulings {
		lines = append(lines, p.rulingLines(width, r)...)
	}
	for _, g := range guidelines {
		lines = append(lines, p.guidelineLines(width, g)...)
	}
	return lines
}

func (p *panel) guidelineLines(width int, g scheme.Label) []line {
	lines := wrap(p.window, width, span{g.Name + ":", widget.LabelCell}, g.Guideline, widget.PlainCell)
	return append(lines, wrap(p.window, width, span{}, g.Example, widget.FaintCell)...)
}

// columnLines returns the word's other columns, and where its first reading came from.
func (p *panel) columnLines(width int) []line {
	b := p.session.Buffer
	w, task := b.Node(), b.Task
	var lines []line
	add := func(name, value string) {
		if value != "" {
			lines = append(lines, wrap(p.window, width, span{name, widget.FaintCell}, strings.ReplaceAll(value, "|", " "), widget.PlainCell)...)
		}
	}
	if p.full {
		lines = wrap(p.window, width, span{conllu.Form.String(), widget.FaintCell}, w.Form, widget.PlainCell)
	}
	for _, c := range []conllu.Column{conllu.Lemma, conllu.XPOS, conllu.Feats, conllu.Deps, conllu.Misc} {
		add(c.String(), w.Get(c))
	}
	for i, name := range b.Sentence().Columns.Extra() {
		if i < len(w.Extra) {
			add(name, w.Extra[i])
		}
	}
	if id := b.Word(); id > 0 && task.Start != nil && !task.Scratch && task.Start.SameWords(b.Sentence()) {
		if was := task.Start.Word(id); was.Head != conllu.NoHead && (was.Head != w.Head || was.Deprel != w.Deprel) {
			add("WAS", advice.Describe(task.Start, was.Head, was.Deprel)+" ("+task.Source+")")
		}
		if id <= len(task.Rules) {
			add("RULE", task.Rules[id-1])
		}
	}
	return lines
}

// commentLines returns the sentence's comments, such as a speaker. Those that
// every sentence has, and the translation, are only on the word's own page.
func (p *panel) commentLines(width int) []line {
	var lines []line
	for _, comment := range p.session.Buffer.Sentence().Comments {
		key, _ := conllu.SplitComment(comment)
		routine := key == "sent_id" || key == "text" || strings.HasPrefix(key, "newpar") || strings.HasPrefix(key, "rehang_") && key != treebank.NoteKey
		if !routine && comment != treebank.Translation(p.session.Buffer.Sentence()) || p.full {
			lines = append(lines, wrap(p.window, width, span{}, comment, widget.FaintCell)...)
		}
	}
	return lines
}
