package editor

import (
	"slices"

	"rehang/conllu"
	"rehang/treebank"
)

// A history is the states that a sentence has been through, for undo and redo.
type history struct {
	done, undone []step           // done[0] is where the work began, and the last is the present
	resegment    *treebank.Undone // what Redo repeats once no step is left to redo
}

// A step is a state of the sentence, and what led to it.
type step struct {
	sentence *conllu.Sentence
	finished bool
	kind     treebank.Kind
	word     int // that the edit was asked of, or 0
	summary  string

	review  []conllu.Arc // enhanced arcs that it has put in doubt
	decides *dispute
}

// replayed returns the history that a task's revisions make from start.
func replayed(task *treebank.Task, start *conllu.Sentence) history {
	h := history{done: []step{{sentence: start}}}
	earlier := len(task.Own)
	for task.Undone != nil && earlier > 0 && task.Own[earlier-1].Time.After(task.Undone.Time) {
		earlier--
	}
	h.replay(task.Own[:earlier])
	if task.Undone != nil {
		h.undone, h.resegment = nil, task.Undone
	}
	h.replay(task.Own[earlier:])
	if now, last := task.Sentence, h.present().sentence; now != nil && !now.Equal(last) {
		h.reset(step{sentence: now, finished: task.State == treebank.Finished})
	}
	return h
}

func (h *history) replay(revisions []treebank.Revision) {
	for _, r := range revisions {
		st := step{sentence: r.Sentence, finished: r.Finished, kind: r.Kind, word: r.Word, summary: r.Summary}
		switch {
		case r.Action == treebank.Edit || r.Action == treebank.Finish:
			h.push(st)
		case r.Action == treebank.Undo && len(h.done) > 1:
			shift(&h.done, &h.undone)
		case r.Action == treebank.Redo && len(h.undone) > 0:
			shift(&h.undone, &h.done)
		default:
			h.reset(st)
		}
	}
}

func (h *history) present() *step { return &h.done[len(h.done)-1] }

func (h *history) push(st step) { h.done, h.undone, h.resegment = append(h.done, st), nil, nil }

// reset makes st the only step.
func (h *history) reset(st step) { *h = history{done: []step{st}} }

// rebegin forgets the steps up to the last finished one, if there is one, and begins at start instead.
func (h *history) rebegin(start *conllu.Sentence) {
	for i, st := range slices.Backward(h.done) {
		if st.finished {
			*h = history{done: append([]step{{sentence: start}}, h.done[i+1:]...)}
			return
		}
	}
}

// shift moves the last step of one stack to the other, and returns it.
func shift(from, to *[]step) step {
	st := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, st)
	return st
}

// A settlement is the set of a word's columns that the person has set or confirmed.
type settlement uint16

const (
	settledArc   settlement = 1<<conllu.Head | 1<<conllu.Deprel
	settledAll   settlement = 1<<(conllu.Misc+1) - 1
	settledWords settlement = 1 << conllu.ID // only a decision settles how the text is divided
	displaced    settlement = 1 << 15        // its arc was moved to keep a tree
	renewed      settlement = 1 << 14        // an edit of the words made it, or respelled it
)

func (s settlement) has(c conllu.Column) bool { return s&(1<<c) != 0 }

// settled works out from the steps which columns of which words the person has set.
func (h *history) settled() []settlement {
	before := h.done[0].sentence
	settled := make([]settlement, len(before.Words))
	for _, st := range h.done[1:] {
		next := make([]settlement, len(st.sentence.Words))
		same := before.SameWords(st.sentence)
		for i, from := range align(st.sentence, before)[1:] {
			if from == conllu.NoHead {
				next[i] = renewed
				continue
			}
			next[i] |= settled[from-1]
			if w := st.sentence.Word(i + 1); w.Deprel == "goeswith" && w.Head > 0 && before.Word(from).Deprel != w.Deprel {
				next[w.Head-1] |= renewed
			}
			switch changed := changedColumns(before.Word(from), st.sentence.Word(i+1)); {
			case !same, st.decides != nil:
			case st.kind == treebank.Suggested: // the model's, and still open to doubt
				next[i] &^= displaced
			case st.word == 0 || st.word == i+1:
				next[i] |= changed
			case changed&settledArc != 0:
				next[i] = next[i]&^settledArc | displaced
			}
		}
		switch {
		case st.word < 1 || st.word > len(next) || st.decides != nil:
		case st.kind == treebank.Decided && same:
			next[st.word-1] = settledAll
		case !same || st.kind == treebank.Divided:
			next[st.word-1] |= settledWords
		}
		settled, before = next, st.sentence
	}
	return settled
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
