package campaign_test

import (
	"fmt"
	"testing"

	"rehang/campaign"
	"rehang/treebank"
)

func nothingShelved(treebank.ID, treebank.Version) bool { return false }

// Editors share the trees of one edition, so it must be the same for all who are told of it.
func TestAnEditionIsOneTreeForEveryone(t *testing.T) {
	f := newFixture(t, owls)
	trees := map[treebank.Version]string{}
	check := func(stage string, sharing int) {
		t.Helper()
		for _, name := range []string{"ann", "bob", "cyd", "lead"} {
			_, err := f.sit(name).Trees(t.Context(), 0, nothingShelved, func(tree treebank.Tree) {
				if tree.Edition == 0 {
					return
				}
				seen := fmt.Sprint(short(tree.Sentence), tree.Gold)
				if other, ok := trees[tree.Edition]; ok && other != seen {
					t.Errorf("%s: %s sees %s in the edition of %s", stage, name, seen, other)
				}
				trees[tree.Edition] = seen
				sharing--
			})
			f.must(err)
		}
		f.want(stage+": people who could share and do not", sharing, 0)
	}
	check("untouched", 4)
	f.assign(campaign.AssignOptions{Scratch: 100}, "ann")
	check("from scratch", 3)
	f.sit("ann").draft(owlsAsObj)
	check("a draft", 2)
	f.sit("ann").finish(owlsAsVoc)
	check("gold", 4)
	f.assign(campaign.AssignOptions{Practice: true}, "bob")
	check("practice", 3)
}
