package main

import (
	"io"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/guidelines"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/login"
	"rehang/internal/report"
)

func newStatus() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		GroupID: groupProject,
		Short:   "Show where the project stands",
		Example: "  rehang status\n  rehang status --json",
		Args:    cobra.NoArgs,
		RunE: onProject(func(cmd *cobra.Command, p *campaign.Project, _ []string) error {
			status, err := p.Status()
			if err != nil {
				return err
			}
			parser, err := training.StatusOf(cmd.Context(), p, status)
			if err != nil {
				return err
			}
			stale, err := guidelines.Book{Project: p, Name: login.Name()}.ToReview()
			if err != nil {
				return err
			}
			return writeOutput(cmd, "", func(w io.Writer) error {
				if asJSON {
					return report.JSON(w, struct {
						*campaign.Status
						Parser training.ParserStatus `json:"parser"`
					}{status, parser})
				}
				r := statusReport(status)
				if asked := status.DescribeApproval(p); asked != "" {
					r.Say("Single annotation needs approval: %s.", asked)
				}
				if len(stale) > 0 {
					r.Say("To review after a change of standard: %s. Next: rehang rulings --review", report.Count(len(stale), "ruling"))
				}
				r.Say("%s", parser.Text(status.Gold))
				return r.WriteText(w)
			})
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON instead of tables")
	return cmd
}

func statusReport(s *campaign.Status) *report.Report {
	r := new(report.Report)
	overall := report.NewTable("", "", "Sentences", "Words")
	overall.Add("In the project", s.Sentences, s.Words)
	overall.Add("Gold", s.Gold, s.GoldWords)
	overall.Add("Disputed", s.Disputed, nil)
	overall.Add("Flagged", s.Flagged, nil)
	for _, row := range []struct {
		title string
		n     int
	}{{"Waiting for approval", s.Unapproved}, {"Held for breaking a rule", s.Broken}, {"Sent back", s.SentBack}} {
		if row.n > 0 {
			overall.Add(row.title, row.n, nil)
		}
	}
	if s.Guessed > 0 {
		overall.Add("With guessed arcs", s.Guessed, nil)
	}
	if s.GoldDrafts > 0 {
		overall.Add("Gold with unfinished edits", s.GoldDrafts, nil)
	}
	if s.Drafts > s.GoldDrafts {
		overall.Add("Drafts, with no gold yet", s.Drafts-s.GoldDrafts, nil)
	}
	overall.Add("Not assigned or begun", s.Free, nil)
	r.Table(overall)

	people := report.NewTable("", "Annotator", "Assigned", "Finished", "Drafts", "To do", "Words to do")
	for _, p := range s.People {
		people.Add(p.Name, p.Assigned, p.Finished, p.Drafts, p.Todo, p.TodoWords)
	}
	r.Table(people)

	batches := report.NewTable("", "Batch", "Annotators", "Assigned", "To do", "Gold", "Disputed")
	for _, b := range s.Batches {
		total := b.Total()
		batches.Add(b.Name, len(b.People), total.Assigned, total.Todo, b.Gold, b.Disputed)
	}
	r.Table(batches)

	models := report.NewTable("", "Model", "Trained", "Gold words", "Held out", "UAS", "LAS", "")
	for _, m := range s.Models {
		var uas, las, verdict any
		if m.HeldOut.Words > 0 {
			uas, las = m.UAS, m.LAS
		}
		if !m.Adopted {
			verdict = "not adopted"
		} else if m.Standby {
			verdict = "standby"
		}
		models.Add("v"+report.Int(m.Number), m.Time.Local().Format(minuteLayout), m.Gold.Words, m.HeldOut.Words, uas, las, verdict)
	}
	r.Table(models)
	return r
}
