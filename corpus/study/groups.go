package study

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rehang/conllu"
	"rehang/corpus/internal/jobs"
	"rehang/corpus/metadata"
	"rehang/internal/report"
	"rehang/parser"
)

// Generic names the sets that hold an equal share of every group.
const Generic = "generic"

// MaxGroups limits a study of groups, which trains for each and tests on all.
const MaxGroups = 12

// GroupOptions define a study of groups.
type GroupOptions struct {
	By, Author string // keys of the metadata
	Metadata   metadata.Supplement
	Values     []string // the groups, in any letter case; none means all
	Splits     int
	Folds      int  // with 1, all training authors are trained on
	Longest    bool // match a sentence to the longest in its range, not the nearest
	OmitPunct  bool // from lengths and counts of words; it is still scored
	Shuffle    bool // deal the groups out to the authors at random, as a control
}

// A GroupResult is the outcome of a study of groups. Scores are percentages,
// and LAS is on whole labels.
type GroupResult struct {
	Record
	Key      string            `json:"key"`
	Values   []string          `json:"values"`
	Shuffled bool              `json:"shuffled"`
	Runs     int               `json:"runs"`
	Groups   map[string]*Group `json:"groups"`
	LeftOut  LeftOut           `json:"left_out"`
	WordGap  float64           `json:"word_gap"` // between the groups after balancing, in percent of the largest
	// Sources counts the sentences by how their label was obtained, if they say.
	Sources map[string]int `json:"label_sources,omitempty"`
	// The mean number of sentences in each training set and each test set.
	TrainSize int `json:"train_sentences"`
	TestSize  int `json:"test_sentences"`

	Cells []Cell `json:"cells"`
	// Advantage is how far a model trained on a group scores above those trained
	// on the other groups, on that group's text, averaged over the groups. What
	// makes a test set harder or a training set better for all cancels out.
	Advantage Gain         `json:"own_group_advantage,omitzero"`
	Gains     []Gain       `json:"gains"` // of each group's own model over each other, on its text
	Gaps      []Gain       `json:"gaps"`  // of the generic model on one group's text over another's
	Tags      []LabelScore `json:"tags"`
	Relations []LabelScore `json:"relations"`
	Topics    *Topics      `json:"topics,omitempty"`
}

// A Group is the size of one group after balancing, and before.
type Group struct {
	Size
	Before        Size `json:"before"`
	TestedAuthors int  `json:"tested_authors"`
}

// A Size describes a set of sentences.
type Size struct {
	Authors    int           `json:"authors,omitempty"`
	Sentences  int           `json:"sentences"`
	Words      int           `json:"words"`
	MeanLength float64       `json:"mean_length"`
	SDLength   report.Number `json:"sd_length"`
}

// LeftOut counts the sentences that a study of groups could not use.
type LeftOut struct {
	NoGroup   int `json:"no_group"` // or not one of those chosen
	NoAuthor  int `json:"no_author"`
	NoTree    int `json:"no_tree"`
	Unmatched int `json:"unmatched"` // of the smallest group, in balancing
}

// Groups balances the groups of a corpus, trains on each and on an even mix, and
// tests each model on them all, with no author on both sides.
func Groups(ctx context.Context, corpus []*conllu.Sentence, opts GroupOptions, runner *Runner) (*GroupResult, error) {
	rng := rand.New(rand.NewPCG(runner.Seed, 2019))
	r, groups, err := collectGroups(corpus, opts, rng)
	if err != nil {
		return nil, err
	}
	r.Record = runner.record()
	balanced, unmatched := balance(groups, opts.Longest)
	r.LeftOut.Unmatched = unmatched
	splits, err := r.design(groups, balanced, opts, rng)
	if err == nil {
		err = r.keepSets(runner, opts, balanced, splits)
	}
	if err != nil {
		return nil, err
	}
	var runs []run
	for _, s := range splits {
		var tests [][]*conllu.Sentence
		for _, set := range s.tests[:len(groups)] {
			tests = append(tests, sentencesOf(set))
		}
		for _, f := range s.folds {
			for k, set := range f.train {
				runs = append(runs, run{[]parser.Corpus{{Sentences: sentencesOf(set)}}, sentencesOf(f.dev[k]), tests, rng.Uint64()})
				r.TrainSize += len(set)
				r.TestSize += len(tests[0])
			}
		}
	}
	r.Runs, r.TrainSize, r.TestSize = len(runs), r.TrainSize/len(runs), r.TestSize/len(runs)
	if runner.DryRun {
		return r, nil
	}
	outcomes, err := runner.do(ctx, runs)
	if err != nil {
		return nil, err
	}
	r.analyse(newTrials(splits, outcomes), rng)
	r.Topics = findTopics(groups, r.Values, rng)
	return r, nil
}

// collectGroups returns the usable sentences of each group.
func collectGroups(corpus []*conllu.Sentence, opts GroupOptions, rng *rand.Rand) (*GroupResult, [][]*text, error) {
	labels, err := opts.Metadata.Values(corpus, opts.By)
	if err != nil {
		return nil, nil, err
	}
	authors, err := opts.Metadata.Values(corpus, opts.Author)
	if err != nil {
		return nil, nil, err
	}
	values, err := chooseValues(labels, opts.By, opts.Values)
	if err != nil {
		return nil, nil, err
	}
	if len(values) > MaxGroups || slices.Contains(values, Generic) {
		return nil, nil, fmt.Errorf("%s has %d values; choose up to %d, none called %q, with --values", opts.By, len(values), MaxGroups, Generic)
	}
	sources, _ := metadata.Supplement{}.Optional(corpus, opts.By+sourceSuffix) // comments cannot fail
	persons, _ := metadata.Supplement{}.Optional(corpus, opts.Author+personSuffix)

	r := &GroupResult{Key: opts.By, Values: values, Shuffled: opts.Shuffle, Sources: make(map[string]int)}
	var texts []*text
	authorIDs := make(map[string]int)
	for doc, d := range metadata.Documents(corpus) {
		for i := d.Start; i < d.End; i++ {
			t := &text{Sentence: jobs.Example(corpus[i]), source: corpus[i], authorName: cmp.Or(persons[i], authors[i]), group: indexFold(values, labels[i]), doc: doc}
			switch {
			case t.group < 0:
				r.LeftOut.NoGroup++
			case authors[i] == "":
				r.LeftOut.NoAuthor++
			case t.Sentence == nil:
				r.LeftOut.NoTree++
			default:
				t.author, t.length = number(authorIDs, nameKey(t.authorName)), length(t.Sentence, opts.OmitPunct)
				texts = append(texts, t)
				if sources[i] != "" {
					r.Sources[sources[i]]++
				}
			}
		}
	}
	if opts.Shuffle {
		shuffleGroups(texts, len(authorIDs), rng)
	}
	groups := make([][]*text, len(values))
	for _, t := range texts {
		groups[t.group] = append(groups[t.group], t)
	}
	return r, groups, nil
}

// chooseValues returns the wanted values as the corpus spells them, or all of its
// values. Spellings that differ only by case are one value.
func chooseValues(labels []string, key string, wanted []string) ([]string, error) {
	spelling := make(map[string]string)
	for _, label := range slices.Backward(labels) {
		if label != "" {
			spelling[strings.ToLower(label)] = label
		}
	}
	all := slices.Sorted(maps.Values(spelling))
	listed := report.Safe(strings.Join(all[:min(len(all), 20)], ", "))
	var chosen []string
	for _, value := range wanted {
		k := indexFold(all, strings.TrimSpace(value))
		if k < 0 {
			return nil, fmt.Errorf("no sentence has the %s %q; its values are: %s", key, value, listed)
		}
		if !slices.Contains(chosen, all[k]) {
			chosen = append(chosen, all[k])
		}
	}
	if len(wanted) == 0 {
		chosen = all
	}
	if len(chosen) < 2 {
		return nil, fmt.Errorf("it takes two values of %s to compare; its values are: %s", key, listed)
	}
	return chosen, nil
}

func indexFold(values []string, value string) int {
	return slices.IndexFunc(values, func(v string) bool { return strings.EqualFold(v, value) })
}

// nameKey makes spellings of a name that differ only in case, spacing and the
// composition of accents one.
func nameKey(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(name))), " ")
}

// number numbers keys from 0, in the order first seen.
func number[K comparable](numbers map[K]int, key K) int {
	n, ok := numbers[key]
	if !ok {
		n = len(numbers)
		numbers[key] = n
	}
	return n
}

func length(s *conllu.Sentence, omitPunct bool) int {
	n := len(s.Words)
	for i := range s.Words {
		if omitPunct && conllu.Universal(s.Words[i].Deprel) == "punct" {
			n--
		}
	}
	return n
}

// shuffleGroups gives each author the group of another.
func shuffleGroups(texts []*text, authors int, rng *rand.Rand) {
	groupOf := make([]int, authors)
	for _, t := range texts {
		groupOf[t.author] = t.group
	}
	shuffle(groupOf, rng)
	for _, t := range texts {
		t.group = groupOf[t.author]
	}
}

// design records the sizes of the groups before and after balancing, and draws the splits.
func (r *GroupResult) design(groups, balanced [][]*text, opts GroupOptions, rng *rand.Rand) ([]*split, error) {
	r.Groups = make(map[string]*Group)
	var words []int
	fewest := 0
	for g, value := range r.Values {
		r.Groups[value] = &Group{Size: sizeOf(balanced[g]), Before: sizeOf(groups[g])}
		words = append(words, r.Groups[value].Words)
		if r.Groups[value].Before.Authors < r.Groups[r.Values[fewest]].Before.Authors {
			fewest = g
		}
	}
	r.WordGap = percent(slices.Max(words)-slices.Min(words), slices.Max(words))

	tooFew := func(value string, size Size) error {
		return fmt.Errorf("the group %q has %s by %s, too few to keep %s and a test set apart; choose other groups with --values, or fewer --folds",
			value, report.Count(size.Sentences, "sentence"), report.Count(size.Authors, "author"), report.Count(opts.Folds, "fold"))
	}
	if size := r.Groups[r.Values[fewest]].Before; size.Authors <= opts.Folds {
		return nil, tooFew(r.Values[fewest], size)
	}
	splits := make([]*split, opts.Splits)
	for i := range splits {
		// Where authors write in several groups, a draw can leave one set empty.
		for try := 0; try < 20 && splits[i] == nil; try++ {
			splits[i] = newSplit(balanced, opts.Folds, rng)
		}
		if splits[i] == nil {
			value := slices.MinFunc(r.Values, func(a, b string) int { return r.Groups[a].Authors - r.Groups[b].Authors })
			return nil, fmt.Errorf("after balancing, %w", tooFew(value, r.Groups[value].Size))
		}
	}
	for g, value := range r.Values {
		var tested []*text
		for _, s := range splits {
			tested = append(tested, s.tests[g]...)
		}
		r.Groups[value].TestedAuthors = sizeOf(tested).Authors
	}
	return splits, nil
}

func sizeOf(texts []*text) Size {
	authors := make(map[int]bool)
	lengths := make([]float64, len(texts))
	for i, t := range texts {
		authors[t.author], lengths[i] = true, float64(t.length)
	}
	size := sizeOfLengths(lengths)
	size.Authors = len(authors)
	return size
}

func sizeOfLengths(lengths []float64) Size {
	size := Size{Sentences: len(lengths)}
	for _, n := range lengths {
		size.Words += int(n)
	}
	if len(lengths) > 0 {
		mean, sd := meanAndSD(lengths)
		size.MeanLength, size.SDLength = mean, report.Number(sd)
	}
	return size
}
