package converter_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/converter"
	"rehang/converter/penn"
	"rehang/corpus/scheme"
	"rehang/internal/files"
	"rehang/internal/testenv"
)

func readShared(tb testing.TB, name string) []byte {
	text, err := os.ReadFile(testenv.Shared(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

// gum returns a split of GUM in a scheme.
func gum(tb testing.TB, scheme converter.Scheme, split string) ([]*penn.Tree, []*conllu.Sentence) {
	stem := "data/gum-" + string(scheme) + "/" + split
	trees, err := penn.ReadAll(bytes.NewReader(readShared(tb, stem+".ptb")), stem)
	if err != nil {
		tb.Fatal(err)
	}
	gold, err := files.ReadSentences(testenv.Shared(tb, stem+".conllu"))
	if err != nil {
		tb.Fatal(err)
	}
	return trees, gold
}

// With -v this prints the scores.
func TestAccuracyOnGUM(t *testing.T) {
	for _, c := range []struct {
		options        converter.Options
		las, withPunct float64
	}{
		{converter.Options{Scheme: converter.SD}, 89, 0},
		{converter.Options{Scheme: converter.UD}, 91.5, 91},
		{converter.Options{Scheme: converter.SD, RulesOnly: true}, 86.89, 0}, // CoreNLP's
		{converter.Options{Scheme: converter.UD, RulesOnly: true}, 83.54, 78.91},
	} {
		trees, gold := gum(t, c.options.Scheme, "dev")
		var system []*conllu.Sentence
		for _, tree := range trees {
			system = append(system, convert(t, builtin(t, c.options), tree).Sentence)
		}
		words, all := agreement.Evaluate(gold, system, agreement.Options{NoPunct: true}), agreement.Evaluate(gold, system, agreement.Options{})
		deps := all.Labels["dep"] // the gold has it too, for citations and repairs
		dep, wrongDep := 100*float64(deps.System)/float64(all.Words()), 100*float64(deps.System-deps.Correct)/float64(all.Words())
		t.Logf("%s, rules only %v: LAS %.2f, with punctuation %.2f, dep %.2f%% (wrong %.2f%%), UPOS %.2f, lemmas %.2f, features %.2f",
			c.options.Scheme, c.options.RulesOnly, words.LASFull.F1(), all.LASFull.F1(), dep, wrongDep, all.UPOS.F1(), all.Lemmas.F1(), all.Feats.F1())
		if words.LASFull.F1() < c.las || all.LASFull.F1() < c.withPunct || wrongDep >= 0.7 {
			t.Errorf("want LAS %v, with punctuation %v, and wrong dep under 0.7%%", c.las, c.withPunct)
		}
	}
}

// The learned stage and odd brackets must not lead to what the scheme calls an error.
func TestConvertedSDKeepsToItsScheme(t *testing.T) {
	sd, err := scheme.Load(scheme.SD)
	if err != nil {
		t.Fatal(err)
	}
	trees, _ := gum(t, converter.SD, "train")
	c, warnings := builtin(t, converter.Options{Scheme: converter.SD}), 0
	for _, tree := range trees {
		for _, fault := range sd.Check(convert(t, c, tree).Sentence) {
			warnings++
			if fault.Severity == scheme.Error {
				t.Errorf("line %d: %v", tree.Line, fault)
			}
		}
	}
	t.Logf("%d warnings in %d trees", warnings, len(trees))
	if warnings > 10 {
		t.Error("want at most 10")
	}
}

// The enhanced arcs that a treebank's traces give are the reference for those
// found in the same trees without them. With -v this prints the scores.
func TestTracesAreGuessedInCRAFT(t *testing.T) {
	paths, err := filepath.Glob(testenv.Shared(t, "data/penn") + "/*.tree")
	if err != nil {
		t.Fatal(err)
	}
	c := builtin(t, converter.Options{Enhanced: true})
	var arcs agreement.Count
	for _, path := range paths {
		trees, err := penn.ReadAll(bytes.NewReader(readShared(t, "data/penn/"+filepath.Base(path))), path)
		if err != nil {
			t.Fatal(err)
		}
		for _, tree := range trees {
			want, got := addedArcs(convert(t, c, tree).Sentence), addedArcs(convert(t, c, stripped(t, tree)).Sentence)
			arcs.Gold, arcs.System = arcs.Gold+len(want), arcs.System+len(got)
			arcs.Correct += len(slices.DeleteFunc(got, func(arc string) bool { return !slices.Contains(want, arc) }))
		}
	}
	t.Logf("%d arcs: recall %.1f, precision %.1f", arcs.Gold, arcs.Recall(), arcs.Precision())
	if arcs.F1() < 88 {
		t.Error("want an F1 of 88")
	}
}

// BenchmarkMillionWords reads, converts and writes a million words, with a new converter.
func BenchmarkMillionWords(b *testing.B) {
	text := readShared(b, "data/gum-ud/train.ptb")
	text = bytes.Repeat(text, 6) // of 174,333 words
	for _, scheme := range schemes {
		for name, o := range map[string]converter.Options{"rules-only": {RulesOnly: true}, "default": {}, "enhanced": {Enhanced: true}} {
			o.Scheme = scheme
			b.Run(fmt.Sprint(scheme, "/", name), func(b *testing.B) {
				testenv.InG(b, func() {
					c, err := converter.New(o)
					if err != nil {
						b.Fatal(err)
					}
					if _, err := c.Stream(context.Background(), penn.NewReader(bytes.NewReader(text), ""), io.Discard, "s"); err != nil {
						b.Fatal(err)
					}
				})
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.Sys)/(1<<20), "MiB") // the input's 15 included
			})
		}
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		if _, err := converter.New(converter.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
