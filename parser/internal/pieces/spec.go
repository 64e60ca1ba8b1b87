package pieces

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// A Spec is all that a tokeniser's files say, in a form that is quick to store.
type Spec struct {
	Steps     []Step
	Model     string
	Vocab     []string    // by ID
	Scores    []float64   // for Unigram, by ID
	Merges    [][2]string // for BPE
	Continues string      // for WordPiece: the mark of a piece that does not begin a word
	Added     []string    // pieces that are cut out before any step
}

// Layouts lists the sets of files in which a tokeniser may come, the best first.
// Settings is read too, if it is there.
var Layouts = [][]string{{"tokenizer.json"}, {"vocab.json", "merges.txt"}, {"vocab.txt"}}

// Settings names the file that says whether vocab.txt is in small letters.
const Settings = "tokenizer_config.json"

// maxID is far above any vocabulary's size.
const maxID = 1 << 22

// Read finds a tokeniser in a model's folder.
func Read(dir fs.FS) (*Spec, error) {
	for i, read := range []func(fs.FS) (*Spec, error){readWhole, readBPE, readWordPiece} {
		name := Layouts[i][0]
		if _, err := fs.Stat(dir, name); err != nil {
			continue
		}
		spec, err := read(dir)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return spec, nil
	}
	return nil, errors.New("it has no tokenizer.json, vocab.json or vocab.txt")
}

func readJSON(dir fs.FS, name string, v any) error {
	data, err := fs.ReadFile(dir, name)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

func readLines(dir fs.FS, name string) ([]string, error) {
	data, err := fs.ReadFile(dir, name)
	var lines []string
	for line := range strings.Lines(string(data)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines, err
}

func readWhole(dir fs.FS) (*Spec, error) {
	var file struct {
		Added []struct {
			ID      int
			Content string
			Special bool
		} `json:"added_tokens"`
		Normalizer   *Step
		PreTokenizer *Step `json:"pre_tokenizer"`
		Model        struct {
			Type         string
			Vocab        json.RawMessage
			Merges       []pair
			Continues    string `json:"continuing_subword_prefix"`
			Ends         string `json:"end_of_word_suffix"`
			ByteFallback bool   `json:"byte_fallback"`
		}
	}
	if err := readJSON(dir, "tokenizer.json", &file); err != nil {
		return nil, err
	}
	model := &file.Model
	spec := &Spec{Continues: model.Continues}
	for _, step := range []*Step{file.Normalizer, file.PreTokenizer} {
		if step != nil {
			spec.Steps = append(spec.Steps, *step)
		}
	}
	for _, merge := range model.Merges {
		spec.Merges = append(spec.Merges, merge)
	}
	// Early files do not name their model.
	var err error
	switch {
	case strings.HasPrefix(string(model.Vocab), "["):
		spec.Model, err = unigramModel, spec.setScored(model.Vocab)
	case model.Merges != nil:
		spec.Model, err = bpeModel, spec.setNumbered(model.Vocab)
	default:
		spec.Model, err = cmp.Or(model.Type, wordPieceModel), spec.setNumbered(model.Vocab)
	}
	if model.ByteFallback || model.Ends != "" || spec.Model == bpeModel && spec.Continues != "" {
		return nil, errors.New("rehang does not read byte fallback, or BPE that marks the ends of words")
	}
	for _, added := range file.Added {
		err = cmp.Or(err, spec.set(added.ID, added.Content))
		if !added.Special {
			spec.Added = append(spec.Added, added.Content)
		}
	}
	if spec.Model == unigramModel {
		spec.Scores = append(spec.Scores, make([]float64, len(spec.Vocab)-len(spec.Scores))...)
	}
	return spec, err
}

func readBPE(dir fs.FS) (*Spec, error) {
	vocab, err := fs.ReadFile(dir, "vocab.json")
	if err != nil {
		return nil, err
	}
	lines, err := readLines(dir, "merges.txt")
	spec := &Spec{Model: bpeModel, Steps: []Step{{Type: "ByteLevel"}}}
	for _, line := range slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "#version") }) {
		left, right, _ := strings.Cut(line, " ")
		spec.Merges = append(spec.Merges, pair{left, right})
	}
	return spec, cmp.Or(err, spec.setNumbered(vocab))
}

func readWordPiece(dir fs.FS) (*Spec, error) {
	settings := struct {
		Lower   bool  `json:"do_lower_case"`
		Chinese bool  `json:"tokenize_chinese_chars"`
		Strip   *bool `json:"strip_accents"`
	}{Lower: true, Chinese: true}
	if err := readJSON(dir, Settings, &settings); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", Settings, err)
	}
	vocab, err := readLines(dir, "vocab.txt")
	return &Spec{Model: wordPieceModel, Vocab: vocab, Continues: "##", Steps: []Step{
		{Type: "BertNormalizer", Clean: true, Chinese: settings.Chinese, Lowercase: settings.Lower, StripAccents: settings.Strip},
		{Type: "BertPreTokenizer"},
	}}, err
}

func (s *Spec) set(id int, piece string) error {
	if id < 0 || id > maxID {
		return fmt.Errorf("the piece %q has the id %d", piece, id)
	}
	s.Vocab = append(s.Vocab, make([]string, max(id+1-len(s.Vocab), 0))...)
	s.Vocab[id] = piece
	return nil
}

// setNumbered takes the vocabulary from {"piece": id, ...}.
func (s *Spec) setNumbered(vocab []byte) error {
	var ids map[string]int
	err := json.Unmarshal(vocab, &ids)
	for piece, id := range ids {
		err = cmp.Or(err, s.set(id, piece))
	}
	return err
}

// setScored takes the vocabulary from [["piece", score], ...].
func (s *Spec) setScored(vocab []byte) error {
	var entries [][2]any
	if err := json.Unmarshal(vocab, &entries); err != nil {
		return err
	}
	for _, entry := range entries {
		piece, isText := entry[0].(string)
		score, isNumber := entry[1].(float64)
		if !isText || !isNumber {
			return fmt.Errorf("%v is not a piece and its score", entry)
		}
		s.Vocab, s.Scores = append(s.Vocab, piece), append(s.Scores, score)
	}
	return nil
}

// A pair is a merge, which is written "a b" or ["a", "b"].
type pair [2]string

func (p *pair) UnmarshalJSON(data []byte) error {
	var both string
	if json.Unmarshal(data, &both) != nil {
		return json.Unmarshal(data, (*[2]string)(p))
	}
	p[0], p[1], _ = strings.Cut(both, " ")
	return nil
}
