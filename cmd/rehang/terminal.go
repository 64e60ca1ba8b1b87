package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"rehang/editor/sound"
	"rehang/tui"
)

// ownKeys prepares to show a screen on this terminal. It returns base with the
// person's own key bindings over it.
func ownKeys(base map[string][]string) (map[string][]string, error) {
	if !isTerminal(os.Stdout) {
		return nil, errors.New("the editor needs a terminal; to print trees, use rehang view")
	}
	if dir, err := os.UserConfigDir(); err == nil {
		return tui.ReadKeys(filepath.Join(dir, "rehang", "keys.toml"), base)
	}
	return base, nil
}

// ownPlayer returns the source of the person's sound player, or nil if they have logged in from elsewhere.
func ownPlayer() func() (sound.Player, error) {
	if os.Getenv("SSH_CONNECTION") != "" {
		return nil
	}
	return func() (sound.Player, error) {
		dir, err := os.UserConfigDir()
		if err != nil {
			return nil, err
		}
		return sound.ReadPlayer(filepath.Join(dir, "rehang", "settings.toml"))
	}
}

// showFlag adds --show.
func showFlag(cmd *cobra.Command, names *[]string) {
	cmd.Flags().StringSliceVar(names, "show", nil, "show these `NAMES` with each word: attributes of MISC such as Gloss, or LEMMA, XPOS or FEATS")
}

// farewell passes on what a screen has to say once it is closed.
func farewell(cmd *cobra.Command, screen tui.Screen) {
	if said := screen.Farewell(); said != "" {
		say(cmd, "%s", said)
	}
}
