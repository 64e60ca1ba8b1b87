package parser_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"rehang/agreement"
	"rehang/conllu"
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

func build(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "rehang")
	if out, err := exec.Command("go", "build", "-o", program, "rehang/cmd/rehang").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return program
}

// timeParse returns the seconds that the whole parse command takes.
func timeParse(b *testing.B, program, model, input string, env ...string) (cpu, wall float64) {
	cmd, began := exec.Command(program, "parse", "--model", model, input), time.Now()
	cmd.Env = append(os.Environ(), env...)
	if err := cmd.Run(); err != nil {
		b.Fatal(err)
	}
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), time.Since(began).Seconds()
}

func wordsIn(sentences []*conllu.Sentence) (words float64) {
	for _, s := range sentences {
		words += float64(len(s.Words))
	}
	return words
}

// BenchmarkTransformers runs RoBERTa base over every fifth sentence of EWT dev, on
// one core: as english-large, in spaCy, and its ten layers alone in ONNX Runtime.
// The peers' times leave out loading and reading, as does that of rehang's encoder.
func BenchmarkTransformers(b *testing.B) {
	needs(b, "a Python with en_core_web_trf, transformers, onnx and onnxruntime", "python3", "-c", "import en_core_web_trf, transformers, onnx, onnxruntime")
	encoder := fetched(b, parser.EnglishEncoder)
	var sentences []*conllu.Sentence
	for run := range slices.Chunk(shared(b, "ewt/dev"), 5) {
		sentences = append(sentences, run[0])
	}
	program, input, words := build(b), filepath.Join(b.TempDir(), "input.conllu"), wordsIn(sentences)
	must(0, files.Write(input, func(w io.Writer) error { return conllu.WriteAll(w, sentences) }))
	for b.Loop() {
		command, _ := timeParse(b, program, "english-large", input, "GOMAXPROCS=1")
		began := testenv.CPUTime()
		must(encoder.Remember(b.Context(), sentences, parser.MemoryOptions{Workers: 1}))
		b.ReportMetric(words/(testenv.CPUTime()-began).Seconds(), "encoder-words/s")
		b.ReportMetric(words/command, "english-large-words/s")
		b.ReportMetric(words/seconds(b, "python3", "onnx_encode.py", "FacebookAI/roberta-base", "10", input, b.TempDir())[1], "ONNX-words/s")
		b.ReportMetric(words/seconds(b, "python3", "spacy_parse.py", input, "en_core_web_trf")[0], "spaCy-words/s")
	}
	b.Log("kernels:", parser.Kernels())
}

// BenchmarkSpaCy parses the words of EWT train on one core. rehang's time is the
// CPU time of its whole process; spaCy's leaves out loading and reading.
func BenchmarkSpaCy(b *testing.B) {
	needs(b, "a Python with spaCy and en_core_web_sm", "python3", "-c", "import en_core_web_sm")
	input, sentences := testenv.Shared(b, "data/ewt/train.conllu"), shared(b, "ewt/train")
	program, quick := build(b), filepath.Join(b.TempDir(), "quick.model")
	if err := train(sentences, parser.Options{}).Save(quick); err != nil {
		b.Fatal(err)
	}
	parse := func(model string, env ...string) (cpu, wall float64) {
		return timeParse(b, program, model, input, env...)
	}
	words := wordsIn(sentences)
	for b.Loop() {
		english, oneCore := parse("english", "GOMAXPROCS=1")
		_, twoCores := parse("english", "GOMAXPROCS=2")
		narrow, _ := parse("english", "GOMAXPROCS=1", "GODEBUG=cpu.avx512f=off,cpu.avxvnni=off")
		small, _ := parse(quick, "GOMAXPROCS=1")
		b.ReportMetric(words/seconds(b, "python3", "spacy_parse.py", input, "en_core_web_sm")[0], "spaCy-words/s")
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
