package conllu_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rehang/conllu"
	"rehang/internal/testenv"
)

var forms = rapid.SampledFrom([]string{"a", "bc", "déf", "g h", ",", "(", "猫犬", "_"})

// drawSentence draws a tree or, if not tree, any heads at all.
func drawSentence(t *rapid.T, tree bool) *conllu.Sentence {
	n := rapid.IntRange(1, 7).Draw(t, "words")
	s := &conllu.Sentence{Words: make([]conllu.Word, n)}
	order := rapid.Permutation([]int{1, 2, 3, 4, 5, 6, 7}[:n]).Draw(t, "order")
	for i, id := range order {
		w := conllu.Word{Form: forms.Draw(t, "form"), UPOS: "X", Deprel: "x"}
		switch {
		case !tree:
			w.Head = rapid.IntRange(conllu.NoHead, n).Draw(t, "head")
		case i > 0:
			w.Head = order[rapid.IntRange(0, i-1).Draw(t, "head")]
		}
		if rapid.Bool().Draw(t, "closed") {
			w.Misc = "SpaceAfter=No"
		}
		s.Words[id-1] = w
	}
	s.SetMeta("text", s.Spell())
	return s
}

// edit makes a random edit, which may be refused, and returns the sentence after it.
func edit(t *rapid.T, s *conllu.Sentence) (*conllu.Sentence, error) {
	ids := rapid.IntRange(0, len(s.Words)+1)
	a, b := ids.Draw(t, "a"), ids.Draw(t, "b")
	node := conllu.NodeID{Word: a, Empty: rapid.IntRange(0, 1).Draw(t, "empty")}
	var err error
	switch rapid.IntRange(0, 15).Draw(t, "edit") {
	case 0, 1:
		_, err = s.Attach(a, b, "y")
	case 2:
		err = s.SplitWord(a, b)
	case 3:
		err = s.JoinWords(a)
	case 4:
		err = s.InsertWord(a, forms.Draw(t, "form"))
	case 5:
		err = s.DeleteWord(a)
	case 6, 7:
		err = s.MakeToken(a, b)
	case 8:
		err = s.UnmakeToken(a)
	case 9:
		err = s.Goeswith(a)
	case 10:
		_, err = s.InsertEmpty(node, "e")
	case 11:
		err = s.DeleteEmpty(node)
	case 12:
		err = s.AddArc(conllu.Arc{Dependent: conllu.NodeID{Word: b}, Head: node, Label: "z"})
	case 13:
		err = s.Set(word(a), conllu.Form, forms.Draw(t, "form"))
	case 14:
		err = s.SetSpaceAfter(a, b%2 == 0)
	case 15:
		first, second, err := conllu.Split(s, a)
		if err != nil {
			return s, err
		}
		if b%3 == 0 {
			return conllu.Join(first, second)
		}
		return []*conllu.Sentence{first, second}[b%2], nil
	}
	return s, err
}

func editAtRandom(t *rapid.T, s *conllu.Sentence, invariant func(*conllu.Sentence) error) {
	for range 25 {
		before := s.String()
		var err error
		if s, err = edit(t, s); err != nil && s.String() != before {
			t.Fatalf("refused (%v), yet changed\n%sto\n%v", err, before, s)
		}
		again, err := conllu.Parse(s.String())
		if err == nil {
			err = invariant(s)
		}
		if err != nil || again.String() != s.String() || s.Text() != s.Spell() {
			t.Fatalf("%v: from\n%sto\n%v", err, before, s)
		}
		for id, w := range s.Nodes() {
			for _, arc := range s.ArcsTo(id) {
				if arc.Head == id || arc.Head != (conllu.NodeID{}) && s.Node(arc.Head) == nil {
					t.Fatalf("arc %v of %v: from\n%sto\n%v", arc, id, before, s)
				}
			}
			if (id.Empty > 0 || s.TokenOf(id.Word) != nil) && !w.SpaceAfter() {
				t.Fatalf("SpaceAfter on %v: from\n%sto\n%v", id, before, s)
			}
		}
	}
}

func TestEditsLeaveAConsistentTree(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		editAtRandom(t, drawSentence(t, true), func(s *conllu.Sentence) error {
			if lost := s.Unreachable(); s.HasEnhanced() && len(lost) > 0 {
				t.Fatalf("no enhanced path to %v in\n%v", lost, s)
			}
			return s.CheckTree()
		})
	})
}

func TestEditsOfNonTreesStayReadable(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		editAtRandom(t, drawSentence(t, false), func(*conllu.Sentence) error { return nil })
	})
}

func TestAttachingEveryWordGivesTheTreeWanted(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		want := drawSentence(t, true)
		s := want.Clone()
		for i := range s.Words {
			s.Words[i].Head = rapid.IntRange(conllu.NoHead, len(s.Words)).Draw(t, "head")
		}
		// From the root down, so that no attachment has to undo an earlier one.
		for queue := []int{want.Root()}; len(queue) > 0; queue = queue[1:] {
			id := queue[0]
			if _, err := s.Attach(id, want.Word(id).Head, "x"); err != nil {
				t.Fatal(err)
			}
			for i, w := range want.Words {
				if w.Head == id {
					queue = append(queue, i+1)
				}
			}
		}
		if s.String() != want.String() {
			t.Fatalf("got\n%vwant\n%v", s, want)
		}
	})
}

func TestJoinUndoesSplitWord(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		s := drawSentence(t, true)
		id := slices.IndexFunc(s.Words, func(w conllu.Word) bool { return strings.ContainsAny(w.Form, "bdg") }) + 1
		before := s.String()
		if s.SplitWord(id, 1) == nil && (s.JoinWords(id) != nil || s.String() != before) {
			t.Fatalf("from\n%sto\n%v", before, s)
		}
	})
}
