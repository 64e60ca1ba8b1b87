package campaign_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/store"
	"rehang/treebank"
)

func TestLookingSavesNothing(t *testing.T) {
	f := newFixture(t, owls)
	before, err := f.Store.Snapshot()
	f.must(err)
	f.sit("ann").open("s1")
	after, err := f.Store.Snapshot()
	f.must(err)
	f.want("version", after.Version, before.Version)
}

func TestOneFinishedUnflaggedAnnotationIsGold(t *testing.T) {
	f := newFixture(t, owlsAsObj, frogs)
	ann := f.sit("ann")
	ann.draft(owls)
	f.wantLayer("gold")
	f.wantLayer("latest", owls, frogs)
	ann.finish(owls)
	f.wantLayer("gold", owls)

	ann.draft(owlsAsVoc)
	f.wantLayer("gold", owls) // it stands until the draft is finished
	f.wantLayer("latest", owlsAsVoc, frogs)

	ann.note("s1", treebank.Flag, "really?")
	f.wantCounts(0, 0, 1)
	ann.note("s1", treebank.Resolve, "")
	f.wantCounts(1, 0, 0)
}

func TestOnlyATreeCanBeFinished(t *testing.T) {
	f := newFixture(t, owls)
	if err := f.sit("ann").try("s1 Owls/0/root hoot/0/root", treebank.Finish, true); err == nil {
		t.Error("two roots were finished")
	}
	f.wantLayer("latest", owls)
}

func TestDisputeDecisionAndContradiction(t *testing.T) {
	f := newFixture(t, owls, frogs)
	f.assign(campaign.AssignOptions{Double: 100}, "ann", "bob")
	ann, bob, lead := f.sit("ann"), f.sit("bob"), f.sit("lead")
	ann.finish(owls)
	ann.finish(frogs)
	f.wantCounts(0, 0, 0)
	bob.finish(owlsAsObj)
	bob.finish(frogs)
	f.wantCounts(1, 1, 0)

	task := lead.open("s1")
	f.want("readings", []string{task.Annotations[0].Name, short(task.Annotations[1].Sentence)}, []string{"ann", owlsAsObj})
	lead.finish(owls)
	f.wantCounts(2, 0, 0)

	bob.finish(owlsAsObj) // nothing new
	f.wantCounts(2, 0, 0)
	bob.finish(owlsAsVoc)
	f.wantCounts(2, 1, 0)
	f.wantLayer("gold", owls, frogs)
	if err := lead.try(owls, treebank.Finish, true); !errors.Is(err, treebank.ErrConflict) {
		t.Errorf("deciding over a reading that was not on the screen: got %v", err)
	}
	bob.finish(owls)
	f.wantCounts(2, 0, 0)
}

func TestUndoingADecisionReopensTheDisputeAndItsFlag(t *testing.T) {
	f := newFixture(t, owls)
	ann, lead := f.sit("ann"), f.sit("lead")
	ann.finish(owlsAsObj)
	ann.note("s1", treebank.Flag, "unsure")
	lead.finish(owls)
	f.wantCounts(1, 0, 0)
	lead.undo(owls)
	f.wantCounts(0, 0, 1)
}

func TestUndoingAFinishRestoresTheOneBefore(t *testing.T) {
	f := newFixture(t, owls)
	ann := f.sit("ann")
	ann.finish(owls)
	ann.draft(owlsAsObj)
	ann.finish(owlsAsObj)
	ann.undo(owlsAsObj)
	f.wantLayer("ann", owls)
	f.must(ann.try(owls, treebank.Undo, true))
	f.wantLayer("ann", owls)
	ann.undo(owls)
	f.wantLayer("ann")
	f.want("revisions to rebuild undo from", len(f.sit("ann").open("s1").Own), 6)
}

func TestChangesToOtherColumnsAreMerged(t *testing.T) {
	f := newFixture(t, owls)
	f.assign(campaign.AssignOptions{Everyone: true}, "ann", "bob")
	f.sit("ann").finish("s1 Owls/2/nsubj/owl hoot/0/root")
	f.sit("bob").finish("s1 Owls/2/nsubj hoot/0/root/hoot")
	f.wantLayer("gold", "s1 Owls/2/nsubj/owl hoot/0/root/hoot")

	path := f.Path("rehang.toml")
	text, err := os.ReadFile(path)
	f.must(err)
	f.must(os.WriteFile(path, []byte(strings.Replace(string(text), `"upos",`, `"lemma",`, 1)), 0o666))
	reopened, err := campaign.Open(f.Dir)
	f.must(err)
	f.Settings = reopened.Settings
	f.wantCounts(1, 1, 0)
}

func TestSecondWindowConflictsUntilItLooksAgain(t *testing.T) {
	f := newFixture(t, owls)
	one, two := f.sit("ann"), f.sit("ann")
	one.open("s1")
	two.open("s1")
	one.draft(owlsAsObj)
	if err := two.try(owlsAsVoc, treebank.Edit, false); !errors.Is(err, treebank.ErrConflict) {
		t.Fatalf("got %v", err)
	}
	two.open("s1")
	two.draft(owlsAsVoc)
	f.wantLayer("latest", owlsAsVoc)
}

func TestUnassignedPeopleTakeDifferentSentences(t *testing.T) {
	f := newFixture(t, owls, frogs, bees)
	next := func(s sitter, after treebank.ID) treebank.ID {
		id, err := s.Next(after)
		if !errors.Is(err, treebank.ErrDone) {
			f.must(err)
		}
		return id
	}
	ann, bob := f.sit("ann"), f.sit("bob")
	f.want("first", []treebank.ID{next(ann, 0), next(bob, 0)}, []treebank.ID{f.id("s1"), f.id("s2")})
	ann.finish(owls)
	f.want("past bob's", next(ann, f.id("s1")), f.id("s3"))
	ann.finish(bees)
	f.want("while bob has the last", next(ann, f.id("s3")), 0)
	bob.Close()
	f.want("once he leaves", next(ann, f.id("s3")), f.id("s2"))
}

func TestNearNamesAreRefused(t *testing.T) {
	f := newFixture(t, owls, frogs)
	f.assign(campaign.AssignOptions{}, "maria", "ann1")
	for name, admitted := range map[string]bool{
		"maria": true, "bob": true, "ann2": true, "mario rossi": true,
		"Maria": false, "mraia": false, "mara": false, "mariah": false, "Gold": false, "": false, "a\x1bb": false,
	} {
		f.want(name, f.Admit(name, false) == nil, admitted)
	}
	f.want("mariah, said to be new", f.Admit("mariah", true), nil)
}

func TestARulingReachesThoseAtWork(t *testing.T) {
	f := newFixture(t, owls, frogs)
	ann := f.sit("ann")
	f.want("rulings before", len(ann.open("s2").Rulings), 0)
	f.sit("lead").note("s1", treebank.Rule, "birds are subjects")
	f.want("ruling", ann.open("s2").Rulings[0].Text, "birds are subjects")
}

func TestUncertainOrderPutsTheMostDoubtfulFirst(t *testing.T) {
	f := newFixture(t, owls, frogs, bees, "s4 Cats/2/nsubj purr/0/root")
	doubts := map[treebank.ID]uint8{f.id("s2"): 9, f.id("s3"): 200, f.id("s4"): 9}
	f.Settings.Order = campaign.UncertainOrder
	f.must(f.Store.Update(func(tx *store.Tx) error {
		for id, doubt := range doubts {
			r, err := tx.Record(id)
			f.must(err)
			r.Doubt = doubt
			f.must(tx.Save(r))
		}
		return nil
	}))
	ann := f.sit("ann")
	for _, text := range []string{bees, frogs, "s4 Cats/2/nsubj purr/0/root", owls} {
		next, err := ann.Next(0)
		f.must(err)
		f.want("next", next, f.id(text[:2]))
		ann.finish(text)
	}
}

func TestAnnotatingAnotherColumnDisputesWhatDiffersInIt(t *testing.T) {
	f := newFixture(t, owls, frogs)
	f.assign(campaign.AssignOptions{Everyone: true}, "ann", "bob")
	for name, text := range map[string]string{"ann": owls, "bob": owlsWithLemmas} {
		f.sit(name).finish(text)
		f.sit(name).finish(frogs)
	}
	f.wantCounts(2, 0, 0)
	f.must(os.WriteFile(f.Path("rehang.toml"), []byte(`columns = ["lemma", "head", "deprel"]`), 0o666))
	_, err := campaign.Open(f.Dir)
	f.must(err)
	f.wantCounts(2, 1, 0)
}
