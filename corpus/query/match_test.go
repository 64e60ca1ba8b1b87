package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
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
	`pattern { X [upos=NOUN] }`:                      "[3] [9]",
	`pattern { X [upos=NOUN|ADJ, Number] }`:          "[3] [9]",
	`pattern { X [upos=ADJ]|[Voice=Pass] }`:          "[2] [6]",
	`pattern { X [Number <> Plur] }`:                 "[3] [4] [9]",
	`pattern { X [!upos] }`:                          "[0]",
	`pattern { X [form="__0__"] }`:                   "[0]",
	`pattern { X [Number__psor=Sing] }`:              "[8]",
	`pattern { X [Gloss=vieux] }`:                    "[2]",
	`pattern { X [Case] }`:                           "",
	`pattern { X [__MISC__Case=Odd] }`:               "[5]",
	`pattern { X [textform="wasn't"] }`:              "[4]",
	`pattern { X [xpos="PRP$"] }`:                    "[8]",
	`pattern { X [form=re"s"] }`:                     "",
	`pattern { X [form=re"\(d\|f\)[a-o]+"] }`:        "[3] [6]",
	`pattern { X [form=re"dog|fed"] }`:               "",
	`pattern { X [form=re"do+?g"]; Y [form=re"\."]}`: "[3 10]",
	`pattern { X [form=/THE|\w+r/i] }`:               "[1] [9]",
	// Edges.
	`pattern { X -[nsubj]-> Y }`:                       "",
	`pattern { X -[1=nsubj]-> Y }`:                     "[6 3]",
	`pattern { X-[nsubj:pass|root]->Y }`:               "[0 6] [6 3]",
	`pattern { X -[2=pass]-> Y }`:                      "[6 3] [6 4]",
	`pattern { X -[2<>pass]-> Y }`:                     "[6 9] [9 8]",
	`pattern { X [lemma=sister]; X -[!2]-> Y }`:        "[9 7]",
	`pattern { X [lemma=dog]; X -[^det|case]-> Y }`:    "[3 2]",
	`pattern { X -[re".*mod"]-> Y }`:                   "[3 2] [6 5]",
	`pattern { * -[det]-> X }`:                         "[1]",
	`pattern { X -[det|case]-> * }`:                    "[3] [9]",
	`pattern { X ->> Y; Y [lemma=my] }`:                "[0 8] [6 8] [9 8]",
	`pattern { e: X -> Y; e.length >= 4 }`:             "[0 6] [6 10]",
	`pattern { e: X -> Y; e.delta = -3 }`:              "[6 3]",
	`pattern { e: X -> Y; f: X -> Z; e.2 = f.2; Y<Z }`: "[6 3 4]",
	`pattern { e: X -[det]-> Y; Z << e }`:              "[3 1 2]",
	`pattern { e: X -> Y; f: X -[det]-> Z; e << f }`:   "[3 2 1]",
	`pattern { e: A -> B; f: C -> D; e >< f }`:         "",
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

func TestRefusalsNameTheirCause(t *testing.T) {
	for request, want := range map[string]string{
		``:                                    "give a word",
		`pattern { X [upos=NOUN }`:            `column 24: expected "," or "]"`,
		"pattern {\n X -[a]-> }":              "line 2, column 11: expected a node",
		`patern { X [] }`:                     "expected pattern, with",
		`pattern { X -[E:nsubj]-> Y }`:        "enhanced edges",
		`pattern { X -[enhanced=yes]-> Y }`:   "enhanced edges",
		`pattern { X []; X.lemma = lex.noun}`: "lexicons",
		`pattern { X [lemma=lex.noun] }`:      "lexicons",
		`pattern { X [cat=N] }`:               "feature cat",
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

func TestKeys(t *testing.T) {
	s, p := sentence(t, sample), compile(t, `pattern { e: V -[1=nsubj]-> S }`)
	for key, want := range map[string]string{
		"S.lemma": "dog", "V.Case": Undefined, "S.ExtPos/upos": "NOUN", "e.label": "nsubj:pass", "e.2": "pass",
		"e.delta": "-3", "length(V,S)": "3", "V#S": "S << V", "S -> V": NoEdge, "S <-> V": "-nsubj:pass",
		"{ S -[amod]-> A }": "Yes", "{ V << S }": "No", "meta.speaker": "Ana", "sent_id": "s1",
		"lemma": "feed", "S.prev.form": "old", "head.head.form": Undefined, "S.deprel": "nsubj:pass",
	} {
		group, err := p.Key(key)
		if err != nil {
			t.Errorf("%s: %v", key, err)
		} else if got := group(s, Match{6, 3}); got != want {
			t.Errorf("%s = %q, want %q", key, got, want)
		}
	}
	for _, key := range []string{"Q.lemma", "S", "S.Duration[gap=10]", "e.kind"} {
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
		strings.Repeat(" ", maxText) + "a":               "at most 1 MiB",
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

// unscreened returns p without its shortcuts: every word is a candidate for every node.
func unscreened(p *Pattern) *Pattern {
	slow := func(fast plan) plan {
		fast.steps = slices.Clone(fast.steps)
		for i := range fast.steps {
			fast.steps[i].way, fast.steps[i].screen = toAny, nil
		}
		return fast
	}
	q := &Pattern{scope: p.scope, plan: slow(p.plan)}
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
		if group, err := p.Key(key); err == nil && len(got) > 0 && group(s, got[0]) == "" {
			t.Errorf("the key %q gives nothing", key)
		}
	})
}
