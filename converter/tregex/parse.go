package tregex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxNesting = 200
	maxSlots   = 12 // names and variables that are referred back to
)

// A parser reads one pattern by recursive descent:
//
//	pattern     = segments { ("|" | "||") segments }
//	segments    = node { ":" node }
//	node        = ( description | "(" pattern ")" ) [ disjunction ]
//	disjunction = conjunction { "|" conjunction }
//	conjunction = constraint { [ "&" ] constraint }
//	constraint  = ("!" | "?") constraint | "[" disjunction "]" | "(" disjunction ")" | relation target
//	target      = description | "(" pattern ")"
type parser struct {
	*Pattern
	options Options
	seen    map[string]*description

	text    string
	pos     int
	nesting int

	names    map[string]*name // "=a" and "%v"
	order    []*name
	visible  []*name // the named nodes that can be referred to here
	negation int     // how many ! the parser is inside
	inChain  bool    // inside the parentheses of <+( )
	chains   []*node
}

// A name is a node's or a variable's, with all that is to be told its slot.
type name struct {
	text     string
	uses     []*int
	last     *node // the last node to use it
	referred bool
}

// parse reports an error by a panic with a *SyntaxError, which goes no further.
func (p *parser) parse() (root *node, err *SyntaxError) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if err, ok = r.(*SyntaxError); !ok {
				panic(r)
			}
		}
	}()
	p.names = map[string]*name{}
	root = p.pattern()
	switch c := p.peek(); {
	case c == ')' || c == ']' || c == '}':
		p.fail("this %q closes nothing", c)
	case p.pos < len(p.text):
		p.fail("expected a relation, such as < or $+")
	}
	p.assignSlots()
	p.plan(root, false)
	for _, via := range p.chains {
		p.plan(via, true)
	}
	return root, nil
}

func (p *parser) fail(format string, args ...any) {
	panic(&SyntaxError{Pattern: p.text, Offset: p.pos, Message: fmt.Sprintf(format, args...)})
}

func (p *parser) failAt(pos int, format string, args ...any) {
	p.pos = pos
	p.fail(format, args...)
}

// peek skips spaces and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	p.pos = len(p.text) - len(strings.TrimLeftFunc(p.text[p.pos:], unicode.IsSpace))
	if p.pos == len(p.text) {
		return 0
	}
	return p.text[p.pos]
}

func (p *parser) accept(s string) bool {
	p.peek()
	return p.acceptHere(s)
}

// acceptHere is accept with no space before.
func (p *parser) acceptHere(s string) bool {
	found := strings.HasPrefix(p.text[p.pos:], s)
	if found {
		p.pos += len(s)
	}
	return found
}

// enclosed reads an opening bracket, what inside reads, and the closing bracket.
func (p *parser) enclosed(closing string, inside func()) {
	open := p.pos
	p.pos++
	p.nested(inside)
	switch {
	case p.accept(closing):
	case p.pos == len(p.text):
		p.failAt(open, "this %q is never closed", p.text[open])
	default:
		p.fail("expected a relation or '%s'", closing)
	}
}

func (p *parser) nested(inside func()) {
	p.nesting++
	if p.nesting > maxNesting {
		p.fail("the pattern nests more than %d deep", maxNesting)
	}
	inside()
	p.nesting--
}

func (p *parser) pattern() *node {
	var choices []*constraint
	p.alternatives(func() { choices = append(choices, relate(once(self), p.segments())) },
		func() bool { return p.accept("||") || p.accept("|") })
	if len(choices) == 1 {
		return choices[0].target
	}
	n := newNode()
	n.rest = combine(anyOf, choices...)
	return n
}

// alternatives reads one, then another for as long as there are more. Each may
// give the same names, and none sees those of the others.
func (p *parser) alternatives(one func(), more func() bool) {
	outer := len(p.visible)
	var given []*name
	for ok := true; ok; ok = more() {
		one()
		given, p.visible = append(given, p.visible[outer:]...), p.visible[:outer]
	}
	p.visible = append(p.visible, given...)
}

func (p *parser) segments() *node {
	n := p.node()
	for p.accept(":") {
		n.require(relate(anywhere(), p.node()))
	}
	return n
}

func (p *parser) node() *node {
	n := p.target()
	if p.atConstraint() {
		n.require(p.disjunction())
	}
	return n
}

func (p *parser) target() (n *node) {
	if p.peek() != '(' {
		return p.description()
	}
	p.enclosed(")", func() { n = p.pattern() })
	return n
}

// atConstraint reports whether a relation comes next, perhaps negated or in brackets.
func (p *parser) atConstraint() bool {
	rest := strings.TrimLeft(p.text[p.pos:], "!?[( \t\r\n")
	return rest != "" && (strings.IndexByte("<>$.,", rest[0]) >= 0 || strings.HasPrefix(rest, "=="))
}

func (p *parser) disjunction() *constraint {
	var choices []*constraint
	p.alternatives(func() { choices = append(choices, p.conjunction()) }, func() bool {
		start := p.pos
		if (p.accept("||") || p.accept("|")) && p.atConstraint() {
			return true
		}
		p.pos = start
		return false
	})
	return combine(anyOf, choices...)
}

func (p *parser) conjunction() *constraint {
	parts := []*constraint{p.constraint()}
	for p.accept("&") || p.atConstraint() {
		parts = append(parts, p.constraint())
	}
	return combine(allOf, parts...)
}

func (p *parser) constraint() (c *constraint) {
	switch p.peek() {
	case '!':
		p.pos++
		outer := len(p.visible)
		p.negation++
		p.nested(func() { c = combine(not, p.constraint()) })
		p.negation--
		p.visible = p.visible[:outer]
	case '?':
		p.pos++
		p.nested(func() { c = combine(optional, p.constraint()) })
	case '[':
		p.enclosed("]", func() { c = p.disjunction() })
	case '(':
		p.enclosed(")", func() { c = p.disjunction() })
	default:
		if p.accept("<...") {
			return p.allChildren()
		}
		r := p.relation()
		c = relate(r, p.target())
	}
	return c
}

// allChildren reads the { A ; B } of <...
func (p *parser) allChildren() *constraint {
	if p.peek() != '{' {
		p.fail("expected the children in braces, as in <... { DT ; NN }")
	}
	var parts []*constraint
	p.enclosed("}", func() {
		for ok := true; ok; ok = p.accept(";") {
			parts = append(parts, relate(once(nthChild(len(parts)+1)), p.node()))
		}
	})
	return combine(allOf, append(parts, combine(not, relate(once(nthChild(len(parts)+1)), newNode())))...)
}

func (p *parser) relation() relation {
	start, rest := p.pos, p.text[p.pos:]
	if len(rest) > 2 && rest[1:3] == "+(" && strings.IndexByte("<>.,", rest[0]) >= 0 {
		p.pos += 2
		outer := p.inChain
		p.inChain = true
		via := p.target()
		p.inChain, p.chains = outer, append(p.chains, via)
		return p.through(rest[0], via)
	}
	if r, ok := p.numberedRelation(); ok {
		return r
	}
	for size := min(3, len(rest)); size > 0; size-- {
		if r, ok := relationNamed(rest[:size]); ok {
			p.pos += size
			if p.pos < len(p.text) && strings.IndexByte("<>$+#", p.text[p.pos]) >= 0 {
				p.failAt(start, "there is no relation %s", rest[:size+1])
			}
			return r
		}
	}
	p.fail("expected a relation, such as < or $+")
	return relation{}
}

// numberedRelation reads <2, >-1 or <<<3.
func (p *parser) numberedRelation() (relation, bool) {
	start := p.pos
	symbol := p.span(func(r rune) bool { return r == '<' || r == '>' })
	sign := 1
	if p.acceptHere("-") {
		sign = -1
	}
	digits := p.span(isDigit)
	i, err := strconv.Atoi(digits)
	switch {
	case digits == "":
	case err != nil || i == 0:
		p.failAt(start, "children and leaves are counted from 1, or from -1 at the end")
	case symbol == "<":
		return once(nthChild(sign * i)), true
	case symbol == ">":
		return toParent(up(nthChild(sign * i))), true
	case symbol == "<<<":
		return relation{first: nthLeaf(sign * i), reach: far}, true
	}
	p.pos = start
	return relation{}, false
}

func (p *parser) span(in func(rune) bool) string {
	start := p.pos
	p.pos = len(p.text) - len(strings.TrimLeftFunc(p.text[start:], in))
	return p.text[start:p.pos]
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func inName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func inLabel(r rune) bool {
	if r >= utf8.RuneSelf {
		return !unicode.IsSpace(r)
	}
	return r > ' ' && strings.IndexByte(`()[]{}/|@!#%&=?<>~.,:;"`, byte(r)) < 0
}

// assignSlots gives a slot to each name that is referred back to or kept.
func (p *parser) assignSlots() {
	for _, keep := range p.options.Keep {
		if p.names["="+keep] == nil {
			p.fail("no node is named %q: name one as in NP=%s", keep, keep)
		}
	}
	slots := 0
	for _, n := range p.order {
		kept := n.text[0] == '=' && slices.Contains(p.options.Keep, n.text[1:])
		if !n.referred && !kept {
			continue
		}
		if slots == maxSlots {
			p.fail("a pattern can refer back to at most %d names and variables", maxSlots)
		}
		for _, use := range n.uses {
			*use = slots
		}
		if kept {
			p.kept = append(p.kept, keptName{n.text[1:], slots})
		} else {
			n.last.forget = append(n.last.forget, slots)
		}
		slots++
	}
}
