package campaign

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/campaign/layers"
	"rehang/internal/match"
	"rehang/store"
)

// What export takes besides the name of a layer.
const (
	latestLayer   = "latest"
	assignedLayer = "assigned"
)

const maxName = 64

func checkName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("a name is needed")
	case slices.Contains([]string{layers.Auto, layers.Gold, layers.File, latestLayer, assignedLayer}, strings.ToLower(name)):
		return fmt.Errorf("%q is the name of a layer, and cannot be a person's", name)
	}
	return checkLabel(name)
}

// checkLabel checks the name of a person or a batch.
func checkLabel(name string) error {
	if len(name) > maxName || name != strings.TrimSpace(name) || !utf8.ValidString(name) ||
		strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return fmt.Errorf("%.70q cannot be a name: use up to %d visible characters, with no space at either end", name, maxName)
	}
	return nil
}

// People returns everyone who has work in the project or is in its settings.
func (p *Project) People() ([]string, error) {
	counts, err := store.Get(p.Store, (*store.Tx).Counts)
	names := slices.Collect(maps.Keys(p.Settings.People))
	for c := range counts {
		if c.Person != "" {
			names = append(names, c.Person)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Admit checks the name under which work is about to be done, so that one
// person's work does not end up under two. A new name that is near a known one
// is refused, unless isNew says that it is someone else's.
func (p *Project) Admit(name string, isNew bool) error {
	if err := checkName(name); err != nil {
		return err
	}
	switch near, err := p.nearName(name); {
	case err != nil || near == "":
		return err
	case match.Fold(near) == match.Fold(name):
		return didYouMean(name, near)
	case !isNew:
		return fmt.Errorf("%w If this is someone new, add --new", didYouMean(name, near))
	}
	return nil
}

// CheckSpelling refuses a name that is not known, but is near one that is.
func (p *Project) CheckSpelling(name string) error {
	near, err := p.nearName(name)
	if near != "" {
		return didYouMean(name, near)
	}
	return err
}

func didYouMean(name, near string) error {
	return fmt.Errorf("%q is not known here; did you mean %q?", name, near) //nolint:revive,staticcheck // a question
}

// nearName returns the known name that an unknown one may be a slip for, or "".
func (p *Project) nearName(name string) (near string, err error) {
	known, err := p.People()
	if err != nil || slices.Contains(known, name) {
		return "", err
	}
	for _, other := range known {
		if a, b := match.Fold(name), match.Fold(other); a == b {
			return other, nil
		} else if isTypo([]rune(a), []rune(b)) {
			near = other
		}
	}
	return near, nil
}

// isTypo reports whether one letter was added, dropped, changed, or swapped
// with its neighbour. Numbered names (ann1, ann2) and very short ones differ so
// on purpose.
func isTypo(a, b []rune) bool {
	if max(len(a), len(b)) < 3 {
		return false
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if slices.ContainsFunc(slices.Concat(a, b), func(r rune) bool { return !unicode.IsLetter(r) }) {
		return false
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
