package study

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Status says how far the labelling of an author field came.
type Status string

// The statuses. The first three have a label.
const (
	Declared  Status = "declared"
	Manual    Status = "manual"
	Agreed    Status = "lists agree"
	Unsettled Status = "unsettled" // a first name that the lists do not settle
	Handle    Status = "handle"
	Initials  Status = "initials" // or a surname alone
	Joint     Status = "joint"
	NoPerson  Status = "no person"
	NoAuthor  Status = "no author"
)

// The words by which a byline is read. They are English, as bylines of the
// papers' corpora are; what they miss comes to a person as unsettled.
const (
	titleWords = " by dr prof professor mr mrs ms miss mx sir dame lord lady rev fr sen senator rep gov governor " +
		"president vice prime minister judge justice gen capt hon jr sr ii iii iv phd md esq "
	bodyWords = " academy agency anon anonymous association board bureau center centre college commission committee " +
		"company corp corporation correspondent council department editor editorial editors foundation gmbh government " +
		"group inc institute journal llc ltd magazine ministry museum network news office organisation organization " +
		"podcast press project reporter reuters society staff team unknown university various wikimedia wikinews " +
		"wikipedia wikihow wikivoyage n/a na none our your "
	othersWords = " al others colleagues contributors "
)

func among(words, word string) bool {
	return strings.Contains(words, " "+strings.ToLower(strings.ReplaceAll(word, ".", ""))+" ")
}

var (
	asides     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\([^)]*\)|\[[^]]*]|<[^>]*>`) })
	separators = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)[,;&+|]|\s/\s|(^|\s)(and|with|et|und)\s`) })
)

// readByline finds the person in an author field, and their first name. If it
// finds one, the status is Unsettled.
func readByline(field string) (person, firstName string, status Status) {
	var people [][]string
	parts := separators().Split(asides().ReplaceAllString(field, " "), -1)
	for _, part := range parts {
		words := strings.Fields(part)
		if slices.ContainsFunc(words, func(w string) bool { return among(othersWords, w) && w == strings.ToLower(w) }) {
			return "", "", Joint
		}
		if name := personIn(words); len(name) > 0 {
			people = append(people, name)
		}
	}
	// "Austen, Jane" is one person, and "Jane Austen, Mary Shelley" two.
	if len(people) == 2 && strings.Contains(field, ",") && len(people[0]) == 1 && !slices.ContainsFunc(people[1][1:], notInitials) {
		people = [][]string{append(people[1], people[0][0])}
	}
	if len(people) == 0 {
		return "", "", NoPerson
	} else if len(people) > 1 {
		return "", "", Joint
	}
	words := people[0]
	person = strings.Join(words, " ")
	if len(words) == 1 && isHandle(words[0]) {
		return person, "", Handle
	}
	given := words[:max(len(words)-1, 1)]
	titled := len(words) == 1 && slices.ContainsFunc(strings.Fields(field), func(w string) bool { return among(titleWords, w) && !among(" by ", w) })
	if k := slices.IndexFunc(given, notInitials); k >= 0 && !titled {
		return person, given[k], Unsettled
	}
	return person, "", Initials
}

// personIn returns the words of one part of a byline that may name a person.
func personIn(words []string) []string {
	words = slices.DeleteFunc(words, func(w string) bool { return among(titleWords, w) || !strings.ContainsFunc(w, unicode.IsLetter) })
	body := slices.IndexFunc(words, func(w string) bool { return among(bodyWords, w) })
	switch {
	case body < 0 && (len(words) == 0 || !among(" the ", words[0])):
		return words
	case body >= 2 && among(" staff correspondent reporter editor ", words[body]):
		return words[:body] // Jane Doe Staff Reporter of a paper
	}
	return nil
}

// notInitials rejects "J", "H.P.", "J.-P." and "MJ".
func notInitials(word string) bool {
	letters := plainLetters(word)
	n := utf8.RuneCountInString(letters)
	if letters != strings.ToUpper(letters) || !strings.ContainsFunc(letters, unicode.IsUpper) {
		return n > 1 || !strings.ContainsFunc(letters, unicode.IsLower)
	}
	return n > 2 && !strings.Contains(word, ".")
}

func isHandle(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLower(first) || strings.ContainsAny(word, "0123456789@_:/")
}
