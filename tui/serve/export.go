package serve

import (
	"bufio"
	"context"
	"errors"
	"fmt"

	"charm.land/ssh"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/internal/report"
)

// export sends an adjudicator a layer, less the sentences on which they are blind.
// It takes no flags, and so can be made to name no file.
func (v visitor) export(ctx context.Context, conn ssh.Session, args []string) error {
	switch _, _, terminal := conn.Pty(); {
	case v.role != campaign.Adjudicator:
		return v.notAdjudicator()
	case len(args) != 1:
		return errors.New("name one layer, and nothing else: ssh HOST export gold > FILE")
	case terminal:
		return errors.New("a terminal would change the ends of the lines: export with 'ssh -T', not 'ssh -t'")
	}
	layer, err := v.project.Export(ctx, args[0], campaign.Selection{})
	if err != nil {
		return err
	}
	hidden := layer.Hide(v.name)
	if _, err := layer.Witness(v.name); err != nil {
		return err
	}
	out := bufio.NewWriterSize(conn, 32<<10)
	if err := exchange.Export(ctx, out, layer); err != nil {
		return fmt.Errorf("the export is cut short: %w", err)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(conn.Stderr(), "Exported %s; left out %s.\n", report.Count(layer.Sentences, "sentence"), report.Int(layer.LeftOut+hidden))
	remark := func(n int, what, unit string) {
		if n > 0 {
			fmt.Fprintf(conn.Stderr(), "%s: %s.\n", what, report.Count(n, unit))
		}
	}
	remark(hidden, "Hidden from you, until you and their other annotators have finished them", "sentence")
	remark(layer.Held, "Finished, but held for an adjudicator", "sentence")
	remark(layer.Drafts, "With edits that nobody has finished, which are left out", "sentence")
	remark(layer.Disputed, "Gold that later work contradicts", "sentence")
	remark(layer.Unreviewed, "Guessed in a change of scheme, and not yet reviewed", "arc")
	return nil
}
