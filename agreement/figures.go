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
	// Sampled says that alpha's expected disagreement was estimated, or its observed one too.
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
	Morphology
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

func (s *Scores) fields() [9]*float64 {
	return [...]*float64{&s.UPOS, &s.UAS, &s.LAS, &s.LASFull, &s.LA, (*float64)(&s.Kappa), (*float64)(&s.Alpha),
		(*float64)(&s.Lemma), (*float64)(&s.Feats)}
}

// The sums that the scores follow from. After these come two for each label:
// its uses by the first of a pair, and by the second.
const (
	sumWords = iota
	sumAligned
	sumUPOS
	sumUAS
	sumLAS
	sumLASFull
	sumLA
	sumLemma
	sumFeats
	sumWithLemma
	sumWithFeats
	sumTrees
	sumDisagreement
	sumLabels
)

// manyPairs is where one term for each sum is fewer than those of the pairs.
const manyPairs = 10

// A population is the sentences that a set of figures is about.
type population struct {
	sentences [][]comparison
	trees     []int32           // how many each sentence has in alpha
	summed    map[int][]float64 // the terms of sentences with many pairs, added up once for all draws
	fleiss    bool
	expected  float64 // alpha's De, which the bootstrap holds fixed
}

// terms gives what a sentence adds to the sums: the mean over its pairs.
func (p *population) terms(sentence int, add func(sum int, value float64)) {
	if sums, ok := p.summed[sentence]; ok {
		for sum, value := range sums {
			add(sum, value)
		}
		return
	}
	pairs, trees := p.sentences[sentence], float64(p.trees[sentence])
	share, measured := 1/float64(len(pairs)), 0
	for k := range pairs {
		if pairs[k].distance != unmeasured {
			measured++
		}
	}
	add(sumTrees, trees)
	for k := range pairs {
		c := &pairs[k]
		add(sumWords, share*float64(c.words[0]+c.words[1])/2)
		for i, n := range [...]int32{c.aligned, c.upos, c.uas, c.las, c.lasFull, c.la, c.lemma, c.feats, c.withLemma, c.withFeats} {
			add(sumAligned+i, share*float64(n))
		}
		// The sum over m(m-1) ordered pairs, divided by m-1, is m times their mean.
		if c.distance != unmeasured {
			add(sumDisagreement, 1/float64(measured)*trees*float64(c.distance*c.distance))
		}
		for _, use := range c.uses {
			add(sumLabels+2*int(use.label), share*float64(use.a))
			add(sumLabels+2*int(use.label)+1, share*float64(use.b))
		}
	}
}

func (p *population) scores(sums []float64) Scores {
	words, aligned, chance := sums[sumWords], sums[sumAligned], 0.0
	for uses := range slices.Chunk(sums[sumLabels:], 2) {
		a, b := uses[0]/aligned, uses[1]/aligned
		if p.fleiss {
			a, b = (a+b)/2, (a+b)/2
		}
		chance += a * b
	}
	return Scores{
		Attachment: Attachment{
			UPOS: percent(sums[sumUPOS], words), UAS: percent(sums[sumUAS], words), LAS: percent(sums[sumLAS], words),
			LASFull: percent(sums[sumLASFull], words), LA: percent(sums[sumLA], words),
		},
		Kappa: coefficient(1-sums[sumLA]/aligned, 1-chance),
		Alpha: coefficient(sums[sumDisagreement]/sums[sumTrees], p.expected),
		Morphology: Morphology{
			Lemma: share(sums[sumLemma], words, sums[sumWithLemma]), Feats: share(sums[sumFeats], words, sums[sumWithFeats]),
		},
	}
}

// appendTrees appends the tree of each annotator in a sentence's pairs.
func appendTrees(trees []*tree, pairs []comparison) []*tree {
	seen := map[string]bool{}
	for _, c := range pairs {
		for side, name := range c.annotators {
			if c.trees[side] != nil && !seen[name] {
				trees, seen[name] = append(trees, c.trees[side]), true
			}
		}
	}
	return trees
}

func (m *measurement) figures(ctx context.Context, sentences [][]comparison, effort effort) Figures {
	f := Figures{Sentences: len(sentences)}
	p := population{sentences: sentences, trees: make([]int32, len(sentences)), summed: map[int][]float64{}}
	var trees []*tree
	for i, pairs := range sentences {
		if before := len(trees); effort != noEffort {
			trees = appendTrees(trees, pairs)
			p.trees[i] = int32(len(trees) - before)
		}
		f.Words += int(pairs[0].words[0])
		p.fleiss = p.fleiss || slices.ContainsFunc(pairs, func(c comparison) bool { return c.annotators != sentences[0][0].annotators })
	}
	p.expected, f.Sampled = expectedDisagreement(ctx, trees, effort)
	s := sample{len(sentences), sumLabels + 2*len(m.labels.names), p.terms}
	for i, pairs := range sentences {
		if len(pairs) > manyPairs {
			p.summed[i] = sample{1, s.sums, func(_ int, add func(int, float64)) { p.terms(i, add) }}.total()
		}
		f.Sampled = f.Sampled || len(pairs) > MaxPairs && p.trees[i] > 0
	}
	f.Scores, f.Fleiss = p.scores(s.total()), p.fleiss
	if m.Quick || effort == noEffort || len(sentences) < 2 {
		return f
	}
	draws := make([]Scores, Resamples)
	for i, sums := range s.bootstrap(ctx, m.Seed) {
		draws[i] = p.scores(sums)
	}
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
