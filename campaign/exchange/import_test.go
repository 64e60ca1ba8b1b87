package exchange

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/conllu"
	"rehang/internal/testenv"
)

func (f fixture) exported(layer string) string {
	f.t.Helper()
	export, err := f.Export(f.t.Context(), layer, campaign.Selection{})
	f.must(err)
	var text strings.Builder
	f.must(Export(f.t.Context(), &text, export))
	return text.String()
}

func TestFilesComeBackByteForByte(t *testing.T) {
	paths, _ := filepath.Glob(testenv.Input("*.conll[ux]"))
	t.Run("awkward", func(t *testing.T) { roundTrips(t, paths) })
	t.Run("real", func(t *testing.T) {
		paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data"), "*", "*.conll[ux]"))
		roundTrips(t, paths)
	})
}

func roundTrips(t *testing.T, paths []string) {
	for _, path := range paths {
		f, stem := newFixture(t), strings.TrimSuffix(path, filepath.Ext(path))
		_, err := Import(t.Context(), f.Project, []string{path}, Options{})
		want, _ := os.ReadFile(path)
		if tidied, err := os.ReadFile(stem + ".expected.conllu"); err == nil {
			want = tidied
		}
		if line, noCase := os.ReadFile(stem + ".error"); noCase == nil {
			if want = nil; err == nil || !strings.HasPrefix(err.Error(), path+":"+strings.TrimSpace(string(line))+": ") {
				t.Errorf("%s: got %v, want a refusal at line %s", path, err, line)
			}
		} else {
			f.must(err)
		}
		if f.exported("auto") != string(want) || f.exported("latest") != string(want) {
			t.Errorf("%s came back changed", path)
		}
	}
}

func TestOneBadFileImportsNothing(t *testing.T) {
	f := newFixture(t)
	if _, err := Import(t.Context(), f.Project, []string{f.write("good.conllu", owls), testenv.Input("space-for-tab.conllu")}, Options{}); err == nil {
		t.Error("no error")
	}
	f.wantLayer("auto")
}

func TestFlawsAreKeptAndListed(t *testing.T) {
	withFeats := func(text, feats string) string { return strings.Replace(block(text), "X\t_\t_", "X\t_\t"+feats, 1) }
	text := withFeats(owls, "A=1|Case=Nom|B=2|Case=Acc") + withFeats(frogs, "Case=Nom|OldCase=Acc") + block(owls) + block("s3 Bees/0/root hum/0/root")
	f := newFixture(t)
	result, err := f.loadText("f", text, Options{})
	f.must(err)
	var lines []int
	for _, w := range result.Flawed {
		lines = append(lines, w.Line)
	}
	f.want("lines", lines, []int{2, 9, 15})
}

func TestSameFileAddsNothingButSameTextDoes(t *testing.T) {
	f := newFixture(t, owls)
	f.want("already", len(f.load("corpus.conllu", Options{}, owls).Already), 1)
	f.load("other.conllu", Options{}, owls, frogs)
	f.wantLayer("auto", owls, owls, frogs)
}

func TestWorkIsMatchedByIDOnlyWhereTheTextIsLargelyTheSame(t *testing.T) {
	const long = "s4 The/2/det neighbours/3/nsubj complained/0/root"
	const mended = "s4 The/2/det neighbors/3/nsubj complained/0/root"
	f := newFixture(t, owls, frogs, long)
	result := f.load("ann.conllu", Options{As: "ann"}, "s2 Cats/2/nsubj purr/0/root", mended, owlsAsObj)
	f.wantLayer("ann", owlsAsObj, mended)
	f.want("unmatched", len(result.Unmatched), 1)
	f.load("ann.conllu", Options{As: "ann", Add: true}, "s2 Cats/2/nsubj purr/0/root")
	f.wantLayer("ann", owlsAsObj, mended, "s2 Cats/2/nsubj purr/0/root")
}

func TestANonTreeComesInAsADraftAndNeverAsGold(t *testing.T) {
	const twoRoots = "s1 Owls/0/root hoot/0/root"
	f := newFixture(t, owls)
	f.want("refused", len(f.load("gold.conllu", Options{Gold: true}, twoRoots).LeftAlone), 1)
	f.load("ann.conllu", Options{As: "ann"}, twoRoots)
	f.wantLayer("gold")
	f.wantLayer("latest", twoRoots)
}

func TestOfflineWork(t *testing.T) {
	f := newFixture(t, owlsAsObj, frogs, bees, "s4 Cats/2/nsubj purr/0/root")
	f.assign(campaign.AssignOptions{}, "ann")
	export, err := ExportAssigned(t.Context(), f.Project, "ann", campaign.Selection{})
	f.must(err)
	var text strings.Builder
	f.must(Export(t.Context(), &text, export))

	blocks := strings.SplitAfter(text.String(), "\n\n")
	blocks[0] = strings.Replace(blocks[0], "obj", "nsubj", 1)          // corrected
	blocks[1] = strings.Replace(blocks[1], "untouched", "finished", 1) // checked
	blocks[3] = strings.Replace(blocks[3], "nsubj", "obj", 1)          // corrected, but also here since
	f.sit("ann").finish("s4 Cats/2/vocative purr/0/root")
	path := filepath.Join(f.Dir, "back.conllu")
	f.must(os.WriteFile(path, []byte(strings.Join(blocks, "")), 0o666))

	result, err := Import(t.Context(), f.Project, []string{path}, Options{As: "ann"})
	f.must(err)
	f.want("left alone", len(result.LeftAlone), 1)
	f.want("ann's", f.exported("ann"), block(owls)+block(frogs)+block("s4 Cats/2/vocative purr/0/root"))

	_, err = Import(t.Context(), f.Project, []string{path}, Options{As: "ann", Force: true})
	f.must(err)
	f.wantLayer("ann", owls, frogs, "s4 Cats/2/obj purr/0/root")
}

func TestChangedFileMergesThreeWays(t *testing.T) {
	const cats, newFrogs, newBees = "s4 Cats/2/nsubj purr/0/root", "s2 Frogs/2/obj croak/0/root", "s3 Bees/2/nsubj/bee hum/0/root"
	const myBees, dogs = "s3 Bees/2/vocative hum/0/root", "s5 Dogs/2/nsubj bark/0/root"
	f := newFixture(t, owls, frogs, bees, cats)
	f.load("later.conllu", Options{}, "t1 Later/0/root")
	ann := f.sit("ann")
	ann.finish(owlsAsVoc)
	ann.finish(myBees)

	r := f.load("corpus.conllu", Options{}, owlsAsObj, dogs, newFrogs, newBees)
	f.want("added, updated, disputed, removed", []int{r.Added.Sentences, r.Updated, r.Disputed, r.Removed}, []int{1, 2, 1, 1})
	f.wantLayer("auto", owlsAsObj, dogs, newFrogs, newBees, "t1 Later/0/root")
	f.wantLayer("gold", owlsAsVoc, "s3 Bees/2/vocative/bee hum/0/root")

	// Writing back changes only what has newer gold, and keeps the file's new lemma.
	path := filepath.Join(f.Dir, "corpus.conllu")
	_, err := WriteBack(t.Context(), f.Project, path, "lead")
	f.must(err)
	written, err := os.ReadFile(path)
	f.must(err)
	f.want("file", string(written), block(owlsAsObj)+block(dogs)+block(newFrogs)+block("s3 Bees/2/vocative/bee hum/0/root"))

	f.write("corpus.conllu", owls)
	if _, err := WriteBack(t.Context(), f.Project, path, "lead"); err == nil || !strings.Contains(err.Error(), "has changed since") {
		t.Errorf("got %v", err)
	}
}

func TestAnotherTextUnderTheSameNameIsAdded(t *testing.T) {
	f := newFixture(t, owls)
	f.load("corpus.conllu", Options{}, "s1 Cats/2/nsubj purr/0/root")
	f.wantLayer("auto", owls, "s1 Cats/2/nsubj purr/0/root")
}

func TestAnExportDeclaresTheColumnsOfAllItsFilesOnce(t *testing.T) {
	f := newFixture(t, owls)
	_, err := f.loadText("plus.conllu", "# global.columns = ID FORM HEAD DEPREL MY:NE\n1\tFrogs\t0\troot\tO\n\n", Options{})
	f.must(err)
	text := f.exported("auto")
	all, err := conllu.ReadAll(strings.NewReader(text), "export")
	f.must(err)
	f.want("first line, columns, value", []any{strings.HasPrefix(text, "# global.columns"), all[0].Columns.Extra(), all[1].Words[0].Extra},
		[]any{true, []string{"MY:NE"}, []string{"O"}})
}
