package converter

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"

	"rehang/conllu"
	"rehang/converter/penn"
)

// A Scheme is a kind of dependencies.
type Scheme string

// The schemes.
const (
	UD Scheme = "ud" // Universal Dependencies 2, as in the English treebanks
	SD Scheme = "sd" // basic Stanford Dependencies, as revised in 2014
)

// Options say what a [Converter] does. The zero value converts to UD with the
// built-in rules and learned data.
type Options struct {
	Scheme Scheme
	// Rules override the built-in ones; see [ReadRules].
	Rules []RuleFile
	// Learned replaces the built-in learned data; see [Learn] and [LoadLearned].
	Learned *Learned
	// RulesOnly leaves out all that was learned.
	RulesOnly bool
	// Enhanced fills the DEPS column: the basic tree, with long-distance arcs,
	// the subjects of controlled complements and what conjuncts share.
	Enhanced bool
	// Explain writes the rule behind each arc in the MISC column, as Rule=NAME.
	Explain bool
}

// A Converter turns Penn trees into dependency trees. It is safe for concurrent use.
type Converter struct {
	options Options
	rules   *ruleset
	learned *Learned // nil for rules only
	version func() string
	jobs    sync.Pool
}

// New returns a Converter. An error in a rule names its file and line.
func New(o Options) (*Converter, error) {
	if o.Scheme = cmp.Or(o.Scheme, UD); o.Scheme != UD && o.Scheme != SD {
		return nil, fmt.Errorf("the converter makes ud or sd from Penn trees, not %q", o.Scheme)
	}
	g, err := readGrammar(o.Rules)
	if err != nil {
		return nil, err
	}
	c := &Converter{options: o}
	if c.learned, err = o.learned(); err != nil {
		return nil, err
	}
	if c.learned != nil {
		for name, items := range c.learned.header.Lists {
			g.lists[name] = append(g.lists[name], items...)
		}
	}
	if c.rules, err = g.compile(); err != nil {
		return nil, err
	}
	c.jobs.New = func() any { return c.newJob() }
	c.version = sync.OnceValue(c.digest)
	return c, nil
}

func (o Options) learned() (*Learned, error) {
	switch {
	case o.RulesOnly:
		return nil, nil
	case o.Learned == nil:
		return builtinLearned[o.Scheme]()
	case o.Learned.Scheme() != o.Scheme:
		return nil, fmt.Errorf("the learned data is for %s, not %s: learn it again from %[2]s trees", o.Learned.Scheme(), o.Scheme)
	}
	return o.Learned, nil
}

func (c *Converter) newJob() *job {
	j := &job{Converter: c, spellings: map[string]*spelling{}, corrector: corrector{Learned: c.learned}}
	j.matcher = c.rules.pattern.Matcher(j.headOf)
	return j
}

// revision counts the changes to the steps written in Go that alter their output.
const revision = 4

// Version identifies what c does, as in "ud-3fa1c09e". It changes with the
// rules, the word lists and the learned data, but not with comments or layout.
func (c *Converter) Version() string { return c.version() }

func (c *Converter) digest() string {
	h := sha256.New()
	if c.learned != nil {
		h.Write(c.learned.digest())
	}
	fmt.Fprintln(h, revision, c.options.Enhanced, c.rules.lexicon)
	for _, r := range c.rules.rules {
		fmt.Fprintln(h, r.name, r.label, r.ud, r.firm, r.last, strings.Fields(r.pattern))
	}
	return fmt.Sprintf("%s-%x", c.options.Scheme, h.Sum(nil)[:4])
}

// A Result is a converted tree.
type Result struct {
	// Sentence has a text comment but no sent_id. Its Line is the tree's.
	Sentence *conllu.Sentence
	// Rules[i] names what made the arc of Sentence.Words[i].
	Rules []string
	// Counts are those of the one tree. They are set with [ErrNoWords] too.
	Counts Counts
}

// ErrNoWords is the error for a tree that has only empty elements, or nothing at all.
var ErrNoWords = errors.New("the tree has no words")

// Convert converts a tree, which it does not change. Whatever its shape, the
// result is a tree. The error is [ErrNoWords], or comes from a user's rule
// that is too costly to match.
func (c *Converter) Convert(t *penn.Tree) (Result, error) {
	j := c.jobs.Get().(*job)
	defer c.jobs.Put(j)
	if err := j.convert(t); err != nil {
		return Result{Counts: j.counts}, err
	}
	result := Result{
		Sentence: &conllu.Sentence{Comments: strings.Split(string(j.appendComments(nil, t)), "\n"), Line: t.Line},
		Counts:   j.counts,
		Rules:    make([]string, 0, len(j.words)-1),
	}
	j.fill(result.Sentence)
	for w := range j.all() {
		result.Rules = append(result.Rules, w.rule.name)
	}
	return result, nil
}

// convert runs the stages.
func (j *job) convert(t *penn.Tree) error {
	if !j.read(t) {
		return ErrNoWords
	}
	if err := j.applyRules(); err != nil {
		return err
	}
	if j.learned != nil && !tagged(j.tree.Root.First, "-LIST") { // GUM's SD has no list, and its UD few
		j.corrector.correct(&j.sentence)
	}
	if j.options.Scheme == UD {
		j.conformUD()
		j.attachPunctuation()
	} else {
		j.conformSD()
	}
	if j.options.Enhanced {
		j.enhance()
	}
	j.space()
	return nil
}

func (j *job) applyRules() error {
	err := j.toSD()
	if j.options.Scheme == UD {
		j.toUD(j.rules.lexicon)
	}
	return err
}

// appendComments appends those that follow the sent_id, with no final newline.
func (j *job) appendComments(b []byte, t *penn.Tree) []byte {
	b = j.appendText(append(b, "# text = "...))
	if id := t.ID(); id != "" {
		b = append(append(b, "\n# source_id = "...), id...)
	}
	return b
}

// fill sets the words of s.
func (j *job) fill(s *conllu.Sentence) {
	if s.Words = s.Words[:0]; cap(s.Words) < len(j.words)-1 {
		s.Words = make([]conllu.Word, 0, len(j.words)-1)
	}
	for w := range j.all() {
		misc := ""
		switch {
		case j.options.Explain && w.spaceAfter:
			misc = "Rule=" + w.rule.name
		case j.options.Explain:
			misc = "Rule=" + w.rule.name + "|SpaceAfter=No"
		case !w.spaceAfter:
			misc = "SpaceAfter=No"
		}
		s.Words = append(s.Words, conllu.Word{Form: w.form, XPOS: w.xpos, Head: w.head.id, Deprel: w.label, Misc: misc})
		j.inflect(w, s.Word(w.id))
		if j.options.Enhanced {
			s.Word(w.id).Deps = j.enhancer.deps(w)
		}
	}
}
