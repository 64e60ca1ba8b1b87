package study

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rehang/conllu"
	"rehang/corpus/metadata"
)

func TestReadByline(t *testing.T) {
	for field, want := range map[string]string{
		"Jane Sample":                               "unsettled Jane",
		"By JANE Q. SAMPLE":                         "unsettled JANE",
		"Sample, Jane Q.":                           "unsettled Jane",
		"Dr. Jane Sample, Ph.D.":                    "unsettled Jane",
		"John Sample, Jr.":                          "unsettled John",
		"P. Scott Sample":                           "unsettled Scott",
		"Al Sample":                                 "unsettled Al",
		"Jane Sample (with notes by John and Jo)":   "unsettled Jane",
		"Jane Sample, Example University":           "unsettled Jane",
		"Jane Sample Staff Reporter of The Example": "unsettled Jane",
		"Jane":                         "unsettled Jane",
		"李 明":                          "unsettled 李",
		"H.P. Sample":                  "initials ",
		"MJ Sample":                    "initials ",
		"N S Sample":                   "initials ",
		"Dr. Sample":                   "initials ",
		"jsample42":                    "handle ",
		"Jane Sample and John Example": "joint ",
		"Jane Sample, John Example":    "joint ",
		"Sample, Jane; Example, John":  "joint ",
		"Jane & John Sample":           "joint ",
		"Jane Sample et al.":           "joint ",
		"Jane Sample,and others (see)": "joint ",
		"The Example Gazette":          "no person ",
		"Example Institute":            "no person ",
		"Anonymous":                    "no person ",
		"???":                          "no person ",
	} {
		if _, first, status := readByline(field); string(status)+" "+first != want {
			t.Errorf("%q: got %s %s, want %s", field, status, first, want)
		}
	}
}

func FuzzReadByline(f *testing.F) {
	f.Add("Sample, Jane Q. (ed.) and others")
	f.Fuzz(func(t *testing.T, field string) {
		if person, first, status := readByline(field); (first != "") != (status == Unsettled) || !strings.Contains(person, first) {
			t.Errorf("%q, %q, %s", person, first, status)
		}
	})
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadNames(t *testing.T) {
	for text, want := range map[string]string{
		"name\tfemale\tmale\njosé\t12\t1200\n":                         "{12 1200}",
		"Births;;\r\nMale;First Name;Female\r\n1.200;JOSE;12\r\n":      "{12 1200}",
		"Jose,M,1000\nJose,F,12\nJose,M,200\n":                         "{12 1200}",
		"year,name,sex,count\n1990,Jose,M,\"1,200\"\n1991,Jose,F,12\n": "{12 1200}",
		"jose,,1200\n":                      "{0 1200}",
		"name,female,male\njose,0.5,1\n":    `:2: "0.5" is not a whole number`,
		"name,female,male\njose,12,-1\n":    `:2: "-1" is not a whole number`,
		"name,rank,year\njose,1,1990\n":     ":1: the header needs",
		"jose\nmaria\n":                     ":1: ",
		"jose,1200\n":                       ":1: a cell is missing",
		"female,male,total\n12,1200,1212\n": ":1: ",
		"name,female,male\n12,1200,1212\n":  `:2: "12" is not a name`,
		"name,female,male\n":                "there are no names",
	} {
		l, err := ReadNames("list", write(t, filepath.Join(t.TempDir(), "names.csv"), text))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(l.Lookup("José-Luis"))
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "yob1990.txt"), "Kim,F,30\r\nKim,M,5\r\n")
	write(t, filepath.Join(dir, "yob1991.txt"), "Kim,M,5\r\n")
	write(t, filepath.Join(dir, "ReadMe.pdf"), "%PDF")
	if l, err := ReadNames("years", dir); err != nil || l.Lookup("kim").Ambiguity() != 0.25 {
		t.Errorf("a folder of years: %v, %v", l, err)
	}
}

func TestDecisionsIgnoreHowAccentsAreComposed(t *testing.T) {
	d, err := OpenDecisions(write(t, filepath.Join(t.TempDir(), "manual.csv"), "author,label\nZoe\u0308 Sample,F\n"), false)
	if err != nil || d.Get("Zo\u00eb Sample") != Female {
		t.Errorf("the decision was not found: %v", err)
	}
}

func TestLabelAuthors(t *testing.T) {
	var corpus []*conllu.Sentence
	for _, doc := range []string{"Jane One", "Kim Two", "Sam Three", "Jane Four", "Jane Four|male", "=@x1", "Jane One and Jo Five", ""} {
		field, declared, _ := strings.Cut(doc, "|")
		for i := range 2 {
			corpus = append(corpus, &conllu.Sentence{Words: []conllu.Word{{Form: "Hi", Deprel: "root"}}})
			if i == 0 {
				corpus[len(corpus)-1].Comments = []string{"# newdoc", "# meta::author = " + field, "# gender = " + declared}
			}
		}
	}
	path := write(t, filepath.Join(t.TempDir(), "manual.csv"), "Our rulings\nAuthor;Gender;Why\nJANE FOUR;F;a guess\n")
	opts := AuthorOptions{Author: "author", Label: "gender", MaxAmbiguity: 0.5, Lists: []*NameList{
		{"us", map[string]NameCount{"jane": {99, 1}, "kim": {70, 30}, "sam": {1, 9}}},
		{"uk", map[string]NameCount{"jane": {50, 0}, "kim": {9, 1}, "sam": {5, 5}}},
	}}
	label := func(wantLabels, wantSteps string) {
		t.Helper()
		var err error
		if opts.Decisions, err = OpenDecisions(path, false); err != nil {
			t.Fatal(err)
		}
		r, err := LabelAuthors(corpus, opts)
		if err != nil {
			t.Fatal(err)
		}
		r.Write(corpus)
		labels, _ := metadata.Supplement{}.Values(corpus, "gender")
		sources, _ := metadata.Supplement{}.Values(corpus, "gender_source")
		var got, steps []string
		for i := 1; i < len(corpus); i += 2 {
			got = append(got, strings.TrimSpace(labels[i]+" "+sources[i]))
		}
		for _, s := range r.Steps {
			steps = append(steps, fmt.Sprint(s.Documents))
		}
		if strings.Join(got, ",") != wantLabels || strings.Join(steps, " ") != wantSteps {
			t.Errorf("got %q and %v, want %s and %s", got, steps, wantLabels, wantSteps)
		}
	}
	label("F first name in us and uk,F first name in us and uk,,M declared,M declared,,,", "8 7 7 6 5 4 4")

	// Labelled again, guesses do not pass for declared, and decisions count.
	opts.MaxAmbiguity = 0.2
	for field, decision := range map[string]string{"=@x1": "X", "Jane One": SetAside} {
		if err := opts.Decisions.Set(field, decision); err != nil {
			t.Fatal(err)
		}
	}
	label(",,,M declared,M declared,X manual,,", "8 7 6 5 5 3 3")
	if saved, _ := os.ReadFile(path); !strings.HasPrefix(string(saved), "Our rulings\nAuthor;Gender;Why\nJANE FOUR;F;a guess\n") || !strings.Contains(string(saved), "\n'=@x1;X\n") {
		t.Errorf("saved %q", saved)
	}
}
