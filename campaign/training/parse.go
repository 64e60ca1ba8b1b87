package training

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rehang/campaign"
)

// ErrNoModel means that a project has no model that suits it.
var ErrNoModel = errors.New("the project has no model yet: 'rehang train' makes one from its gold, or name one with --model")

// Parse refreshes the project's untouched sentences, as [campaign.Project.Propose]
// does, by default with the model in use. It refuses a model of another scheme.
func Parse(ctx context.Context, p *campaign.Project, opts campaign.ProposeOptions) (*campaign.Proposed, error) {
	if err := equip(ctx, p, &opts); err != nil {
		return nil, err
	}
	return p.Propose(ctx, opts)
}

// Fill is [Parse] for [campaign.Project.Fill].
func Fill(ctx context.Context, p *campaign.Project, opts campaign.ProposeOptions) (*campaign.Filled, error) {
	if err := equip(ctx, p, &opts); err != nil {
		return nil, err
	}
	return p.Fill(ctx, opts)
}

// equip gives opts the model in use, unless they have one, and checks that it suits the project.
func equip(ctx context.Context, p *campaign.Project, opts *campaign.ProposeOptions) error {
	opts.Again = opts.Model != nil // a file's name does not identify a model
	if opts.Model == nil {
		c, err := Choose(ctx, p)
		if err != nil {
			return err
		}
		if c.Version == "" {
			return cmp.Or(c.Lack, ErrNoModel)
		}
		opts.Version, opts.Spare = c.Version, c.PassedOver
		if opts.Model, err = c.Model(); err != nil {
			return err
		}
	}
	labels := opts.Model.Labels()
	foreign := slices.DeleteFunc(slices.Clone(labels), p.Scheme.Allows)
	if 4*len(foreign) > len(labels) {
		return fmt.Errorf("this model is not of the project's scheme, %s: it has labels such as %s", p.Scheme.Name, strings.Join(foreign[:min(4, len(foreign))], ", "))
	}
	return nil
}
