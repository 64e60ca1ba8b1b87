package exchange

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/campaign/reports"
	"rehang/treebank"
)

func (f fixture) loadAll(texts map[string][]string) *Result {
	f.t.Helper()
	var paths []string
	for name, sentences := range texts {
		paths = append(paths, f.write(name, sentences...))
	}
	slices.Sort(paths)
	result, err := Import(f.t.Context(), f.Project, paths, Options{})
	f.must(err)
	return result
}

func TestWorkFollowsASentenceToAnotherFile(t *testing.T) {
	const cats, myFrogs = "s4 Cats/2/nsubj purr/0/root", "s2 Frogs/2/obj croak/0/root"
	for name, move := range map[string]func(fixture) *Result{
		"together": func(f fixture) *Result {
			return f.loadAll(map[string][]string{"a": {owls}, "b": {bees, frogs, cats}})
		},
		"in turn": func(f fixture) *Result {
			f.load("a", Options{}, owls)
			return f.load("b", Options{}, bees, frogs, cats)
		},
	} {
		f := newFixture(t)
		f.loadAll(map[string][]string{"a": {owls, frogs}, "b": {bees, cats}})
		f.sit("ann").finish(myFrogs)
		result := move(f)
		f.want(name+": moved, added, notices", []int{result.Moved, result.Added.Sentences, len(result.Notices)}, []int{1, 0, 0})
		f.wantLayer("latest", owls, bees, myFrogs, cats)
		f.wantFile("a", block(owls))
		f.wantFile("b", block(bees)+block(myFrogs)+block(cats))
	}
}

func TestWorkFollowsASentenceToANewFileAndBack(t *testing.T) {
	f := newFixture(t, owls, frogs)
	f.sit("ann").finish(owlsAsObj)
	f.loadAll(map[string][]string{"corpus.conllu": {frogs}, "new": {owls}})
	f.wantLayer("latest", frogs, owlsAsObj)

	f.load("new", Options{}, bees) // another text altogether
	f.load("corpus.conllu", Options{}, frogs, "s1 Cats/2/nsubj purr/0/root")
	f.wantLayer("latest", frogs, "s1 Cats/2/nsubj purr/0/root", owlsAsObj, bees)
}

func TestSentenceThatComesBackToItsFileHasItsWork(t *testing.T) {
	f := newFixture(t, owls, frogs)
	f.sit("ann").finish(owlsAsObj)
	f.load("corpus.conllu", Options{}, frogs)
	f.load("corpus.conllu", Options{}, frogs, owls)
	f.wantFile("corpus.conllu", block(frogs)+block(owlsAsObj))
}

func TestOneNewSentenceSavesNoOther(t *testing.T) {
	f := newFixture(t, owls, bees)
	f.load("corpus.conllu", Options{}, owls, frogs, bees)
	events, err := reports.Log(f.Project, reports.Reader{Name: "lead"}, 1)
	f.must(err)
	f.want("one sentence", strings.HasSuffix(events[0].Summary, "(sentences: 1)"), true)
}

// However files change together, the corpus is each of them in turn.
func TestCorpusKeepsTheOrderOfItsFiles(t *testing.T) {
	f, names, next := newFixture(t), []string{"a", "b", "c"}, 0
	texts := map[string][]string{}
	fresh := func() string { next++; return fmt.Sprintf("s%d w%[1]d/0/root", next) }
	for _, name := range names {
		texts[name] = []string{fresh(), fresh(), fresh()}
	}
	f.loadAll(texts)
	rng := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		var want []string
		for _, name := range names {
			text := texts[name]
			i, j := rng.IntN(len(text)), rng.IntN(len(text))
			text[i], text[j] = text[j], text[i]
			text = text[len(text)-3:]
			for range rng.IntN(3) {
				text = slices.Insert(text, rng.IntN(len(text)+1), fresh())
			}
			texts[name], want = text, append(want, text...)
		}
		f.loadAll(texts)
		f.wantLayer("auto", want...)
	}
}

func TestWriteBackGoesOnFromOneThatWasCutShort(t *testing.T) {
	f := newFixture(t, owls)
	f.sit("ann").finish(owlsAsObj)
	f.write("corpus.conllu", owlsAsObj) // the file was replaced, and the step never committed
	f.wantFile("corpus.conllu", block(owlsAsObj))
	f.sit("ann").finish(owlsAsVoc)
	f.wantFile("corpus.conllu", block(owlsAsVoc))
}

func TestRefusalsAreListedFromAllOverALongFile(t *testing.T) {
	sound := strings.Repeat(block(owls), 4000)
	_, err := newFixture(t).loadText("long.conllu", "1\tshort\n\n"+sound+sound+"1\tshort\n\n", Options{})
	if err == nil || !strings.Contains(err.Error(), "long.conllu:1:") || !strings.Contains(err.Error(), "long.conllu:32003:") {
		t.Errorf("got %v", err)
	}
}

func TestLogIsFilledWithWhatOneMaySee(t *testing.T) {
	f := newFixture(t, owls, frogs)
	f.assign(campaign.AssignOptions{Everyone: true}, "ann", "bob")
	f.sit("ann").finish(owls)
	f.must(f.sit("bob").try(frogs, treebank.Edit, false))
	events, err := reports.Log(f.Project, reports.Reader{Name: "ann"}, 1)
	f.must(err)
	f.want("the latest", events[0].Layer, "ann")
}
