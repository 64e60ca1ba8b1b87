package guidelines

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"rehang/conllu"
	"rehang/corpus/ruling"
	"rehang/internal/draw"
	"rehang/internal/report"
	"rehang/treebank"
)

func day(t time.Time) string { return t.Local().Format(time.DateOnly) }

// around returns a word among its neighbours.
func around(s *conllu.Sentence, word int) string {
	forms := make([]string, len(s.Words))
	for i := range s.Words {
		forms[i] = s.Words[i].Form
	}
	return report.ExcerptAt(forms, word, 5).Text()
}

// List lays out some rulings: as paragraphs for a terminal, and as a table.
func List(all []treebank.Ruling) (text, table *report.Report) {
	text, table = new(report.Report), &report.Report{Title: "Rulings"}
	t, review := report.NewTable("Rulings", "Number", "On", "Ruling", "Sentence", "By", "Changed", "State"), 0
	for _, r := range all {
		var sentence, state string
		about := []string{r.Editor, day(r.Changed)}
		if r.Example != nil {
			sentence = nameOf(r.Sentence, r.Example)
			about = append(about, "from "+sentence)
		}
		if r.Withdrawn {
			state = "Withdrawn."
		} else if r.Review != "" {
			state, review = "To review: "+r.Review+".", review+1
		}
		t.Add(r.Number, r.Subject(), r.Text, sentence, r.Editor, day(r.Changed), state)
		text.Say("%s", strings.TrimSpace(fmt.Sprintf("%d. On %s: %s (%s) %s", r.Number, r.Subject(), r.Text, strings.Join(about, ", "), state)))
	}
	if table.Table(t); len(all) == 0 {
		text.Say("There are no such rulings.")
	}
	if review > 0 {
		text.Say("'rehang rulings keep NUMBER' accepts a ruling as it now is; 'edit' and 'withdraw' change it.")
	}
	return text, table
}

// Describe gives all that there is to a ruling, for a terminal.
func Describe(r treebank.Ruling, earlier []treebank.Ruling) string {
	var text strings.Builder
	line := func(lead, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%-10s %s\n", lead, report.Safe(value))
		}
	}
	line(fmt.Sprint("Ruling ", r.Number), r.Text)
	line("Label", r.Label)
	line("Form", r.Form)
	line("Pattern", r.Pattern)
	line("Node", r.Node)
	line("Against", r.Against)
	line("Made", day(r.Time)+" by "+r.Author)
	for _, old := range earlier {
		line("Was", fmt.Sprintf("%s, %s, on %s: %s", day(old.Changed), old.Editor, old.Subject(), old.Text))
	}
	if r.Withdrawn {
		line("Withdrawn", day(r.Changed)+" by "+r.Editor)
	} else if len(earlier) > 0 {
		line("Changed", day(r.Changed)+" by "+r.Editor)
	}
	line("To review", r.Review)
	if r.Example != nil {
		if r.Word > 0 {
			line("At", fmt.Sprint("word ", r.Word, ", ", r.Example.Word(r.Word).Form))
		}
		text.WriteString("\n" + strings.TrimRight(string(draw.Print(r.Example, draw.PrintOptions{})), "\n") + "\n")
	}
	return text.String()
}

// Contradictions lays out what [Book.Check] found against some rulings.
func Contradictions(checked []treebank.Ruling, found []Contradiction) *report.Report {
	r, unchecked := &report.Report{Title: "Gold that contradicts the rulings"}, 0
	for _, one := range checked {
		t := report.NewTable(fmt.Sprintf("Ruling %d, on %s: %s", one.Number, one.Subject(), one.Text), "Sentence", "Word", "Label", "Text")
		for _, c := range found {
			if c.Ruling == one.Number {
				t.Add(c.SentID, c.Word, c.Label, c.Text)
			}
		}
		if r.Table(t); !ruling.Checkable(one) {
			unchecked++
		}
	}
	contradicted := slices.CompactFunc(slices.Clone(found), func(a, b Contradiction) bool { return a.Ruling == b.Ruling })
	r.Say("The gold contradicts %s of %s, in %s.", report.Int(len(contradicted)), report.Count(len(checked)-unchecked, "ruling"), report.Count(len(found), "word"))
	if unchecked > 0 {
		r.Say("Not checked: %s. That takes a label together with a form or a pattern, or else --against.", report.Count(unchecked, "ruling"))
	}
	return r
}

// Hits returns some contradictions for the editor to visit.
func Hits(checked []treebank.Ruling, found []Contradiction) (hits []treebank.Hit) {
	for _, c := range found {
		r := checked[slices.IndexFunc(checked, func(r treebank.Ruling) bool { return r.Number == c.Ruling })]
		hits = append(hits, treebank.Hit{ID: c.ID, Word: c.Word, Reason: ruling.Objection(r)})
	}
	return hits
}

// A Record is a ruling as JSON gives it.
type Record struct {
	treebank.Ruling
	SentID string `json:"sent_id,omitempty"`
	Tree   string `json:"conllu,omitempty"`
}

// Records returns some rulings with their sentences, for JSON.
func Records(all []treebank.Ruling) []Record {
	records := make([]Record, len(all))
	for i, r := range all {
		if records[i].Ruling = r; r.Example != nil {
			records[i].SentID, records[i].Tree = nameOf(r.Sentence, r.Example), r.Example.String()
		}
	}
	return records
}
