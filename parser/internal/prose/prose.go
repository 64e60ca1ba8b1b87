// Package prose reads plain text and Markdown as paragraphs of clean text: in NFC,
// with single spaces, and without characters that cannot be seen.
package prose

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"rehang/internal/files"
	"rehang/parser/internal/segment"
)

// A Paragraph is the text between blank lines or, by lines, that of one line.
type Paragraph struct {
	Text  []byte
	Opens bool // a blank line is before it

	line       int
	lineStarts []int // in Text, of the lines after its first
}

// Line returns the number of the line that an offset in the text was on.
func (p *Paragraph) Line(offset int) int {
	lines, _ := slices.BinarySearch(p.lineStarts, offset+1)
	return p.line + lines
}

// A Reader gathers paragraphs.
type Reader struct {
	src     *bufio.Reader
	byLines bool
	line    int

	open    Paragraph
	settled int // so much of its text is known to be in NFC
	last    rune
	between
	returns int // carriage returns, just before
}

// between is what has come since the last character of the text.
type between struct {
	spaces, breaks int
	space          rune // the last
	hidden         rune // a word break or soft hyphen
}

// NewReader returns a reader of UTF-8 or, after a byte-order mark, UTF-16.
func NewReader(src io.Reader, byLines bool) *Reader {
	return &Reader{src: bufio.NewReader(files.Decode(src)), byLines: byLines, line: 1, open: Paragraph{Opens: true}}
}

// Line returns the number of the line that is being read.
func (r *Reader) Line() int { return r.line }

const (
	softHyphen = '\u00ad'
	noBreak    = '\u00a0'
	// endOfFile is Ctrl-Z, which Windows' copy command puts after the files that it joins.
	endOfFile = '\x1a'
	// paragraphBreak ends a paragraph without ending a line.
	paragraphBreak = '\u2029'
)

// Read returns the next paragraphs, up to about size bytes more of text. With no error the last of
// them may go on, and [Reader.Keep] must be told how much of it has been used. At the end the error is io.EOF.
func (r *Reader) Read(size int) (paragraphs []Paragraph, _ error) {
	for size += len(r.open.Text); len(r.open.Text) < size; {
		c, _, err := r.src.ReadRune()
		if c == 0 && err == nil {
			err = files.ErrNotText
		}
		if errors.Is(err, io.EOF) && len(r.open.Text) > 0 {
			return append(paragraphs, r.settle()), err
		} else if err != nil {
			return paragraphs, err
		}
		if !r.isText(c) {
			continue
		}
		if len(r.open.Text) > 0 && (r.breaks > 1 || r.breaks == 1 && r.byLines) {
			paragraphs, size = append(paragraphs, r.settle()), max(size-len(r.open.Text), 1)
			r.open, r.settled = Paragraph{Opens: r.breaks > 1}, 0
		}
		r.add(c)
	}
	return append(paragraphs, r.settle()), nil
}

// Keep has the next Read begin with the last paragraph of this one, from an offset on.
func (r *Reader) Keep(offset int) {
	p := &r.open
	line := p.Line(offset)
	p.Text, p.Opens, p.lineStarts, p.line = slices.Clone(p.Text[offset:]), p.Opens && offset == 0, slices.Clone(p.lineStarts[line-p.line:]), line
	for i := range p.lineStarts {
		p.lineStarts[i] -= offset
	}
	r.settled = max(r.settled-offset, 0)
}

// isText reports whether a character is part of the text, and takes note of it if not.
func (r *Reader) isText(c rune) bool {
	returns := r.returns
	r.returns = 0
	switch {
	case ' ' < c && c < '\x7f':
		return true
	case c == '\n' && returns > 0: // one line end, even if it was converted to Windows' twice
		r.breaks, r.line = r.breaks-returns+1, r.line-returns+1
	case c == '\r':
		r.returns = returns + 1
		fallthrough
	case c == '\n' || c == '\u0085' || c == '\u2028':
		r.breaks, r.line = r.breaks+1, r.line+1
	case c == '\f' || c == paragraphBreak:
		r.breaks += 2
	case unicode.IsSpace(c) || c == endOfFile || c == '\u2800': // a blank Braille cell is used as one
		r.spaces, r.space = r.spaces+1, c
	case c == segment.WordBreak || c == softHyphen:
		r.hidden = c
	case c == '\x1b':
		r.skipColour()
	case isInvisible(c):
		return shapes(c) && r.spaces+r.breaks == 0 && len(r.open.Text) > 0
	default:
		return true
	}
	return false
}

// skipColour passes over the rest of a terminal's colour code, as in text that was saved from one.
func (r *Reader) skipColour() {
	next, _ := r.src.Peek(32) // the next read meets any error again
	if codes, ok := bytes.CutPrefix(next, []byte("[")); ok {
		if rest := bytes.TrimLeft(codes, "0123456789;:"); len(rest) > 0 && (rest[0] == 'm' || rest[0] == 'K') {
			_, _ = r.src.Discard(len(next) - len(rest) + 1) // they are in the buffer
		}
	}
}

// isInvisible reports whether a character has no shape of its own.
func isInvisible(c rune) bool {
	if 0xa0 < c && c < 0x34f || 0x34f < c && c < 0x61c || 0x3200 <= c && c < 0xfe00 {
		return false
	}
	return unicode.In(c, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, c)
}

// shapes reports whether an invisible character changes how the one before it looks: a joiner,
// a variation selector, Mongolian's vowel separator, or a control in hieroglyphs or a flag.
func shapes(c rune) bool {
	return c == '\u200c' || c == '\u200d' || c == '\u180e' || unicode.IsMark(c) || c > 0xffff && unicode.Is(unicode.Cf, c)
}

// add appends a character, after whatever stands for what came between it and the last.
func (r *Reader) add(c rune) {
	p := &r.open
	if len(p.Text) == 0 {
		p.line = r.line
	} else if r.between != (between{}) {
		if r.breaks > 0 { // so that the start of the line does not move
			r.settle()
		}
		if gap := r.gapBefore(c); gap != 0 {
			p.Text = utf8.AppendRune(p.Text, gap)
		}
		for r.line > p.line+len(p.lineStarts) {
			p.lineStarts = append(p.lineStarts, len(p.Text))
		}
	}
	p.Text, r.last, r.between = utf8.AppendRune(p.Text, c), c, between{}
}

// gapBefore returns the character that stands for what came between the last character and c, or 0 for none.
func (r *Reader) gapBefore(c rune) rune {
	inWord := func(c rune) bool { return unicode.IsLetter(c) || unicode.IsMark(c) }
	switch {
	case r.breaks == 0 && r.spaces == 1 && r.space != ' ' && r.groupsDigits(c):
		return noBreak
	case r.breaks == 0 && r.spaces > 0:
		return ' '
	case r.hidden == softHyphen && inWord(r.last) && inWord(c):
		return softHyphen
	case r.breaks > 0 && !wraps(r.last, c):
		return ' '
	case r.hidden == segment.WordBreak && segment.Unspaced(r.last) && segment.Unspaced(c) && !unicode.IsMark(c):
		return segment.WordBreak
	}
	return 0
}

// groupsDigits reports whether the space before c is the narrow or unbreakable one of "10 000".
func (r *Reader) groupsDigits(c rune) bool {
	isDigit := func(c rune) bool { return '0' <= c && c <= '9' }
	if !isDigit(r.last) || !isDigit(c) || !slices.Contains([]rune{noBreak, '\u202f', '\u2009', '\u2007'}, r.space) {
		return false
	}
	next, _ := r.src.Peek(3) // the next read meets any error again
	return len(next) >= 2 && isDigit(rune(next[0])) && isDigit(rune(next[1])) && (len(next) == 2 || !isDigit(rune(next[2])))
}

// wraps reports whether a line break between two characters only wraps a script that has no spaces.
func wraps(before, after rune) bool {
	goesWith := func(c, unspaced rune) bool {
		return segment.Unspaced(unspaced) && (segment.Unspaced(c) || unicode.IsPunct(c) || unicode.IsDigit(c) && unspaced >= 0x3000)
	}
	return goesWith(before, after) || goesWith(after, before)
}

// settle puts the open paragraph in NFC, and returns it.
func (r *Reader) settle() Paragraph {
	text := r.open.Text
	if tail := text[r.settled:]; !norm.NFC.IsNormal(tail) {
		text = append(text[:r.settled], norm.NFC.Bytes(tail)...)
	}
	r.open.Text, r.settled = text, r.settled+max(norm.NFC.LastBoundary(text[r.settled:]), 0)
	return r.open
}
