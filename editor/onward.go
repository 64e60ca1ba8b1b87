package editor

import (
	"rehang/conllu"
	"rehang/editor/advice"
)

// Errors come together in a tree. On EWT's development set a word beside a corrected arc
// is wrong about this much oftener than the model thinks, and so is one that is starred.
const nearOdds, starredOdds = 3, 8

// goesOn reports whether a pick that has just been made takes the cursor to the next error.
// It does not leave a word that has more to look at, or that the person was sent to.
func (s *Session) goesOn() bool {
	b := s.Buffer
	return !s.Stay && s.Role == Annotating && len(s.walk.Hits) == 0 && b.Hints.HasModel() && !b.Hints.HasMorphology() &&
		b.beforeLastStep() != nil && b.Marks[b.Word()-1].Kind == Unmarked
}

// goOn goes from the word just corrected to the likeliest error, if any word is in doubt.
func (s *Session) goOn() {
	b := s.Buffer
	next, w := b.likeliestError(), b.Node()
	if next == 0 {
		return
	}
	if s.Message.Text == "" {
		s.Say("%q is now %s. On to the likeliest error.", w.Form, advice.Describe(b.Sentence(), w.Head, w.Deprel))
	}
	b.GoWord(next)
}

// likeliestError returns a marked word, or 0. A mere doubt no longer counts once the person has been there and left it.
func (b *Buffer) likeliestError() (word int) {
	at, head, former := b.Word(), b.Node().Head, b.beforeLastStep().Head
	most := 0.0
	for i, w := range b.Sentence().Words {
		id, kind := i+1, b.arcMarks[i].Kind
		if kind == Unmarked || b.settled[i].has(conllu.Head) || kind == Unsure && b.passed[id] {
			continue
		}
		prob := min(max(b.Hints.Prob(id), 0.001), 0.999)
		odds := (1 - prob) / prob
		if kind > Unsure {
			odds *= starredOdds
		}
		if id == head || w.Head == at || head != former && (id == former || w.Head == former) {
			odds *= nearOdds
		}
		if odds > most {
			word, most = id, odds
		}
	}
	return word
}
