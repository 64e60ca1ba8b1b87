package scheme

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/treebank"
)

// A Validator checks a corpus, which may be several files. It reports faults
// in the order of the corpus, except that warnings about missing features wait
// until a feature has been seen, and some faults until [Validator.Finish]. It is not safe for concurrent use.
type Validator struct {
	Sentences, Errors, Warnings int // the totals so far

	// Progress, if set, is given the number of each sentence.
	Progress func(sentences int)

	report func(Fault) error
	c      checker

	hasFeats  bool
	waiting   []Fault // those that apply only if the corpus has features
	ids       map[string]treebank.Place
	parallels map[parallelID]treebank.Place
	sequences map[string]parallelID // the last alternative or part of each parallel sentence
	joined    bool                  // the previous sentence ended with SpaceAfter=No

	// The first sentence of each kind.
	enhanced, plain, emptyNode, orphan *treebank.Place
	enriched                           bool // some DEPS is more than a copy of the tree

	oddities []Fault        // the first use of each value that is not universal, which is its Message
	uses     map[string]int // how many sentences have each of those
}

// Validator returns a validator for the checks up to level, which gives its
// faults to report and stops at report's first error.
func (sc *Scheme) Validator(level int, report func(Fault) error) *Validator {
	return &Validator{
		report: report, c: checker{scheme: sc, level: level},
		ids: map[string]treebank.Place{}, parallels: map[parallelID]treebank.Place{}, sequences: map[string]parallelID{},
		uses: map[string]int{},
	}
}

// A finding is what one sentence brings to the checks of the corpus.
type finding struct {
	faults []Fault
	read   bool // there was a sentence, readable or not
	sound  bool // it is a tree, and the fields below are set
	line   int

	oddities                                                   []Fault
	id, parallel                                               string
	opens, joins, feats, enhanced, enriched, emptyNode, orphan bool
}

// File checks a file, on all cores. Its error is about reading, not a fault.
func (v *Validator) File(ctx context.Context, path string) error {
	v.joined = false
	blank := checker{scheme: v.c.scheme, level: v.c.level}
	return files.InParts(ctx, path, func(r *conllu.Reader) func() error {
		c := blank
		findings, err := c.readAll(r)
		return func() error {
			for _, f := range findings {
				if err := v.add(treebank.Place{File: r.Name(), Line: max(f.line, 1)}, f); err != nil {
					return err
				}
			}
			return err
		}
	})
}

// Check checks the sentences of a source, on all cores, but for the number that it
// returns, which have no tree yet. Only [Validator.File] finds faults of layout.
func (v *Validator) Check(ctx context.Context, src treebank.Source) (treeless int, err error) {
	v.joined = false
	blank := checker{scheme: v.c.scheme, level: v.c.level}
	err = src.Walk(ctx, func(at treebank.Place, s *conllu.Sentence) (func() error, error) {
		if !s.HasHeads() {
			return func() error { treeless++; return nil }, nil
		}
		c := blank
		f := c.examine(s)
		return func() error { return v.add(at, f) }, nil
	})
	return treeless, err
}

func (c *checker) readAll(r *conllu.Reader) ([]finding, error) {
	r.Exhaustive, r.ReuseSentence = true, true
	r.Report = func(p conllu.Problem) {
		if g := checks[p.Check]; !c.scheme.ignored[p.Check] {
			c.faults = append(c.faults, Fault{Line: p.Line, Severity: g.severity, Level: g.level, Check: p.Check, Message: p.Message})
		}
	}
	var findings []finding
	for {
		c.faults = nil
		s, err := r.Read()
		_, refused := errors.AsType[conllu.Problems](err)
		switch {
		case err == nil:
			findings = append(findings, c.examine(s))
		case refused:
			if s != nil {
				c.begin(s)
				c.characters()
			}
			findings = append(findings, finding{faults: c.faults, read: true})
		case errors.Is(err, io.EOF):
			return append(findings, finding{faults: c.faults}), nil
		default:
			return findings, err
		}
	}
}

func (c *checker) examine(s *conllu.Sentence) finding {
	f := finding{read: true, sound: c.check(s), line: s.Line}
	f.faults = c.faults
	if !f.sound {
		return f
	}
	// What outlives the sentence is copied, so as not to keep the file's text in memory.
	if !slices.ContainsFunc(f.faults, func(f Fault) bool { return f.Check == "multiple-sent-id" }) {
		f.id = strings.Clone(s.ID())
	}
	for _, comment := range s.Comments {
		key, value := conllu.SplitComment(comment)
		if key == "parallel_id" && f.parallel == "" {
			f.parallel = strings.Clone(value)
		}
		f.opens = f.opens || opens("newdoc", key, value) || opens("newpar", key, value)
	}
	last := s.Word(len(s.Words))
	if t := s.TokenOf(len(s.Words)); t != nil {
		last = &t.Word
	}
	f.joins, f.emptyNode = !last.SpaceAfter(), len(s.Empty) > 0
	for _, w := range s.Nodes() {
		f.feats = f.feats || w.Feats != ""
		f.enhanced = f.enhanced || w.Deps != ""
		f.orphan = f.orphan || strings.Contains(w.Deps, ":orphan")
		f.enriched = f.enriched || w.Deps != "" && w.Deps != strconv.Itoa(w.Head)+":"+w.Deprel
	}
	if c.level > GrammarLevel {
		for _, o := range c.scheme.oddities(s) {
			f.oddities = append(f.oddities, c.fault(o.row, noveltyCheck, checks[noveltyCheck], o.item))
		}
	}
	return f
}

// add reports a sentence's own faults, and those that it has beside the others.
func (v *Validator) add(here treebank.Place, f finding) error {
	if f.read {
		v.Sentences++
		if v.Progress != nil {
			v.Progress(v.Sentences)
		}
	}
	if f.sound {
		v.compare(here, &f)
	}
	slices.SortStableFunc(f.faults, func(a, b Fault) int { return a.Line - b.Line })
	for i := range f.faults {
		f.faults[i].place(here)
	}
	for _, o := range f.oddities {
		v.uses[o.Message]++
		if v.uses[o.Message] == 1 {
			o.place(here)
			o.SentID = strings.Clone(o.SentID)
			v.oddities = append(v.oddities, o)
		}
	}
	if f.feats && !v.hasFeats {
		v.hasFeats, f.faults, v.waiting = true, append(v.waiting, f.faults...), nil
	}
	return v.emit(f.faults)
}

func (f *Fault) place(at treebank.Place) {
	f.File, f.ID = at.File, at.ID
	if at.File == "" {
		f.Line, f.SentID = 0, at.SentID
	}
}

// Finish reports the faults that only the whole corpus shows. It is to be called once, last.
func (v *Validator) Finish() error {
	var faults []Fault
	if check := "edeps-identical-to-basic-trees"; v.enhanced != nil && !v.enriched && v.c.scheme.Base == UD && !v.c.scheme.ignored[check] {
		faults = append(faults, Fault{
			Line: v.enhanced.Line, Level: checks[check].level, Check: check,
			Message: "DEPS only repeats HEAD and DEPREL, here and in all other sentences; with no enhancements, leave it empty",
		})
		faults[0].place(*v.enhanced)
	}
	used := map[string][]string{}
	for item, n := range v.uses {
		if name, value, _ := strings.Cut(item, "="); n > 1 {
			used[name] = append(used[name], value)
		}
	}
	for _, o := range v.oddities {
		if v.uses[o.Message] == 1 {
			o.Message = novelty(o.Message, used)
			faults = append(faults, o)
		}
	}
	return v.emit(faults)
}

func (v *Validator) emit(faults []Fault) error {
	for _, fault := range faults {
		switch {
		case fault.Level > v.c.level:
			continue
		case !v.hasFeats && needsFeats(fault.Check):
			v.waiting = append(v.waiting, fault)
			continue
		case fault.Severity == Error:
			v.Errors++
		default:
			v.Warnings++
		}
		if err := v.report(fault); err != nil {
			return err
		}
	}
	return nil
}

// compare checks a sentence against those before it.
func (v *Validator) compare(here treebank.Place, f *finding) {
	fault := func(check, format string, args ...any) {
		if g := checks[check]; !v.c.scheme.ignored[check] {
			f.faults = append(f.faults, Fault{
				Line: here.Line, SentID: f.id, Severity: g.severity, Level: g.level, Check: check, Message: fmt.Sprintf(format, args...),
			})
		}
	}
	if first, taken := v.ids[f.id]; taken {
		fault("non-unique-sent-id", "this sent_id was used before (%v)", first)
	} else if f.id != "" {
		v.ids[f.id] = here
	}
	if f.opens && v.joined {
		fault("spaceafter-newdocpar", "a paragraph begins here, but the sentence before ends with SpaceAfter=No")
	}
	v.joined, v.enriched = f.joins, v.enriched || f.enriched
	if f.parallel != "" {
		v.compareParallel(here, f.parallel, fault)
	}
	// A corpus has one of each pair, or the other. Only the first breach is reported.
	exclusive := func(is bool, first, other **treebank.Place, check, message string) {
		if is && *first == nil {
			*first = new(here)
			if *other != nil {
				fault(check, message, **other)
			}
		}
	}
	exclusive(f.enhanced, &v.enhanced, &v.plain, "edeps-only-sometimes", "this sentence has DEPS, but %v has none")
	exclusive(!f.enhanced, &v.plain, &v.enhanced, "edeps-only-sometimes", "this sentence has no DEPS, but %v has")
	exclusive(f.emptyNode, &v.emptyNode, &v.orphan, "empty-node-after-eorphan", "this sentence has an empty node, but %v has orphan in DEPS instead")
	if f.orphan && v.emptyNode != nil { // but each of these is one to mend
		fault("eorphan-after-empty-node", "this sentence has orphan in DEPS, but %v has an empty node instead", *v.emptyNode)
	} else if f.orphan && v.orphan == nil {
		v.orphan = new(here)
	}
}

// compareParallel checks that the alternative translations of a sentence, and
// the parts of each, are numbered in order.
func (v *Validator) compareParallel(here treebank.Place, text string, fault func(check, format string, args ...any)) {
	id, ok := parseParallelID(text)
	if !ok {
		return
	}
	if first, taken := v.parallels[id]; taken {
		fault("non-unique-parallel-id", "this parallel_id was used before (%v)", first)
		return
	}
	v.parallels[id] = here
	last, seen := v.sequences[id.sentence]
	v.sequences[id.sentence] = id
	follows := func(n, last int) bool { return (n == 0 || n == last+1) && (!seen || (n == 0) == (last == 0)) }
	if !follows(id.alt, last.alt) {
		fault("parallel-id-alt", "the translations of %s must all be numbered, as alt1, alt2 and so on, one more in each sentence", id.sentence)
	}
	if !follows(id.part, last.part) {
		fault("parallel-id-part", "the parts of %s must all be numbered, as part1, part2 and so on, one more in each sentence", id.sentence)
	}
}
