package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rehang/corpus/ruling"
	"rehang/editor"
	"rehang/treebank"
	"rehang/tui/widget"
)

// This file has the questions about rulings.

// rulingVariants returns the rulings that could be made here, and the words for each.
func (q *questions) rulingVariants() (variants []string, notes []treebank.Note) {
	for _, c := range q.session.Buffer.Cases() {
		label, both := c.Deprel, c.Deprel
		if c.Open {
			label, both = "the label decided here", "decided"
		}
		variants = append(variants, "with a ruling on "+label, "with a ruling on "+c.Form, "with a ruling on "+c.Form+" as "+both)
		on := func(label, form string) treebank.Note {
			return treebank.Note{Kind: treebank.Rule, Word: c.ID, Label: label, Form: form}
		}
		notes = append(notes, on(c.Deprel, ""), on("", c.Form), on(c.Deprel, c.Form))
	}
	return variants, notes
}

// askRuling lists the rulings, those to be reviewed first.
func (q *questions) askRuling() error {
	book := &q.session.Rulings
	return book.Refresh(func() {
		if len(book.All) == 0 {
			q.session.Say("There are no rulings yet. An adjudicator makes one in resolving a thread.")
			return
		}
		all := slices.Clone(book.All)
		slices.SortStableFunc(all, func(a, b *ruling.Matcher) int { return min(len(b.Review), 1) - min(len(a.Review), 1) })
		var shown []*ruling.Matcher
		p := &picker{prompt: "Ruling (type to filter)", size: func() int { return len(shown) }}
		p.refresh = func() {
			shown = slices.DeleteFunc(slices.Clone(all), func(m *ruling.Matcher) bool {
				return !strings.Contains(strings.ToLower(fmt.Sprint(m.Number, " ", m.Subject(), " ", m.Text)), strings.ToLower(p.text()))
			})
		}
		p.row = func(i int) line {
			m, sign := shown[i], "  "
			if m.Review != "" {
				sign = "⚑ "
			}
			return newLine(span{sign, widget.NotedCell}, span{fmt.Sprint(m.Number, " "), widget.FaintCell}, span{m.Subject() + "  ", widget.LabelCell}, span{m.Text, widget.PlainCell})
		}
		p.detail = func(i, width int) []line { return q.panel().rulingDetail(width, shown[i].Ruling) }
		p.preview = func(i int) view {
			s := cmp.Or(shown[i].Example, q.session.Buffer.Sentence())
			v := view{sentence: s, marks: make([]editor.Mark, len(s.Words))}
			if word := shown[i].Word; shown[i].Example != nil && word > 0 {
				v.cursor.Word, v.focus.Word = word, word
			}
			return v
		}
		p.accept = func(i int) error {
			if i < 0 {
				return errors.New("no ruling is chosen")
			}
			return q.askAboutRuling(shown[i])
		}
		q.session.Fail(q.ask(p))
	})
}

// askAboutRuling offers what can be done with one ruling.
func (q *questions) askAboutRuling(m *ruling.Matcher) error {
	var options []option
	if ruling.Checkable(m.Ruling) {
		options = append(options, option{"Find the gold that contradicts it", func() error { return q.askContradiction(m) }})
	}
	if m.Sentence != 0 {
		options = append(options, option{"Open the sentence that prompted it", func() error {
			q.session.StartWalk(fmt.Sprint("ruling ", m.Number), []treebank.Hit{{ID: m.Sentence, Word: m.Word, Reason: m.Text}}, 0)
			return nil
		}})
	}
	if q.session.Role == editor.Adjudicating {
		options = append(options, q.amendments(m.Ruling)...)
	}
	if len(options) == 0 {
		return nil
	}
	return q.askMenu(fmt.Sprintf("Ruling %d, on %s", m.Number, m.Subject()), options)
}

func (q *questions) amendments(r treebank.Ruling) (options []option) {
	book := &q.session.Rulings
	retype := func(text, prompt string, field func(*treebank.Ruling) *string) option {
		return option{text, func() error {
			return q.askText(prompt, *field(&r), func(typed string) error {
				return book.Amend(r, "is changed", func(r *treebank.Ruling) { *field(r) = strings.TrimSpace(typed) })
			})
		}}
	}
	if r.Review != "" {
		options = append(options, option{"Keep it as it now is", func() error { return book.Amend(r, "stands", func(*treebank.Ruling) {}) }})
	}
	return append(options,
		retype("Reword it", "Ruling", func(r *treebank.Ruling) *string { return &r.Text }),
		retype("Change its label", "Label", func(r *treebank.Ruling) *string { return &r.Label }),
		retype("Change its word", "Word", func(r *treebank.Ruling) *string { return &r.Form }),
		retype("Attach it to a pattern", "Pattern", func(r *treebank.Ruling) *string { return &r.Pattern }),
		retype("Say what else contradicts it", "Pattern that must not match", func(r *treebank.Ruling) *string { return &r.Against }),
		option{"Withdraw it", func() error {
			return book.Amend(r, fmt.Sprintf("is withdrawn; 'rehang rulings restore %d' brings it back", r.Number), func(r *treebank.Ruling) { r.Withdrawn = true })
		}},
	)
}

func (q *questions) askContradiction(m *ruling.Matcher) error {
	if !q.session.Searcher.Indexed() {
		return errors.New("the gold is still being read; try again in a moment")
	}
	p := &picker{prompt: fmt.Sprint("Gold that contradicts ruling ", m.Number), wide: true, search: q.session.Rulings.Contradictions(m)}
	p.size = func() int { return len(p.search.Hits) }
	p.row = func(i int) line { return q.concordance(p.search.Hits[i]) }
	p.accept = func(i int) error {
		if i >= 0 {
			q.session.StartWalk(fmt.Sprint("against ruling ", m.Number), p.search.Hits, i)
		}
		return nil
	}
	return q.ask(p)
}

func (p *panel) rulingLines(width int, r treebank.Ruling) []line {
	lead := "Ruling on " + r.Subject()
	if r.Review != "" {
		lead += " (from before a change of standard)"
	}
	return wrap(p.window, width, span{lead + ":", widget.NotedCell}, r.Text, widget.PlainCell)
}

// rulingDetail returns all that there is to a ruling.
func (p *panel) rulingDetail(width int, r treebank.Ruling) []line {
	lines := wrap(p.window, width, span{r.Editor + r.Changed.Local().Format(" 2006-01-02:"), widget.FaintCell}, r.Text, widget.PlainCell)
	for _, part := range [][2]string{{"To review:", r.Review}, {"Pattern:", r.Pattern}, {"Against:", r.Against}} {
		if part[1] != "" {
			lines = append(lines, wrap(p.window, width, span{part[0], widget.FaintCell}, part[1], widget.PlainCell)...)
		}
	}
	return lines
}
