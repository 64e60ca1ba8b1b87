package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzReadKeys(f *testing.F) {
	f.Add("head = [\"h\", \"f2\"]\nundo = [\"ctrl+z\"]\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "keys.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadKeys(path, nil); err != nil && !strings.HasPrefix(err.Error(), path+":") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
