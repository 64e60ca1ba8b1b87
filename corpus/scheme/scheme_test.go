package scheme

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
)

func load(tb testing.TB, name string) *Scheme {
	tb.Helper()
	sc, err := Load(name)
	if err != nil {
		tb.Fatal(err)
	}
	return sc
}

// expand writes out rows that are separated by ";" and give, with spaces
// between them, FORM, UPOS, HEAD, DEPREL and then any of feats=, deps=, misc=,
// lemma= and id=. A tilde is a space.
func expand(rows string) string {
	var text strings.Builder
	n := 0
	for row := range strings.SplitSeq(rows, ";") {
		if row = strings.TrimSpace(row); row == "" || row[0] == '#' {
			text.WriteString(strings.ReplaceAll(row, "~", " ") + "\n")
			n = 0
			continue
		}
		f := strings.Fields(row)
		columns := []string{"", f[0], "_", f[1], "_", "_", f[2], f[3], "_", "_"}
		for _, extra := range f[4:] {
			name, value, _ := strings.Cut(extra, "=")
			columns[map[string]int{"id": 0, "lemma": 2, "xpos": 4, "feats": 5, "deps": 8, "misc": 9}[name]] = value
		}
		if columns[0] == "" {
			n++
			columns[0] = fmt.Sprint(n)
		}
		text.WriteString(strings.ReplaceAll(strings.Join(columns, "\t"), "~", " ") + "\n")
	}
	return text.String()
}

func build(tb testing.TB, rows string) *conllu.Sentence {
	tb.Helper()
	s, err := conllu.Parse(expand(rows))
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// summary lists faults as "word:check", with "?" after a warning.
func summary(faults []Fault) string {
	var items []string
	for _, f := range faults {
		items = append(items, fmt.Sprintf("%d:%s%s", f.Word, f.Check, strings.Repeat("?", int(f.Severity))))
	}
	return strings.Join(items, " ")
}

func TestEveryLabelHasAGuidelineAndAnExampleOfItself(t *testing.T) {
	example := regexp.MustCompile(`^(.+) → ([a-z:@]+)\(([^,]+), ([^)]+)\)(, .+)?$`)
	for name, relations := range map[string]int{UD: 37, SUD: 21, SD: 47} {
		sc := load(t, name)
		for _, l := range sc.Labels() {
			m := example.FindStringSubmatch(l.Example)
			if l.Title == "" || l.Guideline == "" || m == nil || m[2] != l.Name ||
				!strings.Contains("ROOT "+m[1], m[3]) || !strings.Contains(m[1], m[4]) {
				t.Errorf("%s: %+v", name, l)
			}
			if !strings.ContainsAny(l.Name, ":@") {
				relations--
			}
		}
		if relations != 0 || len(sc.Constructions()) != 3 {
			t.Errorf("%s lacks %d relations, and has %d constructions", name, relations, len(sc.Constructions()))
		}
	}
	if l, _ := load(t, UD).Guideline("obl:arg"); l.Name != "obl" {
		t.Errorf("the guideline for obl:arg is that of %q", l.Name)
	}
}

func TestConstructionsAreRecognised(t *testing.T) {
	for rows, want := range map[string]string{
		"hard ADJ 0 root; to PART 3 mark; read VERB 1 ccomp":                             "tough-movement",
		"The DET 2 det; more ADJ 4 advcl; the DET 4 det; merrier ADJ 0 root":             "correlative",
		"than ADP 2 case; me PRON 0 root":                                                "comparative",
		"the DET 2 det; letter NOUN 4 nsubj; the DET 4 det; waiter NOUN 0 root":          "",
		"hard ADJ 2 amod; work NOUN 0 root; to ADP 4 case; Rome PROPN 2 nmod; x X 2 dep": "",
	} {
		got := ""
		for _, c := range load(t, UD).ConstructionsAt(build(t, rows), 1) {
			got += c.Name
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", rows, got, want)
		}
	}
}

func TestCheckWhileAnnotating(t *testing.T) {
	for _, c := range []struct{ scheme, rows, want string }{
		{UD, "a _ 2 det; b _ 0 root", ""},
		{UD, "a DET 2 det; b NOUN 0 root", ""},
		{UD, "a DET 2 det; b NOUN 0 root feats=Number=Sing", "1:pron-det-without-prontype?"},
		{UD, "a NOUN 2 aux; b _ _ _; c X 0 root", "1:rel-upos-aux 2:invalid-head 2:unknown-upos"},
		{UD, "a X 0 root; b X 0 root; c X 4 dep; d X 3 dep", "2:multiple-roots 3:non-tree"},
		{UD, "# text = b; a X 0 root", "1:text-form-mismatch?"},
		{UD, "a X 0 root; b X 1 dobj; c X 1 obl:arg", "2:unknown-udeprel"},
		{SD, "a _ 0 root; b _ 1 dobj; c _ 1 obj; d _ 1 dobj:x", "3:unknown-udeprel 4:unknown-udeprel"},
		{SD, "a _ 0 root; b _ 1 pobj xpos=NN", ""},
		{SD, "a _ 2 conj; b _ 0 root; , _ 2 punct; c _ 3 dep", "1:right-to-left-conj 4:leaf-punct"},
		{SD, "a _ 0 root; b _ 1 dobj; c _ 1 dobj; d _ 1 nsubj; e _ 1 csubj", "3:too-many-objects 5:too-many-subjects"},
		{Open, "a x 0 FINV feats=pres|sg; b y 1 SUBJ", ""},
	} {
		if got := summary(load(t, c.scheme).Check(build(t, c.rows))); got != c.want {
			t.Errorf("%s: %s: got %q, want %q", c.scheme, c.rows, got, c.want)
		}
	}
}

func TestOneCheckIsReportedOnlySoOften(t *testing.T) {
	s := build(t, "a X 0 root; b X 1 dobj")
	s.Word(1).Misc = strings.Repeat("|", 1<<20)
	if got, want := summary(load(t, UD).Check(s)), strings.Repeat("1:empty-misc? ", maxRepeats)+"2:unknown-udeprel"; got != want {
		t.Errorf("got %.200q", got)
	}
}

const houseRules = `
extends = "ud"
subtypes = "listed"
labels = ["obl:arg"]
remove = ["clf", "cc"]
ignore = ["right-to-left-flat"]

[[label]]
name = "vocative"
guideline = "Also a greeting's addressee."

[[rule]]
name = "vocative-noun"
pattern = "pattern { H -[vocative]-> V; V [upos <> PROPN|NOUN] }"
word = "V"
message = "an addressee is a noun"
warning = true
`

func TestAFileExtendsAScheme(t *testing.T) {
	sc, err := Parse("house.toml", houseRules)
	if err != nil {
		t.Fatal(err)
	}
	s := build(t, "a X 2 flat; b X 0 root; c X 2 vocative; d X 2 obl:arg; e X 2 obl:foo; f X 2 cc:preconj")
	if got, want := summary(sc.Check(s)), "3:vocative-noun? 5:unknown-udeprel 6:unknown-udeprel"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if l, _ := sc.Guideline("vocative"); !strings.HasPrefix(l.Guideline, "Also") || l.Example == "" {
		t.Errorf("vocative: %+v", l)
	}
	if l, _ := load(t, UD).Guideline("vocative"); strings.HasPrefix(l.Guideline, "Also") || !load(t, UD).Allows("clf") {
		t.Error("the built-in scheme was changed")
	}
	own, err := Parse("own.toml", `labels = ["SUBJ", "OBJ"]`)
	if err != nil || own.Allows("nsubj") || !slices.Equal(own.Labels(), []Label{{Name: "OBJ"}, {Name: "SUBJ"}, {Name: "root"}}) {
		t.Errorf("got %+v, %v", own, err)
	}
}

func TestMistakesInASchemeFile(t *testing.T) {
	for text, want := range map[string]string{
		"extends = 'ud'\nlables = []":      `f:2: there is no setting "lables"`,
		"nsubj\nobj":                       "f:1:",
		"":                                 "has no labels",
		"extends = 'xd'":                   "extends ud, sud, sd or open",
		"labels = ['a b']":                 "cannot be a label",
		"extends = 'sd'\nignore = ['x']":   `f:2: ignore: there is no check called "x"`,
		"extends = 'sd'\nremove = ['obj']": `no label "obj"`,
		"extends = 'sd'\n[[rule]]\nname='r'\nmessage='m'\npattern='pattern {'": `f:3: rule "r": column 10`,
	} {
		if _, err := Parse("f", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want one with %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(houseRules)
	s := build(f, "a X 0 root; b X 1 vocative")
	f.Fuzz(func(t *testing.T, text string) {
		sc, err := Parse("f", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Errorf("error with no place: %v", err)
			}
			return
		}
		for _, l := range sc.Labels() {
			if !sc.Allows(l.Name) {
				t.Errorf("%q is listed but not allowed", l.Name)
			}
		}
		sc.Check(s)
	})
}
