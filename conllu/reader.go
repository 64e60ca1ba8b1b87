package conllu

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on one sentence; the longest in real treebanks have under 1,000 words.
// A sentence with too many words is refused like any other. Past the other two
// limits the input is taken not to be a treebank, and reading stops.
const (
	MaxWords         = 10_000
	MaxSentenceBytes = 16 << 20
	MaxSentenceLines = 100_000 // with its comments and the blank lines before it
)

// maxRefused is how many refused sentences [Reader.All] collects before it gives up.
const maxRefused = 20

// A Reader reads CoNLL-U, CoNLL-U Plus and CoNLL-X, in UTF-8 or, after a
// byte-order mark, UTF-16. It never changes an annotation.
type Reader struct {
	// Report, if set, is told of the problems, tidied or refused.
	Report func(Problem)

	// Exhaustive is for validators. Report is then told of all the faults of a
	// refused sentence, not just the first, and one whose only faults are in
	// HEAD is returned beside its error, with those heads unset.
	Exhaustive bool

	// ReuseSentence makes a sentence valid only until the next is read, which
	// saves a third of the time.
	ReuseSentence bool

	name    string
	lines   lines
	columns *Columns
	err     error // what stopped the reading
	sawCR   bool
	sawPad  bool
	ends    []int         // where each field of the row in hand ends
	raw     *bufio.Reader // the undecoded input, until its start has been seen
	whole   bool          // the rest of the input is in memory,
	valid   bool          // and is known to be UTF-8
	marked  bool          // it has a byte-order mark, not yet reported

	// The sentence in hand. Its slices are used again for the next.
	s Sentence
	progress
}

// progress is what is known of the sentence in hand, beyond its content.
type progress struct {
	preamble int  // how many of its comments have been found to be about the file
	inRows   bool // its comments are over
	hasRows  bool // one of its lines begins as a row does
	highest  int  // its highest word ID, if they are out of sequence
	tidied   int  // problems
	refused  Problems
}

// NewReader returns a Reader of src, which problems call name.
func NewReader(src io.Reader, name string) *Reader {
	raw := bufio.NewReader(src)
	return &Reader{name: name, raw: raw, lines: lines{src: raw}}
}

// Name returns what problems call the input.
func (r *Reader) Name() string { return r.name }

// ReadAll reads every sentence of src. Its error lists the refused ones.
func ReadAll(src io.Reader, name string) ([]*Sentence, error) {
	var sentences []*Sentence
	for s, err := range NewReader(src, name).All() {
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, s)
	}
	return sentences, nil
}

// Parse reads the first sentence of text, in the standard columns.
func Parse(text string) (*Sentence, error) { return (*Columns)(nil).Parse(text) }

// Parse reads the first sentence of text, in the layout c.
func (c *Columns) Parse(text string) (*Sentence, error) {
	s := &Sentence{Words: make([]Word, 0, min(strings.Count(text, "\n"), MaxWords))}
	if err := c.ParseInto(s, text); err != nil {
		return nil, err
	}
	return s, nil
}

// ParseInto is Parse into the memory of s, for going through many sentences.
// After an error, s holds nothing of use.
func (c *Columns) ParseInto(s *Sentence, text string) error {
	r := Reader{name: "sentence", lines: lines{rest: text}, columns: c, ends: make([]int, 0, len(standard.order)), s: *s}
	_, err := r.read()
	*s = r.s
	if errors.Is(err, io.EOF) {
		return errors.New("no sentence")
	}
	return err
}

// All yields the sentences in order. At the first refusal it stops yielding
// them, reads on to find more, and ends with one error for them all.
func (r *Reader) All() iter.Seq2[*Sentence, error] {
	return func(yield func(*Sentence, error) bool) {
		var refused Problems
		for len(refused) < maxRefused {
			s, err := r.Read()
			if problems, ok := errors.AsType[Problems](err); ok {
				refused = append(refused, problems...)
				continue
			}
			if errors.Is(err, io.EOF) || err != nil && len(refused) > 0 {
				break
			}
			if len(refused) == 0 && (!yield(s, err) || err != nil) {
				return
			}
		}
		if len(refused) > 0 {
			yield(nil, refused)
		}
	}
}

// Read returns the next sentence, or io.EOF. If that sentence is refused the
// error is a [Problems], and the next call goes on after it.
func (r *Reader) Read() (*Sentence, error) {
	s, err := r.read()
	if s != nil && !r.ReuseSentence {
		s = new(*s)
		s.Words, s.Comments = slices.Clone(s.Words), append([]string(nil), s.Comments...)
	}
	return s, err
}

// read is Read, but the sentence is the reader's own.
func (r *Reader) read() (*Sentence, error) {
	if r.err != nil {
		return nil, r.err
	}
	r.s, r.progress = Sentence{Words: r.s.Words[:0], Comments: r.s.Comments[:0]}, progress{}
	r.start()
	if r.lines.src == nil && !r.whole { // one test of it all is quicker than one for each line
		r.whole, r.valid = true, utf8.ValidString(r.lines.rest)
	}
	if r.marked {
		r.marked = false
		r.tidyAt(1, "invalid-line", "the file begins with a byte-order mark; UD wants plain UTF-8")
	}
	begun, parted := false, false // a line has been taken; a blank one has come since
	for size, count := 0, 0; ; count++ {
		line, err := r.lines.next()
		size += len(line)
		switch {
		case errors.Is(err, errLineTooLong) || size > MaxSentenceBytes || count > MaxSentenceLines:
			r.err = io.EOF
			r.refuse("too-long", "a sentence may have at most %d lines and %d MiB; is this a CoNLL-U file?",
				MaxSentenceLines, MaxSentenceBytes>>20)
			return r.giveUp()
		case errors.Is(err, io.EOF):
			r.err = err
			if !begun {
				return nil, err
			}
			if !parted {
				r.tidy("missing-empty-line", "the last sentence has no blank line after it")
			}
			return r.finish()
		case err != nil:
			r.err = fmt.Errorf("%s:%d: %w", r.name, r.lines.number+1, err)
			return nil, r.err
		}
		line = r.clean(line)
		switch parted = line == ""; {
		case !parted:
			begun = true
			r.take(line)
		case !begun:
			r.tidy("empty-sentence", "a blank line too many") // the name that the UD validator gives it
		case r.isPreamble():
			r.tidy("empty-sentence", "a blank line parts these comments from their sentence")
		default:
			return r.finish()
		}
	}
}

// start decodes the input if it has a byte-order mark, and notes that it had.
func (r *Reader) start() {
	if r.raw == nil {
		return
	}
	switch first, err := r.raw.Peek(1); {
	case err == nil && (first[0] == 0xEF || first[0] >= 0xFE):
		r.marked, r.lines.src = true, transform.NewReader(r.raw, unicode.BOMOverride(transform.Nop))
	case err != nil && !errors.Is(err, io.EOF):
		r.lines.src, r.lines.err = nil, err
	}
	r.raw = nil
}

// padding is the empty cells that a spreadsheet writes after a comment.
const padding = "\t\t\t\t\t\t\t\t\t"

// clean removes what editors, spreadsheets and joined files leave around a line.
func (r *Reader) clean(line string) string {
	if line == "" {
		return line
	}
	if line[len(line)-1] == '\r' {
		if !r.sawCR {
			r.tidy("non-unix-newline", "lines end in CR LF, not LF")
		}
		line, r.sawCR = strings.TrimRight(line, "\r"), true
	}
	if !r.inRows && strings.HasPrefix(line, "\ufeff") {
		r.tidy("invalid-line", "this line begins with a byte-order mark")
		line = line[len("\ufeff"):]
	}
	if comment, padded := strings.CutSuffix(line, padding); padded && strings.HasPrefix(comment, "#") {
		if !r.sawPad {
			r.tidy("invalid-line", "a spreadsheet has filled out the comments with tabs")
		}
		line, r.sawPad = strings.TrimRight(comment, "\t\r"), true
	}
	if line != "" && (line[0] <= ' ' || line[0] >= utf8.RuneSelf) && strings.TrimSpace(line) == "" {
		r.tidy("pseudo-empty-line", "this blank line holds spaces or tabs")
		return ""
	}
	return line
}

// isPreamble reports whether what has been read is comments about a file or a
// document, which can only belong with the sentence that follows.
func (r *Reader) isPreamble() bool {
	latest := Sentence{Comments: r.s.Comments[r.preamble:]}
	r.preamble = len(r.s.Comments)
	return !r.inRows && r.refused == nil && latest.commentIndex("sent_id") < 0 && latest.commentIndex("text") < 0
}

// take adds a line that is not blank.
func (r *Reader) take(line string) {
	r.hasRows = r.hasRows || line[0] >= '0' && line[0] <= '9'
	switch {
	case r.refused != nil && (!r.Exhaustive || len(r.s.Words) > MaxWords):
	case !r.valid && !utf8.ValidString(line):
		r.refuse("invalid-encoding", notText)
	case !r.lines.ended && strings.Contains(line, "\r"):
		r.refuse("invalid-line", bareCR)
	case line[0] != '#' || r.columns != nil && r.columns.order[0] != ID && strings.Contains(line, "\t"):
		if !r.inRows {
			r.s.Line, r.inRows = r.lines.number-len(r.s.Comments), true
		}
		r.takeRow(line)
	case r.inRows && (r.hasRows || r.refused == nil): // and not just after a stray line
		r.refuse("misplaced-comment", "a comment among the words; if a new sentence begins here, put a blank line before it")
	default:
		r.takeComment(line)
	}
}

func (r *Reader) takeComment(line string) {
	r.s.Comments = append(r.s.Comments, line)
	r.declareColumns(line)
}

func (r *Reader) declareColumns(comment string) {
	if !strings.Contains(comment, columnsKey) {
		return
	}
	if key, names := SplitComment(comment); key == columnsKey {
		columns, err := ParseColumns(names)
		if err != nil {
			r.refuse("invalid-columns", "%v", err)
			return
		}
		r.columns = columns
	}
}

// finish checks what needs the whole sentence, and returns it.
func (r *Reader) finish() (*Sentence, error) {
	s := &r.s
	s.Columns = r.columns
	switch {
	case r.refused != nil && (!r.Exhaustive || len(s.Words) > MaxWords):
	case len(s.Words) == 0 && r.hasRows && r.refused != nil:
	case len(s.Words) == 0 && strings.Contains(strings.Join(s.Comments, ""), "\r"):
		r.refuse("invalid-line", bareCR)
	case len(s.Words) == 0:
		r.refuse("empty-sentence", "this sentence has no words")
	default:
		r.checkReferences()
	}
	if r.refused != nil {
		return r.giveUp()
	}
	return s, nil
}
