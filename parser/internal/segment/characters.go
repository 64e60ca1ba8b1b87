package segment

import (
	"strings"
	"unicode"
)

// Classes of character. Any other character is a class of its own.
const (
	upper, lower, caseless, digit rune = 'X', 'x', 'c', 'd'
)

func classOf(r rune) rune {
	switch {
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r):
		return upper
	case unicode.IsDigit(r):
		return digit
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return caseless
	}
	return fold(r)
}

func isLetter(class rune) bool { return class == lower || class == upper || class == caseless }

// fold lower-cases a character, and takes the curl out of a quotation mark.
func fold(r rune) rune {
	switch r {
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	}
	return unicode.ToLower(r)
}

// A kind is the part that a character plays in any language's writing.
type kind uint8

const (
	edge kind = iota // beyond the paragraph
	space

	capital
	small
	plainLetter // of a script with spaces and no capitals
	numeral
	ideograph
	hiragana
	katakana
	unspacedLetter // of Thai and its like

	terminal
	pause // a comma, semicolon or colon
	quote
	opening
	closing
	dash
	otherMark
	symbol
	emoji

	attached // to the character before, whose kind it takes in a passage
)

func (k kind) inWord() bool     { return capital <= k && k <= unspacedLetter }
func (k kind) isLetter() bool   { return k.inWord() && k != numeral }
func (k kind) isUnspaced() bool { return ideograph <= k && k <= unspacedLetter }
func (k kind) isSpaced() bool   { return capital <= k && k <= numeral }

var unspacedScripts = []*unicode.RangeTable{
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan, unicode.Tai_Le,
	unicode.New_Tai_Lue, unicode.Tai_Tham, unicode.Tai_Viet, unicode.Javanese, unicode.Balinese,
}

// Unspaced reports whether a character is of a script that puts no spaces between
// words, or is a Chinese or Japanese mark of punctuation.
func Unspaced(r rune) bool {
	return r >= 0xe00 && (kindOf(r).isUnspaced() || unicode.In(r, unspacedScripts...) || isWide(r) || r == '\u3099' || r == '\u309a')
}

// isWide reports whether r is among the marks and full-width forms of East Asian type.
func isWide(r rune) bool {
	return 0x3001 <= r && r <= 0x303f || r == '・' || 0xff01 <= r && r <= 0xff9f
}

func kindOf(r rune) kind {
	switch {
	case r == ' ':
		return space
	case unicode.IsLetter(r):
		return kindOfLetter(r)
	case unicode.IsNumber(r):
		return numeral
	case unicode.IsMark(r) || unicode.Is(unicode.Cf, r) || 0x1f3fb <= r && r <= 0x1f3ff: // with skin tones
		return attached
	case unicode.Is(unicode.Sentence_Terminal, r) && r != '․' || strings.ContainsRune("…។៕།༎", r):
		return terminal
	case strings.ContainsRune(",;:،؛，、；：､፣፤", r):
		return pause
	case strings.ContainsRune("\"'`„‚＂", r) || unicode.In(r, unicode.Pi, unicode.Pf):
		return quote
	case unicode.Is(unicode.Ps, r) || r == '¿' || r == '¡':
		return opening
	case unicode.Is(unicode.Pe, r):
		return closing
	case unicode.Is(unicode.Pd, r):
		return dash
	case 0x1f000 <= r && r <= 0x1faff || 0x2600 <= r && r <= 0x27bf || 0x231a <= r && r <= 0x23ff || 0x2b05 <= r && r <= 0x2b55:
		return emoji
	case unicode.IsPunct(r):
		return otherMark
	}
	return symbol
}

func kindOfLetter(r rune) kind {
	switch {
	case unicode.Is(unicode.Georgian, r): // Unicode calls its letters small, but no sentence opens with others
		return plainLetter
	case unicode.IsLower(r):
		return small
	case unicode.IsUpper(r) || unicode.IsTitle(r):
		return capital
	case unicode.In(r, unicode.Han, unicode.Yi, unicode.Bopomofo):
		return ideograph
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r) || r == 'ー':
		return katakana
	case unicode.In(r, unspacedScripts...):
		return unspacedLetter
	}
	return plainLetter
}

// A character is what a passage needs to know of one.
type character struct {
	itself, folded, class rune
	kind                  kind
}

// An alphabet remembers characters, as Unicode's tables are slow to search.
type alphabet [1 << 10]character

func (a *alphabet) lookUp(r rune) *character {
	c := &a[uint32(r)%uint32(len(a))]
	if c.itself != r || r == 0 {
		*c = character{r, fold(r), classOf(r), kindOf(r)}
	}
	return c
}
