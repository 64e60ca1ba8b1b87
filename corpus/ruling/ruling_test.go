package ruling

import (
	"fmt"
	"testing"

	"rehang/conllu"
	"rehang/treebank"
)

func owls(t *testing.T) *conllu.Sentence {
	s, err := conllu.Parse("1\tOwls\t_\tNOUN\t_\t_\t2\tnsubj:pass\t_\t_\n2\tfed\t_\tVERB\t_\t_\t0\troot\t_\t_\n3\towls\t_\tNOUN\t_\t_\t2\tobj\t_\t_\n\n")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWhatARulingCoversAndWhatContradictsIt(t *testing.T) {
	const edge = "pattern { H -> D; D [upos=NOUN] }"
	for _, c := range []struct {
		treebank.Ruling
		want string
	}{
		{treebank.Ruling{Label: "obj"}, "[3] []"},
		{treebank.Ruling{Form: "OWLS"}, "[1 3] []"},
		{treebank.Ruling{Form: "owls", Label: "nsubj"}, "[1 3] [3]"},
		{treebank.Ruling{Pattern: "upos=VERB", Label: "root"}, "[2] []"},
		{treebank.Ruling{Pattern: edge, Node: "D", Label: "obj"}, "[1 3] [1]"},
		{treebank.Ruling{Pattern: edge, Word: 3, Label: "obj"}, "[1 3] [1]"},
		{treebank.Ruling{Against: "deprel=obj head.form=fed"}, "[] [3]"},
		{treebank.Ruling{Against: "pattern { A -[root]-> R }"}, "[] [2]"},
	} {
		c.Text, c.Example = "so", owls(t)
		if err := Settle(&c.Ruling); err != nil {
			t.Fatal(err)
		}
		m, _ := Compile(c.Ruling)
		if got := fmt.Sprint(m.Covered(c.Example), m.Contradictions(c.Example)); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.Ruling, got, c.want)
		}
	}
	if err := Settle(&treebank.Ruling{Text: "so", Pattern: edge, Label: "obj"}); err == nil {
		t.Error("the word was guessed among two nodes")
	}
}
