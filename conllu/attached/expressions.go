package attached

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// PARSEME numbers a sentence's multiword expressions from 1. Each word of one has
// its number, and the first also its category: "1:LVC.full;2".
const parseme = "PARSEME:MWE"

var expressionCodes = regexp.MustCompile(`^(\*|\d{1,6}(:[^;]*)?(;\d{1,6}(:[^;]*)?)*)$`)

type expression struct {
	number   int
	category string // with its colon
	nodes    []int
	named    []int // the nodes that have a category
}

// expressions reads those of a sentence, in the order of their numbers.
func (s *Sentence) expressions(name string) (all []expression) {
	numbered := map[int]expression{}
	for i, row := range s.Nodes {
		for _, code := range row.items(name, ";") {
			digits, _, _ := strings.Cut(code, ":")
			number, _ := strconv.Atoi(digits) // the format has been checked
			x := numbered[number]
			if category := code[len(digits):]; category != "" {
				x.category, x.named = cmp.Or(x.category, category), append(x.named, i)
			}
			x.number, x.nodes = number, append(x.nodes, i)
			numbered[number] = x
		}
	}
	for _, number := range slices.Sorted(maps.Keys(numbered)) {
		all = append(all, numbered[number])
	}
	return all
}

// followExpressions keeps an expression on what is left of its words, if that is at
// least two of them and, in a split sentence, the greater share.
func followExpressions(e *edit, name string) {
	number := 0
	for _, x := range e.before.expressions(name) {
		var nodes []int
		here, elsewhere := 0, 0
		for _, i := range x.nodes {
			if p := e.to[i]; p.here() {
				nodes, here = append(nodes, between(p.First, p.Last)...), here+1
			} else if p == Elsewhere {
				elsewhere++
			}
		}
		slices.Sort(nodes)
		nodes = slices.Compact(nodes)
		switch {
		case elsewhere > here || elsewhere == here && e.to[x.nodes[0]] == Elsewhere:
			continue
		case here < min(2, len(x.nodes)):
			e.say("the expression %s is gone from %s", e.before.quote(x.nodes...), name)
			continue
		case here < len(x.nodes) || e.changesText(x.nodes):
			e.say("the expression %s is now %s", e.before.quote(x.nodes...), e.after.quote(nodes...))
		}
		number++
		for _, j := range nodes {
			e.after.Nodes[j].add(name, ";", strconv.Itoa(number)+x.category)
			x.category = ""
		}
	}
}

func expressionUnits(s *Sentence, name string) (units []string) {
	for k, x := range s.expressions(name) {
		units = append(units, fmt.Sprint(x.number == k+1, x.category, x.nodes, x.named))
	}
	return units
}

// Continue numbers the expressions of second on from those of first, which it is about to be joined to.
func Continue(first, second *Sentence) {
	for _, name := range second.names() {
		if b, _ := second.behaviour(name); b.Kind != Span || b.Names[0] != parseme {
			continue
		}
		number := func(code string) (n int, category string) {
			digits, _, _ := strings.Cut(code, ":")
			n, _ = strconv.Atoi(digits) // what is not a number counts as 0
			return n, code[len(digits):]
		}
		highest := 0
		for _, row := range first.Nodes {
			for _, code := range row.items(name, ";") {
				n, _ := number(code)
				highest = max(highest, n)
			}
		}
		for _, row := range second.Nodes {
			codes := row.items(name, ";")
			for k, code := range codes {
				n, category := number(code)
				codes[k] = strconv.Itoa(highest+n) + category
			}
			row.Values[name] = cmp.Or(strings.Join(codes, ";"), row.Values[name])
		}
	}
}
