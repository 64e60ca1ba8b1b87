package query

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"rehang/corpus/internal/graph"
)

// subject is the name of the node that a shorthand describes. Its neighbours
// are named by the way to them, such as "head.head".
const subject = "word"

var moves = []string{"head", "child", "next", "prev"}

// A shorthand is a request in the making. Its nodes are all free to coincide,
// since the next word may well be the head.
type shorthand struct {
	*parser
	request
	children []clause // conditions on one dependent, which need only exist
	last     string   // the node of the last bare word
}

// bareClause matches the start of a node or edge clause, and no shorthand.
var bareClause = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\w+\s*:\s*)?[\w$*]+\s*(->|-\[|\[[^\]]*\]($|[^=!<]))`)
})

// anyRequest reads a Grew request, the clauses of one without "pattern { }", or a shorthand.
func (p *parser) anyRequest() request {
	if strings.TrimSpace(p.Text) == "" {
		p.FailAt(0, "give a word, a condition such as deprel=nsubj, or a Grew request")
	}
	first := p.AnyWord("$'")
	opensItem := first.Text != "" && p.Sees("{")
	p.Pos = first.Pos
	switch {
	case opensItem && !slices.Contains(itemKeywords, first.Text):
		p.Expected("pattern, with, without or global")
	case opensItem:
		return p.request()
	case bareClause().MatchString(p.Rest()):
		return request{pattern: p.clauses(p.clause)}
	}
	p.Pos = 0
	return p.shorthand()
}

func (p *parser) shorthand() request {
	s := shorthand{parser: p}
	s.pattern = []clause{isWord(subject)}
	for {
		rest := strings.TrimLeftFunc(p.Rest(), unicode.IsSpace) // not skip: here "%" is a word
		p.Pos = len(p.Text) - len(rest)
		if rest == "" {
			break
		}
		s.condition(p.Field())
	}
	if s.children != nil {
		s.filters = append(s.filters, filter{true, s.children})
	}
	return s.request
}

// isWord declares a node that is not the anchor.
func isWord(node string) clause {
	return nodeClause{name{Text: node}, [][]featureTest{{{feature: name{Text: "__id__"}, test: test{"<>", valueSet{literals: []string{"0"}}}}}}}
}

// condition reads the next condition, which begins with field.
func (s *shorthand) condition(field string) {
	start := s.Pos
	end := strings.IndexAny(strings.TrimPrefix(field, "!"), "=<")
	switch {
	case len(field) > 1 && field[0] == '"':
		s.Pos++
		for word := range strings.FieldsSeq(s.Quoted()) {
			s.bareWord(word)
		}
		return
	case end <= 0 || !strings.Contains(field, "=") && !strings.Contains(field, "<>"):
		s.Pos += len(field)
		s.bareWord(field)
		return
	}
	negated := s.EatHere("!")
	path := strings.Split(s.Word("a feature", ".:[]").Text, ".")
	op := s.EatAny("=", "!=", "<>")
	if op == "" {
		s.Expected(`"=" or "!="`)
	}
	t := test{op, s.shorthandValues()}
	clauses, throughChild := s.reach(path, t, start)
	switch {
	case negated:
		s.filters = append(s.filters, filter{false, clauses})
	case throughChild:
		s.children = append(s.children, clauses...)
	default:
		s.pattern = append(s.pattern, clauses...)
	}
}

func (s *shorthand) shorthandValues() valueSet {
	bare := func() string {
		value := s.Rest()
		if end := strings.IndexFunc(value, func(r rune) bool { return r == '|' || unicode.IsSpace(r) }); end >= 0 {
			value = value[:end]
		}
		if value == "" {
			s.Expected("a value")
		}
		s.Pos += len(value)
		return value
	}
	switch field := s.Field(); {
	case field == "":
		s.FailAt(s.Pos, "expected a value straight after the sign")
	case len(field) > len("“”") && strings.HasPrefix(field, "“"):
		s.Expected("a value")
	case field == "/" || field[0] == '%':
		return valueSet{literals: spellings(bare())}
	}
	return s.values(bare)
}

// reach returns the clauses that put a test on the feature at the end of path.
func (s *shorthand) reach(path []string, t test, pos int) (clauses []clause, throughChild bool) {
	if key, ok := metaPath(path); ok {
		return []clause{testClause{Term{Owner: name{Text: metaOwner, Pos: pos}, Feature: name{Text: key, Pos: pos}}, t}}, false
	}
	node := subject
	for len(path) > 0 && slices.Contains(moves, path[0]) {
		throughChild = throughChild || path[0] == "child"
		var step []clause
		node, step = s.stepFrom(node, path[0])
		clauses, path = append(clauses, step...), path[1:]
	}
	feature := s.shorthandFeature(path, pos)
	return append(clauses, nodeClause{name{Text: node, Pos: pos}, [][]featureTest{{{feature: feature, test: t}}}}), throughChild
}

// metaPath returns the key of the comment that a path names, if it names one.
func metaPath(path []string) (string, bool) {
	if path[0] == metaOwner && len(path) > 1 {
		return strings.Join(path[1:], "."), true
	}
	return path[0], len(path) == 1 && (path[0] == "sent_id" || path[0] == "text")
}

// stepFrom returns the node that one move leads to, and the clauses that place it.
func (s *shorthand) stepFrom(node, move string) (string, []clause) {
	if strings.Count(node, ".") == maxNodes {
		s.FailAt(s.Pos, "a request may have at most %d nodes", maxNodes)
	}
	target := strings.TrimPrefix(strings.TrimSuffix(node, "$")+"."+move, subject+".") + "$"
	from, to := name{Text: node}, name{Text: target}
	switch move {
	case "head":
		return target, []clause{edgeClause{head: to, dep: from}}
	case "child":
		return target, []clause{edgeClause{head: from, dep: to}}
	case "next":
		return target, []clause{relationClause{from, to, "<"}}
	}
	return target, []clause{relationClause{to, from, "<"}, isWord(target)}
}

// shorthandFeature returns Grew's name for what is left of a path after its moves.
func (p *parser) shorthandFeature(path []string, pos int) name {
	text := strings.Join(path, ".")
	_, isColumn := graph.Columns[strings.ToLower(text)]
	switch {
	case text == "" || text == "id" || text == "ID": // as in head=0
		return name{Text: "__id__", Pos: pos}
	case isColumn && text != "Form": // which is a feature of Irish
		return name{Text: strings.ToLower(text), Pos: pos}
	case len(path) == 2 && path[0] == "misc":
		return name{Text: graph.MiscPrefix + path[1], Pos: pos}
	case len(path) == 2 && path[0] == "feats":
		return name{Text: path[1], Pos: pos}
	case len(path) == 1 && (!unicode.IsLower([]rune(text)[0]) || slices.Contains([]string{"textform", "wordform"}, text)):
		return name{Text: text, Pos: pos}
	}
	p.FailAt(pos, "%q is not form, lemma, upos, xpos, deprel, a feature such as Case, misc.NAME or meta.KEY", text)
	return name{}
}

// bareWord asks for a form or a lemma in any case. Several are a phrase.
func (s *shorthand) bareWord(word string) {
	node := subject
	if s.last != "" {
		var step []clause
		node, step = s.stepFrom(s.last, "next")
		s.pattern = append(s.pattern, step...)
	}
	s.last = node
	t := test{"=", valueSet{folded: spellings(word)}}
	s.pattern = append(s.pattern, nodeClause{name{Text: node}, [][]featureTest{
		{{feature: name{Text: "form"}, test: t}},
		{{feature: name{Text: "lemma"}, test: t}},
	}})
}
