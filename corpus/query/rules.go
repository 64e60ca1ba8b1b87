//nolint:misspell // strat is a keyword of Grew
package query

import (
	"slices"
	"strings"
)

// guessPrefix begins the name of a rule whose arcs a person should review.
const guessPrefix = "guess_"

// Rules is a compiled set of Grew rules with its strategy. It is safe for
// concurrent use.
type Rules struct {
	file  string
	main  *strategy
	count int // of rules
}

type rule struct {
	name     string
	line     int
	index    int // among the rules of its file
	screens  []screen
	pattern  *Pattern
	commands []command
	edges    int // how many named edges the commands can refer to
}

// A strategy says which rules to apply, and how often.
type strategy struct {
	op    string // an operator such as "Seq"; "" for a rule or a reference
	parts []*strategy
	rule  *rule

	reference name // until it is resolved
	packages  string
}

// A ruleFile is the declarations read so far, by their full names.
type ruleFile struct {
	*parser
	declared map[string]*strategy
	rules    []*strategy
	strats   []name
}

// ParseRules reads Grew rules; file is what errors call them. The strategy is
// the one named main, or the only one. With none, all the rules apply, the
// earlier ones first, until none changes anything. Its error is a [*SyntaxError].
func ParseRules(file, text string) (*Rules, error) {
	return parse(file, text, func(p *parser) *Rules {
		f := &ruleFile{parser: p, declared: map[string]*strategy{}}
		f.declarations("")
		if len(f.rules) == 0 || !p.atEnd() {
			p.expected(`a rule such as: rule NAME { pattern { ... } commands { ... } }`)
		}
		done := map[*strategy]bool{}
		for _, n := range f.strats {
			f.resolve(f.declared[n.text], done)
		}
		return &Rules{file, f.mainStrategy(), len(f.rules)}
	})
}

// declarations reads the members of the package whose names begin with prefix,
// and returns its own rules.
func (f *ruleFile) declarations(prefix string) []*strategy {
	defer f.nest()()
	var rules []*strategy
	for {
		keyword, pos := f.peekWord(), f.pos
		switch keyword {
		case "include", "import", "features", "labels", "lexicon":
			f.unsupported(pos, keyword+" declaration")
		case "pattern", "with", "without", "global": // a rule with no name, as ArboratorGrew has them
			rules = append(rules, f.rule(name{"rule", pos}))
			continue
		case "rule", "strat", "package":
		default:
			return rules
		}
		f.scanWord("")
		n := f.name("a name")
		if n.text = prefix + n.text; f.declared[n.text] != nil {
			f.failAt(n.pos, "%s is declared twice", n.text)
		}
		if f.sees("(") {
			f.unsupported(f.pos, "lexicons")
		}
		f.want("{")
		switch keyword {
		case "rule":
			f.declared[n.text] = f.rule(n)
			rules = append(rules, f.declared[n.text])
		case "package":
			f.declared[n.text] = &strategy{op: "Alt", parts: f.declarations(n.text + ".")}
		default:
			f.declared[n.text], f.strats = f.strategy(prefix), append(f.strats, n)
		}
		f.want("}")
		if f.sees("#BEGIN") {
			f.unsupported(f.pos, "lexicons")
		}
	}
}

func (f *ruleFile) rule(n name) *strategy {
	r := &rule{name: n.text, line: 1 + strings.Count(f.text[:n.pos], "\n"), pattern: f.compile(f.request())}
	f.want("commands")
	c := &compiler{parser: f.parser, scope: scope{r.pattern.nodes, slices.Clone(r.pattern.edges)}}
	for f.want("{"); !f.eat("}"); {
		if !f.eat(";") {
			r.commands = append(r.commands, c.command())
		}
	}
	r.edges, r.index, r.screens = len(c.edges), len(f.rules), r.pattern.screens()
	f.rules = append(f.rules, &strategy{rule: r})
	return f.rules[len(f.rules)-1]
}

// arity gives the number of strategies that each operator takes, or -1 for any.
var arity = map[string]int{"Onf": 1, "Iter": 1, "Pick": 1, "Try": 1, "If": 3, "Alt": -1, "Seq": -1}

func (f *ruleFile) strategy(packages string) *strategy {
	defer f.nest()()
	n := f.word("a strategy such as Onf(NAME)", ".'")
	if n.text == "Empty" {
		return &strategy{op: "Seq"}
	}
	if !f.eat("(") {
		return &strategy{reference: n, packages: packages}
	}
	want, known := arity[n.text]
	if !known {
		f.unsupported(n.pos, "strategy "+n.text)
	}
	s := &strategy{op: n.text}
	for !f.eat(")") {
		if s.parts != nil {
			f.want(",")
		}
		s.parts = append(s.parts, f.strategy(packages))
	}
	if want >= 0 && len(s.parts) != want {
		f.failAt(n.pos, "%s takes %d, not %d", n.text, want, len(s.parts))
	}
	return s
}

// resolve replaces the references under s. In done, false marks a strategy in progress.
func (f *ruleFile) resolve(s *strategy, done map[*strategy]bool) {
	if done[s] {
		return
	}
	done[s] = false
	if s.reference.text != "" {
		target := f.lookup(s.reference, s.packages)
		if finished, seen := done[target]; seen && !finished {
			f.failAt(s.reference.pos, "the strategy %s calls itself; repeat it with Onf", s.reference.text)
		}
		s.op, s.parts = "Pick", []*strategy{target}
	}
	for _, part := range s.parts {
		f.resolve(part, done)
	}
	done[s] = true
}

// lookup finds a name in the innermost of the packages that has it.
func (f *ruleFile) lookup(n name, packages string) *strategy {
	for {
		if s := f.declared[packages+n.text]; s != nil {
			return s
		}
		if packages == "" {
			f.failAt(n.pos, "there is no rule, package or strategy called %s", n.text)
		}
		packages = packages[:strings.LastIndexByte(packages[:len(packages)-1], '.')+1]
	}
}

func (f *ruleFile) mainStrategy() *strategy {
	switch {
	case slices.ContainsFunc(f.strats, func(n name) bool { return n.text == "main" }):
		return f.declared["main"]
	case len(f.strats) == 1:
		return f.declared[f.strats[0].text]
	case len(f.strats) > 1:
		f.failAt(f.strats[1].pos, "there are several strategies; name the one to use main")
	}
	return &strategy{op: "Onf", parts: []*strategy{{op: "Alt", parts: f.rules}}}
}
