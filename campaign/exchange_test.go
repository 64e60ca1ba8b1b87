package campaign_test

import (
	"context"
	"io"

	"rehang/campaign"
	"rehang/campaign/exchange"
)

func init() {
	campaign.ImportFile = func(ctx context.Context, p *campaign.Project, path string, opts campaign.ImportOptions) error {
		_, err := exchange.Import(ctx, p, []string{path}, exchange.Options{As: opts.As, Gold: opts.Gold, Add: opts.Add})
		return err
	}
	campaign.WriteAssigned = func(ctx context.Context, p *campaign.Project, w io.Writer, name string) error {
		export, err := exchange.ExportAssigned(ctx, p, name, campaign.Selection{})
		if err != nil {
			return err
		}
		return exchange.Export(ctx, w, export)
	}
}
