package editor

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/treebank"
)

// takeVersion gives the word under the cursor all that an annotation has for it.
func (b *Buffer) takeVersion(v *Compared) error {
	word := b.Word()
	theirs, _ := v.Word(word)
	if forms, differ := v.Words(word); differ {
		return b.takeWords(v, forms)
	}
	if slices.ContainsFunc(b.Comparison.Versions, func(o Compared) bool { _, d := o.Words(word); return d && !o.wordsSettled(b.settled, word) }) {
		return b.decideWords(word, "kept the words", b.Sentence())
	}
	if theirs.Head == conllu.NoHead {
		return errors.New("that reading hangs from a word that is no longer there; choose a head")
	}
	var moved []int
	err := b.edit(b.decision(&theirs), func(t *conllu.Sentence) (err error) {
		moved, err = graft(t, v, word)
		for _, c := range b.opts.Columns {
			if c != conllu.Head && c != conllu.Deprel && err == nil && t.Word(word).Get(c) != theirs.Get(c) {
				err = t.Set(conllu.RowID{NodeID: b.Cursor}, c, theirs.Get(c))
			}
		}
		return err
	})
	if err == nil {
		b.sayMoved(moved)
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
		trial.SetArc(id, w.Head, w.Deprel)
		if id != word {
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

// takeWords makes the sentence divide the text as v does at the cursor.
func (b *Buffer) takeWords(v *Compared, forms []string) error {
	first, last := b.Word(), b.Word()
	for v.to[b.Word()] == conllu.NoHead && v.to[first-1] == conllu.NoHead {
		first--
	}
	for v.to[b.Word()] == conllu.NoHead && last+1 < len(v.to) && v.to[last+1] == conllu.NoHead {
		last++
	}
	stretches := 0
	for id := 1; id < len(v.to); id++ {
		if _, differ := v.Words(id); differ && (id < first || id > last) {
			stretches++
		}
	}
	var next *conllu.Sentence
	if stretches == 0 && !slices.ContainsFunc(b.settled, func(s settlement) bool { return s.has(conllu.Head) }) { // their tree has the right arcs for their words
		next = b.withUncomparedCells(v.Sentence)
	} else {
		next = b.Sentence().Clone()
		if err := respell(next, first, last, forms); err != nil {
			return err
		}
	}
	return b.decideWords(min(first, len(next.Words)), "words "+strings.Join(forms, " "), next)
}

// withUncomparedCells returns an annotation with the present sentence's comments and
// columns that are not compared, in which other people's changes have been merged.
func (b *Buffer) withUncomparedCells(annotation *conllu.Sentence) *conllu.Sentence {
	ofTheTree := []conllu.Column{conllu.ID, conllu.Form, conllu.Head, conllu.Deprel, conllu.Deps}
	return conllu.Take(annotation, b.Sentence(), func(cell conllu.Cell) bool {
		return cell.IsComment() || !slices.Contains(ofTheTree, cell.Column) && !b.Comparison.covers(cell)
	})
}

// decideWords records that the text is divided at a word as it is in next.
func (b *Buffer) decideWords(word int, what string, next *conllu.Sentence) error {
	b.alternatives = nil
	if caveats := next.TakeCaveats(); len(caveats) > 0 {
		defer b.host.say("%s", withCaveats("Done.", caveats))
	}
	b.push(step{sentence: next, kind: treebank.Divided, word: word, summary: "divided " + summarize(word, next.Word(word).Form, what)})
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
