package dashboard

import (
	"context"
	"errors"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"rehang/campaign"
	"rehang/editor"
	"rehang/internal/draw"
	"rehang/tui/widget"
)

// This file takes a form to its job, and shows what comes of that.

type outcomeMsg struct {
	outcome
	err error
}

// A proposal is an outcome on a page of its own, since it has much to say or waits for a yes.
type proposal struct {
	outcome
	page *widget.Pager
}

var proposalKeys = widget.Keymap[bool]{{Title: "Answering a proposal", Commands: []*widget.Command[bool]{
	widget.Bind("yes", "y", "go ahead", "Go ahead", true),
	widget.Bind("no", "n", "go back", "Go back to the form", false),
}}}

// ask opens a form, or says why there is none.
func (d *Dashboard) ask(f *form, err error) tea.Cmd {
	d.form = f
	d.fail(err)
	return nil
}

func (d *Dashboard) pressInForm(pressed tea.KeyPressMsg) tea.Cmd {
	submit, cancel, err := d.form.press(pressed)
	d.fail(err)
	if cancel {
		d.form = nil
	}
	if !submit {
		return nil
	}
	do, err := d.form.job()
	if err != nil {
		d.fail(err)
		return nil
	}
	return d.start(do)
}

func (d *Dashboard) pressOnProposal(pressed tea.KeyPressMsg) tea.Cmd {
	p := d.proposal
	switch c := proposalKeys.Lookup(pressed); {
	case c != nil && c.Action && p.sequel != nil:
		d.proposal = nil
		return d.start(p.sequel)
	case pressed.Code == tea.KeyEnter && p.sequel != nil: // one too many for the form must not answer this
	case c != nil || p.page.Press(d.window, pressed) == nil:
		d.proposal = nil
	}
	return nil
}

// start runs a job. Others share the dashboard's project, which a job that changes the settings would change under them.
func (d *Dashboard) start(do job) tea.Cmd {
	ctx, stop := context.WithCancel(d.ctx)
	d.stopJob = stop
	dir, result := d.project.Dir, make(chan tea.Msg, 1)
	d.jobs.Go(func() {
		defer stop()
		var msg outcomeMsg
		p, err := campaign.Open(dir)
		if msg.err = err; err == nil {
			msg.outcome, msg.err = do(ctx, p)
		}
		result <- msg
	})
	return func() tea.Msg { return <-result }
}

// takeOutcome leaves the form open, to be corrected, until its job is done.
func (d *Dashboard) takeOutcome(msg outcomeMsg) tea.Cmd {
	d.stopJob = nil
	switch {
	case errors.Is(msg.err, context.Canceled):
		d.message = editor.Message{Text: "Stopped. Nothing was changed."}
		return nil
	case msg.err != nil:
		d.fail(msg.err)
		return nil
	case msg.sequel != nil || msg.lines != nil:
		d.proposal = &proposal{msg.outcome, widget.NewPager(d.form.title, func(width int) string { return d.setOut(msg.outcome, width) })}
	}
	if msg.sequel == nil {
		d.form, d.message = nil, editor.Message{Text: msg.said}
	}
	return d.poll(false)
}

func (d *Dashboard) setOut(o outcome, width int) string {
	var rows []string
	for _, text := range d.window.Face.Wrap(o.said, width) {
		rows = append(rows, widget.Bold.Render(draw.Visible(text)))
	}
	for _, line := range append([]string{""}, o.lines...) {
		text := strings.TrimLeft(line, " ")
		indent, wrapped := line[:len(line)-len(text)], d.window.Face.Wrap(text, width-4)
		if len(wrapped) == 0 {
			rows = append(rows, "")
		}
		for _, row := range wrapped {
			rows = append(rows, indent+draw.Visible(row))
		}
	}
	return strings.Join(rows, "\n")
}

func (p *proposal) view(w widget.Window, header string) tea.View {
	if p.sequel == nil {
		return p.page.View(w, header)
	}
	return p.page.ViewWith(w, header, []key.Binding{proposalKeys.Named("yes").Binding, widget.PagerKeys.Hint("scroll", "up", "down"), proposalKeys.Named("no").Binding})
}
