//nolint:misspell // strat is a keyword of Grew
package grew

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rehang/conllu"
	"rehang/internal/testenv"
)

const sample = `# sent_id = s1
# speaker = Ana
# text = The old dog wasn't fed by my sister.
1	The	the	DET	DT	Definite=Def	3	det	_	_
2	old	old	ADJ	JJ	Degree=Pos	3	amod	_	Gloss=vieux
3	dog	dog	NOUN	NN	Number=Sing	6	nsubj:pass	_	_
4-5	wasn't	_	_	_	_	_	_	_	_
4	was	be	AUX	VBD	Number=Sing	6	aux:pass	_	_
5	n't	not	PART	RB	_	6	advmod	_	Case=Odd
6	fed	feed	VERB	VBN	Voice=Pass	0	root	_	_
7	by	by	ADP	IN	_	9	case	_	_
8	my	my	PRON	PRP$	Number[psor]=Sing	9	nmod:poss	_	_
9	sister	sister	NOUN	NN	Number=Sing	6	obl:agent	_	SpaceAfter=No
10	.	.	PUNCT	.	_	6	punct	_	_
`

func sentence(tb testing.TB, text string) *conllu.Sentence {
	tb.Helper()
	s, err := conllu.Parse(text)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// chain returns the longest sentence that there can be, with each word below the one before.
func chain() *conllu.Sentence {
	s := &conllu.Sentence{Words: make([]conllu.Word, conllu.MaxWords)}
	for i := range s.Words {
		s.Words[i] = conllu.Word{Form: "a", Head: i, Deprel: "dep"}
	}
	return s
}

// differences lists the columns in which after differs from before.
func differences(before, after *conllu.Sentence) string {
	var changes []string
	for i := range before.Words {
		for column := conllu.Form; column <= conllu.Misc; column++ {
			if value := after.Words[i].Get(column); value != before.Words[i].Get(column) {
				changes = append(changes, fmt.Sprintf("%d.%v=%s", i+1, column, value))
			}
		}
	}
	return strings.Join(changes, " ")
}

const promote = `rule r { pattern { e: N -[case]-> P } without { P -> * } commands { del_edge e; shift_in N ==> P; add_edge P -[pobj]-> N } }`

const twoSteps = `rule cut { pattern { e: X -[det]-> Y } commands { del_edge e; Y.Loose = Yes } }
	rule tie { pattern { X [Voice]; Y [Loose] } commands { add_edge X -[x]-> Y; del_feat Y.Loose } }`

var rewriteCases = map[string]string{
	`pattern { e: X -[det]-> Y } commands { e.label = "spec" }`:                                                               "1.DEPREL=spec",
	`rule r { pattern { e: X -[2=pass]-> Y } commands { del_feat e.2 } }`:                                                     "3.DEPREL=nsubj 4.DEPREL=aux",
	`rule r { pattern { e: X -[1=obl]-> Y } commands { e.1 = nmod } }`:                                                        "9.DEPREL=nmod:agent",
	`rule r { pattern { X -[det]-> Y } commands { del_edge X -[det]-> Y; add_edge X -[a:b]-> Y } }`:                           "1.DEPREL=a:b",
	`rule r { pattern { e: X -[1=obl]-> Y } commands { add_edge X -[1=x, 2=e.2]-> Y; del_edge e } }`:                          "9.DEPREL=x:agent",
	`rule r { pattern { e: X -[det]-> Y; Z -> X; Z[Voice] } commands { add_edge f: Z -> Y; f.label = e.label; del_edge e } }`: "1.HEAD=6",
	promote: "7.HEAD=6 7.DEPREL=obl:agent 9.HEAD=7 9.DEPREL=pobj",
	`rule r { pattern { e: V -[aux:pass]-> A } commands { del_edge e; shift V ==> A; add_edge A -[vc]-> V } }`:        "3.HEAD=4 4.HEAD=0 4.DEPREL=root 5.HEAD=4 6.HEAD=4 6.DEPREL=vc 9.HEAD=4 10.HEAD=4",
	`rule r { pattern { V -[aux:pass]-> A } commands { shift_out V =[advmod|punct]=> A } }`:                           "5.HEAD=4 10.HEAD=4",
	`rule r { pattern { X [upos=ADJ] } commands { X.Case = Nom; X.Seen = Yes; del_feat X.Gloss; X.lemma = "o d" } }`:  "2.LEMMA=o d 2.FEATS=Case=Nom|Degree=Pos 2.MISC=Seen=Yes",
	`rule r { pattern { X [form=dog] } commands { X.form = X.form[:-1] + "-" + X.upos[1:3]; X.Number__psor = Plur }}`: "3.FORM=do-OU 3.FEATS=Number=Sing|Number[psor]=Plur",
	// Strategies.
	`rule a { pattern { X [Seen=Yes]; e: H -[x]-> X } commands { e.label = y } }
	 rule b { pattern { e: H -[det]-> X } commands { e.label = x; X.Seen = Yes } }`: "1.DEPREL=y 1.MISC=Seen=Yes",
	`rule r { pattern { X [upos=NOUN] } commands { X.upos = N } } strat main { r }`: "3.UPOS=N",
	`package p { rule a { pattern { X [upos=DET] } commands { X.upos = ADJ } } }
	 rule b { pattern { X [upos=ADJ] } commands { X.upos = A } } strat s { Seq(Onf(b), Iter(p.a), Empty) }`: "1.UPOS=ADJ 2.UPOS=A",
	`rule a { pattern { X [upos=DET] } commands { X.upos = D } } strat main { Try(Seq(a, a)) }`: "",
	`rule a { pattern { X [upos=DET] } commands { X.upos = D } } rule b { pattern { X [upos=ADJ] } commands { X.upos = A } }
	 strat main { If(a, b, a) }`: "2.UPOS=A",
	`package p { rule a { pattern { X [upos=DET] } commands { X.upos = A } } rule b { pattern { X [upos=DET] } commands { X.upos = B } } }
	 strat main { Seq(Onf(p),) }`: "1.UPOS=B",
	// The first noun is no use to the second rule, so the other is tried.
	`rule a { pattern { X [upos=NOUN] } commands { X.upos = N } } rule b { pattern { X [upos=N]; X -[case]-> Y } commands { Y.upos = P } }
	 strat main { Seq(a, b) }`: "7.UPOS=P 9.UPOS=N",
	`rule a { pattern { X [upos=NOUN] } commands { X.upos = N } } rule b { pattern { X [upos=N]; X -[case]-> Y } commands { Y.upos = P } }
	 strat main { Seq(Pick(a), b) }`: "",
	`rule test { pattern { X [Voice] } commands { } } rule b { pattern { X [upos=ADJ] } commands { X.upos = A } }
	 strat main { Seq(test, If(test, b, Empty)) }`: "2.UPOS=A",
	// Between rules, anything goes.
	twoSteps: "1.HEAD=6 1.DEPREL=x",
	`rule a { pattern { e: X -[det]-> Y } commands { e.rev = y; e.2 = z } } rule b { pattern { e: X -[rev=y]-> Y } commands { del_feat e.rev } }`: "1.DEPREL=det:z",
	`rule a { pattern { X [upos=ADJ, !Seen] } commands { add_node N; add_edge N -[of]-> X; X.Seen = ""; N.note = X.form } }
	 rule b { pattern { N -[of]-> X; X [Seen=""] } commands { X.Note = N.note; del_node N } }`: "2.MISC=Gloss=vieux|Note=old",
	// Features.
	`pattern { X [upos=DET] } commands { X.CleftType = Nom; X.Type = y; X.Number__lex = Sing }`:                                                   "1.FEATS=CleftType=Nom|Definite=Def|Number[lex]=Sing 1.MISC=Type=y",
	`pattern { e: X -[det]-> Y } commands { e.type = m; e.deep = d; e.subsem = s }`:                                                               "1.DEPREL=det$s@d/m",
	`rule r { pattern { X [upos=ADJ]; Y [lemma=dog] } commands { append_feats X ==> Y; prepend_feats "+" Y =[re"Gloss"]=> X } } strat main { r }`: "2.MISC=Gloss=vieux+vieux 3.FEATS=Degree=Pos|Number=Sing 3.MISC=Gloss=vieux",
	"pattern { X [lemma=l.noun, upos=l.tag] } without { l.gender = Neut } commands { X.lemma = x; X.Gender = l.gender }\n" +
		"#BEGIN l\nnoun\ttag\tgender\n%--\ndog\tVERB\tFem\ndog\tNOUN\tMasc\nold\tNOUN\tFem\nsister\tNOUN\tNeut\n#END": "3.LEMMA=x 3.FEATS=Gender=Masc|Number=Sing",
	"pattern { X [upos=NOUN, lemma <> l.noun] } commands { X.xpos = N }\n#BEGIN l\nnoun\ndog\n#END": "9.XPOS=N",
	// What cannot be applied.
	`rule r { pattern { e: X -[det]-> Y } commands { e.1 = x; e.rev = Y.Definite } }`:                                                                     `skipped rule r (f:1): word 1 "The" would have the label "1=x,rev=Def"`,
	`rule a { pattern { e: X -[det|amod]-> Y } commands { del_edge e } } rule b { pattern { X [Voice]; Y [upos=DET] } commands { add_edge X -[x]-> Y } }`: `skipped the whole sentence, since after all the rules word 2 "old" would have no head`,
	`rule r { pattern { X [upos=DET] } commands { X.upos = D; add_node Y :> X } }`:                                                                        "skipped rule r (f:1): a new node would have no form",
	`rule r { pattern { X [upos=DET] } commands { X.upos = D; unorder X } }`:                                                                              `skipped rule r (f:1): word 1 "The" would have no place among the words; insert it or delete it`,
	`rule r { pattern { e: X -[det]-> Y } commands { Y.upos = D; del_edge e } }`:                                                                          `skipped rule r (f:1): word 1 "The" would have no head`,
	`rule r { pattern { X -[det]-> Y } commands { add_edge X -[x]-> Y } }`:                                                                                `skipped rule r (f:1): word 1 "The" would have two heads; delete its old edge`,
	`rule r { pattern { e: H -> X; X -[det]-> Y } commands { del_edge e; add_edge Y -[x]-> X } }`:                                                         `skipped rule r (f:1): word 3 "dog" would be in a cycle`,
	`rule r { pattern { e: X -[det]-> Y; R [!upos] } commands { del_edge e; add_edge R -[x]-> Y }}`:                                                       `skipped rule r (f:1): word 1 "The" would be a second root`,
	`rule r { pattern { X [upos=DET] } commands { X.form = a; X.lemma = X.Case } }`:                                                                       `skipped rule r (f:1): X has no Case; ask for it in the pattern`,
	// What never ends.
	`rule r { pattern { X [upos=DET] } commands { add_node Y :> X } }`:                                                            "rule r (f:1): it never ends",
	"\nrule r { pattern { X [upos=DET] } commands { X.lemma = X.lemma + X.lemma } }":                                              "rule r (f:2): it never ends",
	`rule a { pattern { e: X -[det]-> Y } commands { e.1 = x } } rule b { pattern { e: X -[x]-> Y } commands { e.label = det } }`: "rule a (f:1): it never ends",
	// What cannot be read.
	`rule r { pattern { X [] } commands { Y.upos = A } }`:         "f:1: Y is not a node",
	`rule r { pattern { X [lemma=lex.noun] } commands { } }`:      "f:1: lex is not a node, an edge or a lexicon",
	`rule r (lex from "f.lex") { pattern { X [] } commands { } }`: "f:1: only rules that are in a file can use other files",
	`include "other.grs"`: "f:1: only rules that are in a file can use other files",
	`rule r { pattern { X [] } commands { } } strat a { r } strat b { r }`: "f:1: no strategy is called main; choose one with --strategy: a, b",
	"pattern { X [lemma=l.b] } commands { }\n#BEGIN l\na\n#END":            "f:1: the lexicon l has no field b, only a",
	"pattern { X [lemma=l.a] } commands { }\n#BEGIN l\na\tb\n\nx\n#END":    "f:5: each line of this lexicon needs a value for a, b",
	"pattern { X [lemma=l.a] } commands { }\n#BEGIN l\na":                  "f:2: the lexicon l has no #END",
	`rule r { pattern { X [] } commands { } } strat main { Try(q) }`:       "f:1: there is no rule, package or strategy called q",
	`rule r { pattern { X [] } commands { } } strat s { Seq(r, s) }`:       "f:1: the strategy s calls itself",
	"1\tThe\tthe": "f:1: expected a rule",
}

func TestRewrite(t *testing.T) {
	cases := maps.Clone(rewriteCases)
	cases[promote+doubling(60)] = "f: the rules take too long"
	cases[promote+"strat main {"+strings.Repeat("Try(", 200_000)] = "f:1: brackets are nested more than 100 deep"
	for text, want := range cases {
		before, after := sentence(t, sample), sentence(t, sample)
		var outcome Outcome
		rules, err := Parse("f", text, Options{})
		if err == nil {
			outcome, err = rules.Apply(after, nil)
		}
		if err != nil {
			if want == "" || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%.200s:\nerror %v\nwant %s", text, err, want)
			}
			continue
		}
		got := differences(before, after)
		for _, skipped := range outcome.Skipped {
			got += "skipped " + skipped.Error()
		}
		if got != want || after.Text() != after.Spell() {
			t.Errorf("%s:\n got %s\nwant %s\ntext %s", text, got, want, after.Text())
		}
	}
}

func TestRewritingTheLongestSentence(t *testing.T) {
	rules, err := Parse("f", `pattern { e: X -[dep]-> Y } commands { e.label = other }`, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if outcome, err := rules.Apply(chain(), nil); err != nil || outcome.Applied != conllu.MaxWords {
		t.Errorf("%d changes, %v", outcome.Applied, err)
	}
}

// doubling returns strategies of which each calls the one before it twice.
func doubling(n int) string {
	text := "strat s0 { Empty }"
	for i := range n {
		text += fmt.Sprintf(" strat s%d { Seq(s%d, s%[2]d) }", i+1, i)
	}
	return text + fmt.Sprintf(" strat main { s%d }", n)
}

func TestMatchesAreOfferedOnceEach(t *testing.T) {
	rules, err := Parse("f", `rule guess_it { pattern { e: X -[2=pass]-> Y } commands { e.2 = p; Y.xpos = P } }`, Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := sentence(t, sample)
	var offered []string
	outcome, err := rules.Apply(s, func(c Change) bool {
		offered = append(offered, differences(c.Before, c.After))
		return len(offered) == 2
	})
	got := fmt.Sprint(offered, outcome, differences(sentence(t, sample), s), err)
	if want := "[3.XPOS=P 3.DEPREL=nsubj:p 4.XPOS=P 4.DEPREL=aux:p] {1 [4] [] []}4.XPOS=P 4.DEPREL=aux:p<nil>"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestStepsThatMendEachOtherAreOfferedAsOne(t *testing.T) {
	rules, err := Parse("f", twoSteps, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for answer, want := range map[bool]string{true: "1.HEAD=6 1.DEPREL=x", false: ""} {
		s, offers := sentence(t, sample), 0
		_, err := rules.Apply(s, func(Change) bool { offers++; return answer })
		if got := differences(sentence(t, sample), s); err != nil || offers != 1 || got != want {
			t.Errorf("answering %v: %d offers, %q, %v", answer, offers, got, err)
		}
	}
}

func TestAnyCommandsLeaveATree(t *testing.T) {
	node := rapid.SampledFrom([]string{"A", "B", "C"})
	form := rapid.SampledFrom([]string{"add_edge %s -[x]-> %s", "shift %s ==> %s", "shift_in %s ==> %s", "shift_out %s ==> %s", "del_edge %s -[x]-> %s",
		"add_edge %s -[E:x]-> %s", "insert %s :> %s", "insert %s :< %s", "%s.form = %s.lemma", "%s.textform = _; %s.textform = ab",
		"%s.form = %[1]s.form + %s.form; del_node %[2]s", "%s.wordform = __EMPTY__; del_node %s", "N.form = %s.form[1:]; %[1]s.form = %[1]s.form[:1]; insert N :> %s",
	})
	testenv.Check(t, func(rt *rapid.T) {
		commands := rapid.SliceOfN(rapid.SampledFrom([]string{"del_edge e;", "del_edge f;"}), 0, 2).Draw(rt, "deletions")
		for range rapid.IntRange(1, 3).Draw(rt, "commands") {
			commands = append(commands, fmt.Sprintf(form.Draw(rt, "form")+";", node.Draw(rt, "from"), node.Draw(rt, "to")))
		}
		rules, err := Parse("f", "rule r { pattern { e: A -> B; f: B -> C } commands { add_node N :> C; N.form = n; "+strings.Join(commands, " ")+" } } strat main { Seq(Try(r), Try(r)) }", Options{})
		s := sentence(t, sample)
		if err == nil {
			_, err = rules.Apply(s, nil)
		}
		if err != nil || s.CheckTree() != nil || s.Text() != s.Spell() || sentence(t, s.String()).String() != s.String() {
			rt.Fatalf("%v, %v in\n%v", err, s.CheckTree(), s)
		}
	})
}

// FuzzRules checks that any rules leave a tree that can be written and read back,
// and that a sentence changes only if they say so.
func FuzzRules(f *testing.F) {
	for text := range rewriteCases {
		f.Add(text)
	}
	for _, c := range wordCases {
		f.Add(c.rules)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := Parse("f", text, Options{})
		if err != nil {
			return
		}
		s := sentence(t, sample)
		outcome, err := rules.Apply(s, nil)
		if err == nil && (s.CheckTree() != nil || sentence(t, s.String()).String() != s.String() || outcome.Applied == 0 && s.String() != sample+"\n") {
			t.Errorf("after %d changes:\n%v", outcome.Applied, s)
		}
	})
}
