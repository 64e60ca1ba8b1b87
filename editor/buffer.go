package editor

import (
	"cmp"
	"slices"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/editor/advice"
	"rehang/treebank"
)

// A Buffer is the open sentence: its cursor, its edits with their undo, and what is known of each word.
type Buffer struct {
	Task          *treebank.Task
	Cursor        conllu.NodeID  // a word or an empty node
	Marks         []Mark         // Marks[i] is for word i+1
	Faults        []scheme.Fault // the rules that it breaks
	Comparison    *Comparison    // with the versions beside it, of which there may be none
	Hints         Hints
	Notes         []treebank.Note
	Before, After *conllu.Sentence // its neighbours in the text, if any
	Reason        string           // why an adjudicator decides as they do

	opts      *Options
	host      host
	history   history
	settled   []settlement
	arcMarks  []Mark // Marks, but for doubts about tags
	tagDoubts []*advice.Doubt
	tagsDue   bool         // the tagDoubts have yet to be worked out
	passed    map[int]bool // the words that the cursor has left
	warned    bool         // finishing has asked about the present faults

	alternatives []Alternative // of the word under the cursor; nil until asked for
	analyses     []Analysis    // likewise
	usage        *advice.Usage // of the form last asked about
}

// A host is all that a buffer needs of its session.
type host struct {
	save  func(c treebank.Change, before *conllu.Sentence)
	hints func(advice.Subject) Hints
	say   func(format string, args ...any)
}

// newBuffer returns a buffer with the cursor on a word, or for 0 on the first that wants looking at.
func newBuffer(task *treebank.Task, word int, opts *Options, host host, clash *clash) *Buffer {
	start := cmp.Or(task.Start, task.Sentence)
	if opts.Role == Adjudicating && len(task.Annotations) > 0 {
		start = cmp.Or(task.Merged, task.Annotations[0].Sentence)
	}
	b := &Buffer{Task: task, Notes: slices.Clone(task.Notes), opts: opts, host: host, history: replayed(task, start), passed: make(map[int]bool)}
	if task.Overtaken {
		b.history.reset(step{sentence: b.Sentence()}) // what the draft settled is asked again
	} else if opts.Role == Adjudicating && task.State != treebank.Finished && (b.Finished() || len(task.Disputes) > 0) {
		b.history.rebegin(cmp.Or(task.Merged, b.Sentence())) // work has come in since the decision
	}
	b.Comparison = newComparison(task, b.Sentence(), opts, clash)
	b.GoWord(word)
	b.markArcs()
	if word == 0 {
		b.GoWord(cmp.Or(b.firstMarked(Differs), b.brokenAt(), b.flaggedAt(), b.sentBackAt()))
	}
	return b
}

// firstMarked returns the first word with a kind of mark, or 0.
func (b *Buffer) firstMarked(kind MarkKind) int {
	return 1 + slices.IndexFunc(b.Marks, func(m Mark) bool { return m.Kind == kind })
}

// flaggedAt returns to an adjudicator the first word that is flagged or was guessed, or 0.
func (b *Buffer) flaggedAt() int {
	for _, n := range treebank.Flags(b.Notes) {
		if n.Word > 0 && b.opts.Role == Adjudicating {
			return n.Word
		}
	}
	return 0
}

// Sentence returns the sentence as it stands. It must not be changed.
func (b *Buffer) Sentence() *conllu.Sentence { return b.history.present().sentence }

// Finished reports whether the sentence stands as it was finished.
func (b *Buffer) Finished() bool { return b.history.present().finished }

// Flagged reports whether the sentence has an open thread.
func (b *Buffer) Flagged() bool { return len(treebank.Flags(b.Notes)) > 0 }

// entry says how far the sentence has come.
func (b *Buffer) entry() treebank.Entry {
	e := treebank.Entry{ID: b.Task.ID, State: treebank.Draft, Flagged: b.Flagged()}
	if b.Finished() {
		e.State = treebank.Finished
	} else if len(b.history.done)+len(b.history.undone) == 1 {
		e.State = min(b.Task.State, treebank.Draft)
	}
	return e
}

// Word returns the ID of the word under the cursor, or 0 on an empty node.
func (b *Buffer) Word() int {
	if b.Cursor.Empty > 0 {
		return 0
	}
	return b.Cursor.Word
}

// Node returns the word or empty node under the cursor.
func (b *Buffer) Node() *conllu.Word { return b.Sentence().Node(b.Cursor) }

// Go puts the cursor on a node, or on the nearest word if there is no such node.
func (b *Buffer) Go(to conllu.NodeID) {
	if s := b.Sentence(); to == (conllu.NodeID{}) || s.Node(to) == nil {
		to = conllu.NodeID{Word: min(max(to.Word, 1), len(s.Words))}
	}
	if to != b.Cursor {
		b.passed[b.Word()] = true
		b.Cursor, b.alternatives, b.analyses = to, nil, nil
	}
}

// GoWord is Go for a word's ID.
func (b *Buffer) GoWord(id int) { b.Go(conllu.NodeID{Word: id}) }

// Move moves the cursor by n words and empty nodes, stopping at the ends.
func (b *Buffer) Move(n int) {
	var ids []conllu.NodeID
	for id := range b.Sentence().Nodes() {
		ids = append(ids, id)
	}
	b.Go(ids[min(max(slices.Index(ids, b.Cursor)+n, 0), len(ids)-1)])
}

// NextMark moves the cursor to the next marked word (by is 1) or the one before
// (-1), wrapping around, and reports whether there is one. While any difference
// is open, only differences count.
func (b *Buffer) NextMark(by int) bool {
	least := Unsure
	if b.Count(Differs) > 0 {
		least = Differs
	}
	b.markTags()
	n := len(b.Marks)
	for i := 1; i <= n; i++ {
		if at := ((b.Cursor.Word-1+by*i)%n + n) % n; b.Marks[at].Kind >= least {
			b.GoWord(at + 1)
			return true
		}
	}
	return false
}

// Count returns the number of words with a mark of the given kind or a graver one.
func (b *Buffer) Count(least MarkKind) int {
	n := 0
	for _, m := range b.Marks {
		if m.Kind >= least {
			n++
		}
	}
	return n
}

// headForm returns the form of the head of the word under the cursor, or "".
func (b *Buffer) headForm() string {
	if head := b.Node().Head; head > 0 {
		return b.Sentence().Word(head).Form
	}
	return ""
}

// Precedents returns those of the word under the cursor.
func (b *Buffer) Precedents() advice.Precedents {
	if !b.Hints.precedents {
		return advice.Precedents{}
	}
	if form := b.Node().Form; b.usage == nil || b.usage.Form != form {
		b.usage = b.Hints.Index.Usage(form, b.Task.ID)
	}
	return b.usage.Under(b.headForm())
}

// PrecedentHits returns the gold words behind Precedents.
func (b *Buffer) PrecedentHits() []treebank.Hit {
	if !b.Hints.precedents {
		return nil
	}
	return b.Hints.Index.PrecedentHits(b.Node().Form, b.headForm(), b.Task.ID)
}
