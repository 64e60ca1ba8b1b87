package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"rehang/conllu"
	"rehang/corpus/query"
	"rehang/corpus/scheme"
	"rehang/internal/draw"
	"rehang/internal/report"
)

// A hit is the matches in one sentence, in the form that is to be written.
type hit struct {
	at       location
	matches  int
	text     string
	sentence *conllu.Sentence // for --conllu, or in place of a text too long to wait in memory
}

// maxWaiting is the most words that the text of a hit may have.
const maxWaiting = 10_000

type matchRecord struct {
	location
	Text  string                `json:"text"`
	Nodes map[string]nodeRecord `json:"nodes"`
}

type nodeRecord struct {
	Word int    `json:"word"`
	Form string `json:"form,omitempty"`
}

var errEnough = errors.New("the limit is reached")

func (s *search) writeHits(ctx context.Context, w io.Writer) (total query.Tally, err error) {
	out, list := conllu.NewWriter(w), &jsonList{w: w}
	if s.json {
		w = list
	}
	err = mapTrees(ctx, &s.src, s.find, func(h hit) (err error) {
		total.Add(query.Tally{Matches: h.matches, Sentences: 1})
		switch {
		case s.conllu:
			err = out.Write(h.sentence)
		case h.sentence != nil:
			matches, _ := s.pattern.All(h.sentence) // as find did, with no error
			err = s.show(w, h.at, h.sentence, matches)
		default:
			_, err = io.WriteString(w, h.text)
		}
		if err == nil && total.Sentences == s.limit {
			return errEnough
		}
		return err
	})
	if err != nil && !errors.Is(err, errEnough) {
		return total, err
	}
	if s.json {
		return total, list.Close()
	}
	return total, out.Flush()
}

func (s *search) find(at location, sentence *conllu.Sentence) (hit, bool, error) {
	matches, err := s.pattern.All(sentence)
	if len(matches) == 0 || err != nil {
		return hit{}, false, err
	}
	h := hit{at: at, matches: len(matches)}
	if s.conllu || len(matches)*len(sentence.Words) > maxWaiting {
		h.sentence = sentence.Clone()
		return h, true, nil
	}
	var text strings.Builder
	err = s.show(&text, at, sentence, matches)
	h.text = text.String()
	return h, true, err
}

// show writes each match and, with --trees, the tree.
func (s *search) show(w io.Writer, at location, sentence *conllu.Sentence, matches []query.Match) (err error) {
	safe := safeForms(sentence)
	for _, m := range matches {
		switch {
		case s.json:
			err = writeJSONItem(w, matchRecord{at, sentence.Text(), s.nodes(sentence, m)})
		case s.trees:
			_, err = fmt.Fprintln(w, report.Safe(at.String()+": "+s.describe(sentence, m)))
		default:
			_, err = io.WriteString(w, s.concordance(at, safe, m))
		}
		if err != nil {
			return err
		}
	}
	if s.trees {
		_, err = w.Write(draw.Print(sentence, draw.PrintOptions{Colour: s.colour}))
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

func (s *search) nodes(sentence *conllu.Sentence, m query.Match) map[string]nodeRecord {
	nodes := map[string]nodeRecord{}
	for i, name := range s.pattern.Nodes() {
		if nodes[name] = (nodeRecord{}); m[i] > 0 {
			nodes[name] = nodeRecord{m[i], sentence.Word(m[i]).Form}
		}
	}
	return nodes
}

// describe says which word each node stands for.
func (s *search) describe(sentence *conllu.Sentence, m query.Match) string {
	parts := s.pattern.Nodes()
	for i, id := range m {
		if parts[i] += fmt.Sprintf(" = %d", id); id > 0 {
			parts[i] += " " + sentence.Word(id).Form
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "the sentence matches")
}

// concordance returns a match's line: cut to fit, with the words in one column,
// for a terminal, and otherwise whole, with tabs between its parts.
func (s *search) concordance(at location, sentence *conllu.Sentence, m query.Match) string {
	open, shut := "[", "]"
	if s.colour {
		open, shut = ansi.NewStyle().Underline(true).String(), ansi.ResetStyle
	}
	before, word, after := m.Concordance(sentence, open, shut)
	if s.columns == 0 { // this may go to a spreadsheet
		before, word, after = report.Inert(before), report.Inert(word), report.Inert(after)
	}
	if s.columns < 40 {
		return report.Inert(at.label()) + "\t" + before + "\t" + word + "\t" + after + "\n"
	}
	name := report.Safe(cmp.Or(at.SentID, at.String()))
	if word = "[" + word + "]"; s.colour {
		word = ansi.NewStyle().Bold().ForegroundColor(ansi.Blue).Styled(word[1 : len(word)-1])
	}
	nameWidth := min(24, s.columns/4)
	line := keepEnd(name, nameWidth) + " " + keepEnd(before, (s.columns-nameWidth)*2/5) + "  " + word + "  " + after
	return ansi.Truncate(line, s.columns-1, "…") + "\n"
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
