// Package release knows what Universal Dependencies asks of a treebank's repository:
// the names of its files, the sizes of its parts, and its README.
//
// [Split] gives each new sentence a part, and leaves those that have one. A [Repository]
// is the folder as it stands, and [Repository.Inspect] lists what UD would object to.
package release

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/internal/report"
)

// A Part is train, dev or test; "" stands for none yet.
type Part string

// The parts.
const (
	Train Part = "train"
	Dev   Part = "dev"
	Test  Part = "test"
)

// Parts lists them in their usual order.
var Parts = [...]Part{Train, Dev, Test}

// PartIn returns the one part that a name has as a word, as "cy_ccg-ud-dev.conllu" does, or "".
func PartIn(name string) (found Part) {
	words := strings.FieldsFunc(strings.ToLower(path.Base(name)), func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	for _, part := range Parts {
		if slices.Contains(words, string(part)) && found != "" {
			return ""
		} else if slices.Contains(words, string(part)) {
			found = part
		}
	}
	return found
}

// A Sentence is one of a corpus, whether or not it is to be released now.
type Sentence struct {
	*conllu.Sentence
	File string // that it came from; no document runs on into another
	Gold bool   // it is to be released
	Part Part
}

// Sizes are the words in each part.
type Sizes map[Part]int

// Total returns the words in all.
func (z Sizes) Total() int { return z[Train] + z[Dev] + z[Test] + z[""] }

// The figures of UD's rules of size, in words.
const (
	least    = 10_000  // of test, and then of train, once there are enough
	withDev  = 30_000  // above which there has to be a dev
	leastDev = 9_000   // which is enough, however large train is
	large    = 110_000 // above which dev and test may grow to a tenth
)

// Faults returns the ways in which the sizes break the rules that UD checks.
func (z Sizes) Faults() (faults []string) {
	total := z.Total()
	short := func(part Part, above, want int) {
		if total > above && z[part] < want {
			faults = append(faults, fmt.Sprintf("%s has %s, and UD asks for %s in a treebank of over %s",
				part, report.Count(z[part], "word"), report.Int(want), report.Int(above)))
		}
	}
	if total > 0 && total <= least && z[Test] == 0 {
		faults = append(faults, "there is no test part, which every treebank needs")
	}
	short(Test, least, least)
	short(Train, 2*least, least)
	short(Dev, withDev, min((total-z[Test]+9)/10, leastDev))
	if z[Dev] > 0 && z[Train] == 0 && total <= 2*least {
		faults = append(faults, "there is a dev part, which UD allows only beside train")
	}
	return faults
}

// wants returns the words that test or dev should have by UD's advice, given what the parts have so
// far. A small treebank is all test, unless so much is planned that train would then be too small for good.
func (z Sizes) wants(part Part, planned int) int {
	total := z.Total()
	rest := total - z[Test]
	switch {
	case total > large && z[part] == 0:
		return total / 10
	case part == Test && planned <= 2*least:
		return total
	case part == Test || total > large:
		return least
	case total <= withDev && rest*4/5 < least: // a dev would leave train too close to its least
		return 0
	}
	return (rest + 9) / 10
}
