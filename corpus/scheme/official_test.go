package scheme

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/testenv"
)

var (
	official     = flag.String("official", "", "compare with UD's validator: the `PROGRAM` udvalidate, from the package udtools")
	officialData = flag.String("official-data", "", "the `DIR` of that program's inventories")
)

// TestTheOfficialValidatorFindsTheSameFaults runs it at level 5 on real treebanks, and on
// slips made in them, and compares the names of each sentence's errors and warnings.
func TestTheOfficialValidatorFindsTheSameFaults(t *testing.T) {
	if *official == "" {
		t.Skip("needs -official and -official-data")
	}
	treebanks := map[string]string{"ewt/dev.conllu": "en", "gum-ud/dev.conllu": "en"}
	data := testenv.Shared(t, "data")
	for _, pattern := range []string{"multi/*", "new/cy*-check*", "new/[hs]*-pool*", "ud/[hlu]*-dev*"} {
		paths, _ := filepath.Glob(filepath.Join(data, pattern))
		for _, path := range paths {
			if language, rest, _ := strings.Cut(filepath.Base(path), "_"); !strings.HasPrefix(rest, "pud") { // those are test sets
				treebanks[path[len(data)+1:]] = language
			}
		}
	}
	var sentences, faulty [2]int
	for _, name := range slices.Sorted(maps.Keys(treebanks)) {
		published, err := files.ReadSentences(filepath.Join(data, name))
		if err != nil {
			t.Fatal(err)
		}
		for i, corpus := range [][]*conllu.Sentence{published, slips(published, 300)} {
			sentences[i] += len(corpus)
			faulty[i] += compareWithOfficial(t, name, treebanks[name], corpus)
		}
	}
	t.Logf("%d treebanks: %d sentences, %d with faults; %d with slips, %d with faults", len(treebanks), sentences[0], faulty[0], sentences[1], faulty[1])
}

// slips returns n sentences of a corpus, in each of which up to three cells have taken another word's value, or a wrong one.
func slips(corpus []*conllu.Sentence, n int) (all []*conllu.Sentence) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(s *conllu.Sentence) *conllu.Word { return &s.Words[random.IntN(len(s.Words))] }
	oneOf := func(values string) string { list := strings.Fields(values); return list[random.IntN(len(list))] }
	for len(all) < n {
		s := corpus[random.IntN(len(corpus))].Clone()
		s.Comments = []string{fmt.Sprint("# sent_id = ", len(all)), "# text = " + s.Text()}
		for range 1 + random.IntN(3) {
			w, other := pick(s), pick(corpus[random.IntN(len(corpus))])
			arc := w.Head != 0 // the official validator crashes on some labels of the root
			switch kind := random.IntN(10); {
			case kind == 0 && arc:
				w.Head = 1 + random.IntN(len(s.Words))
			case kind == 1 && arc:
				w.Deprel = other.Deprel
			case kind == 2 && arc:
				w.Deprel = oneOf("aux cop clf expl fixed flat:foreign goeswith nsubj:foo nsubj:outer obl orphan punct")
			case kind == 3:
				w.UPOS = other.UPOS
			case kind == 4:
				w.Feats = other.Feats
			case kind == 5:
				name, value, _ := strings.Cut(oneOf("Numbr=Sing Number=Sng Case=Erg ExtPos=ADV Foreign=Yes Polarity=Neg Poss=Yes Typo=Yes"), "=")
				_ = w.SetFeat(name, value)
			case kind == 6:
				_ = w.SetMisc("Lang", oneOf("cs de en zz"))
			case kind == 7:
				w.Lemma = strings.ReplaceAll(oneOf("a~b 10~000 x"), "~", " ")
			case kind == 8 && w.Deps != "" && arc:
				w.Deps = fmt.Sprint(w.Head, ":", oneOf("obl nmod advcl conj nsubj"), other.Deps[max(strings.LastIndex(other.Deps, ":"), 0):])
			default:
				w.UPOS = "AUX"
			}
		}
		all = append(all, s)
	}
	return all
}

var officialFault = regexp.MustCompile(`(?m)^\[Line \d+ Sent (.+?)\]: \[L\d \S+ (\S+)\]`)

// compareWithOfficial returns how many sentences have a fault.
func compareWithOfficial(t *testing.T, name, language string, corpus []*conllu.Sentence) int {
	var text strings.Builder
	path := filepath.Join(t.TempDir(), "corpus.conllu")
	for _, s := range corpus {
		text.WriteString(s.String())
	}
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(*official, "--lang", language, "--level", "5", "--max-err", "0", path).CombinedOutput()
	if !strings.Contains(string(out), "*** PASSED") && !strings.Contains(string(out), "*** FAILED") {
		t.Fatalf("%s: no verdict: %v", name, err)
	}
	theirs, ours := map[[2]string]bool{}, map[[2]string]bool{}
	faulty := map[string]bool{}
	for _, m := range officialFault.FindAllStringSubmatch(string(out), -1) {
		theirs[[2]string(m[1:])], faulty[m[1]] = true, true
	}
	faults := validateBy(t, load(t, UD).In(language, *officialData), MaxLevel, path)
	for _, f := range faults {
		key := [2]string{f.SentID, f.Check}
		if ours[key] = true; !theirs[key] {
			t.Errorf("%s: only we have %v", name, f)
		}
	}
	for key := range theirs {
		if !ours[key] {
			t.Errorf("%s: only they have %v", name, key)
		}
	}
	if passed := len(errorsOf(faults)) == 0; passed != (err == nil) {
		t.Errorf("%s: we pass it: %t; they say: %v", name, passed, err)
	}
	return len(faulty)
}
