package converter

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rehang/converter/tregex"
)

// A ruleset is a grammar ready to be matched.
type ruleset struct {
	lexicon
	rules   []*rule // head rules, then label rules
	heads   int     // how many are head rules
	pattern *tregex.Pattern
	tags    map[string]bool // those that the rules know beside the Penn Treebank's
}

var listReference = regexp.MustCompile(`(\\[pP])?\{(\pL[\pL\d_-]*)\}`)

// items returns the items of a list, with those of the lists that it includes.
// No list may change after the first call.
func (g *grammar) items(name string, within []string) ([]string, error) {
	if g.listSource[name] == nil {
		return nil, fmt.Errorf("there is no list named %s: define one with \"list %[1]s WORD...\"", name)
	}
	if slices.Contains(within, name) {
		return nil, fmt.Errorf("the list %s includes itself", name)
	}
	all, known := g.expanded[name]
	if known {
		return all, nil
	}
	for _, item := range g.lists[name] {
		if len(item) < 3 || item[0] != '{' || item[len(item)-1] != '}' {
			all = append(all, item)
			continue
		}
		included, err := g.items(item[1:len(item)-1], append(within, name))
		if err != nil {
			return nil, err
		}
		all = append(all, included...)
		if len(all) > maxListItems {
			return nil, fmt.Errorf("the list %s has over %d items", name, maxListItems)
		}
	}
	g.expanded[name] = all
	return all, nil
}

const maxListItems = 200_000

// expand replaces each {list} in the pattern of r by what write makes of its name.
func (r *rule) expand(write func(name string) string) string {
	return listReference.ReplaceAllStringFunc(r.source.body, func(found string) string {
		if found[0] != '{' {
			return found // a class in a regular expression
		}
		return write(found[1 : len(found)-1])
	})
}

func (g *grammar) compile() (*ruleset, error) {
	lex, err := g.lexicon()
	if err != nil {
		return nil, err
	}
	set := &ruleset{lexicon: lex, rules: slices.Concat(g.heads, g.labels), heads: len(g.heads)}
	set.tags = map[string]bool{}
	for _, tag := range g.lists["other-tags"] {
		set.tags[tag] = true
	}
	written := map[string]string{}
	var patterns []string
	for _, r := range set.rules {
		r.pattern = r.expand(func(name string) string {
			if written[name] == "" && err == nil {
				written[name], err = g.alternatives(name)
			}
			return written[name]
		})
		if err != nil {
			return nil, r.source.errorf("in %s: %w", r.name, err)
		}
		patterns = append(patterns, r.pattern)
	}
	set.pattern, err = tregex.Options{Categories: true}.Compile(patterns...)
	if bad, ok := errors.AsType[*tregex.SyntaxError](err); ok {
		return nil, set.rules[bad.Index].patternError(bad)
	}
	return set, err
}

// alternatives writes a list as a Tregex description.
func (g *grammar) alternatives(name string) (string, error) {
	items, err := g.items(name, nil)
	if len(items) == 0 {
		return `""`, err // no label is empty
	}
	var b strings.Builder
	for _, item := range items {
		if len(item) > 2 && item[0] == '/' && item[len(item)-1] == '/' {
			b.WriteString("|" + item)
		} else {
			b.WriteString(`|"`)
			b.WriteString(quoted.Replace(item))
			b.WriteString(`"`)
		}
	}
	return b.String()[1:], nil
}

var quoted = strings.NewReplacer(`"`, `\"`, `\`, `\\`)

// patternError points at the fault in the pattern as the file has it. If that
// compiles with a plain label for each list, the fault is in a list.
func (r *rule) patternError(bad *tregex.SyntaxError) error {
	_, err := tregex.Compile(r.expand(func(name string) string { return `"` + name + `"` }))
	if asWritten, ok := errors.AsType[*tregex.SyntaxError](err); ok {
		bad, asWritten.Pattern = asWritten, r.source.body
	}
	text := strings.TrimRight(bad.Pattern, "\n")
	offset := min(bad.Offset, len(text))
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	at := statement{file: r.source.file, line: r.source.line + 1 + strings.Count(text[:start], "\n")}
	return at.errorf("in %s: %w", r.name, &tregex.SyntaxError{Pattern: line, Offset: offset - start, Message: bad.Message})
}

// hash is FNV-1a. Learned data depends on its values.
func hash(s string) uint32 {
	h := uint32(2166136261)
	for i := range len(s) {
		h = (h ^ uint32(s[i])) * 16777619
	}
	return h
}
