package editor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/internal/report"
	"rehang/parser"
)

// Edit changes a copy of the sentence and, if that succeeds and makes a
// difference, saves it as one undo step. what says what was done to the word
// under the cursor.
func (s *Session) Edit(what string, change func(*conllu.Sentence) error) error {
	sh := s.Sheet
	summary := summarize(sh.Cursor.Word, sh.Node().Form, what)
	if sh.Word() == 0 {
		summary = fmt.Sprintf("empty node %s: %s", sh.Cursor, what)
	}
	return s.EditSentence(summary, change)
}

// EditSentence is Edit for a change that is not about one word.
func (s *Session) EditSentence(summary string, change func(*conllu.Sentence) error) error {
	sh := s.Sheet
	before := sh.Sentence()
	after := before.Clone()
	if err := change(after); err != nil {
		return err
	}
	st := step{sentence: after, summary: summary}
	switch _, decided := st.subject(); {
	case s.Files && after.Layout() != before.Layout():
		return errors.New("this file has no such column; add it to its global.columns first")
	case before.CheckTree() == nil && notTree(after):
		return fmt.Errorf("that would leave no tree: %w", after.CheckTree())
	case !decided && after.String() == before.String():
		return nil
	}
	sh.push(st)
	s.changed(Edit, summary, before)
	return nil
}

// notTree reports whether the heads of s fail to make a tree.
func notTree(s *conllu.Sentence) bool {
	fault, ok := errors.AsType[*conllu.TreeError](s.CheckTree())
	return ok && fault.Fault != conllu.Unlabelled
}

// changed saves the sheet's new state, and brings all that depends on it up to date.
func (s *Session) changed(action Action, summary string, before *conllu.Sentence) {
	sh := s.Sheet
	s.save(action, summary, before)
	s.finished, sh.warned = 0, false
	if !before.SameWords(sh.Sentence()) {
		sh.alternatives = nil
	}
	sh.Go(sh.Cursor)
	s.advise()
}

// Attach gives the word under the cursor a head, and the likeliest label for it.
func (s *Session) Attach(head int) error { return s.setArc(head, s.LabelWith(head)) }

// LabelWith returns the label that Attach would give.
func (s *Session) LabelWith(head int) string {
	if w := s.Sheet.Node(); head == w.Head && w.Deprel != "" {
		return w.Deprel
	}
	return s.bestLabel(s.Sheet.Word(), head)
}

// Relabel gives the word under the cursor a label.
func (s *Session) Relabel(label string) error {
	if !s.Scheme.Allows(label) {
		return fmt.Errorf("%q is not a label of this scheme", label)
	}
	sh := s.Sheet
	if head := sh.Node().Head; head != conllu.NoHead {
		return s.setArc(head, label)
	}
	return s.Edit(label, func(t *conllu.Sentence) error {
		_, err := t.Relabel(sh.Word(), label)
		return err
	})
}

func (s *Session) setArc(head int, label string) error {
	sh := s.Sheet
	word, before := sh.Word(), sh.Sentence()
	if w := sh.Node(); w.Head == head && w.Deprel == label && sh.Marks[word-1].Kind == Differs {
		return s.Keep()
	}
	if head == word || head < 0 || head > len(before.Words) {
		return fmt.Errorf("word %d cannot depend on %d", word, head)
	}
	var effect conllu.Effect
	err := s.Edit(Describe(before, head, label), func(t *conllu.Sentence) (err error) {
		if head == t.Word(word).Head {
			effect, err = t.Relabel(word, label)
			return err
		}
		effect, err = t.Attach(word, head, label)
		for _, old := range effect.Moved {
			if head == 0 && sh.analysis != nil { // the old root needs a label of its own
				t.SetArc(old, word, s.bestLabel(old, word))
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	if s.sayMoved(effect.Moved); len(effect.Review) > 0 {
		sh.done[len(sh.done)-1].review = effect.Review
		s.mark()
	}
	return nil
}

// sayMoved tells of the words that an edit moved to keep a tree.
func (s *Session) sayMoved(words []int) {
	t := s.Sheet.Sentence()
	var parts []string
	for _, id := range words {
		w := t.Word(id)
		parts = append(parts, fmt.Sprintf("%q is now %s", w.Form, Describe(t, w.Head, w.Deprel)))
	}
	if len(parts) > 0 {
		s.Say("To keep a tree, %s.", strings.Join(parts, ", "))
	}
}

// Describe puts an arc of s in words: "nsubj of good".
func Describe(s *conllu.Sentence, head int, label string) string {
	switch head {
	case conllu.NoHead:
		return "unattached"
	case 0:
		return cmp.Or(label, "root")
	}
	return cmp.Or(label, "dependent") + " of " + s.Word(head).Form
}

// Take gives the word under the cursor its nth alternative, counting from 1.
// If that settles a difference, the cursor goes on to the next.
func (s *Session) Take(n int) error {
	sh := s.Sheet
	alternatives := s.Alternatives()
	if n > len(alternatives) {
		return fmt.Errorf("this word has no alternative %d", n)
	}
	word := sh.Word()
	differed := sh.Marks[word-1].Kind == Differs
	var err error
	if a := alternatives[n-1]; a.From != nil {
		err = s.takeVersion(a.From)
	} else {
		err = s.setArc(a.Head, a.Deprel)
	}
	if err == nil && differed && sh.Word() == word && sh.Marks[word-1].Kind != Differs {
		s.nextDifference()
	}
	return err
}

// Keep confirms the word under the cursor as it stands, which clears its doubt or settles its difference.
func (s *Session) Keep() error {
	sh := s.Sheet
	w := sh.Node()
	if kind := sh.Marks[sh.Word()-1].Kind; kind == Unmarked || kind == Broken || sh.Finished() {
		return nil
	}
	summary := decidedPrefix + summarize(sh.Word(), w.Form, Describe(sh.Sentence(), w.Head, w.Deprel))
	return s.EditSentence(summary, func(*conllu.Sentence) error { return nil })
}

// TakeSuggestions takes the reading that is suggested for each word marked
// Suggested, and attaches and tags the words that lack a head or a tag, as one undo step.
func (s *Session) TakeSuggestions() error {
	sh := s.Sheet
	var words []int
	ranked := make(map[int][]parser.Reading)
	for i, w := range sh.Sentence().Words {
		if sh.Marks[i].Kind == Suggested || w.Head == conllu.NoHead {
			if ranked[i+1] = s.rank(i + 1); len(ranked[i+1]) > 0 {
				words = append(words, i+1)
			}
		}
	}
	// The surest go first, and the others fit round them.
	slices.SortStableFunc(words, func(a, b int) int { return cmp.Compare(ranked[b][0].Prob, ranked[a][0].Prob) })
	before := sh.Sentence()
	err := s.EditSentence(suggestedSummary, func(t *conllu.Sentence) error {
		for _, word := range words {
			if at := slices.IndexFunc(ranked[word], func(r parser.Reading) bool { return fits(t, word, r.Head) }); at >= 0 {
				t.SetArc(word, ranked[word][at].Head, ranked[word][at].Deprel)
			}
		}
		for _, word := range s.untagged() {
			if tags := s.likelyTags(word); len(tags) > 0 {
				t.Word(word).UPOS = tags[0].Name
			}
		}
		return nil
	})
	if sh.alternatives = nil; err == nil && sh.Sentence() == before {
		return errors.New("nothing is suggested just now")
	}
	return err
}

// untagged returns the words that lack a tag, if tags are annotated.
func (s *Session) untagged() (words []int) {
	for i := range s.Sheet.Sentence().Words {
		if slices.Contains(s.Columns, conllu.UPOS) && tagOf(s.Sheet.Sentence().Word(i+1)) == "" {
			words = append(words, i+1)
		}
	}
	return words
}

const suggestedSummary = "took the suggestions"

// fits reports whether word can take the head without moving any other word.
func fits(s *conllu.Sentence, word, head int) bool {
	if head == 0 {
		return s.Root() == 0 || s.Root() == word
	}
	return !s.Dominates(word, head)
}

// Set changes a column of the word or empty node under the cursor.
func (s *Session) Set(column conllu.Column, value string) error {
	row := conllu.RowID{NodeID: s.Sheet.Cursor}
	what := fmt.Sprintf("%s %s", column, cmp.Or(value, "unset"))
	return s.Edit(what, func(t *conllu.Sentence) error { return t.Set(row, column, value) })
}

// Finish records the sentence as checked, or as decided, and opens the next.
// It goes instead to what stands in the way: a word that is not in the tree or
// an open difference. It asks once about an error of validation.
func (s *Session) Finish() error {
	sh := s.Sheet
	if fault, ok := errors.AsType[*conllu.TreeError](sh.Sentence().CheckTree()); ok {
		sh.GoWord(fault.Word)
		return fmt.Errorf("not a tree yet: %w", fault)
	}
	if n := sh.Count(Differs); n > 0 && s.Role == Adjudicating {
		if sh.Marks[max(sh.Cursor.Word, 1)-1].Kind != Differs {
			sh.NextMark(1)
		}
		return fmt.Errorf("differences still open: %d; take a reading, or keep the word as it is", n)
	}
	if sh.Finished() {
		s.onward()
		return nil
	}
	if i := slices.IndexFunc(sh.Faults, func(f scheme.Fault) bool { return f.Severity == scheme.Error }); i >= 0 && !sh.warned {
		sh.warned = true
		sh.GoWord(sh.Faults[i].Word)
		return fmt.Errorf("this breaks a rule: %s. Finish anyway? Then press the same key again", sh.Faults[i].Message)
	}
	summary := "finished"
	if s.Role == Adjudicating {
		summary = sh.Reason
	}
	sh.push(step{sentence: sh.Sentence(), finished: true, summary: cmp.Or(summary, "decided")})
	s.save(Finish, summary, sh.Sentence())
	s.mark()
	untagged := len(s.untagged())
	s.onward(func() {
		if s.finished = sh.Task.ID; untagged > 0 && !s.Files && s.Message.Text == "" {
			s.Say("Finished, with %s untagged. Undo reopens it.", report.Count(untagged, "word"))
		}
	})
	return nil
}
