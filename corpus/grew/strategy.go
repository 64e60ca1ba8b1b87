package grew

import (
	"slices"
	"strings"

	"rehang/corpus/internal/scan"
)

// A strategy says which rules to apply, and how often.
type strategy struct {
	op    operator
	parts []*strategy
	rule  *rule
	sure  bool // whether it always has a result

	name     scan.Name // that it has or, of a reference, that it stands for
	from     *scan.Scanner
	packages string // that a reference is in
}

type operator int

const (
	single operator = iota // a rule
	reference
	onf
	pick
	try
	ifThen
	alt
	seq
)

// operators gives each operator the number of strategies that it takes, or -1 for
// any. Only one result is wanted, so Iter is Onf.
var operators = map[string]struct {
	op    operator
	arity int
}{"Onf": {onf, 1}, "Iter": {onf, 1}, "Pick": {pick, 1}, "Try": {try, 1}, "If": {ifThen, 3}, "Alt": {alt, -1}, "Seq": {seq, -1}}

func readStrategy(s *scan.Scanner, packages string) *strategy {
	defer s.Nest()()
	n := s.Word("a strategy such as Onf(NAME)", ".'")
	if n.Text == "Empty" {
		return &strategy{op: seq}
	}
	if !s.Eat("(") {
		return &strategy{op: reference, name: n, from: s, packages: packages}
	}
	kind, known := operators[n.Text]
	if !known {
		s.Unsupported(n.Pos, "strategy "+n.Text)
	}
	made := &strategy{op: kind.op}
	s.List(")", func() { made.parts = append(made.parts, readStrategy(s, packages)) })
	if kind.arity >= 0 && len(made.parts) != kind.arity {
		s.FailAt(n.Pos, "%s takes %d, not %d", n.Text, kind.arity, len(made.parts))
	}
	return made
}

// resolve replaces the references under s. In done, false marks a strategy in progress.
func (g *grammar) resolve(s *strategy, done map[*strategy]bool) {
	if done[s] {
		return
	}
	done[s] = false
	if s.op == reference {
		target := g.lookup(s)
		if finished, seen := done[target]; seen && !finished {
			s.from.FailAt(s.name.Pos, "the strategy %s calls itself; repeat it with Onf", s.name.Text)
		}
		s.op, s.parts = seq, []*strategy{target}
	}
	for _, part := range s.parts {
		g.resolve(part, done)
	}
	mayFail := func(s *strategy) bool { return !s.sure }
	switch s.op {
	case onf, try:
		s.sure = true
	case seq, pick:
		s.sure = !slices.ContainsFunc(s.parts, mayFail)
	case ifThen:
		s.sure = !slices.ContainsFunc(s.parts[1:], mayFail)
	}
	done[s] = true
}

// lookup finds what a reference names, in the innermost of its packages that has it.
func (g *grammar) lookup(ref *strategy) *strategy {
	for packages := ref.packages; ; packages = packages[:strings.LastIndexByte(packages[:len(packages)-1], '.')+1] {
		if s := g.declared[packages+ref.name.Text]; s != nil {
			return s
		}
		if packages == "" {
			ref.from.FailAt(ref.name.Pos, "there is no rule, package or strategy called %s; the strategies are: %s", ref.name.Text, names(g.strats))
		}
	}
}

// maxCalls bounds the strategies that are under way at once.
const maxCalls = 10_000

// run goes through the results of a strategy until next accepts one, and reports
// whether it did. If not, the graph is as it was. A nil next accepts the first.
func (w *rewriting) run(s *strategy, next func() bool) bool {
	w.calls++
	defer func() { w.calls-- }()
	if w.calls > maxCalls && w.err == nil {
		w.err = errSlow
	}
	if !w.spend(stepWork) {
		return false
	}
	switch s.op {
	case single:
		return w.apply(s.rule, next)
	case seq:
		return w.sequence(s.parts, next)
	case alt:
		return slices.ContainsFunc(s.parts, func(part *strategy) bool { return w.run(part, next) })
	case try:
		productive := false
		done := w.run(s.parts[0], func() bool { productive = true; return next == nil || next() })
		return done || !productive && (next == nil || next())
	case ifThen:
		if w.isProductive(s.parts[0]) {
			return w.run(s.parts[1], next)
		}
		return w.run(s.parts[2], next)
	}
	start := w.now()
	if s.op == onf {
		w.normalize(s.parts[0])
	} else if !w.run(s.parts[0], nil) {
		return false
	}
	return w.goOn(start, next)
}

// normalize applies a strategy for as long as one of its results is a change.
func (w *rewriting) normalize(s *strategy) {
	var before int
	changed := func() bool { return w.applied > before }
	for before = w.applied; w.run(s, changed); before = w.applied { //nolint:revive // the condition does the work
	}
}

// goOn calls next, and takes back all since start if that refuses.
func (w *rewriting) goOn(start moment, next func() bool) bool {
	if w.err == nil && (next == nil || next()) {
		return true
	}
	w.revert(start)
	return false
}

func (w *rewriting) sequence(parts []*strategy, next func() bool) bool {
	if len(parts) == 1 {
		return w.run(parts[0], next)
	}
	// Up to the last part that may fail, other results may have to be tried.
	sure := len(parts)
	for sure > 0 && parts[sure-1].sure && next == nil {
		sure--
	}
	switch {
	case len(parts) == 0:
		return next == nil || next()
	case sure > 0:
		return w.run(parts[0], func() bool { return w.sequence(parts[1:], next) })
	}
	return !slices.ContainsFunc(parts, func(part *strategy) bool { return !w.run(part, nil) })
}

func (w *rewriting) isProductive(s *strategy) bool {
	start, accept := w.now(), w.accept
	w.accept = nil
	productive := w.run(s, nil)
	w.revert(start)
	w.accept = accept
	return productive
}
