package editor

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"rehang/conllu"
	"rehang/internal/testenv"
	"rehang/parser"
)

const soup = "the/2/det soup/4/nsubj was/4/cop good/0/root"

// history returns a sheet's undo and redo, and what they say of each word.
func history(sh *Sheet) string {
	text := fmt.Sprint(sh.settled)
	for _, stack := range [][]step{sh.done, sh.undone} {
		for _, st := range stack {
			text += fmt.Sprintln(short(st.sentence), st.finished, st.summary)
		}
		text += "--\n"
	}
	return text
}

func TestReopeningRebuildsUndoRedoAndWhatIsSettled(t *testing.T) {
	testenv.Check(t, func(r *rapid.T) {
		s := start(t, gold(soup), Options{})
		word := func() int { return rapid.IntRange(0, len(s.Sheet.Marks)).Draw(r, "word") }
		commands := []func() error{
			s.Undo, s.Undo, s.Redo, s.Keep,
			func() error { return s.Attach(word()) },
			func() error { return s.Set(conllu.Lemma, "x") },
			func() error {
				return s.Edit("split", func(t *conllu.Sentence) error { return t.SplitWord(s.Sheet.Word(), 1) })
			},
		}
		for _, command := range rapid.SliceOfN(rapid.IntRange(0, len(commands)-1), 1, 25).Draw(r, "commands") {
			s.Sheet.GoWord(word())
			_ = commands[command]() // one that is refused changes nothing
		}
		live := history(s.Sheet)
		s.Open(1, 0)
		if settle(s); history(s.Sheet) != live {
			r.Fatalf("it was\n%s\nand is\n%s", live, history(s.Sheet))
		}
	})
}

func TestAWordThatAnEditMovedIsMarkedUntilItIsKept(t *testing.T) {
	s := start(t, gold(soup), Options{})
	s.Sheet.GoWord(2)
	s.Fail(s.Attach(1))
	want(t, "the mark", s.Sheet.Marks[0], Mark{Unsure, "An edit moved it."})
	s.Sheet.GoWord(1)
	s.Fail(s.Keep())
	want(t, "marks left", s.Sheet.Count(Unsure), 0)
}

func TestUntaggedWordsAreFilledAndToldOf(t *testing.T) {
	corpus := gold("Owls/2/nsubj hoot/0/root", "Owls/2/nsubj sing/0/root")
	for i := range corpus.trees[0].Sentence.Words {
		corpus.trees[0].Sentence.Words[i].UPOS = ""
	}
	s := start(t, corpus, Options{})
	s.Fail(s.TakeSuggestions())
	want(t, "the tag of a known form", s.Sheet.Node().UPOS, "X")
	s.Fail(s.Finish())
	settle(s)
	want(t, "the message", s.Message.Text, "Finished, with 1 word untagged. Undo reopens it.")
}

func TestSettledArcsWeighOnOtherReadings(t *testing.T) {
	sh := &Sheet{done: []step{{sentence: tree("a/3/nsubj b/3/det c/0/root d/3/obj")}}, fixed: []int{1, 2, 3}}
	for arc, weight := range map[parser.Reading]float64{
		{Head: 3, Deprel: "obj"}:        1,
		{Head: 3, Deprel: "nsubj:pass"}: fitTwice,
		{Head: 0, Deprel: "root"}:       fitCycle,
		{Head: 2, Deprel: "obj"}:        fitLeaf * fitCrossing,
		{Head: 2, Deprel: "fixed"}:      fitCrossing,
	} {
		if got := sh.fit(4, arc.Head, arc.Deprel); got < 0.99*weight || got > 1.01*weight {
			t.Errorf("%v weighs %v, want %v", arc, got, weight)
		}
	}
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

func TestRebase(t *testing.T) {
	const base = "a/3/dep b/3/dep c/0/root"
	for name, c := range map[string]struct{ mine, theirs, want string }{
		"other words":    {"a/3/obj b/3/dep c/0/root", "a/3/dep b/3/obl c/0/root", "a/3/obj b/3/obl c/0/root"},
		"other columns":  {"a/3/obj b/3/dep c/0/root", "a/2/dep/x b/3/dep c/0/root", "a/2/obj/x b/3/dep c/0/root"},
		"one column":     {"a/3/obj b/3/dep c/0/root", "a/3/obl b/3/dep c/0/root", "a/3/obj b/3/dep c/0/root"},
		"a cycle":        {"a/2/dep b/3/dep c/0/root", "a/3/dep b/1/dep c/0/root", "a/2/dep b/3/dep c/0/root"},
		"a word deleted": {"a/3/obj b/3/dep c/0/root", "a/2/dep c/0/root", "a/3/obj b/3/dep c/0/root"},
	} {
		want(t, name, short(rebase(tree(base), tree(c.mine), tree(c.theirs))), c.want)
	}
}

func TestNarrow(t *testing.T) {
	choices := withRest(nil, []string{"nmod:poss", "nummod", "NMOD", "nmod", "obj"})
	for typed, names := range map[string]string{"nmod": "nmod NMOD nmod:poss nummod ", "np": "nmod:poss ", "NM": "nmod:poss NMOD nmod ", "x": ""} {
		got := ""
		for _, c := range Narrow(choices, typed) {
			got += c.Name + " "
		}
		want(t, typed, got, names)
	}
}

func TestWithdrawingAFlagLeavesOthersOpen(t *testing.T) {
	notes := []Note{{Author: "ann"}, {Author: "bob"}, {Kind: Dismiss}, {Kind: Withdraw, Author: "ann"}}
	if open := Flags(notes); len(open) != 1 || open[0].Author != "bob" {
		t.Errorf("the open flags are %v", open)
	}
	want(t, "flags after a resolution", len(Flags(append(notes, Note{Kind: Resolve, Author: "lead"}))), 0)
}
