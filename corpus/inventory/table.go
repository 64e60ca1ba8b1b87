package inventory

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Table is the lists that a scheme file has under [inventory]. One that is left out says nothing.
type Table struct {
	Subtypes    []string
	Auxiliaries []string
	Copulas     []string
	Spaces      []string            // regular expressions
	Features    map[string][]string // by tag, each as in "Case=Acc,Nom"
}

// An EntryError is a fault in one entry of a [Table].
type EntryError struct {
	Entry  string
	Reason string
}

func (e *EntryError) Error() string { return fmt.Sprintf("%q %s", e.Entry, e.Reason) }

// Inventory returns the table's lists. If it has subtypes, the given labels are permitted beside them.
func (t *Table) Inventory(labels []string) (*Inventory, error) {
	inv := &Inventory{Auxiliaries: composed(t.Auxiliaries), Copulas: composed(t.Copulas)}
	if t.Subtypes != nil {
		inv.Labels = map[string]bool{}
		for _, label := range slices.Concat(labels, t.Subtypes) {
			inv.Labels[label] = true
		}
	}
	if t.Spaces != nil {
		inv.Spaces = []*regexp.Regexp{}
	}
	for _, expression := range t.Spaces {
		re, err := compileWhole(norm.NFC.String(expression))
		if err != nil {
			return nil, &EntryError{expression, "is no regular expression: " + err.Error()}
		}
		inv.Spaces = append(inv.Spaces, re)
	}
	if t.Features != nil {
		inv.Features = map[string]Feature{}
	}
	for _, tag := range slices.Sorted(maps.Keys(t.Features)) {
		for _, item := range t.Features[tag] {
			name, list, _ := strings.Cut(item, "=")
			if !IsFeature(name, list) {
				return nil, &EntryError{item, `is not a feature with its values, such as "Case=Acc,Nom"`}
			}
			values := sortedUnion(strings.Split(list, ","), nil)
			inv.Features[name] = inv.Features[name].with(Feature{true, values, map[string][]string{tag: values}})
		}
	}
	return inv, nil
}

// composed returns a list of lemmas in NFC, sorted.
func composed(lemmas []string) []string {
	lemmas = slices.Clone(lemmas)
	for i := range lemmas {
		lemmas[i] = norm.NFC.String(lemmas[i])
	}
	return sortedUnion(lemmas, nil)
}

// IsFeature reports whether a name and its values, with commas between them, are spelled as UD asks.
func IsFeature(name, values string) bool {
	name, layer, layered := strings.Cut(name, "[")
	layer, closed := strings.CutSuffix(layer, "]")
	if !isWord(name) || name[0] <= '9' || layered && (!closed || layer == "" || strings.Trim(layer, "abcdefghijklmnopqrstuvwxyz0123456789") != "") {
		return false
	}
	for value := range strings.SplitSeq(values, ",") {
		if !isWord(value) {
			return false
		}
	}
	return true
}

// isWord reports whether text is ASCII letters and digits, and does not begin with a small letter.
func isWord(text string) bool {
	for i := range len(text) {
		if b := text[i]; b-'0' > 9 && b-'A' > 'Z'-'A' && (i == 0 || b-'a' > 'z'-'a') {
			return false
		}
	}
	return text != ""
}
