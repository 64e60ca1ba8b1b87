package campaign_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/campaign/exchange"

	"rehang/campaign/layers"
	"rehang/conllu"
	"rehang/store"
	"rehang/treebank"
)

func relabel(from, to string) campaign.Rewrite {
	return campaign.Rewrite{Name: from + " to " + to, Apply: func(s *conllu.Sentence) (changed []int, _ error) {
		for i := range s.Words {
			if s.Words[i].Deprel == from {
				s.Words[i].Deprel = to
			}
		}
		return nil, nil
	}}
}

func TestRewriteCarriesEveryLayerAndHasOneUndo(t *testing.T) {
	f := newFixture(t, owls, frogs, bees)
	f.assign(campaign.AssignOptions{Double: 100}, "ann", "bob")
	ann, bob := f.sit("ann"), f.sit("bob")
	ann.finish(owls)
	bob.finish(owlsAsObj)
	f.sit("lead").finish(owlsAsVoc)
	ann.finish(frogs)
	bob.finish(frogs)
	bob.open("s3")

	done, err := f.Rewrite(t.Context(), relabel("nsubj", "csubj"))
	f.must(err)
	f.wantCounts(2, 0, 0)
	f.wantLayer("ann", "s1 Owls/2/csubj hoot/0/root", "s2 Frogs/2/csubj croak/0/root")
	f.want("backups", len(campaign.Backups(f.Dir)), 1)
	if err := bob.try(bees, treebank.Finish, true); !errors.Is(err, treebank.ErrConflict) {
		t.Errorf("finishing the tree from before the rewrite: got %v", err)
	}

	bob.open("s3")
	bob.draft("s3 Bees/2/obj hum/0/root")
	undone, err := f.Undo(t.Context(), done.Step, "lead")
	f.must(err)
	f.want("left alone", undone.LeftAlone, []string{"s3"})
	f.wantLayer("latest", owlsAsVoc, frogs, "s3 Bees/2/obj hum/0/root")
	f.wantCounts(2, 0, 0)
}

func TestAnEditMadeWhileAStepIsPlannedIsNotLost(t *testing.T) {
	f := newFixture(t, owls, "s2 Frogs/2/obj croak/0/root")
	rw := relabel("obj", "iobj")
	apply, edited := rw.Apply, false
	rw.Apply = func(s *conllu.Sentence) ([]int, error) {
		if !edited {
			edited = true
			f.sit("ann").finish(owlsAsObj)
		}
		return apply(s)
	}
	_, err := f.Rewrite(t.Context(), rw)
	f.must(err)
	f.wantLayer("ann", "s1 Owls/2/iobj hoot/0/root")
}

func TestUndoneImportCanBeMadeAgain(t *testing.T) {
	f := newFixture(t, owls, frogs)
	_, err := f.Undo(t.Context(), 0, "lead")
	f.must(err)
	f.wantLayer("auto")
	f.load("corpus.conllu", exchange.Options{}, owls, frogs)
	f.wantLayer("auto", owls, frogs)
}

func TestSplitAndJoinGoOverAllLayers(t *testing.T) {
	const auto = "s1 Owls/2/nsubj hoot/0/root frogs/4/nsubj croak/2/conj"
	const bobs = "s1 Owls/2/obj hoot/0/root frogs/4/obj croak/2/parataxis"
	f := newFixture(t, auto, bees)
	f.assign(campaign.AssignOptions{Double: 100}, "ann", "bob")
	ann, bob := f.sit("ann"), f.sit("bob")
	bob.finish(bobs)
	f.must(bob.Note(f.id("s1"), treebank.Note{Word: 3, Text: "which frogs?"}))

	first, err := ann.Split(f.id("s1"), 3)
	f.must(err)
	f.wantLayer("auto", "s1a Owls/2/nsubj hoot/0/root", "s1b frogs/2/nsubj croak/0/root", bees)
	f.wantLayer("bob")
	task := bob.open("s1b")
	f.want("bob's second part", []any{short(task.Sentence), task.State, task.Notes[0].Word}, []any{"s1b frogs/2/obj croak/0/root", treebank.Draft, 1})
	queue, err := ann.Queue()
	f.must(err)
	f.want("ann's queue", len(queue), 3)

	if _, err := bob.Unsegment(first); err == nil || task.Segment {
		t.Error("bob can undo ann's split")
	}
	// An edit that was undone again does not stand in the way.
	ann.draft("s1a Owls/2/obj hoot/0/root")
	if _, err := ann.Unsegment(first); err == nil {
		t.Error("the split was undone under an edit")
	}
	ann.undo("s1a Owls/2/nsubj hoot/0/root")
	_, err = ann.Unsegment(first)
	f.must(err)
	f.wantLayer("bob", bobs)

	whole, err := ann.Join(f.id("s1"))
	f.must(err)
	task, err = bob.Open(whole)
	f.must(err)
	f.want("joined", []any{len(task.Sentence.Words), task.Sentence.CheckTree(), task.Sentence.Word(1).Deprel}, []any{6, nil, "obj"})
}

func TestAssignmentIsEvenAndKeepsDocumentsWhole(t *testing.T) {
	var corpus strings.Builder
	for doc := range 120 {
		fmt.Fprintf(&corpus, "# newdoc id = %s-%d\n", []string{"email", "blog", "reviews"}[doc%3], doc)
		for i := range 2 + doc%7 {
			corpus.WriteString(block(fmt.Sprintf("d%d.%d Owls/2/nsubj hoot/0/root", doc, i)))
		}
	}
	f := newFixture(t)
	path := filepath.Join(f.Dir, "docs.conllu")
	f.must(os.WriteFile(path, []byte(corpus.String()), 0o666))
	_, err := exchange.Import(t.Context(), f.Project, []string{path}, exchange.Options{})
	f.must(err)
	f.assign(campaign.AssignOptions{Double: 30}, "ann", "bob", "cyd", "dev")

	near := func(what string, got int, want, slack float64) {
		if math.Abs(float64(got)-want) > slack {
			t.Errorf("%s: %d sentences, want about %.0f", what, got, want)
		}
	}
	survey := func() (total int, load, pairs, doubled map[string]int) {
		snap, err := f.Store.Snapshot()
		f.must(err)
		load, pairs, doubled = map[string]int{}, map[string]int{}, map[string]int{}
		teams := map[string]string{}
		for _, s := range snap.Sentences.All() {
			team := layers.Annotators(s)
			if was, ok := teams[s.Doc]; ok && was != fmt.Sprint(team) {
				t.Errorf("%s is divided between %s and %s", s.Doc, was, team)
			}
			teams[s.Doc] = fmt.Sprint(team)
			for _, name := range team {
				load[name]++
			}
			if len(team) == 2 {
				genre, _, _ := strings.Cut(s.Doc, "-")
				pairs[fmt.Sprint([2]string{min(team[0], team[1]), max(team[0], team[1])})]++
				doubled[genre]++
			}
		}
		return len(snap.Sentences), load, pairs, doubled
	}
	total, load, pairs, doubled := survey()
	f.want("people, pairs and genres", []int{len(load), len(pairs), len(doubled)}, []int{4, 6, 3})
	for name, n := range load {
		near(name, n, 1.3*float64(total)/4, 3)
	}
	for names, n := range pairs {
		near(names, n, 0.3*float64(total)/6, 9)
	}
	for genre, n := range doubled {
		near(genre, n, 0.3*float64(total)/3, 4)
	}

	f.assign(campaign.AssignOptions{From: "dev"}, "ann", "bob", "cyd")
	_, load, _, _ = survey()
	f.want("people left", len(load), 3)
	for name, n := range load {
		near(name, n, 1.3*float64(total)/3, 6)
	}
}

func TestBackupAndDumpRestoreTheWholeHistory(t *testing.T) {
	f := newFixture(t, owlsAsObj, frogs)
	ann := f.sit("ann")
	ann.finish(owls)
	ann.note("s2", treebank.Flag, "hm")
	_, err := f.Rewrite(t.Context(), relabel("nsubj", "csubj"))
	f.must(err)
	f.must(f.Store.Update(func(tx *store.Tx) error { return tx.PutModel(&store.Model{}) }))
	var want, binary strings.Builder
	f.must(f.Dump(t.Context(), &want))
	f.must(f.Backup(t.Context(), &binary))
	for name, content := range map[string]string{"backup": binary.String(), "dump": want.String()} {
		path := filepath.Join(t.TempDir(), name)
		f.must(os.WriteFile(path, []byte(content[:len(content)/2]), 0o666))
		if _, err := campaign.Restore(t.Context(), f.Dir, path); err == nil {
			t.Errorf("half a %s was restored", name)
		}
		f.must(os.WriteFile(path, []byte(content), 0o666))
		f.must(os.WriteFile(f.Path("rehang.db"), []byte("ruined"), 0o666))
		_, err := campaign.Restore(t.Context(), f.Dir, path)
		f.must(err)
		f.Project, err = campaign.Open(f.Dir)
		f.must(err)
		var got strings.Builder
		f.must(f.Dump(t.Context(), &got))
		f.want(name, got.String(), want.String())
	}
}

func TestASmallBatchOfOneDocumentIsDoubledInProportion(t *testing.T) {
	var texts []string
	for i := range 400 {
		texts = append(texts, fmt.Sprintf("doc-%d Owls/2/nsubj hoot/0/root", i))
	}
	f := newFixture(t, texts...)
	done := f.assign(campaign.AssignOptions{Words: 40, Double: 50}, "ann", "bob")
	f.want("assigned, doubled", []int{done.Total.Sentences, done.Doubled.Sentences}, []int{20, 10})
}

func TestAProjectOpenedBeforeAChangeOfSchemeDoesNotBringTheOldOneBack(t *testing.T) {
	f := newFixture(t, owls)
	f.sit("ann").finish(owls)
	stale, err := campaign.Open(f.Dir)
	f.must(err)
	earlier, err := stale.Rewrite(t.Context(), relabel("nsubj", "doer"))
	f.must(err)
	change := relabel("doer", "nsubj")
	change.Scheme = "sd"
	_, err = f.Rewrite(t.Context(), change)
	f.must(err)

	_, err = stale.Undo(t.Context(), earlier.Step, "lead")
	f.must(err)
	if stale.Store.View(stale.CheckScheme) == nil {
		t.Error("after an undo, the old scheme passes for the project's")
	}
	if _, err = stale.Rewrite(t.Context(), relabel("nsubj", "doer")); err == nil || !strings.Contains(err.Error(), "now sd") {
		t.Errorf("a rewrite under the old scheme gave %v", err)
	}
}
