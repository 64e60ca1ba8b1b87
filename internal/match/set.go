package match

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"rehang/conllu"
)

// A Set knows some sentences again under any name and annotation, however they
// are cut into words, in any case and Unicode form, and under their own sent_id
// even with a word or two changed. It keeps test data out of training.
type Set struct {
	texts     map[string]bool
	namesakes Namesakes
}

// NewSet returns the set of the given sentences, less any that are masked.
func NewSet(sentences []*conllu.Sentence) Set {
	keys := Keys(sentences)
	set := Set{map[string]bool{}, NewNamesakes(keys, func(i int) bool { return !keys[i].Masked })}
	for _, k := range keys {
		if !k.Masked {
			set.texts[Fold(k.Words)], set.texts[Fold(k.Tokens)] = true, true
		}
	}
	return set
}

// Has reports whether s is one of the set's sentences.
func (set Set) Has(s *conllu.Sentence) bool {
	if len(set.texts) == 0 {
		return false
	}
	k := KeyOf(s)
	return set.texts[Fold(k.Words)] || k.Tokens != k.Words && set.texts[Fold(k.Tokens)] || set.namesakes.find(k) >= 0
}

// Fold gives one spelling to text that differs only in case or in how its accents are encoded.
func Fold(text string) string { return norm.NFC.String(strings.ToLower(text)) }
