package converter

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rehang/internal/files"
)

// RuleExt ends the name of a file of rules.
const RuleExt = ".rules"

// A RuleFile is the text of some rules and word lists. The comment at the top
// of the built-in labels.rules gives the format.
type RuleFile struct {
	Name string // its path, for messages
	Text string
}

//go:embed rules/*.rules
var embeddedRules embed.FS

// BuiltinRules returns the rules that come with the package.
func BuiltinRules() []RuleFile {
	var all []RuleFile
	for _, name := range []string{"words", "heads", "labels"} {
		text, err := embeddedRules.ReadFile("rules/" + name + RuleExt)
		if err != nil {
			panic(err) // they are compiled in
		}
		all = append(all, RuleFile{name + RuleExt, string(text)})
	}
	return all
}

// WriteRules puts copies of the built-in files in dir, to be edited, and
// returns their paths. It writes nothing if any of them is there already.
func WriteRules(dir string) ([]string, error) {
	builtin := BuiltinRules()
	var paths []string
	for _, f := range builtin {
		path := filepath.Join(dir, f.Name)
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return nil, errors.Join(err, fmt.Errorf("%s: will not be overwritten: move it away, or name another folder", path))
		}
		paths = append(paths, path)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for i, f := range builtin {
		err := files.Write(paths[i], func(w io.Writer) error {
			_, err := io.WriteString(w, f.Text)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// ReadRules reads a file of rules or, in the order of their names, the *.rules files of a folder.
func ReadRules(path string) ([]RuleFile, error) {
	paths := []string{path}
	if entries, err := os.ReadDir(path); err == nil {
		paths = nil
		for _, e := range entries {
			if strings.EqualFold(filepath.Ext(e.Name()), RuleExt) && e.Name()[0] != '.' {
				paths = append(paths, filepath.Join(path, e.Name()))
			}
		}
	}
	var all []RuleFile
	for _, path := range paths {
		text, err := files.ReadText(path)
		if err != nil {
			return nil, err
		}
		all = append(all, RuleFile{path, text})
	}
	return all, nil
}
