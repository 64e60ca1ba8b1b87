package training

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/internal/sample"
	"rehang/parser"
)

// A fixture is a project under test.
type fixture struct {
	*campaign.Project
	t *testing.T
}

func newFixture(t *testing.T, scheme, language string) fixture {
	t.Helper()
	p, err := campaign.Init(t.TempDir(), scheme, language)
	f := fixture{p, t}
	f.must(err)
	f.Settings.Train.Preset = parser.Quick
	return f
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) want(what string, got, want any) {
	f.t.Helper()
	if !reflect.DeepEqual(got, want) {
		f.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (f fixture) write(name string, trees []*conllu.Sentence) string {
	var text strings.Builder
	f.must(conllu.WriteAll(&text, trees))
	f.must(os.WriteFile(f.Path(name), []byte(text.String()), 0o666))
	return f.Path(name)
}

func (f fixture) load(name string, gold bool, trees []*conllu.Sentence) {
	f.t.Helper()
	_, err := exchange.Import(f.t.Context(), f.Project, []string{f.write(name, trees)}, exchange.Options{Gold: gold, Add: gold})
	f.must(err)
}

var quick = Options{Preset: parser.Quick}

func (f fixture) train(opts Options) *Result {
	f.t.Helper()
	r, err := Train(f.t.Context(), f.Project, opts)
	f.must(err)
	return r
}

func (f fixture) inUse() (*parser.Model, string) {
	f.t.Helper()
	c, err := Choose(f.t.Context(), f.Project)
	f.must(err)
	model, err := c.Model()
	f.must(err)
	return model, c.Version
}

// clauses returns sentences such as "owl7 hoots", whose first word has the label.
func clauses(from, to int, label string) (trees []*conllu.Sentence) {
	for i := from; i < to; i++ {
		s := &conllu.Sentence{Words: []conllu.Word{
			{Form: fmt.Sprint("owl", i), UPOS: "NOUN", Head: 2, Deprel: label},
			{Form: "hoots", UPOS: "VERB", Deprel: "root"},
		}}
		s.SetMeta("sent_id", strconv.Itoa(i))
		trees = append(trees, s)
	}
	return trees
}

func TestBuiltInModelServesOnlyEnglishInUDOrSD(t *testing.T) {
	const english, german = "The soup was good and the staff were kind.", "Die Suppe schmeckte gut und das Personal wirkte freundlich."
	for _, c := range []struct{ scheme, language, text, want string }{
		{"ud", "en-GB", english, layers.BuiltIn},
		{"ud", "", english, layers.BuiltIn},
		{"ud", "", german, ""},
		{"ud", "sco", english, ""},
		{"sd", "en", english, EnglishSD.Version},
		{"sd", "", english, EnglishSD.Version},
		{"sd", "", german, ""},
		{"open", "", english, ""},
	} {
		f := newFixture(t, c.scheme, c.language)
		follow := Follow(f.Project)
		_, _, err := follow() // before there is any text
		f.must(err)
		for s, err := range parser.ReadText(strings.NewReader(c.text), "notes", parser.TextOptions{}) {
			f.must(err)
			f.load("notes.conllu", false, []*conllu.Sentence{s})
		}
		_, version := f.inUse()
		_, followed, err := follow()
		f.must(err)
		f.want(fmt.Sprint(c), []string{version, followed}, []string{c.want, c.want})
	}
}

func TestEnglishTrainingStartsFromABuiltInModelInAnyScheme(t *testing.T) {
	for scheme, want := range map[string]*BuiltIn{"sd": EnglishSD, "open": English} {
		f := newFixture(t, scheme, "en")
		f.load("gold.conllu", true, clauses(0, 3, "nsubj"))
		f.want(scheme, f.train(Options{Preset: parser.Quick, Adopt: true}).Start, want.Version)
	}
}

func TestHeldOutGoldIsLearnedOnlyAfterTheTestAndBarredGoldNever(t *testing.T) {
	f, gold := newFixture(t, "ud", "xx"), sample.Gold()
	f.load("gold.conllu", true, gold)
	f.write("test.conllu", gold[1:2])
	f.write("copy.conllu", gold)
	f.Settings.Train.Never, f.Settings.Train.Mix = []string{"test.conllu"}, []string{"copy.conllu"}
	r := f.train(quick)
	model, _ := f.inUse()
	trial, err := parser.Load(trialPath(f.Project, r.Training))
	f.must(err)
	f.want("unseen when tested", []any{trial.Saw(gold[1]), len(Unseen(gold, trial)) >= max(r.HeldOut.Sentences, leastTest)}, []any{false, true})
	f.want("unseen in the end", Unseen(gold, model), gold[1:2])
}

func TestOnlyABetterModelIsAdopted(t *testing.T) {
	f := newFixture(t, "ud", "xx")
	f.load("first.conllu", true, clauses(0, 2, "obj"))
	f.want("the first", f.train(quick).Adopted, true)

	// The share that is held out of so little gold is too small, and is made up.
	f.load("more.conllu", true, clauses(2, 30, "nsubj"))
	better := f.train(quick)
	f.want("a better one", []any{better.Adopted, better.LAS, better.Against, better.HeldOut.Sentences}, []any{true, 100.0, 50.0, 7})

	f.load("the-same.conllu", true, clauses(30, 50, "nsubj"))
	equal := f.train(quick)
	f.want("an equal one", []any{equal.Adopted, equal.LAS, equal.Against}, []any{false, 100.0, 100.0})

	f.write("wrong.conllu", clauses(50, 150, "obj"))
	f.Settings.Train.Mix = []string{"wrong.conllu:8"}
	worse := f.train(quick)
	_, version := f.inUse()
	f.want("a worse one", []any{worse.Adopted, worse.LAS < worse.Against, version}, []any{false, true, "v2"})
}

func TestWithNoUnseenGoldAModelIsAdoptedOnlyOnRequest(t *testing.T) {
	f := newFixture(t, "ud", "xx")
	f.load("gold.conllu", true, clauses(0, 100, "nsubj"))
	f.Settings.Train.HeldOut = 0
	f.train(quick)
	for _, f.Settings.Train.HeldOut = range []int{0, 20} {
		if _, err := Train(t.Context(), f.Project, quick); !errors.Is(err, ErrNoTest) {
			t.Errorf("with %d%% held out: got %v", f.Settings.Train.HeldOut, err)
		}
	}
	forced := quick
	forced.Adopt = true
	r := f.train(forced)
	f.want("on request", []any{r.Number, r.Adopted, r.HeldOut.Words}, []any{2, true, 0})
}

func TestWhatCountsAsBetter(t *testing.T) {
	gold := clauses(0, 40, "nsubj")
	for _, s := range gold {
		s.Words[0].Lemma, s.Words[1].Lemma = "owl", "hoot"
	}
	// parse gets the labels of a run of sentences wrong, and the lemmas of the first so many.
	parse := func(from, to, lemmas int) *marks {
		var parsed []*conllu.Sentence
		for i, s := range gold {
			parsed = append(parsed, s.Clone())
			parsed[i].Words[0].XPOS = "N" // which the gold does not have
			if from <= i && i < to {
				parsed[i].Words[0].Deprel = "obj"
			}
			if i < lemmas {
				parsed[i].Words[0].Lemma, parsed[i].Words[1].Lemma = "", ""
			}
		}
		return mark(gold, parsed)
	}
	if rate := parse(0, 10, 5).errorRate(); rate != 25 {
		t.Errorf("20 wrong cells in 80 words are %v in 100", rate)
	}
	for name, c := range map[string]struct {
		old, now       *marks
		expected, want bool
	}{
		"a gain that may be chance":         {parse(0, 10, 0), parse(20, 29, 0), false, false},
		"the same, where one is expected":   {parse(0, 10, 0), parse(20, 29, 0), true, true},
		"no gain, where one is expected":    {parse(0, 10, 0), parse(20, 30, 0), true, false},
		"a clear gain":                      {parse(0, 10, 0), parse(20, 22, 0), false, true},
		"better lemmas and level trees":     {parse(0, 10, 20), parse(20, 31, 0), false, true},
		"better lemmas and far worse trees": {parse(0, 0, 40), parse(0, 20, 0), true, false},
	} {
		if got, err := c.now.beats(t.Context(), c.old, c.expected); got != c.want || err != nil {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestRetrainingIsEarlyAndOftenAtFirst(t *testing.T) {
	for every, want := range map[int][]int{100: {10, 15, 23, 35, 53, 80, 120, 180, 270, 370}, 8: {8, 12, 18, 26, 34}, 0: {0}} {
		gold := 0
		for _, next := range want {
			if gold = dueAfter(gold, every); gold != next {
				t.Errorf("every %d: due at %d, want %d", every, gold, next)
			}
		}
	}
}

func TestMaskedGoldIsNotLearnedFrom(t *testing.T) {
	f, masked := newFixture(t, "ud", "xx"), clauses(0, 3, "nsubj")
	for _, s := range masked {
		s.Words[0].Form, s.Words[1].Form = "_", "_"
	}
	f.load("masked.conllu", true, masked)
	if _, err := Train(t.Context(), f.Project, quick); err == nil || !strings.Contains(err.Error(), "masked") {
		t.Errorf("got %v", err)
	}
	f.load("gold.conllu", true, clauses(3, 9, "nsubj"))
	f.want("left out", f.train(quick).Masked, 3)
}

func TestInterruptedTrainingAndDamagedModelHarmNothing(t *testing.T) {
	f := newFixture(t, "ud", "xx")
	f.load("gold.conllu", true, clauses(0, 2, "nsubj"))
	ctx, stop := context.WithCancel(t.Context())
	interrupted := quick
	interrupted.Progress = func(string, float64) {
		if _, err := Train(t.Context(), f.Project, quick); !errors.Is(err, ErrRunning) {
			t.Errorf("a second trainer: got %v", err)
		}
		stop()
	}
	if _, err := Train(ctx, f.Project, interrupted); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	r := f.train(quick)
	f.want("number", r.Number, 1)

	f.must(os.Truncate(modelPath(f.Project, r.Training), 100))
	if _, err := Parse(t.Context(), f.Project, campaign.ProposeOptions{}); err == nil || !strings.Contains(err.Error(), "rehang train --fresh") {
		t.Errorf("got %v", err)
	}
	fresh := quick
	fresh.Fresh = true
	f.want("a fresh one", f.train(fresh).Adopted, true)
}

func TestNewGoldRetrainsAndRefreshesOnlyTreelessSentences(t *testing.T) {
	f, text := newFixture(t, "ud", "xx"), clauses(0, 2, "obj")
	f.Settings.Train.Every = 1
	text[0].SetArc(1, conllu.NoHead, "")
	text[0].SetArc(2, conllu.NoHead, "")
	f.load("text.conllu", false, text)
	look := retrainWhenDue(f.Project)
	f.must(look(t.Context()))
	f.load("gold.conllu", true, clauses(2, 3, "nsubj"))
	f.must(look(t.Context()))
	proposals, err := f.Sample(t.Context(), 10)
	f.must(err)
	f.want("labels", []string{proposals[0].Words[0].Deprel, proposals[1].Words[0].Deprel}, []string{"nsubj", "obj"})

	f.load("more.conllu", true, clauses(3, 4, "nsubj"))
	f.must(look(t.Context())) // having too little to test on is no failure
	_, version := f.inUse()
	f.want("in use", version, "v1")
}

func TestAChildsErrorKeepsItsKind(t *testing.T) {
	if os.Getenv("REHANG_TEST_CHILD") != "" {
		p, err := campaign.Open(".")
		if err != nil || RunAsChild(t.Context(), p, os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
		os.Exit(0)
	}
	f := newFixture(t, "ud", "xx")
	t.Setenv("REHANG_TEST_CHILD", "yes")
	program, err := os.Executable()
	f.must(err)
	ChildCommand = []string{program, "-test.run=" + t.Name()}
	defer func() { ChildCommand = nil }()
	f.want("with no gold", fmt.Sprint(RetrainInChild(t.Context(), f.Project)), errNoGold.Error())
	unlock, err := f.LockTraining()
	f.must(err)
	defer unlock()
	f.want("beside another trainer", errors.Is(RetrainInChild(t.Context(), f.Project), ErrRunning), true)
}

func TestHeldOutShareIsAsSet(t *testing.T) {
	if held := len(holdOut(clauses(0, 10_000, "nsubj"), 10)); held < 900 || held > 1100 {
		t.Errorf("%d of 10,000 sentences are held out at 10%%", held)
	}
}

func TestTheModelStaysInUseWhenTheSchemeIsExtended(t *testing.T) {
	f := newFixture(t, "ud", "xx")
	f.load("gold.conllu", true, clauses(0, 3, "nsubj"))
	f.train(Options{Preset: parser.Quick, Adopt: true})
	f.must(os.WriteFile(f.Path("house.toml"), []byte("extends = 'ud'\nlabels = ['prey']\n"), 0o666))
	settings, err := os.ReadFile(f.Path("rehang.toml"))
	f.must(err)
	follow := Follow(f.Project)
	for _, c := range [][2]string{{"house.toml", "v1"}, {"sd", ""}} {
		f.must(os.WriteFile(f.Path("rehang.toml"), []byte(strings.Replace(string(settings), `scheme = "ud"`, `scheme = "`+c[0]+`"`, 1)), 0o666))
		_, version, err := follow()
		f.must(err)
		f.want(c[0], version, c[1])
	}
}
