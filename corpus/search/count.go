package search

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"rehang/conllu"
	"rehang/corpus/query"
	"rehang/internal/report"
	"rehang/treebank"
)

// Describe puts a tally in words.
func Describe(t query.Tally) string {
	if t.Matches == 1 {
		return "1 match in 1 sentence"
	}
	return report.Int(t.Matches) + " matches in " + report.Count(t.Sentences, "sentence")
}

// WriteCounts writes the number of matches, or a table of them by some keys: aligned
// for a terminal, and otherwise as TSV.
func (s *Search) WriteCounts(ctx context.Context, src treebank.Source, w io.Writer) error {
	keys := make([]query.Key, len(s.By))
	for i, text := range s.By {
		var err error
		if text == "file" {
			continue
		}
		if keys[i], err = s.Pattern.Key(text); err != nil {
			return fmt.Errorf("--by %s: %w", text, err)
		}
	}
	var total query.Tally
	err := s.withDocuments(src).Walk(ctx, func(at treebank.Place, sentence *conllu.Sentence) (func() error, error) {
		keys := slices.Clone(keys)
		for i := range keys {
			if keys[i] == nil {
				keys[i] = func(*query.Matcher) string { return cmp.Or(at.File, query.Undefined) }
			}
		}
		t, err := s.Pattern.Count(sentence, keys)
		if t.Matches == 0 {
			return nil, err
		}
		return func() error { total.Add(t); return nil }, err
	})
	if err != nil {
		return err
	}
	return s.writeTally(w, total)
}

func (s *Search) writeTally(w io.Writer, total query.Tally) error {
	groups := total.Groups()
	if s.Limit > 0 {
		groups = groups[:min(s.Limit, len(groups))]
	}
	if s.JSON {
		return report.JSON(w, struct {
			Matches   int           `json:"matches"`
			Sentences int           `json:"sentences"`
			Keys      []string      `json:"keys,omitempty"`
			Groups    []query.Group `json:"groups,omitempty"`
		}{total.Matches, total.Sentences, s.By, groups})
	}
	if s.By == nil {
		_, err := fmt.Fprintln(w, total.Matches)
		return err
	}
	table := report.NewTable("", append([]string{"matches", "%"}, s.By...)...)
	for _, group := range groups {
		row := []any{group.Matches, report.Fixed(100*float64(group.Matches)/float64(total.Matches), 1)}
		for _, value := range group.Values {
			row = append(row, value)
		}
		table.Add(row...)
	}
	if s.Columns == 0 {
		return table.WriteTSV(w)
	}
	table.Note = Describe(total)
	return table.WriteText(w)
}
