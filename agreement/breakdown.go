package agreement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Metric is a measure with the name that the UD scorer prints for it.
type Metric struct {
	Name string
	Key  string // for programs: "las_full"
	Count
}

// Metrics returns every measure: the UD scorer's in its order, then LASFull and LA.
func (e *Evaluation) Metrics() []Metric {
	return []Metric{
		{"Tokens", "tokens", e.Tokens}, {"Sentences", "sentences", e.Sentences}, {"Words", "words", e.Segments},
		{"UPOS", "upos", e.UPOS}, {"XPOS", "xpos", e.XPOS}, {"UFeats", "ufeats", e.Feats},
		{"AllTags", "alltags", e.AllTags}, {"Lemmas", "lemmas", e.Lemmas},
		{"UAS", "uas", e.UAS}, {"LAS", "las", e.LAS}, {"CLAS", "clas", e.CLAS}, {"MLAS", "mlas", e.MLAS},
		{"BLEX", "blex", e.BLEX}, {"ELAS", "elas", e.ELAS}, {"EULAS", "eulas", e.EULAS},
		{"LAS full", "las_full", e.LASFull}, {"LA", "la", e.LA},
	}
}

// A Slice is a system's score on the sentences that share a value.
type Slice struct {
	Value     string `json:"value"`
	Sentences int    `json:"sentences"`
	Words     int    `json:"words"`
	Attachment
}

// Breakdown returns the scores by a value given for each gold sentence. Those
// whose value is empty are under [NoValue].
func (e *Evaluation) Breakdown(values []string) []Slice {
	tallies := make(map[string]*sentenceTally)
	for i, t := range e.BySentence {
		if sum := entry(tallies, cmp.Or(values[i], NoValue)); t.Words() > 0 {
			sum.sentences++
			sum.Merge(t)
		}
	}
	var parts []Slice
	for _, value := range slices.SortedFunc(maps.Keys(tallies), compareValues) {
		t := tallies[value]
		parts = append(parts, Slice{value, t.sentences, t.Words(), t.Attachment()})
	}
	return parts
}

// A sentenceTally is a tally that also counts its sentences.
type sentenceTally struct {
	Tally
	sentences int
}

// compareValues orders values by the number that they begin with, if any, so
// that "6-10" is before "11-15", and otherwise as text.
func compareValues(a, b string) int {
	number := func(s string) int {
		n, _ := strconv.Atoi(s[:len(s)-len(strings.TrimLeft(s, "0123456789"))])
		return n
	}
	return cmp.Or(cmp.Compare(number(a), number(b)), cmp.Compare(a, b))
}

// LengthBand names the band of a sentence's length in words, such as "11-15".
func LengthBand(words int) string {
	low := 1
	for _, high := range [...]int{5, 10, 15, 20, 30, 40, 50} {
		if words <= high {
			return fmt.Sprintf("%d-%d", low, high)
		}
		low = high + 1
	}
	return fmt.Sprintf("%d+", low)
}
