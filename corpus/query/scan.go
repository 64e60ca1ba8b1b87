package query

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on a request or a file of rules.
const (
	maxText  = 1 << 20 // bytes
	maxDepth = 100     // of packages and strategies
)

// A SyntaxError is a mistake in a request or in rules, or a part of Grew that
// is not supported.
type SyntaxError struct {
	File         string // "" for text that is not a file's
	Line, Column int    // from 1, in characters
	Message      string
}

func (e *SyntaxError) Error() string {
	switch {
	case e.File != "":
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
	case e.Line > 1:
		return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
	}
	return fmt.Sprintf("column %d: %s", e.Column, e.Message)
}

// A parser reads text from left to right. At the first mistake it panics with
// a *SyntaxError, which [parse] returns.
type parser struct {
	file, text string
	pos        int
	depth      int
	metaKeys   []string // the comments that have been asked for
}

// parse runs read on text.
func parse[T any](file, text string, read func(*parser) T) (result T, err error) {
	defer func() {
		if r := recover(); r != nil {
			mistake, ok := r.(*SyntaxError)
			if !ok {
				panic(r)
			}
			err = mistake
		}
	}()
	p := &parser{file: file, text: text}
	if len(text) > maxText {
		p.failAt(0, "a request or a file of rules may have at most %d MiB", maxText>>20)
	}
	if !utf8.ValidString(text) {
		p.failAt(0, "this is not UTF-8 text")
	}
	result = read(p)
	if !p.atEnd() {
		p.expected("the end")
	}
	return result, nil
}

func (p *parser) failAt(pos int, format string, args ...any) {
	before := p.text[:pos]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	panic(&SyntaxError{p.file, 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(line), fmt.Sprintf(format, args...)})
}

func (p *parser) expected(what string) {
	found := "the end"
	if !p.atEnd() {
		found = fmt.Sprintf("%.20q", p.field())
	}
	if strings.ContainsAny(found, "“”„") {
		found += `; write straight quotation marks, "`
	}
	p.failAt(p.pos, "expected %s, found %s", what, found)
}

func (p *parser) unsupported(pos int, what string) {
	p.failAt(pos, "rehang does not support Grew's %s", what)
}

// nest guards the stack against deep brackets. Call the result on the way out.
func (p *parser) nest() func() {
	p.depth++
	if p.depth > maxDepth {
		p.failAt(p.pos, "brackets are nested more than %d deep", maxDepth)
	}
	return func() { p.depth-- }
}

func (p *parser) rest() string { return p.text[p.pos:] }

// field returns what comes before the next white space.
func (p *parser) field() string {
	if end := strings.IndexFunc(p.rest(), unicode.IsSpace); end >= 0 {
		return p.rest()[:end]
	}
	return p.rest()
}

// skip passes white space and comments, and returns the position after them.
func (p *parser) skip() int {
	for {
		rest := strings.TrimLeftFunc(p.rest(), unicode.IsSpace)
		p.pos = len(p.text) - len(rest)
		if !strings.HasPrefix(rest, "%") {
			return p.pos
		}
		comment, _, _ := strings.Cut(rest, "\n")
		p.pos += len(comment)
	}
}

func (p *parser) atEnd() bool { return p.skip() == len(p.text) }

func (p *parser) sees(symbol string) bool {
	p.skip()
	return strings.HasPrefix(p.rest(), symbol)
}

func (p *parser) eat(symbol string) bool {
	p.skip()
	return p.eatHere(symbol)
}

// eatHere is eat with no space allowed before the symbol.
func (p *parser) eatHere(symbol string) bool {
	if !strings.HasPrefix(p.rest(), symbol) {
		return false
	}
	p.pos += len(symbol)
	return true
}

// eatAny eats and returns the first of the symbols that comes next, or "".
func (p *parser) eatAny(symbols ...string) string {
	for _, symbol := range symbols {
		if p.eat(symbol) {
			return symbol
		}
	}
	return ""
}

func (p *parser) want(symbol string) {
	if !p.eat(symbol) {
		p.expected(`"` + symbol + `"`)
	}
}

// A name is an identifier and where it stands.
type name struct {
	text string
	pos  int
}

// scanWord reads letters, digits, underscores, hyphens that begin no arrow,
// and the characters in also. The result is empty if none comes next.
func (p *parser) scanWord(also string) name {
	start := p.skip()
	for rest := p.rest(); rest != ""; rest = p.rest() {
		r, size := utf8.DecodeRuneInString(rest)
		hyphen := r == '-' && !strings.HasPrefix(rest, "->") && !strings.HasPrefix(rest, "-[")
		if !hyphen && r != '_' && !unicode.In(r, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune(also, r) {
			break
		}
		p.pos += size
	}
	return name{p.text[start:p.pos], start}
}

func (p *parser) word(what, also string) name {
	n := p.scanWord(also)
	if n.text == "" {
		p.expected(what)
	}
	return n
}

func (p *parser) name(what string) name { return p.word(what, "$'") }

func (p *parser) peekWord() string {
	n := p.scanWord("")
	p.pos = n.pos
	return n.text
}

// delimited reads up to the closing delimiter; the opening one has been read.
// A backslash hides the delimiter, and other backslashes are left in.
func (p *parser) delimited(delimiter byte) string {
	var text strings.Builder
	for start := p.pos - 1; ; p.pos++ {
		switch rest := p.rest(); {
		case rest == "" || rest[0] == '\n':
			p.failAt(start, "this %c is never closed", delimiter)
		case rest[0] == delimiter:
			p.pos++
			return text.String()
		case rest[0] == '\\' && len(rest) > 1 && rest[1] == delimiter:
			p.pos++
		case strings.HasPrefix(rest, `\\`):
			text.WriteByte('\\')
			p.pos++
		}
		text.WriteByte(p.text[p.pos])
	}
}

// quoted reads a string whose opening quotation mark has been read.
func (p *parser) quoted() string { return strings.ReplaceAll(p.delimited('"'), `\\`, `\`) }
