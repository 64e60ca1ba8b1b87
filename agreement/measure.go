package agreement

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// MeasureOptions adjust [Measure].
type MeasureOptions struct {
	Seed uint64 // of the bootstrap
	// Quick leaves out what takes time, for a screen that must not wait: alpha is
	// undefined and there are no intervals.
	Quick bool
}

// StartKey is the breakdown that [Measure] adds by the source of the trees that
// annotators began from.
const StartKey = "start"

// MaxPairs is the most pairs of annotators that are each measured in full: those
// of 45 people. With more, a [Pair] has no intervals and no alpha, and a sentence
// that has more gives about that many, drawn at random, to alpha.
const MaxPairs = 1000

// A Report is the agreement between annotators.
type Report struct {
	Figures
	Annotators []string           `json:"annotators"`
	Pairs      []Pair             `json:"pairs"`
	Groups     map[string][]Group `json:"groups,omitempty"` // by key
	Labels     []Label            `json:"labels"`           // commonest first
	Confusions []Confusion        `json:"confusions"`       // commonest first
	Features   []Feature          `json:"features"`         // commonest first
	// The confusions of the other columns, commonest first. Those of features are
	// of one at a time, such as "Case=Acc" and "Case=Nom", or "Case=_" for none.
	LemmaConfusions []Confusion   `json:"lemma_confusions"`
	UPOSConfusions  []Confusion   `json:"upos_confusions"`
	FeatsConfusions []Confusion   `json:"feats_confusions"`
	Gold            []AgainstGold `json:"gold,omitempty"`
	// AwaitingGold counts the items that annotators differ on and that have no
	// gold. While there are any, scores against gold leave out the hard cases.
	AwaitingGold int        `json:"awaiting_gold"`
	Anchoring    *Anchoring `json:"anchoring,omitempty"`
	Skipped      Skipped    `json:"skipped"`
}

// A Pair is the agreement of two annotators on the sentences that both finished.
type Pair struct {
	Annotators [2]string `json:"annotators"`
	Figures
}

// A Group is the agreement on the items that share a value of some key.
type Group struct {
	Value string `json:"value"`
	Figures
}

// Skipped has the IDs of the items that were left out.
type Skipped struct {
	Single    []string `json:"single,omitempty"`     // fewer than two annotations have heads
	OtherText []string `json:"other_text,omitempty"` // no two have the same characters
	TooLong   []string `json:"too_long,omitempty"`   // left out of alpha only: see MaxAlphaWords
}

// Measure returns the agreement between the annotators of items, using all
// cores. Its errors are those of items and ctx. It is done with each item before
// it takes the next, and keeps about 60 bytes for each word.
//
// Versions of a sentence that divide it into other words are aligned, and the
// scores are then F1. With more than two annotations of a sentence, its pairs
// are averaged; sentences weigh by their words.
func Measure(ctx context.Context, items iter.Seq2[Item, error], opts MeasureOptions) (*Report, error) {
	m := newMeasurement(opts)
	for item, err := range items {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		m.add(&item)
		m.items++
	}
	r := &Report{Annotators: slices.Sorted(maps.Keys(m.annotators)), AwaitingGold: m.awaitingGold, Skipped: m.skipped}
	r.Labels, r.Features = m.labelReport(m.labels.names), m.featureReport()
	r.Confusions, r.LemmaConfusions = m.confused.labels.report(), m.confused.lemmas.report()
	r.UPOSConfusions, r.FeatsConfusions = m.confused.tags.report(), m.confused.feats.report()
	r.Gold, r.Anchoring = m.goldReport(), m.anchoringReport()

	onAllCores(ctx, len(m.sentences), func(r *ruler, i int) {
		pairs, rng := m.sentences[i], rand.New(rand.NewPCG(m.Seed, uint64(i)))
		for k := range pairs {
			if c := &pairs[k]; len(pairs) > MaxPairs && rng.IntN(len(pairs)) >= MaxPairs {
				c.distance = unmeasured
			} else if c.trees[0] != c.trees[1] {
				c.distance = int32(r.distance(c.trees[0], c.trees[1]))
			}
		}
	})
	r.Figures = m.figures(ctx, m.sentences, wholeEffort)
	r.Pairs = m.pairReport(ctx, r.Figures)
	r.Groups = m.groupReport(ctx, r.Figures)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return r, nil
}

// A measurement is the state of one call of Measure.
type measurement struct {
	MeasureOptions
	alignment
	details
	items        int // taken so far
	annotators   map[string]bool
	sentences    [][]comparison                       // for each item that is counted, its pairs
	groups       map[string]map[string][][]comparison // the sentences, by key and value
	labels       *labelSet
	uses         []labelUse // scratch
	awaitingGold int
	skipped      Skipped
}

func newMeasurement(opts MeasureOptions) *measurement {
	return &measurement{
		MeasureOptions: opts,
		details:        newDetails(),
		annotators:     make(map[string]bool),
		groups:         make(map[string]map[string][][]comparison),
		labels:         newLabelSet(),
	}
}

// A version is an annotation, with what is derived from it alone.
type version struct {
	Annotation
	tree    *tree   // nil if alpha leaves it out
	changed []bool  // by word: it differs from Start; nil with no starting tree
	labels  []int32 // by word
	forms   string  // for a Reading; made when it is first needed
}

// A comparison is what is kept of two annotations of one item, in the order of
// their annotators' names.
type comparison struct {
	annotators [2]string
	trees      [2]*tree // one and the same, if they are equal
	uses       []labelUse

	words                       [2]int32
	aligned                     int32
	upos, uas, las, lasFull, la int32 // the words that agree
	distance                    int32
	morphTally
}

// unmeasured is the distance of a pair that was not drawn for alpha.
const unmeasured = -1

// A labelUse is how often each of two annotators gave a label.
type labelUse struct{ label, a, b int32 }

func (c comparison) differs() bool { return 2*min(c.lasFull, c.lemma, c.feats) < c.words[0]+c.words[1] }

// add compares each two finished annotations of an item.
func (m *measurement) add(item *Item) {
	item.ID = strings.Clone(item.ID) // it may be part of a large buffer
	versions := m.versions(item)
	tooLong := slices.ContainsFunc(versions, func(v version) bool { return len(v.Sentence.Words) > MaxAlphaWords })
	if len(versions) > 1 && !tooLong && !m.Quick {
		m.plantTrees(versions)
	}
	pairs := make([]comparison, 0, len(versions)*(len(versions)-1)/2)
	for i := range versions {
		for j := i + 1; j < len(versions); j++ {
			if a, b := &versions[i], &versions[j]; m.alignPair(a.Sentence, b.Sentence) {
				pairs = append(pairs, m.compare(item, a, b))
			}
		}
	}
	switch {
	case len(versions) < 2:
		m.skipped.Single = append(m.skipped.Single, item.ID)
		return
	case len(pairs) == 0:
		m.skipped.OtherText = append(m.skipped.OtherText, item.ID)
		return
	case tooLong:
		m.skipped.TooLong = append(m.skipped.TooLong, item.ID)
	}
	m.sentences = append(m.sentences, pairs)
	if item.Gold == nil && slices.ContainsFunc(pairs, comparison.differs) {
		m.awaitingGold++
	}
	for key, value := range item.Groups {
		m.join(key, value, pairs)
	}
	if _, taken := item.Groups[StartKey]; !taken {
		m.join(StartKey, sources(item), pairs)
	}
}

// versions returns the annotations that have heads, by annotator, and compares
// each with its starting tree and the gold.
func (m *measurement) versions(item *Item) []version {
	versions := make([]version, 0, len(item.Annotations))
	for _, a := range item.Annotations {
		m.annotators[a.Annotator] = true
		if a.Sentence.HasHeads() {
			v := version{Annotation: a, changed: m.addChanges(a), labels: make([]int32, len(a.Sentence.Words))}
			for i := range v.labels {
				v.labels[i] = m.labels.id(a.Sentence.Words[i].Deprel)
			}
			versions = append(versions, v)
			m.addGold(a, item.Gold)
		}
	}
	slices.SortStableFunc(versions, func(a, b version) int { return cmp.Compare(a.Annotator, b.Annotator) })
	return versions
}

// plantTrees gives each version its tree for alpha. Equal trees are shared.
func (m *measurement) plantTrees(versions []version) {
	for i := range versions {
		t := newTree(versions[i].Sentence, m.labels)
		if k := slices.IndexFunc(versions[:i], func(v version) bool { return v.tree.equal(t) }); k >= 0 {
			t = versions[k].tree
		}
		versions[i].tree = t
	}
}

// compare counts the two versions that have just been aligned.
func (m *measurement) compare(item *Item, a, b *version) comparison {
	m.uses = m.uses[:0]
	use := func(id int32) *labelUse {
		k := slices.IndexFunc(m.uses, func(u labelUse) bool { return u.label == id })
		if k < 0 {
			k, m.uses = len(m.uses), append(m.uses, labelUse{label: id})
		}
		return &m.uses[k]
	}
	var morph morphTally
	for x, y := range m.pairs() {
		use(a.labels[y.other]).a++
		use(b.labels[x.other]).b++
		m.addWord(item, a, b, x, y)
		m.addMorphology(item, a, b, x, y)
		morph.judge(x.Word, y.Word)
	}
	t := m.tally()
	return comparison{
		annotators: [2]string{a.Annotator, b.Annotator}, trees: [2]*tree{a.tree, b.tree}, uses: slices.Clone(m.uses),
		words: [2]int32{int32(t.LA.Gold), int32(t.LA.System)}, aligned: int32(t.LA.Aligned),
		upos: int32(t.UPOS.Correct), uas: int32(t.UAS.Correct), las: int32(t.LAS.Correct),
		lasFull: int32(t.LASFull.Correct), la: int32(t.LA.Correct), morphTally: morph,
	}
}

// join puts a sentence in a group.
func (m *measurement) join(key, value string, pairs []comparison) {
	if value == "" {
		return
	}
	if m.groups[key] == nil {
		m.groups[key] = make(map[string][][]comparison)
	}
	m.groups[key][value] = append(m.groups[key][value], pairs)
}

// sources names what the annotators of an item began from: "no tree + parser v3".
func sources(item *Item) string {
	var names []string
	for _, a := range item.Annotations {
		if a.Source != "" {
			names = append(names, a.Source)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " + ")
}

func (m *measurement) pairReport(ctx context.Context, whole Figures) []Pair {
	shared := make(map[[2]string][][]comparison)
	for _, pairs := range m.sentences {
		for k, c := range pairs {
			shared[c.annotators] = append(shared[c.annotators], pairs[k:k+1])
		}
	}
	pairs := make([]Pair, 0, len(shared))
	effort := partEffort(max(1, len(shared)))
	if len(shared) > MaxPairs {
		effort = noEffort
	}
	for names, sentences := range shared {
		if len(shared) == 1 {
			return []Pair{{names, whole}}
		}
		pairs = append(pairs, Pair{names, m.figures(ctx, sentences, effort)})
	}
	slices.SortFunc(pairs, func(p, q Pair) int { return slices.Compare(p.Annotators[:], q.Annotators[:]) })
	return pairs
}

func (m *measurement) groupReport(ctx context.Context, whole Figures) map[string][]Group {
	groups := make(map[string][]Group)
	for key, values := range m.groups {
		for _, value := range slices.SortedFunc(maps.Keys(values), compareValues) {
			g := Group{value, whole}
			if len(values[value]) < len(m.sentences) {
				g.Figures = m.figures(ctx, values[value], partEffort(len(values)))
			}
			groups[key] = append(groups[key], g)
		}
	}
	return groups
}
