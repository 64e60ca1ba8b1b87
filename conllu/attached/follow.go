package attached

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Sentence is what this package sees of one.
type Sentence struct {
	Nodes   []*Row // the words and empty nodes, in order
	Tokens  []Token
	Columns []string // the names of the extra columns
}

// A Row is a word, an empty node or a multiword token.
type Row struct {
	ID, Form string
	Empty    bool              // it is an empty node
	Space    bool              // a space follows it in the text
	Depth    int               // in the tree; the least is a span's head
	Values   map[string]string // of MISC's attributes and the extra columns; "" is none
}

// A Token is a multiword token over the nodes with the indexes First to Last.
type Token struct {
	*Row
	First, Last int
}

// A Place is the indexes of the nodes that one has become. Heir has its annotation.
type Place struct{ First, Last, Heir int }

// The places of nodes that are no longer in the sentence.
var (
	Deleted   = Place{-1, -1, -1}
	Elsewhere = Place{-2, -2, -2} // in the other part of a sentence that was split
)

// At is the place of a node that has become one node.
func At(i int) Place { return Place{i, i, i} }

func (p Place) here() bool { return p.First >= 0 }

// An edit is a sentence before and after a change of its rows.
type edit struct {
	before, after *Sentence
	to            []Place // for each old node
	from          [][]int // for each new node, the old ones that it comes from
	caveats       []string
}

// Follow gives the rows of after the attributes of before, whose nodes have gone
// to the given places. It returns what could not follow, or had to be guessed.
func Follow(before, after *Sentence, to []Place) (caveats []string) {
	e := &edit{before: before, after: after, to: to, from: make([][]int, len(after.Nodes))}
	for i, p := range to {
		for j := p.First; p.here() && j <= p.Last; j++ {
			e.from[j] = append(e.from[j], i)
		}
	}
	for _, name := range before.names() {
		b, _ := before.behaviour(name)
		if b != &other {
			for _, row := range after.Nodes {
				row.Values[name] = ""
			}
		}
		if b.alone != nil {
			e.eachRecut(name, b.alone)
		}
		if b.together != nil {
			b.together(e, name)
		}
	}
	e.followTokens()
	e.fillColumns()
	e.warnOfCounts()
	return e.caveats
}

func (e *edit) say(format string, args ...any) {
	if caveat := fmt.Sprintf(format, args...); !slices.Contains(e.caveats, caveat) {
		e.caveats = append(e.caveats, caveat)
	}
}

// names returns the attributes that the nodes have, in the table's order.
func (s *Sentence) names() []string {
	rank := map[string]int{}
	for _, row := range s.Nodes {
		for name, value := range row.Values {
			if _, seen := rank[name]; value != "" && !seen {
				_, rank[name] = s.behaviour(name)
			}
		}
	}
	return slices.SortedFunc(maps.Keys(rank), func(a, b string) int { return cmp.Or(rank[a]-rank[b], strings.Compare(a, b)) })
}

func (s *Sentence) isColumn(name string) bool { return slices.Contains(s.Columns, name) }

// all reports whether every value of an attribute passes a test.
func (s *Sentence) all(name string, test func(string) bool) bool {
	return !slices.ContainsFunc(s.Nodes, func(row *Row) bool { return row.Values[name] != "" && !test(row.Values[name]) })
}

// words returns the words among the nodes first to last.
func (s *Sentence) words(first, last int) []*Row {
	return slices.DeleteFunc(slices.Clone(s.Nodes[first:last+1]), func(row *Row) bool { return row.Empty })
}

// quote names some nodes in a message.
func (s *Sentence) quote(nodes ...int) string {
	forms := make([]string, len(nodes))
	for k, i := range nodes {
		forms[k] = s.Nodes[i].Form
	}
	if len(forms) > 4 {
		forms = []string{forms[0], forms[1], "…", forms[len(forms)-1]}
	}
	return fmt.Sprintf("%.60q", strings.Join(forms, " "))
}

// extent returns the first and last of the nodes that some old ones have become.
func (e *edit) extent(nodes []int) (first, last int, ok bool) {
	first, last = len(e.after.Nodes), -1
	for _, i := range nodes {
		if p := e.to[i]; p.here() {
			first, last = min(first, p.First), max(last, p.Last)
		}
	}
	return first, last, last >= 0
}

// neighbour returns the word that is now next to where old node i was, or nil.
func (e *edit) neighbour(i, by int) *Row {
	for i += by; 0 <= i && i < len(e.to); i += by {
		switch p := e.to[i]; {
		case !p.here() || e.before.Nodes[i].Empty:
		case by > 0:
			return e.after.Nodes[p.First]
		default:
			return e.after.Nodes[p.Last]
		}
	}
	return nil
}

// between returns the indexes first to last.
func between(first, last int) (nodes []int) {
	for i := first; i <= last; i++ {
		nodes = append(nodes, i)
	}
	return nodes
}

// add appends an item to the list that is a row's value, unless it is there.
func (r *Row) add(name, separator, item string) {
	if list := r.Values[name]; list == "" {
		r.Values[name] = item
	} else if !slices.Contains(strings.Split(list, separator), item) {
		r.Values[name] = list + separator + item
	}
}

// items returns the list that is a row's value.
func (r *Row) items(name, separator string) []string {
	if value := r.Values[name]; value != "" && value != none {
		return strings.Split(value, separator)
	}
	return nil
}

// none is what an extra column has where it was annotated and nothing was found.
const none = "*"

// fillColumns tells new rows from those that nobody has annotated, in the columns that do so.
func (e *edit) fillColumns() {
	for _, name := range e.before.Columns {
		has := func(i int) bool { return e.before.Nodes[i].Values[name] != "" }
		starred := func(row *Row) bool {
			return row.Values[name] == none || row.Values[name] != "" && strings.HasSuffix(name, ":MWE")
		}
		if !slices.ContainsFunc(e.before.Nodes, starred) {
			continue
		}
		for j, row := range e.after.Nodes {
			if len(e.from[j]) == 0 || slices.ContainsFunc(e.from[j], has) {
				row.Values[name] = cmp.Or(row.Values[name], none)
			}
		}
		for _, t := range e.newTokens() {
			t.Values[name] = cmp.Or(t.Values[name], none)
		}
	}
}

// warnOfCounts speaks of GUM's discourse annotation, which numbers the words of a whole document.
func (e *edit) warnOfCounts() {
	count := func(s *Sentence) int { return len(s.words(0, len(s.Nodes)-1)) }
	if slices.Contains(e.to, Elsewhere) || count(e.before) == count(e.after) {
		return
	}
	for _, row := range e.before.Nodes {
		if row.Values["PDTB"] != "" || strings.Count(row.Values["Discourse"], ":") > 2 {
			e.say("Discourse and PDTB number the whole document's words, and are not renumbered")
		}
	}
}
