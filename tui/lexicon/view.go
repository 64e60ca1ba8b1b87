package lexicon

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"rehang/corpus/lexicon"
	"rehang/internal/draw"
	"rehang/internal/report"
	"rehang/tui/widget"
)

const doubtSign, chosenSign = "?", "✓"

// A cursor is a place in a list, and the first row in view.
type cursor struct{ at, top int }

func (c *cursor) move(by, rows int) { c.at = max(c.at+min(by, rows-1-c.at), 0) }

// scroll brings the cursor into a view of some height, and returns the rows that are in it.
func (c *cursor) scroll(height, rows int) (first, end int) {
	c.top = max(min(max(c.top, c.at-height+1), c.at, rows-height), 0)
	return c.top, min(c.top+max(height, 0), rows)
}

// View implements tea.Model.
func (s *Screen) View() tea.View {
	title, remark := "all entries", position(s.entries, len(s.shown))
	if s.conflicts {
		title = "doubtful entries"
	}
	if s.filter != "" {
		title += ": " + s.filter
	}
	keys := []string{"finish", "pick", "lemma", "upos", "feats", "search", "confusions", "undo", "quit", "help"}
	if e := s.entry(); s.uses != nil {
		title, remark = e.Form+": "+e.String(), position(s.use, len(s.uses))
		keys = []string{"keep", "pick", "lemma", "upos", "feats", "finish", "cancel", "help"}
	}
	if s.job != nil {
		remark = "working…"
	}
	return s.frame.View("lexicon", title, remark, s.draw, keys...)
}

func position(c cursor, rows int) string {
	return report.Int(min(c.at+1, rows)) + " of " + report.Int(rows)
}

// draw draws the list and, under it, the other analyses of the form.
func (s *Screen) draw(g draw.Grid) {
	panel := min(max(g.H/4, 2), 10)
	list := g.Sub(0, 0, g.W, max(g.H-panel, 0))
	switch {
	case len(s.shown) == 0:
		g.Text(2, 1, "There are none.", widget.FaintCell)
		return
	case s.uses != nil:
		s.drawUses(list)
	default:
		s.drawEntries(list)
	}
	g = g.Sub(0, list.H, g.W, panel)
	g.Sub(0, 0, g.W, 1).Fill("─", widget.FaintCell)
	rivals, x := s.rivals(), 1
	if len(rivals) > 0 {
		x = g.Fit(x, 0, g.W, " Change "+s.scope()+" to ", widget.BoldCell) + 1
	}
	if e := s.entry(); e.Doubt != "" {
		g.Fit(x, 0, g.W, " "+doubtSign+" "+e.Form+" "+e.Doubt+" ", widget.NotedCell)
	}
	for i, e := range rivals {
		g.Text(1, i+1, s.frame.Keys().Named("pick").Keys()[i], widget.AccentCell)
		drawEntry(g, i+1, e, widget.PlainCell)
	}
}

// columns returns where an entry's form, count, lemma, tag and features begin.
func columns(g draw.Grid) (form, count, lemma, upos, feats int) {
	width := min(g.W/5, 24)
	return 3, 3 + width, 11 + width, 12 + 2*width, 18 + 2*width
}

func drawEntry(g draw.Grid, y int, e lexicon.Entry, style draw.Style) {
	form, count, lemma, upos, feats := columns(g)
	cells := e.Cells()
	g.Fit(form, y, count-form, e.Form, style)
	g.Right(lemma-1, y, report.Int(e.Count), widget.FaintCell)
	g.Fit(lemma, y, upos-lemma-1, cells[0], widget.PlainCell)
	g.Fit(upos, y, feats-upos-1, cells[1], widget.LabelCell)
	if g.Width(cells[2]) > g.W-feats { // the values alone tell two analyses apart
		var values []string
		for item := range strings.SplitSeq(cells[2], "|") {
			name, value, _ := strings.Cut(item, "=")
			if value == "Yes" {
				value = name
			}
			values = append(values, value)
		}
		cells[2] = strings.Join(values, " ")
	}
	g.Fit(feats, y, g.W-feats, cells[2], widget.PlainCell)
}

func (s *Screen) drawEntries(g draw.Grid) {
	form, _, lemma, upos, feats := columns(g)
	for x, heading := range map[int]string{form: "Form", lemma - 6: "Count", lemma: "Lemma", upos: "UPOS", feats: "Features"} {
		g.Text(x, 0, heading, widget.FaintCell)
	}
	first, end := s.entries.scroll(g.H-1, len(s.shown))
	for i := first; i < end; i++ {
		y, style := i-first+1, widget.PlainCell
		if i == s.entries.at {
			style = widget.CurrentCell
			g.Text(0, y, "▸", widget.BoldCell)
		}
		if s.shown[i].Doubt != "" {
			g.Text(1, y, doubtSign, widget.NotedCell)
		}
		drawEntry(g, y, s.shown[i], style)
	}
}

// drawUses draws a concordance.
func (s *Screen) drawUses(g draw.Grid) {
	first, end := s.use.scroll(g.H, len(s.uses))
	text := 4 + min(g.W/5, 28)
	middle := text + (g.W-text)*2/5
	for i := first; i < end; i++ {
		y, u, style := i-first, s.uses[i], widget.AccentCell
		if i == s.use.at {
			style = widget.CurrentCell
			g.Text(0, y, "▸", widget.BoldCell)
		}
		if s.chosen[i] {
			g.Text(1, y, chosenSign, widget.AccentCell)
		}
		name := g.Sub(3, y, text-4, 1) // its end is what tells it apart
		label := cmp.Or(u.At.SentID, u.At.Label())
		name.Text(min(name.W-g.Width(label), 0), 0, label, widget.FaintCell)

		w := u.Sentence.Word(u.ID)
		before := g.Sub(text, y, middle-text-1, 1)
		before.Right(before.W, 0, spell(u, 1, u.ID), widget.PlainCell)
		x := g.Fit(middle, y, g.W-middle, w.Form, style)
		if w.Deprel != "" {
			x = g.Fit(x+1, y, g.W-x-1, w.Deprel, widget.LabelCell)
		}
		g.Fit(x+1, y, g.W-x-1, spell(u, u.ID+1, len(u.Sentence.Words)+1), widget.PlainCell)
	}
}

// spell returns the words of a use's sentence from one ID up to another.
func spell(u lexicon.Use, from, to int) string {
	forms := make([]string, 0, to-from)
	for id := from; id < to; id++ {
		forms = append(forms, u.Sentence.Word(id).Form)
	}
	return strings.Join(forms, " ")
}
