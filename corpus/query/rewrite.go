package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"rehang/conllu"
)

var (
	errEndless = errors.New("it never ends: what it makes is matched again; rule that out with a without clause")
	errSlow    = errors.New("the rules take too long on this sentence; see that they end, or divide the sentence")
)

// maxWork bounds the work on one sentence, in words looked at: a second or two.
const maxWork = 300_000_000

// stepWork is the work of trying a strategy or a match.
const stepWork = 30

// An Outcome is what rules did to a sentence.
type Outcome struct {
	Applied int     // the matches that changed something
	Guessed []int   // the words whose arcs a guess_ rule set, in order
	Skipped []error // why each other match could not be applied; mostly, that it would leave no tree
}

// A Change is one match, offered before it is applied.
type Change struct {
	Rule          string
	Match         Match
	Before, After *conllu.Sentence
}

// Apply rewrites s in place. Where Grew would give several results, it takes
// the first: rules in their order, and matches in a fixed one. A match whose
// commands change nothing does not count, and one that would break the tree is
// skipped. If accept is not nil, it decides on each of the others.
//
// Rules that do not come to an end are an error, and leave s half rewritten.
func (r *Rules) Apply(s *conllu.Sentence, accept func(Change) bool) (Outcome, error) {
	d := drafts.Get().(*draft)
	defer drafts.Put(d)
	d.s, d.barren = s, append(d.barren[:0], make([]screen, r.count)...)
	// Sound rules change each word a few times. This limit is far above that.
	w := rewriting{draft: d, state: newState(s), accept: accept, changesLeft: 200 + 50*len(s.Words)}
	defer w.state.release()
	w.run(r.main)
	if w.err != nil {
		return Outcome{}, fmt.Errorf("%s: %w", r.describe(w.last), w.err)
	}
	// A skipped match that a later change has overtaken was no loss.
	for _, skip := range w.passed {
		if skip.err != nil && (skip.after == w.Applied || w.stillMatches(skip)) {
			w.Skipped = append(w.Skipped, fmt.Errorf("%s: %w", r.describe(skip.rule), skip.err))
		}
	}
	slices.Sort(w.Guessed)
	w.Guessed = slices.Compact(w.Guessed)
	return w.Outcome, nil
}

var drafts = sync.Pool{New: func() any { return new(draft) }}

func (r *Rules) describe(rule *rule) string {
	if rule == nil {
		return r.file
	}
	return fmt.Sprintf("rule %s (%s:%d)", rule.name, r.file, rule.line)
}

// A rewriting is the work on one sentence.
type rewriting struct {
	Outcome
	draft  *draft
	state  *state
	accept func(Change) bool
	passed []passedMatch
	last   *rule // the rule most recently at work
	err    error

	changesLeft, work int
}

// spend counts some work, and reports whether the rewriting can go on.
func (w *rewriting) spend(work int) bool {
	w.work += work
	if w.work > maxWork && w.err == nil {
		w.err = errSlow
	}
	return w.err == nil
}

// A passedMatch was declined, or could not be applied.
type passedMatch struct {
	rule  *rule
	match Match
	err   error // nil if it was declined
	after int   // how many changes had been made when it was last tried
}

// run applies a strategy, and reports whether it was productive, as Grew says.
// If not, the sentence is as it was.
func (w *rewriting) run(s *strategy) bool {
	if !w.spend(stepWork) {
		return false
	}
	if s.rule != nil {
		return w.applyFirst(s.rule)
	}
	switch s.op {
	case "Onf", "Iter":
		for before := -1; before != w.Applied; {
			before = w.Applied
			w.run(s.parts[0])
		}
		return true
	case "Try":
		w.run(s.parts[0])
		return true
	case "Seq":
		return w.sequence(s.parts)
	case "If":
		restore, accept := w.snapshot(), w.accept
		w.accept = nil
		productive := w.run(s.parts[0])
		restore()
		w.accept = accept
		if productive {
			return w.run(s.parts[1])
		}
		return w.run(s.parts[2])
	}
	return slices.ContainsFunc(s.parts, w.run) // Alt or Pick
}

func (w *rewriting) sequence(parts []*strategy) bool {
	restore := func() {}
	if len(parts) > 1 && slices.ContainsFunc(parts[1:], (*strategy).mayFail) {
		restore = w.snapshot()
	}
	for _, part := range parts {
		if !w.run(part) {
			restore()
			return false
		}
	}
	return true
}

func (s *strategy) mayFail() bool { return s.op != "Onf" && s.op != "Iter" && s.op != "Try" }

// snapshot returns a function that takes back all that is done after it.
func (w *rewriting) snapshot() func() {
	s, outcome := w.draft.s.Clone(), w.Outcome
	w.spend(stepWork * len(s.Words))
	return func() {
		copy(w.draft.s.Words, s.Words)
		copy(w.draft.s.Comments, s.Comments)
		w.Outcome = outcome
		clear(w.draft.barren)
	}
}

// applyFirst applies a rule to the first match that it can change.
func (w *rewriting) applyFirst(r *rule) (applied bool) {
	d := w.draft
	if d.barren[r.index] != nil {
		return false
	}
	for _, screen := range r.screens {
		if !screen.passesAny(d.s.Words) {
			d.barren[r.index] = screen
			return false
		}
	}
	w.state.reset(d.s)
	err := r.pattern.each(w.state, func(m Match) bool {
		w.last = r
		applied = w.try(r, m)
		return w.spend(stepWork+len(w.passed)) && !applied
	})
	w.spend(w.state.effort)
	if err != nil {
		w.last, w.err = r, err
	}
	return applied
}

func (w *rewriting) try(r *rule, m Match) bool {
	at := slices.IndexFunc(w.passed, func(p passedMatch) bool { return p.rule == r && slices.Equal(p.match, m) })
	if at >= 0 && w.passed[at].err == nil {
		return false
	}
	if at >= 0 {
		w.passed = slices.Delete(w.passed, at, at+1)
	}
	d := w.draft
	switch err := d.run(r, m); {
	case errors.Is(err, errEndless):
		w.err = err
	case err == nil && !d.changes():
	case err != nil || w.accept != nil && !w.offer():
		w.passed = append(w.passed, passedMatch{r, slices.Clone(m), err, w.Applied})
	default:
		w.commit()
		return true
	}
	d.discard(d.s)
	return false
}

func (w *rewriting) offer() bool {
	d := w.draft
	change := Change{d.rule.name, slices.Clone(d.match), d.s.Clone(), d.s.Clone()}
	d.discard(change.Before)
	d.commit(change.After)
	return w.accept(change)
}

func (w *rewriting) commit() {
	d := w.draft
	d.commit(d.s)
	if name := d.rule.name; strings.HasPrefix(name[strings.LastIndexByte(name, '.')+1:], guessPrefix) {
		for _, a := range d.final {
			w.Guessed = append(w.Guessed, a.dep)
		}
	}
	for _, a := range d.final {
		d.revive(a.dep)
	}
	for _, saved := range d.saved {
		d.revive(saved.id)
	}
	w.Applied++
	w.changesLeft--
	if w.changesLeft < 0 {
		w.err = errEndless
	}
}

// revive lets the rules be tried again that a changed word could now match.
func (d *draft) revive(id int) {
	for i, screen := range d.barren {
		if screen != nil && screen(d.s.Word(id)) {
			d.barren[i] = nil
		}
	}
}

func (w *rewriting) stillMatches(p passedMatch) bool {
	for m := range p.rule.pattern.Matches(w.draft.s) {
		if slices.Equal(m, p.match) {
			return true
		}
	}
	return false
}
