package converter_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"rehang/conllu"
	"rehang/converter"
	"rehang/converter/penn"
)

var schemes = []converter.Scheme{converter.SD, converter.UD}

var converters sync.Map

// builtin returns a converter with the built-in rules, made once.
func builtin(tb testing.TB, o converter.Options) *converter.Converter {
	tb.Helper()
	key := fmt.Sprint(o)
	if c, ok := converters.Load(key); ok {
		return c.(*converter.Converter)
	}
	c, err := converter.New(o)
	if err != nil {
		tb.Fatal(err)
	}
	converters.Store(key, c)
	return c
}

func parse(tb testing.TB, text string) *penn.Tree {
	tb.Helper()
	tree, err := penn.Parse(text)
	if err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	return tree
}

func convert(tb testing.TB, c *converter.Converter, tree *penn.Tree) converter.Result {
	tb.Helper()
	result, err := c.Convert(tree)
	if err == nil {
		err = result.Sentence.CheckTree()
	}
	if err != nil {
		tb.Fatalf("%.300s: %v", tree, err)
	}
	return result
}

// stripped returns a tree as a parser would give it: with no function tags, indices or empty elements.
func stripped(tb testing.TB, tree *penn.Tree) *penn.Tree {
	tree = parse(tb, tree.String())
	for _, n := range slices.Collect(tree.Root.All()) {
		if n.IsLeaf() || n.Parent == nil && n.Label == "" {
			continue
		}
		n.Label = penn.Category(n.Label)
		if len(n.Words()) == 0 && n.Parent != nil {
			n.Detach()
		}
	}
	return tree
}

// A testCase is a tree of a file in testdata, with the lines after it by their first word.
type testCase struct {
	section string
	line    int
	tree    *penn.Tree
	fields  map[string][]string
}

func readCases(tb testing.TB, name string) (cases []testCase) {
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	section := ""
	for i, line := range strings.Split(string(text), "\n") {
		switch words := strings.Fields(line); {
		case strings.HasPrefix(line, "## "):
			section = line[3:]
		case line == "" || line[0] == '#':
		case line[0] == '(':
			cases = append(cases, testCase{section, i + 1, parse(tb, line), map[string][]string{}})
		default:
			cases[len(cases)-1].fields[words[0]] = words[1:]
		}
	}
	return cases
}

// arcText writes an arc as the cases do.
func arcText(s *conllu.Sentence, head, dependent int, label string) string {
	name := func(id int) string {
		nth := 0
		for _, w := range s.Words[:id] {
			if w.Form == s.Word(id).Form {
				nth++
			}
		}
		return strings.TrimSuffix(s.Word(id).Form+"#"+strconv.Itoa(nth), "#1")
	}
	if head == 0 {
		return label + "(" + name(dependent) + ")"
	}
	return label + "(" + name(head) + "," + name(dependent) + ")"
}

func basicArcs(s *conllu.Sentence) (arcs []string) {
	for i, w := range s.Words {
		arcs = append(arcs, arcText(s, w.Head, i+1, w.Deprel))
	}
	return arcs
}

func TestConstructions(t *testing.T) {
	for _, c := range readCases(t, "constructions.txt") {
		trees := []*penn.Tree{c.tree}
		if c.fields["tagged"] == nil {
			trees = append(trees, stripped(t, c.tree))
		}
		for _, scheme := range schemes {
			want := slices.Concat(c.fields["both:"], c.fields[string(scheme)+":"])
		variants:
			for _, tree := range trees {
				for _, rulesOnly := range []bool{true, false} {
					result := convert(t, builtin(t, converter.Options{Scheme: scheme, RulesOnly: rulesOnly}), tree)
					got := basicArcs(result.Sentence)
					missing := slices.DeleteFunc(slices.Clone(want), func(arc string) bool { return slices.Contains(got, arc) })
					if len(missing) > 0 || len(want) > 0 && slices.ContainsFunc(got, func(arc string) bool { return strings.HasPrefix(arc, "dep(") }) {
						for i := range got {
							got[i] += result.Rules[i]
						}
						t.Errorf("line %d, %s, rules only %v: want %v and no dep\n%s\n%v", c.line, scheme, rulesOnly, missing, tree, got)
						break variants
					}
				}
			}
		}
	}
}
