package scheme

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"rehang/conllu"
)

// comments checks the comments that UD gives a meaning to, and reports whether there is no doubt which is the text.
func (c *checker) comments() bool {
	var ids, texts, docs, pars, parallels int
	for _, comment := range c.s.Comments {
		switch key, value := conllu.SplitComment(comment); {
		case key == "text" && strings.Contains(comment, "="):
			texts++
		case opens("newdoc", key, value):
			docs++
		case opens("newpar", key, value):
			pars++
		case c.editing:
		case key == "sent_id" && value != "" && !strings.ContainsFunc(value, unicode.IsSpace) && strings.HasSuffix(comment, value):
			ids++
			c.slashes(value)
		case strings.HasPrefix(key, "sent_id"):
			c.report(whole, "invalid-sent-id", `%.60q is not "# sent_id = " and an id without spaces`, comment)
		case strings.HasPrefix(key, "parallel_id"):
			if _, ok := parseParallelID(value); ok && key == "parallel_id" && strings.HasSuffix(comment, value) {
				parallels++
			} else {
				c.report(whole, "invalid-parallel-id", `%.60q is not of the form "# parallel_id = corpus/sentence"`, comment)
			}
		}
	}
	for _, count := range [...]struct {
		n          int
		check, key string
	}{
		{ids, "multiple-sent-id", "sent_id"}, {texts, "multiple-text", "text"}, {docs, "multiple-newdoc", "newdoc"},
		{pars, "multiple-newpar", "newpar"}, {parallels, "multiple-parallel-id", "parallel_id"},
	} {
		if count.n > 1 {
			c.report(whole, count.check, "there are %d %s comments; keep one", count.n, count.key)
		}
	}
	if c.strict && ids == 0 {
		c.report(whole, "missing-sent-id", `there is no "# sent_id" comment`)
	}
	if c.strict && texts == 0 {
		c.report(whole, "missing-text", `there is no "# text" comment`)
	}
	return texts <= 1
}

// opens reports whether a comment begins a unit, as "# newpar", "# newpar id = 2" and "# newpar 2" do.
func opens(unit, key, value string) bool {
	rest, ok := strings.CutPrefix(key, unit)
	return ok && (rest == "" || rest == " id" || value == "" && strings.LastIndexByte(rest, ' ') == 0)
}

// slashes checks a sent_id. UD keeps the slash for parallel treebanks, which may use
// one, so that is an error only for a treebank of one language.
func (c *checker) slashes(id string) {
	if n := strings.Count(id, "/"); n > 0 && c.strict {
		g := checks["slash-in-sent-id"]
		if n == 1 && (c.level <= GrammarLevel || c.scheme.Language == "" && c.scheme.own == nil) {
			g.severity = Warning
		}
		c.add(whole, "slash-in-sent-id", g, `in a sent_id, one "/" is kept for parallel treebanks, and no more are allowed`)
	}
}

// A parallelID places a sentence in a parallel corpus. Alt and part count from
// 1, and are 0 when not given.
type parallelID struct {
	sentence  string
	alt, part int
}

var parallelPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([a-z]+/[-0-9a-z]+)(/(?:alt([1-9][0-9]*))?(?:part([1-9][0-9]*))?)?$`)
})

func parseParallelID(text string) (parallelID, bool) {
	m := parallelPattern().FindStringSubmatch(text)
	if m == nil || m[2] == "/" {
		return parallelID{}, false
	}
	alt, _ := strconv.Atoi(m[3])
	part, _ := strconv.Atoi(m[4])
	return parallelID{m[1], alt, part}, true
}

// text checks that the tokens and their SpaceAfter marks spell the text.
func (c *checker) text() {
	covered := 0
	for id, w := range c.s.Rows() {
		switch covered = max(covered, id.Last); {
		case id.Last > 0 || id.IsWord() && id.Word > covered || w.SpaceAfter():
		case id.Empty > 0:
			c.report(id, "spaceafter-empty-node", "an empty node is not in the text, so it has no SpaceAfter")
		default:
			c.report(id, "spaceafter-mwt-node", "SpaceAfter belongs on the multiword token, not on its words")
		}
	}
	for _, comment := range c.s.Comments {
		key, text := conllu.SplitComment(comment)
		switch {
		case key != "text" || !strings.Contains(comment, "="):
			continue
		case text == "":
			c.textFault(whole, "empty-text", `the "# text" comment is empty`)
		default:
			if !strings.HasSuffix(comment, text) {
				c.textFault(whole, "text-trailing-whitespace", "the text ends with a space")
			}
			c.spelling(text)
		}
		return
	}
}

func (c *checker) spelling(text string) {
	mismatched := false
	for id, w := range c.s.Surface() {
		rest, ok := strings.CutPrefix(text, w.Form)
		if !ok {
			if !mismatched {
				c.textFault(id, "text-form-mismatch", fmt.Sprintf("the text has %.30q here", text))
			}
			mismatched = true
			if c.editing {
				return
			}
			continue
		}
		text = rest
		if !w.SpaceAfter() {
			continue
		}
		if next, _ := utf8.DecodeRuneInString(text); text != "" && !unicode.IsSpace(next) && c.strict {
			c.textFault(id, "missing-spaceafter", "the text has no space after it, so MISC needs SpaceAfter=No")
		}
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if text != "" {
		c.textFault(whole, "text-extra-chars", fmt.Sprintf("no word accounts for %.30q in the text", text))
	}
}

func (c *checker) textFault(id conllu.RowID, check, message string) {
	c.add(id, check, c.gentle(check), message)
}
