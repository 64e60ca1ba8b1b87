package parser

import (
	"cmp"
	"math"
	"slices"

	"rehang/conllu"
	"rehang/parser/internal/network"
)

// Rules are what a scheme asks of an analysis. They must be safe for concurrent use.
type Rules interface {
	// Breaches returns the words at which a sentence breaks a rule of grammar, a word once for each fault.
	Breaches(*conllu.Sentence) []int
	// PermitsLabel reports whether a word may have a label.
	PermitsLabel(label string) bool
	// PermittedFeats returns a word's FEATS, less the features that it may not have.
	PermittedFeats(*conllu.Word) string
	// PermittedLemmas returns the lemmas that go with a word's tag and label, or nil for any.
	PermittedLemmas(*conllu.Word) []string
}

// Settled reports whether a cell of a word must stay as it is, set or not.
type Settled func(word int, column conllu.Column) bool

// Given returns the cells of s that are set now.
func Given(s *conllu.Sentence) Settled {
	words := slices.Clone(s.Words)
	return func(word int, column conllu.Column) bool {
		w := &words[word-1]
		if column == conllu.Head {
			return w.Head != conllu.NoHead
		}
		return *cellOf(w, column) != ""
	}
}

// cellOf returns one of the columns of text that a model predicts.
func cellOf(w *conllu.Word, column conllu.Column) *string {
	return [...]*string{conllu.Lemma: &w.Lemma, conllu.UPOS: &w.UPOS, conllu.XPOS: &w.XPOS, conllu.Feats: &w.Feats, conllu.Deprel: &w.Deprel}[column]
}

// Complete predicts the lemmas, tags, heads and labels of s that are not settled,
// in keeping with those that are. s has the words that were analysed. The result is
// a tree unless the settled heads fit none. It predicts nothing that the rules, which may be nil,
// do not permit, and no breach unless the model finds all else all but impossible. DEPS follow the arcs.
func (a *Analysis) Complete(s *conllu.Sentence, settled Settled, rules Rules) {
	c := completion{a, s, settled, rules}
	c.attach()
	for word := 1; word <= len(s.Words); word++ {
		c.tag(word, "")
	}
	if rules != nil {
		c.keepRules()
	}
}

// A completion is a sentence whose unsettled cells are the model's to change.
type completion struct {
	*Analysis
	s       *conllu.Sentence
	settled Settled
	rules   Rules
}

func (c completion) attach() {
	scores, fixed := c.scores.Clone(), map[int]int{}
	for word := 1; word <= len(c.s.Words); word++ {
		w := c.s.Word(word)
		class := c.model.classes.deprels.nearest(w.Deprel)
		if c.settled(word, conllu.Head) && w.Head != conllu.NoHead {
			fixed[word] = w.Head
		} else if c.settled(word, conllu.Deprel) && class != network.None {
			labels := c.labels(c.arcsTo(word)...)
			for head := range labels.Rows {
				scores.Row(word)[head] += float32(math.Log(float64(labels.Row(head)[class])+1e-12)) / c.model.sharpness.head
			}
		}
	}
	for i, r := range c.tree(scores, fixed) {
		w := c.s.Words[i]
		if c.settled(i+1, conllu.Head) && w.Head != r.Head {
			if w.Head == conllu.NoHead {
				continue
			}
			r = Reading{Head: w.Head, Deprel: c.Labels(i+1, w.Head)[0].Name}
		}
		if c.settled(i+1, conllu.Deprel) {
			r.Deprel = w.Deprel
		}
		c.s.SetArc(i+1, r.Head, r.Deprel)
	}
}

// arcsTo returns the arc to a word from each head, itself too.
func (a *Analysis) arcsTo(word int) []network.Arc {
	arcs := make([]network.Arc, a.heads.Cols)
	for head := range arcs {
		arcs[head] = network.Arc{Word: word, Head: head}
	}
	return arcs
}

// tag predicts a word's unsettled tags and lemma, with the given UPOS or else the likeliest.
func (c completion) tag(word int, upos string) {
	w := c.s.Word(word)
	guess, keep := conllu.Word{Form: w.Form, UPOS: upos}, [...]conllu.Column{conllu.UPOS, conllu.XPOS, conllu.Feats, conllu.Lemma}
	for _, column := range keep {
		if c.settled(word, column) {
			*cellOf(&guess, column) = *cellOf(w, column)
		}
	}
	given := guess
	c.model.tag(&guess, c.pass, c.sentence, word)
	if c.surprises(word, given.UPOS) {
		// What is predicted whole goes with the model's own tag, so none is better.
		guess.XPOS = given.XPOS
		if len(c.model.classes.tags[featsSet].names) > 0 {
			guess.Feats = given.Feats
		}
	}
	if c.settled(word, conllu.Feats) {
		guess.Feats = w.Feats
	}
	guess.Lemma = c.model.lemmas.Lemma(&guess)
	for _, column := range keep {
		if !c.settled(word, column) {
			*cellOf(w, column) = *cellOf(&guess, column)
		}
	}
}

// surprises reports whether a word is given a UPOS that the model all but rules out.
func (a *Analysis) surprises(word int, upos string) bool {
	const least = 0.02
	if upos == "" {
		return false
	}
	tags := a.UPOS(word)
	i := slices.IndexFunc(tags, func(c Choice) bool { return c.Name == upos })
	return i > 0 && tags[i].Prob < least
}

const (
	// leastOdds is how much less likely than what it replaces a mend may be. A model
	// that is surer than that has learned from a treebank that breaks the rule.
	leastOdds = 1e-4
	// mostTries bounds the checks that one fault can cost.
	mostTries = 24
	// mostFaults in a sentence mean that it follows other rules, or none.
	mostFaults = 12
)

// A change is another arc or UPOS for one word or, with neither, no lemma.
type change struct {
	word int
	arc  Reading
	upos string
	odds float64 // against what the word has
}

func (c completion) keepRules() {
	for word := 1; word <= len(c.s.Words); word++ {
		c.conform(word)
	}
	c.mend(c.rules.Breaches(c.s))
}

// mend removes faults one by one, each with the likeliest change that leaves fewer.
func (c completion) mend(faults []int) {
	if len(faults) > mostFaults {
		return
	}
	for i := 0; i < len(faults); i++ {
		if faults[i] == 0 || i > 0 && faults[i] == faults[i-1] {
			continue
		}
		// Most faults have a likely mend, and the unlikely ones are slow to list.
		for _, least := range [...]float64{0.1, leastOdds} {
			if left := c.try(c.changesAround(faults[i], least), faults); len(left) < len(faults) {
				faults, i = left, -1
				break
			}
		}
	}
}

// try makes the first of the changes that leaves fewer faults, and returns those that are left.
func (c completion) try(changes []change, faults []int) []int {
	for _, ch := range changes {
		before := *c.s.Word(ch.word)
		c.apply(ch)
		c.conform(ch.word)
		if left := c.rules.Breaches(c.s); len(left) < len(faults) {
			return left
		}
		*c.s.Word(ch.word) = before
	}
	return faults
}

func (c completion) apply(ch change) {
	switch {
	case ch.upos != "":
		c.tag(ch.word, ch.upos)
	case ch.arc != Reading{}:
		c.s.SetArc(ch.word, ch.arc.Head, ch.arc.Deprel)
	default:
		c.s.Word(ch.word).Lemma = ""
	}
}

// changesAround returns the likeliest changes to a word and its neighbours in the tree.
func (c completion) changesAround(word int, least float64) (changes []change) {
	at := c.s.Word(word)
	if !c.settled(word, conllu.Lemma) {
		changes = append(changes, change{word: word, odds: 1}) // the later parts of a split word have none
	}
	for other := 1; other <= len(c.s.Words); other++ {
		w := c.s.Word(other)
		if other == word || other == at.Head || w.Head == word || w.Head == at.Head && w.UPOS != "PUNCT" {
			changes = c.appendChanges(changes, other, least)
		}
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(b.odds, a.odds) })
	// The word's own changes are the likeliest to help, so its neighbours' may not crowd them out.
	tries := 0
	return slices.DeleteFunc(changes, func(ch change) bool {
		tries++
		return ch.odds < least || tries > mostTries && ch.word != word
	})
}

func (c completion) appendChanges(changes []change, word int, least float64) []change {
	const readings, tags = 8, 3
	w := c.s.Word(word)
	if w.Head > 0 && (!c.settled(word, conllu.Head) || !c.settled(word, conllu.Deprel)) {
		now := c.Prob(word, w.Head, w.Deprel)
		for _, r := range c.readings(word, readings, now*least) {
			moved, renamed := r.Head != w.Head, r.Deprel != w.Deprel
			switch {
			case moved && (c.settled(word, conllu.Head) || r.Head == 0 || c.s.Dominates(word, r.Head)):
			case renamed && c.settled(word, conllu.Deprel):
			case moved || renamed:
				changes = append(changes, change{word: word, arc: r, odds: r.Prob / now})
			}
		}
	}
	if !c.settled(word, conllu.UPOS) {
		choices := c.UPOS(word)
		now := slices.IndexFunc(choices, func(tag Choice) bool { return tag.Name == w.UPOS })
		for i, tag := range choices[:min(len(choices), tags)] {
			if i != now && now >= 0 {
				changes = append(changes, change{word: word, upos: tag.Name, odds: tag.Prob / choices[now].Prob})
			}
		}
	}
	return changes
}
