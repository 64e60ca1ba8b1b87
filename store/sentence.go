package store

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"rehang/internal/codec"
	"rehang/treebank"
)

// An ID is a sentence's identity. It is never reused.
type ID = treebank.ID

// A Sentence says where a sentence stands: the revisions that its layers point
// to, and who is to work on it.
type Sentence struct {
	ID      ID
	Version Seq  // when it was last saved
	Step    int  // the step that made it
	From    []ID // the sentences that it was split or joined from
	Order   Order
	Retired bool // split, joined or withdrawn; only its history is left

	File     string // where it came from
	Imported Seq    // the revision that equals what File had, when last read or written
	Left     Seq    // what Imported was, if File no longer has the sentence
	Copies   []Copy // what other imported files have of it
	Doc      string // the document it is in, or ""
	SentID   string
	Words    int
	Cut      Cut `json:",omitempty"`

	Layers    []Layer // by name
	Assigned  []Assignment
	Flags     []string // who has a flag open on it
	Witnesses []string // who were shown others' work on it, before beginning their own or outside the editor
	History   []Seq    // every revision, oldest first

	Gold     []Seq // its gold, if it has any; in format 1, several revisions that together were
	Disputed bool
	Held     treebank.Hold `json:",omitempty"`
	Guessed  []int         // words whose arcs a rewrite had to guess, until reviewed
	Doubt    uint8         // how much the parser would learn from it
}

// A Cut says who divided a sentence's text, and so what a model may divide again.
type Cut uint8

// The cuts. Their numbers are stored.
const (
	Unrecorded Cut = iota // it came in words, unless its file's name is that of plain text
	Given                 // it came in words, whatever its file's name
	Line                  // a tokeniser found its words
	Prose                 // and its bounds too
)

// A Copy is what a file other than its own had of a sentence, when that file was
// last read or written.
type Copy struct {
	File  string
	Layer string // that it went to
	Seq   Seq
}

// A Layer is one line of work on a sentence.
type Layer struct {
	Name     string
	Rank     int // how many layers were begun before it
	Start    Seq // what the work began from
	Latest   Seq
	Finished Seq  // the finished revision that stands
	Blind    Seq  // the last one finished without sight of others' work
	Settled  Seq  // the one that stood when the sentence was last decided
	Returned Seq  `json:",omitempty"` // the last one that was sent back
	Seen     bool // its author could have seen others' work
}

// An Assignment gives a sentence to a person.
type Assignment struct {
	Name     string
	Batch    string
	Practice bool // to be scored against the gold, and to have no say in it
	Scratch  bool // to be built from no tree
}

// Code implements [codec.Coder].
func (s *Sentence) Code(c *codec.Codec) {
	codec.Number(c, &s.Version)
	codec.Number(c, &s.Step)
	codec.List(c, &s.From, codec.Number)
	codec.String(c, &s.Order)
	codec.Bool(c, &s.Retired)
	codec.String(c, &s.File)
	codec.Number(c, &s.Imported)
	codec.Number(c, &s.Left)
	codec.String(c, &s.Doc)
	codec.String(c, &s.SentID)
	codec.Number(c, &s.Words)
	codec.List(c, &s.Layers, func(c *codec.Codec, l *Layer) {
		if c.Reading() {
			*l = Layer{}
		}
		codec.String(c, &l.Name)
		for _, seq := range l.Pointers() {
			codec.Number(c, seq)
		}
		codec.Bool(c, &l.Seen)
	})
	codec.List(c, &s.Assigned, func(c *codec.Codec, a *Assignment) {
		codec.String(c, &a.Name)
		codec.String(c, &a.Batch)
		codec.Bool(c, &a.Practice)
		codec.Bool(c, &a.Scratch)
	})
	codec.List(c, &s.Flags, codec.String)
	codec.List(c, &s.History, codec.Number)
	codec.List(c, &s.Gold, codec.Number)
	codec.Bool(c, &s.Disputed)
	codec.List(c, &s.Guessed, codec.Number)
	codec.Number(c, &s.Doubt)
	if c.Reading() {
		s.Cut, s.Held = Unrecorded, treebank.NotHeld
	}
	if !c.More(len(s.Copies)+len(s.Witnesses) > 0 || len(s.Layers) > 1 || s.Cut != Unrecorded) {
		s.Copies, s.Witnesses = nil, nil
		return
	}
	codec.List(c, &s.Copies, func(c *codec.Codec, held *Copy) {
		codec.String(c, &held.File)
		codec.String(c, &held.Layer)
		codec.Number(c, &held.Seq)
	})
	codec.List(c, &s.Witnesses, codec.String)
	for i := range s.Layers {
		codec.Number(c, &s.Layers[i].Rank)
	}
	held := s.Held != treebank.NotHeld || slices.ContainsFunc(s.Layers, func(l Layer) bool { return l.Returned != 0 })
	if c.More(s.Cut != Unrecorded || held) {
		codec.Number(c, &s.Cut)
	}
	if c.More(held) {
		codec.Number(c, &s.Held)
		for i := range s.Layers {
			codec.Number(c, &s.Layers[i].Returned)
		}
	}
}

// Unsettled reports whether there is finished work that the gold lacks, as it is disputed or held.
func (s *Sentence) Unsettled() bool { return s.Disputed || s.Held != treebank.NotHeld }

// Pointers returns the places where l names a revision that is in use.
func (l *Layer) Pointers() [5]*Seq {
	return [...]*Seq{&l.Start, &l.Latest, &l.Finished, &l.Blind, &l.Settled}
}

// pointers yields the places where s names a revision, its history aside.
func (s *Sentence) pointers() iter.Seq[*Seq] {
	return func(yield func(*Seq) bool) {
		more := yield(&s.Imported) && yield(&s.Left)
		for i := range s.Layers {
			for _, p := range s.Layers[i].Pointers() {
				more = more && yield(p)
			}
			more = more && yield(&s.Layers[i].Returned)
		}
		for i := range s.Copies {
			more = more && yield(&s.Copies[i].Seq)
		}
		for i := range s.Gold {
			more = more && yield(&s.Gold[i])
		}
	}
}

// Layer returns the layer of that name; all its revisions are 0 if there is none.
func (s *Sentence) Layer(name string) Layer {
	if i, found := s.findLayer(name); found {
		return s.Layers[i]
	}
	return Layer{Name: name}
}

func (s *Sentence) findLayer(name string) (int, bool) {
	return sort.Find(len(s.Layers), func(i int) int { return cmp.Compare(name, s.Layers[i].Name) })
}

// SetLayer adds or replaces a layer.
func (s *Sentence) SetLayer(l Layer) {
	if i, found := s.findLayer(l.Name); found {
		s.Layers[i] = l
	} else {
		l.Rank = len(s.Layers)
		s.Layers = slices.Insert(s.Layers, i, l)
	}
}

// Assignment returns name's assignment to the sentence, if there is one.
func (s *Sentence) Assignment(name string) (Assignment, bool) {
	for _, a := range s.Assigned {
		if a.Name == name {
			return a, true
		}
	}
	return Assignment{}, false
}

// Sentence returns a sentence, retired or not, or ErrNotFound.
func (tx *Tx) Sentence(id ID) (*Sentence, error) {
	s := &Sentence{ID: id}
	return s, tx.load(sentenceBucket, key(id), s)
}
