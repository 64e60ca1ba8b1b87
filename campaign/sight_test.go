package campaign_test

import (
	"fmt"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/campaign/exchange"

	"rehang/campaign/reports"
	"rehang/campaign/sitting"
	"rehang/conllu"
	"rehang/treebank"
)

// everythingShown goes down every route by which name can be shown a tree or a
// note, and returns it all as text.
func (f fixture) everythingShown(name string) string {
	ctx, id := f.t.Context(), f.id("s1")
	var all strings.Builder
	show := func(route string, values ...any) { fmt.Fprintln(&all, route, values) }
	for _, role := range []campaign.Role{campaign.Annotator, campaign.Adjudicator} {
		s := sitting.Begin(f.Project, name, role)
		if t, err := s.Open(id); err == nil {
			show("open", short(t.Sentence), short(t.Start), short(t.Gold), t.Notes)
			for _, r := range t.Annotations {
				show("reading", short(r.Sentence))
			}
		}
		peeked, err := s.Peek(id)
		f.must(err)
		show("peek", short(peeked))
		history, err := s.History(id)
		f.must(err)
		for _, rev := range history {
			show("history", short(rev.Sentence), rev.Summary)
		}
		_, err = s.Trees(ctx, 0, nothingShelved, func(t treebank.Tree) { show("precedents", short(t.Sentence)) })
		f.must(err)
		s.Close()
	}
	f.must(treebank.Each(ctx, f.Source(name), func(_ treebank.Place, s *conllu.Sentence) error { show("search", short(s)); return nil }))
	rename := campaign.Rewrite{Author: name, Apply: func(s *conllu.Sentence) ([]int, error) { s.Word(2).Lemma = "x"; return nil, nil }}
	f.must(f.Preview(ctx, rename, func(p campaign.Preview) error { show("preview", short(p.Before)); return nil }))
	items, err := reports.Items(ctx, f.Project, reports.AgreeOptions{Viewer: name})
	f.must(err)
	for item, err := range items {
		f.must(err)
		for _, a := range item.Annotations {
			show("agree", short(a.Sentence), short(item.Gold))
		}
	}
	events, err := reports.SentenceLog(f.Project, reports.Reader{Name: name}, "s1")
	f.must(err)
	recent, err := reports.Log(f.Project, reports.Reader{Name: name}, 100)
	f.must(err)
	show("log", events, recent)
	for _, kind := range []treebank.NoteKind{treebank.Flag, treebank.Rule} {
		remarks, err := f.Remarks(name, kind)
		f.must(err)
		show("remarks", remarks)
	}
	export, err := exchange.ExportAssigned(ctx, f.Project, name, campaign.Selection{})
	f.must(err)
	f.must(exchange.Export(ctx, &all, export))
	return all.String()
}

func TestNothingShowsABlindAnnotatorOthersWork(t *testing.T) {
	secretly := func(s sitter) {
		tree, err := conllu.Parse(block(owlsAsVoc))
		s.f.must(err)
		s.f.must(s.Save(treebank.Change{ID: s.f.id("s1"), Sentence: tree, Action: treebank.Finish, Finished: true, Summary: "made it vocative"}))
		s.note("s1", treebank.Flag, "vocative, surely")
		s.note("s1", treebank.Resolve, "")
	}
	for name, setUp := range map[string]func(fixture){
		"doubled": func(f fixture) {
			f.assign(campaign.AssignOptions{Double: 100}, "ann", "bob")
			secretly(f.sit("ann"))
		},
		"doubled later": func(f fixture) {
			secretly(f.sit("ann"))
			f.load("corpus.conllu", exchange.Options{}, owlsAsVoc) // her gold has come back as the source file
			f.assign(campaign.AssignOptions{Again: true}, "bob")
		},
		"practice": func(f fixture) {
			secretly(f.sit("lead"))
			f.sit("lead").note("s1", treebank.Rule, "owls are vocative")
			f.assign(campaign.AssignOptions{Practice: true}, "bob")
		},
		"finished, while a third has not": func(f fixture) {
			f.assign(campaign.AssignOptions{Everyone: true}, "ann", "bob", "cyd")
			secretly(f.sit("ann"))
			f.sit("bob").finish(owls)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, owls)
			setUp(f)
			if shown := f.everythingShown("bob"); strings.Contains(shown, "vocative") {
				t.Errorf("bob was shown:\n%s", shown)
			}
			f.sit("bob").finish(owls)
			f.sit("cyd").finish(owls)
			if shown := f.everythingShown("bob"); !strings.Contains(shown, "vocative") {
				t.Errorf("with all finished, bob was shown only:\n%s", shown)
			}
		})
	}
}

func TestFromScratchHidesTheProposalToo(t *testing.T) {
	f := newFixture(t, owlsAsVoc)
	f.assign(campaign.AssignOptions{Scratch: 100}, "bob")
	if shown := f.everythingShown("bob"); strings.Contains(shown, "vocative") {
		t.Errorf("bob was shown:\n%s", shown)
	}
}

func TestImportedGoldIsNotTheStartOfPractice(t *testing.T) {
	f := newFixture(t)
	f.load("gold.conllu", exchange.Options{Gold: true}, owls)
	f.assign(campaign.AssignOptions{Practice: true}, "bob")
	bob := f.sit("bob")
	f.want("start", short(bob.open("s1").Sentence), "s1 Owls hoot")
	bob.finish(owlsAsObj)
	f.wantCounts(1, 0, 0)
	f.wantLayer("latest", owls)
	f.want("gold to review against", short(bob.open("s1").Gold), owls)
}

func TestAgreementUsesWhatWasFinishedBlind(t *testing.T) {
	f := newFixture(t, owls)
	f.assign(campaign.AssignOptions{Double: 100}, "ann", "bob")
	bobs := func(current bool) string {
		items, err := reports.Items(t.Context(), f.Project, reports.AgreeOptions{Current: current})
		f.must(err)
		var trees string
		for item, err := range items {
			f.must(err)
			trees += short(item.Annotations[1].Sentence)
		}
		return trees
	}
	f.sit("ann").finish(owls)
	bob := f.sit("bob")
	bob.open("s1")
	bob.finish(owlsAsVoc)
	bob.undo(owlsAsVoc) // a slip of the finger, taken back before looking
	bob.finish(owlsAsObj)
	f.want("blind", bobs(false), owlsAsObj)

	_, err := bob.History(f.id("s1"))
	f.must(err)
	bob.undo(owlsAsObj)
	bob.finish(owls)
	f.want("blind, after seeing ann's", bobs(false), owlsAsObj)
	f.want("current", bobs(true), owls)
}

func TestNoUndoMakesAnyoneBlindAgain(t *testing.T) {
	f := newFixture(t, owls)
	f.assign(campaign.AssignOptions{Double: 100}, "ann", "bob")
	f.sit("ann").finish(owls)
	f.sit("bob").draft(owlsAsObj)
	_, err := f.Rewrite(t.Context(), relabel("nsubj", "obl"))
	f.must(err)
	export, err := exchange.ExportAssigned(t.Context(), f.Project, "ann", campaign.Selection{})
	f.must(err)
	wasBlind, err := export.Witness("bob")
	f.must(err)
	f.want("sentences on which bob was blind", wasBlind, 1)
	_, err = f.Undo(t.Context(), 0, "lead")
	f.must(err)
	f.sit("bob").finish(owls)
	sentences, err := f.Sentences()
	f.must(err)
	f.want("bob's blind work", sentences[0].Unpack().Layer("bob").Blind, 0)
}
