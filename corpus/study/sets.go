package study

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"rehang/conllu"
	"rehang/corpus/metadata"
	"rehang/internal/report"
	"rehang/parser"
)

// A Record says how a study was run, so that it can be run again.
type Record struct {
	Seed    uint64        `json:"seed"`
	Preset  parser.Preset `json:"preset"`
	Encoder string        `json:"encoder,omitempty"`
	Version string        `json:"version"`
	DryRun  bool          `json:"dry_run,omitempty"`
	Sets    []Set         `json:"-"` // those that were written
}

// A Set is a file of the sentences that a study used for one purpose.
type Set struct {
	File             string
	Sentences, Words int
}

func (r *Runner) record() Record {
	return Record{Seed: r.Seed, Preset: r.Preset, Encoder: r.EncoderName, Version: r.Version, DryRun: r.DryRun}
}

// keep has a set written under the folder sets, if any are.
func (r *Runner) keep(record *Record, file string, sentences []*conllu.Sentence) error {
	if r.Keep == nil || len(sentences) == 0 {
		return nil
	}
	file = path.Join("sets", file)
	record.Sets = append(record.Sets, Set{file, len(sentences), countWords(sentences)})
	return r.Keep(file, sentences)
}

func (r Record) say(out *report.Report) {
	encoder := "no encoder"
	if r.Encoder != "" {
		encoder = "the encoder " + r.Encoder
	}
	out.Say("Run by rehang %s, with seed %d, the preset %v and %s.", r.Version, r.Seed, r.Preset, encoder)
}

func (r Record) listSets(out *report.Report) {
	t := report.NewTable("Sets", "File", "Sentences", "Words")
	t.Brief = -1
	for _, s := range r.Sets {
		t.Add(s.File, s.Sentences, s.Words)
	}
	out.Table(t)
}

// fileNames returns names for files that differ even where case does not count.
func fileNames(names []string) []string {
	safe := make([]string, len(names))
	for i, name := range names {
		safe[i] = fmt.Sprintf("%.40s", strings.Map(func(c rune) rune {
			if unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) {
				return c
			}
			return '_'
		}, name))
		for slices.ContainsFunc(safe[:i], func(other string) bool { return strings.EqualFold(other, safe[i]) }) {
			safe[i] += "_"
		}
	}
	return safe
}

// keepSets writes the balanced groups and the sets of every split. There are many
// training sets, so those are compressed.
func (r *GroupResult) keepSets(runner *Runner, opts GroupOptions, balanced [][]*text, splits []*split) (err error) {
	if runner.Keep == nil {
		return nil
	}
	// A set has its sentences in any order, so each says itself what its document did.
	labelled := map[*text]*conllu.Sentence{}
	for _, t := range slices.Concat(balanced...) {
		s := t.source.Clone()
		s.Comments = slices.DeleteFunc(s.Comments, func(comment string) bool {
			key, _ := conllu.SplitComment(comment)
			return strings.HasPrefix(key, "new") || strings.HasPrefix(key, "meta::")
		})
		metadata.Set([]*conllu.Sentence{s}, false, opts.Author, t.authorName)
		metadata.Set([]*conllu.Sentence{s}, false, opts.By, r.Values[t.group])
		labelled[t] = s
	}
	names := fileNames(r.sets())
	keep := func(pattern string, sets [][]*text) {
		for k, set := range sets {
			sentences := make([]*conllu.Sentence, len(set))
			for i, t := range set {
				sentences[i] = labelled[t]
			}
			if err == nil {
				err = runner.keep(&r.Record, strings.Replace(pattern, "*", names[k], 1), sentences)
			}
		}
	}
	keep("balanced-*.conllu", balanced)
	for i, s := range splits {
		keep(fmt.Sprintf("split-%d/test-*.conllu", i+1), s.tests)
		for k, f := range s.folds {
			keep(fmt.Sprintf("split-%d/fold-%d/train-*.conllu.gz", i+1, k+1), f.train)
			keep(fmt.Sprintf("split-%d/fold-%d/dev-*.conllu.gz", i+1, k+1), f.dev)
		}
	}
	return err
}

// keepSets writes the two halves of the added corpus. The others are used as they were given.
func (r *MixResult) keepSets(runner *Runner) error {
	if err := runner.keep(&r.Record, "added.conllu", r.Added.sources); err != nil {
		return err
	}
	return runner.keep(&r.Record, "test.conllu", r.Tests[0].sources)
}
