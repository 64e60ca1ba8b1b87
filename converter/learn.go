package converter

import (
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"rehang/conllu"
	"rehang/converter/penn"
)

// An Example is a Penn tree with the right dependencies for it. Gold with no
// Tree still adds to the word lists.
type Example struct {
	Tree *penn.Tree
	Gold *conllu.Sentence
}

// ErrNoExamples says that there is nothing to learn from.
var ErrNoExamples = errors.New("no gold tree has the same words as its Penn tree, so there is nothing to learn from")

// Learn learns the xcomp verbs, other word lists and the corrector for the scheme and rules of o.
// It starts from the learned data that o names, which by default is the
// built-in data, so that a little gold is enough; with RulesOnly it starts from
// nothing. It skips examples whose gold is not a tree or has another number of
// words. The same input gives the same result.
func Learn(ctx context.Context, o Options, examples []Example) (*Learned, error) {
	before, err := New(o)
	if err != nil {
		return nil, err
	}
	l := &Learned{header: learnedHeader{
		Kind: learnedKind, Format: learnedFormat, Scheme: before.options.Scheme,
		Lists: map[string][]string{}, Confusions: map[string][]string{},
	}}
	if start := before.learned; start != nil {
		l.weights = start.weights
		maps.Copy(l.header.Lists, start.header.Lists)
		maps.Copy(l.header.Confusions, start.header.Confusions)
	}
	l.learnWords(examples, before.rules.lexicon)

	o.RulesOnly, o.Learned = false, l
	after, err := New(o)
	if err != nil {
		return nil, err
	}
	lessons, err := after.lessons(ctx, examples)
	if err != nil {
		return nil, err
	}
	l.header.Sentences = len(lessons)
	return l, newTrainer(l, lessons).train(ctx)
}

// A lesson is the output of the rules beside the gold.
type lesson struct {
	*sentence
	gold *conllu.Sentence
}

func (c *Converter) lessons(ctx context.Context, examples []Example) ([]lesson, error) {
	var lessons []lesson
	j := c.newJob()
	for _, e := range examples {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if e.Tree == nil || !j.read(e.Tree) || len(j.words)-1 != len(e.Gold.Words) || e.Gold.CheckTree() != nil {
			continue
		}
		if err := j.applyRules(); err != nil {
			return nil, err
		}
		j.describe()
		lessons = append(lessons, lesson{j.clone(), e.Gold})
	}
	if len(lessons) == 0 {
		return nil, ErrNoExamples
	}
	return lessons, nil
}

// clone returns a copy of s that does not refer to the Penn tree.
func (s *sentence) clone() *sentence {
	c := &sentence{words: slices.Clone(s.words)}
	c.words[0].first = nil
	for w := range c.all() {
		w.head, w.first, w.phrase = &c.words[w.head.id], nil, nil
	}
	c.link()
	return c
}

// A trainer fits the corrector by AdaGrad on the log-likelihood, a pass at a
// time, each on the trees that the passes before it leave.
type trainer struct {
	corrector
	lessons []lesson
	random  *rand.Rand

	exact, squares []float32 // the weights before rounding; the sum of each one's squared gradients
	chances        []float64
}

// Chosen on training documents of GUM that were held out. Nearby values do as well.
const (
	epochs       = 5
	learningRate = 0.12
	damping      = 0.3
	smallest     = 3 // weights nearer zero than this many units are dropped: they change nothing but the size of the file
)

func newTrainer(l *Learned, lessons []lesson) *trainer {
	t := &trainer{corrector: corrector{Learned: l}, lessons: lessons, random: rand.New(rand.NewPCG(1, 2))}
	t.exact, t.squares = make([]float32, weightCount), make([]float32, weightCount)
	for i, w := range &l.weights {
		t.exact[i] = float32(w) * weightUnit
	}
	return t
}

func (t *trainer) train(ctx context.Context) error {
	if err := t.fit(ctx, t.teachScreen); err != nil {
		return err
	}
	for p := range passes {
		if p == labelPass {
			t.countConfusions()
		}
		if err := t.fit(ctx, func(ls lesson, w *word) { t.teach(p, ls, w) }); err != nil {
			return err
		}
		for _, ls := range t.lessons {
			t.run(p, ls.sentence)
		}
	}
	return nil
}

// fit shows teach every word several times, then rounds the weights.
func (t *trainer) fit(ctx context.Context, teach func(lesson, *word)) error {
	for range epochs {
		t.random.Shuffle(len(t.lessons), func(a, b int) { t.lessons[a], t.lessons[b] = t.lessons[b], t.lessons[a] })
		for _, ls := range t.lessons {
			if err := ctx.Err(); err != nil {
				return err
			}
			for w := range ls.all() {
				// Gold's punctuation is not learned from: some treebanks hang it all on the root.
				if ls.gold.Word(w.id).Deprel != "punct" {
					teach(ls, w)
				}
			}
		}
	}
	for i, w := range t.exact {
		t.weights[i] = int8(max(-127, min(127, math.Round(float64(w/weightUnit)))))
		if -smallest < t.weights[i] && t.weights[i] < smallest {
			t.weights[i] = 0
		}
	}
	return nil
}

func (t *trainer) update(i uint32, gradient float32) {
	t.squares[i] += gradient * gradient
	t.exact[i] -= learningRate * gradient / float32(math.Sqrt(float64(t.squares[i]+damping)))
}

func (t *trainer) teachScreen(ls lesson, w *word) {
	if !w.correctable(labelPass) {
		return
	}
	gold := ls.gold.Word(w.id)
	wrong := [passes]bool{max(ls.swapGain(w, option{}), ls.swapGain(w, option{all: true})) > 0, gold.Head != w.head.id, gold.Deprel != w.label}
	t.arc = ls.arcFeatures(t.arc[:0], w)
	for p, isWrong := range wrong {
		var score float32
		for _, f := range t.arc {
			score += t.exact[screenIndex(f)+uint32(p)]
		}
		gradient := float32(1/(1+math.Exp(-float64(score)))) - float32(bit(isWrong))
		for _, f := range t.arc {
			t.update(screenIndex(f)+uint32(p), gradient)
		}
	}
}

// swapGain returns how many more words have the right head after a swap.
func (ls lesson) swapGain(w *word, o option) (gain int) {
	moved := func(d, to *word) {
		if gold := ls.gold.Word(d.id); gold.Deprel != "punct" {
			gain += int(bit(gold.Head == to.id)) - int(bit(gold.Head == d.head.id))
		}
	}
	moved(w, w.head.head)
	moved(w.head, w)
	if gain <= 0 {
		return 0
	}
	for d := range w.head.deps() {
		if d != w && o.follows(d, w) {
			moved(d, w)
		}
	}
	return gain
}

// right returns the best of the options that list gave, or -1 if gold is not among them.
func (t *trainer) right(p pass, ls lesson, w *word) int {
	gold := ls.gold.Word(w.id)
	switch p {
	case headPass:
		return slices.IndexFunc(t.options, func(o option) bool { return o.head.id == gold.Head })
	case labelPass:
		if gold.Head != w.head.id {
			return -1
		}
		return slices.IndexFunc(t.options, func(o option) bool { return o.label == gold.Deprel })
	}
	best, bestGain := 0, 0
	for i, o := range t.options {
		if gain := ls.swapGain(w, o); i > 0 && gain > 0 && gain >= bestGain { // of equals, the later takes all dependents along
			best, bestGain = i, gain
		}
	}
	return best
}

func (t *trainer) teach(p pass, ls lesson, w *word) {
	if !w.correctable(p) {
		return
	}
	t.list(p, ls.sentence, w)
	right := t.right(p, ls, w)
	if right < 0 {
		return
	}
	t.chances = t.chances[:0]
	total := 0.0
	for i := range t.options {
		var score float32
		for _, f := range t.featuresOf(i) {
			score += t.exact[weightIndex(f)]
		}
		t.chances = append(t.chances, math.Exp(float64(max(-60, min(60, score)))))
		total += t.chances[i]
	}
	for i, chance := range t.chances {
		const negligible = 0.005 // skipping these keeps most weights zero
		if gradient := float32(chance/total) - float32(bit(i == right)); math.Abs(float64(gradient)) > negligible {
			for _, f := range t.featuresOf(i) {
				t.update(weightIndex(f), gradient)
			}
		}
	}
}

// countConfusions adds the labels that gold has at least twice in the place of another.
func (t *trainer) countConfusions() {
	counts := map[[2]string]int{}
	for _, ls := range t.lessons {
		for w := range ls.all() {
			if gold := ls.gold.Word(w.id); w.correctable(labelPass) && gold.Head == w.head.id && gold.Deprel != w.label {
				counts[[2]string{w.label, gold.Deprel}]++
			}
		}
	}
	for pair, n := range counts {
		if from, to := pair[0], pair[1]; n >= 2 && isLabel(to) && to != "punct" && to != "goeswith" && !slices.Contains(t.header.Confusions[from], to) {
			t.header.Confusions[from] = append(slices.Clip(t.header.Confusions[from]), to)
			slices.Sort(t.header.Confusions[from])
		}
	}
}
