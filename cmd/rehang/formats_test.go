package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rehang/campaign"
	"rehang/campaign/sitting"
	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/sample"
	"rehang/internal/testenv"
	"rehang/store"
	"rehang/treebank"
)

// What users stored with a release must open, whole, in every later one. So
// testdata/formats has a project of each format, with its model and what it
// held. Never change those of a release. For a new format, add a folder:
//
//	go test ./cmd/rehang -run TestEveryFormat -fixture 2
var fixture = flag.String("fixture", "", "first write testdata/formats/`NAME` afresh")

func TestEveryFormatOpensWhole(t *testing.T) {
	root := filepath.Join("testdata", "formats")
	if *fixture != "" {
		writeFixture(t, filepath.Join(root, *fixture))
	}
	folders, err := os.ReadDir(root)
	if err != nil || !slices.ContainsFunc(folders, func(e os.DirEntry) bool { return e.Name() == fmt.Sprint(store.Format) }) {
		t.Fatalf("there is no fixture of format %d (%v)", store.Format, err)
	}
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			t.Parallel()
			s := site{workplace{t, filepath.Join(root, folder.Name()), "rehang"}}.copy(t)
			// As it lies on someone's disk, and from each kind of backup.
			s.unzip("rehang.db")
			s.unzip("dump.jsonl")
			for _, line := range []string{"check", "restore rehang.db.gz", "restore dump.jsonl"} {
				s.run(line)
				for line, name := range fixtureOutputs {
					if s.run(line) != s.read(name) {
						t.Errorf("rehang %s does not give %s", line, name)
					}
				}
				if dump := s.run("backup --text -"); folder.Name() == fmt.Sprint(store.Format) && dump != s.read("dump.jsonl") {
					t.Error("the dump has changed")
				} else if missing := lostRecord(t, s.read("dump.jsonl"), dump); missing != "" {
					t.Errorf("the upgrade has lost %s", missing)
				}
			}
			s.prints("standard", `sd-to-ud +\d+  pass through it`)
			s.prints("rulings", `On owl as dep: a sample answer`)
			if folder.Name() != "1" {
				s.prints("rulings 2", `(?s)Reworded\..*First\..*Waiting`)
				s.prints("status --json", `(?s)"unapproved": 1,.*"sent_back": 1,`)
			}
			// Other processors may round otherwise.
			s.run("parse -o again.conllu latest.conllu")
			s.prints("eval --json parsed.conllu again.conllu", `"las_full": (100|9\d)`)
			s.run("undo")
			s.run("check")
		})
	}
}

var fixtureOutputs = map[string]string{"export gold": "gold.conllu", "export latest": "latest.conllu"}

// lostRecord returns a line of an old dump that a newer one lacks, but for what
// an upgrade derives, or "".
func lostRecord(t *testing.T, old, now string) string {
	isOldWork := map[string]bool{} // such a file becomes a source
	essence := func(text string) string {
		var line dumpLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatal(err)
		}
		if rev := line.Revision; rev != nil {
			rev.Kind, rev.Word = 0, 0
		}
		if s := line.Sentence; s != nil {
			s.Version, s.History, s.Layers, s.Gold, s.Disputed, s.Witnesses = 0, s.History[:1], nil, nil, false, nil
			s.Copies = nil
			if s.File == "" || isOldWork[s.File] {
				s.File, s.Imported = "", 0
			}
		}
		if step := line.Step; step != nil {
			step.Rewrite = nil
			for i := range step.Files {
				step.Files[i].Standard = 0
			}
		}
		if step := line.Step; step != nil && step.Work != nil {
			step.Files = nil
			for _, f := range step.Work {
				isOldWork[f.Path] = true
			}
		}
		data, _ := json.Marshal(line) // it was JSON just now
		return string(data)
	}
	for text := range strings.Lines(old) {
		essence(text) // the steps come last
	}
	kept := map[string]bool{}
	for text := range strings.Lines(now) {
		kept[essence(text)] = true
	}
	for text := range strings.Lines(old) {
		if !kept[essence(text)] {
			return text
		}
	}
	return ""
}

func (s site) unzip(name string) {
	zipped, err := files.Open(s.path(name + ".gz"))
	s.must(err)
	defer zipped.Close() //nolint:errcheck // only read
	s.must(files.Write(s.path(name), func(w io.Writer) error { _, err := io.Copy(w, zipped); return err }))
}

// A field that is added to a record fails this until there is a fixture that has it.
func TestTheLatestFixtureHasEveryKindOfRecord(t *testing.T) {
	dump, err := files.ReadText(filepath.Join("testdata", "formats", fmt.Sprint(store.Format), "dump.jsonl.gz"))
	if err != nil {
		t.Fatal(err)
	}
	used := map[string]bool{"Step.Staging": true, "Step.Rules": true} // a dump has no unfinished step, and only format 1 had the other
	for action := treebank.Edit; action <= treebank.Bulk; action++ {
		used[fmt.Sprint("action ", action)] = false
	}
	for kind := treebank.Flag; kind <= treebank.SendBack; kind++ {
		used[fmt.Sprint("note ", kind)] = false
	}
	for hold := treebank.NeedsApproval; hold <= treebank.SentBack; hold++ {
		used[fmt.Sprint("hold ", hold)] = false
	}
	for text := range strings.Lines(dump) {
		var line dumpLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatal(err)
		}
		noteUse(used, reflect.ValueOf(line))
		switch {
		case line.Revision != nil:
			used[fmt.Sprint("action ", line.Revision.Action)] = true
		case line.Note != nil:
			used[fmt.Sprint("note ", line.Note.Kind)] = true
		case line.Sentence != nil:
			used[fmt.Sprint("hold ", line.Sentence.Held)] = true
		}
	}
	maps.DeleteFunc(used, func(_ string, used bool) bool { return used })
	if len(used) > 0 {
		t.Errorf("it has no %q", slices.Sorted(maps.Keys(used)))
	}
}

// noteUse records, for each field under v, whether it has ever had a value.
func noteUse(used map[string]bool, v reflect.Value) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			noteUse(used, v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if name := v.Type().Name() + "." + field.Name; field.IsExported() {
				used[name] = used[name] || !value.IsZero()
				noteUse(used, value)
			}
		}
	}
}

// writeFixture runs a small campaign in which everything happens.
func writeFixture(t *testing.T, dir string) {
	s := site{workplace{t, t.TempDir(), "rehang"}}
	write := func(name string, sentences []*conllu.Sentence) {
		s.must(files.Write(s.path(name), func(w io.Writer) error { return conllu.WriteAll(w, sentences) }))
	}
	run := func(lines ...string) {
		for _, line := range lines {
			s.run(line)
		}
	}
	for _, name := range []string{"ptb-traces-gapping.ptb", "conllu-plus.conllu", "heads-unset.conllu"} {
		data, err := os.ReadFile(testenv.Input(name))
		s.must(err)
		s.must(os.WriteFile(s.path(name), data, 0o666))
	}
	s.must(os.WriteFile(s.path("guess.grs"), []byte("rule guess_r { pattern { e: H -[vocative]-> D } commands { e.label = dep } }"), 0o666))
	s.must(os.WriteFile(s.path("text.txt"), []byte("It rains. We stay in.\n"), 0o666))
	gold := sample.Gold()
	write("a.conllu", gold)
	stranger := &conllu.Sentence{Words: []conllu.Word{{Form: "Elsewhere", Deprel: "root"}}} // in no file of the project's
	write("b.conllu", append(sample.Second()[:6:6], stranger))
	write("gold.conllu", gold[6:])
	for _, name := range []string{"Owl", "Frog"} { // for the rewrite to change
		write(name+".conllu", []*conllu.Sentence{{Words: []conllu.Word{{Form: name, Head: 2, Deprel: "vocative"}, {Form: "wait", Deprel: "root"}}}})
	}
	for name, label := range map[string]string{"Waiting": "nsubj", "Breaking": "subject", "Returning": "obj"} { // to be held
		write(name+".conllu", []*conllu.Sentence{{Comments: []string{"# sent_id = " + name}, Words: []conllu.Word{
			{Form: name, UPOS: "NOUN", Head: 2, Deprel: label}, {Form: "helps", UPOS: "VERB", Deprel: "root"},
		}}})
	}
	run("init --scheme sd --language xx", "import ptb-traces-gapping.ptb", "rewrite --yes sd-to-ud",
		"import a.conllu", "import --gold gold.conllu", "assign ann bob --everyone --scratch 30", "assign cyd --practice --words 20",
		"import --as ann a.conllu", "import --as bob b.conllu", "import conllu-plus.conllu heads-unset.conllu", "import text.txt")
	s.annotate(gold[0].ID())
	write("a.conllu", gold[:len(gold)-1])
	settings := strings.NewReplacer(`order = "corpus"`, `order = "uncertain"`, "\napproval = []", "\napproval = [\"eve\"]")
	s.must(os.WriteFile(s.path("rehang.toml"), []byte(settings.Replace(s.read("rehang.toml"))), 0o666))
	run("import --as eve --add Waiting.conllu Breaking.conllu Returning.conllu",
		"rulings add --pattern pattern{H-[nsubj]->D} --node D --label nsubj --against deprel=aux:pass --sentence Waiting --word 1 First.",
		"rulings edit 2 Reworded.", "rulings add Second.", "rulings withdraw 3")
	s.sendBack("Returning", "eve")
	run("import a.conllu", "rewrite --yes guess.grs", "import Owl.conllu", "import --rewrites none Frog.conllu", "rewrite --yes --one-off guess.grs",
		"train --preset quick", "train --preset quick", "parse", "assign dee", "undo",
		"export gold -o gold.out", "export latest -o latest.conllu", "parse -o parsed.conllu latest.conllu",
		"backup rehang.db.gz", "backup --text dump.jsonl.gz")

	models, err := filepath.Glob(s.path("models/*.model"))
	s.must(err)
	kept := map[string]string{"gold.conllu": "gold.out"}
	for _, name := range []string{
		"rehang.toml", "rehang.db.gz", "dump.jsonl.gz", "latest.conllu", "parsed.conllu", "models/" + filepath.Base(models[len(models)-1]),
	} {
		kept[name] = name
	}
	s.must(os.RemoveAll(dir))
	s.must(os.MkdirAll(filepath.Join(dir, "models"), 0o777))
	for name, from := range kept {
		s.must(os.WriteFile(filepath.Join(dir, name), []byte(s.read(from)), 0o666))
	}
}

func (s site) find(sentID string) (*campaign.Project, treebank.ID) {
	p, err := campaign.Open(s.dir)
	s.must(err)
	ids, err := p.Find(sentID)
	s.must(err)
	return p, ids[0]
}

func (s site) sendBack(sentID, to string) {
	p, id := s.find(sentID)
	lead := sitting.Begin(p, "lead", campaign.Adjudicator)
	defer lead.Close()
	s.must(lead.Note(id, treebank.Note{Kind: treebank.SendBack, To: to, Word: 1, Text: "a sample note"}))
}

// annotate does at one sentence, and the next, all that people do in the editor.
func (s site) annotate(sentID string) {
	p, id := s.find(sentID)
	ann, lead := sitting.Begin(p, "ann", campaign.Annotator), sitting.Begin(p, "lead", campaign.Adjudicator)
	defer ann.Close()
	defer lead.Close()
	task, err := ann.Open(id)
	s.must(err)
	s.must(act(ann, task.ID, task.Sentence, []treebank.Action{treebank.Edit, treebank.Undo, treebank.Redo, treebank.Edit, treebank.Finish}))
	for kind := treebank.Withdraw; kind > treebank.Flag; kind-- {
		s.must(ann.Note(task.ID, treebank.Note{Kind: treebank.Flag, Word: 1, Text: "a sample question"}))
		by := map[bool]*sitting.Sitting{true: ann, false: lead}[kind == treebank.Withdraw]
		s.must(by.Note(task.ID, treebank.Note{Kind: kind, Text: "a sample answer", Label: "dep", Form: "owl"}))
	}
	s.must(lead.Save(treebank.Change{ID: task.ID, Sentence: task.Sentence, Action: treebank.Finish, Finished: true}))
	s.must(lead.Save(treebank.Change{ID: task.ID, Sentence: task.Sentence, Kind: treebank.Decided, Word: 1}))
	s.must(lead.Save(treebank.Change{ID: task.ID, Sentence: task.Sentence, Action: treebank.Finish, Finished: true}))
	s.must(ann.Note(task.ID, treebank.Note{Kind: treebank.Flag, Text: "an open question"}))
	// A record such as a training with an encoder leaves.
	s.must(p.AddTraining(&campaign.Training{
		Scheme: "ud", Recipe: store.Recipe{Preset: "quick", Start: "v1", Encoder: "sample", Afresh: true}, Errors: 2, ErrorsAgainst: 1, AllGold: true, Standby: true,
		Other: &store.RunnerUp{Encoder: "other", Preset: "quick", LAS: 1, Errors: 3, ClearlyWorse: true},
	}))
	_, err = lead.Split(task.After, 3)
	s.must(err)
}
