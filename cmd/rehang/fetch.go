package main

import (
	"errors"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/models"
	"rehang/parser"
)

// What the flags that name an encoder or a model take.
const (
	encoderNames = "multilingual, english, none, an id on the Hugging Face Hub or a folder"
	modelNames   = "a file, or the built-in english, english-large, english-sd, english-large-sd or multilingual"
)

func newFetch() *cobra.Command {
	return &cobra.Command{
		Use:     "fetch [NAME]",
		GroupID: groupProject,
		Short:   "Download a pretrained encoder, by default the project's",
		Long: `Download an encoder from the Hugging Face Hub, into the Hub's usual cache. NAME is
multilingual (1.1 GB), english (0.5 GB), or the id of a model of the BERT, RoBERTa,
XLM-R or ELECTRA family, with @REVISION if need be. A download that is broken off
goes on from where it stopped. None of your text leaves the machine.

HF_HOME, HF_HUB_CACHE, HF_HUB_OFFLINE, HF_ENDPOINT, HF_TOKEN and the proxy settings
are honoured. Other commands download only what you name or agree to; editors,
servers and their retraining never do.`,
		Example:   "  rehang fetch multilingual",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: []string{parser.MultilingualEncoder, parser.EnglishEncoder},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fetchForProject(cmd)
			}
			name := args[0]
			if name == training.EnglishLarge.Name || name == training.EnglishLargeSD.Name {
				name = training.EnglishLarge.Encoder
			}
			if name == "" || name == campaign.NoEncoder {
				return console.Usagef("name an encoder, such as multilingual")
			}
			return fetchAndSay(cmd, name)
		},
	}
}

func fetchForProject(cmd *cobra.Command) error {
	p, err := campaign.Open(".")
	if errors.Is(err, campaign.ErrNoProject) || err == nil && p.EncoderName() == "" {
		return console.Usagef("name an encoder, such as multilingual: there is no project here whose settings have one")
	} else if err != nil {
		return err
	}
	return fetchAndSay(cmd, p.EncoderName())
}

func fetchAndSay(cmd *cobra.Command, name string) error {
	if _, err := models.ObtainEncoder(cmd, name); err != nil {
		return err
	}
	next := ""
	if p, err := campaign.Open("."); err == nil && p.EncoderName() == name {
		next = " Next: rehang parse"
		if status, err := p.Status(); err == nil && status.Gold > 0 {
			next = " Next: rehang train"
		}
	}
	console.Say(cmd, "The encoder %s is ready.%s", name, next)
	return nil
}
