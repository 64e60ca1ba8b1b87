package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/reports"
	"rehang/internal/report"
)

const minuteLayout = "2006-01-02 15:04"

func newLog() *cobra.Command {
	var reader reports.Reader
	var limit int
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "log [SENT_ID]",
		GroupID: groupProject,
		Short:   "Show the latest steps and edits, or one sentence's history",
		Long: `Show the project's latest steps and edits, newest first, or the whole history of
one sentence, oldest first. A sentence with no sent_id goes by the #NUMBER that
the log gives it.`,
		Example: "  rehang log\n  rehang log --annotator ann\n  rehang log reviews-0412-0003",
		Args:    cobra.MaximumNArgs(1),
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, args []string) (err error) {
			var events []reports.Event
			if len(args) == 0 {
				events, err = reports.Log(p, reader, max(limit, 1))
			} else {
				events, err = reports.SentenceLog(p, reader, args[0])
			}
			if err != nil {
				return err
			}
			return writeOutput(cmd, "", func(w io.Writer) error {
				if asJSON {
					return report.JSON(w, events)
				}
				return logTable(events).WriteText(w)
			})
		}),
	}
	asFlag(cmd, &reader.Name, viewerUsage)
	cmd.Flags().StringVar(&reader.Annotator, "annotator", "", "show only what `NAME` did, and what was done to their work")
	cmd.Flags().IntVarP(&limit, "number", "n", 50, "show the latest `N` entries of the project's log")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON instead of a table")
	return cmd
}

func logTable(events []reports.Event) *report.Table {
	t := report.NewTable("", "When", "Who", "What", "Layer", "Change")
	for _, e := range events {
		what := e.Sentence
		if what == "" {
			what = fmt.Sprint("step ", e.Step)
		}
		t.Add(e.Time.Local().Format(minuteLayout), e.Author, what, strings.TrimSpace(e.Layer+" "+e.State), e.Summary)
		for _, change := range e.Changes {
			t.Add(nil, nil, nil, nil, "  "+change)
		}
	}
	return t
}
