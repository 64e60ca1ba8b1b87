package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"rehang/conllu"
	"rehang/internal/files"
	"rehang/internal/testenv"
)

// A job is a command to be timed.
type job struct {
	name, line string
	stage      string // the project that it runs in, if any
	traits     trait
	before     func(*testing.B, *bench, workplace)
}

type trait uint8

const (
	writes  trait = 1 << iota // it changes its project, so it gets a copy
	slow                      // it takes over ten seconds at ten times EWT, where -short leaves it out
	trains                    // it takes minutes on EWT, and -short leaves it out everywhere
	objects                   // it exits with 1 for what it reports, and says nothing else
)

// wantedOn reports whether this run has time for a job with these traits.
func (t trait) wantedOn(c corpus) bool {
	return !testing.Short() || t&trains == 0 && (t&slow == 0 || c.copies == 1)
}

var jobs = []job{
	{name: "demo", line: "demo sample", traits: writes},
	{name: "init", line: "init", traits: writes},
	{name: "import", line: "import ../a.conllu", stage: "empty", traits: writes},
	{name: "import-gold", line: "import --gold ../a.conllu", stage: "empty", traits: writes},
	{name: "import-penn", line: "import ../a.ptb", stage: "empty", traits: writes},
	{name: "import-text", line: "import ../a.txt", stage: "empty", traits: writes | slow},
	{name: "import-changed", line: "import source.conllu", stage: "imported", traits: writes, before: changeSource},
	{name: "import-as", line: "import --as ann ../b.conllu", stage: "imported", traits: writes},
	{name: "assign", line: "assign ann bob cyd --double 20", stage: "imported", traits: writes},
	{name: "parse-project", line: "parse --replace --model english", stage: "imported", traits: writes | slow},
	{name: "undo", line: "undo", stage: "begun", traits: writes},
	{name: "approve", line: "approve --as lead", stage: "waiting", traits: writes},
	{name: "invite", line: "invite cyd ../key.pub", stage: "empty", traits: writes},
	{name: "feedback", line: "feedback", stage: "corrected", traits: slow},
	{name: "relearn", line: "relearn", stage: "corrected", traits: writes | slow},
	{name: "reconvert", line: "reconvert", stage: "converted", traits: writes},

	{name: "status", line: "status", stage: "worked"},
	{name: "log", line: "log", stage: "worked"},
	{name: "log-sentence", line: "log #1", stage: "worked"},
	{name: "review", line: "review --as bob", stage: "worked"}, // the search, which finds nothing to show
	{name: "export-auto", line: "export auto", stage: "worked"},
	{name: "export-gold", line: "export gold", stage: "worked"},
	{name: "write-back", line: "export gold --write-back source.conllu", stage: "worked", traits: writes},
	{name: "release", line: "release --name en_sample out", stage: "worked", traits: writes | objects},
	{name: "agree-project", line: "agree", stage: "worked"},
	{name: "search-project", line: "search --count deprel=nsubj", stage: "worked"},
	{name: "rewrite-project", line: "rewrite --yes ../titles.grs", stage: "worked", traits: writes},
	{name: "standard", line: "standard", stage: "worked"},
	{name: "rulings", line: "rulings add --form of --label case Always.", stage: "worked", traits: writes}, // it checks the gold
	{name: "guidelines", line: "guidelines --to html", stage: "worked"},
	{name: "train-project", line: "train --preset quick --fresh", stage: "worked", traits: writes | trains},
	{name: "check", line: "check", stage: "worked"},
	{name: "backup", line: "backup ../copy.db", stage: "worked"},
	{name: "dump", line: "backup --text ../copy.jsonl", stage: "worked", traits: slow},
	{name: "restore", line: "restore ../copy.db", stage: "empty", traits: writes, before: backUp("copy.db")},
	{name: "restore-dump", line: "restore ../copy.jsonl", stage: "empty", traits: writes | slow, before: backUp("copy.jsonl", "--text")},

	{name: "view", line: "view a.conllu"},
	{name: "convert", line: "convert a.ptb"},
	{name: "tregex", line: "tregex --count NP<PP a.ptb"},
	{name: "train", line: "train --preset quick -o a.model a.conllu", traits: trains},
	{name: "parse", line: "parse a.conllu", traits: slow},
	{name: "parse-text", line: "parse a.txt", traits: slow},
	{name: "eval", line: "eval a.conllu b.conllu"},
	{name: "agree", line: "agree a.conllu b.conllu"},
	{name: "validate", line: "validate --level 2 a.conllu"},
	{name: "inventory", line: "inventory draft a.conllu"},
	{name: "repair", line: "repair a.conllu"},
	{name: "search", line: "search --count deprel=nsubj a.conllu"},
	{name: "rewrite", line: "rewrite titles.grs a.conllu"},
	{name: "lexicon", line: "lexicon a.conllu"},
	{name: "lexicon-json", line: "lexicon --json a.conllu"},
	{name: "suspects-no-parser", line: "suspects --no-parser a.conllu", traits: slow},
	{name: "suspects", line: "suspects a.conllu", traits: trains},
	{name: "profile", line: "profile a.conllu b.conllu"},
	{name: "profile-report", line: "profile a.conllu b.conllu -o report"},
	{name: "authors", line: "authors people.conllu --names names.tsv -o labelled.conllu"},
	{name: "study-mix", line: "study mix --base a.conllu --add people.conllu --weights 0,1", traits: trains},
	{name: "study-groups", line: "study groups people.conllu --by group --author author --splits 2 --folds 2", traits: trains},
}

// onScreen are the commands that BenchmarkScreens and BenchmarkCrowd time.
var onScreen = []string{"annotate", "adjudicate", "edit", "serve"}

func TestEveryCommandIsTimed(t *testing.T) {
	for _, cmd := range newRoot(new(bool)).Commands() {
		runs := func(j job) bool { return strings.Fields(j.line)[0] == cmd.Name() }
		waitsOnNetwork := cmd.Name() == "fetch"
		if cmd.GroupID != "" && !waitsOnNetwork && !slices.ContainsFunc(jobs, runs) && !slices.Contains(onScreen, cmd.Name()) {
			t.Errorf("no benchmark times %s", cmd.Name())
		}
	}
}

// writeInputs makes the files that only commands need.
func (be *bench) writeInputs() {
	text := func(name, text string) {
		be.write(name, 1, func(w io.Writer, _ int) error { _, err := io.WriteString(w, text); return err })
	}
	shared := func(name, source string, copies int) {
		data, err := os.ReadFile(testenv.Shared(be.tb, source))
		be.must(err)
		be.write(name, copies, func(w io.Writer, _ int) error { _, err := w.Write(data); return err })
	}
	text("titles.grs", "rule r { pattern { e: H -[appos]-> D } commands { e.label = list } }")
	text("key.pub", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA sample\n")
	shared("names.tsv", "data/study/us-ssa-1880-2020.tsv", 1)
	shared("a.ptb", be.penn, be.copies)
	be.copyTreebank("penn-gold.conllu", be.pennGold, func(int, *conllu.Sentence) {})
	be.copyTreebank("people.conllu", be.conllu, func(i int, s *conllu.Sentence) {
		author := i / 5
		s.SetMeta("author", fmt.Sprint([]string{"Mary", "John"}[author%2], " Sample", author))
		s.SetMeta("group", strconv.Itoa(author%2))
	})
	be.write("a.txt", 1, func(w io.Writer, _ int) error {
		for s, err := range files.Sentences(filepath.Join(be.dir, "a.conllu")) {
			if err != nil {
				return err
			}
			fmt.Fprintln(w, s.Text())
		}
		return nil
	})
}

// BenchmarkCommands times the program as a whole. Peak memory needs GNU time.
func BenchmarkCommands(b *testing.B) {
	for _, c := range corpora {
		b.Run(c.name, func(b *testing.B) {
			be := newBench(b, c)
			be.writeInputs()
			for _, j := range jobs {
				if j.traits.wantedOn(c) {
					b.Run(j.name, func(b *testing.B) { be.time(b, j) })
				}
			}
		})
	}
}

func (be *bench) time(b *testing.B, j job) {
	var cpu time.Duration
	peak := filepath.Join(be.dir, "peak")
	for b.Loop() {
		b.StopTimer()
		w := be.folderFor(b, j)
		if j.before != nil {
			j.before(b, be, w)
		}
		cmd := w.command(j.line)
		// A child's own count of its peak starts from this process's.
		if gnuTime, err := exec.LookPath("time"); err == nil && runtime.GOOS == "linux" {
			cmd.Path, cmd.Args = gnuTime, append([]string{"time", "-q", "-f", "%M", "-o", peak}, cmd.Args...)
		}
		var messages strings.Builder
		cmd.Stderr = &messages
		b.StartTimer()
		if err := cmd.Run(); err != nil && (j.traits&objects == 0 || messages.Len() > 0) {
			b.Fatalf("%v: %s", err, &messages)
		}
		cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	be.reportCPU(b, cpu)
	if text, err := os.ReadFile(peak); err == nil {
		reportPeak(b, string(text))
	}
}

func (be *bench) reportCPU(b *testing.B, cpu time.Duration) {
	b.ReportMetric(float64(cpu)/float64(b.N)/float64(be.g), "G/op")
}

func (be *bench) folderFor(b *testing.B, j job) workplace {
	switch {
	case j.traits&writes != 0:
		return be.project(b, j.stage)
	case j.stage != "":
		return be.stage(b, j.stage)
	}
	return be.workplace
}

// changeSource puts the second annotator's version in the place of the imported file.
func changeSource(_ *testing.B, _ *bench, w workplace) { w.takeSource("b.conllu") }

// backUp makes a backup of the worked project, unless an earlier job has.
func backUp(name string, flags ...string) func(*testing.B, *bench, workplace) {
	return func(b *testing.B, be *bench, _ workplace) {
		if _, err := os.Stat(filepath.Join(be.dir, name)); err != nil {
			be.stage(b, "worked").run("backup ../" + name + " " + strings.Join(flags, " "))
		}
	}
}
