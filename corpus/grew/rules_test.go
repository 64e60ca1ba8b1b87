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
