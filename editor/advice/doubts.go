package advice

import (
	"fmt"
)

// A Doubt is a reason to look at a word again.
type Doubt struct {
	Reason    string // may be empty
	Suggested bool   // a correction has made another reading likelier
}

const (
	// sure is the probability under which a reading is doubted. A higher one
	// makes Tab stop at more right words, a lower one pass more wrong ones.
	sure = 0.8
	// sureTag is the same for a tag, which is doubted only if another is likelier.
	sureTag = 0.4
)

// DoubtArc returns the doubt about the arc of a word that has one, or nil.
// displaced says that an edit of another word moved it.
func (a *Advisor) DoubtArc(word int, displaced bool) *Doubt {
	switch {
	case a.oracle == nil:
	case a.HasModel():
		return a.modelsDoubt(word, displaced)
	case displaced:
		return &Doubt{Reason: "An edit moved it."}
	case a.Index.unheardOf(a.Sentence, word):
		return &Doubt{Reason: "No other tree has this label between these tags."}
	}
	return nil
}

func (a *Advisor) modelsDoubt(word int, displaced bool) *Doubt {
	w, ranked := a.Sentence.Word(word), a.Ranked(word)
	if len(ranked) == 0 {
		return nil
	}
	best, alone, prob := ranked[0], a.alone(word)[0], probAmong(ranked, w.Head, w.Deprel)
	moved := best.Head != alone.Head || best.Deprel != alone.Deprel || displaced
	switch {
	case prob >= sure:
		return nil
	case prob < best.Prob && moved:
		return &Doubt{"After your correction, " + Describe(a.Sentence, best.Head, best.Deprel) + " is likelier.", true}
	case prob < best.Prob && best.Prob > 0.5:
		return &Doubt{Reason: "The parser prefers " + Describe(a.Sentence, best.Head, best.Deprel) + "."}
	}
	return new(Doubt)
}

// DoubtTag returns the model's doubt about a word's UPOS, or nil.
func (a *Advisor) DoubtTag(word int) *Doubt {
	tag := a.Sentence.Word(word).UPOS
	if !a.HasModel() || tag == "" {
		return nil
	}
	if tags := a.analysis.UPOS(word); len(tags) > 0 && tags[0].Name != tag && probOf(tags, tag) < sureTag {
		return &Doubt{Reason: fmt.Sprintf("The parser would tag it %s.", tags[0].Name)}
	}
	return nil
}
