package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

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

// farewell passes on what a screen has to say once it is closed.
func farewell(cmd *cobra.Command, screen tui.Screen) {
	if said := screen.Farewell(); said != "" {
		say(cmd, "%s", said)
	}
}
