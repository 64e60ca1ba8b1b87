package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/parser"
)

// What the flags that name an encoder or a model take.
const (
	encoderNames = "multilingual, english, none, an id on the Hugging Face Hub or a folder"
	modelNames   = "a file, or the built-in english, english-large or multilingual"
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
			if name == training.EnglishLarge.Name {
				name = training.EnglishLarge.Encoder
			}
			if name == "" || name == campaign.NoEncoder {
				return usagef("name an encoder, such as multilingual")
			}
			return fetchAndSay(cmd, name)
		},
	}
}

func fetchForProject(cmd *cobra.Command) error {
	p, err := campaign.Open(".")
	if errors.Is(err, campaign.ErrNoProject) || err == nil && p.EncoderName() == "" {
		return usagef("name an encoder, such as multilingual: there is no project here whose settings have one")
	} else if err != nil {
		return err
	}
	return fetchAndSay(cmd, p.EncoderName())
}

func fetchAndSay(cmd *cobra.Command, name string) error {
	if _, err := obtainEncoder(cmd, name); err != nil {
		return err
	}
	next := ""
	if p, err := campaign.Open("."); err == nil && p.EncoderName() == name {
		next = " Next: rehang parse"
		if status, err := p.Status(); err == nil && status.Gold > 0 {
			next = " Next: rehang train"
		}
	}
	say(cmd, "The encoder %s is ready.%s", name, next)
	return nil
}

// obtainEncoder opens an encoder that the user has named or agreed to, and first
// fetches it if need be. It returns nil for none. Nothing else uses the network.
func obtainEncoder(cmd *cobra.Command, name string) (*parser.Encoder, error) {
	if name == "" || name == campaign.NoEncoder {
		return nil, nil
	}
	download, err := parser.FindEncoder(cmd.Context(), name)
	if err != nil {
		return nil, err
	}
	if download != nil {
		say(cmd, "Fetching the encoder %s from the Hugging Face Hub: %s.", download.ID, size(download.Bytes))
		bar := newProgress("fetching")
		err := download.Fetch(cmd.Context(), func(done, total int64) { bar.update(float64(done)/float64(total), size(done)) })
		bar.clear()
		if err != nil && cmd.Context().Err() != nil {
			say(cmd, "What has arrived is kept: 'rehang fetch %s' goes on from there.", name)
		}
		if err != nil {
			return nil, err
		}
	}
	return abandonable(cmd, func() (*parser.Encoder, error) { return parser.OpenEncoder(name) })
}

func size(bytes int64) string {
	switch n := float64(bytes); {
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", n/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.0f MB", n/1e6)
	default:
		return fmt.Sprintf("%.0f KB", n/1e3)
	}
}

// downloadSizes lets a question give the size before the Hub has been asked anything.
var downloadSizes = map[string]string{parser.MultilingualEncoder: "1.1 GB", parser.EnglishEncoder: "0.5 GB"}

// agrees gives a reason and asks a question, if there is a terminal to ask on.
func agrees(cmd *cobra.Command, reason, question string) (bool, error) {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
		return false, nil
	}
	say(cmd, "%s", reason)
	answer, err := ask(cmd, bufio.NewReader(os.Stdin), question+" [y/N]")
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	return answer == 'y', err
}

// offerToFetch asks about an encoder that only a file names, if lack is that it has
// not been fetched. A download that fails is told of, and the command goes on.
func offerToFetch(cmd *cobra.Command, lack error) (fetched bool, _ error) {
	missing, ok := errors.AsType[*parser.NotFetchedError](lack)
	if !ok {
		return false, nil
	}
	yes, err := agrees(cmd, fmt.Sprintf("The encoder %s is not on this machine.", missing.Name),
		fmt.Sprintf("Download it from the Hugging Face Hub (%s)?", cmp.Or(downloadSizes[missing.Name], "most take 0.5 to 2 GB")))
	if !yes {
		return false, err
	}
	return tryToFetch(cmd, missing.Name)
}

// tryToFetch is [obtainEncoder] for a command that can do without. It fails only if interrupted.
func tryToFetch(cmd *cobra.Command, name string) (fetched bool, _ error) {
	_, err := obtainEncoder(cmd, name)
	if err != nil && cmd.Context().Err() == nil {
		say(cmd, "%v", err)
	}
	return err == nil, cmd.Context().Err()
}

func offerProjectEncoder(cmd *cobra.Command, p *campaign.Project) error {
	_, lack := training.Encoder(p)
	_, err := offerToFetch(cmd, lack)
	return err
}
