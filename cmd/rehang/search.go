package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"rehang/conllu"
	"rehang/corpus/query"
	"rehang/editor"
	"rehang/internal/report"
)

type search struct {
	src                        treeSource
	scheme                     string
	output                     string
	count, trees, conllu, json bool
	by                         []string
	limit                      int

	pattern *query.Pattern
	columns int // of the terminal that shows the results, or 0
	colour  bool
}

func newSearch() *cobra.Command {
	s := new(search)
	cmd := &cobra.Command{
		Use:     "search PATTERN [FILE...]",
		GroupID: groupFiles,
		Short:   "Find words and structures, with Grew requests or a shorthand",
		Long: `Find the matches of a Grew request, or of a shorthand for one word, in files or
in the project. Both match whole labels in the basic tree. The result is a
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
	flags.StringArrayVar(&s.by, "by", nil, "count by `KEY`, such as X.lemma, e.label, head.upos, meta.speaker or file (may be repeated)")
	flags.BoolVar(&s.trees, "trees", false, "draw each sentence that matches")
	flags.BoolVar(&s.conllu, "conllu", false, "write each sentence that matches")
	flags.BoolVar(&s.json, "json", false, "write the matches, or the counts, as JSON")
	flags.IntVar(&s.limit, "limit", 0, "show only the first `N` sentences, or groups")
	for _, other := range []string{"count", "by", "json"} {
		cmd.MarkFlagsMutuallyExclusive(other, "trees", "conllu")
	}
	outputFlag(cmd, &s.output)
	schemeFlag(cmd, &s.scheme)
	s.src.flags(cmd)
	for _, other := range []string{"count", "by", "trees", "conllu", "limit", "output"} {
		cmd.MarkFlagsMutuallyExclusive("edit", other)
	}
	return cmd
}

func (s *search) run(cmd *cobra.Command, args []string) (err error) {
	if s.pattern, err = query.Compile(args[0]); err != nil {
		return fmt.Errorf("pattern: %w", err)
	}
	if err := s.src.open(cmd, args[1:]); err != nil {
		return err
	}
	if s.output == "" && isTerminal(os.Stdout) {
		s.columns, _, _ = term.GetSize(int(os.Stdout.Fd()))
		s.colour = colorprofile.Detect(os.Stdout, os.Environ()) >= colorprofile.ANSI
	}
	if s.columns == 0 || s.count || s.by != nil || s.src.edit {
		s.src.bar = newProgress("searching")
	}
	if s.src.edit {
		return s.edit(cmd, args[0])
	}
	if s.count || s.by != nil {
		return writeOutput(cmd, s.output, func(w io.Writer) error { return s.writeCounts(cmd.Context(), w) })
	}
	var total query.Tally
	err = writeOutput(cmd, s.output, func(w io.Writer) (err error) {
		total, err = s.writeHits(cmd.Context(), w)
		return err
	})
	if err == nil {
		say(cmd, "%s.", describeTally(total))
	}
	return err
}

func (s *search) edit(cmd *cobra.Command, title string) error {
	sc, err := s.src.loadScheme(s.scheme)
	if err != nil {
		return err
	}
	var all []editor.Hit
	var number editor.ID
	err = mapTrees(cmd.Context(), &s.src, func(at location, sentence *conllu.Sentence) (hits []editor.Hit, _ bool, _ error) {
		matches, err := s.pattern.All(sentence)
		for _, m := range matches {
			hits = append(hits, editor.Hit{ID: at.id, Word: cmp.Or(m...), Reason: s.describe(sentence, m)})
		}
		return hits, true, err
	}, func(hits []editor.Hit) error {
		number++
		for _, hit := range hits {
			hit.ID = cmp.Or(hit.ID, number)
			all = append(all, hit)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if all == nil {
		say(cmd, "%s.", describeTally(query.Tally{}))
		return nil
	}
	return s.src.visit(cmd, sc, title, all)
}

func describeTally(t query.Tally) string {
	if t.Matches == 1 {
		return "1 match in 1 sentence"
	}
	return report.Int(t.Matches) + " matches in " + sentences(t.Sentences)
}

func (s *search) writeCounts(ctx context.Context, w io.Writer) error {
	keys := make([]query.Key, len(s.by))
	for i, text := range s.by {
		var err error
		if text == "file" {
			continue
		}
		if keys[i], err = s.pattern.Key(text); err != nil {
			return fmt.Errorf("--by %s: %w", text, err)
		}
	}
	var total query.Tally
	err := mapTrees(ctx, &s.src, func(at location, sentence *conllu.Sentence) (query.Tally, bool, error) {
		keys := slices.Clone(keys)
		for i := range keys {
			if keys[i] == nil {
				keys[i] = func(*conllu.Sentence, query.Match) string { return cmp.Or(at.File, query.Undefined) }
			}
		}
		t, err := s.pattern.Count(sentence, keys)
		return t, t.Matches > 0, err
	}, func(t query.Tally) error {
		total.Add(t)
		return nil
	})
	if err != nil {
		return err
	}
	return s.writeTally(w, total)
}

func (s *search) writeTally(w io.Writer, total query.Tally) error {
	groups := total.Groups()
	if s.limit > 0 {
		groups = groups[:min(s.limit, len(groups))]
	}
	if s.json {
		return report.JSON(w, struct {
			Matches   int           `json:"matches"`
			Sentences int           `json:"sentences"`
			Keys      []string      `json:"keys,omitempty"`
			Groups    []query.Group `json:"groups,omitempty"`
		}{total.Matches, total.Sentences, s.by, groups})
	}
	if s.by == nil {
		_, err := fmt.Fprintln(w, total.Matches)
		return err
	}
	table := report.NewTable("", append([]string{"matches", "%"}, s.by...)...)
	for _, group := range groups {
		row := []any{group.Matches, report.Fixed(100*float64(group.Matches)/float64(total.Matches), 1)}
		for _, value := range group.Values {
			row = append(row, value)
		}
		table.Add(row...)
	}
	table.Note = describeTally(total)
	return table.WriteText(w)
}
