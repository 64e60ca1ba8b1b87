package parser

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/parser/internal/segment"
)

// TextOptions are the settings for ReadText.
type TextOptions struct {
	// Model cuts the text as its treebank was cut. If it is nil, Unicode's rules
	// do (UAX #29), which know no abbreviations and no multiword tokens.
	Model *Model
	// Lines takes each line to be one sentence.
	Lines bool
	// IDPrefix, if set, gives each sentence a sent_id of the prefix and its number.
	IDPrefix string
}

const (
	// A paragraph is cut up whenever pieceBytes more of it have been read, except
	// for its last tailBytes, which lack their context.
	pieceBytes, tailBytes = 1 << 16, 1 << 10
	// maxSentenceBytes is the most text that one sentence may hold.
	maxSentenceBytes = 1 << 18
	// endOfFile is Ctrl-Z, which Windows' copy command puts after the files that it joins.
	endOfFile = '\x1a'
)

// ReadText yields the sentences of plain text, as words with no tags or trees.
// The text is in UTF-8 or, after a byte-order mark, UTF-16. A blank line ends a
// paragraph, and other white space counts as one space. An error, which calls the
// input name, is the last thing that it yields.
func ReadText(src io.Reader, name string, opts TextOptions) iter.Seq2[*conllu.Sentence, error] {
	return func(yield func(*conllu.Sentence, error) bool) {
		r := &textReader{TextOptions: opts, segmenter: new(segment.Segmenter), yield: yield, line: 1, opening: true}
		if opts.Model != nil {
			r.segmenter = opts.Model.segmenter
		}
		err := r.read(bufio.NewReader(files.Decode(src)))
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, fmt.Errorf("%s:%d: %w", name, r.line, err))
		}
	}
}

var errStopped = errors.New("the caller wants no more")

type textReader struct {
	TextOptions
	segmenter *segment.Segmenter
	yield     func(*conllu.Sentence, error) bool

	text       []byte // of the paragraph, not yet yielded
	lineStarts []int  // in text, of the lines after its first
	firstLine  int
	line       int
	opening    bool // no sentence of the paragraph has been yielded
	count      int
}

func (r *textReader) read(src *bufio.Reader) error {
	var (
		returns int  // carriage returns, just before
		space   bool // white space follows the text
		breaks  int  // and holds so many line breaks
		limit   = pieceBytes
	)
	for {
		c, _, err := src.ReadRune()
		switch {
		case errors.Is(err, io.EOF):
			return r.flush(len(r.text))
		case err != nil:
			return err
		case c == 0:
			return files.ErrNotText
		case c == '\ufeff':
		case c == '\n' && returns > 0: // one line end, even if it was converted to Windows' twice
			breaks, r.line = breaks-returns+1, r.line-returns+1
		case c == '\n' || c == '\r' || c == '\u0085' || c == '\u2028':
			space, breaks, r.line = true, breaks+1, r.line+1
		case c == '\f' || c == '\u2029':
			space, breaks = true, breaks+2
		case unicode.IsSpace(c) || c == endOfFile:
			space = true
		default:
			if breaks > 1 || breaks == 1 && r.Lines {
				if err := r.flush(len(r.text)); err != nil {
					return err
				}
				r.opening, limit = r.opening || breaks > 1, pieceBytes
			}
			r.add(c, space)
			space, breaks = false, 0
		}
		returns++
		if c != '\r' {
			returns = 0
		}
		if len(r.text) >= limit {
			if err := r.flush(len(r.text) - tailBytes); err != nil {
				return err
			}
			limit = max(2*len(r.text), pieceBytes)
			if len(r.text) >= maxSentenceBytes {
				return errors.New("a sentence runs on for over 256 KiB: check that this is plain text, and break it up")
			}
		}
	}
}

func (r *textReader) add(c rune, space bool) {
	if len(r.text) == 0 {
		r.firstLine, r.lineStarts = r.line, r.lineStarts[:0]
	} else if space {
		r.text = append(r.text, ' ')
	}
	if r.line > r.firstLine+len(r.lineStarts) {
		r.lineStarts = append(r.lineStarts, len(r.text))
	}
	r.text = utf8.AppendRune(r.text, c)
}

// flush yields the sentences that end by the given offset, and keeps the rest.
func (r *textReader) flush(upTo int) error {
	for _, s := range r.segmenter.Split(string(r.text), r.Lines) {
		lines, _ := slices.BinarySearch(r.lineStarts, s.Start+1)
		if s.End > upTo {
			r.text, r.firstLine, r.lineStarts = slices.Delete(r.text, 0, s.Start), r.firstLine+lines, r.lineStarts[lines:]
			for i := range r.lineStarts {
				r.lineStarts[i] -= s.Start
			}
			return nil
		}
		s.Line = r.firstLine + lines
		if len(s.Words) > conllu.MaxWords {
			r.line = s.Line
			return fmt.Errorf("a sentence has %d words, and the limit is %d: break it up", len(s.Words), conllu.MaxWords)
		}
		r.count++
		if r.IDPrefix != "" {
			s.SetMeta("sent_id", r.IDPrefix+strconv.Itoa(r.count))
			slices.Reverse(s.Comments) // it goes before the text
		}
		if r.opening {
			s.Comments, r.opening = slices.Insert(s.Comments, 0, "# newpar"), false
		}
		if !r.yield(s.Sentence, nil) {
			return errStopped
		}
	}
	r.text = r.text[:0]
	return nil
}
