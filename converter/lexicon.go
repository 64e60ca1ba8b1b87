package converter

import (
	"fmt"
	"slices"
	"strings"
)

// lists is a set of the word lists that the steps written in Go, and the corrector, consult.
type lists uint64

// The corrector's features depend on these values.
const (
	beForms lists = 1 << iota
	auxiliaries
	intransitives
	clauseVerbs
	xcompVerbs
	xcompObjectVerbs
	ditransitives
	addressingVerbs
	subjectControlVerbs
	predicativeVerbs
	causatives
	sayingVerbs
	commonNouns
	linkingVerbs
	transitives
	contactWords
	streetWords
	greetings
	clockWords
	mentionNouns
	months
	weekdays
	timeNouns
	adverbialNouns
	titles
	givenNames
	nameNouns
	nameAdjectives
	nameParticles
	numberedNouns
	regions
	multipliers
	approximators
	toughAdjectives
	clauseAdjectives
	placeAdverbs
	pronouns
	reflexives
	quantifiers
	connectiveStarts // the first words of multiword expressions
	adverbStarts
	askingVerbs
)

// listNames are their names in words.rules.
var listNames = map[lists]string{
	beForms:             "be",
	auxiliaries:         "auxiliaries",
	intransitives:       "intransitives",
	clauseVerbs:         "clause-verbs",
	xcompVerbs:          "xcomp-verbs",
	xcompObjectVerbs:    "xcomp-object-verbs",
	ditransitives:       "ditransitives",
	addressingVerbs:     "addressing-verbs",
	subjectControlVerbs: "subject-control-verbs",
	predicativeVerbs:    "predicative-verbs",
	causatives:          "causatives",
	sayingVerbs:         "saying-verbs",
	commonNouns:         "common-nouns",
	linkingVerbs:        "linking-verbs",
	transitives:         "transitives",
	contactWords:        "contact-words",
	streetWords:         "street-words",
	greetings:           "greetings",
	clockWords:          "clock-words",
	mentionNouns:        "mention-nouns",
	months:              "months",
	weekdays:            "weekdays",
	timeNouns:           "time-nouns",
	adverbialNouns:      "adverbial-nouns",
	titles:              "titles",
	givenNames:          "given-names",
	nameNouns:           "name-nouns",
	nameAdjectives:      "name-adjectives",
	nameParticles:       "name-particles",
	numberedNouns:       "numbered-nouns",
	regions:             "regions",
	multipliers:         "multipliers",
	approximators:       "approximators",
	toughAdjectives:     "tough-adjectives",
	clauseAdjectives:    "clause-adjectives",
	placeAdverbs:        "place-adverbs",
	pronouns:            "indefinite-pronouns",
	reflexives:          "reflexives",
	quantifiers:         "quantifiers",
	connectiveStarts:    "multiword-connectives",
	adverbStarts:        "multiword-adverbs",
	askingVerbs:         "asking-verbs",
}

// A lexicon says which lists a word in lower case is in.
type lexicon struct {
	lists      map[string]lists
	multiwords map[string][]multiword // by first word
}

// A multiword is a fixed expression.
type multiword struct {
	rest   []string // the words after the first
	adverb bool     // it takes no object
	inSD   bool
}

func (g *grammar) lexicon() (lexicon, error) {
	lex := lexicon{map[string]lists{}, map[string][]multiword{}}
	for list := lists(1); listNames[list] != ""; list <<= 1 {
		items, err := g.items(listNames[list], nil)
		if err != nil {
			return lex, fmt.Errorf("words%s: %w", RuleExt, err)
		}
		for _, item := range items {
			if list == connectiveStarts || list == adverbStarts {
				words := strings.Split(item, "_")
				m := multiword{words[1:], list == adverbStarts, slices.Contains(g.lists["sd-multiwords"], item)}
				item, lex.multiwords[words[0]] = words[0], append(lex.multiwords[words[0]], m)
			}
			lex.lists[item] |= list
		}
	}
	return lex, nil
}

// inflections returns the forms of a verb. An irregular one comes with its
// other forms: "take/took/taken"; "going/" stands for that form alone. Where
// spelling could go two ways both are given, since a form that does not exist
// does no harm.
func inflections(verb string) []string {
	forms := strings.Split(verb, "/")
	base := forms[0]
	if len(base) < 2 || forms[len(forms)-1] == "" {
		return forms[:1]
	}
	isVowel := func(c byte) bool { return strings.IndexByte("aeiou", c) >= 0 }
	stem, last := base[:len(base)-1], base[len(base)-1]
	third, past, gerund := []string{base + "s"}, []string{base + "ed"}, []string{base + "ing"}
	switch {
	case strings.HasSuffix(base, "ie"):
		past, gerund = []string{base + "d"}, []string{base[:len(base)-2] + "ying"}
	case last == 'e':
		past, gerund = []string{base + "d"}, append(gerund, stem+"ing")
	case last == 'y' && !isVowel(stem[len(stem)-1]):
		third, past = []string{stem + "ies"}, []string{stem + "ied"}
	case strings.IndexByte("hosxz", last) >= 0:
		third = append(third, base+"es")
	case strings.IndexByte("bdglmnprt", last) >= 0 && isVowel(stem[len(stem)-1]):
		past, gerund = append(past, base+string(last)+"ed"), append(gerund, base+string(last)+"ing")
	}
	if len(forms) > 1 {
		past = nil
	}
	return slices.Concat(forms, third, past, gerund)
}
