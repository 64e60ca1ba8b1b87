package converter_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/agreement"
	"rehang/converter"
)

// houseStyle returns a project's gold in which "scheme to" has an xcomp, and adverbs in -ly are labelled mnr.
func houseStyle(t *testing.T) (examples []converter.Example) {
	for _, adverb := range strings.Fields("slowly quickly boldly sadly openly wildly calmly coldly") {
		tree := parse(t, fmt.Sprintf("(S (NP (PRP They)) (VP (VBD schemed) (ADVP (RB %s)) (S (VP (TO to) (VP (VB win))))))", adverb))
		gold := convert(t, builtin(t, converter.Options{Scheme: converter.SD, RulesOnly: true}), tree).Sentence
		gold.Word(2).Lemma, gold.Word(3).Deprel, gold.Word(5).Deprel = "scheme", "mnr", "xcomp"
		examples = append(examples, converter.Example{Tree: tree, Gold: gold})
	}
	return examples
}

func TestLearnsFromAProjectsGold(t *testing.T) {
	options, examples := converter.Options{Scheme: converter.SD}, houseStyle(t)
	learned, err := converter.Learn(context.Background(), options, slices.Concat(examples, examples, examples))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "sd.learned")
	if err := learned.Save(path); err != nil {
		t.Fatal(err)
	}
	if options.Learned, err = converter.LoadLearned(path); err != nil {
		t.Fatal(err)
	}
	c, err := converter.New(options)
	if err != nil {
		t.Fatal(err)
	}
	for tree, want := range map[string]string{
		"(S (NP (PRP She)) (VP (VBZ schemes) (S (VP (TO to) (VP (VB leave))))))":                  "xcomp(schemes,leave)",
		"(S (NP (PRP We)) (VP (VBD schemed) (ADVP (RB madly)) (S (VP (TO to) (VP (VB leave))))))": "mnr(schemed,madly)",
	} {
		if got := basicArcs(convert(t, c, parse(t, tree)).Sentence); !slices.Contains(got, want) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	if c.Version() == builtin(t, converter.Options{Scheme: converter.SD}).Version() {
		t.Error("the version is unchanged")
	}
	options.Scheme = converter.UD
	if _, err := converter.New(options); err == nil || !strings.Contains(err.Error(), "is for sd, not ud") {
		t.Errorf("with the wrong scheme: %v", err)
	}
}

func TestLearningIsRepeatable(t *testing.T) {
	var versions []string
	for range 2 {
		learned, err := converter.Learn(context.Background(), converter.Options{Scheme: converter.SD, RulesOnly: true}, houseStyle(t))
		if err != nil {
			t.Fatal(err)
		}
		c, err := converter.New(converter.Options{Scheme: converter.SD, Learned: learned})
		if err != nil {
			t.Fatal(err)
		}
		versions = append(versions, c.Version())
	}
	if versions[0] != versions[1] {
		t.Errorf("got %v", versions)
	}
}

func TestNothingToLearnFrom(t *testing.T) {
	edited := houseStyle(t)[:1]
	edited[0].Tree = parse(t, "(NN owl)")
	if _, err := converter.Learn(context.Background(), converter.Options{}, edited); !errors.Is(err, converter.ErrNoExamples) {
		t.Errorf("got %v", err)
	}
}

func TestBadLearnedDataIsRefused(t *testing.T) {
	whole, err := os.ReadFile("learned/sd.learned")
	if err != nil {
		t.Fatal(err)
	}
	var newer bytes.Buffer
	z := gzip.NewWriter(&newer)
	fmt.Fprintln(z, `{"kind": "rehang converter", "format": 99}`)
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	for data, want := range map[string]string{"text": "or damaged", string(whole[:len(whole)-9]): "or damaged", newer.String(): "of format 99"} {
		path := filepath.Join(t.TempDir(), "bad")
		if err := os.WriteFile(path, []byte(data), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := converter.LoadLearned(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFeedbackCountsFixedAndBroken(t *testing.T) {
	old := builtin(t, converter.Options{Scheme: converter.SD})
	var corrections []converter.Correction
	for _, e := range houseStyle(t) {
		auto := convert(t, old, e.Tree)
		corrections = append(corrections, converter.Correction{Tree: e.Tree, Auto: auto.Sentence, Gold: e.Gold, Rules: auto.Rules})
	}
	corrections[0].Rules = nil
	corrections[7].Tree = parse(t, "(NN owl)")

	c, err := withRules("rule manner mnr\n  ADVP\nrule careless dep\n  TO")
	if err != nil {
		t.Fatal(err)
	}
	f, err := c.Feedback(context.Background(), agreement.Seq(corrections))
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(f.Sentences, f.Skipped, f.DepBefore, f.DepNow)
	for _, row := range slices.Concat([]converter.Row{f.Total}, f.ByRule[:4], f.ByLabel[:3]) {
		got += fmt.Sprintln(row.Name, row.Arcs, row.Corrected, row.Fixed, row.Broken)
	}
	const want = `7 1 0 20
all 35 14 7 7
purpose 7 7 0 0
adverb 6 6 6 0
(earlier rules) 2 1 1 0
careless 0 0 0 7
advmod 7 7 7 0
vmod 7 7 0 0
aux 7 0 0 7
`
	if change := f.ByRule[0].Changes[0]; got != want || change != (converter.Change{From: "vmod", To: "xcomp", Count: 7, Word: 5, Form: corrections[1].Gold.Words[4].Form}) {
		t.Errorf("got\n%s%+v", got, change)
	}
}
