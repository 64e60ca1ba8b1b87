// Package patch describes a text by how it differs from another, for the
// revisions of a store and the records of a journal.
package patch

import (
	"strings"
	"unicode/utf8"

	"rehang/internal/codec"
)

// A Patch turns one text into another. What follows its last splice is kept.
type Patch []Splice

// A Splice keeps some bytes of the old text, drops the next few, and inserts others.
type Splice struct {
	Keep, Drop int
	Insert     string
}

// Code implements [codec.Coder].
func (p *Patch) Code(c *codec.Codec) {
	codec.List(c, (*[]Splice)(p), func(c *codec.Codec, s *Splice) {
		codec.Number(c, &s.Keep)
		codec.Number(c, &s.Drop)
		codec.String(c, &s.Insert)
	})
}

// Between returns the smallest splice from old to text that cuts no character.
func Between(old, text string) Splice {
	start, end, shorter := 0, 0, min(len(old), len(text))
	for start < shorter && old[start] == text[start] {
		start++
	}
	for start > 0 && start < len(text) && !utf8.RuneStart(text[start]) {
		start--
	}
	for start+end < shorter && old[len(old)-1-end] == text[len(text)-1-end] {
		end++
	}
	for end > 0 && !utf8.RuneStart(text[len(text)-end]) {
		end--
	}
	return Splice{start, len(old) - start - end, text[start : len(text)-end]}
}

// ByLines returns a patch from old to text, if there is one of at most so many
// bytes. It compares line with line, so that one added or lost spoils the rest.
func ByLines(old, text string, budget int) (p Patch, ok bool) {
	const overhead = 3 // a splice's numbers
	keep := 0
	for old != text {
		a, b := firstLine(old), firstLine(text)
		old, text = old[len(a):], text[len(b):]
		if a == b {
			keep += len(a)
			continue
		}
		s := Between(a, b)
		budget -= overhead + len(s.Insert)
		if budget < 0 {
			return nil, false
		}
		p, keep = append(p, Splice{keep + s.Keep, s.Drop, s.Insert}), len(a)-s.Keep-s.Drop
	}
	return p, true
}

func firstLine(text string) string {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

// Apply returns the new text, unless the patch does not fit the old.
func (p Patch) Apply(old string) (text string, ok bool) {
	if len(p) == 0 {
		return old, true
	}
	var b strings.Builder
	b.Grow(len(old) + 8*len(p))
	for _, s := range p {
		if s.Keep < 0 || s.Drop < 0 || s.Drop > len(old)-s.Keep {
			return "", false
		}
		b.WriteString(old[:s.Keep])
		b.WriteString(s.Insert)
		old = old[s.Keep+s.Drop:]
	}
	b.WriteString(old)
	return b.String(), true
}
