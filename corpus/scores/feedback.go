package scores

import (
	"fmt"
	"strings"

	"rehang/converter"
	"rehang/internal/report"
)

// Feedback lays out what people corrected in the converter's trees.
func Feedback(f *converter.Feedback) *report.Report {
	r := &report.Report{Title: "What annotators corrected in the converter's trees"}
	r.Say("In %s, people corrected %s of %s.", report.Count(f.Sentences, "sentence"), report.Int(f.Total.Corrected), report.Count(f.Total.Arcs, "arc"))
	if f.Skipped > 0 {
		r.Say("Left out, as their words were edited: %s.", report.Count(f.Skipped, "sentence"))
	}
	r.Say("These rules fix %s of those, and break %s. The share of dep goes from %.2f%% to %.2f%%.",
		report.Int(f.Total.Fixed), report.Count(f.Total.Broken, "right arc"), f.DepBefore, f.DepNow)
	r.Table(feedbackTable("Rule", f.ByRule))
	r.Table(feedbackTable("Label", f.ByLabel))
	return r
}

func feedbackTable(by string, rows []converter.Row) *report.Table {
	t := report.NewTable("By "+strings.ToLower(by), by, "Arcs", "Corrected", "Fixed", "Broken", "Commonest correction", "As in")
	t.Brief = 15
	for _, row := range rows {
		var commonest, example string
		if len(row.Changes) > 0 {
			c := row.Changes[0]
			commonest = c.From + " → " + c.To
			if c.From == c.To {
				commonest = "another head"
			} else if c.OtherHead {
				commonest += ", another head"
			}
			example = fmt.Sprintf("%s %q", c.SentID, c.Form)
		}
		if row.Corrected+row.Broken > 0 {
			t.Add(row.Name, row.Arcs, row.Corrected, row.Fixed, row.Broken, commonest, example)
		}
	}
	return t
}
