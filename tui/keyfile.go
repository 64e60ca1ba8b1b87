package tui

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"

	"rehang/internal/files"
)

// ReadKeys returns base with the bindings of a TOML file over it, if there is
// such a file. Each line of it is like: head = ["h", "f2"].
func ReadKeys(path string, base map[string][]string) (map[string][]string, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return base, nil
	}
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	bindings := make(map[string][]string)
	maps.Copy(bindings, base)
	if err := files.DecodeTOML(path, text, &bindings); err != nil {
		return nil, fmt.Errorf(`%w; write a binding as head = ["h", "f2"]`, err)
	}
	if err := editorKeys().Rebind(bindings); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return bindings, nil
}
