// Package suspects finds likely errors in finished annotation.
//
// The corpus is cut into folds, and each is judged by three models that were
// trained on the others:
//
//   - a parser, which sees only the words;
//   - a model of a word's label, given all the rest of the annotated tree;
//   - a model of its head, given the same.
//
// The last two know how the same words are annotated elsewhere (the variation of
// Boyd, Dickinson and Meurers 2008) and which configurations are rare. A parser
// alone mostly points at hard sentences; the three seldom err on the same word.
// Words are ranked by how much they surprise the three together.
package suspects

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"rehang/conllu"
	"rehang/corpus/internal/jobs"
	"rehang/parser"
)

// Options adjust [Find].
type Options struct {
	Folds    int // at least 2
	Preset   parser.Preset
	Encoder  *parser.Encoder // for the parsers; may be nil
	NoParser bool            // much quicker, and a little less sure
	Punct    bool            // also suspect words labelled punct
	Seed     uint64

	Encoding, Progress func(share float64) // of the two stages, if set
}

// A Suspect is a word whose head or label may be wrong.
type Suspect struct {
	Sentence int // index in the corpus
	Word     int // ID
	// The suggestion, which [conllu.Sentence.Attach] takes.
	Head   int
	Deprel string

	Score    float64 // higher is likelier to be an error; not a probability
	Reason   string
	Evidence []Evidence
}

// ErrTooSmall is Find's error when there is nothing to compare a tree with.
var ErrTooSmall = errors.New("it takes at least two different sentences with trees to find suspects")

// A Result is what [Find] found.
type Result struct {
	Suspects []Suspect // the likeliest errors first
	Words    int       // examined
	Skipped  int       // sentences that are not trees, or are too long to parse
}

// Find returns the words that some other reading suits better. It does not change
// the sentences.
func Find(ctx context.Context, sentences []*conllu.Sentence, opts Options) (*Result, error) {
	c := newCorpus(sentences, opts.Folds)
	folds := 0
	for _, t := range c.trees {
		folds = max(folds, t.fold+1)
	}
	if folds < 2 {
		return nil, ErrTooSmall
	}
	var trees []*conllu.Sentence
	for _, t := range c.trees {
		trees = append(trees, t.Sentence)
	}
	encoder, err := jobs.Share(ctx, opts.Encoder, trees, opts.Encoding)
	if err != nil {
		return nil, err
	}
	meter := jobs.NewMeter(slices.Repeat([]float64{1}, folds), func(share float64, _ int) {
		if opts.Progress != nil {
			opts.Progress(share)
		}
	})
	byFold := make([][]Suspect, folds)
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(runtime.GOMAXPROCS(0))
	for fold := range folds {
		g.Go(func() error {
			j, err := newJury(ctx, c, fold, opts, parser.Options{
				Preset: opts.Preset, Encoder: encoder, Seed: opts.Seed, Workers: jobs.Workers(fold, folds), Progress: meter.Job(fold),
			})
			for _, t := range c.trees {
				if err == nil && t.fold == fold {
					byFold[fold], err = j.examine(byFold[fold], t)
					err = cmp.Or(err, ctx.Err())
				}
			}
			meter.Job(fold)(1, 1)
			return err
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	found := slices.Concat(byFold...)
	slices.SortFunc(found, func(a, b Suspect) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), a.Sentence-b.Sentence, a.Word-b.Word)
	})
	return &Result{found, c.words, len(sentences) - len(c.trees)}, nil
}

// A jury is the models that have not seen one fold.
type jury struct {
	*corpus
	punct        bool
	label, heads *cloze
	parser       *parser.Model // may be nil
}

func newJury(ctx context.Context, c *corpus, fold int, opts Options, training parser.Options) (j *jury, err error) {
	others := slices.DeleteFunc(slices.Clone(c.trees), func(t *tree) bool { return t.fold == fold })
	j = &jury{corpus: c, punct: opts.Punct, label: newCloze(c, c.labelOptions), heads: newCloze(c, headOptions)}
	if !opts.NoParser {
		examples := make([]*conllu.Sentence, len(others))
		for i, t := range others {
			examples[i] = jobs.Example(t.Sentence)
		}
		if j.parser, err = parser.Train(ctx, []parser.Corpus{{Sentences: examples}}, training); err != nil {
			return nil, err
		}
	}
	rng := rand.New(rand.NewPCG(opts.Seed, uint64(fold)))
	j.label.train(ctx, others, rng)
	j.heads.train(ctx, others, rng)
	return j, ctx.Err()
}

// An opinion is what the parser thinks of one word. With no parser it is zero.
type opinion struct {
	of   func(reading) float64
	best []reading
}

// parserReadings is how many of the parser's readings may become the suggestion.
const parserReadings = 5

func (j *jury) opinion(a *parser.Analysis, word int) (o opinion) {
	if a == nil {
		return o
	}
	// The floor keeps a label that the parser never met from outweighing all else.
	o.of = func(r reading) float64 { return a.Prob(word, r.head, j.labels[r.label]) + 1e-7 }
	for _, r := range a.Readings(word, parserReadings) {
		if label, known := j.labelIDs[r.Deprel]; known {
			o.best = append(o.best, reading{r.Head, label})
		}
	}
	return o
}

// examine appends the suspects of one tree.
func (j *jury) examine(found []Suspect, t *tree) (_ []Suspect, err error) {
	var analysis *parser.Analysis
	if j.parser != nil {
		if analysis, err = j.parser.Analyze(t.Sentence); err != nil {
			return nil, err
		}
	}
	for word := 1; word <= len(t.Words); word++ {
		if !j.punct && conllu.Universal(t.Word(word).Deprel) == "punct" {
			continue
		}
		now, o := t.nodes[word].reading, j.opinion(analysis, word)
		labelSurprise, relabelled := j.label.judge(t, word)
		headSurprise, moved := j.heads.judge(t, word)
		better := j.choose(t, word, append([]reading{now, relabelled, moved}, o.best...), o)
		if better == now {
			continue
		}
		s := Suspect{Sentence: t.index, Word: word, Head: better.head, Deprel: j.labels[better.label]}
		// A rare label surprises any model, and so does any head among many.
		expected := math.Log(float64(j.words)/float64(j.labelCounts[now.label])) + math.Log(float64(len(t.Words)))
		s.Score = labelSurprise + headSurprise - expected
		if o.of != nil {
			s.Score -= math.Log(o.of(now))
		}
		j.explain(&s, t, better, o)
		found = append(found, s)
	}
	return found, nil
}

// choose returns the reading that the models together find likeliest.
func (j *jury) choose(t *tree, word int, readings []reading, o opinion) reading {
	votes := slices.Clone(j.label.score(t, word, readings))
	for i, score := range j.heads.score(t, word, readings) {
		votes[i] += score
		if o.of != nil {
			votes[i] += math.Log(o.of(readings[i]))
		}
	}
	return readings[slices.Index(votes, slices.Max(votes))]
}
