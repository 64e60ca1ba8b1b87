package campaign_test

import (
	"os"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/campaign/exchange"
	"rehang/campaign/inbox"
	"rehang/campaign/reports"
	"rehang/treebank"
)

// brokenOwls has a label that UD lacks.
const brokenOwls = "s1 Owls/2/subject hoot/0/root"

func (f fixture) wantHeld(gold, unapproved, broken, sentBack, review int) {
	f.t.Helper()
	s, err := f.Status()
	f.must(err)
	f.want("gold, unapproved, broken, sent back, review", []int{s.Gold, s.Unapproved, s.Broken, s.SentBack, s.Review}, []int{gold, unapproved, broken, sentBack, review})
}

func (s sitter) sendBack(sentID, to, text string) {
	s.f.t.Helper()
	s.f.must(s.Note(s.f.id(sentID), treebank.Note{Kind: treebank.SendBack, To: to, Text: text}))
}

// reopen opens the project anew, as another command would.
func (f *fixture) reopen() {
	var err error
	f.Project, err = campaign.Open(f.Dir)
	f.must(err)
}

func (f fixture) wantLetters(name string, want ...string) []treebank.Letter {
	f.t.Helper()
	letters, err := inbox.New(f.Project, name).Letters()
	f.must(err)
	var got []string
	for _, l := range letters {
		got = append(got, map[bool]string{true: "new: "}[l.Unread]+l.String())
	}
	f.want(name+"'s inbox", strings.Join(got, "\n"), strings.Join(want, "\n"))
	return letters
}

func TestATreeThatBreaksARuleWaitsForAnAdjudicator(t *testing.T) {
	f := newFixture(t, owls)
	f.assign(campaign.AssignOptions{Everyone: true}, "ann", "bob")
	f.sit("ann").finish(brokenOwls)
	f.sit("bob").finish(brokenOwls) // that two agree is no excuse
	f.wantHeld(0, 0, 1, 0, 1)
	if _, err := f.Approve(t.Context(), "lead", nil, campaign.Selection{}); err == nil {
		t.Error("it was approved unseen")
	}
	lead := f.sit("lead")
	f.want("why it is held", lead.open("s1").Held, treebank.BreaksRule)
	lead.finish(brokenOwls)
	f.wantHeld(1, 0, 0, 0, 0)

	f.sit("ann").finish("s1 Owls/2/subject/owl hoot/0/root") // the fault has been accepted
	f.wantLayer("gold", "s1 Owls/2/subject/owl hoot/0/root")
}

func TestOlderGoldStandsWhileNewWorkIsHeld(t *testing.T) {
	f := newFixture(t, owls)
	ann := f.sit("ann")
	ann.finish(owls)
	ann.finish(brokenOwls)
	f.wantHeld(1, 0, 1, 0, 1)
	f.wantLayer("gold", owls)
	ann.finish(owlsAsObj)
	f.wantHeld(1, 0, 0, 0, 0)
}

func TestGoldStandsUnderAStricterSchemeAndHeldWorkIsFreedByALooserOne(t *testing.T) {
	f := newFixture(t, owls, frogs)
	setScheme := func(from, to string) {
		text, err := os.ReadFile(f.Path("rehang.toml"))
		f.must(err)
		f.must(os.WriteFile(f.Path("rehang.toml"), []byte(strings.Replace(string(text), `scheme = "`+from, `scheme = "`+to, 1)), 0o666))
		f.reopen()
	}
	f.sit("ann").finish(brokenOwls)
	setScheme("ud", "open")
	f.wantLayer("gold", brokenOwls)
	setScheme("open", "ud")
	f.must(f.RequireApproval([]string{campaign.Everyone}))
	f.sit("bob").draft(owlsAsObj) // which settles the sentence again
	_, err := f.Rewrite(t.Context(), relabel("subject", "doer"))
	f.must(err)
	f.wantLayer("gold", "s1 Owls/2/doer hoot/0/root")
}

func TestApprovalOfNamedPeople(t *testing.T) {
	f := newFixture(t, owls, frogs, bees)
	ann := f.sit("ann") // begun before the setting
	other, err := campaign.Open(f.Dir)
	f.must(err)
	f.must(other.RequireApproval([]string{"Ann"}))
	ann.finish(owls)
	ann.finish(frogs)
	f.sit("bob").finish(bees)
	f.reopen()
	f.wantHeld(1, 2, 0, 0, 2)

	f.sit("lead").finish(owls)
	step, err := f.Approve(t.Context(), "lead", []string{"ann"}, campaign.Selection{})
	f.must(err)
	f.want("approved", step.Sentences, 1)
	f.wantHeld(3, 0, 0, 0, 0)
	_, err = f.Undo(t.Context(), 0, "lead")
	f.must(err)
	f.wantHeld(2, 1, 0, 0, 1)

	_, err = f.Approve(t.Context(), "lead", nil, campaign.Selection{})
	f.must(err)
	f.sit("ann").finish("s2 Frogs/2/obj croak/0/root") // approval was of the tree, and not of all that follows
	f.wantLayer("gold", owls, frogs, bees)
	f.must(f.RequireApproval(nil))
	f.wantLayer("gold", owls, "s2 Frogs/2/obj croak/0/root", bees)
}

func TestDoubleAnnotationNeedsNoApproval(t *testing.T) {
	f := newFixture(t, owls)
	f.must(f.RequireApproval([]string{campaign.Everyone}))
	f.assign(campaign.AssignOptions{Everyone: true}, "ann", "bob")
	f.sit("ann").finish(owls)
	f.wantHeld(0, 0, 0, 0, 0)
	f.sit("bob").finish(owls)
	f.wantHeld(1, 0, 0, 0, 0)
}

func TestWorkThatIsSentBackIsItsAnnotatorsAgain(t *testing.T) {
	f := newFixture(t, owls, frogs)
	f.assign(campaign.AssignOptions{}, "ann")
	ann, lead := f.sit("ann"), f.sit("lead")
	ann.finish(owlsAsObj)
	ann.finish(frogs)
	if ann.Note(f.id("s1"), treebank.Note{Kind: treebank.SendBack, To: "ann"}) == nil || lead.Note(f.id("s1"), treebank.Note{Kind: treebank.SendBack, To: "bob"}) == nil {
		t.Error("an annotator sent work back, or it went to someone who has none")
	}
	lead.draft(owlsAsVoc)
	lead.sendBack("s1", "ann", "who hoots?")
	f.wantHeld(1, 0, 0, 1, 0)
	f.wantLetters("ann", "new: lead sent back s1: who hoots?")
	status, err := f.Status()
	f.must(err)
	next, err := ann.Next(0)
	f.must(err)
	task := ann.open("s1")
	f.want("what waits", []any{status.Waiting("ann"), next, task.State, short(task.Sentence)}, []any{1, f.id("s1"), treebank.Draft, owlsAsObj})

	_, err = f.Rewrite(t.Context(), relabel("obj", "iobj"))
	f.must(err)
	f.wantHeld(1, 0, 0, 1, 0)
	ann.open("s1")
	ann.finish(owls)
	f.wantLayer("gold", owls, frogs)
	f.wantLetters("ann")
	ann.undo(owls) // the tree that was sent back must not come to stand
	f.wantHeld(1, 0, 0, 1, 0)
	lead.open("s1")
	lead.finish(owls)
	f.wantHeld(2, 0, 0, 0, 0)
}

func TestWorkThatIsSentBackCanBeHandedOnAndIsKept(t *testing.T) {
	f := newFixture(t, owls)
	f.sit("ann").finish("s1 Owls/2/obj/owl hoot/0/root")
	f.sit("lead").sendBack("s1", "ann", "no")
	f.assign(campaign.AssignOptions{From: "ann"}, "bob")
	f.wantLetters("ann")
	_, err := f.Undo(t.Context(), 0, "lead")
	f.must(err)
	f.wantHeld(0, 0, 0, 1, 0)
	f.assign(campaign.AssignOptions{From: "ann"}, "bob")
	f.sit("bob").finish(owls)
	f.wantCounts(0, 1, 0)
	f.want("the lemma", f.sit("lead").open("s1").Sentence.Word(1).Lemma, "owl")
}

func TestAnOldFileDoesNotFinishWhatWasSentBack(t *testing.T) {
	f := newFixture(t, owls)
	f.sit("ann").finish(owlsAsObj)
	export := func() string {
		e, err := exchange.ExportAssigned(t.Context(), f.Project, "ann", campaign.Selection{})
		f.must(err)
		var text strings.Builder
		f.must(exchange.Export(t.Context(), &text, e))
		return text.String()
	}
	bringBack := func(text string) {
		f.must(os.WriteFile(f.Path("ann.conllu"), []byte(text), 0o666))
		_, err := exchange.Import(t.Context(), f.Project, []string{f.Path("ann.conllu")}, exchange.Options{As: "ann"})
		f.must(err)
	}
	old := export()
	f.sit("lead").sendBack("s1", "ann", "who hoots?")
	bringBack(old)
	f.wantHeld(0, 0, 0, 1, 0)
	again := export()
	if !strings.Contains(again, "# rehang_note = lead sent back s1: who hoots?\n") {
		t.Errorf("the file lacks the note:\n%s", again)
	}
	bringBack(strings.NewReplacer("= draft", "= finished", "\tobj\t", "\tnsubj\t").Replace(again))
	f.want("the gold", f.exported("gold"), block(owls))
}

func TestAnswersWaitOnlyForBlindness(t *testing.T) {
	f := newFixture(t, owls)
	f.assign(campaign.AssignOptions{Everyone: true}, "ann", "bob")
	f.load("more.conllu", exchange.Options{}, frogs)
	f.assign(campaign.AssignOptions{}, "ann")
	ann, lead := f.sit("ann"), f.sit("lead")
	ann.note("s1", treebank.Flag, "subject?")
	ann.note("s2", treebank.Flag, "object?")
	lead.note("s1", treebank.Resolve, "as bob has it")
	lead.note("s2", treebank.Flag, "think again")
	letters := f.wantLetters("ann", "new: lead answered your flag on s2: think again")
	f.want("what was asked", letters[0].Asked, "object?")
	f.must(inbox.New(f.Project, "ann").MarkRead(letters...))
	ann.finish(owls)
	f.sit("bob").finish(owls)
	f.wantLetters("ann", "new: lead answered your flag on s1: as bob has it", "lead answered your flag on s2: think again")
	f.wantLetters("bob")
}

func TestARulingReachesEveryoneButItsAuthorOnce(t *testing.T) {
	f := newFixture(t, owls)
	f.sit("ann").note("s1", treebank.Flag, "subject?")
	f.must(f.sit("lead").Note(f.id("s1"), treebank.Note{Kind: treebank.Rule, Word: 1, Label: "nsubj", Text: "doers are subjects"}))
	f.wantLetters("ann", "new: lead answered your flag on s1: doers are subjects")
	f.wantLetters("bob", "new: lead ruled on nsubj: doers are subjects")
	f.wantLetters("lead")
}

func TestWorkAndLogByAnnotatorKeepBlindness(t *testing.T) {
	f := newFixture(t, owls)
	f.assign(campaign.AssignOptions{Everyone: true}, "ann", "bob")
	f.sit("ann").finish(owlsAsObj)
	for viewer, want := range map[string]int{"lead": 1, "ann": 1, "bob": 0} {
		work, err := f.WorkOf("ann", viewer, false)
		f.must(err)
		trees, err := treebank.Collect(t.Context(), work)
		f.must(err)
		events, err := reports.Log(f.Project, reports.Reader{Name: viewer, Annotator: "ann"}, 10)
		f.must(err)
		export, err := f.Export(t.Context(), "ann", campaign.Selection{})
		f.must(err)
		export.Hide(viewer)
		f.want(viewer+"'s trees, events and export", []int{len(trees), len(events), export.Sentences}, []int{want, want, want})
	}
}
