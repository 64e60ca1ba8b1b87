package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"rehang/agreement"
	"rehang/campaign/training"
	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/guard"
	"rehang/cmd/rehang/internal/models"
	"rehang/cmd/rehang/internal/progress"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/parser"
)

// trainFlags are the flags of train, on files or in a project.
type trainFlags struct {
	output, dev, start, encoder string
	preset                      parser.Preset
	seed                        uint64
	fresh, adopt                bool
}

func newTrain() *cobra.Command {
	var flags trainFlags
	cmd := &cobra.Command{
		Use:     "train [-o MODEL FILE[:WEIGHT]...]",
		GroupID: groupFiles,
		Short:   "Train a tagger and parser, on treebank files or on the project's gold",
		Long: `Train a tokeniser, tagger, lemmatiser and parser, on treebank files or, given
none, on the project's gold. Unset columns and unattached words are not learned
from. FILE:5 shows each sentence of that file five times as often as the others.
The sentences of --dev are left out of the training wherever they turn up.

A pretrained encoder makes the parser far better, and slower. --encoder trains a
new network on one. With little gold in Universal Dependencies, use --start
multilingual instead: that model has learned from many languages, and brings its
encoder. Either downloads the encoder if need be.

A project adopts the new model only if it makes fewer errors than the one in use,
on held-out gold that neither has seen. Each wrong lemma, tag, set of features,
head or label is an error, and so is a word that is cut wrongly. While gold is
scarce, the winner is then trained again on all of it. A project with an encoder
also tries a model with none, until that has clearly lost. --encoder, or a --start
that has one, changes train.encoder in rehang.toml.

The presets suit themselves to the size of the corpus. On 200,000 words and one
core, with no encoder, quick takes half a minute, standard six minutes and best 35.`,
		Example: `  rehang train --preset quick -o ewt.model train.conllu
  rehang train -o mixed.model --dev dev.conllu news.conllu web.conllu:5
  rehang train -o tuned.model --start ewt.model corrected.conllu
  rehang train`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return trainProject(cmd, flags)
			}
			return trainFiles(cmd, args, flags)
		},
	}
	f := cmd.Flags()
	f.StringVarP(&flags.output, "output", "o", "", "write the model to the file `MODEL`")
	f.TextVar(&flags.preset, "preset", parser.Standard, "how long to train: `NAME` is quick, standard or best")
	f.StringVar(&flags.dev, "dev", "", "calibrate and score the model on the gold in `FILE`, which is not learned from")
	f.StringVar(&flags.start, "start", "", "go on from `MODEL`, keeping its size: "+modelNames)
	f.StringVar(&flags.encoder, "encoder", "", "train on the pretrained encoder `NAME`: "+encoderNames)
	f.BoolVar(&flags.fresh, "fresh", false, "in a project: start from the encoder's starter or from nothing, not from the model in use")
	f.BoolVar(&flags.adopt, "adopt", false, "in a project: use the new model even if it is not shown to be better")
	f.Uint64Var(&flags.seed, "seed", 0, "seed `N` for the random choices; the same seed gives the same model")
	return cmd
}

func trainFiles(cmd *cobra.Command, args []string, flags trainFlags) (err error) {
	if err := cmp.Or(onlyInProject(cmd, "adopt"), checkModelPath(flags.output)); err != nil {
		return err
	}
	opts := parser.Options{Preset: flags.preset, Seed: flags.seed}
	corpora, err := console.Abandonable(cmd, func() (_ []parser.Corpus, err error) {
		if flags.dev != "" {
			if opts.Dev, err = training.ReadFile(flags.dev); err != nil {
				return nil, err
			}
		}
		return readWeighted(args)
	})
	if err != nil {
		return err
	}
	if opts.Start, opts.Encoder, err = models.ForTraining(cmd, flags.start, flags.encoder); err != nil {
		return err
	}
	if err := keepDevApart(cmd, corpora, &opts, files.Name(flags.dev)); err != nil {
		return err
	}

	// Only the model that it began from may be both read and written.
	if flags.start == "" || filepath.Clean(flags.start) != filepath.Clean(flags.output) {
		if err := guard.Try(cmd.Context(), flags.output, func(io.Writer) error { return nil }); err != nil {
			return err
		}
	}
	bar, began := progress.New("training"), time.Now()
	opts.Progress = func(done, total int) { bar.Update(float64(done)/float64(total), "") }
	model, err := parser.Train(cmd.Context(), corpora, opts)
	bar.Clear()
	if errors.Is(err, parser.ErrNoTrees) {
		return fmt.Errorf("%s: %w; train on sentences that have trees", files.Name(args[0]), err)
	} else if err != nil {
		return err
	}
	if err := model.Save(flags.output); err != nil {
		return err
	}
	sentences, words := 0, 0
	for _, corpus := range corpora {
		sentences += len(corpus.Sentences)
		for _, s := range corpus.Sentences {
			words += len(s.Words)
		}
	}
	console.Say(cmd, "Trained on %s (%s) in %v: %s", report.Count(sentences, "sentence"), report.Count(words, "word"),
		time.Since(began).Round(100*time.Millisecond), report.Safe(flags.output))
	if len(opts.Dev) == 0 {
		return nil
	}
	var score agreement.Tally
	if score, err = model.ScoreWith(cmd.Context(), opts.Dev, parser.ParseOptions{Rules: training.RulesOf(model)}); err == nil {
		console.Say(cmd, "On %s: UPOS %.2f, UAS %.2f, LAS %.2f", report.Safe(files.Name(flags.dev)), score.UPOS.F1(), score.UAS.F1(), score.LAS.F1())
	}
	return err
}

// keepDevApart takes out of the corpora what must not be learned from, and out
// of opts.Dev what cannot give a true score.
func keepDevApart(cmd *cobra.Command, corpora []parser.Corpus, opts *parser.Options, dev string) error {
	withheld := training.Withhold(corpora, opts.Dev)
	switch left := slices.ContainsFunc(corpora, func(c parser.Corpus) bool { return len(c.Sentences) > 0 }); {
	case !left && withheld.Copies > 0:
		return fmt.Errorf("there is nothing to learn from: every sentence is also in %s, which is only for scoring", dev)
	case !left && withheld.Masked > 0:
		return errors.New(`there is nothing to learn from: the word forms are masked ("_"); fill them in first`)
	case withheld.Copies > 0:
		console.Say(cmd, "Left out of the training, being also in %s: %s.", dev, sentences(withheld.Copies))
	}
	sayMasked(cmd, withheld.Masked)
	all := len(opts.Dev)
	opts.Dev = training.Unseen(opts.Dev, opts.Start)
	if n := all - len(opts.Dev); n > 0 {
		console.Say(cmd, "Not scored, having no tree or no forms or being known to the starting model: %s of %s in %s.", report.Int(n), sentences(all), dev)
	}
	return nil
}

func sayMasked(cmd *cobra.Command, n int) {
	if n > 0 {
		console.Say(cmd, "Left out of the training, as their word forms are masked: %s.", sentences(n))
	}
}

// checkModelPath finds out, before a long training, whether its result can be saved.
func checkModelPath(path string) error {
	if path == "" || path == files.Stdin {
		return console.Usagef("say where to write the model, with -o MODEL")
	}
	if files.FormatOf(path) != "" {
		return console.Usagef("-o names the model to write, and %s looks like a corpus: choose a name such as en.model", path)
	}
	abandon := errors.New("only trying")
	if err := files.Write(path, func(io.Writer) error { return abandon }); !errors.Is(err, abandon) {
		return err
	}
	return nil
}

// readWeighted reads arguments of the form FILE[:WEIGHT].
func readWeighted(args []string) ([]parser.Corpus, error) {
	corpora := make([]parser.Corpus, len(args))
	for i, arg := range args {
		path, weight, err := files.Weighted(arg)
		if err != nil {
			return nil, console.Usagef("%w", err)
		}
		corpora[i].Weight = weight
		if corpora[i].Sentences, err = training.ReadFile(path); err != nil {
			return nil, err
		}
	}
	return corpora, nil
}
