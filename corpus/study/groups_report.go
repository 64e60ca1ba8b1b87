package study

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rehang/internal/report"
)

// maxWordGap is the paper's limit on the gap between balanced groups, in percent.
const maxWordGap = 15

// Report lays out the result.
func (r *GroupResult) Report() *report.Report {
	out := &report.Report{Title: "Tagging and parsing by " + r.Key}
	if r.DryRun {
		out.Say("Nothing was trained. The study would take %s.", r.trainings())
	} else {
		r.sayFindings(out)
	}
	r.say(out)
	r.reportSizes(out)
	defer r.listSets(out)
	if r.DryRun {
		r.warnOfFewAuthors(out)
		return out
	}
	r.reportMatrix(out, "UPOS", func(c Cell) (float64, Spread) { return c.UPOS, c.UPOSSpread })
	r.reportMatrix(out, "LAS", func(c Cell) (float64, Spread) { return c.LAS, c.LASSpread })
	r.reportGains(out)
	for _, value := range r.Values {
		r.reportLabels(out, "Tags", value, r.Tags)
		r.reportLabels(out, "Relations", value, r.Relations)
	}
	r.reportTopics(out)
	return out
}

func (e Effect) String() string {
	return fmt.Sprintf("%s points (%s): %s", report.Signed(e.Points), report.Range(e.Low, e.High, 2), e.Verdict)
}

// finding answers the study's question in a sentence.
func (r *GroupResult) finding() string {
	e, control := r.Advantage.LAS, ""
	if r.Shuffled {
		control = "This is a control, with the groups dealt out to the authors at random. "
	}
	size := fmt.Sprintf("%s LAS, 95%% interval %s", report.Signed(e.Points), report.Range(e.Low, e.High, 2))
	switch {
	case e.Verdict == tooFewAuthors:
		return fmt.Sprintf("%sThere are too few authors to tell whether %s matters in training data (%s).", control, r.Key, size)
	case e.Low > 0:
		return fmt.Sprintf("%sText is parsed better by a model trained on text of the same %s (%s).", control, r.Key, size)
	case e.High < 0:
		return fmt.Sprintf("%sText is parsed worse by a model trained on text of the same %s (%s).", control, r.Key, size)
	}
	return fmt.Sprintf("%sThere is no clear sign that text is parsed better by a model trained on text of the same %s (%s).", control, r.Key, size)
}

func (r *GroupResult) trainings() string {
	return fmt.Sprintf("%s, each on about %s and tested on about %s of each group, by other authors",
		report.Count(r.Runs, "training"), report.Count(r.TrainSize, "sentence"), report.Int(r.TestSize))
}

func (r *GroupResult) warnOfFewAuthors(out *report.Report) {
	for _, value := range r.Values {
		if n := r.Groups[value].TestedAuthors; n < fewestAuthors {
			out.Say("Warning: only %s of %s would be tested, and a verdict takes %d. More --splits may help.", report.Count(n, "author"), value, fewestAuthors)
		}
	}
}

func (r *GroupResult) sayFindings(out *report.Report) {
	out.Say("%s", r.finding())
	out.Say("On a group's text, is a model trained on that group better than one trained on another? In tagging, %v. In parsing, %v.",
		r.Advantage.UPOS, r.Advantage.LAS)
	for _, g := range r.Gaps {
		out.Say("Does the generic model do better on %s text than on %s text? In tagging, %v. In parsing, %v.", g.Of, g.Over, g.UPOS, g.LAS)
	}
	out.Say("%s. The 95%% intervals resample the tested authors and the runs.", r.trainings())
}

func (r *GroupResult) reportSizes(out *report.Report) {
	t := report.NewTable("Groups", r.Key, "", "Authors", "Sentences", "Words", "Mean length", "SD", "Authors tested")
	for _, value := range r.Values {
		g := r.Groups[value]
		t.Add(value, "all", g.Before.Authors, g.Before.Sentences, g.Before.Words, g.Before.MeanLength, g.Before.SDLength)
		t.Add(value, "balanced", g.Authors, g.Sentences, g.Words, g.MeanLength, g.SDLength, g.TestedAuthors)
	}
	t.Note = fmt.Sprintf("The balanced groups differ by %.1f%% in words.", r.WordGap)
	if r.WordGap > maxWordGap {
		t.Note += fmt.Sprintf(" Warning: that is over the limit of %d%%, so length may explain a difference.", maxWordGap)
	}
	var left []string
	for why, n := range map[string]int{
		"in no chosen group": r.LeftOut.NoGroup, "with no author": r.LeftOut.NoAuthor,
		"with no tree": r.LeftOut.NoTree, "with no match in length": r.LeftOut.Unmatched,
	} {
		if n > 0 {
			left = append(left, report.Count(n, "sentence")+" "+why)
		}
	}
	slices.Sort(left)
	if len(left) > 0 {
		t.Note += " Left out: " + strings.Join(left, "; ") + "."
	}
	out.Table(t)

	sources := report.NewTable("How the labels were obtained", "Source", "Sentences")
	for _, source := range slices.Sorted(maps.Keys(r.Sources)) {
		sources.Add(source, r.Sources[source])
	}
	out.Table(sources)
}

func (r *GroupResult) reportMatrix(out *report.Report, measure string, of func(Cell) (float64, Spread)) {
	header := []string{"Tested on"}
	plot := &report.Plot{Title: measure + " by test set", Axis: measure + ", with its 95% interval"}
	for _, name := range r.sets() {
		header, plot.Series = append(header, name, "SD"), append(plot.Series, "trained on "+name)
	}
	t := report.NewTable(measure+", by training set", header...)
	for cells := range slices.Chunk(r.Cells, len(r.Values)+1) {
		row := []any{cells[0].Test}
		var points []report.Point
		for _, c := range cells {
			score, spread := of(c)
			row, points = append(row, score, spread.SD), append(points, report.Point{Value: score, Low: spread.Low, High: spread.High})
		}
		t.Add(row...)
		plot.Add("tested on "+cells[0].Test, points...)
	}
	out.Table(t)
	out.Plot(plot)
}

func (r *GroupResult) reportGains(out *report.Report) {
	t := report.NewTable("Gains, of each group's own model on its text", "Group", "Over", "Measure", "Points", "95% interval", "ERR", "Verdict")
	t.Note = "ERR is the percentage of the other model's errors that are avoided. A gain here can also mean that one group's text is better training data for all."
	plot := &report.Plot{Title: "Gains of each group's own model", Axis: "points, with the 95% interval", Series: []string{"UPOS", "LAS"}, Zero: true}
	for _, g := range r.Gains {
		for k, e := range []Effect{g.UPOS, g.LAS} {
			t.Add(g.Of, g.Over, plot.Series[k], report.Signed(e.Points), report.Range(e.Low, e.High, 2), e.ERR, e.Verdict)
		}
		plot.Add(g.Of+" over "+g.Over, g.UPOS.point(), g.LAS.point())
	}
	plot.Add("own over other, on average", r.Advantage.UPOS.point(), r.Advantage.LAS.point())
	out.Table(t)
	out.Plot(plot)
}

func (e Effect) point() report.Point { return report.Point{Value: e.Points, Low: e.Low, High: e.High} }

func (r *GroupResult) reportLabels(out *report.Report, kind, test string, scores []LabelScore) {
	header := append([]string{"Label", "Words"}, r.sets()...)
	for _, value := range r.Values {
		header = append(header, "ERR "+value)
	}
	t := report.NewTable(kind+" in "+test+" text, by training set", append(header, "Best")...)
	wins := 0
	for _, s := range scores {
		if s.Test != test {
			continue
		}
		row := []any{cmp.Or(s.Label, "_"), s.Words}
		for _, name := range r.sets() {
			row = append(row, s.Scores[name])
		}
		for _, name := range r.Values {
			row = append(row, s.ERR[name])
		}
		t.Add(append(row, cmp.Or(s.Winner, "tie"))...)
		if s.Winner == Generic {
			wins++
		}
	}
	t.Note = fmt.Sprintf("Recall, and error reduction against generic, which is best for %d of %d. These differences are not tested; for rare labels they are mostly noise.", wins, t.Len())
	out.Table(t)
}

func (r *GroupResult) reportTopics(out *report.Report) {
	if r.Topics == nil {
		out.Say("Topics were not checked: a group has no words tagged NOUN, PROPN, VERB, ADJ or ADV.")
		return
	}
	t := report.NewTable("Topics, in percent of each group's documents", append([]string{"Words"}, r.Values...)...)
	plot := &report.Plot{Title: "Share of each topic", Axis: "percent", Series: r.Values, Zero: true}
	for k, words := range r.Topics.Words {
		row := []any{strings.Join(words, " ")}
		var points []report.Point
		for _, value := range r.Values {
			share := 100 * r.Topics.Shares[value][k]
			row, points = append(row, report.Fixed(share, 1)), append(points, report.At(share))
		}
		t.Add(row...)
		plot.Add(strings.Join(words, " "), points...)
	}
	out.Table(t)
	out.Plot(plot)
	for _, o := range r.Topics.Overlaps {
		verdict := "there is no sign that their topics differ"
		if o.R < o.Low {
			verdict = "their topics differ, which may explain a difference in scores"
		}
		out.Say("The topics of %s and %s correlate at r = %s. Groups drawn at random give %s, so %s.",
			o.Groups[0], o.Groups[1], report.Fixed(float64(o.R), 2), report.Range(float64(o.Low), float64(o.High), 2), verdict)
	}
}
