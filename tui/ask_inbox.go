package tui

import (
	"errors"
	"fmt"
	"slices"

	"rehang/campaign/reports"
	"rehang/conllu"
	"rehang/editor"
	"rehang/treebank"
	"rehang/tui/widget"
)

// This file has what passes between annotators and adjudicators: the inbox, sending back, and approval.

func (q *questions) askLetter() error {
	letters, err := q.session.ReadLetters()
	if err != nil {
		return err
	}
	var shown []treebank.Letter
	p := &picker{prompt: "Inbox (type to filter)", wide: true, size: func() int { return len(shown) }}
	p.refresh = func() {
		shown = nil
		for _, l := range letters {
			if l.Mentions(p.text()) {
				shown = append(shown, l)
			}
		}
	}
	p.row = func(i int) line {
		l, sign, style := shown[i], "  ", widget.PlainCell
		if l.Unread {
			sign, style = "✉ ", widget.BoldCell
		}
		return newLine(span{sign, widget.NotedCell}, span{l.Time.Local().Format("01-02 15:04 "), widget.FaintCell}, span{l.Heading + "  ", style}, span{l.Text, widget.PlainCell})
	}
	p.accept = func(i int) error {
		if i < 0 {
			return errors.New("no letter is chosen")
		}
		return q.session.OpenLetter(shown[i])
	}
	return q.ask(p)
}

// askSendBack puts the note at the word under the cursor, unless that is only where the sentence opened.
func (q *questions) askSendBack() error {
	names, err := q.session.Annotators()
	if err != nil {
		return err
	}
	b := q.session.Buffer
	p, word := &picker{prompt: "Send back"}, b.Word()
	if word == 1 && b.Marks[0].Kind < editor.Broken {
		word = 0
	} else if word > 0 {
		p.prompt += ", at " + b.Node().Form + ","
	}
	var groups [][]string
	for _, name := range names {
		p.variants, groups = append(p.variants, "to "+b.Comparison.Alias(name)), append(groups, []string{name})
	}
	if len(names) > 1 {
		p.variants, groups = append(p.variants, "to them all"), append(groups, names)
	}
	p.accept = func(int) error { return q.session.SendBack(groups[p.variant], word, p.text()) }
	return q.ask(p)
}

// reminder returns what stays under the tree until the sentence is finished: for an adjudicator,
// why it has come to them, and for an annotator, what they were last told about it.
func (e *Editor) reminder() string {
	b := e.session.Buffer
	switch {
	case b.Finished():
		return ""
	case e.session.Role == editor.Adjudicating && b.Task.Held != treebank.NotHeld:
		return fmt.Sprintf([...]string{
			treebank.NeedsApproval: "It waits for approval: %s gives it, and %s sends it back.",
			treebank.BreaksRule:    "It breaks a rule. Mend it or accept it with %s, or send it back with %s.",
			treebank.SentBack:      "It has been sent back. %s decides it instead, and %s adds a note.",
		}[b.Task.Held], e.keys.Key("finish"), e.keys.Key("send-back"))
	}
	for _, n := range slices.Backward(b.Thread()) {
		if e.session.Role == editor.Annotating && n.Text != "" && (n.Answers || n.Kind == treebank.SendBack) {
			return n.Author + ": " + n.Text
		}
	}
	return ""
}

// heldLines tells an adjudicator what held work would change in the gold.
func (p *panel) heldLines(width int) (lines []line) {
	b := p.session.Buffer
	if p.session.Role != editor.Adjudicating || b.Task.Held == treebank.NotHeld || b.Finished() || b.Task.Gold == nil {
		return nil
	}
	for _, d := range conllu.Diff(b.Task.Gold, b.Sentence()) {
		lines = append(lines, wrap(p.window, width, span{"From the gold:", widget.FaintCell}, reports.Change(d), widget.PlainCell)...)
	}
	return lines
}
