// Package login finds what belongs to the person who is logged in: their name,
// their folder of journals, their keys and their sound player.
package login

import (
	"cmp"
	"errors"
	"os"
	"os/user"
	"path/filepath"

	"rehang/cmd/rehang/internal/console"
	"rehang/editor/sound"
	"rehang/tui"
)

// Name is who a command acts as, and what it shows is for, without --as.
func Name() string {
	if name := cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME"), os.Getenv("USERNAME")); name != "" {
		return name
	}
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return "unknown"
}

// StateDir returns the folder for the journals of edited files, or "" if the person has no home.
func StateDir() string {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "rehang")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".local", "state", "rehang")
	}
	return ""
}

// Keys prepares to show a screen on this terminal. It returns base with the
// person's own key bindings over it.
func Keys(base map[string][]string) (map[string][]string, error) {
	if !console.IsTerminal(os.Stdout) {
		return nil, errors.New("the editor needs a terminal; to print trees, use rehang view")
	}
	if dir, err := os.UserConfigDir(); err == nil {
		return tui.ReadKeys(filepath.Join(dir, "rehang", "keys.toml"), base)
	}
	return base, nil
}

// Player returns the source of the person's sound player, or nil if they have logged in from elsewhere.
func Player() func() (sound.Player, error) {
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
