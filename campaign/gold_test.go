package campaign_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rehang/campaign"

	"rehang/campaign/layers"
	"rehang/campaign/sitting"
	"rehang/internal/testenv"
	"rehang/store"
	"rehang/treebank"
)

// lemmas is the sentence owls with two lemmas; "_" is none.
func lemmas(first, second string) string {
	return strings.ReplaceAll(fmt.Sprintf("s1 Owls/2/nsubj/%s hoot/0/root/%s", first, second), "/_", "")
}

func (f fixture) wantDisputes(sentID string, want ...string) {
	f.t.Helper()
	var got []string
	for _, d := range f.sit("lead").open(sentID).Disputes {
		got = append(got, fmt.Sprint(d.Form, " ", d.Label(), " ", d.Values))
	}
	f.want("disputes of "+sentID, got, want)
}

func TestAClashInAnyColumnIsADispute(t *testing.T) {
	f := newFixture(t, owls)
	f.assign(campaign.AssignOptions{Everyone: true}, "ann", "bob", "cyd")
	f.sit("ann").finish(lemmas("owl", "_"))
	f.sit("bob").finish(lemmas("owl", "hoot"))
	f.sit("cyd").finish(lemmas("owl", "_"))
	f.wantLayer("gold", lemmas("owl", "hoot"))

	f.sit("cyd").finish(lemmas("Owl", "_"))
	f.wantCounts(1, 1, 0)
	f.wantLayer("gold", lemmas("owl", "hoot"))
	f.wantDisputes("s1", "Owls LEMMA [{ann, bob owl} {cyd Owl}]")

	lead := f.sit("lead")
	f.want("what a decision starts from", short(lead.open("s1").Sentence), lemmas("owl", "hoot"))
	lead.finish(lemmas("Owl", "hoot"))
	f.wantCounts(1, 0, 0)
	lead.undo(lemmas("Owl", "hoot"))
	f.wantCounts(1, 1, 0)
	f.wantLayer("gold", lemmas("owl", "hoot"))
}

func TestLaterWorkIsMergedOntoADecision(t *testing.T) {
	f := newFixture(t, owls)
	ann, lead := f.sit("ann"), f.sit("lead")
	ann.finish("s1 Owls/2/obj/wrong hoot/0/root")
	lead.finish(lemmas("owl", "_"))

	ann.finish("s1 Owls/2/obj/wrong hoot/0/root/hoot") // what was overruled stays so
	f.wantCounts(1, 0, 0)
	f.wantLayer("gold", lemmas("owl", "hoot"))
	f.want("what the adjudicator opens", short(lead.open("s1").Sentence), lemmas("owl", "hoot"))

	ann.finish("s1 Owls/2/obj/worse hoot/0/root/hoot")
	f.wantDisputes("s1", "Owls LEMMA [{gold owl} {ann worse}]")
	f.wantLayer("gold", lemmas("owl", "hoot"))

	// Taking back a second decision reopens what it settled, and no more.
	lead.open("s1")
	lead.finish(lemmas("owl", "hoot"))
	f.wantCounts(1, 0, 0)
	lead.undo(lemmas("owl", "hoot"))
	f.wantDisputes("s1", "Owls LEMMA [{gold owl} {ann worse}]")
}

func TestWhoeverBeginsFromTheGoldReplacesWhatTheySaw(t *testing.T) {
	f := newFixture(t, lemmas("first", "_"))
	f.sit("zoe").finish(lemmas("second", "hoot"))
	f.sit("bob").finish(lemmas("first", "hoot"))
	f.wantLayer("gold", lemmas("first", "hoot"))

	// In an annotated column, zoe's acceptance counts against it.
	f.sit("ann").finish("s1 Owls/2/obj/first hoot/0/root/hoot")
	f.wantDisputes("s1", "Owls DEPREL [{bob, zoe nsubj} {ann obj}]")
	f.wantLayer("gold", lemmas("first", "hoot"))
}

func TestWorkThatComesInGoesIntoAnAdjudicatorsDraft(t *testing.T) {
	f := newFixture(t, owls)
	ann, lead := f.sit("ann"), f.sit("lead")
	ann.finish(lemmas("wrong", "_"))
	lead.draft(owls)
	ann.finish(lemmas("wrong", "hoot"))
	f.want("the draft", short(lead.open("s1").Sentence), lemmas("_", "hoot"))
}

func TestDraftsAreCounted(t *testing.T) {
	f := newFixture(t, owls, frogs, bees)
	f.sit("ann").finish(owls)
	f.sit("lead").draft(owlsAsObj)
	f.sit("ann").draft(frogs)
	s, err := f.Status()
	f.must(err)
	f.want("drafts, and those over gold", []int{s.Drafts, s.GoldDrafts}, []int{2, 1})
}

func TestWhoeverHasSeenAnothersTreeIsNotBlind(t *testing.T) {
	for name, look := range map[string]func(fixture){
		"":       func(fixture) {},
		"opened": func(f fixture) { s := f.sit("bob"); s.open("s1"); s.Close() },
		"peeked": func(f fixture) {
			s := f.sit("bob")
			_, err := s.Peek(f.id("s1"))
			f.must(err)
			s.draft(frogs)
		},
		"began to adjudicate": func(f fixture) { sitter{sitting.Begin(f.Project, "bob", campaign.Adjudicator), f}.draft(owls) },
	} {
		f := newFixture(t, owls, frogs)
		f.sit("ann").finish(owlsAsObj)
		look(f)
		f.assign(campaign.AssignOptions{Again: true}, "bob")
		f.sit("bob").finish(owlsAsObj)
		f.want("blind, having "+name, f.record("s1").Layer("bob").Blind != 0, name == "")
	}
}

func TestUndoAfterSeeingTheGoldIsNotBlind(t *testing.T) {
	f := newFixture(t, owls)
	f.sit("lead").finish(owls)
	f.assign(campaign.AssignOptions{Practice: true}, "bob")
	bob := f.sit("bob")
	bob.finish(owlsAsObj)
	bob.open("s1")
	bob.undo(owlsAsObj)
	bob.finish(owls)
	r := f.record("s1")
	f.want("blind", short(r.Tree(r.Layer("bob").Blind)), owlsAsObj)
}

func (f fixture) record(sentID string) *store.Record {
	id := f.id(sentID)
	r, err := store.Get(f.Store, func(tx *store.Tx) (*store.Record, error) { return tx.Record(id) })
	f.must(err)
	return r
}

// People finish, draft, flag and take back at random, each writing a lemma that
// occurs nowhere else. It must stay in the gold, unless the sentence waits for an
// adjudicator who is shown it, or someone who had it before them replaced it.
func TestNoFinishedValueIsLost(t *testing.T) {
	const text = "s1 a/0/root b/1/dep c/1/dep"
	testenv.Check(t, func(rt *rapid.T) {
		f := newFixture(t, text)
		if rapid.Bool().Draw(rt, "assigned") {
			f.assign(campaign.AssignOptions{Everyone: true}, "ann", "bob")
		}
		id, owed := f.id("s1"), map[string]bool{}
		shown := func(task *treebank.Task) string { return fmt.Sprint(task.Sentence, task.Disputes) }
		for n := range 8 {
			who := f.sit(rapid.SampledFrom([]string{"ann", "bob", "abe", "lead"}).Draw(rt, "who"))
			task := who.open("s1")
			tree, mark := task.Sentence.Clone(), fmt.Sprintf("<%d>", n)
			w := tree.Word(rapid.IntRange(2, 3).Draw(rt, "word"))
			replaced := w.Lemma
			w.Lemma, w.Deprel = mark, rapid.SampledFrom([]string{w.Deprel, w.Deprel, "obj"}).Draw(rt, "label")
			save := func(action treebank.Action, finished bool) {
				f.must(who.Save(treebank.Change{ID: id, Sentence: tree, Action: action, Finished: finished}))
			}
			save(treebank.Edit, false)
			delete(owed, replaced)
			if how := rapid.IntRange(0, 5).Draw(rt, "how"); how == 0 {
				save(treebank.Finish, true)
				save(treebank.Undo, false)
			} else if how > 1 {
				save(treebank.Finish, true)
				for old := range owed {
					if strings.Contains(fmt.Sprint(task.Disputes), old) && !strings.Contains(tree.String(), old) {
						delete(owed, old)
					}
				}
				owed[mark] = true
			}
			r, judge := f.record("s1"), sitting.Begin(f.Project, "judge", campaign.Adjudicator)
			review, err := judge.Open(id)
			f.must(err)
			judge.Close()
			for mark := range owed {
				inGold := len(r.Gold) > 0 && strings.Contains(layers.GoldOf(r).Text, mark)
				waits := (r.Disputed || len(r.Gold) == 0) && strings.Contains(shown(review)+review.Merged.String(), mark)
				if !inGold && !waits {
					rt.Fatalf("%s is lost; an adjudicator sees\n%s", mark, shown(review))
				}
			}
		}
	})
}

// testdata/format1.jsonl is a dump that the first release wrote.
func TestWhatFormat1PassedOverIsMergedOrDisputed(t *testing.T) {
	dir := t.TempDir()
	_, err := campaign.Restore(t.Context(), dir, filepath.Join("testdata", "format1.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "rehang.db")
	before, errRead := os.ReadFile(path)
	old, errOld := store.Open(path, layers.Index)
	p, err := campaign.Open(dir)
	f := fixture{p, t}
	f.must(errors.Join(errRead, errOld, err))
	f.must(p.Check(t.Context()))

	f.wantLayer("gold", "clash Owls/2/nsubj/owl hoot/0/root/hoot", "apart Frogs/2/nsubj/frog croak/0/root/croak",
		"decided Bees/2/nsubj/bee hum/0/root", "later Cats/2/nsubj/cat purr/0/root", "file Dogs/2/nsubj/dog bark/0/root",
		"dropped Hens/2/nsubj/hen cluck/0/root/cluck", "calm Ants/2/nsubj/ant march/0/root/march")
	f.wantCounts(7, 3, 0)
	f.wantDisputes("clash", "Owls LEMMA [{ann owl} {bob OWL}]")
	f.wantDisputes("decided", "Bees LEMMA [{gold, ann bee} {bob BEE}]")
	f.want("bob's note", f.sit("lead").open("decided").Merged.Word(1).Misc, "Note=x")
	f.wantDisputes("file", "Dogs LEMMA [{ann dog} {file DOG}]")
	own := f.sit("lead").open("decided").Own
	f.want("kind and word", []any{own[0].Kind, own[0].Word}, []any{treebank.Decided, 1})

	backup, err := os.ReadFile(p.Upgraded)
	f.want("the backup is the old store", string(backup) == string(before) && err == nil, true)
	f.want("a program that has the old store open", errors.Is(old.Update(func(*store.Tx) error { return nil }), store.ErrReplaced), true)
	again, err := campaign.Open(dir)
	f.must(err)
	f.want("upgraded again", again.Upgraded, "")
}
