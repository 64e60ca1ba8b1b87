package query

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"rehang/corpus/internal/graph"
)

// A Lexicon is a table of words that a rule can consult.
type Lexicon struct {
	fields  []string
	entries [][]string
	index   map[int]map[string][]int // by field and value, the entries; made as rules ask for it
}

// ParseLexicon reads a line that names the fields, and a line for each entry. Values
// have tabs between them or, as spreadsheets save them, what the first line has of
// semicolons and commas. Errors count lines from the given one of file.
func ParseLexicon(file string, line int, text string) (*Lexicon, error) {
	l, separator := &Lexicon{index: map[int]map[string][]int{}}, "\t"
	fail := func(i int, format string, args ...any) (*Lexicon, error) {
		return nil, &SyntaxError{File: file, Line: line + i, Column: 1, Message: fmt.Sprintf(format, args...)}
	}
	for i, row := range strings.Split(norm.NFC.String(text), "\n") {
		if start := strings.TrimSpace(row); strings.HasPrefix(start, "%") || strings.HasPrefix(start, `"%`) && !strings.HasPrefix(start, `"%"`) {
			continue
		}
		if at := strings.IndexAny(row, ";,"); l.fields == nil && at >= 0 && !strings.Contains(row, "\t") && strings.Trim(row, ";, ") != "" {
			separator = row[at : at+1]
		}
		values := cells(row, separator)
		for len(values) > len(l.fields) && values[len(values)-1] == graph.Blank {
			values = values[:len(values)-1]
		}
		switch {
		case !slices.ContainsFunc(values, func(v string) bool { return v != graph.Blank }):
		case l.fields == nil && strings.Trim(row, ";, ") == "":
		case l.fields == nil && len(values) == 1 && strings.Contains(values[0], " "):
			return fail(i, "put tabs, not spaces, between the fields of a lexicon")
		case l.fields == nil:
			l.fields = values
		case len(values) != len(l.fields):
			return fail(i, "each line of this lexicon needs a value for %.100s, with %s between them", strings.Join(l.fields, ", "), separators[separator])
		default:
			l.entries = append(l.entries, values)
		}
	}
	if l.fields == nil {
		return fail(0, "a lexicon begins with a line that names its fields")
	}
	return l, nil
}

var separators = map[string]string{"\t": "tabs", ";": "semicolons", ",": "commas"}

// quotedCell matches a cell as a spreadsheet quotes it. A bare " is a word like any other.
var quotedCell = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *"((?:[^"\t]|"")*)" *`) })

// cells divides a row of a lexicon.
func cells(row, separator string) (values []string) {
	for more := true; more; {
		var value string
		whole := row
		value, row, more = strings.Cut(row, separator)
		if strings.Contains(value, `"`) {
			if m := quotedCell().FindStringSubmatch(whole); m != nil {
				if junk, rest, found := strings.Cut(whole[len(m[0]):], separator); junk == "" {
					value, row, more = strings.ReplaceAll(m[1], `""`, `"`), rest, found
				}
			}
		}
		values = append(values, orBlank(strings.TrimSpace(value)))
	}
	return values
}

// orBlank returns text as a value that is there.
func orBlank(text string) string {
	if text == "" {
		return graph.Blank
	}
	return text
}

// A field is a column of a lexicon. A rule's own lexicons come after it, so the
// field is filled in only by [Rule.Resolve].
type field struct {
	Term
	entries [][]string
	column  int
	index   map[string][]int
}

// A lexiconUse narrows a lexicon to the entries that have some value in a field,
// or whose field passes a test.
type lexiconUse struct {
	*field
	value value
	test  *test
}

func (u lexiconUse) allows(m *Matcher, entry int) bool {
	if u.test != nil {
		return u.test.accepts(u.entries[entry][u.column])
	}
	return u.entries[entry][u.column] == u.value.get(m)
}

// isLexicon reports whether a term's owner can only be a lexicon.
func (c *compiler) isLexicon(t Term) bool {
	owner := t.Owner.Text
	return owner != "" && owner != metaOwner && t.second.Text == "" && c.edgeIndex(owner) < 0 && !slices.Contains(c.nodes, owner)
}

func (c *compiler) field(t Term) *field {
	if c.rule == nil {
		c.FailAt(t.Owner.Pos, "%s is not a node of the pattern, and lexicons work only in files of rules; put a plain value in quotes", t.Owner.Text)
	}
	f := &field{Term: t}
	c.rule.fields = append(c.rule.fields, f)
	return f
}

func (c *compiler) lexiconConstraint(v value, t Term, op string) {
	f := c.field(t)
	if op != "=" && op != "<>" || t.fallbacks != nil {
		c.FailAt(t.Owner.Pos, "a value can only be in one field of a lexicon (=), or not be in it (<>)")
	}
	get := v.get
	v.get = func(m *Matcher) string { return norm.NFC.String(get(m)) }
	if op == "=" {
		c.uses = append(c.uses, lexiconUse{field: f, value: v})
	}
	c.add(2, v.needs, func(m *Matcher) bool {
		text := v.get(m)
		return text != "" && (f.index[text] != nil) == (op == "=")
	})
}

// usesOf returns the uses of the lexicon that a field is of.
func (sc *scope) usesOf(f *field) []lexiconUse {
	return slices.DeleteFunc(slices.Clone(sc.uses), func(u lexiconUse) bool { return u.Owner.Text != f.Owner.Text })
}

// entryConstraints asks that one entry have all the values that are looked up in
// a lexicon, for those that the uses from the given one on are of.
func (c *compiler) entryConstraints(from int) {
	seen := map[string]bool{}
	for _, use := range c.uses[from:] {
		if seen[use.Owner.Text] {
			continue
		}
		seen[use.Owner.Text] = true
		if uses := c.usesOf(use.field); len(uses) > 1 || use.test != nil {
			var needs slots
			for _, u := range uses {
				needs = needs.and(u.value.needs)
			}
			c.add(0, needs, func(m *Matcher) bool { return firstEntry(m, uses) >= 0 })
		}
	}
}

// firstEntry returns the first entry that agrees with some uses of one lexicon, or -1.
func firstEntry(m *Matcher, uses []lexiconUse) int {
	if len(uses) == 0 {
		return 0
	}
	agrees := func(entry int) bool {
		m.Graph.Effort += len(uses)
		return !slices.ContainsFunc(uses, func(u lexiconUse) bool { return !u.allows(m, entry) })
	}
	if i := slices.IndexFunc(uses, func(u lexiconUse) bool { return u.test == nil }); i >= 0 {
		entries := uses[i].index[uses[i].value.get(m)]
		if at := slices.IndexFunc(entries, agrees); at >= 0 {
			return entries[at]
		}
		return -1
	}
	for entry := range uses[0].entries {
		if agrees(entry) {
			return entry
		}
	}
	return -1
}

// Resolve gives the rule its lexicons, by name.
func (r *Rule) Resolve(lexicons map[string]*Lexicon) {
	for _, f := range r.fields {
		l := lexicons[f.Owner.Text]
		if l == nil {
			r.c.FailAt(f.Owner.Pos, "%s is not a node, an edge or a lexicon of this rule; put a plain value in quotes", f.Owner.Text)
		}
		if f.entries, f.column = l.entries, slices.Index(l.fields, f.Feature.Text); f.column < 0 {
			r.c.FailAt(f.Feature.Pos, "the lexicon %s has no field %s, only %.100s", f.Owner.Text, f.Feature.Text, strings.Join(l.fields, ", "))
		}
		if l.index[f.column] == nil {
			l.index[f.column] = map[string][]int{}
			for i, entry := range l.entries {
				l.index[f.column][entry[f.column]] = append(l.index[f.column][entry[f.column]], i)
			}
		}
		f.index = l.index[f.column]
	}
}
