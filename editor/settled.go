package editor

import (
	"strings"

	"rehang/conllu"
)

// A settlement is the set of a word's columns that the person has set or confirmed.
type settlement uint16

const (
	settledArc   settlement = 1<<conllu.Head | 1<<conllu.Deprel
	settledAll   settlement = 1<<(conllu.Misc+1) - 1
	settledWords settlement = 1 << conllu.ID // only a decision settles how the text is divided
	displaced    settlement = 1 << 15        // its arc was moved to keep a tree
)

func (s settlement) has(c conllu.Column) bool { return s&(1<<c) != 0 }

// settle works out from the steps which columns of which words the person has set.
func (sh *Sheet) settle() {
	before := sh.done[0].sentence
	settled := make([]settlement, len(before.Words))
	for _, st := range sh.done[1:] {
		subject, decided := st.subject()
		next := make([]settlement, len(st.sentence.Words))
		same := before.SameWords(st.sentence)
		for i, from := range align(st.sentence, before)[1:] {
			if from == conllu.NoHead {
				continue
			}
			next[i] = settled[from-1]
			switch changed := changedColumns(before.Word(from), st.sentence.Word(i+1)); {
			case !same:
			case st.summary == suggestedSummary: // the model's, and still open to doubt
			case subject == 0 || subject == i+1:
				next[i] |= changed
			case changed&settledArc != 0:
				next[i] = next[i]&^settledArc | displaced
			}
		}
		switch {
		case decided && same:
			next[subject-1] = settledAll
		case subject > 0 && (!same || strings.HasPrefix(st.summary, dividedPrefix)):
			next[subject-1] |= settledWords
		}
		settled, before = next, st.sentence
	}
	sh.settled, sh.fixed = settled, nil
	for i, w := range before.Words {
		if settled[i].has(conllu.Head) && w.Head != conllu.NoHead {
			sh.fixed = append(sh.fixed, i+1)
		}
	}
}

// changedColumns compares two words. The head and the label count as one.
func changedColumns(a, b *conllu.Word) (changed settlement) {
	if a.Head != b.Head || a.Deprel != b.Deprel {
		changed = settledArc
	}
	for _, c := range []conllu.Column{conllu.Lemma, conllu.UPOS, conllu.XPOS, conllu.Feats, conllu.Deps, conllu.Misc} {
		if a.Get(c) != b.Get(c) {
			changed |= 1 << c
		}
	}
	return changed
}

// align maps the word IDs of a, and 0, to those of b; NoHead where b has no such
// word. Words match if they are spelled alike, and come in the same order.
func align(a, b *conllu.Sentence) []int {
	to := make([]int, len(a.Words)+1)
	if a.SameWords(b) {
		for i := range to {
			to[i] = i
		}
		return to
	}
	i, j := 0, 0
	for i < len(a.Words) {
		di, dj := resync(a.Words[i:], b.Words[j:])
		for ; di > 0; di-- {
			i++
			to[i] = conllu.NoHead
		}
		if j += dj; i < len(a.Words) {
			i, j = i+1, j+1
			to[i] = j
		}
	}
	return to
}

// resync returns the fewest words to skip in a and b for them to begin alike.
func resync(a, b []conllu.Word) (skipA, skipB int) {
	for total := range len(a) + len(b) - 1 {
		for i := max(0, total-len(b)+1); i <= min(total, len(a)-1); i++ {
			if a[i].Form == b[total-i].Form {
				return i, total - i
			}
		}
	}
	return len(a), len(b)
}
