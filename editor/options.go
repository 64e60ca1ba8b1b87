package editor

import (
	"slices"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor/advice"
	"rehang/editor/sound"
	"rehang/parser"
	"rehang/treebank"
)

// A Role is what a person is doing in the editor.
type Role int

// The roles.
const (
	Annotating   Role = iota
	Adjudicating      // settling the differences between Task.Annotations
	Reviewing         // comparing one's own work with Task.Gold
)

// ColumnsOf returns the columns that some sentences seem to be annotated in: UPOS, head and label, and lemmas and features if they have any.
func ColumnsOf(sample []*conllu.Sentence) []conllu.Column {
	return slices.DeleteFunc([]conllu.Column{conllu.Lemma, conllu.UPOS, conllu.Feats, conllu.Head, conllu.Deprel}, func(c conllu.Column) bool {
		return (c == conllu.Lemma || c == conllu.Feats) && !slices.ContainsFunc(sample, func(s *conllu.Sentence) bool {
			return slices.ContainsFunc(s.Words, func(w conllu.Word) bool { return w.Get(c) != "" })
		})
	})
}

// Options say who is working, by what rules, and where they begin.
type Options struct {
	Name    string
	Role    Role
	Scheme  *scheme.Scheme  // required
	Columns []conllu.Column // those annotated; by default UPOS, head and label

	// LatestScheme, if set, is asked every few seconds, so that a new label or guideline serves at once.
	LatestScheme func() *scheme.Scheme

	Show []string // attributes of MISC, such as Gloss, that have a column of their own

	// Player returns the program with which this person plays sound. It is nil for one who is
	// not at this machine. A recording with a relative path is looked for beside its sentence's
	// file, and then in SoundDir if that is set.
	Player   func() (sound.Player, error)
	SoundDir string

	// Model returns the parser and a name for it, or nil if there is none.
	// It is called in the background, at the start and then every few seconds,
	// so it may be slow but should keep what it has loaded. It may be nil.
	Model func() (*parser.Model, string, error)

	// Cache, if set, is shared with the other sessions on the same sentences,
	// which saves all but the first the time and memory of an index.
	Cache *advice.Cache

	Inbox Inbox // nil for plain files

	// Hits, if there are any, are visited instead of the queue. Title names them.
	Hits  []treebank.Hit
	Title string
	// At and Word say where to begin; 0 is the first hit or unfinished sentence.
	At   treebank.ID
	Word int

	Files     bool // the corpus is plain files: they have no gold, and their columns are fixed
	HideNames bool // adjudicate without knowing whose reading is whose

	// Warnings, if set, is asked every few seconds for all that the corpus has
	// had to say so far. The newest is shown.
	Warnings func() []string

	// Guide, if set, teaches: its tip is shown over the open sentence.
	Guide func(*Buffer) Tip

	// Keys rebinds commands: the name of a command, and its keys.
	Keys map[string][]string

	// RescueDir is where the edits that could not be saved are kept, and looked for.
	// By default it is the current folder; failing that, the home or the temporary one.
	RescueDir string
}

// A Tip is a title, and perhaps a few lines on what to do now. A word in braces
// stands out, and the name of a command in them is shown as its key.
type Tip struct{ Title, Text string }
