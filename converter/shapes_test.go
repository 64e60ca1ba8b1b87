package converter_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/converter"
	"rehang/converter/penn"
	"rehang/internal/testenv"
)

// checkAnyShape converts a tree every way, and checks what must hold whatever its shape.
func checkAnyShape(t *testing.T, tree *penn.Tree) {
	t.Helper()
	text, forms := tree.String(), tree.Root.Words()
	defer func() {
		if problem := recover(); problem != nil || t.Failed() {
			t.Fatalf("on %.2000s: %v\n%s", text, problem, debug.Stack())
		}
	}()
	for _, scheme := range schemes {
		result, err := builtin(t, converter.Options{Scheme: scheme, Enhanced: true}).Convert(tree)
		if errors.Is(err, converter.ErrNoWords) && len(forms) == 0 {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		s := result.Sentence
		if err := s.CheckTree(); err != nil || len(s.Words) != len(forms) {
			t.Fatalf("%d words of %d: %v", len(s.Words), len(forms), err)
		}
		for i, w := range s.Words {
			if strings.TrimSpace(w.Form) != strings.TrimSpace(forms[i]) || (w.Deprel == "root") != (w.Head == 0) || w.UPOS == "" ||
				len(s.ArcsTo(conllu.NodeID{Word: i + 1})) == 0 || w.Deprel == "" || w.Deprel == "prepc" {
				t.Fatalf("word %d is %+v", i+1, w)
			}
		}
		if scheme == converter.SD {
			if _, err := converter.ToUD(s); errors.Join(err, s.CheckTree()) != nil {
				t.Fatalf("ToUD: %v\n%s", err, s)
			}
		}
	}
	if tree.String() != text {
		t.Fatal("the tree was changed")
	}
}

var oddTrees = []string{
	"(NN owl)", "(ROOT owl)", "(NP the old owl)", "(NNP New York)", "( (S (NN a)) (S (NN b)) )", "(ROOT (. .) (. !))", "(())",
	"(S (NP (-NONE- *)))", "(FOO (BAR (BAZ a) (QUX b)) c)", "(S (GW a) (GW b))", "(NP (GW a) (, ,) (GW b))", "(S (NN|JJ a) (NP-1 (-NONE- *T*-1)))",
	"(S-1 (NP (NN a)) (S (-NONE- *ICH*-1)))", "(NP (CC and) (CC or) (RB not))", "(SBAR (WHNP (WP what)) (S (VP (VB be))))", "(-NONE- a b)",
}

func TestOddShapes(t *testing.T) {
	for _, text := range oddTrees {
		checkAnyShape(t, parse(t, text))
	}
}

func TestTheLargestTreeCanBeReadBack(t *testing.T) {
	tree := parse(t, "(NP "+strings.Repeat("(NN a)", penn.MaxWords)+")")
	s := convert(t, builtin(t, converter.Options{Enhanced: true}), tree).Sentence
	if _, err := conllu.Parse(s.String()); err != nil {
		t.Error(err)
	}
}

// Real trees are damaged at random, so that each step meets what it half expects.
func TestDamagedTrees(t *testing.T) {
	cases := append(readCases(t, "constructions.txt"), readCases(t, "long-distance.txt")...)
	random := rand.New(rand.NewPCG(1, 1))
	pick := func() (*penn.Tree, []*penn.Node) {
		tree := cases[random.IntN(len(cases))].tree
		tree = parse(t, tree.String())
		if random.IntN(2) == 0 {
			tree = stripped(t, tree)
		}
		return tree, slices.DeleteFunc(slices.Collect(tree.Root.All()), (*penn.Node).IsLeaf)
	}
	for range 3000 {
		tree, nodes := pick()
		for range 1 + random.IntN(5) {
			_, others := pick()
			n, other := nodes[random.IntN(len(nodes))], others[random.IntN(len(others))]
			switch op := random.IntN(5); {
			case op == 0:
				n.Label = other.Label
			case n.Parent == nil:
			case op == 1:
				n.Detach()
			case op == 2 && !n.IsTag():
				n.Unwrap()
			case other.Parent != nil:
				other.Detach()
				n.Parent.Insert(other, n)
			}
		}
		checkAnyShape(t, parse(t, tree.String()))
	}
}

func FuzzConvert(f *testing.F) {
	for _, text := range oddTrees {
		f.Add(text)
	}
	for _, c := range readCases(f, "constructions.txt") {
		f.Add(c.tree.String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		if tree, err := penn.Parse(text); err == nil {
			checkAnyShape(t, tree)
		}
	})
}

func TestAwkwardInputs(t *testing.T) {
	for _, name := range []string{"ptb-outer-bracket", "ptb-traces-gapping"} {
		text, err := os.ReadFile(testenv.Input(name + ".ptb"))
		want, wantErr := os.ReadFile(testenv.Input(name + ".expected.tokens"))
		trees, readErr := penn.ReadAll(strings.NewReader(string(text)), name)
		if err := errors.Join(err, wantErr, readErr); err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for _, tree := range trees {
			for _, w := range convert(t, builtin(t, converter.Options{}), tree).Sentence.Words {
				got.WriteString(w.Form + "\t" + w.XPOS + "\n")
			}
			got.WriteString("\n")
		}
		if got.String() != string(want) {
			t.Errorf("%s: got\n%s", name, &got)
		}
	}
}

// Workers use their memory again and again, and nothing of one tree may show in the next.
func TestStreamAgreesWithConvert(t *testing.T) {
	options := converter.Options{Enhanced: true, Explain: true}
	var trees, want strings.Builder
	want.WriteString("# newdoc id = s\n")
	c, number := builtin(t, options), 0
	cases := append(readCases(t, "constructions.txt"), readCases(t, "long-distance.txt")...)
	for _, tc := range slices.Concat(cases, cases, cases) {
		number++
		fmt.Fprintln(&trees, tc.tree)
		fmt.Fprintf(&want, "# sent_id = s%d\n%s", number, convert(t, c, tc.tree).Sentence)
	}
	var got strings.Builder
	counts, err := c.Stream(t.Context(), penn.NewReader(strings.NewReader(trees.String()), "f"), &got, "s")
	if err != nil || counts.Sentences != number || got.String() != want.String() {
		t.Errorf("%d sentences of %d, %v; the same text: %v", counts.Sentences, number, err, got.String() == want.String())
	}
}
