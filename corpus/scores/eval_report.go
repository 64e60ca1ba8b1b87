package scores

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"rehang/agreement"
	"rehang/internal/report"
)

// evalTables lays out the scores of one system or several.
type evalTables struct {
	report.Report
	gold    string
	results []*Result
	by      []string // the breakdowns that the terminal gets
}

// Report lays out the results against the gold of that name.
func (e Eval) Report(gold string, results []*Result) *report.Report {
	t := evalTables{report.Report{Title: "Scores against " + gold}, gold, results, e.By}
	for _, r := range results {
		scope := ""
		if e.NoPunct {
			scope = ", punctuation left out"
		}
		if e.Rules != nil {
			scope += ", both sides normalised by " + e.Rules.Name
		}
		if n := len(r.Skipped["gold"]); n > 0 {
			scope += "; " + report.Count(n, "sentence") + " of gold skipped"
		}
		t.Say("%s: %s, %s%s.", r.System, report.Count(r.Sentences, "sentence"), report.Count(r.Words, "word"), scope)
	}
	t.summary()
	t.marked()
	t.contrasts()
	t.byName(byRelation, "A word is right if it has the right head and label.", func(r *Result) map[string]*agreement.Count { return r.Relations })
	t.byName(byLabel, "A word is right if it has the right label, whatever its head.", func(r *Result) map[string]*agreement.Count { return r.Labels })
	t.byName(byTag, "", func(r *Result) map[string]*agreement.Count { return r.Tags })
	t.arcs()
	for _, key := range slices.Sorted(maps.Keys(results[0].Groups)) {
		t.groups(key)
	}
	t.skipped()
	return &t.Report
}

// newTable returns a table with the given columns for each system.
func (t *evalTables) newTable(title string, lead []string, each ...string) *report.Table {
	for _, r := range t.results {
		for _, name := range each {
			if len(t.results) > 1 {
				name = r.System + " " + name
			}
			lead = append(lead, name)
		}
	}
	return report.NewTable(title, lead...)
}

// breakdown adds a table that the terminal gets only if it was asked for.
func (t *evalTables) breakdown(key string, table *report.Table, plot *report.Plot) {
	if !slices.Contains(t.by, key) {
		table.Brief = -1
	}
	if len(t.results) > 1 {
		for _, r := range t.results {
			plot.Series = append(plot.Series, r.System)
		}
	}
	t.Table(table)
	t.Plot(plot)
}

func (t *evalTables) summary() {
	single := len(t.results) == 1
	table := t.newTable("", []string{"Metric"}, "F1")
	if single {
		table = report.NewTable("", "Metric", "Precision", "Recall", "F1", "Aligned accuracy")
	}
	for i, m := range t.results[0].evaluation.Metrics() {
		if _, scored := t.results[0].Metrics[m.Key]; !scored || m.Gold == 0 {
			continue
		}
		row := []any{m.Name}
		if single {
			row = append(row, m.Precision(), m.Recall())
		}
		for _, r := range t.results {
			row = append(row, r.evaluation.Metrics()[i].F1())
		}
		if single && m.Aligned > 0 {
			row = append(row, m.Accuracy())
		}
		table.Add(row...)
	}
	t.Table(table)
}

// fewestSentences is how many sentences a test takes: one alone is drawn every time, and seems certain.
const fewestSentences = 5

func (t *evalTables) contrasts() {
	table := report.NewTable("Differences, from "+t.results[0].System, "System", "Metric", "Points", "95% interval", "p", "Verdict")
	table.Note = "From a paired bootstrap over sentences, with " + report.Int(agreement.Resamples) + " draws."
	for _, r := range t.results[1:] {
		add := func(metric string, c *agreement.Contrast, d agreement.Difference) {
			if c.Sentences < fewestSentences {
				d.Low, d.High, d.P = math.NaN(), math.NaN(), math.NaN()
			}
			table.Add(r.System, metric, report.Signed(d.Points), report.Range(d.Low, d.High, 2), report.Fixed(d.P, 3), d.Verdict())
		}
		if c := r.AgainstFirst; c != nil {
			if r.Tags != nil {
				add("UPOS", c, c.UPOS)
			}
			add("UAS", c, c.UAS)
			add("LAS", c, c.LAS)
		}
		if r.Marked != nil && r.Marked.AgainstFirst != nil {
			add("Recall", r.Marked.AgainstFirst, r.Marked.AgainstFirst.LAS)
		}
	}
	t.Table(table)
}

// recallAndPrecision are undefined, rather than zero, where nothing was counted.
func recallAndPrecision(c *agreement.Count) []any {
	scores := []any{math.NaN(), math.NaN()}
	if c != nil && c.Gold > 0 {
		scores[0] = c.Recall()
	}
	if c != nil && c.System > 0 {
		scores[1] = c.Precision()
	}
	return scores
}

// plotRows is how many of the commonest labels a plot shows.
const plotRows = 25

func (t *evalTables) byName(key, note string, counts func(*Result) map[string]*agreement.Count) {
	inGold := make(map[string]int)
	for _, r := range t.results {
		for name, c := range counts(r) {
			inGold[name] = max(inGold[name], c.Gold)
		}
	}
	names := slices.SortedFunc(maps.Keys(inGold), func(a, b string) int { return cmp.Or(inGold[b]-inGold[a], cmp.Compare(a, b)) })
	table := t.newTable("By "+key, []string{key, "Gold"}, "Recall", "Precision")
	table.Note = note
	plot := &report.Plot{Title: "F1 by " + key + ", commonest first", Axis: "F1"}
	for i, name := range names {
		row := []any{cmp.Or(name, "_"), inGold[name]}
		var points []report.Point
		for _, r := range t.results {
			c := cmp.Or(counts(r)[name], new(agreement.Count))
			row, points = append(row, recallAndPrecision(c)...), append(points, report.At(c.F1()))
		}
		table.Add(row...)
		if i < plotRows {
			plot.Add(name, points...)
		}
	}
	t.breakdown(key, table, plot)
}

func (t *evalTables) arcs() {
	table := t.newTable("By arc length", []string{"Distance", "Gold"}, "Recall", "Precision")
	plot := &report.Plot{Title: "LAS by distance from word to head", Axis: "F1"}
	for distance, first := range t.results[0].Arcs {
		name := strconv.Itoa(distance)
		switch distance {
		case 0:
			name = "root"
		case len(t.results[0].Arcs) - 1:
			name += "+"
		}
		row := []any{name, first.Gold}
		var points []report.Point
		for _, r := range t.results {
			row, points = append(row, recallAndPrecision(&r.Arcs[distance])...), append(points, report.At(r.Arcs[distance].F1()))
		}
		if first.Gold > 0 {
			table.Add(row...)
			plot.Add(name, points...)
		}
	}
	t.breakdown(byArc, table, plot)
}

func (t *evalTables) groups(key string) {
	from := 0 // the first of the measures that gold has
	if t.results[0].Tags == nil {
		from = 1
	}
	table := t.newTable("By "+key, []string{key, "Sentences", "Words"}, []string{"UPOS", "UAS", "LAS"}[from:]...)
	plot := &report.Plot{Title: "LAS by " + key, Axis: "LAS"}
	for i, first := range t.results[0].Groups[key] {
		row := []any{first.Value, first.Sentences, first.Words}
		var points []report.Point
		for _, r := range t.results {
			s := Attachment{undefined, undefined, undefined, undefined, undefined}
			if i < len(r.Groups[key]) {
				s = r.Groups[key][i].Attachment
			}
			row, points = append(row, []any{s.UPOS, s.UAS, s.LAS}[from:]...), append(points, report.At(float64(s.LAS)))
		}
		table.Add(row...)
		plot.Add(first.Value, points...)
	}
	t.breakdown(key, table, plot)
}

func (t *evalTables) skipped() {
	table := report.NewTable("Skipped sentences", "System", "Side", "Sentence")
	table.Brief = -1
	for _, r := range t.results {
		for _, side := range slices.Sorted(maps.Keys(r.Skipped)) {
			for _, id := range r.Skipped[side] {
				table.Add(r.System, side, id)
			}
		}
	}
	t.Table(table)
}
