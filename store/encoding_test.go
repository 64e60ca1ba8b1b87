package store

import (
	"fmt"
	"testing"
	"time"

	"rehang/internal/codec"
	"rehang/treebank"
)

// FuzzRecords reads any bytes as each kind of record. What is accepted is written so that it reads the same.
func FuzzRecords(f *testing.F) {
	f.Add(encode(&Revision{Layer: "gold", Text: "1\tOwls\n", Kind: treebank.Decided, Word: 1, Over: []Seq{3}, Time: time.UnixMilli(1)}))
	f.Add(encode(&Sentence{Layers: []Layer{{Name: "a"}, {Name: "b", Rank: 1}}, Copies: []Copy{{"f", "a", 2}}, Witnesses: []string{"c"}}))
	f.Add(encode(&Note{1, treebank.Note{Text: "why?"}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, pair := range [][2]codec.Coder{{new(Revision), new(Revision)}, {new(Sentence), new(Sentence)}, {new(Note), new(Note)}} {
			if !codec.Decode(string(data), pair[0]) {
				continue
			}
			if !codec.Decode(string(encode(pair[0])), pair[1]) || fmt.Sprint(pair[0]) != fmt.Sprint(pair[1]) {
				t.Errorf("%v came back as %v", pair[0], pair[1])
			}
		}
	})
}
