package query

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"

	"rehang/conllu"
	"rehang/corpus/internal/graph"
)

// A Pattern is a compiled request. It is safe for concurrent use.
type Pattern struct {
	scope
	plan     plan
	filters  []plan
	screens  []Screen // each of which some node passes, in a graph that matches
	labels   graph.Labels
	metaKeys []string
	enhanced bool // whether it sees the enhanced edges and the empty nodes
}

// A Part is a feature of labels that is written after a mark, as deep is after "@".
type Part = graph.Part

// Compile reads a Grew request or a shorthand. Labels divide into the given parts
// after the first or, with none, as those of UD and SUD do. Its error is a [*SyntaxError].
func Compile(text string, parts ...Part) (*Pattern, error) {
	if parts == nil {
		parts = graph.AllParts
	}
	return parse(text, parts, func(p *parser) *Pattern { return p.compile(p.anyRequest()) })
}

// MetaKeys returns the keys of the comments that the pattern, and any [Key] made from it, looks at.
func (p *Pattern) MetaKeys() []string {
	return slices.Compact(slices.Sorted(slices.Values(p.metaKeys)))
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

// A Match gives a word ID for each of [Pattern.Nodes]; 0 is the anchor above the root.
// Where a pattern asks for the enhanced graph, the empty nodes follow the last word.
type Match []int

// Node returns the ID and the form of the ith node of a match in s.
func (m Match) Node(s *conllu.Sentence, i int) (id conllu.NodeID, form string) {
	if m[i] == 0 {
		return id, ""
	}
	id = graph.IDOf(s, m[i])
	return id, s.Node(id).Form
}

// OnWords returns m with each empty node replaced by the word before it, or the first word.
func (m Match) OnWords(s *conllu.Sentence) Match {
	if len(s.Empty) == 0 {
		return m
	}
	m = slices.Clone(m)
	for i, n := range m {
		if n > len(s.Words) {
			m[i] = max(1, graph.IDOf(s, n).Word)
		}
	}
	return m
}

var matchers = sync.Pool{New: func() any { return &Matcher{Graph: new(graph.Graph)} }}

// each is [Pattern.Run] on a sentence.
func (p *Pattern) each(s *conllu.Sentence, found func(*Matcher) bool) error {
	m := matchers.Get().(*Matcher)
	defer matchers.Put(m)
	m.Graph.Load(s, p.enhanced)
	return p.Run(m, func() bool { return found(m) })
}

// Each calls yield with every match in s until it returns false. The match is
// valid only during the call. The only error is [ErrTooCostly].
func (p *Pattern) Each(s *conllu.Sentence, yield func(Match) bool) error {
	return p.each(s, func(m *Matcher) bool { return yield(m.Nodes[:len(p.nodes):len(p.nodes)]) })
}

// Matches is [Pattern.Each] for callers to whom the matches found before
// [ErrTooCostly] will do, and who know only words: see [Match.OnWords].
func (p *Pattern) Matches(s *conllu.Sentence) iter.Seq[Match] {
	return func(yield func(Match) bool) { _ = p.Each(s, func(m Match) bool { return yield(m.OnWords(s)) }) }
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
