package lemma

import (
	"strings"
	"testing"

	"rehang/conllu"
)

// sentence reads words of the form form/UPOS/lemma.
func sentence(text string) *conllu.Sentence {
	s := new(conllu.Sentence)
	for word := range strings.FieldsSeq(text) {
		parts := strings.Split(word, "/")
		s.Words = append(s.Words, conllu.Word{Form: parts[0], UPOS: parts[1], Lemma: parts[2]})
	}
	return s
}

func check(t *testing.T, table Table, want string) {
	t.Helper()
	for _, w := range sentence(want).Words {
		if got := table.Lemma(&w); got != w.Lemma {
			t.Errorf("%s %s: got %q, want %q", w.Form, w.UPOS, got, w.Lemma)
		}
	}
}

func TestLemma(t *testing.T) {
	const seen = "cats/NOUN/cat dogs/NOUN/dog Pens/NOUN/pen flies/NOUN/fly saw/NOUN/saw saw/VERB/see went/VERB/go " +
		"Jones/PROPN/Jones gesagt/VERB/sagen книги/NOUN/книга"
	table := Learn([]*conllu.Sentence{sentence(seen)}, Table{})
	check(t, table, seen)
	check(t, table, "otters/NOUN/otter Hens/NOUN/hen lilies/NOUN/lily Wales/PROPN/Wales gefragt/VERB/fragen ноги/NOUN/нога ?/X/?")

	check(t, Learn([]*conllu.Sentence{sentence("mice/NOUN/mouse saw/VERB/saw")}, table), "mice/NOUN/mouse saw/VERB/saw went/VERB/go")
	check(t, Learn([]*conllu.Sentence{sentence("cats/NOUN/")}, table), "cats/NOUN/")
}

func TestSmallIFollowsTheLanguage(t *testing.T) {
	turkish := Learn([]*conllu.Sentence{sentence("Evler/NOUN/ev kızlar/NOUN/kız Yol/NOUN/yol iş/NOUN/iş")}, Table{})
	check(t, turkish, "Isı/NOUN/ısı Irmaklar/NOUN/ırmak İpek/NOUN/ipek")
	english := Learn([]*conllu.Sentence{sentence("Inns/NOUN/inn Mississippi/PROPN/Mississippi civilisation/NOUN/civilisation " +
		"bikini/NOUN/bikini Işık/PROPN/Işık")}, Table{})
	check(t, english, "Ideas/NOUN/idea")
}

func TestEndsAndFeaturesAreLearnedApart(t *testing.T) {
	withFeats := func(text string, feats ...string) *conllu.Sentence {
		s := sentence(text)
		for i := range s.Words {
			s.Words[i].Feats = feats[i]
		}
		return s
	}
	const soft, plural, both = "Mutation=SM|Number=Sing", "Number=Plur", "Mutation=SM|Number=Plur"
	seen := withFeats("gath/NOUN/cath gadair/NOUN/cadair gardd/NOUN/gardd llyfrau/NOUN/llyfr gwlad/NOUN/gwlad golau/NOUN/golau pethau/NOUN/peth",
		soft, soft, "Number=Sing", plural, "Number=Sing", "Number=Sing", plural)
	table := Learn([]*conllu.Sentence{seen}, Table{})
	w := withFeats("gysgodau/NOUN/cysgod", both).Words[0]
	if got := table.Lemma(&w); got != w.Lemma {
		t.Errorf("got %q, want %q", got, w.Lemma)
	}
}
