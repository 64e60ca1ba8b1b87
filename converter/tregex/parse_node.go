package tregex

import (
	"slices"
	"strconv"
	"strings"
)

// description reads what is said of one node:
//
//	[ "!" ] [ "@" ] label { "|" label } { "#" number "%" variable } [ "=" name ]
//	[ "!" ] ( "=" name | "~" name [ "=" name ] )
func (p *parser) description() *node {
	n := newNode()
	n.negated = p.accept("!")
	switch {
	case p.accept("="):
		p.refer(n, &n.same)
		return n
	case p.accept("~"):
		p.refer(n, &n.like)
	default:
		p.labels(n)
		p.variables(n)
	}
	if !strings.HasPrefix(p.text[p.pos:], "==") && p.acceptHere("=") {
		start := p.pos
		given := p.use("=", n, &n.name)
		if slices.Contains(p.visible, given) {
			p.failAt(start, "another node is already named %q: to mean that node, write %s with no label", given.text[1:], given.text)
		}
		if p.negation > 0 && slices.Contains(p.options.Keep, given.text[1:]) {
			p.failAt(start, "%q cannot be shown: it names a node that must not be there", given.text[1:])
		}
		p.visible = append(p.visible, given)
	}
	return n
}

func (p *parser) labels(n *node) {
	p.peek()
	start := p.pos
	d := &description{basic: p.accept("@"), category: p.options.Categories}
	var sources []int
	var anything bool
	for p.peek(); ; {
		switch at := p.pos; {
		case p.acceptHere("/"):
			sources = append(sources, at)
			p.delimited('/')
		case p.acceptHere(`"`):
			d.labels = append(d.labels, unquote.Replace(p.delimited('"')))
		default:
			switch label := p.label(); {
			case label == "" || label[0] == '$':
				p.failAt(at, "expected a node: a label, a /regular expression/ or __ for any (punctuation goes between slashes)")
			case len(label) > len("“”") && strings.HasPrefix(label, "“") && strings.HasSuffix(label, "”"):
				p.failAt(at, `these quotation marks are curly: write straight ones, "`)
			case label == "__":
				anything = true
			case label == "_ROOT_":
				n.isRoot = true
			default:
				d.labels = append(d.labels, label)
			}
		}
		if !p.atAnotherLabel() {
			break
		}
	}
	if anything || len(d.labels)+len(sources) == 0 {
		return
	}
	end := p.pos
	if n.label = p.seen[p.text[start:end]]; n.label != nil {
		return
	}
	for _, at := range sources {
		p.pos = at + 1
		re, err := compileExpression(strings.ReplaceAll(p.delimited('/'), `\/`, "/"))
		if err != nil {
			p.failAt(at, "in this regular expression: %v", err)
		}
		d.regexps = append(d.regexps, re)
	}
	slices.Sort(d.labels)
	p.pos, d.id = end, len(p.descriptions)
	p.descriptions = append(p.descriptions, d)
	n.label, p.seen[p.text[start:end]] = d, d
}

// label reads a bare label, which may end in $ as PRP$ does, but not in the relation of DT$+NN.
func (p *parser) label() string {
	start := p.pos
	label := p.span(inLabel)
	for _, sister := range [...]string{"$+", "$-"} {
		label, _, _ = strings.Cut(label, sister)
	}
	p.pos = start + len(label)
	return label
}

var unquote = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// atAnotherLabel reads the bar of NP|PP, which has no space on either side.
func (p *parser) atAnotherLabel() bool {
	rest := p.text[p.pos:]
	if len(rest) < 2 || rest[0] != '|' || rest[1] == '$' || rest[1] != '/' && rest[1] != '"' && !inLabel(rune(rest[1])) {
		return false
	}
	p.pos++
	return true
}

// delimited reads up to and including a closing mark with no backslash before it.
func (p *parser) delimited(mark byte) string {
	for start := p.pos; ; p.pos++ {
		switch {
		case p.pos >= len(p.text):
			p.failAt(start-1, "this %q is never closed", mark)
		case p.text[p.pos] == '\\':
			p.pos++
		case p.text[p.pos] == mark:
			p.pos++
			return p.text[start : p.pos-1]
		}
	}
}

// variables reads each #1%v.
func (p *parser) variables(n *node) {
	n.groups = make([]group, 0, maxSlots) // never moved, since names point into it
	for start := p.pos; p.acceptHere("#"); start = p.pos {
		number, err := strconv.Atoi(p.span(isDigit))
		switch {
		case err != nil || !p.acceptHere("%"):
			p.failAt(start, "expected a group and a variable, as in #1%%name")
		case n.negated || n.label == nil || len(n.label.regexps) != 1 || len(n.label.labels) > 0:
			p.failAt(start, "a variable needs one regular expression, not negated, before it")
		case number > n.label.regexps[0].groups():
			p.failAt(start, "the regular expression has no group %d", number)
		case len(n.groups) == maxSlots:
			p.failAt(start, "a node can have at most %d variables", maxSlots)
		}
		n.groups = append(n.groups, group{number: number})
		p.use("%", n, &n.groups[len(n.groups)-1].slot).referred = true
	}
}

// refer reads the name of a node given earlier.
func (p *parser) refer(n *node, slot *int) {
	start := p.pos
	earlier := p.use("=", n, slot)
	if !slices.Contains(p.visible, earlier) {
		p.failAt(start, "no node before this is named %q", earlier.text[1:])
	}
	earlier.referred = true
}

// use reads a name, and notes that n needs its slot.
func (p *parser) use(kind string, n *node, slot *int) *name {
	if p.inChain {
		p.fail("the nodes on the way of a + relation cannot use names or variables")
	}
	text := kind + p.span(inName)
	if text == kind {
		p.fail("expected a name")
	}
	found := p.names[text]
	if found == nil {
		found = &name{text: text}
		p.names[text], p.order = found, append(p.order, found)
	}
	found.uses, found.last = append(found.uses, slot), n
	return found
}
