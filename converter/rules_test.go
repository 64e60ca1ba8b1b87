package converter_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/converter"
)

const gaveUp = "(S (NP (PRP She)) (VP (VBD hoped) (ADVP (RB dearly)) (S (VP (TO to) (VP (VB come) (ADVP (RB back)))))) (. .))"

func withRules(text string) (*converter.Converter, error) {
	return converter.New(converter.Options{Scheme: converter.SD, Rules: []converter.RuleFile{{Name: "my.rules", Text: text}}})
}

func TestOverrides(t *testing.T) {
	for text, want := range map[string]string{
		"":                                        "advmod(hoped,dearly)",
		"rule manner mnr\n  ADVP <<: /ly$/":       "mnr(hoped,dearly)",
		"rule manner mnr before=measure\n  ADVP":  "advmod(hoped,dearly)",
		"rule manner mnr before=adverb\n  ADVP":   "mnr(hoped,dearly)",
		"rule subject agent\n  NP > S":            "agent(hoped,She)",
		"drop adverb":                             "dep(hoped,dearly)",
		"head infinitive\n  TO > VP":              "xcomp(hoped,to)",
		"list xcomp-verbs":                        "vmod(hoped,come)",
		"add discourse-words x\nlist mine dearly": "advmod(hoped,dearly)",
		"# A comment\r\nverbs wishes hope\r\nrule wisher xp\r\n\t# why\r\n\tNP $+ (VP\r\n\t<<# {wishes})\r\n": "xp(hoped,She)",
		// The learned stage would make this a particle, if the rule were not the user's.
		"rule back advmod\n  ADVP <<: back": "advmod(come,back)",
	} {
		c, err := withRules(text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := basicArcs(convert(t, c, parse(t, gaveUp)).Sentence); !slices.Contains(got, want) {
			t.Errorf("%q: got %v, want %s", text, got, want)
		}
	}
}

func TestFaultyRulesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"  NP > S":                          "my.rules:1: this line is indented",
		"rule a nsubj\nNP > S":              "my.rules:1: a has no pattern",
		"\nrules a nsubj":                   `my.rules:2: "rules" is not one of`,
		"rule a\n  NP":                      "my.rules:1: rule a needs a label",
		"rule a root\n  NP":                 "my.rules:1: rule a needs a label other than root",
		"rule a x NP > S":                   `my.rules:1: "NP" is no option`,
		"rule a x\n  NP\nrule a y\n  VP":    "my.rules:3: line 1 already has a rule named a",
		"rule a x before=nothing\n  NP":     "my.rules:1: no earlier file has a rule named nothing",
		"drop nothing":                      "my.rules:1: drop takes the name of one rule",
		"add nothing a":                     "my.rules:1: there is no list named nothing",
		"rule a x\n  {nothing}":             "my.rules:1: in a: there is no list named nothing",
		"list b {b}\nrule a x\n  {b}":       "my.rules:2: in a: the list b includes itself",
		"list b /(/\nrule a x\n  {b}":       "my.rules:3: in a: column 1: in this regular expression",
		"rule a x\n  NP\n\n  < {noun} <> S": "my.rules:4: in a: column 10: there is no relation <>\n  < {noun} <> S\n           ^",
	} {
		if _, err := withRules(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestVersionFollowsWhatMatters(t *testing.T) {
	version := func(text string) string {
		c, err := withRules(text)
		if err != nil {
			t.Fatal(err)
		}
		return c.Version()
	}
	plain := version("")
	if version("# only a comment") != plain || version("rule a x\n NP  > S") != version("rule a x\n\tNP\n > S\n") {
		t.Error("comments or layout change the version")
	}
	rulesOnly := builtin(t, converter.Options{Scheme: converter.SD, RulesOnly: true}).Version()
	if slices.Contains([]string{rulesOnly, version("drop adverb"), version("add given-names zz"), version("add greetings zz")}, plain) {
		t.Error("a change leaves the version as it was")
	}
}

func TestWrittenRulesAreTheBuiltinOnes(t *testing.T) {
	dir := t.TempDir()
	if _, err := converter.WriteRules(dir); err != nil {
		t.Fatal(err)
	}
	version := func() string {
		rules, err := converter.ReadRules(dir)
		if err != nil {
			t.Fatal(err)
		}
		c, err := converter.New(converter.Options{Rules: rules})
		if err != nil {
			t.Fatal(err)
		}
		return c.Version()
	}
	if version() != builtin(t, converter.Options{}).Version() {
		t.Error("the copies differ")
	}
	if err := os.WriteFile(filepath.Join(dir, "labels.rules"), []byte("\uFEFFrule all dep\n  __\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	edited := version()
	if _, err := converter.WriteRules(dir); err == nil || version() != edited || edited == builtin(t, converter.Options{}).Version() {
		t.Errorf("the edited file was ignored or overwritten: %v", err)
	}
}

func TestRuleFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "# house rules\nrule dearly tmod\n    ADVP << dearly\n"
	want, err := withRules(clean)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, text := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r")} {
		if err := os.WriteFile(filepath.Join(dir, "MY.RULES"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		rules, err := converter.ReadRules(dir)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := converter.New(converter.Options{Scheme: converter.SD, Rules: rules}); err != nil || got.Version() != want.Version() {
			t.Errorf("%q gives other rules (%v)", text, err)
		}
	}
}

func TestListsThatDoubleAreExpandedOnce(t *testing.T) {
	text := "rule a x\n  {l60}\nlist l0\n"
	for i := range 60 {
		text += fmt.Sprintf("list l%d {l%d} {l%[2]d}\n", i+1, i)
	}
	if _, err := withRules(text); err != nil {
		t.Error(err)
	}
	if _, err := withRules(text + "add l0 owl"); err == nil || !strings.Contains(err.Error(), "has over 200000 items") {
		t.Errorf("got %v", err)
	}
}

func FuzzRules(f *testing.F) {
	f.Add("list a b {noun} /c/\nverbs d e/f go/\nadd a g\nrule h i firm ud=j before=adverb\n  {a} < {d}\nhead k last\n  __\ndrop subject")
	tree := parse(f, gaveUp)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := converter.New(converter.Options{Enhanced: true, Rules: []converter.RuleFile{{Name: "f", Text: text}}})
		if err != nil {
			return
		}
		if result, err := c.Convert(tree); err == nil && result.Sentence.CheckTree() != nil {
			t.Errorf("not a tree:\n%s", result.Sentence)
		}
	})
}
