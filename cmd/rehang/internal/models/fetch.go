package models

import (
	"cmp"
	"errors"
	"fmt"

	"rehang/campaign"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/progress"
	"rehang/parser"
)

// ObtainEncoder opens an encoder that the user has named or agreed to, and first
// fetches it if need be. It returns nil for none. Nothing else uses the network.
func ObtainEncoder(cmd console.Command, name string) (*parser.Encoder, error) {
	if name == "" || name == campaign.NoEncoder {
		return nil, nil
	}
	download, err := parser.FindEncoder(cmd.Context(), name)
	if err != nil {
		return nil, err
	}
	if download != nil {
		console.Say(cmd, "Fetching the encoder %s from the Hugging Face Hub: %s.", download.ID, size(download.Bytes))
		bar := progress.New("fetching")
		err := download.Fetch(cmd.Context(), func(done, total int64) { bar.Update(float64(done)/float64(total), size(done)) })
		bar.Clear()
		if err != nil && cmd.Context().Err() != nil {
			console.Say(cmd, "What has arrived is kept: 'rehang fetch %s' goes on from there.", name)
		}
		if err != nil {
			return nil, err
		}
	}
	return console.Abandonable(cmd, func() (*parser.Encoder, error) { return parser.OpenEncoder(name) })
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

// offerToFetch asks about an encoder that only a file names, if lack is that it has
// not been fetched. A download that fails is told of, and the command goes on.
func offerToFetch(cmd console.Command, lack error) (fetched bool, _ error) {
	missing, ok := errors.AsType[*parser.NotFetchedError](lack)
	if !ok {
		return false, nil
	}
	yes, err := console.Agrees(cmd, fmt.Sprintf("The encoder %s is not on this machine.", missing.Name),
		fmt.Sprintf("Download it from the Hugging Face Hub (%s)?", cmp.Or(downloadSizes[missing.Name], "most take 0.5 to 2 GB")))
	if !yes {
		return false, err
	}
	return tryToFetch(cmd, missing.Name)
}

// tryToFetch is [ObtainEncoder] for a command that can do without. It fails only if interrupted.
func tryToFetch(cmd console.Command, name string) (fetched bool, _ error) {
	_, err := ObtainEncoder(cmd, name)
	if err != nil && cmd.Context().Err() == nil {
		console.Say(cmd, "%v", err)
	}
	return err == nil, cmd.Context().Err()
}

func offerProjectEncoder(cmd console.Command, p *campaign.Project) error {
	_, lack := training.Encoder(p)
	_, err := offerToFetch(cmd, lack)
	return err
}
