package editor

import (
	"fmt"
	"slices"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor/advice"
)

// A MarkKind is a reason to look at a word. Later ones are graver.
type MarkKind uint8

// The kinds of mark.
const (
	Unmarked  MarkKind = iota
	Unsure             // the model doubts its reading, or an edit moved it
	Suggested          // a correction has made another reading likelier
	Broken             // it breaks a rule, or is not in the tree
	Differs            // the versions differ on it, and it is not yet settled
)

// A Mark draws the eye to a word.
type Mark struct {
	Kind   MarkKind
	Reason string
}

// mark works out the advice, faults and marks for the sentence as it stands.
func (b *Buffer) mark() {
	t := b.Sentence()
	b.settled = b.history.settled()
	subject := advice.Subject{ID: b.Task.ID, Sentence: t, Scheme: b.opts.Scheme}
	for i, w := range t.Words {
		if b.settled[i].has(conllu.Head) && w.Head != conllu.NoHead {
			subject.Settled = append(subject.Settled, i+1)
		}
	}
	awaited := b.Hints.Awaits
	b.Hints = b.host.hints(subject)
	if b.Hints.Awaits != awaited {
		b.alternatives = nil
	}
	b.Comparison.follow(&b.history, b.settled)
	b.Faults, b.Marks = b.opts.Scheme.Check(t), make([]Mark, len(t.Words))
	raise := func(word int, m Mark) {
		if at := &b.Marks[max(word, 1)-1]; m.Kind > at.Kind {
			*at = m
		}
	}
	for _, f := range b.Faults {
		if f.Severity == scheme.Error {
			raise(f.Word, Mark{Broken, f.Message})
		}
	}
	for i, w := range t.Words {
		if w.Head == conllu.NoHead {
			raise(i+1, Mark{Broken, "It has no head yet."})
		} else if !b.Finished() && !b.Comparison.Agreed(i+1) {
			raise(i+1, b.doubt(i+1))
		}
	}
	for _, f := range b.Faults {
		raise(f.Word, Mark{Unsure, f.Message})
	}
	for _, st := range b.history.done {
		for _, arc := range st.review {
			if word := max(arc.Dependent.Word, 1); t.Node(arc.Dependent) != nil && slices.Contains(t.ArcsTo(arc.Dependent), arc) && b.settled[word-1] != settledAll {
				raise(word, Mark{Unsure, fmt.Sprintf("Its enhanced arc %s may no longer hold.", arc)})
			}
		}
	}
	b.Comparison.mark(raise)
}

// doubt returns the mark that the model or the counts give a word that has a head.
func (b *Buffer) doubt(word int) Mark {
	var doubt *advice.Doubt
	settled := b.settled[word-1]
	if !settled.has(conllu.Head) {
		doubt = b.Hints.DoubtArc(word, settled&displaced != 0)
	}
	if doubt == nil && !settled.has(conllu.UPOS) && slices.Contains(b.opts.Columns, conllu.UPOS) {
		doubt = b.Hints.DoubtTag(word)
	}
	switch {
	case doubt == nil:
		return Mark{}
	case doubt.Suggested:
		return Mark{Suggested, doubt.Reason}
	}
	return Mark{Unsure, doubt.Reason}
}
