package training

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/internal/testenv/hub"
	"rehang/parser"
)

// withEncoder returns a project on a tiny multilingual encoder, whose starter takes every subject for an object.
func withEncoder(t *testing.T, scheme string) fixture {
	f := newFixture(t, scheme, "xx")
	hub.Serve(t, map[string]map[string][]byte{"FacebookAI/xlm-roberta-base": hub.Encoder("xlm-roberta", 1)}).Use(t)
	download, err := parser.FindEncoder(t.Context(), parser.MultilingualEncoder)
	f.must(err)
	f.must(download.Fetch(t.Context(), nil))
	encoder, err := parser.OpenEncoder(parser.MultilingualEncoder)
	f.must(err)
	starter, err := parser.Train(t.Context(), []parser.Corpus{{Sentences: clauses(1000, 1040, "obj")}}, parser.Options{Preset: parser.Quick, Encoder: encoder, Starter: true})
	f.must(err)
	f.must(starter.Save(f.Path("starter.model")))

	builtIn := Multilingual.Load
	t.Cleanup(func() { Multilingual.Load, loaded = builtIn, new(shared) })
	f.restart()
	f.Settings.Train.Encoder = parser.MultilingualEncoder
	return f
}

// restart forgets what has been loaded, as a new process would.
func (f fixture) restart() {
	loaded = new(shared)
	if starter, err := parser.Load(f.Path("starter.model")); err == nil {
		Multilingual.Load = func() (*parser.Model, error) { return starter, nil }
	}
}

// elsewhere runs something as on a machine that has fetched nothing.
func (f fixture) elsewhere(run func()) {
	home := os.Getenv("HF_HOME")
	f.t.Setenv("HF_HOME", f.t.TempDir())
	f.restart()
	run()
	f.t.Setenv("HF_HOME", home)
	f.restart()
}

func (f fixture) version() string {
	f.t.Helper()
	_, version := f.inUse()
	return version
}

func (f fixture) parse() *campaign.Proposed {
	f.t.Helper()
	done, err := Parse(f.t.Context(), f.Project, campaign.ProposeOptions{})
	f.must(err)
	return done
}

func treeless(trees []*conllu.Sentence) []*conllu.Sentence {
	for _, s := range trees {
		s.SetArc(1, conllu.NoHead, "")
		s.SetArc(2, conllu.NoHead, "")
	}
	return trees
}

// relabel gives the first word of every second sentence another label, and a letter that tells it.
func relabel(trees []*conllu.Sentence, label string, letters [2]string) []*conllu.Sentence {
	for i, s := range trees {
		if s.Words[0].Form += letters[i%2]; i%2 == 0 {
			s.Words[0].Deprel = label
		}
	}
	return trees
}

func TestScarceGoldIsTestedOnAndThenAllLearnedAfresh(t *testing.T) {
	f := withEncoder(t, "ud")
	f.want("with no gold", f.version(), Multilingual.Version)
	f.load("ten.conllu", true, clauses(0, 10, "nsubj"))
	first := f.train(quick)
	model, _ := f.inUse()
	f.want("the first", []any{first.Adopted, first.Start, first.HeldOut.Sentences, first.Against, first.Other != nil, len(Unseen(clauses(0, 10, ""), model))},
		[]any{true, Multilingual.Version, 5, 50.0, true, 0})
	if _, err := os.Stat(vectorsPath(f.Project)); err != nil {
		t.Error(err)
	}

	// Though the model in use has seen all the gold, its trial has not.
	again := f.train(quick)
	f.want("with no more gold", []any{again.Adopted, again.HeldOut.Sentences, again.LAS}, []any{false, 5, again.Against})

	f.load("more.conllu", true, relabel(clauses(10, 80, "nsubj"), "vocative", [2]string{"aaaa", "zzzz"}))
	next := f.train(quick)
	f.want("with more", []any{next.Adopted, next.Afresh, next.HeldOut.Sentences, f.version()}, []any{true, true, 20, "v3"})
}

func TestAModelWithNoEncoderIsTriedUntilItHasClearlyLost(t *testing.T) {
	f := newFixture(t, "ud", "xx")
	f.Settings.Train.Encoder = parser.MultilingualEncoder
	s := &session{p: f.Project, gold: campaign.Tally{Words: 100}}
	for _, c := range []struct {
		encoder string
		other   campaign.RunnerUp
		words   int
		proved  bool
	}{
		{"multilingual", campaign.RunnerUp{ClearlyWorse: true}, 50, true},
		{"multilingual", campaign.RunnerUp{ClearlyWorse: true}, 25, false},
		{"multilingual", campaign.RunnerUp{}, 50, false},
		{"another", campaign.RunnerUp{ClearlyWorse: true}, 50, false},
		{"", campaign.RunnerUp{Encoder: "multilingual", ClearlyWorse: true}, 50, false},
	} {
		s.earlier = []*campaign.Training{{Scheme: "ud", Recipe: campaign.Recipe{Encoder: c.encoder}, Other: &c.other, Gold: campaign.Tally{Words: c.words}}}
		f.want(fmt.Sprint(c), s.encoderHasProved(), c.proved)
	}

}

func TestAModelWithNoEncoderWinsIfItMakesFewerErrors(t *testing.T) {
	// Only the English model knows these lemmas, and only a training with no encoder starts from that.
	irregular := func(label, verb string) []*conllu.Sentence {
		trees := clauses(0, 12, label)
		for i, s := range trees {
			s.Words[0].Lemma, s.Words[1].Form, s.Words[1].Lemma = fmt.Sprint("bird", 7*i+20), verb, verb
		}
		return trees
	}
	f := withEncoder(t, "ud")
	english, err := parser.Train(t.Context(), []parser.Corpus{{Sentences: irregular("obj", "sings")}}, parser.Options{Preset: parser.Quick})
	f.must(err)
	builtIn := English.Load
	defer func() { English.Load = builtIn }()
	English.Load, f.Settings.Language = func() (*parser.Model, error) { return english, nil }, "en"

	f.load("gold.conllu", true, irregular("nsubj", "hoots"))
	r := f.train(Options{Preset: parser.Standard})
	f.want("the winner", []any{r.Adopted, r.Encoder, r.Start, r.Preset, r.Other.Encoder, r.Errors < r.Other.Errors},
		[]any{true, "", English.Version, "standard", "multilingual", true})
	f.want("due", Due(f.Project, []*campaign.Training{r.Training}), 18)
}

func TestAStandbyServesOnlyWhereTheEncoderIsMissing(t *testing.T) {
	f := withEncoder(t, "ud")
	f.load("text.conllu", false, treeless(clauses(100, 103, "")))
	f.want("parsed by the starter", f.parse().Sentences, 3)
	f.load("later.conllu", false, treeless(clauses(103, 105, "")))
	f.load("gold.conllu", true, clauses(0, 10, "nsubj"))
	f.elsewhere(func() {
		if _, _, err := Follow(f.Project)(); !errors.As(err, new(*parser.NotFetchedError)) {
			t.Errorf("an editor is told %v", err)
		}
		r := f.train(quick)
		done := f.parse()
		f.want("without it", []any{r.Standby, r.Lack != nil, f.version(), done.Sentences, done.Spared}, []any{true, true, "v1", 2, 3})
		f.want("due without it", Due(f.Project, []*campaign.Training{r.Training}), 15)
	})
	trainings, err := f.Trainings()
	f.must(err)
	f.want("with it", []any{f.version(), Due(f.Project, trainings)}, []any{Multilingual.Version, 10})

	// However many standbys follow, the model with the encoder keeps its file.
	forced := quick
	forced.Adopt = true
	f.want("encoder", f.train(forced).Encoder, parser.MultilingualEncoder)
	f.elsewhere(func() {
		for range keptModels {
			f.train(forced)
		}
		f.want("without it, later", f.version(), "v5")
	})
	f.want("with it, later", f.version(), "v2")
}

func TestOtherStepsGoOnWhileAnEncoderParses(t *testing.T) {
	f := withEncoder(t, "ud")
	f.Settings.Order = campaign.UncertainOrder
	f.load("text.conllu", false, treeless(clauses(0, 3, "")))
	done, err := Parse(t.Context(), f.Project, campaign.ProposeOptions{Progress: func(int, int) {
		f.load("meanwhile.conllu", false, treeless(clauses(3, 5, "")))
	}})
	f.must(err)
	proposals, err := f.Sample(t.Context(), 10)
	f.must(err)
	f.want("parsed", []int{done.Sentences, len(proposals)}, []int{5, 5})
	for i, s := range proposals {
		f.want("proposal", []any{s.Words[0].Form, s.Words[0].Deprel}, []any{fmt.Sprint("owl", i), "obj"})
	}
}

func TestAnotherSchemeStartsFromTheStarterButShowsNoneOfItsTrees(t *testing.T) {
	f := withEncoder(t, "open")
	f.want("with no gold", f.version(), "")
	f.load("gold.conllu", true, clauses(0, 4, "SBJ"))
	r := f.train(quick)
	model, _ := f.inUse()
	f.want("the first", []any{r.Adopted, r.Start, model.Labels()}, []any{true, Multilingual.Version, []string{"SBJ", "root"}})
}

func TestTheStarterShowsNoTreesInAScriptThatItCannotRead(t *testing.T) {
	f, text := withEncoder(t, "ud"), treeless(clauses(0, 1, ""))
	text[0].Words[0].Form, text[0].Words[1].Form = "ⲁⲃⲅ", "ⲇⲉⲍ"
	f.load("text.conllu", false, text)
	f.want("in use", f.version(), "")

	text[0].SetArc(1, 2, "nsubj")
	text[0].SetArc(2, 0, "root")
	f.load("gold.conllu", true, text)
	r := f.train(quick)
	f.want("with too little gold for a test", []any{r.Adopted, r.Encoder, Due(f.Project, []*campaign.Training{r.Training})}, []any{true, "", 10})
}

func TestAFolderMayMoveAndAChangeOfEncoderStartsAfresh(t *testing.T) {
	f := withEncoder(t, "ud")
	f.must(hub.Write(f.Path("same"), hub.Encoder("xlm-roberta", 1)))
	f.Settings.Train.Encoder = "./same"
	f.want("a folder with the starter's weights", f.version(), Multilingual.Version)

	f.must(hub.Write(f.Path("ours"), hub.Encoder("bert", 2)))
	f.Settings.Train.Encoder = "ours"
	f.want("with other weights", f.version(), "")
	f.load("gold.conllu", true, clauses(0, 4, "nsubj"))
	f.want("start", f.train(quick).Start, "")

	f.must(os.Rename(f.Path("ours"), f.Path("moved")))
	f.Settings.Train.Encoder = "moved"
	f.restart()
	model, version := f.inUse()
	f.want("after the move", []string{version, filepath.Base(model.EncoderName())}, []string{"v1", "moved"})

	f.must(hub.Write(f.Path("changed"), hub.Encoder("bert", 3)))
	f.must(os.Rename(f.Path("changed"), f.Path("ours")))
	f.Settings.Train.Encoder = "ours"
	f.restart()
	c, err := Choose(t.Context(), f.Project)
	f.must(err)
	f.want("on changed weights", []any{c.Version, c.PassedOver, errors.Is(c.Lack, parser.ErrOtherEncoder)}, []any{"", "v1", true})
	r := f.train(quick)
	f.want("afresh", []any{r.Start, r.Standby, f.version()}, []any{"", false, "v2"})
}

func TestAModelThatWasGivenAStartIsGoneOnFrom(t *testing.T) {
	f := newFixture(t, "ud", "xx")
	start, err := parser.Train(t.Context(), []parser.Corpus{{Sentences: clauses(100, 120, "obj")}}, parser.Options{Preset: parser.Quick})
	f.must(err)
	f.load("gold.conllu", true, clauses(0, 12, "nsubj"))
	opts := quick
	opts.Start, opts.StartName = start, "theirs.model"
	f.want("the first", f.train(opts).Start, "theirs.model")
	f.want("the next", f.train(quick).Start, "v1")
}
