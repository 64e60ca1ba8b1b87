package converter

// The corrector mends the output of the rules in three passes, each of which
// leaves a tree: a word may change places with its head, then take another
// head, then another label. Each pass first decides for all words on the tree
// as it stands, and then makes the changes. A decision is a log-linear choice
// over hashed features (features.go). Most arcs are plainly right, and a cheap
// screen keeps those from being weighed at all.
//
// Punctuation, articles and firm arcs are never changed.

// A pass is one kind of decision.
type pass uint8

const (
	swapPass pass = iota
	headPass
	labelPass
	passes
)

// An option is one outcome of a decision. The first option is always to change nothing.
type option struct {
	head  *word  // for headPass
	label string // for labelPass
	all   bool   // for swapPass: all the old head's dependents follow, not just those beyond the word
	end   int    // its features are those before this index, from the end of the option before
}

// A corrector holds the memory for one decision after another.
type corrector struct {
	*Learned
	options  []option
	features []uint32
	arc      []uint32 // the features of the arc as it is
	changes  []change
}

type change struct {
	word *word
	option
}

var learnedRules = [passes]*rule{step("learned:swap"), step("learned:head"), step("learned:label")}

// How much likelier than no change, as a log of odds, another option must be.
// The brackets of a tree that people made deserve more trust than a parser's.
const (
	margin         = 0.6
	handmadeMargin = 3
)

// correct runs all the passes.
func (c *corrector) correct(s *sentence) {
	s.describe()
	for p := range passes {
		c.run(p, s)
	}
}

func (c *corrector) run(p pass, s *sentence) {
	c.changes = c.changes[:0]
	for w := range s.all() {
		if !w.correctable(p) {
			continue
		}
		if !w.screened || w.moved || w.head.moved {
			c.screen(s, w)
		}
		if w.doubt[p] < minDoubt && (p != labelPass || !w.moved) {
			continue
		}
		c.list(p, s, w)
		best, bestScore := 0, c.score(c.featuresOf(0))+s.margin(p, w)
		for i := 1; i < len(c.options); i++ {
			if score := c.score(c.featuresOf(i)); score > bestScore {
				best, bestScore = i, score
			}
		}
		if best > 0 {
			c.changes = append(c.changes, change{w, c.options[best]})
		}
	}
	for _, ch := range c.changes {
		ch.apply(p)
	}
}

// minDoubt is the log of the odds of an error below which an arc is taken to be right.
// On held-out documents a lower one mends no more, and takes a quarter longer.
const minDoubt = -1.5

func (s *sentence) margin(p pass, w *word) float32 {
	switch {
	case p == labelPass && !fits(w.label, w):
		return -1000
	case p == labelPass && w.moved:
		return 0
	case s.handmade:
		return handmadeMargin
	}
	return margin
}

// screen estimates how likely each pass is to have something to mend at w.
func (c *corrector) screen(s *sentence, w *word) {
	c.arc = s.arcFeatures(c.arc[:0], w)
	var sum [passes]int32
	for _, f := range c.arc {
		row := c.weights[screenIndex(f):][:passes]
		sum[0], sum[1], sum[2] = sum[0]+int32(row[0]), sum[1]+int32(row[1]), sum[2]+int32(row[2])
	}
	w.screened = true
	for p, n := range sum {
		w.doubt[p] = float32(n) * weightUnit
	}
}

func (c *corrector) featuresOf(option int) []uint32 {
	start := 0
	if option > 0 {
		start = c.options[option-1].end
	}
	return c.features[start:c.options[option].end]
}

func (c *corrector) score(features []uint32) float32 {
	var sum int32
	for _, f := range features {
		sum += int32(c.weights[weightIndex(f)])
	}
	return float32(sum) * weightUnit
}

func (w *word) correctable(p pass) bool {
	isArticle := w.label == "det" && (w.lower == "the" || w.lower == "a") // a tenth of all words, and never mended
	if w.firm || w.label == "punct" || w.head.id == 0 || isArticle {
		return false
	}
	switch p {
	case labelPass:
		return true
	case headPass: // in SD these go with a preposition or a conjunct
		return w.label != "pobj" && (w.label != "cc" || w.id < w.head.id || w.nextWord().label != "conj")
	}
	for d := range w.head.deps() {
		if d.firm && d.label != "discourse" && d.label != "punct" {
			return false
		}
	}
	return !w.head.firm
}

// nextWord returns the next sister of w that is not punctuation, or nobody.
func (w *word) nextWord() *word {
	for w = w.next; w != nil; w = w.next {
		if w.label != "punct" {
			return w
		}
	}
	return nobody
}

// list fills in the options for w, with their features.
func (c *corrector) list(p pass, s *sentence, w *word) {
	c.options, c.features = c.options[:0], c.features[:0]
	c.arc = s.arcFeatures(c.arc[:0], w)
	add := func(o option) {
		o.end = len(c.features)
		c.options = append(c.options, o)
	}
	switch p {
	case swapPass:
		c.arc = s.swapFeatures(c.arc, w)
		add(option{})
		for _, all := range [...]bool{false, true} {
			c.features = conjoin(conjoin(c.features, c.arc, swapKey), c.arc[:coreFeatures], swapKey+1+bit(all))
			add(option{all: all})
		}
	case headPass:
		c.features = s.pairFeatures(conjoin(c.features, c.arc, keepKey), w, w.head)
		add(option{head: w.head})
		for _, head := range s.otherHeads(w) {
			c.features = s.moveFeatures(s.pairFeatures(c.features, w, head), w, head)
			add(option{head: head})
		}
	case labelPass:
		c.arc = s.labelFeatures(c.arc, w)
		c.features = conjoin(conjoin(c.features, c.arc, w.labelKey), c.arc[:coreFeatures], keepKey+1)
		add(option{label: w.label})
		for _, label := range c.header.Confusions[w.label] {
			if fits(label, w) && !isTaken(label, w) {
				c.features = conjoin(c.features, c.arc, hash(label))
				add(option{label: label})
			}
		}
	}
}

// fits reports whether the corrector may leave w with a label.
func fits(label string, w *word) bool {
	switch label {
	case "aux", "auxpass", "aux:pass":
		return w.in(auxiliaries) || w.tag == "MD" || w.tag == "TO"
	case "cop":
		return w.in(beForms)
	}
	return fitsDirection(label, w)
}

// fitsDirection reports whether w is on the side of its head that the label asks for.
func fitsDirection(label string, w *word) bool {
	switch label {
	case "conj", "appos", "flat", "fixed", "mwe", "list", "goeswith":
		return w.head.id < w.id
	}
	return true
}

// isTaken reports whether another word has the place that a label would give to w.
func isTaken(label string, w *word) bool {
	switch label {
	case "nsubj", "nsubjpass", "nsubj:pass", "csubj", "csubjpass", "csubj:pass":
		other := w.head.subject()
		return other != nil && other != w && !other.isOuter()
	case "obj", "dobj":
		return w.head.has(label)
	case "pobj", "pcomp":
		return !isPrepositionalComplement(w.label) && (w.head.has("pobj") || w.head.has("pcomp"))
	case "expl":
		return w.head.isVerb() && w.head.has("xcomp") // "it seems to work"
	case "fixed", "mwe":
		return w.id > w.head.id+1 && !w.head.has(label)
	}
	return false
}

func (w *word) isOuter() bool { return w.label == "nsubj:outer" || w.label == "csubj:outer" }

// maxClimb is how far up from a neighbouring word other heads are looked for.
const maxClimb = 6

// otherHeads returns the words that w could depend on instead: the ancestors of
// its head, and the words on each side of its subtree with their ancestors.
func (s *sentence) otherHeads(w *word) []*word {
	heads := s.scratch[:0]
	for _, from := range [...]*word{s.neighbour(w.leftmost(), -1), s.neighbour(w.rightmost(), 1), w.head} {
	climb:
		for steps := 0; from != nil && from.id > 0 && steps < maxClimb; from, steps = from.head, steps+1 {
			for _, known := range heads {
				if known == from {
					break climb
				}
			}
			if from != w.head && from.canGovern() && !w.dominates(from) {
				heads = append(heads, from)
			}
		}
	}
	s.scratch = heads
	return heads
}

func (w *word) canGovern() bool {
	switch w.label {
	case "punct", "goeswith", "fixed", "mwe", "case", "mark", "cc", "aux", "auxpass", "aux:pass", "cop", "possessive":
		return false
	}
	return true
}

// follows reports whether d goes with the headship when w takes it over.
func (o option) follows(d, w *word) bool {
	h := d.head
	if d.label == "fixed" || d.label == "mwe" || d.label == "goeswith" {
		return false
	}
	between := (h.id < d.id) == (d.id < w.id)
	return o.all && !between || !between && (d.id < h.id) == (w.id < h.id)
}

// apply makes a change, unless those before it have made it impossible.
func (ch change) apply(p pass) {
	w, r := ch.word, learnedRules[p]
	switch old := w.head; {
	case p == swapPass && !w.moved && !old.moved:
		w.promote(old, w.label, r, func(d *word) bool { return !ch.follows(d, w) })
		w.rule, w.moved, old.moved = r, true, true
		w.labelKey, old.labelKey = old.labelKey, w.labelKey
		w.originKey, old.originKey = mix(old.originKey, swapKey), mix(w.originKey, swapKey+1)
	case p == headPass && !w.dominates(ch.head) && (!w.isSubject() || ch.head.subject() == nil):
		for d := range old.deps() {
			if w.label == "conj" && d.label == "cc" && d.nextWord() == w && !d.dominates(ch.head) { // as in SD
				d.attach(ch.head, d.label, r)
			}
		}
		w.attach(ch.head, w.label, r)
		w.moved, w.originKey = true, mix(w.labelKey, keepKey)
	case p == labelPass && !isTaken(ch.label, w):
		w.label = ch.label
		if !w.moved {
			w.rule = r
		}
		for d := range w.deps() {
			if w.label == "mwe" { // the expression's first word has its dependents
				d.moveTo(old)
			}
		}
	}
}
