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

	"rehang/agreement"
	"rehang/campaign"
	"rehang/campaign/exchange"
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

var quick = Options{Options: parser.Options{Preset: parser.Quick}}

func (f fixture) train(opts Options) *Result {
	f.t.Helper()
	r, err := Train(f.t.Context(), f.Project, opts)
	f.must(err)
	return r
}

func (f fixture) inUse() (*parser.Model, string) {
	f.t.Helper()
	model, version, err := Model(f.t.Context(), f.Project)
	f.must(err)
	return model, version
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

func TestBuiltInModelServesOnlyEnglishInUD(t *testing.T) {
	const english, german = "The soup was good and the staff were kind.", "Die Suppe schmeckte gut und das Personal wirkte freundlich."
	for _, c := range []struct{ scheme, language, text, want string }{
		{"ud", "en-GB", english, campaign.BuiltIn},
		{"ud", "", english, campaign.BuiltIn},
		{"ud", "", german, ""},
		{"ud", "sco", english, ""},
		{"sd", "en", english, ""},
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

func TestHeldOutAndBarredSentencesAreNotLearned(t *testing.T) {
	f, gold := newFixture(t, "ud", "xx"), sample.Gold()
	f.load("gold.conllu", true, gold)
	f.write("test.conllu", gold[1:2])
	f.write("copy.conllu", gold)
	f.Settings.Train.Never, f.Settings.Train.Mix = []string{"test.conllu"}, []string{"copy.conllu"}
	r := f.train(quick)
	model, _ := f.inUse()
	f.want("unseen", []any{model.Saw(gold[1]), len(Unseen(gold, model))}, []any{false, r.HeldOut.Sentences + 1})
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
	f.want("a worse one", []any{worse.Start, worse.Adopted, worse.LAS < worse.Against, version}, []any{"v2", false, true, "v2"})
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

func TestAGainThatMayBeChanceDoesNotConvince(t *testing.T) {
	gold := clauses(0, 40, "nsubj")
	wrongIn := func(from, to int) *agreement.Evaluation {
		parsed := clauses(0, 40, "nsubj")
		copy(parsed[from:], clauses(from, to, "obj"))
		return agreement.Evaluate(gold, parsed, agreement.Options{})
	}
	for errs, want := range map[int]bool{9: false, 2: true} { // against 10, in other sentences
		c, err := agreement.Compare(t.Context(), wrongIn(0, 10), wrongIn(20, 20+errs), 1)
		if err != nil || convincing(c.LAS) != want {
			t.Errorf("%d errors: %+v, %v", errs, c.LAS, err)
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
	interrupted.Progress = func(int, int) {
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
