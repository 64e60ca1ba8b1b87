package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/corpus/internal/jobs"
	"rehang/corpus/metadata"
	"rehang/internal/report"
	"rehang/parser"
)

// A Corpus is sentences under the name that a report gives them.
type Corpus struct {
	Name      string
	Sentences []*conllu.Sentence
}

// MixOptions define a study of mixing.
type MixOptions struct {
	Base, Add Corpus
	Tests     []Corpus
	Weights   []float64           // copies of the added half; gains are over the first
	Metadata  metadata.Supplement // for the genres of Add
}

// A MixResult is the outcome of a study of mixing.
type MixResult struct {
	Record
	Runs  int        `json:"runs"`
	Base  Part       `json:"base"`
	Added Part       `json:"added"` // the half that is trained on
	Tests []Part     `json:"tests"` // the other half comes first
	Cells []MixScore `json:"cells"`
}

// A Part is a set of sentences that is trained or tested on.
type Part struct {
	Name      string         `json:"name"`
	Sentences int            `json:"sentences"`
	Words     int            `json:"words"`
	NoTree    int            `json:"no_tree"`          // sentences left out
	Genres    map[string]int `json:"genres,omitempty"` // in words
	// Seen counts the sentences of a test set that are also trained on, if they
	// are too long to be the same by chance.
	Seen int `json:"seen,omitempty"`

	examples, sources []*conllu.Sentence // for training, and as the corpus has them
}

// A MixScore is the score of one weight's model on one test set.
type MixScore struct {
	Weight float64 `json:"weight"`
	Test   string  `json:"test"`
	agreement.Attachment
	Gain *agreement.Contrast `json:"gain,omitempty"` // over the first weight
}

// Mix trains on the base corpus with so many copies of half the added one, and
// tests on its other half and on each further test set.
func Mix(ctx context.Context, opts MixOptions, runner *Runner) (*MixResult, error) {
	r := &MixResult{Record: runner.record(), Runs: len(opts.Weights), Base: newPart(opts.Base)}
	added, held, err := halve(opts.Add, opts.Metadata, rand.New(rand.NewPCG(runner.Seed, 2014)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", opts.Add.Name, err)
	}
	r.Added, r.Tests = added, []Part{held}
	for _, c := range opts.Tests {
		r.Tests = append(r.Tests, newPart(c))
	}
	for _, p := range append([]Part{r.Base, r.Added}, r.Tests...) {
		if p.Sentences == 0 {
			return nil, fmt.Errorf("%s: no sentence has a tree", p.Name)
		}
	}
	r.countSeen()
	if err := r.keepSets(runner); err != nil || runner.DryRun {
		return r, err
	}

	var tests [][]*conllu.Sentence
	for _, p := range r.Tests {
		tests = append(tests, p.examples)
	}
	runs := make([]run, len(opts.Weights))
	for i, weight := range opts.Weights {
		runs[i] = run{train: []parser.Corpus{{Sentences: r.Base.examples}}, tests: tests, seed: runner.Seed}
		if weight > 0 {
			runs[i].train = append(runs[i].train, parser.Corpus{Sentences: added.examples, Weight: weight})
		}
	}
	outcomes, err := runner.do(ctx, runs)
	if err != nil {
		return nil, err
	}
	for k, test := range r.Tests {
		first := outcomes[0].Tests[k].evaluation()
		for i, o := range outcomes {
			e := o.Tests[k].evaluation()
			score := MixScore{Weight: opts.Weights[i], Test: test.Name, Attachment: e.Attachment()}
			if i > 0 {
				gain, err := agreement.Compare(ctx, first, e, runner.Seed)
				if err != nil {
					return nil, err
				}
				score.Gain = &gain
			}
			r.Cells = append(r.Cells, score)
		}
	}
	return r, nil
}

func (t testOutcome) evaluation() *agreement.Evaluation {
	e := new(agreement.Evaluation)
	for _, h := range t.Sentences {
		e.BySentence = append(e.BySentence, h.tally())
		e.Merge(h.tally())
	}
	return e
}

func newPart(c Corpus) Part {
	p := Part{Name: c.Name}
	p.add(c.Sentences, "")
	return p
}

func (p *Part) add(sentences []*conllu.Sentence, genre string) {
	for _, s := range sentences {
		example := jobs.Example(s)
		if example == nil {
			p.NoTree++
			continue
		}
		p.examples, p.Sentences, p.Words = append(p.examples, example), p.Sentences+1, p.Words+len(s.Words)
		p.sources = append(p.sources, s)
		if genre != "" {
			p.Genres[genre] += len(s.Words)
		}
	}
}

// halve deals the documents of each genre, in random order, to whichever half has
// fewer words of that genre or, failing that, fewer in all.
func halve(c Corpus, src metadata.Supplement, rng *rand.Rand) (train, test Part, err error) {
	genres, err := src.Optional(c.Sentences, metadata.Genre)
	docs := metadata.Documents(c.Sentences)
	if err == nil && len(docs) < 2 {
		err = errors.New(`it is one document, and is to be halved by document; mark where others begin with "# newdoc"`)
	}
	if err != nil {
		return train, test, err
	}
	shuffle(docs, rng)
	train, test = Part{Name: c.Name + " (first half)", Genres: map[string]int{}}, Part{Name: c.Name + " (other half)", Genres: map[string]int{}}
	for _, d := range docs {
		genre, half := genres[d.Start], &train
		if lead := train.Genres[genre] - test.Genres[genre]; lead > 0 || lead == 0 && train.Words > test.Words {
			half = &test
		}
		half.add(c.Sentences[d.Start:d.End], genre)
	}
	return train, test, nil
}

func (r *MixResult) countSeen() {
	const chance = 8 // shorter sentences, such as greetings, recur in any corpus
	trained := make(map[string]bool)
	for _, s := range slices.Concat(r.Base.examples, r.Added.examples) {
		if len(s.Words) >= chance {
			trained[s.Spell()] = true
		}
	}
	for k := range r.Tests {
		for _, s := range r.Tests[k].examples {
			if trained[s.Spell()] {
				r.Tests[k].Seen++
			}
		}
	}
}

// sayFindings gives, for each test set, the gain from the first weight to the second, and the best score.
func (r *MixResult) sayFindings(out *report.Report) {
	if r.DryRun {
		out.Say("Nothing was trained. The study would take %s.", report.Count(r.Runs, "training"))
		return
	}
	for cells := range slices.Chunk(r.Cells, r.Runs) {
		if len(cells) == 1 {
			out.Say("On %s, LAS is %.2f at weight %v.", cells[0].Test, cells[0].LAS, cells[0].Weight)
			continue
		}
		next, best := cells[1], slices.MaxFunc(cells, func(a, b MixScore) int { return cmp.Compare(a.LAS, b.LAS) })
		d, highest := next.Gain.LAS, ""
		if len(cells) > 2 {
			highest = fmt.Sprintf(" The highest is %.2f, at weight %v.", best.LAS, best.Weight)
		}
		out.Say("On %s, giving %s the weight %v takes LAS from %.2f to %.2f (%s, 95%% interval %s): %s.%s",
			next.Test, r.Added.Name, next.Weight, cells[0].LAS, next.LAS, report.Signed(d.Points), report.Range(d.Low, d.High, 2), d.Verdict(), highest)
	}
}

// Report lays out the result.
func (r *MixResult) Report() *report.Report {
	out := &report.Report{Title: "Adding " + r.Added.Name + " to " + r.Base.Name}
	r.sayFindings(out)
	r.say(out)
	defer r.listSets(out)
	parts := report.NewTable("Data", "Corpus", "Use", "Sentences", "Words", "Left out")
	parts.Add(r.Base.Name, "base", r.Base.Sentences, r.Base.Words, r.Base.NoTree)
	parts.Add(r.Added.Name, "added", r.Added.Sentences, r.Added.Words, r.Added.NoTree)
	for _, p := range r.Tests {
		parts.Add(p.Name, "test", p.Sentences, p.Words, p.NoTree)
	}
	out.Table(parts)
	for _, p := range r.Tests {
		if p.Seen > 0 {
			out.Say("%s of %s (%.1f%%) also occur in the training data, which raises its scores.",
				report.Count(p.Seen, "longer sentence"), p.Name, percent(p.Seen, p.Sentences))
		}
	}
	genres := report.NewTable("Genres, in words", "Genre", "Added", "Tested")
	all := maps.Clone(r.Added.Genres)
	maps.Copy(all, r.Tests[0].Genres)
	for _, genre := range slices.Sorted(maps.Keys(all)) {
		genres.Add(genre, r.Added.Genres[genre], r.Tests[0].Genres[genre])
	}
	out.Table(genres)

	scores := report.NewTable("Scores", "Test", "Weight", "LAS", "UAS", "LA", "LAS gain", "95% interval", "Verdict")
	scores.Note = "Gains are over the first weight. The intervals resample test sentences; each weight is one training, and another seed gives a slightly different model."
	plot := &report.Plot{Title: "Gain in LAS", Axis: "points, with the 95% interval", Zero: true}
	for cells := range slices.Chunk(r.Cells, r.Runs) {
		var points []report.Point
		for _, c := range cells {
			weight := strconv.FormatFloat(c.Weight, 'f', -1, 64)
			row := []any{c.Test, report.Fixed(c.Weight, -1), c.LAS, c.UAS, c.LA}
			if c.Gain != nil {
				d := c.Gain.LAS
				row = append(row, report.Signed(d.Points), report.Range(d.Low, d.High, 2), d.Verdict())
				points = append(points, Effect{Difference: d}.point())
				if len(plot.Series) < len(points) {
					plot.Series = append(plot.Series, "weight "+weight)
				}
			}
			scores.Add(row...)
		}
		if len(points) > 0 {
			plot.Add(cells[0].Test, points...)
		}
	}
	out.Table(scores)
	out.Plot(plot)
	return out
}
