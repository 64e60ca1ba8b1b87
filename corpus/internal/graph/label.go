package graph

import (
	"fmt"
	"slices"
	"strings"
)

// A label is a set of features, kept as text. Where it can be, that is the usual
// notation: "comp:obj@lvc" has 1=comp, 2=obj and deep=lvc, and "E:nsubj" has 1=nsubj
// and enhanced=yes. Any other set is spelled out, as in "1=comp,2=obj,rev=y".
// Either way, labels with the same features are the same text.

// enhancedMark begins the label of an enhanced edge.
const enhancedMark = "E:"

// Whole is the feature of an edge that is all of its label.
const Whole = "label"

// IsEnhanced reports whether a label is that of an enhanced edge.
func IsEnhanced(label string) bool { return strings.HasPrefix(label, enhancedMark) }

// A Part is a feature of labels that is written after a mark.
type Part struct {
	Name string
	Mark byte
}

// Labels says how labels divide: these parts may follow the one named "1".
type Labels []Part

// AllParts divides the labels of UD, SUD and mSUD.
var AllParts = Labels{{"2", ':'}, {"subsem", '$'}, {"deep", '@'}, {"type", '/'}}

type feature struct{ name, value string }

// canonical returns a feature's usual name. SUD's grammars for Beja call subsem "filler".
func (l Labels) canonical(name string) string {
	if name == "filler" && slices.Contains(l, Part{"subsem", '$'}) {
		return "subsem"
	}
	return name
}

// Getter returns a function that gives a feature of a label, or "".
func (l Labels) Getter(name string) func(label string) string {
	if name == Whole {
		return func(label string) string { return label }
	}
	name = l.canonical(name)
	ends := [256]bool{'=': true}
	for _, part := range l {
		ends[part.Mark] = true
	}
	return func(label string) string {
		i := 0
		for i < len(label) && !ends[label[i]] {
			i++
		}
		switch {
		case name == "1" && (i == len(label) || label[i] != '=' && !IsEnhanced(label)):
			return label[:i]
		case i == len(label):
			return ""
		}
		for _, f := range l.split(make([]feature, 0, 8), label) {
			if f.name == name {
				return f.value
			}
		}
		return ""
	}
}

// split appends the features of a label.
func (l Labels) split(features []feature, label string) []feature {
	if IsEnhanced(label) {
		first, second, _ := strings.Cut(label[len(enhancedMark):], ":")
		return append(features, feature{"1", first}, feature{"2", second}, feature{"enhanced", "yes"})
	}
	name, start, seen := "1", 0, 0
	for i := range len(label) {
		if label[i] == '=' && start == 0 {
			for item := range strings.SplitSeq(label, ",") {
				name, value, _ := strings.Cut(item, "=")
				features = append(features, feature{name, value})
			}
			return features
		}
		for k, part := range l {
			// Each part comes once, and the subtype before all others.
			if part.Mark == label[i] && seen&(1<<k) == 0 {
				features = append(features, feature{name, label[start:i]})
				name, start, seen = part.Name, i+1, seen|1<<k|1
			}
		}
	}
	return append(features, feature{name, label[start:]})
}

// With returns a label with one feature set, or without it given "".
func (l Labels) With(label, name, value string) (string, error) {
	if name == Whole {
		return value, nil
	}
	name = l.canonical(name)
	features := slices.DeleteFunc(l.split(make([]feature, 0, 8), label), func(f feature) bool { return f.name == name || f.value == "" })
	if value != "" {
		features = append(features, feature{name, value})
	}
	slices.SortFunc(features, func(a, b feature) int {
		if x, y := l.rank(a.name), l.rank(b.name); x != y {
			return x - y
		}
		return strings.Compare(a.name, b.name)
	})
	if text, ok := l.compact(features); ok {
		return text, nil
	}
	items := make([]string, len(features))
	for i, f := range features {
		if strings.Contains(f.value, ",") {
			return "", fmt.Errorf("the edge feature %s cannot hold a comma", f.name)
		}
		items[i] = f.name + "=" + f.value
	}
	return strings.Join(items, ","), nil
}

// rank orders the features of a label: 1, the parts, and then all others.
func (l Labels) rank(name string) int {
	if name == "1" {
		return -1
	}
	if i := slices.IndexFunc(l, func(p Part) bool { return p.Name == name }); i >= 0 {
		return i
	}
	return len(l)
}

// compact writes sorted features in the usual notation, if they have one.
func (l Labels) compact(features []feature) (text string, ok bool) {
	if len(features) == 0 || features[0].name != "1" {
		return "", len(features) == 0
	}
	text = features[0].value
	for i, f := range features[1:] {
		switch rank := l.rank(f.name); {
		case rank < len(l):
			text += string(l[rank].Mark) + f.value
		case f == feature{"enhanced", "yes"} && (i == 0 || i == 1 && features[1].name == "2"):
			text = enhancedMark + text
		default:
			return "", false
		}
	}
	return text, true
}

// MayBegin returns the beginnings that a label can have if its feature 1 has one of some values.
func MayBegin(values []string) []string { return append([]string{"1=", enhancedMark}, values...) }

// isSpelledOut reports whether a label has features that the usual notation cannot hold.
func isSpelledOut(label string) bool {
	i := strings.IndexAny(label, "=:@")
	return i >= 0 && label[i] == '='
}
