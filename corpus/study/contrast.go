package study

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"rehang/internal/report"
)

// A ProfileResult sets corpora side by side.
type ProfileResult struct {
	Corpora []NamedSize `json:"corpora"`
	// Labels has, for each kind that all the corpora have, the largest contrasts
	// first, and then the labels that some corpus lacks.
	Labels map[string][]Frequency `json:"labels"`
	// Others compares, for each kind that only some of the corpora have, those that do.
	Others map[string]Inventory `json:"others,omitempty"`
}

// An Inventory is the frequencies of one kind of label, in the corpora that are named.
type Inventory struct {
	Corpora []string    `json:"corpora"`
	Labels  []Frequency `json:"labels"`
}

// A NamedSize is the size of a corpus.
type NamedSize struct {
	Name string `json:"name"`
	Size
}

// A Frequency is how often each corpus has a label.
type Frequency struct {
	Label   string    `json:"label"`
	Counts  []int     `json:"counts"`
	Percent []float64 `json:"percent"`
	// Ratio is the first frequency over the second or, with more corpora, the
	// highest over the lowest. It is undefined where a corpus lacks the label.
	Ratio report.Number `json:"ratio"`
	// G2 is the log-likelihood ratio (Dunning 1993), which grows with the evidence.
	G2 float64 `json:"g2"`
}

// Contrast compares the profiles. One alone gives its frequencies.
func Contrast(profiles ...*Profile) *ProfileResult {
	r := &ProfileResult{Labels: make(map[string][]Frequency), Others: make(map[string]Inventory)}
	for _, p := range profiles {
		r.Corpora = append(r.Corpora, NamedSize{p.Name, sizeOfLengths(p.lengths)})
	}
	for k, kind := range kinds {
		having := slices.DeleteFunc(slices.Clone(profiles), func(p *Profile) bool { return len(p.counts[k]) == 0 })
		if len(having) == len(profiles) {
			r.Labels[kind.key] = frequencies(having, k)
		} else if len(having) > 0 {
			other := Inventory{Labels: frequencies(having, k)}
			for _, p := range having {
				other.Corpora = append(other.Corpora, p.Name)
			}
			r.Others[kind.key] = other
		}
	}
	return r
}

func frequencies(profiles []*Profile, kind int) (rows []Frequency) {
	totals, all := make([]int, len(profiles)), make(map[string]int)
	for i, p := range profiles {
		for label, n := range p.counts[kind] {
			totals[i] += n
			all[label] += n
		}
	}
	for _, label := range slices.Sorted(maps.Keys(all)) {
		counts := make([]int, len(profiles))
		for i, p := range profiles {
			counts[i] = p.counts[kind][label]
		}
		rows = append(rows, newFrequency(label, counts, totals))
	}
	slices.SortStableFunc(rows, func(a, b Frequency) int {
		if a.missing() && b.missing() { // by share, or a small corpus's own labels would come last
			return cmp.Compare(slices.Max(b.Percent), slices.Max(a.Percent))
		}
		return cmp.Or(cmp.Compare(b.contrast(), a.contrast()), all[b.Label]-all[a.Label])
	})
	return rows
}

func newFrequency(label string, counts, totals []int) Frequency {
	f := Frequency{Label: label, Counts: counts, Ratio: report.Number(math.NaN())}
	count, total := 0, 0
	for i, n := range counts {
		f.Percent = append(f.Percent, percent(n, totals[i]))
		count, total = count+n, total+totals[i]
	}
	term := func(observed int, expected float64) float64 {
		if observed == 0 {
			return 0
		}
		return 2 * float64(observed) * math.Log(float64(observed)/expected)
	}
	for i, n := range counts {
		expected := float64(totals[i]) * float64(count) / float64(total)
		f.G2 += term(n, expected) + term(totals[i]-n, float64(totals[i])-expected)
	}
	switch {
	case len(counts) == 1 || f.missing():
	case len(counts) == 2:
		f.Ratio = report.Number(f.Percent[0] / f.Percent[1])
	default:
		f.Ratio = report.Number(slices.Max(f.Percent) / slices.Min(f.Percent))
	}
	return f
}

func (f Frequency) missing() bool { return slices.Contains(f.Counts, 0) }

// contrast is NaN, which sorts below all else, where there is no ratio.
func (f Frequency) contrast() float64 { return math.Abs(math.Log(float64(f.Ratio))) }

// Report lays out the result.
func (r *ProfileResult) Report() *report.Report {
	var names []string
	sizes := report.NewTable("Size", "Corpus", "Sentences", "Words", "Mean length", "SD")
	for _, c := range r.Corpora {
		names = append(names, c.Name)
		sizes.Add(c.Name, c.Sentences, c.Words, c.MeanLength, c.SDLength)
	}
	out := &report.Report{Title: "Profile of " + strings.Join(names, ", ")}
	out.Table(sizes)
	if len(names) == 2 {
		out.Say("A ratio is the frequency in %s over that in %s. A G² over 11 is unlikely by chance, if words are taken as independent.", names[0], names[1])
	} else if len(names) > 2 {
		out.Say("A ratio is the highest frequency over the lowest. G² grows with the evidence that the frequencies differ.")
	}
	for _, kind := range kinds {
		if other, ok := r.Others[kind.key]; ok {
			reportKind(out, kind.title+", only in "+strings.Join(other.Corpora, " and "), other.Corpora, other.Labels)
		} else {
			reportKind(out, kind.title, names, r.Labels[kind.key])
		}
	}
	return out
}

// plotRows is how many labels a plot shows.
const plotRows = 20

func reportKind(out *report.Report, title string, names []string, rows []Frequency) {
	header := []string{"Label"}
	for _, name := range names {
		header = append(header, name, "% of "+name)
	}
	shared, only := report.NewTable(title, header...), report.NewTable(title+" not in all", append(header, "G²")...)
	plot := &report.Plot{Title: title + ": the commonest", Axis: "percent", Zero: true}
	onlyPlot := &report.Plot{Title: title + " not in all: the commonest", Axis: "percent of the corpus that has it", Series: names, Zero: true}
	if len(names) > 1 {
		shared = report.NewTable(title, slices.Concat(header, []string{"Ratio", "G²"})...)
		plot = &report.Plot{Title: title + ": the largest contrasts", Axis: "highest over lowest frequency", Zero: true, Log: true}
	}
	if len(names) == 2 {
		plot.Axis = fmt.Sprintf("← commoner in %s · commoner in %s →", names[1], names[0])
	}
	for _, f := range rows {
		row := []any{f.Label}
		var points []report.Point
		for i, n := range f.Counts {
			row, points = append(row, n, report.Fixed(f.Percent[i], 3)), append(points, report.At(f.Percent[i]))
			if n == 0 {
				points[i].Value = math.NaN()
			}
		}
		table, in := shared, plot
		switch {
		case f.missing():
			table, in, row = only, onlyPlot, append(row, report.Fixed(f.G2, 1))
		case len(names) > 1:
			row, points = append(row, f.Ratio, report.Fixed(f.G2, 1)), []report.Point{report.At(float64(f.Ratio))}
		}
		if table.Add(row...); table.Len() <= plotRows {
			in.Add(f.Label, points...)
		}
	}
	out.Table(shared)
	out.Plot(plot)
	out.Table(only)
	out.Plot(onlyPlot)
}
