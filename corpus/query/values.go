package query

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rehang/corpus/internal/graph"
)

// A valueSet is what stands on the right of "=".
type valueSet struct {
	any      bool
	literals []string
	folded   []string // values in any case
	regexps  []*expression
	size     int // of the regexps, in bytes
}

// cost is the effort of testing a value. It is 0 unless the value or the set is very long.
func (v *valueSet) cost(value string) int {
	return len(v.literals)/16 + max(0, v.size*len(value)/32-16)
}

func (v *valueSet) has(value string) bool {
	if v.any || slices.Contains(v.literals, value) {
		return true
	}
	for _, word := range v.folded {
		if strings.EqualFold(word, value) {
			return true
		}
	}
	if value == graph.Blank {
		value = ""
	}
	for _, re := range v.regexps {
		if re.matches(value) {
			return true
		}
	}
	return false
}

// spellings returns text in Unicode's NFC, as treebanks should be, and in the forms
// that find it in those that are not.
func spellings(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values([]string{norm.NFC.String(text), norm.NFD.String(text), text})))
}

// A test is a demand on a value that may be missing.
type test struct {
	op     string // "=", "<>", "!=" (differs or is missing) or "!" (is missing)
	values valueSet
}

var present = test{"=", valueSet{any: true}}

// accepts takes "" for a missing value, as the columns of a word do.
func (t *test) accepts(value string) bool {
	if value == "" {
		return t.op == "!" || t.op == "!="
	}
	return t.op != "!" && t.values.has(value) == (t.op == "=")
}

// literals returns the only values that the test accepts, or nil if it is not that simple.
func (t *test) literals() []string {
	if t.op != "=" || t.values.any || t.values.regexps != nil {
		return nil
	}
	return t.values.literals
}

// values reads alternatives. Bare reads one that has no quotes.
func (p *parser) values(bare func() string) valueSet {
	var set valueSet
	if p.Eat("*") {
		return valueSet{any: true}
	}
	for {
		switch pos := p.Skip(); {
		case p.Eat(`re"`):
			expr, err := translateOCaml(norm.NFC.String(p.Delimited('"')))
			if err != nil {
				p.FailAt(pos, "%v", err)
			}
			set.regexps = append(set.regexps, p.expression(pos, expr))
		case p.Eat("/"):
			expr := p.Delimited('/')
			if p.EatHere("i") {
				expr = "(?i)" + expr
			}
			set.regexps = append(set.regexps, p.expression(pos, widenClasses(norm.NFC.String(expr))))
		case p.Eat(`"`):
			set.literals = append(set.literals, spellings(orBlank(p.Quoted()))...)
		default:
			set.literals = append(set.literals, spellings(bare())...)
		}
		if end := p.Pos; !p.Eat("|") {
			for _, re := range set.regexps {
				set.size += len(re.String())
			}
			p.Pos = end
			return set
		}
	}
}
