package inventory

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"rehang/conllu"
)

// A Tally counts what a corpus uses, to draft a [Table] from. The zero value is empty.
type Tally struct {
	labels, auxiliaries, copulas, spaces counts
	features                             map[string]map[string]counts // values, by tag and name
}

type counts map[string]int

func (c *counts) add(key string) {
	if *c == nil {
		*c = counts{}
	}
	if (*c)[key] == 0 {
		key = strings.Clone(key)
	}
	(*c)[key]++
}

var digits = regexp.MustCompile(`[0-9]+`)

// Add counts a sentence. It passes over words in another language, and features that are ill-formed.
func (t *Tally) Add(s *conllu.Sentence) {
	for _, w := range s.Nodes() {
		if w.Deprel != "" {
			t.labels.add(w.Deprel)
		}
		if w.MiscValue("Lang") != "" && w.Feat("Foreign") == "Yes" {
			t.addFeature(w.UPOS, "Foreign", "Yes")
			continue
		}
		if w.Lemma != "" && w.UPOS == "AUX" {
			t.auxiliaries.add(w.Lemma)
		}
		if w.Lemma != "" && conllu.Universal(w.Deprel) == "cop" {
			t.copulas.add(w.Lemma)
		}
		for _, text := range slices.Compact([]string{w.Form, w.Lemma}) {
			if strings.ContainsFunc(text, unicode.IsSpace) {
				t.spaces.add(digits.ReplaceAllLiteralString(regexp.QuoteMeta(strings.ReplaceAll(text, "\u00a0", " ")), "[0-9]+"))
			}
		}
		for name, values := range conllu.Pairs(w.Feats) {
			t.addFeature(w.UPOS, name, values)
		}
	}
}

func (t *Tally) addFeature(tag, name, values string) {
	if tag == "" || !IsFeature(name, values) {
		return
	}
	if t.features == nil {
		t.features = map[string]map[string]counts{}
	}
	if t.features[tag] == nil {
		t.features[strings.Clone(tag)] = map[string]counts{}
	}
	if t.features[tag][name] == nil {
		t.features[tag][strings.Clone(name)] = counts{}
	}
	of := t.features[tag][name]
	for value := range strings.SplitSeq(values, ",") {
		of.add(value)
	}
}

// rare is the most uses of an entry at which the draft points it out.
const rare = 2

// Write writes the [inventory] table of a scheme file that permits all that was counted,
// with the labels that listed accepts as its subtypes. A list of lemmas or features is
// left out if there were none, since they may be yet to come.
func (t *Tally) Write(w io.Writer, listed func(label string) bool) {
	subtypes := maps.Clone(t.labels)
	maps.DeleteFunc(subtypes, func(label string, _ int) bool { return !listed(label) })
	fmt.Fprintln(w, "[inventory]")
	for _, list := range []struct {
		key string
		counts
	}{{"subtypes", subtypes}, {"auxiliaries", t.auxiliaries}, {"copulas", t.copulas}, {"spaces", t.spaces}} {
		switch {
		case len(list.counts) > 0:
			fmt.Fprintf(w, "%s = [\n", list.key)
			for _, entry := range slices.Sorted(maps.Keys(list.counts)) {
				fmt.Fprintf(w, "  %s, # %d\n", quote(entry), list.counts[entry])
			}
			fmt.Fprintln(w, "]")
		case list.key == "subtypes" || list.key == "spaces":
			fmt.Fprintf(w, "%s = []\n", list.key)
		}
	}
	if len(t.features) > 0 {
		fmt.Fprintln(w, "\n[inventory.features]")
	}
	for _, tag := range slices.Sorted(maps.Keys(t.features)) {
		key := tag
		if !isWord(tag) {
			key = quote(tag)
		}
		fmt.Fprintf(w, "%s = [\n", key)
		for _, name := range slices.SortedFunc(maps.Keys(t.features[tag]), compareNames) {
			fmt.Fprintf(w, "  %s\n", entryOf(name, t.features[tag][name]))
		}
		fmt.Fprintln(w, "]")
	}
}

func compareNames(a, b string) int { return cmp.Or(conllu.CompareFeats(a, b), strings.Compare(a, b)) }

func entryOf(name string, of counts) string {
	values := slices.SortedFunc(maps.Keys(of), compareNames)
	entry := quote(name+"="+strings.Join(values, ",")) + ","
	var few []string
	for _, value := range values {
		if of[value] <= rare {
			few = append(few, fmt.Sprintf("%s %d", value, of[value]))
		}
	}
	if few != nil {
		entry += " # rare: " + strings.Join(few, ", ")
	}
	return entry
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes, and but for DEL as one of TOML's
	return strings.ReplaceAll(strings.TrimSpace(quoted.String()), "\x7f", `\u007f`)
}
