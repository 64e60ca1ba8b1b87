package query

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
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
	if strings.TrimSpace(p.text) == "" {
		p.failAt(0, "give a word, a condition such as deprel=nsubj, or a Grew request")
	}
	first := p.scanWord("$'")
	opensItem := first.text != "" && p.sees("{")
	p.pos = first.pos
	switch {
	case opensItem && !slices.Contains(itemKeywords, first.text):
		p.expected("pattern, with, without or global")
	case opensItem:
		return p.request()
	case bareClause().MatchString(p.rest()):
		return request{pattern: p.clauses(p.clause)}
	}
	p.pos = 0
	return p.shorthand()
}

func (p *parser) shorthand() request {
	s := shorthand{parser: p}
	s.pattern = []clause{isWord(subject)}
	for {
		rest := strings.TrimLeftFunc(p.rest(), unicode.IsSpace) // not skip: here "%" is a word
		p.pos = len(p.text) - len(rest)
		if rest == "" {
			break
		}
		s.condition(p.field())
	}
	if s.children != nil {
		s.filters = append(s.filters, filter{true, s.children})
	}
	return s.request
}

// isWord declares a node that is not the anchor.
func isWord(node string) clause {
	return nodeClause{name{text: node}, [][]featureTest{{{name{text: "__id__"}, test{"<>", valueSet{literals: []string{"0"}}}}}}}
}

// condition reads the next condition, which begins with field.
func (s *shorthand) condition(field string) {
	start := s.pos
	end := strings.IndexAny(strings.TrimPrefix(field, "!"), "=<")
	switch {
	case len(field) > 1 && field[0] == '"':
		s.pos++
		for word := range strings.FieldsSeq(s.quoted()) {
			s.bareWord(word)
		}
		return
	case end <= 0 || !strings.Contains(field, "=") && !strings.Contains(field, "<>"):
		s.pos += len(field)
		s.bareWord(field)
		return
	}
	negated := s.eatHere("!")
	path := strings.Split(s.word("a feature", ".:[]").text, ".")
	op := s.eatAny("=", "!=", "<>")
	if op == "" {
		s.expected(`"=" or "!="`)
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
		value := s.rest()
		if end := strings.IndexFunc(value, func(r rune) bool { return r == '|' || unicode.IsSpace(r) }); end >= 0 {
			value = value[:end]
		}
		if value == "" {
			s.expected("a value")
		}
		s.pos += len(value)
		return value
	}
	switch field := s.field(); {
	case field == "":
		s.failAt(s.pos, "expected a value straight after the sign")
	case len(field) > len("“”") && strings.HasPrefix(field, "“"):
		s.expected("a value")
	case field == "/" || field[0] == '%':
		return valueSet{literals: []string{bare()}}
	}
	return s.values(bare)
}

// reach returns the clauses that put a test on the feature at the end of path.
func (s *shorthand) reach(path []string, t test, pos int) (clauses []clause, throughChild bool) {
	if key, ok := metaPath(path); ok {
		return []clause{testClause{term{owner: name{metaOwner, pos}, feature: name{key, pos}}, t}}, false
	}
	node := subject
	for len(path) > 0 && slices.Contains(moves, path[0]) {
		throughChild = throughChild || path[0] == "child"
		var step []clause
		node, step = s.stepFrom(node, path[0])
		clauses, path = append(clauses, step...), path[1:]
	}
	feature := s.shorthandFeature(path, pos)
	return append(clauses, nodeClause{name{node, pos}, [][]featureTest{{{feature, t}}}}), throughChild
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
		s.failAt(s.pos, "a request may have at most %d nodes", maxNodes)
	}
	target := strings.TrimPrefix(strings.TrimSuffix(node, "$")+"."+move, subject+".") + "$"
	from, to := name{text: node}, name{text: target}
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
	_, isColumn := columns[strings.ToLower(text)]
	switch {
	case text == "" || text == "id" || text == "ID": // as in head=0
		return name{"__id__", pos}
	case isColumn && text != "Form": // which is a feature of Irish
		return name{strings.ToLower(text), pos}
	case len(path) == 2 && path[0] == "misc":
		return name{miscPrefix + path[1], pos}
	case len(path) == 2 && path[0] == "feats":
		return name{path[1], pos}
	case len(path) == 1 && (!unicode.IsLower([]rune(text)[0]) || text == "textform" || text == "wordform"):
		return name{text, pos}
	}
	p.failAt(pos, "%q is not form, lemma, upos, xpos, deprel, a feature such as Case, misc.NAME or meta.KEY", text)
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
	t := test{"=", valueSet{folded: word}}
	s.pattern = append(s.pattern, nodeClause{name{text: node}, [][]featureTest{{{name{text: "form"}, t}}, {{name{text: "lemma"}, t}}}})
}
