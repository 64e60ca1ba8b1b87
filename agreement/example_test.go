package agreement_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"rehang/agreement"
	"rehang/conllu"
)

const (
	ann = `1	Thanks	_	NOUN	_	_	0	root	_	_
2	Maria	_	PROPN	_	_	1	vocative	_	_

1	Come	_	VERB	_	_	0	root	_	_
2	eat	_	VERB	_	_	1	conj	_	_
`
	bob = `1	Thanks	_	NOUN	_	_	0	root	_	_
2	Maria	_	PROPN	_	_	1	vocative	_	_

1	Come	_	VERB	_	_	0	root	_	_
2	eat	_	VERB	_	_	1	parataxis	_	_
`
)

func read(text string) []*conllu.Sentence {
	sentences, err := conllu.ReadAll(strings.NewReader(text), "example")
	if err != nil {
		log.Fatal(err)
	}
	return sentences
}

func ExampleTally_Add() {
	var t agreement.Tally
	t.Add(read(ann)[1], read(bob)[1])
	fmt.Println(t.UAS.F1(), t.LAS.F1())
	// Output: 100 50
}

func ExampleEvaluate() {
	e := agreement.Evaluate(read(ann), read(bob), agreement.Options{})
	fmt.Println("LAS", e.LAS.F1())
	fmt.Println("recall of conj", e.Relations["conj"].Recall())
	// Output:
	// LAS 75
	// recall of conj 0
}

func ExampleMeasure() {
	items := agreement.Items(agreement.NewCorpus("ann", read(ann)...), agreement.NewCorpus("bob", read(bob)...))
	r, err := agreement.Measure(context.Background(), items, agreement.MeasureOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("LAS %.0f, kappa %.2f, confused %v\n", r.LAS, r.Kappa, r.Confusions[0].Labels)
	// Output: LAS 75, kappa 0.64, confused [conj parataxis]
}
