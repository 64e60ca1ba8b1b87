package treebank

import (
	"time"

	"rehang/conllu"
)

// A Task is a sentence with all that the screen shows beside it.
type Task struct {
	ID       ID
	Sentence *conllu.Sentence // where the work stands
	State    State
	File     string // the path of the file that it came from, or ""
	Before   ID     // the neighbours in the text, 0 at a document's edge
	After    ID

	Start   *conllu.Sentence // what the person started from
	Source  string           // where Start came from: "parser v7", a file's name
	Own     []Revision       // the person's revisions since Start, oldest first: undo is rebuilt from them
	Segment bool             // Start was made by a Split or Join, which Unsegment undoes
	Undone  *Undone          // the last Split or Join of it that the person took back, if any

	Blind   bool // others' work on it is hidden; a model that was trained on it must give no hints
	Scratch bool // it is to be built from nothing: no hints at all

	Annotations []Annotation     // in adjudication, the finished annotations, by name
	Gold        *conllu.Sentence // the gold, if there is any and the person may see it
	// In adjudication, Merged has all the work that does not conflict, and Disputes is the rest.
	Merged    *conllu.Sentence
	Disputes  []Dispute
	Overtaken bool // work that clashes with the adjudicator's draft has come in since
	Held      Hold

	Notes   []Note
	Rulings []Ruling // those in force in the whole project

	Penn  string   // the tree that it was converted from, indented
	Rules []string // Rules[i] names the converter's rule behind the arc of word i+1 of Start
}

// An Undone is a Split or Join that was taken back, which Redo can repeat.
type Undone struct {
	Before int // the argument of the Split; 0 for a Join
	Time   time.Time
}

// An Annotation is one annotator's finished tree.
type Annotation struct {
	Name     string
	Sentence *conllu.Sentence
	OfFile   bool // it is no person's, but what changed in the sentence's file
}

// A Dispute is a cell that waits for a decision. Its IDs are those of [Task.Merged].
type Dispute struct {
	conllu.Cell
	Form   string  // of its row
	Values []Value // the first is the one that Merged has
}

// A Value is what some people have in a disputed cell.
type Value struct {
	Name  string // a layer's, or several with commas between
	Value string // "" for none
}
