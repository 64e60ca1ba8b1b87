package main

import (
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/guard"
	"rehang/conllu"
	"rehang/corpus/study"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/tui"
)

type authorFlags struct {
	study.AuthorOptions
	names  []string
	manual string
	review bool
	from   files.Format
	meta   metadataFlags
	report reportFlags
}

func newAuthors() *cobra.Command {
	var f authorFlags
	cmd := &cobra.Command{
		Use:     "authors FILE... --names LIST --names LIST",
		GroupID: groupFiles,
		Short:   "Label texts by their authors' first names, for a study of groups",
		Long: `Label each text F or M where all the name lists agree on its author's first name.
Declared metadata and manual labels always win. Joint authors, initials and
organisations are set aside and counted.

A list has a name, a female count and a male count in each row, or is a folder of
the US Social Security Administration's yearly files.

Penn trees are converted to UD. Each of their files is a document, whose author a
--meta sheet gives by the file's name, without its extension.`,
		Example: `  rehang authors corpus.conllu --names us.tsv --names uk.tsv --review --manual settled.tsv -o labelled.conllu
  rehang authors wsj/ --meta bylines.tsv --names us.tsv --names uk.tsv -o labelled.conllu
  rehang study groups labelled.conllu`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.names, "names", nil, "a `LIST` of first names; with none, nothing is guessed")
	flags.StringVar(&f.Author, "author", "author", "the metadata `KEY` of the author field")
	flags.StringVar(&f.Label, "label", "author_gender", "the metadata `KEY` of the label, which is kept where it is declared")
	flags.Float64Var(&f.MaxAmbiguity, "max-ambiguity", 0.5, "leave to a person the names whose minority has over this `SHARE` in any list")
	flags.StringVar(&f.manual, "manual", "", "a TSV or CSV `FILE` of a person's decisions, with the columns author and label")
	flags.BoolVar(&f.review, "review", false, "settle on a screen what the lists do not, saving to --manual")
	flags.Var(&f.from, "from", "read the files as conllu or penn, whatever their names")
	f.meta.add(cmd)
	f.report.add(cmd)
	flags.Lookup("output").Usage = "write the labelled corpus to a name ending in .conllu, or with the TSV files and report.html to `DIR`"
	return cmd
}

func (f *authorFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.load(); err != nil {
		return err
	}
	corpus, err := console.Abandonable(cmd, func() ([]*conllu.Sentence, error) {
		return study.ReadCorpus(cmd.Context(), args, f.from, func(warning string) { console.Say(cmd, "%s", warning) })
	})
	if err != nil {
		return err
	}
	r, err := study.LabelAuthors(corpus, f.AuthorOptions)
	if err == nil && f.review {
		if err = tui.Run(cmd.Context(), tui.NewNames(r, f.Decisions)); err == nil {
			r, err = study.LabelAuthors(corpus, f.AuthorOptions)
		}
	}
	if err != nil {
		return err
	}
	labelled := filepath.Join(f.report.path, "labelled.conllu")
	switch {
	case files.FormatOf(f.report.path) == files.CoNLLU:
		labelled, f.report.path = f.report.path, ""
	case f.report.path == "" || report.IsPage(f.report.path):
		defer console.Say(cmd, "to keep the labels, add -o FILE.conllu")
		return f.report.print(cmd, r.Report(), r)
	}
	if err := f.report.print(cmd, r.Report(), r); err != nil {
		return err
	}
	r.Write(corpus)
	if err = guard.Write(cmd.Context(), labelled, func(w io.Writer) error { return conllu.WriteAll(w, corpus) }); err == nil {
		console.Say(cmd, "wrote %s", labelled)
	}
	return err
}

// load checks the flags, and reads the files that they name.
func (f *authorFlags) load() (err error) {
	switch {
	case f.MaxAmbiguity < 0 || f.MaxAmbiguity > 0.5 || math.IsNaN(f.MaxAmbiguity):
		return console.Usagef("--max-ambiguity is a share from 0 to 0.5")
	case f.from == files.Text:
		return console.Usagef("plain text has no trees; parse it first")
	case f.review && f.manual == "":
		return console.Usagef("--review needs --manual FILE to save to")
	case f.review && !console.IsTerminal(os.Stdout):
		return console.Usagef("--review needs a terminal; without one, write the decisions in the --manual file")
	}
	if f.Metadata, err = f.meta.source(); err != nil {
		return err
	}
	for i, name := range files.ShortNames(f.names) {
		list, err := study.ReadNames(name, f.names[i])
		if err != nil {
			return err
		}
		f.Lists = append(f.Lists, list)
	}
	if f.manual != "" {
		f.Decisions, err = study.OpenDecisions(f.manual, f.review)
	}
	return err
}
