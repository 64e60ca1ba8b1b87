package tui

import (
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor"
	"rehang/internal/testenv"
)

func inLanguage(opts editor.Options, code, udData string) editor.Options {
	opts.Scheme, opts.Columns = must(scheme.Load(scheme.UD)).In(code, udData), udColumns
	return opts
}

func TestTheTableHasWhatTheLanguagePermitsAndASlipIsAnError(t *testing.T) {
	slip := tagged("slip", "talo/talo/NOUN/Gender=Fem|Mood=Ind")
	d := editText(t, tagged("open", "talo/talo/NOUN/Case=Nom on//AUX")+slip+finnish, inLanguage(editor.Options{}, "fi", testenv.UDData()))
	d.keys("z")
	d.sees("Clitic", "Kin") // which the corpus does not have yet
	d.lacks("Gender", "Mood")
	d.keys("=Numbr=Sing<enter><esc>")
	d.sees("There is no feature Numbr in fi")
	d.keys("j")
	if start, others := d.Buffer.Lemmas(); !slices.Equal(append(others, start), []string{"olla", "ei"}) {
		t.Errorf("an auxiliary is offered %s and %v", start, others)
	}
}

func TestNothingThatIsOfferedBreaksLevelsFourAndFive(t *testing.T) {
	opts := inLanguage(withModel(), "en", testenv.UDData())
	d := editText(t, tagged("open", "Her old dogs will have been washed by them"), opts)
	offers := 0
	try := func(word int, change func(*conllu.Word)) {
		s := d.Buffer.Sentence().Clone()
		change(s.Word(word))
		offers++
		for _, f := range opts.Scheme.Check(s) {
			if f.Level >= 4 {
				t.Errorf("%v: %v", *s.Word(word), f)
			}
		}
	}
	hints := d.Buffer.Hints
	for word := 1; word <= len(d.Buffer.Sentence().Words); word++ {
		for _, r := range hints.Alternatives(word) {
			try(word, func(w *conllu.Word) { w.Deprel = r.Deprel })
		}
		for _, label := range hints.Labels(word) {
			try(word, func(w *conllu.Word) { w.Deprel = label.Name })
		}
		_, taggings := hints.Taggings(word)
		for _, a := range taggings {
			try(word, func(w *conllu.Word) { w.Lemma, w.UPOS, w.Feats = a.Lemma, a.UPOS, a.Feats })
		}
		for _, tag := range []string{"NOUN", "VERB", "PRON"} {
			for _, feats := range append(hints.Features(word, tag), hints.FeatsWith(word, tag)) {
				try(word, func(w *conllu.Word) { w.UPOS, w.Feats = tag, feats })
			}
		}
	}
	if !hints.HasModel() || offers < 200 {
		t.Errorf("only %d offers, from %s", offers, hints.Source)
	}
}

func TestWithNoListsAFeatureThatNoOtherSentenceHasIsDoubted(t *testing.T) {
	d := editMorphology(t, "talo/talo/NOUN/Clitc=Kin|Derivation=U talo/talo/NOUN/Clitc=Kin", tagged("other", "se/se/NOUN/Clitic=Kin|Derivation=U"))
	d.keys("ex<enter>") // the sentence's own words in the index do not count
	var messages []string
	for _, f := range d.Buffer.Faults {
		messages = append(messages, f.Message)
	}
	if got := strings.Join(messages, "\n"); got != "the feature Clitc is not universal, and no other sentence has it; did you mean Clitic?" {
		t.Errorf("got %q", got)
	}
}

func TestMissingInventoriesDoNotStopTheEditor(t *testing.T) {
	d := editText(t, finnish, inLanguage(editor.Options{}, "fi", "nowhere"))
	d.sees("Going on without levels 4 and 5")
}
