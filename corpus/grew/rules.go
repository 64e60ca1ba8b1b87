//nolint:misspell // strat is a keyword of Grew
package grew

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rehang/corpus/internal/graph"
	"rehang/corpus/internal/scan"
	"rehang/corpus/query"
)

// Limits on a grammar. A file counts each time that it is included.
const (
	maxFiles = 1000
	maxBytes = 32 << 20 // with the lexicons
)

// Options says how rules are read.
type Options struct {
	// Read gives the text of a file that is included, or is a lexicon. Its name is
	// joined to the folder of the file that asks for it. If Read is nil, none can be.
	Read func(name string) (string, error)
	// Strategy is a strategy's name, or an expression such as Onf(title). Without it,
	// the strategy is the one named main, or the file's only one. With none, all the rules
	// apply, the earlier ones first, until none changes anything.
	Strategy string
	Parts    []query.Part // of labels, after the first; nil for those of UD and SUD
	Feats    []string     // the features beyond UD's that belong in FEATS rather than MISC
}

// Rules is a compiled grammar with its strategy. It is safe for concurrent use.
type Rules struct {
	// Notes are remarks on what was accepted, but may not mean what was meant.
	Notes []string
	// Unplaced names the features that the rules set, and that would go to MISC only
	// because nothing says that they belong in FEATS.
	Unplaced []string

	file     string
	main     *strategy
	count    int  // of rules
	enhanced bool // whether they see the enhanced edges and the empty nodes
}

type rule struct {
	*query.Rule
	name, file string
	line       int
	index      int // among the rules of the grammar
	guesses    bool
	lookups    []func(*query.Matcher) string // the values that the commands take from lexicons
	commands   []command
}

// unnamed stands for the name of a rule that has none.
const unnamed = "rule"

// guessPrefix begins the name of a rule whose arcs a person should review.
const guessPrefix = "guess_"

// A grammar is the declarations read so far, by their full names.
type grammar struct {
	Options
	Rules
	declared map[string]*strategy
	rules    []*strategy
	strats   []*strategy
	lexicons map[string]*query.Lexicon // by file
	open     []string                  // the files being read, the outermost first
	files    int
	bytes    int
}

// Parse reads Grew rules; file is what errors call them. Its error is a [*query.SyntaxError].
func Parse(file, text string, opts Options) (*Rules, error) {
	return scan.Catch(func() *Rules {
		g := &grammar{Options: opts, Rules: Rules{file: file}, declared: map[string]*strategy{}, lexicons: map[string]*query.Lexicon{}}
		if g.Parts == nil {
			g.Parts = graph.AllParts
		}
		s := scan.New(file, text)
		g.readFile(s, "")
		if len(g.rules) == 0 {
			s.Expected(aRule)
		}
		g.main, g.count = g.mainStrategy(), len(g.rules)
		g.resolve(g.main, map[*strategy]bool{})
		slices.Sort(g.Unplaced)
		g.Unplaced = slices.Compact(g.Unplaced)
		rules := g.Rules
		return &rules
	})
}

const aRule = "a rule such as: rule NAME { pattern { ... } commands { ... } }"

// readFile is declarations for all of a file.
func (g *grammar) readFile(s *scan.Scanner, prefix string) []*strategy {
	g.open = append(g.open, filepath.ToSlash(filepath.Clean(s.File)))
	rules := g.declarations(s, prefix)
	if !s.AtEnd() {
		s.Expected(aRule)
	}
	g.open = g.open[:len(g.open)-1]
	return rules
}

// declarations reads the members of the package whose names begin with prefix,
// and returns its own rules.
func (g *grammar) declarations(s *scan.Scanner, prefix string) (rules []*strategy) {
	defer s.Nest()()
	for {
		switch keyword, pos := s.PeekWord(), s.Pos; keyword {
		case "features", "labels", "lexicon", "module":
			s.Unsupported(pos, "old "+keyword+" declaration")
		case "pattern", "with", "without", "global": // a rule with no name, as ArboratorGrew has them
			r := g.rule(s, scan.Name{Text: unnamed, Pos: pos})
			r.rule.Resolve(g.ownLexicons(s, map[string]*query.Lexicon{}))
			rules = append(rules, r)
		case "include", "import":
			s.AnyWord("")
			rules = append(rules, g.include(s, prefix, keyword == "import")...)
		case "rule":
			rules = append(rules, g.namedRule(s, prefix))
		case "package":
			n := g.newName(s, prefix)
			s.Want("{")
			g.declare(s, n, packageOf(g.declarations(s, n.Text+".")))
			s.Want("}")
		case "strat":
			n := g.newName(s, prefix)
			s.Want("{")
			named := &strategy{op: seq, name: n, from: s, parts: []*strategy{readStrategy(s, prefix)}}
			g.declare(s, n, named)
			g.strats = append(g.strats, named)
			s.Want("}")
		default:
			return rules
		}
	}
}

// packageOf returns the strategy of a package, which tries its last rule first.
// Grew's manual leaves the order open, but this one gives its published results.
func packageOf(rules []*strategy) *strategy {
	slices.Reverse(rules)
	return &strategy{op: alt, parts: rules}
}

// newName reads a keyword and the name after it, and returns the full name.
func (g *grammar) newName(s *scan.Scanner, prefix string) scan.Name {
	s.AnyWord("")
	n := s.Name("a name")
	n.Text = prefix + n.Text
	return n
}

func (g *grammar) declare(s *scan.Scanner, n scan.Name, what *strategy) {
	if g.declared[n.Text] != nil {
		s.FailAt(n.Pos, "%s is declared twice", n.Text)
	}
	g.declared[n.Text] = what
}

// fileName reads the name of a file, and joins it to the folder of the present one.
func (g *grammar) fileName(s *scan.Scanner) scan.Name {
	pos := s.Skip()
	s.Want(`"`)
	name := filepath.ToSlash(s.Quoted())
	if !filepath.IsAbs(name) {
		name = path.Join(path.Dir(g.open[len(g.open)-1]), name)
	}
	return scan.Name{Text: name, Pos: pos}
}

func (g *grammar) read(s *scan.Scanner, file scan.Name) string {
	if g.Read == nil {
		s.FailAt(file.Pos, "only rules that are in a file can use other files")
	}
	text, err := g.Read(file.Text)
	g.files, g.bytes = g.files+1, g.bytes+len(text)
	switch {
	case err != nil:
		s.FailAt(file.Pos, "%v", err)
	case g.files > maxFiles || g.bytes > maxBytes:
		s.FailAt(file.Pos, "a grammar may use at most %d files, of %d MiB in all", maxFiles, maxBytes>>20)
	}
	return text
}

// include reads another file as if it stood here, or as a package named after it.
func (g *grammar) include(s *scan.Scanner, prefix string, asPackage bool) []*strategy {
	file := g.fileName(s)
	if slices.Contains(g.open, file.Text) {
		s.FailAt(file.Pos, "%s includes itself", file.Text)
	}
	other := scan.New(file.Text, g.read(s, file))
	if !asPackage {
		return g.readFile(other, prefix)
	}
	n := scan.Name{Text: prefix + strings.TrimSuffix(path.Base(file.Text), path.Ext(file.Text)), Pos: file.Pos}
	g.declare(s, n, packageOf(g.readFile(other, n.Text+".")))
	return nil
}

func (g *grammar) namedRule(s *scan.Scanner, prefix string) *strategy {
	n := g.newName(s, prefix)
	lexicons := map[string]*query.Lexicon{}
	if s.Eat("(") {
		s.List(")", func() {
			name := s.Name("the name of a lexicon")
			s.Want("from")
			addLexicon(s, lexicons, name, g.lexiconFile(s))
		})
	}
	s.Want("{")
	r := g.rule(s, n)
	g.declare(s, n, r)
	g.ownLexicons(s, lexicons)
	s.Want("}")
	r.rule.Resolve(g.ownLexicons(s, lexicons))
	return r
}

func (g *grammar) rule(s *scan.Scanner, n scan.Name) *strategy {
	r := &rule{Rule: query.ReadRule(s, g.Parts), name: n.Text, file: s.File, line: s.Line(n.Pos), index: len(g.rules)}
	r.guesses = strings.HasPrefix(n.Text[strings.LastIndexByte(n.Text, '.')+1:], guessPrefix)
	c := commandReader{s, r, g}
	s.Want("commands")
	for s.Want("{"); !s.Eat("}"); {
		if !s.Eat(";") {
			r.commands = append(r.commands, c.command())
		}
	}
	for _, note := range r.Notes {
		g.Notes = append(g.Notes, note.Error())
	}
	g.enhanced = g.enhanced || r.Enhanced()
	g.rules = append(g.rules, &strategy{rule: r})
	return g.rules[r.index]
}

func (g *grammar) lexiconFile(s *scan.Scanner) *query.Lexicon {
	file := g.fileName(s)
	if g.lexicons[file.Text] == nil {
		g.lexicons[file.Text] = parseLexicon(file.Text, 1, g.read(s, file))
	}
	return g.lexicons[file.Text]
}

// ownLexicons adds those that come next, each between #BEGIN and #END.
func (g *grammar) ownLexicons(s *scan.Scanner, lexicons map[string]*query.Lexicon) map[string]*query.Lexicon {
	for s.Eat("#BEGIN") {
		name := s.Name("the name of a lexicon")
		size := 0
		for line := range strings.Lines(s.Rest()) {
			if strings.HasPrefix(strings.TrimSpace(line), "#END") {
				break
			}
			size += len(line)
		}
		text := s.Rest()[:size]
		if s.Pos += size; !s.Eat("#END") {
			s.FailAt(name.Pos, "the lexicon %s has no #END", name.Text)
		}
		addLexicon(s, lexicons, name, parseLexicon(s.File, s.Line(name.Pos), text))
	}
	return lexicons
}

func addLexicon(s *scan.Scanner, lexicons map[string]*query.Lexicon, name scan.Name, l *query.Lexicon) {
	if lexicons[name.Text] != nil {
		s.FailAt(name.Pos, "this rule has two lexicons called %s", name.Text)
	}
	lexicons[name.Text] = l
}

func parseLexicon(file string, line int, text string) *query.Lexicon {
	l, err := query.ParseLexicon(file, line, text)
	if mistake, ok := errors.AsType[*scan.Error](err); ok {
		panic(mistake) // for scan.Catch
	}
	return l
}

func (g *grammar) mainStrategy() *strategy {
	if g.Strategy != "" {
		return g.chosenStrategy()
	}
	own := slices.DeleteFunc(slices.Clone(g.strats), func(s *strategy) bool { return s.from.File != g.file })
	if main := g.declared["main"]; slices.Contains(g.strats, main) {
		if len(own) > 0 && !slices.Contains(own, main) {
			g.Notes = append(g.Notes, fmt.Sprintf("%s: running main, from %s; --strategy can choose one of this file's: %s", g.file, main.from.File, names(own)))
		}
		return main
	}
	if len(own) == 0 {
		own = g.strats
	}
	if len(own) == 0 {
		return &strategy{op: onf, parts: []*strategy{{op: alt, parts: g.rules}}}
	}
	if len(own) > 1 {
		own[1].from.FailAt(own[1].name.Pos, "no strategy is called main; choose one with --strategy: %s", names(own))
	}
	return own[0]
}

func (g *grammar) chosenStrategy() *strategy {
	main, err := scan.Catch(func() *strategy {
		s := scan.New("", g.Strategy)
		main := readStrategy(s, "")
		s.WantEnd()
		g.resolve(main, map[*strategy]bool{})
		return main
	})
	if mistake, ok := errors.AsType[*scan.Error](err); ok {
		if mistake.File == "" {
			mistake.Message = fmt.Sprintf("in the strategy %.60q: %s", g.Strategy, mistake.Message)
		}
		panic(mistake) // for scan.Catch
	}
	return main
}

// names lists the last of some strategies, since a file's own follow those that it includes.
func names(strategies []*strategy) string {
	if len(strategies) == 0 {
		return "none"
	}
	var names []string
	for _, s := range strategies[max(0, len(strategies)-12):] {
		names = append(names, s.name.Text)
	}
	return strings.Join(names, ", ")
}
