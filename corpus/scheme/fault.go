package scheme

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"rehang/conllu"
	"rehang/treebank"
)

// Severity says whether a fault makes a sentence invalid.
type Severity int

// A Warning is probably a mistake, and an Error certainly.
const (
	Error Severity = iota
	Warning
)

func (s Severity) String() string { return [...]string{"error", "warning"}[s] }

// MarshalText implements encoding.TextMarshaler.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// A Fault is a broken rule.
type Fault struct {
	File     string      `json:"file,omitempty"`
	Line     int         `json:"line,omitempty"`
	SentID   string      `json:"sent_id,omitempty"`
	ID       treebank.ID `json:"-"`              // of its sentence, in a project
	Word     int         `json:"word,omitempty"` // the word at or after which it lies; 0 for the whole sentence
	Node     string      `json:"node,omitempty"` // that row's ID and form, such as `8.1 "ate"`
	Severity Severity    `json:"severity"`
	Level    int         `json:"level"`
	Check    string      `json:"check"`
	Message  string      `json:"message"` // in plain words; it may quote the corpus
}

// String returns the fault as "FILE:LINE: sentence ID: word 6 "saw": message [check]".
func (f Fault) String() string {
	var text strings.Builder
	if f.File != "" {
		fmt.Fprintf(&text, "%s:%d: ", f.File, f.Line)
	}
	if f.Severity == Warning {
		text.WriteString("warning: ")
	}
	if f.SentID != "" {
		fmt.Fprintf(&text, "sentence %.80s: ", f.SentID)
	}
	if f.Node != "" {
		fmt.Fprintf(&text, "word %s: ", f.Node)
	}
	fmt.Fprintf(&text, "%s [%s]", f.Message, f.Check)
	return text.String()
}

// MaxLevel is the highest level of checks. Level 1 is the file's format, level
// 2 the tree, labels and text, and level 3 the scheme's rules of grammar.
// Level 4 is the language's features and labels, and level 5 its auxiliaries.
const MaxLevel = 5

// GrammarLevel is the highest that needs no language.
const GrammarLevel = 3

type grade struct {
	level    int
	severity Severity
}

// checks gives the level and severity of each check by its name in the UD
// validator. The last three of level 1 are the reader's own, the last line of
// level 3's warnings is SUD's, and feature-new is ours. That validator
// has three more names, extra-empty-line, invalid-word-interval and
// invalid-feature-value, but reports those faults as empty-sentence,
// invalid-word-id and invalid-feature; so do we.
var checks = gradeChecks(map[grade]string{
	{1, Error}: `empty-column empty-sentence invalid-line invalid-whitespace invalid-whitespace-mwt
		invalid-word-id leading-whitespace misplaced-comment misplaced-empty-node
		misplaced-word-interval missing-empty-line non-unix-newline number-of-columns overlapping-word-intervals
		pseudo-empty-line repeated-whitespace reversed-word-interval trailing-whitespace unicode-normalization
		word-id-sequence word-interval-out invalid-columns invalid-encoding too-long`,
	{2, Error}: `deps-self-loop edeps-only-sometimes empty-node-nonempty-field empty-string-in-xpos empty-text
		head-self-loop invalid-deprel invalid-deps invalid-edeprel invalid-ehead invalid-feature
		invalid-head invalid-parallel-id invalid-sent-id missing-sent-id missing-spaceafter
		missing-text multiple-newdoc multiple-newpar multiple-parallel-id multiple-roots multiple-sent-id
		multiple-text mwt-nonempty-field non-tree non-unique-parallel-id non-unique-sent-id nospaceafter-yes
		parallel-id-alt parallel-id-part repeated-deps repeated-feature repeated-feature-value repeated-misc
		slash-in-sent-id spaceafter-empty-node spaceafter-mwt-node spaceafter-newdocpar spaceafter-value
		text-extra-chars text-form-mismatch text-trailing-whitespace unconnected-egraph unknown-ehead
		unknown-eudeprel unknown-head unknown-udeprel unknown-upos unsorted-deps unsorted-deps-2
		unsorted-feature-values unsorted-features`,
	{2, Warning}: `empty-misc empty-misc-key misc-attr-typo misc-extra-space`,
	{3, Error}: `0-is-not-root edeps-identical-to-basic-trees empty-node-after-eorphan enhanced-0-is-not-root enhanced-root-is-not-0
		eorphan-after-empty-node right-to-left-conj right-to-left-fixed right-to-left-flat right-to-left-goeswith
		right-to-left-appos goeswith-edeps goeswith-feats goeswith-gap goeswith-lemma goeswith-missing-typo
		goeswith-nospace goeswith-upos leaf-aux-cop leaf-cc leaf-clf leaf-det leaf-fixed leaf-goeswith
		leaf-mark-case leaf-punct obl-should-be-nmod punct-causes-nonproj punct-is-nonproj rel-upos-advmod
		rel-upos-aux rel-upos-case rel-upos-cc rel-upos-cop rel-upos-det rel-upos-expl rel-upos-fixed
		rel-upos-mark rel-upos-nummod rel-upos-punct root-is-not-0 too-many-objects too-many-subjects
		upos-rel-punct`,
	{3, Warning}: `fixed-gap fixed-without-extpos flat-foreign-upos-feats orphan-parent pron-det-without-prontype
		verbform-fin-without-mood
		comp-aux-without-auxiliary conj-not-chained idiom-without-extpos idiom-without-head subject-below-auxiliary too-many-aux-complements`,
	{4, Error}: `feature-not-permitted feature-unknown feature-upos-not-permitted feature-value-unknown
		feature-value-upos-not-permitted invalid-word-with-space mwt-typo-repeated-at-word unknown-deprel unknown-edeprel`,
	{4, Warning}: "unknown-lang " + noveltyCheck,
	{5, Error}:   `aux-lemma cop-lemma`,
})

func gradeChecks(names map[grade]string) map[string]grade {
	graded := make(map[string]grade, 128)
	for g, list := range names {
		for name := range strings.FieldsSeq(list) {
			graded[name] = g
		}
	}
	return graded
}

// needsFeats reports whether a check applies only to a corpus that has features.
func needsFeats(check string) bool {
	return check == "goeswith-missing-typo" || check == "pron-det-without-prontype" || check == "verbform-fin-without-mood"
}

// Check returns the faults of a sentence that is being annotated, in the order
// of its words. It asks nothing that the annotator was not given: a missing
// sent_id or text, or a column that is unset throughout, is no fault, and a
// text that the words do not spell is only a warning. On what is not yet a
// tree it checks all that it can. It takes some microseconds.
func (sc *Scheme) Check(s *conllu.Sentence) []Fault {
	c := checker{scheme: sc, level: MaxLevel, editing: true}
	c.check(s)
	hasFeats := slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.Feats != "" && w.Feats != "Typo=Yes" })
	faults := slices.DeleteFunc(c.faults, func(f Fault) bool { return !hasFeats && needsFeats(f.Check) })
	slices.SortStableFunc(faults, func(a, b Fault) int { return a.Word - b.Word })
	return faults
}

// A checker finds the faults of one sentence after another.
type checker struct {
	scheme   *Scheme
	level    int
	editing  bool
	terse    bool // only breaches are wanted, not faults
	breaches []int
	faults   []Fault
	counts   map[string]int // of the sentence's faults, by check

	s      *conllu.Sentence
	strict bool // UD's demands on what must be there hold
	tagged bool // tags are to be checked
	tree   tree
}

// check adds the faults of s. Like the UD validator it stops at a broken tree,
// graph or feature, and reports whether it went on.
func (c *checker) check(s *conllu.Sentence) bool {
	c.begin(s)
	c.characters()
	if c.level < 2 {
		return false
	}
	isTree := c.heads()
	if readable := c.enhancedHeads(); (!isTree || !readable) && !c.editing {
		return false
	}
	c.columns()
	if c.counts["invalid-feature"] > 0 && !c.editing {
		return false
	}
	if c.comments() {
		c.text()
	}
	if c.level >= 3 {
		c.grammar(isTree)
	}
	if c.level >= 4 {
		c.listed()
	}
	return true
}

func (c *checker) begin(s *conllu.Sentence) {
	clear(c.counts)
	c.s, c.strict = s, c.scheme.IsUniversal() && !c.editing
	c.tagged = c.strict || slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.UPOS != "" })
}

// whole stands for the sentence where a row is asked for.
var whole conllu.RowID

func wordRow(id int) conllu.RowID { return conllu.RowID{NodeID: conllu.NodeID{Word: id}} }

// at reports a fault of word id.
func (c *checker) at(id int, check, format string, args ...any) {
	c.report(wordRow(id), check, format, args...)
}

func (c *checker) report(row conllu.RowID, check, format string, args ...any) {
	if c.terse {
		c.add(row, check, checks[check], "")
	} else if c.counts[check] < maxRepeats {
		c.add(row, check, checks[check], fmt.Sprintf(format, args...))
	}
}

// maxRepeats is how many faults of one check are reported in one sentence.
const maxRepeats = 100

func (c *checker) add(row conllu.RowID, check string, g grade, message string) {
	if c.scheme.ignored[check] || c.counts[check] == maxRepeats {
		return
	}
	if c.terse {
		if g.severity == Error && g.level == GrammarLevel && !needsFeats(check) {
			c.breaches = append(c.breaches, row.Word)
		}
		return
	}
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	c.counts[check]++
	c.faults = append(c.faults, c.fault(row, check, g, message))
}

// fault returns a fault of the sentence, with the line and the word of its row.
func (c *checker) fault(row conllu.RowID, check string, g grade, message string) Fault {
	f := Fault{Line: c.s.Line, SentID: c.s.ID(), Word: row.Word, Severity: g.severity, Level: g.level, Check: check, Message: message}
	line := c.s.Line + len(c.s.Comments)
	for id, w := range c.s.Rows() {
		if id == row {
			f.Line, f.Node = line, fmt.Sprintf("%v %.40q", id, w.Form)
			break
		}
		line++
	}
	return f
}

// name returns how a message refers to another word.
func (c *checker) name(id int) string { return fmt.Sprintf("%.40q (%d)", c.s.Word(id).Form, id) }

// Breaches returns the word of each error of grammar in s, quickly and with no
// messages, for a parser to avoid them.
func (sc *Scheme) Breaches(s *conllu.Sentence) []int {
	c := breachCheckers.Get().(*checker)
	defer breachCheckers.Put(c)
	c.scheme, c.breaches = sc, nil
	c.begin(s)
	c.grammar(c.heads())
	return c.breaches
}

// Fitting returns the built-in scheme, UD or SUD, that has all of a model's labels and tags, or nil.
func Fitting(labels, tags []string) *Scheme {
	for _, name := range []string{UD, SUD} {
		sc := builtIn[name]()
		foreignLabel := func(label string) bool { return !sc.Allows(label) }
		foreignTag := func(tag string) bool { return tag != "" && !slices.Contains(sc.tags, tag) }
		if len(tags) > 0 && !slices.ContainsFunc(labels, foreignLabel) && !slices.ContainsFunc(tags, foreignTag) {
			return sc
		}
	}
	return nil
}

var breachCheckers = sync.Pool{New: func() any { return &checker{level: GrammarLevel, editing: true, terse: true} }}
