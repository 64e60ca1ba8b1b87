package english

import (
	"strings"
	"sync"
)

// An inflection holds the lists of inflection.txt.
type inflection struct {
	verbs, nouns, adjectives, adverbs map[string]string // the base of each irregular form
	prefixes                          []string
	// Each of these says, of the endings that it has, whether they are of its kind.
	silentE, doubled, nounsInE, capitals endings
	pluralOnly                           map[string]bool
}

var known = sync.OnceValue(func() *inflection {
	lists := statements(inflectionText)
	bases := func(name string) map[string]string {
		base := map[string]string{}
		for _, item := range lists[name] {
			forms := strings.Split(item, "/")
			for _, form := range forms[min(1, len(forms)-1):] {
				base[form] = forms[0]
			}
		}
		return base
	}
	sorted := func(name string) endings {
		e := endings{}
		for _, item := range lists[name] {
			e[strings.TrimPrefix(item, "!")] = item[0] != '!'
		}
		return e
	}
	in := &inflection{
		bases("verbs"), bases("nouns"), bases("adjectives"), bases("adverbs"), lists["prefixes"],
		sorted("silent e"), sorted("doubled"), sorted("nouns in e"), sorted("capitals"), map[string]bool{},
	}
	for _, noun := range lists["plural only"] {
		in.pluralOnly[noun] = true
	}
	return in
})

// endings tell of a word by the longest of them that it has. One that begins with ^ is the whole word.
type endings map[string]bool

func (e endings) match(word string) (yes, found bool) {
	const longest = 12
	word = word[strings.LastIndexByte(word, '-')+1:]
	yes, found = e["^"+word]
	for i := max(0, len(word)-longest); i < len(word) && !found; i++ {
		yes, found = e[word[i:]]
	}
	return yes, found
}

func (e endings) has(word string) bool {
	yes, _ := e.match(word)
	return yes
}

// Verb returns the base of a verb's form in -s, -ed or -ing, or of an irregular one.
func Verb(form string) string {
	in := known()
	if base, ok := irregular(in.verbs, form, in.prefixes); ok {
		return base
	}
	for _, ending := range [...]string{"ing", "in'", "ed", "in"} {
		stem, ok := strings.CutSuffix(form, ending)
		switch {
		case !ok || !strings.ContainsAny(stem, "aeiouy") || len(stem) < 2:
		case ending == "ed" && strings.HasSuffix(stem, "i"):
			return stem[:len(stem)-1] + "y"
		case ending == "ed" && strings.HasSuffix(stem, "e"):
			return stem + "e"
		default:
			return in.mend(stem)
		}
	}
	return in.singular(form)
}

// Noun returns the singular of a plural.
func Noun(form string) string {
	in := known()
	if base, ok := irregular(in.nouns, form, nil); ok {
		return base
	}
	if stem, ok := strings.CutSuffix(form, "men"); ok && stem != "speci" && stem != "o" {
		return stem + "man"
	}
	if PluralOnly(form) {
		return form
	}
	for _, latin := range [...][2]string{{"yses", "ysis"}, {"theses", "thesis"}, {"ae", "a"}, {"'s", ""}} {
		if stem, ok := strings.CutSuffix(form, latin[0]); ok && stem+latin[1] != "" {
			return stem + latin[1]
		}
	}
	return in.singular(form)
}

// PluralOnly reports whether a plural, such as "clothes" or "1960s", has no singular.
func PluralOnly(form string) bool {
	return known().pluralOnly[form] || strings.HasSuffix(form, "0s")
}

// Positive returns the plain form of a comparative or superlative.
func Positive(form string, adverb bool) string {
	in := known()
	if base, ok := in.adverbs[form]; ok && adverb {
		return base
	}
	if base, ok := irregular(in.adjectives, form, nil); ok {
		return base
	}
	for _, ending := range [...]string{"er", "est"} {
		if stem, ok := strings.CutSuffix(form, ending); ok && len(stem) > 2 {
			if base, ok := strings.CutSuffix(stem, "i"); ok {
				return base + "y"
			}
			return in.mend(stem)
		}
	}
	return form
}

// Proper reports whether an adjective, such as "French", looks like one that always has a capital.
func Proper(form string) bool { return known().capitals.has(form) }

// irregular looks a form up, also after a hyphen or one of the prefixes.
func irregular(bases map[string]string, form string, prefixes []string) (string, bool) {
	cut := strings.LastIndexByte(form, '-') + 1
	if base, ok := bases[form[cut:]]; ok {
		return form[:cut] + base, true
	}
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(form, prefix); ok && bases[rest] != "" {
			return prefix + bases[rest], true
		}
	}
	return "", false
}

// singular takes off -s or -es.
func (in *inflection) singular(form string) string {
	stem, ok := strings.CutSuffix(form, "s")
	if !ok || stem == "" || strings.HasSuffix(stem, "s") {
		return form
	}
	if keeps, found := in.nounsInE.match(stem); keeps || !found {
		return stem
	}
	if base, ok := strings.CutSuffix(stem, "ie"); ok {
		return base + "y"
	}
	return stem[:len(stem)-1]
}

// mend undoes what an ending does to a stem: it doubles a consonant, or drops a silent e.
func (in *inflection) mend(stem string) string {
	last := len(stem) - 1
	if stem[last] == stem[last-1] && !isVowel(stem[last]) {
		if doubled, found := in.doubled.match(stem); stem[last] < 0x80 && (doubled || !found) {
			return stem[:last]
		}
	}
	if in.silentE.has(stem) {
		return stem + "e"
	}
	return stem
}

func isVowel(c byte) bool { return strings.IndexByte("aeiou", c) >= 0 }
