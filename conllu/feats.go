package conllu

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pairs yields the Name=Value items of a FEATS or MISC column in order.
// An item with no "=" has an empty value.
func Pairs(column string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := column; rest != ""; {
			var item string
			item, rest, _ = strings.Cut(rest, "|")
			if name, value, _ := strings.Cut(item, "="); !yield(name, value) {
				return
			}
		}
	}
}

// Lookup returns the value of the first item called name in a FEATS or MISC
// column, and whether there is one.
func Lookup(column, name string) (value string, ok bool) {
	if !strings.Contains(column, name) {
		return "", false
	}
	for n, value := range Pairs(column) {
		if n == name {
			return value, true
		}
	}
	return "", false
}

// Feat returns the value of a feature, or "" if the word lacks it.
func (w *Word) Feat(name string) string {
	value, _ := Lookup(w.Feats, name)
	return value
}

// MiscValue returns the value of an attribute in MISC, or "" if there is none.
func (w *Word) MiscValue(name string) string {
	value, _ := Lookup(w.Misc, name)
	return value
}

// SetFeat sets a feature, or removes it if value is empty. A new feature goes
// to its place in UD's order, and the others stay as they are.
func (w *Word) SetFeat(name, value string) error {
	if err := checkPair(Feats, name, value); err != nil {
		return err
	}
	w.Feats = withPair(w.Feats, name, value)
	return nil
}

// SetMisc sets an attribute in MISC, or removes it if value is empty.
// To change SpaceAfter and the text with it, use [Sentence.SetSpaceAfter].
func (w *Word) SetMisc(name, value string) error {
	if err := checkPair(Misc, name, value); err != nil {
		return err
	}
	w.Misc = withPair(w.Misc, name, value)
	return nil
}

func checkPair(column Column, name, value string) error {
	if name == "" || strings.ContainsAny(name, "|=") || strings.Contains(value, "|") {
		return fmt.Errorf("%q is not one Name=Value pair of %s", name+"="+value, column)
	}
	return checkValue(column, name+"="+value)
}

// withPair returns column with name set to value, or without it if value is empty.
func withPair(column, name, value string) string {
	if column == "" && value != "" {
		return name + "=" + value
	}
	named := func(item string) bool {
		n, _, _ := strings.Cut(item, "=")
		return n == name
	}
	items := slices.AppendSeq(make([]string, 0, 12), strings.SplitSeq(column, "|"))
	item := name + "=" + value
	at := slices.IndexFunc(items, named)
	if at < 0 {
		at = slices.IndexFunc(items, func(other string) bool { return CompareFeats(other, item) > 0 })
	}
	items = slices.DeleteFunc(items, named)
	if at < 0 {
		at = len(items)
	}
	if value != "" {
		items = slices.Insert(items, at, item)
	}
	return strings.Join(items, "|")
}

// withMissing returns column with those items of other whose names it lacks.
func withMissing(column, other string) string {
	items := splitItems(column)
	for _, item := range splitItems(other) {
		name, _, _ := strings.Cut(item, "=")
		if _, ok := Lookup(column, name); !ok {
			items = append(items, item)
		}
	}
	return strings.Join(items, "|")
}

func splitItems(column string) []string {
	if column == "" {
		return nil
	}
	return strings.Split(column, "|")
}

// CompareFeats orders two Name=Value items, or two values of one feature, as
// UD does: alphabetically, ignoring case.
func CompareFeats(a, b string) int {
	for a != "" && b != "" {
		x, m := utf8.DecodeRuneInString(a)
		y, n := utf8.DecodeRuneInString(b)
		if c := cmp.Compare(unicode.ToLower(x), unicode.ToLower(y)); c != 0 {
			return c
		}
		a, b = a[m:], b[n:]
	}
	return cmp.Compare(len(a), len(b))
}

// SortFeats returns a FEATS column with its features, and the values of each,
// in UD's order and without exact repeats. A feature that is given twice with
// different values is left so, since only a person can tell which is meant.
func SortFeats(feats string) string {
	items := slices.AppendSeq(make([]string, 0, 12), strings.SplitSeq(feats, "|"))
	for i, item := range items {
		if name, value, ok := strings.Cut(item, "="); ok && strings.Contains(value, ",") {
			items[i] = name + "=" + sortUnique(strings.Split(value, ","), ",")
		}
	}
	return sortUnique(items, "|")
}

func sortUnique(items []string, sep string) string {
	slices.SortStableFunc(items, CompareFeats)
	return strings.Join(slices.Compact(items), sep)
}

func (w *Word) setSpaceAfter(space bool) {
	switch {
	case space == w.SpaceAfter():
	case space:
		w.Misc = withPair(w.Misc, "SpaceAfter", "")
	default:
		w.Misc = withPair(withPair(w.Misc, "SpacesAfter", ""), "SpaceAfter", "No")
	}
}

// takeSpacing makes w end as from does.
func (w *Word) takeSpacing(from *Word) {
	for _, name := range []string{"SpaceAfter", "SpacesAfter"} {
		w.Misc = withPair(w.Misc, name, from.MiscValue(name))
	}
}
