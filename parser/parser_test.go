package parser_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"rehang/conllu"
	"rehang/internal/sample"
	"rehang/parser"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func train(sentences []*conllu.Sentence, opts parser.Options) *parser.Model {
	opts.Preset = parser.Quick
	return must(parser.Train(context.Background(), []parser.Corpus{{Sentences: sentences}}, opts))
}

// small is a model of the sample's 39 sentences.
var small = sync.OnceValue(func() *parser.Model { return train(sample.Gold(), parser.Options{}) })

func bytesOf(m *parser.Model) []byte {
	var b bytes.Buffer
	must(m.WriteTo(&b))
	return b.Bytes()
}

// edited returns the sample with a change made to every word.
func edited(change func(w *conllu.Word)) []*conllu.Sentence {
	sentences := sample.Gold()
	for _, s := range sentences {
		for i := range s.Words {
			change(&s.Words[i])
		}
	}
	return sentences
}

func parsed(t *testing.T, m *parser.Model, sentences []*conllu.Sentence, opts parser.ParseOptions) []*conllu.Sentence {
	t.Helper()
	if err := m.Parse(t.Context(), sentences, opts); err != nil {
		t.Fatal(err)
	}
	for _, s := range sentences {
		if err := s.CheckTree(); err != nil {
			t.Fatalf("%v in\n%v", err, s)
		}
	}
	return sentences
}

func words(forms ...string) *conllu.Sentence {
	s := new(conllu.Sentence)
	for _, form := range forms {
		s.Words = append(s.Words, conllu.Word{Form: form, Head: conllu.NoHead})
	}
	return s
}

func las(t *testing.T, m *parser.Model, gold []*conllu.Sentence) float64 {
	return must(m.Score(t.Context(), gold)).LASFull.F1()
}

func TestLearnsFromAFewSentences(t *testing.T) {
	if score := must(small().Score(t.Context(), sample.Gold())); score.LASFull.F1() < 85 || score.UPOS.F1() < 90 {
		t.Errorf("on what it was trained on: LAS %.1f, UPOS %.1f", score.LASFull.F1(), score.UPOS.F1())
	}
}

func TestSeedFixesTheModelOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	gold := sample.Gold()[:8]
	one := bytesOf(train(gold, parser.Options{Seed: 7, Workers: 1}))
	if !bytes.Equal(one, bytesOf(train(gold, parser.Options{Seed: 7}))) {
		t.Error("three workers gave another model than one")
	}
	if bytes.Equal(one, bytesOf(train(gold, parser.Options{Seed: 8}))) {
		t.Error("another seed gave the same model")
	}
}

func TestParseReadsOnlyTheForms(t *testing.T) {
	bare := edited(func(w *conllu.Word) { *w = conllu.Word{Form: w.Form, Misc: w.Misc, Head: conllu.NoHead} })
	stale := edited(func(w *conllu.Word) {
		*w = conllu.Word{Form: w.Form, Misc: w.Misc, Lemma: "x", UPOS: "x", XPOS: "x", Feats: "X=x", Deprel: "x", Deps: "0:x"}
	})
	stale[0].Empty = []conllu.EmptyNode{{ID: conllu.NodeID{Word: 1, Empty: 1}, Word: conllu.Word{Form: "x"}}}
	parsed(t, small(), bare, parser.ParseOptions{})
	for i, s := range stale {
		// One at a time, too: a parse does not depend on its batch.
		parsed(t, small(), stale[i:i+1], parser.ParseOptions{})
		if s.String() != bare[i].String() {
			t.Fatalf("got\n%vwant\n%v", s, bare[i])
		}
	}
}

func TestKeepTags(t *testing.T) {
	s := words("The", "soup", "was", "good")
	s.Words[0].UPOS, s.Words[1].Lemma = "X", "broth"
	parsed(t, small(), []*conllu.Sentence{s}, parser.ParseOptions{KeepTags: true})
	if w := s.Words[0]; w.UPOS != "X" || w.Lemma != "" || w.Feats != "" {
		t.Errorf("a tagged word became %+v", w)
	}
	if w := s.Words[1]; w.UPOS != "NOUN" || w.Lemma != "broth" {
		t.Errorf("an untagged word became %+v", w)
	}
}

func TestWhatIsUnsetIsNotLearned(t *testing.T) {
	n := 0
	m := train(edited(func(w *conllu.Word) {
		w.Lemma, w.UPOS, w.XPOS, w.Feats = "", "", "", ""
		n++
		switch n % 8 {
		case 0:
			w.Head, w.Deprel = conllu.NoHead, ""
		case 4:
			w.Deprel = ""
		}
	}), parser.Options{})
	if got := las(t, m, sample.Gold()); got < 65 {
		t.Errorf("LAS %.1f", got)
	}
	s := parsed(t, m, sample.Gold()[:1], parser.ParseOptions{})[0]
	if w := s.Words[0]; w.Lemma+w.UPOS+w.XPOS+w.Feats != "" || len(must(m.Analyze(s)).UPOS(1)) > 0 {
		t.Errorf("it predicts columns that it never saw: %+v", w)
	}
}

func TestUnlabelledTreesGetPlainLabels(t *testing.T) {
	m := train(edited(func(w *conllu.Word) { w.Deprel = "" })[:3], parser.Options{})
	if got := m.Labels(); !slices.Equal(got, []string{"dep", "root"}) {
		t.Errorf("labels %v", got)
	}
	parsed(t, m, sample.Gold(), parser.ParseOptions{})
}

func TestTheHeavierCorpusWins(t *testing.T) {
	plain, shouted := sample.Gold()[:6], edited(func(w *conllu.Word) { w.Deprel = strings.ToUpper(w.Deprel) })[:6]
	for _, weight := range []float64{0.2, 5} {
		corpora := []parser.Corpus{{Sentences: plain}, {Sentences: shouted, Weight: weight}}
		m := must(parser.Train(t.Context(), corpora, parser.Options{Preset: parser.Quick}))
		if a, b := las(t, m, plain), las(t, m, shouted); math.Abs(a-b) < 50 || b > a != (weight > 1) {
			t.Errorf("weight %v: LAS %.0f on the plain corpus, %.0f on the weighted one", weight, a, b)
		}
	}
}

func TestStart(t *testing.T) {
	gold := sample.Gold()
	same := train(gold[:2], parser.Options{Start: small()})
	if !slices.Equal(same.Labels(), small().Labels()) || !same.Saw(gold[20]) || las(t, same, gold[2:]) < 70 {
		t.Errorf("it forgot its start: LAS %.1f, labels %v", las(t, same, gold[2:]), same.Labels())
	}

	renamed := edited(func(w *conllu.Word) { w.Deprel, w.UPOS = strings.ToUpper(w.Deprel), strings.ToLower(w.UPOS) })
	other := train(renamed[:20], parser.Options{Start: small()})
	if slices.Contains(other.Labels(), "nsubj") || las(t, other, renamed[20:]) < 60 {
		t.Errorf("in another scheme: LAS %.1f, labels %v", las(t, other, renamed[20:]), other.Labels())
	}
}

func TestSawAndCoverage(t *testing.T) {
	if s := words("The", "zyzzyva", ",", "42"); small().Saw(s) || !small().Saw(sample.Gold()[3]) {
		t.Error("Saw is wrong")
	} else if got := small().Coverage([]*conllu.Sentence{s}); got != 0.5 {
		t.Errorf("coverage %v, want one word of two", got)
	}
}

func TestTrainReportsProgressAndStops(t *testing.T) {
	var done, total int
	train(sample.Gold()[:2], parser.Options{Progress: func(d, n int) {
		if d < done {
			t.Errorf("progress went back from %d to %d", done, d)
		}
		done, total = d, n
	}})
	if done == 0 || done != total {
		t.Errorf("it ended at %d of %d", done, total)
	}

	ctx, cancel := context.WithCancel(t.Context())
	steps := 0
	_, err := parser.Train(ctx, []parser.Corpus{{Sentences: sample.Gold()}}, parser.Options{Progress: func(int, int) { steps++; cancel() }})
	if !errors.Is(err, context.Canceled) || steps != 1 {
		t.Errorf("after %d steps: %v", steps, err)
	}
}

func TestTrainRefuses(t *testing.T) {
	long := words(slices.Repeat([]string{"a"}, parser.MaxWords+1)...)
	for want, corpus := range map[string]parser.Corpus{
		"no word has a head":   {Sentences: []*conllu.Sentence{words("a", "b")}},
		"the weight -1":        {Sentences: sample.Gold(), Weight: -1},
		"the weight NaN":       {Sentences: sample.Gold(), Weight: math.NaN()},
		"takes at most 1500: ": {Sentences: append(sample.Gold(), long)},
	} {
		if _, err := parser.Train(t.Context(), []parser.Corpus{corpus}, parser.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSentencesOfEveryLength(t *testing.T) {
	var forms []string
	for len(forms) <= parser.MaxWords {
		edited(func(w *conllu.Word) { forms = append(forms, w.Form) })
	}
	parsed(t, small(), []*conllu.Sentence{words("Hi"), words(forms[:parser.MaxWords]...), words("", "\xff")}, parser.ParseOptions{})
	if err := small().Parse(t.Context(), []*conllu.Sentence{words()}, parser.ParseOptions{}); err != nil {
		t.Error(err)
	}

	short, long := words("Hi"), words(forms[:parser.MaxWords+1]...)
	err := small().Parse(t.Context(), []*conllu.Sentence{short, long}, parser.ParseOptions{})
	if tooLong, ok := errors.AsType[*parser.TooLongError](err); !ok || tooLong.Sentence != long || short.Words[0].Head != conllu.NoHead {
		t.Errorf("got %v, and the short sentence is\n%v", err, short)
	}
}

// stream yields copies of the sample, numbered, and then last if it is an error.
func stream(copies int, last error) iter.Seq2[*conllu.Sentence, error] {
	return func(yield func(*conllu.Sentence, error) bool) {
		for i := range copies {
			for _, s := range sample.Gold() {
				s.SetMeta("copy", fmt.Sprint(i))
				if !yield(s, nil) {
					return
				}
			}
		}
		if last != nil {
			yield(nil, last)
		}
	}
}

func TestParseStream(t *testing.T) {
	const copies = 50 // several chunks
	want, n := parsed(t, small(), sample.Gold(), parser.ParseOptions{}), 0
	for s, err := range small().ParseStream(t.Context(), stream(copies, nil), parser.ParseOptions{}) {
		expected := want[n%len(want)]
		expected.SetMeta("copy", fmt.Sprint(n/len(want)))
		if err != nil || s.String() != expected.String() {
			t.Fatalf("sentence %d: %v\n%v", n, err, s)
		}
		n++
	}
	if n != copies*len(want) {
		t.Errorf("%d sentences", n)
	}

	broken, last := errors.New("broken"), error(nil)
	for _, last = range small().ParseStream(t.Context(), stream(1, broken), parser.ParseOptions{}) { //nolint:revive // only the last counts
	}
	if !errors.Is(last, broken) {
		t.Errorf("the stream ended with %v", last)
	}
	for _, err := range small().ParseStream(t.Context(), stream(math.MaxInt, nil), parser.ParseOptions{}) {
		if err != nil {
			t.Error(err)
		}
		break // an endless input is not read to its end
	}
}
