package study

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"rehang/conllu"
	"rehang/converter/penn"
	"rehang/corpus/metadata"
	"rehang/internal/files"
)

// A kind is one inventory of labels. Frequencies are shares of their kind.
type kind struct{ key, title string }

var kinds = [...]kind{
	{"upos", "Parts of speech"}, {"xpos", "Treebank tags"}, {"relations", "Relations"},
	{"categories", "Constituents"}, {"constituents", "Constituents with function tags"},
}

// The indexes of kinds.
const (
	kindUPOS = iota
	kindXPOS
	kindRelation
	kindCategory
	kindConstituent
)

// A Profile counts what a corpus is made of.
type Profile struct {
	Name    string
	lengths []float64
	counts  [len(kinds)]map[string]int
}

// wordLabels are a word's labels, by kind.
type wordLabels [kindRelation + 1]string

func labelsOf(w *conllu.Word) wordLabels {
	return wordLabels{kindUPOS: w.UPOS, kindXPOS: w.XPOS, kindRelation: w.Deprel}
}

func (p *Profile) count(kind int, label string) {
	if p.counts[kind] == nil {
		p.counts[kind] = make(map[string]int)
	}
	if label != "" {
		p.counts[kind][label]++
	}
}

func (p *Profile) addWord(labels wordLabels) {
	for kind, label := range labels {
		p.count(kind, label)
	}
}

// AddAll counts the sentences.
func (p *Profile) AddAll(corpus iter.Seq2[*conllu.Sentence, error]) error {
	for s, err := range corpus {
		if err != nil {
			return err
		}
		p.lengths = append(p.lengths, float64(len(s.Words)))
		for i := range s.Words {
			p.addWord(labelsOf(&s.Words[i]))
		}
	}
	return nil
}

// addTree counts a Penn tree, less its indices, empty elements and outer bracket.
func (p *Profile) addTree(t *penn.Tree) {
	words := 0
	for n := range t.Root.All() {
		switch {
		case n.IsLeaf() || n.Label == penn.EmptyTag:
		case n.IsTag():
			words++
			p.count(kindXPOS, n.Label)
		case n.Label != "" && (n != t.Root || n.Label != "ROOT" && n.Label != "TOP"):
			label, _, _ := penn.Index(n.Label)
			p.count(kindCategory, penn.Category(label)+"*")
			p.count(kindConstituent, label)
		}
	}
	p.lengths = append(p.lengths, float64(words))
}

// AddFiles counts a file or folder of CoNLL-U or Penn trees. Unless from is set,
// a file's name tells which.
func (p *Profile) AddFiles(path string, from files.Format) error {
	paths, err := files.Expand([]string{path}, files.CoNLLU, files.Penn)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if cmp.Or(from, files.FormatOf(path)) == files.Penn {
			err = p.addTrees(path)
		} else {
			err = p.AddAll(files.Sentences(path))
		}
		if err != nil {
			return err
		}
	}
	if len(p.lengths) == 0 {
		return fmt.Errorf("%s: there are no sentences in it", files.Name(path))
	}
	return nil
}

func (p *Profile) addTrees(path string) error {
	in, err := files.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	for r := penn.NewReader(in, files.Name(path)); ; {
		t, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		p.addTree(t)
	}
}

// Slices returns a profile for each of the wanted values of a key, or for all.
func Slices(corpus iter.Seq2[*conllu.Sentence, error], src metadata.Supplement, key string, wanted []string) ([]*Profile, error) {
	// A sentence's value can depend on the whole corpus, so until the end its words
	// are kept as numbers: one for each way of labelling a word.
	var comments []*conllu.Sentence
	var sentences [][]int32
	var ways []wordLabels
	numbers := make(map[wordLabels]int)
	for s, err := range corpus {
		if err != nil {
			return nil, err
		}
		words := make([]int32, len(s.Words))
		for i := range s.Words {
			labels := labelsOf(&s.Words[i])
			words[i] = int32(number(numbers, labels))
			if len(numbers) > len(ways) {
				ways = append(ways, labels)
			}
		}
		comments, sentences = append(comments, metadata.CommentsOf(s)), append(sentences, words)
	}
	labels, err := src.Values(comments, key)
	if err != nil {
		return nil, err
	}
	values, err := chooseValues(labels, key, wanted)
	if err != nil {
		return nil, err
	}
	var profiles []*Profile
	byValue := make(map[string]*Profile)
	for i, value := range values {
		profiles = append(profiles, &Profile{Name: value})
		byValue[strings.ToLower(value)] = profiles[i]
	}
	for i, words := range sentences {
		if p := byValue[strings.ToLower(labels[i])]; p != nil {
			p.lengths = append(p.lengths, float64(len(words)))
			for _, way := range words {
				p.addWord(ways[way])
			}
		}
	}
	return profiles, nil
}
