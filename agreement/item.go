package agreement

import "rehang/conllu"

// An Item is one sentence with everyone's annotation of it.
type Item struct {
	ID          string       // what reports call it
	Annotations []Annotation // at most one by each person
	// Gold is optional. Leave it nil where it is only a copy of a single
	// annotation, whose author would score 100 against it.
	Gold *conllu.Sentence
	// Groups places the item in breakdowns, such as "batch": "pilot" or
	// "week": "2027-W03". Values are reported in sorted order.
	Groups map[string]string
}

// An Annotation is one person's finished work on a sentence.
type Annotation struct {
	Annotator string
	Sentence  *conllu.Sentence
	// Start is the tree that they were given to correct, if any, and Source says
	// where it came from: "parser v3", or [NoTree]. Both are optional.
	Start  *conllu.Sentence
	Source string
}

// NoTree is the Source of an annotation that was built from nothing.
const NoTree = "no tree"
