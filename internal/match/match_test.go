package match

import (
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
)

// corpus reads "s1: Owls hoot | _ _", in which the ids are optional.
func corpus(text string) (sentences []*conllu.Sentence) {
	for part := range strings.SplitSeq(text, "|") {
		s := new(conllu.Sentence)
		for form := range strings.FieldsSeq(part) {
			if id, isID := strings.CutSuffix(form, ":"); isID {
				s.SetMeta("sent_id", id)
			} else {
				s.Words = append(s.Words, conllu.Word{Form: form})
			}
		}
		sentences = append(sentences, s)
	}
	return sentences
}

func TestMaskedSentencesArePairedOnlyBeyondDoubt(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		want       []int
	}{
		{"in step", "_ _ | _ _ | _", "_ _ | _ _ | _", []int{0, 1, 2}},
		{"by id", "a: _ _ | b: _ _ | c: _ _", "c: _ _ | b: _ _", []int{-1, 1, 0}},
		{"other ids in the same place", "a: _ | b: _ _", "a: _ | c: _ _", []int{0, -1}},
		{"one divided otherwise", "a: _ | b: _ _ | c: _", "a: _ | b: _ _ _ | c: _", []int{0, -1, 2}},
		{"one missing", "_ | _ _ | _ _ _", "_ | _ _ _", []int{0, -1, 1}},
		{"either could be missing", "_ | _ _ | _ _ | _ _ _", "_ | _ _ | _ _ _", []int{0, -1, -1, 2}},
		{"renumbered", "1: _ | 2: _ _ | 3: _ _ | 4: _ _ _", "1: _ | 2: _ _ | 3: _ _ _", []int{0, -1, -1, 2}},
		{"each lacks one", "_ | _ _ | _ _ _", "_ _ | _ _ _ | _ _ _ _", []int{-1, -1, -1}},
		{"between texts", "_ _ | Owls hoot | _ _", "Owls hoot | _ _", []int{-1, 0, 1}},
		{"numbered words", "w1 w2 | w1 w2 | w1", "w1 w2 | w1", []int{-1, -1, 1}},
		{"punctuation left", "_ . | _ . | _ _ !", "_ . | _ _ !", []int{-1, -1, 1}},
	} {
		a, b := Keys(corpus(c.a)), Keys(corpus(c.b))
		if got := Exact(a, b); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
		for j, i := range Exact(b, a) {
			if i != slices.Index(c.want, j) {
				t.Errorf("%s: the other way round, %d is paired with %d", c.name, j, i)
			}
		}
	}
}

func TestASetKnowsCopies(t *testing.T) {
	set := NewSet(corpus("d1: Él vino del puerto viejo ayer . | _ _"))
	for text, want := range map[string]bool{
		"x: Él vino del puerto viejo ayer .":    true,
		"e\u0301l vino de l puerto viejo ayer.": true,
		"d1: Él vino del puerto viejo ayer !":   true,
		"d1: Nadie lo vio .":                    false,
		"x: Él vino del puerto viejo hoy .":     false,
		"_ _":                                   false,
	} {
		if got := set.Has(corpus(text)[0]); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
