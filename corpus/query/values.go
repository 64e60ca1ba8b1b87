package query

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A valueSet is what stands on the right of "=".
type valueSet struct {
	any      bool
	literals []string
	folded   string // a value in any case
	regexps  []*regexp.Regexp
}

func (v *valueSet) has(value string) bool {
	if v.any || slices.Contains(v.literals, value) || v.folded != "" && strings.EqualFold(v.folded, value) {
		return true
	}
	for _, re := range v.regexps {
		if re.MatchString(value) {
			return true
		}
	}
	return false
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
	if p.eat("*") {
		return valueSet{any: true}
	}
	for {
		switch pos := p.skip(); {
		case p.eat(`re"`):
			expr, err := translateOCaml(p.delimited('"'))
			if err != nil {
				p.failAt(pos, "%v", err)
			}
			set.regexps = append(set.regexps, p.regexp(pos, expr))
		case p.eat("/"):
			expr := p.delimited('/')
			if p.eatHere("i") {
				expr = "(?i)" + expr
			}
			set.regexps = append(set.regexps, p.regexp(pos, expr))
		case p.eat(`"`):
			set.literals = append(set.literals, p.quoted())
		default:
			set.literals = append(set.literals, bare())
		}
		if end := p.pos; !p.eat("|") {
			p.pos = end
			return set
		}
	}
}

// regexp compiles an expression that must match a whole value.
func (p *parser) regexp(pos int, expr string) *regexp.Regexp {
	_, err := regexp.Compile(expr) // alone, so that its brackets must balance
	var re *regexp.Regexp
	if err == nil {
		re, err = regexp.Compile(`^(?s:` + expr + `)$`)
	}
	if err != nil {
		p.failAt(pos, "%.100s (look-around and back-references are not supported)", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return re
}

// maxOCaml keeps the translation, which copies what it has so far, quick.
const maxOCaml = 16 << 10

// translateOCaml turns an expression of OCaml's Str module into Go's syntax.
// In Str, groups and alternatives are \( \| \), the bare characters stand for
// themselves, and a backslash means nothing inside a set.
func translateOCaml(expr string) (string, error) {
	if len(expr) > maxOCaml {
		return "", fmt.Errorf(`re"..." may hold at most %d KiB; list the words as in a|b|c`, maxOCaml>>10)
	}
	var out string
	var groups []int // where each open group begins in out
	atom := -1       // where the last thing that can be repeated begins
	repeated := false
	for rest := []rune(expr); len(rest) > 0; {
		r, start := rest[0], len(out)
		rest = rest[1:]
		if atom >= 0 && strings.ContainsRune("*+?", r) {
			if repeated { // Go would read a+? as lazy
				out = out[:atom] + "(?:" + out[atom:] + ")"
			}
			out, repeated = out+string(r), true
			continue
		}
		atom, repeated = start, false
		switch {
		case r == '.':
			out += "."
		case r == '^' || r == '$':
			out, atom = out+string(r), -1
		case r == '[':
			set, after, err := translateSet(rest)
			if err != nil {
				return "", err
			}
			out, rest = out+set, after
		case r != '\\' || len(rest) == 0:
			out += regexp.QuoteMeta(string(r))
		default:
			r, rest = rest[0], rest[1:]
			switch {
			case r == '(':
				out, groups, atom = out+"(?:", append(groups, start), -1
			case r == ')' && len(groups) > 0:
				out, atom, groups = out+")", groups[len(groups)-1], groups[:len(groups)-1]
			case r == ')':
				return "", errors.New(`\) closes no group`)
			case r == '|':
				out, atom = out+"|", -1
			case r == 'b':
				out, atom = out+`\b`, -1
			case unicode.IsDigit(r):
				return "", fmt.Errorf(`back-references such as \%c are not supported`, r)
			case unicode.IsLetter(r):
				return "", fmt.Errorf(`re"..." is OCaml's syntax, which has no \%c; for Perl's write /.../`, r)
			default:
				out += regexp.QuoteMeta(string(r))
			}
		}
	}
	return out, nil
}

// translateSet reads a set of characters after its opening bracket.
func translateSet(expr []rune) (set string, rest []rune, err error) {
	set = "["
	if len(expr) > 0 && expr[0] == '^' {
		set, expr = "[^", expr[1:]
	}
	for i := 0; i < len(expr); i++ {
		if expr[i] == ']' && i > 0 {
			return set + "]", expr[i+1:], nil
		}
		set += fmt.Sprintf(`\x{%x}`, expr[i])
		if i+2 < len(expr) && expr[i+1] == '-' && expr[i+2] != ']' {
			set += fmt.Sprintf(`-\x{%x}`, expr[i+2])
			i += 2
		}
	}
	return "", nil, errors.New("a [ in the regular expression is never closed")
}
