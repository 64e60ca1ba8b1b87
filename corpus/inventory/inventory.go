// Package inventory knows what a language permits: its features by tag, its labels,
// its auxiliaries, and its words with spaces.
//
// UD keeps these lists for each of its languages in five files, which are under the
// GPL and change weekly. So they are never built in: [Open] reads them from a folder,
// and [Download] gets them. A scheme file has lists of its own in a [Table], which
// a [Tally] drafts from a corpus.
package inventory

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"rehang/conllu"
)

// An Inventory is the lists of one language. A nil list says nothing, where an
// empty one permits nothing. It must not be changed once it is in use.
type Inventory struct {
	Features    map[string]Feature  // by name
	Labels      map[string]bool     // those that are permitted, subtypes included
	Markers     map[string][]string // the case markers of enhanced labels, and the relations that each may follow
	Auxiliaries []string            // the lemmas that may be tagged AUX, sorted
	Copulas     []string            // and those that may be labelled cop
	Spaces      []*regexp.Regexp    // the forms and lemmas that may hold a space; nil for one that Go cannot read
}

// A Feature is the record of one feature in one language.
type Feature struct {
	Permitted bool
	Values    []string            // all that are documented, sorted
	ByTag     map[string][]string // those that are permitted with each UPOS, sorted
}

// A Verdict says what is wrong with a feature's value, by the UD validator's name for the check.
type Verdict string

// The verdicts, in the order in which they are reached.
const (
	Permitted      Verdict = ""
	UnknownFeature Verdict = "feature-unknown"
	BarredFeature  Verdict = "feature-not-permitted"
	UnknownValue   Verdict = "feature-value-unknown"
	BarredTag      Verdict = "feature-upos-not-permitted"
	BarredValue    Verdict = "feature-value-upos-not-permitted"
)

// Judge returns the verdict on one value of a feature. The tag "" stands for any.
func (inv *Inventory) Judge(tag, name, value string) Verdict {
	f, known := inv.Features[name]
	values, suits := f.ByTag[tag]
	switch {
	case inv.Features == nil:
	case !known:
		return UnknownFeature
	case !f.Permitted:
		return BarredFeature
	case !slices.Contains(f.Values, value):
		return UnknownValue
	case tag == "":
	case !suits:
		return BarredTag
	case !slices.Contains(values, value):
		return BarredValue
	}
	return Permitted
}

// Items returns, in order, each Name=Value that is permitted with a tag, or for "" with some tag.
func (inv *Inventory) Items(tag string) (items []string) {
	for name, f := range inv.Features {
		for upos, values := range f.ByTag {
			for _, value := range values {
				if (tag == "" || tag == upos) && inv.Judge(upos, name, value) == Permitted {
					items = append(items, name+"="+value)
				}
			}
		}
	}
	slices.SortFunc(items, conllu.CompareFeats)
	return slices.Compact(items)
}

// HasLabel reports whether a label may be a word's DEPREL.
func (inv *Inventory) HasLabel(label string) bool { return inv.Labels == nil || inv.Labels[label] }

// HasEnhancedLabel reports whether a label may be in DEPS: a basic one, ref, a
// controlled subject, or a basic one with a case marker that may follow it.
func (inv *Inventory) HasEnhancedLabel(label string) bool {
	if inv.Markers == nil || inv.Labels[label] || label == "ref" {
		return true
	}
	relation := conllu.Universal(label)
	for i := range len(label) {
		if label[i] != ':' || !inv.Labels[label[:i]] {
			continue
		}
		marker := label[i+1:]
		if marker == "xsubj" && (relation == "nsubj" || relation == "csubj") || slices.Contains(inv.Markers[marker], relation) {
			return true
		}
	}
	return false
}

// HasSpaced reports whether a form or lemma may hold the spaces that it does. It is
// not sure of a refusal if one of the language's expressions could not be read.
func (inv *Inventory) HasSpaced(text string) (has, sure bool) {
	text = strings.ReplaceAll(text, "\u00a0", " ")
	has = inv.Spaces == nil || slices.ContainsFunc(inv.Spaces, func(re *regexp.Regexp) bool { return re != nil && re.MatchString(text) })
	return has, has || !slices.Contains(inv.Spaces, nil)
}

// Union returns an inventory that permits what either list does. Where only one has a list, that holds.
func Union(a, b *Inventory) *Inventory {
	return &Inventory{
		Features:    unite(a.Features, b.Features, Feature.with),
		Labels:      unite(a.Labels, b.Labels, func(x, y bool) bool { return x || y }),
		Markers:     unite(a.Markers, b.Markers, sortedUnion),
		Auxiliaries: sortedUnion(a.Auxiliaries, b.Auxiliaries),
		Copulas:     sortedUnion(a.Copulas, b.Copulas),
		Spaces:      concat(a.Spaces, b.Spaces),
	}
}

func (f Feature) with(other Feature) Feature {
	switch {
	case !other.Permitted && f.Permitted:
		return f
	case !f.Permitted:
		return other
	}
	return Feature{true, sortedUnion(f.Values, other.Values), unite(f.ByTag, other.ByTag, sortedUnion)}
}

func unite[V any](a, b map[string]V, combine func(V, V) V) map[string]V {
	if a == nil {
		return b
	}
	all := maps.Clone(a)
	for key, value := range b {
		all[key] = combine(all[key], value)
	}
	return all
}

// concat returns nil only if both lists are.
func concat[T any](a, b []T) []T {
	if a == nil && b == nil {
		return nil
	}
	return append(append([]T{}, a...), b...)
}

func sortedUnion(a, b []string) []string {
	all := concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
