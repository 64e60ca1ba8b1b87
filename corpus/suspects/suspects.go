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
//
// A fourth model predicts a word's UPOS, and each of its features, from its
// ending, its other columns and the tree. Lemmas are compared with those of the
// same form, and of forms that inflect alike.
package suspects

import (
	"cmp"
	"context"
	"errors"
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
	NoParser bool            // much quicker, and less sure
	Punct    bool            // also suspect words labelled punct
	Columns  []conllu.Column // those of [Columns] to examine; by default all
	Seed     uint64

	Encoding, Progress func(share float64) // of the two stages, if set
}

// Columns are those that can be suspected.
var Columns = []conllu.Column{conllu.Head, conllu.Deprel, conllu.Lemma, conllu.UPOS, conllu.Feats}

// wants reports whether any of the columns is to be examined.
func (o Options) wants(columns ...conllu.Column) bool {
	return len(o.Columns) == 0 || slices.ContainsFunc(columns, func(c conllu.Column) bool { return slices.Contains(o.Columns, c) })
}

// A Suspect is a cell of a word that may be wrong.
type Suspect struct {
	Sentence int // index in the corpus
	Word     int // ID
	Column   conllu.Column
	// The word as it is suggested. Only the Column is new, and with a head perhaps the label.
	Head                       int
	Deprel, Lemma, UPOS, Feats string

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

// Find returns the cells that some other value suits better. It does not change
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
	if !opts.wants(conllu.Head, conllu.Deprel) {
		opts.Encoder = nil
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
		return cmp.Or(cmp.Compare(b.Score, a.Score), a.Sentence-b.Sentence, a.Word-b.Word, cmp.Compare(a.Column, b.Column))
	})
	return &Result{found, c.words, len(sentences) - len(c.trees)}, nil
}

// A jury is the models that have not seen one fold.
type jury struct {
	*corpus
	Options
	label, heads *arcModel
	tags         *cloze
	parser       *parser.Model // may be nil
}

// The cloze models go through the other folds so many times, but stop after so many
// words. What they lack then is mostly words' own habits, which precedents supply.
const (
	passes             = 3
	arcWords, tagWords = 65_000, 40_000
)

func newJury(ctx context.Context, c *corpus, fold int, opts Options, training parser.Options) (j *jury, err error) {
	others := slices.DeleteFunc(slices.Clone(c.trees), func(t *tree) bool { return t.fold == fold })
	j = &jury{corpus: c, Options: opts, label: newArcModel(c), heads: newArcModel(c), tags: newCloze(c.classes)}
	if !opts.NoParser && opts.wants(conllu.Head, conllu.Deprel) {
		examples := make([]*conllu.Sentence, len(others))
		for i, t := range others {
			examples[i] = jobs.Example(t.Sentence)
		}
		if j.parser, err = parser.Train(ctx, []parser.Corpus{{Sentences: examples}}, training); err != nil {
			return nil, err
		}
	}
	rng := rand.New(rand.NewPCG(opts.Seed, uint64(fold)))
	// train gives learn the words, for one model at a time, whose weights then stay in the cache.
	train := func(words int, learn func(t *tree, word int)) {
		for range passes {
			for _, i := range rng.Perm(len(others)) {
				if words -= len(others[i].Words); words < 0 || ctx.Err() != nil {
					return
				}
				for word := range others[i].Words {
					learn(others[i], word+1)
				}
			}
		}
	}
	if opts.wants(conllu.Head, conllu.Deprel) {
		train(arcWords, func(t *tree, word int) { j.label.askLabel(t, word); j.label.learn() })
		train(arcWords, func(t *tree, word int) {
			if !j.passesOver(t, word) {
				j.heads.askHead(t, word, rng)
				j.heads.learn()
			}
		})
	}
	if opts.wants(conllu.UPOS, conllu.Feats) {
		rng = rand.New(rand.NewPCG(opts.Seed, uint64(fold)))
		train(tagWords, func(t *tree, word int) {
			c.questions(t, word, func(attr int) { j.askTag(t, word, attr); j.tags.learn() })
		})
	}
	return j, ctx.Err()
}

func (j *jury) passesOver(t *tree, word int) bool {
	return !j.Punct && conllu.Universal(t.Word(word).Deprel) == "punct"
}

// handicaps put the columns on one scale: at like scores, a like share of the suspects
// were errors, among real ones in English and planted ones in Finnish and Czech.
var handicaps = map[conllu.Column]float64{conllu.UPOS: 1, conllu.Lemma: 2, conllu.Feats: 2.5}

// examine appends the suspects of one tree.
func (j *jury) examine(found []Suspect, t *tree) (_ []Suspect, err error) {
	var analysis *parser.Analysis
	if j.parser != nil {
		if analysis, err = j.parser.Analyze(t.Sentence); err != nil {
			return nil, err
		}
	}
	keep := func(s Suspect, suspected bool) {
		if suspected && j.wants(s.Column) {
			s.Score -= handicaps[s.Column]
			found = append(found, s)
		}
	}
	arcs, tags := j.wants(conllu.Head, conllu.Deprel), j.wants(conllu.UPOS, conllu.Feats)
	for word := 1; word <= len(t.Words); word++ {
		if j.passesOver(t, word) {
			continue
		}
		if arcs {
			keep(j.examineArc(t, word, analysis))
		}
		if tags {
			keep(j.examineTags(t, word))
		}
		keep(j.examineLemma(t, word))
	}
	return found, nil
}
