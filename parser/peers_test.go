package parser_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"rehang/agreement"
	"rehang/internal/files"
	"rehang/internal/testenv"
	"rehang/parser"
)

// needs skips a benchmark unless a command succeeds.
func needs(b *testing.B, what string, command ...string) {
	if err := exec.Command(command[0], command[1:]...).Run(); err != nil {
		b.Skipf("needs %s on the PATH: %v", what, err)
	}
}

// seconds runs a peer's script, and returns the numbers that it prints last.
func seconds(b *testing.B, interpreter, script string, args ...string) (numbers []float64) {
	out, err := exec.Command(interpreter, append([]string{filepath.Join("testdata", "peers", script)}, args...)...).Output()
	if err != nil {
		b.Fatalf("%s: %v", script, err)
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	for field := range strings.FieldsSeq(lines[len(lines)-1]) {
		numbers = append(numbers, must(strconv.ParseFloat(field, 64)))
	}
	return numbers
}

// BenchmarkSpaCy parses the words of EWT train on one core. rehang's time is the
// CPU time of its whole process; spaCy's leaves out loading and reading.
func BenchmarkSpaCy(b *testing.B) {
	needs(b, "a Python with spaCy and en_core_web_sm", "python3", "-c", "import en_core_web_sm")
	input, sentences := testenv.Shared(b, "data/ewt/train.conllu"), shared(b, "ewt/train")
	program, quick := filepath.Join(b.TempDir(), "rehang"), filepath.Join(b.TempDir(), "quick.model")
	if out, err := exec.Command("go", "build", "-o", program, "rehang/cmd/rehang").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	if err := train(sentences, parser.Options{}).Save(quick); err != nil {
		b.Fatal(err)
	}
	parse := func(model string, env ...string) (cpu, wall float64) {
		cmd, began := exec.Command(program, "parse", "--model", model, input), time.Now()
		cmd.Env = append(os.Environ(), env...)
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), time.Since(began).Seconds()
	}
	words := 0.
	for _, s := range sentences {
		words += float64(len(s.Words))
	}
	for b.Loop() {
		english, oneCore := parse("english", "GOMAXPROCS=1")
		_, twoCores := parse("english", "GOMAXPROCS=2")
		narrow, _ := parse("english", "GOMAXPROCS=1", "GODEBUG=cpu.avx512f=off,cpu.avxvnni=off")
		small, _ := parse(quick, "GOMAXPROCS=1")
		b.ReportMetric(words/seconds(b, "python3", "spacy_parse.py", input)[0], "spaCy-words/s")
		b.ReportMetric(words/english, "english-words/s")
		b.ReportMetric(words/narrow, "english-AVX2-words/s")
		b.ReportMetric(words/small, "quick-words/s")
		b.ReportMetric(oneCore/twoCores, "x-on-two-cores")
	}
	b.Log("kernels:", parser.Kernels())
}

// BenchmarkUDPipe trains UDPipe 1's tagger and parser with their defaults, and
// scores them as BenchmarkTrain scores rehang: from the word forms alone.
func BenchmarkUDPipe(b *testing.B) {
	needs(b, "an R with udpipe", "Rscript", "-e", "library(udpipe)")
	for _, t := range treebanks {
		if t.sentences > 0 || t.name == "ewt" { // EWT would take an hour
			continue
		}
		b.Run(t.name, func(b *testing.B) {
			path := func(name string) string { return testenv.Shared(b, "data/"+name+".conllu") }
			output, g := filepath.Join(b.TempDir(), "parsed.conllu"), testenv.Yardstick(b).Seconds()
			for b.Loop() {
				times := seconds(b, "Rscript", "udpipe.R", path(t.train), path(t.dev), output)
				e := agreement.Evaluate(shared(b, t.dev), must(files.ReadSentences(output)), agreement.Options{})
				b.ReportMetric(e.LAS.F1(), "LAS")
				b.ReportMetric(times[0]/g, "G/op")
				b.ReportMetric(float64(e.Words())/times[1], "words/s")
			}
		})
	}
}
