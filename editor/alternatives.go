package editor

import (
	"errors"
	"fmt"

	"rehang/conllu"
	"rehang/editor/advice"
	"rehang/parser"
	"rehang/treebank"
)

// An Alternative is a reading of the word under the cursor that one key takes.
type Alternative struct {
	parser.Reading
	From *Compared // the annotation that has it; nil for the model's
}

// MaxAlternatives is the number of digit keys.
const MaxAlternatives = 9

// Alternatives returns the other readings of the word under the cursor: the
// annotators' if they differ on it, or else the one that it has just left, and then the
// likeliest. Taking one leaves the list as it is.
func (b *Buffer) Alternatives() []Alternative {
	word := b.Word()
	if b.alternatives != nil || word == 0 {
		return b.alternatives
	}
	var annotated []parser.Reading
	versions := b.Comparison.Versions
	for i := 0; i < len(versions) && !b.Comparison.Agreed(word); i++ {
		w, _ := versions[i].Word(word)
		annotated = append(annotated, parser.Reading{Head: w.Head, Deprel: w.Deprel})
	}
	first := annotated
	if was, w := b.beforeLastStep(), b.Node(); first == nil && was != nil && was.Head != conllu.NoHead && (was.Head != w.Head || was.Deprel != w.Deprel) {
		first = []parser.Reading{{Head: was.Head, Deprel: was.Deprel}}
	}
	readings := b.Hints.Alternatives(word, first...)
	b.alternatives = make([]Alternative, min(len(readings), MaxAlternatives))
	for i := range b.alternatives {
		b.alternatives[i].Reading = readings[i]
		if i < len(annotated) {
			b.alternatives[i].From = &versions[i]
		}
	}
	return b.alternatives
}

// Dispute returns the cell that is next to be decided at the cursor, or nil. While
// there is one, its values take the place of the alternatives.
func (b *Buffer) Dispute() *Dispute { return b.Comparison.disputeAt(b.Word()) }

// take gives the word under the cursor its nth alternative, or its disputed cell its nth value, counting from 1.
func (b *Buffer) take(n int) error {
	if d := b.Dispute(); d != nil {
		return b.takeValue(d, n)
	}
	alternatives := b.Alternatives()
	switch {
	case n > len(alternatives) && b.Hints.Awaits != Nothing:
		return ErrNoHints
	case n > len(alternatives):
		return fmt.Errorf("this word has no alternative %d", n)
	case alternatives[n-1].From != nil:
		return b.takeVersion(alternatives[n-1].From)
	}
	return b.setArc(alternatives[n-1].Head, alternatives[n-1].Deprel)
}

func (b *Buffer) takeValue(d *Dispute, n int) error {
	if n > len(d.Values) {
		return fmt.Errorf("this dispute has no value %d", n)
	}
	value := d.Values[n-1]
	return b.edit(step{summary: "decided " + d.Title, decides: d.origin}, func(t *conllu.Sentence) error {
		if value.Present {
			return nil
		}
		taken := conllu.Take(t, value.from, func(cell conllu.Cell) bool { return cell == d.cell })
		if taken.Equal(t) {
			return errors.New("that value does not fit the rest of the sentence; edit it by hand, or keep it as it is")
		}
		*t = *taken
		return nil
	})
}

// Keep confirms the word under the cursor as it stands, which clears its doubt or settles its difference.
func (b *Buffer) Keep() error {
	if kind := b.Marks[b.Word()-1].Kind; kind == Unmarked || kind == Broken || b.Finished() {
		return nil
	}
	st := b.decision(b.Node())
	if d := b.Dispute(); d != nil {
		st = step{summary: "decided " + d.Title, decides: d.origin}
	}
	return b.edit(st, func(*conllu.Sentence) error { return nil })
}

// decision returns the step that settles the word under the cursor as w.
func (b *Buffer) decision(w *conllu.Word) step {
	return step{kind: treebank.Decided, word: b.Word(), summary: "decided " + summarize(b.Word(), w.Form, advice.Describe(b.Sentence(), w.Head, w.Deprel))}
}
