package scores

import (
	"cmp"
	"maps"
	"slices"

	"rehang/agreement"
	"rehang/internal/report"
)

// byConstruction is the key by which marked arcs are broken down without being asked.
const byConstruction = "construction"

// A Recall is the share of some marked arcs that a system has.
type Recall struct {
	Value      string        `json:"value,omitempty"`
	Arcs       int           `json:"arcs"`
	Recall     report.Number `json:"recall"`
	Unlabelled report.Number `json:"unlabelled_recall"`
}

// MarkedResult is a system's recall on gold that marks only some arcs.
type MarkedResult struct {
	Recall
	Relations    []Recall            `json:"relations"`
	Groups       map[string][]Recall `json:"groups,omitempty"`
	AgainstFirst *agreement.Contrast `json:"against_first,omitempty"`
}

func newMarked(m *agreement.Marked, groups map[string][]string) *MarkedResult {
	r := &MarkedResult{Recall: Recall{"", m.Words(), report.Number(m.LAS.Recall()), report.Number(m.UAS.Recall())}, Groups: map[string][]Recall{}}
	for _, label := range slices.Sorted(maps.Keys(m.Relations)) {
		r.Relations = append(r.Relations, Recall{label, m.Relations[label].Gold, report.Number(m.Relations[label].Recall()), undefined})
	}
	for key, values := range groups {
		for _, s := range m.Breakdown(values) {
			if s.Words > 0 {
				r.Groups[key] = append(r.Groups[key], Recall{s.Value, s.Words, report.Number(s.LAS), report.Number(s.UAS)})
			}
		}
	}
	return r
}

// marked lays out the recall of marked arcs: in all, by each key, and by relation.
func (t *evalTables) marked() {
	i := slices.IndexFunc(t.results, func(r *Result) bool { return r.Marked != nil })
	if i < 0 {
		return
	}
	first := t.results[i].Marked
	all := report.NewTable("Marked arcs", "System", "Arcs", "Recall", "Unlabelled")
	all.Note = "Where the gold is not a whole tree, only the arcs that it marks are scored. The system may have one in HEAD and DEPREL or in DEPS, with any subtype."
	for _, r := range t.results {
		if r.Marked != nil {
			all.Add(r.System, r.Marked.Arcs, r.Marked.Recall.Recall, r.Marked.Unlabelled)
		}
	}
	t.Table(all)
	for _, key := range slices.Sorted(maps.Keys(first.Groups)) {
		t.recallBy(key, key == byConstruction, func(m *MarkedResult) []Recall { return m.Groups[key] })
	}
	t.recallBy(byRelation, first.Groups[byConstruction] == nil, func(m *MarkedResult) []Recall { return m.Relations })

	missed := report.NewTable("Missed arcs", "System", "Sentence", "Word", "Form", "Head", "Head's form", "Label")
	missed.Brief = -1
	for _, r := range t.results {
		for _, m := range cmp.Or(r.evaluation.Marked, new(agreement.Marked)).Missed {
			head := ""
			if 0 < m.Head && m.Head <= len(m.Sentence.Words) {
				head = m.Sentence.Word(m.Head).Form
			}
			missed.Add(r.System, agreement.Name(t.gold, m.Sentence), m.Dependent, m.Sentence.Word(m.Dependent).Form, m.Head, head, m.Label)
		}
	}
	t.Table(missed)
}

// recallBy adds a table of recall that ends, as Rimell et al.'s does, with the mean of its rows.
func (t *evalTables) recallBy(key string, always bool, rows func(*MarkedResult) []Recall) {
	table := t.newTable("Recall by "+key, []string{key, "Arcs"}, "Recall")
	plot := &report.Plot{Title: "Recall of marked arcs by " + key, Axis: "recall"}
	var values []Recall
	for _, r := range t.results {
		for _, row := range rows(cmp.Or(r.Marked, new(MarkedResult))) {
			if !slices.ContainsFunc(values, func(v Recall) bool { return v.Value == row.Value }) {
				values = append(values, row)
			}
		}
	}
	sums := make([]report.Number, len(t.results))
	for _, v := range values {
		row := []any{v.Value, v.Arcs}
		var points []report.Point
		for k, r := range t.results {
			own, recall := rows(cmp.Or(r.Marked, new(MarkedResult))), undefined
			if at := slices.IndexFunc(own, func(other Recall) bool { return other.Value == v.Value }); at >= 0 {
				recall = own[at].Recall
			}
			row, points, sums[k] = append(row, recall), append(points, report.At(float64(recall))), sums[k]+recall
		}
		table.Add(row...)
		plot.Add(v.Value, points...)
	}
	if len(values) > 1 {
		average := []any{"average", nil}
		for _, sum := range sums {
			average = append(average, sum/report.Number(len(values)))
		}
		table.Add(average...)
	}
	t.breakdown(key, table, plot)
	if always {
		table.Brief = 0
	}
}
