package query

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rehang/corpus/internal/graph"
)

// A Lexicon is a table of words that a rule can consult.
type Lexicon struct {
	fields  []string
	entries [][]string
	index   map[int]map[string][]int // by field and value, the entries; made as rules ask for it
}

// ParseLexicon reads a line that names the fields, and a line for each entry, with
// tabs between the values. Errors count lines from the given one of file.
func ParseLexicon(file string, line int, text string) (*Lexicon, error) {
	l := &Lexicon{index: map[int]map[string][]int{}}
	for i, row := range strings.Split(norm.NFC.String(text), "\n") {
		values := strings.Split(row, "\t")
		for j := range values {
			values[j] = strings.TrimSpace(values[j])
		}
		for len(values) > max(1, len(l.fields)) && values[len(values)-1] == "" {
			values = values[:len(values)-1]
		}
		switch row = strings.TrimSpace(row); {
		case row == "" || row[0] == '%':
		case l.fields == nil:
			l.fields = values
		case len(values) != len(l.fields):
			return nil, &SyntaxError{File: file, Line: line + i, Column: 1, Message: fmt.Sprintf(
				"each line of this lexicon needs a value for %.100s, with tabs between them", strings.Join(l.fields, ", "))}
		default:
			for j := range values {
				values[j] = orBlank(values[j])
			}
			l.entries = append(l.entries, values)
		}
	}
	if l.fields == nil {
		return nil, &SyntaxError{File: file, Line: line, Column: 1, Message: "a lexicon begins with a line that names its fields"}
	}
	return l, nil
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
