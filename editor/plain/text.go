package plain

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"rehang/conllu"
	"rehang/internal/files"
)

// A block is a sentence as its file has it: from the line end after the last
// row of the sentence before, through any blank lines, to the end of its own
// last row. So the blocks and the file's tail, laid end to end, are the file.
type block struct {
	raw     string
	columns *conllu.Columns
}

// text returns the block without what parts it from the one before.
func (b block) text() string { return strings.TrimLeft(b.raw, blank) }

// lead returns what parts the block from the one before.
func (b block) lead() string { return b.raw[:len(b.raw)-len(b.text())] }

// blank is what may stand between lines. Files that were joined have byte-order marks there.
const blank = " \t\r\n\ufeff"

func (b block) parse() (*conllu.Sentence, error) {
	s, err := b.columns.Parse(b.raw)
	if err == nil {
		s.Line = 0
	}
	return s, err
}

// with returns the block with s in it. Lines that it already has stay exactly
// as they are, with their line ends and any blank lines before them.
func (b block) with(s *conllu.Sentence, eol string) block {
	leads := make(map[string]string) // by line
	for rest := b.text(); rest != ""; {
		lead := rest[:len(rest)-len(strings.TrimLeft(rest, blank))]
		line, _, _ := strings.Cut(rest[len(lead):], "\n")
		line = strings.TrimRight(line, "\r")
		if _, repeated := leads[line]; !repeated && lead != "" {
			leads[line] = lead
		}
		rest = rest[len(lead)+len(line):]
	}
	var out strings.Builder
	for line := range strings.SplitSeq(strings.TrimRight(s.String(), "\n"), "\n") {
		switch lead, kept := leads[line]; {
		case out.Len() == 0:
			out.WriteString(b.lead())
		case kept:
			out.WriteString(lead)
		default:
			out.WriteString(eol)
		}
		out.WriteString(line)
	}
	return block{out.String(), b.columns}
}

// A layout is what a file has besides its sentences.
type layout struct {
	encoding encoding.Encoding // nil for UTF-8
	eol      string            // for new lines
	tail     string            // what follows the last row
}

// encodings are by their byte-order marks, which stay in the first block.
var encodings = map[string]encoding.Encoding{
	"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// read hands the blocks of a file to take, a few at a time, and stops at a sentence that the reader refuses.
func read(path string, take func([]block)) (layout, error) {
	f, err := files.Open(path)
	if err != nil {
		return layout{}, err
	}
	defer f.Close() //nolint:errcheck // only read
	raw := bufio.NewReader(f)
	mark, _ := raw.Peek(2) // the reader meets any error again
	l, src := layout{encoding: encodings[string(mark)]}, io.Reader(raw)
	if l.encoding != nil {
		src = l.encoding.NewDecoder().Reader(raw)
	}
	var rest bytes.Buffer // what is in no block yet
	r := conllu.NewReader(io.TeeReader(src, &rest), path)
	r.ReuseSentence = true
	const few = 256
	var blocks []block
	line := 1 // on which rest begins
	for s, err := range r.All() {
		if err != nil {
			return l, err
		}
		if len(blocks) == few {
			take(blocks)
			blocks = blocks[:0]
		}
		if l.eol == "" {
			l.eol = firstLineEnd(rest.Bytes())
		}
		last := s.Line + len(s.Comments) + len(s.Words) + len(s.Tokens) + len(s.Empty) - 1
		blocks = append(blocks, block{string(rest.Next(endOfLine(rest.Bytes(), last-line))), s.Columns})
		line = last
	}
	if len(blocks) == 0 {
		return l, fmt.Errorf("%s: there is no sentence in it", path)
	}
	take(blocks)
	l.tail = rest.String()
	return l, nil
}

func firstLineEnd(text []byte) string {
	if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		return "\r\n"
	}
	return "\n"
}

// endOfLine returns where the text of line n ends, counting from 0.
func endOfLine(text []byte, n int) int {
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		if n == 0 {
			break
		}
		n--
	}
	return len(bytes.TrimRight(text[:end], "\r\n"))
}

// spell writes a file with the given blocks.
func (l layout) spell(w io.Writer, blocks []string) error {
	if l.encoding != nil {
		w = l.encoding.NewEncoder().Writer(w)
	}
	for _, b := range blocks {
		if _, err := io.WriteString(w, b); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, l.tail)
	return err
}
