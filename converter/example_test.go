package converter_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"rehang/converter"
	"rehang/converter/penn"
)

func Example() {
	tree, err := penn.Parse("(S (NP-SBJ (NNS Owls)) (VP (VBP hunt) (PP (IN at) (NP (NN night)))) (. .))")
	if err != nil {
		log.Fatal(err)
	}
	c, err := converter.New(converter.Options{Scheme: converter.UD})
	if err != nil {
		log.Fatal(err)
	}
	result, err := c.Convert(tree)
	if err != nil {
		log.Fatal(err)
	}
	for i, w := range result.Sentence.Words {
		fmt.Println(w.Form, w.UPOS, w.Head, w.Deprel, "by", result.Rules[i])
	}
	// Output:
	// Owls NOUN 2 nsubj by tagged-subject
	// hunt VERB 0 root by root
	// at ADP 4 case by ud:case
	// night NOUN 2 obl by preposition
	// . PUNCT 2 punct by ud:punctuation
}

func ExampleConverter_Stream() {
	c, err := converter.New(converter.Options{Scheme: converter.SD, Enhanced: true})
	if err != nil {
		log.Fatal(err)
	}
	trees := strings.NewReader("(NP (NP (NNS books)) (SBAR (S (NP (PRP I)) (VP (VBD read)))))")
	if _, err := c.Stream(context.Background(), penn.NewReader(trees, "books.mrg"), os.Stdout, "books-"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// # newdoc id = books
	// # sent_id = books-1
	// # text = books I read
	// 1	books	book	NOUN	NNS	Number=Plur	0	root	0:root|3:dobj	_
	// 2	I	I	PRON	PRP	Case=Nom|Number=Sing|Person=1|PronType=Prs	3	nsubj	3:nsubj	_
	// 3	read	read	VERB	VBD	Mood=Ind|Number=Sing|Person=1|Tense=Past|VerbForm=Fin	1	rcmod	1:rcmod	_
}
