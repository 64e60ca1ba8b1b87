package advice

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/parser"
	"rehang/treebank"
)

// tree reads "Owls/2/nsubj hoot/0/root". A fourth part is a lemma, and a form alone has no head and no tag.
func tree(words string) *conllu.Sentence {
	s := new(conllu.Sentence)
	for word := range strings.FieldsSeq(words) {
		f := append(strings.Split(word, "/"), "")
		w := conllu.Word{Form: f[0], Head: conllu.NoHead}
		if len(f) > 3 {
			w.Head, _ = strconv.Atoi(f[1])
			w.UPOS, w.Deprel, w.Lemma = "X", f[2], f[3]
		}
		s.Words = append(s.Words, w)
	}
	return s
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// indexOf returns an index of gold trees, of which the nth has ID n and edition 1, and how many it had to read.
func indexOf(t *testing.T, cache *Cache, own treebank.ID, trees ...string) (x *Index, read int) {
	x = NewIndex(cache)
	all := func(_ context.Context, _ treebank.Version, cached func(treebank.ID, treebank.Version) bool, visit func(treebank.Tree)) (treebank.Version, error) {
		for i, words := range trees {
			next := treebank.Tree{ID: treebank.ID(i + 1), Sentence: tree(words), Gold: true, Checked: true, Edition: 1}
			next.Sentence.SetMeta("sent_id", fmt.Sprint("s", next.ID))
			if next.ID == own {
				next.Edition = 0
			}
			if !cached(next.ID, next.Edition) {
				read++
				visit(next)
			}
		}
		return 1, nil
	}
	if _, err := x.Update(t.Context(), all, 0, func(treebank.ID) {}); err != nil {
		t.Fatal(err)
	}
	return x, read
}

func TestSettledArcsWeighOnOtherReadings(t *testing.T) {
	s := WithoutHints(Subject{Sentence: tree("a/3/nsubj b/3/det c/0/root d/3/obj"), Settled: func(word int, _ conllu.Column) bool { return word < 4 }})
	for arc, weight := range map[parser.Reading]float64{
		{Head: 3, Deprel: "obj"}:        1,
		{Head: 3, Deprel: "nsubj:pass"}: fitTwice,
		{Head: 0, Deprel: "root"}:       1e-3,
		{Head: 2, Deprel: "obj"}:        fitLeaf * fitCrossing,
		{Head: 2, Deprel: "fixed"}:      fitCrossing,
	} {
		if got := s.fit(4, arc.Head, arc.Deprel); got < 0.99*weight || got > 1.01*weight {
			t.Errorf("%v weighs %v, want %v", arc, got, weight)
		}
	}
}

func TestNarrow(t *testing.T) {
	choices := withRest(nil, []string{"nmod:poss", "nummod", "NMOD", "nmod", "obj"})
	for typed, names := range map[string]string{"nmod": "nmod NMOD nmod:poss nummod ", "np": "nmod:poss ", "NM": "nmod:poss NMOD nmod ", "x": ""} {
		got := ""
		for _, c := range Narrow(choices, typed) {
			got += c.Name + " "
		}
		want(t, typed, got, names)
	}
}

func TestANewTagBringsFeaturesThatGoTogetherWithIt(t *testing.T) {
	const nominal, participle = "Case=Nom|Number=Sing", "Case=Ess|Number=Sing|VerbForm=Part"
	ranked := []parser.Choice{{Name: ""}, {Name: nominal}, {Name: participle}}
	x := NewIndex(nil)
	x.bundles["VERB"] = map[string]int{"Mood=Ind|VerbForm=Fin": 50, "Case=Gen|Number=Plur|VerbForm=Part": 9, "": 1}
	want(t, "with enough verbs", x.firstUsual("VERB", ranked), participle)
	want(t, "with no usual one", x.firstUsual("VERB", ranked[1:2]), nominal)
	x.bundles["VERB"] = map[string]int{"Case=Gen|Number=Plur|VerbForm=Part": 3}
	want(t, "with too few verbs to tell", x.firstUsual("VERB", ranked[1:]), nominal)
}
