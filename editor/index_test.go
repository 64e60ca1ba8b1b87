package editor

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rehang/conllu"
	"rehang/internal/testenv"
)

const (
	owls  = "Owls/2/nsubj hoot/0/root"
	frogs = "Frogs/2/nsubj croak/0/root"
)

func TestSessionsShareTreesAndSeeOnlyTheirOwn(t *testing.T) {
	shelf := new(Shelf)
	anns, bobs := gold(owls, "Owls/2/vocative/secret hoot/0/root", frogs), gold(owls, "Owls/2/obj/owl hoot/0/root", frogs)
	bobs.trees[1].Edition = 0
	ann, bob := start(t, anns, Options{Shelf: shelf}), start(t, bobs, Options{Shelf: shelf})
	want(t, "trees that bob had to read", bobs.read, 1)
	for s, sees := range map[*Session]string{ann: "[{vocative 1}] [secret] 1", bob: "[{obj 1}] [owl] 0"} {
		found := s.Search("lemma=secret")
		settle(s)
		want(t, "precedents, lemmas and matches", fmt.Sprint(s.Precedents().Word, s.Completions(conllu.Lemma), len(found.Hits)), sees)
	}
	if slices.Contains(bob.index.labels(), "vocative") {
		t.Errorf("bob is offered the labels %v", bob.index.labels())
	}
}

// contents returns all that an index has counted, in words.
func contents(x *index, forms []string) []string {
	var all []string
	for _, form := range forms {
		x.eachUse(form, 0, func(e *entry, i int) bool {
			all = append(all, fmt.Sprint(form, e.id, i, x.strings[e.words[i].deprel]))
			return true
		})
	}
	for sh, c := range x.shapes {
		if c.total != 0 {
			all = append(all, fmt.Sprint(x.strings[sh.deprel], sh.side, c.total, c.length, c.rank))
		}
	}
	slices.Sort(all)
	return all
}

func TestAnIndexThatFollowedChangesEqualsANewOne(t *testing.T) {
	forms := []string{"a", "B", "b", "c"}
	testenv.Check(t, func(t *rapid.T) {
		shelf := new(Shelf)
		mine, other, last := newIndex(shelf), newIndex(shelf), map[ID]Tree{}
		for range rapid.IntRange(1, 20).Draw(t, "changes") {
			change := Tree{ID: ID(rapid.IntRange(1, 3).Draw(t, "id")), Gold: rapid.Bool().Draw(t, "gold")}
			words := ""
			for i, form := range rapid.SliceOfN(rapid.SampledFrom(forms), 0, 3).Draw(t, "forms") {
				words += fmt.Sprintf("%s/%d/%s ", form, i, rapid.SampledFrom([]string{"obj", "obl"}).Draw(t, "label"))
				change.Sentence = tree(words)
			}
			if rapid.Bool().Draw(t, "another's") {
				other.put(change)
			} else {
				mine.put(change)
				last[change.ID] = change
			}
		}
		fresh := newIndex(nil)
		for _, tree := range last {
			fresh.put(tree)
		}
		if got, want := contents(mine, forms), contents(fresh, forms); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestASentenceIsNoEvidenceForItself(t *testing.T) {
	for others, likely := range map[int]bool{0: false, 1: true} {
		s := start(t, gold(slices.Repeat([]string{owls}, 1+others)...), Options{})
		want(t, fmt.Sprint("a probability from ", others, " others"), s.Heads()[0].Prob > 0.5, likely)
	}
}

func TestTheListFollowsTheQueueAndPutsAnIDFirst(t *testing.T) {
	s := start(t, gold(owls, frogs, "s2/0/root", owls), Options{})
	s.queue = []Entry{{ID: 4, State: Finished}, {ID: 3, Flagged: true}, {ID: 1, State: Draft, Flagged: true}}
	for text, ids := range map[string]string{
		"": "[4 3 1]", "ow": "[4 1]", "is:flagged": "[3 1]", "is:f": "[4 3 1]", "is:flagged is:draft hoot": "[1]", "s2": "[2 3]", "croak": "[]",
	} {
		list := s.List(text)
		settle(s)
		got := []ID{}
		for _, hit := range list.Hits {
			got = append(got, hit.ID)
		}
		want(t, text, fmt.Sprint(got), ids)
	}
}
