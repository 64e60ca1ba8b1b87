package scores

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"rehang/agreement"
	"rehang/internal/report"
)

// agreeTables lays out a report of agreement.
type agreeTables struct {
	report.Report
	r *agreement.Report
}

// Report lays out what was measured.
func (a Agree) Report(r *agreement.Report) *report.Report {
	t := agreeTables{report.Report{Title: "Agreement of " + strings.Join(r.Annotators, ", ")}, r}
	t.Say("%s, %s, %s.", report.Count(len(r.Annotators), "annotator"), report.Count(r.Sentences, "sentence"), report.Count(r.Words, "word"))
	t.skipped()
	t.summary()
	if len(r.Pairs) > 1 || slices.Contains(a.By, byPair) {
		var pairs []agreement.Group
		for _, p := range r.Pairs {
			pairs = append(pairs, agreement.Group{Value: p.Annotators[0] + " & " + p.Annotators[1], Figures: p.Figures})
		}
		t.groups(byPair, pairs)
		if len(pairs) > agreement.MaxPairs {
			t.Say("With more than %s pairs, each has no interval and no alpha.", report.Int(agreement.MaxPairs))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.Groups)) {
		if len(r.Groups[key]) > 1 || slices.Contains(a.By, key) {
			t.groups(key, r.Groups[key])
		}
	}
	t.gold()
	t.anchoring()
	t.labels(slices.Contains(a.By, byLabel))
	t.features()
	t.confusions()
	for _, wanted := range a.Confusions {
		t.places(wanted)
	}
	if a.Page {
		t.heatMap()
	}
	return &t.Report
}

func (t *agreeTables) skipped() {
	say := func(ids []string, format string) {
		if len(ids) > 0 {
			t.Say(format, report.Count(len(ids), "sentence"), some(ids))
		}
	}
	say(t.r.Skipped.Single, "Skipped %s that fewer than two annotators finished with the same text: %s.")
	say(t.r.Skipped.OtherText, "Skipped %s whose annotators changed the text in different ways: %s.")
	say(t.r.Skipped.TooLong, "Alpha leaves out %s of over "+strconv.Itoa(agreement.MaxAlphaWords)+" words: %s.")
}

// A measure is one row of the summary.
type measure struct {
	name, meaning string
	decimals      int
	of            func(*agreement.Scores) float64
}

func (t *agreeTables) summary() {
	r := t.r
	if r.Sentences == 0 {
		return
	}
	kappa, alpha := "Cohen's, on whole labels", "Krippendorff's, on trees"
	if r.Fleiss {
		kappa = "Fleiss', on whole labels"
	}
	if r.Sampled {
		alpha += "; chance is sampled"
	}
	table := report.NewTable("", "Measure", "Value", "95% interval", "")
	for _, m := range []measure{
		{"UAS", "same head", 2, func(s *agreement.Scores) float64 { return s.UAS }},
		{"LAS", "same head and label, subtypes aside", 2, func(s *agreement.Scores) float64 { return s.LAS }},
		{"LAS full", "same head and whole label", 2, func(s *agreement.Scores) float64 { return s.LASFull }},
		{"LA", "same whole label (label accuracy)", 2, func(s *agreement.Scores) float64 { return s.LA }},
		{"UPOS", "same tag", 2, func(s *agreement.Scores) float64 { return s.UPOS }},
		{"Lemma", "same lemma", 2, func(s *agreement.Scores) float64 { return float64(s.Lemma) }},
		{"Feats", "same features, all of them", 2, func(s *agreement.Scores) float64 { return float64(s.Feats) }},
		{"Kappa", kappa, 4, func(s *agreement.Scores) float64 { return float64(s.Kappa) }},
		{"Alpha", alpha, 4, func(s *agreement.Scores) float64 { return float64(s.Alpha) }},
	} {
		p := point(r.Figures, m.of)
		if m.decimals == 2 && math.IsNaN(p.Value) {
			continue // nobody has that column
		}
		table.Add(m.name, report.Fixed(p.Value, m.decimals), report.Range(p.Low, p.High, m.decimals), m.meaning)
	}
	t.Table(table)
}

func point(f agreement.Figures, of func(*agreement.Scores) float64) report.Point {
	if f.Low == nil {
		return report.Point{Value: of(&f.Scores), Low: math.NaN(), High: math.NaN()}
	}
	return report.Point{Value: of(&f.Scores), Low: of(f.Low), High: of(f.High)}
}

func (t *agreeTables) groups(key string, groups []agreement.Group) {
	table := report.NewTable("By "+key, append([]string{key, "Sentences", "Words", "UAS", "LAS", "95% interval", "LA", "Kappa", "Alpha"}, t.morphHeader()...)...)
	plot := &report.Plot{Title: "LAS by " + key, Axis: "LAS, with its 95% interval"}
	for _, g := range groups {
		las := point(g.Figures, func(s *agreement.Scores) float64 { return s.LAS })
		table.Add(append([]any{g.Value, g.Sentences, g.Words, g.UAS, g.LAS, report.Range(las.Low, las.High, 1), g.LA,
			report.Fixed(float64(g.Kappa), 3), report.Fixed(float64(g.Alpha), 3)}, t.morphCells(g.Morphology)...)...)
		plot.Add(g.Value, las)
		if g.Sampled {
			table.Note = "Alpha's chance disagreement is sampled for the larger rows."
		}
	}
	t.Table(table)
	t.Plot(plot)
}

func (t *agreeTables) gold() {
	table := report.NewTable("Against gold", append([]string{"Annotator", "Sentences", "Words", "UPOS", "UAS", "LAS", "LA"}, t.morphHeader()...)...)
	for _, g := range t.r.Gold {
		table.Add(append([]any{g.Annotator, g.Sentences, g.Words, g.UPOS, g.UAS, g.LAS, g.LA}, t.morphCells(g.Morphology)...)...)
	}
	if n := t.r.AwaitingGold; n > 0 {
		table.Note = "These scores run high: they leave out " + report.Count(n, "sentence") + " with a disagreement and no gold yet."
	}
	t.Table(table)
}

func (t *agreeTables) anchoring() {
	a := t.r.Anchoring
	if a == nil {
		return
	}
	table := report.NewTable("Anchoring", "Annotator", "Started from", "Words", "Changed", "%", "Retagged")
	for _, rate := range a.Rates {
		table.Add(rate.Annotator, rate.Source, rate.Words, rate.Changed, rate.Percent, rate.Retagged)
	}
	switch {
	case a.Changed > 0:
		table.Note = fmt.Sprintf("On the %s of %s that either annotator changed, UAS is %.2f, LAS %.2f and LA %.2f.",
			report.Count(a.Changed, "word"), report.Int(a.Words), a.UAS, a.LAS, a.LA)
	case a.Words > 0:
		table.Note = "Nobody changed an arc that two people saw, so their agreement on arcs is only that of the starting trees."
	}
	t.Table(table)
}

func (t *agreeTables) labels(asked bool) {
	table := report.NewTable("By label", "Label", "Uses", "Same label", "Same head and label")
	table.Note = "Of the times that one of a pair gave the label, how often the other agreed."
	if !asked {
		table.Brief = -1
	}
	for _, l := range t.r.Labels {
		table.Add(cmp.Or(l.Label, "_"), l.Uses, l.LA, l.LAS)
	}
	t.Table(table)
}

func confusionName(c agreement.Confusion) string {
	return cmp.Or(c.Labels[0], "_") + "/" + cmp.Or(c.Labels[1], "_")
}

func (t *agreeTables) confusions() {
	add := func(title, what string, confusions []agreement.Confusion) {
		table := report.NewTable(title, what, "Words", "For example")
		table.Brief = 10
		for _, c := range confusions {
			e := excerpt(c, c.Places[0], 3)
			table.Add(confusionName(c), c.Count, e.Text())
		}
		t.Table(table)
	}
	add("Commonest confusions", "Labels", t.r.Confusions)
	add("Confused tags", "Tags", t.r.UPOSConfusions)
	add("Confused features", "Features", t.r.FeatsConfusions)
	add("Confused lemmas", "Lemmas", t.r.LemmaConfusions)
}

func (t *agreeTables) features() {
	table := report.NewTable("By feature", "Feature", "Uses", "Same value")
	table.Note = "Of the times that one of a pair gave the feature, how often the other gave the same value."
	for _, f := range t.r.Features {
		table.Add(f.Feature, f.Uses, f.Same)
	}
	t.Table(table)
}

// morphHeader names the columns for lemmas and features, if anyone has either.
func (t *agreeTables) morphHeader() []string {
	if !t.r.Given() && !slices.ContainsFunc(t.r.Gold, func(g agreement.AgainstGold) bool { return g.Given() }) {
		return nil
	}
	return []string{"Lemma", "Feats"}
}

func (t *agreeTables) morphCells(m agreement.Morphology) []any {
	return []any{report.Fixed(float64(m.Lemma), 2), report.Fixed(float64(m.Feats), 2)}[:len(t.morphHeader())]
}

// places lists every word of the confusions that wanted names: "A/B", "A", or a feature's name.
func (t *agreeTables) places(wanted string) {
	table := report.NewTable("Confusions of "+wanted, "Sentence", "Word", "Readings", "Text")
	for _, c := range slices.Concat(t.r.Confusions, t.r.UPOSConfusions, t.r.FeatsConfusions, t.r.LemmaConfusions) {
		a, b := cmp.Or(c.Labels[0], "_"), cmp.Or(c.Labels[1], "_")
		if !slices.Contains([]string{a, b, a + "/" + b, b + "/" + a}, wanted) && !strings.HasPrefix(a, wanted+"=") {
			continue
		}
		for _, p := range c.Places {
			e := excerpt(c, p, 6)
			table.Add(p.ID, p.Readings[0].Word, e.Note, e.Text())
		}
	}
	if table.Len() == 0 {
		t.Say("No word was confused as %s.", wanted)
	}
	t.Table(table)
}

// excerpt shows a confused word with so many words on each side.
func excerpt(c agreement.Confusion, p agreement.Place, context int) report.Excerpt {
	var readings []string
	for k, r := range p.Readings {
		reading := r.Annotator + ": " + c.Labels[k]
		if r.Head > 0 {
			reading += " of " + r.Forms()[r.Head-1]
		}
		readings = append(readings, reading)
	}
	e := report.ExcerptAt(p.Readings[0].Forms(), p.Readings[0].Word, context)
	e.ID, e.Note = p.ID, strings.Join(readings, "; ")
	return e
}

// heatMap shows the most confused labels, each cell opening its sentences.
func (t *agreeTables) heatMap() {
	const mostLabels, mostSentences = 24, 50
	confusions := t.r.Confusions
	weight, rank := make(map[string]int), make(map[[2]string]int)
	for i, c := range confusions {
		weight[c.Labels[0]] += c.Count
		weight[c.Labels[1]] += c.Count
		rank[c.Labels] = i + 1
	}
	labels := slices.SortedFunc(maps.Keys(weight), func(a, b string) int { return cmp.Or(weight[b]-weight[a], cmp.Compare(a, b)) })
	labels = labels[:min(len(labels), mostLabels)]
	m := &report.HeatMap{Title: "Confused labels", Columns: labels,
		Note: "Words that one annotator gave the row's label and another the column's. A cell opens its sentences."}
	for _, a := range labels {
		row := report.HeatRow{Label: a, Cells: make([]report.HeatCell, len(labels))}
		for k, b := range labels {
			if n := rank[[2]string{min(a, b), max(a, b)}]; n > 0 {
				count := confusions[n-1].Count
				row.Cells[k] = report.HeatCell{Text: strconv.Itoa(count), Heat: math.Sqrt(float64(count) / float64(confusions[0].Count)), Anchor: n}
			}
		}
		m.Rows = append(m.Rows, row)
	}
	t.HeatMap(m)
	for i, c := range confusions {
		if !slices.Contains(labels, c.Labels[0]) || !slices.Contains(labels, c.Labels[1]) {
			continue
		}
		list := &report.Excerpts{Title: confusionName(c) + ": " + report.Count(c.Count, "word"), Anchor: i + 1}
		if c.Count > mostSentences {
			list.Title += fmt.Sprintf(", the first %d shown", mostSentences)
		}
		for _, p := range c.Places[:min(c.Count, mostSentences)] {
			list.Lines = append(list.Lines, excerpt(c, p, 20))
		}
		t.Excerpts(list)
	}
}
