package rewrite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"rehang/internal/files"
)

// A Grammar is all that a set of rules is made from, as plain data. It can be
// stored, and compiled again with no access to files.
type Grammar struct {
	Name     string   `json:"name"`               // of built-in rules, or of the first of Files
	Files    []File   `json:"files,omitempty"`    // the rules, what they include, and their lexicons; none if built in
	Strategy string   `json:"strategy,omitempty"` // a name, or an expression such as Onf(title); "" for the grammar's own
	Scheme   string   `json:"scheme,omitempty"`   // the built-in scheme that divides labels into parts; "" for the usual way
	Feats    []string `json:"feats,omitempty"`    // the features beyond UD's that belong in FEATS rather than MISC
	From     string   `json:"from,omitempty"`     // the built-in scheme that the trees must be in; "" for any
	To       string   `json:"to,omitempty"`       // the one that they are in afterwards, if that is another
}

// A File is one file of a grammar, under the name by which the others find it.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Load returns the built-in rules of that name, or reads a file of Grew rules.
func Load(name string) (*Rules, error) { return Grammar{Name: name}.Load() }

// Load reads the grammar's files from disk, and compiles it. The Grammar of the
// result has them all.
func (g Grammar) Load() (*Rules, error) {
	g.Files = nil
	r, err := g.compile(func(name string) (string, error) {
		if text, err := g.text(name); err == nil {
			return text, nil
		}
		// Standard input, or a pipe or device that rules name, might never end.
		if info, err := os.Stat(name); name != g.Name && (name == files.Stdin || err == nil && !info.Mode().IsRegular()) {
			return "", fmt.Errorf("%s is not a plain file", name)
		}
		text, err := files.ReadText(name)
		if errors.Is(err, fs.ErrNotExist) && name == g.Name {
			return "", fmt.Errorf("%s: no such file of rules; the built-in ones are sd-2014, sd-to-ud and ud1-to-ud2", name)
		}
		g.Files = append(g.Files, File{name, text})
		return text, err
	})
	if err != nil {
		return nil, err
	}
	r.Files = g.Files
	return r, nil
}

// Compile makes the rules from the grammar's own Files, and opens none on disk.
func (g Grammar) Compile() (*Rules, error) { return g.compile(g.text) }

func (g Grammar) text(name string) (string, error) {
	i := slices.IndexFunc(g.Files, func(f File) bool { return f.Name == name })
	if i < 0 {
		return "", fmt.Errorf("%s is not among the files of these rules", name)
	}
	return g.Files[i].Text, nil
}
