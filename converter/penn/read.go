package penn

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on one tree. The deepest sentences of real treebanks nest under 100
// brackets, and the longest have under 1,000 words and take some 20 KiB.
const (
	MaxDepth    = 1000
	MaxWords    = 10_000 // with empty elements; as many as a CoNLL-U sentence may have
	MaxBrackets = 30_000
	MaxBytes    = 1 << 20
)

// An Error says where and why a file cannot be read.
type Error struct {
	File    string
	Line    int // for a fault inside a tree, the line where the tree opens
	Message string
}

func (e *Error) Error() string {
	if e.File == "" {
		return fmt.Sprintf("line %d: %s", e.Line, e.Message)
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// A Reader reads the trees of a file, in any layout, as UTF-8 or, after a
// byte-order mark, UTF-16. Between trees it skips banners and comments: lines
// that begin with one of * # % ; < = / and, before the first tree, lines with
// no brackets. It skips a parser's scores, and of several parses takes the best.
type Reader struct {
	in     *bufio.Reader
	name   string
	line   int
	indent int // bytes since the line began, between trees
	trees  int
	margin int // the line of the last tree that began a line
	prose  int // the first line of plain text before any tree
	buf    []byte

	wanted, unwanted int // of the next trees, in that order
	passed           int
}

// NewReader returns a Reader of r. The name is used in errors.
func NewReader(r io.Reader, name string) *Reader {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	return &Reader{in: bufio.NewReaderSize(decoded, 64<<10), name: name, line: 1}
}

// Read returns the next tree, or io.EOF after the last.
func (r *Reader) Read() (*Tree, error) {
	var at place
	var err error
	if r.buf, at, err = r.scan(r.buf[:0]); err != nil {
		return nil, err
	}
	t := &Tree{block: make([]Node, 0, 2*min(bytes.Count(r.buf, []byte("(")), MaxBrackets))}
	if err := r.parse(t, string(r.buf), at); err != nil {
		return nil, err
	}
	return t, nil
}

// ReadAll returns all the trees of r.
func ReadAll(r io.Reader, name string) ([]*Tree, error) {
	var trees []*Tree
	for reader := NewReader(r, name); ; {
		t, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return trees, nil
		} else if err != nil {
			return nil, err
		}
		trees = append(trees, t)
	}
}

// Parse returns the one tree in text.
func Parse(text string) (*Tree, error) {
	r := &Reader{in: bufio.NewReaderSize(strings.NewReader(text), len(text)), line: 1}
	t, err := r.Read()
	if errors.Is(err, io.EOF) {
		return nil, r.errorf(1, "there is no tree")
	} else if err != nil {
		return nil, err
	}
	if second, err := r.Read(); err == nil {
		return nil, r.errorf(second.Line, "there is more than one tree")
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return t, nil
}

func (r *Reader) errorf(line int, format string, args ...any) error {
	return &Error{r.name, line, fmt.Sprintf(format, args...)}
}

// A place is the Line and Number of a tree.
type place struct{ line, number int }

const (
	unclosed = "the tree that opens here is never closed: add the missing ')', or write a bracket that is a word as -LRB-"
	tooMany  = "the tree that opens here has over %d %s: look for a missing ')', or a bracket around several sentences"
	notText  = "%s is not UTF-8 text: save the file as UTF-8, or unpack it if it is compressed"
)

// scan appends the text of the next tree to b. It only counts brackets, so
// that the rest of the work can be shared out.
func (r *Reader) scan(b []byte) ([]byte, place, error) {
	for {
		if err := r.skipToTree(); err != nil {
			return b, place{}, err
		}
		if r.wanted > 0 || r.unwanted == 0 {
			r.trees, r.wanted = r.trees+1, 0
			return r.scanTree(b)
		}
		if _, at, err := r.scanTree(b); err != nil {
			return b, at, err
		}
		r.unwanted, r.passed = r.unwanted-1, r.passed+1
	}
}

func (r *Reader) scanTree(b []byte) ([]byte, place, error) {
	at, start := place{r.line, r.trees}, len(b)
	for depth := 0; ; {
		window, err := r.window()
		if errors.Is(err, io.EOF) {
			return b, at, r.errorf(at.line, unclosed)
		} else if err != nil {
			return b, at, err
		}
		n, before := len(window), byte('(')
		for i, c := range window {
			depth += int(nesting[c])
			if depth == 0 || c == ')' && (before == '(' || before == ' ') {
				n = i + 1
				break
			}
			before = c
		}
		b = append(b, window[:n]...)
		if window[n-1] == ')' {
			var missing int
			b, missing = escapeBracket(b, start)
			depth += missing
		}
		r.line += bytes.Count(window[:n], []byte("\n"))
		r.discard(n)
		if len(b)-start > MaxBytes {
			if err := r.parse(new(Tree), string(b[start:]), at); err != nil {
				return b, at, err
			}
			return b, at, r.errorf(at.line, "the tree that opens here is over %d MiB long: look for a missing ')'", MaxBytes>>20)
		}
		if depth == 0 {
			return b, at, nil
		}
	}
}

var nesting = [256]int8{'(': 1, ')': -1}

// window returns the unread bytes of the buffer, at least one.
func (r *Reader) window() ([]byte, error) {
	if _, err := r.in.Peek(1); errors.Is(err, io.EOF) {
		return nil, io.EOF
	} else if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", r.name, r.line, err)
	}
	return r.in.Peek(r.in.Buffered())
}

func (r *Reader) discard(n int) {
	_, _ = r.in.Discard(n) // cannot fail: the bytes are buffered
	r.indent += n
}

// skipToTree reads up to the bracket that opens a tree.
func (r *Reader) skipToTree() error {
	for {
		window, err := r.window()
		if errors.Is(err, io.EOF) && r.trees == 0 && r.prose > 0 {
			return r.errorf(r.prose, "this is not a file of Penn trees, which look like (S (NP (NNS Owls)) (VP (VBP hoot)))")
		} else if err != nil {
			return err
		}
		switch c := window[0]; {
		case c == '(' && !r.sees("(p="):
			if r.indent == 0 || r.margin == 0 {
				r.margin = r.line
			}
			return nil
		case c == ')':
			if r.margin == 0 {
				return r.errorf(r.line, "this ')' closes nothing: remove it")
			}
			return r.errorf(r.margin, "the tree that opens here has a ')' too many, by line %d: remove it, or write a bracket that is a word as -RRB-", r.line)
		case c == '\n':
			r.discard(1)
			r.line, r.indent = r.line+1, 0
		case class[c] == space:
			r.discard(1)
		case r.sees(byteOrderMark): // files have been joined
			r.discard(len(byteOrderMark))
			r.indent = 0
		case r.skipScores():
		default:
			if err := r.skipText(); err != nil {
				return err
			}
		}
	}
}

const byteOrderMark = "\uFEFF"

func (r *Reader) sees(text string) bool {
	next, _ := r.in.Peek(len(text)) // an error comes again at the next read
	return string(next) == text
}

// skipText reads the rest of a line that is not part of a tree.
func (r *Reader) skipText() error {
	text, err := r.restOfLine()
	switch {
	case err != nil:
		return err
	case text == "" || strings.IndexByte("*#%;<=/", text[0]) >= 0:
	case !isText(text):
		return r.errorf(r.line, notText, "this")
	case r.trees == 0 && !strings.ContainsAny(text, "()"):
		r.prose = cmp.Or(r.prose, r.line)
	default:
		return r.errorf(r.line, "%.40q is outside any tree: check the brackets around it, or make the line a comment with #", text)
	}
	return nil
}

// restOfLine reads up to a line feed or a carriage return, and trims what it has read.
func (r *Reader) restOfLine() (string, error) {
	var line []byte
	for len(line) <= MaxBytes {
		window, err := r.window()
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return "", err
		}
		end := bytes.IndexAny(window, "\n\r")
		if end >= 0 {
			window = window[:end]
		}
		line = append(line, window...)
		r.discard(len(window))
		if end >= 0 || last {
			return string(bytes.TrimSpace(line)), nil
		}
	}
	return "", r.errorf(r.line, "this line is over %d MiB long and outside any tree: is this a file of Penn trees?", MaxBytes>>20)
}

func isText(text string) bool { return utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 }
