package treebank

import "time"

// A NoteKind says what a note does to its sentence's thread.
type NoteKind uint8

// The kinds of note. Their numbers are stored.
const (
	Flag     NoteKind = iota // opens the thread, or adds to it
	Resolve                  // closes it
	Rule                     // closes it, and makes a [Ruling] on Label, Form or both
	Dismiss                  // says that a suspected error at Word is none; the thread stays as it is
	Withdraw                 // takes back its author's flags, and leaves any others
	SendBack                 // gives the sentence back to the annotator To, and answers their flags
)

// A Note is a remark on a sentence or one of its words. The corpus fills in
// Author and Time.
type Note struct {
	Kind   NoteKind
	Word   int // 0 for the whole sentence
	Text   string
	Label  string
	Form   string
	Author string
	Time   time.Time

	To      string `json:",omitempty"` // of a SendBack
	Answers bool   `json:",omitempty"` // an adjudicator wrote it while others had flags open
}
