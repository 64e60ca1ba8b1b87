package parser

import (
	"context"
	"fmt"
	"os"
	"rehang/agreement"
	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/internal/testenv"
	"strings"
	"testing"
)

func TestZRules(t *testing.T) {
	m, _ := English()
	if p := os.Getenv("M"); p != "" {
		m, _ = Load(p)
	}
	sc, _ := scheme.Load("ud")
	for _, n := range strings.Fields(os.Getenv("DEV")) {
		gold := zrd(n)
		if e, _ := m.Encoder(); e != nil {
			e, _ = e.Remember(context.Background(), gold, MemoryOptions{File: "/tmp/x/" + n + ".mem"})
			m, _ = m.WithEncoder(e)
		}
		for _, r := range []Rules{nil, sc.Breaches} {
			var p []*conllu.Sentence
			for _, s := range gold {
				p = append(p, s.Clone())
			}
			t0 := testenv.CPUTime()
			m.Parse(context.Background(), p, ParseOptions{Rules: r, Workers: 1})
			el := testenv.CPUTime() - t0
			var ta agreement.Tally
			bad, gb := 0, 0
			why := map[string]int{}
			for i, s := range p {
				ta.Add(gold[i], s)
				if len(sc.Breaches(s)) > 0 {
					bad++
					for _, f := range sc.Check(s) {
						if f.Severity == scheme.Error {
							why[f.Check]++
						}
					}
				}
				if len(sc.Breaches(gold[i])) > 0 {
					gb++
				}
			}
			fmt.Printf("%s %v LAS %.2f UPOS %.2f bad %d gold-bad %d of %d %v\n", n, el, ta.LAS.F1(), ta.UPOS.F1(), bad, gb, len(p), why)
		}
		if os.Getenv("TG") != "" {
			for _, FeatsSharpness := range []float32{.8} {
				var n, conf, top1, top4, fc, fr, lc, lr, gn float64
				var bc, br, bn [5]float64
				t0 := testenv.CPUTime()
				for _, s := range gold[:200] {
					a, _ := m.Analyze(s)
					for i, w := range s.Words {
						tg := a.Taggings(i+1, "", 4)
						n++
						conf += tg[0].Prob
						b := min(int(tg[0].Prob*5), 4)
						bn[b]++
						bc[b] += tg[0].Prob
						for k, x := range tg {
							if x.Lemma == w.Lemma && x.UPOS == w.UPOS && x.Feats == w.Feats {
								top4++
								if k == 0 {
									top1++
									br[b]++
								}
							}
						}
						f := a.Feats(i+1, w.UPOS)[0]
						fc += f.Prob
						if f.Name == w.Feats {
							fr++
						}
						l := m.Lemmas(&w)[0]
						if l.Prob < .97 {
							gn++
							lc += l.Prob
							if l.Name == w.Lemma {
								lr++
							}
						}
					}
				}
				fmt.Printf("%v conf %.3f top1 %.3f top4 %.3f feats %.3f/%.3f guessed %.3f/%.3f %.0f %.0f %.0f %v\n", FeatsSharpness, conf/n, top1/n, top4/n, fc/n, fr/n, lc/gn, lr/gn, bn, bc, br, testenv.CPUTime()-t0)
			}
		}
	}
}
