package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/corpus/internal/scan"
	"rehang/internal/files"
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

func compile(tb testing.TB, text string) *Pattern {
	tb.Helper()
	p, err := Compile(text)
	if err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	return p
}

// matchCases give each request's matches in sample, sorted, as words by node.
var matchCases = map[string]string{
	// Nodes.
	`pattern { X [upos=NOUN] }`:                          "[3] [9]",
	`pattern { X [upos=NOUN|ADJ, Number] }`:              "[3] [9]",
	`pattern { X [upos=ADJ]|[Voice=Pass] }`:              "[2] [6]",
	`pattern { X [Number <> Plur] }`:                     "[3] [4] [9]",
	`pattern { X [!upos] }`:                              "[0]",
	`pattern { X [form="__0__"] }`:                       "[0]",
	`pattern { X [Number__psor=Sing] }`:                  "[8]",
	`pattern { X [Gloss=vieux] }`:                        "[2]",
	`pattern { X [Case] }`:                               "",
	`pattern { X [__MISC__Case=Odd] }`:                   "[5]",
	`pattern { X [textform="wasn't"] }`:                  "[4]",
	`pattern { X [xpos="PRP$"] }`:                        "[8]",
	`pattern { X [form=re"s"] }`:                         "",
	`pattern { X [form=re"\(d\|f\)[a-o]+"] }`:            "[3] [6]",
	`pattern { X [form=re"dog|fed"] }`:                   "",
	`pattern { X [form=re"do+?g"]; Y [form=re"\."]}`:     "[3 10]",
	`pattern { X [form=/THE|\w+r/i] }`:                   "[1] [9]",
	`pattern { X [upos=ADJ,] }`:                          "[2]",
	`pattern { X [upos]; X.__out__ = 2 }`:                "[3] [9]",
	`pattern { X [Gloss=vieux/upos=DET] }`:               "[1] [2]",
	`pattern { X [Gloss=neuf/upos=ADJ] }`:                "",
	`pattern { X []; X.Voice/upos = Pass|VERB|DET }`:     "[1] [6]",
	`pattern { X [__RAW_MISC__] }`:                       "",
	`pattern { X [form=re"\\."] }`:                       "[10]",
	`pattern { X [form=/\\./] }`:                         "[10]",
	`pattern { X [upos=NOUN]; Y [upos=X.upos]; X << Y }`: "[3 9]",
	// Edges.
	`pattern { X -[aux.pass|det]-> Y }`:                                  "[3 1]",
	`pattern { X -[1=aux, !rev,]-> Y }`:                                  "[6 4]",
	`pattern { e: X -> Y; e.length ≥ 4; e.length ≤ 4 }`:                  "[6 10]",
	`pattern { X [Voice]; global.is_tree } without { global.is_cyclic }`: "[6]",
	`pattern { X -[nsubj]-> Y }`:                                         "",
	`pattern { X -[1=nsubj]-> Y }`:                                       "[6 3]",
	`pattern { X-[nsubj:pass|root]->Y }`:                                 "[0 6] [6 3]",
	`pattern { X -[2=pass]-> Y }`:                                        "[6 3] [6 4]",
	`pattern { X -[2<>pass]-> Y }`:                                       "[6 9] [9 8]",
	`pattern { X [lemma=sister]; X -[!2]-> Y }`:                          "[9 7]",
	`pattern { X [lemma=dog]; X -[^det|case]-> Y }`:                      "[3 2]",
	`pattern { X -[re".*mod"]-> Y }`:                                     "[3 2] [6 5]",
	`pattern { * -[det]-> X }`:                                           "[1]",
	`pattern { X -[det|case]-> * }`:                                      "[3] [9]",
	`pattern { X ->> Y; Y [lemma=my] }`:                                  "[0 8] [6 8] [9 8]",
	`pattern { e: X -> Y; e.length >= 4 }`:                               "[0 6] [6 10]",
	`pattern { e: X -> Y; e.delta = -3 }`:                                "[6 3]",
	`pattern { e: X -> Y; f: X -> Z; e.2 = f.2; Y<Z }`:                   "[6 3 4]",
	`pattern { e: X -[det]-> Y; Z << e }`:                                "[3 1 2]",
	`pattern { e: X -> Y; f: X -[det]-> Z; e << f }`:                     "[3 2 1]",
	`pattern { e: A -> B; f: C -> D; e >< f }`:                           "",
	// Injectivity, order and comparisons.
	`pattern { H [lemma=dog]; H -> X; H -> Y }`:                      "[3 1 2] [3 2 1]",
	`pattern { H [lemma=dog]; H -> X; H -> Y$ }`:                     "[3 1 1] [3 1 2] [3 2 1] [3 2 2]",
	`pattern { H [lemma=dog]; H -> X; H -> Y; X.__id__ < Y.__id__ }`: "[3 1 2]",
	`pattern { X [upos=DET]; Y < X }`:                                "[1 0]",
	`pattern { X [upos=NOUN]; Y [upos=VERB]; X >> Y }`:               "[9 6]",
	`pattern { X -> Y; X.Number = Y.Number }`:                        "",
	`pattern { X [upos=NOUN]; Y []; X.upos = Y.upos; delta(X,Y)>0 }`: "[3 9]",
	"pattern { X [upos=NOUN] % a comment\n X.lemma <> dog\n}":        "[9]",
	// Filters and metadata.
	`without { X -[det]-> D } pattern { X [upos=NOUN] }`:                      "[9]",
	`pattern { X [upos=NOUN] } with { X -> D }`:                               "[3] [9]",
	`pattern { X -[amod]-> A } without { X -> B; B [upos=ADJ] }`:              "[3 2]",
	`pattern { X [upos=NOUN] } without { X.lemma=dog } without { X -> * }`:    "",
	`global { is_projective; is_tree; speaker = Ana|Bo; !genre }`:             "[]",
	`global { is_not_projective }`:                                            "",
	`global { text = re".*\bdog\b.*" } pattern { X [Voice]; meta.sent_id=s1}`: "[6]",
	`X -[amod]-> Y`: "[3 2]",
	`X [upos=ADJ]`:  "[2]",
	// Shorthand.
	`deprel=nsubj`:                      "",
	`deprel=nsubj:pass head.lemma=feed`: "[3 6]",
	`upos=NOUN Number!=Plur lemma<>dog`: "[9]",
	`head.head.upos=VERB next.upos=ADJ`: "[1 3 6 2]",
	`next.upos=NOUN head.upos=NOUN`:     "[2 3 3] [8 9 9]",
	`child.Number=Sing`:                 "[6]",
	`upos=NOUN !child.deprel=det`:       "[9]",
	`feats=_ upos=ADP`:                  "[7]",
	`head=0`:                            "[6 0]",
	`prev.upos!=X id=1`:                 "",
	`Number[psor]=Sing xpos=PRP$`:       "[8]",
	`form=. sent_id=s1 meta.speaker=*`:  "[10]",
	`form=/.o./|"n't"`:                  "[3] [5]",
	`BE`:                                "[4]",
	`the old`:                           "[1 2]",
	`"my sister" head.upos=NOUN`:        "[8 9 9]",
	`.`:                                 "[10]",
}

func TestMatches(t *testing.T) {
	s := sentence(t, sample)
	for request, want := range matchCases {
		var found [][]int
		for m := range compile(t, request).Matches(s) {
			found = append(found, slices.Clone(m))
		}
		slices.SortFunc(found, slices.Compare)
		if got := fmt.Sprint(found); got != "["+want+"]" {
			t.Errorf("%s: got %s, want [%s]", request, got, want)
		}
	}
}

// Other scripts, SUD's labels and the enhanced graph.
func TestMatchesBeyondTheSample(t *testing.T) {
	s := sentence(t, "# text = Это дом café\n"+
		"1\tЭто\tэто\tPRON\t_\t_\t2\tmod@x/m\t2:nsubj|2.1:obj\tnote\n"+
		"2\tдом\tдом\tNOUN\t_\t_\t0\troot\t0:root\t_\n"+
		"2.1\tесть\t_\tVERB\t_\t_\t_\t_\t2:conj:и\t_\n"+
		"3\tcafé\tcafe\u0301\tNOUN\t_\tGender[lex]=Fem\t2\tSyl=1,tone=H\t2.1:obl\tNumber[ctxt]=Sing\n")
	for request, want := range map[string]string{
		"X [form=\"cafe\u0301\"]":               "[3]",
		"X [form=re\"c.*e\u0301\"]":             "[3]",
		"cafe\u0301":                            "[3]",
		"lemma=café":                            "[3]",
		"lemma=/caf[éè]/":                       "[3]",
		"lemma=/caf./":                          "[3]",
		"lemma=cafe\u0301":                      "[3]",
		`global { text = /.*\bдом\b.*/ }`:       "[]",
		`global { text = re".*\bдо\b.*" }`:      "",
		`global { text = /.*\Bом\b.*/i }`:       "[]",
		`X [form=/\w{3}/]`:                      "[1] [2]",
		`X [form=/[\w-]+\W/]`:                   "",
		`X [form=/[^\W\d]+é/]`:                  "[3]",
		`X [__RAW_MISC__=note]`:                 "[1]",
		`X [Gender__lex, Number__ctxt]`:         "[3]",
		`X -[1=mod, deep=x, type=m, !2]-> Y`:    "[2 1]",
		`X -[mod@x/m]-> Y`:                      "[2 1]",
		`X -[Syl=*, tone=H, !1]-> Y`:            "[2 3]",
		`X -[1=nsubj]-> Y`:                      "",
		`X [upos=VERB]`:                         "",
		`X -[E:nsubj]-> Y`:                      "[2 1]",
		`X -[re"E:.*"]-> Y`:                     "[0 2] [2 1] [2 4] [4 1] [4 3]",
		`X -[enhanced=yes, 2="и"]-> Y`:          "[2 4]",
		`X -[E:obl]-> Y; X < Y; Z < X`:          "[4 3 2]",
		`X -[E:obl]-> Y; Z ->> X`:               "[4 3 0] [4 3 2]",
		`X [wordform=__EMPTY__, textform=_]`:    "[4]",
		`X -[E:root]-> Y; global.is_not_forest`: "[0 2]",
	} {
		matches, err := compile(t, request).All(s)
		if got := fmt.Sprint(matches); err != nil || got != "["+want+"]" {
			t.Errorf("%s: got %s, %v, want [%s]", request, got, err, want)
		}
	}
	if p, err := Compile(`X -[1=mod]-> Y`, Part{Name: "2", Mark: ':'}); err != nil || p.Involves(s, 1) {
		t.Errorf("in UD, only a colon divides a label: %v", err)
	}
	if !compile(t, `X [wordform=__EMPTY__]`).Involves(s, 2) {
		t.Error("an empty node does not stand for the word before it")
	}
}

// FuzzWordBoundaries checks the simulation against package regexp, which is right for ASCII.
func FuzzWordBoundaries(f *testing.F) {
	f.Add(`.*\b(a|b+)\B.?`, "x bb")
	f.Add(`(?i)\bA*$`, "aA")
	f.Fuzz(func(t *testing.T, expr, value string) {
		e, err := parse("", nil, func(p *parser) *expression { return p.expression(0, expr) })
		if err != nil || e.program == nil || strings.ContainsFunc(value, func(r rune) bool { return r > 127 }) {
			return
		}
		if got := e.simulate(value); got != e.MatchString(value) {
			t.Errorf("%q on %q: %v", expr, value, got)
		}
	})
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for request, want := range map[string]string{
		``:                                    "give a word",
		`pattern { X [upos=NOUN }`:            `column 24: expected "," or "]"`,
		"pattern {\n X -[a]-> }":              "line 2, column 11: expected a node",
		`patern { X [] }`:                     "expected pattern, with",
		`pattern { X [__in__=0] }`:            "feature __in__",
		`pattern { X -[length=1]-> Y }`:       "name the edge",
		`pattern { X -[obj]->> Y }`:           "labelled paths",
		`pattern { X []; X.lemma = lex.noun}`: "lexicons",
		`pattern { X [lemma=lex.noun] }`:      "lexicons",
		`pattern { X [cat=N] }`:               "old feature cat; write upos",
		`pattern { X [form=re"\(a\)\1"] }`:    "back-references",
		`pattern { X [form=re"\d+"] }`:        "OCaml's syntax",
		`pattern { X [form=/(?=a)/] }`:        "look-around",
		`pattern { X [form=/a)|(b/] }`:        "unexpected )",
		`pattern { X [form="a] }`:             "never closed",
		`pattern { X [] } whether { X < Y }`:  "whether",
		`pattern { X []; height(X) = 2 }`:     "function height",
		`global { is_planar }`:                "is_planar",
		`lemm=be`:                             `"lemm" is not form, lemma`,
		`lemma=“be”`:                          "straight quotation marks",
		`X [lemma=“be”]`:                      "straight quotation marks",
		`lemma= be`:                           "straight after",
	} {
		if _, err := Compile(request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one with %q", request, err, want)
		}
	}
}

func firstGroup(tb testing.TB, p *Pattern, s *conllu.Sentence, key Key) string {
	tb.Helper()
	tally, err := p.Count(s, []Key{key})
	if err != nil {
		tb.Skip(err)
	}
	return tally.Groups()[0].Values[0]
}

func TestKeys(t *testing.T) {
	s, p := sentence(t, sample), compile(t, `pattern { e: V -[1=nsubj]-> S }`)
	for key, want := range map[string]string{
		"S.lemma": "dog", "V.Case": Undefined, "S.ExtPos/upos": "NOUN", "e.label": "nsubj:pass", "e.2": "pass",
		"e.delta": "-3", "length(V,S)": "3", "V#S": "S << V", "S -> V": NoEdge, "S <-> V": "-nsubj:pass",
		"{ S -[amod]-> A }": "Yes", "{ V << S }": "No", "meta.speaker": "Ana", "sent_id": "s1",
		"lemma": "feed", "S.prev.form": "old", "head.head.form": Undefined, "S.deprel": "nsubj:pass",
		"V.__out__": "5", "(V.upos, e.label, S.Case)": "(VERB, nsubj:pass, __undefined__)", "e.delta[gap=2]": "[-4, -2[",
		"V.__id__[gap=2, min=1, max=5]": "[5, +∞[", "S.__id__[gap=0.1]": "[3, 3.1[", "{ global.is_projective }": "Yes",
	} {
		group, err := p.Key(key)
		if err != nil {
			t.Errorf("%s: %v", key, err)
		} else if got := firstGroup(t, p, s, group); got != want {
			t.Errorf("%s = %q, want %q", key, got, want)
		}
	}
	for _, key := range []string{"Q.lemma", "S", "S.Duration[gap=0]", "S.Duration[step=1]", "(S.upos"} {
		if _, err := p.Key(key); err == nil {
			t.Errorf("the key %s was accepted", key)
		}
	}
}

func TestInvolves(t *testing.T) {
	p := compile(t, `pattern { X -[det|case]-> Y; X [upos=NOUN, lemma=re".*"] } without { Y [form=a] }`)
	for word := 1; word <= 10; word++ {
		if got := p.Involves(sentence(t, sample), word); got != slices.Contains([]int{1, 3, 7, 9}, word) {
			t.Errorf("word %d: got %v", word, got)
		}
	}
}

// chain returns the longest sentence that there can be, with each word below the one before.
func chain() *conllu.Sentence {
	s := &conllu.Sentence{Words: make([]conllu.Word, conllu.MaxWords)}
	for i := range s.Words {
		s.Words[i] = conllu.Word{Form: "a", Head: i, Deprel: "dep"}
	}
	return s
}

func TestOnTheLongestSentence(t *testing.T) {
	for request, want := range map[string]int{
		`A -> B; B -> C; C -> *`:                conllu.MaxWords - 2,
		`child.child.form=a`:                    conllu.MaxWords - 2,
		`A[]; B[]; C[]; D[]; E[]; F[]`:          0,
		`A[form=a]; B[form=a]; B ->> A; A << B`: 0,
	} {
		matches, err := compile(t, request).All(chain())
		if want == 0 && !errors.Is(err, ErrTooCostly) || want > 0 && (err != nil || len(matches) != want) {
			t.Errorf("%s: %d matches, %v", request, len(matches), err)
		}
	}
}

func TestHugeRequestsAreRefused(t *testing.T) {
	for request, want := range map[string]string{
		strings.Repeat("a ", 400_000):                    "at most 64 nodes",
		strings.Repeat("head.", 100_000) + "form=a":      "at most 64 nodes",
		`form=re"a` + strings.Repeat("*", 100_000) + `"`: "at most 16 KiB",
		`form=/` + strings.Repeat("(", 100_000) + `a/`:   "missing closing",
		strings.Repeat(" ", scan.MaxText) + "a":          "at most 1 MiB",
	} {
		if _, err := Compile(request); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 200 {
			t.Errorf("%.20q: got %.300v, want %q", request, err, want)
		}
	}
}

// BenchmarkLoaded times a search of all EWT train in memory, as the editor has it.
func BenchmarkLoaded(b *testing.B) {
	sentences, err := files.ReadSentences(testenv.Shared(b, "data/ewt/train.conllu"))
	if err != nil {
		b.Fatal(err)
	}
	p := compile(b, `pattern { V -[nsubj]-> S; V -[obj]-> O } without { O [PronType] }`)
	testenv.InG(b, func() {
		for _, s := range sentences {
			p.Involves(s, 1)
		}
	})
}

// unscreened returns p without its shortcuts: every word is a candidate for a node that no edge leads to.
func unscreened(p *Pattern) *Pattern {
	slow := func(fast plan) plan {
		fast.steps = slices.Clone(fast.steps)
		for i := range fast.steps {
			if fast.steps[i].screen = nil; !fast.steps[i].way.isEdge() {
				fast.steps[i].way = toAny
			}
		}
		return fast
	}
	q := &Pattern{scope: p.scope, plan: slow(p.plan), enhanced: p.enhanced}
	for _, f := range p.filters {
		q.filters = append(q.filters, slow(f))
	}
	return q
}

// FuzzCompile checks that screens and links lose no match, and that an error has a place.
func FuzzCompile(f *testing.F) {
	for request := range matchCases {
		f.Add(request, "X.lemma")
	}
	s := sentence(f, sample)
	f.Fuzz(func(t *testing.T, request, key string) {
		p, err := Compile(request)
		if err != nil {
			if bad, ok := errors.AsType[*SyntaxError](err); !ok || bad.Line > 1+strings.Count(request, "\n") {
				t.Errorf("refused with %v", err)
			}
			return
		}
		if len(p.nodes) > 4 { // too many matches to list
			return
		}
		got, err := p.All(s)
		if want, slowErr := unscreened(p).All(s); err == nil && slowErr == nil && !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%q matches %v, but without shortcuts %v", request, got, want)
		}
		if group, err := p.Key(key); err == nil && len(got) > 0 && firstGroup(t, p, s, group) == "" {
			t.Errorf("the key %q gives nothing", key)
		}
	})
}
