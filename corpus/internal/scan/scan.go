// Package scan reads the words, strings and comments of Grew's language, for
// the parsers of requests and of rules.
package scan

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on a request or a file of rules.
const (
	MaxText  = 1 << 20 // bytes
	MaxDepth = 100     // of packages and strategies
)

// An Error is a mistake in a request or in rules, or a part of Grew that is not
// supported.
type Error struct {
	File         string // "" for text that is not a file's
	Line, Column int    // from 1, in characters
	Message      string
}

func (e *Error) Error() string {
	switch {
	case e.File != "":
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
	case e.Line > 1:
		return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
	}
	return fmt.Sprintf("column %d: %s", e.Column, e.Message)
}

// A Scanner reads text from left to right. At the first mistake it panics with
// an [*Error], which [Catch] returns.
type Scanner struct {
	File, Text string
	Pos        int
	depth      int
}

// Catch returns the result of read, or the mistake at which a scanner stopped it.
func Catch[T any](read func() T) (result T, err error) {
	defer func() {
		if r := recover(); r != nil {
			mistake, ok := r.(*Error)
			if !ok {
				panic(r)
			}
			err = mistake
		}
	}()
	return read(), nil
}

// New returns a scanner of text. It fails if that is too long, or not text.
func New(file, text string) *Scanner {
	s := &Scanner{File: file, Text: text}
	if len(text) > MaxText {
		s.FailAt(0, "a request or a file of rules may have at most %d MiB", MaxText>>20)
	}
	if !utf8.ValidString(text) {
		s.FailAt(0, "this is not UTF-8 text")
	}
	return s
}

// ErrorAt describes a mistake at a position.
func (s *Scanner) ErrorAt(pos int, format string, args ...any) *Error {
	before := s.Text[:pos]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &Error{s.File, s.Line(pos), 1 + utf8.RuneCountInString(line), fmt.Sprintf(format, args...)}
}

// Line returns the line that a position is on.
func (s *Scanner) Line(pos int) int { return 1 + strings.Count(s.Text[:pos], "\n") }

// FailAt stops at a mistake.
func (s *Scanner) FailAt(pos int, format string, args ...any) { panic(s.ErrorAt(pos, format, args...)) }

// Expected stops because something else comes next.
func (s *Scanner) Expected(what string) {
	found := "the end"
	if !s.AtEnd() {
		found = fmt.Sprintf("%.20q", s.Field())
	}
	if strings.ContainsAny(found, "“”„") {
		found += `; write straight quotation marks, "`
	}
	s.FailAt(s.Pos, "expected %s, found %s", what, found)
}

// Unsupported stops at a part of Grew that is not implemented.
func (s *Scanner) Unsupported(pos int, what string) {
	s.FailAt(pos, "rehang does not support Grew's %s", what)
}

// Nest guards the stack against deep brackets. Call the result on the way out.
func (s *Scanner) Nest() func() {
	s.depth++
	if s.depth > MaxDepth {
		s.FailAt(s.Pos, "brackets are nested more than %d deep", MaxDepth)
	}
	return func() { s.depth-- }
}

// Rest returns what has not been read.
func (s *Scanner) Rest() string { return s.Text[s.Pos:] }

// Field returns what comes before the next white space.
func (s *Scanner) Field() string {
	if end := strings.IndexFunc(s.Rest(), unicode.IsSpace); end >= 0 {
		return s.Rest()[:end]
	}
	return s.Rest()
}

// Skip passes white space and comments, and returns the position after them.
func (s *Scanner) Skip() int {
	for {
		rest := strings.TrimLeftFunc(s.Rest(), unicode.IsSpace)
		s.Pos = len(s.Text) - len(rest)
		if !strings.HasPrefix(rest, "%") {
			return s.Pos
		}
		comment, _, _ := strings.Cut(rest, "\n")
		s.Pos += len(comment)
	}
}

// AtEnd reports whether only white space and comments are left.
func (s *Scanner) AtEnd() bool { return s.Skip() == len(s.Text) }

// WantEnd stops unless all has been read.
func (s *Scanner) WantEnd() {
	if !s.AtEnd() {
		s.Expected("the end")
	}
}

// Sees reports whether a symbol comes next.
func (s *Scanner) Sees(symbol string) bool {
	s.Skip()
	return strings.HasPrefix(s.Rest(), symbol)
}

// Eat reads a symbol, if it comes next.
func (s *Scanner) Eat(symbol string) bool {
	s.Skip()
	return s.EatHere(symbol)
}

// EatHere is Eat with no space allowed before the symbol.
func (s *Scanner) EatHere(symbol string) bool {
	if !strings.HasPrefix(s.Rest(), symbol) {
		return false
	}
	s.Pos += len(symbol)
	return true
}

// EatAny reads and returns the first of the symbols that comes next, or "".
func (s *Scanner) EatAny(symbols ...string) string {
	for _, symbol := range symbols {
		if s.Eat(symbol) {
			return symbol
		}
	}
	return ""
}

// Want reads a symbol that must come next.
func (s *Scanner) Want(symbol string) {
	if !s.Eat(symbol) {
		s.Expected(`"` + symbol + `"`)
	}
}

// List calls item for each of the things before the closing symbol. They have
// commas between them, and may have one after the last.
func (s *Scanner) List(closing string, item func()) {
	for !s.Eat(closing) {
		item()
		if !s.Eat(",") && !s.Sees(closing) {
			s.Expected(`"," or "` + closing + `" (put a value with signs in quotes)`)
		}
	}
}

// A Name is a word and where it stands.
type Name struct {
	Text string
	Pos  int
}

// AnyWord reads letters, digits, underscores, hyphens that begin no arrow, and
// the characters in also. The result is empty if none comes next.
func (s *Scanner) AnyWord(also string) Name {
	start := s.Skip()
	for rest := s.Rest(); rest != ""; rest = s.Rest() {
		r, size := utf8.DecodeRuneInString(rest)
		hyphen := r == '-' && !strings.HasPrefix(rest, "->") && !strings.HasPrefix(rest, "-[")
		if !hyphen && r != '_' && !unicode.In(r, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune(also, r) {
			break
		}
		s.Pos += size
	}
	return Name{s.Text[start:s.Pos], start}
}

// Word is AnyWord for a word that must be there.
func (s *Scanner) Word(what, also string) Name {
	n := s.AnyWord(also)
	if n.Text == "" {
		s.Expected(what)
	}
	return n
}

// Name reads an identifier.
func (s *Scanner) Name(what string) Name { return s.Word(what, "$'") }

// PeekWord returns the next word without reading it.
func (s *Scanner) PeekWord() string {
	n := s.AnyWord("")
	s.Pos = n.Pos
	return n.Text
}

// Delimited reads up to the closing delimiter; the opening one has been read.
// A backslash hides the delimiter or another backslash, and is otherwise left in.
func (s *Scanner) Delimited(delimiter byte) string {
	var text strings.Builder
	for start := s.Pos - 1; ; s.Pos++ {
		switch rest := s.Rest(); {
		case rest == "" || rest[0] == '\n':
			s.FailAt(start, "this %c is never closed", delimiter)
		case rest[0] == delimiter:
			s.Pos++
			return text.String()
		case rest[0] == '\\' && len(rest) > 1 && (rest[1] == delimiter || rest[1] == '\\'):
			s.Pos++
		}
		text.WriteByte(s.Text[s.Pos])
	}
}

// Quoted reads a string whose opening quotation mark has been read.
func (s *Scanner) Quoted() string { return s.Delimited('"') }
