package tui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"rehang/campaign"
	"rehang/editor"
	"rehang/internal/draw"
	"rehang/internal/report"
)

// An entry is a row of the dashboard: a heading, or a title with a bar and facts.
type entry struct {
	heading bool
	key     string // opens it from anywhere
	title   string
	share   float64 // the bar's length, from 0 to 1; below 0 for no bar
	facts   []string
	open    func() tea.Cmd
}

const (
	noBar        = -1
	dashboardTop = 2 // the row of the first entry
	titleWidth   = 22
	barWidth     = 12
	mostRows     = 6 // of weeks, confusions and models
)

func heading(title string, facts ...string) entry {
	return entry{heading: true, title: title, facts: facts}
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func last[T any](items []T) []T { return items[max(0, len(items)-mostRows):] }

func (d *Dashboard) entries() []entry {
	if d.role == campaign.Annotator {
		return d.waiting()
	}
	return slices.Concat(d.waiting(), d.people(), d.batches(), d.agreement(), d.parser())
}

func (d *Dashboard) waiting() []entry {
	s, p := d.status, d.project
	plain := func(key, title string, open func() tea.Cmd, facts ...string) entry {
		return entry{key: key, title: title, share: noBar, facts: facts, open: open}
	}
	missed := "…"
	if d.insight != nil {
		missed = "you differ from the gold in " + report.Count(len(d.insight.missed), "sentence")
	}
	entries := []entry{
		heading("Waiting for " + d.name),
		plain("a", "Annotate", d.opener(editor.Annotating, "", nil), report.Count(s.Waiting(d.name), "sentence")),
		plain("r", "Review", d.opener(editor.Reviewing, "differences from the gold", func() ([]editor.Hit, error) { return p.Missed(d.ctx, d.name) }), missed),
	}
	if d.role == campaign.Annotator {
		return entries
	}
	reasons := []string{report.Count(s.Review, "sentence"), report.Int(s.Disputed) + " disputed"}
	if s.Flagged > 0 {
		reasons = append(reasons, report.Int(s.Flagged)+" flagged")
	}
	if s.Guessed > 0 {
		reasons = append(reasons, report.Int(s.Guessed)+" with guessed arcs")
	}
	return append(entries,
		plain("d", "Adjudicate", d.opener(editor.Adjudicating, "", nil), reasons...),
		plain("f", "Flags", d.opener(editor.Adjudicating, "flags", func() ([]editor.Hit, error) { return p.Flagged(d.name) }), report.Count(s.Flagged, "open thread")),
	)
}

// progressEntry shows how far a person or a batch has come.
func progressEntry(p campaign.Progress, pace campaign.Pace) entry {
	e := entry{title: p.Name, share: noBar, facts: []string{report.Int(p.Finished) + " finished"}}
	if done := p.Assigned - p.Todo; p.Assigned > 0 {
		e.share, e.facts[0] = share(done, p.Assigned), report.Int(done)+" of "+report.Int(p.Assigned)
	}
	if n := pace.PerHour(); n > 0 {
		if e.facts = append(e.facts, report.Int(n)+" words/h"); p.Todo > 0 {
			e.facts = append(e.facts, fmt.Sprintf("%.1f h left", float64(p.TodoWords)/float64(n)))
		}
	}
	return e
}

func (d *Dashboard) paces() campaign.Paces {
	if d.insight == nil {
		return campaign.Paces{}
	}
	return d.insight.paces
}

func (d *Dashboard) people() []entry {
	if len(d.status.People) == 0 {
		return nil
	}
	entries := []entry{heading("People")}
	for _, p := range d.status.People {
		e := progressEntry(p, d.paces().People[p.Name])
		e.open = d.opener(editor.Adjudicating, p.Name+"'s work", func() ([]editor.Hit, error) { return d.project.FinishedBy(d.name, p.Name) })
		entries = append(entries, e)
	}
	return entries
}

func (d *Dashboard) batches() []entry {
	if len(d.status.Batches) == 0 {
		return nil
	}
	entries := []entry{heading("Batches")}
	for _, b := range d.status.Batches {
		e := progressEntry(b.Total(), d.paces().Batches[b.Name])
		if d.insight != nil {
			if figures, ok := d.insight.agreed.Batch(b.Name); ok {
				e.facts = slices.Insert(e.facts, 1, fmt.Sprintf("LAS %.1f", figures.LAS))
			}
		}
		e.title += " " // a batch may share its name with a person
		e.open = d.opener(editor.Adjudicating, b.Name, func() ([]editor.Hit, error) { return d.project.InBatch(d.name, b.Name) })
		entries = append(entries, e)
	}
	return entries
}

func (d *Dashboard) agreement() []entry {
	if d.insight == nil || d.insight.agreed.Words == 0 {
		return nil
	}
	a := d.insight.agreed
	entries := []entry{heading("Agreement", fmt.Sprintf("LAS %.1f", a.LAS), fmt.Sprintf("kappa %.3f", a.Kappa), report.Count(a.Words, "word"))}
	for _, week := range last(a.Weeks()) {
		entries = append(entries, entry{
			title: week.Value, share: float64(week.LAS) / 100, facts: []string{fmt.Sprintf("LAS %.1f", week.LAS), report.Count(week.Words, "word")},
			open: d.opener(editor.Adjudicating, "differences in "+week.Value, func() ([]editor.Hit, error) { return a.InWeek(week.Value), nil }),
		})
	}
	for _, c := range a.Confusions[:min(mostRows, len(a.Confusions))] {
		title := c.Labels[0] + "/" + c.Labels[1]
		entries = append(entries, entry{
			title: title, share: noBar, facts: []string{"confused on " + report.Count(c.Count, "word")},
			open: d.opener(editor.Adjudicating, title, func() ([]editor.Hit, error) { return a.Confused(c), nil }),
		})
	}
	return entries
}

func (d *Dashboard) parser() []entry {
	entries := []entry{heading("Parser")}
	for _, m := range last(d.status.Models) {
		e := entry{title: fmt.Sprint("v", m.Number), share: noBar, facts: []string{"from " + report.Count(m.Gold.Words, "word")}}
		if m.HeldOut.Words > 0 {
			e.share, e.facts = m.LAS/100, slices.Insert(e.facts, 0, fmt.Sprintf("LAS %.1f", m.LAS))
		}
		if !m.Adopted {
			e.facts = append(e.facts, "not adopted")
		}
		entries = append(entries, e)
	}
	does := "on the gold, and refresh the untouched sentences"
	if d.training {
		does = "training in the background…"
	}
	return append(entries, entry{key: "t", title: "Train", share: noBar, facts: []string{does}, open: d.train})
}

// View implements tea.Model.
func (d *Dashboard) View() tea.View {
	if d.editor != nil {
		return d.editor.View()
	}
	screen := pane{Grid: draw.NewGrid(d.width, d.height, draw.Typeface{})}
	s := d.status
	x := screen.Right(screen.W-1, 0, fmt.Sprintf("gold: %s of %s", report.Int(s.Gold), report.Count(s.Sentences, "sentence")), plainStyle)
	drawBar(screen.Grid, x-barWidth-1, 0, share(s.Gold, s.Sentences))
	screen.sub(1, 0, x-barWidth-3, 1).spans(0, 0, span{filepath.Base(d.project.Dir), boldStyle}, span{" · " + d.project.Scheme.Name, faintStyle})

	var rows []entry
	for _, e := range d.entries() {
		if e.heading && len(rows) > 0 && d.height >= roomy {
			rows = append(rows, entry{share: noBar})
		}
		rows = append(rows, e)
	}
	at := max(1, slices.IndexFunc(rows, func(e entry) bool { return e.open != nil && e.title == d.cursor }))
	room := max(screen.H-dashboardTop-2, 1)
	d.top = scroll(d.top, at, room, len(rows), 2)
	d.shown = rows[d.top:min(d.top+room, len(rows))]
	for y, e := range d.shown {
		drawEntry(screen.sub(1, dashboardTop+y, screen.W-2, 1), e, d.top+y == at)
	}
	screen.sub(1, screen.H-2, screen.W-2, 1).spans(0, 0, d.message)
	x = 1
	for _, h := range dashboardHints {
		x = screen.spans(x, screen.H-1, span{h.key, keyStyle}, span{" " + h.does, faintStyle}) + 2
	}
	return tea.View{Content: screen.Styled(), AltScreen: true, MouseMode: tea.MouseModeCellMotion}
}

func drawEntry(row pane, e entry, selected bool) {
	facts := strings.Join(e.facts, " · ")
	if e.heading {
		row.Fill("─", faintStyle)
		row.spans(0, 0, span{e.title + " ", boldStyle}, span{strings.TrimLeft(facts+" ", " "), plainStyle})
		return
	}
	style := plainStyle
	if selected {
		style = cursorStyle
		row.Text(0, 0, "▸", boldStyle)
	}
	row.Text(2, 0, e.key, keyStyle)
	row.Fit(4, 0, titleWidth-1, strings.TrimSpace(e.title), style)
	x := 4 + titleWidth
	if e.share >= 0 {
		x = drawBar(row.Grid, x, 0, e.share) + 1
	}
	row.spans(x, 0, span{facts, plainStyle})
}

// drawBar draws a share as a bar, and returns the column after it.
func drawBar(g draw.Grid, x, y int, share float64) int {
	full := min(int(share*barWidth+0.5), barWidth)
	x = g.Text(x, y, strings.Repeat("█", full), goodStyle)
	return g.Text(x, y, strings.Repeat("░", barWidth-full), faintStyle)
}
