package editor

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"rehang/conllu"
	"rehang/internal/testenv"
	"rehang/treebank"
)

const soup = "the/2/det soup/4/nsubj was/4/cop good/0/root"

// steps returns a buffer's undo and redo, and what they say of each word.
func steps(sh *Buffer) string {
	text := fmt.Sprint(sh.settled)
	for _, stack := range [][]step{sh.history.done, sh.history.undone} {
		for _, st := range stack {
			text += fmt.Sprintln(short(st.sentence), st.finished, st.kind, st.word, st.summary)
		}
		text += "--\n"
	}
	return text
}

func TestReopeningRebuildsUndoRedoAndWhatIsSettled(t *testing.T) {
	testenv.Check(t, func(r *rapid.T) {
		s := start(t, gold(soup), Options{})
		word := func() int { return rapid.IntRange(0, len(s.Buffer.Marks)).Draw(r, "word") }
		commands := []func() error{
			s.Undo, s.Undo, s.Redo, s.Buffer.Keep,
			func() error { return s.Buffer.Attach(word()) },
			func() error { return s.Buffer.Set(conllu.Lemma, "x") },
			func() error {
				return s.Buffer.Edit("split", func(t *conllu.Sentence) error { return t.SplitWord(s.Buffer.Word(), 1) })
			},
		}
		for _, command := range rapid.SliceOfN(rapid.IntRange(0, len(commands)-1), 1, 25).Draw(r, "commands") {
			s.Buffer.GoWord(word())
			_ = commands[command]() // one that is refused changes nothing
		}
		live := steps(s.Buffer)
		s.Open(1, 0)
		settle(s)
		if steps(s.Buffer) != live {
			r.Fatalf("it was\n%s\nand is\n%s", live, steps(s.Buffer))
		}
	})
}

func TestAWordThatAnEditMovedIsMarkedUntilItIsKept(t *testing.T) {
	s := start(t, gold(soup), Options{})
	s.Buffer.GoWord(2)
	s.Fail(s.Buffer.Attach(1))
	want(t, "the mark", s.Buffer.Marks[0], Mark{Unsure, "An edit moved it."})
	s.Buffer.GoWord(1)
	s.Fail(s.Buffer.Keep())
	want(t, "marks left", s.Buffer.Count(Unsure), 0)
}

func TestUntaggedWordsAreFilledAndToldOf(t *testing.T) {
	corpus := gold("Owls/2/nsubj hoot/0/root", "Owls/2/nsubj sing/0/root")
	for i := range corpus.trees[0].Sentence.Words {
		corpus.trees[0].Sentence.Words[i].UPOS = ""
	}
	s := start(t, corpus, Options{})
	s.Fail(s.Buffer.TakeSuggestions())
	want(t, "the tag of a known form", s.Buffer.Node().UPOS, "X")
	s.Fail(s.Finish())
	settle(s)
	want(t, "the message", s.Message.Text, "Finished, with 1 word untagged. Undo reopens it.")
}

func TestAlign(t *testing.T) {
	for _, c := range [][3]string{
		{"a b c", "a b c", "[0 1 2 3]"},
		{"ice cream melts", "icecream melts", "[0 -1 -1 2]"},
		{"a c", "a b c", "[0 1 3]"},
		{"a a b", "a b", "[0 1 -1 2]"},
		{"a b", "c", "[0 -1 -1]"},
	} {
		want(t, c[0]+" to "+c[1], fmt.Sprint(align(tree(c[0]), tree(c[1]))), c[2])
	}
}

func TestWithdrawingAFlagLeavesOthersOpen(t *testing.T) {
	notes := []treebank.Note{{Author: "ann"}, {Author: "bob"}, {Kind: treebank.Dismiss}, {Kind: treebank.Withdraw, Author: "ann"}}
	if open := treebank.Flags(notes); len(open) != 1 || open[0].Author != "bob" {
		t.Errorf("the open flags are %v", open)
	}
	want(t, "flags after a resolution", len(treebank.Flags(append(notes, treebank.Note{Kind: treebank.Resolve, Author: "lead"}))), 0)
}
