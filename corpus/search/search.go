// Package search runs a pattern over a source, and gives the matches as a
// concordance, trees, CoNLL-U, JSON, counts, or hits for the editor.
package search

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rehang/conllu"
	"rehang/corpus/query"
	"rehang/corpus/scheme"
	"rehang/internal/draw"
	"rehang/internal/report"
	"rehang/treebank"
)

// A Search is a pattern, and the form in which its matches are written. By default
// that is a concordance.
type Search struct {
	Pattern             *query.Pattern
	Trees, CoNLLU, JSON bool
	By                  []string // the keys to count by; "file" is one
	Limit               int      // on the sentences or groups; 0 for none
	Gold                bool     // write only matches in gold, though the rest still say where documents begin
	Columns             int      // of the terminal that shows the results, or 0
	Colour              bool
	Shown               func(treebank.Place) // if set, is told of each sentence that is written
}

// maxWaiting is the most words that a sentence's matches may come to, and still
// wait in memory for their turn.
const maxWaiting = 10_000

type matchRecord struct {
	treebank.Place
	Text  string                `json:"text"`
	Nodes map[string]nodeRecord `json:"nodes"`
}

type nodeRecord struct {
	Word  int    `json:"word"`
	Empty int    `json:"empty,omitempty"` // of an empty node, what follows the dot in its ID
	Form  string `json:"form,omitempty"`
}

var errEnough = errors.New("the limit is reached")

// Hits returns a hit for each match, and its place.
func (s *Search) Hits(ctx context.Context, src treebank.Source) (hits []treebank.Hit, places []treebank.Place, err error) {
	err = s.withDocuments(src).Walk(ctx, func(at treebank.Place, sentence *conllu.Sentence) (func() error, error) {
		matches, err := s.Pattern.All(sentence)
		var found []treebank.Hit
		for _, m := range matches {
			found = append(found, treebank.Hit{Word: cmp.Or(m.OnWords(sentence)...), Reason: s.describe(sentence, m)})
		}
		return func() error {
			hits, places = append(hits, found...), append(places, slices.Repeat([]treebank.Place{at}, len(found))...)
			return nil
		}, err
	})
	return hits, places, err
}

// WriteMatches writes each match, or each sentence that has any.
func (s *Search) WriteMatches(ctx context.Context, src treebank.Source, w io.Writer) (total query.Tally, err error) {
	out, list := conllu.NewWriter(w), &jsonList{w: w}
	if s.JSON {
		w = list
	}
	excerpt := treebank.Reopen(out.Write)
	err = s.withDocuments(src).Walk(ctx, func(at treebank.Place, sentence *conllu.Sentence) (_ func() error, err error) {
		var matches []query.Match
		if at.Gold || !s.Gold {
			matches, err = s.Pattern.All(sentence)
		}
		n := len(matches)
		if err != nil || n == 0 && !s.CoNLLU {
			return nil, err
		}
		if s.CoNLLU {
			disinherit(sentence)
		}
		var write func() error
		switch {
		case s.CoNLLU && n == 0:
			kept := sentence.Clone()
			return func() error { return excerpt.Skip(at.File, kept) }, nil
		case s.CoNLLU:
			kept := sentence.Clone()
			write = func() error { return excerpt.Keep(at.File, kept, kept) }
		case n*len(sentence.Words) > maxWaiting:
			kept := sentence.Clone()
			write = func() error {
				matches, _ := s.Pattern.All(kept) // as before, with no error
				return s.show(w, at, kept, matches)
			}
		default:
			var text bytes.Buffer
			err = s.show(&text, at, sentence, matches)
			write = func() error { _, err := text.WriteTo(w); return err }
		}
		return func() error {
			total.Add(query.Tally{Matches: n, Sentences: 1})
			if s.Shown != nil {
				s.Shown(at)
			}
			if err := write(); err != nil || total.Sentences != s.Limit {
				return err
			}
			return errEnough
		}, err
	})
	if err != nil && !errors.Is(err, errEnough) {
		return total, err
	}
	if s.JSON {
		return total, list.Close()
	}
	return total, cmp.Or(excerpt.Close(), out.Flush())
}

// show writes each match and, with --trees, the tree.
func (s *Search) show(w io.Writer, at treebank.Place, sentence *conllu.Sentence, matches []query.Match) (err error) {
	safe := safeForms(sentence)
	for _, m := range matches {
		switch {
		case s.JSON:
			err = writeJSONItem(w, matchRecord{at, sentence.Text(), s.nodes(sentence, m)})
		case s.Trees:
			_, err = fmt.Fprintln(w, report.Safe(at.String()+": "+s.describe(sentence, m)))
		default:
			_, err = io.WriteString(w, s.concordance(at, safe, m))
		}
		if err != nil {
			return err
		}
	}
	if s.Trees {
		_, err = w.Write(draw.Print(sentence, draw.PrintOptions{Colour: s.Colour}))
	}
	return err
}

// writeJSONItem writes a comma, and v as it stands in a list.
func writeJSONItem(w io.Writer, v any) error {
	var list strings.Builder
	if err := report.JSON(&list, []any{v}); err != nil {
		return err
	}
	_, err := io.WriteString(w, ","+strings.TrimSuffix(list.String()[1:], "\n]\n"))
	return err
}

// A jsonList makes a list of what [writeJSONItem] writes, without holding it.
type jsonList struct {
	w      io.Writer
	opened bool
}

func (l *jsonList) Write(items []byte) (int, error) {
	if !l.opened {
		l.opened, items = true, append([]byte("["), items[1:]...)
	}
	return l.w.Write(items)
}

func (l *jsonList) Close() error {
	end := "[]\n"
	if l.opened {
		end = "\n]\n"
	}
	_, err := io.WriteString(l.w, end)
	return err
}

func (s *Search) nodes(sentence *conllu.Sentence, m query.Match) map[string]nodeRecord {
	nodes := map[string]nodeRecord{}
	for i, name := range s.Pattern.Nodes() {
		id, form := m.Node(sentence, i)
		nodes[name] = nodeRecord{id.Word, id.Empty, form}
	}
	return nodes
}

// describe says which word each node stands for.
func (s *Search) describe(sentence *conllu.Sentence, m query.Match) string {
	parts := s.Pattern.Nodes()
	for i := range m {
		id, form := m.Node(sentence, i)
		parts[i] = strings.TrimSpace(fmt.Sprintf("%s = %v %s", parts[i], id, form))
	}
	return cmp.Or(strings.Join(parts, ", "), "the sentence matches")
}

// concordance returns a match's line: cut to fit, with the words in one column,
// for a terminal, and otherwise whole, with tabs between its parts.
func (s *Search) concordance(at treebank.Place, sentence *conllu.Sentence, m query.Match) string {
	open, shut := "[", "]"
	if s.Colour {
		open, shut = ansi.NewStyle().Underline(true).String(), ansi.ResetStyle
	}
	before, word, after := m.Concordance(sentence, open, shut)
	if s.Columns == 0 { // this may go to a spreadsheet
		return report.Field(at.Label()) + "\t" + report.Field(before) + "\t" + report.Field(word) + "\t" + report.Field(after) + "\n"
	}
	if s.Columns < 40 {
		return report.Safe(at.Label()) + "\t" + before + "\t" + word + "\t" + after + "\n"
	}
	name := report.Safe(cmp.Or(at.SentID, at.String()))
	word = "[" + word + "]"
	if s.Colour {
		word = ansi.NewStyle().Bold().ForegroundColor(ansi.Blue).Styled(word[1 : len(word)-1])
	}
	nameWidth := min(24, s.Columns/4)
	line := keepEnd(name, nameWidth) + " " + keepEnd(before, (s.Columns-nameWidth)*2/5) + "  " + word + "  " + after
	return ansi.Truncate(line, s.Columns-1, "…") + "\n"
}

// safeForms returns s, or a copy if some form holds what a terminal would obey.
func safeForms(s *conllu.Sentence) *conllu.Sentence {
	safe := s
	for i := range s.Words {
		if form := s.Words[i].Form; !scheme.IsPlain(form) {
			if safe == s {
				safe = s.Clone()
			}
			safe.Words[i].Form = report.Safe(form)
		}
	}
	return safe
}

// keepEnd returns the end of text, against the right edge of a column.
func keepEnd(text string, width int) string {
	if excess := ansi.StringWidth(text) - width; excess > 0 {
		text = ansi.TruncateLeft(text, excess+1, "…")
	}
	return strings.Repeat(" ", max(0, width-ansi.StringWidth(text))) + text
}
