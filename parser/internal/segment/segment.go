// Package segment cuts running text into sentences, tokens and words.
//
// Three logistic classifiers read a paragraph from left to right: one says
// whether a word ends between two characters, one whether that end lies inside a
// multiword token, and one whether a sentence ends between two tokens. The first
// and last only correct Unicode's rules (UAX #29), so a Segmenter that has
// learned little or nothing follows those. Multiword tokens that are not just
// their words side by side, such as Spanish "del", come from a list.
package segment

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rehang/conllu"
	"rehang/internal/codec"
	"rehang/parser/internal/hash"
)

// longestSentence is the number of tokens after which a sentence is ended
// regardless. Text that runs on for so long is a list, or has no punctuation.
const longestSentence = 400

// A Segmenter is what has been learned. Its zero value follows Unicode's rules.
type Segmenter struct {
	words, inner, sentences weights
	lexicon                 map[uint32]entry
	expansions              map[uint32][]string
	spaced                  bool // words may hold spaces, as in Vietnamese
}

// An entry is what is known of a lower-cased string. The high bits are a hash of
// its commonest tag.
type entry uint32

const (
	seenOnce  entry = 1 << iota // as a word
	seenTwice                   // which in training stands for "also in another place"
	seenCut                     // between spaces, and cut into words
	oftenLower
	oftenVerb
	tagShift = iota
)

// A Sentence is one that was found in a text.
type Sentence struct {
	*conllu.Sentence
	Start, End int // in bytes
}

// Split cuts a paragraph, in which single spaces are the only white space, into
// sentences; or, if whole, takes it to be one.
func (s *Segmenter) Split(text string, whole bool) []Sentence {
	p := s.newPassage(text, seenOnce)
	p.cutWords(func(_ int, g gap) cut {
		switch {
		case s.words.score(g.features)+g.prior <= 0:
			return noCut
		case !g.spaced && s.inner.score(g.features) > 0:
			return innerCut
		}
		return tokenCut
	})
	if !whole {
		p.cutSentences(s.sentenceEnds())
	}
	var sentences []Sentence
	for first, end := 0, 1; first < len(p.tokens); end++ {
		if end == len(p.tokens) || p.tokens[end].opens {
			sentences, first = append(sentences, p.sentence(p.tokens[first:end])), end
		}
	}
	return sentences
}

// sentenceEnds returns the judge of one paragraph's gaps. The more ends it has
// probably passed over, the less it takes to convince it: where no gap is ever
// likely, as in text without punctuation, it still ends a sentence now and then.
func (s *Segmenter) sentenceEnds() func(int, gap) bool {
	var missed float32
	return func(_ int, g gap) bool {
		if len(s.sentences) == 0 {
			return g.prior > 0
		}
		p := logistic(s.sentences.score(g.features) + g.prior)
		ends := p*(1+missed) > 0.4
		missed += p
		if ends {
			missed = 0
		}
		return ends
	}
}

func (p *passage) sentence(tokens []token) Sentence {
	start, end := p.offsets[tokens[0].start], p.offsets[tokens[len(tokens)-1].end]
	s := &conllu.Sentence{Comments: []string{"# text = " + p.text[start:end]}}
	for _, t := range tokens {
		surface := conllu.Word{Form: p.slice(t.start, t.end), Head: conllu.NoHead}
		if t.end < len(p.runes) && p.runes[t.end] != ' ' {
			surface.Misc = "SpaceAfter=No"
		}
		forms := p.forms(t)
		if len(forms) == 0 {
			s.Words = append(s.Words, surface)
			continue
		}
		s.Tokens = append(s.Tokens, conllu.Multiword{First: len(s.Words) + 1, Last: len(s.Words) + len(forms), Word: surface})
		for _, form := range forms {
			s.Words = append(s.Words, conllu.Word{Form: form, Head: conllu.NoHead})
		}
	}
	return Sentence{s, start, end}
}

// forms returns the words of a multiword token, and nothing for another.
func (p *passage) forms(t token) (forms []string) {
	if listed := p.expansions[p.key(t.start, t.end).Short()]; len(listed) > 0 {
		forms = append(forms, listed...)
		if first, size := utf8.DecodeRuneInString(forms[0]); p.classes[t.start] == upper {
			forms[0] = string(unicode.ToTitle(first)) + forms[0][size:]
		}
		return forms
	}
	start := t.start
	for _, end := range t.inner {
		forms, start = append(forms, p.slice(start, end)), end
	}
	if len(forms) > 0 {
		forms = append(forms, p.slice(start, t.end))
	}
	return forms
}

// keyOf returns the key of a string in the lexicon.
func keyOf(text string) uint32 {
	var key hash.Key
	for _, r := range text {
		key = key.Add(uint64(fold(r)))
	}
	return key.Short()
}

// fold lower-cases a character, and takes the curl out of a quotation mark.
func fold(r rune) rune {
	switch {
	case r > unicode.MaxASCII && strings.ContainsRune("‘’", r):
		return '\''
	case r > unicode.MaxASCII && strings.ContainsRune("“”", r):
		return '"'
	}
	return unicode.ToLower(r)
}

// Code writes or reads the segmenter.
func (s *Segmenter) Code(c *codec.Codec) {
	for _, w := range []*weights{&s.words, &s.inner, &s.sentences} {
		codec.Bytes(c, (*[]byte)(w))
		c.Require(len(*w)&(len(*w)-1) == 0)
	}
	codec.Map(c, &s.lexicon, codec.Number)
	codec.Map(c, &s.expansions, func(c *codec.Codec, forms *[]string) { codec.List(c, forms, codec.String) })
	codec.Bool(c, &s.spaced)
}
