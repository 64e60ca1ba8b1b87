package main

import (
	"fmt"
	"io"
	"os"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"rehang/cmd/rehang/internal/console"
	"rehang/cmd/rehang/internal/progress"
	"rehang/corpus/query"
	"rehang/corpus/search"
)

type searchFlags struct {
	search.Search
	src    source
	output string
	count  bool
}

func newSearch() *cobra.Command {
	s := new(searchFlags)
	cmd := &cobra.Command{
		Use:     "search PATTERN [FILE...]",
		GroupID: groupFiles,
		Short:   "Find words and structures, with Grew requests or a shorthand",
		Long: `Find the matches of a Grew request, or of a shorthand for one word, in files or
in the project. Both match whole labels in the basic tree; a request that names
an enhanced edge, as in -[E:nsubj]->, sees those too. The result is a
concordance, with a line for each match, unless a flag asks for another form.

The shorthand is conditions on form, lemma, upos, xpos, deprel or a feature,
which may follow head., child., next. or prev.; or just some words.`,
		Example: `  rehang search 'deprel=nsubj head.lemma=be' dev.conllu
  rehang search --trees 'pattern { V -[obj]-> O; O << V } without { O [PronType] }'
  rehang search --by O.upos --by 'V#O' 'pattern { V -[obj]-> O }' corpus/`,
		Args: cobra.MinimumNArgs(1),
		RunE: s.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&s.count, "count", false, "print the number of matches")
	flags.StringArrayVar(&s.By, "by", nil, "count by `KEY`, such as X.lemma, e.label, head.upos, meta.speaker or file (may be repeated)")
	flags.BoolVar(&s.Trees, "trees", false, "draw each sentence that matches")
	flags.BoolVar(&s.CoNLLU, "conllu", false, "write each sentence that matches")
	flags.BoolVar(&s.JSON, "json", false, "write the matches, or the counts, as JSON")
	flags.IntVar(&s.Limit, "limit", 0, "show only the first `N` sentences, or groups")
	for _, other := range []string{"count", "by", "json"} {
		cmd.MarkFlagsMutuallyExclusive(other, "trees", "conllu")
	}
	outputFlag(cmd, &s.output)
	s.src.schemeFlag(cmd)
	s.src.viewFlags(cmd)
	flags.StringVar(&s.src.annotator, "annotator", "", "in a project, search the finished work of `NAME`; with --gold, the gold of those sentences")
	for _, other := range []string{"count", "by", "trees", "conllu", "limit", "output"} {
		cmd.MarkFlagsMutuallyExclusive("edit", other)
	}
	return cmd
}

func (s *searchFlags) run(cmd *cobra.Command, args []string) (err error) {
	var parts []query.Part
	if s.src.scheme != "" {
		sc, err := s.src.loadScheme()
		if err != nil {
			return err
		}
		parts = sc.GrewParts()
	}
	if s.Pattern, err = query.Compile(args[0], parts...); err != nil {
		return fmt.Errorf("pattern: %w", err)
	}
	if err := s.src.open(cmd, args[1:]); err != nil {
		return err
	}
	if s.output == "" && console.IsTerminal(os.Stdout) {
		s.Columns, _, _ = term.GetSize(int(os.Stdout.Fd()))
		s.Colour = colorprofile.Detect(os.Stdout, os.Environ()) >= colorprofile.ANSI
	}
	counting := s.count || s.By != nil
	if s.Columns == 0 || counting || s.src.edit {
		s.src.bar = progress.New("searching")
	}
	var total query.Tally
	switch {
	case counting:
		return writeOutput(cmd, s.output, func(w io.Writer) error { return s.WriteCounts(cmd.Context(), &s.src, w) })
	case s.src.edit:
		hits, places, err := s.Hits(cmd.Context(), &s.src)
		if err != nil {
			return err
		} else if len(hits) > 0 {
			return s.src.visit(cmd, args[0], hits, places)
		}
	default:
		s.Shown = s.src.show
		defer s.src.witness()
		s.Gold, s.src.gold = s.src.gold, false
		err = writeOutput(cmd, s.output, func(w io.Writer) (err error) {
			total, err = s.WriteMatches(cmd.Context(), &s.src, w)
			return err
		})
	}
	if err == nil {
		console.Say(cmd, "%s.", search.Describe(total))
	}
	return err
}
