package models

import (
	"cmp"
	"fmt"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
	"rehang/corpus/scheme"
	"rehang/parser"
)

// SetUpEncoder gives a new project the named encoder. With no name it offers one:
// to a clone, the one in its settings.
func SetUpEncoder(cmd console.Command, p *campaign.Project, name string, cloned bool) error {
	if name == "" && cloned {
		return offerProjectEncoder(cmd, p)
	}
	if name == "" {
		var reason string
		name, reason = suitableEncoder(p)
		yes, err := console.Agrees(cmd, reason, fmt.Sprintf("Use it? It is a download of %s, once for this machine.", downloadSizes[name]))
		if !yes {
			return err
		}
	}
	if err := p.SetEncoder(name); err != nil || name == campaign.NoEncoder {
		return err
	}
	_, err := tryToFetch(cmd, p.EncoderName())
	return err
}

// suitableEncoder returns the encoder for a project's language, and why to use it.
func suitableEncoder(p *campaign.Project) (name, reason string) {
	name, gain := parser.MultilingualEncoder, "makes the parser far better"
	if training.IsEnglish(p.Settings.Language) {
		name, gain = parser.EnglishEncoder, "makes the parser better, and slower"
	} else if p.Scheme.Base == scheme.UD {
		gain = "gives trees from the first import, in 100 languages"
	}
	return name, fmt.Sprintf("The %s encoder %s.", name, gain)
}

// TakeEncoder makes the encoder that a training names, or that its start brings, the
// project's. It returns the model to start from, if any.
func TakeEncoder(cmd console.Command, p *campaign.Project, startName, encoderName string) (*parser.Model, error) {
	start, encoder, err := ForTraining(cmd, startName, encoderName)
	if err != nil {
		return nil, err
	}
	if encoder == nil && encoderName == "" {
		return start, offerProjectEncoder(cmd, p)
	}
	before, name := p.Settings.Train.Encoder, encoderName
	if name == "" {
		name = encoder.Name()
		if own, _ := training.Encoder(p); own != nil && own.Digest() == encoder.Digest() {
			return start, nil
		}
	}
	if err := p.SetEncoder(name); err != nil {
		return nil, err
	}
	if now := p.Settings.Train.Encoder; now != before {
		console.Say(cmd, "The project's encoder is now %s (train.encoder in rehang.toml).", cmp.Or(now, campaign.NoEncoder))
	}
	return start, nil
}
