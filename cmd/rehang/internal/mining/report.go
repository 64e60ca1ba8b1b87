package mining

import (
	"fmt"
	"strconv"

	"rehang/conllu"
	"rehang/corpus/lexicon"
	"rehang/corpus/suspects"
	"rehang/internal/report"
)

// A Row is a suspect as --json prints it.
type Row struct {
	SentID string        `json:"sent_id"`
	File   string        `json:"file,omitempty"`
	Line   int           `json:"line,omitempty"`
	Word   int           `json:"word"`
	Form   string        `json:"form"`
	Column conllu.Column `json:"column"`
	cells
	Suggestion cells               `json:"suggestion"`
	Score      float64             `json:"score"`
	Reason     string              `json:"reason"`
	Evidence   []suspects.Evidence `json:"evidence"`
}

type cells struct {
	Head   int    `json:"head"`
	Deprel string `json:"deprel"`
	*lexicon.Analysis
}

func cellsOf(w *conllu.Word) cells {
	return cells{w.Head, w.Deprel, new(lexicon.AnalysisOf(w))}
}

// Report returns the suspects as a list for a terminal, as a page, and as rows for JSON.
func (in Input) Report(found []suspects.Suspect) (*report.Table, *report.Report, []Row) {
	rows := make([]Row, len(found))
	page := &report.Report{Title: "Likely annotation errors"}
	table := report.NewTable("Suspects", "Sentence", "Word", "Text", "Now", "Suggested", "Reason", "Score")
	list := report.NewTable("")
	for i, s := range found {
		sentence := in.Sentences[s.Sentence]
		w := sentence.Word(s.Word)
		rows[i] = Row{
			SentID: sentence.ID(), Word: s.Word, Form: w.Form, Column: s.Column, cells: cellsOf(w),
			Suggestion: cellsOf(s.Suggested()), Score: s.Score, Reason: s.Reason, Evidence: s.Evidence,
		}
		if s.IsArc() {
			rows[i].Suggestion.Analysis = nil
		}
		place := sentence.ID()
		if file := in.places[s.Sentence].File; file != "" {
			rows[i].File, rows[i].Line = file, sentence.LineOf(conllu.NodeID{Word: s.Word})
			place = fmt.Sprintf("%s:%d: %s", rows[i].File, rows[i].Line, place)
		}
		text := report.ExcerptAt(forms(sentence), s.Word, 6).Text()
		now, better := describe(sentence, s)
		table.Add(place, s.Word, text, now, better, s.Reason, s.Score)
		list.Add(strconv.Itoa(i+1)+".", place)
		list.Add(nil, text)
		list.Add(nil, now+" → "+better)
		list.Add(nil, s.Reason)
		list.Add()
	}
	page.Table(table)
	return list, page, rows
}

func forms(s *conllu.Sentence) []string {
	forms := make([]string, len(s.Words))
	for i := range s.Words {
		forms[i] = s.Words[i].Form
	}
	return forms
}
