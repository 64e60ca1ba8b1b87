package dashboard

import (
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"rehang/campaign"
	"rehang/editor"
	"rehang/internal/report"
	"rehang/treebank"
)

// inboxEntries returns the inbox's row, and under it the newest letters that are unread.
func (d *Dashboard) inboxEntries() []entry {
	const mostShown = 3
	unread := treebank.Unread(d.letters)
	e := entry{command: "inbox", title: "Inbox", share: noBar, facts: []string{report.Count(len(d.letters), "letter")}, open: d.openInbox}
	if unread > 0 {
		e.facts = append(e.facts, report.Int(unread)+" new")
	}
	entries := []entry{e}
	for _, l := range d.letters[:min(unread, mostShown)] {
		entries = append(entries, d.letterEntry(l))
	}
	return entries
}

func (d *Dashboard) letterEntry(l treebank.Letter) entry {
	e := entry{id: l.Key, title: l.Time.Local().Format("2006-01-02 15:04"), unread: l.Unread, share: noBar, facts: []string{l.String()}, detail: l.String()}
	if l.Asked != "" {
		e.detail += fmt.Sprintf(" (You had asked: %s)", l.Asked)
	}
	role := editor.Annotating
	if d.role == campaign.Adjudicator && l.Ruling { // a ruling's sentence is not theirs to annotate
		role = editor.Adjudicating
	}
	open := d.opener(role, "inbox", func(*campaign.Project) ([]treebank.Hit, error) {
		return []treebank.Hit{{ID: l.ID, Word: l.Word}}, nil
	})
	e.open = func() tea.Cmd {
		if l.ID == 0 {
			return d.markRead(l)
		}
		return tea.Batch(d.markRead(l), open())
	}
	return e
}

// openInbox lists all the letters in place of the rows. They count as read, but keep their signs while they are listed.
func (d *Dashboard) openInbox() tea.Cmd {
	if len(d.letters) == 0 {
		d.fail(errors.New("your inbox is empty; answers to your flags, work that is sent back and new rulings come here"))
		return nil
	}
	d.reading = slices.Clone(d.letters)
	return d.markRead(d.reading...)
}

func (d *Dashboard) markRead(letters ...treebank.Letter) tea.Cmd {
	box, poll := d.inbox, d.poll(false)
	return func() tea.Msg {
		if err := box.MarkRead(letters...); err != nil {
			return statusMsg{err: err}
		}
		return poll()
	}
}
