package metadata

import (
	"os"
	"strings"
	"testing"

	"rehang/conllu"
)

// corpus reads sentences separated by semicolons, each a list of comments.
func corpus(text string) (sentences []*conllu.Sentence) {
	for comments := range strings.SplitSeq(text, ";") {
		s := new(conllu.Sentence)
		for c := range strings.SplitSeq(comments, ",") {
			s.Comments = append(s.Comments, "# "+strings.TrimSpace(c))
		}
		sentences = append(sentences, s)
	}
	return sentences
}

func TestValues(t *testing.T) {
	for _, c := range []struct{ name, corpus, key, pattern, want string }{
		{"on sentences", "sex = F; sex = M; x", "sex", "", "F|M|"},
		{"for a document", "newdoc, sex = F; x; newdoc; x", "sex", "", "F|F||"},
		{"not for one with other speakers", "newdoc, sex = F; x; sex = M", "sex", "", "F||M"},
		{"with its prefix", "newdoc, meta::sex = F; x; sex = M", "sex", "", "F|F|M"},
		{"asked with its prefix", "meta::sex = F", "meta::sex", "", "F"},
		{"documents from ids", "sent_id = a-1; sent_id = a-2; sent_id = b__1; sent_id = 7", "doc", "", "a|a|b|"},
		{"genre from ids", "newdoc id = email-1; x; newdoc id = blog-a.com_1", "genre", "", "email|email|blog"},
		{"genre after a corpus name", "sent_id = GUM_news_a-1; sent_id = GUM_bio_b-1", "genre", "", "news|bio"},
		{"declared genre", "newdoc id = a-1, genre = x; newdoc id = b-1", "genre", "", "x|"},
		{"pattern", "newdoc id = t2004-a; newdoc id = other", "year", `year=t(\d+)`, "2004|"},
		{"pattern with no group", "newdoc id = t2004-a", "year", `year=\d+`, "2004"},
	} {
		var more Supplement
		if c.pattern != "" {
			if err := more.AddPattern(c.pattern); err != nil {
				t.Fatal(err)
			}
		}
		values, err := more.Values(corpus(c.corpus), c.key)
		if got := strings.Join(values, "|"); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestUnknownKeyListsTheKnownOnes(t *testing.T) {
	_, err := Supplement{}.Values(corpus("speaker_sex = F, meta::title = x"), "sex")
	if err == nil || !strings.Contains(err.Error(), "doc, speaker_sex, title") {
		t.Errorf("error %v", err)
	}
}

func TestJoinSheetsAsSpreadsheetsSaveThem(t *testing.T) {
	t.Chdir(t.TempDir())
	sentences := corpus("newdoc id = d1, sent_id = s1, speaker_id = p1; sent_id = s2, speaker_id = p2, name = Zoë; newdoc id = d2, sent_id = s3, speaker_id = p1")
	for sheet, want := range map[string]string{
		"doc\tage_band\nd1\told\nd2\tyoung\n":                          "old|old|young",
		"Ages, by text;;\r\n;;\r\nAge Band;Text;\r\nold;D1;\r\n;;\r\n": "old|old|",
		"sep=;\nid;AGE-BAND\ns2; old \ns3;Old":                         "|old|old",
		"Speaker ID,note,age_band\rp1,\"a, b\",old\rp2,,young\r":       "old|young|old",
		"doc\tnote\tage_band\nd1\t\"a\" b\told\nd2\t5\"\tyoung\n":      "old|old|young",
		"doc,age_band\nd1,old\nD1,young\n":                             `s:3: "D1" has the age_band "young" here and "old" on line 2`,
		"\ufeffname,age_band\nZoe\u0308,old\n":                         "|old|",
		"doc,name,age_band\nd1,Smith, J.,old\n":                        "s:2: this row has more cells than the header",
		"doc,age_band\nd9,old\n":                                       "s:1: no column has ids",
		"doc,age_band\nd1,\"old\nd2,young\n":                           "s:2: extraneous or missing",
		"doc,age_band\nd1,o\x00l\x00d\n":                               "s:2: this is not UTF-8",
	} {
		if err := os.WriteFile("s", []byte(sheet), 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := ReadSheet("s")
		var values []string
		if err == nil {
			values, err = Supplement{Sheets: []*Sheet{s}}.Values(sentences, "age_band")
		}
		if got := strings.Join(values, "|"); err == nil && got != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %q, %v; want %q", sheet, got, err, want)
		}
	}
}

func TestTheColumnThatASheetIsJoinedByKeepsItsValues(t *testing.T) {
	sheet, err := parseSheet("s", "speaker_id,genre\np1,talk\np2,talk\n")
	if err != nil {
		t.Fatal(err)
	}
	values, err := Supplement{Sheets: []*Sheet{sheet}}.Values(corpus("speaker_id = p1, genre = talk; speaker_id = p2, genre = talk"), "speaker_id")
	if got := strings.Join(values, "|"); got != "p1|p2" {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzSheet(f *testing.F) {
	f.Add("title\ndoc;k\nd1;\"a\"\"b\"\n")
	f.Add("k\tdoc\n\"\td1")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parseSheet("s", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "s:") {
				t.Errorf("error with no place: %v", err)
			}
			return
		}
		values, err := Supplement{Sheets: []*Sheet{s}}.Values(corpus("newdoc id = d1"), "k")
		if err == nil && values[0] == "" {
			t.Error("no value and no error")
		}
	})
}
