package penn_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"rehang/converter/penn"
)

const owls = "(S (NP (NNS Owls)) (VP (VBP hoot)))"

// listing gives the line and text of each tree, by Read and by Stream, which must agree.
func listing(t *testing.T, text string) (string, error) {
	t.Helper()
	list := func(out []byte, tree *penn.Tree) ([]byte, error) {
		return fmt.Appendf(out, "%d#%d %s\n", tree.Line, tree.Number, tree), nil
	}
	var read []byte
	r := penn.NewReader(iotest.HalfReader(strings.NewReader(text)), "f")
	tree, err := r.Read()
	for ; err == nil; tree, err = r.Read() {
		read, _ = list(read, tree)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	var streamed bytes.Buffer
	streamErr := penn.NewReader(strings.NewReader(text), "f").Stream(context.Background(), &streamed, func() penn.Worker { return list })
	if streamed.String() != string(read) || fmt.Sprint(streamErr) != fmt.Sprint(err) {
		t.Errorf("Stream gives %.200q, %v; Read gives %.200q, %v", &streamed, streamErr, read, err)
	}
	return string(read), err
}

func TestLayouts(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(owls)
	for text, want := range map[string]string{
		"":                         "",
		owls + owls:                "1#1 " + owls + "\n1#2 " + owls + "\n",
		"\uFEFF" + owls + "\r\n":   "1#1 " + owls + "\n",
		utf16:                      "1#1 " + owls + "\n",
		"((" + owls + "))":         "1#1 ( ( " + owls + "))\n",
		"(\nROOT\n" + owls + "\n)": "1#1 (ROOT " + owls + ")\n",
		"(S\n(NP(NNS Owls))\n\n(VP\t(VBP\r\nhoot) ) )":        "1#1 " + owls + "\n",
		"*x* Copyright (C) 1990 *x*\nSample trees\n\n" + owls: "4#1 " + owls + "\n",
		owls + " ; one :)\n# two (\n<DOC>\n" + owls:           "1#1 " + owls + "\n4#2 " + owls + "\n",
		"\uFEFF" + owls + "\n\uFEFF" + owls:                   "1#1 " + owls + "\n2#2 " + owls + "\n",
		"# old Mac\r" + owls + "\r":                           "1#1 " + owls + "\n",
		"#" + strings.Repeat(" :)", 50_000) + "\n" + owls:     "2#1 " + owls + "\n",
		"# caf\xe9\n" + owls:                                  "2#1 " + owls + "\n",
		"(S (NP ) (NN a) ())(())":                             "1#1 (S (NN a))\n1#2 ()\n",
	} {
		if got, err := listing(t, text); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestBracketsThatAreWords(t *testing.T) {
	for text, want := range map[string]string{
		"(PRN (( () (NN a) () )))":              "( a )",
		"(PRN (-LRB- () (NN a) (-RRB- )))":      "( a )",
		"(PRN (PUNCT () (NN a) (PUNCT )))":      "( a )",
		"(LST (LS 1) (-RRB- )))":                "1 )",
		"(NP (PRP (s)he) (NN friend(s)))":       "(s)he friend(s)",
		"(NP (LS (A)) (NN 401(k)) (NN main()))": "(A) 401(k) main()",
		"(S (NP (NN dog)) (barks) (VP))":        "dog (barks)",
		"(S (NP (NN a) ) (. .) )":               "a .",
	} {
		written, err := listing(t, text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		if tree, err := penn.Parse(written[len("1#1 "):]); err != nil || strings.Join(tree.Root.Words(), " ") != want {
			t.Errorf("%s: got %s, %v; want the words %s", text, written, err, want)
		}
	}
}

func TestParsersScores(t *testing.T) {
	const worse = "(NP (NNS Owls) (NN hoot))"
	for _, text := range []string{
		"-45.6\t" + owls + "\n-4.5e1 " + owls,
		"-45.6\t-47.1\r\n" + owls + "\r\n-Infinity\r\n" + owls + "\r\n",
		owls + " (p=1.2e-05)\n" + owls + " [0.012]",
		"2\tfirst\n-10.5\n" + owls + "\n-12.5\n" + worse + "\n\n1 second\n-3\n" + owls,
		"# Parse 1 with score -9.1\n" + owls + "\n# Parse 2 with score -9.5\n" + worse + "\n# Parse 1 with score -3.0\n" + owls,
		"2 trees\n" + owls + "(S [9.250] (NP [4.1] (NNS [3.0] Owls)) (VP [2.2] (VBP [1.0] hoot)))",
	} {
		got, err := listing(t, text)
		if err != nil || strings.Count(got, "\n") != 2 || !strings.Contains(got, "#1 "+owls) || !strings.Contains(got, "#2 "+owls) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestMarkupIsNoWord(t *testing.T) {
	tree, _ := penn.Parse(`( (IP (CODE <p>) (NP-SBJ *con*) (-DFL- E_S) (WNP-1 0) (C 0) (NP-OB1 *T*-1) (NUM 0) (NN *hugs*) (UH %um) (CC -AMP-) (. /.)) (ID a,1))`)
	if got, want := tree.Root.Words(), []string{"0", "*hugs*", "um", "&", "."}; !slices.Equal(got, want) || tree.ID() != "a,1" {
		t.Errorf("got %q and the ID %q, want %q", got, tree.ID(), want)
	}
}

func TestFaultsNameTheLineWhereTheTreeOpens(t *testing.T) {
	for text, want := range map[string]string{
		owls + "\n(S (NP (NN a)\n(VP (VB b)))\n" + owls:     "f:2: the tree that opens here is never closed",
		"( (S (NN a) )\n( (S (NN b))))":                     "f:1: the tree that opens here is never closed",
		owls + "\n(S (NP (NN a)))\n  (VP (VB b))\n  (. .))": "f:2: the tree that opens here has a ')' too many, by line 4",
		"\n)":                            "f:2: this ')' closes nothing",
		owls + "\nS (NN a))":             `f:2: "S (NN a))" is outside any tree`,
		"# text = Owls\n1\tOwls\t_\n":    "f:2: this is not a file of Penn trees",
		"\n(NN caf\xe9)":                 "f:2: the tree that opens here is not UTF-8",
		strings.Repeat("(X ", 5_000_000): "f:1: the tree that opens here nests more than 1000",
		strings.Repeat("(X ", 1001) + "a" + strings.Repeat(")", 1001): "f:1: the tree that opens here nests more than 1000",
		"\n(S\n" + strings.Repeat(owls+"\n", 100_000):                 "f:2: the tree that opens here has over 10000 words",
		"(S" + strings.Repeat("(X (Y (Z (NN a))))", 7500) + ")":       "f:1: the tree that opens here has over 30000 brackets",
		"(NN " + strings.Repeat("a", 2<<20):                           "f:1: the tree that opens here is over 1 MiB",
		"\n" + strings.Repeat("a", 2<<20):                             "f:2: this line is over 1 MiB",
		"\x00(\x00S":                                                  "f:1: this is not UTF-8",
		"\x1f\x8b\b\n(":                                               "f:1: this is not UTF-8",
	} {
		if _, err := listing(t, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestStreamKeepsOrderUpToAFault(t *testing.T) {
	got, err := listing(t, strings.Repeat(owls+"\n", 20_000)+"(S")
	if strings.Count(got, "\n") != 20_000 || err == nil {
		t.Errorf("got %d trees and %v", strings.Count(got, "\n"), err)
	}
}

func TestStreamStopsWhileWaitingForInput(t *testing.T) {
	r, w := io.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.WriteString(w, owls)
		cancel()
	}()
	err := penn.NewReader(r, "f").Stream(ctx, io.Discard, func() penn.Worker {
		return func(out []byte, _ *penn.Tree) ([]byte, error) { return out, nil }
	})
	if err := errors.Join(err, w.Close()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLabels(t *testing.T) {
	for label, want := range map[string]string{
		"NP": "NP NP 0 0", "NP-SBJ-12": "NP NP-SBJ 12 0", "NP-SBJ=2-1": "NP NP-SBJ 1 2", "NP=3": "NP NP 0 3",
		"*T*-1": "*T* *T* 1 0", "-LRB-": "-LRB- -LRB- 0 0", "-NONE-": "-NONE- -NONE- 0 0", "0": "0 0 0 0", "-": "- - 0 0", "": "  0 0",
	} {
		rest, index, gap := penn.Index(label)
		if got := fmt.Sprint(penn.Category(label), " ", rest, " ", index, " ", gap); got != want {
			t.Errorf("%q: got %q, want %q", label, got, want)
		}
	}
	tree, _ := penn.Parse(`(S (-LRB- -LSB-) (CD 1\/2) (-NONE- *) (SYM \*) (NFP :--RRB-) (NN a\b))`)
	if got, want := tree.Root.Words(), []string{"[", "1/2", "*", ":-)", `a\b`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrapAndUnwrap(t *testing.T) {
	tree, _ := penn.Parse("(NP (DT a) (JJ b) (NN c))")
	n := tree.Wrap("NML", tree.Root.First.Next, tree.Root.Last)
	wrapped := tree.String()
	n.Unwrap()
	if wrapped != "(NP (DT a) (NML (JJ b) (NN c)))" || tree.String() != "(NP (DT a) (JJ b) (NN c))" || tree.Root.Last.Prev.Prev != tree.Root.First {
		t.Errorf("got %s, then %s", wrapped, tree)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{owls, "( (S a b (X)) )\n# c\n(", "(())", "x\n((a b) c)", "2 a\n-1\n(X [1.0] (( () a(b) () )))"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := listing(t, text); err != nil {
			if bad, ok := errors.AsType[*penn.Error](err); !ok || bad.Line < 1 || bad.Line > 1+strings.Count(text, "\n") {
				t.Errorf("refused with %v", err)
			}
		}
		trees, _ := penn.ReadAll(strings.NewReader(text), "f")
		for _, tree := range trees {
			for _, written := range []string{tree.String(), tree.Indented(20)} {
				again, err := penn.Parse(written)
				if err != nil || again.String() != tree.String() {
					t.Fatalf("%q reads back as %v, %v", written, again, err)
				}
			}
		}
	})
}

func ExampleTree_Indented() {
	tree, _ := penn.Parse("(S (NP-SBJ (DT The) (JJ old) (NN owl)) (VP (VBD ate) (NP (NNS mice))) (. .))")
	fmt.Println(tree.Indented(40))
	// Output:
	// (S
	//   (NP-SBJ (DT The) (JJ old) (NN owl))
	//   (VP (VBD ate)
	//     (NP (NNS mice)))
	//   (. .))
}
