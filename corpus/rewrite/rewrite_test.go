package rewrite

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/corpus/grew"
	"rehang/corpus/scheme"
	"rehang/internal/files"
	"rehang/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tree reads words written as FORM/UPOS/HEAD/DEPREL.
func tree(words string) *conllu.Sentence {
	var text strings.Builder
	for i, word := range strings.Fields(words) {
		f := strings.Split(word, "/")
		fmt.Fprintf(&text, "%d\t%s\t_\t%s\t_\t_\t%s\t%s\t_\t_\n", i+1, f[0], f[1], f[2], f[3])
	}
	return must(conllu.Parse(text.String()))
}

func arcs(s *conllu.Sentence) string {
	var all []string
	for _, w := range s.Words {
		all = append(all, fmt.Sprintf("%d/%s", w.Head, w.Deprel))
	}
	return strings.Join(all, " ")
}

func TestBuiltInRules(t *testing.T) {
	for _, c := range []struct{ rules, before, after, guessed string }{
		{"sd-2014", "a/_/0/root b/_/1/purpcl c/_/2/complm d/_/1/abbrev e/_/1/partmod f/_/1/intj",
			"0/root 1/advcl 2/mark 1/appos 1/vmod 1/discourse", "[]"},
		{"sd-2014", "said/_/0/root what/_/4/attr it/_/4/nsubj was/_/1/ccomp", "0/root 1/ccomp 2/nsubj 2/cop", "[]"},
		{"sd-2014", "There/_/2/expl is/_/0/root hope/_/2/attr", "2/expl 0/root 2/nsubj", "[]"},
		{"sd-2014", "What/_/2/attr is/_/0/root that/_/2/attr", "0/root 1/cop 1/nsubj", "[3]"},
		{"ud1-to-ud2", "It/PRON/4/nsubjpass was/AUX/4/auxpass not/PART/4/neg seen/VERB/0/root by/ADP/6/case us/PRON/4/nmod:agent",
			"4/nsubj:pass 4/aux:pass 4/advmod 0/root 6/case 4/obl:agent", "[]"},
		{"ud1-to-ud2", "a/NOUN/0/root ,/PUNCT/1/punct b/NOUN/1/conj and/CONJ/1/cc c/NOUN/1/conj ./PUNCT/1/punct",
			"0/root 3/punct 1/conj 5/cc 1/conj 1/punct", "[]"},
		{"ud1-to-ud2", "Mary/PROPN/3/name Ann/PROPN/3/name Lee/PROPN/4/nsubj left/VERB/0/root", "4/nsubj 1/flat 1/flat 0/root", "[]"},
		{"ud1-to-ud2", "Sam/PROPN/2/nsubj had/VERB/0/root tea/NOUN/2/dobj Kim/PROPN/1/remnant milk/NOUN/3/remnant " +
			"and/CONJ/2/cc Lee/PROPN/4/remnant rum/NOUN/5/remnant",
			"2/nsubj 0/root 2/obj 2/conj 4/orphan 7/cc 2/conj 7/orphan", "[4 5 7 8]"},
	} {
		s := tree(c.before)
		outcome := must(must(Load(c.rules)).Rewrite(s, nil))
		if arcs(s) != c.after || fmt.Sprint(outcome.Guessed) != c.guessed || outcome.Skipped != nil {
			t.Errorf("%s of %s:\n got %s, %+v\nwant %s, guessed %s", c.rules, c.before, arcs(s), outcome, c.after, c.guessed)
		}
	}
}

// score converts a file and returns its LAS, without punctuation and subtypes,
// over the sentences that the gold has with the same words.
func score(tb testing.TB, rules, from, to string) float64 {
	tb.Helper()
	forms := func(s *conllu.Sentence) (key string) {
		for _, w := range s.Words {
			key += w.Form + "\t"
		}
		return key
	}
	gold := map[string]*conllu.Sentence{}
	for _, s := range must(files.ReadSentences(testenv.Shared(tb, to))) {
		gold[forms(s)] = s
	}
	r, right, words := must(Load(rules)), 0, 0
	for _, s := range must(files.ReadSentences(testenv.Shared(tb, from))) {
		must(r.Apply(s))
		if s.CheckTree() != nil {
			tb.Fatalf("not a tree:\n%v", s)
		}
		for i, w := range s.Words {
			if g := gold[forms(s)]; g != nil && g.Words[i].Deprel != "punct" {
				words++
				if w.Head == g.Words[i].Head && conllu.Universal(w.Deprel) == conllu.Universal(g.Words[i].Deprel) {
					right++
				}
			}
		}
	}
	las := 100 * float64(right) / float64(words)
	tb.Logf("%s: LAS %.2f over %d words", rules, las, words)
	return las
}

func TestUD1ComesCloseToTheMaintainersOwnUD2(t *testing.T) {
	if las := score(t, "ud1-to-ud2", "data/ewt/dev-ud1.conllu", "data/ewt/dev-2018.conllu"); las < 98 {
		t.Errorf("LAS = %.2f", las)
	}
}

func TestSDComesCloseToGUMsOwnUD(t *testing.T) {
	if las := score(t, "sd-to-ud", "data/gum-sd/dev.conllu", "data/gum-ud/dev.conllu"); las < 93.5 {
		t.Errorf("LAS = %.2f", las)
	}
}

func TestSDToUDTakesOnlySDTrees(t *testing.T) {
	rules := must(Load("sd-to-ud"))
	if _, err := rules.Apply(tree("a/_/0/root b/_/1/obl")); err == nil || !strings.Contains(err.Error(), "converted already") {
		t.Errorf("error = %v", err)
	}
	if outcome := must(rules.Rewrite(tree("a/_/0/root b/_/_/_"), nil)); len(outcome.Skipped) != 1 {
		t.Errorf("on half a tree: %+v", outcome)
	}
}

func TestChoicesCarryOverToOtherWords(t *testing.T) {
	rules := &Rules{grew: must(grew.Parse("f", `pattern { e: H -[x]-> D } commands { e.label = y }`, grew.Options{}))}
	var choices Choices
	must(rules.Rewrite(tree("ab/_/0/root c/_/1/x d/_/1/x"), func(c grew.Change) bool {
		if c.Match[1] == 3 {
			choices.Accept(c)
		}
		return false
	}))
	other := tree("a/_/0/root b/_/1/x c/_/1/x d/_/1/x")
	must(rules.Rewrite(other, choices.Accepted))
	if arcs(other) != "0/root 1/x 1/x 1/y" {
		t.Errorf("got %s", arcs(other))
	}
}

func repairAll() Repair { return Repair{Kinds: Kinds, Scheme: must(scheme.Load(scheme.UD))} }

func TestRepairText(t *testing.T) {
	row := func(id, form, misc string) string { return id + "\t" + form + "\t_\t_\t_\t_\t_\t_\t_\t" + misc + "\n" }
	for _, c := range []struct{ before, after string }{
		{"# text = ab c \n" + row("1", "a", "NoSpaceAfter=Yes") + row("2", "b", "SpaceAfter=No|") + row("3", "c", "SpaceAfter=Yes"),
			"# text = ab c\n" + row("1", "a", "SpaceAfter=No") + row("2", "b", "_") + row("3", "c", "_")},
		{"# text = x\n" + row("1-2", "ab", "_") + row("1", "a", "_") + row("2", "b", "SpaceAfter=No") + row("3", " e\u0301", "_"),
			"# text = abé\n# text_orig = x\n" + row("1-2", "ab", "SpaceAfter=No") + row("1", "a", "_") + row("2", "b", "_") + row("3", "é", "_")},
	} {
		s := must(conllu.Parse(c.before))
		if kinds := repairAll().Apply(s); s.String() != c.after+"\n" || !slices.Equal(kinds, []Kind{Format, Text}) {
			t.Errorf("got %v and\n%vwant\n%s", kinds, s, c.after)
		}
	}
}

func TestRepairFormat(t *testing.T) {
	rows := func(text string) string {
		return strings.NewReplacer(" ", "\t", "~", " ", "; ", "\n").Replace(text) + "\n\n"
	}
	const a, b = "1 a _ X _ _ 0 root 0:root _; ", "2 b _ X _ _ 1 dep 1:dep _"
	for before, after := range map[string]string{
		"1 a _ X _ Case=~Acc,~Nom~|~Number\u00a0=Sing 0 root:~x 0:~root Gloss=a,~b": "1 a _ X _ Case=Acc,Nom|Number=Sing 0 root:x 0:root Gloss=a,~b",
		"1-2 ab ab X x Case=Acc 0 root 0:root Gloss=c; " + a + b:                    "1-2 ab _ _ _ _ _ _ _ Gloss=c; " + a + b,
		"1-2 ab _ _ _ Case=Acc|Typo=~Yes _ _ _ _; " + a + b:                         "1-2 ab _ _ _ Typo=Yes _ _ _ _; " + a + b,
		a + "1.1 e e X _ _ 1 dep 1:dep _":                                           a + "1.1 e e X _ _ _ _ 1:dep _",

		// These need judgement.
		"1 a _ X _ Case=Acc~Nom 0 root _ _":                                    "",
		a + "1.1 e e X _ _ 1 dep _ _":                                          "",
		"1-2 ab ab X _ _ 0 root _ _; 1 a _ _ _ _ _ _ _ _; 2 b _ _ _ _ _ _ _ _": "",
	} {
		s := must(conllu.Parse(rows(before)))
		Repair{Kinds: []Kind{Format}, Scheme: repairAll().Scheme}.Apply(s)
		if want := rows(cmp.Or(after, before)); s.String() != want {
			t.Errorf("got\n%vwant\n%s", s, want)
		}
	}
}

func TestRepairGoeswith(t *testing.T) {
	s := must(conllu.Parse("# text = with out\n1\twith\twith\tX\t_\t_\t0\troot\t_\t_\n2\tout\tout\tADP\t_\tA=B\t1\tgoeswith\t_\t_\n"))
	want := "# text = with out\n1\twith\twithout\tADP\t_\tA=B|Typo=Yes\t0\troot\t_\t_\n2\tout\t_\tX\t_\t_\t1\tgoeswith\t_\t_\n\n"
	if kinds := repairAll().Apply(s); s.String() != want || !slices.Equal(kinds, []Kind{Goeswith}) {
		t.Errorf("got %v and\n%v", kinds, s)
	}
}

func TestNamer(t *testing.T) {
	var n Namer
	var got []string
	for _, id := range []string{"", "", "a b", "a_b", "", "a_b-2", "c"} {
		s := tree("w/_/0/root")
		if id != "" {
			s.SetMeta("sent_id", id)
		}
		changed := n.Name("my dir/dev.conllu.gz", s)
		got = append(got, fmt.Sprint(s.ID(), " ", changed))
	}
	want := []string{"dev-1 true", "dev-2 true", "a_b true", "a_b-2 true", "a_b-3 true", "a_b-2-2 true", "c false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRepairLeavesValidTreebanksAloneAndMendsTheirPunctuation(t *testing.T) {
	repair := repairAll()
	for _, name := range []string{"ewt/dev", "ud/la_circse-train", "ud/he_iahltknesset-dev", "ud/zh_gsd-dev", "ud/fi_tdt-dev"} {
		for _, s := range must(files.ReadSentences(testenv.Shared(t, "data/"+name+".conllu"))) {
			if kinds := repair.Apply(s); kinds != nil {
				t.Fatalf("%s: %v mended in\n%v", name, kinds, s)
			}
			for i, w := range s.Words {
				if w.Deprel == "punct" {
					must(s.Attach(i+1, s.Root(), "punct"))
				}
			}
			repair.Apply(s)
			if left := scheme.MisplacedPunctuation(s); left != nil || s.CheckTree() != nil {
				t.Errorf("%s: marks %v are still misplaced in %s", name, left, s.ID())
			}
		}
	}
}

// Each of these took minutes when a step was cubic.
func TestLongTangledSentences(t *testing.T) {
	labels := strings.Fields("punct punct nn dobj prep pobj conj cc neg nsubjpass mwe appos")
	random := rand.New(rand.NewPCG(1, 1))
	for _, head := range []func(id int) int{func(int) int { return 1 }, func(id int) int { return 1 + random.IntN(id-1) }} {
		s := tree("a/X/0/root")
		for id := 2; id <= 4000; id++ {
			s.Words = append(s.Words, conllu.Word{Form: "a", XPOS: "NN", Head: head(id), Deprel: labels[random.IntN(len(labels))]})
		}
		for _, name := range []string{"sd-to-ud", "ud1-to-ud2"} {
			rewritten := s.Clone()
			if _, err := must(Load(name)).Apply(rewritten); err != nil || rewritten.CheckTree() != nil {
				t.Errorf("%s: %v, %v", name, err, rewritten.CheckTree())
			}
		}
	}
}
