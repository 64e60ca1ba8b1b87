package query

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// An expression is a regular expression for a whole value, to which the letters
// of every script are word characters.
type expression struct {
	*regexp.Regexp
	program *syntax.Prog // if it has \b or \B, which package regexp applies to ASCII alone
}

func (p *parser) expression(pos int, expr string) *expression {
	tree, err := syntax.Parse(expr, syntax.Perl|syntax.DotNL) // alone, so that its brackets must balance
	e := new(expression)
	if err == nil {
		e.Regexp, err = regexp.Compile(`^(?s:` + expr + `)$`)
	}
	if err == nil && (strings.Contains(expr, `\b`) || strings.Contains(expr, `\B`)) {
		e.program, err = syntax.Compile(tree.Simplify())
	}
	if err != nil {
		p.FailAt(pos, "%.100s (look-around and back-references are not supported)", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return e
}

// matches takes the value in NFC, like the expression.
func (e *expression) matches(value string) bool {
	if !strings.ContainsFunc(value, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return e.MatchString(value)
	}
	if value = norm.NFC.String(value); e.program == nil {
		return e.MatchString(value)
	}
	return e.simulate(value)
}

// simulate runs all the program's threads side by side (Thompson 1968).
func (e *expression) simulate(value string) bool {
	code := e.program.Inst
	visited := make([]int, len(code)) // the last step at which each instruction was reached
	threads, next := []uint32{uint32(e.program.Start)}, []uint32(nil)
	before := rune(-1)
	for step, r := range append([]rune(value), -1) {
		here := syntax.EmptyOpContext(likeASCII(before), likeASCII(r))
		for len(threads) > 0 {
			at := threads[len(threads)-1]
			if threads = threads[:len(threads)-1]; visited[at] > step {
				continue
			}
			visited[at] = step + 1
			switch inst := &code[at]; inst.Op {
			case syntax.InstFail:
			case syntax.InstMatch:
				if r < 0 {
					return true
				}
			case syntax.InstAlt, syntax.InstAltMatch:
				threads = append(threads, inst.Out, inst.Arg)
			case syntax.InstEmptyWidth:
				if syntax.EmptyOp(inst.Arg)&^here == 0 {
					threads = append(threads, inst.Out)
				}
			case syntax.InstCapture, syntax.InstNop:
				threads = append(threads, inst.Out)
			default:
				if inst.MatchRune(r) {
					next = append(next, inst.Out)
				}
			}
		}
		threads, next, before = next, threads, r
	}
	return false
}

// likeASCII returns an ASCII letter for any word character.
func likeASCII(r rune) rune {
	if r >= utf8.RuneSelf && unicode.In(r, unicode.L, unicode.M, unicode.N) {
		return 'a'
	}
	return r
}

// wideClasses gives the members of Perl's classes in all of Unicode.
var wideClasses = map[string]string{`\w`: `\pL\pM\pN_`, `\d`: `\p{Nd}`, `\s`: `\s\pZ`, `\D`: `\P{Nd}`, `\W`: `\pP\pS\pZ\pC`}

// widenClasses makes \w, \d, \s and their opposites know every script.
func widenClasses(expr string) string {
	var out strings.Builder
	set := -1 // where the members of an open set begin
	for i := 0; i < len(expr); {
		item := expr[i : i+1]
		switch rest := expr[i:]; {
		case item == `\` && len(rest) > 1:
			item = rest[:2]
		case set >= 0 && strings.HasPrefix(rest, "[:") && strings.Contains(rest[:min(12, len(rest))], ":]"):
			item = rest[:strings.Index(rest, ":]")+2]
		case set < 0 && item == "[":
			set = len(expr) - len(strings.TrimPrefix(rest[1:], "^"))
		case item == "]" && i > set:
			set = -1
		}
		i += len(item)
		switch members := wideClasses[item]; {
		case set < 0 && slices.Contains([]string{`\W`, `\S`}, item):
			out.WriteString("[^" + wideClasses[strings.ToLower(item)] + "]")
		case members == "":
			out.WriteString(item)
		case set < 0:
			out.WriteString("[" + members + "]")
		default:
			out.WriteString(members)
		}
	}
	return out.String()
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
