package exchange

import (
	"os"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/treebank"
)

const (
	storm    = "s1 Tuuli/2/nsubj yltyi/0/root sade/4/nsubj alkoi/2/conj"
	stormA   = "s1a Tuuli/2/nsubj yltyi/0/root"
	stormB   = "s1b sade/2/nsubj alkoi/0/root"
	newFrogs = "s2 Frogs/2/obj/frog croak/0/root"
)

func TestGoldOrWorkThatWasAddedIsASource(t *testing.T) {
	for _, opts := range []Options{{Gold: true}, {As: "cyd", Add: true}} {
		f := newFixture(t)
		f.load("a", opts, owls, frogs)
		f.sit("ann").finish("s1 Owls/2/nsubj/owl hoot/0/root")
		f.load("a", Options{}, "s1 Owls/2/nsubj hoot/0/root/hoot", bees, newFrogs)
		f.wantCounts(3, 0, 0)
		f.wantFile("a", block(owlsWithLemmas)+block(bees)+block(newFrogs))

		f.sit("ann").finish("s3 Bees/2/nsubj/bee hum/0/root")
		result := f.load("a", opts, owlsWithLemmas, "s3 Bees/2/nsubj/BEE hum/0/root")
		f.want("disputed, and kept though gone", []int{result.Disputed, result.Removed + len(result.Notices)}, []int{1, 1})
		f.wantFile("a", block(owlsWithLemmas)+block("s3 Bees/2/nsubj/BEE hum/0/root"))
	}
}

func TestGoldForKnownSentencesIsASourceToo(t *testing.T) {
	const cats = "s9 Cats/2/nsubj purr/0/root"
	f := newFixture(t, owls, frogs, bees)
	f.want("unmatched", len(f.load("g", Options{Gold: true}, frogs, cats, owls).Unmatched), 1)
	f.sit("ann").finish("s1 Owls/2/nsubj/owl hoot/0/root")
	f.load("g", Options{}, newFrogs, cats, "s1 Owls/2/nsubj hoot/0/root/hoot")
	f.wantLayer("gold", owlsWithLemmas, newFrogs)
	f.wantFile("g", block(newFrogs)+block(cats)+block(owlsWithLemmas))
	f.wantFile("corpus.conllu", block(owlsWithLemmas)+block(newFrogs)+block(bees))
}

func TestImportedGoldSaysWhatItOverrules(t *testing.T) {
	f := newFixture(t, owls)
	f.sit("ann").finish(owlsWithLemmas)
	result := f.load("g", Options{Gold: true}, "s1 Owls/2/nsubj/OWL hoot/0/root/hoot")
	f.want("notice", result.Notices[0].Message, `sentence s1: the gold overrules ann (word 1 "Owls": LEMMA: "owl" or "OWL")`)
}

func TestWorkFromBeforeAChangeDoesNotTakeItBack(t *testing.T) {
	f := newFixture(t, "s1 Owls/2/nsubj/owls hoot/0/root", frogs)
	f.load("corpus.conllu", Options{}, "s1 Owls/2/nsubj/owl hoot/0/root", frogs)
	f.load("corpus.conllu", Options{}, "s1 Owls/2/nsubj/owl hoot/0/root/hoot", frogs)
	f.load("ann", Options{As: "ann"}, "s1 Owls/2/obj/owls hoot/0/root")
	f.wantFile("corpus.conllu", block("s1 Owls/2/obj/owl hoot/0/root/hoot")+block(frogs))
}

func TestSplitsAndJoinsInTheFileTakeTheWorkAlong(t *testing.T) {
	f := newFixture(t, storm, frogs)
	f.sit("ann").finish("s1 Tuuli/2/nsubj/tuuli yltyi/0/root sade/4/nsubj alkoi/2/conj/alkaa")
	f.load("corpus.conllu", Options{}, stormA, "s1b sade/2/nsubj/sade alkoi/0/root", frogs)
	a, b := "s1a Tuuli/2/nsubj/tuuli yltyi/0/root", "s1b sade/2/nsubj/sade alkoi/0/root/alkaa"
	f.wantLayer("gold", a, b)
	f.wantFile("corpus.conllu", block(a)+block(b)+block(frogs))

	whole := "s1 Tuuli/2/nsubj/tuuli yltyi/0/root sade/4/nsubj/sade alkoi/2/conj/alkaa"
	f.load("corpus.conllu", Options{}, whole, frogs)
	f.wantLayer("gold", whole)
	_, err := f.Undo(t.Context(), 0, "lead")
	f.must(err)
	f.wantLayer("gold", a, b)
}

func TestAChangeReachesThePartsOfASplit(t *testing.T) {
	f := newFixture(t, storm)
	_, err := f.sit("ann").Split(f.id("s1"), 3)
	f.must(err)
	result := f.load("corpus.conllu", Options{}, "s1 Tuuli/2/nsubj yltyi/0/root sade/4/nsubj/sade alkoi/2/advcl")
	f.want("the arc across the cut is listed", len(result.Notices), 1)
	f.wantFile("corpus.conllu", block(stormA)+block("s1b sade/2/nsubj/sade alkoi/0/root"))
}

func TestTwoWaysOfSplittingBothStay(t *testing.T) {
	f := newFixture(t, storm)
	_, err := f.sit("ann").Split(f.id("s1"), 3)
	f.must(err)
	theirs := []string{"s1 Tuuli/0/root/tuuli", "s2 yltyi/0/root sade/3/nsubj alkoi/1/conj"}
	f.want("notices", len(f.load("corpus.conllu", Options{}, theirs...).Notices), 1)
	f.want("updated again", f.load("corpus.conllu", Options{}, theirs...).Updated, 0)
	f.want("lemma", strings.Count(f.exported("latest"), "\ttuuli\t"), 1)
	f.wantFile("corpus.conllu", block(theirs[0])+block(theirs[1]))
}

func signed(user, text string) string {
	return strings.Replace(block(text), "\n", "\n# user_id = "+user+"\n# timestamp = 1700000000000\n", 1)
}

func TestEachPersonGetsTheirOwnTree(t *testing.T) {
	text := signed("ann", owls) + signed("bob", owlsAsObj) + signed("bob", frogs) + signed("validated", newFrogs)
	for _, opts := range []Options{{}, {Gold: true}, {As: "ann"}} {
		for _, known := range [][]string{nil, {owlsAsVoc, frogs}} {
			f := newFixture(t, known...)
			_, err := f.loadText("all", text, opts)
			f.must(err)
			f.want("ann's", f.exported("ann"), block(owls))
			f.wantLayer("bob", owlsAsObj, frogs)
			f.wantLayer("gold", newFrogs)
			f.wantCounts(1, 1, 0)

			_, err = f.loadText("all", strings.Replace(text, "\tobj\t", "\tnsubj\t", 1), Options{})
			f.must(err)
			f.wantLayer("gold", owls, newFrogs)
			_, err = f.writeBack("all")
			f.wantError(err, "several people's trees")
		}
	}
	_, err := newFixture(t).loadText("all", signed("ann", owls)+signed("latest", owls), Options{})
	f := fixture{t: t}
	f.wantError(err, "all:7: sentence s1: user_id")
}

// away returns a project, and ann's sentences as they go out.
func away(t *testing.T, texts ...string) (fixture, []*conllu.Sentence) {
	f := newFixture(t, texts...)
	f.assign(campaign.AssignOptions{}, "ann")
	return f, must(conllu.ReadAll(strings.NewReader(f.offline()), "out"))
}

func (f fixture) back(sentences ...*conllu.Sentence) *Result {
	f.t.Helper()
	var text strings.Builder
	f.must(conllu.WriteAll(&text, sentences))
	return must(f.loadText("back.conllu", text.String(), Options{As: "ann"}))
}

func TestADraftComesBackADraftWithItsFlags(t *testing.T) {
	f, out := away(t, owls, frogs)
	out[0].Word(1).Deprel = "obj"
	treebank.SetState(out[0], treebank.Draft)
	treebank.AddNote(out[0], treebank.Note{Kind: treebank.Flag, Word: 1, Text: "kuka\ntekee?"})
	f.want("drafts", f.back(out...).Drafts, 1)
	f.back(out...)
	f.wantCounts(0, 0, 1)
	task := f.sit("ann").open("s1")
	f.want("task", []any{task.State, len(task.Notes), task.Notes[0].Word, task.Notes[0].Text}, []any{treebank.Draft, 1, 1, "kuka tekee?"})
	f.want("latest", f.exported("latest"), block(owlsAsObj)+block(frogs))

	out = must(conllu.ReadAll(strings.NewReader(f.offline()), "out"))
	f.want("flags that go out", len(treebank.NotesOf(out[0])), 1)
	treebank.SetState(out[0], treebank.Finished)
	treebank.AddNote(out[0], treebank.Note{Kind: treebank.Withdraw})
	f.back(out...)
	f.wantCounts(1, 0, 0)
}

func TestEditsToDepsAndCommentsCount(t *testing.T) {
	enhanced := strings.NewReplacer("nsubj\t_", "nsubj\t2:nsubj", "root\t_", "root\t0:root")
	f := newFixture(t)
	must(f.loadText("a", enhanced.Replace(block(owls)+block(frogs)+block(bees)), Options{}))
	f.assign(campaign.AssignOptions{}, "ann")
	out := must(conllu.ReadAll(strings.NewReader(f.offline()), "out"))
	out[0].Word(1).Deps = "2:nsubj:xsubj"
	out[1].SetMeta("note", "odd")
	result := f.back(out...)
	f.want("updated, drafts, unchanged", []int{result.Updated, result.Drafts, result.Unchanged}, []int{2, 0, 1})
	f.want("gold", strings.Count(f.exported("gold"), "xsubj"), 1)
	f.want("gold", strings.Count(f.exported("gold"), "# note = odd"), 1)
}

func TestCommentsThatToolsWriteFinishNothing(t *testing.T) {
	for name, change := range map[string]func(out []*conllu.Sentence){
		"stamped":    func(out []*conllu.Sentence) { out[0].SetMeta("saved", "12:00"); out[1].SetMeta("saved", "12:01") },
		"renumbered": func(out []*conllu.Sentence) { out[0].SetMeta("sent_id", "1") },
		"opened":     func(out []*conllu.Sentence) { out[0].SetMeta("newpar id", "p1") },
		"respaced":   func(out []*conllu.Sentence) { out[0].Comments[0] = strings.ReplaceAll(out[0].Comments[0], " ", "") },
	} {
		f, out := away(t, owls, frogs)
		change(out)
		f.back(out...)
		f.want(name, f.exported("gold"), "")
	}
}

func TestWorkThatWasSentBackIsFinishedInAnyTool(t *testing.T) {
	f, _ := away(t, owlsAsObj, frogs)
	f.sit("ann").finish(owlsAsObj)
	f.sit("ann").finish(frogs)
	for _, id := range []string{"s1", "s2"} {
		f.must(f.sit("lead").Note(f.id(id), treebank.Note{Kind: treebank.SendBack, To: "ann", Text: "who does it?"}))
	}
	out := must(conllu.ReadAll(strings.NewReader(f.offline()), "out"))
	out[0].Word(1).Deprel = "nsubj"
	f.back(out...)
	f.wantLayer("gold", owls)
	f.want("still sent back", must(f.Status()).SentBack, 1)
}

func TestSplitAndJoinedWorkComesBackWhole(t *testing.T) {
	for _, stamped := range []bool{true, false} {
		f, out := away(t, storm, frogs, bees)
		first, second, err := conllu.Split(out[0], 2)
		f.must(err)
		joined := must(conllu.Join(out[1], out[2]))
		if !stamped { // as another tool may leave them
			second.DeleteMeta(stampKey)
			joined.Comments = out[1].Comments
		}
		for range 2 {
			f.want("left alone", f.back(first, second, joined).LeftAlone, []Warning(nil))
			f.wantLayer("gold", stormA, stormB, short(joined))
		}
		second.Word(1).Lemma = "sade"
		f.back(first, second, joined)
		f.wantFile("corpus.conllu", block(stormA)+block("s1b sade/2/nsubj/sade alkoi/0/root")+block(short(joined)))
	}
}

func TestOfflineWorkIsMergedWithWhatHappenedMeanwhile(t *testing.T) {
	f, out := away(t, owls, frogs, storm)
	f.load("corpus.conllu", Options{}, "s1 Owls/2/nsubj/owl hoot/0/root", "s2 Frogs/2/nsubj/frog croak/0/root", storm)
	out[0].Word(2).Lemma, out[1].Word(1).Lemma = "hoot", "FROG"
	f.want("disputed", f.back(out...).Disputed, 1)
	f.wantLayer("gold", owlsWithLemmas)
}

const twoDocuments = "# newdoc id = d1\n# meta::genre = email\n%1" + "%2" + "# newdoc id = d2\n# meta::genre = news\n# newpar id = p1\n%3" + "%4"

func TestPartOfADocumentGoesOutInItAndComesBackAsItWas(t *testing.T) {
	const cats = "s4 Cats/2/nsubj purr/0/root"
	text := strings.NewReplacer("%1", block(owls), "%2", block(frogs), "%3", block(bees), "%4", block(cats)).Replace(twoDocuments)
	part := strings.NewReplacer("%1", "", "%2", block(frogs), "%3", "", "%4", block(cats)).Replace(twoDocuments)
	f := newFixture(t)
	must(f.loadText("a", text, Options{}))
	f.load("ann", Options{As: "ann"}, frogs, cats)
	f.want("gold", f.exported("gold"), part)

	mended := strings.Replace(part, "Cats\t_", "Cats\tcat", 1)
	must(f.loadText("g", mended, Options{Gold: true}))
	f.wantFile("a", strings.Replace(text, "Cats\t_", "Cats\tcat", 1))
	f.sit("lead").finish("s2 Frogs/2/nsubj/frog croak/0/root")
	f.wantFile("g", strings.Replace(mended, "Frogs\t_", "Frogs\tfrog", 1))
}

func TestAFileWithNoDocumentsIsNotInTheLastOneBefore(t *testing.T) {
	f := newFixture(t)
	must(f.loadText("a", "# newdoc id = d1\n# meta::genre = email\n"+block(owls), Options{}))
	f.load("b", Options{}, frogs)
	f.want("emails", must(f.Export(t.Context(), "auto", campaign.Selection{Where: []string{"genre=email"}})).Sentences, 1)
}

func TestASourceIsReplacedOnlyByAllThatItHolds(t *testing.T) {
	f := newFixture(t, owls, frogs)
	check := func(layer, want string) {
		t.Helper()
		read := func(text string) []*conllu.Sentence { return must(conllu.ReadAll(strings.NewReader(text), "")) }
		path := f.Path("corpus.conllu")
		err := CheckReplacement(t.Context(), f.Project, path, read(string(must(os.ReadFile(path)))), read(f.exported(layer)))
		if want == "" {
			f.must(err)
		} else {
			f.wantError(err, want)
		}
	}
	f.sit("ann").finish(owlsAsObj)
	check("gold", "corpus.conllu:5: the file was imported, and would lose sentences")
	check("latest", "")
	f.wantFile("corpus.conllu", block(owlsAsObj)+block(frogs))
	check("auto", "corpus.conllu:1: the file was imported, and would lose values")
	f.write("corpus.conllu", owlsAsObj, newFrogs)
	check("latest", "corpus.conllu:5: this is not in the project yet")
}

func FuzzOfflineComments(f *testing.F) {
	f.Add(`P 1 2 0000beef "ann"`, "draft", "1 why?")
	f.Add(`P -1 x`, "Finished", "withdrawn")
	f.Fuzz(func(t *testing.T, stampText, state, flag string) {
		s := must(conllu.Parse(block(owls)))
		s.SetMeta(stampKey, stampText)
		s.SetMeta(treebank.StateKey, state)
		s.SetMeta(treebank.FlagKey, flag)
		o, err := takeStamps(s, nil)
		if err != nil {
			return
		}
		if s.String() != block(owls) || len(o.notes) != 1 || o.notes[0].Word < 0 || o.notes[0].Word > 2 {
			t.Fatalf("left %q, and gave %+v", s, o)
		}
		s.SetMeta(stampKey, o.stamps[0].String())
		if again, err := takeStamps(s, nil); err != nil || again.stamps[0].sentence != o.stamps[0].sentence || again.whose() != o.whose() {
			t.Fatalf("%v came back as %+v, %v", o.stamps[0], again, err)
		}
	})
}

func TestUndoLeavesASplitWhosePartWasEdited(t *testing.T) {
	f := newFixture(t, storm, frogs)
	f.load("corpus.conllu", Options{}, stormA, stormB, newFrogs)
	f.sit("ann").finish(stormB)
	f.want("left alone", must(f.Undo(t.Context(), 0, "lead")).LeftAlone, []string{"s1", "s1a", "s1b"})
	f.wantLayer("latest", stormA, stormB, frogs)
}

// The dump is of a project of format 1, after "import --gold g.conllu" with owls and frogs.
func TestGoldImportedInFormat1IsASource(t *testing.T) {
	dir := t.TempDir()
	must(campaign.Restore(t.Context(), dir, "testdata/gold-format-1.jsonl"))
	f := fixture{must(campaign.Open(dir)), t}
	f.want("already", len(f.load("g.conllu", Options{}, owls, frogs).Already), 1)
	f.sit("ann").finish(owlsWithLemmas)
	f.load("g.conllu", Options{}, owls, newFrogs, bees)
	f.wantCounts(3, 0, 0)
	f.wantFile("g.conllu", block(owlsWithLemmas)+block(newFrogs)+block(bees))
}

func TestASplitKeepsWhatEachPersonBeganFrom(t *testing.T) {
	f := newFixture(t, storm)
	f.sit("lead").finish("s1 Tuuli/2/nsubj/tuuli yltyi/0/root sade/4/nsubj alkoi/2/conj")
	ann := f.sit("ann")
	ann.finish("s1 Tuuli/2/nsubj/tuuli yltyi/0/root sade/4/nsubj alkoi/2/conj")
	_, err := ann.Split(f.id("s1"), 3)
	f.must(err)
	f.want("her start", short(ann.open("s1a").Start), "s1a Tuuli/2/nsubj/tuuli yltyi/0/root")
}

func TestASecondDeliveryHasNotSeenTheFileChange(t *testing.T) {
	f := newFixture(t, owls)
	f.load("ann1", Options{As: "ann"}, "s1 Owls/2/nsubj/owl hoot/0/root")
	f.load("corpus.conllu", Options{}, "s1 Owls/2/nsubj/OWL hoot/0/root")
	f.load("ann2", Options{As: "ann"}, owlsWithLemmas)
	f.want("disputed", must(f.Status()).Disputed, 1)
}
