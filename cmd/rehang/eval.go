package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/corpus/metadata"
	"rehang/corpus/rewrite"
	"rehang/internal/files"
	"rehang/internal/report"
)

// The breakdowns of eval that are not metadata.
const (
	byRelation = "relation"
	byTag      = "upos"
	byLength   = "length"
	byArc      = "arc"
)

type evalFlags struct {
	agreement.Options
	normalize string
	by        []string
	seed      uint64
	meta      metadataFlags
	report    reportFlags
}

func newEval() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:     "eval GOLD SYSTEM...",
		GroupID: groupFiles,
		Short:   "Score trees against gold",
		Long: `Score trees against gold, with every figure of the official UD scorer.

Words and sentences that differ are aligned by their characters. Sentences whose
text is not on the other side are left out and listed. Several systems are shown
side by side, and each is tested against the first by a paired bootstrap.`,
		Example: `  rehang eval dev.conllu parsed.conllu
  rehang eval --by relation --by genre -o results dev.conllu old.conllu new.conllu`,
		Args: cobra.MinimumNArgs(2),
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.NoPunct, "no-punct", false, "leave out the words that gold labels punct")
	cmd.Flags().BoolVar(&f.NoSubtypes, "no-subtypes", false, "cut labels at the colon in the tables by relation and label")
	cmd.Flags().StringSliceVar(&f.by, "by", nil, "break down by `KEY`: relation, label (whatever the head), upos, length (of the sentence), arc (its length), or any metadata")
	cmd.Flags().StringVar(&f.normalize, "normalize", "", "first rewrite both sides by `RULES`: a file of Grew rules, or a built-in name")
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "seed `N` for the bootstrap")
	f.meta.add(cmd)
	f.report.add(cmd)
	return cmd
}

// An evalResult is one system's scores, as --json prints them.
type evalResult struct {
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

	evaluation *agreement.Evaluation
}

func (f *evalFlags) run(cmd *cobra.Command, paths []string) error {
	results, err := abandonable(cmd, func() ([]*evalResult, error) { return f.results(cmd, paths) })
	if err != nil {
		return err
	}
	page := f.tables(files.Name(paths[0]), results)
	if len(results) == 1 {
		return f.report.print(cmd, page, results[0])
	}
	return f.report.print(cmd, page, map[string]any{"systems": results})
}

func (f *evalFlags) results(cmd *cobra.Command, paths []string) ([]*evalResult, error) {
	src, err := f.meta.source()
	if err = cmp.Or(err, checkStdin(paths)); err != nil {
		return nil, err
	}
	read := streamCorpus
	if f.normalize != "" {
		rules, err := rewrite.Load(f.normalize)
		if err != nil {
			return nil, err
		}
		read = func(path string) sentenceSeq { return normalized(path, rules) }
	}
	gold, keys := read(paths[0]), f.keys()
	if (len(paths) > 2 || len(keys) > 0) && !canReread(paths[0]) {
		corpus, err := collect(gold)
		if err != nil {
			return nil, err
		}
		gold = agreement.Seq(corpus)
	}
	groups, err := groupValues(gold, keys, src)
	if err != nil {
		return nil, err
	}
	return f.evaluate(cmd, paths, gold, read, groups)
}

// evaluate scores each system, and tests the later ones against the first.
func (f *evalFlags) evaluate(cmd *cobra.Command, paths []string, gold sentenceSeq, read func(string) sentenceSeq, groups map[string][]string) (results []*evalResult, _ error) {
	size := 0 // of gold, which is read several times
	for _, values := range groups {
		size = len(values)
	}
	for i, name := range shortNames(paths[1:]) {
		path := paths[i+1]
		e, err := agreement.EvaluateSeq(gold, read(path), f.Options)
		if err != nil {
			return nil, err
		}
		if e.Sentences.Gold == 0 {
			return nil, fmt.Errorf("%s: none of its sentences has a tree in %s; check that both are the same text, and that gold comes first",
				files.Name(path), files.Name(paths[0]))
		}
		if size = cmp.Or(size, len(e.BySentence)); size != len(e.BySentence) {
			return nil, fmt.Errorf("%s: it changed while it was being read; run the command again", files.Name(paths[0]))
		}
		r := newEvalResult(name, e, groups)
		r.skip(cmd, "gold", paths[0], e.SkippedGold)
		r.skip(cmd, "system", path, e.SkippedSystem)
		if i > 0 {
			contrast, err := agreement.Compare(cmd.Context(), results[0].evaluation, e, f.seed)
			if err != nil {
				return nil, err
			}
			r.AgainstFirst = &contrast
		}
		results = append(results, r)
	}
	return results, nil
}

// canReread tells a file or folder from a pipe.
func canReread(path string) bool {
	info, err := os.Stat(path)
	return path != files.Stdin && err == nil && (info.Mode().IsRegular() || info.IsDir()) && !strings.HasPrefix(path, "/dev/")
}

// normalized yields the sentences of a file or folder, rewritten.
func normalized(path string, rules *rewrite.Rules) sentenceSeq {
	return func(yield func(*conllu.Sentence, error) bool) {
		for s, err := range streamCorpus(path) {
			if err == nil {
				if _, err = rules.Apply(s); err != nil {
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
func (f *evalFlags) keys() []string {
	keys := slices.DeleteFunc(slices.Clone(f.by), func(key string) bool { return slices.Contains([]string{byRelation, byLabel, byTag, byArc}, key) })
	if f.report.path != "" {
		keys = append(keys, byLength)
	}
	return keys
}

// groupValues returns, for each key, the value of every sentence of gold.
func groupValues(gold sentenceSeq, keys []string, src metadata.Source) (groups map[string][]string, err error) {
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

func newEvalResult(name string, e *agreement.Evaluation, groups map[string][]string) *evalResult {
	r := &evalResult{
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

// skip records, and says, which sentences of one side were not scored.
func (r *evalResult) skip(cmd *cobra.Command, side, path string, skipped []*conllu.Sentence) {
	for _, s := range skipped {
		r.Skipped[side] = append(r.Skipped[side], agreement.Name(files.Name(path), s))
	}
	if len(skipped) > 0 {
		say(cmd, "%s: skipped %s whose text is not on the other side or has no gold tree: %s",
			files.Name(path), report.Count(len(skipped), "sentence"), report.Safe(some(r.Skipped[side])))
	}
}
