package editor

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"rehang/conllu"
)

// takeVersion gives the word under the cursor all that an annotation has for it.
func (s *Session) takeVersion(v *Compared) error {
	sh := s.Sheet
	word := sh.Word()
	theirs, _ := v.Word(word)
	if forms, differ := v.Words(word); differ {
		return s.takeWords(v, forms)
	}
	if slices.ContainsFunc(sh.Versions, func(o Compared) bool { _, d := o.Words(word); return d && !sh.wordsSettled(&o, word) }) {
		return s.decideWords(word, "kept the words", sh.Sentence())
	}
	if theirs.Head == conllu.NoHead {
		return errors.New("that reading hangs from a word that is no longer there; choose a head")
	}
	var moved []int
	summary := decidedPrefix + summarize(word, theirs.Form, Describe(sh.Sentence(), theirs.Head, theirs.Deprel))
	err := s.EditSentence(summary, func(t *conllu.Sentence) (err error) {
		moved, err = graft(t, v, word)
		for _, c := range s.Columns {
			if c != conllu.Head && c != conllu.Deprel && err == nil && t.Word(word).Get(c) != theirs.Get(c) {
				err = t.Set(conllu.RowID{NodeID: sh.Cursor}, c, theirs.Get(c))
			}
		}
		return err
	})
	if err == nil {
		s.sayMoved(moved)
	}
	return err
}

// graft gives a word of t its arc in v. Where that would leave no tree, the
// words in the way take their arcs from v too, and are returned.
func graft(t *conllu.Sentence, v *Compared, word int) (moved []int, err error) {
	trial := t.Clone()
	take := func(id int) bool {
		w, _ := v.Word(id)
		if w.Head == conllu.NoHead || w.Head == trial.Word(id).Head && id != word {
			return false
		}
		if trial.SetArc(id, w.Head, w.Deprel); id != word {
			moved = append(moved, id)
		}
		return true
	}
	for progress := take(word); progress && notTree(trial); {
		progress = false
		for id := 1; id <= len(t.Words) && !progress; id++ {
			progress = id != word && (trial.Word(id).Head == 0 && roots(trial) > 1 || trial.Dominates(id, id)) && take(id)
		}
	}
	if !notTree(trial) {
		*t = *trial
		return moved, nil
	}
	w, _ := v.Word(word)
	effect, err := t.Attach(word, w.Head, w.Deprel)
	return effect.Moved, err
}

func roots(s *conllu.Sentence) int {
	n := 0
	for _, w := range s.Words {
		if w.Head == 0 {
			n++
		}
	}
	return n
}

// takeWords makes the sheet divide the text as v does at the cursor.
func (s *Session) takeWords(v *Compared, forms []string) error {
	sh := s.Sheet
	first, last := sh.Word(), sh.Word()
	for v.to[sh.Word()] == conllu.NoHead && v.to[first-1] == conllu.NoHead {
		first--
	}
	for v.to[sh.Word()] == conllu.NoHead && last+1 < len(v.to) && v.to[last+1] == conllu.NoHead {
		last++
	}
	stretches := 0
	for id := 1; id < len(v.to); id++ {
		if _, differ := v.Words(id); differ && (id < first || id > last) {
			stretches++
		}
	}
	next := v.Sentence // where that is the only difference of words, their tree has the right arcs for them
	if stretches > 0 || len(sh.fixed) > 0 {
		next = sh.Sentence().Clone()
		if err := respell(next, first, last, forms); err != nil {
			return err
		}
	}
	return s.decideWords(min(first, len(next.Words)), "words "+strings.Join(forms, " "), next)
}

// decideWords records that the text is divided at a word as it is in next.
func (s *Session) decideWords(word int, what string, next *conllu.Sentence) error {
	sh := s.Sheet
	before, summary := sh.Sentence(), dividedPrefix+summarize(word, next.Word(word).Form, what)
	sh.push(step{sentence: next, summary: summary})
	sh.alternatives = nil
	s.changed(Edit, summary, before)
	sh.GoWord(len(next.Words))
	s.nextDifference()
	return nil
}

// respell replaces the words first to last of s with others: by joining and
// splitting as far as they spell the same text, else by inserting and retyping.
func respell(s *conllu.Sentence, first, last int, forms []string) (err error) {
	for ; last > first && err == nil; last-- {
		err = s.JoinWords(first)
	}
	if len(forms) == 0 {
		return cmp.Or(err, s.DeleteWord(first))
	}
	for i := 0; i < len(forms) && err == nil; i++ {
		switch id, rest := first+i, s.Word(first+i).Form; {
		case i == len(forms)-1:
			err = s.Set(conllu.RowID{NodeID: conllu.NodeID{Word: id}}, conllu.Form, forms[i])
		case strings.HasPrefix(rest, forms[i]) && rest != forms[i]:
			err = s.SplitWord(id, len(forms[i]))
		default:
			err = s.InsertWord(id-1, forms[i])
		}
	}
	return err
}

// nextDifference moves on from a difference that has been settled: along the
// list being worked through, unless the sentence can now be decided.
func (s *Session) nextDifference() {
	switch sh := s.Sheet; {
	case sh.Count(Differs) == 0:
		if s.Message.Text == "" && s.Role == Adjudicating {
			s.Say("No difference is open: finish the sentence to record the decision.")
		}
	case s.walk.route && s.walk.byWord && s.walk.At+1 < len(s.walk.Hits):
		s.visit(s.walk.At + 1)
	default:
		sh.NextMark(1)
	}
}
