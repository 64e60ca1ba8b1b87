package converter

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/converter/internal/english"
)

// A spelling is all that follows from the letters of a word. A job works it out once for each form that it meets.
type spelling struct {
	whole    string // the form; for a word that was split by a space, all its parts
	plain    string // in lower case, with plain apostrophes
	inLists  lists
	readings []english.Reading

	capitals             int
	smalls, innerCapital bool
	cut                  bool // it breaks off in a hyphen

	key, endingKey, shape uint32 // for the corrector
	verb, noun            string // its base as each, once that is asked for
}

func (lex lexicon) spell(form string) *spelling {
	lower := lowered(form)
	s := &spelling{whole: form, plain: lower, inLists: lex.lists[lower], readings: english.Readings(lower)}
	before := '-'
	for _, r := range form {
		if unicode.IsUpper(r) {
			s.capitals++
			s.innerCapital = s.innerCapital || before != '-'
		}
		s.smalls, before = s.smalls || unicode.IsLower(r), r
	}
	broken := strings.HasSuffix(form, "-")
	s.cut = broken && strings.ContainsFunc(form, unicode.IsLetter)
	initial, _ := utf8.DecodeRuneInString(form)
	s.key, s.endingKey = hash(lower), hash(lower[max(0, len(lower)-3):])
	s.shape = bit(unicode.IsUpper(initial)) + 2*bit(unicode.IsDigit(initial)) + 4*bit(broken)
	return s
}

// spell gives w the spelling, but leaves its form.
func (w *word) spell(s *spelling) { w.spelling, w.lower, w.lists = s, s.plain, s.inLists }

// base returns the lemma of an inflected verb.
func (s *spelling) base() string {
	if s.verb == "" {
		s.verb = cmp.Or(english.Verb(s.plain), s.plain)
	}
	return s.verb
}

// singular returns the lemma of a plural noun.
func (s *spelling) singular() string {
	if s.noun == "" {
		s.noun = cmp.Or(english.Noun(s.plain), s.plain)
	}
	return s.noun
}
