// Package models finds the models and encoders that a command line names or a project
// uses. It fetches only those that the person has named or agreed to.
package models

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
	"rehang/parser"
)

// BuiltIn returns the built-in model that a flag names, unless a file has that name.
func BuiltIn(name string) *training.BuiltIn {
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

// Version returns what a project's records call the model that a flag names.
func Version(name string) string {
	if b := BuiltIn(name); b != nil {
		return b.Version
	}
	return filepath.Base(name)
}

// load reads the model that a flag names.
func load(name string) (*parser.Model, error) {
	if b := BuiltIn(name); b != nil {
		return b.Load()
	}
	return parser.Load(name)
}

// Open reads a named model for an editor: it opens the encoder too, but does not fetch it.
func Open(name string) (*parser.Model, error) {
	model, err := load(name)
	if err == nil {
		_, err = model.Encoder()
	}
	return model, err
}

// Obtain returns the model that a flag names, ready to run.
func Obtain(cmd console.Command, name, encoder string) (*parser.Model, error) {
	model, err := load(name)
	if err != nil {
		return nil, err
	}
	return equip(cmd, model, name, encoder)
}

// equip gives a model, which the user calls name, its encoder: the one that a flag
// names, or else its own. To name a built-in model is to name its encoder.
func equip(cmd console.Command, model *parser.Model, name, flag string) (*parser.Model, error) {
	own := model.EncoderName()
	switch none := flag == campaign.NoEncoder; {
	case own == "" && (flag == "" || none):
		return model, nil
	case own == "":
		return nil, console.Usagef("the model %s was trained with no encoder: leave out --encoder", name)
	case none:
		return nil, console.Usagef("the model %s needs its encoder, %s: leave out --encoder", name, own)
	case flag == "" && BuiltIn(name) == nil:
		_, lack := model.Encoder()
		fetched, err := offerToFetch(cmd, lack)
		if fetched {
			_, lack = model.Encoder()
		} else if lack != nil && filepath.IsAbs(own) {
			lack = fmt.Errorf("%w; if they have moved, --encoder DIR says where its weights are", lack)
		}
		return model, cmp.Or(err, lack)
	}
	encoder, err := ObtainEncoder(cmd, cmp.Or(flag, own))
	if err != nil {
		return nil, err
	}
	return model.WithEncoder(encoder)
}

// ChooseInProject returns the model in use, having offered to fetch what a better one
// lacks. moved, if set, is where its encoder is now.
func ChooseInProject(cmd console.Command, p *campaign.Project, moved string) (*training.Choice, error) {
	encoder, err := ObtainEncoder(cmd, moved)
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
func projectModel(cmd console.Command, moved string) (*parser.Model, error) {
	p, err := campaign.Open(".")
	if errors.Is(err, campaign.ErrNoProject) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	c, err := ChooseInProject(cmd, p, moved)
	switch {
	case err != nil || c.Version == training.English.Version:
		return nil, err
	case c.Version == "":
		return nil, c.Lack
	}
	return c.Model()
}

// ForImport returns an import's source of models. However many files ask, a
// missing encoder is offered once, and a model that stands in is told of once.
func ForImport(cmd console.Command, p *campaign.Project) func(training.Sampler) (*parser.Model, string, error) {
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

func sayIfStandingIn(cmd console.Command, c *training.Choice) {
	if c.Lack != nil && c.Version != "" {
		console.Say(cmd, "The %s model stands in for the %s one, as %v.", c.Version, c.PassedOver, c.Lack)
	}
}

// ForFiles returns the named model, or else the project's, or else the built-in English one.
func ForFiles(cmd console.Command, name, encoder string) (*parser.Model, error) {
	if name != "" {
		return Obtain(cmd, name, encoder)
	}
	if model, err := projectModel(cmd, encoder); model != nil || err != nil {
		return model, err
	}
	console.Say(cmd, "Using the built-in model, for English in Universal Dependencies. --model names another.")
	return Obtain(cmd, training.English.Name, encoder)
}

// ForTraining returns the model to start from and the encoder that are named. Either may be nil.
func ForTraining(cmd console.Command, startName, encoderName string) (start *parser.Model, encoder *parser.Encoder, err error) {
	if startName != "" {
		if start, err = load(startName); err != nil {
			return nil, nil, err
		}
		if start.EncoderName() != "" {
			if start, err = equip(cmd, start, startName, encoderName); err != nil {
				return nil, nil, err
			}
			encoder, err = start.Encoder()
			return start, encoder, err
		}
	}
	encoder, err = ObtainEncoder(cmd, encoderName)
	return start, encoder, err
}
