package editor

import (
	"fmt"
	"slices"

	"rehang/conllu"
	"rehang/treebank"
)

// A dispute is a conflict that the comparison of words does not cover.
type dispute struct {
	treebank.Dispute
	in        *conllu.Sentence // by which its row is numbered
	annotated bool             // the versions are among its parties
	others    []treebank.Annotation
}

// A Dispute is a cell that is still to be decided.
type Dispute struct {
	Title  string  // such as "FEATS Case of 2 Haus", or "comment translation"
	Values []Value // none if they cannot be taken one by one; Title then ends with them

	origin *dispute
	cell   conllu.Cell // as the sentence is now numbered
	word   int         // at which it is shown
}

// A Value is what one party has in a disputed cell.
type Value struct {
	Name, Text string
	Present    bool // the sentence has it now
	from       *conllu.Sentence
}

// covers reports whether a cell is compared at every word anyway.
func (c *Comparison) covers(cell conllu.Cell) bool {
	ofTheWords := cell.Column == conllu.ID || cell.Column == conllu.Form
	return !cell.IsComment() && cell.Row.IsWord() && (ofTheWords || slices.Contains(c.opts.Columns, cell.Column))
}

// takeDisputes takes in a task's. Where there is gold, only they are open: any other difference has been decided.
func (c *Comparison) takeDisputes(task *treebank.Task) {
	var gold []treebank.Annotation
	if task.Gold != nil {
		gold, c.only = []treebank.Annotation{{Name: "gold", Sentence: task.Gold}}, make(map[int]bool)
	}
	for _, d := range task.Disputes {
		switch {
		case !c.covers(d.Cell) || len(c.Versions) == 0:
			c.disputes = append(c.disputes, &dispute{d, task.Merged, true, gold})
		case d.Column == conllu.ID || d.Column == conllu.Form:
			c.only = nil
		case c.only != nil:
			c.only[d.Row.Word] = true
		}
	}
}

// followDisputes lists those that have been neither decided nor edited since the sentence was opened.
func (c *Comparison) followDisputes(h *history) {
	if len(c.disputes) == 0 {
		return
	}
	diffs := make(map[*conllu.Sentence][]conllu.Conflict)
	difference := func(other *conllu.Sentence, cell conllu.Cell) *conllu.Conflict {
		if _, known := diffs[other]; !known {
			diffs[other] = conllu.Diff(c.sentence, other)
		}
		if at := slices.IndexFunc(diffs[other], func(d conllu.Conflict) bool { return d.Cell == cell }); at >= 0 {
			return &diffs[other][at]
		}
		return nil
	}
	for _, d := range c.disputes {
		cell, found := d.cellIn(c.sentence)
		if !found || difference(c.opened, cell) != nil || slices.ContainsFunc(h.done, func(st step) bool { return st.decides == d }) {
			continue
		}
		open := Dispute{Title: d.title(), origin: d, cell: cell, word: min(max(cell.Row.Word, 1), len(c.sentence.Words))}
		var present *string
		for _, party := range c.partiesTo(d) {
			value := Value{Name: party.Name, Present: true, from: party.Sentence}
			if diff := difference(party.Sentence, cell); diff != nil {
				value.Text, value.Present, present = diff.Theirs, false, &diff.Ours
			}
			open.Values = append(open.Values, value)
		}
		switch {
		case present == nil:
			open.Values = nil
			for _, value := range d.Values {
				open.Title += fmt.Sprintf(" %q", value.Value)
			}
		case !slices.ContainsFunc(open.Values, func(v Value) bool { return v.Present }):
			open.Values = append(open.Values, Value{Name: "as it is", Present: true})
		}
		for i, value := range open.Values {
			if value.Present {
				open.Values[i].Text = *present
			}
		}
		c.open = append(c.open, open)
	}
}

func (c *Comparison) partiesTo(d *dispute) (parties []treebank.Annotation) {
	for i := 0; d.annotated && i < len(c.Versions); i++ {
		parties = append(parties, treebank.Annotation{Name: c.Alias(c.Versions[i].Name), Sentence: c.Versions[i].Sentence})
	}
	return append(parties, d.others...)
}

// cellIn returns the disputed cell as s numbers it, unless its word has gone.
func (d *dispute) cellIn(s *conllu.Sentence) (cell conllu.Cell, found bool) {
	cell, to := d.Cell, align(d.in, s)
	if cell.Row.Word >= len(to) {
		return cell, true
	}
	by := to[cell.Row.Word] - cell.Row.Word
	if cell.Row.Last > 0 {
		cell.Row.Last += by
	}
	cell.Row.Word += by
	return cell, cell.Row.Word != conllu.NoHead
}

func (d *dispute) title() string {
	if d.IsComment() {
		return d.Label()
	}
	return fmt.Sprintf("%s of %s %s", d.Label(), d.Row, d.Form)
}

// disputeAt returns the first open dispute at a word, once its other differences are settled, or nil.
func (c *Comparison) disputeAt(word int) *Dispute {
	at := slices.IndexFunc(c.open, func(d Dispute) bool { return d.word == word })
	if _, differs := c.columns[word]; at < 0 || differs || c.wordsOpen() {
		return nil
	}
	return &c.open[at]
}
