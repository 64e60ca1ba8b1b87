package conllu_test

import (
	"fmt"
	"strings"
	"testing"

	"rehang/conllu"
)

// sketch reads a chain of words, each under the first, given as FORM or FORM/MISC and parted by spaces.
// A form that begins with ^ is the root instead, and one that begins with 0 an empty node.
func sketch(tb testing.TB, words string) *conllu.Sentence {
	tb.Helper()
	s, root := new(conllu.Sentence), 1
	for word := range strings.FieldsSeq(words) {
		form, misc, _ := strings.Cut(word, "/")
		w := conllu.Word{Form: strings.TrimLeft(form, "^0"), Misc: misc, Head: conllu.NoHead}
		if form[0] == '0' {
			s.Empty = append(s.Empty, conllu.EmptyNode{ID: conllu.NodeID{Word: len(s.Words), Empty: 1}, Word: w})
			continue
		}
		if s.Words = append(s.Words, w); form[0] == '^' {
			root = len(s.Words)
		}
	}
	for id := range s.Words {
		s.SetArc(id+1, root, "x")
	}
	s.SetArc(root, 0, "root")
	return s
}

// sketched writes a sentence as sketch reads it, without the root's mark or spacing.
func sketched(s *conllu.Sentence) string {
	var words []string
	for id, w := range s.Rows() {
		c := *w
		_ = c.SetMisc("SpaceAfter", "")
		word := strings.TrimSuffix(c.Form+"/"+c.Misc, "/")
		if id.Empty > 0 {
			word = "0" + word
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func insertWord(after int, form string) change {
	return func(s *conllu.Sentence) error { return s.InsertWord(after, form) }
}

func dropEnhanced(s *conllu.Sentence) error {
	s.DropEnhanced()
	return nil
}

func TestAttributesFollowEditsOfWords(t *testing.T) {
	const kim = "Kims/Entity=(e1-animal-2(e2-person-1) ^dog/Entity=e1) ran"
	const question = "who/CxnElt=2:Q.WH@1-1 ^left/Cxn=Q|CxnElt=2:Q.Clause@1-3 today"
	for name, c := range map[string]struct {
		before        string
		edit          change
		after, caveat string
	}{
		"a split mention":   {kim, splitWord(1, 3), "Kim/Entity=(e1-animal-3(e2-person-1 s/Entity=e2) dog/Entity=e1) ran", ""},
		"a joined mention":  {"New/Entity=(e3-place-2 ^York/Entity=e3)", joinWords(1), "New York/Entity=(e3-place-1)", ""},
		"a widened mention": {kim, joinWords(2), "Kims/Entity=(e1-animal-2(e2-person-1) dog ran/Entity=e1)", `is now on "Kims dog ran"`},
		"a deleted mention": {kim, deleteWord(1), "dog/Entity=(e1-animal-1) ran", `entity e2 on "Kims" is gone`},
		"a deleted head":    {"a/Entity=(e1-x-3 ^b c/Entity=e1)", deleteWord(3), "a/Entity=(e1-x-2 b/Entity=e1)", `lost its head "c"`},
		"a word put in":     {kim, insertWord(1, "big"), "Kims/Entity=(e1-animal-3(e2-person-1) big dog/Entity=e1) ran", ""},
		"GUM's minimal span": {"ab/Entity=(6-event-new-cf3-1,3-sgl 0e c d/Entity=6)", splitWord(1, 1),
			"a/Entity=(6-event-new-cf3-2,4-sgl b 0e c d/Entity=6)", ""},
		"the id second":       {"ab/Entity=(place-7-1)", splitWord(1, 1), "a/Entity=(place-7-2 b/Entity=7)", ""},
		"no id":               {"ab/Entity=(person-Mammon)", splitWord(1, 1), "a/Entity=(person-Mammon b/Entity=person-Mammon)", ""},
		"a year is no head":   {"ab/Entity=(3-time-1984)", splitWord(1, 1), "a/Entity=(3-time-1984 b/Entity=3)", ""},
		"pieces":              {"ab/Entity=(e1[1/2]-x-2) c d/Entity=(e1[2/2]-x-2)", splitWord(1, 1), "a/Entity=(e1[1/2]-x-3 b/Entity=e1[1/2]) c d/Entity=(e1[2/2]-x-3)", ""},
		"a lost piece":        {"a/Entity=(e1[1/2]-x-2) c d/Entity=(e1[2/2]-x-2)", deleteWord(1), "c d/Entity=(e1-x-1)", ""},
		"beyond the sentence": {"a/Entity=e1) b c/Entity=(e2-x-9", deleteWord(1), "b/Entity=e1) c/Entity=(e2-x-9", ""},
		"no brackets":         {"abc/Entity=PER", splitWord(1, 2), "ab/Entity=PER c", ""},
		"an empty node's":     {"three/Entity=(e4-object-2 0pens/Entity=e4)", dropEnhanced, "three/Entity=(e4-object-1)", `lost its head "pens"`},
		"a link moves":        {"the/Bridge=e1<e2:part|Entity=(e2-x-2 ^door/Entity=e2)", deleteWord(1), "door/Bridge=e1<e2:part|Entity=(e2-x-1)", ""},
		"a link goes":         {"we/Entity=(e3-x-1)|SplitAnte=e1<e3,e2<e3 ^go", deleteWord(1), "go", "SplitAnte=e2<e3 is gone"},

		"an expression's word":  {"a/mwe=1:VID b/mwe=1 c/mwe=1", deleteWord(1), "b/mwe=1:VID c/mwe=1", `is now "b c"`},
		"an expression goes":    {"a/mwe=1:VID b/mwe=1;2:IRV c/mwe=2", deleteWord(1), "b/mwe=1:IRV c/mwe=1", `"a b" is gone`},
		"an expression's parts": {"ab/mwe=1:VID c/mwe=1", splitWord(1, 1), "a/mwe=1:VID b/mwe=1 c/mwe=1", ""},
		"a name's parts":        {"ab/NER=B-PER c/NER=O", splitWord(1, 1), "a/NER=B-PER b/NER=I-PER c/NER=O", ""},
		"a name's beginning":    {"a/NER=B-PER b/NER=B-PER c/NER=I-PER", deleteWord(2), "a/NER=B-PER c/NER=B-PER", ""},
		"within a name":         {"a/NER=B-PER c/NER=I-PER", insertWord(1, "b"), "a/NER=B-PER b/NER=I-PER c/NER=I-PER", ""},
		"a name of one word":    {"ab/ner=S-PER c/ner=S-PER", splitWord(1, 1), "a/ner=B-PER b/ner=E-PER c/ner=S-PER", ""},
		"a name's end":          {"a/ner=B-PER b/ner=E-PER c/ner=O", deleteWord(2), "a/ner=S-PER c/ner=O", ""},
		"a name's first word":   {"c/ner=O a/ner=B-PER b/ner=E-PER", deleteWord(2), "c/ner=O b/ner=S-PER", ""},
		"before a name's end":   {"a/ner=B-PER c/ner=E-PER", insertWord(1, "b"), "a/ner=B-PER b/ner=I-PER c/ner=E-PER", ""},
		"a name with a gap":     {"a/ner=B-ORG b c/ner=E-ORG", insertWord(3, "d"), "a/ner=B-ORG b c/ner=E-ORG d", ""},
		"tags round parts":      {"ab/XML=<hi></hi>", splitWord(1, 1), "a/XML=<hi> b/XML=</hi>", ""},
		"a tag passes on":       {"a/XML=<q><hi></hi> b/XML=</q>", deleteWord(1), "b/XML=<q></q>", "<hi> around"},
		"a paragraph's start":   {"a b/NewPar=Yes c", deleteWord(2), "a c/NewPar=Yes", ""},
		"a new first word":      {"b/SpacesBefore=x", insertWord(0, "a"), "a/SpacesBefore=x b", ""},
		"a document's numbers":  {"ab/Discourse=joint:2->1:0:dm-and-5", splitWord(1, 1), "a/Discourse=joint:2->1:0:dm-and-5 b", "not renumbered"},

		"an anchor is split": {question, splitWord(2, 1), "who/CxnElt=3:Q.WH@1-1 l eft/Cxn=Q|CxnElt=3:Q.Clause@1-4 today", ""},
		"an anchor goes":     {question, deleteWord(2), "who today", "the construction Q is gone"},
		"two anchors":        {"a/Cxn=Q|CxnElt=1:Q.A b/Cxn=Q c/CxnElt=2:Q.B", joinWords(1), "a b/Cxn=Q,Q#2|CxnElt=1:Q.A c/CxnElt=1:Q#2.B", ""},
		"an original goes":   {"a b 0b/CopyOf=2 c", deleteWord(2), "a 0b c", "CopyOf"},

		"offsets":         {"çab/TokenRange=4:7", splitWord(1, 2), "ç/TokenRange=4:5 ab/TokenRange=5:7", ""},
		"joined offsets":  {"a/end_char=1|start_char=0 b/end_char=3|start_char=2", joinWords(1), "a b/end_char=3|start_char=0", ""},
		"retyped offsets": {"abc/TokenRange=4:6", splitWord(1, 1), "a/TokenRange=4:6 bc/TokenRange=4:6", "of the whole"},
		"a token's":       {"a/NewPar=Yes|TokenRange=0:1 b/TokenRange=1:2", makeToken(1, 2), "ab/NewPar=Yes|TokenRange=0:2 a/TokenRange=0:1 b/TokenRange=1:2", ""},
		"Stanza's parts":  {"çab/end_char=7|start_char=4", splitWord(1, 2), "ç/end_char=5|start_char=4 ab/end_char=7|start_char=5", ""},
		"Stanza's token": {"a/end_char=1|start_char=0 b/end_char=2|start_char=1", makeToken(1, 2),
			"ab/end_char=2|start_char=0 a/end_char=1|start_char=0 b/end_char=2|start_char=1", ""},
		"times":             {"xalebi/AlignBegin=0|AlignEnd=600", splitWord(1, 4), "xale/AlignBegin=0|AlignEnd=400 bi/AlignBegin=400|AlignEnd=600", "estimate"},
		"joined times":      {"a/AlignBegin=1|AlignEnd=2 ^b/AlignBegin=3|AlignEnd=4", joinWords(1), "a b/AlignBegin=1|AlignEnd=4", ""},
		"joined texts":      {"а/Gloss=x|SpaceAfter=No|Translit=a б/Gloss=y|Translit=b", joinWords(1), "аб/Gloss=x-y|Translit=ab", ""},
		"a comma comes off": {"щи,/Translit=shchi,", splitWord(1, 4), "щи/Translit=shchi ,/Translit=,", ""},
		"no place to cut":   {"щи/Translit=shchi", splitWord(1, 2), "щ и/Translit=shchi", "still has Translit=shchi"},
		"a retyped form":    {"щи/Translit=shchi", setCell(1, conllu.Form, "уха"), "уха/Translit=shchi", "still has Translit=shchi"},
		"morphemes":         {"evlerde/MGloss=house-PL-LOC|MSeg=ev-ler-de", splitWord(1, 5), "evler/MGloss=house-PL|MSeg=ev-ler de/MGloss=LOC|MSeg=de", ""},
		"a gloss of one":    {"xalebi/Gloss=child.DEF|Lang=wo", splitWord(1, 4), "xale/Gloss=child.DEF|Lang=wo bi/Lang=wo", "still has Gloss"},
		"two plain values":  {"a/K=1 b/K=2", joinWords(1), "a b/K=1", `K=2 of "b" is gone`},
	} {
		s := changed(t, sketch(t, c.before), c.edit)
		if got, said := sketched(s), strings.Join(s.TakeCaveats(), "; "); got != c.after || !strings.Contains(said, c.caveat) || c.caveat == "" && said != "" {
			t.Errorf("%s: got\n%s\nwant\n%s\nand said %q, want %q", name, got, c.after, said, c.caveat)
		}
	}
}

func TestTheStemKeepsTheAnnotation(t *testing.T) {
	for _, c := range []struct{ first, second, lemma, stem string }{
		{"xale", "bi", "xale", "xale"}, {"l'", "homme", "homme", "homme"}, {"dá", "melo", "dar", "dá"}, {"do", "n't", "do", "do"},
		{"The", "cat", "cat", "cat"}, {"a", "...", "", "a"}, {"و", "كتب", "كَتَب", "كتب"}, {"evde", "ki", "", "evde"},
	} {
		s := &conllu.Sentence{Words: []conllu.Word{{Form: c.first + c.second, Lemma: c.lemma, UPOS: "X", Deprel: "root"}}}
		must(t, s.SplitWord(1, len(c.first)))
		if root := s.Word(s.Root()); root.Form != c.stem || root.UPOS != "X" || s.Text() != c.first+c.second {
			t.Errorf("the stem is %s in\n%v", c.stem, s)
		}
	}
}

func TestPARSEMEsColumnFollows(t *testing.T) {
	read := func(rows string) *conllu.Sentence {
		s, err := conllu.Parse("# global.columns = ID FORM PARSEME:MWE\n" + strings.NewReplacer(" ", "\t", ", ", "\n").Replace(strings.ReplaceAll(rows, ", ", "\n")) + "\n")
		must(t, err)
		return s
	}
	column := func(s *conllu.Sentence) (values []string) {
		for _, w := range s.Rows() {
			values = append(values, w.Get(conllu.Extra))
		}
		return values
	}
	s := read("1 We *, 2 re *, 3 gave 1:VPC, 4 up 1")
	twice, err := conllu.Join(s, s)
	must(t, err)
	_, second, err := conllu.Split(twice, 4)
	must(t, err)
	for want, got := range map[string]*conllu.Sentence{
		"[* * * 1:VPC 1]":           changed(t, s, makeToken(1, 2)),
		"[* * 1:VPC * 1]":           changed(t, s, insertWord(3, "it")),
		"[* 1:VPC 1]":               changed(t, s, joinWords(2)),
		"[* * *]":                   changed(t, s, deleteWord(4)),
		"[* * 1:VPC 1 * * 2:VPC 2]": twice,
		"[* * 1:VPC 1]":             second,
		"[  ]":                      changed(t, read("1 not _, 2 annotated _"), insertWord(1, "yet")),
	} {
		if fmt.Sprint(column(got)) != want {
			t.Errorf("got %v, want %s", column(got), want)
		}
	}
}

func TestAMentionStaysWithItsHeadWhenASentenceIsSplit(t *testing.T) {
	first, second, err := conllu.Split(sketch(t, "a/Bridge=e9<e1|CxnElt=3:Q.A|Entity=(e1-x-3 b ^c/Cxn=Q|Entity=e1)"), 1)
	must(t, err)
	if got := sketched(first) + " ‖ " + sketched(second); got != "a ‖ b/Bridge=e9<e1|Entity=(e1-x-2 c/Cxn=Q|Entity=e1)" {
		t.Error(got)
	}
	if got := fmt.Sprint(first.TakeCaveats(), second.TakeCaveats()); got != `["a" is no longer an element of Q] [the mention of entity e1 on "a b c" is now on "b c"]` {
		t.Error(got)
	}
}

func TestCommentsFollowSplitsAndJoins(t *testing.T) {
	const spoken = "# parallel_id = demo/1; # speaker_id = A; # speaker_sex = F; # translit = xalebi dem mu nelaw; # text_en = The child left. He sleeps.; # text_fr = Parti, il dort.;" +
		"1 a 2 x; 2 bbbb 0 root; 3 c 4 x; 4 ddd 2 parataxis"
	whole := build(t, spoken)
	first, second, err := conllu.Split(whole, 2)
	must(t, err)
	expect(t, first, "# parallel_id = demo/1/part1; # speaker_id = A; # speaker_sex = F; # translit = xalebi dem; # text_en = The child left.; # text_fr = Parti, il dort.; 1 a 2 x; 2 bbbb 0 root")
	expect(t, second, "# parallel_id = demo/1/part2; # speaker_id = A; # speaker_sex = F; # translit = mu nelaw; # text_en = He sleeps.; 1 c 2 x; 2 ddd 0 root")
	if got := fmt.Sprint(first.TakeCaveats()); got != "[# text_en was cut where a sentence of its own ends the first part has all of # text_fr]" {
		t.Error(got)
	}
	joined, err := conllu.Join(first, second)
	must(t, err)
	expect(t, joined, spoken)

	const ann, bob = "# speaker_id = A; # speaker_sex = F; # speaker_age = 30; 1 a 0 root", "# speaker_id = B; # speaker_age = 30; 1 b 0 root"
	joined, err = conllu.Join(build(t, ann), build(t, bob))
	must(t, err)
	expect(t, joined, "# speaker_id = A + B; # speaker_sex = F + _; # speaker_age = 30; 1 a 0 root; 2 b 1 parataxis _ NewSpeaker=Yes")
	first, second, err = conllu.Split(joined, 1)
	must(t, err)
	expect(t, first, ann)
	expect(t, second, bob)

	if _, err := conllu.Join(build(t, "# sound_url = a.wav; 1 a 0 root"), build(t, "# sound_url = b.wav; 1 b 0 root _ AlignBegin=0")); err == nil {
		t.Error("times were put in another recording")
	}
	expect(t, changed(t, build(t, "# translit = a b; 1 а 0 root _ Translit=a; 2 б 1 x _ Translit=b"), deleteWord(2)), "# translit = a; 1 а 0 root _ Translit=a")
}

func TestMergedSpansStayWhole(t *testing.T) {
	misc := func(words string) change {
		return func(s *conllu.Sentence) error {
			for i, w := range sketch(t, words).Words {
				s.Words[i].Misc = w.Misc
			}
			return nil
		}
	}
	const house = "aa/Entity=(e1-x-3 bb ^cc/Entity=e1) dd"
	for name, c := range map[string]struct {
		base         string
		ours, theirs change
		want         string
		conflicts    int
	}{
		"each split counts": {house, splitWord(1, 1), splitWord(2, 1), "a/Entity=(e1-x-5 a b b cc/Entity=e1) dd", 0},
		"their mention, our words": {"aa bbb cc", splitWord(2, 2), misc("aa/Entity=(e1-x-2 bbb/Entity=e1) cc"),
			"aa/Entity=(e1-x-2 bb b/Entity=e1) cc", 0},
		"our mention, their words": {"aa bbb cc", misc("aa bbb/Entity=(e1-x-1) cc"), splitWord(2, 1), "aa b/Entity=(e1-x-2 bb/Entity=e1) cc", 0},
		"widened and removed": {house, misc("aa/Entity=(e1-x-3 bb cc dd/Entity=e1)"), misc("aa bb cc dd"),
			"aa/Entity=(e1-x-3 bb cc dd/Entity=e1)", 1},
		"one number twice":   {"a b c d", misc("a/mwe=1:VID b/mwe=1"), misc("a b c/mwe=1:IRV d/mwe=1"), "a/mwe=1:VID b/mwe=1 c d", 2},
		"a refused deletion": {"a/Entity=(e1-x-1 b/Entity=e1) c", setCell(2, conllu.Lemma, "b"), deleteWord(2), "a/Entity=(e1-x-1 b/Entity=e1) c", 2},
	} {
		base := sketch(t, c.base)
		got, conflicts := conllu.Merge(base, changed(t, base, c.ours), changed(t, base, c.theirs))
		if sketched(got) != c.want || len(conflicts) != c.conflicts {
			t.Errorf("%s: got\n%s\nwant\n%s\nwith %v", name, sketched(got), c.want, conflicts)
		}
	}

	// A decision on one bracket is one on its mention.
	ours, theirs := sketch(t, house), sketch(t, "aa bb ^cc dd")
	if got := conllu.Take(ours, theirs, func(c conllu.Cell) bool { return c.Row.Word == 1 }); !got.Equal(theirs) {
		t.Errorf("got %s", sketched(got))
	}
}

func TestMentionsComeBackOntoAnotherToolsWords(t *testing.T) {
	from := sketch(t, "Kims/Entity=(e1-animal-2(e2-person-1) ^dog/Entity=e1)")
	back := build(t, "1 Kim 3 x; 2 s 1 x; 3 dog 0 root")
	var file conllu.Inventory
	file.Add(back)
	if got := sketched(file.Restore(back, from)); got != "Kim/Entity=(e1-animal-3(e2-person-1 s/Entity=e2) dog/Entity=e1)" {
		t.Error(got)
	}
}
