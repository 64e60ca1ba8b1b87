package tregex_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"rehang/converter/penn"
	"rehang/converter/tregex"
)

const sentence = `(ROOT (S (NP-SBJ-1 (DT The) (JJ old) (JJ grey) (NN owl))
	(VP (MD may) (VP (VB catch) (NP (NP (NNS mice)) (CC and) (NP (NNS voles))) (PP-TMP (IN at) (NP (NN night))))) (. .)))`

func parse(tb testing.TB, text string) *penn.Tree {
	tb.Helper()
	tree, err := penn.Parse(text)
	if err != nil {
		tb.Fatal(err)
	}
	return tree
}

func TestPatterns(t *testing.T) {
	tree := parse(t, sentence)
	for pattern, want := range map[string]int64{
		`NP`: 4, `DT$+JJ`: 1, `@NP`: 5, `NN|NNS`: 4, `/^NN/`: 4, `/^NN$/|MD`: 3, `"." < "."`: 1, `_ROOT_ < S`: 1, `S > !_ROOT_`: 0,
		`@NP < !JJ`: 8, `@NP !< JJ`: 4, `S < !@NP`: 2, `@/^PP$/`: 1, `/\p{Punct}$/`: 2, `/^(?!NN)N/`: 5, `/(e|o)\1/`: 0,
		`@NP < JJ < JJ`:                      4,
		`@NP < JJ=a < (JJ !== =a)`:           2,
		`@NP < JJ=a < !=a`:                   6,
		`JJ=a $ ~a`:                          2,
		`@NP < JJ | < NNS`:                   4,
		`@NP < DT & < CC | < CC`:             1,
		`@NP ![< DT | < CC]`:                 3,
		`@NP (< DT | < CC) > S`:              1,
		`@NP ?< JJ=a`:                        5,
		`(@NP < DT) < JJ`:                    2,
		`MD || VB`:                           2,
		`@NP < (DT | CC)`:                    2,
		`@NP [< DT=x | < CC=x] <, =x`:        1,
		`MD : NNS`:                           2,
		`NP=a < CC : (=a < NP)`:              2,
		`@NP <... { DT ; JJ ; JJ ; NN }`:     1,
		`@NP <... { DT ; JJ }`:               0,
		`NP <... { NP < NNS ; CC ; NP }`:     1,
		`S <+(VP) VB`:                        1,
		`NNS >+(NP) VP`:                      2,
		`DT .+(JJ) NN`:                       1,
		`NN ,+(JJ) DT`:                       1,
		`S <+(VP < MD) VB`:                   0,
		`S <<# may`:                          1,
		`NP < CC <<# mice`:                   1,
		`VP <<<2 catch <<<-1 night`:          1,
		`/^(N)N?(.)/#2%x < /^(N)N?(.)/#2%x`:  2,
		`/^(..)/#1%x $+ /^(..)/#1%x`:         1,
		`/^(..)/#1%x < JJ !< /^(..)/#1%x`:    2,
		`@NP <= (__ <, (NNS <: mice)) !< CC`: 1,
	} {
		if got := count(t, pattern, tree); got != want {
			t.Errorf("%s: %d matches, want %d", pattern, got, want)
		}
	}
}

// Each relation is checked on every pair of nodes against its definition.
func TestRelationsAgainstDefinitions(t *testing.T) {
	tree := parse(t, sentence)
	nodes := slices.Collect(tree.Root.All())
	start, end, leaves := map[*penn.Node]int{}, map[*penn.Node]int{}, 0
	for i, n := range nodes {
		start[n], end[n] = leaves, leaves+len(n.Words())
		n.Label = fmt.Sprint("n", i)
		if n.IsLeaf() {
			leaves++
		}
	}
	type holds = func(a, b *penn.Node) bool
	closure := func(step holds) holds {
		return func(a, b *penn.Node) bool {
			for ; b.Parent != nil && step(b.Parent, b); b = b.Parent {
				if b.Parent == a {
					return true
				}
			}
			return false
		}
	}
	child := func(a, b *penn.Node) bool { return b.Parent == a }
	first := func(a, b *penn.Node) bool { return child(a, b) && start[a] == start[b] }
	last := func(a, b *penn.Node) bool { return child(a, b) && end[a] == end[b] }
	only := func(a, b *penn.Node) bool { return first(a, b) && last(a, b) }
	head := func(a, b *penn.Node) bool { return tregex.CollinsHead(a) == b }
	sister := func(a, b *penn.Node) bool { return a != b && a.Parent == b.Parent }
	for symbols, defined := range map[string]holds{
		"< >": child, "<< >>": closure(child), "<, >,": first, "<<, >>,": closure(first), "<1 >1": first,
		"<- >-": last, "<<- >>-": closure(last), "<` >`": last, "<<` >>`": closure(last), "<-1 >-1": last,
		"<: >:": only, "<<: >>:": closure(only), "<# >#": head, "<<# >>#": closure(head), "$ $": sister,
		"<+(__) >+(__)": closure(child),
		"<2 >2":         func(a, b *penn.Node) bool { return b.Prev != nil && first(a, b.Prev) },
		"<-2 >-2":       func(a, b *penn.Node) bool { return b.Next != nil && last(a, b.Next) },
		"$+ $-":         func(a, b *penn.Node) bool { return sister(a, b) && end[a] == start[b] },
		"$. $,":         func(a, b *penn.Node) bool { return sister(a, b) && end[a] == start[b] },
		"$++ $--":       func(a, b *penn.Node) bool { return sister(a, b) && end[a] <= start[b] },
		"$.. $,,":       func(a, b *penn.Node) bool { return sister(a, b) && end[a] <= start[b] },
		". ,":           func(a, b *penn.Node) bool { return end[a] == start[b] },
		".. ,,":         func(a, b *penn.Node) bool { return end[a] <= start[b] },
		".+(__)":        func(a, b *penn.Node) bool { return end[a] <= start[b] },
		"== ==":         func(a, b *penn.Node) bool { return a == b },
		"<=":            func(a, b *penn.Node) bool { return a == b || child(a, b) },
		"<<<":           func(a, b *penn.Node) bool { return b.IsLeaf() && closure(child)(a, b) },
		"<<<2":          func(a, b *penn.Node) bool { return b.IsLeaf() && closure(child)(a, b) && start[b] == start[a]+1 },
		"<<<-2":         func(a, b *penn.Node) bool { return b.IsLeaf() && closure(child)(a, b) && end[b] == end[a]-1 },
	} {
		for inverse, symbol := range strings.Fields(symbols) {
			for _, a := range nodes {
				for _, b := range nodes {
					pattern := a.Label + " " + symbol + " " + b.Label
					want := inverse == 0 && defined(a, b) || inverse == 1 && defined(b, a)
					if got := count(t, pattern, tree); got > 1 || (got == 1) != want {
						t.Fatalf("%s: %d matches, want %v, in %s", pattern, got, want, tree)
					}
				}
			}
		}
	}
}

// These would never finish if ways of matching were tried one by one.
func TestNoExponentialTime(t *testing.T) {
	tree := parse(t, "(S (DT a) "+strings.Repeat("(X (Y (JJ b))) ", 100)+"(NN c))")
	for pattern, want := range map[string]int64{
		`NN ,+(!/^(DT|IN|VB.*)$/) DT`: 1,
		`DT .+(!DT) NN`:               1,
		`DT` + strings.Repeat(" .. (JJ", 3) + strings.Repeat(")", 3):                100 * 99 * 98 / 6,
		`DT` + strings.Repeat(" .. (__", 40) + strings.Repeat(")", 40):              tregex.Many,
		`X` + strings.Repeat(" $ (X", 60) + " < Z" + strings.Repeat(")", 60):        0,
		`S` + strings.Repeat(" << __", 40) + " < Z":                                 0,
		`DT=a` + strings.Repeat(" .. (__", 20) + " == =a" + strings.Repeat(")", 20): 0,
	} {
		if got := count(t, pattern, tree); got != want {
			t.Errorf("%s: %d matches, want %d", pattern, got, want)
		}
	}
}

func TestTooManyBackReferencesAreGivenUp(t *testing.T) {
	p, err := tregex.Compile(`S << __=a << __=b << __=c << __=d << __=e << (Z $ =a $ =b $ =c $ =d $ =e)`)
	if err != nil {
		t.Fatal(err)
	}
	tree := parse(t, "(S "+strings.Repeat("(X (Y b)) ", 50)+")")
	if _, err := p.Matcher(nil).CountAll(tree); !errors.Is(err, tregex.ErrTooCostly) {
		t.Errorf("got %v, want ErrTooCostly", err)
	}
}

func TestTheLargestTreesAreSearchedInBounds(t *testing.T) {
	flat := "(S " + strings.Repeat("(X (Y b)) ", penn.MaxWords) + ")"
	whole := func(out []byte, t *penn.Tree, _ *penn.Node, _ []tregex.Match) []byte { return t.Root.AppendTo(out) }
	for pattern, want := range map[string]string{`S << b`: "<nil>", `__ .. __`: "takes too long", `X`: "over 16 MiB"} {
		p, err := tregex.Compile(pattern)
		if err == nil {
			_, err = p.Search(t.Context(), penn.NewReader(strings.NewReader(flat), "f"), io.Discard, whole)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", pattern, err, want)
		}
	}
}

func TestErrorsPointAtThePlace(t *testing.T) {
	for marked, want := range map[string]string{ // ¶ is the place
		`¶`:                "expected a node",
		`NP < ¶`:           "expected a node",
		`NP < ¶, $ VP`:     "punctuation goes between slashes",
		`NP < ¶“of”`:       "curly",
		`NP ¶VP`:           "expected a relation",
		`NP < ¶(VP < VB`:   "never closed",
		`NP < VP¶)`:        "closes nothing",
		`NP ¶<> VP`:        "no relation <>",
		`NP ¶<0 VP`:        "counted from 1",
		`NP < ¶/^V`:        "never closed",
		`NP < ¶/(V/`:       "missing closing )",
		`¶/[a-z&&[^e]]/`:   "not supported",
		`NP < =¶a`:         `no node before this is named "a"`,
		`NP !< DT=a < =¶a`: `no node before this is named "a"`,
		`NP=a < NP=¶a`:     "already named",
		`/(N)P/¶#2%x`:      "no group 2",
		`NP¶#1%x`:          "needs one regular expression",
		`NP <... ¶DT`:      "in braces",
		`NP=a <+(=¶a) NN`:  "cannot use names",
		`NP ` + strings.Repeat("!", 201) + `¶< NN`: "nests more than",
	} {
		_, err := tregex.Compile(strings.Replace(marked, "¶", "", 1))
		bad, ok := errors.AsType[*tregex.SyntaxError](err)
		if !ok || bad.Offset != strings.Index(marked, "¶") || !strings.Contains(bad.Error(), want) {
			t.Errorf("%s: got %v, want %q there", marked, err, want)
		}
	}
}

func TestFirstTakesTheEarliestOfAList(t *testing.T) {
	p, err := tregex.Options{Categories: true}.Compile(`NP > VP`, `NP > S !< JJ`, `NP-SBJ-1|PP`, `NP`, `__ !> __`)
	if err != nil {
		t.Fatal(err)
	}
	tree := parse(t, sentence)
	m := p.Matcher(nil)
	m.Reset(tree)
	subject := tree.Root.First.First
	got := []int{m.First(subject, 0, 5), m.First(subject, 3, 5), m.First(subject, 0, 2), m.First(tree.Root, 0, 5)}
	if want := []int{2, 3, -1, 4}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// First skips patterns by the labels around a node, and must never skip one that matches.
func checkFirst(t *testing.T, p *tregex.Pattern, tree *penn.Tree) {
	t.Helper()
	m := p.Matcher(nil)
	m.Reset(tree)
	for n := range tree.Root.All() {
		if first, ways := m.First(n, 0, 1), m.Count(n); (first == 0) != (ways > 0) && m.Err() == nil {
			t.Errorf("at %s: First gives %d, with %d matches", n, first, ways)
		}
	}
}

// Keeping a name must not change the count, though it takes the other path through the matcher.
func FuzzPattern(f *testing.F) {
	for _, seed := range []string{
		`@NP=a < JJ ?< DT`, `__=a [<< /^(N)/#1%x | $ VP] !<- NN`, `S <+(VP) (__ .+(!CC) NN=a) : MD`, `NP <... { NP=a ; CC ; ~a }`,
		`__ !$+ !JJ [$- DT | <, !_ROOT_] !$-- CC`, `!__ | __ > !_ROOT_ !<: NN`, `__=a !$+ ~a !$- !__`,
	} {
		f.Add(seed)
	}
	tree := parse(f, sentence)
	f.Fuzz(func(t *testing.T, pattern string) {
		plain, err := tregex.Compile(pattern)
		if err != nil {
			_ = err.Error()
			return
		}
		checkFirst(t, plain, tree)
		want, err := plain.Matcher(nil).CountAll(tree)
		kept, keepErr := tregex.Options{Keep: []string{"a"}}.Compile(pattern)
		if err != nil || keepErr != nil {
			return
		}
		if got, err := kept.Matcher(nil).CountAll(tree); err == nil && got != want {
			t.Errorf("%s: %d matches with a kept, %d without", pattern, got, want)
		}
	})
}

func Example() {
	tree, _ := penn.Parse("(S (NP-SBJ (DT The) (JJ old) (JJ grey) (NN owl)) (VP (VBD slept)))")
	pattern, _ := tregex.Options{Keep: []string{"adj"}}.Compile("@NP < JJ=adj")
	m := pattern.Matcher(nil)
	m.Reset(tree)
	for n := range tree.Root.All() {
		for _, match := range m.Matches(n) {
			fmt.Println(n.Label, match.Named["adj"])
		}
	}
	// Output:
	// NP-SBJ (JJ old)
	// NP-SBJ (JJ grey)
}
