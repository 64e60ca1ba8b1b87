// Package english knows the forms of English words: the base form of an inflected
// one, and the lemma and features of pronouns, auxiliaries and other small words.
// The facts are in inflection.txt and small-words.txt. Forms are in lower case,
// with plain apostrophes.
package english

import (
	_ "embed"
	"strings"
	"sync"
)

var (
	//go:embed inflection.txt
	inflectionText string
	//go:embed small-words.txt
	smallWordsText string
)

// A Reading is the lemma and features that a form has with one UPOS.
type Reading struct{ UPOS, Lemma, Feats string }

// Readings returns those that small-words.txt lists for a form.
func Readings(form string) []Reading { return smallWords()[form] }

var smallWords = sync.OnceValue(func() map[string][]Reading {
	readings := map[string][]Reading{}
	for heading, entries := range statements(smallWordsText) {
		tags, feats, _ := strings.Cut(heading, " ")
		for _, entry := range entries {
			forms := strings.Split(entry, ">")
			for upos := range strings.SplitSeq(tags, ",") {
				for form := range strings.SplitSeq(strings.ToLower(forms[0]), ",") {
					r := Reading{upos, form, feats}
					if len(forms) > 1 {
						r.Lemma = forms[1]
					}
					readings[form] = append(readings[form], r)
				}
			}
		}
	}
	return readings
})

// statements reads a text in which a heading, which ends in a colon at the margin,
// is followed by items on the same line and on indented ones.
func statements(text string) map[string][]string {
	all, heading := map[string][]string{}, ""
	for line := range strings.Lines(text) {
		if line[0] == '#' || line[0] == '\n' {
			continue
		}
		if line[0] != ' ' {
			heading, line, _ = strings.Cut(line, ":")
		}
		all[heading] = append(all[heading], strings.Fields(line)...)
	}
	return all
}
