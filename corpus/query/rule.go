package query

import (
	"rehang/corpus/internal/graph"
	"rehang/corpus/internal/scan"
)

// A Rule is the request of a rewriting rule, and the names that its commands can
// use. It is for package grew, which reads those commands from the same scanner.
// At a mistake its methods fail as the scanner's do.
type Rule struct {
	*Pattern
	Notes []*SyntaxError // on what is accepted, but may not mean what was meant

	c      *compiler // of the commands
	fields []*field
}

// ReadRule reads the request of a rule.
func ReadRule(s *scan.Scanner, labels graph.Labels) *Rule {
	r := new(Rule)
	p := &parser{Scanner: s, labels: labels, rule: r}
	r.Pattern = p.compile(p.request())
	r.c = &compiler{parser: p, scope: r.clone()}
	return r
}

// Screens returns screens that each pass some node of any graph that matches.
func (r *Rule) Screens() []Screen { return r.screens }

// Enhanced reports whether the rule has asked for enhanced edges or empty nodes so far.
func (r *Rule) Enhanced() bool { return r.c.enhanced }

// Size returns how many nodes the request binds.
func (r *Rule) Size() int { return len(r.nodes) }

// Declared returns how many nodes have a name so far.
func (r *Rule) Declared() int { return len(r.c.nodes) }

// Node returns the index in [Matcher.Nodes] of a node.
func (r *Rule) Node(n scan.Name) int { return r.c.node(n) }

// Edge returns the index in [Matcher.Edges] of an edge, or -1.
func (r *Rule) Edge(n scan.Name) int { return r.c.edgeIndex(n.Text) }

// NewNode names a node that a command adds.
func (r *Rule) NewNode(n scan.Name) int {
	r.c.claim(n, len(r.c.nodes), "nodes")
	return r.c.declareNode(n)
}

// NewEdge names an edge that a command adds.
func (r *Rule) NewEdge(n scan.Name, head, dep int) int { return r.c.declareEdge(n, head, dep) }

// Term reads the rest of a term whose first name has been read.
func (r *Rule) Term(first scan.Name) Term { return r.c.term(first) }

// IsMeta reports whether a term is a comment.
func (t Term) IsMeta() bool { return t.Owner.Text == metaOwner }

// IsSettable reports whether a term is one feature, and no distance.
func (t Term) IsSettable() bool { return t.second.Text == "" && t.fallbacks == nil }

// Operand reads a term, if one comes next.
func (r *Rule) Operand() (Term, bool) { return r.c.operand() }

// LabelTest reads a test of labels.
func (r *Rule) LabelTest() func(label string) bool { return r.c.labelTest(r.c.labelTests()) }

// ValueTest reads values or regular expressions.
func (r *Rule) ValueTest() func(value string) bool {
	t := test{"=", r.c.values(r.c.bareValue)}
	return t.accepts
}

// Value compiles a term. That of a lexicon is taken from the first entry that the
// request matched, which commands cannot change: call it before any is run.
func (r *Rule) Value(t Term) (get func(*Matcher) string, ofLexicon bool) {
	if !r.c.isLexicon(t) {
		return r.c.value(t).get, false
	}
	f := r.c.field(t)
	uses := r.usesOf(f)
	return func(m *Matcher) string {
		if i := firstEntry(m, uses); 0 <= i && i < len(f.entries) {
			return f.entries[i][f.column]
		}
		return ""
	}, true
}
