package agreement

import (
	"context"
	"encoding/json"
	"math"
	"slices"
)

// Figures are the agreement on a set of sentences.
type Figures struct {
	Sentences int `json:"sentences"`
	Words     int `json:"words"`
	Scores
	// Low and High bound each score's 95% interval, from a bootstrap over
	// sentences. They are nil for a single sentence.
	Low  *Scores `json:"low,omitempty"`
	High *Scores `json:"high,omitempty"`
	// Fleiss says that kappa is Fleiss', as there are more than two annotators.
	Fleiss bool `json:"kappa_fleiss"`
	// Sampled says that alpha's expected disagreement was estimated.
	Sampled bool `json:"alpha_sampled"`
}

// Scores are the measures of agreement.
type Scores struct {
	Attachment
	// Kappa is on whole labels, over all words: Cohen's for two annotators.
	Kappa Coefficient `json:"kappa"`
	// Alpha is Krippendorff's over trees, by the squared [TreeDistance]
	// (Skjærholt 2014). It runs high: never show it alone.
	Alpha Coefficient `json:"alpha"`
}

// A Coefficient is agreement corrected for chance: 1 is perfect and 0 is chance.
// Where chance alone gives perfect agreement it is NaN, which is null in JSON.
type Coefficient float64

// MarshalJSON implements json.Marshaler.
func (c Coefficient) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(c)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(c))
}

// coefficient is one less the observed over the expected disagreement.
func coefficient(observed, expected float64) Coefficient {
	if expected < 1e-12 {
		return Coefficient(math.NaN())
	}
	return Coefficient(1 - observed/expected)
}

func (s *Scores) fields() []*float64 {
	return []*float64{&s.UPOS, &s.UAS, &s.LAS, &s.LASFull, &s.LA, (*float64)(&s.Kappa), (*float64)(&s.Alpha)}
}

// A unit is what one sentence adds to the scores, averaged over its pairs.
type unit struct {
	totals
	uses  []labelUse
	share float64 // of each use
}

type totals struct {
	words, aligned              float64
	upos, uas, las, lasFull, la float64
	trees, disagreement         float64
}

func (t *totals) add(u *totals, times float64) {
	t.words += times * u.words
	t.aligned += times * u.aligned
	t.upos += times * u.upos
	t.uas += times * u.uas
	t.las += times * u.las
	t.lasFull += times * u.lasFull
	t.la += times * u.la
	t.trees += times * u.trees
	t.disagreement += times * u.disagreement
}

// newUnit also returns the sentence's trees.
func newUnit(pairs []comparison) (u unit, trees []*tree) {
	u.share, u.uses = 1/float64(len(pairs)), pairs[0].uses
	var planted []string // whose trees there are
	for k, c := range pairs {
		u.add(&totals{
			words: float64(c.words[0]+c.words[1]) / 2, aligned: float64(c.aligned),
			upos: float64(c.upos), uas: float64(c.uas), las: float64(c.las), lasFull: float64(c.lasFull), la: float64(c.la),
			disagreement: float64(c.distance * c.distance),
		}, u.share)
		if k > 0 {
			u.uses = mergeUses(u.uses, c.uses)
		}
		for side, name := range c.annotators {
			if c.trees[side] != nil && !slices.Contains(planted, name) {
				trees, planted = append(trees, c.trees[side]), append(planted, name)
			}
		}
	}
	// The sum over m(m-1) ordered pairs, divided by m-1, is m times their mean.
	u.trees = float64(len(trees))
	u.disagreement *= u.trees
	return u, trees
}

func mergeUses(a, b []labelUse) []labelUse {
	sum := slices.Clone(a)
	for _, u := range b {
		if k := slices.IndexFunc(sum, func(v labelUse) bool { return v.label == u.label }); k >= 0 {
			sum[k].a += u.a
			sum[k].b += u.b
		} else {
			sum = append(sum, u)
		}
	}
	return sum
}

// A population is the sentences that a set of figures is about.
type population struct {
	units    []unit
	labels   int
	fleiss   bool
	expected float64 // alpha's De, which the bootstrap holds fixed
}

// scores counts each sentence the given number of times.
func (p *population) scores(times []int32) Scores {
	var sum totals
	uses := make([][2]float64, p.labels)
	for i, n := range times {
		if n == 0 {
			continue
		}
		u := &p.units[i]
		sum.add(&u.totals, float64(n))
		weight := float64(n) * u.share
		for _, use := range u.uses {
			both := &uses[use.label]
			both[0] += weight * float64(use.a)
			both[1] += weight * float64(use.b)
		}
	}
	chance := 0.0
	for _, both := range uses {
		a, b := both[0]/sum.aligned, both[1]/sum.aligned
		if p.fleiss {
			a, b = (a+b)/2, (a+b)/2
		}
		chance += a * b
	}
	return Scores{
		Attachment: Attachment{
			UPOS: percent(sum.upos, sum.words), UAS: percent(sum.uas, sum.words), LAS: percent(sum.las, sum.words),
			LASFull: percent(sum.lasFull, sum.words), LA: percent(sum.la, sum.words),
		},
		Kappa: coefficient(1-sum.la/sum.aligned, 1-chance),
		Alpha: coefficient(sum.disagreement/sum.trees, p.expected),
	}
}

func (m *measurement) figures(ctx context.Context, sentences [][]comparison, effort effort) Figures {
	f := Figures{Sentences: len(sentences)}
	p := population{units: make([]unit, 0, len(sentences)), labels: len(m.labels.names)}
	var trees []*tree
	for _, pairs := range sentences {
		u, its := newUnit(pairs)
		p.units, trees = append(p.units, u), append(trees, its...)
		f.Words += int(pairs[0].words[0])
		p.fleiss = p.fleiss || slices.ContainsFunc(pairs, func(c comparison) bool { return c.annotators != sentences[0][0].annotators })
	}
	p.expected, f.Sampled = expectedDisagreement(ctx, trees, effort)
	f.Scores, f.Fleiss = p.scores(slices.Repeat([]int32{1}, len(p.units))), p.fleiss
	if m.Quick || len(sentences) < 2 {
		return f
	}
	draws := bootstrap(ctx, len(p.units), m.Seed, p.scores)
	f.Low, f.High = new(Scores), new(Scores)
	values := make([]float64, len(draws))
	for k := range f.fields() {
		for i := range draws {
			values[i] = *draws[i].fields()[k]
		}
		*f.Low.fields()[k], *f.High.fields()[k] = Interval(values)
	}
	return f
}
