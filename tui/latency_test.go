package tui

import (
	"bytes"
	"runtime"
	"slices"
	"testing"
	"time"

	"rehang/editor"
	"rehang/internal/files"
	"rehang/internal/testenv"
	"rehang/parser"
)

// editEWT opens EWT dev followed by copies of EWT train, of 200,000 words each.
func editEWT(b *testing.B, copies int, opts editor.Options) *driver {
	var dev, train bytes.Buffer
	for name, text := range map[string]*bytes.Buffer{"dev": &dev, "train": &train} {
		for _, s := range must(files.ReadSentences(testenv.Shared(b, "data/ewt/"+name+".conllu"))) {
			text.WriteString(s.String())
		}
	}
	d := editText(b, dev.String()+string(bytes.Repeat(train.Bytes(), copies)), opts)
	d.resize(200, 50)
	return d
}

func reportMillis(b *testing.B, name string, all []time.Duration) {
	slices.Sort(all)
	b.ReportMetric(all[len(all)/2].Seconds()*1000, name+"-p50-ms")
	b.ReportMetric(all[len(all)*99/100].Seconds()*1000, name+"-p99-ms")
}

var corpusSizes = []struct {
	name   string
	copies int
}{{"200k words", 1}, {"2M words", 10}}

// BenchmarkKey times a key from Update to its finished frame, with alternatives
// and precedents, at 200x50. A key that opens a sentence includes the wait for it.
func BenchmarkKey(b *testing.B) {
	model := must(parser.English())
	for _, size := range corpusSizes {
		for _, m := range []*parser.Model{model, nil} {
			b.Run(size.name+map[bool]string{true: "/counts", false: "/model"}[m == nil], func(b *testing.B) {
				d := editEWT(b, size.copies, editor.Options{Model: func() (*parser.Model, string, error) { return m, "model", nil }})
				var all []time.Duration
				keys := decodeKeys("jj<tab>1jjhdl2uuu<end><right>")
				for b.Loop() {
					for i := range 200 * len(keys) {
						start := time.Now()
						d.Update(keys[i%len(keys)])
						d.until(func() bool { return !d.Saver.Waiting() })
						d.View()
						all = append(all, time.Since(start))
						d.settle()
					}
				}
				reportMillis(b, "key", all)
			})
		}
	}
}

// BenchmarkSearch times the last key of a query until its first matches, or that there are none, are drawn.
func BenchmarkSearch(b *testing.B) {
	queries := []string{"deprel=nsubj head.lemma=be", "lemma=zebra", "deprel=orphan", "in the end",
		"pattern { V -[obj]-> O; V -[iobj]-> I; O << I }", "pattern { X [upos=NOUN] } without { X -[det]-> D }"}
	for _, size := range corpusSizes {
		b.Run(size.name, func(b *testing.B) {
			d := editEWT(b, size.copies, editor.Options{})
			var slowest time.Duration
			for b.Loop() {
				for _, q := range queries {
					d.typeAhead("<esc>/" + q[:len(q)-1])
					d.settle()
					start := time.Now()
					d.typeAhead(q[len(q)-1:])
					p := d.asking.mode.(*picker)
					d.until(func() bool { return p.rows() > 0 || !p.search.Running() })
					d.View()
					slowest = max(slowest, time.Since(start))
				}
			}
			b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
		})
	}
}

// BenchmarkIndex builds the index of two million words, and reports what it keeps in memory.
func BenchmarkIndex(b *testing.B) {
	d := editEWT(b, 10, editor.Options{})
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	var kept float64
	testenv.InG(b, func() {
		before := heap()
		d.start(d.corpus, editor.Options{})
		d.settle()
		kept = heap() - before
	})
	b.ReportMetric(kept, "MiB")
}
