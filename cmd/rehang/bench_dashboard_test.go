package main

import (
	"strings"
	"sync"
	"testing"
	"time"

	"rehang/campaign"
	"rehang/campaign/sitting"
	"rehang/internal/testenv/terminal"
	"rehang/treebank"
)

// sendBack fills bob's inbox, with one sentence in a hundred.
func (w workplace) sendBack() {
	p, err := campaign.Open(w.dir)
	w.must(err)
	sentences, err := p.Sentences()
	w.must(err)
	lead := sitting.Begin(p, "lead", campaign.Adjudicator)
	defer lead.Close()
	var saving sync.WaitGroup
	for i := 0; i < len(sentences); i += 100 {
		saving.Go(func() {
			if err := lead.Note(sentences[i].ID, treebank.Note{Kind: treebank.SendBack, To: "bob", Text: "once more"}); err != nil {
				w.tb.Error(err)
			}
		})
	}
	saving.Wait()
}

// BenchmarkDashboard times what is done on the dashboard, each until the screen shows it.
func BenchmarkDashboard(b *testing.B) {
	enter := func(n int) string { return strings.Repeat(terminal.Enter, n) }
	type action struct{ name, keys, shown string }
	sittings := map[string][]action{
		"bob": {{"letters", "", "lead sent back"}, {"inbox", "i", "Inbox of bob"}},
		"lead": {
			{"open", "", "Waiting for lead"},
			{"agreement", "", "kappa"},
			{"reassign", "m" + enter(1) + "cyd" + enter(4), "Took over"},
			{"assign", "sdan" + enter(1) + "   " + enter(7), "Assigned"},
			{"preview", "wrule r { pattern { e: V -[obl]-> N } commands { e.label = nmod } }" + enter(4), "Go ahead?"},
			{"rewrite", "y", "Changed"},
			{"undo", "", ": rewrite typed.grs"},
			{"undo", "u" + enter(2), "Undo this step?"},
			{"undo", "y", "Undid"},
		},
	}
	for _, c := range corpora {
		b.Run(c.name, func(b *testing.B) {
			be, took := newBench(b, c), map[string]time.Duration{}
			for b.Loop() {
				w := be.project(b, "worked")
				w.sendBack()
				for _, name := range []string{"bob", "lead"} {
					t := w.open("--as " + name)
					for _, a := range sittings[name] {
						start := time.Now()
						t.Type(a.keys)
						t.Sees(a.shown)
						took[a.name] += time.Since(start)
					}
					quit(t)
				}
			}
			for name, d := range took {
				b.ReportMetric(d.Seconds()*1000/float64(b.N), name+"-ms")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
