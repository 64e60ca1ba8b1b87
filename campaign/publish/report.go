package publish

import (
	"fmt"
	"io"
	"strings"

	"rehang/internal/report"
)

// Report lists the files, as written or as they would be, and then the obstacles and remarks.
func (r *Release) Report(w io.Writer, dryRun bool) {
	verb := "Wrote"
	if dryRun {
		verb = "Would write"
	}
	for _, f := range r.Files {
		if len(f.Sentences) > 0 {
			fmt.Fprintf(w, "%s %s: %s (%s new), %s.\n", verb, report.Safe(f.Path), report.Count(len(f.Sentences), "sentence"), report.Int(f.New), report.Count(f.Words, "word"))
		}
	}
	for _, paper := range r.Papers {
		fmt.Fprintf(w, "%s %s, for you to check.\n", verb, report.Safe(paper.Path))
	}
	list := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(w, "\n%s\n", title)
		}
		for _, item := range items {
			lead := "- "
			for line := range strings.SplitSeq(item, "\n") {
				fmt.Fprintln(w, lead+report.Safe(line))
				lead = "    "
			}
		}
	}
	list("Worth a look:", r.Remarks)
	list("In the way of a release:", r.Obstacles)
	if len(r.Obstacles) == 0 {
		fmt.Fprintln(w, "\nNothing here stands in the way of a release. Say what has changed in the README's Changelog, and push to the dev branch.")
	}
}
