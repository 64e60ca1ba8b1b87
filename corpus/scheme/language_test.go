package scheme

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/corpus/inventory"
	"rehang/internal/testenv"
)

func finnish(tb testing.TB) *Scheme { return load(tb, UD).In("fi", testenv.UDData()) }

func faultsIn(t *testing.T, sc *Scheme, level int, text string) []Fault {
	t.Helper()
	path := filepath.Join(t.TempDir(), "case.conllu")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return validateBy(t, sc, level, path)
}

// listedCases are checkCases for levels 4 and 5. Those with a name of only spaces pass.
var listedCases = map[string]string{
	"feature-unknown":                        "a NOUN 0 root feats=Numbr=Sing",
	"feature-not-permitted":                  "a NOUN 0 root feats=Gender=Fem",
	"feature-value-unknown":                  "a NOUN 0 root feats=Number=Plur,Sng",
	"feature-upos-not-permitted":             "a NOUN 0 root feats=Mood=Ind",
	"feature-value-upos-not-permitted":       "a NOUN 0 root feats=Case=Abl",
	"invalid-word-with-space":                "a X 0 root lemma=10~x",
	"mwt-typo-repeated-at-word":              "ab _ _ _ id=1-2 feats=Typo=Yes; a NOUN 0 root feats=Typo=Yes; b X 1 dep",
	"unknown-deprel":                         "a X 0 root; b X 1 obl:arg",
	"unknown-deprel ":                        "a X 0 root; b X 1 obl:agent misc=Lang=en",
	"unknown-edeprel":                        "a X 0 root deps=0:root; b X 1 obj deps=1:obj:kanssa:gen",
	"aux-lemma":                              "a X 0 root; b AUX 1 aux lemma=se",
	"cop-lemma":                              "a X 0 root; b AUX 1 cop lemma=ei",
	"slash-in-sent-id":                       "# sent_id = a/b; # text = a; a X 0 root",
	"invalid-feature":                        "a NOUN 0 root feats=case=Nom|Numbr=Sing",
	"feature-unknown aux-lemma":              "a AUX 0 root lemma=olla feats=Clitic=Kin misc=Lang=en",
	"unknown-lang":                           "a AUX 0 root lemma=x feats=Foo=Bar|Foreign=Yes misc=Lang=zzz",
	"invalid-word-with-space unknown-deprel": "a X 0 root lemma=10~000 misc=Lang=zzz; b AUX 1 cop:foo lemma=x misc=Lang=zzz",

	"":      "a NOUN 0 root feats=Case=Gen,Nom|Clitic=Kin; b AUX 1 cop lemma=olla; c DET 1 cop lemma=se; d AUX 1 aux",
	" ":     "a X 0 root lemma=10\u00a0000; b X 1 dep lemma=tämä~kpl",
	"  ":    "a X 0 root deps=0:root; b X 1 dep deps=1:nmod:gobj:kanssa:gen|1:nsubj:cop:xsubj|1:ref",
	"   ":   "a VERB 0 root feats=Tense=Past misc=Lang=en; b X 1 obl:agent misc=Lang=en; c AUX 1 aux lemma=have misc=Lang=en",
	"    ":  "a NOUN 0 root feats=Foreign=Yes misc=Lang=en",
	"     ": "a X 0 root lemma=a~b misc=Lang=en", // an expression that Go cannot read gives only a warning
}

func TestLevelsFourAndFive(t *testing.T) {
	for want, rows := range listedCases {
		faults := slices.DeleteFunc(faultsIn(t, finnish(t), 5, caseText(rows)), func(f Fault) bool { return f.Severity == Warning && f.Check != "unknown-lang" })
		if !slices.Equal(names(faults), slices.Sorted(strings.FieldsSeq(want))) {
			t.Errorf("%s\ngot %v, want %s", rows, faults, want)
		}
		for _, f := range errorsOf(faultsIn(t, finnish(t), 3, caseText(rows))) {
			if f.Check != "invalid-feature" {
				t.Errorf("%s\nfails level 3: %v", rows, f)
			}
		}
	}
	if faults := faultsIn(t, finnish(t), 4, caseText(listedCases["aux-lemma"])); len(faults) > 0 {
		t.Errorf("level 4 has %v", faults)
	}
}

func TestListsMatchInEitherUnicodeForm(t *testing.T) {
	forms := []string{"\u00eatre", "e\u0302tre"}
	for _, listed := range forms {
		sc, err := Parse("own.toml", strings.ReplaceAll("extends = 'ud'\n[inventory]\nauxiliaries = ['L']\ncopulas = ['L']\nspaces = ['L là']", "L", listed))
		if err != nil {
			t.Fatal(err)
		}
		for _, lemma := range forms {
			for _, f := range faultsIn(t, sc, 5, caseText("a X 0 root lemma="+lemma+"~là; b AUX 1 cop lemma="+lemma)) {
				if f.Check != "unicode-normalization" {
					t.Errorf("%+q in %+q: %v", lemma, listed, f)
				}
			}
		}
	}
}

func TestTheEditorIsToldWhatWouldBePermitted(t *testing.T) {
	for rows, want := range map[string]string{
		"a NOUN 0 root feats=Nubmer=Sing":   "there is no feature Nubmer in fi; did you mean Number?",
		"a NOUN 0 root feats=Number=Sng":    "Number has no value Sng in fi; did you mean Sing?",
		"a PRON 0 root feats=Case=Gen":      "Case=Gen does not go with PRON in fi; that tag has Nom",
		"a NOUN 0 root feats=Mood=Ind":      "Mood does not go with NOUN in fi; it goes with AUX, VERB",
		"a X 0 root; b X 1 nsubj:foo":       "there is no label nsubj:foo in fi; did you mean nsubj:cop?",
		"a AUX 0 root lemma=mennä; b X _ _": `"mennä" is not an auxiliary in fi; those are ei, olla`,
	} {
		faults := finnish(t).Check(build(t, rows))
		if !slices.ContainsFunc(faults, func(f Fault) bool { return f.Message == want && f.Severity == Error }) {
			t.Errorf("%s: got %v, want %s", rows, faults, want)
		}
	}
	if got := summary(finnish(t).Check(build(t, "a _ 0 root feats=Mood=Ind"))); got != "" {
		t.Errorf("a word that has no tag yet has %s", got)
	}
}

const ownLists = `extends = "ud"
labels = ["obl:tool"]
[inventory]
subtypes = ["nmod:poss"]
auxiliaries = ["mennä"]
[inventory.features]
NOUN = ["Case=Abl,Lat", "Class=One"]
`

func TestASchemeFileListsItsLanguageOrAddsToUDs(t *testing.T) {
	own, err := Parse("own.toml", ownLists)
	if err != nil {
		t.Fatal(err)
	}
	s := build(t, "a NOUN 0 root feats=Case=Abl|Class=One; b NOUN 1 nmod:poss feats=Case=Gen; c AUX 1 cop lemma=mennä; d X 1 obl:tool; e X 1 nsubj:pass")
	for sc, want := range map[*Scheme]string{
		own:                               "2:feature-value-unknown 5:unknown-deprel",
		own.In("zzz", testenv.UDData()):   "2:feature-value-unknown 5:unknown-deprel",
		own.In("fi-FI", testenv.UDData()): "3:cop-lemma 5:unknown-deprel",
		finnish(t):                        "1:feature-value-upos-not-permitted 1:feature-unknown 2:unknown-deprel 3:aux-lemma 3:cop-lemma 4:unknown-deprel 5:unknown-deprel",
	} {
		if got := summary(sc.Check(s)); got != want {
			t.Errorf("%s in %q: got %s, want %s", sc.Name, sc.Language, got, want)
		}
	}
}

func TestMistakesInAnInventoryHaveTheirLines(t *testing.T) {
	for change, want := range map[[2]string]string{
		{"nmod:poss", "mod:poss"}:                        `own.toml:4: subtypes: "mod:poss"`,
		{"Class=One", "Class"}:                           `own.toml:7: "Class" is not a feature`,
		{"NOUN", "Noun"}:                                 `own.toml:7: features: "Noun" is not one of`,
		{`auxiliaries = ["mennä"]`, `spaces = ["a)(b"]`}: `own.toml:5: "a)(b" is no regular expression`,
	} {
		if _, err := Parse("own.toml", strings.Replace(ownLists, change[0], change[1], 1)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWithoutItsInventoriesASchemeGoesOnAndSaysWhy(t *testing.T) {
	sc := load(t, UD).In("fi", t.TempDir())
	if level, err := sc.Level(); level != 3 || err == nil || !strings.Contains(err.Error(), "feats.json") {
		t.Errorf("level %d, %v", level, err)
	}
	if got := summary(sc.Check(build(t, "a NOUN 0 root feats=Gender=Fem; b X 1 nsubj:foo"))); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestADraftPermitsItsCorpusAndNoMore(t *testing.T) {
	for _, base := range []string{UD, SUD, Open} {
		s := build(t, `a~1 NOUN 0 root lemma=a"\ feats=Case=Gen,Nom|Number[psor]=Sing; b AUX 1 flat:own lemma=olla; c X 1 dep`)
		s.Words[2].Deprel = map[string]string{UD: "obl:agent", SUD: "mod@own", Open: "ATR"}[base]
		var tally inventory.Tally
		tally.Add(s)
		var text strings.Builder
		tally.Write(&text, load(t, base).IsSubtype)
		sc, err := Parse("draft.toml", "extends = '"+base+"'\n"+text.String())
		if err != nil {
			t.Fatalf("%v\n%s", err, &text)
		}
		if faults := sc.Check(s); len(faults) > 0 {
			t.Errorf("%s: %v\n%s", base, faults, &text)
		}
		s.Words[0].Form, s.Words[0].Feats, s.Words[1].Lemma, s.Words[1].Deprel = "b 2", "Case=Dat", "olka", "flat:other"
		if got, want := summary(sc.Check(s)), "1:invalid-word-with-space 1:feature-value-unknown 2:unknown-deprel 2:aux-lemma"; got != want {
			t.Errorf("%s: got %s, want %s", base, got, want)
		}
	}
}

func TestWithNoListsAFeatureThatIsNewGetsAWarning(t *testing.T) {
	var text string
	for i, feats := range []string{"Mutation=SM", "Mutation=SM|Numbr=Sing", "Case=Nomm|Mutation=NM", "Mutaton=SM|Number=Dual", "Zzz=Yes"} {
		text += caseText("# sent_id = " + string(rune('a'+i)) + "; # text = a; a NOUN 0 root feats=" + feats)
	}
	var got []string
	for _, f := range faultsIn(t, load(t, UD), MaxLevel, text) {
		_, hint, _ := strings.Cut(f.Message, "; ")
		got = append(got, f.SentID+" "+f.Severity.String()+" "+hint)
	}
	want := []string{
		"b warning did you mean Number?", "c warning did you mean Case=Nom?", "c warning did you mean Mutation=SM?",
		"d warning did you mean Mutation?", "e warning ",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if faults := faultsIn(t, load(t, UD), 3, text); len(faults) > 0 {
		t.Errorf("level 3 has %v", faults)
	}
}

var sudCases = map[string]string{
	"":                           "a PRON 2 subj@pass; b AUX 0 root@scrap; c VERB 2 comp:aux@pass feats=Shared=No; d X 3 mod:periph$cond@R/m; e X 2 subj@expl",
	" ":                          "a X 0 root; b X 1 mod@relcl$obj; c X 1 repair",
	"invalid-deprel ":            "a X 0 root; b X 1 mod@a$b@c",
	"invalid-deprel":             "a X 0 root; b X 1 mod@relcl:x",
	"unknown-udeprel":            "a X 0 root; b X 1 nsubj",
	"too-many-subjects":          "a X 3 subj; b X 3 subj@pass; c X 0 root",
	"right-to-left-conj":         "a X 2 conj:dicto; b X 0 root",
	"upos-rel-punct leaf-punct":  "a X 0 root; . PUNCT 1 punct; . PUNCT 2 mod",
	"subject-below-auxiliary":    "a X 3 subj; b AUX 0 root; c VERB 2 comp:aux@tense",
	"comp-aux-without-auxiliary": "a VERB 0 root; b VERB 1 comp:aux",
	"too-many-aux-complements":   "a AUX 0 root; b VERB 1 comp:aux; c VERB 1 comp:aux",
	"conj-not-chained":           "a X 0 root; b X 1 conj:coord@emb; c X 1 conj:coord; d X 1 conj:coord",
	"idiom-without-extpos":       "a ADP 0 root misc=Idiom=Yes; b X 1 comp:obj misc=InIdiom=Yes",
	"idiom-without-head":         "a X 0 root; b X 1 mod misc=InTitle=Yes",
}

func TestSUDsChecks(t *testing.T) {
	for want, rows := range sudCases {
		if faults := faultsIn(t, load(t, SUD), MaxLevel, caseText(rows)); !slices.Equal(names(faults), slices.Sorted(strings.FieldsSeq(want))) {
			t.Errorf("%s\ngot %v, want %s", rows, faults, want)
		}
	}
	if faults := errorsOf(faultsIn(t, load(t, SUD), MaxLevel, caseText(sudCases["right-to-left-conj"]))); len(faults) > 0 {
		t.Errorf("a head-final coordination has %v", faults)
	}
}

func TestSUDTakesALanguagesFeaturesButNotItsLabels(t *testing.T) {
	sc := load(t, SUD).In("fi", testenv.UDData())
	if got := summary(sc.Check(build(t, "a NOUN 2 subj feats=Gender=Fem|Shared=Yes; b AUX 0 root lemma=x"))); got != "1:feature-not-permitted 2:aux-lemma" {
		t.Errorf("got %s", got)
	}
	if g, _ := sc.Guideline("comp:obj$utter@scrap"); g.Name != "comp:obj" {
		t.Errorf("the guideline is that of %q", g.Name)
	}
	if got := sc.PermittedFeats(&conllu.Word{UPOS: "VERB", Feats: "Case=Nom|Mood=Ind|Subject=Generic"}); got != "Mood=Ind|Subject=Generic" {
		t.Errorf("got %s", got)
	}
}

// BenchmarkLevelFive includes reading the inventories.
func BenchmarkLevelFive(b *testing.B) {
	path, lists := testenv.Shared(b, "data/ewt/train.conllu"), testenv.Shared(b, "data/ud-inventories")
	testenv.InG(b, func() { validateBy(b, load(b, UD).In("en", lists), 5, path) })
}

func BenchmarkReadingInventories(b *testing.B) {
	lists := testenv.Shared(b, "data/ud-inventories")
	for _, language := range []string{"en", "cs"} {
		b.Run(language, func(b *testing.B) {
			for b.Loop() {
				if level, err := load(b, UD).In(language, lists).Level(); level != 5 {
					b.Fatal(err)
				}
			}
		})
	}
}
