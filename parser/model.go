// Package parser tags and parses sentences, and learns to from a treebank in
// any language and with any labels.
//
// [Train] makes a [Model], [Load] reads one, and [English], [EnglishLarge] and
// [Multilingual] are built in. A model may rest on a pretrained [Encoder].
// [ReadText] cuts plain text into sentences and words. [Model.Parse] fills in
// sentences' lemmas, tags and trees from their word forms alone. Arcs may cross.
// [Model.Analyze] gives the calibrated probabilities behind a parse: of every
// head, and of every label for any head.
//
// Words are named by their IDs, from 1, and 0 is the root.
package parser

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"rehang/conllu"
	"rehang/parser/internal/hash"
	"rehang/parser/internal/lemma"
	"rehang/parser/internal/mat"
	"rehang/parser/internal/network"
	"rehang/parser/internal/segment"
)

// MaxWords is the length of the longest sentence that can be parsed or learned
// from. Time and memory grow with the square of the length.
const MaxWords = 1500

// A TooLongError is about a sentence of more than MaxWords words.
type TooLongError struct{ Sentence *conllu.Sentence }

func (e *TooLongError) Error() string {
	name := "a sentence"
	if id := e.Sentence.ID(); id != "" {
		name = fmt.Sprintf("sentence %q", id)
	}
	return fmt.Sprintf("%s has %d words, and the parser takes at most %d: split it", name, len(e.Sentence.Words), MaxWords)
}

// CheckLength returns a *TooLongError for the first sentence that is too long.
func CheckLength(sentences ...*conllu.Sentence) error {
	for _, s := range sentences {
		if len(s.Words) > MaxWords {
			return &TooLongError{s}
		}
	}
	return nil
}

// Kernels names the processor's instructions that the arithmetic uses, such as
// "AVX2".
func Kernels() string { return mat.Kernels() }

// A Model is a trained tokeniser, tagger, lemmatiser and parser. It is immutable, and safe
// for concurrent use.
type Model struct {
	net       *network.Network
	lexicon   lexicon
	classes   classes
	lemmas    lemma.Table
	segmenter *segment.Segmenter
	sharpness sharpness
	seen      []hash.Key   // sorted fingerprints of sentences
	encoder   *encoderLink // nil for none
	merged    [][2]int16   // classes of labels, each with the one that stands for it
}

// Labels returns the labels that the model can give, sorted.
func (m *Model) Labels() []string { return slices.Sorted(maps.Keys(m.classes.deprels.numbers)) }

// Relabelled returns a model whose analyses have some labels under other names. Where two
// get the same name, their probabilities are added. It is not for saving or for training.
func (m *Model) Relabelled(names map[string]string) *Model {
	renamed, labels := *m, inventory{slices.Clone(m.classes.deprels.names), map[string]int16{}}
	for class, old := range labels.names {
		name := cmp.Or(names[old], old)
		if first, taken := labels.numbers[name]; taken {
			renamed.merged = append(slices.Clip(renamed.merged), [2]int16{int16(class), first})
		} else {
			labels.numbers[name] = int16(class)
		}
		labels.names[class] = name
	}
	renamed.classes.deprels = labels
	return &renamed
}

// Tags returns the UPOS tags that the model can give, sorted.
func (m *Model) Tags() []string { return slices.Sorted(slices.Values(m.classes.tags[uposSet].names)) }

// IsStarter reports whether the model is for any language. It reads only the
// encoder's vectors, cuts text by Unicode's rules, and gives the form as the lemma.
// A training that goes on from it is as bold as a new language needs.
func (m *Model) IsStarter() bool { return m.encoder != nil && len(m.lexicon) == 0 }

// Saw reports whether the model, or one that it was started from, was trained on
// a sentence with the same characters as s, however they were cut into words.
func (m *Model) Saw(s *conllu.Sentence) bool {
	_, found := slices.BinarySearch(m.seen, fingerprint(s))
	return found
}

// Sentences returns how many different ones the model, and any that it was started from, were trained on.
func (m *Model) Sentences() int { return len(m.seen) }

func fingerprint(s *conllu.Sentence) hash.Key {
	var key hash.Key
	for i := range s.Words {
		for _, r := range s.Words[i].Form {
			key = key.Add(uint64(r))
		}
	}
	return key
}

// Coverage returns the share of the words in sentences that the model met in
// training, from 0 to 1. Numbers and punctuation, which languages share, are not
// counted.
func (m *Model) Coverage(sentences []*conllu.Sentence) float64 {
	return coverage(sentences, func(form string) bool {
		_, known := m.lexicon[keysOf(form).form]
		return known
	})
}

func coverage(sentences []*conllu.Sentence, knows func(form string) bool) float64 {
	known, words := 0, 0
	for _, s := range sentences {
		for i := range s.Words {
			if form := s.Words[i].Form; strings.ContainsFunc(form, unicode.IsLetter) {
				words++
				if knows(form) {
					known++
				}
			}
		}
	}
	return float64(known) / float64(max(words, 1))
}
