package editor

import (
	"fmt"
	"slices"
	"strings"

	"rehang/conllu"
	"rehang/corpus/scheme"
	"rehang/parser"
)

// A Sheet is the open sentence, with its undo history and what is known of each word.
type Sheet struct {
	Task          *Task
	Cursor        conllu.NodeID  // a word or an empty node
	Marks         []Mark         // Marks[i] is for word i+1
	Faults        []scheme.Fault // the rules that it breaks
	Versions      []Compared     // the annotations beside it, in adjudication and review
	Notes         []Note
	Before, After *conllu.Sentence // its neighbours in the text, if any
	Reason        string           // why an adjudicator decides as they do

	done, undone []step // done[0] is where the work began, and the last is the present
	settled      []settlement
	fixed        []int   // the words whose arcs are settled
	resegment    *Undone // what Redo repeats once no step is left to redo
	warned       bool    // Finish has asked about the present faults

	analysis     *parser.Analysis
	analysed     *conllu.Sentence // the words that analysis and ranking are of
	oracle       oracle           // nil if no hints may be given
	readings     [][]parser.Reading
	alternatives []Alternative // of the word under the cursor; nil until asked for
	usage        *usage        // of the form last asked about
}

// A step is a state of the sentence, and the summary of what led to it.
type step struct {
	sentence *conllu.Sentence
	finished bool
	summary  string
	review   []conllu.Arc // enhanced arcs that it has put in doubt
}

// A summary begins with the word that its edit was asked of, so that after a
// restart it is still known which words a person has settled.
const (
	decidedPrefix = "decided " // all its columns, whether or not they changed
	dividedPrefix = "divided " // how the text is divided into words there
)

func summarize(word int, form, what string) string {
	return fmt.Sprintf("word %d %q: %s", word, form, what)
}

// subject returns the word that a step was about, or 0, and whether it decided all of that word's columns.
func (st step) subject() (word int, decided bool) {
	rest, decided := strings.CutPrefix(st.summary, decidedPrefix)
	if _, err := fmt.Sscanf(strings.TrimPrefix(rest, dividedPrefix), "word %d", &word); err != nil || word < 1 || word > len(st.sentence.Words) {
		return 0, false
	}
	return word, decided
}

// newSheet replays the task's revisions from start, to rebuild undo and redo.
func newSheet(task *Task, start *conllu.Sentence) *Sheet {
	sh := &Sheet{Task: task, Notes: slices.Clone(task.Notes), done: []step{{sentence: start}}}
	earlier := len(task.Own)
	for task.Undone != nil && earlier > 0 && task.Own[earlier-1].Time.After(task.Undone.Time) {
		earlier--
	}
	if sh.replay(task.Own[:earlier]); task.Undone != nil {
		sh.undone, sh.resegment = nil, task.Undone
	}
	sh.replay(task.Own[earlier:])
	if now := task.Sentence; now != nil && now != sh.Sentence() && now.String() != sh.Sentence().String() {
		sh.reset(step{sentence: now, finished: task.State == Finished})
	}
	return sh
}

func (sh *Sheet) replay(revisions []Revision) {
	for _, r := range revisions {
		st := step{sentence: r.Sentence, finished: r.Finished, summary: r.Summary}
		switch {
		case r.Action == Edit || r.Action == Finish:
			sh.push(st)
		case r.Action == Undo && len(sh.done) > 1:
			shift(&sh.done, &sh.undone)
		case r.Action == Redo && len(sh.undone) > 0:
			shift(&sh.undone, &sh.done)
		default:
			sh.reset(st)
		}
	}
}

func (sh *Sheet) push(st step) { sh.done, sh.undone, sh.resegment = append(sh.done, st), nil, nil }

// reset makes st the only step.
func (sh *Sheet) reset(st step) { sh.done, sh.undone, sh.resegment = []step{st}, nil, nil }

// shift moves the last step of one stack to the other, and returns it.
func shift(from, to *[]step) step {
	st := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, st)
	return st
}

// Sentence returns the sentence as it stands. It must not be changed.
func (sh *Sheet) Sentence() *conllu.Sentence { return sh.done[len(sh.done)-1].sentence }

// Finished reports whether the sentence stands as it was finished.
func (sh *Sheet) Finished() bool { return sh.done[len(sh.done)-1].finished }

// State says how far the sentence has come.
func (sh *Sheet) State() State {
	switch {
	case sh.Finished():
		return Finished
	case len(sh.done)+len(sh.undone) == 1:
		return min(sh.Task.State, Draft)
	}
	return Draft
}

// Word returns the ID of the word under the cursor, or 0 on an empty node.
func (sh *Sheet) Word() int {
	if sh.Cursor.Empty > 0 {
		return 0
	}
	return sh.Cursor.Word
}

// Node returns the word or empty node under the cursor.
func (sh *Sheet) Node() *conllu.Word { return sh.Sentence().Node(sh.Cursor) }

// Go puts the cursor on a node, or on the nearest word if there is no such node.
func (sh *Sheet) Go(to conllu.NodeID) {
	if s := sh.Sentence(); to == (conllu.NodeID{}) || s.Node(to) == nil {
		to = conllu.NodeID{Word: min(max(to.Word, 1), len(s.Words))}
	}
	if to != sh.Cursor {
		sh.Cursor, sh.alternatives = to, nil
	}
}

// GoWord is Go for a word's ID.
func (sh *Sheet) GoWord(id int) { sh.Go(conllu.NodeID{Word: id}) }

// Move moves the cursor by n words and empty nodes, stopping at the ends.
func (sh *Sheet) Move(n int) {
	var ids []conllu.NodeID
	for id := range sh.Sentence().Nodes() {
		ids = append(ids, id)
	}
	sh.Go(ids[min(max(slices.Index(ids, sh.Cursor)+n, 0), len(ids)-1)])
}

// NextMark moves the cursor to the next marked word (by is 1) or the one before
// (-1), wrapping around, and reports whether there is one. While any difference
// is open, only differences count.
func (sh *Sheet) NextMark(by int) bool {
	least := Unsure
	if sh.Count(Differs) > 0 {
		least = Differs
	}
	n := len(sh.Marks)
	for i := 1; i <= n; i++ {
		if at := ((sh.Cursor.Word-1+by*i)%n + n) % n; sh.Marks[at].Kind >= least {
			sh.GoWord(at + 1)
			return true
		}
	}
	return false
}

// Count returns the number of words with a mark of the given kind or a graver one.
func (sh *Sheet) Count(least MarkKind) int {
	n := 0
	for _, m := range sh.Marks {
		if m.Kind >= least {
			n++
		}
	}
	return n
}
