// Package scores makes the reports of eval, agree and feedback. It reads what is to be
// compared, has package agreement count, and lays out the tables and plots.
package scores

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/corpus/metadata"
	"rehang/corpus/rewrite"
	"rehang/internal/files"
	"rehang/internal/match"
	"rehang/internal/report"
	"rehang/treebank"
)

// The breakdowns that are not metadata.
const (
	byRelation = "relation"
	byLabel    = "label"
	byTag      = "upos"
	byLength   = "length"
	byArc      = "arc"
	byPair     = "pair"
)

// Eval says how to score systems against gold.
type Eval struct {
	agreement.Options
	Rules    *rewrite.Rules // if set, both sides are first rewritten
	By       []string       // the breakdowns that are asked for
	Page     bool           // the report is saved, and so has those that need not be
	Metadata metadata.Supplement
	Seed     uint64
}

// A Result is one system's scores, as --json prints them.
type Result struct {
	System    string `json:"system"`
	Sentences int    `json:"sentences"`
	Words     int    `json:"words"`
	Attachment
	CLAS report.Number `json:"clas"`
	MLAS report.Number `json:"mlas"`
	BLEX report.Number `json:"blex"`

	Metrics      map[string]agreement.Count  `json:"metrics"`
	Relations    map[string]*agreement.Count `json:"relations"`
	Labels       map[string]*agreement.Count `json:"labels"`
	Tags         map[string]*agreement.Count `json:"tags,omitempty"`
	Arcs         []agreement.Count           `json:"arcs,omitempty"`
	Groups       map[string][]Slice          `json:"groups,omitempty"`
	AgainstFirst *agreement.Contrast         `json:"against_first,omitempty"`
	Marked       *MarkedResult               `json:"marked,omitempty"`
	Skipped      map[string][]string         `json:"skipped,omitempty"`
	Warnings     []string                    `json:"-"`

	evaluation *agreement.Evaluation
}

// Attachment is the main scores. One is undefined if gold lacks what it measures.
type Attachment struct {
	UPOS    report.Number `json:"upos"`
	UAS     report.Number `json:"uas"`
	LAS     report.Number `json:"las"`
	LASFull report.Number `json:"las_full"`
	LA      report.Number `json:"la"`
}

// A Slice is a system's score on the sentences that share a value.
type Slice struct {
	Value     string `json:"value"`
	Sentences int    `json:"sentences"`
	Words     int    `json:"words"`
	Attachment
}

var undefined = report.Number(math.NaN())

// Run scores each system, a file or folder, and tests the later ones against the first.
func (e Eval) Run(ctx context.Context, goldPath string, systems []string) (results []*Result, _ error) {
	gold, keys := e.read(goldPath), e.keys()
	again := files.CanReread(goldPath)
	if (len(systems) > 1 || len(keys) > 0) && !again {
		corpus, err := treebank.Collect(ctx, gold)
		if err != nil {
			return nil, err
		}
		gold, again = treebank.Stream(agreement.Seq(corpus)), true
	}
	groups, err := groupValues(gold, keys, e.Metadata)
	if err != nil {
		return nil, err
	}
	size := 0 // of gold, which is read several times
	for _, values := range groups {
		size = len(values)
	}
	for i, name := range files.ShortNames(systems) {
		scored, err := agreement.EvaluateSeq(treebank.All(ctx, gold), treebank.All(ctx, e.read(systems[i])), e.Options)
		if err != nil {
			return nil, err
		}
		if scored.Sentences.Gold == 0 && slices.ContainsFunc(scored.SkippedGold, isTagged) { // the gold of a tagger
			options := e.Options
			options.TagsOnly = true
			scored = agreement.Evaluate(scored.SkippedGold, scored.SkippedSystem, options)
		}
		if scored.Marked != nil && groups[byConstruction] == nil && again {
			if groups, err = withConstructions(groups, gold, e.Metadata); err != nil {
				return nil, err
			}
		}
		size = cmp.Or(size, len(scored.BySentence))
		switch {
		case scored.Sentences.Gold == 0:
			return nil, fmt.Errorf("%s: none of its sentences has a tree in %s; %s", files.Name(systems[i]), files.Name(goldPath), advice(scored.SkippedGold))
		case size != len(scored.BySentence) || groups[byConstruction] != nil && len(groups[byConstruction]) != size:
			return nil, fmt.Errorf("%s: it changed while it was being read; run the command again", files.Name(goldPath))
		}
		r := newResult(name, scored, groups)
		r.skip("gold", goldPath, scored.SkippedGold)
		r.skip("system", systems[i], scored.SkippedSystem)
		if m := scored.Marked; m != nil && !scored.SystemIsEnhanced() && slices.ContainsFunc(m.Missed, isEnhanced) {
			r.Warnings = append(r.Warnings, files.Name(systems[i])+": it has no DEPS, so only arcs of its basic trees can be found; 'rehang convert --enhanced' gives more")
		}
		if i > 0 {
			if err := r.compare(ctx, results[0], e.Seed); err != nil {
				return nil, err
			}
		}
		results = append(results, r)
	}
	return results, nil
}

// compare tests a result against the first, on trees and on marked arcs, as far as both have them.
func (r *Result) compare(ctx context.Context, first *Result, seed uint64) (err error) {
	contrast := func(a, b *agreement.Evaluation) *agreement.Contrast {
		if err != nil || a.Words() == 0 || b.Words() == 0 {
			return nil
		}
		var c agreement.Contrast
		c, err = agreement.Compare(ctx, a, b, seed)
		return &c
	}
	r.AgainstFirst = contrast(first.evaluation, r.evaluation)
	if r.Marked != nil && first.Marked != nil {
		r.Marked.AgainstFirst = contrast(&first.evaluation.Marked.Evaluation, &r.evaluation.Marked.Evaluation)
	}
	return err
}

func isEnhanced(m agreement.Miss) bool { return m.Sentence.HasEnhanced() }

func isTagged(s *conllu.Sentence) bool {
	return slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.UPOS != "" || w.XPOS != "" })
}

// withConstructions adds to groups the construction of each sentence, if any has one.
func withConstructions(groups map[string][]string, gold treebank.Stream, src metadata.Supplement) (map[string][]string, error) {
	var comments []*conllu.Sentence
	for s, err := range gold {
		if err != nil {
			return nil, err
		}
		comments = append(comments, metadata.CommentsOf(s))
	}
	values, err := src.Optional(comments, byConstruction)
	if slices.ContainsFunc(values, func(value string) bool { return value != "" }) {
		groups[byConstruction] = values
	}
	return groups, err
}

const maskedAdvice = "masked sentences are paired only where their sent_ids or places leave no doubt"

// advice says what to look at when nothing could be scored.
func advice(gold []*conllu.Sentence) string {
	if slices.ContainsFunc(gold, match.Masked) {
		return maskedAdvice
	}
	return "check that both are the same text, and that gold comes first"
}

// read yields the sentences of a file or folder, rewritten if there are rules.
func (e Eval) read(path string) treebank.Stream {
	return func(yield func(*conllu.Sentence, error) bool) {
		for s, err := range treebank.Read(path) {
			if err == nil && e.Rules != nil {
				if _, err = e.Rules.Apply(s); err != nil {
					err = fmt.Errorf("%s:%d: %w", files.Name(path), s.Line, err)
				}
			}
			if !yield(s, err) || err != nil {
				return
			}
		}
	}
}

// keys returns the breakdowns that go by sentence.
func (e Eval) keys() []string {
	keys := slices.DeleteFunc(slices.Clone(e.By), func(key string) bool { return slices.Contains([]string{byRelation, byLabel, byTag, byArc}, key) })
	if e.Page {
		keys = append(keys, byLength)
	}
	return keys
}

// groupValues returns, for each key, the value of every sentence of gold.
func groupValues(gold treebank.Stream, keys []string, src metadata.Supplement) (groups map[string][]string, err error) {
	if len(keys) == 0 {
		return map[string][]string{}, nil
	}
	var comments []*conllu.Sentence
	var lengths []string
	for s, err := range gold {
		if err != nil {
			return nil, err
		}
		comments, lengths = append(comments, metadata.CommentsOf(s)), append(lengths, agreement.LengthBand(len(s.Words)))
	}
	groups = make(map[string][]string)
	for _, key := range keys {
		if key == byLength {
			groups[key] = lengths
		} else if groups[key], err = src.Values(comments, key); err != nil {
			return nil, err
		}
	}
	return groups, nil
}

func newResult(name string, e *agreement.Evaluation, groups map[string][]string) *Result {
	score := func(key string, value float64) report.Number {
		if e.Lacks(key) {
			return undefined
		}
		return report.Number(value)
	}
	attachment := func(a agreement.Attachment) Attachment {
		return Attachment{score("upos", a.UPOS), score("uas", a.UAS), score("las", a.LAS), score("las_full", a.LASFull), score("la", a.LA)}
	}
	r := &Result{
		System: name, Sentences: e.Sentences.Gold, Words: e.Segments.Gold, Attachment: attachment(e.Attachment()),
		CLAS: score("clas", e.CLAS.F1()), MLAS: score("mlas", e.MLAS.F1()), BLEX: score("blex", e.BLEX.F1()),
		Metrics: map[string]agreement.Count{}, Relations: e.Relations, Labels: e.Labels,
		Groups: map[string][]Slice{}, Skipped: map[string][]string{}, evaluation: e,
	}
	if !e.Lacks("upos") {
		r.Tags = e.Tags
	}
	if !e.Lacks("las") {
		r.Arcs = e.Arcs[:]
	}
	for _, m := range e.Metrics() {
		if !e.Lacks(m.Key) {
			r.Metrics[m.Key] = m.Count
		}
	}
	for key, values := range groups {
		for _, s := range e.Breakdown(values) {
			slice := Slice{s.Value, s.Sentences, s.Words, attachment(s.Attachment)}
			if s.Words == 0 {
				slice.Attachment = Attachment{undefined, undefined, undefined, undefined, undefined}
			}
			if e.Words() > 0 {
				r.Groups[key] = append(r.Groups[key], slice)
			}
		}
	}
	if e.Marked != nil {
		r.Marked = newMarked(e.Marked, groups)
	}
	return r
}

// skip records which sentences of one side were not scored.
func (r *Result) skip(side, path string, skipped []*conllu.Sentence) {
	for _, s := range skipped {
		r.Skipped[side] = append(r.Skipped[side], agreement.Name(files.Name(path), s))
	}
	if len(skipped) > 0 {
		warning := fmt.Sprintf("%s: skipped %s whose text is not on the other side or has no gold arcs: %s",
			files.Name(path), report.Count(len(skipped), "sentence"), some(r.Skipped[side]))
		if slices.ContainsFunc(skipped, match.Masked) {
			warning += " (" + maskedAdvice + ")"
		}
		r.Warnings = append(r.Warnings, warning)
	}
}

// some lists the first few of ids, for a message.
func some(ids []string) string {
	const few = 3
	if len(ids) <= few {
		return strings.Join(ids, ", ")
	}
	return strings.Join(ids[:few], ", ") + " and " + report.Int(len(ids)-few) + " more"
}
