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
	Suggested          // a correction, or what has been finished, has made another reading or analysis likelier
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
	b.markArcs()
	b.markTags()
}

// markArcs leaves the doubts about tags to markTags.
func (b *Buffer) markArcs() {
	t := b.Sentence()
	b.settled = b.history.settled()
	b.Comparison.follow(&b.history, b.settled)
	awaited := b.Hints.Awaits
	b.Hints, b.analyses = b.host.hints(b.subject()), nil
	if b.Hints.Awaits != awaited {
		b.alternatives = nil
	}
	b.Faults, b.Marks = append(b.opts.Scheme.Check(t), b.Hints.Novelties()...), make([]Mark, len(t.Words))
	raise := b.raise
	for _, f := range b.Faults {
		if f.Severity == scheme.Error {
			raise(f.Word, Mark{Broken, f.Message})
		}
	}
	for i, w := range t.Words {
		if w.Head == conllu.NoHead {
			raise(i+1, Mark{Broken, "It has no head yet."})
		} else if settled := b.settled[i]; b.open(i+1) && !settled.has(conllu.Head) {
			raise(i+1, markOf(b.Hints.DoubtArc(i+1, settled&displaced != 0)))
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
	b.arcMarks, b.tagDoubts = slices.Clone(b.Marks), make([]*advice.Doubt, len(t.Words))
	b.tagsDue = true
}

// markTags adds the doubts about tags, if they are due. The first time in a sentence
// that takes milliseconds, so a sentence is drawn without them.
func (b *Buffer) markTags() {
	if !b.tagsDue {
		return
	}
	b.tagsDue = false
	for i, settled := range b.settled {
		if b.open(i+1) && settled != settledAll {
			b.tagDoubts[i] = b.Hints.DoubtWord(i + 1)
			if b.tagDoubts[i] == nil {
				b.tagDoubts[i] = b.Hints.DoubtTags(i + 1)
			}
			b.raise(i+1, markOf(b.tagDoubts[i]))
		}
	}
}

// raise gives a word a mark, unless it has a graver one.
func (b *Buffer) raise(word int, m Mark) {
	if at := &b.Marks[max(word, 1)-1]; m.Kind > at.Kind {
		*at = m
	}
}

// open reports whether a word is open to the doubts of the model and the counts.
func (b *Buffer) open(word int) bool { return !b.Finished() && !b.Comparison.Agreed(word) }

// subject returns the sentence as an advisor is to see it.
func (b *Buffer) subject() advice.Subject {
	t, settled := b.Sentence(), b.settled
	s := advice.Subject{ID: b.Task.ID, Sentence: t, Scheme: b.opts.Scheme, Columns: b.opts.Columns}
	s.Settled = func(word int, c conllu.Column) bool { return settled[word-1].has(c) }
	s.Judged = b.Finished() || len(b.Comparison.Versions) > 0
	for i, w := range t.Words {
		if settled[i]&renewed != 0 {
			s.Renewed = append(s.Renewed, i+1)
		}
		if settled[i]&(renewed|displaced) != 0 || w.Head > 0 && settled[w.Head-1]&renewed != 0 {
			s.Loose = append(s.Loose, i+1)
		}
	}
	return s
}

func markOf(doubt *advice.Doubt) Mark {
	switch {
	case doubt == nil:
		return Mark{}
	case doubt.Suggested:
		return Mark{Suggested, doubt.Reason}
	}
	return Mark{Unsure, doubt.Reason}
}

// MarkAt returns the kind of mark that one cell of a word has. Any but a doubt about its lemma, tag or features is its label's.
func (b *Buffer) MarkAt(word int, column conllu.Column) MarkKind {
	switch doubt := b.tagDoubts[word-1]; {
	case column == conllu.Deprel:
		return b.arcMarks[word-1].Kind
	case doubt != nil && slices.Contains(doubt.Columns, column):
		return markOf(doubt).Kind
	}
	return Unmarked
}
