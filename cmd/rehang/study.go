package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/guard"
	"rehang/cmd/rehang/internal/models"
	"rehang/cmd/rehang/internal/progress"
	"rehang/conllu"
	"rehang/corpus/study"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/parser"
	"rehang/treebank"
)

func newStudy() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "study",
		GroupID: groupFiles,
		Short:   "Run an experiment: whose text the parser fails on, and what training data helps",
		Long: `Run an experiment that takes several trainings.

A study that is interrupted goes on where it stopped when it is run again. To
share one among machines, run it with --shard 1/N to N/N and the same -o DIR,
then once more without --shard.`,
		Example: `  rehang study mix --base news.conllu --add web.conllu
  rehang study groups corpus.conllu --by speaker_sex --author speaker_id`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return console.Usagef("name a study: mix or groups") },
	}
	cmd.AddCommand(newStudyMix(), newStudyGroups())
	return cmd
}

// studyFlags are those of every study that trains.
type studyFlags struct {
	runner  study.Runner
	encoder string
	meta    metadataFlags
	report  reportFlags
}

func (f *studyFlags) add(cmd *cobra.Command) {
	cmd.Flags().TextVar(&f.runner.Preset, "preset", parser.Quick, "how long to train: `NAME` is quick, standard or best")
	cmd.Flags().StringVar(&f.encoder, "encoder", "", "give the parsers the pretrained encoder `NAME`: "+encoderNames)
	cmd.Flags().Uint64Var(&f.runner.Seed, "seed", 1, "seed `N` for every random draw")
	cmd.Flags().Var(&f.runner.Shard, "shard", "do only one of N shares of the trainings, from 1/N to N/N")
	cmd.Flags().BoolVar(&f.runner.DryRun, "dry-run", false, "show the balance and the sizes of the sets, and train nothing")
	f.meta.add(cmd)
	f.report.add(cmd)
	cmd.Flags().Lookup("output").Usage = "also write TSV files, report.html and the sets to `DIR`, or only the page to a name ending in .html"
}

// A studyResult is printed as its report, or as JSON.
type studyResult interface{ Report() *report.Report }

// run does a study and prints it. Finished trainings are kept in the output
// folder or, until the study is complete, in the user's cache.
func (f *studyFlags) run(cmd *cobra.Command, do func(*study.Runner) (studyResult, error)) (err error) {
	if f.runner.EncoderName = f.encoder; !f.runner.DryRun {
		if f.runner.Encoder, err = models.ObtainEncoder(cmd, f.encoder); err != nil {
			return err
		}
	}
	cached := f.report.path == "" || report.IsPage(f.report.path)
	if !cached {
		f.runner.Dir = filepath.Join(f.report.path, "runs")
		if f.runner.Shard.Count == 0 {
			f.runner.Keep = func(file string, set []*conllu.Sentence) error {
				return writeSet(cmd, filepath.Join(f.report.path, file), set)
			}
		}
	} else if cache, err := os.UserCacheDir(); err == nil && os.MkdirAll(cache, 0o700) == nil {
		f.runner.Dir = filepath.Join(cache, "rehang", "runs")
	} else if f.runner.Shard.Count > 0 {
		return console.Usagef("--shard needs -o DIR, where the shards meet")
	}
	f.runner.Version = buildVersion()
	bar := new(progress.Stages)
	f.runner.Encoding = func(share float64) { bar.Update("encoding", share, "") }
	f.runner.Progress = func(share float64, done, total int) {
		bar.Update("training", share, fmt.Sprintf("%d of %d done", done, total))
	}
	result, err := do(&f.runner)
	bar.Clear()
	if done, ok := errors.AsType[*study.ShardDone](err); ok {
		console.Say(cmd, "shard %v is finished, and %v; when all are, run the command without --shard", &f.runner.Shard, done)
		return (&reportFlags{json: f.report.json}).print(cmd, new(report.Report), done)
	}
	if err != nil {
		if cmd.Context().Err() != nil && f.runner.Dir != "" {
			console.Say(cmd, "the finished trainings are kept: run the same command to go on")
		}
		return err
	}
	if err = f.report.print(cmd, result.Report(), result); err == nil && cached {
		f.runner.Forget()
	}
	return err
}

func writeSet(cmd *cobra.Command, path string, set []*conllu.Sentence) error {
	if err := cmp.Or(cmd.Context().Err(), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	return guard.Write(cmd.Context(), path, func(w io.Writer) error { return conllu.WriteAll(w, set) })
}

func newStudyMix() *cobra.Command {
	var f studyFlags
	var opts study.MixOptions
	var src source
	var base string
	var add, tests []string
	cmd := &cobra.Command{
		Use:   "mix --base FILE --add FILE",
		Short: "Find what adding one corpus to another gains",
		Long: `Train on the base corpus with so many copies of half the added one. Test on its
other half, split by document and evenly by genre, and on each --test.`,
		Example: "  rehang study mix --base news-train.conllu --add web.conllu --test news-dev.conllu -o mix",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if len(opts.Weights) == 0 || slices.ContainsFunc(opts.Weights, func(w float64) bool { return w < 0 || w > 1000 || math.IsNaN(w) }) {
				return console.Usagef("--weights takes numbers from 0 to 1000, such as 0,1,5,10")
			}
			if len(add) > 1 {
				return console.Usagef("--add takes one file or folder")
			}
			if opts.Metadata, err = f.meta.source(); err != nil {
				return err
			}
			corpora, err := console.Abandonable(cmd, func() ([]study.Corpus, error) { return readMix(cmd, &src, append([]string{base}, tests...), add) })
			if err != nil {
				return err
			}
			opts.Base, opts.Tests, opts.Add = corpora[0], corpora[1:len(corpora)-1], corpora[len(corpora)-1]
			return f.run(cmd, func(r *study.Runner) (studyResult, error) { return study.Mix(cmd.Context(), opts, r) })
		},
	}
	cmd.Flags().StringVar(&base, "base", "", "the `FILE` or folder that every model is trained on")
	cmd.Flags().StringArrayVar(&add, "add", nil, "the `FILE` or folder of which half is added and half is tested on (default: the project's gold)")
	cmd.Flags().Float64SliceVar(&opts.Weights, "weights", []float64{0, 1, 5, 10}, "how many `COPIES` to add")
	cmd.Flags().Lookup("weights").DefValue = "0,1,5,10"
	cmd.Flags().StringArrayVar(&tests, "test", nil, "also test on `FILE`")
	src.layerFlags(cmd)
	f.add(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("base"))
	return cmd
}

// readMix reads the paths, and then the corpus to add, which may be the project's.
func readMix(cmd *cobra.Command, src *source, paths, add []string) (corpora []study.Corpus, err error) {
	if err := checkStdin(slices.Concat(paths, add)); err != nil {
		return nil, err
	}
	for i, name := range files.ShortNames(slices.Concat(paths, add, []string{src.layer}))[:len(paths)+1] {
		c := study.Corpus{Name: name}
		if i < len(paths) {
			c.Sentences, err = treebank.Collect(cmd.Context(), treebank.Read(paths[i]))
		} else {
			c.Sentences, err = src.read(cmd, add)
		}
		if err != nil {
			return nil, err
		}
		corpora = append(corpora, c)
	}
	return corpora, nil
}

func newStudyGroups() *cobra.Command {
	var f studyFlags
	var opts study.GroupOptions
	var src source
	var match string
	cmd := &cobra.Command{
		Use:   "groups [FILE] [--by KEY --author KEY]",
		Short: "Find whether a group's text is parsed better by a model trained on that group",
		Long: `Balance the groups by sentence length, train on each and on an even mix of them,
and test every model on every group, with no author on both sides. The report has
intervals that resample authors, scores by tag and relation, and a check of topics.
With no file, it studies the project's gold. The keys are by default those that
'rehang authors' writes.`,
		Example: `  rehang study groups corpus.conllu --by speaker_sex --author speaker_id --dry-run
  rehang study groups corpus.conllu --by speaker_sex --values F,M --author speaker_id -o by-sex`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if opts.Splits < 1 || opts.Splits > 100 || opts.Folds < 1 || opts.Folds > 100 {
				return console.Usagef("--splits and --folds take a number from 1 to 100")
			}
			if opts.Longest = match == "longest"; !opts.Longest && match != "nearest" {
				return console.Usagef("--match is nearest or longest")
			}
			if opts.Metadata, err = f.meta.source(); err != nil {
				return err
			}
			corpus, err := console.Abandonable(cmd, func() ([]*conllu.Sentence, error) { return src.read(cmd, args) })
			if err != nil {
				return err
			}
			return f.run(cmd, func(r *study.Runner) (studyResult, error) { return study.Groups(cmd.Context(), corpus, opts, r) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.By, "by", "author_gender", "the metadata `KEY` whose values are the groups")
	flags.StringVar(&opts.Author, "author", "author", "the metadata `KEY` that names a sentence's author; doc takes each document for one")
	flags.StringSliceVar(&opts.Values, "values", nil, "the `GROUPS` to compare, such as F,M (default all)")
	flags.IntVar(&opts.Splits, "splits", 5, "split the authors `N` times at random, 90:10 for training and testing")
	flags.IntVar(&opts.Folds, "folds", 5, "cut each training part into `N` folds, and leave each out in turn")
	flags.StringVar(&match, "match", "nearest", "`HOW` to balance: with the nearest sentence in length, or the longest within 25%")
	flags.BoolVar(&opts.OmitPunct, "omit-punct", false, "leave punctuation out of lengths; it is still scored")
	flags.BoolVar(&opts.Shuffle, "shuffle", false, "as a control, deal the groups out to the authors at random")
	src.layerFlags(cmd)
	f.add(cmd)
	return cmd
}
