package scheme

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/inventory"
)

// With no list of features to go by, the corpus stands in for one: a feature or
// value that is not universal, and that no other sentence has, may be a slip.

const noveltyCheck = "feature-new"

// An oddity is the first use, in a sentence, of a value that is not universal.
type oddity struct {
	item string // Name=Value
	row  conllu.RowID
}

// valuesOf yields each well-formed feature of a FEATS column, once for each of its values.
func valuesOf(feats string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for name, values := range conllu.Pairs(feats) {
			for value := range strings.SplitSeq(values, ",") {
				if !yield(name, value) {
					return
				}
			}
		}
	}
}

func (sc *Scheme) oddities(s *conllu.Sentence) (found []oddity) {
	if !sc.IsUniversal() || sc.ignored[noveltyCheck] || sc.lists().Features != nil {
		return nil
	}
	universal := inventory.Universal()
	for id, w := range s.Nodes() {
		for name, value := range valuesOf(w.Feats) {
			if slices.Contains(universal[name], value) || !inventory.IsFeature(name, value) || sc.Base == SUD && isSUDFeature(name, value, sc.tags) {
				continue
			}
			item := name + "=" + value
			if len(found) < maxRepeats && !slices.ContainsFunc(found, func(o oddity) bool { return o.item == item }) {
				found = append(found, oddity{item, conllu.RowID{NodeID: id}})
			}
		}
	}
	return found
}

// Novelties returns a warning for each feature or value of s that is not universal and
// is in none of the FEATS that are used elsewhere, unless the language has a list of features.
func (sc *Scheme) Novelties(s *conllu.Sentence, elsewhere iter.Seq[string]) []Fault {
	odd, known := sc.oddities(s), map[string][]string{}
	if odd == nil {
		return nil
	}
	for feats := range elsewhere {
		for name, value := range valuesOf(feats) {
			if !slices.Contains(known[name], value) {
				known[name] = append(known[name], value)
				odd = slices.DeleteFunc(odd, func(o oddity) bool { return o.item == name+"="+value })
			}
		}
		if len(odd) == 0 {
			return nil
		}
	}
	c := checker{scheme: sc, s: s}
	for _, o := range odd {
		c.add(o.row, noveltyCheck, checks[noveltyCheck], novelty(o.item, known))
	}
	return c.faults
}

// novelty returns the warning about an item, given the values that are in use of each feature.
func novelty(item string, used map[string][]string) string {
	name, value, _ := strings.Cut(item, "=")
	universal := inventory.Universal()
	if values := slices.Concat(universal[name], slices.Sorted(slices.Values(used[name]))); len(values) > 0 {
		for i := range values {
			values[i] = name + "=" + values[i]
		}
		return fmt.Sprintf("%.60s is not universal, and no other sentence has it%s", item, ask(nearest(item, values, slack(value))))
	}
	names := slices.Concat(slices.Sorted(maps.Keys(universal)), slices.Sorted(maps.Keys(used)))
	return fmt.Sprintf("the feature %.40s is not universal, and no other sentence has it%s", name, suggest(name, names))
}

// suggest returns the end of a message that names the known word nearest to a slip, or "" if none is near.
func suggest(word string, known []string) string { return ask(nearest(word, known, slack(word))) }

func ask(meant string) string {
	if meant == "" {
		return ""
	}
	return "; did you mean " + meant + "?"
}

// slack is how many letters a slip may have changed in a word.
func slack(word string) int { return min(1+len([]rune(word))/4, 3) }

// nearest returns the first of the known words that are the fewest edits from word, and no more
// than limit, or "". Capitals do not count, and a word that goes on from a known one is near it.
func nearest(word string, known []string, limit int) (best string) {
	typed := []rune(strings.ToLower(word))
	for _, other := range known {
		d := edits(typed, []rune(strings.ToLower(other)), limit)
		if d > limit && best == "" && len(other) >= 3 && strings.HasPrefix(word, other) {
			best = other
		}
		if d <= limit {
			best, limit = other, d-1
		}
	}
	return best
}

// edits counts the letters to add, drop, replace or swap to make a of b. Past limit it need not be exact.
func edits(a, b []rune, limit int) int {
	if max(len(a)-len(b), len(b)-len(a)) > limit {
		return limit + 1
	}
	before, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		before, last, row = last, row, before
		row[0] = i + 1
		for j := range b {
			row[j+1] = 1 + min(last[j+1], row[j], last[j])
			if a[i] == b[j] {
				row[j+1] = last[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
