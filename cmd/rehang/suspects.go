package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/mining"
	"rehang/cmd/rehang/internal/models"
	"rehang/cmd/rehang/internal/progress"
	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/corpus/suspects"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/parser"
)

type suspectFlags struct {
	suspects.Options
	top     int
	encoder string
	columns []string
	src     source
	report  reportFlags
}

func newSuspects() *cobra.Command {
	var f suspectFlags
	cmd := &cobra.Command{
		Use:     "suspects [FILE...]",
		GroupID: groupFiles,
		Short:   "Find likely errors in finished annotation",
		Long: `List the words whose head, label, lemma, tag or features are probably wrong,
likeliest first, each with a reason and a suggestion. With no file, it examines the
project's gold.

The evidence comes from the corpus alone: parsers that did not see the sentence,
the same words annotated otherwise elsewhere, and rare configurations.`,
		Example: `  rehang suspects --top 20 corpus.conllu
  rehang suspects --edit --column lemma,feats
  rehang suspects --no-parser --json corpus.conllu`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.IntVar(&f.top, "top", 100, "list the first `N`; 0 is all")
	flags.BoolVarP(&f.src.edit, "edit", "e", false, "visit them in the editor, where y takes a suggestion and d dismisses it for good")
	flags.StringVar(&f.src.scheme, "scheme", scheme.UD, "the editor's labels and rules, for files: `SCHEME` is ud, sd, open or a file")
	flags.BoolVar(&f.NoParser, "no-parser", false, "train no parsers: far quicker, and less sure")
	flags.StringSliceVar(&f.columns, "column", nil, "suspect only this `COLUMN`: head, deprel, lemma, upos or feats (may be repeated)")
	flags.BoolVar(&f.Punct, "punct", false, "also suspect punctuation")
	flags.IntVar(&f.Folds, "folds", 5, "judge each of `N` parts by models trained on the others")
	flags.TextVar(&f.Preset, "preset", parser.Quick, "how long to train the parsers: `NAME` is quick, standard or best")
	flags.StringVar(&f.encoder, "encoder", "", "give the parsers the pretrained encoder `NAME`: "+encoderNames)
	flags.Uint64Var(&f.Seed, "seed", 1, "seed `N` for the training")
	asFlag(cmd, &f.src.viewer, viewerUsage)
	f.report.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("no-parser", "encoder")
	cmd.MarkFlagsMutuallyExclusive("edit", "json")
	cmd.MarkFlagsMutuallyExclusive("edit", "output")
	return cmd
}

func (f *suspectFlags) run(cmd *cobra.Command, paths []string) error {
	if f.top < 0 || f.Folds < 2 || f.Folds > 100 {
		return console.Usagef("--top takes 0 or more, and --folds from 2 to 100")
	}
	for _, name := range f.columns {
		var column conllu.Column
		if column.UnmarshalText([]byte(name)) != nil || !slices.Contains(suspects.Columns, column) {
			return console.Usagef("--column takes head, deprel, lemma, upos or feats, not %q", name)
		}
		f.Columns = append(f.Columns, column)
	}
	if f.src.edit && (!console.IsTerminal(os.Stdout) || slices.Contains(paths, files.Stdin)) {
		return console.Usagef("--edit needs a terminal, and files or a project")
	}
	if err := f.src.open(cmd, paths); err != nil {
		return err
	}
	if _, err := f.src.loadScheme(); err != nil { // before the training, and not after
		return err
	}
	f.src.gold = f.src.project != nil
	in, err := console.Abandonable(cmd, func() (mining.Input, error) { return f.read(cmd.Context()) })
	if err != nil {
		return err
	}
	if f.Encoder, err = models.ObtainEncoder(cmd, f.encoder); err != nil {
		return err
	}
	found, err := f.find(cmd, in)
	if err != nil {
		return err
	}
	hits, places := in.Hits(found)
	if !f.src.edit || len(found) == 0 {
		for _, at := range places {
			f.src.show(at)
		}
		defer f.src.witness()
		return f.print(cmd, in, found)
	}
	return f.src.visit(cmd, "suspects", hits, places)
}

func (f *suspectFlags) read(ctx context.Context) (in mining.Input, err error) {
	notes, err := f.notes()
	if err != nil {
		return in, err
	}
	return mining.Read(ctx, &f.src, notes)
}

// notes returns the notes on the source's sentences.
func (f *suspectFlags) notes() (mining.Notes, error) {
	if f.src.project != nil {
		return mining.ProjectNotes(f.src.project, f.src.viewer)
	}
	return mining.FileNotes(f.src.files)
}

// fewWords is the size below which the models have too little to go by.
const fewWords = 5000

func (f *suspectFlags) find(cmd *cobra.Command, in mining.Input) ([]suspects.Suspect, error) {
	bar := new(progress.Stages)
	f.Encoding = func(share float64) { bar.Update("encoding", share, "") }
	f.Progress = func(share float64) { bar.Update("cross-validating", share, "") }
	r, err := suspects.Find(cmd.Context(), in.Sentences, f.Options)
	bar.Clear()
	if err != nil {
		return nil, err
	}
	if r.Skipped > 0 {
		console.Say(cmd, "passed over %s that are not trees or are too long; 'rehang validate' lists faults", sentences(r.Skipped))
	}
	if r.Words < fewWords {
		console.Say(cmd, "with only %s to learn from, many of these will be false alarms", report.Count(r.Words, "word"))
	}
	found := in.Dismissed.Filter(r.Suspects, in.Sentences)
	if n := len(r.Suspects) - len(found); n > 0 {
		console.Say(cmd, "left out %s dismissed earlier", report.Count(n, "suspect"))
	}
	if f.top > 0 {
		found = found[:min(len(found), f.top)]
	}
	return found, nil
}

func (f *suspectFlags) print(cmd *cobra.Command, in mining.Input, found []suspects.Suspect) error {
	list, page, rows := in.Report(found)
	if len(found) == 0 {
		console.Say(cmd, "no suspects")
	}
	return f.report.printAs(cmd, list, page, rows)
}
