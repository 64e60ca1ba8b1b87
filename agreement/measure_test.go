package agreement

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/testenv"
)

func measure(t *testing.T, items iter.Seq2[Item, error]) *Report {
	t.Helper()
	r, err := Measure(t.Context(), items, MeasureOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func TestNorwegianReferenceValues(t *testing.T) {
	for name, want := range map[string]string{
		"ndt-1": "130 1674 96.2963 93.9665 95.9976 0.956681 0.983827",
		"ndt-2": "110 1594 96.1104 94.4166 96.4868 0.961798 0.989164",
	} {
		path := "data/agreement/" + name
		r := measure(t, Items(NewCorpus("a", readShared(t, path+"-a.conll")...), NewCorpus("b", readShared(t, path+"-b.conll")...)))
		got := fmt.Sprintf("%d %d %.4f %.4f %.4f %.6f %.6f", r.Sentences, r.Words, r.UAS, r.LAS, r.LA, r.Kappa, r.Alpha)
		if got != want || r.Sampled || r.Fleiss {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		for k, score := range r.fields() {
			if low, high := *r.Low.fields()[k], *r.High.fields()[k]; low > *score || high < *score {
				t.Errorf("%s: score %d is %v, outside %v to %v", name, k, *score, low, high)
			}
		}
	}
}

// The table is the worked example of Fleiss' kappa with 14 raters and 10
// subjects in five categories, whose kappa is 0.210.
func TestFleissKappa(t *testing.T) {
	var items []Item
	for _, votes := range [][]int{
		{0, 0, 0, 0, 14}, {0, 2, 6, 4, 2}, {0, 0, 3, 5, 6}, {0, 3, 9, 2, 0}, {2, 2, 8, 1, 1},
		{7, 7, 0, 0, 0}, {3, 2, 6, 3, 0}, {2, 5, 3, 2, 2}, {6, 5, 2, 1, 0}, {0, 2, 2, 3, 7},
	} {
		var item Item
		for label, n := range votes {
			for range n {
				name := fmt.Sprint(len(item.Annotations))
				item.Annotations = append(item.Annotations, Annotation{Annotator: name, Sentence: sentence(fmt.Sprint("w/0/", label))})
			}
		}
		items = append(items, item)
	}
	r := measure(t, Seq(items))
	if !r.Fleiss || !near(float64(r.Kappa), 0.210, 0.0005) || !near(r.LA, 37.8, 0.05) || len(r.Pairs) != 91 {
		t.Errorf("kappa %v, LA %v, %d pairs", r.Kappa, r.LA, len(r.Pairs))
	}
}

func TestAlphaFollowsItsDefinitionWithUnevenAnnotators(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	var items []Item
	var all []*conllu.Sentence
	squares := func(trees []*conllu.Sentence) (sum float64) {
		for _, a := range trees {
			for _, b := range trees {
				sum += math.Pow(float64(TreeDistance(a, b)), 2)
			}
		}
		return sum
	}
	observed := 0.0
	for range 12 {
		var item Item
		words, m := 1+rng.IntN(7), 2+rng.IntN(3)
		for k := range m {
			all = append(all, randomTree(rng, words))
			item.Annotations = append(item.Annotations, Annotation{Annotator: fmt.Sprint(k), Sentence: all[len(all)-1]})
		}
		items = append(items, item)
		observed += squares(all[len(all)-m:]) / float64(m-1)
	}
	n := float64(len(all))
	want := 1 - (observed/n)/(squares(all)/(n*(n-1)))
	if got := measure(t, Seq(items)).Alpha; !near(float64(got), want, 1e-12) {
		t.Errorf("alpha %v, want %v", got, want)
	}
}

func TestSampledDisagreementIsCloseToExact(t *testing.T) {
	labels := newLabelSet()
	var trees []*tree
	for _, s := range readShared(t, "data/ewt/dev.conllu")[:600] {
		trees = append(trees, newTree(s, labels))
	}
	exact, _ := expectedDisagreement(t.Context(), trees, wholeEffort)
	estimate, sampled := expectedDisagreement(t.Context(), trees, effort{0, wholeEffort.sample})
	if !sampled || !near(estimate/exact, 1, 0.005) {
		t.Errorf("estimate %v, exact %v", estimate, exact)
	}
}

func TestReportDetails(t *testing.T) {
	bob := NewCorpus("bob", corpus("@1 a/2/obj b/0/root c/2/conj; @2 d/0/root e/1/obj; @3 f/0/root; @4 g")...)
	ann := NewCorpus("ann", corpus("@1 a/2/obj b/0/root c/2/list; @2 d/0/root e/1/obj; @4 g/0/root")...)
	bob.Groups, ann.Groups = map[string][]string{"batch": {"x", "", "", ""}}, map[string][]string{"batch": {"z", "y", ""}}
	items, err := WithStart(Items(bob, ann), NewCorpus("parser", corpus("@1 a/2/dep b/0/root c/2/conj; @2 d e")...))
	if err == nil {
		items, err = WithGold(items, NewCorpus("gold", corpus("@1 a/2/obj b/0/root c/2/list; @3 f/0/root")...))
	}
	if err != nil {
		t.Fatal(err)
	}
	r := measure(t, items)

	check := func(what string, got, want any) {
		t.Helper()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", what, got, want)
		}
	}
	check("LAS", r.LAS, 80.0)
	check("skipped", r.Skipped, Skipped{Single: []string{"3", "4"}})
	check("batch y", r.Groups["batch"][1].LAS, 100.0)
	check("starts", []string{r.Groups[StartKey][0].Value, r.Groups[StartKey][1].Value}, []string{"no tree", "parser"})
	check("labels", r.Labels[:3], []Label{{"obj", 4, 100, 100}, {"root", 4, 100, 100}, {"conj", 1, 0, 0}})
	check("confusion", r.Confusions[0].Labels, [2]string{"conj", "list"})
	check("who said conj", r.Confusions[0].Places[0].Readings[0], Reading{"bob", 3, 2, "a\tb\tc\t"})
	check("gold", []float64{r.Gold[0].LAS, r.Gold[1].LAS}, []float64{100, 75})
	check("changed words", []float64{float64(r.Anchoring.Words), float64(r.Anchoring.Changed), r.Anchoring.LAS}, []float64{3, 2, 50})
	check("change rates", []int{r.Anchoring.Rates[0].Changed, r.Anchoring.Rates[1].Changed}, []int{2, 1})
}

func TestCorpusKeepsWhatIsMeasured(t *testing.T) {
	sentences := corpus("@1 del=2 de/3/case el/3/det mar/0/root; a b/0/root; NY" + strings.Repeat(" w/200/dep", 300))
	sentences[0].Words[2].UPOS = "NOUN"
	sentences[2].Words[0].Form = "New York"
	c := NewCorpus("ann", sentences...)
	for i, want := range sentences {
		if got := c.sentence(i); got.String() != want.String() {
			t.Errorf("got\n%vwant\n%v", got, want)
		}
	}
}

func TestMeasureKeepsNoSentence(t *testing.T) {
	var sentences []weak.Pointer[conllu.Sentence]
	r := measure(t, func(yield func(Item, error) bool) {
		for range 10 {
			a, b := sentence("a/2/obj b/0/root"), sentence("a/2/obl b/0/root")
			sentences = append(sentences, weak.Make(a), weak.Make(b))
			yield(Item{Annotations: []Annotation{{Annotator: "a", Sentence: a}, {Annotator: "b", Sentence: b}}}, nil)
		}
		runtime.GC()
		for i, s := range sentences[:len(sentences)-2] {
			if s.Value() != nil {
				t.Errorf("sentence %d is still held", i)
			}
		}
	})
	if forms := r.Confusions[0].Places[9].Readings[1].Forms(); !slices.Equal(forms, []string{"a", "b"}) {
		t.Errorf("forms %q", forms)
	}
}

func TestOtherWordsAreAlignedAndOtherTextIsSkipped(t *testing.T) {
	pair := func(id, a, b string) Item {
		return Item{ID: id, Annotations: []Annotation{{Annotator: "a", Sentence: sentence(a)}, {Annotator: "b", Sentence: sentence(b)}}}
	}
	long := "w/0/root" + strings.Repeat(" w/1/dep", MaxAlphaWords)
	r := measure(t, Seq([]Item{pair("split", "ab/2/x c/0/root", "a/3/x b/3/x c/0/root"), pair("typo", "color/0/root", "colour/0/root")}))
	if r.Sentences != 1 || r.LAS != 40 || !slices.Equal(r.Skipped.OtherText, []string{"typo"}) {
		t.Errorf("%d sentences, LAS %v, skipped %v", r.Sentences, r.LAS, r.Skipped)
	}
	if r = measure(t, Seq([]Item{pair("long", long, long)})); r.LAS != 100 || len(r.Skipped.TooLong) != 1 {
		t.Errorf("LAS %v, skipped %v", r.LAS, r.Skipped)
	}
}

func TestUndefinedCoefficientsAreNull(t *testing.T) {
	for _, items := range []iter.Seq2[Item, error]{Items(), Items(NewCorpus("a", corpus("x/0/root; y/0/root")...), NewCorpus("b", corpus("x/0/root; y/0/root")...))} {
		text, err := json.Marshal(measure(t, items))
		if err != nil || !strings.Contains(string(text), `"kappa":null,"alpha":null`) {
			t.Errorf("%s, %v", text, err)
		}
	}
}

// Single words that agree with probability 0.8 have a known standard error.
func TestIntervalHasTheBinomialWidth(t *testing.T) {
	var a, b []*conllu.Sentence
	for i := range 400 {
		a = append(a, sentence(fmt.Sprint(i, "/0/x")))
		b = append(b, sentence(fmt.Sprint(i, "/0/", []string{"x", "x", "x", "x", "y"}[i%5])))
	}
	r := measure(t, Items(NewCorpus("a", a...), NewCorpus("b", b...)))
	if !near(r.Low.LAS, 80-3.92, 0.6) || !near(r.High.LAS, 80+3.92, 0.6) {
		t.Errorf("LAS %v, from %v to %v", r.LAS, r.Low.LAS, r.High.LAS)
	}
}

func TestBootstrapEqualsDrawingOneUnitAtATime(t *testing.T) {
	s := sample{37, 2, func(unit int, add func(int, float64)) { add(unit%2, float64(unit*unit)) }}
	for k, got := range s.bootstrap(t.Context(), 7) {
		want, rng := make([]float64, s.sums), rand.NewPCG(7, uint64(k))
		for range s.units {
			unit, _ := bits.Mul64(rng.Uint64(), uint64(s.units))
			s.terms(int(unit), func(sum int, value float64) { want[sum] += value })
		}
		if !slices.Equal(got, want) {
			t.Fatalf("draw %d: got %v, want %v", k, got, want)
		}
	}
}

func TestCompareTellsAGainFromNoise(t *testing.T) {
	system := func(wrong func(i int) bool) *Evaluation {
		var gold, parsed []*conllu.Sentence
		for i := range 300 {
			gold, parsed = append(gold, sentence("w/0/root")), append(parsed, sentence("w/0/root"))
			if wrong(i) {
				parsed[i].Words[0].Deprel = "dep"
			}
		}
		return Evaluate(gold, parsed, Options{})
	}
	baseline := system(func(i int) bool { return i < 60 })
	better, _ := Compare(t.Context(), baseline, system(func(i int) bool { return i < 45 }), 1)
	other, _ := Compare(t.Context(), baseline, system(func(i int) bool { return i >= 255 }), 1)
	// Both gain five points, but only the first on the very sentences.
	if !near(better.LAS.Points, 5, 1e-9) || !better.LAS.Clear() || better.LAS.P > 0.01 || better.UAS.P != 1 {
		t.Errorf("better: %+v", better)
	}
	if !near(other.LAS.Points, 5, 1e-9) || other.LAS.Clear() || other.LAS.P < 0.05 {
		t.Errorf("other: %+v", other)
	}
}

func TestMeasureStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Measure(ctx, Items(), MeasureOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

// disturb returns a copy of the corpus with one word in eight reattached to its
// grandparent or relabelled.
func disturb(corpus []*conllu.Sentence) (copies []*conllu.Sentence) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, s := range corpus {
		s = s.Clone()
		for i := range s.Words {
			switch w := &s.Words[i]; {
			case w.Head == 0 || rng.IntN(8) > 0:
			case s.Word(w.Head).Head > 0:
				w.Head = s.Word(w.Head).Head
			default:
				w.Deprel = s.Words[rng.IntN(len(s.Words))].Deprel
			}
		}
		copies = append(copies, s)
	}
	return copies
}

// The benchmarks include reading both files, as the commands do.

func BenchmarkAgreeEWT(b *testing.B) {
	other := disturb(readShared(b, "data/ewt/train.conllu"))
	testenv.InG(b, func() {
		readShared(b, "data/ewt/train.conllu")
		items := Items(NewCorpus("a", readShared(b, "data/ewt/train.conllu")...), NewCorpus("b", other...))
		if _, err := Measure(b.Context(), items, MeasureOptions{}); err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkEvalEWT(b *testing.B) {
	path := testenv.Shared(b, "data/ewt/train.conllu")
	testenv.InG(b, func() {
		if _, err := EvaluateSeq(files.Sentences(path), files.Sentences(path), Options{}); err != nil {
			b.Fatal(err)
		}
	})
}

// crowd returns sentences that many people annotated, each with some heads and labels of their own.
func crowd(people, sentences, words int) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		rng := rand.New(rand.NewPCG(1, 2))
		for range sentences {
			start := &conllu.Sentence{Words: make([]conllu.Word, words)}
			for i := range start.Words {
				start.Words[i] = conllu.Word{Form: fmt.Sprint("w", i), Head: min(i, 1+rng.IntN(i+1)), Deprel: fmt.Sprint("l", rng.IntN(20))}
			}
			var item Item
			for person := range people {
				s := start.Clone()
				s.Words[rng.IntN(words)].Deprel = fmt.Sprint("l", rng.IntN(20))
				i := 1 + rng.IntN(words-1)
				s.Words[i].Head = 1 + rng.IntN(i)
				item.Annotations = append(item.Annotations, Annotation{Annotator: fmt.Sprint("p", person), Sentence: s, Start: start})
			}
			if !yield(item, nil) {
				return
			}
		}
	}
}

func TestACrowdsAlphaIsNearTheExactOne(t *testing.T) {
	const people = 60
	var observed, expected, within, all float64
	var trees []*conllu.Sentence
	for item, err := range crowd(people, 4, 8) {
		if err != nil {
			t.Fatal(err)
		}
		for i, a := range item.Annotations {
			for j, other := range trees {
				d := math.Pow(float64(TreeDistance(a.Sentence, other)), 2)
				expected, all = expected+d, all+1
				if j >= len(trees)-i {
					observed, within = observed+d, within+1
				}
			}
			trees = append(trees, a.Sentence)
		}
	}
	r := measure(t, crowd(people, 4, 8))
	if want := 1 - observed/within/(expected/all); !near(float64(r.Alpha), want, 0.01) || !r.Sampled || r.Low == nil {
		t.Errorf("alpha is %v, want about %v", r.Alpha, want)
	}
	if p := r.Pairs[0]; len(r.Pairs) != people*(people-1)/2 || p.LA == 0 || p.Low != nil || !math.IsNaN(float64(p.Alpha)) {
		t.Errorf("%d pairs, and the first is %+v", len(r.Pairs), p)
	}
}

func BenchmarkCrowd(b *testing.B) {
	for b.Loop() {
		if _, err := Measure(b.Context(), crowd(200, 20, 20), MeasureOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}
