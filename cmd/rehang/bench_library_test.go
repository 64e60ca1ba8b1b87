package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	"rehang/agreement"
	"rehang/conllu"
	"rehang/converter"
	"rehang/converter/penn"
	"rehang/converter/tregex"
	"rehang/internal/files"
	"rehang/internal/testenv"
	"rehang/parser"
)

// The library's entry points. Each prepares its input, and returns the call to be timed.
var calls = []struct {
	name    string
	traits  trait
	prepare func(*testing.B, *bench) func() error
}{
	{"conllu-read", 0, func(_ *testing.B, be *bench) func() error {
		return be.reading("a.conllu", func(r io.Reader) error { _, err := conllu.ReadAll(r, "a"); return err })
	}},
	{"conllu-stream", 0, func(_ *testing.B, be *bench) func() error {
		return be.reading("a.conllu", func(r io.Reader) error {
			for _, err := range conllu.NewReader(r, "a").All() {
				if err != nil {
					return err
				}
			}
			return nil
		})
	}},
	{"conllu-write", 0, func(_ *testing.B, be *bench) func() error {
		sentences := be.sentences("a.conllu")
		return func() error { return conllu.WriteAll(io.Discard, sentences) }
	}},
	{"converter-stream", 0, func(b *testing.B, be *bench) func() error {
		return be.reading("a.ptb", func(r io.Reader) error {
			c, err := converter.New(converter.Options{Scheme: converter.UD})
			if err == nil {
				_, err = c.Stream(b.Context(), penn.NewReader(r, "a"), io.Discard, "a-")
			}
			return err
		})
	}},
	{"tregex-search", 0, func(b *testing.B, be *bench) func() error {
		return be.reading("a.ptb", func(r io.Reader) error {
			pattern, err := tregex.Compile("NP < PP")
			if err == nil {
				_, err = pattern.Search(b.Context(), penn.NewReader(r, "a"), io.Discard, nil)
			}
			return err
		})
	}},
	{"parser-parse", slow, func(b *testing.B, be *bench) func() error {
		sentences := be.sentences("a.conllu")
		model, err := parser.English()
		be.must(err)
		return func() error { return model.Parse(b.Context(), sentences, parser.ParseOptions{}) }
	}},
	{"agreement-evaluate", 0, func(_ *testing.B, be *bench) func() error {
		gold, system := be.sentences("a.conllu"), be.sentences("b.conllu")
		return func() error { agreement.Evaluate(gold, system, agreement.Options{}); return nil }
	}},
	{"agreement-measure", 0, func(b *testing.B, be *bench) func() error {
		ann, bob := agreement.NewCorpus("ann", be.sentences("a.conllu")...), agreement.NewCorpus("bob", be.sentences("b.conllu")...)
		return func() error {
			_, err := agreement.Measure(b.Context(), agreement.Items(ann, bob), agreement.MeasureOptions{})
			return err
		}
	}},
}

func (be *bench) reading(name string, read func(io.Reader) error) func() error {
	return func() error {
		f, err := os.Open(filepath.Join(be.dir, name))
		if err != nil {
			return err
		}
		defer f.Close() //nolint:errcheck // only read
		return read(f)
	}
}

func (be *bench) sentences(name string) []*conllu.Sentence {
	sentences, err := files.ReadSentences(filepath.Join(be.dir, name))
	be.must(err)
	return sentences
}

// BenchmarkLibrary times the Go library. Its peak memory is the process's, with
// whatever input is held, and needs Linux.
func BenchmarkLibrary(b *testing.B) {
	for _, c := range corpora {
		b.Run(c.name, func(b *testing.B) {
			be := newBench(b, c)
			be.writeInputs()
			for _, call := range calls {
				if call.traits.wantedOn(c) {
					b.Run(call.name, func(b *testing.B) { be.timeCall(b, call.prepare(b, be)) })
				}
			}
		})
	}
}

func (be *bench) timeCall(b *testing.B, call func() error) {
	debug.FreeOSMemory()
	const resetPeak = "5"
	noPeak := os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0)
	start := testenv.CPUTime()
	for b.Loop() {
		if err := call(); err != nil {
			b.Fatal(err)
		}
	}
	be.reportCPU(b, testenv.CPUTime()-start)
	if status, err := os.ReadFile("/proc/self/status"); err == nil && noPeak == nil {
		_, peak, _ := bytes.Cut(status, []byte("VmHWM:"))
		reportPeak(b, string(peak))
	}
}

// reportPeak reports the number of KiB that a text begins with.
func reportPeak(b *testing.B, text string) {
	var kib float64
	if _, err := fmt.Sscan(text, &kib); err != nil {
		b.Fatalf("peak memory: %v", err)
	}
	b.ReportMetric(kib/1024, "peak-MiB")
}
