package query

import (
	"slices"
	"strings"

	"rehang/conllu"
)

// A request is the clauses of Grew's items, with all pattern and global items as one.
type request struct {
	pattern []clause
	filters []filter
}

// A filter is a with or without item.
type filter struct {
	wanted  bool
	clauses []clause
}

// A clause is one of the types below.
type clause any

type (
	nodeClause struct {
		node         name
		alternatives [][]featureTest
	}
	edgeClause struct {
		edge, head, dep name // edge may be empty, and one of the others "*"
		label           labelTest
	}
	// A relationClause places two nodes or edges, as in X << Y.
	relationClause struct {
		left, right name
		op          string
	}
	testClause struct {
		term term
		test test
	}
	comparisonClause struct {
		left, right term
		op          string
	}
	shapeClause struct {
		holds  func(*conllu.Sentence) bool
		wanted bool
	}
)

type featureTest struct {
	feature name
	test
}

// A term is a value to compare or copy: a constant if it has no owner, a
// distance if it has a second one, and otherwise the owner's feature.
type term struct {
	owner, second, feature name
}

// metaOwner is the owner of terms that are comments.
const metaOwner = "meta"

// A labelTest holds if all its tests of a label's parts do.
type labelTest []partTest

type partTest struct {
	part int
	test
}

func (t labelTest) accepts(label string) bool {
	for i := range t {
		if !t[i].accepts(partOf(label, t[i].part)) {
			return false
		}
	}
	return true
}

var itemKeywords = []string{"pattern", "with", "without", "global"}

func (p *parser) request() request {
	var r request
	for slices.Contains(itemKeywords, p.peekWord()) {
		switch keyword := p.scanWord("").text; keyword {
		case "pattern":
			r.pattern = append(r.pattern, p.block(p.clause)...)
		case "global":
			r.pattern = append(r.pattern, p.block(p.global)...)
		default:
			r.filters = append(r.filters, filter{keyword == "with", p.block(p.clause)})
		}
	}
	if word := p.peekWord(); word == "whether" {
		p.unsupported(p.pos, `whether in a request; group the matches with --by '{ clauses }'`)
	}
	return r
}

func (p *parser) block(read func() clause) []clause {
	p.want("{")
	clauses := p.clauses(read)
	p.want("}")
	return clauses
}

func (p *parser) clauses(read func() clause) []clause {
	var clauses []clause
	for !p.sees("}") && !p.atEnd() {
		if !p.eat(";") {
			clauses = append(clauses, read())
		}
	}
	return clauses
}

func (p *parser) global() clause {
	if word := p.peekWord(); strings.HasPrefix(word, "is_") {
		start := p.pos
		shape, negated := strings.CutPrefix(p.scanWord("").text[len("is_"):], "not_")
		switch {
		case p.sees("=") || p.sees("<>"): // a comment's key after all
			p.pos = start
		case shapes[shape] == nil:
			p.unsupported(start, word)
		default:
			return shapeClause{shapes[shape], !negated}
		}
	}
	t := p.featureTest(p.metaKey)
	t.feature.text = strings.TrimPrefix(t.feature.text, metaOwner+".")
	return testClause{term{owner: name{metaOwner, t.feature.pos}, feature: t.feature}, t.test}
}

func (p *parser) metaKey() name {
	if pos := p.skip(); p.eat(`"`) {
		return name{p.quoted(), pos}
	}
	return p.word("the key of a comment", ":.")
}

func (p *parser) featureName() name { return p.word("a feature", "") }

func (p *parser) bareValue() string {
	value := p.word("a value", ":@$'.")
	if strings.Contains(value.text, ".") && !isNumber(value.text) {
		p.unsupported(value.pos, "lexicons; put a value with a dot in quotes, and compare two nodes as in X.lemma = Y.lemma")
	}
	return value.text
}

func (p *parser) featureTest(feature func() name) featureTest {
	if p.eat("!") {
		return featureTest{feature(), test{op: "!"}}
	}
	t := featureTest{feature(), present}
	if op := p.eatAny("=", "<>"); op != "" {
		t.test = test{op, p.values(p.bareValue)}
	}
	return t
}

func (p *parser) clause() clause {
	if p.eat("!") {
		return testClause{p.term(p.name("a node")), test{op: "!"}}
	}
	first := p.endpoint()
	switch {
	case first.text == "*":
		return p.edgeClause(name{}, first)
	case p.sees("["):
		return p.nodeClause(first)
	case p.eat(":"):
		return p.edgeClause(first, p.endpoint())
	case p.sees(".") || p.sees("("):
		return p.comparison(p.term(first))
	}
	if op := p.eatAny("->>", "><", "<>", "<<", ">>", "<", ">"); op != "" {
		return relationClause{first, p.name("a node or an edge"), op}
	}
	return p.edgeClause(name{}, first)
}

func (p *parser) endpoint() name {
	if pos := p.skip(); p.eat("*") {
		return name{"*", pos}
	}
	return p.name("a node such as X")
}

func (p *parser) nodeClause(node name) clause {
	c := nodeClause{node: node}
	for more := true; more; more = p.eat("|") {
		p.want("[")
		var tests []featureTest
		for !p.eat("]") {
			if tests != nil && !p.eat(",") {
				p.expected(`"," or "]" (put a value with signs in quotes)`)
			}
			tests = append(tests, p.featureTest(p.featureName))
		}
		c.alternatives = append(c.alternatives, tests)
	}
	return c
}

func (p *parser) edgeClause(edge, head name) clause {
	c := edgeClause{edge: edge, head: head}
	switch {
	case p.eat("-["):
		c.label = p.labelTest()
		if p.sees("]->>") {
			p.unsupported(p.pos, "labelled paths")
		}
		p.want("]->")
	case !p.eat("->"):
		p.expected(`"[", "->", "-[", "<" or "." after ` + head.text)
	}
	c.dep = p.endpoint()
	if head.text == "*" && c.dep.text == "*" || edge.text != "" && (head.text == "*" || c.dep.text == "*") {
		p.failAt(head.pos, "give this edge's ends names, not *")
	}
	return c
}

// labelTest reads what stands between the brackets of an edge.
func (p *parser) labelTest() labelTest {
	start := p.skip()
	p.scanWord("")
	byParts := p.sees("=") || p.sees("<>") || p.sees("!")
	p.pos = start
	if !byParts {
		t := test{op: "="}
		if p.eat("^") {
			t.op = "!="
		}
		t.values = p.values(p.bareValue)
		if slices.ContainsFunc(t.values.literals, func(l string) bool { return strings.HasPrefix(l, "E:") }) {
			p.noEnhanced(start)
		}
		return labelTest{{wholeLabel, t}}
	}
	var tests labelTest
	for more := true; more; more = p.eat(",") {
		if t := p.featureTest(p.featureName); t.feature.text != "enhanced" || t.op != "!" {
			tests = append(tests, partTest{p.labelPart(t.feature), t.test})
		}
	}
	return tests
}

// term reads the rest of a term whose first name has been read.
func (p *parser) term(first name) term {
	if !p.eat("(") {
		p.want(".")
		if first.text == metaOwner {
			return term{owner: first, feature: p.metaKey()}
		}
		return term{owner: first, feature: p.featureName()}
	}
	if first.text != "length" && first.text != "delta" {
		p.unsupported(first.pos, "function "+first.text)
	}
	t := term{feature: first, owner: p.name("a node")}
	p.want(",")
	t.second = p.name("a node")
	p.want(")")
	return t
}

// operand reads a term, if one comes next.
func (p *parser) operand() (term, bool) {
	first := p.scanWord("$'")
	if first.text != "" && !isNumber(first.text) && (strings.HasPrefix(p.rest(), ".") || p.sees("(")) {
		return p.term(first), true
	}
	p.pos = first.pos
	return term{}, false
}

func (p *parser) comparison(left term) clause {
	op := p.eatAny("=", "<>", "<=", ">=", "<", ">")
	if op == "" {
		return testClause{left, present}
	}
	if right, ok := p.operand(); ok {
		return comparisonClause{left, right, op}
	}
	if op == "=" || op == "<>" {
		return testClause{left, test{op, p.values(p.bareValue)}}
	}
	number := p.scanWord(".")
	if !isNumber(number.text) {
		p.pos = number.pos
		p.expected("a number")
	}
	return comparisonClause{left, term{feature: number}, op}
}
