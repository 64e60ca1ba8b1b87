package reports

import (
	"rehang/campaign/standard"
	"rehang/internal/report"
)

// Standard lays out a project's rewrites.
func Standard(std *standard.Standard) *report.Report {
	r := &report.Report{Title: "The project's rewrites"}
	t := report.NewTable("", "Step", "Date", "By", "Rules", "Sentences", "Later trees")
	for _, rw := range std.Rewrites() {
		fate := "one-off"
		switch {
		case rw.Lasts && rw.From != "":
			fate = "pass through it, from " + rw.From + " to " + rw.To
		case rw.Lasts:
			fate = "pass through it"
		case rw.Grammar == nil:
			fate = "one-off, with no rules kept"
		}
		t.Add(rw.Step, rw.Time.Local().Format("2006-01-02"), rw.Author, rw.Name, rw.Sentences, fate)
	}
	if r.Table(t); t.Len() == 0 {
		r.Say("The project has no rewrite that stands.")
	}
	return r
}
