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
	r := &ProfileResult{Labels: make(map[string][]Frequency)}
	for _, p := range profiles {
		r.Corpora = append(r.Corpora, NamedSize{p.Name, sizeOfLengths(p.lengths)})
	}
	for k, kind := range kinds {
		totals, all := make([]int, len(profiles)), make(map[string]int)
		for i, p := range profiles {
			for label, n := range p.counts[k] {
				totals[i] += n
				all[label] += n
			}
		}
		if slices.Contains(totals, 0) {
			continue
		}
		var rows []Frequency
		for _, label := range slices.Sorted(maps.Keys(all)) {
			counts := make([]int, len(profiles))
			for i, p := range profiles {
				counts[i] = p.counts[k][label]
			}
			rows = append(rows, newFrequency(label, counts, totals))
		}
		slices.SortStableFunc(rows, func(a, b Frequency) int {
			return cmp.Or(cmp.Compare(b.contrast(), a.contrast()), all[b.Label]-all[a.Label])
		})
		r.Labels[kind.key] = rows
	}
	return r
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
		reportKind(out, kind.title, names, r.Labels[kind.key])
	}
	return out
}

func reportKind(out *report.Report, title string, names []string, rows []Frequency) {
	header := []string{"Label"}
	for _, name := range names {
		header = append(header, name+" %")
	}
	header = append(header, "Count")
	if len(names) > 1 {
		header = append(header, "Ratio", "G²")
	}
	shared := report.NewTable(title, header...)
	only := report.NewTable(title+" not in all, as counts", append([]string{"Label"}, names...)...)
	plot := &report.Plot{Title: title + ": the largest contrasts", Axis: "highest over lowest frequency", Zero: true, Log: true}
	if len(names) == 2 {
		plot.Axis = fmt.Sprintf("← commoner in %s · commoner in %s →", names[1], names[0])
	}
	for _, f := range rows {
		row, count := []any{f.Label}, 0
		for i, n := range f.Counts {
			count += n
			if f.missing() {
				row = append(row, n)
			} else {
				row = append(row, report.Fixed(f.Percent[i], 3))
			}
		}
		switch {
		case f.missing():
			only.Add(row...)
		case len(names) == 1:
			shared.Add(append(row, count)...)
		default:
			shared.Add(append(row, count, f.Ratio, report.Fixed(f.G2, 1))...)
			if shared.Len() <= 20 {
				plot.Add(f.Label, report.At(float64(f.Ratio)))
			}
		}
	}
	out.Table(shared)
	out.Plot(plot)
	out.Table(only)
}
