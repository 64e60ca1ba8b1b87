package treebank

import (
	"strings"
	"testing"

	"rehang/conllu"
)

// excerpt takes a sentence a line: "+" to keep it or "-", its file, and its comments.
func excerpt(t *testing.T, lines string) string {
	var got []string
	e := Reopen(func(s *conllu.Sentence) error {
		got = append(got, strings.ReplaceAll(strings.Join(s.Comments, ";"), "# ", ""))
		return nil
	})
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		line = strings.TrimSpace(line)
		s := &conllu.Sentence{Words: []conllu.Word{{Form: "x"}}}
		for comment := range strings.SplitSeq(line[3:], ";") {
			if comment == "NewPar=Yes" {
				s.Words[0].Misc = comment
			} else {
				s.Comments = append(s.Comments, "# "+comment)
			}
		}
		var err error
		if line[0] == '+' {
			err = e.Keep(line[1:2], s, s)
		} else {
			err = e.Skip(line[1:2], s)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := e.Close(); err != nil {
		t.Fatal(err)
	}
	return strings.Join(got, " | ")
}

func TestExcerptKeepsSentencesInTheirRuns(t *testing.T) {
	for name, c := range map[string][2]string{
		"whole": {`
			+a newdoc id = d;meta::genre = news;sent_id = 1
			+a sent_id = 2`, "newdoc id = d;meta::genre = news;sent_id = 1 | sent_id = 2"},
		"first left out": {`
			+a newdoc id = c;newpar id = c1;sent_id = 0
			-a newdoc id = d;meta::genre = news;newpar id = d1;sent_id = 1;text = A;text_en = B
			+a sent_id = 2
			+a sent_id = 3`, "newdoc id = c;newpar id = c1;sent_id = 0 | newdoc id = d;meta::genre = news;newpar id = d1;sent_id = 2 | sent_id = 3"},
		"plain metadata": {`
			-a newdoc;genre = news;sent_id = 1;year = 1999;speaker = A
			+a sent_id = 2
			-a sent_id = 3;speaker = B`, "newdoc;genre = news;meta::year = 1999;sent_id = 2"},
		"paragraphs": {`
			-a newpar id = 1;sent_id = 1
			+a newpar id = 2;sent_id = 2
			-a sent_id = 3;NewPar=Yes
			+a sent_id = 4
			-a newpar;sent_id = 5
			+b sent_id = 6`, "newpar id = 2;sent_id = 2 | newpar;sent_id = 4 | sent_id = 6"},
		"document left out": {`
			-a newdoc id = d;newpar;sent_id = 1
			+a newdoc id = e;sent_id = 2`, "newdoc id = e;sent_id = 2"},
		"next file declares none": {`
			+a newdoc id = d;sent_id = 1
			+b sent_id = x-1a
			+b sent_id = x-1b
			+b sent_id = y-1
			+c sent_id = s1
			+c sent_id = s2`, "newdoc id = d;sent_id = 1 | newdoc id = x;sent_id = x-1a | sent_id = x-1b | newdoc id = y;sent_id = y-1 | newdoc;sent_id = s1 | sent_id = s2"},
		"no file declares any": {`
			+a sent_id = x-1
			+b sent_id = y-1`, "sent_id = x-1 | sent_id = y-1"},
	} {
		if got := excerpt(t, c[0]); got != c[1] {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c[1])
		}
	}
}
