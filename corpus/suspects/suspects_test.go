package suspects

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/sample"
	"rehang/internal/testenv"
	"rehang/parser"
)

func readShared(tb testing.TB, name string) []*conllu.Sentence {
	tb.Helper()
	sentences, err := files.ReadSentences(testenv.Shared(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	return sentences
}

func find(tb testing.TB, sentences []*conllu.Sentence, opts Options) []Suspect {
	tb.Helper()
	r, err := Find(tb.Context(), sentences, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return r.Suspects
}

func TestAPlantedErrorComesFirstWithItsFix(t *testing.T) {
	var corpus []*conllu.Sentence
	nouns := strings.Fields("owl cat fox hen bee elk ant yak")
	for i := range 60 {
		corpus = append(corpus, &conllu.Sentence{Words: []conllu.Word{
			{Form: "the", UPOS: "DET", Head: 2, Deprel: "det"},
			{Form: nouns[i%8], UPOS: "NOUN", Head: 3, Deprel: "nsubj"},
			{Form: "saw", UPOS: "VERB", Head: 0, Deprel: "root"},
			{Form: nouns[i/8] + "s", UPOS: "NOUN", Head: 3, Deprel: "obj"},
		}})
	}
	const last = 17
	corpus[last].Word(1).Head = 3
	before := corpus[last].String()

	found := find(t, corpus, Options{Folds: 2, Preset: parser.Quick})
	s := found[0]
	if s.Sentence != last || s.Word != 1 || s.Head != 2 || s.Deprel != "det" || !slices.Equal(s.Evidence, []Evidence{Variation, Rarity, Parser}) {
		t.Errorf("first suspect %+v", s)
	}
	if !strings.Contains(s.Reason, "; no other DET is det of a following VERB; a parser") {
		t.Errorf("reason %q", s.Reason)
	}
	if corpus[last].String() != before {
		t.Error("Find changed the corpus")
	}
	for _, s := range found {
		fixed := corpus[s.Sentence].Clone()
		if err := s.Fix(corpus[s.Sentence])(fixed); err != nil || fixed.CheckTree() != nil || fixed.String() == corpus[s.Sentence].String() {
			t.Errorf("suggestion %+v: %v", s, err)
		}
	}
}

func TestTheSameWordsAnnotatedOtherwise(t *testing.T) {
	corpus := slices.Concat(sample.Gold(), sample.Gold(), sample.Gold(), sample.Gold())
	corpus[len(corpus)-1].Word(4).Deprel = "appos" // Good luck, friend
	corpus = append(corpus, &conllu.Sentence{Words: []conllu.Word{{Form: "treeless", Head: conllu.NoHead}}})

	opts := Options{Folds: 3, NoParser: true}
	r, err := Find(t.Context(), corpus, opts)
	if err != nil || r.Skipped != 1 {
		t.Fatalf("result %+v, %v", r, err)
	}
	found := r.Suspects
	k := slices.IndexFunc(found, func(s Suspect) bool { return s.IsArc() && slices.Contains(s.Evidence, Variation) })
	if k < 0 || found[k].Reason != "elsewhere “friend” is vocative of “luck” 3 times, as in forum-kitten-06" {
		t.Errorf("variation at %d of %+v", k, found)
	}
	if !reflect.DeepEqual(found, find(t, corpus, opts)) {
		t.Error("a second run differs")
	}
}

func TestFixAndDismissalFollowTheWord(t *testing.T) {
	corpus := sample.Gold() // Thanks Maria, ...
	corpus[0].Word(2).Deprel = "compound"
	s := Suspect{Word: 2, Column: conllu.Deprel, Head: 1, Deprel: "vocative"}
	fix, edited := s.Fix(corpus[0]), corpus[0].Clone()
	if err := fix(edited); err != nil || edited.Word(2).Deprel != "vocative" {
		t.Errorf("fix gave %+v, %v", edited.Word(2), err)
	}
	if err := fix(edited); err == nil {
		t.Error("fixed a word that had changed since")
	}
	dismissed := Dismissals{{Word: 2, Form: "Maria", Doubted: "compound"}}
	if n := len(dismissed.Filter([]Suspect{s, {Word: 3}}, corpus)); n != 1 {
		t.Errorf("%d suspects left, want 1", n)
	}
	if n := len(dismissed.Filter([]Suspect{s}, []*conllu.Sentence{edited})); n != 1 {
		t.Error("the dismissal outlived the annotation that it was about")
	}
}

func TestLemmasTagsAndFeatures(t *testing.T) {
	var corpus []*conllu.Sentence
	stems := strings.Fields("talo auto koulu kirkko katu pallo laiva kala muna sana")
	for i := range 200 {
		stem, other := stems[i%10], stems[i/10%10]+stems[i/100]
		corpus = append(corpus, &conllu.Sentence{Words: []conllu.Word{
			{Form: stem, Lemma: stem, UPOS: "NOUN", Feats: "Case=Nom", Head: 2, Deprel: "nsubj"},
			{Form: "on", Lemma: "olla", UPOS: "VERB", Feats: "Mood=Ind", Head: 0, Deprel: "root"},
			{Form: other + []string{"ssa", "lla"}[i%2], Lemma: other, UPOS: "NOUN", Feats: []string{"Case=Ine", "Case=Ade"}[i%2], Head: 2, Deprel: "obl"},
		}})
	}
	right := []*conllu.Sentence{corpus[11].Clone(), corpus[22].Clone(), corpus[33].Clone(), corpus[44].Clone()}
	corpus[11].Word(2).Lemma = "ola"
	corpus[22].Word(1).UPOS = "VERB"
	corpus[33].Word(3).Feats = "Case=Ine"
	corpus[44].Word(3).Form, corpus[44].Word(3).Lemma = "kalassa", "kalas" // a form that is nowhere else
	right[3].Word(3).Form, right[3].Word(3).Lemma = "kalassa", "kala"

	found := find(t, corpus, Options{Folds: 3, NoParser: true, Columns: []conllu.Column{conllu.Lemma, conllu.UPOS, conllu.Feats}})
	for i, want := range []string{"lemma ola → lemma olla", "VERB → NOUN", "Case=Ine → Case=Ade", "lemma kalas → lemma kala"} {
		k := slices.IndexFunc(found, func(s Suspect) bool { return s.Sentence == 11*(i+1) })
		if k < 0 || k > 4 {
			t.Fatalf("%s is at %d of %+v", want, k, found)
		}
		s := found[k]
		sentence := corpus[s.Sentence]
		w := sentence.Word(s.Word)
		if now, better := s.Change(w); now+" → "+better != want || s.Reason == "" {
			t.Errorf("%s → %s, as %q; want %s", now, better, s.Reason, want)
		}
		if left := (Dismissals{{s.Sentence, s.Word, w.Form, w.Deprel}}).Filter(found[k:k+1], corpus); len(left) != 1 {
			t.Errorf("%s went with a dismissal of its arc", want)
		}
		if left := (Dismissals{{s.Sentence, s.Word, w.Form, s.Doubted(w)}}).Filter(found[k:k+1], corpus); len(left) != 0 {
			t.Errorf("%s cannot be dismissed", want)
		}
		fixed := sentence.Clone()
		if err := s.Fix(sentence)(fixed); err != nil || !fixed.Equal(right[i]) {
			t.Errorf("the fix gave %v, %v", fixed, err)
		}
	}
}

func TestCopiesShareAFold(t *testing.T) {
	n := len(sample.Gold())
	c := newCorpus(slices.Concat(sample.Gold(), sample.Second()), 5)
	for i, tree := range c.trees[:n] {
		if tree.fold != i%5 || c.trees[n+i].fold != tree.fold {
			t.Errorf("sentence %d is in folds %d and %d", i, tree.fold, c.trees[n+i].fold)
		}
	}
}

func TestFindFails(t *testing.T) {
	if _, err := Find(t.Context(), sample.Gold()[:1], Options{Folds: 5}); !errors.Is(err, ErrTooSmall) {
		t.Errorf("one sentence: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Find(ctx, sample.Gold(), Options{Folds: 5, NoParser: true}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

// confirmed counts the top 100 suspects whose head, or label less its subtype, is
// another in later; and those of them that later has as suggested.
func confirmed(found []Suspect, corpus, later []*conllu.Sentence) (changed, asSuggested int) {
	partner := agreement.Match(corpus, later)
	for _, s := range slices.DeleteFunc(slices.Clone(found), func(s Suspect) bool { return !s.IsArc() })[:100] {
		k := partner[s.Sentence]
		if k < 0 || !corpus[s.Sentence].SameWords(later[k]) {
			continue
		}
		was, is := corpus[s.Sentence].Word(s.Word), later[k].Word(s.Word)
		if label := conllu.Universal(is.Deprel); is.Head != was.Head || label != conllu.Universal(was.Deprel) {
			changed++
			if is.Head == s.Head && label == conllu.Universal(s.Deprel) {
				asSuggested++
			}
		}
	}
	return changed, asSuggested
}

// The settings were chosen on English. This checks them on Finnish, in which one
// word in fifty gets the label of another word with its tag, or its head's head.
func TestFindsErrorsPlantedInFinnish(t *testing.T) {
	right, corpus := readShared(t, "data/ud/fi_tdt-dev.conllu"), readShared(t, "data/ud/fi_tdt-dev.conllu")
	rng := rand.New(rand.NewPCG(1, 2))
	lastLabel := make(map[string]string)
	for _, s := range corpus {
		for i := range s.Words {
			w := &s.Words[i]
			if w.Head == 0 {
				continue
			}
			other := lastLabel[w.UPOS]
			lastLabel[w.UPOS] = w.Deprel
			switch n := rng.IntN(100); {
			case n == 0 && other != "":
				w.Deprel = other
			case n == 1 && s.Word(w.Head).Head != 0:
				w.Head = s.Word(w.Head).Head
			}
		}
	}
	changed, _ := confirmed(find(t, corpus, Options{Folds: 3, NoParser: true}), corpus, right)
	t.Log(changed)
	if changed < 60 {
		t.Errorf("%d of the top 100 are planted errors; chance is 1", changed)
	}
}

// BenchmarkEWT2018 reports how many of the top 100 suspects in the 2018 release
// of EWT's development set its maintainers have since changed.
func BenchmarkEWT2018(b *testing.B) {
	corpus, later := readShared(b, "data/ewt/dev-2018.conllu"), readShared(b, "data/ewt/dev.conllu")
	for _, name := range []string{"no-parser", "default", "encoder"} {
		b.Run(name, func(b *testing.B) {
			opts := Options{Folds: 5, Preset: parser.Quick, Seed: 1, NoParser: name == "no-parser"}
			if name == "encoder" {
				var err error
				if opts.Encoder, err = parser.OpenEncoder(parser.EnglishEncoder); err != nil {
					b.Skip(err)
				}
			}
			var found []Suspect
			testenv.InG(b, func() { found = find(b, corpus, opts) })
			changed, asSuggested := confirmed(found, corpus, later)
			b.ReportMetric(float64(changed), "changed")
			b.ReportMetric(float64(asSuggested), "as-suggested")
		})
	}
}
