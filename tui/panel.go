package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/internal/draw"
)

// drawPanel draws what is known of the word under the cursor, or the list of
// the question being asked. In a wide pane it runs over several columns.
func (e *Editor) drawPanel(p pane) {
	const leastWide, gutter = 36, 3
	n := min(max((p.W+gutter)/(leastWide+gutter), 1), 3)
	wide := (p.W+gutter)/n - gutter
	lines := e.panel(wide, p.H*n)
	high := min(p.H, max(editor.MaxAlternatives+1, (len(lines)+n-1)/n+1))
	for i := 0; i < n && len(lines) > 0; i++ {
		if len(lines[0].spans) == 0 {
			lines = lines[1:]
		}
		e.drawLines(p.sub(i*(wide+gutter), 0, wide, high), lines)
		lines = lines[min(len(lines), high):]
	}
}

func (e *Editor) panel(width, height int) []line {
	switch m := e.mode.(type) {
	case *pointer:
		if m.heads != nil {
			return m.lines(e, height)
		}
	case *picker:
		if m.rows() == 0 {
			break
		}
		var detail []line
		if m.detail != nil && m.at >= 0 {
			detail = m.detail(m.at, width)
		}
		list := m.lines(e, max(min(height-len(detail)-1, height*2/3), min(height, 9)))
		return stack([][]line{list, detail}, height)
	}
	return stack(append([][]line{e.alternativeLines(width)}, e.aboutWord(width)...), height)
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

// unlikely is the probability under which an alternative is dimmed.
const unlikely = 0.005

// alternativeLines returns the word's present reading, and those that the digits take.
func (e *Editor) alternativeLines(width int) []line {
	sh := e.Sheet
	s, w := sh.Sentence(), sh.Node()
	if sh.Word() == 0 {
		return []line{newLine(span{w.Form, boldStyle}, span{"  an empty node", faintStyle})}
	}
	heading := newLine(span{w.Form + " ", boldStyle})
	if p := e.Prob(); p > 0 {
		heading.spans = append(heading.spans, span{strings.TrimSpace(percent(p)) + " ", e.theme.mark(sh.Marks[sh.Word()-1].Kind)})
	}
	heading.spans = append(heading.spans, arcSpans(s, w.Head, w.Deprel)...)
	lines := []line{heading}
	keys, names := e.keys.byName[pickCommand].keys, 0
	for _, a := range e.Alternatives() {
		if a.From != nil {
			names = max(names, min(e.face.Width(e.Alias(a.From.Name)), max(width-30, 5))+1)
		}
	}
	for i, a := range e.Alternatives()[:min(len(e.Alternatives()), len(keys))] {
		taken := span{" ", plainStyle}
		if a.From == nil && a.Head == w.Head && a.Deprel == w.Deprel || a.From != nil && len(e.Differences(a.From, sh.Word())) == 0 {
			taken = span{"•", goodStyle}
		}
		spans := []span{{keys[i], keyStyle}, taken, {percent(a.Prob) + " ", faintStyle}}
		if a.From != nil {
			name := ansi.TruncateWc(e.Alias(a.From.Name), names-1, "…")
			spans = append(spans, span{name + strings.Repeat(" ", max(names-e.face.Width(name), 1)), boldStyle})
			spans = append(spans, e.versionSpans(a)...)
		} else {
			spans = append(spans, arcSpans(s, a.Head, a.Deprel)...)
		}
		for j := 1; j < len(spans) && a.From == nil && a.Prob < unlikely; j++ {
			spans[j].style.Attr |= draw.Faint
		}
		l := newLine(spans...)
		if e.mode == nil {
			l.click = func() error { return e.Take(i + 1) }
		}
		lines = append(lines, l)
	}
	return lines
}

// disputed returns the columns in which any annotation differs from the sheet at a word.
func (e *Editor) disputed(word int) []conllu.Column {
	var columns []conllu.Column
	for i := range e.Sheet.Versions {
		columns = append(columns, e.Differences(&e.Sheet.Versions[i], word)...)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// versionValues returns what an annotation has at a word in the disputed columns
// other than the arc, and whether it is the words themselves that are disputed.
func (e *Editor) versionValues(v *editor.Compared, word int) (text string, words bool) {
	w, _ := v.Word(word)
	for _, c := range e.disputed(word) {
		switch c {
		case conllu.ID:
			if forms, _ := v.Words(word); len(forms) > 0 {
				return strings.Join(forms, " │ "), true
			}
			return "(no word)", true
		case conllu.Head, conllu.Deprel:
		default:
			text += orBlank(w.Get(c)) + " "
		}
	}
	return text, false
}

func (e *Editor) versionSpans(a editor.Alternative) []span {
	text, words := e.versionValues(a.From, e.Sheet.Word())
	spans := []span{{text, noteStyle}}
	if words {
		return spans
	}
	return append(spans, arcSpans(e.Sheet.Sentence(), a.Head, a.Deprel)...)
}

// versionText is versionSpans in short, for a column beside the tree. The arc is
// written as in DEPS, and left out if only other columns are disputed.
func (e *Editor) versionText(v *editor.Compared, word int) string {
	text, words := e.versionValues(v, word)
	disputed := e.disputed(word)
	if w, _ := v.Word(word); !words && (slices.Contains(disputed, conllu.Head) || slices.Contains(disputed, conllu.Deprel)) {
		text = w.Get(conllu.Head) + ":" + w.Deprel + " " + text
	}
	return strings.TrimSpace(text)
}

// aboutWord returns the blocks that follow the alternatives, the most pressing first.
func (e *Editor) aboutWord(width int) [][]line {
	return [][]line{
		e.warningLines(width), e.noteLines(width), e.precedentLines(width),
		e.labelLines(width, e.Sheet.Node().Deprel), e.columnLines(width), e.commentLines(width),
	}
}

func (e *Editor) warningLines(width int) []line {
	sh := e.Sheet
	var lines []line
	if _, hit := e.Walk(); hit != nil && (hit.Word == sh.Cursor.Word || hit.Word == 0) {
		lines = e.wrap(width, span{}, hit.Reason, noteStyle)
		if hit.Fix != nil {
			lines = append(lines, e.wrap(width, span{e.keys.key("fix"), keyStyle}, hit.Proposal, boldStyle)...)
		}
	}
	mark := sh.Marks[max(sh.Cursor.Word, 1)-1]
	for _, f := range sh.Faults {
		if max(f.Word, 1) != max(sh.Cursor.Word, 1) {
			continue
		}
		kind := editor.Unsure
		if f.Severity == scheme.Error {
			kind = editor.Broken
		}
		if f.Message == mark.Reason {
			mark.Reason = ""
		}
		lines = append(lines, e.wrap(width, span{}, signs[kind]+" "+capitalize(f.Message), e.theme.mark(kind))...)
	}
	if mark.Reason != "" {
		lines = append(lines, e.wrap(width, span{}, signs[mark.Kind]+" "+mark.Reason, e.theme.mark(mark.Kind))...)
	}
	if sh.Reason != "" {
		lines = append(lines, e.wrap(width, span{"Reason:", faintStyle}, sh.Reason, plainStyle)...)
	}
	return lines
}

var noteLeads = map[editor.NoteKind]string{
	editor.Flag: "⚑", editor.Resolve: "Resolved by", editor.Ruling: "Ruled by", editor.Dismiss: "Dismissed by", editor.Withdraw: "Withdrawn by",
}

// noteLines returns the sentence's thread: while it is open, or on the word's own page.
func (e *Editor) noteLines(width int) []line {
	sh := e.Sheet
	notes := editor.Flags(sh.Notes)
	if e.paging() {
		notes = sh.Notes
	}
	var lines []line
	for _, n := range notes {
		lead := noteLeads[n.Kind] + " " + e.Alias(n.Author)
		if n.Word > 0 && n.Word <= len(sh.Marks) {
			lead += fmt.Sprintf(" on %d %s", n.Word, sh.Sentence().Word(n.Word).Form)
		}
		if n.Text != "" {
			lead += ":"
		}
		lines = append(lines, e.wrap(width, span{lead, noteStyle}, n.Text, plainStyle)...)
	}
	return lines
}

func (e *Editor) precedentLines(width int) []line {
	sh, found := e.Sheet, e.Precedents()
	tally := func(lead string, tallies []editor.Tally) line {
		l := newLine(span{lead, faintStyle})
		used := e.face.Width(lead)
		for i, t := range tallies {
			count := " " + strconv.Itoa(t.Count)
			if used += 1 + e.face.Width(t.Label) + len(count); used > width && i > 0 {
				break
			}
			style := plainStyle
			if t.Label == sh.Node().Deprel {
				style = labelStyle
			}
			l.spans = append(l.spans, span{" " + t.Label, style}, span{count, faintStyle})
		}
		return l
	}
	var lines []line
	switch {
	case len(found.Word) == 0:
	case found.Some:
		lines = append(lines, tally("Latest uses:", found.Word))
	case e.Files:
		lines = append(lines, tally("Elsewhere:", found.Word))
	default:
		lines = append(lines, tally("In gold:", found.Word))
	}
	if len(found.Pair) > 0 {
		lines = append(lines, tally("under "+sh.Sentence().Word(sh.Node().Head).Form+":", found.Pair))
	}
	return lines
}

// labelLines returns the rulings and guidelines that bear on giving the word a label.
func (e *Editor) labelLines(width int, label string) []line {
	guidelines, rulings := e.Guidelines(label)
	var lines []line
	for _, r := range rulings {
		lines = append(lines, e.rulingLines(width, r)...)
	}
	for _, g := range guidelines {
		lines = append(lines, e.guidelineLines(width, g)...)
	}
	return lines
}

func (e *Editor) rulingLines(width int, r editor.Note) []line {
	return e.wrap(width, span{"Ruling on " + strings.TrimSpace(r.Form+" "+r.Label) + ":", noteStyle}, r.Text, plainStyle)
}

func (e *Editor) guidelineLines(width int, g scheme.Label) []line {
	lines := e.wrap(width, span{g.Name + ":", labelStyle}, g.Guideline, plainStyle)
	return append(lines, e.wrap(width, span{}, g.Example, faintStyle)...)
}

// columnLines returns the word's other columns, and where its first reading came from.
func (e *Editor) columnLines(width int) []line {
	sh := e.Sheet
	w, task := sh.Node(), sh.Task
	var lines []line
	add := func(name, value string) {
		if value != "" {
			lines = append(lines, e.wrap(width, span{name, faintStyle}, strings.ReplaceAll(value, "|", " "), plainStyle)...)
		}
	}
	if e.paging() {
		lines = e.wrap(width, span{conllu.Form.String(), faintStyle}, w.Form, plainStyle)
	}
	for _, c := range []conllu.Column{conllu.Lemma, conllu.XPOS, conllu.Feats, conllu.Deps, conllu.Misc} {
		add(c.String(), w.Get(c))
	}
	for i, name := range sh.Sentence().Columns.Extra() {
		if i < len(w.Extra) {
			add(name, w.Extra[i])
		}
	}
	if id := sh.Word(); id > 0 && task.Start != nil && !task.Scratch && task.Start.SameWords(sh.Sentence()) {
		if was := task.Start.Word(id); was.Head != conllu.NoHead && (was.Head != w.Head || was.Deprel != w.Deprel) {
			add("WAS", editor.Describe(task.Start, was.Head, was.Deprel)+" ("+task.Source+")")
		}
		if id <= len(task.Rules) {
			add("RULE", task.Rules[id-1])
		}
	}
	return lines
}

// commentLines returns the sentence's comments, such as a translation. Those that
// every sentence has are only on the word's own page.
func (e *Editor) commentLines(width int) []line {
	var lines []line
	for _, comment := range e.Sheet.Sentence().Comments {
		key, _ := conllu.SplitComment(comment)
		routine := key == "sent_id" || key == "text" || strings.HasPrefix(key, "newpar") || strings.HasPrefix(key, "rehang_")
		if !routine || e.paging() {
			lines = append(lines, e.wrap(width, span{}, comment, faintStyle)...)
		}
	}
	return lines
}

func (e *Editor) paging() bool {
	_, paging := e.mode.(*pager)
	return paging
}
