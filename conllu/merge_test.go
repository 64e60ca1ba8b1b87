package conllu_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rehang/conllu"
	"rehang/internal/testenv"
)

type change = func(*conllu.Sentence) error

func changed(tb testing.TB, s *conllu.Sentence, changes ...change) *conllu.Sentence {
	tb.Helper()
	s = s.Clone()
	for _, c := range changes {
		must(tb, c(s))
	}
	return s
}

func setCell(id int, c conllu.Column, value string) change {
	return func(s *conllu.Sentence) error { return s.Set(word(id), c, value) }
}

func setComment(key, value string) change {
	return func(s *conllu.Sentence) error { s.SetMeta(key, value); return nil }
}

func splitWord(id, at int) change {
	return func(s *conllu.Sentence) error { return s.SplitWord(id, at) }
}
func joinWords(id int) change  { return func(s *conllu.Sentence) error { return s.JoinWords(id) } }
func deleteWord(id int) change { return func(s *conllu.Sentence) error { return s.DeleteWord(id) } }
func makeToken(first, last int) change {
	return func(s *conllu.Sentence) error { return s.MakeToken(first, last) }
}

func insertEmpty(after int, form string) change {
	return func(s *conllu.Sentence) error {
		_, err := s.InsertEmpty(conllu.NodeID{Word: after}, form)
		return err
	}
}

const turkish = "# sent_id = t1; # text = Dün evdeki kedi balık yedi; 1 Dün 5 obl 5:obl; 2 evdeki 3 amod 3:amod;" +
	"3 kedi 5 nsubj 5:nsubj; 4 balık 5 obj 5:obj Gloss=fish; 5 yedi 0 root 0:root"

func TestMergeCombinesChangesToDifferentCells(t *testing.T) {
	// Merging gives what making the last changes after our own would.
	for name, c := range map[string]struct{ ours, theirs, then []change }{
		"two columns":        {ours: []change{setCell(3, conllu.Lemma, "kedi")}, theirs: []change{setCell(3, conllu.UPOS, "NOUN")}},
		"head and label":     {[]change{attach(1, 3, "obl")}, []change{attach(1, 5, "nmod")}, []change{attach(1, 3, "nmod")}},
		"two comments":       {ours: []change{setComment("text_en", "x")}, theirs: []change{setComment("sent_id", "t2")}},
		"two retyped forms":  {ours: []change{setCell(1, conllu.Form, "Bugün")}, theirs: []change{setCell(4, conllu.Form, "et")}},
		"two features":       {[]change{setCell(3, conllu.Feats, "Number=Sing")}, []change{setCell(3, conllu.Feats, "Case=Nom")}, []change{setCell(3, conllu.Feats, "Case=Nom|Number=Sing")}},
		"removed and added":  {[]change{setCell(4, conllu.Misc, "")}, []change{setCell(4, conllu.Misc, "Gloss=fish|Note=x")}, []change{setCell(4, conllu.Misc, "Note=x")}},
		"split and an arc":   {[]change{splitWord(2, 4)}, []change{attach(4, 3, "conj")}, []change{attach(5, 4, "conj")}},
		"an arc to a split":  {[]change{splitWord(2, 4)}, []change{attach(1, 2, "obl")}, []change{attach(1, 2, "obl")}},
		"tag of a split":     {[]change{splitWord(2, 4)}, []change{setCell(2, conllu.UPOS, "ADJ")}, []change{setCell(2, conllu.UPOS, "ADJ")}},
		"two splits":         {[]change{splitWord(2, 4)}, []change{splitWord(5, 2)}, []change{splitWord(6, 2)}},
		"split and deletion": {ours: []change{splitWord(5, 2)}, theirs: []change{deleteWord(2)}},
		"split in a token":   {[]change{splitWord(2, 4)}, []change{makeToken(4, 5)}, []change{makeToken(5, 6)}},
		"empty node":         {[]change{splitWord(2, 4)}, []change{insertEmpty(4, "ve")}, []change{insertEmpty(5, "ve")}},
	} {
		t.Run(name, func(t *testing.T) {
			base := build(t, turkish)
			ours, theirs := changed(t, base, c.ours...), changed(t, base, c.theirs...)
			if c.then == nil {
				c.then = c.theirs
			}
			want := changed(t, ours, c.then...)
			for _, pair := range [][2]*conllu.Sentence{{ours, theirs}, {theirs, ours}} {
				if got, conflicts := conllu.Merge(base, pair[0], pair[1]); got.String() != want.String() || conflicts != nil {
					t.Errorf("got %v\n%vwant\n%v", conflicts, got, want)
				}
			}
		})
	}
}

func TestConflictsNameTheCellAndKeepOurs(t *testing.T) {
	for _, c := range []struct {
		ours, theirs change
		checked      []conllu.Column
		want         string
	}{
		{setCell(3, conllu.Lemma, "a"), setCell(3, conllu.Lemma, "b"), nil, `[word 3 "kedi": LEMMA: "a" or "b"]`},
		{setCell(3, conllu.Feats, "Case=Nom|Number=Sing"), setCell(3, conllu.Feats, "Case=Acc|Number=Sing"), nil, `[word 3 "kedi": FEATS Case: "Case=Nom" or "Case=Acc"]`},
		{setCell(4, conllu.Misc, ""), setCell(4, conllu.Misc, "Gloss=meat"), nil, `[word 4 "balık": MISC Gloss: "_" or "Gloss=meat"]`},
		{setComment("note", "a"), setComment("note", "b"), nil, `[comment note: "# note = a" or "# note = b"]`},
		{attach(1, 3, "obl"), attach(1, 4, "obl"), nil, `[word 1 "Dün": HEAD: "3" or "4"]`},
		{attach(3, 4, "nsubj"), attach(4, 3, "obj"), nil, `[word 4 "balık": HEAD: "5" or "3", which would not leave a tree]`},
		{splitWord(2, 4), splitWord(2, 2), nil, `[word 2 "evde": words: "evde ki" or "ev deki"]`},
		{splitWord(2, 4), setCell(2, conllu.Lemma, "ev"), nil, `[word 2 "evde": words: "evde ki" or "evdeki (LEMMA ev)"]`},
		{setCell(1, conllu.UPOS, "ADV"), deleteWord(1), nil, `[word 1 "Dün": words: "Dün (UPOS ADV)" or "_"]`},
		{attach(4, 1, "obj"), deleteWord(1), nil, `[word 1 "Dün": words: "Dün" or "_"]`},
		{deleteWord(1), attach(4, 1, "obj"), nil, `[word 3 "balık": HEAD: "4" or "?"]`},
		{makeToken(1, 2), makeToken(2, 3), nil, `[word 2-3 "evdekikedi": multiword token: "_" or "evdekikedi"]`},
		{setCell(1, conllu.Lemma, "dün"), setCell(3, conllu.UPOS, "X"), []conllu.Column{conllu.UPOS}, `[word 3 "kedi": UPOS: "_" or "X"]`},
		{setCell(1, conllu.Lemma, "dün"), joinWords(2), []conllu.Column{conllu.Form}, `[word 2 "evdeki": words: "evdeki kedi" or "evdeki·kedi"]`},
	} {
		base := build(t, turkish)
		ours := changed(t, base, c.ours)
		got, conflicts := conllu.Merge(base, ours, changed(t, base, c.theirs), c.checked...)
		if fmt.Sprint(conflicts) != c.want || !got.Equal(ours) {
			t.Errorf("got %v, want %s\n%v", conflicts, c.want, got)
		}
	}
}

func TestMergeKeepsExtraColumns(t *testing.T) {
	read := func(a, b string) *conllu.Sentence {
		s, err := conllu.Parse("# global.columns = ID FORM NE\n1\tAli\t" + a + "\n2\tgeldi\t" + b + "\n")
		must(t, err)
		return s
	}
	got, conflicts := conllu.Merge(read("_", "_"), read("PER", "x"), read("_", "y"))
	if !got.Equal(read("PER", "x")) || fmt.Sprint(conflicts) != `[word 2 "geldi": NE: "x" or "y"]` {
		t.Errorf("got %v\n%v", conflicts, got)
	}
}

func TestWhatAToolDroppedComesBack(t *testing.T) {
	from := changed(t, build(t, turkish), makeToken(1, 2), insertEmpty(4, "ve"), setCell(3, conllu.Lemma, "kedi"))
	back := build(t, "1 Dün 3 nmod; 2 evdeki 3 amod; 3 kedi 5 nsubj; 4 et 5 obj; 5 yedi 0 root")
	var file conllu.Inventory
	file.Add(back)
	if got, want := file.Restore(back, from), changed(t, from, attach(1, 3, "nmod"), setCell(4, conllu.Form, "et")); !got.Equal(want) {
		t.Errorf("got\n%vwant\n%v", got, want)
	}
	// What the file has elsewhere was deleted here.
	var other conllu.Inventory
	other.Add(from)
	file.Include(&other)
	if got := file.Restore(back, from); got != back {
		t.Errorf("got\n%v", got)
	}
}

func TestSentenceSplitsAndJoinsMerge(t *testing.T) {
	whole := build(t, "# sent_id = s; # text = Ali geldi Ayşe gitti; 1 Ali 2 nsubj; 2 geldi 0 root; 3 Ayşe 4 nsubj; 4 gitti 2 parataxis")
	one := func(s *conllu.Sentence) []*conllu.Sentence { return []*conllu.Sentence{s} }
	two := func(s *conllu.Sentence, after int) []*conllu.Sentence {
		first, second, err := conllu.Split(s, after)
		must(t, err)
		return []*conllu.Sentence{first, second}
	}
	edited := changed(t, whole, splitWord(2, 3), setCell(4, conllu.Lemma, "Ayşe"))
	across := changed(t, whole, attach(3, 1, "conj"))
	for name, c := range map[string]struct {
		base, ours, theirs, want []*conllu.Sentence
		conflicts                int
	}{
		"they split":          {one(whole), one(edited), two(whole, 2), two(edited, 3), 0},
		"we split":            {one(whole), two(whole, 2), one(edited), two(edited, 3), 0},
		"both split":          {one(whole), two(whole, 2), two(edited, 3), two(edited, 3), 0},
		"they join":           {two(whole, 2), two(edited, 3), one(whole), one(edited), 0},
		"our arc is across":   {one(whole), one(across), two(whole, 2), one(across), 1},
		"their arc is across": {one(whole), two(whole, 2), one(across), two(whole, 2), 1},
	} {
		got, conflicts := conllu.MergeRuns(c.base, c.ours, c.theirs)
		if fmt.Sprint(got) != fmt.Sprint(c.want) || len(conflicts) != c.conflicts {
			t.Errorf("%s: got %v\n%vwant\n%v", name, conflicts, got, c.want)
		}
	}
}

// drawVersion edits s at random, and marks some cells with values that occur nowhere else.
func drawVersion(t *rapid.T, s *conllu.Sentence, who string) (version *conllu.Sentence, marks []string) {
	s = s.Clone()
	for range rapid.IntRange(0, 3).Draw(t, "edits") {
		s, _ = edit(t, s)
	}
	var rows []*conllu.Word
	for _, w := range s.Rows() {
		rows = append(rows, w)
	}
	for i := range rapid.IntRange(0, 3).Draw(t, "marks") {
		mark, w := fmt.Sprint(who, i), rapid.SampledFrom(rows).Draw(t, "row")
		switch rapid.IntRange(0, 4).Draw(t, "cell") {
		case 0:
			w.Lemma = mark
		case 1:
			w.XPOS = mark
		case 2:
			_ = w.SetFeat(rapid.SampledFrom([]string{"A", "B"}).Draw(t, "name"), mark)
		case 3:
			_ = w.SetMisc("Note", mark)
		case 4:
			s.SetMeta(rapid.SampledFrom([]string{"a", "b"}).Draw(t, "key"), mark)
		}
		marks = append(marks, mark)
	}
	return s, slices.DeleteFunc(marks, func(mark string) bool { return !strings.Contains(s.String(), mark) })
}

func TestMergeLosesNothingInSilence(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		tree := rapid.IntRange(0, 3).Draw(t, "tree") > 0
		base, _ := drawVersion(t, drawSentence(t, tree), "old")
		ours, ourMarks := drawVersion(t, base, "our")
		theirs, theirMarks := drawVersion(t, base, "their")
		given := fmt.Sprint(base, ours, theirs)
		got, conflicts := conllu.Merge(base, ours, theirs)
		text := got.String()
		fail := func(why any) { t.Fatalf("%v: merging\n%sgave %v\n%s", why, given, conflicts, text) }
		if again, err := conllu.Parse(text); err != nil || again.String() != text || strings.Contains(text, "1000") {
			fail(err)
		}
		if err := got.CheckTree(); err != nil && tree {
			fail(err)
		}
		if given != fmt.Sprint(base, ours, theirs) {
			fail("the arguments changed")
		}
		for _, mark := range ourMarks {
			if !strings.Contains(text, mark) {
				fail("lost " + mark)
			}
		}
		recut := slices.ContainsFunc(conflicts, func(c conllu.Conflict) bool { return c.Column == conllu.ID && !c.IsComment() })
		for _, mark := range theirMarks {
			if !strings.Contains(text+fmt.Sprint(conflicts), mark) && !recut {
				fail("lost " + mark)
			}
		}
	})
}

func TestTakingEveryDifferenceLeavesNone(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		a, _ := drawVersion(t, drawSentence(t, true), "old")
		b, _ := drawVersion(t, a, "new")
		if none := conllu.Take(a, b, func(conllu.Cell) bool { return false }); !none.Equal(a) {
			t.Fatalf("taking nothing of\n%vmade\n%vinto\n%v", b, a, none)
		}
		differences := conllu.Diff(a, b)
		all := conllu.Take(a, b, func(conllu.Cell) bool { return true })
		if left := conllu.Diff(all, b); len(left) > 0 || !all.SameWords(b) || len(differences) == 0 && !a.SameWords(b) {
			t.Fatalf("from\n%vto\n%vleft %v in\n%v", a, b, left, all)
		}
	})
}

func TestMergedRunsKeepEveryMark(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		recut := func(run []*conllu.Sentence, who string) (_ []*conllu.Sentence, marks []string) {
			run = slices.Clone(run)
			i := rapid.IntRange(0, len(run)-1).Draw(t, "sentence")
			run[i], marks = drawVersion(t, run[i], who)
			if first, second, err := conllu.Split(run[i], rapid.IntRange(0, 4).Draw(t, "after")); err == nil {
				return slices.Replace(run, i, i+1, first, second), marks
			} else if i > 0 {
				whole, _ := conllu.Join(run[i-1], run[i])
				return slices.Replace(run, i-1, i+1, whole), marks
			}
			return run, marks
		}
		base := []*conllu.Sentence{drawSentence(t, true), drawSentence(t, true)}
		ours, ourMarks := recut(base, "our")
		theirs, theirMarks := recut(base, "their")
		got, conflicts := conllu.MergeRuns(base, ours, theirs)
		if len(conflicts) > 0 {
			theirMarks = nil
		}
		for _, mark := range append(ourMarks, theirMarks...) {
			if !strings.Contains(fmt.Sprint(got), mark) || slices.ContainsFunc(got, func(s *conllu.Sentence) bool { return s.CheckTree() != nil }) {
				t.Fatalf("%s: merging\n%v\n%v\n%v\ngave %v\n%v", mark, base, ours, theirs, conflicts, got)
			}
		}
	})
}

func BenchmarkMerge(b *testing.B) {
	base := build(b, turkish)
	for len(base.Words) < 20 {
		base, _ = conllu.Join(base, build(b, turkish))
	}
	ours, theirs := changed(b, base, attach(1, 3, "nmod")), changed(b, base, setCell(9, conllu.Lemma, "balık"))
	for b.Loop() {
		conllu.Merge(base, ours, theirs)
	}
}
