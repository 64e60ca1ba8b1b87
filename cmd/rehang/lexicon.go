package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/progress"
	"rehang/cmd/rehang/internal/screens"
	"rehang/corpus/lexicon"
	"rehang/internal/files"
	"rehang/internal/report"
	"rehang/treebank"
	"rehang/tui"
	screen "rehang/tui/lexicon"
)

type lexiconFlags struct {
	conflicts bool
	src       source
	report    reportFlags
}

func newLexicon() *cobra.Command {
	var f lexiconFlags
	cmd := &cobra.Command{
		Use:     "lexicon [FILE...]",
		GroupID: groupFiles,
		Short:   "List each form's lemmas, tags and features, and correct them throughout",
		Long: `List the analyses of each form, with counts, in files or in the project as you may
see it. The conflicts are every form, tag and features with more than one lemma,
and the rare variants of a common analysis.

On a terminal the list is a screen. An entry opens its sentences, and correcting it
corrects all of them, or the chosen ones, as one step with one undo. Press ? there
for the keys. Elsewhere it is lines of form, lemma, tag, features, count and any
doubt, with tabs between them.`,
		Example: `  rehang lexicon --gold --conflicts
  rehang lexicon --json corpus.conllu`,
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.conflicts, "conflicts", false, "list only the doubtful entries")
	cmd.Flags().BoolVar(&f.src.gold, "gold", false, "in a project, only the gold")
	asFlag(cmd, &f.src.viewer, viewerUsage)
	f.src.schemeFlag(cmd)
	f.report.add(cmd)
	return cmd
}

func (f *lexiconFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.src.open(cmd, paths); err != nil {
		return err
	}
	f.src.bar = progress.New("reading")
	entries, err := lexicon.Read(cmd.Context(), &f.src)
	f.src.bar = nil
	switch {
	case err != nil:
		return err
	case len(entries) == 0:
		console.Say(cmd, "No word has a lemma, a tag or features yet.")
	case !f.report.json && f.report.path == "" && console.IsTerminal(os.Stdout) && console.IsTerminal(os.Stdin) && f.src.rereadable():
		return f.browse(cmd, entries)
	}
	if f.conflicts {
		entries = entries.Conflicts()
	}
	page := &report.Report{Title: "Lexicon"}
	if f.report.path != "" {
		page.Table(entries.Table())
	}
	return f.report.printAs(cmd, entries, page, entries)
}

// rereadable reports whether the source is a project or regular files, and no pipe.
func (src *source) rereadable() bool {
	return !slices.ContainsFunc(src.files, func(path string) bool {
		info, err := os.Stat(path)
		return path == files.Stdin || err != nil || !info.Mode().IsRegular()
	})
}

// browse shows the screen, and the editor whenever the person asks for that.
func (f *lexiconFlags) browse(cmd *cobra.Command, entries lexicon.Lexicon) (err error) {
	corpus := screen.Corpus{Source: &f.src, Correct: screens.CorrectFiles}
	if f.src.project != nil {
		corpus.Correct = func(ctx context.Context, c lexicon.Correction) (screen.Step, error) {
			return screens.CorrectProject(ctx, f.src.project, f.src.viewer, c)
		}
	}
	if corpus.Scheme, err = f.src.loadScheme(); err != nil {
		return err
	}
	s := screen.New(cmd.Context(), corpus, entries, f.conflicts)
	if err := screens.Rebind(s, f.src.project); err != nil {
		return err
	}
	defer screens.Farewell(cmd, s)
	for {
		if err := tui.Run(cmd.Context(), s); err != nil || s.Visit() == nil {
			return err
		}
		uses := s.Visit()
		hits := make([]treebank.Hit, len(uses))
		for i, u := range uses {
			hits[i].Word = u.ID
		}
		if err := f.src.visit(cmd, uses[0].Sentence.Word(uses[0].ID).Form, hits, lexicon.Places(uses)); err != nil {
			return err
		}
	}
}
