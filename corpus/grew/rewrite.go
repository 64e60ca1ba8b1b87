package grew

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"rehang/conllu"
	"rehang/corpus/internal/graph"
	"rehang/corpus/query"
)

var (
	errEndless = errors.New("it never ends: what it makes is matched again; rule that out with a without clause")
	errSlow    = errors.New("the rules take too long on this sentence; see that they end, or divide the sentence")
)

// maxWork bounds the work on one sentence, in words looked at: a second or two.
const maxWork = 300_000_000

// stepWork is the work of trying a strategy, a match or a command.
const stepWork = 30

// An Outcome is what rules did to a sentence.
type Outcome struct {
	Applied int      // the matches that changed something
	Guessed []int    // the words whose arcs a guess_ rule set, or no rule did, in order
	Skipped []error  // why each other match could not be applied; mostly, that it would leave no tree
	Caveats []string // what could not follow a change to the words
}

// A Change is offered before it is made.
type Change struct {
	Rule          string
	Match         query.Match // the words of Before that it is about
	Before, After *conllu.Sentence
}

// Apply rewrites s in place. Where Grew would give several results, it takes
// the first: rules in their order, and matches in a fixed one.
//
// A tree stays a tree, though it need not be one between rules. If the rules end in
// something else, the matches that broke the tree are skipped, and the others applied.
// But if some rules mend what others break, no match stands alone, and the whole
// sentence is skipped. Likewise accept, if it is not nil, decides on each match,
// or else on the whole result.
//
// Rules that do not come to an end are an error, and leave s as it was.
func (r *Rules) Apply(s *conllu.Sentence, accept func(Change) bool) (Outcome, error) {
	w := rewritings.Get().(*rewriting)
	defer rewritings.Put(w)
	if accept == nil {
		if err := w.start(r, s, freely, nil); err != nil {
			return Outcome{}, err
		}
		if w.store() == nil {
			return w.finish(s), nil
		}
	}
	if err := w.start(r, s, watching, nil); err != nil && (accept == nil || w.mended) {
		return Outcome{}, err
	}
	if !w.mended {
		if err := w.start(r, s, carefully, accept); err != nil {
			return Outcome{}, err
		}
	}
	if err := w.store(); err != nil {
		return Outcome{Skipped: []error{fmt.Errorf("the whole sentence, since after all the rules %w", err)}}, nil
	}
	if w.mode == watching && accept != nil && !s.Equal(&w.stored.Sentence) && !accept(Change{w.first.name, nil, s.Clone(), w.stored.Clone()}) {
		return Outcome{}, nil
	}
	return w.finish(s), nil
}

// A mode is what a rewriting does after each match.
type mode int

const (
	freely    mode = iota
	watching       // notes whether it has mended a fault
	carefully      // skips it unless the graph can be stored
)

// A rewriting is the work on one sentence.
type rewriting struct {
	progress
	graph   graph.Graph
	stored  graph.Stored
	firing  firing
	barren  []barren // by rule
	guessed []int    // nodes
	passed  []passedMatch
}

// A progress is the part of a rewriting that begins afresh for each sentence.
type progress struct {
	*Rules
	mode        mode
	accept      func(Change) bool
	first, last *rule // the first rule applied, and the one most recently at work
	err         error
	mended      bool

	applied, changesLeft, calls int
}

var rewritings = sync.Pool{New: func() any { return new(rewriting) }}

// start runs the strategy on the graph of s.
func (w *rewriting) start(r *Rules, s *conllu.Sentence, mode mode, accept func(Change) bool) error {
	// Sound rules change each word a few times. This limit is far above that.
	w.progress = progress{Rules: r, mode: mode, accept: accept, changesLeft: 200 + 50*len(s.Words)}
	w.graph.Load(s, r.enhanced)
	w.firing.Graph, w.guessed, w.passed = &w.graph, w.guessed[:0], w.passed[:0]
	w.barren = append(w.barren[:0], make([]barren, r.count)...)
	w.run(r.main, nil)
	switch {
	case w.err == nil:
		return nil
	case w.last == nil:
		return fmt.Errorf("%s: %w", r.file, w.err)
	}
	return w.last.blame(w.err)
}

func (r *rule) blame(err error) error {
	if r.name == unnamed {
		return fmt.Errorf("the rule at %s:%d: %w", r.file, r.line, err)
	}
	return fmt.Errorf("rule %s (%s:%d): %w", r.name, r.file, r.line, err)
}

func (w *rewriting) store() error {
	if w.applied == 0 {
		return nil
	}
	return w.graph.Store(&w.stored)
}

// finish gives s the stored result.
func (w *rewriting) finish(s *conllu.Sentence) Outcome {
	outcome := Outcome{Applied: w.applied}
	// A skipped match that a later change has overtaken was no loss.
	for _, skip := range w.passed {
		if skip.err != nil && (skip.after == w.applied || w.stillMatches(skip)) {
			outcome.Skipped = append(outcome.Skipped, skip.rule.blame(skip.err))
		}
	}
	if w.applied == 0 {
		return outcome
	}
	guessed := slices.Clone(w.stored.Guessed)
	for _, n := range w.guessed {
		if id := w.stored.WordOf(n); id > 0 {
			guessed = append(guessed, id)
		}
	}
	if len(guessed) > 0 {
		slices.Sort(guessed)
		outcome.Guessed = slices.Compact(guessed)
	}
	outcome.Caveats = w.graph.Caveats(&w.stored)
	graph.Copy(s, &w.stored.Sentence)
	return outcome
}

// spend counts some work, and reports whether the rewriting can go on.
func (w *rewriting) spend(work int) bool {
	w.graph.Effort += work
	if w.graph.Effort > maxWork && w.err == nil {
		w.err = errSlow
	}
	return w.err == nil
}

// A moment is a state that a rewriting can go back to.
type moment struct {
	mark             graph.Mark
	applied, guessed int
}

func (w *rewriting) now() moment { return moment{w.graph.Mark(), w.applied, len(w.guessed)} }

func (w *rewriting) revert(to moment) {
	if w.applied > to.applied {
		clear(w.barren)
	}
	w.graph.Revert(to.mark)
	w.applied, w.guessed = to.applied, w.guessed[:to.guessed]
}

// A barren is a screen of a rule's that no node passed at some moment. The rule is
// not tried again until a node that has changed since then passes it.
type barren struct {
	screen query.Screen
	since  graph.Mark
}

func (w *rewriting) isBarren(r *rule) bool {
	g, b := &w.graph, &w.barren[r.index]
	if b.screen != nil && !g.AnyTouched(b.since, b.screen) {
		b.since = g.Mark()
		return true
	}
screens:
	for _, screen := range r.Screens() {
		for n := range g.Last() + 1 {
			if screen(g, n) {
				continue screens
			}
		}
		g.Effort += g.Last()
		*b = barren{screen, g.Mark()}
		return true
	}
	b.screen = nil
	return false
}

// apply is [rewriting.run] for a rule. The matches that change something come first,
// and then, if another one changes nothing, the graph as it is.
func (w *rewriting) apply(r *rule, next func() bool) bool {
	idle := false
	for tried := 0; w.err == nil && !w.isBarren(r); tried++ {
		start, skip := w.now(), tried
		err := r.Run(&w.firing.Matcher, func() bool {
			w.last = r
			switch w.fire(r, skip > 0) {
			case unchanged:
				idle = true
			case wouldChange:
				skip--
			}
			return w.spend(stepWork+len(w.passed)) && w.applied == start.applied
		})
		if err != nil {
			w.last, w.err = r, err
		}
		if w.applied == start.applied {
			break
		}
		if w.goOn(start, next) {
			return true
		}
	}
	return idle && w.goOn(w.now(), next)
}

// A passedMatch was declined, or could not be applied.
type passedMatch struct {
	rule  *rule
	nodes []int
	err   error // nil if it was declined
	after int   // how many changes had been made when it was last tried
}

// An effect is what came of a match.
type effect int

const (
	passedOver effect = iota
	unchanged
	wouldChange
	changed
)

// fire runs a rule's commands on the match that is bound, or only sees what they would do.
func (w *rewriting) fire(r *rule, onlySee bool) effect {
	g, nodes := &w.graph, w.firing.Nodes[:r.Size()]
	at := slices.IndexFunc(w.passed, func(p passedMatch) bool { return p.rule == r && slices.Equal(p.nodes, nodes) })
	if at >= 0 && w.passed[at].err == nil {
		return passedOver
	}
	if at >= 0 {
		w.passed = slices.Delete(w.passed, at, at+1)
	}
	start, faults := g.Mark(), 0
	if w.mode != freely {
		w.spend(stepWork * g.Last())
		faults = g.Faults()
	}
	change := w.before(r, nodes)
	result, err := passedOver, w.firing.run(r)
	isChange := err == nil && g.Settle(start)
	if isChange && w.mode == carefully {
		err = g.Store(&w.stored)
	}
	switch {
	case errors.Is(err, errEndless):
		w.err = err
	case err == nil && !isChange:
		result = unchanged
	case err == nil && onlySee:
		result = wouldChange
	case err != nil || !w.offer(change):
		w.passed = append(w.passed, passedMatch{r, slices.Clone(nodes), err, w.applied})
	default:
		w.mended = w.mended || w.mode == watching && g.Faults() < faults
		w.commit(r, start)
		return changed
	}
	g.Revert(start)
	return result
}

// before begins the change that a match would be offered as.
func (w *rewriting) before(r *rule, nodes []int) (change Change) {
	if w.accept != nil && w.graph.Store(&w.stored) == nil {
		change = Change{Rule: r.name, Before: w.stored.Clone()}
		for _, n := range nodes {
			change.Match = append(change.Match, w.stored.WordOf(n))
		}
	}
	return change
}

// offer asks about a change whose result has just been stored.
func (w *rewriting) offer(change Change) bool {
	if change.Before == nil {
		return true
	}
	change.After = w.stored.Clone()
	return change.After.Equal(change.Before) || w.accept(change)
}

func (w *rewriting) commit(r *rule, start graph.Mark) {
	if r.guesses {
		w.guessed = append(w.guessed, w.graph.Reattached(start)...)
	}
	if w.applied == 0 {
		w.first = r
	}
	w.applied++
	w.changesLeft--
	if w.changesLeft < 0 {
		w.err = errEndless
	}
}

func (w *rewriting) stillMatches(p passedMatch) (found bool) {
	if w.graph.Effort > maxWork {
		return true
	}
	_ = p.rule.Run(&w.firing.Matcher, func() bool { // what is too costly to find is not reported
		found = slices.Equal(w.firing.Nodes[:len(p.nodes)], p.nodes)
		return !found
	})
	return found
}
