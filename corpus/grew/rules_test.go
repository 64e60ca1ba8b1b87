//nolint:misspell // strat is a keyword of Grew
package grew

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
)

func TestGrammarsOfSeveralFiles(t *testing.T) {
	files := map[string]string{
		"g/lib/tags.grs": `rule noun (l from "../nouns.lex") { pattern { X [lemma=l.noun] } commands { X.xpos = l.tag } }`,
		"g/nouns.lex":    "% a comment\nnoun\t tag\ndog\tD\nsister\tS\n",
		"g/main.grs":     `strat main { Empty }`,
		"g/loop.grs":     `include "lib/../loop.grs"`,
		"g/bad.grs":      "\nrule {",
		"g/twice0.grs":   "",
	}
	for i := range 40 {
		files[fmt.Sprintf("g/twice%d.grs", i+1)] = fmt.Sprintf(`include "twice%d.grs" include "twice%[1]d.grs"`, i)
	}
	read := func(name string) (string, error) {
		if text, ok := files[name]; ok {
			return text, nil
		}
		return "", fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	const both = "3.XPOS=D 9.XPOS=S"
	for _, c := range []struct{ text, strategy, want string }{
		{`include "lib/tags.grs"`, "", both},
		{`import "lib/tags.grs" strat all { Onf(tags) }`, "", both},
		{`package p { import "lib/tags.grs" }`, "p.tags.noun", "3.XPOS=D"},
		{`include "lib/tags.grs" strat a { Empty } strat b { noun }`, "Onf(b)", both},
		{`include "lib/tags.grs" include "main.grs" strat a { noun }`, "", "g/f.grs: running main, from g/main.grs; --strategy can choose one of this file's: a"},
		{`include "lib/tags.grs" strat a { noun }`, "b", `column 1: in the strategy "b": there is no rule, package or strategy called b; the strategies are: a`},
		{`include "loop.grs"`, "", "g/loop.grs:1: g/loop.grs includes itself"},
		{`include "bad.grs"`, "", "g/bad.grs:2: expected a name"},
		{`include "none.grs"`, "", "g/f.grs:1: g/none.grs: file does not exist"},
		{`include "twice40.grs"`, "", "a grammar may use at most 1000 files"},
	} {
		s := sentence(t, sample)
		rules, err := Parse("g/f.grs", c.text, Options{Read: read, Strategy: c.strategy})
		if err == nil {
			_, err = rules.Apply(s, nil)
		}
		if err != nil && strings.Contains(err.Error(), c.want) {
			continue
		}
		if err != nil || differences(sentence(t, sample), s)+strings.Join(rules.Notes, "") != c.want {
			t.Errorf("%s: %v, %s; want %s", c.text, err, differences(sentence(t, sample), s), c.want)
		}
	}
}

func TestLexiconsAsSpreadsheetsSaveThem(t *testing.T) {
	const rule = `rule r (l from "l") { pattern { X [form=l.old] } commands { X.lemma = l.new } }`
	for text, want := range map[string]string{
		"old\tnew\n\"\tq\ncafé\ta,b\n":                                                   `q a,b`,
		"\"old\"\t\"new\"\n\"\"\"\"\t\"q\"\n\"café\"\t\"a,b\"\n":                         `q a,b`,
		"\"% a, b\"\t\nold\tnew\t\t\n\t\t\t\n\"\"\"\"\tq\t\t\ncafe\u0301\t\"a,b\"\t\t\n": `q a,b`,
		";;\nold;new;\n\"\"\"\";q;\n;;\ncafé;a,b;\n":                                     `q a,b`,
		"old,new\n\"\"\"\",q\ncafé,\"a,b\"\n":                                            `q a,b`,
		"old\tnew\n\"\t\"\ncafé\t;\n":                                                    `" ;`,
		"old new\ncafé q\n":                                                              "l:1: put tabs, not spaces, between the fields of a lexicon",
		"old;new\ncafé;a;b\n":                                                            `l:2: each line of this lexicon needs a value for old, new, with semicolons between them`,
	} {
		s := sentence(t, expand("1 \" 2 punct; 2 cafe\u0301 0 root"))
		rules, err := Parse("f", rule, Options{Read: func(string) (string, error) { return text, nil }})
		if err == nil {
			_, err = rules.Apply(s, nil)
		}
		got := s.Word(1).Lemma + " " + s.Word(2).Lemma
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gives %s, not %s", text, got, want)
		}
	}
}
