package suspects

import (
	"math"
	"math/rand/v2"
	"slices"

	"rehang/conllu"
	"rehang/parser"
)

// An arcModel is a cloze model that chooses among a word's readings.
type arcModel struct {
	*cloze
	corpus   *corpus
	readings []reading // one for each option
}

func newArcModel(c *corpus) *arcModel { return &arcModel{cloze: newCloze(len(c.labels)), corpus: c} }

// ask puts the question which of some readings a word has.
func (m *arcModel) ask(t *tree, word int, readings ...reading) {
	m.begin()
	m.readings = m.readings[:0]
	m.offer(t, word, 0, readings...)
}

// offer adds readings to the question. Neighbours with one head share their features.
func (m *arcModel) offer(t *tree, word int, standsFor float32, readings ...reading) {
	n, o := &t.nodes[word], option{standsFor: standsFor}
	var uses []use
	for i, r := range readings {
		if i == 0 || r.head != readings[i-1].head {
			o.from = len(m.features)
			m.features = t.features(m.features, word, r.head)
			o.to, uses = len(m.features), n.uses
			if r.head != n.head {
				uses = m.corpus.usesOf(t.wordPair(word, r.head))
			}
		}
		o.class, o.precedent = r.label, precedent(elsewhere(uses, r, n.reading).count)
		m.options, m.readings = append(m.options, o), append(m.readings, r)
	}
}

// askLabel keeps the head, and tries the labels that the word's tag ever has.
func (m *arcModel) askLabel(t *tree, word int) {
	n := &t.nodes[word]
	var room [64]reading
	readings := append(room[:0], n.reading)
	for _, label := range m.corpus.labelsOfTag[n.tag] {
		if label != n.label && n.head != 0 {
			readings = append(readings, reading{n.head, label})
		}
	}
	m.ask(t, word, readings...)
}

// headWindow bounds the heads that are weighed, so that time is linear in length.
const headWindow = 30

// askHead keeps the label, and tries the heads that leave a tree. Most of them are
// of a kind that the label hardly ever has, so they are drawn by how usual they are,
// and each stands for those not drawn (Bengio and Senécal 2003). With no rng, the
// usual ones are taken.
func (m *arcModel) askHead(t *tree, word int, rng *rand.Rand) {
	const (
		drawn      = 6    // about so many, if all are alike
		leastShare = 0.02 // of the draws, for a kind that is never seen
	)
	n := &t.nodes[word]
	m.ask(t, word, n.reading)
	var heads [2 * headWindow]int
	var counts [2 * headWindow]float32
	k, total := 0, float32(0)
	for head := max(word-headWindow, 1); head <= min(word+headWindow, len(t.Words)); head++ {
		if !t.below(head, word) {
			heads[k], counts[k] = head, *m.corpus.kindCount(t, word, head)
			k, total = k+1, total+counts[k]
		}
	}
	for i, head := range heads[:k] {
		switch share := min(drawn*counts[i]/(total+1)+leastShare, 1); {
		case head == n.head:
		case share == 1, rng == nil && share > 2*leastShare:
			m.offer(t, word, 0, reading{head, n.label})
		case rng != nil && rng.Float32() < share:
			m.offer(t, word, -float32(math.Log(float64(share))), reading{head, n.label})
		}
	}
}

// verdict returns the surprise of the annotated reading, and the likeliest other.
func (m *arcModel) verdict() (surprise float64, rival reading) {
	surprise, i := m.judge()
	return surprise, m.readings[i]
}

// An opinion is what the parser thinks of one word. With no parser it is zero.
type opinion struct {
	of   func(reading) float64
	best []reading
}

// parserReadings is how many of the parser's readings may become the suggestion.
const parserReadings = 5

func (j *jury) opinion(a *parser.Analysis, word int) (o opinion) {
	if a == nil {
		return o
	}
	// The floor keeps a label that the parser never met from outweighing all else.
	o.of = func(r reading) float64 { return a.Prob(word, r.head, j.labels[r.label]) + 1e-7 }
	for _, r := range a.Readings(word, parserReadings) {
		if label, known := j.labelIDs[r.Deprel]; known {
			o.best = append(o.best, reading{r.Head, label})
		}
	}
	return o
}

// What has been annotated alike more than usual times, and never otherwise, needs no model.
const usual = 5

// examineArc returns a suspect if another reading suits a word better.
func (j *jury) examineArc(t *tree, word int, analysis *parser.Analysis) (s Suspect, found bool) {
	now, o := t.nodes[word].reading, j.opinion(analysis, word)
	if uses := t.nodes[word].uses; o.of == nil && len(uses) == 1 && uses[0].count > usual {
		return s, false
	}
	j.label.askLabel(t, word)
	labelSurprise, relabelled := j.label.verdict()
	j.heads.askHead(t, word, nil)
	headSurprise, moved := j.heads.verdict()
	if max(labelSurprise, headSurprise) < math.Ln2 && (len(o.best) == 0 || o.best[0] == now) {
		return s, false
	}
	better := j.choose(t, word, append([]reading{now, relabelled, moved}, o.best...), o)
	if better == now {
		return s, false
	}
	s = t.suspect(word)
	s.Head, s.Deprel, s.Column = better.head, j.labels[better.label], conllu.Head
	if better.head == now.head {
		s.Column = conllu.Deprel
	}
	// A rare label surprises each model that predicts it, and so does any head among many.
	rarity := j.rarity(now.label)
	s.Score = labelSurprise - rarity + headSurprise - math.Log(float64(len(t.Words)))
	if o.of != nil {
		s.Score += -math.Log(o.of(now)) - rarity
	}
	// Models that are at a loss fall back on a common label, so a rare suggestion says
	// more. So does one that the same two words have elsewhere.
	same := elsewhere(j.usesOf(t.wordPair(word, better.head)), better, now)
	s.Score += j.rarity(better.label) - usualRarity + precedentWeight*float64(precedent(same.count))
	j.explain(&s, t, better, o)
	return s, true
}

const (
	usualRarity     = 3.5 // of a suggested label; it keeps arcs on the other columns' scale
	precedentWeight = 3
)

// rarity returns the surprise of a label, in nats, with nothing else known.
func (c *corpus) rarity(label int) float64 {
	return math.Log(float64(c.words) / float64(c.labelCounts[label]))
}

// choose returns the reading that the models together find likeliest.
func (j *jury) choose(t *tree, word int, readings []reading, o opinion) reading {
	j.label.ask(t, word, readings...)
	j.heads.ask(t, word, readings...)
	votes := j.label.solve()
	for i, score := range j.heads.solve() {
		votes[i] += score
		if o.of != nil {
			votes[i] += math.Log(o.of(readings[i]))
		}
	}
	return readings[slices.Index(votes, slices.Max(votes))]
}
