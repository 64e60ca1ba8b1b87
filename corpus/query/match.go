package query

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"

	"rehang/conllu"
)

// maxEffort bounds the words tried in matching one sentence, at about a fifth
// of a second. Three free nodes in a sentence of 200 words stay under it.
const maxEffort = 10_000_000

// ErrTooCostly is the error for a pattern that would take too long on a sentence.
var ErrTooCostly = errors.New("the pattern has too many ways of matching this sentence; tie its nodes together with edges or features")

// A Pattern is a compiled request. It is safe for concurrent use.
type Pattern struct {
	scope
	plan     plan
	filters  []plan
	metaKeys []string
}

// MetaKeys returns the keys of the comments that the pattern, and any [Key] made from it, looks at.
func (p *Pattern) MetaKeys() []string {
	return slices.Compact(slices.Sorted(slices.Values(p.metaKeys)))
}

// A Match gives a word ID for each of [Pattern.Nodes]; 0 is the anchor above the root.
type Match []int

// Compile reads a Grew request or a shorthand. Its error is a [*SyntaxError].
func Compile(text string) (*Pattern, error) {
	return parse("", text, func(p *parser) *Pattern { return p.compile(p.anyRequest()) })
}

// Nodes returns the names of the pattern's nodes in the order of their first
// mention. The first of a shorthand is the word that it describes.
func (p *Pattern) Nodes() []string {
	names := make([]string, len(p.nodes))
	for i, name := range p.nodes {
		names[i] = strings.TrimSuffix(name, "$")
	}
	return names
}

// Each calls yield with every match in s until it returns false. The match is
// valid only during the call. The only error is [ErrTooCostly].
func (p *Pattern) Each(s *conllu.Sentence, yield func(Match) bool) error {
	st := newState(s)
	defer st.release()
	return p.each(st, yield)
}

func (p *Pattern) each(st *state, yield func(Match) bool) error {
	p.plan.run(st, func() bool {
		for i := range p.filters {
			if f := &p.filters[i]; f.exists(st) != f.wanted || st.effort > maxEffort {
				return true
			}
		}
		return yield(st.ids[:len(p.nodes):len(p.nodes)])
	})
	if st.effort > maxEffort {
		return ErrTooCostly
	}
	return nil
}

// Matches is [Pattern.Each] for callers to whom the matches found before
// [ErrTooCostly] will do.
func (p *Pattern) Matches(s *conllu.Sentence) iter.Seq[Match] {
	return func(yield func(Match) bool) { _ = p.Each(s, yield) }
}

// Involves reports whether a word is in some match. A match that binds no word,
// as of a request that is only about comments, stands for word 1.
func (p *Pattern) Involves(s *conllu.Sentence, word int) bool {
	for m := range p.Matches(s) {
		if slices.Contains(m, word) || word == 1 && cmp.Or(m...) == 0 {
			return true
		}
	}
	return false
}

// A way says where the candidates for a node are. Later ways give fewer.
type way int

const (
	toAny way = iota
	toDependents
	toHead
	toNext
	toPrevious
)

// A plan binds the nodes of one item by backtracking.
type plan struct {
	tests  []func(*state) bool // those that need no new node
	steps  []step
	wanted bool // of a filter: whether it must match, or must not
}

// A step binds one node.
type step struct {
	link
	distinct []int  // the nodes that it must differ from
	screen   screen // or nil
	tests    []func(*state) bool
}

// A state is a matching in progress.
type state struct {
	s      *conllu.Sentence
	ids    [maxNodes]int
	effort int

	// By word ID, its first dependent and its next sister, or 0. They are empty until needed.
	first, next []int32
}

var states = sync.Pool{New: func() any { return new(state) }}

func newState(s *conllu.Sentence) *state {
	st := states.Get().(*state)
	st.reset(s)
	return st
}

// reset turns to a sentence, or to the same one after a change.
func (st *state) reset(s *conllu.Sentence) { st.s, st.effort, st.first = s, 0, st.first[:0] }

func (st *state) release() {
	st.s = nil
	states.Put(st)
}

func (st *state) head(id int) int {
	if id == 0 {
		return conllu.NoHead
	}
	return st.s.Words[id-1].Head
}

// firstDependent returns the first dependent of a node, or 0; st.next leads to the others.
func (st *state) firstDependent(id int) int {
	if n := len(st.s.Words); len(st.first) == 0 {
		st.first, st.next = append(st.first, make([]int32, n+1)...), slices.Grow(st.next[:0], n+1)[:n+1]
		for dep := n; dep > 0; dep-- {
			if head := st.s.Words[dep-1].Head; head != conllu.NoHead {
				st.next[dep], st.first[head] = st.first[head], int32(dep)
			}
		}
	}
	return int(st.first[id])
}

// dominates is [conllu.Sentence.Dominates], with its effort counted.
func (st *state) dominates(top, id int) bool {
	for steps := len(st.s.Words); steps > 0 && id > 0 && st.effort <= maxEffort; steps-- {
		st.effort++
		if id = st.head(id); id == top {
			return true
		}
	}
	return false
}

func (st *state) passes(tests []func(*state) bool) bool {
	for _, test := range tests {
		if !test(st) {
			return false
		}
	}
	return true
}

// run calls found for each way of binding the plan's nodes, and reports
// whether it got through them all.
func (p *plan) run(st *state, found func() bool) bool {
	return !st.passes(p.tests) || st.bind(p.steps, found)
}

func (p *plan) exists(st *state) bool { return !p.run(st, func() bool { return false }) }

func (st *state) bind(steps []step, found func() bool) bool {
	if len(steps) == 0 {
		return found()
	}
	step := &steps[0]
	from := st.ids[step.from]
	first, last := 0, len(st.s.Words)
	switch step.way {
	case toDependents:
		for id := st.firstDependent(from); id > 0; id = int(st.next[id]) {
			st.effort++
			if st.effort > maxEffort || step.admits(st, id) && !st.try(id, steps, found) {
				return false
			}
		}
		return true
	case toHead:
		first, last = st.head(from), st.head(from)
	case toNext:
		first, last = from+1, min(from+1, last)
	case toPrevious:
		first, last = from-1, from-1
	}
	st.effort += last - first + 1
	if st.effort > maxEffort {
		return false
	}
	for id := max(first, 0); id <= last; id++ {
		if step.admits(st, id) && !st.try(id, steps, found) {
			return false
		}
	}
	return true
}

func (step *step) admits(st *state, id int) bool {
	return id == 0 || step.screen == nil || step.screen(&st.s.Words[id-1])
}

// try goes on from the first step with its node bound to id, if it can be.
func (st *state) try(id int, steps []step, found func() bool) bool {
	step := &steps[0]
	for _, node := range step.distinct {
		if st.ids[node] == id {
			return true
		}
	}
	st.ids[step.to] = id
	return !st.passes(step.tests) || st.bind(steps[1:], found)
}
