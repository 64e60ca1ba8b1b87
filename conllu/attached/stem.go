package attached

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// FirstIsStem reports whether the first of a word's two parts is likelier than the
// second to be its stem: it has more of the lemma or, failing that, more letters.
func FirstIsStem(first, second, lemma string) bool {
	a, b, whole := letters(first), letters(second), letters(lemma)
	return cmp.Or(cmp.Compare(overlap(a, whole), overlap(b, whole)), cmp.Compare(len(a), len(b))) > 0
}

// letters returns the first letters and digits of a text, without case or accents.
func letters(text string) (letters []rune) {
	const most = 200
	for _, c := range norm.NFD.String(strings.ToLower(text)) {
		if (unicode.IsLetter(c) || unicode.IsDigit(c)) && len(letters) < most {
			letters = append(letters, c)
		}
	}
	return letters
}

// overlap returns the length of the longest run that a part and a lemma share.
// One letter is chance, unless it is the whole lemma.
func overlap(part, lemma []rune) (longest int) {
	run := make([]int, len(lemma)+1)
	for _, c := range part {
		for j := len(lemma); j > 0; j-- {
			if run[j] = 0; lemma[j-1] == c {
				run[j] = run[j-1] + 1
				longest = max(longest, run[j])
			}
		}
	}
	if longest == 1 && len(lemma) > 1 {
		return 0
	}
	return longest
}
