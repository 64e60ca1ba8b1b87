package parser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"rehang/conllu"
	"rehang/internal/match"
	"rehang/parser/internal/lemma"
	"rehang/parser/internal/network"
	"rehang/parser/internal/segment"
)

// ErrNoTrees is Train's error when no word has a head.
var ErrNoTrees = errors.New("there is nothing to learn from: no word has a head")

// ErrMasked is Train's error for a sentence whose words are withheld, as some licences ask.
var ErrMasked = errors.New("its words are masked, so there is nothing to learn from: put the text back first")

// A Corpus is sentences to learn from. Whatever they leave unset, be it a whole
// column or one word's head, is not learned.
type Corpus struct {
	Sentences []*conllu.Sentence
	// Weight is how often each sentence is seen beside those of other corpora.
	// 0 means 1.
	Weight float64
}

// Options are the settings for Train. Their zero value is a good choice.
type Options struct {
	Preset Preset
	// Dev is gold that is not learned from, on which the probabilities are
	// calibrated. If it has no sentence that is new to the model, a few of the
	// corpora's are held back for that until the last passes.
	Dev []*conllu.Sentence
	// Start is a model to go on from. The new one has its size, whatever the
	// preset. It keeps Start's tags and labels beside the corpora's, unless those
	// are of another scheme, and predicts only the columns that the corpora have.
	Start *Model
	// KeepWords leaves Start's lexicon, embeddings, lemmas and tokeniser as they are: see [Model.Without].
	KeepWords bool
	// Encoder gives the network a pretrained vector for each word. If Start has an
	// encoder, that is the default, and no other will do.
	Encoder *Encoder
	// Starter asks for a model for any language, from an Encoder and a corpus for each
	// of many. It learns no words, lemmas or spelling: see [Model.IsStarter]. With no
	// Dev, it is calibrated on the last tenth of the corpora, before it learns from them.
	Starter bool
	// Seed fixes the model, on one kind of processor and with any number of workers.
	Seed uint64
	// Workers limits the goroutines that compute. 0 means GOMAXPROCS.
	Workers int
	// Progress, if set, is called after each step with the words seen and to be
	// seen in all. A word counts several times when it is encoded.
	Progress func(done, total int)
}

func workersOr(limit int) int {
	if limit > 0 {
		return min(limit, runtime.GOMAXPROCS(0))
	}
	return runtime.GOMAXPROCS(0)
}

// Train learns a model from corpora, which it does not change.
func Train(ctx context.Context, corpora []Corpus, opts Options) (*Model, error) {
	sentences, err := checkTraining(corpora, opts)
	if err != nil {
		return nil, err
	}
	start := cmp.Or(opts.Start, &Model{segmenter: new(segment.Segmenter)})
	if opts.Encoder, err = start.encoderToGoOnWith(opts.Encoder); err != nil {
		return nil, err
	}
	m := &Model{
		classes:   learnClasses(corpora, &start.classes, len(start.classes.tags[featsSet].names) > 0),
		lemmas:    lemma.Forms(),
		segmenter: start.segmenter,
		seen:      slices.Clone(start.seen),
		encoder:   opts.Encoder.link(),
	}
	counts := map[string]int{}
	for _, s := range sentences {
		m.seen = append(m.seen, fingerprint(s))
		for i := range s.Words {
			counts[s.Words[i].Form]++
		}
	}
	slices.Sort(m.seen)
	m.seen = slices.Compact(m.seen)

	view := func(string) *network.Form { return &unknownForm }
	switch {
	case opts.Starter:
		m.classes.feats.forgetBundles()
	case opts.KeepWords:
		m.lexicon, m.lemmas = start.lexicon, start.lemmas
		view = func(form string) *network.Form {
			known := m.lexicon.lookUp(form)
			known.Count = int32(counts[form])
			return &known
		}
	default:
		var views map[string]*network.Form
		m.lexicon, views = start.lexicon.extend(counts)
		view = func(form string) *network.Form { return views[form] }
		known := start.lemmas
		if start.IsStarter() {
			known = lemma.Table{}
		}
		m.lemmas = lemma.Learn(sentences, known)
		m.segmenter = segment.Learn(sentences, start.segmenter, rand.New(rand.NewPCG(opts.Seed, 1)))
	}
	t := &training{Options: opts, model: m, rng: rand.New(rand.NewPCG(opts.Seed, 0))}
	for c, corpus := range corpora {
		feats := hasFeats(corpus.Sentences)
		for _, s := range corpus.Sentences {
			encoded := m.classes.encode(s, feats, view)
			if slices.ContainsFunc(encoded, hasAnswer) {
				t.examples = append(t.examples, example{Sentence: encoded, source: s, corpus: c, weight: cmp.Or(corpus.Weight, 1)})
			}
		}
	}
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	return m, nil
}

// checkTraining returns all the sentences of corpora, if they can be learned from.
func checkTraining(corpora []Corpus, opts Options) ([]*conllu.Sentence, error) {
	if !opts.Preset.valid() {
		return nil, fmt.Errorf("there is no %v", opts.Preset)
	}
	if opts.Starter && (opts.Encoder == nil || opts.Start != nil) {
		return nil, errors.New("a starter needs an encoder, and goes on from no other model")
	}
	if opts.KeepWords && opts.Start == nil {
		return nil, errors.New("there are no words to keep without a model to go on from")
	}
	var sentences []*conllu.Sentence
	for _, corpus := range corpora {
		if !(corpus.Weight >= 0) || math.IsInf(corpus.Weight, 0) {
			return nil, fmt.Errorf("a corpus cannot have the weight %v", corpus.Weight)
		}
		sentences = append(sentences, corpus.Sentences...)
	}
	if !slices.ContainsFunc(sentences, hasHead) {
		return nil, ErrNoTrees
	}
	masked := func(s *conllu.Sentence) bool { return len(s.Words) > 2 && match.Masked(s) } // "_" alone may be real text
	if i := slices.IndexFunc(sentences, masked); i >= 0 {
		return nil, fmt.Errorf("sentence %q: %w", sentences[i].ID(), ErrMasked)
	}
	return sentences, cmp.Or(CheckLength(sentences...), CheckLength(opts.Dev...))
}

func hasHead(s *conllu.Sentence) bool {
	for i := range s.Words {
		if attached(s, i+1) {
			return true
		}
	}
	return false
}

func hasAnswer(w network.Word) bool {
	return w.Head != network.None || slices.Max(w.Tags[:]) != network.None
}
