package exchange

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/campaign/reports"
	"rehang/conllu"
	"rehang/corpus/rewrite"
	"rehang/treebank"
)

// Tests of what happens to work as it goes out to files and other tools, and back.

func (f fixture) loadText(name, text string, opts Options) (*Result, error) {
	path := filepath.Join(f.Dir, name)
	f.must(os.WriteFile(path, []byte(text), 0o666))
	return Import(f.t.Context(), f.Project, []string{path}, opts)
}

func (f fixture) writeBack(name string) (string, error) {
	_, err := WriteBack(f.t.Context(), f.Project, f.Path(name), "lead")
	text, _ := os.ReadFile(f.Path(name))
	return string(text), err
}

func (f fixture) wantFile(name, want string) {
	f.t.Helper()
	got, err := f.writeBack(name)
	f.must(err)
	f.want(name, got, want)
}

func (f fixture) offline() string {
	export, err := ExportAssigned(f.t.Context(), f.Project, "ann", campaign.Selection{})
	f.must(err)
	var text strings.Builder
	f.must(Export(f.t.Context(), &text, export))
	return text.String()
}

func (f fixture) wantError(err error, want string) {
	f.t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		f.t.Errorf("got %v, want %q", err, want)
	}
}

const owlsWithLemmas = "s1 Owls/2/nsubj/owl hoot/0/root/hoot"

func TestWhatAnotherToolDroppedIsNotAnEdit(t *testing.T) {
	bare := regexp.MustCompile(`#.*\n`).ReplaceAllString(block(owls), "")
	for _, names := range [][]string{{"bob"}, {"ann", "bob"}, {"bob", "cyd"}} {
		f := newFixture(t, owlsWithLemmas)
		for _, name := range names {
			text := block(owlsWithLemmas)
			if name == "bob" {
				text = bare
			}
			_, err := f.loadText(name+".conllu", text, Options{As: name})
			f.must(err)
		}
		f.wantLayer("gold", owlsWithLemmas)
		f.wantFile("corpus.conllu", block(owlsWithLemmas))
	}
}

func TestWorkFromScratchKeepsTheEnhancedGraph(t *testing.T) {
	enhanced := func(label string) string {
		return "# sent_id = s1\n1\tOwls\t_\tX\t_\t_\t2\t" + label + "\t2:" + label + "\t_\n2\thoot\t_\tX\t_\t_\t0\troot\t0:root\t_\n\n"
	}
	f := newFixture(t)
	_, err := f.loadText("f.conllu", enhanced("obj"), Options{})
	f.must(err)
	f.assign(campaign.AssignOptions{Scratch: 100}, "ann")
	f.sit("ann").finish(owls)
	f.wantFile("f.conllu", enhanced("nsubj"))
}

func TestFileAndGoldStayInStep(t *testing.T) {
	f := newFixture(t, owlsAsObj)
	f.sit("ann").finish(owlsWithLemmas)
	f.wantFile("corpus.conllu", block(owlsWithLemmas))

	// Only the file changes, first in a carried column and then in the tree.
	for _, upstream := range []string{"s1 Owls/2/nsubj/OWL hoot/0/root/hoot", "s1 Owls/2/vocative/OWL hoot/0/root/hoot"} {
		f.load("corpus.conllu", Options{}, upstream)
		f.wantCounts(1, 0, 0)
		f.wantLayer("gold", upstream)
		f.wantFile("corpus.conllu", block(upstream))
	}
}

func TestMergeKeepsARewriteOrSaysSo(t *testing.T) {
	f := newFixture(t, owls, frogs)
	_, err := f.Rewrite(t.Context(), relabel("nsubj", "csubj"))
	f.must(err)
	result := f.load("corpus.conllu", Options{}, owlsWithLemmas, "s2 Frogs/2/obj croak/0/root")
	f.wantLayer("auto", "s1 Owls/2/csubj/owl hoot/0/root/hoot", "s2 Frogs/2/obj croak/0/root")
	f.want("notices", len(result.Notices), 1)
}

func TestWorkedSentenceThatLeavesItsFileIsListed(t *testing.T) {
	f := newFixture(t, owls, frogs)
	f.sit("ann").finish(frogs)
	f.want("notices", len(f.load("corpus.conllu", Options{}, owls).Notices), 1)
	f.wantLayer("gold", frogs)
}

func TestMovedFileIsTheSameFile(t *testing.T) {
	f := newFixture(t, owls, frogs)
	f.must(os.Remove(f.Path("corpus.conllu")))
	f.load("moved.conllu", Options{}, owls, frogs)
	f.load("moved.conllu", Options{}, owlsWithLemmas, frogs)
	f.wantLayer("auto", owlsWithLemmas, frogs)
}

func TestPartlyUndoneImportMergesWhenMadeAgain(t *testing.T) {
	f := newFixture(t, owls, frogs)
	f.sit("ann").finish(owlsAsObj)
	_, err := f.Undo(t.Context(), 1, "lead")
	f.must(err)
	f.load("corpus.conllu", Options{}, owls, frogs)
	f.wantFile("corpus.conllu", block(owlsAsObj)+block(frogs))
}

func TestNewSentenceOfATextTakesNoKnownID(t *testing.T) {
	f := newFixture(t)
	for _, text := range []string{"Owls hoot\nFrogs croak\n", "Bees hum\nOwls hoot\nFrogs croak\n"} {
		_, err := f.loadText("t.txt", text, Options{Lines: true})
		f.must(err)
	}
	f.wantLayer("auto", "t-1+ Bees hum", "t-1 Owls hoot", "t-2 Frogs croak")
}

func TestStampedWorkIsCheckedBeforeItIsTaken(t *testing.T) {
	const long = "s1 Owls/2/nsubj hoot/0/root loudly/2/advmod"
	for name, c := range map[string]struct {
		meanwhile func(fixture)
		edit      func(string) string
		want      string
	}{
		"edited here too": {meanwhile: func(f fixture) {
			f.sit("ann").draft(strings.Replace(long, "nsubj", "vocative", 1))
		}, want: `has changed here since it was exported (word 1 "Owls": DEPREL: "obj" or "vocative")`},
		"cut short": {edit: func(text string) string { return regexp.MustCompile(`3\tloudly.*\n`).ReplaceAllString(text, "") }, want: "its text is not"},
	} {
		f := newFixture(t, long)
		f.assign(campaign.AssignOptions{}, "ann")
		text := strings.Replace(f.offline(), "nsubj", "obj", 1)
		if c.meanwhile != nil {
			c.meanwhile(f)
		} else {
			text = c.edit(text)
		}
		result, err := f.loadText("back.conllu", text, Options{As: "ann"})
		f.must(err)
		if len(result.LeftAlone) != 1 || !strings.Contains(result.LeftAlone[0].Message, c.want) {
			t.Errorf("%s: got %+v", name, result)
		}
		_, err = f.loadText("back.conllu", text, Options{As: "bob"})
		f.wantError(err, "exported for ann, not bob")
	}
}

func TestChangeOfSchemeTakesCareOfOldWorkFilesAndBackups(t *testing.T) {
	const sd, ud = "s1 Eat/0/root pies/1/dobj", "s1 Eat/0/root pies/1/obj"
	f := fixture{must(campaign.Init(t.TempDir(), "sd", "xx")), t}
	f.load("corpus.conllu", Options{}, "s1 Eat/0/root pies/1/nsubjpass")
	f.assign(campaign.AssignOptions{}, "ann")
	back := strings.Replace(f.offline(), "nsubjpass", "dobj", 1)
	var backup strings.Builder
	f.must(f.Backup(t.Context(), &backup))

	rules, err := rewrite.Load("sd-to-ud")
	f.must(err)
	_, err = f.Rewrite(t.Context(), campaign.ByRules(rules))
	f.must(err)
	_, err = f.loadText("back.conllu", back, Options{As: "ann"})
	f.must(err)
	f.wantLayer("gold", ud)
	_, err = f.writeBack("corpus.conllu")
	f.wantError(err, "old scheme")
	f.load("corpus.conllu", Options{}, sd)
	f.wantLayer("auto", ud)
	f.wantCounts(1, 0, 0)
	_, err = f.writeBack("corpus.conllu")
	f.wantError(err, "old scheme")

	f.must(os.WriteFile(f.Path("backup.db"), []byte(backup.String()), 0o666))
	_, err = campaign.Restore(t.Context(), f.Dir, f.Path("backup.db"))
	f.must(err)
	restored, err := campaign.Open(f.Dir)
	f.must(err)
	f.want("scheme", restored.Settings.Scheme, "sd")
}

func TestSplitPartsStayDisputedWithTheirFile(t *testing.T) {
	f := newFixture(t, "s1 Owls/2/nsubj hoot/0/root on/2/advmod")
	ann := f.sit("ann")
	ann.finish("s1 Owls/2/nsubj hoot/0/root on/2/advmod")
	f.load("corpus.conllu", Options{}, "s1 Owls/2/vocative hoot/0/root on/2/advmod")
	_, err := ann.Split(f.id("s1"), 3)
	f.must(err)
	ann.open("s1a")
	ann.finish("s1a Owls/2/nsubj hoot/0/root")
	f.wantCounts(0, 1, 0)
}

func TestJoinShowsNobodyAnothersHalf(t *testing.T) {
	f := newFixture(t, owls, frogs)
	f.sit("bob").finish("s2 Frogs/2/vocative croak/0/root")
	ann := f.sit("ann")
	ann.finish(owls)
	whole, err := ann.Join(f.id("s1"))
	f.must(err)
	task, err := ann.Open(whole)
	f.must(err)
	f.want("her second half", task.Sentence.Word(3).Get(conllu.Deprel), "nsubj")
}

func TestUndoLeavesLaterSplitsAndAssignmentsAlone(t *testing.T) {
	f := newFixture(t, owls, frogs, bees)
	f.assign(campaign.AssignOptions{}, "ann")
	_, err := f.sit("ann").Split(f.id("s1"), 2)
	f.must(err)
	f.assign(campaign.AssignOptions{Again: true, Where: []string{"sent_id=s2"}}, "bob")
	done, err := f.Undo(t.Context(), 2, "lead")
	f.must(err)
	f.want("left alone", done.LeftAlone, []string{"s1", "s2"})
	f.wantLayer("auto", "s1a Owls/0/root", "s1b hoot/0/root", frogs, bees)
}

func TestPracticeIsScoredOnlyAgainstGold(t *testing.T) {
	f := newFixture(t, owls)
	f.assign(campaign.AssignOptions{Everyone: true, Batch: "pilot"}, "ann", "bob")
	f.sit("ann").finish(owls)
	f.sit("bob").finish(owls)
	f.assign(campaign.AssignOptions{Practice: true, Batch: "training"}, "cyd")
	for range 2 {
		agreed, err := reports.Agreement(t.Context(), f.Project, reports.AgreeOptions{Viewer: "ann"})
		f.must(err)
		pilot, _ := agreed.Batch("pilot")
		f.want("LAS, overall and in the pilot", []any{agreed.LAS, pilot.LAS}, []any{100, 100})
		f.must(f.sit("cyd").try(owlsAsObj, treebank.Finish, true))
	}
	agreed, err := reports.Agreement(t.Context(), f.Project, reports.AgreeOptions{Selection: campaign.Selection{Batch: "training"}})
	f.must(err)
	f.want("against gold", []any{len(agreed.Gold), agreed.Gold[0].Annotator, agreed.Gold[0].LAS}, []any{1, "cyd", 50})
}
