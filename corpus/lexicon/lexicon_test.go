package lexicon

import (
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/treebank"
)

// corpusOf returns a sentence for each line, of words written form/lemma/UPOS/feats.
func corpusOf(lines ...string) (treebank.Source, []*conllu.Sentence) {
	var all []*conllu.Sentence
	for _, line := range lines {
		s := new(conllu.Sentence)
		for word := range strings.FieldsSeq(line) {
			f := strings.Split(word, "/")
			s.Words = append(s.Words, conllu.Word{Form: f[0], Lemma: f[1], UPOS: f[2], Feats: f[3], Head: conllu.NoHead})
		}
		all = append(all, s)
	}
	return treebank.Stream(func(yield func(*conllu.Sentence, error) bool) {
		for _, s := range all {
			if !yield(s, nil) {
				return
			}
		}
	}), all
}

func TestEntriesAndConflicts(t *testing.T) {
	src, _ := corpusOf(
		"kuusi/kuusi/NOUN/Case=Nom kuusi/kuusi/NUM/Case=Nom Kuusi/Kuusi/PROPN/ bare///",
		"alusta/alku/NOUN/Case=Ela alusta/alus/NOUN/Case=Par",
		strings.Repeat("koirat/koira/NOUN/Case=Nom ", 3)+"koirat/koiro/NOUN/Case=Nom",
		strings.Repeat("on/olla/AUX/Mood=Ind|Person=3 ", 5)+"on/olla/AUX/Mood=Ind|Person=1 on/olla/VERB/Mood=Ind|Person=3 on/on/X/",
		strings.Repeat("ja/ja/CCONJ/ ", 25)+"ja/jaa/NOUN/Case=Nom",
	)
	l, err := Read(t.Context(), src)
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	if err := l.WriteText(&got); err != nil {
		t.Fatal(err)
	}
	const want = `alusta	alku	NOUN	Case=Ela	1
alusta	alus	NOUN	Case=Par	1
ja	ja	CCONJ	_	25
ja	jaa	NOUN	Case=Nom	1	is usually “ja” CCONJ Case=_ (25)
koirat	koira	NOUN	Case=Nom	3	also has the lemma koiro (1)
koirat	koiro	NOUN	Case=Nom	1	also has the lemma koira (3)
kuusi	kuusi	NOUN	Case=Nom	1
kuusi	kuusi	NUM	Case=Nom	1
Kuusi	Kuusi	PROPN	_	1
on	olla	AUX	Mood=Ind|Person=3	5
on	olla	AUX	Mood=Ind|Person=1	1	is usually Person=3 (5)
on	olla	VERB	Mood=Ind|Person=3	1	is usually AUX (5)
on	on	X	_	1
`
	if strings.ReplaceAll(got.String(), "\t\n", "\n") != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
	if len(l.Conflicts()) != 5 || len(l.Of("kuusi")) != 2 {
		t.Errorf("conflicts %v, and of kuusi %v", l.Conflicts(), l.Of("kuusi"))
	}
}

func TestACorrectionChangesOnlyTheChosenUsesAndCanBeInverted(t *testing.T) {
	src, all := corpusOf("on/olla/VERB/ on/olla/AUX/ on/olla/VERB/ on/olla/VERB/")
	w := Word{"on", Analysis{Lemma: "olla", UPOS: "VERB"}}
	uses, err := Uses(t.Context(), src, w)
	if err != nil || len(uses) != 3 {
		t.Fatalf("uses %v, %v", uses, err)
	}
	c := Correct(w, Analysis{Lemma: "olla", UPOS: "AUX"}, uses[1:2])
	check := func(s *conllu.Sentence, want string) {
		t.Helper()
		if !slices.EqualFunc(s.Words, strings.Fields(want), func(w conllu.Word, tag string) bool { return w.UPOS == tag }) {
			t.Errorf("got\n%vwant %s", s, want)
		}
	}
	c.Apply(all[0])
	check(all[0], "VERB AUX AUX VERB")
	c.Inverse().Apply(all[0])
	check(all[0], "VERB AUX VERB VERB")

	_, other := corpusOf("onon/onon/X/ on/olla/VERB/ on/olla/VERB/") // someone else's words for the same text
	c.Apply(other[0])
	check(other[0], "X AUX VERB")
}

func TestTypedValues(t *testing.T) {
	ud, err := scheme.Load(scheme.UD)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		column     conllu.Column
		text, want string // "" if it is refused
	}{
		{conllu.UPOS, " verb", "a VERB A=B"},
		{conllu.UPOS, "VREB", ""},
		{conllu.Lemma, "_", "_ X A=B"},
		{conllu.Feats, "Number=Sing Case=Nom|", "a X Case=Nom|Number=Sing"},
		{conllu.Feats, "Case", ""},
		{conllu.Feats, "Case=Nom|Case=Gen", ""},
	} {
		got, err := Analysis{"a", "X", "A=B"}.With(c.column, c.text, ud)
		if (err != nil) != (c.want == "") || err == nil && got.String() != c.want {
			t.Errorf("%v %q: %v, %v", c.column, c.text, got, err)
		}
	}
}
