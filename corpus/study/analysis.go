package study

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"rehang/agreement"
	"rehang/internal/report"
)

// A Cell is the mean score of the models trained on one set, on one test set.
type Cell struct {
	Train      string  `json:"train"`
	Test       string  `json:"test"`
	UPOS       float64 `json:"upos"`
	LAS        float64 `json:"las"`
	UPOSSpread Spread  `json:"upos_spread"`
	LASSpread  Spread  `json:"las_spread"`
}

// A Spread is the standard deviation over the runs, and the 95% interval of the mean.
type Spread struct {
	SD   report.Number `json:"sd"`
	Low  float64       `json:"low"`
	High float64       `json:"high"`
}

// A Gain is how far the score of one set lies above that of another.
type Gain struct {
	Of   string `json:"of,omitempty"`
	Over string `json:"over,omitempty"`
	UPOS Effect `json:"upos"`
	LAS  Effect `json:"las"`
}

// An Effect is a difference in one measure.
type Effect struct {
	agreement.Difference
	ERR     report.Number `json:"error_reduction"`
	Verdict string        `json:"verdict"`
}

// A LabelScore is the recall of one tag or relation in one group's test sets.
type LabelScore struct {
	Test   string                   `json:"test"`
	Label  string                   `json:"label"`
	Words  int                      `json:"words"`           // over all splits
	Scores map[string]float64       `json:"scores"`          // by training set
	ERR    map[string]report.Number `json:"error_reduction"` // against generic
	Winner string                   `json:"winner"`          // empty for a tie
}

// fewestAuthors is how many of a group's authors must have been tested on for a
// verdict. Resampling fewer gives intervals that are far too narrow.
const fewestAuthors = 5

// tooFewAuthors is the verdict below fewestAuthors.
const tooFewAuthors = "too few authors to say"

// A trial is the models of one split and fold: one for each training set.
type trial struct {
	split    *split
	outcomes []*outcome
	// counts[train][test] has the hits of each author who is in that test set.
	counts [][][]authorHits
}

type authorHits struct {
	author int
	hits
}

func newTrials(splits []*split, outcomes []*outcome) (trials []*trial) {
	for _, s := range splits {
		for range s.folds {
			t := &trial{split: s, outcomes: outcomes[:len(s.tests)]}
			for _, o := range t.outcomes {
				t.counts = append(t.counts, countByAuthor(s, o))
			}
			trials, outcomes = append(trials, t), outcomes[len(s.tests):]
		}
	}
	return trials
}

func countByAuthor(s *split, o *outcome) [][]authorHits {
	found := make(map[*text]hits)
	for g, test := range o.Tests {
		for i, h := range test.Sentences {
			found[s.tests[g][i]] = h
		}
	}
	counts := make([][]authorHits, len(s.tests))
	for k, set := range s.tests {
		place := make(map[int]int)
		for _, t := range set {
			i := number(place, t.author)
			if i == len(counts[k]) {
				counts[k] = append(counts[k], authorHits{author: t.author})
			}
			for measure, n := range found[t] {
				counts[k][i].hits[measure] += n
			}
		}
	}
	return counts
}

// A matrix has a score for each training set and test set.
type matrix [][]float64

// scores returns one measure over the trials, with each author counted as often
// as weight says. It is not ok if that leaves a test set empty in all of them.
func scores(trials []*trial, measure int, weight func(author int) int) (m matrix, ok bool) {
	m = make(matrix, len(trials[0].counts))
	for train := range m {
		for test := range m {
			sum, n := 0.0, 0
			for _, t := range trials {
				right, words := 0, 0
				for _, a := range t.counts[train][test] {
					w := weight(a.author)
					right, words = right+w*a.hits[measure], words+w*a.hits[hitWords]
				}
				if words > 0 {
					sum, n = sum+percent(right, words), n+1
				}
			}
			if n == 0 {
				return nil, false
			}
			m[train] = append(m[train], sum/float64(n))
		}
	}
	return m, true
}

// An estimate is the matrix of one measure, in each trial and in each resample.
type estimate struct {
	observed      matrix
	trials, draws []matrix
}

// resample estimates UPOS and LAS. Each draw takes with replacement both the tested
// authors of each group, since the runs share their test sets, and the trials,
// since another training gives another model.
func resample(trials []*trial, tested [][]int, rng *rand.Rand) (upos, las *estimate) {
	upos, las = new(estimate), new(estimate)
	once := func(int) int { return 1 }
	for measure, e := range map[int]*estimate{hitUPOS: upos, hitLASFull: las} {
		e.observed, _ = scores(trials, measure, once)
		for i := range trials {
			m, _ := scores(trials[i:i+1], measure, once)
			e.trials = append(e.trials, m)
		}
	}
	// An author of several groups is drawn with the first.
	strata, last := make([][]int, len(tested)), 0
	seen := make(map[int]bool)
	for g, authors := range tested {
		for _, a := range authors {
			if !seen[a] {
				seen[a], strata[g], last = true, append(strata[g], a), max(last, a)
			}
		}
	}
	drawn, times := make([]*trial, len(trials)), make([]int, last+1)
	weight := func(author int) int { return times[author] }
	for len(las.draws) < agreement.Resamples {
		for i := range drawn {
			drawn[i] = trials[rng.IntN(len(trials))]
		}
		clear(times)
		for _, authors := range strata {
			for range authors {
				times[authors[rng.IntN(len(authors))]]++
			}
		}
		if tags, ok := scores(drawn, hitUPOS, weight); ok {
			arcs, _ := scores(drawn, hitLASFull, weight)
			upos.draws, las.draws = append(upos.draws, tags), append(las.draws, arcs)
		}
	}
	return upos, las
}

func mapMatrices(matrices []matrix, f func(matrix) float64) []float64 {
	values := make([]float64, len(matrices))
	for i, m := range matrices {
		values[i] = f(m)
	}
	return values
}

func cell(train, test int) func(matrix) float64 {
	return func(m matrix) float64 { return m[train][test] }
}

func (e *estimate) spread(of func(matrix) float64) Spread {
	_, sd := meanAndSD(mapMatrices(e.trials, of))
	low, high := agreement.Interval(mapMatrices(e.draws, of))
	return Spread{report.Number(sd), low, high}
}

func (e *estimate) effect(score, baseline func(matrix) float64, enoughAuthors bool) Effect {
	gain := func(m matrix) float64 { return score(m) - baseline(m) }
	d := agreement.NewDifference(gain(e.observed), mapMatrices(e.draws, gain))
	effect := Effect{d, report.Number(errorReduction(score(e.observed), baseline(e.observed))), d.Verdict()}
	if !enoughAuthors {
		effect.Verdict = tooFewAuthors
	}
	return effect
}

// groupMean returns the mean over the groups' cells, on the diagonal or off it.
func groupMean(own bool) func(matrix) float64 {
	return func(m matrix) float64 {
		var values []float64
		for train := range len(m) - 1 {
			for test := range len(m) - 1 {
				if (train == test) == own {
					values = append(values, m[train][test])
				}
			}
		}
		return mean(values)
	}
}

// sets names the training and the test sets.
func (r *GroupResult) sets() []string { return append(slices.Clone(r.Values), Generic) }

func (r *GroupResult) analyse(trials []*trial, rng *rand.Rand) {
	tested, enough := make([][]int, len(r.Values)), true
	for g, value := range r.Values {
		for _, t := range trials {
			for _, a := range t.counts[0][g] {
				tested[g] = append(tested[g], a.author)
			}
		}
		slices.Sort(tested[g])
		tested[g] = slices.Compact(tested[g])
		r.Groups[value].TestedAuthors = len(tested[g])
		enough = enough && len(tested[g]) >= fewestAuthors
	}
	upos, las := resample(trials, tested, rng)
	gain := func(of, over string, score, baseline func(matrix) float64) Gain {
		return Gain{of, over, upos.effect(score, baseline, enough), las.effect(score, baseline, enough)}
	}
	r.Advantage = gain("", "", groupMean(true), groupMean(false))
	sets, generic := r.sets(), len(r.Values)
	for test, own := range sets {
		for train, other := range sets {
			at := cell(train, test)
			r.Cells = append(r.Cells, Cell{other, own, at(upos.observed), at(las.observed), upos.spread(at), las.spread(at)})
			if test != generic && train != test {
				r.Gains = append(r.Gains, gain(own, other, cell(test, test), at))
			}
			if test < train && train != generic {
				r.Gaps = append(r.Gaps, gain(own, other, cell(generic, test), cell(generic, train)))
			}
		}
	}
	for g := range r.Values {
		r.Tags = append(r.Tags, r.labelScores(trials, g, func(o testOutcome) map[string]*agreement.Count { return o.Tags })...)
		r.Relations = append(r.Relations, r.labelScores(trials, g, func(o testOutcome) map[string]*agreement.Count { return o.Relations })...)
	}
}

// labelScores averages each label's recall over the runs in which it occurs.
func (r *GroupResult) labelScores(trials []*trial, group int, counts func(testOutcome) map[string]*agreement.Count) []LabelScore {
	sets := r.sets()
	recalls, words := make(map[string][][]float64), make(map[string]int)
	for _, t := range trials {
		for train, o := range t.outcomes {
			for label, c := range counts(o.Tests[group]) {
				if c.Gold == 0 {
					continue
				}
				if recalls[label] == nil {
					recalls[label] = make([][]float64, len(sets))
				}
				recalls[label][train] = append(recalls[label][train], c.Recall())
				words[label] += c.Gold
			}
		}
	}
	var scores []LabelScore
	for _, label := range slices.SortedFunc(maps.Keys(words), func(a, b string) int { return cmp.Or(words[b]-words[a], cmp.Compare(a, b)) }) {
		s := LabelScore{r.Values[group], label, words[label] / len(sets) / len(trials[0].split.folds), map[string]float64{}, map[string]report.Number{}, ""}
		best := -1.0
		for train, name := range sets {
			s.Scores[name] = mean(recalls[label][train])
			if lead := s.Scores[name] - best; lead > 1e-9 {
				best, s.Winner = s.Scores[name], name
			} else if lead > -1e-9 {
				s.Winner = ""
			}
		}
		for _, name := range r.Values {
			s.ERR[name] = report.Number(errorReduction(s.Scores[name], s.Scores[Generic]))
		}
		scores = append(scores, s)
	}
	return scores
}
