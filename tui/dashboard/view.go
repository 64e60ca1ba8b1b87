package dashboard

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"rehang/campaign"
	"rehang/campaign/reports"
	"rehang/editor"
	"rehang/internal/draw"
	"rehang/internal/report"
	"rehang/treebank"
	"rehang/tui/widget"
)

// An entry is a row of the dashboard: a heading, or a title with a bar and facts.
type entry struct {
	heading bool
	command string // opens it from anywhere
	busy    bool   // it is being worked out
	title   string
	share   float64 // the bar's length, from 0 to 1; below 0 for no bar
	facts   []string
	open    func() tea.Cmd
}

const (
	noBar        = -1
	dashboardTop = 1 // the row of the first entry
	titleWidth   = 22
	mostRows     = 6 // of weeks, confusions and models
)

func heading(title string, facts ...string) entry {
	return entry{heading: true, title: title, facts: facts}
}

func last[T any](items []T) []T { return items[max(0, len(items)-mostRows):] }

func (d *Dashboard) entries() []entry {
	if d.role == campaign.Annotator {
		return d.waiting()
	}
	return slices.Concat(d.waiting(), d.people(), d.batches(), d.agreement(), d.parser())
}

func (d *Dashboard) waiting() []entry {
	s, p := d.status, d.project
	work := func(command, title string, open func() tea.Cmd, facts ...string) entry {
		return entry{command: command, title: title, share: noBar, facts: facts, open: open}
	}
	review := work("review", "Review", d.opener(editor.Reviewing, "differences from the gold", func() ([]treebank.Hit, error) { return reports.Missed(d.ctx, p, d.name) }))
	review.busy = d.insight == nil
	if !review.busy {
		review.facts = []string{"you differ from the gold in " + report.Count(len(d.insight.missed), "sentence")}
	}
	entries := []entry{
		heading("Waiting for " + d.name),
		work("annotate", "Annotate", d.opener(editor.Annotating, "", nil), report.Count(s.Waiting(d.name), "sentence")),
		review,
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
		work("adjudicate", "Adjudicate", d.opener(editor.Adjudicating, "", nil), reasons...),
		work("flags", "Flags", d.opener(editor.Adjudicating, "flags", func() ([]treebank.Hit, error) { return reports.Flagged(p, d.name) }), report.Count(s.Flagged, "open thread")),
	)
}

// progressEntry shows how far a person or a batch has come.
func progressEntry(p campaign.Progress, pace reports.Pace) entry {
	e := entry{title: p.Name, share: noBar, facts: []string{report.Int(p.Finished) + " finished"}}
	if done := p.Assigned - p.Todo; p.Assigned > 0 {
		e.share, e.facts[0] = widget.Share(done, p.Assigned), report.Int(done)+" of "+report.Int(p.Assigned)
	}
	if n := pace.PerHour(); n > 0 {
		e.facts = append(e.facts, report.Int(n)+" words/h")
		if p.Todo > 0 {
			e.facts = append(e.facts, fmt.Sprintf("%.1f h left", float64(p.TodoWords)/float64(n)))
		}
	}
	return e
}

func (d *Dashboard) paces() reports.Paces {
	if d.insight == nil {
		return reports.Paces{}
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
		e.open = d.opener(editor.Adjudicating, p.Name+"'s work", func() ([]treebank.Hit, error) { return reports.FinishedBy(d.project, d.name, p.Name) })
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
		e.open = d.opener(editor.Adjudicating, b.Name, func() ([]treebank.Hit, error) { return reports.InBatch(d.project, d.name, b.Name) })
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
			open: d.opener(editor.Adjudicating, "differences in "+week.Value, func() ([]treebank.Hit, error) { return a.InWeek(week.Value), nil }),
		})
	}
	for _, c := range a.Confusions[:min(mostRows, len(a.Confusions))] {
		title := c.Labels[0] + "/" + c.Labels[1]
		entries = append(entries, entry{
			title: title, share: noBar, facts: []string{"confused on " + report.Count(c.Count, "word")},
			open: d.opener(editor.Adjudicating, title, func() ([]treebank.Hit, error) { return a.Confused(c), nil }),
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
		does = "training in the background"
	}
	return append(entries, entry{command: "train", busy: d.training, title: "Train", share: noBar, facts: []string{does}, open: d.train})
}

// View implements tea.Model.
func (d *Dashboard) View() tea.View {
	if d.editor != nil {
		return d.editor.View()
	}
	w, s := d.window, d.status
	header := w.Header(widget.Badge.Render(draw.Visible(filepath.Base(d.project.Dir)))+" "+widget.Faint.Render(draw.Visible(d.project.Scheme.Name)),
		widget.Bar(widget.Share(s.Gold, s.Sentences), widget.BarWidth)+fmt.Sprintf(" gold: %s of %s", report.Int(s.Gold), report.Count(s.Sentences, "sentence")))
	if d.help != nil {
		return d.help.View(w, header)
	}
	d.rows = d.entries()
	at := max(1, slices.IndexFunc(d.rows, func(e entry) bool { return e.open != nil && e.title == d.cursor }))
	lines := make([]string, len(d.rows))
	for i := range d.rows {
		lines[i] = d.row(i, i == at)
	}
	message := widget.Normal
	if d.message.Error {
		message = widget.Alarm
	}
	said := w.Face.Wrap(d.message.Text, w.Width-2)
	said = said[:min(len(said), widget.MostStatus)]
	for i, text := range said {
		said[i] = " " + message.Render(draw.Visible(text))
	}
	d.port.SetWidth(w.Width + 1) // so that it cuts no row that it measures otherwise
	d.port.SetHeight(max(w.Height-dashboardTop-1-max(len(said), 1), 1))
	d.port.SetContentLines(append(lines, w.Rule("╰", "", "", "╯")))
	d.port.SetYOffset(widget.Scroll(d.port.YOffset(), at, d.port.Height(), len(lines)+1, 2))
	keys := append([]key.Binding{d.keys.Hint("move", "up", "down")}, d.keys.Hints("open", "quit", "help")...)
	return w.View(header, d.port.View(), strings.Join(said, "\n"), w.Footer(keys))
}

// row returns a row of the one frame that holds them all, of which a heading is a crossbar.
func (d *Dashboard) row(i int, selected bool) string {
	w, e := d.window, d.rows[i]
	title, facts := draw.Visible(strings.TrimSpace(e.title)), make([]string, len(e.facts))
	for i, fact := range e.facts {
		facts[i] = draw.Visible(fact)
	}
	about := strings.Join(facts, widget.Faint.Render(" · "))
	switch {
	case e.heading && i == 0:
		return w.Rule("╭", widget.Accent.Render(title), about, "╮")
	case e.heading:
		return w.Rule("├", widget.Accent.Render(title), about, "┤")
	case e.busy:
		about = d.activity.View() + " " + about
	case e.share >= 0:
		about = widget.Bar(e.share, widget.BarWidth) + " " + about
	}
	cursor, letter, style := " ", " ", widget.Normal
	if selected {
		cursor, style = widget.Bold.Render("▸"), widget.Current
	}
	if e.command != "" {
		letter = widget.Accent.Render(d.keys.Key(e.command))
	}
	side := widget.Faint.Render(lipgloss.RoundedBorder().Left)
	return side + w.Fit(cursor+" "+letter+" "+w.Fit(style.Render(title), titleWidth-1)+" "+about, w.Width-2) + side
}

func (d *Dashboard) newHelp() *widget.Pager {
	first := []key.Binding{d.keys.Hint("move", "up", "down")}
	for _, c := range d.keys[0].Commands {
		if c.Help().Desc != "" {
			first = append(first, c.Binding)
		}
	}
	return widget.NewHelp(first, []widget.Sign{
		{Symbol: widget.Bold.Render("    ▸"), Means: "the row that enter opens"},
		{Symbol: widget.Bar(0.6, 5), Means: "the share done, or the score"},
		{Symbol: "  LAS", Means: "words with like head and label"},
		{Symbol: "kappa", Means: "agreement beyond chance"},
		{Symbol: "    " + d.activity.View(), Means: "being worked out"},
	}, nil, d.keys.Lists()...)
}
