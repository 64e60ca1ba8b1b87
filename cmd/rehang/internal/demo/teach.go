package demo

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"rehang/campaign"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/screens"
	"rehang/editor"
	"rehang/internal/report"
)

// Teach opens the editor on the lessons and then, if the person wishes, on the disputes that their work has raised.
func Teach(cmd console.Command, p *campaign.Project) error {
	if err := screens.EditProject(cmd, p, editor.Options{Name: You, Guide: teacher()}); err != nil {
		return err
	}
	status, err := p.Status()
	if err != nil || status.Disputed == 0 {
		return err
	}
	question := fmt.Sprintf("You and your sample colleague differ on %s.\nGo on to adjudication? [Y/n]", report.Count(status.Disputed, "sentence"))
	switch answer, err := console.Ask(cmd, bufio.NewReader(os.Stdin), question); {
	case errors.Is(err, io.EOF):
		return nil
	case err != nil || answer == 'n' || answer == 'q':
		return err
	}
	return screens.EditProject(cmd, p, editor.Options{Name: Lead, Role: editor.Adjudicating, Guide: umpire})
}
