package match

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Begins reports whether a text begins with what a person has typed, in any case and
// Unicode form, and whether that is all of it. No language is assumed, so I is the capital
// of both i and the Turkish ı, and Σ of both σ and ς, but the small letters stay apart.
func Begins(text, typed string) (begins, whole bool) {
	text = norm.NFC.String(text)
	for _, a := range norm.NFC.String(typed) {
		b, size := utf8.DecodeRuneInString(text)
		if size == 0 || unicode.ToLower(a) != unicode.ToLower(b) && unicode.ToUpper(a) != b && unicode.ToUpper(b) != a {
			return false, false
		}
		text = text[size:]
	}
	return true, text == ""
}
