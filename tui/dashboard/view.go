package dashboard

import (
	"cmp"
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
	unread  bool   // it is a letter, and new
	id      string // tells it from other rows, if its title does not
	title   string
	detail  string  // what is said while the cursor is on it
	share   float64 // the bar's length, from 0 to 1; below 0 for no bar
	facts   []string
	open    func() tea.Cmd
}

func (e entry) key() string { return cmp.Or(e.id, e.command, e.title) }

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
	switch {
	case d.reading != nil:
		entries := []entry{heading("Inbox of " + d.name)}
		for _, l := range d.reading {
			entries = append(entries, d.letterEntry(l))
		}
		return entries
	case d.role == campaign.Annotator:
		return d.waiting()
	}
	return slices.Concat(d.waiting(), d.people(), d.batches(), d.running(), d.agreement(), d.parser())
}

func (d *Dashboard) waiting() []entry {
	s := d.status
	work := func(command, title string, open func() tea.Cmd, facts ...string) entry {
		return entry{command: command, title: title, share: noBar, facts: facts, open: open}
	}
	review := work("review", "Review", d.opener(editor.Reviewing, "differences from the gold", func(p *campaign.Project) ([]treebank.Hit, error) { return reports.Missed(d.ctx, p, d.name) }))
	review.busy = d.insight == nil
	if !review.busy {
		review.facts = []string{"you differ from the gold in " + report.Count(len(d.insight.missed), "sentence")}
	}
	entries := []entry{
		heading("Waiting for " + d.name),
		work("annotate", "Annotate", d.opener(editor.Annotating, "", nil), report.Count(s.Waiting(d.name), "sentence")),
		review,
	}
	if i := slices.IndexFunc(s.People, func(p campaign.Progress) bool { return p.Name == d.name }); i >= 0 {
		entries[1].facts = append(entries[1].facts, heldFacts(s.People[i])...)
	}
	entries = append(entries, d.inboxEntries()...)
	if d.role == campaign.Annotator {
		return entries
	}
	reasons := []string{report.Count(s.Review, "sentence")}
	reasons = slices.Concat(reasons, fact(s.Disputed, "disputed"), fact(s.Flagged, "flagged"), fact(s.Broken, "against a rule"), fact(s.Unapproved, "to approve"), fact(s.Guessed, "with guessed arcs"))
	return append(entries,
		work("adjudicate", "Adjudicate", d.opener(editor.Adjudicating, "", nil), reasons...),
		work("flags", "Flags", d.opener(editor.Adjudicating, "flags", func(p *campaign.Project) ([]treebank.Hit, error) { return reports.Flagged(p, d.name) }), report.Count(s.Flagged, "open thread")),
		work("approve", "Approve", d.opener(editor.Adjudicating, "to approve", func(p *campaign.Project) ([]treebank.Hit, error) { return reports.Unapproved(p, d.name) }), report.Count(s.Unapproved, "sentence")),
	)
}

// fact returns a count with its words, or nothing for none.
func fact(n int, words string) []string {
	if n == 0 {
		return nil
	}
	return []string{report.Int(n) + " " + words}
}

func heldFacts(p campaign.Progress) []string {
	return slices.Concat(fact(p.SentBack, "sent back"), fact(p.Unapproved, "unapproved"))
}

// running returns the rows that open forms.
func (d *Dashboard) running() []entry {
	row := func(command, title, fact string, open func() (*form, error)) entry {
		return entry{command: command, title: title, share: noBar, facts: []string{fact}, open: func() tea.Cmd { return d.ask(open()) }}
	}
	always := func(open func() *form) func() (*form, error) {
		return func() (*form, error) { return open(), nil }
	}
	lastStep := "there is no step"
	if len(d.steps) > 0 {
		lastStep = fmt.Sprintf("step %d: %s", d.steps[0].Step, d.steps[0].Summary)
	}
	return []entry{
		heading("Running the project"),
		row("assign", "Assign", report.Count(d.status.Free, "sentence")+" not assigned or begun", always(d.assignForm)),
		row("reassign", "Reassign", "someone's unfinished work", d.reassignForm),
		row("approve-all", "Approve all", "of someone's work, unopened", d.approveForm),
		row("approval", "Require approval", "of "+cmp.Or(d.status.DescribeApproval(d.project), "nobody"), always(d.approvalForm)),
		row("rewrite", "Rewrite", "every tree, by Grew rules", always(d.rewriteForm)),
		row("undo", "Undo", lastStep, d.undoForm),
		row("invite", "Invite", report.Int(len(d.project.Settings.People))+" may come in over SSH", always(d.inviteForm)),
	}
}

// progressEntry shows how far a person or a batch has come.
func progressEntry(p campaign.Progress, pace reports.Pace) entry {
	e := entry{title: p.Name, share: noBar, facts: []string{report.Int(p.Finished) + " finished"}}
	if done := p.Assigned - p.Todo; p.Assigned > 0 {
		e.share, e.facts[0] = widget.Share(done, p.Assigned), report.Int(done)+" of "+report.Int(p.Assigned)
	}
	e.facts = append(e.facts, heldFacts(p)...)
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

func personKey(name string) string { return "person " + name }

func (d *Dashboard) people() []entry {
	if len(d.status.People) == 0 {
		return nil
	}
	entries := []entry{heading("People")}
	for _, person := range d.status.People {
		e := progressEntry(person, d.paces().People[person.Name])
		e.id = personKey(person.Name)
		e.open = d.opener(editor.Adjudicating, person.Name+"'s work", func(p *campaign.Project) ([]treebank.Hit, error) { return reports.FinishedBy(p, d.name, person.Name) })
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
		e.id = "batch " + b.Name
		e.open = d.opener(editor.Adjudicating, b.Name, func(p *campaign.Project) ([]treebank.Hit, error) { return reports.InBatch(p, d.name, b.Name) })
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
			open: d.opener(editor.Adjudicating, "differences in "+week.Value, func(*campaign.Project) ([]treebank.Hit, error) { return a.InWeek(week.Value), nil }),
		})
	}
	for _, c := range a.Confusions[:min(mostRows, len(a.Confusions))] {
		title := c.Labels[0] + "/" + c.Labels[1]
		entries = append(entries, entry{
			title: title, share: noBar, facts: []string{"confused on " + report.Count(c.Count, "word")},
			open: d.opener(editor.Adjudicating, title, func(*campaign.Project) ([]treebank.Hit, error) { return a.Confused(c), nil }),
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
	switch {
	case w.TooSmall():
		return w.View()
	case d.help != nil:
		return d.help.View(w, header)
	case d.proposal != nil:
		return d.proposal.view(w, header)
	case d.form != nil:
		said := d.said("")
		g := draw.NewGrid(w.Width, w.Height-3-len(said), w.Face)
		caret := d.form.draw(g, w.Face)
		view := w.View(header, w.Rule("─", widget.Bold.Render(d.form.title), "", "─"), g.Styled(), strings.Join(said, "\n"), w.Footer(d.hints()))
		if caret != nil {
			view.Cursor = tea.NewCursor(caret.X, caret.Y+2)
		}
		view.MouseMode = tea.MouseModeNone // so that the terminal's own pasting works
		return view
	}
	d.rows = d.entries()
	at := max(1, slices.IndexFunc(d.rows, func(e entry) bool { return e.open != nil && e.key() == d.cursor }))
	lines := make([]string, len(d.rows))
	for i := range d.rows {
		lines[i] = d.row(i, i == at)
	}
	said := d.said(d.rows[at].detail)
	d.port.SetWidth(w.Width + 1) // so that it cuts no row that it measures otherwise
	d.port.SetHeight(max(w.Height-dashboardTop-1-len(said), 1))
	d.port.SetContentLines(append(lines, w.Rule("╰", "", "", "╯")))
	d.port.SetYOffset(widget.Scroll(d.port.YOffset(), at, d.port.Height(), len(lines)+1, 2))
	return w.View(header, d.port.View(), strings.Join(said, "\n"), w.Footer(d.hints()))
}

// said returns at least one row for under the body: the message, or what keeps going wrong, or else some detail.
func (d *Dashboard) said(detail string) []string {
	message, most := d.message, widget.MostStatus
	switch {
	case d.stopJob != nil:
		return []string{" " + d.activity.View() + " Working"}
	case message.Text != "":
	case d.trouble != nil:
		message = editor.Message{Text: widget.Capitalize(d.trouble.Error()), Error: true}
	default:
		message.Text, most = detail, d.window.Height/3
	}
	style := widget.Normal
	if message.Error {
		style = widget.Alarm
	}
	rows := d.window.Face.Wrap(message.Text, d.window.Width-2)
	if len(rows) == 0 {
		return []string{""}
	}
	rows = rows[:min(len(rows), most)]
	for i, text := range rows {
		rows[i] = " " + style.Render(draw.Visible(text))
	}
	return rows
}

// row returns a row of the one frame that holds them all, of which a heading is a crossbar.
func (d *Dashboard) row(i int, selected bool) string {
	w, e := d.window, d.rows[i]
	title, facts := draw.Visible(e.title), make([]string, len(e.facts))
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
	} else if e.unread {
		letter = widget.Noted.Render("✉")
	}
	side := widget.Faint.Render(lipgloss.RoundedBorder().Left)
	return side + w.Fit(cursor+" "+letter+" "+w.Fit(style.Render(title), titleWidth-1)+" "+about, w.Width-2) + side
}

func (d *Dashboard) newHelp() *widget.Pager {
	first := []key.Binding{d.keys.Hint("move", "up", "down")}
	for _, section := range d.keys {
		for _, c := range section.Commands {
			if c.Help().Desc != "" {
				first = append(first, c.Binding)
			}
		}
	}
	return widget.NewHelp(first, []widget.Sign{
		{Symbol: widget.Bold.Render("    ▸"), Means: "the row that enter opens"},
		{Symbol: widget.Bar(0.6, 5), Means: "the share done, or the score"},
		{Symbol: widget.Noted.Render("    ✉"), Means: "a letter that is new"},
		{Symbol: "  LAS", Means: "words with like head and label"},
		{Symbol: "kappa", Means: "agreement beyond chance"},
		{Symbol: "    " + d.activity.View(), Means: "being worked out"},
	}, nil, d.keys.Lists()...)
}
