package demo

import (
	"cmp"
	"fmt"
	"slices"

	"rehang/conllu"
	"rehang/editor"
	"rehang/internal/sample"
)

// A lesson is an easy sentence of the sample, which teaches one key.
type lesson struct {
	sentID    string
	wrong     slip // that the person is to correct; word 0 for none
	colleague slip // that there is to adjudicate
	// tip says how to correct the slip once the cursor is on it.
	tip func(b *editor.Buffer, right *conllu.Word) string
}

// A slip is a wrong arc that has been put into a tree on purpose.
type slip struct {
	word, head int
	label      string
}

func (p slip) in(s *conllu.Sentence) *conllu.Sentence {
	s = s.Clone()
	if p.word > 0 {
		s.SetArc(p.word, p.head, p.label)
	}
	return s
}

// The lessons teach Enter, a digit, Tab, h and l.
var lessons = []lesson{
	{"review-bistro-03", slip{}, slip{}, nil},
	{"review-bistro-04", slip{1, 7, "det"}, slip{4, 3, "obl"}, pickTip},
	{"email-budget-04", slip{7, 2, "nmod"}, slip{}, pickTip},
	{"review-bikes-01", slip{3, 7, "amod"}, slip{5, 4, "advmod"}, headTip},
	{"review-bikes-02", slip{4, 2, "iobj"}, slip{}, labelTip},
}

const opening = `Correct each tree, and then finish it. This one is right, so press {finish}.
An arrow leads from a head to its word. {●} is the root, and {▸} your cursor.
Beside a word, {?} is a doubt, {*} a suggestion, and {!} a broken rule.`

const onYourOwn = `The rest are the parser's trees, with its errors. Correct as many as you like.
A capital such as {analysis} takes a lemma, tag and features from the panel.
{help} lists all the keys. When you have had enough, {quit} leads on to adjudication.`

func pickTip(b *editor.Buffer, right *conllu.Word) string {
	at := slices.IndexFunc(b.Alternatives(), func(a editor.Alternative) bool { return a.Head == right.Head && a.Deprel == right.Deprel })
	if at < 0 {
		return "The panel lists the word's other readings, once the parser has read it."
	}
	return fmt.Sprintf("The panel lists the word's other readings, and a digit takes one.\nPress {%d}.", at+1)
}

func headTip(b *editor.Buffer, right *conllu.Word) string {
	return fmt.Sprintf("You can give any head, whether or not the panel lists it.\nPress {head}, and then the letter in brackets beside %q.", b.Sentence().Word(right.Head).Form)
}

func labelTip(_ *editor.Buffer, right *conllu.Word) string {
	return fmt.Sprintf("You can give any label, whether or not the panel lists it.\nPress {label}, type {%s}, and press {enter}.", right.Deprel)
}

// teacher returns the guide that leads an annotator through the lessons.
func teacher() func(*editor.Buffer) editor.Tip {
	right, firstHard := bySentID(sample.Gold()), ""
	return func(b *editor.Buffer) editor.Tip {
		id := b.Sentence().ID()
		if at := slices.IndexFunc(lessons, func(l lesson) bool { return l.sentID == id }); at >= 0 {
			return editor.Tip{Title: fmt.Sprintf("Lesson %d of %d", at+1, len(lessons)), Text: lessons[at].next(b, right[id])}
		}
		if firstHard = cmp.Or(firstHard, id); id == firstHard {
			return editor.Tip{Title: "On your own", Text: onYourOwn}
		}
		return editor.Tip{Title: "When you have had enough, {quit} leads on to adjudication"}
	}
}

// next says what to do now.
func (l lesson) next(b *editor.Buffer, right *conllu.Sentence) string {
	s := b.Sentence()
	switch {
	case sameTree(s, right) && l.wrong.word == 0:
		return opening
	case sameTree(s, right):
		return "The tree is now right. Every edit is saved as you make it, and {undo} undoes it.\nPress {finish} to finish the sentence."
	case !sameTree(s, l.wrong.in(right)):
		return "That was not the correction that this lesson wants, and no harm is done.\nPress {undo} to undo it."
	}
	w := right.Word(l.wrong.word)
	what := fmt.Sprintf("%q should be %s of %q.\n", w.Form, w.Deprel, right.Word(w.Head).Form)
	if b.Word() != l.wrong.word {
		return what + "{up} and {down} move the cursor, and {next-doubt} takes it to the next word with a sign.\nPress {next-doubt} until you are on it."
	}
	return what + l.tip(b, w)
}

func sameTree(a, b *conllu.Sentence) bool {
	return slices.EqualFunc(a.Words, b.Words, func(x, y conllu.Word) bool { return x.Form == y.Form && x.Head == y.Head && x.Deprel == y.Deprel })
}

// umpire is the guide for adjudication.
func umpire(b *editor.Buffer) editor.Tip {
	tip := editor.Tip{Title: "Adjudication"}
	switch {
	case b.Finished():
		tip.Text = "This sentence is now gold, like those on which you two agreed.\nPress {quit} to leave."
	case b.Count(editor.Differs) > 0:
		tip.Text = "You are now the lead. {≠} marks where you and your colleague differ.\nThe panel has your colleague's reading, and then yours.\nPress the digit of the right one, or {quit} to leave."
	default:
		tip.Text = "No difference is left in this sentence.\nPress {finish} to make it gold."
	}
	return tip
}

func bySentID(sentences []*conllu.Sentence) map[string]*conllu.Sentence {
	found := make(map[string]*conllu.Sentence)
	for _, s := range sentences {
		found[s.ID()] = s
	}
	return found
}
