// Package scores makes the reports of eval, agree and feedback. It reads what is to be
// compared, has package agreement count, and lays out the tables and plots.
package scores

import (
	"cmp"
	"context"
	"fmt"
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
	agreement.Attachment
	CLAS float64 `json:"clas"`
	MLAS float64 `json:"mlas"`
	BLEX float64 `json:"blex"`

	Metrics      map[string]agreement.Count   `json:"metrics"`
	Relations    map[string]*agreement.Count  `json:"relations"`
	Labels       map[string]*agreement.Count  `json:"labels"`
	Tags         map[string]*agreement.Count  `json:"tags"`
	Arcs         []agreement.Count            `json:"arcs"`
	Groups       map[string][]agreement.Slice `json:"groups,omitempty"`
	AgainstFirst *agreement.Contrast          `json:"against_first,omitempty"`
	Skipped      map[string][]string          `json:"skipped,omitempty"`
	Warnings     []string                     `json:"-"`

	evaluation *agreement.Evaluation
}

// Run scores each system, a file or folder, and tests the later ones against the first.
func (e Eval) Run(ctx context.Context, goldPath string, systems []string) (results []*Result, _ error) {
	gold, keys := e.read(goldPath), e.keys()
	if (len(systems) > 1 || len(keys) > 0) && !files.CanReread(goldPath) {
		corpus, err := treebank.Collect(ctx, gold)
		if err != nil {
			return nil, err
		}
		gold = treebank.Stream(agreement.Seq(corpus))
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
		size = cmp.Or(size, len(scored.BySentence))
		switch {
		case scored.Sentences.Gold == 0:
			return nil, fmt.Errorf("%s: none of its sentences has a tree in %s; %s", files.Name(systems[i]), files.Name(goldPath), advice(scored.SkippedGold))
		case size != len(scored.BySentence):
			return nil, fmt.Errorf("%s: it changed while it was being read; run the command again", files.Name(goldPath))
		}
		r := newResult(name, scored, groups)
		r.skip("gold", goldPath, scored.SkippedGold)
		r.skip("system", systems[i], scored.SkippedSystem)
		if i > 0 {
			contrast, err := agreement.Compare(ctx, results[0].evaluation, scored, e.Seed)
			if err != nil {
				return nil, err
			}
			r.AgainstFirst = &contrast
		}
		results = append(results, r)
	}
	return results, nil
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
		return nil, nil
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
	r := &Result{
		System: name, Sentences: e.Sentences.Gold, Words: e.Words(), Attachment: e.Attachment(),
		CLAS: e.CLAS.F1(), MLAS: e.MLAS.F1(), BLEX: e.BLEX.F1(),
		Metrics: map[string]agreement.Count{}, Relations: e.Relations, Labels: e.Labels, Tags: e.Tags, Arcs: e.Arcs[:],
		Groups: map[string][]agreement.Slice{}, Skipped: map[string][]string{}, evaluation: e,
	}
	for _, m := range e.Metrics() {
		r.Metrics[m.Key] = m.Count
	}
	for key, values := range groups {
		r.Groups[key] = e.Breakdown(values)
	}
	return r
}

// skip records which sentences of one side were not scored.
func (r *Result) skip(side, path string, skipped []*conllu.Sentence) {
	for _, s := range skipped {
		r.Skipped[side] = append(r.Skipped[side], agreement.Name(files.Name(path), s))
	}
	if len(skipped) > 0 {
		warning := fmt.Sprintf("%s: skipped %s whose text is not on the other side or has no gold tree: %s",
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
