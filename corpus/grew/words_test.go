package grew

import (
	"fmt"
	"strings"
	"testing"
)

// Sentences are written here with "; " between rows and spaces between columns:
// ID FORM HEAD DEPREL, and then DEPS and MISC if they have any.
func expand(short string) string {
	var text strings.Builder
	for row := range strings.SplitSeq(short, "; ") {
		if f := append(strings.Fields(row), "_", "_", "_", "_"); f[0] != "#" {
			row = fmt.Sprintf("%s\t%s\t_\t_\t_\t_\t%s", f[0], f[1], strings.Join(f[2:6], "\t"))
		}
		text.WriteString(row + "\n")
	}
	return text.String() + "\n"
}

const enhanced = "1 I 2 nsubj 2:nsubj|3.1:nsubj; 2 ran 0 root 0:root; 3 far 2 advmod 3.1:advmod; 3.1 ran _ _ 2:conj"

var wordCases = []struct{ name, rules, before, after, guessed string }{
	{"a split keeps the text",
		`pattern { X [form=re".+n't"] } commands { add_node Y :> X; Y.form = X.form[-3:]; X.form = X.form[:-3]; add_edge X -[neg]-> Y }`,
		"# text = I  didn't.; 1 I 2 nsubj 2:nsubj|3:x; 2 didn't 0 root 0:root SpaceAfter=No; 3 . 2 punct 2:punct|2:y",
		"# text = I  didn't.; 1 I 2 nsubj 2:nsubj|4:x; 2 did 0 root 0:root SpaceAfter=No; 3 n't 2 neg 2:neg SpaceAfter=No; 4 . 2 punct 2:punct|2:y", "[]"},
	{"a new word with no edge is attached for review",
		`pattern { X [form="l'eau"] } commands { add_node Y :< X; Y.form = "l'"; X.form = eau }`,
		"# text = l'eau; 1 l'eau 0 root _ Note=water",
		"# text = l'eau; 1 l' 2 dep _ SpaceAfter=No; 2 eau 0 root _ Note=water", "[1]"},
	{"a mention and times follow a split",
		`pattern { X [form=abcd] } commands { add_node Y :> X; X.form = ab; Y.form = cd; add_edge X -[x]-> Y }`,
		"# text = abcd; 1 abcd 0 root _ AlignBegin=0|AlignEnd=100|Entity=(e1)",
		"# text = abcd; 1 ab 0 root _ AlignBegin=0|AlignEnd=50|Entity=(e1|SpaceAfter=No; 2 cd 1 x _ AlignBegin=50|AlignEnd=100|Entity=e1)", "[]"},
	{"textforms make a token",
		`pattern { X [form=du]; N -> X } commands { add_node D :> X; X.form = de; D.form = le; X.textform = du; D.textform = _; add_edge N -[det]-> D }`,
		"# text = du pain; 1 du 2 case; 2 pain 0 root",
		"# text = du pain; 1-2 du; 1 de 3 case; 2 le 3 det; 3 pain 0 root", "[]"},
	{"and unmake one",
		`pattern { X [textform=du]; Y [textform=_]; X < Y } commands { X.textform = X.form; Y.textform = Y.form }`,
		"# text = du; 1-2 du; 1 de 0 root; 2 le 1 det", "# text = de le; 1 de 0 root; 2 le 1 det", "[]"},
	{"the words of a token become one",
		`pattern { X [textform=du]; Y [textform=_]; X < Y } commands { X.form = X.textform; del_node Y }`,
		"# text = du pain; 1-2 du; 1 de 3 case; 2 le 3 det; 3 pain 0 root", "# text = du pain; 1 du 2 case; 2 pain 0 root", "[]"},
	{"a join keeps the text and the dependents",
		`pattern { X [form=re]; X < Y } commands { X.form = X.form + Y.form; X.wordform = X.wordform + Y.wordform; del_node Y }`,
		"# text = redo it; 1 re 2 mod _ SpaceAfter=No; 2 do 0 root; 3 it 2 obj", "# text = redo it; 1 redo 0 root; 2 it 1 obj", "[1 2]"},
	{"a deleted word leaves the text", `pattern { X [form=uh] } commands { del_node X }`,
		"# text = I uh went; 1 I 3 nsubj; 2 uh 3 discourse; 3 went 0 root", "# text = I went; 1 I 2 nsubj; 2 went 0 root", "[]"},
	{"a word moves", `pattern { X [form=red]; Y [form=car]; X < Y } commands { unorder X; insert X :> Y }`,
		"# text = a red car; 1 a 3 det; 2 red 3 amod _ AlignBegin=5|Gloss=rouge|Note=x; 3 car 0 root",
		"# text = a car red; 1 a 2 det; 2 car 0 root; 3 red 2 amod _ AlignBegin=5|Gloss=rouge|Note=x", "[]"},
	{"and keeps its enhanced arcs", `pattern { X [form=I]; Y [form=far]; X << Y } commands { unorder X; insert X :> Y }`,
		enhanced, "1 ran 0 root 0:root; 2 far 1 advmod 2.1:advmod; 2.1 ran _ _ 1:conj; 3 I 1 nsubj 1:nsubj|2.1:nsubj", "[]"},
	{"and those of its dependents", `pattern { X [form=fell]; X < Y } commands { unorder X; insert X :> Y }`,
		"1 I 2 nsubj 2:nsubj|3:nsubj; 2 ran 0 root 0:root; 3 fell 2 conj 2:conj:and; 4 it 3 obl 3:obl:to",
		"1 I 2 nsubj 2:nsubj|4:nsubj; 2 ran 0 root 0:root; 3 it 4 obl 4:obl:to; 4 fell 2 conj 2:conj:and", "[]"},
	{"words with no tree", `pattern { X [form=ab] } commands { add_node Y :> X; X.form = a; Y.form = b }`,
		"1 ab; 2 c", "1 a _ _ _ SpaceAfter=No; 2 b; 3 c", "[]"},
	{"comments", `pattern { X [form=a] } commands { meta.first = X.form + meta.old; del_feat meta.old; X.form = b }`,
		"# old = z; 1 a 0 root", "# first = az; 1 b 0 root", "[]"},
	{"an enhanced edge starts the graph", `pattern { X -[conj]-> Y; X -[nsubj]-> S } commands { add_edge Y -[E:nsubj]-> S }`,
		"1 I 2 nsubj; 2 ran 0 root; 3 fell 2 conj", "1 I 2 nsubj 2:nsubj|3:nsubj; 2 ran 0 root 0:root; 3 fell 2 conj 2:conj", "[]"},
	{"an enhanced edge changes", `pattern { e: X -[E:advmod]-> Y } commands { e.2 = to }`,
		enhanced, strings.Replace(enhanced, "3.1:advmod", "3.1:advmod:to", 1), "[]"},
	{"the enhanced graph goes",
		`rule a { pattern { e: X -[enhanced=yes]-> Y } commands { del_edge e } } rule b { pattern { X [wordform=__EMPTY__] } commands { del_node X } }`,
		enhanced, "1 I 2 nsubj; 2 ran 0 root; 3 far 2 advmod", "[]"},
	{"an empty node goes, and leaves no word loose", `pattern { X [wordform=__EMPTY__] } commands { del_node X }`,
		enhanced, "1 I 2 nsubj 2:nsubj; 2 ran 0 root 0:root; 3 far 2 advmod 2:advmod", "[]"},
	{"an empty node comes",
		`pattern { X [form=I] } without { X -[E:ref]-> * } commands { add_node N :> X; N.wordform = __EMPTY__; N.form = e; add_edge X -[E:ref]-> N }`,
		enhanced, strings.Replace(enhanced, "; 2 ran", "; 1.1 e _ _ 1:ref; 2 ran", 1), "[]"},
	{"rules that do not see it renumber it", `pattern { X [form=I] } commands { del_node X }`,
		enhanced, "1 ran 0 root 0:root; 2 far 1 advmod 2.1:advmod; 2.1 ran _ _ 1:conj", "[]"},
}

func TestRulesChangeTheWords(t *testing.T) {
	for _, c := range wordCases {
		rules, err := Parse("f", c.rules, Options{})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		s := sentence(t, expand(c.before))
		outcome, err := rules.Apply(s, nil)
		if err != nil || outcome.Skipped != nil || s.String() != expand(c.after) || fmt.Sprint(outcome.Guessed) != c.guessed {
			t.Errorf("%s: %+v, %v, and\n%vwant\n%s", c.name, outcome, err, s, expand(c.after))
		}
	}
}

func TestAWordDoesNotMoveWithoutItsMention(t *testing.T) {
	rules, err := Parse("f", `pattern { X [form=I]; X < Y } commands { unorder X; insert X :> Y }`, Options{})
	if err != nil {
		t.Fatal(err)
	}
	text := expand("1 I 2 nsubj _ Entity=(e1); 2 ran 0 root")
	s := sentence(t, text)
	if outcome, err := rules.Apply(s, nil); err != nil || s.String() != text || !strings.Contains(fmt.Sprint(outcome.Skipped), "its Entity cannot move") {
		t.Errorf("%+v, %v, and\n%v", outcome, err, s)
	}
}

func TestCaveatsAreOfWhatTheRulesLeft(t *testing.T) {
	rules, err := Parse("f", `pattern { X [form=a]; X < Y } commands { X.form = ab; append_feats Y =[Tone]=> X; del_node Y }`, Options{})
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := rules.Apply(sentence(t, expand("1 a 0 root _ Note=x|SpaceAfter=No|Tone=1; 2 b 1 x _ Note=y|Tone=2")), nil)
	if err != nil || len(outcome.Caveats) != 1 || !strings.Contains(outcome.Caveats[0], "Note=y") {
		t.Errorf("%q, %v", outcome.Caveats, err)
	}
}

func TestRecuttingTheLongestSentenceEnds(t *testing.T) {
	rules, err := Parse("f", `pattern { X [form=a] } commands { X.form = b }`, Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := chain()
	if _, err := rules.Apply(s, nil); err == nil || s.Words[0].Form != "a" {
		t.Errorf("the first word is %q, and the error %v", s.Words[0].Form, err)
	}
}
