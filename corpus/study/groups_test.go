package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"rehang/conllu"
	"rehang/parser"
)

// dialects returns a corpus in which each group has its own words, and
// its own use of "like": a verb in group A, and a preposition in the others. Each
// author also has words, and mistakes, of their own.
func dialects(groups, authors, sentences int) (corpus []*conllu.Sentence) {
	rng := rand.New(rand.NewPCG(7, 8))
	for author := range groups * authors {
		group := author % groups
		sloppiness := rng.Float64() / 3
		for i := range sentences/2 + rng.IntN(sentences) {
			s := &conllu.Sentence{Words: []conllu.Word{
				{Form: fmt.Sprint("owl", group, rng.IntN(5)), UPOS: "NOUN", Head: 2, Deprel: "nsubj"},
				{Form: "like", UPOS: "VERB", Head: 0, Deprel: "root"},
				{Form: fmt.Sprint("hen", rng.IntN(40)+author), UPOS: "NOUN", Head: 2, Deprel: "obj"},
			}}
			if group > 0 {
				s.Words[0].Head, s.Words[0].Deprel = 0, "root"
				s.Words[1].Head, s.Words[1].Deprel, s.Words[1].UPOS = 3, "case", "ADP"
				s.Words[2].Head, s.Words[2].Deprel = 1, "nmod"
			}
			if rng.Float64() < sloppiness {
				s.Words[2].UPOS, s.Words[2].Deprel = "X", "dep"
			}
			if i == 0 {
				s.SetMeta("newdoc id", fmt.Sprint("doc", author))
				s.SetMeta("group", string(rune('A'+group)))
				s.SetMeta("author", fmt.Sprint("person ", author))
			}
			corpus = append(corpus, s)
		}
	}
	return corpus
}

// memorise stands in for the parser: each form gets the annotation that it last had.
func memorise(_ context.Context, train []parser.Corpus, _ parser.Options) (parseFunc, error) {
	known := make(map[string]conllu.Word)
	for _, c := range train {
		for _, s := range c.Sentences {
			for _, w := range s.Words {
				known[w.Form] = w
			}
		}
	}
	return func(_ context.Context, sentences []*conllu.Sentence) error {
		for _, s := range sentences {
			for i, w := range s.Words {
				s.Words[i] = known[w.Form]
				s.Words[i].Form = w.Form
			}
		}
		return nil
	}, nil
}

var byGroup = GroupOptions{By: "group", Author: "author", Splits: 5, Folds: 2}

func studyGroups(t *testing.T, corpus []*conllu.Sentence, opts GroupOptions, runner *Runner) *GroupResult {
	t.Helper()
	r, err := Groups(t.Context(), corpus, opts, runner)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestNoAuthorIsOnTwoSidesAndSetsAreEqual(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		groups := make([][]*text, 2+seed%3)
		for g := range groups {
			for range 600 {
				// Neighbouring groups share authors, and some authors write far more.
				groups[g] = append(groups[g], &text{group: g, author: 20*g + rng.IntN(1+rng.IntN(30))})
			}
		}
		s := newSplit(groups, 3, rng)
		side := func(sets [][]*text) map[int]bool {
			authors := make(map[int]bool)
			perGroup := make([]int, len(groups))
			for k, set := range sets {
				for _, text := range set {
					authors[text.author] = true
					if k == len(groups) {
						perGroup[text.group]++
					} else if text.group != k {
						t.Fatalf("seed %d: set %d has text of group %d", seed, k, text.group)
					}
				}
				if len(set) != len(sets[0]) {
					t.Fatalf("seed %d: sets of %d and %d sentences", seed, len(set), len(sets[0]))
				}
			}
			if slices.Min(perGroup) != slices.Max(perGroup) {
				t.Fatalf("seed %d: the generic set has %v", seed, perGroup)
			}
			return authors
		}
		tested := side(s.tests)
		for _, f := range s.folds {
			dev := side(f.dev)
			for author := range side(f.train) {
				if tested[author] || dev[author] {
					t.Fatalf("seed %d: author %d is trained on and held out", seed, author)
				}
			}
			for author := range dev {
				if tested[author] {
					t.Fatalf("seed %d: author %d is in a fold and in the test set", seed, author)
				}
			}
		}
		if n := len(s.tests[0]); n < 40 || n > 100 {
			t.Errorf("seed %d: %d of 600 sentences tested", seed, n)
		}
	}
}

func TestBalance(t *testing.T) {
	texts := func(lengths ...int) (texts []*text) {
		for _, n := range lengths {
			texts = append(texts, &text{length: n})
		}
		return texts
	}
	for _, c := range []struct {
		name         string
		small, large []*text
		longest      bool
		want         string
	}{
		{"nearest", texts(8, 20), texts(25, 21, 9, 10, 7), false, "[20 8] [21 7] 0"},
		{"longest", texts(8, 20), texts(26, 25, 21, 9, 10, 11), true, "[20 8] [25 10] 0"},
		{"none in range", texts(100), texts(31, 30, 12), false, "[100] [30] 0"},
		{"none at all", texts(100, 2), texts(40, 2, 3), false, "[2] [2] 1"},
	} {
		balanced, dropped := balance([][]*text{c.small, c.large}, c.longest)
		var lengths [2][]int
		for g, texts := range balanced {
			for _, text := range texts {
				lengths[g] = append(lengths[g], text.length)
			}
		}
		if got := fmt.Sprint(lengths[0], lengths[1], dropped); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestTheParserFindsAPlantedDifference(t *testing.T) {
	opts := byGroup
	opts.Splits, opts.Folds = 1, 1
	r := studyGroups(t, dialects(2, 70, 2), opts, &Runner{Preset: parser.Quick})
	if las := r.Advantage.LAS; las.Points < 50 || las.Verdict != "better" || r.Advantage.UPOS.Verdict != "better" || r.Runs != 3 {
		t.Errorf("%d runs, advantage %+v", r.Runs, r.Advantage)
	}
	k := slices.IndexFunc(r.Tags, func(s LabelScore) bool { return s.Label == "ADP" })
	if s := r.Tags[k]; s.Test != "B" || s.Scores["A"] != 0 || s.Scores["B"] != 100 {
		t.Errorf("ADP: %+v", s)
	}
	if o := r.Topics.Overlaps[0]; o.R >= o.Low {
		t.Errorf("groups with their own words overlap: %+v", o)
	}
}

func TestShuffledLabelsFindNoDifference(t *testing.T) {
	corpus, opts := dialects(2, 30, 8), byGroup
	if r := studyGroups(t, corpus, opts, &Runner{learn: memorise}); r.Advantage.LAS.Verdict != "better" {
		t.Fatalf("before shuffling: %+v", r.Advantage)
	}
	opts.Shuffle = true
	alarms := 0
	for seed := range uint64(20) {
		if r := studyGroups(t, corpus, opts, &Runner{Seed: seed, learn: memorise}); r.Advantage.LAS.Verdict != "may be noise" {
			alarms++
		}
	}
	if alarms > 2 { // one in twenty is due
		t.Errorf("%d of 20 shuffles found a difference", alarms)
	}
}

func TestThreeGroupsAndTheMeaningOfACell(t *testing.T) {
	r := studyGroups(t, dialects(3, 12, 10), byGroup, &Runner{learn: memorise})
	if r.Runs != 40 || len(r.Cells) != 16 || len(r.Gains) != 9 || len(r.Gaps) != 3 {
		t.Fatalf("%d runs, %d cells, %d gains, %d gaps", r.Runs, len(r.Cells), len(r.Gains), len(r.Gaps))
	}
	las := make(map[string]float64)
	for _, c := range r.Cells {
		las[c.Train+">"+c.Test] = c.LAS
	}
	// B and C share a grammar but not their first words; A shares neither.
	if las["A>B"] > 15 || las["C>B"] < 35 || las["B>B"] < las["C>B"]+25 {
		t.Errorf("LAS %v", las)
	}
	g := r.Gains[2]
	if want := 100 * (las["A>A"] - las["generic>A"]) / (100 - las["generic>A"]); g.Of != "A" || g.Over != Generic || math.Abs(float64(g.LAS.ERR)-want) > 1e-9 {
		t.Errorf("gain %+v, want ERR %v", g, want)
	}
}

func TestFewAuthorsGetNoVerdictOrAnError(t *testing.T) {
	opts := byGroup
	opts.Splits = 1
	if r := studyGroups(t, dialects(2, 6, 20), opts, &Runner{learn: memorise}); r.Advantage.LAS.Verdict != tooFewAuthors {
		t.Errorf("verdict %q", r.Advantage.LAS.Verdict)
	}
	if _, err := Groups(t.Context(), dialects(2, 2, 20), opts, &Runner{}); err == nil || !strings.Contains(err.Error(), "by 2 authors, too few") {
		t.Errorf("error %v", err)
	}
}

func TestShardsAndInterruptionsGiveTheSameResult(t *testing.T) {
	corpus := dialects(2, 12, 10)
	want := studyGroups(t, corpus, byGroup, &Runner{learn: memorise})

	var trained atomic.Int32
	limit := int32(4)
	runner := &Runner{Dir: t.TempDir(), learn: func(ctx context.Context, train []parser.Corpus, opts parser.Options) (parseFunc, error) {
		if trained.Add(1) > limit {
			return nil, context.Canceled
		}
		return memorise(ctx, train, opts)
	}}
	if _, err := Groups(t.Context(), corpus, byGroup, runner); !errors.Is(err, context.Canceled) {
		t.Fatalf("interrupted: %v", err)
	}
	limit = 100
	trained.Store(0)
	for i := 1; i <= 3; i++ {
		runner.Shard = Shard{i, 3}
		_, err := Groups(t.Context(), corpus, byGroup, runner)
		if done, ok := errors.AsType[*ShardDone](err); !ok || (done.Runs == 30) != (i == 3) {
			t.Fatalf("shard %d: %v", i, err)
		}
	}
	if trained.Load() != 26 {
		t.Errorf("the shards did %d trainings, want the 26 that were left", trained.Load())
	}
	runner.Shard = Shard{}
	if err := os.Truncate(runner.kept[5], 40); err != nil {
		t.Fatal(err)
	}
	if got := studyGroups(t, corpus, byGroup, runner); trained.Load() != 27 || !reflect.DeepEqual(got.Cells, want.Cells) || got.Advantage != want.Advantage {
		t.Errorf("after %d trainings: %+v, want %+v", trained.Load(), got.Cells, want.Cells)
	}

	runner.Seed++
	studyGroups(t, corpus, byGroup, runner)
	if trained.Load() != 57 {
		t.Errorf("another seed did %d trainings of 30", trained.Load()-27)
	}
	runner.Forget()
	if left, _ := filepath.Glob(filepath.Join(runner.Dir, "*")); len(left) != 30 {
		t.Errorf("%d files left, want the first seed's 30", len(left))
	}
}

func TestMixHalvesByDocumentAndGenre(t *testing.T) {
	corpus := dialects(2, 20, 10)
	var base, add []*conllu.Sentence
	for doc, s := 0, corpus; len(s) > 0; doc++ {
		end := 1 + slices.IndexFunc(append(s[1:len(s):len(s)], s[0]), func(s *conllu.Sentence) bool { return len(s.Comments) > 0 })
		s[0].SetMeta("genre", []string{"email", "email", "blog"}[doc%3])
		if doc%2 == 0 {
			base = append(base, s[:end]...)
		} else {
			add = append(add, s[:end]...)
		}
		for _, sentence := range s[:end] {
			sentence.Words[2].Form = fmt.Sprint("only-in-", doc)
		}
		s = s[end:]
	}
	r, err := Mix(t.Context(), MixOptions{
		Base: Corpus{"base", base}, Add: Corpus{"add", add}, Tests: []Corpus{{"again", base}}, Weights: []float64{0, 5},
	}, &Runner{learn: memorise})
	if err != nil {
		t.Fatal(err)
	}
	for _, genre := range []string{"email", "blog"} {
		if a, b := r.Added.Genres[genre], r.Tests[0].Genres[genre]; a == 0 || abs(a-b) > 45 {
			t.Errorf("%s: %d words added and %d tested", genre, a, b)
		}
	}
	// The third word is known only if its document was trained on.
	before, after, cost := r.Cells[0], r.Cells[1], r.Cells[3].Gain.LAS
	if after.UAS != 200.0/3 || before.LAS != 0 || after.Gain.LAS.Verdict() != "better" || cost.Verdict() != "worse" {
		t.Errorf("before %+v, after %+v, cost %+v", before, after, cost)
	}
}
