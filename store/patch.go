package store

import "strings"

// A patch turns one text into another. Most revisions differ in a few words from
// the tree that the work began from, and are stored as a patch on that.
type patch []splice

// A splice keeps some bytes of the old text, drops the next few, and inserts others.
type splice struct {
	keep, drop int
	insert     string
}

func (p *patch) code(c *codec) {
	list(c, (*[]splice)(p), func(c *codec, s *splice) {
		number(c, &s.keep)
		number(c, &s.drop)
		text(c, &s.insert)
	})
}

// diff returns a patch from old to text, if there is one under a quarter of
// text's size: about half of what compressing it would leave. It compares line
// with line, so that one added or lost spoils the rest.
func diff(old, text string) (p patch, ok bool) {
	budget, keep := len(text)/4, 0
	for old != text {
		a, b := firstLine(old), firstLine(text)
		old, text = old[len(a):], text[len(b):]
		if a == b {
			keep += len(a)
			continue
		}
		start, end, shorter := 0, 0, min(len(a), len(b))
		for start < shorter && a[start] == b[start] {
			start++
		}
		for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
			end++
		}
		s := splice{keep + start, len(a) - start - end, b[start : len(b)-end]}
		const overhead = 3 // a splice's numbers
		if budget -= overhead + len(s.insert); budget < 0 {
			return nil, false
		}
		p, keep = append(p, s), end
	}
	return p, true
}

func firstLine(text string) string {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

// apply returns the new text, unless the patch does not fit the old.
func (p patch) apply(old string) (text string, ok bool) {
	if len(p) == 0 {
		return old, true
	}
	var b strings.Builder
	b.Grow(len(old) + 8*len(p))
	for _, s := range p {
		if s.keep < 0 || s.drop < 0 || s.drop > len(old)-s.keep {
			return "", false
		}
		b.WriteString(old[:s.keep])
		b.WriteString(s.insert)
		old = old[s.keep+s.drop:]
	}
	b.WriteString(old)
	return b.String(), true
}
