package converter

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A statement is a line that begins at the margin, with the indented lines after it.
type statement struct {
	file   string
	line   int
	fields []string // of the first line
	body   string   // one line for each line of the file, comments blanked
}

func (st *statement) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", st.file, st.line, fmt.Errorf(format, args...))
}

func (f RuleFile) statements() ([]*statement, error) {
	var all []*statement
	number := 0
	for line := range strings.Lines(f.Text) {
		number++
		text := strings.TrimSpace(line)
		if strings.HasPrefix(text, "#") {
			text = ""
		}
		switch {
		case text != "" && line[0] == text[0]:
			all = append(all, &statement{file: f.Name, line: number, fields: strings.Fields(text)})
		case len(all) > 0:
			all[len(all)-1].body += text + "\n"
		case text != "":
			return nil, fmt.Errorf("%s:%d: this line is indented but belongs to no rule: put a line such as \"rule NAME LABEL\" before it", f.Name, number)
		}
	}
	return all, nil
}

// A rule picks the head of a phrase, or labels a child that is not the head.
// The steps written in Go have rules too, with only a name.
type rule struct {
	name  string
	label string // empty for a head rule
	ud    string // the UD label, where the SD one does not settle it
	firm  bool
	last  bool // of several children that match a head rule, take the last

	source  *statement
	pattern string // with its lists written out
	nameKey uint32 // the hash of name
}

func step(name string) *rule { return &rule{name: name, nameKey: hash(name)} }

// A grammar is rules and lists, as the files have left them so far.
type grammar struct {
	heads, labels []*rule
	lists         map[string][]string
	listSource    map[string]*statement
	expanded      map[string][]string // what items has returned
}

// readGrammar applies overrides to the built-in files. One that has the name of
// a built-in file stands in for it; the rules of any other come first.
func readGrammar(overrides []RuleFile) (*grammar, error) {
	base, extra := BuiltinRules(), []RuleFile(nil)
	for _, f := range overrides {
		if i := slices.IndexFunc(base, func(b RuleFile) bool { return b.Name == filepath.Base(f.Name) }); i >= 0 {
			base[i] = f
		} else {
			extra = append(extra, f)
		}
	}
	g := &grammar{lists: map[string][]string{}, listSource: map[string]*statement{}, expanded: map[string][]string{}}
	if words := BuiltinRules()[0]; base[0] != words {
		base = slices.Insert(base, 0, words) // for the lists that a copy from an earlier release lacks
	}
	for i, f := range append(base, extra...) {
		statements, err := f.statements()
		if err != nil {
			return nil, err
		}
		named := map[string]*statement{}
		var added grammar
		for _, st := range statements {
			if err := g.apply(st, &added, named); err != nil {
				return nil, err
			}
		}
		if i < len(base) {
			g.heads, g.labels = append(g.heads, added.heads...), append(g.labels, added.labels...)
		} else {
			g.heads, g.labels = append(added.heads, g.heads...), append(added.labels, g.labels...)
		}
	}
	if len(overrides) == 0 {
		return g, nil
	}
	return g, g.firmOwnRules()
}

// firmOwnRules keeps the learned stage from undoing the rules that are not built in.
func (g *grammar) firmOwnRules() error {
	builtin, err := readGrammar(nil)
	if err != nil {
		return err
	}
	spelling := func(r *rule) string {
		return fmt.Sprint(r.name, " ", r.label, " ", r.ud, strings.Fields(r.source.body))
	}
	known := map[string]bool{}
	for _, r := range slices.Concat(builtin.heads, builtin.labels) {
		known[spelling(r)] = true
	}
	for _, r := range slices.Concat(g.heads, g.labels) {
		r.firm = r.firm || !known[spelling(r)]
	}
	return nil
}

var (
	validName  = regexp.MustCompile(`^\pL[\pL\d_-]*$`)
	validLabel = regexp.MustCompile(`^[\pL\d_:-]+$`)
)

// isLabel reports whether a word that has a head can be labelled so.
func isLabel(s string) bool { return validLabel.MatchString(s) && s != "root" }

// apply carries out a statement. A rule with a new name and no place goes to added.
func (g *grammar) apply(st *statement, added *grammar, named map[string]*statement) error {
	kind := st.fields[0]
	if !slices.Contains([]string{"rule", "head", "drop", "list", "verbs", "add"}, kind) {
		return st.errorf("%q is not one of rule, head, drop, list, verbs and add: if this is a pattern, indent it", kind)
	}
	if len(st.fields) < 2 || !validName.MatchString(st.fields[1]) {
		return st.errorf("%s needs a name made of letters, digits and hyphens", kind)
	}
	name := st.fields[1]
	switch kind {
	case "list", "verbs", "add":
		return g.applyList(st)
	case "drop":
		isNamed := func(r *rule) bool { return r.name == name }
		if !slices.ContainsFunc(g.heads, isNamed) && !slices.ContainsFunc(g.labels, isNamed) || len(st.fields) > 2 {
			return st.errorf("drop takes the name of one rule of an earlier file, as --explain prints it")
		}
		g.heads, g.labels = slices.DeleteFunc(g.heads, isNamed), slices.DeleteFunc(g.labels, isNamed)
		return nil
	}
	if earlier := named[kind+name]; earlier != nil {
		return st.errorf("line %d already has a rule named %s: rename one of them", earlier.line, name)
	}
	named[kind+name] = st
	r, before, err := parseRule(st)
	if err != nil {
		return err
	}
	rules, fresh := &g.labels, &added.labels
	if kind == "head" {
		rules, fresh = &g.heads, &added.heads
	}
	find := func(name string) int { return slices.IndexFunc(*rules, func(r *rule) bool { return r.name == name }) }
	switch same := find(name); {
	case before != "":
		*rules = slices.DeleteFunc(*rules, func(r *rule) bool { return r.name == name })
		if find(before) < 0 {
			return st.errorf("no earlier file has a %s named %s to put this before", kind, before)
		}
		*rules = slices.Insert(*rules, find(before), r)
	case same >= 0:
		(*rules)[same] = r
	default:
		*fresh = append(*fresh, r)
	}
	return nil
}

func parseRule(st *statement) (r *rule, before string, err error) {
	r = step(st.fields[1])
	r.source = st
	options := st.fields[2:]
	if st.fields[0] == "rule" {
		if len(options) == 0 || !isLabel(options[0]) {
			return nil, "", st.errorf("rule %s needs a label other than root, as in \"rule %[1]s nsubj\"", r.name)
		}
		r.label, options = options[0], options[1:]
	}
	for _, option := range options {
		switch key, value, _ := strings.Cut(option, "="); {
		case option == "firm":
			r.firm = true
		case key == "ud" && r.label != "" && isLabel(value):
			r.ud = value
		case option == "last" && r.label == "":
			r.last = true
		case key == "before" && value != "":
			before = value
		default:
			return nil, "", st.errorf("%q is no option: a rule takes firm, ud=LABEL and before=RULE, a head takes firm, last and before=HEAD, and the pattern goes on the next line, indented", option)
		}
	}
	if strings.TrimSpace(st.body) == "" {
		return nil, "", st.errorf("%s has no pattern: put one on the next line, indented", r.name)
	}
	return r, before, nil
}

func (g *grammar) applyList(st *statement) error {
	name := st.fields[1]
	items := append(slices.Clone(st.fields[2:]), strings.Fields(st.body)...)
	if st.fields[0] != "add" {
		g.lists[name], g.listSource[name] = nil, st
	} else if g.listSource[name] == nil {
		return st.errorf("there is no list named %s to add to", name)
	}
	for _, item := range items {
		if g.listSource[name].fields[0] == "verbs" && item[0] != '{' {
			g.lists[name] = append(g.lists[name], inflections(item)...)
		} else {
			g.lists[name] = append(g.lists[name], item)
		}
	}
	return nil
}
