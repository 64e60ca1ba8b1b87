package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rehang/internal/testenv"
)

// BenchmarkOnFiles times whole commands on 200,000 words of EWT, reading and writing included.
func BenchmarkOnFiles(b *testing.B) {
	rules := filepath.Join(b.TempDir(), "rules.grs")
	err := os.WriteFile(rules, []byte(`
		rule relabel { pattern { e: V -[nsubj]-> S } commands { e.label = subj } }
		rule promote {
			pattern { e: N -[case]-> P; P [upos=ADP] }
			commands { del_edge e; shift_in N ==> P; add_edge P -[pobj]-> N }
		}`), 0o600)
	if err != nil {
		b.Fatal(err)
	}
	train, old := []string{testenv.Shared(b, "data/ewt/train.conllu")}, slices.Repeat([]string{testenv.Shared(b, "data/ewt/dev-ud1.conllu")}, 8)
	for _, job := range []struct {
		name  string
		args  []string
		files []string
	}{
		{"validate", []string{"validate", "--level", "3"}, train},
		{"search-count", []string{"search", "--count", "pattern { V -[nsubj]-> S; V -[obj]-> O } without { O [PronType] }"}, train},
		{"search-concordance", []string{"search", "deprel=nsubj"}, train},
		{"search-by", []string{"search", "--by", "lemma", "form=/.*ing/i"}, train},
		{"rewrite", []string{"rewrite", rules}, train},
		{"rewrite-ud1-to-ud2", []string{"rewrite", "ud1-to-ud2"}, old},
		{"repair", []string{"repair"}, train},
	} {
		b.Run(job.name, func(b *testing.B) {
			testenv.InG(b, func() {
				root := newRoot(new(bool))
				root.SetArgs(slices.Concat(job.args, job.files))
				root.SetOut(io.Discard)
				root.SetErr(io.Discard)
				if err := root.Execute(); err != nil && job.name != "validate" { // which finds two errors
					b.Fatal(err)
				}
			})
		})
	}
}
