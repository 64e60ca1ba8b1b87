package query

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rehang/corpus/internal/graph"
	"rehang/corpus/internal/scan"
)

// A SyntaxError is a mistake in a request, or a part of Grew that is not supported.
type SyntaxError = scan.Error

type name = scan.Name

// A parser reads one request, and the keys or commands that go with it.
type parser struct {
	*scan.Scanner
	labels   graph.Labels
	metaKeys []string // the comments that have been asked for
	enhanced bool     // whether enhanced edges or empty nodes have been
	rule     *Rule    // nil unless the request is a rule's
}

// parse runs read on text.
func parse[T any](text string, labels graph.Labels, read func(*parser) T) (T, error) {
	return scan.Catch(func() T {
		p := &parser{Scanner: scan.New("", text), labels: labels}
		result := read(p)
		p.WantEnd()
		return result
	})
}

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
		label           []featureTest
	}
	// A relationClause places two nodes or edges, as in X << Y.
	relationClause struct {
		left, right name
		op          string
	}
	testClause struct {
		term Term
		test test
	}
	comparisonClause struct {
		left, right Term
		op          string
	}
	shapeClause struct {
		holds  func(*graph.Graph) bool
		wanted bool
	}
)

// A featureTest is a demand on a feature of a node or an edge.
type featureTest struct {
	feature name
	test
	against   *Term        // what it is compared with, in place of the test's values
	otherwise *featureTest // the demand where the feature is missing, as in ExtPos=ADV/upos=ADV
}

// A Term is a value to compare, copy or set: a constant if it has no owner, a
// distance if it has a second one, and otherwise the owner's feature.
type Term struct {
	Owner, Feature name
	second         name
	fallbacks      []name // the features to try in turn where that is missing
}

// The owners of terms that are comments, and of tests of the whole graph.
const (
	metaOwner   = "meta"
	globalOwner = "global"
)

var itemKeywords = []string{"pattern", "with", "without", globalOwner}

func (p *parser) request() request {
	var r request
	for slices.Contains(itemKeywords, p.PeekWord()) {
		switch keyword := p.AnyWord("").Text; keyword {
		case "pattern":
			r.pattern = append(r.pattern, p.block(p.clause)...)
		case globalOwner:
			r.pattern = append(r.pattern, p.block(p.global)...)
		default:
			r.filters = append(r.filters, filter{keyword == "with", p.block(p.clause)})
		}
	}
	if word := p.PeekWord(); word == "whether" {
		p.Unsupported(p.Pos, `whether in a request; group the matches with --by '{ clauses }'`)
	}
	return r
}

func (p *parser) block(read func() clause) []clause {
	p.Want("{")
	clauses := p.clauses(read)
	p.Want("}")
	return clauses
}

func (p *parser) clauses(read func() clause) []clause {
	var clauses []clause
	for !p.Sees("}") && !p.AtEnd() {
		if !p.Eat(";") {
			clauses = append(clauses, read())
		}
	}
	return clauses
}

func (p *parser) global() clause {
	if start := p.Skip(); strings.HasPrefix(p.Rest(), "is_") {
		if word := p.AnyWord(""); !p.Sees("=") && !p.Sees("<>") {
			return p.shape(word)
		}
		p.Pos = start // a comment's key after all
	}
	t := p.featureTest(p.metaKey)
	t.feature.Text = strings.TrimPrefix(t.feature.Text, metaOwner+".")
	return t.of(name{Text: metaOwner, Pos: t.feature.Pos})
}

// of returns the test as a clause of its own.
func (t featureTest) of(owner name) clause {
	if t.against != nil {
		return comparisonClause{Term{Owner: owner, Feature: t.feature}, *t.against, t.op}
	}
	return testClause{Term{Owner: owner, Feature: t.feature}, t.test}
}

func (p *parser) shape(word name) clause {
	shape, ok := strings.CutPrefix(word.Text, "is_")
	shape, negated := strings.CutPrefix(shape, "not_")
	if !ok || graph.Shapes[shape] == nil {
		p.Unsupported(word.Pos, word.Text)
	}
	return shapeClause{graph.Shapes[shape], !negated}
}

func (p *parser) metaKey() name {
	if pos := p.Skip(); p.Eat(`"`) {
		return name{Text: p.Quoted(), Pos: pos}
	}
	return p.Word("the key of a comment", ":.")
}

func (p *parser) featureName() name {
	n := p.Word("a feature", "")
	n.Text = norm.NFC.String(n.Text)
	return n
}

func (p *parser) bareValue() string {
	value := p.Word("a value", ":@$'.")
	if strings.Contains(value.Text, ".") && !isNumber(value.Text) {
		p.FailAt(value.Pos, "put a value with a dot in quotes; a lexicon or a node cannot be one of several values")
	}
	return value.Text
}

func (p *parser) bareLabel() string { return p.Word("a label", ":@$'./").Text }

func (p *parser) featureTest(feature func() name) featureTest {
	if p.Eat("!") {
		return featureTest{feature: feature(), test: test{op: "!"}}
	}
	t := featureTest{feature: feature(), test: present}
	if op := p.EatAny("=", "<>"); op != "" {
		t.test = test{op: op}
		if other, ok := p.operand(); ok {
			t.against = &other
		} else {
			t.values = p.values(p.bareValue)
		}
	}
	return t
}

func (p *parser) nodeTest() featureTest {
	defer p.Nest()()
	t := p.featureTest(p.featureName)
	if p.Eat("/") {
		other := p.nodeTest()
		if t.op == present.op && t.values.any { // as in ExtPos/upos=ADV
			t.test = other.test
		}
		if t.otherwise = &other; t.against != nil || other.against != nil {
			p.Unsupported(t.feature.Pos, "f=v/g=w with a lexicon or a node for a value")
		}
	}
	return t
}

func (p *parser) clause() clause {
	if p.Eat("!") {
		return testClause{p.term(p.Name("a node")), test{op: "!"}}
	}
	first := p.endpoint()
	switch {
	case first.Text == "*":
		return p.edgeClause(name{}, first)
	case first.Text == globalOwner && p.Eat("."):
		return p.shape(p.Word("a test such as is_tree", ""))
	case p.Sees("["):
		return p.nodeClause(first)
	case p.Eat(":"):
		return p.edgeClause(first, p.endpoint())
	case p.Sees(".") || p.Sees("("):
		return p.comparison(p.term(first))
	}
	if op := p.EatAny("->>", "><", "<>", "<<", ">>", "<", ">"); op != "" {
		return relationClause{first, p.Name("a node or an edge"), op}
	}
	return p.edgeClause(name{}, first)
}

func (p *parser) endpoint() name {
	if pos := p.Skip(); p.Eat("*") {
		return name{Text: "*", Pos: pos}
	}
	return p.Name("a node such as X")
}

func (p *parser) nodeClause(node name) clause {
	c := nodeClause{node: node}
	for more := true; more; more = p.Eat("|") {
		p.Want("[")
		var tests []featureTest
		p.List("]", func() { tests = append(tests, p.nodeTest()) })
		c.alternatives = append(c.alternatives, tests)
	}
	return c
}

func (p *parser) edgeClause(edge, head name) clause {
	c := edgeClause{edge: edge, head: head}
	switch {
	case p.Eat("-["):
		c.label = p.labelTests()
		if p.Sees("]->>") {
			p.Unsupported(p.Pos, "labelled paths")
		}
		p.Want("]->")
	case !p.Eat("->"):
		p.Expected(`"[", "->", "-[", "<" or "." after ` + head.Text)
	}
	c.dep = p.endpoint()
	if head.Text == "*" && c.dep.Text == "*" || edge.Text != "" && (head.Text == "*" || c.dep.Text == "*") {
		p.FailAt(head.Pos, "give this edge's ends names, not *")
	}
	return c
}

// labelTests reads what stands between the brackets of an edge.
func (p *parser) labelTests() (tests []featureTest) {
	start := p.Skip()
	p.AnyWord("")
	byParts := p.Sees("=") || p.Sees("<>") || p.Sees("!")
	p.Pos = start
	if !byParts {
		t := test{op: "="}
		if p.Eat("^") {
			t.op = "!="
		}
		t.values = p.values(p.bareLabel)
		tests = []featureTest{{feature: name{Text: graph.Whole, Pos: start}, test: t}}
	}
	for more := byParts; more && !p.Sees("]"); more = p.Eat(",") {
		tests = append(tests, p.featureTest(p.featureName))
	}
	for _, t := range tests {
		p.noteEnhanced(t.feature.Text, t.test)
	}
	return tests
}

// noteEnhanced notes a test that only an enhanced edge or an empty node is meant to pass.
func (p *parser) noteEnhanced(feature string, t test) {
	switch {
	case t.op != "=":
	case feature == "enhanced", feature == "wordform" && slices.Contains(t.values.literals, graph.EmptyForm):
		p.enhanced = true
	case feature == graph.Whole:
		p.enhanced = p.enhanced || slices.ContainsFunc(t.values.literals, graph.IsEnhanced) ||
			slices.ContainsFunc(t.values.regexps, func(re *expression) bool { return strings.Contains(re.String(), "E:") })
	}
}

// term reads the rest of a term whose first name has been read.
func (p *parser) term(first name) Term {
	if p.Eat("(") {
		return p.function(first)
	}
	p.Want(".")
	if first.Text == metaOwner {
		return Term{Owner: first, Feature: p.metaKey()}
	}
	t := Term{Owner: first, Feature: p.featureName()}
	for p.EatHere("/") {
		t.fallbacks = append(t.fallbacks, p.featureName())
	}
	return t
}

func (p *parser) function(function name) Term {
	if !isDistance(function.Text) {
		p.Unsupported(function.Pos, "function "+function.Text)
	}
	t := Term{Feature: function, Owner: p.Name("a node")}
	p.Want(",")
	t.second = p.Name("a node")
	p.Want(")")
	return t
}

func isDistance(feature string) bool { return feature == "length" || feature == "delta" }

// operand reads a term, if one comes next.
func (p *parser) operand() (Term, bool) {
	first := p.AnyWord("$'")
	if first.Text != "" && !isNumber(first.Text) && (strings.HasPrefix(p.Rest(), ".") || p.Sees("(")) {
		return p.term(first), true
	}
	p.Pos = first.Pos
	return Term{}, false
}

var asciiSigns = strings.NewReplacer("≤", "<=", "≥", ">=")

func (p *parser) comparison(left Term) clause {
	op := asciiSigns.Replace(p.EatAny("=", "<>", "<=", ">=", "<", ">", "≤", "≥"))
	if op == "" {
		return testClause{left, present}
	}
	if right, ok := p.operand(); ok {
		return comparisonClause{left, right, op}
	}
	if op == "=" || op == "<>" {
		bare := p.bareValue
		if left.Feature.Text == graph.Whole {
			bare = p.bareLabel
		}
		return testClause{left, test{op, p.values(bare)}}
	}
	number := p.AnyWord(".")
	if !isNumber(number.Text) {
		p.Pos = number.Pos
		p.Expected("a number")
	}
	return comparisonClause{left, Term{Feature: number}, op}
}
