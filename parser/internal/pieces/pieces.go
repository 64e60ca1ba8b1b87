// Package pieces cuts words into the pieces that a pretrained encoder knows, as
// Hugging Face's tokenizers library does from the same files.
//
// A word passes through steps, which normalise it and split it into parts, and a
// model then cuts each part: Unigram for XLM-R, BPE for RoBERTa, WordPiece for
// BERT and ELECTRA. Unlike the library, it takes "<s>" or "[SEP]" in a word for text.
package pieces

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An ID numbers a piece of the vocabulary.
type ID int32

// A Tokenizer is immutable, and safe for concurrent use.
type Tokenizer struct {
	// Open and Close stand at the ends of a sentence.
	Open, Close, Unknown ID

	spec  *Spec
	ids   map[string]ID
	added *regexp.Regexp // nil unless words were added to the vocabulary
	steps []step
	cut   func(dst []ID, part string) []ID
}

// New returns the tokeniser that spec describes, which it keeps.
func New(spec *Spec) (*Tokenizer, error) {
	t := &Tokenizer{spec: spec, ids: make(map[string]ID, len(spec.Vocab))}
	for id, piece := range spec.Vocab {
		if piece != "" {
			t.ids[piece] = ID(id)
		}
	}
	var missing error
	special := func(names ...string) ID {
		for _, name := range names {
			if id, ok := t.ids[name]; ok {
				return id
			}
		}
		missing = fmt.Errorf("the vocabulary lacks %s", strings.Join(names, " or "))
		return 0
	}
	marks := [...][]string{{"<s>", "[CLS]"}, {"</s>", "[SEP]"}, {"<unk>", "[UNK]"}}
	if spec.Model == wordPieceModel {
		for _, names := range marks {
			slices.Reverse(names)
		}
	}
	t.Open, t.Close, t.Unknown = special(marks[0]...), special(marks[1]...), special(marks[2]...)

	var err error
	switch spec.Model {
	case unigramModel:
		t.cut = t.unigram()
	case bpeModel:
		t.cut = t.bpe()
	case wordPieceModel:
		t.cut = t.wordPiece
	default:
		return nil, fmt.Errorf("the tokeniser is of the kind %q, and rehang reads Unigram, BPE and WordPiece", spec.Model)
	}
	if len(spec.Added) > 0 {
		quoted := make([]string, len(spec.Added))
		for i, word := range spec.Added {
			quoted[i] = regexp.QuoteMeta(word)
		}
		if t.added, err = regexp.Compile(strings.Join(quoted, "|")); err != nil {
			return nil, err
		}
		t.added.Longest()
	}
	t.steps, err = compile(spec.Steps)
	if len(spec.Scores) != len(spec.Vocab) && spec.Model == unigramModel {
		err = errors.New("not every piece has a score")
	}
	return t, cmp.Or(err, missing)
}

// Size returns the number of IDs.
func (t *Tokenizer) Size() int { return len(t.spec.Vocab) }

// Append adds the pieces of a word to dst. There may be none. spaced says that
// the word follows a space, which some vocabularies make part of its first piece.
func (t *Tokenizer) Append(dst []ID, word string, spaced bool) []ID {
	for t.added != nil {
		at := t.added.FindStringIndex(word)
		if at == nil || at[0] == at[1] {
			break
		}
		dst = append(t.appendPlain(dst, word[:at[0]], spaced), t.ids[word[at[0]:at[1]]])
		word = word[at[1]:]
	}
	return t.appendPlain(dst, word, spaced)
}

func (t *Tokenizer) appendPlain(dst []ID, word string, spaced bool) []ID {
	parts := []string{word}
	for _, step := range t.steps {
		var next []string
		for i, part := range parts {
			if part != "" {
				next = append(next, step(part, spaced || i > 0)...)
			}
		}
		parts = next
	}
	for _, part := range parts {
		if part != "" {
			dst = t.cut(dst, part)
		}
	}
	return dst
}
