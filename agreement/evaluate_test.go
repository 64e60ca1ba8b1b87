package agreement

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/testenv"
)

// sentence reads words written as form/head/label. A word "@name" sets the
// sent_id, and "del=2" makes a multiword token of the next two words.
func sentence(text string) *conllu.Sentence {
	s := new(conllu.Sentence)
	for _, field := range strings.Fields(text) {
		w := conllu.Word{Head: conllu.NoHead}
		parts := strings.Split(field, "/")
		if id, ok := strings.CutPrefix(field, "@"); ok {
			s.SetMeta("sent_id", id)
			continue
		}
		if form, ok := strings.CutSuffix(field, "=2"); ok {
			w.Form = form
			s.Tokens = append(s.Tokens, conllu.Multiword{First: len(s.Words) + 1, Last: len(s.Words) + 2, Word: w})
			continue
		}
		w.Form = parts[0]
		if len(parts) == 3 {
			w.Deprel = parts[2]
			_, _ = fmt.Sscan(parts[1], &w.Head)
		}
		s.Words = append(s.Words, w)
	}
	return s
}

// corpus reads sentences separated by semicolons.
func corpus(text string) (sentences []*conllu.Sentence) {
	for s := range strings.SplitSeq(text, ";") {
		sentences = append(sentences, sentence(s))
	}
	return sentences
}

func readShared(tb testing.TB, name string) []*conllu.Sentence {
	tb.Helper()
	sentences, err := files.ReadSentences(testenv.Shared(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	return sentences
}

func TestEvaluateEqualsTheOfficialScorer(t *testing.T) {
	e := Evaluate(readShared(t, "cases/scorer/gold.conllu"), readShared(t, "cases/scorer/system.conllu"), Options{})
	expected, err := os.ReadFile(testenv.Shared(t, "cases/scorer/expected.txt"))
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]Count{
		"Tokens": e.Tokens, "Sentences": e.Sentences, "Words": e.Segments, "UPOS": e.UPOS, "XPOS": e.XPOS,
		"UFeats": e.Feats, "AllTags": e.AllTags, "Lemmas": e.Lemmas, "UAS": e.UAS, "LAS": e.LAS,
		"CLAS": e.CLAS, "MLAS": e.MLAS, "BLEX": e.BLEX, "ELAS": e.ELAS, "EULAS": e.EULAS,
	}
	for _, line := range strings.Split(strings.TrimSpace(string(expected)), "\n")[2:] {
		want := strings.Fields(strings.ReplaceAll(line, "|", ""))
		c := counts[want[0]]
		got := strings.Fields(fmt.Sprintf("%s %.2f %.2f %.2f %.2f", want[0], c.Precision(), c.Recall(), c.F1(), c.Accuracy()))
		if !slices.Equal(got[:len(want)], want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestEvaluateCounts(t *testing.T) {
	for _, c := range []struct {
		name, gold, system string
		opts               Options
		uas, las, full     int
		goldN, systemN     int
	}{
		{"subtypes", "a/2/nmod:poss b/0/root", "a/2/nmod b/0/root", Options{}, 2, 2, 1, 2, 2},
		{"cycle", "a/2/x b/0/root c/2/y", "a/2/x b/1/root c/2/y", Options{}, 2, 2, 2, 3, 3},
		{"two roots", "a/2/x b/0/root", "a/0/root b/0/root", Options{}, 1, 1, 1, 2, 2},
		{"no heads", "a/0/root b/1/x", "a b", Options{}, 0, 0, 0, 2, 2},
		{"split word", "ab/2/x c/0/root", "a/3/x b/3/x c/0/root", Options{}, 1, 1, 1, 2, 3},
		{"split head", "ab/0/root c/1/x", "a/0/root b/1/y c/1/x", Options{}, 0, 0, 0, 2, 3},
		{"joined sentences", "a/0/root; b/0/root c/1/x", "a/0/root b/1/y c/2/x", Options{}, 2, 2, 2, 3, 3},
		{"multiword token", "del=2 de/3/case el/3/det mar/0/root", "del=2 De/3/case l/3/det mar/0/root", Options{}, 2, 2, 2, 3, 3},
		{"token line missing", "del=2 de/3/case el/3/det mar/0/root", "de/3/case el/3/det mar/0/root", Options{}, 3, 3, 3, 3, 3},
		{"punctuation by gold", "a/0/root !/1/punct b/1/x", "a/0/root !/3/y b/1/punct", Options{NoPunct: true}, 2, 1, 1, 2, 2},
	} {
		e := Evaluate(corpus(c.gold), corpus(c.system), c.opts)
		got := []int{e.UAS.Correct, e.LAS.Correct, e.LASFull.Correct, e.LAS.Gold, e.LAS.System}
		if want := []int{c.uas, c.las, c.full, c.goldN, c.systemN}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", c.name, got, want)
		}
		var byLabel, byArc Count
		for _, r := range e.Relations {
			byLabel.Merge(*r)
		}
		for _, a := range e.Arcs {
			byArc.Merge(a)
		}
		if byLabel != e.LASFull || byArc != e.LAS {
			t.Errorf("%s: breakdowns sum to %v and %v, want %v and %v", c.name, byLabel, byArc, e.LASFull, e.LAS)
		}
	}
}

func TestEnhancedArcs(t *testing.T) {
	gold, system := sentence("a/2/x b/0/root"), sentence("a/2/x b/0/root")
	gold.Words[0].Deps, gold.Words[1].Deps = "2:obl:in|2:obl:on|2.1:x", "0:root"
	system.Words[0].Deps, system.Words[1].Deps = "2:obl:at", "0:root"
	e := Evaluate([]*conllu.Sentence{gold}, []*conllu.Sentence{system}, Options{})
	if e.ELAS != (Count{Correct: 1, Gold: 3, System: 2}) || e.EULAS.Correct != 2 {
		t.Errorf("ELAS %+v, EULAS %+v", e.ELAS, e.EULAS)
	}
}

func TestEvaluateListsWhatItCannotAlign(t *testing.T) {
	gold := corpus("a/0/root; colour/0/root; b/0/root; c/0/root; d/0/root; e")
	system := corpus("a/0/root; color/0/root; b/0/root; c/0/root d/1/x; e/0/root; f/0/root")
	e := Evaluate(gold, system, Options{})
	if !slices.Equal(e.SkippedGold, []*conllu.Sentence{gold[1], gold[5]}) ||
		!slices.Equal(e.SkippedSystem, []*conllu.Sentence{system[4], system[1], system[5]}) || e.Words() != 4 || e.LAS.Correct != 3 {
		t.Errorf("skipped %v and %v, LAS %+v", e.SkippedGold, e.SkippedSystem, e.LAS)
	}
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		want       []int
	}{
		{"a repeated text keeps its place", "w; x y; w; z", "x y; w; z", []int{-1, 0, 1, 2}},
		{"moved", "a; b; c", "c; a; b", []int{1, 2, 0}},
		{"other words", "ab c", "a bc", []int{0}},
		{"by id", "@1 ok; @2 ok; @3 x", "@2 ok; @1 ok; @3 x", []int{1, 0, 2}},
		{"one text, two ids", "@1 x; @2 ok", "@1 x; @3 ok", []int{0, -1}},
		{"renumbered", "@1 a; @2 b; @3 c; @4 d; @5 e", "@1 a; @2 b; @3 d; @4 e", []int{0, 1, -1, 2, 3}},
		{"ids on one side", "@1 a; @2 b", "a; b", []int{0, 1}},
		{"other ids", "@x a; @y b", "@1 a; @2 b", []int{0, 1}},
	} {
		if got := Match(corpus(c.a), corpus(c.b)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

// FuzzEvaluate cuts one text into words, tokens and sentences in two ways.
func FuzzEvaluate(f *testing.F) {
	f.Add([]byte{0, 1, 2, 3, 4, 5}, []byte{3, 3, 0, 2, 1, 1})
	f.Fuzz(func(t *testing.T, a, b []byte) {
		n := min(len(a), len(b), 60)
		cut := func(marks []byte) []*conllu.Sentence {
			var text strings.Builder
			form := ""
			for i, mark := range marks[:n] {
				form += string(rune('a' + i%3))
				if mark%4 == 0 && i < n-1 {
					continue
				}
				if mark%4 == 1 {
					fmt.Fprintf(&text, "%s=2 %c/1/det ", form, 'a'+mark%3)
				}
				fmt.Fprintf(&text, "%s/%d/%s ", form, mark/4%2, []string{"obj", "case"}[mark/8%2])
				form = ""
				if mark%4 == 2 && i < n-1 {
					text.WriteString(";")
				}
			}
			return corpus(text.String())
		}
		if n == 0 {
			return
		}
		e := Evaluate(cut(a), cut(b), Options{})
		if len(e.SkippedGold)+len(e.SkippedSystem) > 0 {
			t.Errorf("skipped %v and %v of one text", e.SkippedGold, e.SkippedSystem)
		}
		for _, m := range e.Metrics() {
			if m.Correct > min(m.Gold, m.System) {
				t.Errorf("%+v", m)
			}
		}
		if self := Evaluate(cut(a), cut(a), Options{}); self.LAS.F1() != 100 {
			t.Errorf("against itself: %+v", self.LAS)
		}
	})
}
