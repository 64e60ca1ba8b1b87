package parser

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/parser/internal/prose"
	"rehang/parser/internal/segment"
)

// TextOptions are the settings for ReadText.
type TextOptions struct {
	// Model cuts the text as its treebank was cut. If it is nil or a starter, a built-in
	// tokeniser does: that of the text's language if there is one, or else one for any language.
	Model *Model
	// Language is the code of the text's language, such as "fr". Without it, the
	// language is told from the text, which takes a few sentences.
	Language string
	// Lines takes each line to be one sentence.
	Lines bool
	// Markdown leaves out the markup, and makes a paragraph of each heading, item and cell.
	Markdown bool
	// IDPrefix, if set, gives each sentence a sent_id of the prefix and its number.
	IDPrefix string
}

const (
	// Text is cut up batchBytes at a time, except for the last tailBytes, which lack their context.
	batchBytes, tailBytes = 1 << 17, 1 << 10
	// maxSentenceBytes is the most text that one sentence may hold.
	maxSentenceBytes = 1 << 18
)

// ReadText yields the sentences of plain text, as words with no tags or trees.
// The text is in UTF-8 or, after a byte-order mark, UTF-16, and is put in NFC. A blank
// line ends a paragraph, and other white space counts as one space, but for a line break in a
// script without spaces. Invisible characters are dropped, unless they shape a word or an emoji.
// An error, which calls the input name, is the last thing that it yields.
func ReadText(src io.Reader, name string, opts TextOptions) iter.Seq2[*conllu.Sentence, error] {
	return func(yield func(*conllu.Sentence, error) bool) {
		src, segmenter := src, new(segment.Segmenter)
		if opts.Model != nil {
			segmenter = opts.Model.segmenter
		}
		if opts.Markdown {
			document, err := files.ReadAll(src, name)
			if err != nil {
				yield(nil, err)
				return
			}
			src = strings.NewReader(prose.FromMarkdown(document))
		}
		r := &textReader{TextOptions: opts, src: prose.NewReader(src, opts.Lines), text: segmenter.NewText(opts.Language), yield: yield}
		if line, err := r.read(); err != nil && !errors.Is(err, errStopped) {
			yield(nil, fmt.Errorf("%s:%d: %w", name, line, err))
		}
	}
}

// WithTokeniser returns the model with a tokeniser that is learned afresh from
// sentences, as [Train] would learn it. They need no tags or trees, but do better with tags.
func (m *Model) WithTokeniser(sentences []*conllu.Sentence) *Model {
	changed := *m
	changed.segmenter = segment.Learn(sentences, new(segment.Segmenter), rand.New(rand.NewPCG(0, 1)))
	return &changed
}

var (
	errStopped = errors.New("the caller wants no more")
	errRunsOn  = errors.New("a sentence runs on for over 256 KiB: check that this is plain text, and break it up")
)

type textReader struct {
	TextOptions
	src   *prose.Reader
	text  *segment.Text
	yield func(*conllu.Sentence, error) bool
	count int
}

// read yields all the sentences, and returns any error with its line.
func (r *textReader) read() (line int, _ error) {
	for {
		paragraphs, end := r.src.Read(batchBytes)
		texts := make([]string, len(paragraphs))
		for i, p := range paragraphs {
			texts[i] = string(p.Text)
		}
		for i, sentences := range r.text.Split(texts, r.Lines) {
			p, goesOn := &paragraphs[i], end == nil && i == len(texts)-1
			for _, s := range sentences {
				s.Line = p.Line(s.Start)
				if s.End-s.Start > maxSentenceBytes {
					return s.Line, errRunsOn
				}
				if goesOn && s.End > len(p.Text)-tailBytes {
					r.src.Keep(s.Start)
					break
				}
				if err := r.deliver(s.Sentence, p.Opens && s.Start == 0); err != nil {
					return s.Line, err
				}
			}
		}
		if errors.Is(end, io.EOF) {
			return 0, nil
		} else if end != nil {
			return r.src.Line(), end
		}
	}
}

func (r *textReader) deliver(s *conllu.Sentence, opensParagraph bool) error {
	if len(s.Words) > conllu.MaxWords {
		return fmt.Errorf("a sentence has %d words, and the limit is %d: break it up", len(s.Words), conllu.MaxWords)
	}
	r.count++
	if r.IDPrefix != "" {
		s.SetMeta("sent_id", r.IDPrefix+strconv.Itoa(r.count))
		slices.Reverse(s.Comments) // it goes before the text
	}
	if opensParagraph {
		s.Comments = slices.Insert(s.Comments, 0, "# newpar")
	}
	if !r.yield(s, nil) {
		return errStopped
	}
	return nil
}
