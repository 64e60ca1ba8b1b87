// Package scheme knows what an annotation scheme allows: its labels and tags,
// the guideline for each, and the rules that a sentence must keep.
//
// Four schemes are built in. "ud" is Universal Dependencies, with the checks of
// its validator under the same names. "sud" is Surface-Syntactic UD, and "sd" is
// Stanford Dependencies. "open" accepts any label and asks only for a tree. A TOML file
// extends one of them or stands alone; see docs/validating.md.
//
// Levels 4 and 5 go by the lists of a language, which a scheme has from its file or,
// through [Scheme.In], from UD's inventories.
//
// [Scheme.Check] looks at one sentence, for the editor. A [Validator] looks at
// a corpus, and adds the checks that compare sentences.
package scheme

import (
	"cmp"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/inventory"
)

// The names of the built-in schemes.
const (
	UD   = "ud"
	SUD  = "sud"
	SD   = "sd"
	Open = "open"
)

// A Scheme is immutable, and safe for concurrent use.
type Scheme struct {
	Name string // a built-in name, or the path of its file
	Base string // the built-in scheme that it is or extends; Open if none

	// What [Scheme.In] was given.
	Language, UDData string

	labels        []Label // by name
	known         map[string]bool
	tags          []string
	anyLabel      bool
	anySubtype    bool
	ignored       map[string]bool
	rules         []rule
	constructions []construction

	added []string             // the labels that its file names
	own   *inventory.Inventory // its file's, or nil
	lists func() *lists
}

// A Label is a relation, or a construction, with its guideline.
type Label struct {
	Name      string
	Title     string // a few words, such as "nominal subject"
	Guideline string
	Example   string // a phrase, then " → " and the arcs that it shows
}

// Labels returns the listed labels, subtypes included, in alphabetical order.
// The caller must not change them. An open scheme may list none.
func (sc *Scheme) Labels() []Label { return sc.labels }

// Tags returns the part-of-speech tags, or nil if any will do.
func (sc *Scheme) Tags() []string { return sc.tags }

// IsUniversal reports whether the scheme has UD's tags, features and format, as SUD does too.
func (sc *Scheme) IsUniversal() bool { return sc.Base == UD || sc.Base == SUD }

// IsOpen reports whether the scheme takes its labels from the data.
func (sc *Scheme) IsOpen() bool { return sc.anyLabel }

// Allows reports whether a label is of this scheme, in some language. UD and SUD allow
// subtypes that they do not list, unless a scheme file says otherwise.
func (sc *Scheme) Allows(label string) bool {
	if sc.anyLabel || sc.known[label] {
		return label != ""
	}
	return sc.anySubtype && sc.known[sc.Relation(label)] && sc.wellFormed(label)
}

// Guideline returns the entry for a label or, failing that, for the nearest
// label that it refines.
func (sc *Scheme) Guideline(label string) (Label, bool) {
	for name := label; name != ""; name = sc.Broader(name) {
		if i, ok := sc.find(name); ok {
			return sc.labels[i], true
		}
	}
	return Label{}, false
}

func (sc *Scheme) find(name string) (int, bool) {
	return slices.BinarySearchFunc(sc.labels, name, func(l Label, name string) int { return strings.Compare(l.Name, name) })
}

// Constructions returns the guidelines for constructions that span several
// labels, such as comparatives.
func (sc *Scheme) Constructions() []Label {
	all := make([]Label, len(sc.constructions))
	for i, c := range sc.constructions {
		all[i] = c.Label
	}
	return all
}

// ConstructionsAt returns the constructions that a word seems to be part of.
func (sc *Scheme) ConstructionsAt(s *conllu.Sentence, word int) []Label {
	var found []Label
	for _, c := range sc.constructions {
		if c.pattern != nil && c.pattern.Involves(s, word) {
			found = append(found, c.Label)
		}
	}
	return found
}

// add lists a label, or replaces those parts of its entry that l has.
func (sc *Scheme) add(l Label) {
	i, listed := sc.find(l.Name)
	if !listed {
		sc.labels = slices.Insert(sc.labels, i, l)
		sc.known[l.Name] = true
		return
	}
	old := sc.labels[i]
	sc.labels[i] = Label{l.Name, cmp.Or(l.Title, old.Title), cmp.Or(l.Guideline, old.Guideline), cmp.Or(l.Example, old.Example)}
}
