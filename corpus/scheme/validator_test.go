package scheme

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rehang/internal/testenv"
)

func validate(tb testing.TB, level int, path string) []Fault {
	tb.Helper()
	return validateBy(tb, load(tb, UD), level, path)
}

func validateBy(tb testing.TB, sc *Scheme, level int, path string) []Fault {
	tb.Helper()
	var faults []Fault
	v := sc.Validator(level, func(f Fault) error {
		faults = append(faults, f)
		return nil
	})
	if err := cmp.Or(v.File(tb.Context(), path), v.Finish()); err != nil {
		tb.Fatal(err)
	}
	return faults
}

func names(faults []Fault) []string {
	set := map[string]bool{}
	for _, f := range faults {
		set[f.Check] = true
	}
	return slices.Sorted(maps.Keys(set))
}

func errorsOf(faults []Fault) []Fault {
	return slices.DeleteFunc(faults, func(f Fault) bool { return f.Severity != Error })
}

func TestVerdictsAreThoseOfTheOfficialValidator(t *testing.T) {
	dir := testenv.Shared(t, "cases/validator")
	table, err := os.ReadFile(filepath.Join(dir, "verdicts.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		want := strings.Split(row, "\t")
		path, failing, checks := filepath.Join(dir, want[0]), "none", "-"
		for level := GrammarLevel; level >= 1; level-- {
			faults := errorsOf(validate(t, level, path))
			if len(faults) > 0 {
				failing = string(rune('0' + level))
			}
			if len(faults) > 0 && level == GrammarLevel {
				checks = strings.Join(names(faults), ",")
			}
		}
		if failing != want[1] || checks != want[2] {
			t.Errorf("%s: fails at level %s with %s, want %s with %s", want[0], failing, checks, want[1], want[2])
		}
	}
}

func TestEWTHasTwoErrors(t *testing.T) {
	faults := errorsOf(validate(t, 3, testenv.Shared(t, "data/ewt/train.conllu")))
	if len(faults) != 2 || faults[0].Line != 162413 || faults[1].Line != 183752 || faults[0].Level != 3 {
		t.Errorf("got %d errors: %.1000v", len(faults), faults)
	}
}

// checkCases give, for each check, rows that break it. Where they have no
// comments they get a sent_id and their text. The names are those of all the
// faults found, the check's own first.
var checkCases = map[string]string{
	"empty-column empty-string-in-xpos": "a X 0 root xpos=",
	"empty-sentence":                    "a X 0 root;;",
	"invalid-whitespace":                "a X 0 root xpos=A~B",
	"invalid-whitespace invalid-head":   "a X 0~ root",
	"invalid-whitespace-mwt":            "a~b _ _ _ id=1-2; a X 0 root; b X 1 dep",
	"invalid-word-id":                   "a X 0 root id=01",
	"leading-whitespace":                "a X 0 root lemma=~a",
	"trailing-whitespace":               "a X 0 root lemma=a~",
	"repeated-whitespace":               "a X 0 root lemma=a~~b",
	"misplaced-comment":                 "a X 0 root; # late; b X 1 dep id=2",
	"misplaced-empty-node":              "a X 0 root; e _ _ _ id=1.2",
	"misplaced-word-interval":           "a X 0 root; ab _ _ _ id=1-2; b X 1 dep",
	"overlapping-word-intervals":        "ab _ _ _ id=1-2; a X 0 root; bc _ _ _ id=2-3; b X 1 dep; c X 1 dep",
	"reversed-word-interval":            "ab _ _ _ id=2-1; a X 0 root; b X 1 dep",
	"unicode-normalization":             "e\u0301 X 0 root",
	"word-id-sequence":                  "a X 0 root; b X 1 dep id=1",
	"word-interval-out":                 "ab _ _ _ id=1-2; a X 0 root",

	"deps-self-loop":                      "a X 0 root deps=0:root|1:dep",
	"edeps-only-sometimes":                "a X 0 root;; # sent_id = t; # text = a b; a X 0 root deps=0:root; b X 1 dep deps=1:obj",
	"edeps-identical-to-basic-trees":      "a X 0 root deps=0:root",
	"parallel-id-alt":                     "# sent_id = s; # text = a; # parallel_id = c/1/alt1part1; a X 0 root;; # sent_id = t; # text = a; # parallel_id = c/1/alt1part2; a X 0 root",
	"invalid-parallel-id empty-misc":      "# sent_id = s; # text = a; # parallel_id = c/1~; a X 0 root misc=|",
	"empty-misc":                          "a X 0 root misc=A=b|",
	"empty-misc-key":                      "a X 0 root misc==b",
	"empty-node-nonempty-field":           "a X 0 root deps=0:root; e _ 1 _ id=1.1 deps=1:dep",
	"empty-text":                          "# sent_id = s; # text =; a X 0 root",
	"head-self-loop":                      "a X 0 root; b X 2 dep",
	"invalid-deprel":                      "a X 0 root; b X 1 nmod:a:b",
	"invalid-deps":                        "a X 0 root deps=root",
	"invalid-edeprel":                     "a X 0 root deps=0:root; b X 1 nmod deps=1:nmod:в_том:gen|1:obl:In",
	"invalid-ehead":                       "a X 0 root deps=x:root",
	"invalid-feature":                     "a X 0 root feats=Case=nom",
	"invalid-head":                        "a X _ root",
	"invalid-parallel-id":                 "# sent_id = s; # text = a; # parallel_id = c; a X 0 root",
	"invalid-sent-id missing-sent-id":     "# sent_id = a b; # text = a; a X 0 root",
	"misc-attr-typo":                      "a X 0 root misc=spaceafter=No",
	"misc-extra-space":                    "a X 0 root misc=A=~b",
	"missing-spaceafter":                  "# sent_id = s; # text = ab; a X 0 root; b X 1 dep",
	"missing-text":                        "# sent_id = s; # text_en = a; a X 0 root",
	"multiple-newdoc multiple-newpar":     "# newdoc; # newdoc id = d; # newpar; # newpar 2; # sent_id = s; # text = a; a X 0 root",
	"multiple-sent-id multiple-text":      "# sent_id = s; # sent_id = t; # text = a; # text = a; a X 0 root",
	"multiple-parallel-id":                "# sent_id = s; # text = a; # parallel_id = c/1; # parallel_id = c/2; a X 0 root",
	"multiple-roots":                      "a X 0 root; b X 0 root",
	"mwt-nonempty-field":                  "ab X _ _ id=1-2; a X 0 root; b X 1 dep",
	"non-tree":                            "a X 2 dep; b X 1 dep",
	"non-unique-sent-id":                  "a X 0 root;; # sent_id = s; # text = a; a X 0 root",
	"non-unique-parallel-id":              "# sent_id = s; # text = a; # parallel_id = c/1; a X 0 root;; # sent_id = t; # text = a; # parallel_id = c/1; a X 0 root",
	"nospaceafter-yes":                    "a X 0 root misc=NoSpaceAfter=Yes",
	"parallel-id-alt parallel-id-part":    "# sent_id = s; # text = a; # parallel_id = c/1/alt2part2; a X 0 root",
	"repeated-deps":                       "a X 0 root deps=0:root|0:root",
	"repeated-feature":                    "a X 0 root feats=A=B|A=C",
	"repeated-feature-value":              "a X 0 root feats=A=B,B",
	"repeated-misc":                       "a X 0 root misc=Gloss=a|Gloss=b|X=a|X=b",
	"slash-in-sent-id":                    "# sent_id = a/b/c; # text = a; a X 0 root",
	"spaceafter-empty-node":               "a X 0 root deps=0:root; e _ _ _ id=1.1 deps=1:dep misc=SpaceAfter=No",
	"spaceafter-mwt-node":                 "ab _ _ _ id=1-2; a X 0 root misc=SpaceAfter=No; b X 1 dep",
	"spaceafter-newdocpar":                "a X 0 root misc=SpaceAfter=No;; # newpar; # sent_id = t; # text = a; a X 0 root",
	"spaceafter-value":                    "a X 0 root misc=SpaceAfter=Yes",
	"text-extra-chars":                    "# sent_id = s; # text = a b; a X 0 root",
	"text-form-mismatch text-extra-chars": "# sent_id = s; # text = b; a X 0 root",
	"text-trailing-whitespace":            "# sent_id = s; # text = a~; a X 0 root",
	"unconnected-egraph":                  "a X 0 root deps=0:root; b X 1 dep; c X 1 dep deps=1:obj",
	"unknown-ehead":                       "a X 0 root deps=1.1:dep",
	"unknown-eudeprel":                    "a X 0 root deps=0:root; b X 1 dep deps=1:dobj|1:ref",
	"unknown-head":                        "a X 2 dep",
	"unknown-udeprel":                     "a X 0 root; b X 1 dobj",
	"unknown-upos":                        "a _ 0 root",
	"unsorted-deps":                       "a X 0 root deps=2:dep|0:root; b X 1 dep deps=1:dep",
	"unsorted-deps-2":                     "a X 0 root deps=0:root; b X 1 dep deps=1:obj|1:dep",
	"unsorted-feature-values":             "a X 0 root feats=A=C,B",
	"unsorted-features":                   "a X 0 root feats=B=C|A=C",

	"0-is-not-root enhanced-0-is-not-root":                              "a X 0 dep deps=0:obj",
	"root-is-not-0 enhanced-root-is-not-0":                              "a X 0 root deps=0:root; b X 1 root deps=1:dep|1:root",
	"eorphan-after-empty-node":                                          "a X 0 root deps=0:root; e _ _ _ id=1.1 deps=1:orphan",
	"empty-node-after-eorphan":                                          "a X 0 root deps=0:root; b X 1 orphan deps=1:orphan;; # sent_id = t; # text = a; a X 0 root deps=0:root; e _ _ _ id=1.1 deps=1:dep",
	"right-to-left-conj right-to-left-flat right-to-left-appos":         "a X 4 conj; b X 4 flat; c X 4 appos; d X 0 root",
	"right-to-left-fixed fixed-without-extpos":                          "a X 2 fixed; b X 0 root",
	"right-to-left-goeswith goeswith-gap":                               "a X 2 goeswith; b X 0 root",
	"fixed-gap":                                                         "a X 0 root feats=ExtPos=ADP; b X 1 dep; c X 1 fixed",
	"flat-foreign-upos-feats":                                           "a X 0 root; b X 1 flat:foreign",
	"goeswith-feats goeswith-lemma goeswith-upos goeswith-missing-typo": "a X 0 root; b ADV 1 goeswith lemma=b feats=A=B",
	"goeswith-edeps goeswith-nospace":                                   "a X 0 root deps=0:root misc=SpaceAfter=No; b X 1 goeswith deps=1:dep",
	"leaf-aux-cop leaf-cc leaf-clf":                                     "a X 0 root; b AUX 1 aux; c X 2 cc; d X 3 clf; e X 4 dep; f X 2 dep",
	"leaf-det leaf-mark-case leaf-punct":                                "a X 0 root; b DET 1 det; c X 2 mark; d X 3 dep; . PUNCT 1 punct; e X 5 dep",
	"leaf-fixed":                                                        "a X 0 root feats=ExtPos=ADP; b X 1 fixed; c X 2 dep",
	"leaf-goeswith":                                                     "a X 0 root; b X 1 goeswith; c X 2 dep",
	"obl-should-be-nmod orphan-parent":                                  "a X 0 root; b NOUN 1 obj; c X 2 obl; d X 2 orphan",
	"pron-det-without-prontype verbform-fin-without-mood":               "a PRON 2 nsubj; b VERB 0 root feats=VerbForm=Fin",
	"punct-causes-nonproj":                                              "a X 0 root; b X 1 dep; , PUNCT 1 punct; c X 2 dep",
	"punct-is-nonproj":                                                  "a X 2 dep; b X 0 root; , PUNCT 1 punct",
	"rel-upos-advmod rel-upos-aux rel-upos-cop rel-upos-det":            "a X 0 root; b X 1 advmod; c X 1 aux; d X 1 cop; e X 1 det",
	"rel-upos-case rel-upos-cc rel-upos-mark rel-upos-expl":             "a X 0 root; b NUM 1 case; c NUM 1 cc; d NUM 1 mark; e NUM 1 expl",
	"rel-upos-nummod rel-upos-punct upos-rel-punct":                     "a X 0 root; b PUNCT 1 nummod; c X 1 punct",
	"rel-upos-fixed":                                                    "a X 0 root feats=ExtPos=ADP; b PROPN 1 fixed",
	"too-many-objects too-many-subjects":                                "a X 0 root; b X 1 obj; c X 1 obj; d X 1 nsubj; e X 1 csubj:pass",
	"":                                                                  "a X 0 root; b X 1 nsubj; c X 1 nsubj:outer; d X 1 advmod feats=ExtPos=ADV; e AUX 1 aux; f PART 5 advmod feats=Polarity=Neg; g NOUN 1 obl; h X 7 nsubj:pass; i X 7 obl",
}

func caseText(rows string) string {
	if strings.HasPrefix(rows, "#") {
		return expand(rows) + "\n"
	}
	text, covered := "", 0
	first, _, _ := strings.Cut(expand(rows), "\n\n")
	for line := range strings.Lines(first) {
		f := strings.Split(line, "\t")
		switch {
		case len(f) < 10 || strings.Contains(f[0], "."):
		case covered > 0:
			covered--
		default:
			covered = 2 * strings.Count(f[0], "-")
			text += f[1] + strings.Repeat(" ", 1-strings.Count(f[9], "SpaceAfter=No"))
		}
	}
	return "# sent_id = s\n# text = " + strings.TrimSpace(text) + "\n" + expand(rows) + "\n"
}

func TestEveryCheckCanFail(t *testing.T) {
	valid := caseText("a X 0 root")
	texts := map[string]string{
		"missing-empty-line": strings.TrimSuffix(valid, "\n"),
		"non-unix-newline":   strings.ReplaceAll(valid, "\n", "\r\n"),
		"number-of-columns":  strings.Replace(valid, "\tX", "", 1),
		"pseudo-empty-line":  strings.Replace(valid, "\n\n", "\n \n", 1),
		"invalid-encoding":   strings.Replace(valid, "X", "\xe9", 1),
		"invalid-columns":    "# global.columns = ID\n" + valid,
		"invalid-line":       "\ufeff" + valid + "stray\n" + valid,
		"too-long":           strings.Repeat("#\n", 200_000),
	}
	for want, rows := range checkCases {
		texts[want] = caseText(rows)
	}
	untested := maps.Clone(checks)
	path := filepath.Join(t.TempDir(), "case.conllu")
	for want, text := range texts {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		faults := validate(t, GrammarLevel, path)
		if !slices.Equal(names(faults), slices.Sorted(strings.FieldsSeq(want))) {
			t.Errorf("%.500s\ngot %v, want %s", text, faults, want)
		}
		for name := range strings.FieldsSeq(want) {
			delete(untested, name)
		}
	}
	for _, others := range []map[string]string{listedCases, sudCases} {
		for want := range others {
			for name := range strings.FieldsSeq(want) {
				delete(untested, name)
			}
		}
	}
	delete(untested, noveltyCheck) // it has a test of its own
	if len(untested) > 0 {
		t.Errorf("no case breaks %v", slices.Sorted(maps.Keys(untested)))
	}
}
