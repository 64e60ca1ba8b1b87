package study

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/corpus/internal/jobs"
	"rehang/corpus/scheme"
	"rehang/internal/files"
	"rehang/parser"
)

// A Runner does the trainings of a study.
type Runner struct {
	Preset parser.Preset
	Seed   uint64
	// Encoder may be nil. Encoding, if set, is told the share of the text that it has read.
	Encoder     *parser.Encoder
	EncoderName string
	Encoding    func(share float64)
	// Version is the program's. Outcomes that another version stored are not used.
	Version string
	// Dir keeps the outcome of each run, under a hash of all that went into it.
	// With none, an interrupted study starts again.
	Dir   string
	Shard Shard
	// DryRun stops a study once it has drawn its sets.
	DryRun bool
	// Keep, if set, writes a set that the study has drawn, under a relative path with slashes.
	Keep func(file string, sentences []*conllu.Sentence) error
	// Progress, if set, is told the share of this call's work that is done, and
	// how many of the study's runs are.
	Progress func(share float64, done, total int)

	// learn stands in for the parser in tests.
	learn func(context.Context, []parser.Corpus, parser.Options) (parseFunc, error)
	kept  []string // the files of the last study
}

type parseFunc func(context.Context, []*conllu.Sentence) error

// A Shard is one of Count equal shares of the runs, numbered from 1. The zero
// value is all of them. It is a pflag.Value.
type Shard struct{ Index, Count int }

// Set reads a shard written as I/N.
func (s *Shard) Set(text string) error {
	if _, err := fmt.Sscanf(text, "%d/%d", &s.Index, &s.Count); err != nil || s.String() != text || s.Index < 1 || s.Index > s.Count {
		return errors.New("write it as I/N, with I from 1 to N, such as 2/8")
	}
	return nil
}

func (s *Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Type names the flag's value in help.
func (*Shard) Type() string { return "I/N" }

// A ShardDone is what a study returns, as an error, in place of a result when it
// was asked for one shard and has done it.
type ShardDone struct {
	Runs  int `json:"runs"` // of the whole study, in any shard
	Total int `json:"total"`
}

func (d *ShardDone) Error() string {
	return fmt.Sprintf("%d of %d trainings are done", d.Runs, d.Total)
}

// A run is one training, and the sets that its model is tested on.
type run struct {
	train []parser.Corpus
	dev   []*conllu.Sentence
	tests [][]*conllu.Sentence
	seed  uint64
}

// outcomeFormat numbers the layout of a stored outcome.
const outcomeFormat = 1

// An outcome is a run's scores, on each of its test sets.
type outcome struct {
	Format int
	Tests  []testOutcome
}

type testOutcome struct {
	Sentences       []hits
	Tags, Relations map[string]*agreement.Count
}

// hits counts the words of a sentence, and those that are right by each measure.
type hits [6]int

// The elements of hits.
const (
	hitWords = iota
	hitUPOS
	hitUAS
	hitLAS
	hitLASFull
	hitLA
)

func (h hits) tally() agreement.Tally {
	count := func(k int) agreement.Count {
		return agreement.Count{Correct: h[k], Gold: h[hitWords], System: h[hitWords], Aligned: h[hitWords]}
	}
	return agreement.Tally{UPOS: count(hitUPOS), UAS: count(hitUAS), LAS: count(hitLAS), LASFull: count(hitLASFull), LA: count(hitLA)}
}

// do returns the outcome of each run, or a *ShardDone.
func (r *Runner) do(ctx context.Context, runs []run) ([]*outcome, error) {
	outcomes, err := r.load(runs)
	if err != nil {
		return nil, err
	}
	var todo []int
	for i, o := range outcomes {
		if o == nil && (r.Shard.Count == 0 || i%r.Shard.Count == r.Shard.Index-1) {
			todo = append(todo, i)
		}
	}
	// The longest go first, so that no core is left with one at the end.
	slices.SortStableFunc(todo, func(i, j int) int { return cmp.Compare(runs[j].size(), runs[i].size()) })
	sizes := make([]float64, len(todo))
	needed := map[*conllu.Sentence]bool{}
	for k, i := range todo {
		sizes[k] = runs[i].size()
		for _, s := range runs[i].sentences() {
			needed[s] = true
		}
	}
	encoder, err := jobs.Share(ctx, r.Encoder, slices.Collect(maps.Keys(needed)), r.Encoding)
	if err != nil {
		return nil, err
	}
	before := len(runs) - countNil(outcomes)
	meter := jobs.NewMeter(sizes, func(share float64, done int) {
		if r.Progress != nil {
			r.Progress(share, before+done, len(runs))
		}
	})
	g, running := errgroup.WithContext(ctx)
	g.SetLimit(runtime.GOMAXPROCS(0))
	for k, i := range todo {
		g.Go(func() (err error) {
			outcomes[i], err = r.train(running, runs[i], parser.Options{
				Preset: r.Preset, Encoder: encoder, Dev: runs[i].dev, Seed: runs[i].seed,
				Workers: jobs.Workers(k, len(todo)), Progress: meter.Job(k),
			})
			if err != nil || r.Dir == "" {
				return err
			}
			return files.Write(r.kept[i], func(w io.Writer) error { return json.NewEncoder(w).Encode(outcomes[i]) })
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	if r.Shard.Count > 0 {
		outcomes, err = r.load(runs)
		return nil, cmp.Or[error](err, &ShardDone{len(runs) - countNil(outcomes), len(runs)})
	}
	return outcomes, nil
}

func countNil(outcomes []*outcome) (n int) {
	for _, o := range outcomes {
		if o == nil {
			n++
		}
	}
	return n
}

// size is the number of words that a run trains on. Weights change their mix,
// not how long it takes.
func (r *run) size() (words float64) {
	for _, c := range r.train {
		words += float64(countWords(c.Sentences))
	}
	return words
}

// sentences returns all that a run reads.
func (r *run) sentences() []*conllu.Sentence {
	all := slices.Concat(r.dev, slices.Concat(r.tests...))
	for _, c := range r.train {
		all = append(all, c.Sentences...)
	}
	return all
}

func countWords(sentences []*conllu.Sentence) (n int) {
	for _, s := range sentences {
		n += len(s.Words)
	}
	return n
}

// load returns the stored outcome of each run, or nil. One that is damaged is
// done again.
func (r *Runner) load(runs []run) ([]*outcome, error) {
	outcomes := make([]*outcome, len(runs))
	if r.Dir == "" {
		return outcomes, nil
	}
	if err := os.MkdirAll(r.Dir, 0o777); err != nil {
		return nil, err
	}
	r.kept = r.kept[:0]
	for i := range runs {
		path := filepath.Join(r.Dir, r.fingerprint(&runs[i])+".json")
		r.kept = append(r.kept, path)
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		o := new(outcome)
		err = json.Unmarshal(data, o)
		if o.Format > outcomeFormat {
			return nil, fmt.Errorf("%s: this result is from a newer rehang; upgrade, or delete it to train again", path)
		}
		complete := slices.EqualFunc(o.Tests, runs[i].tests, func(t testOutcome, set []*conllu.Sentence) bool { return len(t.Sentences) == len(set) })
		if err == nil && complete {
			outcomes[i] = o
		}
	}
	return outcomes, nil
}

// Forget deletes the stored outcomes of the last study.
func (r *Runner) Forget() {
	for _, path := range r.kept {
		_ = os.Remove(path) // what is left is only a small file in a cache
	}
}

func (r *Runner) fingerprint(run *run) string {
	h := sha256.New()
	w := bufio.NewWriter(h)
	add := func(kind any, sentences []*conllu.Sentence) {
		fmt.Fprintln(w, kind, len(sentences))
		for _, s := range sentences {
			_, _ = w.Write(s.AppendTo(w.AvailableBuffer())) // a hash does not fail
		}
	}
	fmt.Fprintln(w, r.Version, r.Preset, run.seed)
	if r.Encoder != nil {
		fmt.Fprintln(w, r.Encoder.Digest())
	}
	for _, c := range run.train {
		add(c.Weight, c.Sentences)
	}
	add("dev", run.dev)
	for _, set := range run.tests {
		add("test", set)
	}
	_ = w.Flush()
	return fmt.Sprintf("%x", h.Sum(nil)[:12])
}

func (r *Runner) train(ctx context.Context, run run, opts parser.Options) (*outcome, error) {
	learn := r.learn
	if learn == nil {
		learn = learnParser
	}
	parse, err := learn(ctx, run.train, opts)
	if err != nil {
		return nil, err
	}
	o := &outcome{Format: outcomeFormat}
	for _, gold := range run.tests {
		system := make([]*conllu.Sentence, len(gold))
		for i, s := range gold {
			system[i] = s.Clone()
		}
		if err := parse(ctx, system); err != nil {
			return nil, err
		}
		e := agreement.Evaluate(gold, system, agreement.Options{})
		test := testOutcome{Tags: e.Tags, Relations: e.Relations}
		for _, t := range e.BySentence {
			test.Sentences = append(test.Sentences, hits{t.Words(), t.UPOS.Correct, t.UAS.Correct, t.LAS.Correct, t.LASFull.Correct, t.LA.Correct})
		}
		o.Tests = append(o.Tests, test)
	}
	return o, nil
}

// learnParser trains a model that keeps the rules of its scheme, as it would in parse.
func learnParser(ctx context.Context, train []parser.Corpus, opts parser.Options) (parseFunc, error) {
	model, err := parser.Train(ctx, train, opts)
	return func(ctx context.Context, sentences []*conllu.Sentence) error {
		options := parser.ParseOptions{Workers: opts.Workers}
		if rules := scheme.Fitting(model.Labels(), model.Tags()); rules != nil {
			options.Rules = rules
		}
		return model.Parse(ctx, sentences, options)
	}, err
}
