// Package match finds the same sentences in two versions of a corpus.
//
// [Exact] pairs those that have the same characters, and [Edited] also those
// that keep their sent_id and most of their text. A [Set] knows copies of some
// sentences wherever they turn up. All work on a [Key], so that the corpora
// need not be in memory.
package match

import (
	"strconv"
	"strings"
	"unicode"

	"rehang/conllu"
)

// A Key is all that is looked at in a sentence.
type Key struct {
	ID     string // the sent_id
	Words  string // the characters of its words, without spaces
	Tokens string // and of its tokens
	Masked bool   // they tell only how many words it has
}

// KeyOf returns the key of s, which shares no memory with it.
func KeyOf(s *conllu.Sentence) Key {
	k := Key{ID: strings.Clone(s.ID()), Words: Spelling(s), Masked: Masked(s)}
	k.Tokens = k.Words
	if len(s.Tokens) > 0 {
		if tokens := Surface(s); tokens != k.Words {
			k.Tokens = tokens
		}
	}
	return k
}

// Keys returns the key of each sentence.
func Keys(sentences []*conllu.Sentence) []Key {
	keys := make([]Key, len(sentences))
	for i, s := range sentences {
		keys[i] = KeyOf(s)
	}
	return keys
}

// Masked reports whether the words of s are withheld, as some licences ask: each
// form is "_", or "w" and the word's number. Punctuation may have been left.
func Masked(s *conllu.Sentence) (masked bool) {
	for i := range s.Words {
		switch form := s.Words[i].Form; {
		case form == "" || form == "_" || form[0] == 'w' && form[1:] == strconv.Itoa(i+1):
			masked = true
		case strings.ContainsFunc(form, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number) }):
			return false
		}
	}
	return masked
}

// Spelling returns the characters of the words of s, without spaces.
func Spelling(s *conllu.Sentence) string {
	text := make([]byte, 0, 512)
	for i := range s.Words {
		text = append(text, Letters(s.Words[i].Form)...)
	}
	return string(text)
}

// Surface returns the characters of the tokens of s, without spaces.
func Surface(s *conllu.Sentence) string {
	text := make([]byte, 0, 512)
	for _, token := range s.Surface() {
		text = append(text, Letters(token.Form)...)
	}
	return string(text)
}

// Letters returns a form without its spaces. It is never empty.
func Letters(form string) string {
	for i := range len(form) {
		if c := form[i]; c == ' ' || c >= 0xc2 && c <= 0xe3 { // could begin a space
			form = strings.Map(dropSpace, form)
			break
		}
	}
	if form == "" {
		return "_"
	}
	return form
}

func dropSpace(r rune) rune {
	if unicode.Is(unicode.Zs, r) {
		return -1
	}
	return r
}
