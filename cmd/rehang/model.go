package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/parser"
)

// builtIn returns the built-in model that a flag names, unless a file has that name.
func builtIn(name string) *training.BuiltIn {
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return nil
	}
	for _, b := range training.BuiltIns {
		if b.Name == name {
			return b
		}
	}
	return nil
}

// versionOf returns what a project's records call the model that a flag names.
func versionOf(name string) string {
	if b := builtIn(name); b != nil {
		return b.Version
	}
	return filepath.Base(name)
}

// loadModel reads the model that a flag names.
func loadModel(name string) (*parser.Model, error) {
	if b := builtIn(name); b != nil {
		return b.Load()
	}
	return parser.Load(name)
}

// openModel is loadModel for an editor: it opens the encoder too, but does not fetch it.
func openModel(name string) (*parser.Model, error) {
	model, err := loadModel(name)
	if err == nil {
		_, err = model.Encoder()
	}
	return model, err
}

// obtainModel returns the model that a flag names, ready to run.
func obtainModel(cmd *cobra.Command, name, encoder string) (*parser.Model, error) {
	model, err := loadModel(name)
	if err != nil {
		return nil, err
	}
	return equip(cmd, model, name, encoder)
}

// equip gives a model, which the user calls name, its encoder: the one that a flag
// names, or else its own. To name a built-in model is to name its encoder.
func equip(cmd *cobra.Command, model *parser.Model, name, flag string) (*parser.Model, error) {
	own := model.EncoderName()
	switch none := flag == campaign.NoEncoder; {
	case own == "" && (flag == "" || none):
		return model, nil
	case own == "":
		return nil, usagef("the model %s was trained with no encoder: leave out --encoder", name)
	case none:
		return nil, usagef("the model %s needs its encoder, %s: leave out --encoder", name, own)
	case flag == "" && builtIn(name) == nil:
		_, lack := model.Encoder()
		fetched, err := offerToFetch(cmd, lack)
		if fetched {
			_, lack = model.Encoder()
		} else if lack != nil && filepath.IsAbs(own) {
			lack = fmt.Errorf("%w; if they have moved, --encoder DIR says where its weights are", lack)
		}
		return model, cmp.Or(err, lack)
	}
	encoder, err := obtainEncoder(cmd, cmp.Or(flag, own))
	if err != nil {
		return nil, err
	}
	return model.WithEncoder(encoder)
}

// chooseInProject returns the model in use, having offered to fetch what a better one
// lacks. moved, if set, is where its encoder is now.
func chooseInProject(cmd *cobra.Command, p *campaign.Project, moved string) (*training.Choice, error) {
	encoder, err := obtainEncoder(cmd, moved)
	if err != nil {
		return nil, err
	}
	if encoder != nil {
		p.Settings.Train.Encoder = encoder.Name()
	}
	c, err := training.Choose(cmd.Context(), p)
	if err != nil {
		return nil, err
	}
	fetched, err := offerToFetch(cmd, c.Lack)
	if fetched {
		c, err = training.Choose(cmd.Context(), p)
	}
	if err == nil {
		sayIfStandingIn(cmd, c)
	}
	return c, err
}

// projectModel returns the model of the project that the current folder is in, or
// nil if there is none but the built-in English one.
func projectModel(cmd *cobra.Command, moved string) (*parser.Model, error) {
	p, err := campaign.Open(".")
	if errors.Is(err, campaign.ErrNoProject) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	c, err := chooseInProject(cmd, p, moved)
	switch {
	case err != nil || c.Version == training.English.Version:
		return nil, err
	case c.Version == "":
		return nil, c.Lack
	}
	return c.Model()
}

// modelForText returns an import's source of models. However many files ask, a
// missing encoder is offered once, and a model that stands in is told of once.
func modelForText(cmd *cobra.Command, p *campaign.Project) func(training.Sampler) (*parser.Model, string, error) {
	offer := sync.OnceValue(func() error { return offerProjectEncoder(cmd, p) })
	var told sync.Once
	return func(sample training.Sampler) (*parser.Model, string, error) {
		if err := offer(); err != nil {
			return nil, "", err
		}
		c, err := training.ChooseFor(p, sample)
		if err != nil {
			return nil, "", err
		}
		told.Do(func() { sayIfStandingIn(cmd, c) })
		model, err := c.Model()
		return model, c.Version, err
	}
}

func sayIfStandingIn(cmd *cobra.Command, c *training.Choice) {
	if c.Lack != nil && c.Version != "" {
		say(cmd, "The %s model stands in for the %s one, as %v.", c.Version, c.PassedOver, c.Lack)
	}
}

// proposesAtImport reports whether treeless CoNLL-U is parsed as soon as it is in:
// a project that has an encoder has asked for that.
func proposesAtImport(ctx context.Context, p *campaign.Project) bool {
	if encoder, _ := training.Encoder(p); encoder == nil {
		return false
	}
	c, err := training.Choose(ctx, p)
	return err == nil && c.Version != ""
}

// adviseOnTreeless says how sentences can come by trees.
func adviseOnTreeless(ctx context.Context, p *campaign.Project) string {
	switch c, err := training.Choose(ctx, p); {
	case err == nil && c.Version != "":
		return "'rehang parse' proposes trees, or they can be built by hand."
	case err == nil && c.Lack != nil:
		return fmt.Sprintf("They can be built by hand.\nThe %s model cannot be used, as %v. Then 'rehang parse' proposes trees.", c.PassedOver, c.Lack)
	}
	return "They can be built by hand; once there is some gold, 'rehang train' makes a parser for the rest."
}

// A parserStatus says which model a project uses, and why.
type parserStatus struct {
	Model   string `json:"model"`   // "" for none
	Encoder string `json:"encoder"` // the model's
	Why     string `json:"why"`
	Due     int    `json:"retrains_at"` // sentences of gold; 0 for never
}

func describeParser(ctx context.Context, p *campaign.Project, status *campaign.Status) (parserStatus, error) {
	c, err := training.Choose(ctx, p)
	if err != nil {
		return parserStatus{}, err
	}
	s := parserStatus{Model: c.Version, Encoder: c.Encoder, Due: training.Due(p, status.Models)}
	setting, t := p.Settings.Train.Encoder, c.Training
	_, lack := training.Encoder(p)
	switch {
	case c.Lack != nil:
		s.Why = fmt.Sprintf("The %s model cannot be used, as %v.", c.PassedOver, c.Lack)
	case lack != nil:
		s.Why = fmt.Sprintf("Training has to do without an encoder, as %v.", lack)
	case t == nil && c.Version == "":
		s.Why = "No built-in model suits this project, and it has not trained one."
	case t == nil:
		s.Why = "It serves until the project has trained a better one."
	case t.Encoder == "" && t.Other != nil && t.Other.Encoder == setting:
		s.Why = fmt.Sprintf("It made fewer errors than a model with the encoder %s.", setting)
	case t.Encoder != setting:
		s.Why = fmt.Sprintf("The settings have the encoder %s: 'rehang train' tries that, and adopts it if it is better.", cmp.Or(setting, campaign.NoEncoder))
	case t.Errors < t.ErrorsAgainst:
		s.Why = "It made fewer errors than the model before it, on gold that neither had seen."
	default:
		s.Why = "It is the last that was adopted."
	}
	return s, nil
}

// text words the status of a project with so many sentences of gold.
func (s parserStatus) text(gold int) string {
	text := "No model is in use. "
	if s.Encoder != "" {
		text = fmt.Sprintf("The %s model is in use, with the encoder %s. ", s.Model, s.Encoder)
	} else if s.Model != "" {
		text = fmt.Sprintf("The %s model is in use, with no encoder. ", s.Model)
	}
	switch {
	case s.Due > gold:
		return fmt.Sprintf("%s%s An open editor retrains at %s of gold.", text, s.Why, sentences(s.Due))
	case s.Due > 0:
		return text + s.Why + " A retraining is due: an open editor does it as gold comes in, and so does 'rehang train'."
	}
	return text + s.Why
}
