package editor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor/advice"
	"rehang/treebank"
)

// Edit changes a copy of the sentence and, if that succeeds and makes a
// difference, saves it as one undo step. what says what was done to the word
// under the cursor.
func (b *Buffer) Edit(what string, change func(*conllu.Sentence) error) error {
	st := step{word: b.Word(), summary: summarize(b.Cursor.Word, b.Node().Form, what)}
	if b.Word() == 0 {
		st.summary = fmt.Sprintf("empty node %s: %s", b.Cursor, what)
	}
	return b.edit(st, change)
}

// EditSentence is Edit for a change that is not about one word.
func (b *Buffer) EditSentence(summary string, change func(*conllu.Sentence) error) error {
	return b.edit(step{summary: summary}, change)
}

func summarize(word int, form, what string) string {
	return fmt.Sprintf("word %d %q: %s", word, form, what)
}

// edit completes a step with the changed sentence, and takes it. A decision is a step even if it changes nothing.
func (b *Buffer) edit(st step, change func(*conllu.Sentence) error) error {
	before, after := b.Sentence(), b.Sentence().Clone()
	after.TakeCaveats() // they were not of this edit
	if err := change(after); err != nil {
		return err
	}
	caveats := after.TakeCaveats()
	switch {
	case b.opts.Files && after.Layout() != before.Layout():
		return errors.New("this file has no such column; add it to its global.columns first")
	case before.CheckTree() == nil && notTree(after):
		return fmt.Errorf("that would leave no tree: %w", after.CheckTree())
	case st.kind != treebank.Decided && st.decides == nil && after.Equal(before):
		return nil
	}
	st.sentence = after
	b.push(st)
	if len(caveats) > 0 {
		b.host.say("%s", withCaveats("Done.", caveats))
	}
	return nil
}

// withCaveats adds to a message what could not follow an edit.
func withCaveats(message string, caveats []string) string {
	const most = 4 // or they would push the tree off the screen
	if len(caveats) > most {
		caveats = append(caveats[:most:most], fmt.Sprintf("and %d more", len(caveats)-most))
	}
	if len(caveats) > 0 {
		message += " To check: " + strings.Join(caveats, "; ") + "."
	}
	return message
}

// notTree reports whether the heads of s fail to make a tree.
func notTree(s *conllu.Sentence) bool {
	fault, ok := errors.AsType[*conllu.TreeError](s.CheckTree())
	return ok && fault.Fault != conllu.Unlabelled
}

// push takes a step.
func (b *Buffer) push(st step) {
	before, c := b.Sentence(), treebank.Change{Action: treebank.Edit, Kind: st.kind, Word: st.word, Summary: st.summary}
	if st.finished {
		c.Action = treebank.Finish
	}
	b.history.push(st)
	b.changed(c, before)
}

// changed completes c with the new state, saves it, and brings all that depends on it up to date.
func (b *Buffer) changed(c treebank.Change, before *conllu.Sentence) {
	c.ID, c.Sentence, c.Finished = b.Task.ID, b.Sentence(), b.Finished()
	b.host.save(c, before)
	b.warned = false
	if !advice.SameReading(before, c.Sentence) || c.Word > 0 && before.Word(c.Word).UPOS != c.Sentence.Word(c.Word).UPOS && c.Kind != treebank.Decided {
		b.alternatives = nil
	}
	b.Go(b.Cursor)
	if !before.SameWords(c.Sentence) {
		clear(b.passed)
	}
	b.mark()
}

// travel undoes or redoes a step.
func (b *Buffer) travel(action treebank.Action) {
	before, verb, from, to := b.Sentence(), "undid", &b.history.done, &b.history.undone
	if action == treebank.Redo {
		verb, from, to = "redid", to, from
	}
	st := shift(from, to)
	if st.word > 0 {
		b.GoWord(st.word)
	}
	summary := verb + ": " + cmp.Or(st.summary, "decided")
	b.changed(treebank.Change{Action: action, Summary: summary}, before)
	b.host.say("%s", strings.ToUpper(summary[:1])+summary[1:])
}

// Restore brings back an earlier revision, as a new one.
func (b *Buffer) Restore(r treebank.Revision) error {
	if r.Sentence.Equal(b.Sentence()) {
		return errors.New("the sentence is already so")
	}
	b.alternatives = nil
	b.push(step{sentence: r.Sentence, summary: "restored the revision of " + r.Time.Format("2006-01-02 15:04:05")})
	b.host.say("Restored. Undo takes it back.")
	return nil
}

// Attach gives the word under the cursor a head, and the likeliest label for it.
func (b *Buffer) Attach(head int) error {
	b.alternatives = nil
	return b.setArc(head, b.LabelWith(head))
}

// LabelWith returns the label that Attach would give. One that the person has just chosen stays.
func (b *Buffer) LabelWith(head int) string {
	if w := b.Node(); w.Deprel != "" && (head == w.Head || head != 0 && w.Head != 0 && b.justRelabelled()) {
		return w.Deprel
	}
	return b.Hints.BestLabel(b.Word(), head)
}

// justRelabelled reports whether the last step gave the word under the cursor another label, and not another head.
func (b *Buffer) justRelabelled() bool {
	was := b.beforeLastStep()
	return was != nil && was.Head == b.Node().Head && was.Deprel != b.Node().Deprel
}

// beforeLastStep returns the word under the cursor as it was, if the last step was about that word, or else nil.
func (b *Buffer) beforeLastStep() *conllu.Word {
	done, word := b.history.done, b.Word()
	if len(done) < 2 || word == 0 || b.history.present().word != word || !done[len(done)-2].sentence.SameWords(b.Sentence()) {
		return nil
	}
	return done[len(done)-2].sentence.Word(word)
}

// Relabel gives the word under the cursor a label.
func (b *Buffer) Relabel(label string) error {
	if !b.opts.Scheme.Allows(label) {
		return fmt.Errorf("%q is not a label of this scheme", label)
	}
	b.alternatives = nil
	if head := b.Node().Head; head != conllu.NoHead {
		return b.setArc(head, label)
	}
	return b.Edit(label, func(t *conllu.Sentence) error {
		_, err := t.Relabel(b.Word(), label)
		return err
	})
}

func (b *Buffer) setArc(head int, label string) error {
	word, before := b.Word(), b.Sentence()
	if w := b.Node(); w.Head == head && w.Deprel == label && b.Marks[word-1].Kind == Differs && b.Dispute() == nil {
		return b.Keep()
	}
	if head == word || head < 0 || head > len(before.Words) {
		return fmt.Errorf("word %d cannot depend on %d", word, head)
	}
	var effect conllu.Effect
	err := b.Edit(advice.Describe(before, head, label), func(t *conllu.Sentence) (err error) {
		if head == t.Word(word).Head {
			effect, err = t.Relabel(word, label)
			return err
		}
		effect, err = t.Attach(word, head, label)
		for _, old := range effect.Moved {
			if head == 0 && b.Hints.HasModel() { // the old root needs a label of its own
				t.SetArc(old, word, b.Hints.BestLabel(old, word))
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	b.sayMoved(effect.Moved)
	if len(effect.Review) > 0 {
		b.history.present().review = effect.Review
		b.mark()
	}
	return nil
}

// sayMoved tells of the words that an edit moved to keep a tree.
func (b *Buffer) sayMoved(words []int) {
	t := b.Sentence()
	var parts []string
	for _, id := range words {
		w := t.Word(id)
		parts = append(parts, fmt.Sprintf("%q is now %s", w.Form, advice.Describe(t, w.Head, w.Deprel)))
	}
	if len(parts) > 0 {
		b.host.say("To keep a tree, %s.", strings.Join(parts, ", "))
	}
}

// TakeSuggestions takes what is suggested for the words marked Suggested, which is one
// tree, and attaches and tags the words that lack a head or a tag, as one undo step.
func (b *Buffer) TakeSuggestions() error {
	if b.Hints.Awaits != Nothing {
		return ErrNoHints
	}
	before, retagged := b.Sentence(), b.untagged()
	b.markTags()
	for i, doubt := range b.tagDoubts {
		if doubt != nil && doubt.Suggested {
			retagged = append(retagged, i+1)
		}
	}
	b.alternatives = nil
	err := b.edit(step{kind: treebank.Suggested, summary: "took the suggestions"}, func(t *conllu.Sentence) error {
		b.Hints.Suggest(t, retagged)
		return nil
	})
	if err == nil && b.Sentence() == before {
		return errors.New("nothing is suggested just now")
	}
	return err
}

// untagged returns the words that lack a tag, if tags are annotated.
func (b *Buffer) untagged() (words []int) {
	for i, w := range b.Sentence().Words {
		if w.UPOS == "" && w.XPOS == "" && slices.Contains(b.opts.Columns, conllu.UPOS) {
			words = append(words, i+1)
		}
	}
	return words
}

// Set changes a column of the word or empty node under the cursor.
func (b *Buffer) Set(column conllu.Column, value string) error {
	row := conllu.RowID{NodeID: b.Cursor}
	what := fmt.Sprintf("%s %s", column, cmp.Or(value, "unset"))
	return b.Edit(what, func(t *conllu.Sentence) error { return t.Set(row, column, value) })
}

// finish records the sentence as checked, or as decided, unless it is so already.
// It goes instead to what stands in the way: a word that is not in the tree or
// an open difference. It asks once about an error of validation.
func (b *Buffer) finish() error {
	if fault, ok := errors.AsType[*conllu.TreeError](b.Sentence().CheckTree()); ok {
		b.GoWord(fault.Word)
		return fmt.Errorf("not a tree yet: %w", fault)
	}
	if n := b.Count(Differs); n > 0 && (b.opts.Role == Adjudicating || len(b.Comparison.open) > 0) {
		if b.Marks[max(b.Cursor.Word, 1)-1].Kind != Differs {
			b.NextMark(1)
		}
		return fmt.Errorf("differences still open: %d; take a reading, or keep the word as it is", n)
	}
	if b.Finished() {
		return nil
	}
	if i := slices.IndexFunc(b.Faults, func(f scheme.Fault) bool { return f.Severity == scheme.Error }); i >= 0 && !b.warned {
		b.warned = true
		b.GoWord(b.Faults[i].Word)
		var then string
		if !b.opts.Files && b.opts.Role != Adjudicating {
			then = ", and it goes to an adjudicator"
		}
		return fmt.Errorf("this breaks a rule: %s. Finish anyway? Then press the same key again%s", b.Faults[i].Message, then)
	}
	summary := "finished"
	if b.opts.Role == Adjudicating {
		summary = b.Reason
	}
	b.push(step{sentence: b.Sentence(), finished: true, summary: summary})
	return nil
}
