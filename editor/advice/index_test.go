package advice

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/internal/testenv"
	"rehang/treebank"
)

const (
	owls  = "Owls/2/nsubj hoot/0/root"
	frogs = "Frogs/2/nsubj croak/0/root"
)

func TestIndexesShareTreesAndSeeOnlyTheirOwn(t *testing.T) {
	cache := new(Cache)
	ann, _ := indexOf(t, cache, 0, owls, "Owls/2/vocative/secret hoot/0/root", frogs)
	bob, read := indexOf(t, cache, 2, owls, "Owls/2/obj/owl hoot/0/root", frogs)
	want(t, "trees that bob had to read", read, 1)
	for x, sees := range map[*Index]string{ann: "[{vocative 1}] [secret] 1", bob: "[{obj 1}] [owl] 0"} {
		found, _ := x.Search(t.Context(), "lemma=secret", func([]treebank.Hit) {})
		want(t, "precedents, lemmas and matches", fmt.Sprint(x.Usage("Owls", 1).Under("").Word, x.Completions(tree(owls).Word(1), conllu.Lemma), len(found)), sees)
	}
	if slices.Contains(bob.labels(), "vocative") {
		t.Errorf("bob is offered the labels %v", bob.labels())
	}
}

// contents returns all that an index has counted, in words.
func contents(x *Index, forms []string) []string {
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
		cache := new(Cache)
		mine, other, last := NewIndex(cache), NewIndex(cache), map[treebank.ID]treebank.Tree{}
		for range rapid.IntRange(1, 20).Draw(t, "changes") {
			change := treebank.Tree{ID: treebank.ID(rapid.IntRange(1, 3).Draw(t, "id")), Gold: rapid.Bool().Draw(t, "gold")}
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
		fresh := NewIndex(nil)
		for _, tree := range last {
			fresh.put(tree)
		}
		if got, want := contents(mine, forms), contents(fresh, forms); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestASentenceIsNoEvidenceForItself(t *testing.T) {
	open, err := scheme.Load("open")
	if err != nil {
		t.Fatal(err)
	}
	for others, likely := range map[int]bool{0: false, 1: true} {
		x, _ := indexOf(t, nil, 0, slices.Repeat([]string{owls}, 1+others)...)
		a := FromCounts(Subject{ID: 1, Sentence: tree(owls), Scheme: open, Index: x})
		want(t, fmt.Sprint("a probability from ", others, " others"), a.Heads(1)[0].Prob > 0, likely)
	}
}

func TestTheListFollowsTheQueueAndPutsAnIDFirst(t *testing.T) {
	x, _ := indexOf(t, nil, 0, owls, frogs, "s2/0/root", owls)
	queue := []treebank.Entry{{ID: 4, State: treebank.Finished}, {ID: 3, Flagged: true}, {ID: 1, State: treebank.Draft, Flagged: true}}
	for text, ids := range map[string]string{
		"": "[4 3 1]", "ow": "[4 1]", "is:flagged": "[3 1]", "is:f": "[4 3 1]", "is:flagged is:draft hoot": "[1]", "s2": "[2 3]", "croak": "[]",
	} {
		hits, _ := x.List(t.Context(), text, queue, func([]treebank.Hit) {})
		got := []treebank.ID{}
		for _, hit := range hits {
			got = append(got, hit.ID)
		}
		want(t, text, fmt.Sprint(got), ids)
	}
}
