package scheme

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"rehang/corpus/inventory"
	"rehang/corpus/query"
	"rehang/internal/files"
)

var (
	//go:embed ud.toml
	udText string
	//go:embed sud.toml
	sudText string
	//go:embed sd.toml
	sdText string
)

var builtIn = map[string]func() *Scheme{
	UD:   sync.OnceValue(func() *Scheme { return mustBuild(UD, udText) }),
	SUD:  sync.OnceValue(func() *Scheme { return mustBuild(SUD, sudText) }),
	SD:   sync.OnceValue(func() *Scheme { return mustBuild(SD, sdText) }),
	Open: sync.OnceValue(func() *Scheme { return mustBuild(Open, "") }),
}

func mustBuild(name, text string) *Scheme {
	sc := &Scheme{Name: name, Base: name, anyLabel: name == Open, anySubtype: name == UD || name == SUD}
	f := new(file)
	err := files.DecodeTOML(name, text, f)
	if err == nil {
		sc, err = sc.extend(f)
	}
	if err != nil {
		panic(err)
	}
	sc.added = nil
	return sc
}

// IsBuiltIn reports whether name is that of a built-in scheme, and so no file's.
func IsBuiltIn(name string) bool { return builtIn[name] != nil }

// Load returns a built-in scheme by name, or reads a scheme file.
func Load(name string) (*Scheme, error) {
	if build, ok := builtIn[name]; ok {
		return build(), nil
	}
	text, err := files.ReadText(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such scheme file; the built-in schemes are ud, sud, sd and open", name)
	}
	if err != nil {
		return nil, err
	}
	return Parse(name, text)
}

// Parse reads the text of a scheme file, which errors call name.
func Parse(name, text string) (*Scheme, error) {
	f := new(file)
	if err := files.DecodeTOML(name, text, f); err != nil {
		return nil, err
	}
	sc, err := f.build(name)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, lineOf(text, err), err)
	}
	return sc, nil
}

func (f *file) build(name string) (*Scheme, error) {
	build, ok := builtIn[cmp.Or(f.Extends, Open)]
	if !ok {
		return nil, mistakeAt(f.Extends, "extends = %q: a scheme extends ud, sud, sd or open", f.Extends)
	}
	base := *build()
	base.Name = name
	if f.Extends == "" {
		if len(f.Labels)+len(f.Label) == 0 {
			return nil, errors.New(`the scheme has no labels; list them as in labels = ["subj", "obj"], or say extends = "ud", "sud", "sd" or "open"`)
		}
		base.anyLabel = false
	}
	return base.extend(f)
}

// A file is a scheme as it is written.
type file struct {
	Extends      string
	Labels       []string // labels that need no guideline
	Remove       []string
	Subtypes     string // "any" or "listed"
	Tags         []string
	Ignore       []string // names of checks
	Inventory    *inventory.Table
	Label        []Label
	Rule         []ruleEntry
	Construction []constructionEntry
}

type ruleEntry struct {
	Name, Pattern, Word, Message string
	Warning                      bool
}

type constructionEntry struct {
	Label
	Pattern string
}

// A rule is broken wherever its pattern matches.
type rule struct {
	name, message string
	severity      Severity
	pattern       *query.Pattern
	node          int // the node of the pattern at which the fault lies
}

type construction struct {
	Label
	pattern *query.Pattern
}

// A mistake is a fault in a scheme file, at a value.
type mistake struct {
	value string
	error
}

func mistakeAt(value, format string, args ...any) error {
	return mistake{value, fmt.Errorf(format, args...)}
}

// lineOf returns the first line of text that has the value of a mistake in quotes or as a key, or 1.
func lineOf(text string, err error) int {
	m, _ := errors.AsType[mistake](err)
	if entry, ok := errors.AsType[*inventory.EntryError](err); ok {
		m.value = entry.Entry
	}
	at := max(strings.Index(text, `"`+m.value+`"`), strings.Index(text, `'`+m.value+`'`), 0)
	if key := strings.Index(text, "\n"+m.value+" ="); at == 0 && key >= 0 {
		at = key + 1
	}
	return 1 + strings.Count(text[:at], "\n")
}

// extend returns a copy of the scheme with what f adds and removes.
func (sc *Scheme) extend(f *file) (*Scheme, error) {
	next := *sc
	next.labels, next.rules = slices.Clone(sc.labels), slices.Clone(sc.rules)
	next.constructions = slices.Clone(sc.constructions)
	next.known, next.ignored = map[string]bool{}, map[string]bool{}
	maps.Copy(next.known, sc.known)
	next.tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(sc.tags, f.Tags))))
	if err := next.changeLabels(f); err != nil {
		return nil, err
	}
	if f.Inventory != nil {
		if err := next.setInventory(f.Inventory); err != nil {
			return nil, err
		}
	}
	for _, entry := range f.Rule {
		r, err := entry.compile()
		if err != nil {
			return nil, mistakeAt(entry.Name, "rule %q: %w", entry.Name, err)
		}
		next.rules = append(next.rules, r)
	}
	for _, entry := range f.Construction {
		c := construction{Label: entry.Label}
		if entry.Pattern != "" {
			var err error
			if c.pattern, err = query.Compile(entry.Pattern); err != nil {
				return nil, mistakeAt(entry.Name, "construction %q: %w", entry.Name, err)
			}
		}
		next.constructions = append(next.constructions, c)
	}
	for _, name := range f.Ignore {
		_, exists := checks[name]
		if !exists && !slices.ContainsFunc(next.rules, func(r rule) bool { return r.name == name }) {
			return nil, mistakeAt(name, "ignore: there is no check called %q", name)
		}
		next.ignored[name] = true
	}
	return next.In("", ""), nil
}

func (sc *Scheme) changeLabels(f *file) error {
	switch f.Subtypes {
	case "":
	case "any", "listed":
		sc.anySubtype = f.Subtypes == "any"
	default:
		return mistakeAt(f.Subtypes, `subtypes is "any" or "listed", not %q`, f.Subtypes)
	}
	for _, name := range f.Remove {
		if !sc.known[name] {
			return mistakeAt(name, "remove: %s has no label %q", sc.Base, name)
		}
		gone := func(label string) bool {
			return label == name || strings.HasPrefix(label, name) && strings.Contains(sc.marks(), label[len(name):][:1])
		}
		sc.labels = slices.DeleteFunc(sc.labels, func(l Label) bool { return gone(l.Name) })
		maps.DeleteFunc(sc.known, func(label string, _ bool) bool { return gone(label) })
	}
	labels := slices.Clone(f.Label)
	for _, name := range f.Labels {
		labels = append(labels, Label{Name: name})
	}
	for _, l := range labels {
		if l.Name == "" || l.Name == "_" || strings.ContainsFunc(l.Name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
			return mistakeAt(l.Name, "%q cannot be a label", l.Name)
		}
		sc.add(l)
		sc.added = append(sc.added, l.Name)
	}
	if len(sc.labels) > 0 && !sc.anyLabel && !slices.ContainsFunc(sc.labels, func(l Label) bool { return strings.EqualFold(l.Name, "root") }) {
		sc.add(Label{Name: "root"}) // every tree needs a label for its root
	}
	return nil
}

func (e ruleEntry) compile() (rule, error) {
	if e.Name == "" || e.Message == "" || e.Pattern == "" {
		return rule{}, errors.New("a rule needs a name, a pattern and a message")
	}
	pattern, err := query.Compile(e.Pattern)
	if err != nil {
		return rule{}, err
	}
	r := rule{name: e.Name, message: e.Message, pattern: pattern}
	if e.Warning {
		r.severity = Warning
	}
	if e.Word != "" {
		if r.node = slices.Index(pattern.Nodes(), e.Word); r.node < 0 {
			return rule{}, fmt.Errorf("its pattern has no node %s", e.Word)
		}
	}
	return r, nil
}
