package release

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
)

// doc returns a document of sentences of ten words, none of which occurs elsewhere.
func doc(id string, sentences int) (all []Sentence) {
	for i := range sentences {
		s := &conllu.Sentence{Words: make([]conllu.Word, 10)}
		for j := range s.Words {
			s.Words[j] = conllu.Word{Form: fmt.Sprint(id, "s", i, "w", j), Head: j}
		}
		if i == 0 {
			s.Comments = []string{"# newdoc id = " + id}
		}
		s.SetMeta("sent_id", fmt.Sprint(id, "-", i))
		all = append(all, Sentence{Sentence: s, Gold: true})
	}
	return all
}

func docs(genre string, n, sentences int) (all []Sentence) {
	for i := range n {
		all = append(all, doc(fmt.Sprint(genre, "-d", i), sentences)...)
	}
	return all
}

func sizesOf(corpus []Sentence) Sizes {
	z := Sizes{}
	for _, s := range corpus {
		if s.Gold {
			z[s.Part] += len(s.Words)
		}
	}
	return z
}

func TestSizesFollowUDsAdvice(t *testing.T) {
	for total, want := range map[int][3]int{
		5_000: {0, 0, 5_000}, 20_000: {0, 0, 20_000}, 20_500: {10_500, 0, 10_000}, 25_000: {13_500, 1_500, 10_000},
		60_000: {45_000, 5_000, 10_000}, 110_000: {90_000, 10_000, 10_000}, 200_000: {160_000, 20_000, 20_000},
	} {
		corpus := docs("news", total/500, 50)
		cut := Split(corpus)
		if z := sizesOf(corpus); [3]int{z[Train], z[Dev], z[Test]} != want || cut != nil || z.Faults() != nil {
			t.Errorf("%d words: got %v, cutting %v; %v", total, z, cut, z.Faults())
		}
	}
}

func TestEachGenreIsInTestInProportion(t *testing.T) {
	corpus := slices.Concat(docs("news", 150, 20), docs("blog", 50, 20))
	Split(corpus)
	if blog := sizesOf(corpus[3000:])[Test]; blog < 2300 || blog > 2700 {
		t.Errorf("test has %d words of blogs, want a quarter of 10,000", blog)
	}
}

func TestADocumentIsCutOnlyIfTheSizesNeedIt(t *testing.T) {
	corpus := doc("novel", 4000)
	if cut := Split(corpus); !slices.Equal(cut, []string{"novel"}) || sizesOf(corpus).Faults() != nil {
		t.Errorf("cut %v, with %v", cut, sizesOf(corpus))
	}
	if runs := slices.CompactFunc(corpus, func(a, b Sentence) bool { return a.Part == b.Part }); len(runs) != 3 {
		t.Errorf("it is in %d pieces", len(runs))
	}
	if cut := Split(docs("novel", 3, 1500)); cut != nil {
		t.Errorf("cut %v", cut)
	}
}

func TestDocumentsThatShareTextGoTogether(t *testing.T) {
	corpus := docs("news", 80, 50)
	for i := range 20 {
		corpus[(40+i)*50+7].Words = corpus[i*50+3].Words
		corpus[(20+i)*50].SetMeta("parallel_id", fmt.Sprint("book/", i, "/alt1"))
		corpus[(60+i)*50].SetMeta("parallel_id", fmt.Sprint("book/", i, "/alt2"))
	}
	Split(corpus)
	if overlaps := Overlaps(corpus); overlaps != nil {
		t.Errorf("%d overlaps, such as %s", len(overlaps), overlaps[0].Sentence.ID())
	}
}

func TestOverlapsAreFoundInsideSentencesButNotInStockPhrases(t *testing.T) {
	var corpus []Sentence
	for i, text := range []string{
		"Thank you .", "the owl and the cat went to sea in a green boat with honey", "Owls hoot at night here .",
		"Thank you .", "He said that the owl and the cat went to sea in a green boat", "owls hoot at night here",
	} {
		s := new(conllu.Sentence)
		for form := range strings.FieldsSeq(text) {
			s.Words = append(s.Words, conllu.Word{Form: form})
		}
		corpus = append(corpus, Sentence{Sentence: s, Gold: true, Part: Parts[i/3*2]})
	}
	if got, want := Overlaps(corpus), []Overlap{{corpus[4], corpus[1]}, {corpus[5], corpus[2]}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAGrowingTreebankMovesNothing(t *testing.T) {
	for seed := range uint64(6) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var corpus []Sentence
		for i := range 40 + rng.IntN(200) {
			corpus = append(corpus, doc(fmt.Sprint([]string{"news", "blog"}[i%2], "-d", i), 1+rng.IntN(120))...)
		}
		for i := range corpus {
			corpus[i].Gold = false
		}
		var cut []string
		for round := 1; round <= 8; round++ {
			for i := range len(corpus) * round / 8 {
				corpus[i].Gold = corpus[i].Gold || rng.IntN(3) > 0
			}
			before := slices.Clone(corpus)
			cut = append(cut, Split(corpus)...)
			parts := map[string]Part{}
			for i, s := range corpus {
				id := s.ID()[:strings.LastIndex(s.ID(), "-")]
				switch was := before[i].Part; {
				case was != "" && s.Part != was, s.Gold != (s.Part != ""):
					t.Fatalf("seed %d: %s went from %q to %q", seed, s.ID(), was, s.Part)
				case !s.Gold:
				case parts[id] != "" && parts[id] != s.Part && !slices.Contains(cut, id):
					t.Fatalf("seed %d: %s is divided", seed, id)
				default:
					parts[id] = s.Part
				}
			}
		}
		if z := sizesOf(corpus); z.Faults() != nil {
			t.Errorf("seed %d: %v: %v", seed, z, z.Faults())
		}
	}
}

const goodReadme = `# Summary

A small sample of sentences, which exists only to be tested.

# Introduction
## Sources
Made up.
# Acknowledgements
None.
# Changelog
* First.

=== Machine-readable metadata (DO NOT REMOVE!) ===
Data available since: UD v2.18
License: CC BY-NC-SA 4.0
Includes text: yes
Parallel: no
Genre: news blog
Lemmas: not available
UPOS: manual native
XPOS: not available
Features: not available
Relations: converted from manual
Contributors: Sample, Ann; Sample, Bob
Contributing: here
Contact: ann@example.org, bob@example.org
===
`

func TestTheReadmeIsHeldToUDsRulesAndToTheData(t *testing.T) {
	data := facts{filled: map[conllu.Column]bool{conllu.UPOS: true, conllu.Deprel: true}}
	for change, want := range map[[2]string]string{
		{"", ""}:                                       "",
		{"", "\ufeff"}:                                 "",
		{"None.", "<!-- who? -->"}:                     "write these sections, each under a # heading: Acknowledgments",
		{", which exists only to be tested", ""}:       "the Summary has 28 characters",
		{"news blog", "news blogs"}:                    `Genre is "news blogs"`,
		{"UPOS: manual native", "UPOS: automatic"}:     `UPOS is "automatic"`,
		{"Lemmas: not available", "Lemmas: automatic"}: "that column is empty throughout",
		{"Parallel: no", "Parallel: pud"}:              "no sentence has a parallel_id",
		{"License: CC BY-NC-SA 4.0\n", ""}:             `fill in "License:"`,
	} {
		faults, doubts := parseReadme(strings.Replace(goodReadme, change[0], change[1], 1)).faults(data)
		if strings.Contains(want, "column") { // released treebanks have such slips
			faults, doubts = doubts, faults
		}
		if len(doubts) > 0 || len(faults) != min(len(want), 1) || want != "" && !strings.Contains(faults[0], want) {
			t.Errorf("%q: got %q and %q", change, faults, doubts)
		}
	}
}

func TestAReadmeInAnotherEncodingIsNotAddedTo(t *testing.T) {
	for _, text := range []string{"caf\xe9", "\xff\xfe#\x00", "#\x00 \x00"} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, readmeFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "not UTF-8") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzReadme(f *testing.F) {
	f.Add(goodReadme)
	f.Fuzz(func(t *testing.T, text string) {
		r := &Repository{Name: "xx_sample", texts: map[string]string{readmeFile: text}}
		papers, _, _ := r.Inspect(nil, nil)
		for _, paper := range papers {
			if paper.Path == readmeFile && !strings.HasPrefix(paper.Text, text) {
				t.Errorf("the README became %q", paper.Text)
			}
		}
	})
}
