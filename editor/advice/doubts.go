package advice

import (
	"fmt"
	"slices"

	"rehang/conllu"
	"rehang/parser"
)

// A Doubt is a reason to look at a word again.
type Doubt struct {
	Reason    string          // may be empty
	Suggested bool            // [Advisor.Suggest] would change it
	Columns   []conllu.Column // those of its lemma, tag and features that are in doubt
}

const (
	// sure is the probability under which a reading is doubted. A higher one
	// makes Tab stop at more right words, a lower one pass more wrong ones.
	sure = 0.8
	// sureTag is the same for a tag, which is doubted only if another is likelier.
	sureTag = 0.4
	// sureTagging is the same for a lemma, tag and features together.
	sureTagging = 0.6
)

// DoubtArc returns the doubt about the arc of a word that has one, or nil.
// displaced says that an edit of another word moved it.
func (a *Advisor) DoubtArc(word int, displaced bool) *Doubt {
	switch {
	case a.oracle == nil:
	case a.HasModel():
		return a.modelsDoubt(word)
	case displaced:
		return &Doubt{Reason: "An edit moved it."}
	case a.Index.unheardOf(a.Sentence, word):
		return &Doubt{Reason: "No other tree has this label between these tags."}
	}
	return nil
}

func (a *Advisor) modelsDoubt(word int) *Doubt {
	w, ranked := a.Sentence.Word(word), a.Ranked(word)
	if next := a.decoded().Word(word); !sameArc(w, next) {
		return &Doubt{Reason: "After your correction, " + Describe(a.Sentence, next.Head, next.Deprel) + " is likelier.", Suggested: true}
	}
	if len(ranked) == 0 {
		return nil
	}
	switch best, prob := ranked[0], probAmong(ranked, w.Head, w.Deprel); {
	case prob >= sure:
		return nil
	case prob < best.Prob && best.Prob > 0.5:
		return &Doubt{Reason: "The parser prefers " + Describe(a.Sentence, best.Head, best.Deprel) + "."}
	}
	return new(Doubt)
}

// DoubtTags returns the doubt about a word's annotated lemma, UPOS and features, or nil.
// There is none once the person has set one of them.
func (a *Advisor) DoubtTags(word int) *Doubt {
	w := a.Sentence.Word(word)
	switch {
	case a.oracle == nil || w.Deprel == "goeswith":
		return nil
	case !a.HasMorphology():
		return a.doubtUPOS(word)
	case a.tagged(word) && !a.incomplete(word):
		return nil
	}
	present, ranked := taggingOf(w), a.likelyTaggings(word)
	if t, ok := a.suggestedTagging(word); ok {
		return &Doubt{Suggested: true, Columns: differing(present, t)}
	}
	uses := a.Lexicon.evidence(w.Form).uses
	at := slices.IndexFunc(ranked, func(t parser.Tagging) bool { return alike(t, present) })
	switch {
	case len(ranked) == 0 || at >= 0 && ranked[at].Prob >= sureTagging || a.tagged(word):
		return nil
	case !a.HasModel() && (a.attested(word, present) || len(uses) == 0): // counts give too many right taggings a low probability
		return nil
	case at != 0:
		return &Doubt{Columns: differing(present, ranked[0])}
	case len(ranked) > 1:
		return &Doubt{Columns: differing(present, ranked[1])}
	}
	return nil
}

// DoubtWord returns the doubt that a form is one word, or nil.
func (a *Advisor) DoubtWord(word int) *Doubt {
	if splits := a.Splits(word); len(splits) > 0 && !splits[0].Guessed && len(a.Lexicon.evidence(a.Sentence.Word(word).Form).uses) == 0 {
		return &Doubt{Reason: fmt.Sprintf("Elsewhere it is %s.", splits[0])}
	}
	return nil
}

// attested reports whether the corpus has a word's form with a tagging.
func (a *Advisor) attested(word int, tagging parser.Tagging) bool {
	uses := a.Lexicon.evidence(a.Sentence.Word(word).Form).uses
	return slices.ContainsFunc(uses, func(t parser.Tagging) bool { return alike(a.inColumns(word, t), tagging) })
}

func (s Subject) tagged(word int) bool {
	return s.Given(word, conllu.Lemma) || s.Given(word, conllu.UPOS) || s.Given(word, conllu.Feats)
}

// suggestedTagging returns a better tagging for a word, if it lacks one, or has the
// model's own and more is known now, or has one that an edit of the words left over,
// or one that the corpus never gives a form that it knows.
func (a *Advisor) suggestedTagging(word int) (parser.Tagging, bool) {
	w := a.Sentence.Word(word)
	present, ranked := taggingOf(w), a.likelyTaggings(word)
	if len(ranked) == 0 {
		return present, false
	}
	best, prob := ranked[0], 0.0
	if at := slices.IndexFunc(ranked, func(t parser.Tagging) bool { return alike(t, present) }); at >= 0 {
		prob = ranked[at].Prob
	}
	latest := a.Lexicon.evidence(w.Form).latest
	switch {
	case a.incomplete(word):
		if w.Lemma != "" || a.Given(word, conllu.Lemma) {
			best.Lemma = w.Lemma
		}
		if w.Feats != "" || a.Given(word, conllu.Feats) {
			best.Feats = w.Feats
		}
	case a.tagged(word) || best.Prob < 1.5*prob:
		return present, false
	case a.HasModel() && best.Prob > 0.5 && a.attested(word, best) && !a.attested(word, present):
	case !a.isModels(word) && !slices.Contains(a.Renewed, word) && (latest == nil || !alike(a.inColumns(word, *latest), best)):
		return present, false
	}
	return best, !alike(best, present)
}

func differing(a, b parser.Tagging) (columns []conllu.Column) {
	for column, differs := range map[conllu.Column]bool{conllu.Lemma: a.Lemma != b.Lemma, conllu.UPOS: a.UPOS != b.UPOS, conllu.Feats: a.Feats != b.Feats} {
		if differs {
			columns = append(columns, column)
		}
	}
	return columns
}

func (a *Advisor) doubtUPOS(word int) *Doubt {
	tag := a.Sentence.Word(word).UPOS
	if !a.HasModel() || tag == "" || !a.annotates(conllu.UPOS) || a.Given(word, conllu.UPOS) {
		return nil
	}
	if tags := a.analysis.UPOS(word); len(tags) > 0 && tags[0].Name != tag && probOf(tags, tag) < sureTag {
		return &Doubt{Reason: fmt.Sprintf("The parser would tag it %s.", tags[0].Name), Columns: []conllu.Column{conllu.UPOS}}
	}
	return nil
}
